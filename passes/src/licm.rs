//! `loop-invariant-code-motion`: computes before a loop what each of its trips would compute again.

use tessir_engine::interfaces::Loop;
use tessir_engine::{
    Effects, Flags, InsertPoint, Ir, Op, Pass, PassContext, PassDef, Region, Result,
};

/// Moves out of each [`Loop`] the ops that use nothing defined in it and are safe to run early.
pub static LOOP_INVARIANT_CODE_MOTION: PassDef = PassDef {
    title: "LoopInvariantCodeMotion",
    is_divisible: true,
    ..PassDef::new("loop-invariant-code-motion", "Move invariant ops out of loops", |_| {
        Ok(Box::<Hoister>::default())
    })
};

#[derive(Default)]
struct Hoister {
    loops: Vec<(Op, &'static Loop)>,
    ops: Vec<Op>,
}

impl Pass for Hoister {
    fn run(&mut self, _: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        let open = cx.walk(ir).filter(|op| op.region_count(ir) > 0 && !op.has(ir, Flags::ISOLATED));
        self.loops.extend(open.filter_map(|op| Some((op, op.interface::<Loop>(ir)?))));
        // Inner loops come first, so that what leaves one can leave the next too.
        while let Some((op, interface)) = self.loops.pop() {
            for &position in interface.regions {
                let region = op.region(ir, position);
                self.ops.extend(region.ops(ir));
                for nested in self.ops.drain(..) {
                    if is_invariant(ir, nested, region) {
                        ir.move_op(nested, InsertPoint::Before(op));
                    }
                }
            }
        }
        Ok(())
    }
}

/// Whether `op`, which is directly in `region`, can be moved out of it.
fn is_invariant(ir: &Ir, op: Op, region: Region) -> bool {
    // A value that `op` can use is defined in `op`, directly in `region`, or outside the loop.
    let is_free = |op: Op| op.operands(ir).all(|operand| operand.region(ir) != Some(region));
    !op.has(ir, Flags::TERMINATOR | Flags::SYMBOL)
        && is_free(op)
        && op.is_speculatable(ir)
        && op.effects(ir) == Effects::NONE
        && op.walk(ir).all(is_free)
}
