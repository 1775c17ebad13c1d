//! The attributes of an op, as a mapping.

use pyo3::exceptions::{PyIndexError, PyKeyError};
use pyo3::prelude::*;
use pyo3::types::PyString;
use tessir::{Attr, Flags, Op};

use crate::fields::Part;
use crate::item::Item;
use crate::store::Handle;
use crate::{Object, classes};

/// The attributes of an op, declared or not, in the order of their names.
#[pyclass(frozen, mapping, module = "tessir.ir")]
pub struct OpAttributeMap(pub Handle<Op>);

/// An unregistered op keeps its name and its properties in slots, which no script is to see.
fn find(ir: &tessir::Ir, op: Op, name: &str) -> Option<Attr> {
    match op.def(ir).has(Flags::UNREGISTERED) {
        true => op.dictionary(ir)?.entry(ir, name),
        false => op.attr(ir, name),
    }
}

fn missing() -> PyErr {
    PyKeyError::new_err("attempt to access a non-existent attribute")
}

#[pymethods]
impl OpAttributeMap {
    /// A list of each name with its attribute.
    fn items(&self, py: Python<'_>) -> PyResult<Vec<(String, Item)>> {
        self.0.read(py, |ir, op| {
            let (def, text) = (op.def(ir), |name| String::from_utf8_lossy(name).into_owned());
            let slots = if def.has(Flags::UNREGISTERED) { 0 } else { def.slot_count() };
            let declared =
                |slot| Some((def.slot_name(slot).to_owned(), op.declared_attr(ir, slot)?));
            let discardable =
                op.discardable_attrs(ir).iter().map(|it| (text(it.name_bytes(ir)), it.value));
            let mut all: Vec<_> = (0..slots).filter_map(declared).chain(discardable).collect();
            all.sort_by(|a, b| a.0.cmp(&b.0));
            all.into_iter().map(|(name, attr)| (name, ir.attr(attr))).collect()
        })
    }

    /// A list of the names.
    fn keys(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        Ok(self.items(py)?.into_iter().map(|(name, _)| name).collect())
    }

    /// A list of the attributes.
    fn values(&self, py: Python<'_>) -> PyResult<Vec<Item>> {
        Ok(self.items(py)?.into_iter().map(|(_, attr)| attr).collect())
    }

    /// The attribute with this name, or else `default`.
    #[pyo3(signature = (key, default=None))]
    fn get<'py>(
        &self,
        py: Python<'py>,
        key: &str,
        default: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let found = self.0.read(py, |ir, op| find(ir, op, key).map(|attr| ir.attr(attr)))?;
        Ok(found.map(|attr| attr.into_pyobject(py)).transpose()?.or(default))
    }

    fn __contains__(&self, py: Python<'_>, name: &str) -> PyResult<bool> {
        self.0.read(py, |ir, op| find(ir, op, name).is_some())
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.items(py)?.len())
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Object<'py> {
        Ok(self.keys(py)?.into_pyobject(py)?.try_iter()?.into_any())
    }

    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> Object<'py> {
        let py = key.py();
        if let Ok(name) = key.cast::<PyString>() {
            return self.get(py, name.to_str()?, None)?.ok_or_else(missing);
        }
        let (index, all) = (key.extract::<isize>()?, self.items(py)?);
        let position =
            if index < 0 { all.len().checked_add_signed(index) } else { Some(index as usize) };
        match position.and_then(|position| all.into_iter().nth(position)) {
            Some(entry) => classes::helper(py, "NamedAttribute")?.call1(entry),
            None => Err(PyIndexError::new_err("attempt to access out of bounds attribute")),
        }
    }

    fn __setitem__(&self, name: &str, attr: &Bound<'_, PyAny>) -> PyResult<()> {
        let value = Attr::of(attr, &self.0.store.context)?;
        self.0.edit(attr.py(), |ir, op| Ok(ir.set_attr(op, name, value)))
    }

    fn __delitem__(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.0.edit(py, |ir, op| {
            find(ir, op, name).map(|_| ir.set_attr(op, name, None)).ok_or_else(missing)
        })
    }
}
