//! The canonical forms of branches.

use hashbrown::HashSet;
use tessir_engine::number::Int;
use tessir_engine::{Attr, Block, Definition, Ir, Op, OpView, Rewriter, Value, Values};

use super::conditions::{assume, select, uses_by};
use super::{Assert, Br, Case, CondBr, Switch, Target};
use tessir_dialect_common::ub;

/// `assert true` does nothing.
pub(super) fn erase_true_assertion(op: Assert, rw: &mut Rewriter<'_>) -> Option<()> {
    (op.condition(rw).constant(rw)? == Attr::TRUE).then(|| rw.erase(op))
}

/// Replaces the terminator `op` with a plain branch.
fn jump(rw: &mut Rewriter<'_>, op: Op, target: &Target) -> Option<()> {
    Br::build(rw, &target.arguments, target.block);
    rw.erase(op);
    Some(())
}

/// The one branch to `block`, if it is a `T`.
fn only_way_into<T: OpView>(ir: &Ir, block: Block) -> Option<(T, usize)> {
    let mut edges = block.uses(ir);
    let edge = edges.next().filter(|_| edges.next().is_none())?;
    Some((edge.op.cast(ir)?, edge.position))
}

/// A branch to a block that nothing else leads to is that block's ops.
pub(super) fn merge_only_successor(op: Br, rw: &mut Rewriter<'_>) -> Option<()> {
    let (own, dest) = (op.block(rw)?, op.dest(rw));
    if dest.single_predecessor(rw)? != own || dest == own {
        return None;
    }
    // In a cycle that nothing leads to any more, an argument can be passed to itself.
    let depth = if own.next(rw) == Some(dest) { 0 } else { CYCLE_DEPTH };
    if op.arguments(rw).any(|it| depends_on(rw, it, dest, depth)) {
        return None;
    }
    let arguments = op.arguments(rw).to_vec();
    rw.erase(op);
    rw.merge_blocks(own, dest, &arguments);
    Some(())
}

/// Through how many ops a value that goes round a loop is followed.
const CYCLE_DEPTH: u32 = 4;

/// Whether `value` is defined in `block`, or at most `depth` ops compute it from one that is.
fn depends_on(ir: &Ir, value: Value, block: Block, depth: u32) -> bool {
    let is_computed =
        |op: Op| op.operands(ir).take(2).any(|it| depends_on(ir, it, block, depth - 1));
    value.block(ir) == Some(block) || depth > 0 && value.defining_op(ir).is_some_and(is_computed)
}

/// The branch of a block that has no other op, and whose arguments nothing else uses.
fn passing_through(ir: &Ir, block: Block) -> Option<Br> {
    let branch: Br = block.first_op(ir)?.cast(ir)?;
    block.arguments(ir).all(|it| it.users(ir).all(|user| user == *branch)).then_some(branch)
}

/// The branches that control passes through from `block` on, unless it does so for ever.
fn passage(ir: &Ir, block: Block) -> Option<Vec<Br>> {
    let mut passage = vec![passing_through(ir, block)?];
    while let Some(next) = passing_through(ir, passage[passage.len() - 1].dest(ir)) {
        // In a cycle, some branch comes again after twice as many steps.
        if next == passage[passage.len() / 2] {
            return None;
        }
        passage.push(next);
    }
    Some(passage)
}

/// Where `branch` goes, when its block is entered with `arguments`.
fn onward(ir: &Ir, branch: Br, arguments: &[Value]) -> Target {
    let bound = |value: Value| match value.definition(ir) {
        Definition::Argument(block, at) if branch.block(ir) == Some(block) => arguments[at],
        _ => value,
    };
    Target { block: branch.dest(ir), arguments: branch.arguments(ir).map(bound).collect() }
}

/// Where control ends up after the blocks from `block` on that it only passes through, if there are
/// any. Those then go straight there too, so that no other branch follows the chain again.
fn beyond(ir: &mut Ir, block: Block, arguments: impl FnOnce(&Ir) -> Values) -> Option<Target> {
    let passage = passage(ir, block)?;
    for &[branch, next] in passage.array_windows().rev() {
        let target = onward(ir, next, &branch.arguments(ir).to_vec());
        ir.set_operands(branch, &target.arguments);
        ir.set_successor(branch, 0, target.block);
    }
    Some(onward(ir, passage[0], &arguments(ir)))
}

