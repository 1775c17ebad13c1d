//! Values and their uses.

use std::sync::OnceLock;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use tessir::{Definition, Location, Op, Type, Value};

use crate::context::PyContext;
use crate::fields::{Part, collect};
use crate::item::Item;
use crate::operation::OperationBase;
use crate::store::Handle;
use crate::text::{self, AsmState};
use crate::{Object, classes, types};

/// An SSA value: the result of an op, or the argument of a block.
#[pyclass(frozen, subclass, generic, name = "Value", module = "tessir.ir")]
pub struct PyValue(OnceLock<Handle<Value>>);

impl PyValue {
    pub fn handle(&self) -> PyResult<&Handle<Value>> {
        self.0
            .get()
            .ok_or_else(|| PyRuntimeError::new_err("the value's __init__ has not been called"))
    }

    /// The value as an object of its own class, or as what the caster for its type makes of that.
    pub fn downcast(py: Python<'_>, value: Handle<Value>, ty: Type, is_result: bool) -> Object<'_> {
        let has_casters = !classes::VALUES.all(py).is_empty();
        let kind = has_casters.then(|| types::kind_of(&value.store.context.get().storage, ty));
        let base = PyClassInitializer::from(Self(value.into()));
        let plain = match is_result {
            true => Bound::new(py, base.add_subclass(OpResult))?.into_any(),
            false => Bound::new(py, base.add_subclass(BlockArgument))?.into_any(),
        };
        match kind {
            Some(kind) => classes::VALUES.cast(kind, plain),
            None => Ok(plain),
        }
    }

    fn definition(&self, py: Python<'_>) -> PyResult<Definition> {
        self.handle()?.read(py, |ir, value| value.definition(ir))
    }

    fn position(&self, py: Python<'_>) -> PyResult<usize> {
        let (Definition::Result(_, position) | Definition::Argument(_, position)) =
            self.definition(py)?;
        Ok(position)
    }
}

#[pymethods]
impl PyValue {
    #[new]
    #[pyo3(signature = (*_args, **_keywords))]
    fn new(_args: &Bound<'_, PyTuple>, _keywords: Option<&Bound<'_, PyDict>>) -> Self {
        Self(OnceLock::new())
    }

    fn __init__(slf: &Bound<'_, Self>, value: &Self) -> PyResult<()> {
        let fits = match value.definition(slf.py())? {
            Definition::Result(..) => !slf.is_instance_of::<BlockArgument>(),
            Definition::Argument(..) => !slf.is_instance_of::<OpResult>(),
        };
        if !fits {
            let name = slf.get_type().name()?;
            return Err(PyValueError::new_err(format!("Cannot cast value to {name}")));
        }
        let handle = value.handle()?;
        slf.get().0.get_or_init(|| handle.clone());
        Ok(())
    }

    /// Whether `other` can be cast to this class.
    #[classmethod]
    fn isinstance(class: &Bound<'_, pyo3::types::PyType>, other: &Self) -> PyResult<bool> {
        Ok(!match other.definition(class.py())? {
            Definition::Result(..) => class.is_subclass_of::<BlockArgument>()?,
            Definition::Argument(..) => class.is_subclass_of::<OpResult>()?,
        })
    }

    #[getter]
    fn context(&self, py: Python<'_>) -> PyResult<Py<PyContext>> {
        Ok(self.handle()?.context(py))
    }

    /// The op that the value is a result of, or the block that it is an argument of.
    #[getter]
    fn owner(&self, py: Python<'_>) -> PyResult<Item> {
        self.handle()?.read(py, |ir, value| match value.definition(ir) {
            Definition::Result(op, _) => ir.view(op),
            Definition::Argument(block, _) => ir.block(block),
        })
    }

