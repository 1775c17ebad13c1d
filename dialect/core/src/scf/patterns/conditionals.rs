//! `scf.if`.

use hashbrown::HashMap;
use smallvec::SmallVec;
use tessir_engine::rewrite::simplify_forwarding;
use tessir_engine::{
    Attr, Definition, InsertPoint, Ir, Op, Region, Rewriter, Type, Types, Value, Values,
};

use super::{does_nothing, inline, only_op, replace_with_region};
use crate::arith::{AndI, Constant, XOrI};
use crate::cf::conditions::{assume, select, uses_by};
use crate::scf::*;

/// A shorter run of ifs is merged two at a time, and simplified in between. A run of this length is
/// merged at once, or every step would go over all that is merged so far.
const LONG_RUN: usize = 8;

impl If {
    /// Applies `if !c { a } else { b } = if c { b } else { a }`, if it matches.
    pub fn swap_negated(self, ir: &mut Ir) -> Option<()> {
        let condition = negated(ir, self.condition(ir))?;
        let (then, otherwise) = (self.then_region(ir), self.else_region(ir));
        let (a, b) = (block_of(then, ir), otherwise.entry(ir)?);
        ir.move_block(a, otherwise, None);
        ir.move_block(b, then, None);
        ir.set_operand(self, 0, condition);
        Some(())
    }

    /// The region that runs if the condition is `holds`.
    fn branch(self, ir: &Ir, holds: bool) -> Region {
        self.region(ir, usize::from(!holds))
    }

    /// For each result, what it is if the condition holds and if it does not.
    fn alternatives(self, ir: &Ir) -> impl Iterator<Item = (Value, Value)> + Clone {
        let outputs = self.outputs(ir);
        let of = |holds| {
            if outputs.is_empty() { outputs.clone() } else { yielded(self.branch(ir, holds), ir) }
        };
        of(true).zip(of(false))
    }
}

/// The `c` of `c ^ true`.
fn negated(ir: &Ir, value: Value) -> Option<Value> {
    let not = value.defined_by::<XOrI>(ir)?;
    (not.rhs(ir).constant(ir)? == Attr::TRUE).then(|| not.lhs(ir))
}

/// `op` as an if on `condition` or on its negation, and whether it is the former.
fn related(ir: &Ir, op: Op, condition: Value) -> Option<(If, bool)> {
    let op = op.cast::<If>(ir)?;
    let own = op.condition(ir);
    (own == condition || negated(ir, own) == Some(condition) || negated(ir, condition) == Some(own))
        .then_some((op, own == condition))
}

/// `if c { a } else { b }; if c { x } else { y } = if c { a; x } else { b; y }`
pub(crate) fn merge_with_previous(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    let first = op.previous(rw)?.cast::<If>(rw)?;
    let condition = first.condition(rw);
    let following = |it: &(If, bool)| related(rw, it.0.next(rw)?, condition);
    related(rw, *op, condition)?;
    let mut run: SmallVec<[_; LONG_RUN]> =
        std::iter::successors(Some((first, true)), following).collect();
    if run.len() < LONG_RUN {
        run.truncate(2);
    }

    let results: Vec<Value> = run.iter().flat_map(|it| it.0.outputs(rw)).collect();
    let types: Types = results.iter().map(|it| it.ty(rw)).collect();
    rw.point = InsertPoint::Before(*first);
    let merged = If::build(rw, &types, condition);
    for holds in [true, false] {
        let parts: SmallVec<[_; 2]> =
            run.iter().map(|&(it, is_same)| (it, it.branch(rw, holds == is_same))).collect();
        let whole = merged.branch(rw, holds);
        concatenate(rw, &parts, whole);
    }
    for (position, result) in results.into_iter().enumerate() {
        let new = merged.result(rw, position);
        rw.replace_uses(result, new);
    }
    run.iter().for_each(|it| rw.erase(it.0));
    Some(())
}

/// Fills `whole` with the regions in `parts`, each of which belongs to an if and may use the
/// results of the ifs before it.
fn concatenate(ir: &mut Ir, parts: &[(If, Region)], whole: Region) {
    let (mut known, mut values) = (HashMap::<Value, Value>::new(), Values::new());
    for &(op, region) in parts {
        let Some(block) = region.entry(ir) else { continue };
        let users: Vec<Op> = if known.is_empty() { Vec::new() } else { block.walk(ir).collect() };
        for user in users {
            for position in 0..user.operands(ir).len() {
                if let Some(&value) = known.get(&user.operand(ir, position)) {
                    ir.set_operand(user, position, value);
                }
            }
        }
        known.extend(op.outputs(ir).zip(yielded(region, ir)));
        values.extend(yielded(region, ir));
        if whole.is_empty(ir) {
            ir.move_block(block, whole, None);
        } else {
            inline(ir, region, InsertPoint::Before(terminator_of(whole, ir)), &[]);
        }
    }
    if !whole.is_empty(ir) {
        ir.set_operands(terminator_of::<Op>(whole, ir), &values);
    }
}

