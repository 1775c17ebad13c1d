//! A transfer of one dimension whose elements are not next to each other, as a loop of scalars.

use tessir_dialect::Mixed;
use tessir_dialect::memref::{Load, MemRefType, Store};
use tessir_dialect::vector::{Extract, Insert, Transfer};
use tessir_engine::{Builder, Types, Values};

use super::guard::{guarded, row};
use super::{Options, Payload};
use crate::vector::emit::Emit;

pub(super) fn lower(
    b: &mut Builder<'_>,
    transfer: &Transfer,
    payload: Payload,
    options: Options,
) -> Option<Values> {
    let (memref, vector) = (MemRefType::of(b, transfer.base.ty(b))?, transfer.vector(b));
    let is_contiguous = transfer.is_minor_identity()
        && memref.strides(b).is_some_and(|it| it.strides.last() == Some(&1));
    let has_one_mask_lane = transfer.mask.is_some() && transfer.dims[..] == [None];
    if options.target_rank != 1 || vector.rank() != 1 || is_contiguous || has_one_mask_lane {
        return None;
    }
    let (extent, element) = (vector.extent(0), vector.element);
    let bounds = [b.index(0), b.length(extent), b.index(1)];
    let start = match payload {
        Payload::Padding(padding) => Values::from_elem(b.broadcast(padding, transfer.ty), 1),
        Payload::Stored(_) => Values::new(),
    };
    let types = Types::from_elem(transfer.ty, start.len());
    Some(b.repeat(bounds, &start, &mut |b, at, carried| {
        let (indices, position) = (row(b, transfer, at).indices, [Mixed::Dynamic(at)]);
        let inside = &mut |b: &mut Builder<'_>| match payload {
            Payload::Padding(_) => {
                let scalar = Load::build(b, transfer.base, &indices).result(b);
                Insert::at(b, scalar, carried[0], &position).results(b).to_vec()
            }
            Payload::Stored(vector) => {
                let scalar = Extract::at(b, element, vector, &position).result(b);
                Store::build(b, scalar, transfer.base, &indices);
                Values::new()
            }
        };
        guarded(b, transfer, at, &types, inside, &mut |_| carried.into())
    }))
}
