//! The greedy driver: folds, erases and rewrites ops until nothing changes.
//!
//! Each round puts every op on a worklist. Whatever a change touches goes back on top of it, which
//! the [`Ir`] reports by itself, so a pattern cannot forget to. Ops are visited in MLIR's order,
//! since that decides the order of the constants in the result.

use hashbrown::HashSet;

use super::budget::{Budget, Divergence};
use super::constants::{Constants, materialize};
use super::worklist::Worklist;
use super::{Patterns, merge, regions};
use crate::diagnostic::{Diagnostic, Result};
use crate::interfaces::RegionBranch;
use crate::ir::{Block, Builder, Ir, Op, ReadAhead, Region, Value, Values};
use crate::ops::{Flags, Folded, Folder, OpDef};

/// What the greedy driver does to control flow between rounds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum RegionSimplification {
    /// It only erases unreachable blocks, before each round.
    Disabled,
    /// It also erases dead block arguments.
    Normal,
    /// It also merges blocks that do the same, and drops block arguments that never vary.
    Aggressive,
}

/// What the greedy driver does. The default is what `canonicalize` does.
#[derive(Clone, Debug)]
pub struct GreedyConfig {
    /// Visit ops in the order of the text, instead of last to first.
    pub top_down: bool,
    /// Stop after this many rounds.
    pub max_rounds: Option<u64>,
    /// End a round after this many patterns have applied.
    pub max_rewrites: Option<u64>,
    /// What to do to control flow.
    pub regions: RegionSimplification,
    /// Keep one of each constant, at the top of its function.
    pub gather_constants: bool,
    /// Apply ops' folds.
    pub fold: bool,
    /// Apply the patterns that ops declare.
    pub declared_patterns: bool,
    /// Leave the contents of the isolated ops that are directly in the root as they are.
    pub skip_isolated: bool,
}

impl Default for GreedyConfig {
    fn default() -> Self {
        Self {
            top_down: true,
            max_rounds: Some(10),
            max_rewrites: None,
            regions: RegionSimplification::Normal,
            gather_constants: true,
            fold: true,
            declared_patterns: true,
            skip_isolated: false,
        }
    }
}

/// The greedy driver. Keep one for many functions: it reuses its memory.
///
/// ```
/// use tessir_engine::builtin::ModuleOp;
/// use tessir_engine::rewrite::Greedy;
/// use tessir_engine::{Context, Module};
///
/// let mut driver = Greedy::default();
/// // An empty module is nothing.
/// driver.patterns.add(|op: ModuleOp, rw| {
///     let is_empty = op.walk(rw).next().is_none();
///     is_empty.then(|| rw.erase(op))
/// });
///
/// let text = b"module { module { module {} } }";
/// let mut module = Module::parse(&Context::new(), text, &Default::default())?;
/// let root = module.root();
/// driver.run(&mut module, root);
/// assert_eq!(root.walk(&module).count(), 0);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
#[derive(Default)]
pub struct Greedy {
    /// What it does.
    pub config: GreedyConfig,
    /// Patterns that it tries before the declared ones.
    pub patterns: Patterns,
    worklist: Worklist,
    /// Ops around changes. They wait for the worklist to empty, or a loop would be examined for
    /// every change in its body.
    postponed: Worklist,
    /// The regions of several blocks that the last round has left simple.
    settled: Vec<Region>,
    constants: Constants,
    budget: Budget,
    divergence: Option<Divergence>,
    /// The round's ops, each with whether it is a constant, and its regions of several blocks.
    ops: Vec<(Op, bool)>,
    branching: Vec<Region>,
    /// The root's first block, whose ops have no ancestors to revisit.
    top: Option<Block>,
    is_root_isolated: bool,
    /// Whether any op of the round is sealed, which few are.
    may_have_sealed: bool,
}

impl Greedy {
    /// A driver with no patterns of its own.
    pub fn new(config: GreedyConfig) -> Self {
        Self { config, ..Self::default() }
    }

