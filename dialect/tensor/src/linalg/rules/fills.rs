//! Tensors that hold one value throughout.

use tessir_dialect_core::mixed::Mixed;
use tessir_dialect_kernel::views::Slice;
use tessir_engine::{Ir, Mapping, Op, Rewriter, Value};

use crate::linalg::{CopyOp, Fill, Pack, build_named};
use crate::shaped::shape_of;
use crate::tensor::rules::pads::{are_equal, sum};
use crate::tensor::rules::replace_with_cast;
use crate::tensor::{Concat, Empty, Extract, InsertSlice, Pad, sizes_of};

/// The value and the init of the fill that made `tensor`.
fn filled(ir: &Ir, tensor: Value) -> Option<(Value, Value)> {
    let fill = tensor.defined_by::<Fill>(ir)?;
    Some((fill.operand(ir, 0), fill.operand(ir, 1)))
}

/// Replaces `op` with `init` filled with `value`, which has the type of its elements.
fn replace_with_fill(op: Op, rw: &mut Rewriter<'_>, value: Value, init: Value) {
    let fill: Fill = build_named(rw, &[value], init).expect("a fill takes any type");
    let result = fill.result(rw, 0);
    replace_with_cast(rw, op, result);
}

/// Replaces `op` with a fill of what it gives for other `operands`.
fn fill_afterwards(op: Op, rw: &mut Rewriter<'_>, value: Value, operands: &[Value]) {
    let point = rw.point;
    let moved = rw.clone_op(op, point, &mut Mapping::default());
    for (position, &operand) in operands.iter().enumerate() {
        rw.set_operand(moved, position, operand);
    }
    let init = moved.result(rw, 0);
    replace_with_fill(op, rw, value, init);
}

/// `reshape(fill(v, t)) = fill(v, reshape(t))`
pub(crate) fn reshape_fill(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let (value, init) = filled(rw, op.operand(rw, 0))?;
    fill_afterwards(op, rw, value, &[init]);
    Some(())
}

/// `concat(fill(v, s), fill(v, t)) = fill(v, concat(s, t))`
pub(crate) fn concat_fills(op: Concat, rw: &mut Rewriter<'_>) -> Option<()> {
    let (value, _) = filled(rw, op.operand(rw, 0))?;
    let init = |input| filled(rw, input).filter(|it| are_equal(rw, it.0, value)).map(|it| it.1);
    let inits = op.inputs(rw).map(init).collect::<Option<Vec<_>>>()?;
    fill_afterwards(*op, rw, value, &inits);
    Some(())
}

/// `extract(fill(v)) = v`
pub(crate) fn extract_filled(op: Extract, rw: &mut Rewriter<'_>) -> Option<()> {
    let (value, _) = filled(rw, op.tensor(rw))?;
    rw.replace(op, &[value]);
    Some(())
}

/// A copy or a transpose of `fill(v)` is `fill(v)`.
pub(crate) fn copy_fill(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let ((value, _), init) = (filled(rw, op.operands(rw).next()?)?, op.operands(rw).get(1)?);
    let converts = value.ty(rw) != init.ty(rw).element_or_self(rw);
    (!converts && op.results(rw).len() == 1).then(|| replace_with_fill(op, rw, value, init))
}

/// `copy(x, fill(v, t)) = copy(x, t)`
pub(crate) fn overwrite_fill(op: CopyOp, rw: &mut Rewriter<'_>) -> Option<()> {
    let (_, init) = filled(rw, op.inits(rw).next()?).filter(|_| op.inits(rw).len() == 1)?;
    (init != op.inits(rw).next()?).then(|| rw.set_operand_group(op, "inits", &[init]))
}

/// `pack(fill(v)) = fill(v)` if any padding is `v` too
pub(crate) fn pack_fill(op: Pack, rw: &mut Rewriter<'_>) -> Option<()> {
    let ((value, _), dest) = (filled(rw, op.source(rw))?, op.dest(rw));
    let is_uniform = op.padding_value(rw).is_none_or(|it| are_equal(rw, it, value));
    let fits = value.ty(rw) == dest.ty(rw).element_or_self(rw);
    (is_uniform && fits).then(|| replace_with_fill(*op, rw, value, dest))
}

/// `pad(fill(v), v) = fill(v)`
pub(crate) fn pad_fill(op: Pad, rw: &mut Rewriter<'_>) -> Option<()> {
    let (value, _) = filled(rw, op.source(rw))?;
    if !are_equal(rw, op.uniform_value(rw)?, value) {
        return None;
    }
    let (sizes, element) = (op.padded_sizes(rw), value.ty(rw));
    let empty = Empty::with_sizes(rw, &sizes, element).result(rw);
    replace_with_fill(*op, rw, value, empty);
    Some(())
}

/// Whether some dimension shows that two slices have no element in common.
fn are_disjoint(a: &Slice, b: &Slice) -> bool {
    let span = |slice: &Slice, dim: usize| match [
        slice.offsets[dim],
        slice.sizes[dim],
        slice.strides[dim],
    ] {
        [Mixed::Static(offset), Mixed::Static(size), Mixed::Static(stride @ 0..)] => {
            Some((offset, offset.checked_add((size - 1).checked_mul(stride)?)?))
        }
        _ => None,
    };
    let is_apart =
        |dim| span(a, dim).zip(span(b, dim)).is_some_and(|(a, b)| a.1 < b.0 || b.1 < a.0);
    (0..a.offsets.len()).any(is_apart)
}

/// `insert(pad(x, v), t) = insert(x, t)` if `t` still holds a fill of `v` there
pub(crate) fn insert_padded(op: InsertSlice, rw: &mut Rewriter<'_>) -> Option<()> {
    let (pad, dest) = (op.source(rw).defined_by::<Pad>(rw)?, op.dest(rw));
    let (mut slice, mut origin) = (op.slice(rw), dest);
    let is_plain = slice.strides.iter().all(|it| it.constant(rw) == Some(1))
        && slice.sizes.len() == shape_of(rw, op.source(rw)).len();
    // A graph region can have a cycle of insertions.
    if !is_plain || !op.parent_region(rw)?.is_ordered(rw) {
        return None;
    }
    while let Some(earlier) = origin.defined_by::<InsertSlice>(rw) {
        origin = Some(earlier.dest(rw))
            .filter(|_| earlier != op && are_disjoint(&earlier.slice(rw), &slice))?;
    }
    if !are_equal(rw, filled(rw, origin)?.0, pad.uniform_value(rw)?) {
        return None;
    }
    let ([low, _], source) = (pad.amounts(rw), pad.source(rw));
    for (offset, low) in slice.offsets.iter_mut().zip(low) {
        *offset = sum(rw, low, *offset);
    }
    slice.sizes = sizes_of(rw, source);
    slice.keep_valid(rw, dest);
    let new = InsertSlice::of_slice(rw, source, dest, &slice);
    rw.replace_with(op, new);
    Some(())
}
