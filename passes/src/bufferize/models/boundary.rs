//! The ops of the `bufferization` dialect.

use tessir_dialect::bufferization::{AllocTensor, MaterializeInDestination, ToBuffer, ToTensor};
use tessir_dialect::memref;
use tessir_engine::{OpKind, OpView};

use super::{replace, unread};
use crate::bufferize::{Bufferizable, Contents, Role};

pub(super) const ALLOC_TENSOR: Bufferizable = Bufferizable {
    contents: |op, ir| {
        Ok(AllocTensor::wrap(op).copy(ir).map_or(Contents::Undefined, |_| Contents::New))
    },
    ..Bufferizable::new(|op, b| {
        let alloc = AllocTensor::wrap(op);
        if !op.is_used(b) {
            b.erase(op);
            return Ok(());
        }
        let (ty, original) = (alloc.result(b).ty(b), alloc.copy(b));
        let space = match (alloc.memory_space(b), original) {
            (Some(space), _) => Some(space),
            (None, Some(original)) => memref::memory_space(b, original.ty(b)),
            (None, None) => b.memory_space(ty)?,
        };
        let sizes = match original {
            Some(original) => b.dynamic_sizes(original),
            None => alloc.dynamic_sizes(b).to_vec(),
        };
        let buffer = b.allocate_in(ty, &sizes, space)?;
        if let Some(original) = original {
            b.copy(original, buffer);
        }
        replace(b, op, buffer)
    })
};

pub(super) const DEALLOC_TENSOR: Bufferizable = Bufferizable {
    role: unread,
    ..Bufferizable::new(|op, b| {
        b.set_kind(op, memref::Dealloc::def());
        Ok(())
    })
};

pub(super) const TO_TENSOR: Bufferizable = Bufferizable {
    contents: |op, ir| {
        let this = ToTensor::wrap(op);
        let message = "to_tensor ops without `restrict` are not supported by One-Shot Analysis";
        op.require(ir, this.restrict(ir) || !op.is_used(ir), message)?;
        Ok(Contents::Borrowed { is_writable: this.writable(ir) })
    },
    ..Bufferizable::new(|op, b| replace(b, op, ToTensor::wrap(op).buffer(b)))
};

pub(super) const TO_BUFFER: Bufferizable = Bufferizable {
    role: |op, _, ir| Role::Escape { writes: !ToBuffer::wrap(op).read_only(ir) },
    ..Bufferizable::new(|op, b| {
        let this = ToBuffer::wrap(op);
        let (own, ty) = (this.tensor(b), this.buffer(b).ty(b));
        let buffer = b.convert(own, ty)?;
        replace(b, op, buffer)
    })
};

pub(super) const MATERIALIZE: Bufferizable = Bufferizable {
    role: |_, position, _| if position == 0 { Role::Read } else { Role::Receive { source: 0 } },
    ..Bufferizable::new(|op, b| {
        let this = MaterializeInDestination::wrap(op);
        let (source, dest, result_count) = (this.source(b), this.dest(b), op.results(b).len());
        b.copy(source, dest);
        b.replace(op, &[dest][..result_count]);
        Ok(())
    })
};
