//! Moving reshapes past pads and past each other, in the directions of [`super::expansion`].

use tessir_dialect::Mixed;
use tessir_dialect::tensor::{CollapseShape, ExpandShape, Pad, Yield, size_of};
use tessir_dialect::views::{MixedList, Reassociation};
use tessir_engine::{DYNAMIC, InsertPoint, Ir, Op, OpState, Rewriter, Shape, Type, Types, Value};

use super::operands::is_plain_tensor;
use super::{Candidate, Control};

fn shape_of(ir: &Ir, tensor: Value) -> Shape {
    tensor.ty(ir).shape(ir).unwrap_or_default().into()
}

/// The tensor of this shape that has the elements of `like`.
fn reshaped(ir: &Ir, like: Value, shape: &[i64]) -> Option<Type> {
    let ty = Some(like.ty(ir)).filter(|&ty| is_plain_tensor(ir, ty))?;
    Type::tensor(ir, shape, ty.element_or_self(ir)).ok()
}

/// A pad in more dimensions.
struct ExpandedPad {
    amounts: [MixedList; 2],
    /// The types of its source and of its result.
    types: [Type; 2],
    value: Value,
}

impl ExpandedPad {
    /// `pad` after `groups` have split its dimensions, if it adds nothing to those that split. They
    /// get the sizes that they have in `expanded`.
    fn of(ir: &Ir, pad: Pad, groups: &Reassociation, expanded: Value) -> Option<Self> {
        let (old, expanded) = (pad.amounts(ir), shape_of(ir, expanded));
        let mut amounts = [(); 2].map(|()| MixedList::from_elem(Mixed::Static(0), expanded.len()));
        let (ends, mut shapes) = ([pad.source(ir), pad.result(ir)], [expanded.clone(), expanded]);
        for (dim, group) in groups.groups().enumerate() {
            for side in 0..2 {
                if group.len() == 1 {
                    amounts[side][group.start] = old[side][dim];
                    shapes[side][group.start] = shape_of(ir, ends[side])[dim];
                } else if old[side][dim] != Mixed::Static(0) {
                    return None;
                }
            }
        }
        let ty = |end: usize| {
            let fits = groups.collapse(&shapes[end]) == shape_of(ir, ends[end]);
            reshaped(ir, ends[end], &shapes[end]).filter(|_| fits)
        };
        Some(Self { amounts, types: [ty(0)?, ty(1)?], value: pad.uniform_value(ir)? })
    }

    fn build(&self, rw: &mut Rewriter<'_>, pad: Pad, source: Value) -> Value {
        let mut state = OpState::of(rw, *pad);
        (state.operands[0], state.result_types[0]) = (source, self.types[1]);
        let new: Pad = rw.create(&state).cast(rw).expect("a copy of a pad is one");
        new.set_amounts(rw, [&self.amounts[0], &self.amounts[1]]);
        let (body, indices) = (new.body(rw), Types::from_elem(Type::INDEX, self.amounts[0].len()));
        let block = rw.append_block_with(body, &indices);
        let mut inner = rw.at(InsertPoint::End(block));
        let mut value = self.value;
        if let Some(constant) = value.defining_op(&inner).filter(|it| pad.contains(&inner, *it)) {
            let copy = inner.clone_op(constant, InsertPoint::End(block), &mut Default::default());
            value = copy.result(&inner, 0);
        }
        Yield::build(&mut inner, value);
        new.result(rw)
    }
}

/// `pad(collapse(x)) = collapse(pad(x))`
pub(super) fn pad_before_collapse(op: Op, rw: &mut Rewriter<'_>, control: &Control) -> Option<()> {
    let pad = op.cast::<Pad>(rw)?;
    let reshape = pad.source(rw).defined_by::<CollapseShape>(rw)?;
    let source = reshape.source(rw);
    let expanded = ExpandedPad::of(rw, pad, &reshape.groups(rw), source)?;
    if !control(rw, &Candidate::of(rw, pad.source(rw), op)?) {
        return None;
    }
    let (ty, groups) = (pad.result(rw).ty(rw), reshape.reassociation(rw));
    let padded = expanded.build(rw, pad, source);
    let new = CollapseShape::build(rw, ty, padded, groups);
    rw.replace_with(op, new);
    Some(())
}

/// `expand(pad(x)) = pad(expand(x))`
pub(super) fn expand_before_pad(op: Op, rw: &mut Rewriter<'_>, control: &Control) -> Option<()> {
    let reshape = op.cast::<ExpandShape>(rw)?;
    let (pad, groups) = (reshape.source(rw).defined_by::<Pad>(rw)?, reshape.groups(rw));
    let expanded = ExpandedPad::of(rw, pad, &groups, reshape.result(rw))?;
    if !control(rw, &Candidate::of(rw, reshape.source(rw), op)?) {
        return None;
    }
    let (source, mut sizes) = (pad.source(rw), reshape.mixed_sizes(rw));
    for (dim, group) in groups.groups().enumerate().filter(|it| it.1.len() == 1) {
        sizes[group.start] = size_of(rw, source, dim);
    }
    let source = ExpandShape::with_sizes(rw, expanded.types[0], source, &groups, &sizes).result(rw);
    let padded = expanded.build(rw, pad, source);
    rw.replace(op, &[padded]);
    Some(())
}

/// `expand(collapse(x)) = collapse(expand(x))`, if no dimension is both merged and split
pub(super) fn expand_before_collapse(op: ExpandShape, rw: &mut Rewriter<'_>) -> Option<()> {
    let inner = op.source(rw).defined_by::<CollapseShape>(rw)?;
    let (source, result, wanted) = (inner.source(rw), op.result(rw), op.mixed_sizes(rw));
    let (from, to) = (shape_of(rw, source), shape_of(rw, result));
    // For each dimension between the two new ops: its size in the type, and its size or its origin.
    let (mut shape, mut sizes) = (Shape::new(), Vec::new());
    let (mut splits, mut merges) = (Vec::new(), Vec::new());
    let (merged, split) = (inner.groups(rw), op.groups(rw));
    for (merged, split) in merged.groups().zip(split.groups()) {
        let (old, new) = (&from[merged.clone()], &to[split.clone()]);
        let is_restored = old == new && old.iter().filter(|&&it| it == DYNAMIC).count() <= 1;
        if merged.len() == 1 || is_restored {
            splits.extend(std::iter::repeat_n(
                if is_restored { 1 } else { split.len() },
                merged.len(),
            ));
            merges.extend(std::iter::repeat_n(1, split.len()));
            shape.extend_from_slice(new);
            sizes.extend(split.map(|dim| Ok(wanted[dim])));
        } else if split.len() == 1 {
            splits.extend(std::iter::repeat_n(1, merged.len()));
            merges.push(merged.len());
            shape.extend_from_slice(old);
            sizes.extend(merged.map(Err));
        } else {
            return None;
        }
    }
    // If either new op would change nothing, the reshapes' own patterns make one of the two.
    if shape.len() <= from.len().max(to.len()) {
        return None;
    }
    let (middle, ty) = (reshaped(rw, source, &shape)?, reshaped(rw, result, &to)?);
    let sizes: MixedList =
        sizes.into_iter().map(|it| it.unwrap_or_else(|dim| size_of(rw, source, dim))).collect();
    let expanded =
        ExpandShape::with_sizes(rw, middle, source, &Reassociation::from_sizes(splits), &sizes);
    let (expanded, merges) = (expanded.result(rw), Reassociation::from_sizes(merges).to_attr(rw));
    let new = CollapseShape::build(rw, ty, expanded, merges);
    rw.replace_with(op, new);
    Some(())
}
