//! Jobs, which run the engine without the GIL, and hooks, by which a job calls Python.
//!
//! A hook is given a reference to IR, which no Python object can keep. So the IR is put in a store
//! for the time of the call, and handles that outlive it find the store closed.

use std::cell::Cell;
use std::mem::{replace, swap};
use std::sync::{Arc, Mutex};

use pyo3::exceptions::{PyRecursionError, PyValueError};
use pyo3::prelude::*;
use tessir::{Context, Ir, Module, Op};

use crate::context::PyContext;
use crate::store::{Handle, Reader, Slot, Store, catch, lock};

/// How many hooks can be open on one thread. Each has a job's frames on the stack.
const MAX_DEPTH: u32 = 8;
const EXPIRED: &str = "the IR that a hook was given cannot be used after the hook has returned";
pub const LOST: &str = "the IR was lost when a pass failed on it";

thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });
scoped_tls::scoped_thread_local!(pub static SHOWN: Ir);

/// The jobs that are running, where a hook finds the Python object of its context.
static JOBS: Mutex<Vec<Arc<Job>>> = Mutex::new(Vec::new());

struct Job {
    context: Py<PyContext>,
    /// The first exception of a hook.
    raised: Mutex<Option<PyErr>>,
    thread: std::thread::ThreadId,
}

/// Whether this thread is in a hook.
pub fn is_running() -> bool {
    DEPTH.get() > 0
}

/// Whether the innermost hook on this thread reads the IR at this address.
pub fn is_shown(address: usize) -> bool {
    SHOWN.is_set() && SHOWN.with(|ir| std::ptr::from_ref(ir).addr() == address)
}

/// Runs `body` without the GIL. It fails with the first exception of a hook.
pub fn job<R: Send>(
    py: Python<'_>,
    context: &Py<PyContext>,
    body: impl FnOnce() -> R + Send,
) -> PyResult<R> {
    let (context, thread) = (context.clone_ref(py), std::thread::current().id());
    let job = Arc::new(Job { context, raised: Mutex::new(None), thread });
    lock(&JOBS).push(job.clone());
    let result = py.detach(|| catch(body));
    lock(&JOBS).retain(|other| !Arc::ptr_eq(other, &job));
    let raised = lock(&job.raised).take();
    raised.map_or(result, Err)
}

impl Handle<Op> {
    /// Runs `body` as a job, on a module whose root is this op.
    pub fn job<R: Send>(
        &self,
        py: Python<'_>,
        body: impl FnOnce(&mut Module) -> R + Send,
    ) -> PyResult<R> {
        self.edit(py, |ir, op| {
            let (context, module) = (&ir.store.context, &mut *ir.module);
            prepare(context.get(), module, op)?;
            job(py, context, || body(module))
        })
    }
}

/// Makes `op` the root, and refuses a tree that is too deep for the engine's recursions.
pub fn prepare(context: &PyContext, module: &mut Module, op: Op) -> PyResult<()> {
    context.update(module);
    module.set_root(op.ancestors(module).last().unwrap_or(op));
    module.check_limits().map_err(|error| PyValueError::new_err(error.to_string()))?;
    module.set_root(op);
    Ok(())
}

/// Calls Python from a job. If that raises, the result is `None`, and the job raises in the end.
pub fn call<R>(cx: &Context, hook: impl FnOnce(&Bound<'_, PyContext>) -> PyResult<R>) -> Option<R> {
    Python::attach(|py| {
        let job = {
            let (jobs, thread) = (lock(&JOBS), std::thread::current().id());
            let fitting =
                jobs.iter().filter(|job| job.context.get().storage.shares_storage_with(cx));
            fitting.max_by_key(|job| job.thread == thread)?.clone()
        };
        if lock(&job.raised).is_some() {
            return None;
        }
        let depth = DEPTH.replace(DEPTH.get() + 1);
        let result = match depth {
            MAX_DEPTH.. => Err(PyRecursionError::new_err("hooks are nested too deeply")),
            _ => catch(|| hook(job.context.bind(py))).flatten(),
        };
        DEPTH.set(depth);
        // The exception that is displaced is dropped after the lock.
        result.map_err(|error| lock(&job.raised).replace(error)).ok()
    })
}

/// Lets Python read `ir` during `body`.
pub fn show<R>(context: &Bound<'_, PyContext>, ir: &Ir, body: impl FnOnce(&Reader<'_>) -> R) -> R {
    let (py, slot) = (context.py(), Slot::Shown(std::ptr::from_ref(ir).addr()));
    let store = Store::new(context.clone().unbind(), slot);
    let result = SHOWN.set(ir, || body(&Reader { py, store: &store, ir }));
    store.wait(py).slot = Slot::Closed(EXPIRED);
    result
}

/// A store for the IR of one hook.
pub fn temporary_store(context: &Bound<'_, PyContext>) -> Arc<Store> {
    Store::new(context.clone().unbind(), Slot::Closed(EXPIRED))
}

/// Lets Python change `ir` during `body`, through `store`, which is closed.
pub fn lend<R>(
    py: Python<'_>,
    store: &Store,
    ir: &mut Ir,
    body: impl FnOnce() -> PyResult<R>,
) -> PyResult<R> {
    let mut module = Box::new(Module::new(ir));
    swap(ir, &mut **module);
    let closed = replace(&mut store.wait(py).slot, Slot::Lent(module));
    let result = catch(body).flatten();
    let Slot::Lent(mut module) = replace(&mut store.wait(py).slot, closed) else {
        unreachable!("nothing takes the IR from a store that it is lent to")
    };
    swap(ir, &mut **module);
    result
}