    /// Simplifies the ops nested in `root`, and says whether that came to an end by itself. It ends in
    /// any case, whatever the patterns do.
    pub fn run(&mut self, ir: &mut Ir, root: Op) -> bool {
        let was_journaling = ir.set_journaling(true);
        self.is_root_isolated = root.has(ir, Flags::ISOLATED);
        self.divergence = self.rounds(ir, root).err();
        ir.set_journaling(was_journaling);
        self.divergence.is_none()
    }

    /// Like [`run`](Self::run), for a pass. Rewrites that would go on for ever are an error, and
    /// running out of rounds gives a warning. Both name the ops that were rewritten last.
    pub fn try_run(&mut self, ir: &mut Ir, root: Op) -> Result<Option<Diagnostic>> {
        self.run(ir, root);
        match self.divergence {
            None => Ok(None),
            Some(why @ Divergence::OutOfRounds) => Ok(Some(self.budget.report(ir, root, why))),
            Some(why) => Err(self.budget.report(ir, root, why).into()),
        }
    }

    fn rounds(&mut self, ir: &mut Ir, root: Op) -> Result<(), Divergence> {
        for round in 0..self.config.max_rounds.unwrap_or(u64::MAX) {
            if !self.round(ir, root, round == 0)? {
                return Ok(());
            }
        }
        Err(Divergence::OutOfRounds)
    }

    /// One visit to every op. Says whether anything changed, other than where constants are.
    fn round(&mut self, ir: &mut Ir, root: Op, is_first: bool) -> Result<bool, Divergence> {
        self.collect(ir, root);
        if is_first {
            self.budget.start(ir, self.ops.len());
        }
        let is_settled = !is_first && self.branching == self.settled;
        self.settled.clear();
        // Unreachable code can use its own results, which no pattern expects.
        let mut changed = !is_settled && regions::erase_all_unreachable(ir, &self.branching);
        self.seed(ir, root);
        changed |= self.drain(ir, root)?;
        let simplifies =
            self.config.regions != RegionSimplification::Disabled && !self.branching.is_empty();
        if simplifies && (changed || !is_settled) {
            let before = ir.change_count();
            if changed {
                regions::erase_all_unreachable(ir, &self.branching);
            }
            regions::erase_dead_values(ir, &self.branching);
            let is_aggressive = self.config.regions == RegionSimplification::Aggressive;
            if is_aggressive {
                merge::simplify(ir, &self.branching);
            }
            // What is dead in one region is found at once, but can make more dead in another.
            let can_go_on = self.branching.len() > 1 || is_aggressive;
            if !can_go_on || ir.change_count() == before {
                self.settled.clone_from(&self.branching);
            }
            changed |= ir.change_count() != before;
        }
        Ok(changed)
    }

    fn collect(&mut self, ir: &Ir, root: Op) {
        self.ops.clear();
        // Room that is never used costs nothing, and growing costs a huge function a copy.
        self.ops.reserve(root.data(ir).arena().slot_count());
        self.branching.clear();
        self.constants.clear();
        self.top = root.regions(ir).find_map(|region| region.entry(ir));
        let branching = |op: Op| op.regions(ir).filter(|it| it.entry(ir) != it.last_block(ir));
        self.branching.extend(branching(root));
        self.may_have_sealed = root.has(ir, Flags::SEALED);
        let (mut walk, classify) = (root.walk(ir), |op: Op| (op, op.has(ir, Flags::CONSTANT)));
        while let Some(op) = walk.next() {
            self.ops.push(classify(op));
            if !walk.is_entering() {
                walk.fold_plain((), |(), op| self.ops.push(classify(op)));
                continue;
            }
            self.may_have_sealed |= op.has(ir, Flags::SEALED);
            let is_skipped = || op.has(ir, Flags::ISOLATED) && op.parent(ir) == Some(root);
            if self.config.skip_isolated && is_skipped() {
                walk.skip_regions();
            } else {
                branching(op).for_each(|region| self.branching.push(region));
            }
        }
        if !self.config.top_down {
            let visited: HashSet<Op> = self.ops.drain(..).map(|(op, _)| op).collect();
            let ordered = root.post_order(ir).into_iter().filter(|op| visited.contains(op));
            self.ops.extend(ordered.map(classify));
        }
    }

