//! Ops that see a memref's memory in another way, or ask about it.
//!
//! A memref becomes the start of its memory, and each access adds the offset in its type. A dynamic
//! offset has nowhere to go but into the pointer.

use smallvec::SmallVec;
use tessir_dialect::memref::{self, MemRefType, Strides};
use tessir_dialect::spirv::types::PointerType;
use tessir_dialect::spirv::{self, Capability, StorageClass, opcode};
use tessir_dialect::{Mixed, vector};
use tessir_engine::convert::Outcome;
use tessir_engine::{Attr, DYNAMIC, Ir, Op, Type, Value};

use super::element::packed_element_bits;
use super::storage_class;
use crate::lower::integers::resize;
use crate::lower::{Emit, Lowerer, Sign};

fn layout_of(ir: &Ir, memref: Value) -> Outcome<Strides> {
    let ty = MemRefType::of(ir, memref.ty(ir)).ok_or("the memref has no rank")?;
    Ok(ty.strides(ir).ok_or("the memref's layout is not strided")?)
}

/// If `op` reads or writes elements at some indices: the position of the memref among its operands.
pub fn memref_operand(op: Op, ir: &Ir) -> Option<usize> {
    let is_access = op.is::<memref::Load>(ir)
        || op.is::<memref::Store>(ir)
        || op.is::<memref::AtomicRmw>(ir)
        || op.is::<vector::Load>(ir)
        || op.is::<vector::Store>(ir);
    is_access.then(|| usize::from(op.def(ir).operand_group("value").is_some()))
}

pub(super) fn lower_cast(op: memref::Cast, rw: &mut Lowerer<'_>) -> Outcome {
    let (source, dest, is_bypassed) = (op.source(rw), op.dest(rw), bypass(op, rw));
    if !dest.is_used(rw) {
        rw.erase(op);
        return Ok(());
    }
    if is_bypassed {
        return Ok(());
    }
    let [from, to] = [layout_of(rw, source)?.offset, layout_of(rw, dest)?.offset];
    if from != to && (from, to) != (0, DYNAMIC) {
        return Err("the offset is dynamic in only one of the types".into());
    }
    replace_with_source(rw, *op)
}

/// Gives the source of `op` to the users that take any memref, and says whether there were some.
fn bypass(op: memref::Cast, rw: &mut Lowerer<'_>) -> bool {
    let (source, dest) = (op.source(rw), op.dest(rw));
    if source == dest || source.ty(rw).shape(rw).is_none_or(<[i64]>::is_empty) {
        return false;
    }
    let takes_any = |user: Op| {
        let is_view = user.is::<memref::Dim>(rw)
            || user.is::<memref::Cast>(rw)
            || user.is::<memref::ReinterpretCast>(rw);
        let position = memref_operand(user, rw).or(is_view.then_some(0))?;
        (user.operand(rw, position) == dest).then_some((user, position))
    };
    let uses: SmallVec<[_; 8]> = dest.users(rw).filter_map(takes_any).collect();
    uses.iter().for_each(|&(user, position)| rw.set_operand(user, position, source));
    !uses.is_empty()
}

/// The converted first operand of `op`, if its result is the same kind of pointer.
fn same_pointer(rw: &mut Lowerer<'_>, op: Op) -> Outcome<Value> {
    let source = op.operand(rw, 0);
    if rw.converted_type(source)? != rw.converted_type(op.result(rw, 0))? {
        return Err("the two memrefs become pointers of different types".into());
    }
    rw.converted(source)
}

fn replace_with_source(rw: &mut Lowerer<'_>, op: Op) -> Outcome {
    let pointer = same_pointer(rw, op)?;
    rw.replace(op, &[pointer]);
    Ok(())
}

pub fn lower_reinterpret_cast(op: memref::ReinterpretCast, rw: &mut Lowerer<'_>) -> Outcome {
    let (offset, layout) = (op.offset(rw), layout_of(rw, op.result(rw))?);
    if layout_of(rw, op.source(rw))?.offset == DYNAMIC {
        return Err("the source has a dynamic offset, so the start of its memory is lost".into());
    }
    if layout.offset != DYNAMIC || offset.constant(rw) == Some(0) {
        return replace_with_source(rw, *op);
    }
    let base = same_pointer(rw, *op)?;
    let pointee = spirv::pointer_type(base, rw).pointee();
    let element = op.result_type(rw).element;
    if !rw.state.env.is_opencl() || pointee != element {
        return Err("only a pointer to whole elements can be moved by a dynamic offset".into());
    }
    let (index, ty) = (rw.state.env.index_type(), base.ty(rw));
    let offset = match offset {
        Mixed::Static(number) => rw.int(index, number),
        Mixed::Dynamic(value) => rw.converted(value)?,
    };
    let moved = rw.emit::<spirv::InBoundsPtrAccessChain>(ty, &[base, offset]);
    rw.replace(op, &[moved]);
    Ok(())
}

