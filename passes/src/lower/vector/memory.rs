//! Lowering `vector.load` and `vector.store`.
//!
//! MLIR casts the pointer to the first element, which only OpenCL allows. An exact lowering goes
//! through `memref` ops instead, an element at a time, and their patterns pack the narrow types.

use tessir_dialect::spirv::types::PointerType;
use tessir_dialect::spirv::{self, MemoryAccess};
use tessir_dialect::vector::{FromElements, Load, Store, ToElements};
use tessir_dialect::{arith, memref};
use tessir_engine::convert::Outcome;
use tessir_engine::{Attr, Type, Value, Values};

use super::lanes::{Lanes, is_emulated};
use super::replace;
use crate::lower::{Emit, Lowerer, element_pointer};

/// What a load and a store have in common. The values are not converted.
struct Access {
    vector: Value,
    base: Value,
    indices: Values,
    alignment: Option<i64>,
}

impl Access {
    /// Whether the elements of the memref are the vectors themselves.
    fn is_whole(&self, rw: &Lowerer<'_>) -> bool {
        self.base.ty(rw).element_or_self(rw) == self.vector.ty(rw)
    }

    /// The indices of each element of the memref that it touches.
    fn each_position(&self, rw: &mut Lowerer<'_>) -> Outcome<Vec<Values>> {
        let count = rw.lane_count(rw.converted_type(self.vector)?);
        let mut positions =
            vec![self.indices.clone(); if self.is_whole(rw) { 1 } else { count as usize }];
        for (indices, offset) in positions.iter_mut().zip(0..).skip(1) {
            let last = indices.last_mut().expect("the memref has the rank of the vector, or more");
            let offset = Attr::int(rw, Type::INDEX, offset);
            let offset = arith::Constant::build(rw, offset).result(rw);
            *last = arith::AddI::build(rw, *last, offset).result(rw);
        }
        Ok(positions)
    }

    /// A pointer to the whole vector.
    fn pointer(&self, rw: &mut Lowerer<'_>) -> Outcome<Value> {
        let (ty, memref) = (rw.converted_type(self.vector)?, self.base.ty(rw));
        let (base, indices) = (rw.converted(self.base)?, rw.converted_all(&self.indices)?);
        let first = element_pointer(rw, memref, base, &indices)?;
        let pointer = spirv::pointer_type(first, rw);
        let [stored, held] = [pointer.pointee(), ty].map(|it| it.element_or_self(rw));
        if stored != held || is_emulated(rw, self.vector)? {
            return Err("the target lacks the type of its elements".into());
        }
        let cast = PointerType::new(rw, ty, pointer.storage_class()).ty();
        Ok(if cast == pointer.ty() { first } else { rw.emit::<spirv::Bitcast>(cast, &[first]) })
    }

    fn alignment(&self) -> Outcome<Option<u32>> {
        let fit = |bytes| i32::try_from(bytes).map(i32::unsigned_abs);
        Ok(self.alignment.map(fit).transpose().or(Err("its alignment does not fit 31 bits"))?)
    }
}

pub(super) fn lower_load(op: Load, rw: &mut Lowerer<'_>) -> Outcome {
    let (vector, base, alignment) = (op.result(rw), op.base(rw), op.alignment(rw));
    let access = Access { vector, base, indices: op.indices(rw).to_vec(), alignment };
    if rw.state.env.options.is_exact {
        let (ty, positions) = (vector.ty(rw), access.each_position(rw)?);
        let load = |indices: &Values| memref::Load::build(rw, base, indices).result(rw);
        let parts: Values = positions.iter().map(load).collect();
        let whole = match access.is_whole(rw) {
            true => parts[0],
            false => FromElements::build(rw, ty, &parts).dest(rw),
        };
        return replace(*op, rw, whole);
    }
    let pointer = access.pointer(rw)?;
    let load = spirv::Load::through(rw, pointer);
    if let Some(bytes) = access.alignment()? {
        load.set_memory_access(rw, Some(MemoryAccess::ALIGNED)).set_alignment(rw, Some(bytes));
    }
    rw.replace_with(op, load);
    Ok(())
}

pub(super) fn lower_store(op: Store, rw: &mut Lowerer<'_>) -> Outcome {
    let (vector, base, alignment) = (op.value(rw), op.base(rw), op.alignment(rw));
    let access = Access { vector, base, indices: op.indices(rw).to_vec(), alignment };
    if rw.state.env.options.is_exact {
        let positions = access.each_position(rw)?;
        let parts = match access.is_whole(rw) {
            true => Values::from_elem(vector, 1),
            false => ToElements::build(rw, vector).elements(rw).to_vec(),
        };
        for (part, indices) in parts.into_iter().zip(&positions) {
            memref::Store::build(rw, part, base, indices);
        }
    } else {
        let (value, pointer) = (rw.converted(vector)?, access.pointer(rw)?);
        let store = spirv::Store::build(rw, pointer, value);
        if let Some(bytes) = access.alignment()? {
            store.set_memory_access(rw, Some(MemoryAccess::ALIGNED)).set_alignment(rw, Some(bytes));
        }
    }
    rw.erase(op);
    Ok(())
}