/// `br ^a` with `^a: br ^b` is `br ^b`.
pub(super) fn skip_empty_successor(op: Br, rw: &mut Rewriter<'_>) -> Option<()> {
    let dest = op.dest(rw);
    let target = beyond(rw, dest, |ir| op.arguments(ir).to_vec())?;
    jump(rw, *op, &target)
}

impl CondBr {
    /// Where the branch goes if its condition is `holds`.
    pub fn target(self, ir: &Ir, holds: bool) -> Target {
        let arguments = if holds { self.true_arguments(ir) } else { self.false_arguments(ir) };
        Target { block: self.successor(ir, usize::from(!holds)), arguments: arguments.to_vec() }
    }

    fn decide(self, rw: &mut Rewriter<'_>, holds: bool) -> Option<()> {
        let target = self.target(rw, holds);
        jump(rw, *self, &target)
    }
}

/// `cond_br true, ^a, ^b = br ^a`
pub(super) fn decide_by_constant(op: CondBr, rw: &mut Rewriter<'_>) -> Option<()> {
    let holds = op.condition(rw).constant(rw)?.as_bool()?;
    op.decide(rw, holds)
}

/// `cond_br %c, ^a, ^x` with `^a: br ^b` is `cond_br %c, ^b, ^x`.
pub(super) fn skip_empty_successors(op: CondBr, rw: &mut Rewriter<'_>) -> Option<()> {
    let mut skipped = None;
    for (position, group) in super::COND_BRANCH_GROUPS.into_iter().enumerate() {
        let dest = op.successor(rw, position);
        if let Some(target) = beyond(rw, dest, |ir| op.target(ir, position == 0).arguments) {
            rw.set_operand_group(op, group, &target.arguments);
            rw.set_successor(op, position, target.block);
            skipped = Some(());
        }
    }
    skipped
}

/// `cond_br %c, ^a(%x), ^a(%y) = br ^a(select %c, %x, %y)`, if that needs no select or lets the
/// blocks merge.
pub(super) fn join_equal_successors(op: CondBr, rw: &mut Rewriter<'_>) -> Option<()> {
    let block = Some(op.true_dest(rw)).filter(|&it| it == op.false_dest(rw))?;
    let needs_no_select = op.true_arguments(rw).eq(op.false_arguments(rw));
    if !needs_no_select && !block.uses(rw).all(|edge| edge.op == *op) {
        return None;
    }
    let (condition, a, b) = (op.condition(rw), op.target(rw, true), op.target(rw, false));
    let pairs = a.arguments.into_iter().zip(b.arguments);
    let arguments = pairs.map(|(a, b)| select(rw, condition, a, b)).collect();
    jump(rw, *op, &Target { block, arguments })
}

/// A branch on the condition that alone led to its block goes the same way.
pub(super) fn decide_by_predecessor(op: CondBr, rw: &mut Rewriter<'_>) -> Option<()> {
    let (earlier, position) = only_way_into::<CondBr>(rw, op.block(rw)?)?;
    (earlier.condition(rw) == op.condition(rw)).then(|| op.decide(rw, position == 0))?
}

/// In a block that only one side of a branch leads to, the condition is known.
pub(super) fn propagate_condition(op: CondBr, rw: &mut Rewriter<'_>) -> Option<()> {
    let condition = Some(op.condition(rw)).filter(|it| it.single_use(rw).is_none())?;
    let mut assume_in = |holds: bool| {
        let block = op.successor(rw, usize::from(!holds));
        block.single_predecessor(rw)?;
        let uses = uses_by(rw, condition, block.ops(rw), |user| user.block(rw) == Some(block));
        assume(rw, &uses, holds)
    };
    assume_in(true).or(assume_in(false))
}

