//! Finding the Python class of a type, an attribute, a value or an op.

use std::sync::{LazyLock, Mutex};

use foldhash::HashMap;
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple, PyType};
use tessir::{Flags, Op, OpDef};

use crate::Object;
use crate::operation::{Operation, OperationBase};
use crate::store::{Handle, lock};

/// A dictionary that the package fills in. From the name of a kind, such as `builtin.integer`, it
/// leads to what makes the object that a script sees from the plain one.
pub struct Casters(PyOnceLock<Py<PyDict>>);

pub static TYPES: Casters = Casters(PyOnceLock::new());
pub static ATTRIBUTES: Casters = Casters(PyOnceLock::new());
pub static LOCATIONS: Casters = Casters(PyOnceLock::new());
/// By the kind of the value's type.
pub static VALUES: Casters = Casters(PyOnceLock::new());

impl Casters {
    pub fn all<'py>(&self, py: Python<'py>) -> &Bound<'py, PyDict> {
        self.0.get_or_init(py, || PyDict::new(py).unbind()).bind(py)
    }

    pub fn cast<'py>(&self, kind: &str, plain: Bound<'py, PyAny>) -> Object<'py> {
        match self.all(plain.py()).get_item(kind)? {
            Some(caster) => caster.call1((plain,)),
            None => Ok(plain),
        }
    }
}

pub fn export(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("TYPE_CASTERS", TYPES.all(py))?;
    module.add("ATTRIBUTE_CASTERS", ATTRIBUTES.all(py))?;
    module.add("LOCATION_CASTERS", LOCATIONS.all(py))?;
    module.add("VALUE_CASTERS", VALUES.all(py))
}

/// Refuses to make an object of `class` from one of this kind, unless its `_KINDS` allow that.
pub fn check_cast(
    class: &Bound<'_, PyType>,
    kind: &str,
    what: &str,
    from: impl FnOnce() -> String,
) -> PyResult<()> {
    let kinds = class.getattr(intern!(class.py(), "_KINDS"))?;
    if kinds.is_none() || kinds.contains(kind)? {
        return Ok(());
    }
    let (name, from) = (class.name()?, from());
    Err(PyValueError::new_err(format!("Cannot cast {what} to {name} (from {from})")))
}

/// A function of the package that native code calls.
pub fn helper<'py>(py: Python<'py>, name: &str) -> Object<'py> {
    py.import(intern!(py, "tessir.ir._callbacks"))?.getattr(name)
}

/// The `__new__` of an op's class, and its arguments.
type Maker = (Py<PyAny>, Py<PyTuple>);

static MAKERS: LazyLock<Mutex<HashMap<&'static OpDef, Maker>>> = LazyLock::new(Mutex::default);

/// Called when an op gets another class.
#[pyfunction]
#[expect(clippy::mutable_key_type, reason = "an `OpDef` is hashed by its address")]
pub fn forget_op_classes() {
    let _dropped_after_the_lock = std::mem::take(&mut *lock(&MAKERS));
}

/// The op as an object of the class that is registered for it.
pub fn view<'py>(py: Python<'py>, op: Handle<Op>, def: &'static OpDef) -> Object<'py> {
    let copy = |maker: &Maker| (maker.0.clone_ref(py), maker.1.clone_ref(py));
    let known = lock(&MAKERS).get(def).map(copy);
    let (new, arguments) = match known {
        Some(maker) => maker,
        None => {
            let class = helper(py, "op_class")?.call1((Operation::new(py, op.clone())?,))?;
            let maker = (class.getattr("__new__")?.unbind(), PyTuple::new(py, [class])?.unbind());
            if !def.has(Flags::UNREGISTERED) {
                let _dropped_after_the_lock = lock(&MAKERS).insert(def, copy(&maker));
            }
            maker
        }
    };
    let view = new.bind(py).call1(arguments.bind(py))?;
    view.cast::<OperationBase>()?.get().initialize(op)?;
    Ok(view)
}
