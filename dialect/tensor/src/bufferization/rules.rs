//! The folds and patterns of the bufferization ops, and those of other ops that look at one.

use tessir_dialect_core::arith::{Constant, OrI};
use tessir_dialect_core::mixed::{self, Mixed};
use tessir_dialect_kernel::memref::{self, MemRefType};
use tessir_engine::{
    Attachment, Attr, DYNAMIC, Effect, Effects, Folded, Folder, Ir, Op, Rewriter, Type, Types,
    Value, Values,
};

use super::{AllocTensor, CloneOp, Dealloc, ToBuffer, ToTensor};
use crate::shaped::{dynamic_count, shape_of};
use crate::tensor::{self, sizes_of};

pub(super) const ATTACHMENTS: &[Attachment] = &[
    Attachment::Pattern("memref.dim", &measure_tensor),
    Attachment::Pattern("memref.load", &load_from_tensor),
    Attachment::Pattern("tensor.dim", &measure_origin),
];

/// `to_tensor(to_buffer(t)) = t` if nothing comes between them
pub(super) fn fold_to_tensor(op: ToTensor, ir: &Folder<'_>) -> Option<Folded> {
    let inner = op.buffer(ir).defined_by::<ToBuffer>(ir).filter(|it| it.next(ir) == Some(*op))?;
    (inner.tensor(ir).ty(ir) == op.tensor(ir).ty(ir)).then(|| inner.tensor(ir).into())
}

/// `to_buffer(to_tensor(m)) = m` if both have one type
pub(super) fn fold_to_buffer(op: ToBuffer, ir: &Folder<'_>) -> Option<Folded> {
    let source = op.tensor(ir).defined_by::<ToTensor>(ir)?.buffer(ir);
    (source.ty(ir) == op.buffer(ir).ty(ir)).then(|| source.into())
}

/// Whether a cast between the types is valid, and promises no stride or offset that may not hold.
fn always_casts(ir: &Ir, from: Type, to: Type) -> bool {
    let layout = |ty| MemRefType::of(ir, ty)?.strides(ir);
    let is_implied = |own: i64, promised: i64| own != DYNAMIC || promised == DYNAMIC;
    memref::can_cast(ir, from, to)
        && layout(from).zip(layout(to)).is_some_and(|(from, to)| {
            is_implied(from.offset, to.offset)
                && from.strides.into_iter().zip(to.strides).all(|(a, b)| is_implied(a, b))
        })
}

fn cast_buffer(rw: &mut Rewriter<'_>, buffer: Value, ty: Type) -> Value {
    if buffer.ty(rw) == ty { buffer } else { memref::Cast::build(rw, ty, buffer).dest(rw) }
}

/// `to_buffer(to_tensor(m))` is a cast of `m`, or else a copy.
pub(super) fn convert_buffer(op: ToBuffer, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, ty) = (op.tensor(rw).defined_by::<ToTensor>(rw)?.buffer(rw), op.buffer(rw).ty(rw));
    let converted = if always_casts(rw, source.ty(rw), ty) {
        cast_buffer(rw, source, ty)
    } else {
        // An allocation would need a value for each part of the layout that is left open.
        let target = MemRefType::of(rw, ty)?;
        let is_fixed = |it: memref::Strides| it.offset != DYNAMIC && !it.strides.contains(&DYNAMIC);
        if !target.has_identity_layout(rw) && !target.strides(rw).is_some_and(is_fixed) {
            return None;
        }
        let sizes = sizes_of(rw, source);
        let sizes = mixed::split(rw, sizes).1;
        let copy = memref::Alloc::build(rw, ty, &sizes, &[]).memref(rw);
        memref::CopyOp::build(rw, source, copy);
        copy
    };
    rw.replace(op, &[converted]);
    Some(())
}

/// `to_buffer(cast(t)) = cast(to_buffer(t))`
pub(super) fn buffer_of_uncast(op: ToBuffer, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, ty) =
        (op.tensor(rw).defined_by::<tensor::Cast>(rw)?.source(rw), op.buffer(rw).ty(rw));
    let (shape, layout) =
        (source.ty(rw).shape(rw)?, MemRefType::of(rw, ty).and_then(|it| it.layout));
    let own = Type::memref(rw, shape, ty.element_or_self(rw), layout, memref::memory_space(rw, ty))
        .ok()?;
    (source != op.tensor(rw) && memref::can_cast(rw, own, ty)).then(|| {
        let read_only = op.read_only(rw);
        let buffer = ToBuffer::build(rw, own, source).set_read_only(rw, read_only).buffer(rw);
        let buffer = cast_buffer(rw, buffer, ty);
        rw.replace(op, &[buffer]);
    })
}

/// `memref.dim(to_buffer(t)) = tensor.dim(t)`
fn measure_tensor(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, index) =
        (op.operand(rw, 0).defined_by::<ToBuffer>(rw)?.tensor(rw), op.operand(rw, 1));
    let size = tensor::Dim::build(rw, source, index);
    rw.replace_with(op, size);
    Some(())
}

/// `load(to_buffer(t)) = extract(t)` if nothing can write the buffer
fn load_from_tensor(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.operand(rw, 0).defined_by::<ToBuffer>(rw)?;
    let only_reads = |user: Op| user.is::<memref::Load>(rw) || user.is::<memref::Dim>(rw);
    if !inner.read_only(rw) && !inner.buffer(rw).users(rw).all(only_reads) {
        return None;
    }
    let (source, indices): (_, Values) = (inner.tensor(rw), op.operands(rw).skip(1).collect());
    let element = tensor::Extract::build(rw, source, &indices);
    rw.replace_with(op, element);
    Some(())
}

