//! Scopes of buffers on the stack.

use tessir_dialect_core::scf::{block_of, terminator_of};
use tessir_engine::{Flags, InsertPoint, Ir, MemoryEffects, Op, Rewriter};

use crate::memref::{Alloca, AllocaScope};

/// The ops in `op` whose buffers on the stack it would free.
fn governed(op: AllocaScope, ir: &Ir) -> impl Iterator<Item = Op> {
    let mut walk = op.walk(ir);
    std::iter::from_fn(move || {
        let next = walk.next()?;
        if next.has(ir, Flags::ALLOCATION_SCOPE) {
            walk.skip_regions();
        }
        Some(next)
    })
}

fn may_use_stack(op: Op, ir: &Ir) -> bool {
    let is_known = op.has(ir, Flags::KNOWN_EFFECTS) || op.interface::<MemoryEffects>(ir).is_some();
    op.is::<Alloca>(ir) || !is_known
}

/// Whether only a terminator follows `op` before its region ends.
fn ends_region(op: Op, ir: &Ir) -> bool {
    let is_end =
        |it: Op| it.next(ir).is_none() && it.has(ir, Flags::TERMINATOR | Flags::UNREGISTERED);
    op.next(ir).is_some_and(is_end)
        && op.parent_region(ir).is_some_and(|it| it.single_block(ir).is_some())
}

/// A scope is its body if it frees nothing, or if the scope around it ends just after it.
pub(crate) fn inline_scope(op: AllocaScope, rw: &mut Rewriter<'_>) -> Option<()> {
    let is_last = op.parent(rw)?.has(rw, Flags::ALLOCATION_SCOPE) && ends_region(*op, rw);
    if !is_last && governed(op, rw).any(|it| may_use_stack(it, rw)) {
        return None;
    }
    let (block, exit) = (block_of(op.body(rw), rw), terminator_of::<Op>(op.body(rw), rw));
    let results = exit.operands(rw).to_vec();
    rw.erase(exit);
    rw.inline_block(block, InsertPoint::Before(*op), &[]);
    rw.replace(op, &results);
    Some(())
}

/// Buffers move to the scope around this one, if that ends just after it and has their sizes.
pub(crate) fn hoist_buffers(op: AllocaScope, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut outermost = *op;
    while !outermost.parent(rw)?.has(rw, Flags::ALLOCATION_SCOPE) {
        if !ends_region(outermost, rw) {
            return None;
        }
        outermost = outermost.parent(rw).filter(|it| !it.has(rw, Flags::ISOLATED))?;
    }
    if outermost == *op || !ends_region(outermost, rw) {
        return None;
    }
    let home = outermost.parent_region(rw)?;
    let is_free = |it: &Op| {
        it.is::<Alloca>(rw)
            && it.operands(rw).all(|it| it.region(rw).is_some_and(|it| it.contains(rw, home)))
    };
    let buffers: Vec<_> = governed(op, rw).filter(is_free).collect();
    buffers.iter().for_each(|&it| rw.move_op(it, InsertPoint::Before(outermost)));
    buffers.first().map(|_| ())
}
