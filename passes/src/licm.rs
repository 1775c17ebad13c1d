//! `loop-invariant-code-motion`: computes before a loop what each of its trips would compute again.

use tessir_engine::analysis::{DomTree, LoopForest};
use tessir_engine::interfaces::Loop;
use tessir_engine::{
    Block, Effects, Flags, InsertPoint, Ir, Op, Pass, PassContext, PassDef, Region, Result, Value,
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
    /// The regions that are loops or have marked ones among their blocks, outermost first.
    regions: Vec<Region>,
    ops: Vec<Op>,
}

impl Pass for Hoister {
    fn run(&mut self, root: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        let regions = [root].into_iter().chain(cx.walk(ir)).flat_map(|op| op.regions(ir));
        self.regions
            .extend(regions.filter(|&it| loop_op(ir, it).is_some() || has_marked_loop(ir, it)));
        // Inner loops come first, so that what leaves one can leave the next too.
        while let Some(region) = self.regions.pop() {
            if has_marked_loop(ir, region) {
                self.leave_marked_loops(ir, region);
            }
            if let Some(op) = loop_op(ir, region) {
                self.ops.extend(region.ops(ir));
                self.hoist(ir, op, |ir, value| value.region(ir) == Some(region));
            }
        }
        Ok(())
    }
}

impl Hoister {
    fn leave_marked_loops(&mut self, ir: &mut Ir, region: Region) {
        let tree = DomTree::new(ir, region);
        let forest = LoopForest::of(tree.cfg());
        for it in forest.loops().rev() {
            let above = tree.immediate_dominator(it.header());
            let Some(end) = above.and_then(|block| block.last_op(ir)) else { continue };
            if !it.is_reducible() || !heads_loop(ir, it.header()) {
                continue;
            }
            let own = it.nodes().iter().filter(|&&block| forest.innermost(block) == Some(it));
            self.ops.extend(own.flat_map(|block| block.ops(ir)));
            // The marker of a branch stays next to it.
            let marks_branch = |op: &Op| op.has(ir, Flags::BRANCH_MARKER);
            let before = end.previous(ir).filter(marks_branch).unwrap_or(end);
            self.hoist(ir, before, |ir, value| {
                value.block(ir).is_some_and(|block| it.contains(block))
            });
        }
    }

    /// Moves the invariant ones of the listed ops to just before `before`. `varies` says whether a
    /// value is defined directly in the loop.
    fn hoist(&mut self, ir: &mut Ir, before: Op, varies: impl Fn(&Ir, Value) -> bool) {
        for op in self.ops.drain(..) {
            let is_free = |op: Op| op.operands(ir).all(|operand| !varies(ir, operand));
            if !op.has(ir, Flags::TERMINATOR | Flags::SYMBOL)
                && is_free(op)
                && op.is_speculatable(ir)
                && op.effects(ir) == Effects::NONE
                && op.walk(ir).all(is_free)
            {
                ir.move_op(op, InsertPoint::Before(before));
            }
        }
    }
}

/// The op that runs `region` again and again, if ops can be moved out of it.
fn loop_op(ir: &Ir, region: Region) -> Option<Op> {
    let op = region.parent(ir).filter(|op| !op.has(ir, Flags::ISOLATED))?;
    op.interface::<Loop>(ir)?.regions.contains(&region.position(ir)).then_some(op)
}

fn has_marked_loop(ir: &Ir, region: Region) -> bool {
    region.blocks(ir).skip(1).any(|block| heads_loop(ir, block))
}

fn heads_loop(ir: &Ir, block: Block) -> bool {
    let mut markers = block.ops(ir).take_while(|op| op.has(ir, Flags::BLOCK_MARKER));
    markers.any(|op| op.interface::<Loop>(ir).is_some())
}
