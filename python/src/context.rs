//! Contexts, and the way from the engine's diagnostics to Python's.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use tessir::{
    Attr, Blob, Context, Diagnostic, Error, Location, LocationKind, Module, Place, Resources,
};

use crate::Object;
use crate::declared::Declaration;
use crate::dynamic::PyDialect;
use crate::item::Item;
use crate::scope::{self, Frame};
use crate::store::lock;

/// A context with the built-in dialects, which each new one starts from.
pub static STANDARD: LazyLock<Context> = LazyLock::new(tessir::context);
static FORBIDS_THREADS: AtomicBool = AtomicBool::new(false);

/// For the child of a fork, which has the pool of its parent but none of the threads.
#[pyfunction]
pub fn forbid_threads() {
    FORBIDS_THREADS.store(true, Relaxed);
}

#[pyclass(frozen, subclass, name = "Context", module = "tessir._native")]
pub struct PyContext {
    /// For making and reading types and attributes, with no lock.
    pub storage: Context,
    /// A clone of that, with the options and dialects that the script has set since.
    current: Mutex<Context>,
    /// The data of `dense_resource` attributes, which any module of the context can use.
    blobs: Mutex<BTreeMap<Vec<u8>, Blob>>,
}

impl PyContext {
    /// The context to parse, print and run passes with.
    pub fn engine(&self) -> Context {
        let mut cx = lock(&self.current).clone();
        cx.options.threading &= !FORBIDS_THREADS.load(Relaxed);
        cx
    }

    /// Tells a module what has changed since it was made.
    pub fn update(&self, module: &mut Module) {
        module.update_context(&self.engine());
        add_missing(&mut module.resources.blobs, &lock(&self.blobs));
    }

    pub fn add_blobs(&self, resources: &Resources) {
        add_missing(&mut lock(&self.blobs), &resources.blobs);
    }

    /// Keeps `blob` under `name`, or under that with a suffix if it is taken.
    pub fn add_blob(&self, name: &str, blob: Blob) -> Vec<u8> {
        let (mut blobs, mut key, mut suffix) = (lock(&self.blobs), name.as_bytes().to_vec(), 0);
        while blobs.contains_key(&key) {
            suffix += 1;
            key = format!("{name}_{suffix}").into_bytes();
        }
        blobs.insert(key.clone(), blob);
        key
    }

    pub fn op_def(&self, name: &str) -> Option<&'static tessir::OpDef> {
        lock(&self.current).op_def(name)
    }
}

fn add_missing(to: &mut BTreeMap<Vec<u8>, Blob>, from: &BTreeMap<Vec<u8>, Blob>) {
    for (key, blob) in from {
        if !to.contains_key(key) {
            to.insert(key.clone(), blob.clone());
        }
    }
}

#[pymethods]
impl PyContext {
    #[new]
    #[pyo3(signature = (*_args, **_keywords))]
    fn new(_args: &Bound<'_, PyTuple>, _keywords: Option<&Bound<'_, PyDict>>) -> Self {
        let storage = STANDARD.fresh();
        Self { current: Mutex::new(storage.clone()), storage, blobs: Mutex::default() }
    }

    fn __enter__<'py>(slf: Bound<'py, Self>) -> Bound<'py, Self> {
        scope::push(slf.py(), Frame::of(slf.clone().unbind(), slf.as_any()));
        slf
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(slf: &Bound<'_, Self>, _exception: &Bound<'_, PyTuple>) -> PyResult<()> {
        scope::pop(slf.as_any(), "Context")
    }

    #[staticmethod]
    fn _current(py: Python<'_>) -> Option<Py<Self>> {
        scope::top(|frame| Some(frame.context.clone_ref(py)))
    }

    /// Whether ops, types and attributes of unknown dialects are accepted.
    #[getter]
    fn allow_unregistered_dialects(&self) -> bool {
        lock(&self.current).options.allow_unregistered_dialects
    }

    #[setter]
    fn set_allow_unregistered_dialects(&self, allows: bool) {
        lock(&self.current).options.allow_unregistered_dialects = allows;
    }

    /// Says whether large jobs are spread over all cores.
    fn enable_multithreading(&self, enable: bool) {
        lock(&self.current).options.threading = enable;
    }

    /// How many threads a large job uses.
    fn get_num_threads(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if self.engine().options.threading { cores } else { 1 }
    }

    /// Whether a dialect of this context declares an op with this full name.
    fn is_registered_operation(&self, operation_name: &str) -> bool {
        self.op_def(operation_name).is_some()
    }

    fn _declaration(&self, name: &str) -> Option<Declaration> {
        self.op_def(name).map(Declaration)
    }

    fn _dialect_names(&self) -> Vec<&'static str> {
        self.engine().dialects().iter().map(|dialect| dialect.name).collect()
    }

    fn _register(&self, dialect: &PyDialect) -> PyResult<()> {
        let registered = lock(&self.current).try_register(dialect.0);
        registered.map_err(|error| PyValueError::new_err(error.to_string()))
    }
}

pub fn foreign(what: &str) -> PyErr {
    PyValueError::new_err(format!("the {what} belongs to another context"))
}

/// The `MLIRError` for `error`, which starts with `title`.
pub fn failure(context: &Bound<'_, PyContext>, title: &str, error: &Error) -> PyErr {
    let exception = diagnostics(context, error.diagnostics())
        .and_then(|diagnostics| context.call_method1("_failure", (title, diagnostics)));
    exception.map_or_else(|error| error, PyErr::from_value)
}

/// Gives warnings and remarks to the context's handlers.
pub fn report(context: &Bound<'_, PyContext>, reported: &[Diagnostic]) -> PyResult<()> {
    if !reported.is_empty() {
        context.call_method1("_report", (diagnostics(context, reported)?,))?;
    }
    Ok(())
}

/// A list with the severity, location, message and notes of each.
fn diagnostics<'py>(context: &Bound<'py, PyContext>, all: &[Diagnostic]) -> Object<'py> {
    let each = |it: &Diagnostic| {
        let location = location_of(&context.get().engine(), it);
        let location = Item::Location(context.clone().unbind(), location);
        Ok((
            it.severity.to_string(),
            location,
            it.message.clone(),
            diagnostics(context, &it.notes)?,
        ))
    };
    all.iter().map(each).collect::<PyResult<Vec<_>>>()?.into_pyobject(context.py())
}

fn location_of(cx: &Context, diagnostic: &Diagnostic) -> Location {
    match &diagnostic.place {
        &Place::File { ref file, line, column } => {
            Location::new(cx, LocationKind::File { file: Attr::string(cx, file), line, column })
        }
        Place::Other(text) => {
            let attr = Attr::parse(cx, text).or_else(|_| Attr::parse(cx, &format!("loc({text})")));
            attr.ok().and_then(|attr| Location::from_attr(cx, attr)).unwrap_or_default()
        }
        Place::Unknown => Location::UNKNOWN,
    }
}