/// A tensor has the sizes of the buffer that it was read from, or those that it was allocated with.
fn measure_origin(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let op = op.cast::<tensor::Dim>(rw)?;
    let (source, index) = (op.source(rw), op.index(rw));
    let size = if let Some(inner) = source.defined_by::<ToTensor>(rw) {
        let buffer = inner.buffer(rw);
        memref::Dim::build(rw, buffer, index).result(rw)
    } else {
        let (alloc, dim) = (source.defined_by::<AllocTensor>(rw)?, op.known_dim(rw)?);
        match (alloc.copy(rw), shape_of(rw, source)) {
            (Some(copy), _) => tensor::Dim::build(rw, copy, index).result(rw),
            (None, shape) if shape[dim] == DYNAMIC => {
                alloc.operand(rw, dynamic_count(&shape[..dim]))
            }
            (None, shape) => Mixed::Static(shape[dim]).to_value(rw),
        }
    };
    rw.replace(op, &[size]);
    Some(())
}

/// `clone(cast(m)) = clone(m)`
pub(super) fn clone_uncast(op: CloneOp, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = op.input(rw).defined_by::<memref::Cast>(rw)?.source(rw);
    (source != op.input(rw) && source.ty(rw).shape(rw).is_some())
        .then(|| rw.set_operand(op, 0, source))
}

/// The op that frees `buffer`, if there is one. It fails if there are several.
fn only_dealloc(ir: &Ir, buffer: Value) -> Result<Option<Op>, ()> {
    let frees = |user: &Op| user.effect_list(ir).contains(&Effect::Free(Some(buffer)));
    let mut deallocs = buffer.users(ir).filter(frees);
    let first = deallocs.next();
    if deallocs.next().is_none() { Ok(first) } else { Err(()) }
}

/// A clone is needless if it is unused, or if it or its source is freed before anything else is.
pub(super) fn erase_clone(op: CloneOp, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, clone) = (op.input(rw), op.output(rw));
    if !clone.is_used(rw) {
        rw.erase(op);
        return Some(());
    }
    let ty = clone.ty(rw);
    let deallocs = [only_dealloc(rw, clone).ok()?, only_dealloc(rw, source).ok()?];
    let is_ambiguous = matches!(deallocs, [Some(a), Some(b)] if a.block(rw) == b.block(rw));
    if is_ambiguous || source.ty(rw) != ty && !memref::can_cast(rw, source.ty(rw), ty) {
        return None;
    }
    let dealloc = deallocs.into_iter().flatten().find(|it| it.block(rw) == op.block(rw))?;
    let frees = |it: Op| it.effects(rw).frees && it.effects(rw) != Effects::ALL;
    if op.onwards(rw).find(|&it| frees(it))? != dealloc || dealloc.is_used(rw) {
        return None;
    }
    let source = cast_buffer(rw, source, ty);
    rw.replace(op, &[source]);
    rw.erase(dealloc);
    Some(())
}

/// A `dealloc` lists each buffer once, and none that it never frees. With none, it frees nothing.
pub(super) fn prune_dealloc(op: Dealloc, rw: &mut Rewriter<'_>) -> Option<()> {
    let (mut buffers, mut conditions, mut retained) = (Values::new(), Values::new(), Values::new());
    let listed: Vec<_> = op.memrefs(rw).zip(op.conditions(rw)).collect();
    for &(buffer, condition) in &listed {
        match buffers.iter().position(|&it| it == buffer) {
            _ if condition.constant(rw) == Some(Attr::FALSE) => {}
            Some(at) if conditions[at] == condition => {}
            Some(at) => conditions[at] = OrI::build(rw, conditions[at], condition).result(rw),
            None => {
                buffers.push(buffer);
                conditions.push(condition);
            }
        }
    }
    let mut position = |buffer| {
        retained.iter().position(|&it| it == buffer).unwrap_or_else(|| {
            retained.push(buffer);
            retained.len() - 1
        })
    };
    let positions: Vec<_> = op.retained(rw).map(&mut position).collect();
    let results: Values = if buffers.is_empty() {
        let no = Constant::build(rw, Attr::FALSE).result(rw);
        Values::from_elem(no, positions.len())
    } else if buffers.len() < listed.len() || retained.len() < positions.len() {
        let types = Types::from_elem(Type::I1, retained.len());
        let new = Dealloc::build(rw, &types, &buffers, &conditions, &retained);
        positions.into_iter().map(|at| new.result(rw, at)).collect()
    } else {
        return None;
    };
    rw.replace(op, &results);
    Some(())
}

/// A `dealloc` frees an allocation itself and not its base, and drops one that nothing else uses.
pub(super) fn dealloc_allocations(op: Dealloc, rw: &mut Rewriter<'_>) -> Option<()> {
    for (at, buffer) in op.memrefs(rw).to_vec().into_iter().enumerate() {
        let base = buffer.defined_by::<memref::ExtractStridedMetadata>(rw).map(|it| it.source(rw));
        if let Some(whole) = base.filter(|it| it.defined_by::<memref::Alloc>(rw).is_some()) {
            rw.set_operand(op, at, whole);
            return Some(());
        }
        if buffer.defined_by::<memref::Alloc>(rw).is_some() && buffer.single_use(rw).is_some() {
            for (group, name) in ["memrefs", "conditions"].into_iter().enumerate() {
                let mut values = op.operand_group(rw, group).to_vec();
                values.remove(at);
                rw.set_operand_group(op, name, &values);
            }
            return Some(());
        }
    }
    None
}
