//! Pipelines: which passes run on which ops, built by calls or read from text.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::options::split_outside_brackets;
use super::{Instrumentation, Pass, PassDef, PassOptions, PassRegistry};
use crate::diagnostic::{Error, Result};

const MAX_PIPELINE_DEPTH: u32 = 64;

/// The anchor of a pipeline that runs on every op that its passes can run on.
pub(super) const ANY: &str = "any";

/// Passes to run in order on one kind of op, and pipelines for the ops directly in that.
#[derive(Clone)]
pub struct Pipeline {
    pub(super) anchor: String,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone)]
pub(super) enum Step {
    Pass(Scheduled),
    Nested(Pipeline),
}

#[derive(Clone)]
pub(super) struct Scheduled {
    pub id: StepId,
    pub def: &'static PassDef,
    options: PassOptions,
    pub create: Arc<dyn Fn() -> Result<Box<dyn Pass>> + Send + Sync>,
}

/// Tells one place of a pass in a pipeline from any other.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct StepId(usize);

/// A step of a [`Pipeline`].
pub enum PipelineStep<'a> {
    /// A pass, with the id that its [events](super::PassEvent) have.
    Pass(&'static PassDef, StepId),
    /// A pipeline for the ops directly in this pipeline's op.
    Nested(&'a Pipeline),
}

impl StepId {
    fn new() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Pipeline {
    /// An empty pipeline for the op with this name, or for `any`.
    pub fn new(anchor: &str) -> Self {
        Self { anchor: anchor.into(), steps: Vec::new() }
    }

    /// The name of the op that the pipeline runs on, or `any`.
    pub fn anchor(&self) -> &str {
        &self.anchor
    }

    /// Whether the pipeline has no steps.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The steps, in order.
    pub fn steps(&self) -> impl Iterator<Item = PipelineStep<'_>> {
        self.steps.iter().map(|step| match step {
            Step::Pass(pass) => PipelineStep::Pass(pass.def, pass.id),
            Step::Nested(pipeline) => PipelineStep::Nested(pipeline),
        })
    }

    /// Adds a pass with options written `name=value name=value`. A pass for another kind of op
    /// goes into a nested pipeline.
    pub fn add(&mut self, def: &'static PassDef, options: &str) -> Result<&mut Self> {
        self.add_with(def, PassOptions::parse(def, options)?)
    }

    fn add_with(&mut self, def: &'static PassDef, options: PassOptions) -> Result<&mut Self> {
        (def.create)(&options)?;
        let own = options.clone();
        let create = Arc::new(move || (def.create)(&own));
        Ok(self.schedule(Scheduled { id: StepId::new(), def, options, create }))
    }

    /// Adds a pass that is set up in code. Each worker gets a clone of it.
    pub fn add_instance(
        &mut self,
        def: &'static PassDef,
        pass: impl Pass + Clone + Sync + 'static,
    ) -> &mut Self {
        let options = PassOptions::parse(def, "").expect("no options are valid options");
        self.schedule(Scheduled {
            id: StepId::new(),
            def,
            options,
            create: Arc::new(move || Ok(Box::new(pass.clone()))),
        })
    }

    /// Like [`add`](Self::add), by the pass's name.
    pub fn add_pass_named(&mut self, registry: &PassRegistry, name: &str, options: &str) -> Result {
        let def = registry.require(name)?;
        let mut options = PassOptions::parse(def, options)?;
        options.registry = Some(registry.clone());
        self.add_with(def, options).map(|_| ())
    }

    fn schedule(&mut self, pass: Scheduled) -> &mut Self {
        match pass.def.anchor {
            Some(anchor) if self.anchor != anchor && self.anchor != ANY => {
                _ = self.nest(anchor).schedule(pass)
            }
            _ => self.steps.push(Step::Pass(pass)),
        }
        self
    }

    /// The pipeline that runs next on each op named `anchor` directly in this pipeline's op.
    pub fn nest(&mut self, anchor: &str) -> &mut Pipeline {
        // Running two pipelines in a row as one keeps each function in cache.
        if !matches!(self.steps.last(), Some(Step::Nested(last)) if last.anchor == anchor && anchor != ANY)
        {
            self.steps.push(Step::Nested(Self::new(anchor)));
        }
        match self.steps.last_mut() {
            Some(Step::Nested(nested)) => nested,
            _ => unreachable!("the last step is a nested pipeline"),
        }
    }

    /// Reads `anchor(pass, pass{options}, anchor(..))`.
    pub fn parse(registry: &PassRegistry, text: &str) -> Result<Self> {
        let (anchor, steps) = text.trim().split_once('(').and_then(|(anchor, rest)| Some((anchor, rest.strip_suffix(')')?))).ok_or_else(|| {
            Error::unlocated(
                "expected pass pipeline to be wrapped with the anchor operation type, e.g. 'builtin.module(...)'",
            )
        })?;
        let mut pipeline = Self::new(anchor.trim());
        pipeline.add_steps(registry, steps)?;
        Ok(pipeline)
    }

    /// Adds the steps in `pass, pass{options}, anchor(..)`.
    pub fn add_steps(&mut self, registry: &PassRegistry, text: &str) -> Result {
        self.add_steps_at(registry, text, 0)
    }

    fn add_steps_at(&mut self, registry: &PassRegistry, mut text: &str, depth: u32) -> Result {
        let invalid = |problem: &str, at: &str| {
            Error::unlocated(format!("{problem} in the pass pipeline, at '{at}'"))
        };
        while !text.trim().is_empty() {
            let (step, rest) = split_outside_brackets(text, |c| c == ',');
            let step = step.trim();
            let (name, tail) = step.split_at(step.find(['(', ')', '{', '}']).unwrap_or(step.len()));
            let between = |open, close| tail.strip_prefix(open)?.strip_suffix(close);
            match (between('(', ')'), between('{', '}')) {
                (Some(_), _) if depth == MAX_PIPELINE_DEPTH => {
                    return Err(invalid("too much nesting", name));
                }
                (Some(steps), _) => {
                    self.nest(name.trim()).add_steps_at(registry, steps, depth + 1)?
                }
                (_, None) if !tail.is_empty() => return Err(invalid("unbalanced brackets", step)),
                (_, options) => {
                    self.add_pass_named(registry, name.trim(), options.unwrap_or_default())?
                }
            }
            text = rest.strip_prefix(',').unwrap_or(rest);
        }
        Ok(())
    }
}

/// The text that [`Pipeline::parse`] reads.
impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |step: &Step| match step {
            Step::Pass(pass) => format!("{}{}", pass.def.name, pass.options),
            Step::Nested(pipeline) => pipeline.to_string(),
        };
        write!(f, "{}({})", self.anchor, self.steps.iter().map(text).collect::<Vec<_>>().join(","))
    }
}

