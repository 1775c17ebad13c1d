//! Running a pipeline.

use std::sync::Arc;

use super::context::Deferred;
use super::pipeline::{ANY, Scheduled, Step};
use super::{Instrumentation, Pass, PassContext, PassEvent, PassManager, Siblings};
use crate::analysis::Analyses;
use crate::depth::recurse;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::ir::{Block, Ir, Module, Op, Share};
use crate::ops::Flags;
use crate::verify::Verifier;

impl PassManager {
    /// Runs the pipeline on a valid module, and returns its warnings and remarks.
    ///
    /// A pass that fails on one function does not stop the others, so the error has all faults.
    pub fn run(&self, module: &mut Module) -> Result<Vec<Diagnostic>> {
        let (root, anchor) = (module.root(), self.anchor());
        if anchor != ANY && root.name(module) != anchor && !self.steps.is_empty() {
            let message =
                format!("can't run '{anchor}' pass manager on '{}' op", root.name(module));
            return Err(Error::new(module, root.location(module), message));
        }
        module.shared_resources = Some(Arc::new(module.resources.clone()));
        let (mut scratch, mut output) = (Scratch::default(), Output::default());
        let mut worker = Worker {
            manager: self,
            observers: &self.instrumentations,
            scratch: &mut scratch,
            output: &mut output,
            depth: 0,
        };
        let mut ran = Ok(());
        let mut analyses = Analyses::new(root);
        for steps in groups(&self.steps, &self.instrumentations) {
            ran = worker.run_group(module, root, steps, &mut analyses, None);
            (self.log)(&std::mem::take(&mut worker.output.log));
            if ran.is_err() {
                break;
            }
        }
        let ran = ran
            .and_then(|()| output.deferred.drain(..).try_for_each(|change| change(module, root)));
        if let Some(release) = module.release {
            output.diagnostics.iter_mut().for_each(|diagnostic| release.respell(diagnostic));
        }
        match ran.map_err(|error| error.respelled(module.release)) {
            Ok(()) => Ok(output.diagnostics),
            Err(error) => Err(output
                .diagnostics
                .into_iter()
                .rfold(error, |rest, it| Error::from(it).and(rest))),
        }
    }
}

/// What one worker keeps from one op to the next.
#[derive(Default)]
pub(super) struct Scratch {
    /// Its instances of passes, each with the step that it is for.
    passes: Vec<(Scheduled, Option<Box<dyn Pass>>)>,
    verifier: Verifier,
}

/// What passes have produced besides IR.
#[derive(Default)]
pub(super) struct Output {
    pub diagnostics: Vec<Diagnostic>,
    pub deferred: Vec<Deferred>,
    log: Vec<u8>,
    /// The ops in what has changed that use symbols of the table around it. Some may be erased.
    symbol_users: Vec<Op>,
}

impl Output {
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
            && self.deferred.is_empty()
            && self.log.is_empty()
            && self.symbol_users.is_empty()
    }
}

pub(super) struct Worker<'a> {
    manager: &'a PassManager,
    /// The manager's instrumentation, or none within a divided pass, which it sees as one run.
    observers: &'a Observers,
    scratch: &'a mut Scratch,
    pub output: &'a mut Output,
    depth: u32,
}

type Observers = [Box<dyn Instrumentation>];

/// What came of running on the op at some position, if there is anything to tell.
type Outcome = (usize, Output, Result);

fn is_divisible(step: &Step) -> bool {
    matches!(step, Step::Pass(pass) if pass.def.is_divisible)
}

/// Each step alone, but consecutive divisible passes together if no one looks in between.
fn groups<'s>(
    steps: &'s [Step],
    observers: &Observers,
) -> impl Iterator<Item = &'s [Step]> + use<'s> {
    let can_join = observers.is_empty();
    steps.chunk_by(move |a, b| can_join && is_divisible(a) && is_divisible(b))
}

fn passes(steps: &[Step]) -> impl Iterator<Item = &Scheduled> {
    steps.iter().filter_map(|step| if let Step::Pass(pass) = step { Some(pass) } else { None })
}

