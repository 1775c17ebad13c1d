//! `scf.for`, `scf.parallel` and `scf.forall`.

use smallvec::SmallVec;
use tessir_engine::rewrite::simplify_forwarding;
use tessir_engine::{
    Builder, DYNAMIC, InsertPoint, Ir, Region, Rewriter, Types, Use, Value, Values,
};

use super::trips::{Trips, trips};
use super::{argument_like, does_nothing, inline, only_op, replace_with_region};
use crate::scf::*;

type Dimensions = SmallVec<[Dimension; 4]>;

/// [`simplify_forwarding`], unless the loop carries one value that matters and that it computes, as
/// most do.
pub(crate) fn simplify_carried(op: For, rw: &mut Rewriter<'_>) -> Option<()> {
    op.inits(rw).next()?;
    let (body, next) = (op.body(rw), yielded(op.body(rw), rw));
    let is_computed =
        |it: Value| it.defining_op(rw).is_some_and(|it| it.block(rw) == body.entry(rw));
    let is_simple = next.len() == 1
        && next.get(0).is_some_and(is_computed)
        && (op.is_used(rw) || op.carried(rw).any(|it| it.is_used(rw)));
    (!is_simple).then(|| simplify_forwarding(*op, rw))?
}

/// A loop that never runs is its initial values, one that runs once is its body, and one that only
/// yields values from outside is those values.
pub(crate) fn remove_trivial_for(op: For, rw: &mut Rewriter<'_>) -> Option<()> {
    let (body, bounds) = (op.body(rw), [op.lower(rw), op.upper(rw), op.step(rw)]);
    let values = match trips(rw, bounds.map(Bound::Dynamic), !op.is_unsigned(rw))? {
        Trips::None => op.inits(rw).to_vec(),
        Trips::One => {
            let arguments: Values = [op.lower(rw)].into_iter().chain(op.inits(rw)).collect();
            replace_with_region(rw, *op, body, &arguments);
            return Some(());
        }
        Trips::Several => {
            let is_outer = |value: Value| value.region(rw) != Some(body);
            if !does_nothing(body, rw) || !yielded(body, rw).all(is_outer) {
                return None;
            }
            yielded(body, rw).to_vec()
        }
    };
    rw.replace(op, &values);
    Some(())
}

/// What is left of a nest of loops without those that run once.
enum Nest {
    NeverRuns,
    Loops(Dimensions),
}

/// Replaces the variables of the loops that run once with their lower bounds, and erases them from
/// `body`. Changes nothing if no loop runs once, or if one never runs.
fn drop_single_trips(b: &mut Builder<'_>, body: Region, loops: &[Dimension]) -> Option<Nest> {
    let counts: SmallVec<[_; 8]> = loops.iter().map(|&it| trips(b, it, true)).collect();
    if counts.contains(&Some(Trips::None)) {
        return Some(Nest::NeverRuns);
    }
    if !counts.contains(&Some(Trips::One)) {
        return None;
    }
    let (block, runs_once) = (block_of(body, b), |at| counts.get(at) == Some(&Some(Trips::One)));
    for at in (0..loops.len()).filter(|&at| runs_once(at)) {
        let (variable, lower) = (block.argument(b, at), loops[at][0].to_value(b));
        b.replace_uses(variable, lower);
    }
    b.erase_arguments(block, runs_once);
    Some(Nest::Loops((0..loops.len()).filter(|&at| !runs_once(at)).map(|at| loops[at]).collect()))
}

impl Parallel {
    /// The lower bound, upper bound and step of each loop, outermost first.
    pub fn dimensions(self, ir: &Ir) -> impl Iterator<Item = [Value; 3]> {
        let bounds = self.lowers(ir).zip(self.uppers(ir)).zip(self.steps(ir));
        bounds.map(|((lower, upper), step)| [lower, upper, step])
    }

    /// Replaces the loops. The body's arguments stay as they are.
    pub fn set_dimensions(self, ir: &mut Ir, dimensions: &[[Value; 3]]) {
        for (list, group) in ["lowers", "uppers", "steps"].into_iter().enumerate() {
            let values: Values = dimensions.iter().map(|it| it[list]).collect();
            ir.set_operand_group(self, group, &values);
        }
        // They may describe the loops that there were.
        ir.set_discardable_attrs(self, &[]);
    }
}

impl Reduce {
    /// Puts the reductions in the op's place, to combine its operands with the values `so_far`, and
    /// returns what they give.
    pub fn inline(self, ir: &mut Ir, so_far: &[Value]) -> Values {
        let combine = |(at, &so_far): (usize, &Value)| {
            let (region, value) = (self.region(ir, at), self.operand(ir, at));
            inline(ir, region, InsertPoint::Before(*self), &[so_far, value])[0]
        };
        let combined = so_far.iter().enumerate().map(combine).collect();
        ir.erase_op(self);
        combined
    }
}

/// A parallel nest needs no loop that runs once, and with one that never runs is its initial values.
pub(crate) fn remove_trivial_parallel(op: Parallel, rw: &mut Rewriter<'_>) -> Option<()> {
    let loops: Dimensions = op.dimensions(rw).map(|it| it.map(Bound::Dynamic)).collect();
    let (body, inits) = (op.body(rw), op.inits(rw).to_vec());
    match drop_single_trips(rw, body, &loops)? {
        Nest::NeverRuns => rw.replace(op, &inits),
        Nest::Loops(loops) if loops.is_empty() => {
            let (block, reduce) = (block_of(body, rw), terminator_of::<Reduce>(body, rw));
            rw.inline_block(block, InsertPoint::Before(*op), &[]);
            let results = reduce.inline(rw, &inits);
            rw.replace(op, &results);
        }
        Nest::Loops(loops) => {
            let loops: Vec<_> = loops.iter().map(|it| it.map(|it| it.to_value(rw))).collect();
            op.set_dimensions(rw, &loops);
        }
    }
    Some(())
}

