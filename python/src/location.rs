//! Locations. The package has a class for each kind, which knows the order of its fields.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tessir::{Attr, Location, LocationKind};

use crate::context::PyContext;
use crate::fields::{Fields, Part, within_limits};
use crate::item::Item;
use crate::scope::{self, Frame};
use crate::{Object, classes};

#[pyclass(frozen, subclass, name = "Location", module = "tessir._native")]
pub struct PyLocation {
    #[pyo3(get)]
    pub context: Py<PyContext>,
    pub location: Location,
}

impl PyLocation {
    pub fn downcast(self, py: Python<'_>) -> Object<'_> {
        classes::LOCATIONS.cast(self._kind(), self.into_bound_py_any(py)?)
    }

    fn kind(&self) -> LocationKind<'_> {
        self.location.kind(&self.context.get().storage)
    }
}

#[pymethods]
impl PyLocation {
    #[new]
    #[classmethod]
    fn new(class: &Bound<'_, pyo3::types::PyType>, cast_from_loc: &Self) -> PyResult<Self> {
        let from = cast_from_loc;
        classes::check_cast(class, from._kind(), "location", || from.__str__())?;
        Ok(Self { context: from.context.clone_ref(class.py()), location: from.location })
    }

    #[classattr]
    const _KINDS: Option<bool> = None;

    fn __enter__<'py>(slf: Bound<'py, Self>) -> Bound<'py, Self> {
        let mut frame = Frame::of(slf.get().context.clone_ref(slf.py()), slf.as_any());
        frame.location = Some(slf.clone().unbind());
        scope::push(slf.py(), frame);
        slf
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(slf: &Bound<'_, Self>, _exception: &Bound<'_, PyTuple>) -> PyResult<()> {
        scope::pop(slf.as_any(), "Location")
    }

    #[staticmethod]
    fn _current(py: Python<'_>) -> Option<Py<Self>> {
        scope::top(|frame| scope::copy(py, &frame.location))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.location == other.location && self.context.is(&other.context)
    }

    fn __hash__(&self) -> u64 {
        FixedState::default().hash_one(self.location) >> 4
    }

    fn __str__(&self) -> String {
        let cx = self.context.get().engine();
        self.location.to_attr(&cx).display(&cx).to_string()
    }

    #[getter]
    fn _kind(&self) -> &'static str {
        match self.kind() {
            LocationKind::Unknown => "unknown",
            LocationKind::File { .. } | LocationKind::Range { .. } => "file",
            LocationKind::Name { .. } => "name",
            LocationKind::CallSite { .. } => "callsite",
            LocationKind::Fused { .. } => "fused",
        }
    }

    /// What [`make_location`] takes to make this location.
    #[getter]
    fn _fields<'py>(&self, py: Python<'py>) -> Object<'py> {
        let (context, cx) = (self.context.bind(py), &self.context.get().storage);
        match self.kind() {
            LocationKind::Unknown => Ok(PyTuple::empty(py).into_any()),
            LocationKind::File { file, line, column } => {
                (file.as_text(cx), line, column, line, column).into_bound_py_any(py)
            }
            LocationKind::Range { file, line, column, end_line, end_column } => {
                (file.as_text(cx), line, column, end_line, end_column).into_bound_py_any(py)
            }
            LocationKind::Name { name, child } => {
                (name.as_text(cx), child.item(context)).into_bound_py_any(py)
            }
            LocationKind::CallSite { callee, caller } => {
                (callee.item(context), caller.item(context)).into_bound_py_any(py)
            }
            LocationKind::Fused { parts, metadata } => {
                (Location::items(parts, context), metadata.map(|it| it.item(context)))
                    .into_bound_py_any(py)
            }
        }
    }
}

/// The location of this kind with these fields.
#[pyfunction]
#[pyo3(signature = (context, kind, *fields))]
pub fn make_location(
    context: Option<Bound<'_, PyContext>>,
    kind: &str,
    fields: &Bound<'_, PyTuple>,
) -> PyResult<Item> {
    let context = scope::context(fields.py(), context)?;
    let (cx, mut f) = (&context.get().storage, Fields::new(&context, fields));
    let new = |kind| Location::new(cx, kind);
    let location = match kind {
        "unknown" => Location::UNKNOWN,
        "file" => {
            let (file, line, column) = (Attr::string(cx, f.bytes()?), f.plain()?, f.plain()?);
            new(match (f.plain()?, f.plain()?) {
                end if end == (line, column) => LocationKind::File { file, line, column },
                (end_line, end_column) => {
                    LocationKind::Range { file, line, column, end_line, end_column }
                }
            })
        }
        "name" => {
            let name = Attr::string(cx, f.bytes()?);
            new(LocationKind::Name { name, child: f.optional()?.unwrap_or_default() })
        }
        "callsite" => new(LocationKind::CallSite { callee: f.one()?, caller: f.one()? }),
        "fused" => Location::fused(cx, &f.list()?, f.optional()?),
        _ => return Err(PyValueError::new_err(format!("no location is of the kind '{kind}'"))),
    };
    Ok(within_limits(cx, location, "location")?.item(&context))
}