    fn seed(&mut self, ir: &mut Ir, root: Op) {
        self.worklist.reset(root, self.ops.len());
        self.postponed.reset(root, 0);
        ir.set_journaling(true);
        let has_no_patterns = self.config.top_down && self.patterns.is_empty();
        let mut ahead = ReadAhead::default();
        for position in 0..self.ops.len() {
            let (op, is_constant) = self.ops[position];
            // Reading each op again would cost a large function a trip through memory.
            if !(is_constant && self.config.gather_constants) {
                self.worklist.push(op);
                continue;
            }
            let Some(data) = op.data_if_alive(ir) else { continue };
            ahead.visit(data);
            let (def, is_used) = (data.def(), data.is_used());
            if !self.constants.gather(ir, op, root) {
                self.revisit_touched(ir, root);
            } else if !is_used || !has_no_patterns || def.has_patterns_in(ir) {
                // Any other constant has nothing to do until it loses its users.
                self.worklist.push(op);
            }
        }
        // The constants that moved are listed already.
        ir.set_journaling(true);
        if self.config.top_down {
            self.worklist.reverse();
        }
    }

    fn drain(&mut self, ir: &mut Ir, root: Op) -> Result<bool, Divergence> {
        let (start, mut rewrites_left) =
            (ir.change_count(), self.config.max_rewrites.unwrap_or(u64::MAX));
        let mut ahead = ReadAhead::default();
        while rewrites_left > 0
            && let Some(op) = self.worklist.pop().or_else(|| self.postponed.pop())
        {
            let Some(data) = op.data_if_alive(ir) else { continue };
            ahead.visit(data);
            let (def, location, before) = (data.def(), data.location(), ir.change_count());
            if !data.is_used() && op.is_removable(ir) {
                ir.erase_op(op);
            } else if self.config.fold && fold(ir, op, def) {
                self.budget.spend(ir, root, def, location)?;
            } else {
                rewrites_left -= u64::from(self.rewrite(ir, op, def).is_some());
                // A pattern that changes the IR and then declines goes in circles too.
                if ir.change_count() != before {
                    self.budget.spend(ir, root, def, location)?;
                }
            }
            if ir.change_count() != before {
                self.revisit_touched(ir, root);
            }
        }
        Ok(ir.change_count() != start)
    }

    #[inline(always)]
    fn rewrite(&self, ir: &mut Ir, op: Op, def: &OpDef) -> Option<()> {
        let has_own = self.config.declared_patterns && def.has_patterns_in(ir);
        if !has_own && self.patterns.is_empty()
            || self.may_have_sealed && is_sealed_in(ir, op)
            || !def.regions.is_empty() && passes_on_own_result(ir, op)
        {
            return None;
        }
        let rewriter = &mut Builder::before(ir, op);
        let applied =
            if self.patterns.is_empty() { None } else { self.patterns.apply(op, rewriter) };
        if applied.is_none() && has_own { def.apply_patterns(op, rewriter) } else { applied }
    }

    #[inline(always)]
    fn revisit_touched(&mut self, ir: &mut Ir, root: Op) {
        let mut last = self.top;
        for &op in ir.journal() {
            let Some(data) = op.data_if_alive(ir).filter(|_| op != root) else { continue };
            // A root that is not isolated uses values from outside, whose ops are not to be changed.
            if !self.is_root_isolated && !root.contains(ir, op) {
                continue;
            }
            self.worklist.push(op);
            self.may_have_sealed |= data.def().has(Flags::SEALED);
            // Touched ops are mostly neighbours, whose ancestors need listing only once.
            let is_in = |block| data.is_surely_in(block);
            if !self.top.is_some_and(is_in) && !last.is_some_and(is_in) {
                last = self.revisit_ancestors(ir, op, root);
            }
        }
        ir.set_journaling(true);
    }

    /// Gives the block of `op`.
    #[inline(never)]
    fn revisit_ancestors(&mut self, ir: &Ir, op: Op, root: Op) -> Option<Block> {
        let mut ancestors = op.ancestors(ir).take_while(|&ancestor| ancestor != root);
        _ = ancestors.all(|ancestor| self.postponed.push(ancestor));
        op.block(ir)
    }
}

