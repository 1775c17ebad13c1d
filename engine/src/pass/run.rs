//! Running a pipeline.

use std::sync::Arc;

use hashbrown::HashMap;

use super::context::Deferred;
use super::pipeline::{ANY, Scheduled, Step};
use super::{Pass, PassContext, PassEvent, PassManager, Siblings};
use crate::analysis::Analyses;
use crate::depth::recurse;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::ir::{Ir, Module, Op};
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
        let mut worker =
            Worker { manager: self, scratch: &mut scratch, output: &mut output, depth: 0 };
        let mut ran = Ok(());
        let mut analyses = Analyses::new(root);
        for steps in groups(&self.steps) {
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

impl Scratch {
    /// What a pass has attached to one arena's entities is of no use in the next.
    fn start_arena(&mut self) {
        self.passes.clear();
    }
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
    scratch: &'a mut Scratch,
    pub output: &'a mut Output,
    depth: u32,
}

/// What came of running on the op at some position, if there is anything to tell.
type Outcome = (usize, Output, Result);

fn is_divisible(step: &Step) -> bool {
    matches!(step, Step::Pass(pass) if pass.def.is_divisible)
}

/// Each step alone, but consecutive divisible passes together.
fn groups(steps: &[Step]) -> impl Iterator<Item = &[Step]> {
    steps.chunk_by(|a, b| is_divisible(a) && is_divisible(b))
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
        let is_divided = is_divisible(&steps[0])
            && !self.manager.keeps_module_whole
            && op.has(ir, Flags::SYMBOL_TABLE)
            && ir.arena(op.arena_number()).is_host();
        let nested = match steps {
            [Step::Nested(nested)] => Some((&*nested.anchor, &*nested.steps)),
            _ => is_divided.then_some((ANY, steps)),
        };
        if let Some((anchor, steps)) = nested {
            let children: Vec<Op> = op.regions(ir).flat_map(|region| region.ops(ir)).collect();
            let (before, headers) = (ir.change_count(), ir.header_change_count());
            let users = self.run_on_each(ir, op, &children, anchor, steps)?;
            if self.manager.verify_each && ir.change_count() != before {
                // Other ops can refer to the symbols in a nested table, as `@outer::@inner`.
                let has_no_tables =
                    ir.op_def(anchor).is_some_and(|it| !it.has(Flags::SYMBOL_TABLE))
                        || children.iter().all(|child| {
                            !ir.contains(*child) || !child.has(ir, Flags::SYMBOL_TABLE)
                        });
                let users = users.filter(|_| has_no_tables && ir.header_change_count() == headers);
                let doubtful =
                    users.map(|it| it.into_iter().filter(|&it| ir.contains(it)).collect());
                let users = self.scratch.verifier.verify_around_isolated(ir, op, doubtful)?;
                self.output.symbol_users.extend(users);
            }
        }
        passes(steps)
            .try_for_each(|pass| self.run_pass(ir, op, pass, analyses, siblings, is_divided))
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

        let (manager, before) = (self.manager, ir.change_count());
        for hooks in &manager.instrumentations {
            hooks.before_pass(&mut PassEvent {
                pass: pass.def,
                step: pass.id,
                op,
                ir,
                changed: false,
                log: &mut self.output.log,
            });
        }
        let worker =
            Worker { manager, scratch: self.scratch, output: self.output, depth: self.depth };
        analyses.drop_expired(ir);
        let cx = &mut PassContext { op, worker, analyses, siblings, skips_isolated };
        let mut ran = instance.run(op, ir, cx);
        self.scratch.passes[slot].1 = Some(instance);

        let changed = ir.change_count() != before;
        if ran.is_ok() && changed && manager.verify_each {
            let (verifier, users) = (&mut self.scratch.verifier, &mut self.output.symbol_users);
            ran = if skips_isolated {
                verifier.verify_around_isolated(ir, op, None).map(|own| users.extend(own))
            } else {
                verifier.verify(ir, op).map(|own| users.extend(own))
            };
        }
        for hooks in manager.instrumentations.iter().rev() {
            let log = &mut self.output.log;
            let mut event = PassEvent { pass: pass.def, step: pass.id, op, ir, changed, log };
            hooks.after_pass(&mut event, ran.is_ok());
        }
        ran
    }

    /// Runs `steps` on those of `ops` that suit `anchor`. Each arena that holds whole ones is a task.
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
        let (mut lent, mut kept) = (Vec::<(u32, Vec<(usize, Op)>)>::new(), Vec::new());
        let (mut jobs, mut positions) = (HashMap::new(), 0..);
        for run in ops.chunk_by(|a, b| a.arena_number() == b.arena_number()) {
            let list = if ir.can_lend(run[0], parent) && !self.manager.keeps_module_whole {
                let job = *jobs.entry(run[0].arena_number()).or_insert_with_key(|&arena| {
                    lent.push((arena, Vec::new()));
                    lent.len() - 1
                });
                &mut lent[job].1
            } else {
                &mut kept
            };
            list.extend(run.iter().zip(&mut positions).map(|(&op, position)| (position, op)));
        }

        let (manager, depth) = (self.manager, self.depth + 1);
        let job = Job { manager, anchor, steps, siblings: siblings.as_ref(), depth };
        let mut outcomes = recurse(depth, || job.run(ir, self.scratch, kept));
        let run_lent = |ir: &mut Ir, scratch: &mut Scratch, ops: Vec<_>| {
            scratch.start_arena();
            job.run(ir, scratch, ops)
        };
        if !lent.is_empty() {
            outcomes.extend(ir.lend(lent, run_lent).into_iter().flatten());
        }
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
    anchor: &'a str,
    steps: &'a [Step],
    siblings: Option<&'a Siblings>,
    depth: u32,
}

impl Job<'_> {
    fn run(
        &self,
        ir: &mut Ir,
        scratch: &mut Scratch,
        ops: impl IntoIterator<Item = (usize, Op)>,
    ) -> Vec<Outcome> {
        let run = |(position, op): (usize, Op)| {
            let suits = suits(ir, op, self.anchor, self.steps);
            let (mut output, mut analyses) = (suits.then(Output::default)?, Analyses::new(op));
            let mut worker =
                Worker { manager: self.manager, scratch, output: &mut output, depth: self.depth };
            let ran = groups(self.steps)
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