/// A parallel nest around another, whose bounds do not depend on it, is one nest.
pub(crate) fn merge_nested_parallel(op: Parallel, rw: &mut Rewriter<'_>) -> Option<()> {
    let (body, inner) = (op.body(rw), only_op(op.body(rw), rw)?.cast::<Parallel>(rw)?);
    let reduces = |it: Parallel| !it.inits(rw).is_empty();
    if reduces(op) || reduces(inner) || inner.operands(rw).any(|it| it.region(rw) == Some(body)) {
        return None;
    }
    let loops: Vec<_> = op.dimensions(rw).chain(inner.dimensions(rw)).collect();
    let (block, inner_body) = (block_of(body, rw), inner.body(rw));
    let old = inner_body.arguments(rw).to_vec();
    let variables: Values = old.into_iter().map(|it| argument_like(rw, block, it)).collect();
    replace_with_region(rw, *inner, inner_body, &variables);
    op.set_dimensions(rw, &loops);
    Some(())
}

/// A bound that is constant is a number in the op.
pub(crate) fn embed_constant_bounds(op: Forall, rw: &mut Rewriter<'_>) -> Option<()> {
    let embedded =
        |it: Bound| it.constant(rw).filter(|&number| number != DYNAMIC).map_or(it, Bound::Static);
    op.dimensions(rw).flatten().find(|&it| embedded(it) != it)?;
    let loops: Dimensions = op.dimensions(rw).map(|it| it.map(embedded)).collect();
    op.set_dimensions(rw, &loops);
    Some(())
}

/// A shared tensor that no thread writes is its initial value, and one whose result is unused need
/// not be written.
pub(crate) fn drop_unwritten_tensors(op: Forall, rw: &mut Rewriter<'_>) -> Option<()> {
    let (block, rank) = (block_of(op.body(rw), rw), op.rank(rw));
    let is_last = |it: &Use| it.op.parent(rw) == block.last_op(rw);
    let is_write = |it: &Use| {
        it.op.interface::<Combining>(rw).is_some_and(|write| write.destination == it.position)
    };
    let is_needed = |(argument, result): (Value, Value)| {
        let mut last_uses = argument.uses(rw).filter(is_last);
        last_uses.any(|it| result.is_used(rw) || !is_write(&it))
    };
    let kept: Vec<_> = block.arguments(rw).skip(rank).zip(op.results(rw)).map(is_needed).collect();
    if !kept.contains(&false) {
        return None;
    }
    let (mut values, mut shared) = (op.shared(rw).to_vec(), Values::new());
    for (at, &tensor) in values.iter().enumerate() {
        if kept[at] {
            shared.push(tensor);
            continue;
        }
        let argument = block.argument(rw, rank + at);
        let writes = argument.users(rw).filter(|it| it.parent(rw) == block.last_op(rw));
        let writes: Vec<_> = writes.collect();
        rw.erase_ops(&writes);
        rw.replace_uses(argument, tensor);
    }
    rw.erase_arguments(block, |at| at >= rank && !kept[at - rank]);
    rw.set_operand_group(op, "shared", &shared);
    let types: Types = op.shared(rw).types().collect();
    let new = rw.rebuild(*op, &types);
    let places = values.iter_mut().zip(kept).filter(|it| it.1);
    for ((value, _), result) in places.zip(new.results(rw)) {
        *value = result;
    }
    rw.replace(op, &values);
    Some(())
}

/// Threads that are not mapped to a device need no loop that runs once, and with one that never
/// runs leave the shared tensors as they are.
pub(crate) fn remove_trivial_forall(op: Forall, rw: &mut Rewriter<'_>) -> Option<()> {
    if !op.mapping(rw).is_none_or(<[_]>::is_empty) {
        return None;
    }
    let (body, loops) = (op.body(rw), op.dimensions(rw).collect::<Dimensions>());
    let runs_once = loops.iter().all(|&it| trips(rw, it, true) == Some(Trips::One));
    // The dialect of the ops that combine takes over once no loop is left.
    let (is_inlined, shared) = (runs_once && op.combines_nothing(rw), op.shared(rw).to_vec());
    match drop_single_trips(rw, body, &loops) {
        _ if is_inlined => _ = inline(rw, body, InsertPoint::Before(*op), &shared),
        Some(Nest::NeverRuns) => {}
        Some(Nest::Loops(loops)) => {
            op.set_dimensions(rw, &loops);
            return Some(());
        }
        None => return None,
    }
    rw.replace(op, &shared);
    Some(())
}

/// The variable of a loop that runs once is its lower bound.
pub(crate) fn replace_fixed_variable(op: Forall, rw: &mut Rewriter<'_>) -> Option<()> {
    let loops = op.body(rw).arguments(rw).zip(op.dimensions(rw));
    let fixed: SmallVec<[_; 2]> = loops
        .filter(|&(variable, it)| variable.is_used(rw) && trips(rw, it, true) == Some(Trips::One))
        .collect();
    for &(variable, [lower, ..]) in &fixed {
        let lower = lower.to_value(rw);
        rw.replace_uses(variable, lower);
    }
    (!fixed.is_empty()).then_some(())
}
