//! Ops that write into an operand, and take buffers as they do tensors.

use tessir_dialect::linalg::StructuredOp;
use tessir_dialect::{Destinations, Mixed, vector};
use tessir_engine::{Attr, Ir, Op, OpView, Result, Value, ValueRange};

use super::remove_results;
use crate::bufferize::{BufferBuilder, Bufferizable, Role};

impl Bufferizable {
    /// For an op with [`Destinations`] that takes buffers as it does tensors, and then has no
    /// results. It may read any operand.
    pub const DESTINATIONS: Self = Self {
        role: |op, position, ir| role(ir, inits_of(op, ir), position, true),
        ..Self::new(|op, b| write_inits(op, &inits_of(op, b).to_vec(), b))
    };
}

fn inits_of(op: Op, ir: &Ir) -> ValueRange<'_> {
    Destinations::inits(op, ir).expect("the op has destinations")
}

fn role(ir: &Ir, inits: ValueRange<'_>, position: usize, reads: bool) -> Role {
    if !inits.positions().contains(&position) {
        return if reads { Role::Read } else { Role::Unread };
    }
    let earlier = inits.slice(0..position - inits.positions().start);
    Role::Write { result: earlier.types().filter(|ty| ty.is_tensor(ir)).count(), reads }
}

fn write_inits(op: Op, inits: &[Value], b: &mut BufferBuilder<'_>) -> Result {
    let result_count = op.results(b).len();
    if result_count > 0 {
        op.require(b, result_count == inits.len(), "op does not have pure tensor semantics")?;
        remove_results(b, op, inits);
    }
    Ok(())
}

fn is_permutation(ir: &Ir, map: Attr) -> bool {
    map.as_affine_map(ir).is_some_and(|it| it.is_permutation())
}

pub(super) static STRUCTURED: Bufferizable = Bufferizable {
    role: |op, position, ir| {
        let this = StructuredOp::of(op, ir).expect("the op is structured");
        let is_used = this.body(ir).arguments(ir).get(position).is_none_or(|it| it.is_used(ir));
        let inits = this.inits(ir);
        // An init keeps the elements that the loops may not come to.
        let is_partial = || {
            inits.positions().contains(&position)
                && !is_permutation(ir, this.indexing_maps(ir)[position])
        };
        let reads = is_used || is_partial();
        role(ir, inits, position, reads)
    },
    is_elementwise: |op, [read, written], ir| {
        let maps = StructuredOp::of(op, ir).expect("the op is structured").indexing_maps(ir);
        maps[read] == maps[written] && is_permutation(ir, maps[written])
    },
    ..Bufferizable::DESTINATIONS
};

pub(super) const TRANSFER_WRITE: Bufferizable = Bufferizable {
    role: |op, _, ir| Role::Write {
        result: 0,
        reads: !overwrites(vector::TransferWrite::wrap(op), ir),
    },
    ..Bufferizable::new(|op, b| {
        remove_results(b, op, &[vector::TransferWrite::wrap(op).base(b)]);
        Ok(())
    })
};

pub(super) const SCATTER: Bufferizable = Bufferizable {
    role: |_, _, _| Role::Write { result: 0, reads: true },
    ..Bufferizable::new(|op, b| {
        remove_results(b, op, &[vector::Scatter::wrap(op).base(b)]);
        Ok(())
    })
};

/// Whether `op` is known to write every element of its tensor.
fn overwrites(op: vector::TransferWrite, ir: &Ir) -> bool {
    let is_masked =
        op.mask(ir).is_some() || op.parent(ir).is_some_and(|it| it.is::<vector::Mask>(ir));
    !is_masked
        && op.value(ir).ty(ir).shape(ir) == op.base(ir).ty(ir).shape(ir)
        && op.indices(ir).all(|it| Mixed::Dynamic(it).constant(ir) == Some(0))
        && op.permutation_map(ir).as_affine_map(ir).is_some_and(|it| it.is_identity())
}
