//! Taking transpositions and broadcasts out of the maps of transfers, and doing them on the vector.

use smallvec::SmallVec;
use tessir_dialect::vector::*;
use tessir_engine::{Builder, Op, Rewriter, Shape, Value};

use super::Payload;
use crate::vector::emit::Emit;

/// The old dimension that each new one is.
type Order = SmallVec<[usize; 4]>;

/// Brings the map a step closer to the last dimensions of the base, in order.
pub(super) fn straighten(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let transfer = Transfer::of(rw, op).filter(|it| it.keeps_element(rw))?;
    match (minor_order(&transfer), Payload::of(rw, op)) {
        (Some(order), _) if !order.is_sorted() => reorder(op, rw, &transfer, &order),
        (None, Payload::Stored(vector)) => write_skipped_dims(op, rw, transfer, vector),
        (_, Payload::Padding(padding)) => broadcast_after(op, rw, &transfer, padding),
        _ => None,
    }
}

/// Puts the dimensions that are not broadcast in the order of the mask's.
pub(super) fn sort_by_mask(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let transfer = Transfer::of(rw, op)?;
    let mut sorted = transfer.mask_dims().into_iter();
    let place = |at: usize| if transfer.dims[at].is_some() { sorted.next() } else { Some(at) };
    let order: Order = (0..transfer.dims.len()).map(place).collect::<Option<_>>()?;
    reorder(op, rw, &transfer, &order)
}

/// The order in which the transfer goes along the last dimensions of its base, with a broadcast in
/// the place of any of them, if there is one.
fn minor_order(transfer: &Transfer) -> Option<Order> {
    let (count, rank) = (transfer.dims.len(), transfer.indices.len());
    let mut places = vec![None; count];
    for (at, dim) in transfer.dims.iter().enumerate() {
        if let Some(dim) = dim {
            places[(dim + count).checked_sub(rank)?] = Some(at);
        }
    }
    let mut broadcasts = (0..count).filter(|&at| transfer.dims[at].is_none());
    places.into_iter().map(|it| it.or_else(|| broadcasts.next())).collect()
}

fn reorder(op: Op, rw: &mut Rewriter<'_>, old: &Transfer, order: &[usize]) -> Option<()> {
    let extents: Extents = order.iter().map(|&at| old.vector(rw).extent(at)).collect();
    let new = Transfer {
        ty: vector_of(rw, &extents, old.vector(rw).element),
        dims: order.iter().map(|&at| old.dims[at]).collect(),
        in_bounds: order.iter().map(|&at| old.in_bounds[at]).collect(),
        ..old.clone()
    };
    let forward: Shape = order.iter().map(|&at| at as i64).collect();
    let replacement = match Payload::of(rw, op) {
        Payload::Padding(padding) => {
            let mut back = forward.clone();
            order.iter().zip(0..).for_each(|(&at, place)| back[at] = place);
            let vector = new.read(rw, padding).vector(rw);
            *Transpose::by(rw, vector, &back)
        }
        Payload::Stored(vector) => {
            let vector = Transpose::by(rw, vector, &forward).result(rw);
            *new.write(rw, vector)
        }
    };
    rw.replace_with(op, replacement);
    Some(())
}

/// A read whose first dimensions are broadcast reads the others, and broadcasts that.
fn broadcast_after(op: Op, rw: &mut Rewriter<'_>, old: &Transfer, padding: Value) -> Option<()> {
    let count = Some(old.dims.iter().take_while(|it| it.is_none()).count()).filter(|&it| it > 0)?;
    let inner = old.vector(rw).inner(count);
    let new = Transfer {
        ty: inner.resized(rw, inner.shape),
        dims: old.dims[count..].into(),
        in_bounds: old.in_bounds[count..].into(),
        ..old.clone()
    };
    if new.dims.len() > new.indices.len() || !minor_order(&new)?.is_sorted() {
        return None;
    }
    let vector = new.read(rw, padding).vector(rw);
    let broadcast = Broadcast::build(rw, old.ty, vector);
    rw.replace_with(op, broadcast);
    Some(())
}

/// A write that skips inner dimensions of its base gets one of a single element for each.
fn write_skipped_dims(
    op: Op,
    rw: &mut Rewriter<'_>,
    mut transfer: Transfer,
    vector: Value,
) -> Option<()> {
    let first = transfer.dims.iter().flatten().copied().min()?;
    let all = (first..transfer.indices.len()).map(Some);
    let skipped: Projection = all.clone().filter(|it| !transfer.dims.contains(it)).collect();
    let vector = with_unit_dims(rw, vector, skipped.len());
    if let Some(mask) = transfer.mask {
        // The mask has its dimensions in the base's order, and the new ones first so far.
        let kept = all.clone().filter(|it| transfer.dims.contains(it));
        let own: Projection = skipped.iter().copied().chain(kept).collect();
        let order: Shape =
            all.filter_map(|dim| Some(own.iter().position(|&it| it == dim)? as i64)).collect();
        let mask = with_unit_dims(rw, mask, skipped.len());
        transfer.mask = Some(Transpose::by(rw, mask, &order).result(rw));
    }
    transfer.ty = vector.ty(rw);
    transfer.dims.insert_from_slice(0, &skipped);
    transfer.in_bounds.insert_many(0, skipped.iter().map(|_| true));
    let write = transfer.write(rw, vector);
    rw.replace_with(op, write);
    Some(())
}

fn with_unit_dims(b: &mut Builder<'_>, vector: Value, count: usize) -> Value {
    let ty = VectorType::of_value(b, vector);
    let extents: Extents = std::iter::repeat_n(Extent::UNIT, count).chain(ty.extents()).collect();
    let ty = vector_of(b, &extents, ty.element);
    b.broadcast(vector, ty)
}
