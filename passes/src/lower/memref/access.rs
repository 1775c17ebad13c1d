//! Loads and stores.

use tessir_dialect::memref;
use tessir_dialect::spirv::types::size_in_bytes;
use tessir_dialect::spirv::{self, MemoryAccess, StorageClass};
use tessir_engine::convert::Outcome;
use tessir_engine::{Attr, Enum, Op, Type, Value, Values};

use super::element::Element;
use super::{atomic, image, storage_class};
use crate::lower::Lowerer;
use crate::lower::vector::Lanes;

pub(super) fn lower_load(op: memref::Load, rw: &mut Lowerer<'_>) -> Outcome {
    let (memref, indices) = (op.memref(rw), op.indices(rw).to_vec());
    if storage_class(rw, memref) == Some(StorageClass::Image) {
        return image::lower_fetch(op, rw);
    }
    let element = Element::locate(rw, memref, &indices)?;
    let hints =
        Hints { is_nontemporal: op.nontemporal(rw) == Some(true), alignment: op.alignment(rw) };
    let load = |rw: &mut Lowerer<'_>, element: Element| -> Outcome<Value> {
        let pointer = element.pointer_to_read(rw);
        let load = spirv::Load::through(rw, pointer);
        hints.apply(rw, *load, element)?;
        Ok(load.value(rw))
    };
    let value = if let Some(packed) = element.packed(rw) {
        let (ty, mut lanes) = (rw.converted_type(op.result(rw))?, Values::new());
        for lane in packed.lanes(rw, rw.lane_count(ty)) {
            lane.aim(rw);
            let (word, shift) = (load(rw, lane.element)?, lane.shift(rw));
            lanes.push(lane.decode(rw, word, shift)?);
        }
        rw.assemble(ty, &lanes)
    } else {
        let stored = load(rw, element)?;
        element.decode(rw, stored)
    };
    rw.replace(op, &[value]);
    Ok(())
}

pub(super) fn lower_store(op: memref::Store, rw: &mut Lowerer<'_>) -> Outcome {
    let (value, memref, indices) = (op.value(rw), op.memref(rw), op.indices(rw).to_vec());
    if storage_class(rw, memref) == Some(StorageClass::Image) {
        return Err("an image can only be read".into());
    }
    let value = rw.converted(value)?;
    let element = Element::locate_to_write(rw, memref, &indices)?;
    if let Some(packed) = element.packed(rw) {
        let values = rw.lanes(value);
        for (lane, value) in packed.lanes(rw, values.len() as i64).into_iter().zip(values) {
            atomic::store_packed(rw, lane, value);
        }
    } else {
        let stored = element.encode(rw, value);
        let store = spirv::Store::build(rw, element.pointer, stored);
        let hints =
            Hints { is_nontemporal: op.nontemporal(rw) == Some(true), alignment: op.alignment(rw) };
        hints.apply(rw, *store, element)?;
    }
    rw.erase(op);
    Ok(())
}

/// What an access says about itself.
#[derive(Clone, Copy)]
struct Hints {
    is_nontemporal: bool,
    alignment: Option<i64>,
}

impl Hints {
    /// Gives them to `access`, which is a `spirv.Load` or a `spirv.Store` of `element`.
    fn apply(self, rw: &mut Lowerer<'_>, access: Op, element: Element) -> Outcome {
        let env = &rw.state.env;
        let mut flags = MemoryAccess::NONE;
        if self.is_nontemporal
            && (!env.options.is_exact || env.target.allows_enum(MemoryAccess::NONTEMPORAL))
        {
            flags = MemoryAccess::NONTEMPORAL;
        }
        // An access through an address must say its alignment, which is at least its scalars' size.
        let least = (element.class == StorageClass::PhysicalStorageBuffer)
            .then(|| Some(size_in_bytes(element.stored.element_or_self(rw), rw)? as i64));
        if let Some(bytes) = self.alignment.max(least.flatten()) {
            i32::try_from(bytes).or(Err("its alignment does not fit 31 bits"))?;
            let bytes = Attr::int(rw, Type::I32, bytes);
            rw.set_attr(access, "alignment", bytes);
            flags = flags | MemoryAccess::ALIGNED;
        }
        if flags != MemoryAccess::NONE {
            let flags = flags.to_attr(rw);
            rw.set_attr(access, "memory_access", flags);
        }
        Ok(())
    }
}
