//! Splitting and joining indices.

use std::ops::Range;

use tessir_dialect_core::mixed::{self, Mixed};
use tessir_engine::{
    Attr, Builder, Folded, Folder, InsertPoint, Ir, Op, Rewriter, Type, Value, Values,
};

use crate::affine::indexing::basis;
use crate::affine::{DelinearizeIndex, LinearizeIndex, Scope, ValueMap};
use crate::views::{MixedList, embed_constants};

/// The extent of an index, unless it is the first and has none.
type Extent = Option<Mixed>;

const UNIT: Extent = Some(Mixed::Static(1));

fn number(ir: &Folder<'_>, index: Mixed) -> Option<i64> {
    match index {
        Mixed::Static(number) => Some(number),
        Mixed::Dynamic(value) => ir.constant(value)?.as_i64(ir),
    }
}

fn is_zero(ir: &Ir, index: Value) -> bool {
    Mixed::Dynamic(index).constant(ir) == Some(0)
}

/// One index needs no splitting, and a constant splits into constants.
pub(crate) fn fold_delinearize(op: DelinearizeIndex, ir: &Folder<'_>) -> Option<Folded> {
    if op.indices(ir).len() == 1 {
        return Some(op.linear(ir).into());
    }
    op.indices(ir).next()?;
    let (mut rest, mut indices) = (ir.constant(op.linear(ir))?.as_i64(ir)?, Vec::new());
    for extent in op.inner_extents(ir).into_iter().rev() {
        let extent = number(ir, extent).filter(|&it| it > 0)?;
        indices.push(rest.rem_euclid(extent));
        rest = rest.div_euclid(extent);
    }
    let indices = [rest].into_iter().chain(indices.into_iter().rev());
    Some(Folded::Each(indices.map(|it| Attr::int(ir, Type::INDEX, it).into()).collect()))
}

/// One index needs no joining, and constants join into a constant.
pub(crate) fn fold_linearize(op: LinearizeIndex, ir: &Folder<'_>) -> Option<Folded> {
    let mut indices = op.indices(ir);
    if indices.len() == 1 {
        return indices.next().map(Folded::Value);
    }
    let mut sum = indices.next().map_or(Some(0), |it| number(ir, Mixed::Dynamic(it)))?;
    for (index, extent) in indices.zip(op.inner_extents(ir)) {
        sum = sum
            .checked_mul(number(ir, extent)?)?
            .checked_add(number(ir, Mixed::Dynamic(index))?)?;
    }
    Some(Attr::int(ir, Type::INDEX, sum).into())
}

/// An extent that is a positive constant is a number in the op.
pub(crate) fn embed_constant_basis(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut extents: MixedList = basis(op, rw).collect();
    embed_constants(rw, &mut extents, 1).then(|| {
        let (numbers, values) = mixed::split(rw, extents);
        rw.set_declared_attr(op, 0, Some(numbers));
        rw.set_operand_group(op, "dynamic_basis", &values);
    })
}

fn split(b: &mut Builder<'_>, linear: Value, extents: &[Extent]) -> Values {
    match extents.len() {
        count @ (0 | 1) => Values::from_elem(linear, count),
        _ => DelinearizeIndex::with_extents(b, linear, extents).indices(b).to_vec(),
    }
}

fn join(b: &mut Builder<'_>, indices: &[Value], extents: &[Extent], is_disjoint: bool) -> Value {
    match *indices {
        [] => Mixed::Static(0).to_value(b),
        [only] => only,
        _ => LinearizeIndex::with_extents(b, indices, extents, is_disjoint).linear(b),
    }
}

/// An index whose extent is 1 is 0.
pub(crate) fn drop_unit_extents(op: DelinearizeIndex, rw: &mut Rewriter<'_>) -> Option<()> {
    let (linear, extents) = (op.linear(rw), op.extents(rw));
    let others: Vec<_> = extents.iter().copied().filter(|&it| it != UNIT).collect();
    if others.len() == extents.len() {
        return None;
    }
    let zero = Mixed::Static(0).to_value(rw);
    let mut indices = split(rw, linear, &others).into_iter();
    let pick = |extent| if extent == UNIT { Some(zero) } else { indices.next() };
    let results: Values = extents.into_iter().filter_map(pick).collect();
    rw.replace(op, &results);
    Some(())
}

