//! Pointers to the elements of memrefs.

use smallvec::SmallVec;
use tessir_dialect::memref::{MemRefType, Strides};
use tessir_dialect::spirv::types::{ArrayType, PointerType};
use tessir_dialect::spirv::{self, AccessChain};
use tessir_engine::convert::Outcome;
use tessir_engine::{Builder, DYNAMIC, Type, Value};

use super::{Emit, Lowerer};

/// `offset` plus the sum of each index times its stride, as an integer of type `ty`.
pub fn linear_index(
    b: &mut Builder<'_>,
    indices: &[Value],
    strides: &[i64],
    offset: i64,
    ty: Type,
) -> Value {
    let mut sum = b.int(ty, offset);
    for (&index, &stride) in indices.iter().zip(strides) {
        let stride = b.int(ty, stride);
        let term = b.folded::<spirv::IMul>(ty, &[index, stride]);
        sum = b.folded::<spirv::IAdd>(ty, &[term, sum]);
    }
    sum
}

/// Like [`linear_index`], without the constants that MLIR's output has and nothing uses.
fn lean_index(b: &mut Builder<'_>, indices: &[Value], layout: &Strides, ty: Type) -> Value {
    let mut sum = (layout.offset != 0).then(|| b.int(ty, layout.offset));
    for (&index, &stride) in indices.iter().zip(&layout.strides) {
        let stride = (stride != 1).then(|| b.int(ty, stride));
        let term = stride.map_or(index, |stride| b.binary::<spirv::IMul>(index, stride));
        sum = Some(sum.map_or(term, |sum| b.binary::<spirv::IAdd>(term, sum)));
    }
    sum.unwrap_or_else(|| b.int(ty, 0))
}

/// The pointer to the element at `indices` of a memref of type `ty`, which has been converted to
/// `base`. The indices are converted too.
///
/// The last operand of the result's op counts the memref's elements. Where several share a word of
/// the array, the caller must divide it.
pub fn element_pointer(
    rw: &mut Lowerer<'_>,
    ty: Type,
    base: Value,
    indices: &[Value],
) -> Outcome<Value> {
    let memref = MemRefType::of(rw, ty).ok_or("the memref has no rank")?;
    let layout = memref.strides(rw).ok_or("the memref's layout is not strided")?;
    if layout.offset == DYNAMIC || layout.strides.contains(&DYNAMIC) {
        return Err("the memref has a dynamic shape or layout: only its first size can vary".into());
    }
    let pointer = PointerType::of(rw, base.ty(rw)).ok_or("the memref is not a pointer")?;
    let (index, is_opencl) = (rw.state.env.index_type(), rw.state.env.is_opencl());

    let mut path = SmallVec::<[Value; 2]>::new();
    if !is_opencl {
        path.push(rw.int(index, 0));
    }
    path.push(match path.first() {
        Some(&zero) if indices.is_empty() && layout.offset == 0 => zero,
        _ if rw.state.env.options.is_exact => lean_index(rw, indices, &layout, index),
        _ => linear_index(rw, indices, &layout.strides, layout.offset, index),
    });
    if is_opencl && ArrayType::of(rw, pointer.pointee()).is_none() {
        return Ok(rw.emit::<spirv::PtrAccessChain>(pointer.ty(), &[base, path[0]]));
    }
    let chain = AccessChain::try_build(rw, base, &path).ok_or("the memref is not an array")?;
    Ok(chain.component_ptr(rw))
}
