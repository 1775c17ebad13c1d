//! `strip-debuginfo`: forgets where everything comes from.

use tessir_engine::interfaces::DebugInfo;
use tessir_engine::{Flags, Ir, Location, Op, Pass, PassContext, PassDef, Result, Value};

/// Gives every op and block argument an unknown location, and removes any other [`DebugInfo`].
pub static STRIP_DEBUGINFO: PassDef = PassDef {
    title: "StripDebugInfo",
    is_divisible: true,
    ..PassDef::new("strip-debuginfo", "Remove locations and other debug information", |_| {
        Ok(Box::<Strip>::default())
    })
};

#[derive(Default)]
struct Strip {
    ops: Vec<Op>,
    arguments: Vec<Value>,
    holders: Vec<(Op, &'static DebugInfo)>,
}

impl Pass for Strip {
    fn run(&mut self, root: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        for op in cx.walk(ir).chain([root]) {
            self.ops.extend((op.location(ir) != Location::UNKNOWN).then_some(op));
            if op.has(ir, Flags::ISOLATED) && (op == root || !cx.skips_isolated()) {
                self.holders.extend(op.interface::<DebugInfo>(ir).map(|it| (op, it)));
            }
            let arguments =
                op.regions(ir).flat_map(|it| it.blocks(ir)).flat_map(|it| it.arguments(ir));
            self.arguments.extend(arguments.filter(|it| it.location(ir) != Location::UNKNOWN));
        }
        self.ops.drain(..).for_each(|op| ir.set_location(op, Location::UNKNOWN));
        self.arguments.drain(..).for_each(|it| ir.set_value_location(it, Location::UNKNOWN));
        self.holders.drain(..).for_each(|(op, it)| (it.strip)(op, ir));
        Ok(())
    }
}
