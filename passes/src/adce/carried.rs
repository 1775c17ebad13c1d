//! The values that ops pass into, between and out of their regions.
//!
//! Such an *input*, a result or an argument of a region, can go like an argument of a block. One
//! operand may be passed to several, as a loop's is to its next trip and to its result. Those then
//! stay or go together.

use hashbrown::HashMap;
use smallvec::SmallVec;
use tessir_engine::interfaces::{CarriesValues, RegionBranch};
use tessir_engine::{Builder, Ir, Op, Types, Value, ValueRange, Values};

/// An op, and the position of one of its operands.
pub type Operand = (Op, usize);

#[derive(Default)]
pub struct Carried {
    pub sources: HashMap<Value, SmallVec<[Operand; 2]>>,
    pub inputs: HashMap<Operand, SmallVec<[Value; 2]>>,
}

impl Carried {
    /// Adds the edges of `op`, if it can do with fewer values.
    pub fn add(&mut self, ir: &Ir, op: Op) {
        let Some(branch) = op.interface::<CarriesValues>(ir).and(op.interface::<RegionBranch>(ir))
        else {
            return;
        };
        branch.for_each_edge(op, ir, |from, edge| {
            for (position, input) in edge.operands.positions().zip(edge.inputs.clone()) {
                self.sources.entry(input).or_default().push((from, position));
                self.inputs.entry((from, position)).or_default().push(input);
            }
        });
    }

    pub fn is_input(&self, value: Value) -> bool {
        !self.sources.is_empty() && self.sources.contains_key(&value)
    }

    pub fn is_passed(&self, operand: Operand) -> bool {
        !self.inputs.is_empty() && self.inputs.contains_key(&operand)
    }

    /// Makes `holder` and its exits pass values only to the inputs that are `kept`.
    pub fn stop_passing(&self, ir: &mut Ir, holder: Op, kept: &dyn Fn(Value) -> bool) {
        let remaining = |op: Op, operands: ValueRange<'_>| -> Values {
            let stays = |position| self.inputs.get(&(op, position)).is_none_or(|it| kept(it[0]));
            operands.positions().zip(operands).filter(|it| stays(it.0)).map(|it| it.1).collect()
        };
        for exit in RegionBranch::exits(holder, ir).collect::<Vec<_>>() {
            ir.set_operands(exit, &remaining(exit, exit.operands(ir)));
        }
        if let Some(name) = holder.interface::<CarriesValues>(ir).and_then(|it| it.inits) {
            let group = holder.def(ir).operand_group(name).expect("the op declares these operands");
            ir.set_operand_group(holder, name, &remaining(holder, holder.operand_group(ir, group)));
        }
    }
}

/// Erases the results of `holder` that are not `kept`, and are unused.
pub fn erase_results(ir: &mut Ir, holder: Op, kept: &dyn Fn(Value) -> bool) {
    let results: Values = holder.results(ir).filter(|&it| kept(it)).collect();
    if results.len() == holder.results(ir).len() {
        return;
    }
    let types: Types = results.iter().map(|it| it.ty(ir)).collect();
    let new = Builder::before(ir, holder).rebuild(holder, &types);
    for (position, old) in results.into_iter().enumerate() {
        ir.replace_uses(old, new.result(ir, position));
    }
    ir.erase_op(holder);
}