/// Replaces the last `count` results of `op` with what `tail` makes of the last `used` indices of
/// `source`, and the others with what the remaining indices give.
fn replace_tail(
    op: DelinearizeIndex,
    rw: &mut Rewriter<'_>,
    source: LinearizeIndex,
    (count, used): (usize, usize),
    tail: impl FnOnce(&mut Builder<'_>, &[Value], &[Extent]) -> Values,
) {
    let (indices, joined, extents) =
        (source.indices(rw).to_vec(), source.extents(rw), op.extents(rw));
    let (left, kept) = (indices.len() - used, extents.len() - count);
    let head = join(rw, &indices[..left], &joined[..left], true);
    let mut results = split(rw, head, &extents[..kept]);
    results.extend(tail(rw, &indices[left..], &extents[kept..]));
    rw.replace(op, &results);
}

fn disjoint_source(op: DelinearizeIndex, ir: &Ir) -> Option<LinearizeIndex> {
    op.linear(ir).defined_by::<LinearizeIndex>(ir).filter(|it| it.is_disjoint(ir))
}

/// Splitting gives back the last indices that were joined, as far as the extents agree.
pub(crate) fn cancel_tail(op: DelinearizeIndex, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = disjoint_source(op, rw)?;
    let pairs = op.extents(rw).into_iter().rev().zip(source.extents(rw).into_iter().rev());
    let count = pairs.take_while(|(own, other)| own.is_some() && own == other).count();
    (count > 0).then(|| replace_tail(op, rw, source, (count, count), |_, it, _| it.into()))
}

/// The last results come from the last joined index alone, if their extents multiply to its extent.
pub(crate) fn split_last_index(op: DelinearizeIndex, rw: &mut Rewriter<'_>) -> Option<()> {
    let source = disjoint_source(op, rw)?;
    let target = source.extents(rw).pop()??.constant(rw)?;
    let (mut extents, mut product, mut count) = (op.extents(rw), 1_i64, 0);
    while product < target {
        product = product.checked_mul(extents.pop()??.constant(rw).filter(|&it| it > 0)?)?;
        count += 1;
    }
    (product == target && count > 1).then(|| {
        replace_tail(op, rw, source, (count, 1), |b, last, extents| split(b, last[0], extents))
    })
}

fn replace_join(op: LinearizeIndex, rw: &mut Rewriter<'_>, indices: &[Value], extents: &[Extent]) {
    let is_disjoint = op.is_disjoint(rw);
    let linear = join(rw, indices, extents, is_disjoint);
    rw.replace(op, &[linear]);
}

/// A first index of 0 adds nothing.
pub(crate) fn drop_leading_zero(op: LinearizeIndex, rw: &mut Rewriter<'_>) -> Option<()> {
    let (indices, extents) = (op.indices(rw).to_vec(), op.extents(rw));
    is_zero(rw, *indices.first()?).then(|| replace_join(op, rw, &indices[1..], &extents[1..]))
}

/// An index of 0 whose extent is 1 adds nothing.
pub(crate) fn drop_unit_indices(op: LinearizeIndex, rw: &mut Rewriter<'_>) -> Option<()> {
    let matters = |&(index, extent): &(Value, Extent)| {
        extent != UNIT || !op.is_disjoint(rw) && !is_zero(rw, index)
    };
    let (indices, extents): (Vec<_>, Vec<_>) =
        op.indices(rw).zip(op.extents(rw)).filter(matters).unzip();
    (indices.len() < op.indices(rw).len()).then(|| replace_join(op, rw, &indices, &extents))
}

fn product(b: &mut Builder<'_>, extents: &[Extent]) -> Extent {
    Some(ValueMap::product(b, &extents.iter().copied().collect::<Option<MixedList>>()?))
}

/// The op whose consecutive results are the indices of `op` from `start` on, with the same extents,
/// and the positions of those results.
fn run_at(op: LinearizeIndex, ir: &Ir, start: usize) -> Option<(DelinearizeIndex, Range<usize>)> {
    let first = op.indices(ir).get(start)?;
    let source = first.defined_by::<DelinearizeIndex>(ir)?;
    let from = source.indices(ir).position(|it| it == first)?;
    let (own, other) = (op.extents(ir), source.extents(ir));
    // The first extent matters only to the indices before it, and a disjoint op vouches for it.
    let is_free = from == 0 && (start == 0 || op.is_disjoint(ir) && other[0].is_none());
    let joined = op.indices(ir).zip(&own).skip(start + 1);
    let length = 1 + joined
        .zip(source.indices(ir).zip(&other).skip(from + 1))
        .take_while(|(a, b)| a == b)
        .count();
    (length > 1 && (is_free || own[start] == other[from])).then_some((source, from..from + length))
}

/// Consecutive results of a split that are joined again are one result of a coarser split.
pub(crate) fn cancel_run(op: LinearizeIndex, rw: &mut Rewriter<'_>) -> Option<()> {
    let (mut indices, mut extents) = (op.indices(rw).to_vec(), op.extents(rw));
    let (start, (source, run)) =
        (0..indices.len()).find_map(|at| Some((at, run_at(op, rw, at)?)))?;
    let own = start..start + run.len();
    let varies =
        |it: &Extent| matches!(*it, Some(Mixed::Dynamic(it)) if !Scope::of(rw, *op).is_symbol(it));
    if extents[own.clone()].iter().chain(&source.extents(rw)[run.clone()]).any(varies) {
        return None;
    }
    let (linear, mut coarse) = (source.linear(rw), source.extents(rw));
    let (merged, extent, results) = if run.len() == coarse.len() {
        (linear, product(rw, &extents[own.clone()]), None)
    } else {
        // The first extent of the join holds for the split too, if both always run together.
        let is_constant = matches!(extents[start], None | Some(Mixed::Static(1..)));
        if is_constant && source.block(rw) == op.block(rw) {
            coarse[run.start] = extents[start];
        }
        let (fine, b) = (coarse[run.clone()].to_vec(), &mut rw.at(InsertPoint::Before(*source)));
        let size = product(b, &fine);
        coarse.splice(run.clone(), [size]);
        let mut results = split(b, linear, &coarse);
        let merged = results.remove(run.start);
        results.insert_many(run.start, split(b, merged, &fine));
        let is_same = fine == extents[own.clone()];
        (merged, if is_same { size } else { product(rw, &extents[own.clone()]) }, Some(results))
    };
    indices.drain(own.clone());
    indices.insert(start, merged);
    extents.splice(own, [extent]);
    replace_join(op, rw, &indices, &extents);
    if let Some(results) = results {
        rw.replace(source, &results);
    }
    Some(())
}
