//! Running pipelines and patterns.

use std::mem::replace;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Instant;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use tessir::rewrite::{Greedy, GreedyConfig, RegionSimplification};
use tessir::text::PrintOptions;
use tessir::{Instrumentation, Module, Op, PassEvent, PassManager, PassRegistry, Rewriter};

use crate::context::{failure, report};
use crate::hooks::{self, LOST};
use crate::item::Item;
use crate::operation::OperationBase;
use crate::store::{BUSY, Handle, Reader, Slot, Store, catch, lock};
use crate::text;

static PASSES: LazyLock<PassRegistry> = LazyLock::new(tessir::passes::registry);

fn parse(text: &str) -> PyResult<PassManager> {
    PassManager::parse(&PASSES, text)
        .map_err(|error| PyValueError::new_err(error.diagnostics()[0].message.clone()))
}

/// The pipeline with all its options spelled out.
#[pyfunction]
pub fn check_pipeline(text: &str) -> PyResult<String> {
    Ok(parse(text)?.to_string())
}

/// Runs `body` on a valid op, as a job that may change it. If that panics half way, the IR is lost.
fn transform<R: Send>(
    py: Python<'_>,
    op: &Handle<Op>,
    body: impl FnOnce(&mut Module) -> tessir::Result<R> + Send,
) -> PyResult<tessir::Result<R>> {
    let mut has_panicked = false;
    let result = op.edit(py, |ir, op| {
        if ir.is_lent {
            return Err(PyRuntimeError::new_err(BUSY));
        }
        let (context, module) = (&ir.store.context, &mut *ir.module);
        hooks::prepare(context.get(), module, op)?;
        let run = || {
            module.verify().map(|()| catch(|| body(module)).inspect_err(|_| has_panicked = true))
        };
        hooks::job(py, context, run)
    });
    if has_panicked {
        op.store.current().wait(py).slot = Slot::Closed(LOST);
    }
    result?.unwrap_or_else(|invalid| Ok(Err(invalid)))
}

/// One start or end of a pass. Python makes its reports from these.
#[derive(IntoPyObject)]
pub struct Event {
    is_end: bool,
    title: &'static str,
    name: &'static str,
    op: String,
    changed: bool,
    succeeded: bool,
    seconds: f64,
    text: Option<String>,
}

struct Recorder {
    events: Arc<Mutex<Vec<Event>>>,
    start: Instant,
    /// How the op is printed for each event, if it is, and whether with all that is around it.
    printing: Option<(PrintOptions, bool)>,
}

impl Recorder {
    fn record(&self, event: &PassEvent<'_>, is_end: bool, succeeded: bool) {
        let (ir, op, seconds) = (event.ir, event.op, self.start.elapsed().as_secs_f64());
        let text = self.printing.as_ref().map(|(options, is_whole)| {
            let shown = op.ancestors(ir).last().filter(|_| *is_whole).unwrap_or(op);
            String::from_utf8_lossy(&shown.to_text(ir, options)).into_owned()
        });
        let (title, name, op) = (event.pass.title, event.pass.name, op.name(ir).into_owned());
        let changed = event.changed;
        lock(&self.events).push(Event {
            is_end,
            title,
            name,
            op,
            changed,
            succeeded,
            seconds,
            text,
        });
    }
}

impl Instrumentation for Recorder {
    fn before_pass(&self, event: &mut PassEvent<'_>) {
        self.record(event, false, true);
    }

    fn after_pass(&self, event: &mut PassEvent<'_>, succeeded: bool) {
        self.record(event, true, succeeded);
    }
}

