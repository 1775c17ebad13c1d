//! A transfer as one transfer for each of its rows.

use tessir_dialect::vector::{Insert, Transfer};
use tessir_engine::{Builder, Shape, Types, Value, Values};

use super::guard::{RowMask, guarded, row};
use super::{Options, Payload};
use crate::vector::MAX_UNROLLED;
use crate::vector::emit::Emit;

pub(super) fn lower(
    b: &mut Builder<'_>,
    transfer: &Transfer,
    payload: Payload,
    options: Options,
) -> Option<Values> {
    let vector = transfer.vector(b);
    if vector.count() / vector.inner(vector.rank() - options.target_rank).count() > MAX_UNROLLED {
        return None;
    }
    let state = match payload {
        Payload::Padding(padding) => Some(b.broadcast(padding, transfer.ty)),
        Payload::Stored(_) => Some(transfer.base).filter(|it| it.ty(b).is_tensor(b)),
    };
    Some(Rows { payload, options }.each(b, transfer, &[], state.as_slice().into()))
}

/// The *state* goes from one row to the next: the vector that is read, or the tensor that is written.
#[derive(Clone, Copy)]
struct Rows {
    payload: Payload,
    options: Options,
}

impl Rows {
    /// Moves the part of the whole vector at `position`, whose place is `transfer`.
    fn each(
        self,
        b: &mut Builder<'_>,
        transfer: &Transfer,
        position: &[i64],
        mut state: Values,
    ) -> Values {
        let types: Types = state.iter().map(|it| it.ty(b)).collect();
        for number in 0..transfer.vector(b).shape[0] {
            let (at, position) = (b.index(number), [position, &[number]].concat());
            let inside = &mut |b: &mut Builder<'_>| {
                let row = row(b, transfer, at);
                self.one(b, transfer, row, &position, state.clone())
            };
            state = guarded(b, transfer, at, &types, inside, &mut |_| state.clone());
        }
        state
    }

    fn one(
        self,
        b: &mut Builder<'_>,
        whole: &Transfer,
        mut row: Transfer,
        position: &[i64],
        state: Values,
    ) -> Values {
        let is_leaf = !self.options.peels(b, &row);
        let stored = match self.payload {
            Payload::Stored(vector) if is_leaf => Some(part(b, vector, position, &row)),
            _ => None,
        };
        row.mask = match RowMask::of(b, whole) {
            RowMask::None => None,
            RowMask::Same => whole.mask,
            RowMask::Row => whole.mask.map(|it| b.extract(it, &position[position.len() - 1..])),
        };
        if !is_leaf {
            return self.each(b, &row, position, state);
        }
        if let Payload::Padding(padding) = self.payload {
            let mut part = row.read(b, padding).vector(b);
            if row.dims.is_empty() {
                part = b.extract(part, &[]);
            }
            return Insert::build(b, part, state[0], &[], Shape::from_slice(position))
                .results(b)
                .to_vec();
        }
        row.base = *state.first().unwrap_or(&row.base);
        stored.and_then(|it| row.write(b, it).result(b)).into_iter().collect()
    }
}

/// What `row` writes. That is a vector even if it has no dimensions.
fn part(b: &mut Builder<'_>, vector: Value, position: &[i64], row: &Transfer) -> Value {
    let part = b.extract(vector, position);
    b.broadcast(part, row.ty)
}