impl Worker<'_> {
    fn run_group(
        &mut self,
        ir: &mut Ir,
        op: Op,
        steps: &[Step],
        analyses: &mut Analyses,
        siblings: Option<&Siblings>,
    ) -> Result {
        let first = match &steps[0] {
            Step::Nested(nested) => return self.run_nested(ir, op, &nested.anchor, &nested.steps),
            Step::Pass(pass) => pass,
        };
        check_schedulable(ir, op, first)?;
        let (observers, before) = (self.observers, ir.change_count());
        let (pass, step) = (first.def, first.id);
        for observer in observers {
            let log = &mut self.output.log;
            observer.before_pass(&mut PassEvent { pass, step, op, ir, changed: false, log });
        }

        // Dividing a module of any size gives each function the same result at any size.
        let is_divided = first.def.is_divisible && op.has(ir, Flags::SYMBOL_TABLE);
        let mut ran = Ok(());
        if is_divided {
            self.observers = &[];
            ran = self.run_nested(ir, op, ANY, steps);
            self.observers = observers;
        }
        let mut run = |pass| self.run_pass(ir, op, pass, analyses, siblings, is_divided);
        let ran = ran.and_then(|()| passes(steps).try_for_each(&mut run));

        for observer in observers.iter().rev() {
            let (log, changed) = (&mut self.output.log, ir.change_count() != before);
            observer.after_pass(&mut PassEvent { pass, step, op, ir, changed, log }, ran.is_ok());
        }
        ran
    }

    /// Runs `steps` on the ops directly in `op` that suit `anchor`, and verifies the rest of `op`.
    fn run_nested(&mut self, ir: &mut Ir, op: Op, anchor: &str, steps: &[Step]) -> Result {
        let children: Vec<Op> = op.regions(ir).flat_map(|region| region.ops(ir)).collect();
        let (before, headers) = (ir.change_count(), ir.header_change_count());
        let users = self.run_on_each(ir, op, &children, anchor, steps)?;
        if !self.manager.verify_each || ir.change_count() == before {
            return Ok(());
        }
        // Other ops can refer to the symbols in a nested table, as `@outer::@inner`.
        let has_no_tables = ir.op_def(anchor).is_some_and(|it| !it.has(Flags::SYMBOL_TABLE))
            || children
                .iter()
                .all(|child| !ir.contains(*child) || !child.has(ir, Flags::SYMBOL_TABLE));
        let users = users.filter(|_| has_no_tables && ir.header_change_count() == headers);
        let doubtful = users.map(|it| it.into_iter().filter(|&it| ir.contains(it)).collect());
        let users = self.scratch.verifier.verify_around_isolated(ir, op, doubtful)?;
        self.output.symbol_users.extend(users);
        Ok(())
    }

    fn run_pass(
        &mut self,
        ir: &mut Ir,
        op: Op,
        pass: &Scheduled,
        analyses: &mut Analyses,
        siblings: Option<&Siblings>,
        skips_isolated: bool,
    ) -> Result {
        check_schedulable(ir, op, pass)?;
        let known =
            self.scratch.passes.iter().position(|it| Arc::ptr_eq(&it.0.create, &pass.create));
        let slot = known.unwrap_or_else(|| {
            self.scratch.passes.push((pass.clone(), None));
            self.scratch.passes.len() - 1
        });
        let mut instance =
            self.scratch.passes[slot].1.take().map_or_else(|| (pass.create)(), Ok)?;

        let Self { manager, observers, depth, .. } = *self;
        let before = ir.change_count();
        let worker =
            Worker { manager, observers, scratch: self.scratch, output: self.output, depth };
        analyses.drop_expired(ir);
        let ran = instance.run(
            op,
            ir,
            &mut PassContext { op, worker, analyses, siblings, skips_isolated },
        );
        self.scratch.passes[slot].1 = Some(instance);
        if ran.is_err() || ir.change_count() == before || !manager.verify_each {
            return ran;
        }
        let (verifier, users) = (&mut self.scratch.verifier, &mut self.output.symbol_users);
        match skips_isolated {
            true => users.extend(verifier.verify_around_isolated(ir, op, None)?),
            false => users.extend(verifier.verify(ir, op)?),
        }
        Ok(())
    }

    /// Runs `steps` on those of `ops` that suit `anchor`.
    /// Returns the uses of symbols in those that have changed, unless `parent` has too.
    pub fn run_on_each(
        &mut self,
        ir: &mut Ir,
        parent: Op,
        ops: &[Op],
        anchor: &str,
        steps: &[Step],
    ) -> Result<Option<Vec<Op>>> {
        let siblings =
            passes(steps).any(|pass| pass.def.reads_siblings).then(|| Siblings::new(ir, parent));
        let Self { manager, observers, .. } = *self;
        let job = Job {
            manager,
            observers,
            anchor,
            steps,
            siblings: siblings.as_ref(),
            depth: self.depth + 1,
        };
        let blocks: Vec<Block> = parent.regions(ir).flat_map(|region| region.blocks(ir)).collect();
        let mut outcomes = recurse(job.depth, || match manager.keeps_module_whole {
            true => job.run(ir, self.scratch, ops.iter().copied().enumerate().collect()),
            false => {
                let run = |ir: &mut Ir, scratch: &mut Scratch, share| job.run(ir, scratch, share);
                ir.change_shares(&blocks, ops, self.scratch, run).into_iter().flatten().collect()
            }
        });
        outcomes.sort_unstable_by_key(|outcome| outcome.0);
        let (mut users, mut has_changed_parent) = (Vec::new(), false);
        let ran = Error::collect(outcomes.into_iter().map(|(_, mut output, ran)| {
            users.append(&mut output.symbol_users);
            has_changed_parent |= !output.deferred.is_empty();
            self.output.diagnostics.append(&mut output.diagnostics);
            self.output.log.append(&mut output.log);
            ran.and_then(|()| output.deferred.into_iter().try_for_each(|change| change(ir, parent)))
        }));
        ran.map(|()| (!has_changed_parent).then_some(users))
    }
}

