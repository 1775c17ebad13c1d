//! `strip-debuginfo`: forgets where everything comes from.

use tessir_engine::{Ir, Location, Op, Pass, PassContext, PassDef, Result, Value};

/// Gives every op and block argument an unknown location.
pub static STRIP_DEBUGINFO: PassDef =
    PassDef {
        title: "StripDebugInfo",
        is_divisible: true,
        ..PassDef::new("strip-debuginfo", "Make every location unknown", |_| {
            Ok(Box::<Strip>::default())
        })
    };

#[derive(Default)]
struct Strip {
    ops: Vec<Op>,
    arguments: Vec<Value>,
}

impl Pass for Strip {
    fn run(&mut self, root: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        for op in cx.walk(ir).chain([root]) {
            self.ops.extend((op.location(ir) != Location::UNKNOWN).then_some(op));
            let arguments =
                op.regions(ir).flat_map(|it| it.blocks(ir)).flat_map(|it| it.arguments(ir));
            self.arguments.extend(arguments.filter(|it| it.location(ir) != Location::UNKNOWN));
        }
        self.ops.drain(..).for_each(|op| ir.set_location(op, Location::UNKNOWN));
        self.arguments.drain(..).for_each(|it| ir.set_value_location(it, Location::UNKNOWN));
        Ok(())
    }
}