    /// An iterator over the operands that the value is, newest first.
    #[getter]
    fn uses<'py>(&self, py: Python<'py>) -> Object<'py> {
        let uses: Vec<_> =
            self.handle()?.read(py, |ir, it| it.uses(ir).map(|at| ir.operand(at)).collect())?;
        Ok(uses.into_pyobject(py)?.try_iter()?.into_any())
    }

    #[getter(r#type)]
    fn ty(&self, py: Python<'_>) -> PyResult<Item> {
        self.handle()?.read(py, |ir, value| ir.ty(value.ty(ir)))
    }

    #[getter]
    fn location(&self, py: Python<'_>) -> PyResult<Item> {
        self.handle()?.read(py, |ir, value| ir.location(value.location(ir)))
    }

    /// Changes the value's type, and nothing about its users.
    #[pyo3(name = "set_type")]
    fn retype(&self, r#type: &Bound<'_, PyAny>) -> PyResult<()> {
        let ty = Type::of(r#type, &self.handle()?.store.context)?;
        self.handle()?.edit(r#type.py(), |ir, value| Ok(ir.set_type(value, ty)))
    }

    /// Makes every user of this value use another.
    fn replace_all_uses_with(&self, py: Python<'_>, with_: &Self) -> PyResult<()> {
        self.handle()?.edit_with(py, with_.handle()?, |ir, old, new| Ok(ir.replace_uses(old, new)))
    }

    /// The same, but for one op or a list of them.
    fn replace_all_uses_except(&self, with_: &Self, exceptions: &Bound<'_, PyAny>) -> PyResult<()> {
        let handle = |op: &Bound<'_, PyAny>| op.cast::<OperationBase>()?.get().handle().cloned();
        let spared = match exceptions.is_instance_of::<OperationBase>() {
            true => vec![handle(exceptions)?],
            false => collect(exceptions, handle)?,
        };
        self.handle()?.edit_with(exceptions.py(), with_.handle()?, |ir, old, new| {
            let spared: foldhash::HashSet<Op> =
                spared.iter().filter_map(|op| ir.resolve(op).ok()).collect();
            ir.replace_uses_if(old, new, |_, at| !spared.contains(&at.op));
            Ok(())
        })
    }

    /// The value's name in text, such as `%0`. An `AsmState` makes many such calls quick.
    #[pyo3(signature = (state=None, use_name_loc_as_prefix=false, *, use_local_scope=false))]
    fn get_name(
        &self,
        py: Python<'_>,
        state: Option<&Bound<'_, PyAny>>,
        use_name_loc_as_prefix: bool,
        use_local_scope: bool,
    ) -> PyResult<String> {
        match state.and_then(|state| state.cast::<AsmState>().ok()) {
            Some(state) => state.get().name(py, self.handle()?),
            None => {
                AsmState::with(use_local_scope, use_name_loc_as_prefix).name(py, self.handle()?)
            }
        }
    }

    /// The value as an object of its own class.
    fn maybe_downcast(&self, py: Python<'_>) -> PyResult<Item> {
        self.handle()?.read(py, |ir, value| ir.value(value))
    }

    /// Writes the value to standard error.
    fn dump(slf: &Bound<'_, Self>) -> PyResult<()> {
        text::dump(slf.as_any())
    }

    fn __eq__(&self, other: &Self) -> PyResult<bool> {
        Ok(self.handle()? == other.handle()?)
    }

    fn __hash__(&self) -> PyResult<u64> {
        Ok(self.handle()?.hash())
    }

    fn __str__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let (py, this) = (slf.py(), slf.get());
        let text = match this.definition(py)? {
            Definition::Result(..) => this.owner(py)?.into_pyobject(py)?.str()?.to_string(),
            Definition::Argument(_, position) => {
                let ty = this.ty(py)?.into_pyobject(py)?;
                format!("<block argument> of type '{ty}' at index: {position}")
            }
        };
        let class = match (slf.is_instance_of::<OpResult>(), slf.is_instance_of::<BlockArgument>())
        {
            (true, _) => "OpResult",
            (_, true) => "BlockArgument",
            _ => "Value",
        };
        Ok(format!("{class}({text})"))
    }
}

/// A value that an op defines.
#[pyclass(frozen, subclass, extends = PyValue, module = "tessir.ir")]
pub struct OpResult;

#[pymethods]
impl OpResult {
    #[new]
    #[pyo3(signature = (*args, **keywords))]
    fn new(
        args: &Bound<'_, PyTuple>,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyClassInitializer<Self> {
        PyClassInitializer::from(PyValue::new(args, keywords)).add_subclass(Self)
    }

    #[getter]
    fn result_number(slf: &Bound<'_, Self>) -> PyResult<usize> {
        slf.as_super().get().position(slf.py())
    }
}

/// A value that a block is given.
#[pyclass(frozen, subclass, extends = PyValue, module = "tessir.ir")]
pub struct BlockArgument;

#[pymethods]
impl BlockArgument {
    #[new]
    #[pyo3(signature = (*args, **keywords))]
    fn new(
        args: &Bound<'_, PyTuple>,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyClassInitializer<Self> {
        PyClassInitializer::from(PyValue::new(args, keywords)).add_subclass(Self)
    }

    #[getter]
    fn arg_number(slf: &Bound<'_, Self>) -> PyResult<usize> {
        slf.as_super().get().position(slf.py())
    }

    /// Changes where the argument comes from.
    #[pyo3(name = "set_location")]
    fn relocate(slf: &Bound<'_, Self>, loc: &Bound<'_, PyAny>) -> PyResult<()> {
        let handle = slf.as_super().get().handle()?;
        let location = Location::of(loc, &handle.store.context)?;
        handle.edit(slf.py(), |ir, value| Ok(ir.set_value_location(value, location)))
    }
}

/// One operand of one op.
#[pyclass(frozen, module = "tessir.ir")]
pub struct OpOperand {
    pub op: Handle<Op>,
    #[pyo3(get, name = "operand_number")]
    pub position: usize,
}

#[pymethods]
impl OpOperand {
    #[getter]
    fn owner(&self, py: Python<'_>) -> PyResult<Item> {
        self.op.read(py, |ir, op| ir.view(op))
    }
}
