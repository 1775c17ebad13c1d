//! The base of the classes that stand for one kind of op.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use crate::operation::OperationBase;
use crate::{Object, classes};

/// An op, as an object of a class that knows its kind.
#[pyclass(frozen, subclass, extends = OperationBase, module = "tessir.ir")]
pub struct OpView;

impl OpView {
    pub fn blank() -> PyClassInitializer<Self> {
        PyClassInitializer::from(OperationBase::default()).add_subclass(Self)
    }
}

/// Calls a function of the package, with `class` before the other arguments.
fn forward<'py>(
    function: &str,
    class: &Bound<'py, PyType>,
    args: &Bound<'py, PyTuple>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> Object<'py> {
    let all: Vec<_> = [class.clone().into_any()].into_iter().chain(args).collect();
    classes::helper(class.py(), function)?.call(PyTuple::new(class.py(), all)?, keywords)
}

#[pymethods]
impl OpView {
    #[new]
    #[pyo3(signature = (*_args, **_keywords))]
    fn new(
        _args: &Bound<'_, PyTuple>,
        _keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyClassInitializer<Self> {
        Self::blank()
    }

    /// Takes an op, or else the name and the parts of a new one.
    #[pyo3(signature = (*args, **keywords))]
    fn __init__(
        slf: &Bound<'_, Self>,
        args: &Bound<'_, PyTuple>,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        let op = forward("operation_of_view", &slf.get_type(), args, keywords)?;
        slf.as_super().get().initialize(op.cast::<OperationBase>()?.get().handle()?.clone())
    }

    #[classattr]
    const _ODS_REGIONS: (usize, bool) = (0, true);
    #[classattr]
    const _ODS_OPERAND_SEGMENTS: Option<bool> = None;
    #[classattr]
    const _ODS_RESULT_SEGMENTS: Option<bool> = None;

    /// Makes an op of this class from lists, which have one entry for each declared group.
    #[classmethod]
    #[pyo3(signature = (*args, **keywords))]
    fn build_generic<'py>(
        class: &Bound<'py, PyType>,
        args: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> Object<'py> {
        forward("build_generic", class, args, keywords)
    }

    /// The one op in `source`, which must be of this class.
    #[classmethod]
    #[pyo3(signature = (*args, **keywords))]
    fn parse<'py>(
        class: &Bound<'py, PyType>,
        args: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> Object<'py> {
        forward("parse_view", class, args, keywords)
    }
}