/// Runs a [`Pipeline`], to which it dereferences, on modules that are valid. [`PassDef`] has an
/// example.
pub struct PassManager {
    pipeline: Pipeline,
    /// Verify an op after each pass that changes it. On by default.
    pub verify_each: bool,
    /// Run on one op at a time, so that instrumentation can read the whole module. Off by default.
    pub keeps_module_whole: bool,
    pub(super) instrumentations: Vec<Box<dyn Instrumentation>>,
    pub(super) log: Box<Log>,
}

type Log = dyn Fn(&[u8]) + Send + Sync;

impl PassManager {
    /// A pass manager without passes, for a `builtin.module`.
    pub fn new() -> Self {
        Pipeline::new("builtin.module").into()
    }

    /// A pass manager for the pipeline that [`Pipeline::parse`] reads.
    pub fn parse(registry: &PassRegistry, text: &str) -> Result<Self> {
        Pipeline::parse(registry, text).map(Self::from)
    }

    /// Adds hooks around each run of a pass.
    pub fn instrument(&mut self, instrumentation: impl Instrumentation + 'static) {
        self.instrumentations.push(Box::new(instrumentation));
    }

    /// Sets what gets the text that instrumentation writes to [`PassEvent::log`](super::PassEvent).
    pub fn on_log(&mut self, log: impl Fn(&[u8]) + Send + Sync + 'static) {
        self.log = Box::new(log);
    }
}

impl From<Pipeline> for PassManager {
    fn from(pipeline: Pipeline) -> Self {
        Self {
            pipeline,
            verify_each: true,
            keeps_module_whole: false,
            instrumentations: Vec::new(),
            log: Box::new(|_| {}),
        }
    }
}

impl Default for PassManager {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for PassManager {
    type Target = Pipeline;

    fn deref(&self) -> &Pipeline {
        &self.pipeline
    }
}

impl DerefMut for PassManager {
    fn deref_mut(&mut self) -> &mut Pipeline {
        &mut self.pipeline
    }
}

impl fmt::Display for PassManager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pipeline.fmt(f)
    }
}