/// Runs a pipeline on an op. In the end `observer` gets the events, which have the op's text if
/// there are `printing` options.
#[pyfunction]
pub fn run_pipeline(
    py: Python<'_>,
    op: &OperationBase,
    pipeline: &str,
    verify_each: bool,
    observer: Option<&Bound<'_, PyAny>>,
    printing: Option<(Bound<'_, PyDict>, bool)>,
) -> PyResult<()> {
    let (op, mut manager, events) = (op.handle()?, parse(pipeline)?, Arc::default());
    manager.verify_each = verify_each;
    if observer.is_some() {
        let printing = match printing {
            Some((options, is_whole)) => {
                Some((text::options(&PyTuple::empty(py), Some(&options))?, is_whole))
            }
            None => None,
        };
        manager.keeps_module_whole = true;
        manager.instrument(Recorder {
            events: Arc::clone(&events),
            start: Instant::now(),
            printing,
        });
    }
    let ran = transform(py, op, |module| manager.run(module))?;
    if let Some(observer) = observer {
        let events = std::mem::take(&mut *lock(&events));
        observer.call1((events,))?;
    }
    let context = op.store.context.bind(py);
    report(
        context,
        &ran.map_err(|error| failure(context, "Failure while executing pass pipeline", &error))?,
    )
}

/// Calls a pattern with `op`. It has applied if it has changed anything, whatever it returns.
pub fn rewrite(
    store: Option<&Arc<Store>>,
    pattern: &Py<PyAny>,
    op: Op,
    rewriter: &mut Rewriter<'_>,
) -> Option<()> {
    let before = rewriter.change_count();
    hooks::call(&rewriter.context().clone(), |context| {
        let (py, store) =
            (context.py(), store.cloned().unwrap_or_else(|| hooks::temporary_store(context)));
        let view: Item = Reader { py, store: &store, ir: rewriter }.view(op);
        hooks::lend(py, &store, rewriter, || pattern.call1(py, (view,)))
    });
    (rewriter.change_count() != before).then_some(())
}

/// What a script can set of a [`GreedyConfig`].
#[derive(FromPyObject)]
pub struct Config {
    max_iterations: i64,
    max_num_rewrites: i64,
    use_top_down_traversal: bool,
    enable_folding: bool,
    enable_constant_cse: bool,
    region_simplification_level: usize,
}

/// Applies folds, and the pattern for each op's name, to the ops in `root`. Says whether that ended
/// by itself.
#[pyfunction]
pub fn apply_patterns(
    py: Python<'_>,
    root: &OperationBase,
    patterns: std::collections::HashMap<String, Py<PyAny>>,
    config: Config,
) -> PyResult<bool> {
    use RegionSimplification::{Aggressive, Disabled, Normal};
    let mut driver = Greedy::new(GreedyConfig {
        top_down: config.use_top_down_traversal,
        max_rounds: config.max_iterations.try_into().ok(),
        max_rewrites: config.max_num_rewrites.try_into().ok(),
        regions: [Disabled, Normal, Aggressive][config.region_simplification_level.min(2)],
        gather_constants: config.enable_constant_cse,
        fold: config.enable_folding,
        declared_patterns: false,
        skip_isolated: false,
    });
    let root = root.handle()?;
    let invalid = |error| failure(root.store.context.bind(py), "Verification failed", &error);
    root.job(py, |module| module.verify())?.map_err(invalid)?;

    // The store is closed but not locked, so that each pattern can have the IR back in it.
    let (store, mut state) = root.store.lock_current(py)?;
    let (op, mut module) = match &state.slot {
        Slot::Owned(ir) => {
            (Reader { py, store, ir }.resolve(root)?, replace(&mut state.slot, Slot::Closed(BUSY)))
        }
        other => return Err(other.refusal()),
    };
    drop(state);
    let own = store.clone();
    driver.patterns.add_general(move |op: Op, rewriter| {
        rewrite(Some(&own), patterns.get(&*op.name(rewriter))?, op, rewriter)
    });
    let mut has_ended = false;
    let converged = hooks::job(py, &store.context, || {
        let Slot::Owned(ir) = &mut module else { unreachable!("it was just matched") };
        let converged = driver.run(ir, op);
        has_ended = true;
        converged
    });
    store.wait(py).slot = if has_ended { module } else { Slot::Closed(LOST) };
    converged
}
