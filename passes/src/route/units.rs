//! Dropping dimensions of one element from the structured ops on tensors.
//!
//! Frameworks keep a dimension for what they have reduced, and for a batch of one. The reshapes that
//! add and drop those would stand between the ops that could be fused.

use tessir_dialect::arith;
use tessir_dialect::linalg::{Generic, Index, IteratorTypes, Maps, map_of};
use tessir_dialect::tensor::{CollapseShape, Empty, ExpandShape, sizes_of};
use tessir_dialect::views::Reassociation;
use tessir_engine::affine::AffineBuilder;
use tessir_engine::{
    Attr, Builder, DYNAMIC, Ir, Op, Rewriter, Shape, Type, TypeKind, Value, Values,
};

/// The sizes that are not 1. Only a tensor without an encoding has any to drop.
fn squeezed(ir: &Ir, ty: Type) -> Option<Shape> {
    let is_plain = matches!(ty.kind(ir), TypeKind::Tensor { encoding: None, .. });
    Some(ty.shape(ir).filter(|_| is_plain)?.iter().copied().filter(|&it| it != 1).collect())
}

/// Each dimension of one element joins the next longer one, or else the last.
fn groups_of(shape: &[i64]) -> Reassociation {
    let runs = shape.split_inclusive(|&it| it != 1).filter(|run| run[run.len() - 1] != 1);
    let mut sizes: Vec<usize> = runs.map(<[i64]>::len).collect();
    if let Some(last) = sizes.last_mut() {
        *last += shape.iter().rev().take_while(|&&it| it == 1).count();
    }
    Reassociation::from_sizes(sizes)
}

/// Whether `op` is a reshape that only adds or drops dimensions of one element.
pub fn is_unit_reshape(op: Op, ir: &Ir) -> bool {
    (op.is::<ExpandShape>(ir) || op.is::<CollapseShape>(ir))
        && squeezed(ir, op.operand(ir, 0).ty(ir)) == squeezed(ir, op.result(ir, 0).ty(ir))
}

/// `reshape(empty) = empty`
pub fn reshape_empty(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    if !op.is::<ExpandShape>(rw) && !op.is::<CollapseShape>(rw) {
        return None;
    }
    let (empty, ty) = (op.operand(rw, 0).defined_by::<Empty>(rw)?, op.result(rw, 0).ty(rw));
    let sizes = empty.dynamic_sizes(rw).to_vec();
    let keeps_sizes = is_unit_reshape(op, rw) || sizes.is_empty() && ty.element_count(rw).is_some();
    keeps_sizes.then(|| {
        let new = Empty::build(rw, ty, &sizes);
        rw.replace_with(op, new);
    })
}

/// Replaces `op` with one that has no loop of one iteration and no dimension of one element, between
/// reshapes.
pub fn drop_units(b: &mut Builder<'_>, old: Generic) -> Option<()> {
    let op = old.structured(b);
    let has_units = |ty: Type| ty.is_tensor(b) && ty.shape(b).is_some_and(|it| it.contains(&1));
    if !op.operands(b).types().any(has_units) {
        return None;
    }
    let loops = op.static_loop_sizes(b);
    let kept: Vec<usize> = (0..loops.len()).filter(|&at| loops[at] != 1).collect();
    let renumber = |old: usize| kept.binary_search(&old).ok();

    let mut maps = Maps::new();
    for (ty, map) in op.operands(b).types().zip(op.indexing_maps(b)) {
        if ty.is_tensor(b) {
            squeezed(b, ty)?;
        }
        let (map, mut exprs) = (map_of(b, map), AffineBuilder::new());
        let counter = |at| match renumber(at) {
            Some(new) => exprs.dim(new as u32),
            None => exprs.constant(0),
        };
        let counters: Vec<_> = (0..loops.len()).map(counter).collect();
        let (mut all, mut indices) = (exprs.import(map.nodes), Vec::new());
        exprs.substitute(&mut all, &counters, &[]);
        for ((old, new), &size) in map.results().zip(all).zip(ty.shape(b).unwrap_or_default()) {
            // An index that is just a counter says that its loop is as long as the dimension.
            if let (None, Some(at)) = (old.as_dim(), exprs.as_dim(new))
                && (size == DYNAMIC || size != loops[kept[at]])
            {
                return None;
            }
            indices.extend((size != 1).then_some(new));
        }
        maps.push(Attr::affine_map(b, exprs.map(kept.len() as u32, 0, &indices)));
    }

    let (operands, types) = (op.operands(b).to_vec(), op.iterator_types(b));
    let collapsed: Values = operands.iter().map(|&it| collapse(b, it)).collect();
    let (inputs, inits) = collapsed.split_at(op.inputs(b).len());
    let types: IteratorTypes = kept.iter().map(|&at| types[at]).collect();
    let new = Generic::with_loops(b, inputs, inits, &maps, &types);
    let (from, to) = (old.body(b), new.body(b));
    b.move_blocks(from, to, None);
    for index in to.ops(b).filter_map(|it| it.cast::<Index>(b)).collect::<Vec<_>>() {
        let b = &mut Builder::before(b, *index);
        let counter = match renumber(index.dim(b) as usize) {
            Some(dim) => Index::build(b, dim as i64).result(b),
            None => arith::Constant::index(b, 0),
        };
        b.replace(index, &[counter]);
    }
    let results = new.results(b).to_vec().into_iter().zip(&operands[inputs.len()..]);
    let results: Values = results.map(|(result, &init)| expand_like(b, result, init)).collect();
    b.replace(old, &results);
    Some(())
}

fn collapse(b: &mut Builder<'_>, value: Value) -> Value {
    let ty = value.ty(b);
    let Some((sizes, shape)) = squeezed(b, ty).zip(ty.shape(b)).filter(|it| it.1.contains(&1))
    else {
        return value;
    };
    let (ty, groups) =
        (Type::tensor(b, &sizes, ty.element_or_self(b)), groups_of(shape).to_attr(b));
    CollapseShape::build(b, ty.expect("its elements are a tensor's"), value, groups).result(b)
}

fn expand_like(b: &mut Builder<'_>, value: Value, model: Value) -> Value {
    let ty = model.ty(b);
    if value.ty(b) == ty {
        return value;
    }
    let (sizes, groups) = (sizes_of(b, model), groups_of(ty.shape(b).unwrap_or_default()));
    ExpandShape::with_sizes(b, ty, value, &groups, &sizes).result(b)
}
