//! `fold-memref-alias-ops`: lets each access of a view go to the buffer behind it.
//!
//! A vector runs along the last dimensions of its buffer, so it moves only if those of the view are
//! those of the source. A transfer names its dimensions, but must be in bounds: the source is larger.

use tessir_dialect::affine::{DelinearizeIndex, LinearizeIndex, ValueMap};
use tessir_dialect::memref::{self, CollapseShape, ExpandShape, MemRefType, SubView};
use tessir_dialect::vector::{self, Transfer, TransferRead, TransferWrite};
use tessir_dialect::views::{MixedList, Slice};
use tessir_dialect::{Mixed, gpu};
use tessir_engine::{Builder, Ir, Op, PassDef, Rewriter, Value, Values};

use super::strided_metadata::describe;
use crate::greedy::GreedyPass;

/// Folds subviews, expansions and collapses into the loads, stores and subviews that use them.
pub static FOLD_MEMREF_ALIAS_OPS: PassDef = PassDef {
    title: "FoldMemRefAliasOpsPass",
    is_divisible: true,
    ..PassDef::new("fold-memref-alias-ops", "Fold views into the ops that access them", |_| {
        let mut patterns = super::folds_in_place();
        patterns.add(merge_subviews).add_general(fold_into_access).add_general(fold_into_transfer);
        Ok(GreedyPass::boxed(patterns))
    })
};

/// An op that views its first operand.
#[derive(Clone, Copy)]
enum View {
    Sub(SubView),
    Expand(ExpandShape),
    Collapse(CollapseShape),
}

impl View {
    /// The view that `memref` is, with its source, unless that has no element to access.
    fn of(ir: &Ir, memref: Value) -> Option<(Self, Value)> {
        let op = memref.defining_op(ir)?;
        let view = op.cast(ir).map(Self::Sub).or(op.cast(ir).map(Self::Expand));
        let view = view.or(op.cast(ir).map(Self::Collapse))?;
        let source = op.operand(ir, 0);
        let has_elements = !source.ty(ir).shape(ir)?.contains(&0);
        (has_elements && source != memref).then_some((view, source))
    }

    /// The dimension of the source in which a step along `dim` is a step of one element, if any.
    fn source_dim(self, ir: &Ir, dim: usize) -> Option<usize> {
        match self {
            Self::Sub(op) => {
                let dim = op.kept_dims(ir)[dim];
                (op.slice(ir).strides[dim].constant(ir) == Some(1)).then_some(dim)
            }
            Self::Expand(op) => op.groups(ir).groups().position(|group| group.end == dim + 1),
            Self::Collapse(op) => Some(op.groups(ir).group(dim).end - 1),
        }
    }

    /// The indices in the source of the element at `indices`.
    fn resolve(self, b: &mut Builder<'_>, indices: &[Value], is_in_bounds: bool) -> Values {
        match self {
            Self::Sub(op) => {
                let indices: MixedList = indices.iter().copied().map(Mixed::Dynamic).collect();
                resolve_in_subview(b, op, &indices).into_iter().map(|it| it.to_value(b)).collect()
            }
            Self::Expand(op) => {
                let extents: Vec<_> = op.mixed_sizes(b).into_iter().map(Some).collect();
                let groups = op.groups(b);
                let joined = groups.groups().map(|group| match &indices[group.clone()] {
                    [only] => *only,
                    all => LinearizeIndex::with_extents(b, all, &extents[group], is_in_bounds)
                        .linear(b),
                });
                joined.collect()
            }
            Self::Collapse(op) => {
                let (source, groups, mut split) = (op.source(b), op.groups(b), Values::new());
                let extents: Vec<_> = describe(b, source).1.sizes.into_iter().map(Some).collect();
                for (group, &index) in groups.groups().zip(indices) {
                    let is_single = group.len() == 1;
                    if is_single {
                        split.push(index);
                    } else {
                        split.extend(
                            DelinearizeIndex::with_extents(b, index, &extents[group]).indices(b),
                        );
                    }
                }
                if indices.is_empty() {
                    split.resize(extents.len(), Mixed::Static(0).to_value(b));
                }
                split
            }
        }
    }
}

fn resolve_in_subview(b: &mut Builder<'_>, op: SubView, indices: &[Mixed]) -> MixedList {
    let Slice { mut offsets, strides, .. } = op.slice(b);
    for (dim, &index) in op.kept_dims(b).into_iter().zip(indices) {
        offsets[dim] = ValueMap::sum_of_products(b, offsets[dim], &[(index, strides[dim])]);
    }
    offsets
}

