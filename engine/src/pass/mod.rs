//! Passes, and the pass manager that runs them in parallel.
//!
//! A pass runs on an isolated op. The pass manager gives each worker one arena of functions at a
//! time, and runs all of a nested pipeline on a function, with the verifier after each pass that
//! changed it, while that function is in cache. Results, diagnostics and logs come out in the order
//! of the text, whatever the number of threads.

mod context;
mod instrumentation;
mod options;
mod pipeline;
mod run;

pub use crate::analysis::Analysis;
pub use context::{PassContext, Siblings};
pub use instrumentation::{Instrumentation, PassEvent};
pub use options::{PassOption, PassOptions};
pub use pipeline::{PassManager, Pipeline, PipelineStep, StepId};

use crate::diagnostic::{Error, Result};
use crate::ir::{Ir, Op};
use crate::suggestion::suggestion;

/// A transformation. Each worker has an instance of its own, so one can keep scratch space from
/// one function to the next. A function with the signature of `run` is a pass too.
pub trait Pass: Send {
    /// Transforms `op`. It may change the op's attributes and anything in its regions, and may
    /// read the ops that it is nested in.
    fn run(&mut self, op: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result;
}

impl<F: FnMut(Op, &mut Ir, &mut PassContext<'_>) -> Result + Send> Pass for F {
    fn run(&mut self, op: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        self(op, ir, cx)
    }
}

/// The declaration of a pass, kept in a `static`.
///
/// ```
/// use tessir_engine::*;
///
/// static MARK: PassDef = PassDef::new("mark", "Mark each module", |_| Ok(Box::new(mark)));
///
/// fn mark(op: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
///     ir.set_attr(op, "my.mark", Attr::UNIT);
///     Ok(())
/// }
///
/// let mut module = Module::parse(&Context::new(), b"module {}  module {}", &Default::default())?;
/// let mut manager = PassManager::new();
/// manager.nest("builtin.module").add(&MARK, "")?;
/// manager.run(&mut module)?;
/// assert_eq!(module.to_string().matches("my.mark").count(), 2);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub struct PassDef {
    /// Its name in pipelines and as a flag, such as `cse`.
    pub name: &'static str,
    /// Its name in reports, such as `CSE`.
    pub title: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// Makes an instance, or fails if an option's value is wrong.
    pub create: fn(&PassOptions) -> Result<Box<dyn Pass>>,
    /// The options that it takes.
    pub options: &'static [PassOption],
    /// The name of the one kind of op that it runs on, if it does not run on any.
    pub anchor: Option<&'static str>,
    /// Whether running it on a module is the same as running it on each isolated op there and then
    /// on the rest. If so it is always run that way, in parallel; see [`PassContext::skips_isolated`].
    pub is_divisible: bool,
    /// Whether it needs [`PassContext::siblings`].
    pub reads_siblings: bool,
}

crate::compare_by_address!(PassDef);

impl PassDef {
    /// A pass without options that runs on any isolated op.
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        create: fn(&PassOptions) -> Result<Box<dyn Pass>>,
    ) -> Self {
        Self {
            name,
            title: name,
            summary,
            create,
            options: &[],
            anchor: None,
            is_divisible: false,
            reads_siblings: false,
        }
    }
}

/// The passes that a pipeline can name.
#[derive(Clone, Default)]
pub struct PassRegistry {
    passes: Vec<&'static PassDef>,
}

impl PassRegistry {
    /// Adds a pass, in place of any with the same name.
    pub fn add(&mut self, pass: &'static PassDef) {
        match self.passes.binary_search_by_key(&pass.name, |known| known.name) {
            Ok(at) => self.passes[at] = pass,
            Err(at) => self.passes.insert(at, pass),
        }
    }

    /// The pass with this name.
    pub fn get(&self, name: &str) -> Option<&'static PassDef> {
        self.iter().find(|pass| pass.name == name)
    }

    /// Like [`get`](Self::get), with an error that suggests a similar name.
    pub fn require(&self, name: &str) -> Result<&'static PassDef> {
        self.get(name).ok_or_else(|| {
            let hint = suggestion(name, self.iter().map(|pass| pass.name));
            let problem = "does not refer to a registered pass or pass pipeline";
            Error::unlocated(format!("'{name}' {problem}{hint}"))
        })
    }

    /// The passes, ordered by name.
    pub fn iter(&self) -> impl Iterator<Item = &'static PassDef> {
        self.passes.iter().copied()
    }
}

impl FromIterator<&'static PassDef> for PassRegistry {
    fn from_iter<I: IntoIterator<Item = &'static PassDef>>(passes: I) -> Self {
        let mut registry = Self::default();
        passes.into_iter().for_each(|pass| registry.add(pass));
        registry
    }
}
