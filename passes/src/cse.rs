//! `cse`: replaces an op with an equivalent one that dominates it.
//!
//! One walk goes down the regions and their dominator trees, with a table of the ops that dominate
//! the current one. An op that reads memory equals another only if both are in one block with no
//! write between them. Each such stretch has an *epoch*, which is part of the op's key, so no
//! search for a write is needed. The same goes for a convergent op, since the invocations that run
//! together change only at a branch or at an op with effects.

use tessir_engine::analysis::{DomTree, KnownOps, KnownScope};
use tessir_engine::{
    Block, Builder, Effects, Flags, Ir, Location, Op, Pass, PassContext, PassDef, Result,
};

/// Eliminates common subexpressions, and erases ops that are unused and have no effects.
pub static CSE: PassDef = PassDef {
    title: "CSE",
    is_divisible: true,
    ..PassDef::new("cse", "Eliminate common subexpressions", |_| Ok(Box::<Cse>::default()))
};

#[derive(Default)]
pub(crate) struct Cse {
    /// The ops that dominate the current one, each under its epoch, or 0 if it needs none.
    known: KnownOps,
    /// Those that are outside the current isolated op.
    floor: KnownScope,
    last_epoch: u32,
    tasks: Vec<Task>,
}

/// What is left to do, innermost last.
enum Task {
    /// Visit this op and those after it in its block. `is_entered` says its regions are done.
    Ops { first: Op, epoch: u32, is_entered: bool },
    /// Visit a block, which is dominated by the first `dominators` of the blocks in `scopes`.
    Blocks { remaining: std::vec::IntoIter<(Block, usize)>, scopes: Vec<Scope> },
    /// Forget the ops of a region that has ended.
    Leave { known: KnownScope, floor: KnownScope },
}

/// A block that dominates the current one.
struct Scope {
    /// How many blocks remain when all that it dominates are done.
    until: usize,
    known: KnownScope,
}

impl Pass for Cse {
    fn run(&mut self, root: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        self.eliminate(ir, root, cx.skips_isolated().then_some(root));
        Ok(())
    }
}

impl Cse {
    /// Leaves alone the contents of the isolated ops that are directly in `skipped_parent`.
    pub(crate) fn eliminate(&mut self, ir: &mut Ir, root: Op, skipped_parent: Option<Op>) {
        self.enter(ir, root);
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Ops { first, epoch, is_entered } => {
                    self.ops(ir, first, epoch, is_entered, skipped_parent)
                }
                Task::Blocks { remaining, scopes } => self.next_block(ir, remaining, scopes),
                Task::Leave { known, floor } => {
                    self.known.truncate(known);
                    self.floor = floor;
                }
            }
        }
    }

    /// Schedules the regions of `op`.
    fn enter(&mut self, ir: &Ir, op: Op) {
        let (known, outer) = (self.known.scope(), self.floor);
        if op.has(ir, Flags::ISOLATED | Flags::UNREGISTERED) {
            self.floor = known;
        }
        self.tasks.push(Task::Leave { known, floor: outer });
        for region in op.regions(ir).rev() {
            self.tasks.push(Task::Leave { known, floor: self.floor });
            match region.single_block(ir) {
                Some(block) => self.schedule(ir, block),
                None if region.is_empty(ir) => {}
                None => {
                    let remaining = DomTree::new(ir, region).preorder().into_iter();
                    self.tasks.push(Task::Blocks { remaining, scopes: Vec::new() });
                }
            }
        }
    }

    fn next_block(
        &mut self,
        ir: &Ir,
        mut remaining: std::vec::IntoIter<(Block, usize)>,
        mut scopes: Vec<Scope>,
    ) {
        while let Some(ended) = scopes.pop_if(|scope| scope.until == remaining.len()) {
            self.known.truncate(ended.known);
        }
        if let Some((block, dominated)) = remaining.next() {
            scopes.push(Scope { until: remaining.len() - dominated, known: self.known.scope() });
            self.tasks.push(Task::Blocks { remaining, scopes });
            self.schedule(ir, block);
        }
    }

    fn schedule(&mut self, ir: &Ir, block: Block) {
        let epoch = self.new_epoch();
        self.tasks.extend(block.first_op(ir).map(|first| Task::Ops {
            first,
            epoch,
            is_entered: false,
        }));
    }

    fn new_epoch(&mut self) -> u32 {
        self.last_epoch += 1;
        self.last_epoch
    }

    fn ops(
        &mut self,
        ir: &mut Ir,
        first: Op,
        mut epoch: u32,
        mut is_entered: bool,
        skipped_parent: Option<Op>,
    ) {
        let mut next = Some(first);
        while let Some(op) = next {
            let is_skipped = || {
                op.has(ir, Flags::SEALED)
                    || op.has(ir, Flags::ISOLATED) && op.parent(ir) == skipped_parent
            };
            if !std::mem::take(&mut is_entered) && op.region_count(ir) > 0 && !is_skipped() {
                self.tasks.push(Task::Ops { first: op, epoch, is_entered: true });
                return self.enter(ir, op);
            }
            next = op.next(ir);
            match op.harmless_effects(ir) {
                None => epoch = self.new_epoch(),
                Some(_) if op.is_dead(ir) => ir.erase_op(op),
                Some(effects @ (Effects::NONE | Effects::READS)) => {
                    let is_bound = effects.reads || op.is_convergent(ir);
                    self.deduplicate(ir, op, if is_bound { epoch } else { 0 })
                }
                Some(_) => {}
            }
        }
    }

    #[inline(always)]
    fn deduplicate(&mut self, ir: &mut Ir, op: Op, epoch: u32) {
        if op.has(ir, Flags::TERMINATOR | Flags::SYMBOL)
            || op.regions(ir).any(|it| it.entry(ir) != it.last_block(ir))
        {
            return;
        }
        let Some(existing) = self.known.find_or_add(ir, op, epoch, self.floor) else { return };
        if existing.location(ir) == Location::UNKNOWN {
            ir.set_location(existing, op.location(ir));
        }
        Builder::before(ir, op).replace_with(op, existing);
    }
}
