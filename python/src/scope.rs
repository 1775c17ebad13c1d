//! The context, location and insertion point of the innermost `with` blocks on each thread.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::classes;
use crate::context::PyContext;
use crate::insertion::InsertionPoint;
use crate::location::PyLocation;

pub struct Frame {
    /// What the `with` statement has named.
    owner: Py<PyAny>,
    pub context: Py<PyContext>,
    pub location: Option<Py<PyLocation>>,
    pub point: Option<Py<InsertionPoint>>,
}

impl Frame {
    pub fn of(context: Py<PyContext>, owner: &Bound<'_, PyAny>) -> Self {
        Self { owner: owner.clone().unbind(), context, location: None, point: None }
    }
}

thread_local!(static FRAMES: RefCell<Vec<Frame>> = const { RefCell::new(Vec::new()) });

/// Opens a frame. What it does not set stays as it was, unless the context is another.
pub fn push(py: Python<'_>, mut frame: Frame) {
    FRAMES.with_borrow_mut(|frames| {
        if let Some(outer) = frames.last().filter(|outer| outer.context.is(&frame.context)) {
            frame.location = frame.location.take().or_else(|| copy(py, &outer.location));
            frame.point = frame.point.take().or_else(|| copy(py, &outer.point));
        }
        frames.push(frame);
    });
}

pub fn pop(owner: &Bound<'_, PyAny>, what: &str) -> PyResult<()> {
    match FRAMES.with_borrow_mut(|frames| frames.pop_if(|frame| frame.owner.is(owner))) {
        Some(_) => Ok(()),
        None => Err(PyRuntimeError::new_err(format!("Unbalanced {what} enter/exit"))),
    }
}

pub fn top<R>(read: impl FnOnce(&Frame) -> Option<R>) -> Option<R> {
    FRAMES.try_with(|frames| frames.borrow().last().and_then(read)).ok()?
}

pub fn copy<T>(py: Python<'_>, object: &Option<Py<T>>) -> Option<Py<T>> {
    object.as_ref().map(|object| object.clone_ref(py))
}

fn missing(what: &str, keyword: &str, example: &str) -> PyErr {
    PyRuntimeError::new_err(format!(
        "An MLIR function requires a {what} but none was provided in the call or from the \
         surrounding environment. Pass one as '{keyword}=', or make the call in 'with {example}:'"
    ))
}

/// The given context, or else the current one.
pub fn context<'py>(
    py: Python<'py>,
    given: Option<Bound<'py, PyContext>>,
) -> PyResult<Bound<'py, PyContext>> {
    let context = given.or_else(|| top(|frame| Some(frame.context.bind(py).clone())));
    context.ok_or_else(|| missing("Context", "context", "Context()"))
}

static TRACES: AtomicBool = AtomicBool::new(false);

/// Says whether new ops are located by the Python stack, and returns what was said before.
#[pyfunction]
pub fn trace_locations(traces: bool) -> bool {
    TRACES.swap(traces, Relaxed)
}

/// The location for a new op.
pub fn location<'py>(
    py: Python<'py>,
    given: Option<Bound<'py, PyLocation>>,
) -> PyResult<Bound<'py, PyLocation>> {
    match given {
        Some(given) => Ok(given),
        None if TRACES.load(Relaxed) => {
            Ok(classes::helper(py, "locate_caller")?.call0()?.cast_into()?)
        }
        None => top(|frame| Some(frame.location.as_ref()?.bind(py).clone()))
            .ok_or_else(|| missing("Location", "loc", "Location.unknown()")),
    }
}

/// Where a new op goes: `None` stands for the current point, and `False` for none.
pub fn point<'py>(
    py: Python<'py>,
    given: Option<&Bound<'py, PyAny>>,
) -> PyResult<Option<Bound<'py, InsertionPoint>>> {
    match given.filter(|given| !given.is_none()) {
        None => Ok(top(|frame| Some(frame.point.as_ref()?.bind(py).clone()))),
        Some(given) if matches!(given.extract(), Ok(false)) => Ok(None),
        Some(given) => Ok(Some(given.cast()?.clone())),
    }
}