/// Whether `op` is a fixed part of the op around it, so that no new op can take its place.
fn is_sealed_in(ir: &Ir, op: Op) -> bool {
    op.parent(ir).is_some_and(|parent| parent.has(ir, Flags::SEALED))
}

/// Whether `op` takes or yields its own result, as it can in a graph region or in unreachable code.
/// A pattern would replace the op with that result.
#[inline(never)]
fn passes_on_own_result(ir: &Ir, op: Op) -> bool {
    let is_own = |value: Value| value.defining_op(ir) == Some(op);
    let is_in_graph =
        op.parent(ir).is_none_or(|it| it.has(ir, Flags::GRAPH_REGIONS | Flags::UNREGISTERED));
    (is_in_graph || op.block(ir).is_some_and(|block| !block.is_entry(ir)))
        && op.is_used(ir)
        && RegionBranch::exits(op, ir).chain([op]).any(|it| it.operands(ir).any(is_own))
}

/// Replaces `op` with what it folds to, and says whether it did.
#[inline(always)]
fn fold(ir: &mut Ir, op: Op, def: &OpDef) -> bool {
    if def.has(Flags::CONSTANT) {
        return false;
    }
    // The fold comes first: once the processor has gone there, it predicts the branch on the flag.
    loop {
        if let Some(folded) = Folder::new(ir).fold_unless_constant(op, def) {
            return replace(ir, op, &folded);
        }
        if !(def.has_in(ir, Flags::COMMUTATIVE) && move_constants_right(ir, op)) {
            return false;
        }
    }
}

/// Replaces `op` with what it has folded to, if that can be made.
#[inline(never)]
fn replace(ir: &mut Ir, op: Op, folded: &Folded) -> bool {
    let Folded::Each(each) = folded else {
        return value_of(ir, op, (0, folded)).map(|it| ir.replace_with_value(op, it)).is_some();
    };
    // If one cannot be made, any constants before it are dead, and the worklist will find them.
    let values: Option<Values> = each.iter().enumerate().map(|it| value_of(ir, op, it)).collect();
    values.map(|values| ir.replace_op(op, &values)).is_some()
}

/// The value that can replace the result of `op` at `position`.
#[inline(always)]
fn value_of(ir: &mut Ir, op: Op, (position, folded): (usize, &Folded)) -> Option<Value> {
    match *folded {
        Folded::Value(value) if value.defining_op(ir) == Some(op) => None,
        Folded::Value(value) if value.ty(ir) == op.result(ir, position).ty(ir) => Some(value),
        Folded::Value(_) if is_sealed_in(ir, op) => None,
        Folded::Value(value) => {
            let form = op.def(ir).general_form();
            Some(form.map_or(value, |it| (it.cast)(op, value, &mut Builder::before(ir, op))))
        }
        Folded::Constant(value) => {
            let (def, ty) = (op.def(ir), op.result(ir, position).ty(ir));
            materialize(&mut Builder::before(ir, op), def, value, ty)
        }
        Folded::Each(_) => None,
    }
}

/// Lets the folds and patterns of a commutative op look for a constant on the right only. Says
/// whether any had to move.
#[inline(always)]
pub(crate) fn move_constants_right(ir: &mut Ir, op: Op) -> bool {
    let is_sorted = op.data(ir).operands().is_sorted_by_key(|it| it.def().has(Flags::CONSTANT));
    if !is_sorted {
        partition_operands(ir, op);
    }
    !is_sorted
}

#[inline(never)]
fn partition_operands(ir: &mut Ir, op: Op) {
    let (mut others, mut constants) = (Values::new(), Values::new());
    for operand in op.operands(ir) {
        let is_constant = operand.defining_op(ir).is_some_and(|op| op.has(ir, Flags::CONSTANT));
        if is_constant { constants.push(operand) } else { others.push(operand) }
    }
    others.extend_from_slice(&constants);
    ir.set_operands(op, &others);
}
