//! Casts, reshapes and slices.

use tessir_dialect::memref::{self, MemRefType, SubView};
use tessir_dialect::tensor;
use tessir_dialect::views::{Slice, kept_dims, static_numbers};
use tessir_engine::{Attr, Ir, Op, OpDef, OpKind, OpView, Result, Type, Value};

use super::replace;
use crate::bufferize::{BufferBuilder, Bufferizable, Layout, Relation, Role, types};

const fn view(relation: Relation) -> Role {
    Role::View { result: 0, relation }
}

fn reshaped(_: Op, position: usize, _: &Ir) -> Role {
    if position == 0 { view(Relation::Reshaped) } else { Role::Read }
}

pub(super) const CAST: Bufferizable = Bufferizable {
    role: |op, _, ir| {
        let is_ranked =
            op.operands(ir).chain(op.results(ir)).all(|it| it.ty(ir).shape(ir).is_some());
        view(if is_ranked { Relation::Same } else { Relation::Reshaped })
    },
    ..Bufferizable::new(|op, b| {
        let this = tensor::Cast::wrap(op);
        let (source, tensor) = (this.source(b), this.dest(b).ty(b));
        let own = source.ty(b);
        let ty = match (MemRefType::of(b, own), tensor.shape(b)) {
            (Some(own), Some(shape)) => MemRefType { shape, ..own }.ty(b),
            _ => b.buffer_type(tensor, b.options.unknown_layout, memref::memory_space(b, own))?,
        };
        let buffer = if ty == own { source } else { memref::Cast::build(b, ty, source).dest(b) };
        replace(b, op, buffer)
    })
};

/// Makes `op` an op of the kind `def` on `source`, whose result has the type `ty`. Both kinds
/// declare the same operands and attributes.
fn become_view(
    b: &mut BufferBuilder<'_>,
    op: Op,
    def: &'static OpDef,
    source: Value,
    ty: Type,
) -> Result {
    let attrs: [Option<Attr>; 2] =
        [0, 1].map(|slot| (slot < def.attributes.len()).then(|| op.stored_attr(b, slot)).flatten());
    b.set_kind(op, def);
    for (slot, attr) in attrs.into_iter().enumerate().filter(|it| it.1.is_some()) {
        b.set_declared_attr(op, slot, attr);
    }
    let result = op.result(b, 0);
    b.set_operand(op, 0, source);
    b.set_type(result, ty);
    Ok(())
}

/// `buffer` if its layout has strides, and otherwise a copy.
fn strided(b: &mut BufferBuilder<'_>, buffer: Value) -> Result<Value> {
    let ty = MemRefType::expect(b, buffer.ty(b));
    if ty.layout.is_none() || ty.strides(b).is_some() { Ok(buffer) } else { b.duplicate(buffer) }
}

pub(super) const EXPAND_SHAPE: Bufferizable = Bufferizable {
    role: reshaped,
    ..Bufferizable::new(|op, b| {
        let this = tensor::ExpandShape::wrap(op);
        let source = strided(b, this.source(b))?;
        let shape = this.result(b).ty(b).shape(b).unwrap_or_default();
        let ty = memref::ExpandShape::infer_type(b, source.ty(b), &this.groups(b), shape);
        become_view(b, op, memref::ExpandShape::def(), source, ty.expect("the source is strided"))
    })
};

pub(super) const COLLAPSE_SHAPE: Bufferizable = Bufferizable {
    role: reshaped,
    ..Bufferizable::new(|op, b| {
        let this = tensor::CollapseShape::wrap(op);
        let (mut source, groups) = (strided(b, this.source(b))?, this.groups(b));
        let own = MemRefType::expect(b, source.ty(b));
        if !groups.groups().all(|dims| types::is_contiguous(b, own, dims)) {
            source = b.duplicate(source)?;
        }
        let ty = memref::CollapseShape::infer_type(b, source.ty(b), &groups);
        become_view(b, op, memref::CollapseShape::def(), source, ty.expect("no group has a gap"))
    })
};

pub(super) const RESHAPE: Bufferizable = Bufferizable {
    role: reshaped,
    ..Bufferizable::new(|op, b| {
        let this = tensor::Reshape::wrap(op);
        let mut source = this.source(b);
        if MemRefType::of(b, source.ty(b)).is_some_and(|it| it.layout.is_some()) {
            source = b.duplicate(source)?;
        }
        let space = memref::memory_space(b, source.ty(b));
        let ty = b.buffer_type(this.result(b).ty(b), Layout::Identity, space)?;
        become_view(b, op, memref::Reshape::def(), source, ty)
    })
};

/// The view of `slice` in `buffer` that has the shape of `part`.
pub(super) fn subview(
    b: &mut BufferBuilder<'_>,
    buffer: Value,
    slice: &Slice,
    part: Type,
) -> Result<Value> {
    let shape = part.shape(b).unwrap_or_default();
    let kept = kept_dims(&static_numbers(&slice.sizes), shape, |_, _| true)
        .expect("the part has the sizes of the slice");
    let ty = SubView::infer_type(b, buffer.ty(b), slice, &kept);
    let ty =
        ty.ok_or_else(|| b.error("cannot take a slice of a buffer whose layout is not strided"))?;
    Ok(SubView::with_type(b, ty, buffer, slice).result(b))
}

pub(super) const EXTRACT_SLICE: Bufferizable = Bufferizable {
    role: |_, _, _| view(Relation::Slice),
    ..Bufferizable::new(|op, b| {
        let this = tensor::ExtractSlice::wrap(op);
        let part = subview(b, this.source(b), &this.slice(b), this.result(b).ty(b))?;
        replace(b, op, part)
    })
};

/// For `tensor.parallel_insert_slice` too, which has no result.
pub(super) const INSERT_SLICE: Bufferizable = Bufferizable {
    role: |_, position, _| if position == 0 { Role::Read } else { Role::Insert { source: 0 } },
    ..Bufferizable::new(|op, b| {
        let (source, dest, result_count) =
            (op.operand(b, 0), op.operand(b, 1), op.results(b).len());
        let part = subview(b, dest, &Slice::of(op, b), source.ty(b))?;
        b.copy(source, part);
        b.replace(op, &[dest][..result_count]);
        Ok(())
    })
};