fn merge_subviews(op: SubView, rw: &mut Rewriter<'_>) -> Option<()> {
    let (View::Sub(inner), source) = View::of(rw, op.source(rw))? else { return None };
    let (own, mut slice, dims) = (op.slice(rw), inner.slice(rw), inner.kept_dims(rw));
    slice.offsets = resolve_in_subview(rw, inner, &own.offsets);
    for (at, &dim) in dims.iter().enumerate() {
        slice.sizes[dim] = own.sizes[at];
        slice.strides[dim] = ValueMap::product(rw, &[slice.strides[dim], own.strides[at]]);
    }
    slice.keep_valid(rw, source);
    let kept: Vec<_> = op.kept_dims(rw).into_iter().map(|dim| dims[dim]).collect();
    let (ty, mut view) =
        (op.result(rw).ty(rw), SubView::of_slice(rw, source, &slice, &kept).result(rw));
    if view.ty(rw) != ty {
        view = memref::Cast::build(rw, ty, view).dest(rw);
    }
    rw.replace(op, &[view]);
    Some(())
}

/// What an access covers from its indices on.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Element,
    /// This value, which is a vector.
    Vector(Value),
    /// A matrix, whose rows are as far apart as the op says.
    Matrix,
}

/// The operand group that holds the buffer of `op`, and what `op` covers, if it is an access.
fn as_access(ir: &Ir, op: Op) -> Option<(&'static str, Extent)> {
    if op.is::<memref::Load>(ir) || op.is::<memref::Store>(ir) || op.is::<memref::AtomicRmw>(ir) {
        Some(("memref", Extent::Element))
    } else if op.is::<gpu::MmaLoad>(ir) || op.is::<gpu::MmaStore>(ir) {
        Some(("memref", Extent::Matrix))
    } else if op.is::<vector::Load>(ir) || op.is::<vector::MaskedLoad>(ir) {
        Some(("base", Extent::Vector(op.result(ir, 0))))
    } else {
        let value = op.cast::<vector::Store>(ir).map(|it| it.value(ir));
        let value = value.or(op.cast::<vector::MaskedStore>(ir).map(|it| it.value(ir)))?;
        Some(("base", Extent::Vector(value)))
    }
}

fn fold_into_access(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let (name, extent) = as_access(rw, op)?;
    let group = |name| Some(op.operand_group(rw, op.def(rw).operand_group(name)?).to_vec());
    let (memref, indices) = (group(name)?[0], group("indices")?);
    let (view, source) = View::of(rw, memref)?;
    let ty = MemRefType::expect(rw, source.ty(rw));
    if extent != Extent::Element && ty.strides(rw)?.strides.last().is_some_and(|&it| it != 1) {
        return None;
    }
    if let Extent::Vector(vector) = extent
        && vector.ty(rw) != ty.element
    {
        let (rank, own, whole) = (vector.ty(rw).shape(rw)?.len(), indices.len(), ty.shape.len());
        let is_aligned =
            |back| view.source_dim(rw, own - back).is_some_and(|it| it + back == whole);
        if rank > whole.max(1) || !(1..=rank.min(own)).all(is_aligned) {
            return None;
        }
    }
    let indices = view.resolve(rw, &indices, extent == Extent::Element);
    rw.set_operand_group(op, name, &[source]);
    rw.set_operand_group(op, "indices", &indices);
    Some(())
}

fn fold_into_transfer(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut transfer = Transfer::of(rw, op).filter(|it| it.in_bounds.iter().all(|&it| it))?;
    let (view, source) = View::of(rw, transfer.base)?;
    if matches!(view, View::Collapse(_)) || op.parent(rw)?.is::<vector::Mask>(rw) {
        return None;
    }
    for dim in transfer.dims.iter_mut().flatten() {
        *dim = view.source_dim(rw, *dim)?;
    }
    (transfer.base, transfer.indices) = (source, view.resolve(rw, &transfer.indices, false));
    let new = match op.cast::<TransferRead>(rw).map(|it| it.padding(rw)) {
        Some(padding) => *transfer.read(rw, padding),
        None => {
            let value = op.cast::<TransferWrite>(rw).expect("a transfer reads or writes").value(rw);
            *transfer.write(rw, value)
        }
    };
    rw.replace_with(op, new);
    Some(())
}
