//! Inputs whose elements are known.

use tessir_dialect::arith;
use tessir_dialect::linalg::{Fill, Generic, StructuredOp, compose, inverse, map_of, plain_loops};
use tessir_engine::{Ir, Op, Rewriter, Shape, Value};

use super::{Candidate, Control, SizeSources};

/// The body of a generic op uses the value of a fill, a splat or a scalar constant directly.
pub(super) fn inline_uniform_inputs(op: Generic, rw: &mut Rewriter<'_>) -> Option<()> {
    let is_known = |it: Value| it.constant(rw).is_some() || it.defined_by::<Fill>(rw).is_some();
    let op = op.structured(rw);
    if !op.inputs(rw).any(is_known) || op.has_buffers(rw) {
        return None;
    }
    let (maps, mut sources, before) =
        (op.indexing_maps(rw), SizeSources::of(rw, op), rw.change_count());
    for (at, input) in op.inputs(rw).to_vec().into_iter().enumerate() {
        let argument = op.body(rw).argument(rw, at);
        if !argument.is_used(rw) {
            continue;
        }
        let (ty, constant) = (argument.ty(rw), input.constant(rw));
        let scalar = if let Some(fill) = input.defined_by::<Fill>(rw) {
            Some(fill.operand(rw, 0)).filter(|it| it.ty(rw) == ty)
        } else if input.ty(rw) == ty {
            constant.and_then(|it| arith::materialize(rw, it, ty))
        } else {
            // As in MLIR, a splat that alone gives the size of a loop stays as it is.
            let splat = constant.and_then(|it| it.as_dense(rw)?.splat_value());
            let splat = splat.filter(|_| sources.try_remove(rw, maps[at]));
            splat.and_then(|it| arith::materialize(rw, it, ty))
        };
        if let Some(scalar) = scalar {
            rw.replace_uses(argument, scalar);
        }
    }
    (rw.change_count() != before).then_some(())
}

/// A structured op that only permutes the dimensions of a dense constant is a constant.
pub(super) fn transpose_constant(op: Op, rw: &mut Rewriter<'_>, control: &Control) -> Option<()> {
    let op = StructuredOp::of(op, rw).filter(|it| is_copy(rw, *it))?;
    let (input, ty) = (op.operand(rw, 0), op.result(rw, 0).ty(rw));
    let dense = input.constant(rw)?.as_dense(rw).filter(|it| it.ty().is_tensor(rw))?;
    let maps = op.indexing_maps(rw);
    // From the indices of the result to those of the input.
    let read = map_of(rw, compose(rw, maps[0], inverse(rw, maps[1])?));
    if !read.is_permutation()
        || ty.element_count(rw) != Some(dense.len() as u64)
        || !control(rw, &Candidate::of(rw, input, *op)?)
    {
        return None;
    }
    let (from, to) = (dense.ty().shape(rw)?, ty.shape(rw)?);
    let transposed = if dense.is_splat() || dense.is_empty() {
        dense.reshape(ty)
    } else {
        let (mut strides, mut stride) = (Shape::from_elem(0, to.len()), 1);
        let dims: Vec<_> = plain_loops(read).collect();
        for (&dim, size) in dims.iter().zip(from).rev() {
            strides[dim] = stride;
            stride *= size;
        }
        let position = |mut rest: i64| {
            let mut position = 0;
            for (size, stride) in to.iter().zip(&strides).rev() {
                position += rest % size * stride;
                rest /= size;
            }
            position as usize
        };
        dense.gather(ty, (0..stride).map(position))
    };
    let constant = arith::materialize(rw, transposed, ty)?;
    rw.replace(*op, &[constant]);
    Some(())
}

/// Whether `op` has one input and one result, and only yields the elements of that input.
fn is_copy(ir: &Ir, op: StructuredOp) -> bool {
    let body = op.body(ir);
    (op.inputs(ir).len(), op.results(ir).len()) == (1, 1)
        && body.first_op(ir) == body.last_op(ir)
        && op.yielded(ir).eq([body.argument(ir, 0)])
}
