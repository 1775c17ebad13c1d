//! What a running pass can ask of the pass manager.

use super::Pipeline;
use super::run::Worker;
use crate::analysis::{Analyses, Analysis, SymbolTable};
use crate::attributes::IntoName;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Ir, Module, Op, OpState};
use crate::ops::Flags;

/// A copy of the symbols beside an op, as they were before its pipeline began, without their bodies.
pub struct Siblings {
    outline: Module,
    table: SymbolTable,
}

impl Siblings {
    pub(super) fn new(ir: &Ir, parent: Op) -> Self {
        let mut outline = Module::new(ir);
        let mut builder = outline.builder();
        for op in parent.regions(ir).flat_map(|region| region.ops(ir)) {
            if op.symbol_name(ir).is_some() {
                let mut state = OpState::of(ir, op);
                state.operands.clear();
                state.successors.clear();
                builder.create(&state);
            }
        }
        Self { table: SymbolTable::new(&outline, outline.root()), outline }
    }

    /// The copy of the symbol with this name, and the IR to read it from.
    pub fn get(&self, name: impl IntoName) -> Option<(Op, &Ir)> {
        Some((self.table.lookup(&self.outline, name)?, &self.outline))
    }
}

/// A change to the op around a pass's op, which it is given.
pub(super) type Deferred = Box<dyn FnOnce(&mut Ir, Op) -> Result + Send>;

/// What a running pass can ask of the pass manager.
pub struct PassContext<'a> {
    pub(super) op: Op,
    pub(super) worker: Worker<'a>,
    pub(super) analyses: &'a mut Analyses,
    pub(super) siblings: Option<&'a Siblings>,
    pub(super) skips_isolated: bool,
}

impl<'a> PassContext<'a> {
    /// The analyses of the pass's op, from which several can be held at once.
    pub fn analyses(&mut self) -> &mut Analyses {
        self.analyses
    }

    /// One analysis of the pass's op, computed again only if the IR has changed since.
    pub fn analysis<A: Analysis>(&mut self, ir: &Ir) -> &mut A {
        self.analyses.get_mut(ir)
    }

    /// Says that this pass's changes so far have left the analysis right. See
    /// [`Analyses::preserve`].
    pub fn preserve<A: Analysis>(&mut self, ir: &Ir) {
        self.analyses.preserve::<A>(ir);
    }

    /// Reports a warning or a remark. To fail, return an error.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.worker.output.diagnostics.push(diagnostic);
    }

    /// For a [divisible](super::PassDef::is_divisible) pass: whether it has been run on the isolated
    /// ops directly in this one already, and must now leave their contents alone.
    pub fn skips_isolated(&self) -> bool {
        self.skips_isolated
    }

    /// The ops nested in the pass's op, in the order of the text, without those that it must
    /// [leave alone](Self::skips_isolated).
    pub fn walk<'i>(&self, ir: &'i Ir) -> impl Iterator<Item = Op> + use<'i> {
        let (mut walk, skipped_parent) = (self.op.walk(ir), self.skips_isolated.then_some(self.op));
        std::iter::from_fn(move || {
            let op = walk.next()?;
            if op.has(ir, Flags::ISOLATED) && op.parent(ir) == skipped_parent {
                walk.skip_regions();
            }
            Some(op)
        })
    }

    /// The symbols beside the pass's op, if it declares [`reads_siblings`](super::PassDef) and is
    /// in a nested pipeline. The real ones are being changed by other workers.
    pub fn siblings(&self) -> Option<&'a Siblings> {
        self.siblings
    }

    /// Queues a change to the op around the pass's op, such as a new symbol. Changes are made in
    /// the order of the text, once the nested pipeline has run on every op.
    pub fn defer(&mut self, change: impl FnOnce(&mut Ir, Op) -> Result + Send + 'static) {
        self.worker.output.deferred.push(Box::new(change));
    }

    /// Runs a pipeline on each of `ops`, which are isolated and directly in `parent`, in parallel.
    pub fn run_on_each(
        &mut self,
        ir: &mut Ir,
        parent: Op,
        ops: &[Op],
        pipeline: &Pipeline,
    ) -> Result {
        self.worker.run_on_each(ir, parent, ops, &pipeline.anchor, &pipeline.steps).map(|_| ())
    }
}