/// A pointer gets from one storage class to another by way of the generic one.
pub(super) fn lower_memory_space_cast(
    op: memref::MemorySpaceCast,
    rw: &mut Lowerer<'_>,
) -> Outcome {
    rw.state.env.check_capability(&Capability::Kernel)?;
    let (source, ty) = (op.source(rw), rw.converted_type(op.dest(rw))?);
    let mut pointer = rw.converted(source)?;
    let from = spirv::pointer_type(pointer, rw);
    let to = PointerType::of(rw, ty).expect("a memref becomes a pointer");
    if from.pointee() != to.pointee() {
        return Err("the two storage classes hold the elements differently".into());
    }
    let is_castable = |it: PointerType| {
        use StorageClass::*;
        matches!(it.storage_class(), Generic | Workgroup | CrossWorkgroup | Function)
    };
    if !is_castable(from) || !is_castable(to) {
        return Err("only Workgroup, CrossWorkgroup and Function pointers can be generic".into());
    }
    if from.storage_class() != StorageClass::Generic {
        let generic = PointerType::new(rw, from.pointee(), StorageClass::Generic).ty();
        pointer = rw.emit::<spirv::PtrCastToGeneric>(generic, &[pointer]);
    }
    if to.storage_class() != StorageClass::Generic {
        pointer = rw.emit::<spirv::GenericCastToPtr>(ty, &[pointer]);
    }
    rw.replace(op, &[pointer]);
    Ok(())
}

pub(super) fn lower_address(
    op: memref::ExtractAlignedPointerAsIndex,
    rw: &mut Lowerer<'_>,
) -> Outcome {
    let (source, index) = (op.source(rw), rw.state.env.index_type());
    if layout_of(rw, source)?.offset == DYNAMIC {
        return Err("the memref has a dynamic offset, so the start of its memory is lost".into());
    }
    let pointer = rw.converted(source)?;
    let address = rw.emit::<spirv::ConvertPtrToU>(index, &[pointer]);
    rw.replace(op, &[address]);
    Ok(())
}

pub(super) fn lower_dim(op: memref::Dim, rw: &mut Lowerer<'_>) -> Outcome {
    let source = op.source(rw);
    let shape = source.ty(rw).shape(rw).ok_or("the memref has no rank")?.to_vec();
    let (index, position) = (rw.state.env.index_type(), op.index(rw));
    let (constant, position) = (position.constant(rw), rw.converted(position)?);
    let size_at = |rw: &mut Lowerer<'_>, at: usize| match shape[at] {
        DYNAMIC => outermost_size(rw, source),
        size => Ok(rw.int(index, size)),
    };
    let known =
        constant.or(position.constant(rw)).and_then(|it| usize::try_from(it.as_i64(rw)?).ok());
    let mut size = size_at(rw, known.filter(|&at| at < shape.len()).unwrap_or(0))?;
    for at in (1..shape.len()).filter(|_| known.is_none()) {
        let (number, other) = (rw.int(index, at as i64), size_at(rw, at)?);
        let is_it = rw.compare::<spirv::IEqual>(position, number);
        size = rw.select(is_it, other, size);
    }
    rw.replace(op, &[size]);
    Ok(())
}

/// The one dynamic size of a shader's buffer, which follows from the length that is bound.
fn outermost_size(rw: &mut Lowerer<'_>, memref: Value) -> Outcome<Value> {
    let ty = MemRefType::of(rw, memref.ty(rw)).ok_or("the memref has no rank")?;
    let mut row = layout_of(rw, memref)?.strides[0];
    let is_buffer = storage_class(rw, memref) == Some(StorageClass::StorageBuffer);
    if ty.layout.is_some() || row <= 0 || !is_buffer || rw.state.env.is_opencl() {
        return Err("of a dynamic shape, only the first size of a storage buffer is known".into());
    }
    let pointer = rw.converted(memref)?;
    let mut per_word = 1;
    if let Some(bits) = packed_element_bits(rw, memref)? {
        if !rw.state.env.options.is_exact {
            return Err(
                "the memref has a dynamic shape, and its length is known only in words".into()
            );
        }
        (per_word, row) = ((32 / bits).max(1), row.saturating_mul((bits / 32).max(1)));
    }
    let arguments = [Attr::UNIT, Attr::int(rw, Type::I32, 0)];
    let length = spirv::instructions::build(
        rw,
        opcode::ArrayLength,
        Some(Type::I32),
        &arguments,
        &[pointer],
    );
    let (length, index) = (length.result(rw, 0), rw.state.env.index_type());
    let (mut length, row) = (resize(rw, length, index, Sign::Unsigned), rw.int(index, row));
    if per_word > 1 {
        let per_word = rw.int(index, per_word);
        length = rw.binary::<spirv::IMul>(length, per_word);
    }
    Ok(rw.binary_folded::<spirv::UDiv>(length, row))
}
