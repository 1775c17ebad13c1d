//! Outlining: making a function of code that used the values around it.

use hashbrown::HashMap;

use crate::interfaces::FunctionLike;
use crate::ir::{Ir, Value};
use crate::types::Types;

impl FunctionLike {
    /// Gives the function one more argument for each value that its body
    /// [captures](crate::Region::captured_values), and makes the body use those. Returns the captured
    /// values, which a call must now pass too.
    ///
    /// This is the step of outlining that any kind of function needs, once ops or blocks have been
    /// [moved](Ir::move_blocks) into it.
    #[track_caller]
    pub fn take_captures_as_arguments(self, ir: &mut Ir) -> Vec<Value> {
        let body = self.body(ir);
        let (captured, Some(entry)) = (body.captured_values(ir), body.entry(ir)) else {
            return Vec::new();
        };
        let (arguments, results) = self.signature(ir);
        let (mut types, results) = (Types::from_slice(arguments), Types::from_slice(results));
        let mut arguments = HashMap::new();
        for &value in &captured {
            let (ty, location) = (value.ty(ir), value.location(ir));
            arguments.insert(value, ir.insert_argument(entry, types.len(), ty, location));
            types.push(ty);
        }
        self.set_signature(ir, &types, &results);
        for op in body.walk(ir).collect::<Vec<_>>() {
            for position in 0..op.operands(ir).len() {
                if let Some(&argument) = arguments.get(&op.operand(ir, position)) {
                    ir.set_operand(op, position, argument);
                }
            }
        }
        captured
    }
}