/// `if c { if d { a } } = if c & d { a }`
pub(crate) fn merge_nested(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    let (then, otherwise) = (op.then_region(rw), op.else_region(rw));
    let inner = only_op(then, rw)?.cast::<If>(rw)?;
    if !does_nothing(otherwise, rw) || !does_nothing(inner.else_region(rw), rw) {
        return None;
    }
    // `c & poison` is poison even where `c` would have kept the program from branching on it.
    if inner.condition(rw).constant(rw).is_some_and(|it| it.as_bool().is_none()) {
        return None;
    }
    // A result of the inner if must be the same whichever condition fails.
    let inner_position = |value: Value| match value.definition(rw) {
        Definition::Result(owner, position) if owner == *inner => Some(position),
        _ => None,
    };
    let mut outcomes = SmallVec::<[_; 4]>::new();
    for (a, b) in op.alternatives(rw) {
        let of_inner =
            |holds| inner_position(a).and_then(|at| yielded(inner.branch(rw, holds), rw).get(at));
        if of_inner(false).is_some_and(|it| it != b) {
            return None;
        }
        outcomes.push((of_inner(true), a, b));
    }

    let (outer_condition, inner_condition) = (op.condition(rw), inner.condition(rw));
    let both = AndI::build(rw, outer_condition, inner_condition).result(rw);
    let selected: SmallVec<[_; 4]> = outcomes
        .iter()
        .map(|&(own, a, b)| own.is_none().then(|| select(rw, outer_condition, a, b)))
        .collect();
    let types: Types = op.outputs(rw).types().collect();
    let merged = If::build(rw, &types, both);
    let values: Values = outcomes.iter().map(|&(own, a, _)| own.unwrap_or(a)).collect();
    let (inner_then, [new_then, new_else]) =
        (inner.then_region(rw), [0, 1].map(|at| merged.region(rw, at)));
    let exit: Op = terminator_of(inner_then, rw);
    rw.set_operands(exit, &values);
    rw.move_blocks(inner_then, new_then, None);
    if !types.is_empty() {
        rw.move_blocks(otherwise, new_else, None);
    }
    let results = selected.iter().zip(merged.outputs(rw)).map(|(a, b)| a.unwrap_or(b));
    let results: Values = results.collect();
    rw.replace(op, &results);
    Some(())
}

/// In each branch the condition is known.
pub(crate) fn propagate_condition(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    let condition = op.condition(rw);
    if condition.single_use(rw).is_some() || condition.constant(rw).is_some() {
        return None;
    }
    let mut assume_in = |holds| {
        let region = op.branch(rw, holds);
        let contains = |user: Op| user.parent_region(rw).is_some_and(|it| region.contains(rw, it));
        let uses = uses_by(rw, condition, region.walk(rw), contains);
        assume(rw, &uses, holds)
    };
    assume_in(false).or(assume_in(true))
}

/// A result that is one of two values from outside is a select.
pub(crate) fn hoist_selects(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    let (then, otherwise) = (op.then_region(rw), op.else_region(rw));
    let is_outer = |(a, b): (Value, Value)| {
        a.block(rw) != then.entry(rw) && b.block(rw) != otherwise.entry(rw)
    };
    op.alternatives(rw).find(|&pair| is_outer(pair))?;
    let pairs: SmallVec<[_; 4]> =
        op.alternatives(rw).map(|it| (it.0, it.1, is_outer(it))).collect();
    let (kept_then, kept_else): (Values, Values) =
        pairs.iter().filter(|it| !it.2).map(|it| (it.0, it.1)).unzip();

    let condition = op.condition(rw);
    let selected: SmallVec<[_; 4]> = pairs
        .iter()
        .map(|&(a, b, is_outer)| is_outer.then(|| select(rw, condition, a, b)))
        .collect();
    for (region, values) in [(then, &kept_then), (otherwise, &kept_else)] {
        let exit: Op = terminator_of(region, rw);
        rw.set_operands(exit, values);
    }
    let types: Types = kept_then.iter().map(|it| it.ty(rw)).collect();
    let new = rw.rebuild(*op, &types);
    let mut kept = new.results(rw);
    let results: Values =
        selected.into_iter().filter_map(|it| it.or_else(|| kept.next())).collect();
    rw.replace(op, &results);
    Some(())
}

/// `if c { a } else {} = if c { a }`
pub(crate) fn drop_empty_else(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    let block = op.else_region(rw).entry(rw).filter(|_| op.outputs(rw).is_empty())?;
    if !does_nothing(op.else_region(rw), rw) {
        return None;
    }
    rw.erase_block(block);
    rw.rebuild(*op, &[]);
    rw.erase(op);
    Some(())
}

/// `if true { a } else { b } = a`
pub(crate) fn take_known_branch(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    let region = op.branch(rw, op.condition(rw).constant(rw)?.as_bool()?);
    if region.is_empty(rw) {
        rw.erase(op)
    } else {
        replace_with_region(rw, *op, region, &[])
    }
    Some(())
}

/// `if c { true } else { false } = c`, and the other way round it is `!c`.
pub(crate) fn yield_condition(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    op.outputs(rw).types().find(|&ty| ty == Type::I1)?;
    let truth_of = |value: Value| value.constant(rw)?.as_bool();
    let follows = |(result, (a, b)): (Value, (Value, Value))| {
        let holds = truth_of(a).filter(|&a| truth_of(b) == Some(!a) && result.is_used(rw))?;
        Some((result, holds))
    };
    let found: SmallVec<[_; 2]> =
        op.outputs(rw).zip(op.alternatives(rw)).filter_map(follows).collect();
    for &(result, is_same) in &found {
        let mut value = op.condition(rw);
        if !is_same {
            let all_ones = Constant::bool(rw, true);
            value = XOrI::build(rw, value, all_ones).result(rw);
        }
        rw.replace_uses(result, value);
    }
    (!found.is_empty()).then_some(())
}

/// [`simplify_forwarding`], unless the one result is used and depends on the branch, as most do.
pub(crate) fn simplify_results(op: If, rw: &mut Rewriter<'_>) -> Option<()> {
    let is_simple = op.outputs(rw).len() == 1
        && op.is_used(rw)
        && yielded(op.then_region(rw), rw).get(0) != yielded(op.else_region(rw), rw).get(0);
    (!is_simple).then(|| simplify_forwarding(*op, rw))?
}
