//! What the operands of a structured op say about one another's sizes.

use smallvec::SmallVec;
use tessir_dialect_kernel::memref;
use tessir_engine::{Attr, DYNAMIC, Folded, Folder, Ir, Op, Rewriter, Shape, Type, Value, Values};

use crate::linalg::maps::{is_projected_permutation, map_of};
use crate::linalg::structured::loop_shape;
use crate::linalg::{Index, StructuredOp, verify};
use crate::tensor::Cast;
use crate::tensor::rules::{before_cast, cast_to_shape, join, refines, reshape_result};

type Shapes = SmallVec<[Shape; 4]>;

fn shapes_of(op: Op, ir: &Ir) -> Shapes {
    op.operands(ir).types().map(|ty| loop_shape(ir, ty).into()).collect()
}

/// A loop of one iteration has the counter 0.
pub(crate) fn fold_index(op: Index, ir: &Folder<'_>) -> Option<Folded> {
    let parent = StructuredOp::of(op.parent(ir)?, ir)?;
    let operands = parent.indexing_maps(ir).into_iter().zip(parent.operands(ir).types());
    let mut sizes =
        operands.flat_map(|(map, ty)| map_of(ir, map).results().zip(loop_shape(ir, ty)));
    let (_, &size) = sizes.find(|it| it.0.as_dim() == Some(op.dim(ir) as u32))?;
    (size == 1).then(|| Attr::int(ir, Type::INDEX, 0).into())
}

/// The shape of each operand, with what a cast that made it says, or a cast of its result nearby.
fn shapes_through_casts(op: StructuredOp, ir: &Ir) -> Option<Shapes> {
    let uncast = |operand: Value| before_cast(ir, operand).unwrap_or(operand).ty(ir);
    let mut shapes: Shapes = op.operands(ir).map(|it| loop_shape(ir, uncast(it)).into()).collect();
    for (position, result) in op.inits(ir).positions().zip(op.results(ir)) {
        // A cast in another block may never run, and so promises nothing.
        let users = result.users(ir).filter(|user| user.block(ir) == op.block(ir));
        for ty in users.filter_map(|user| Some(user.cast::<Cast>(ir)?.dest(ir).ty(ir))) {
            if refines(ir, ty, result.ty(ir)) {
                shapes[position] = join(&shapes[position], loop_shape(ir, ty))?;
            }
        }
    }
    Some(shapes)
}

/// Gives all dimensions that one loop goes over the static size that one has, unless two differ.
fn share_sizes(op: StructuredOp, ir: &Ir, shapes: &mut Shapes) -> Option<()> {
    let maps: SmallVec<[_; 4]> =
        op.indexing_maps(ir).into_iter().map(|it| map_of(ir, it)).collect();
    if !maps.iter().all(|&map| is_projected_permutation(map)) {
        return Some(());
    }
    let mut loops = Shape::from_elem(DYNAMIC, maps.first()?.dims as usize);
    for is_known in [false, true] {
        for (result, size) in
            maps.iter().zip(&mut *shapes).flat_map(|(map, it)| map.results().zip(it))
        {
            let shared = &mut loops[result.as_dim()? as usize];
            *shared = join(&[*shared], &[*size])?[0];
            if is_known {
                *size = *shared;
            }
        }
    }
    Some(())
}

/// The tensors of a structured op get every static size that one of them, or a cast, gives a loop.
pub(crate) fn refine_tensors(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    op.operands(rw)
        .types()
        .find(|&ty| ty.is_tensor(rw) && loop_shape(rw, ty).contains(&DYNAMIC))?;
    let (op, old) = (StructuredOp::of(op, rw)?, shapes_of(op, rw));
    let mut shapes = shapes_through_casts(op, rw)?;
    share_sizes(op, rw, &mut shapes)?;
    if shapes == old || !verify::admits(op, rw, &shapes) {
        return None;
    }
    for (position, shape) in shapes.iter().enumerate().filter(|(at, shape)| old[*at] != **shape) {
        let operand = op.operand(rw, position);
        let operand = cast_to_shape(rw, operand, shape);
        rw.set_operand(*op, position, operand);
    }
    for (position, result) in op.inits(rw).positions().zip(op.results(rw).to_vec()).rev() {
        reshape_result(rw, result, &shapes[position]);
    }
    Some(())
}

/// `f(memref.cast(x)) = f(x)`, for an op whose operands need not have equal types
pub(crate) fn uncast_buffers(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let uncast = |buffer: Value| {
        let source = buffer.defined_by::<memref::Cast>(rw)?.source(rw);
        (source != buffer && source.ty(rw).shape(rw).is_some()).then_some(source)
    };
    op.operands(rw).find_map(uncast)?;
    let operands: Values = op.operands(rw).map(|it| uncast(it).unwrap_or(it)).collect();
    let shapes: Shapes = operands.iter().map(|it| loop_shape(rw, it.ty(rw)).into()).collect();
    verify::admits(StructuredOp::of(op, rw)?, rw, &shapes).then(|| rw.set_operands(op, &operands))
}

/// An op on a buffer without elements has no iterations.
pub(crate) fn erase_empty(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    op.operands(rw).types().find(|&ty| ty.is_memref(rw) && loop_shape(rw, ty).contains(&0))?;
    StructuredOp::of(op, rw)?.static_loop_sizes(rw).contains(&0).then(|| rw.erase(op))
}
