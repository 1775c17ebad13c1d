//! Ops that read and write memory. Each is an [`Access`].

use tessir_dialect::memref::MemRefType;
use tessir_dialect::vector::indexing::{broadcast_origin, unflatten};
use tessir_dialect::vector::*;
use tessir_engine::convert::Outcome;
use tessir_engine::{Ir, Op, Shape, Value, Values};

use super::access::{Access, distinct_shape, mask_lane};
use super::pieces::{Pieces, row_length, tabulate};
use super::{Results, Unroller};
use crate::vector::emit::Emit;

/// Whether the `load` or `store` is of a memref whose elements are its vectors.
pub(super) fn moves_whole_element(op: Op, ir: &Ir) -> bool {
    op.operand(ir, usize::from(op.is::<Store>(ir))).ty(ir).element_or_self(ir).is_vector(ir)
}

pub(super) fn unroll(
    op: Op,
    mask: Option<Mask>,
    rw: &mut Unroller<'_>,
) -> Option<Outcome<Results>> {
    let group = |name| Some(op.operand_group(rw, op.def(rw).operand_group(name)?).to_vec());
    let single = |name| group(name)?.first().copied();
    let (base, indices) = (single("base")?, group("indices")?);
    let (stored, offsets) = (single("value"), single("offsets"));
    let otherwise = single("padding").or(single("pass_thru"));
    let masks: Values = single("mask").into_iter().chain(mask.map(|it| it.mask(rw))).collect();

    let vector = stored.unwrap_or_else(|| op.result(rw, 0));
    let element = VectorType::of_value(rw, vector).element;
    let transfer = Transfer::of(rw, op);
    if let Some(outer) =
        transfer.as_ref().and_then(|it| over_vectors(rw, it)).filter(|_| masks.is_empty())
    {
        return Some(Ok(move_vectors(rw, &outer, vector, otherwise)));
    }
    if MemRefType::of(rw, base.ty(rw)).is_none_or(|it| it.element != element) {
        return Some(Err("its base is not a memref of the vector's elements".into()));
    }
    let is_packed = op.is::<ExpandLoad>(rw) || op.is::<CompressStore>(rw);
    let rank = VectorType::of_value(rw, vector).rank();
    if transfer.is_none() && indices.len() < if is_packed || offsets.is_some() { 1 } else { rank } {
        return Some(Err("its base has too few dimensions".into()));
    }
    if offsets.is_some_and(|it| !CombiningKind::Add.has_op_for(rw, it.ty(rw).element_or_self(rw))) {
        return Some(Err("its offsets are not signless".into()));
    }

    let masks: Vec<_> = masks.into_iter().map(|it| Pieces::of(rw, it)).collect();
    let access = match offsets {
        Some(offsets) => Access::scattered(rw, base, &indices, offsets, &masks),
        None if is_packed => Access::packed(rw, base, &indices, vector, &masks[0]),
        None => {
            let transfer = transfer.unwrap_or_else(|| {
                let minor = Transfer::minor(rw, base, &indices, vector.ty(rw));
                Transfer { in_bounds: InBounds::from_elem(true, rank), ..minor }
            });
            if stored.is_none() {
                let passthru = mask.and_then(|it| it.passthru(rw));
                return Some(Ok(vec![read(rw, &transfer, vector, &masks, otherwise, passthru)]));
            }
            Access::boxed(rw, &transfer, &masks)
        }
    };
    if stored.is_some() {
        access.store(rw, vector);
        return Some(Ok(Results::new()));
    }
    let length = row_length(VectorType::of_value(rw, vector));
    let lanes = access.load(rw, otherwise, element, length);
    Some(Ok(vec![tabulate(rw, vector, &mut |_, flat| lanes[flat as usize])]))
}

/// Reads each element of the box once, and then broadcasts it. Where the last of `masks` is off,
/// the result has the lanes of `passthru`.
fn read(
    rw: &mut Unroller<'_>,
    transfer: &Transfer,
    result: Value,
    masks: &[Pieces],
    otherwise: Option<Value>,
    passthru: Option<Value>,
) -> Values {
    let (ty, distinct) = (transfer.vector(rw), distinct_shape(rw, transfer));
    let (shape, element, in_mask) =
        (Shape::from_slice(ty.shape), ty.element, mask_lane(rw, transfer));
    let access = Access::boxed(rw, transfer, masks);
    let lanes = access.load(rw, otherwise, element, *distinct.last().unwrap_or(&1));
    let passthru = passthru.map(|it| Pieces::of(rw, it)).zip(masks.last());
    tabulate(rw, result, &mut |rw, flat| {
        let indices = unflatten(flat, &shape);
        let lane = lanes[broadcast_origin(flat, &distinct, &shape) as usize];
        let Some((passthru, mask)) = &passthru else { return lane };
        let is_on = mask.scalar(rw, in_mask(&indices));
        let (yes, no) = (lane.scalar(rw), passthru.scalar(rw, flat));
        rw.select(is_on, yes, no).into()
    })
}

/// The transfer without its last dimensions, if those are the vectors that its memref holds.
fn over_vectors(ir: &Ir, transfer: &Transfer) -> Option<Transfer> {
    let (held, whole) = (MemRefType::of(ir, transfer.base.ty(ir))?.element, transfer.vector(ir));
    let depth = transfer.dims.len();
    if depth == whole.rank() || whole.inner(depth).vector_or_scalar(ir) != held {
        return None;
    }
    let ty = vector_of(ir, &whole.extents()[..depth], whole.element);
    Some(Transfer { ty, ..transfer.clone() })
}

/// Reads `vector` if there is `padding`, and otherwise writes it. Each lane of `outer` is a vector.
fn move_vectors(
    rw: &mut Unroller<'_>,
    outer: &Transfer,
    vector: Value,
    padding: Option<Value>,
) -> Results {
    let (shape, distinct) = (Shape::from_slice(outer.vector(rw).shape), distinct_shape(rw, outer));
    let (access, places) = (Access::boxed(rw, outer, &[]), 0..distinct.iter().product());
    if padding.is_none() {
        for flat in places {
            let part = rw.extract(vector, &unflatten(flat, &shape));
            access.store_element(rw, flat, part);
        }
        return Results::new();
    }
    let parts: Values = places.map(|flat| access.load_element(rw, flat, padding)).collect();
    let part = |flat| parts[broadcast_origin(flat, &distinct, &shape) as usize];
    vec![(0..shape.iter().product()).flat_map(|flat| Pieces::of(rw, part(flat)).values).collect()]
}
