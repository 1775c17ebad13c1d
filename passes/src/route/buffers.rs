//! Which memory a memref is of.

use tessir_dialect::{func, memref};
use tessir_engine::{Ir, Op, Value};

/// Whether the result of `op` is a view of its first operand.
pub fn is_view(op: Op, ir: &Ir) -> bool {
    keeps_order(op, ir)
        || op.is::<memref::SubView>(ir)
        || op.is::<memref::Transpose>(ir)
        || op.is::<memref::Reshape>(ir)
        || op.is::<memref::ReinterpretCast>(ir)
        || op.is::<memref::View>(ir)
}

/// Whether `op` makes a view of all elements, in their order.
fn keeps_order(op: Op, ir: &Ir) -> bool {
    op.is::<memref::Cast>(ir)
        || op.is::<memref::ExpandShape>(ir)
        || op.is::<memref::CollapseShape>(ir)
}

/// What `buffer` is a view of, by any number of steps.
pub fn root_of(mut buffer: Value, ir: &Ir) -> Value {
    while let Some(view) = buffer.defining_op(ir).filter(|&it| is_view(it, ir)) {
        buffer = view.operand(ir, 0);
    }
    buffer
}

/// What `buffer` is a view of, if that differs only by dimensions of one element.
pub fn without_unit_reshapes(mut buffer: Value, ir: &Ir) -> Value {
    let sizes = |it: Value| it.ty(ir).shape(ir).map(|it| it.iter().filter(|&&size| size != 1));
    while let Some(view) = buffer.defining_op(ir).filter(|&it| keeps_order(it, ir))
        && let Some((own, source)) = sizes(buffer).zip(sizes(view.operand(ir, 0)))
        && own.eq(source)
    {
        buffer = view.operand(ir, 0);
    }
    buffer
}

/// Whether two memrefs that one op can see may share memory.
pub fn may_alias(first: Value, second: Value, ir: &Ir) -> bool {
    let (first, second) = (root_of(first, ir), root_of(second, ir));
    first == second || !is_apart_from(first, second, ir) && !is_apart_from(second, first, ir)
}

/// Whether `root` is an allocation that `other` cannot be of.
fn is_apart_from(root: Value, other: Value, ir: &Ir) -> bool {
    let Some(alloc) = root.defined_by::<memref::Allocation>(ir) else { return false };
    match other.defining_op(ir) {
        Some(op) => op.is::<memref::Allocation>(ir) || op.is::<memref::GetGlobal>(ir),
        // What a block was entered with is older than all that it allocates.
        None => other.block(ir).is_some_and(|block| {
            block.is_entry(ir) && block.parent_op(ir).is_some_and(|it| it.is::<func::Func>(ir))
                || alloc.block(ir) == Some(block)
        }),
    }
}

/// Whether `allows` holds for each op that uses `root` or a view of it, other than to make a view.
pub fn is_only_used_by(root: Value, ir: &Ir, allows: impl Fn(Op) -> bool) -> bool {
    let mut views = vec![root];
    while let Some(view) = views.pop() {
        for user in view.users(ir) {
            if is_view(user, ir) && user.operand(ir, 0) == view {
                views.push(user.result(ir, 0));
            } else if !allows(user) {
                return false;
            }
        }
    }
    true
}

/// Erases the allocation that `buffer` is of, with its views, if nothing else uses them.
pub fn erase_if_unused(ir: &mut Ir, buffer: Value) {
    if !ir.contains(buffer) {
        return;
    }
    let root = root_of(buffer, ir);
    let Some(alloc) = root.defined_by::<memref::Allocation>(ir) else { return };
    if is_only_used_by(root, ir, |it| it.is::<memref::Dealloc>(ir)) {
        let (mut ops, mut next) = (vec![*alloc], 0);
        while let Some(&op) = ops.get(next) {
            ops.extend(op.results(ir).flat_map(|it| it.users(ir)));
            next += 1;
        }
        ir.erase_ops(&ops);
    }
}