/// A branch does not go to a block that is unreachable.
pub(super) fn avoid_unreachable(op: CondBr, rw: &mut Rewriter<'_>) -> Option<()> {
    let is_unreachable =
        |block: Block| block.first_op(rw).is_some_and(|it| it.is::<ub::Unreachable>(rw));
    let avoided = op.successors(rw).position(is_unreachable)?;
    op.decide(rw, avoided == 1)
}

impl Switch {
    fn decide(self, rw: &mut Rewriter<'_>, flag: &Int) -> Option<()> {
        let case = self.cases(rw).find(|case| case.value == *flag);
        let target = case.map_or_else(|| self.default_target(rw), |case| case.target);
        jump(rw, *self, &target)
    }

    fn replace(self, rw: &mut Rewriter<'_>, default: &Target, cases: &[Case]) {
        let flag = self.flag(rw);
        Self::with_cases(rw, flag, default, cases);
        rw.erase(self);
    }

    /// Drops the cases of these values. A value can have several, of which the first counts.
    fn drop_cases(self, rw: &mut Rewriter<'_>, values: &HashSet<Int>) -> Option<()> {
        if !self.values(rw).any(|value| values.contains(&value)) {
            return None;
        }
        let cases: Vec<Case> = self.cases(rw).filter(|it| !values.contains(&it.value)).collect();
        let default = self.default_target(rw);
        self.replace(rw, &default, &cases);
        Some(())
    }
}

/// `switch %x, [default: ^a] = br ^a`
pub(super) fn take_only_default(op: Switch, rw: &mut Rewriter<'_>) -> Option<()> {
    let target = (op.successor_count(rw) == 1).then(|| op.default_target(rw))?;
    jump(rw, *op, &target)
}

/// A case that does what the default does is not needed.
pub(super) fn drop_cases_like_default(op: Switch, rw: &mut Rewriter<'_>) -> Option<()> {
    let (dest, passed) = (op.default_dest(rw), op.default_arguments(rw));
    let alike = || op.case_edges(rw).map(|(block, own)| block == dest && own.eq(passed.clone()));
    if !alike().any(|is_alike| is_alike) {
        return None;
    }
    let mut seen = HashSet::new();
    let first_cases = op.values(rw).zip(alike()).filter(|(value, _)| seen.insert(value.clone()));
    let values = first_cases.filter(|it| it.1).map(|it| it.0).collect();
    op.drop_cases(rw, &values)
}

/// `switch 1, [default: ^a, 1: ^b] = br ^b`
pub(super) fn switch_on_constant(op: Switch, rw: &mut Rewriter<'_>) -> Option<()> {
    let flag = op.flag(rw).constant(rw)?.as_integer(rw)?;
    op.decide(rw, &flag)
}

/// `switch %x, [1: ^a]` with `^a: br ^b` is `switch %x, [1: ^b]`.
pub(super) fn skip_empty_cases(op: Switch, rw: &mut Rewriter<'_>) -> Option<()> {
    op.successors(rw).find_map(|block| passage(rw, block))?;
    let (mut default, mut cases) = (op.default_target(rw), op.cases(rw).collect::<Vec<_>>());
    for target in cases.iter_mut().map(|case| &mut case.target).chain([&mut default]) {
        if let Some(further) = beyond(rw, target.block, |_| target.arguments.clone()) {
            *target = further;
        }
    }
    op.replace(rw, &default, &cases);
    Some(())
}

/// After a case of a switch the flag is that case's value, and after the default it is no case's.
pub(super) fn switch_after_switch(op: Switch, rw: &mut Rewriter<'_>) -> Option<()> {
    let (earlier, position) = only_way_into::<Switch>(rw, op.block(rw)?)?;
    if earlier.flag(rw) != op.flag(rw) {
        return None;
    }
    match position.checked_sub(1) {
        Some(case) => {
            let flag = earlier.case_values(rw)?.as_dense(rw)?.get(case).as_integer(rw)?;
            op.decide(rw, &flag)
        }
        None => {
            let excluded = earlier.values(rw).collect();
            op.drop_cases(rw, &excluded)
        }
    }
}