/// A nested pipeline that is being run.
struct Job<'a> {
    manager: &'a PassManager,
    observers: &'a Observers,
    anchor: &'a str,
    steps: &'a [Step],
    siblings: Option<&'a Siblings>,
    depth: u32,
}

impl Job<'_> {
    fn run(&self, ir: &mut Ir, scratch: &mut Scratch, ops: Share) -> Vec<Outcome> {
        let run = |(position, op): (usize, Op)| {
            let suits = suits(ir, op, self.anchor, self.steps);
            let (mut output, mut analyses) = (suits.then(Output::default)?, Analyses::new(op));
            let Self { manager, observers, depth, .. } = *self;
            let mut worker = Worker { manager, observers, scratch, output: &mut output, depth };
            let ran = groups(self.steps, observers)
                .try_for_each(|it| worker.run_group(ir, op, it, &mut analyses, self.siblings));
            (ran.is_err() || !output.is_empty()).then_some((position, output, ran))
        };
        ops.into_iter().filter_map(run).collect()
    }
}

/// Whether a nested pipeline runs on `op`.
fn suits(ir: &Ir, op: Op, anchor: &str, steps: &[Step]) -> bool {
    match anchor {
        ANY => op.has(ir, Flags::ISOLATED) && passes(steps).all(|it| is_schedulable(ir, op, it)),
        _ if op.has(ir, Flags::UNREGISTERED) => op.name(ir) == anchor,
        _ => op.def(ir).name == anchor,
    }
}

fn is_schedulable(ir: &Ir, op: Op, pass: &Scheduled) -> bool {
    op.has(ir, Flags::ISOLATED) && pass.def.anchor.is_none_or(|anchor| anchor == op.def(ir).name)
}

fn check_schedulable(ir: &Ir, op: Op, pass: &Scheduled) -> Result {
    let what = match () {
        () if is_schedulable(ir, op, pass) => return Ok(()),
        () if op.has(ir, Flags::UNREGISTERED) => "an unregistered operation",
        () if op.has(ir, Flags::ISOLATED) => "an unsupported operation",
        () => "an operation not marked as 'IsolatedFromAbove'",
    };
    Err(op.error(ir, format_args!("trying to schedule a pass on {what}")))
}
