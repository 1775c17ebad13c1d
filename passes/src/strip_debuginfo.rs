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
            self.note(ir, op, op == root || !cx.skips_isolated());
        }
        self.finish(ir);
        Ok(())
    }
}

/// Does what the pass does to `root`.
#[cfg(feature = "spirv")]
pub(crate) fn strip_debuginfo(ir: &mut Ir, root: Op) {
    let mut strip = Strip::default();
    root.walk(ir).chain([root]).for_each(|op| strip.note(ir, op, true));
    strip.finish(ir);
}

impl Strip {
    /// Notes what `op` has to lose. That includes what it holds, if it `is_entered`.
    fn note(&mut self, ir: &Ir, op: Op, is_entered: bool) {
        self.ops.extend((op.location(ir) != Location::UNKNOWN).then_some(op));
        if is_entered && op.has(ir, Flags::ISOLATED) {
            self.holders.extend(op.interface::<DebugInfo>(ir).map(|it| (op, it)));
        }
        let arguments = op.regions(ir).flat_map(|it| it.blocks(ir)).flat_map(|it| it.arguments(ir));
        self.arguments.extend(arguments.filter(|it| it.location(ir) != Location::UNKNOWN));
    }

    fn finish(&mut self, ir: &mut Ir) {
        self.ops.drain(..).for_each(|op| ir.set_location(op, Location::UNKNOWN));
        self.arguments.drain(..).for_each(|it| ir.set_value_location(it, Location::UNKNOWN));
        // Functions come before the module, whose symbols their debug instructions use.
        self.holders.sort_by_key(|&(op, _)| !op.has(ir, Flags::FUNCTION));
        self.holders.drain(..).for_each(|(op, it)| (it.strip)(op, ir));
    }
}
