//! `memref-free-dead-buffers`: frees each buffer after its last use, so that the next can have its
//! memory.

use hashbrown::HashMap;
use tessir_dialect::{func, gpu, memref};
use tessir_engine::{Block, Builder, Flags, InsertPoint, Ir, Op, PassContext, PassDef, Value};

use super::with_nested;

/// Adds a `memref.dealloc` for each `memref.alloc` that does not leave its block and has none.
pub static MEMREF_FREE_DEAD_BUFFERS: PassDef = PassDef {
    title: "MemRefFreeDeadBuffers",
    is_divisible: true,
    ..PassDef::new("memref-free-dead-buffers", "Free each buffer after its last use", |_| {
        Ok(Box::new(|root: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
            let blocks = cx
                .walk(ir)
                .chain([root])
                .flat_map(|op| op.regions(ir))
                .flat_map(|it| it.blocks(ir));
            let has_allocs = |it: &Block| it.ops(ir).any(|op| op.is::<memref::Alloc>(ir));
            for block in blocks.filter(has_allocs).collect::<Vec<_>>() {
                free_in(ir, block);
            }
            Ok(())
        }))
    })
};

/// The position of a use that is not known to be the last.
const ESCAPES: usize = usize::MAX;

fn free_in(ir: &mut Ir, block: Block) {
    let ops: Vec<Op> = block.ops(ir).collect();
    // For each memref, the position of the last op that uses it, or anything that may be a view of it.
    let mut ends = HashMap::<Value, usize>::new();
    for (position, &op) in ops.iter().enumerate().rev() {
        let leaves_block = |it: Value| it.users(ir).any(|user| !is_within(ir, user, block));
        let results = op.results(ir).filter(|it| may_hold_memory(ir, *it));
        let end = results
            .map(|it| if leaves_block(it) { ESCAPES } else { ends.get(&it).copied().unwrap_or(0) });
        let end = end.fold(position, usize::max);
        let escapes =
            op.has(ir, Flags::TERMINATOR) || with_nested(op, ir).any(|it| may_keep_memory(ir, it));
        for operand in
            with_nested(op, ir).flat_map(|it| it.operands(ir)).filter(|&it| may_hold_memory(ir, it))
        {
            let own = ends.entry(operand).or_default();
            *own = if escapes { ESCAPES } else { end.max(*own) };
        }
        if let Some(alloc) = op.cast::<memref::Alloc>(ir).filter(|_| end != ESCAPES) {
            let (buffer, b) = (alloc.memref(ir), &mut Builder::before(ir, op));
            memref::Dealloc::build(&mut b.at(InsertPoint::After(ops[end])), buffer);
        }
    }
}

fn is_within(ir: &Ir, op: Op, block: Block) -> bool {
    op.block(ir) == Some(block) || op.ancestors(ir).any(|it| it.block(ir) == Some(block))
}

fn may_hold_memory(ir: &Ir, value: Value) -> bool {
    value.ty(ir).is_memref(ir) || value.ty(ir).is_tensor(ir)
}

/// Whether `op` may free a buffer that it is given, or use it after it has ended.
fn may_keep_memory(ir: &Ir, op: Op) -> bool {
    if let Some(launch) = op.cast::<gpu::LaunchFunc>(ir) {
        return !launch.results(ir).is_empty();
    }
    let is_known =
        matches!(op.def(ir).dialect(), "affine" | "arith" | "linalg" | "memref" | "scf" | "vector");
    op.operands(ir).any(|it| may_hold_memory(ir, it))
        && (!is_known && !op.is::<func::Return>(ir)
            || op.region_count(ir) == 0 && op.effects(ir).frees
            || op.is::<memref::ExtractAlignedPointerAsIndex>(ir)
            || op.cast::<memref::Store>(ir).is_some_and(|it| may_hold_memory(ir, it.value(ir))))
}
