//! `scf.while`.

use hashbrown::HashSet;
use smallvec::SmallVec;
use tessir_engine::{Definition, InsertPoint, Op, Rewriter, Types, Use, Value, Values};

use super::{argument_like, does_nothing, inline};
use crate::arith::{CmpI, Constant};
use crate::cf::conditions::{Uses, assume};
use crate::scf::*;

/// The condition is true where it is passed to `after`.
pub(crate) fn propagate_condition(op: While, rw: &mut Rewriter<'_>) -> Option<()> {
    let test = op.condition_op(rw);
    let passed = test.values(rw).zip(op.after(rw).arguments(rw));
    let copies = passed.filter(|it| it.0 == test.condition(rw));
    let uses: Uses = copies.flat_map(|(_, argument)| argument.uses(rw)).collect();
    assume(rw, &uses, true)
}

/// In `after`, the comparison that is the condition holds, and its opposite does not.
pub(crate) fn propagate_comparison(op: While, rw: &mut Rewriter<'_>) -> Option<()> {
    let test = op.condition_op(rw);
    let known = test.condition(rw).defined_by::<CmpI>(rw)?;
    let outcome = |value: Value, Use { op: user, position }: Use| {
        let (again, other) = (user.cast::<CmpI>(rw)?, 1 - position);
        if known.operand(rw, position) != value
            || again.operand(rw, other) != known.operand(rw, other)
        {
            return None;
        }
        let (own, expected) = (again.predicate(rw), known.predicate(rw));
        (own == expected || own == expected.inverse()).then_some((again, own == expected))
    };
    let mut decided = SmallVec::<[_; 2]>::new();
    for (value, argument) in test.values(rw).zip(op.after(rw).arguments(rw)) {
        if known.operands(rw).any(|it| it == value) {
            decided.extend(argument.uses(rw).filter_map(|at| outcome(value, at)));
        }
    }
    for &(again, holds) in &decided {
        rw.location = again.location(rw);
        let constant = Constant::bool(rw, holds);
        rw.replace(again, &[constant]);
    }
    (!decided.is_empty()).then_some(())
}

/// A loop that passes the arguments of `before` on in another order passes them in their own.
pub(crate) fn align_arguments(op: While, rw: &mut Rewriter<'_>) -> Option<()> {
    let (test, before) = (op.condition_op(rw), block_of(op.before(rw), rw));
    let (values, arguments) = (test.values(rw), before.arguments(rw));
    if values.len() != arguments.len() || !values.clone().ne(arguments.clone()) {
        return None;
    }
    let position_of = |value: Value| match value.definition(rw) {
        Definition::Argument(block, position) if block == before => Some(position),
        _ => None,
    };
    let order: SmallVec<[usize; 8]> = values.map(position_of).collect::<Option<_>>()?;
    let mut sorted = order.clone();
    sorted.sort_unstable();
    if !sorted.into_iter().eq(0..order.len()) {
        return None;
    }

    let (types, arguments) = (arguments.types().collect::<Types>(), arguments.to_vec());
    rw.set_operand_group(test, "values", &arguments);
    let after = block_of(op.after(rw), rw);
    let old = after.arguments(rw).to_vec();
    let new: Values = arguments.iter().map(|&it| argument_like(rw, after, it)).collect();
    old.iter().zip(&order).for_each(|(&old, &at)| rw.replace_uses(old, new[at]));
    rw.erase_arguments(after, |position| position < old.len());
    let aligned = rw.rebuild(*op, &types);
    let results: Values = order.iter().map(|&at| aligned.result(rw, at)).collect();
    rw.replace(op, &results);
    Some(())
}

/// What `before` does last, and only if the loop goes on, can be done first in `after`.
pub(crate) fn move_if_down(op: While, rw: &mut Rewriter<'_>) -> Option<()> {
    let (test, before, after) = (op.condition_op(rw), op.before(rw), block_of(op.after(rw), rw));
    let guarded = test.previous(rw)?.cast::<If>(rw)?;
    let (then, otherwise) = (guarded.then_region(rw), guarded.else_region(rw));
    if guarded.condition(rw) != test.condition(rw) || !does_nothing(otherwise, rw) {
        return None;
    }

    // The loop passes on the else values, which it needs only when it ends.
    let mut copies = SmallVec::<[(Value, usize); 4]>::new();
    for (position, value) in test.values(rw).to_vec().into_iter().enumerate() {
        if let Definition::Result(owner, result) = value.definition(rw)
            && owner == *guarded
        {
            copies.push((after.argument(rw, position), result));
            let at_end = terminator_of::<Op>(otherwise, rw).operand(rw, result);
            rw.set_operand(test, 1 + position, at_end);
        }
    }

    // It also passes on what the moved ops use from `before`.
    let (mut seen, used) = (HashSet::new(), then.walk(rw).flat_map(|user| user.operands(rw)));
    let needed: Values =
        used.filter(|&it| it.region(rw) == Some(before) && seen.insert(it)).collect();
    for &value in &needed {
        let argument = argument_like(rw, after, value);
        rw.replace_uses_if(value, argument, |ir, at| {
            at.op.parent_region(ir).is_some_and(|it| then.contains(ir, it))
        });
        let ty = value.ty(rw);
        rw.add_result(op, ty);
    }
    let operands: Values = test.operands(rw).chain(needed).collect();
    rw.set_operands(test, &operands);

    let values = inline(rw, then, InsertPoint::Start(after), &[]);
    copies.into_iter().for_each(|(argument, result)| rw.replace_uses(argument, values[result]));
    rw.erase(guarded);
    Some(())
}
