//! The parts of a type, an attribute or a location, on their way from Python and to it.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString, PyTuple};
use tessir::{Attr, Context, Element, Location, Param, Type};

use crate::Object;
use crate::attributes::PyAttribute;
use crate::context::PyContext;
use crate::item::Item;
use crate::location::PyLocation;
use crate::types::PyType;

/// What `each` makes of the items of any iterable. It takes no hint of the length, which can lie.
pub fn collect<'py, T>(
    iterable: &Bound<'py, PyAny>,
    mut each: impl FnMut(&Bound<'py, PyAny>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    let mut all = Vec::new();
    for item in iterable.try_iter()? {
        all.push(each(&item?)?);
    }
    Ok(all)
}

/// The bytes of a `str` or a `bytes`.
pub fn bytes_of<'a>(text: &'a Bound<'_, PyAny>) -> PyResult<&'a [u8]> {
    match text.cast::<PyBytes>() {
        Ok(bytes) => Ok(bytes.as_bytes()),
        Err(_) => Ok(text.cast::<PyString>()?.to_str()?.as_bytes()),
    }
}

/// Reads arguments in order, and checks that they belong to one context.
pub struct Fields<'a, 'py> {
    pub context: &'a Bound<'py, PyContext>,
    all: &'a Bound<'py, PyTuple>,
    taken: usize,
}

impl<'a, 'py> Fields<'a, 'py> {
    pub fn new(context: &'a Bound<'py, PyContext>, all: &'a Bound<'py, PyTuple>) -> Self {
        Self { context, all, taken: 0 }
    }

    pub fn any(&mut self) -> Object<'py> {
        self.taken += 1;
        self.all.get_item(self.taken - 1)
    }

    pub fn plain<T: FromPyObjectOwned<'py>>(&mut self) -> PyResult<T> {
        self.any()?.extract().map_err(Into::into)
    }

    pub fn plains<T: FromPyObjectOwned<'py>>(&mut self) -> PyResult<Vec<T>> {
        collect(&self.any()?, |item| item.extract().map_err(Into::into))
    }

    pub fn bytes(&mut self) -> PyResult<Vec<u8>> {
        bytes_of(&self.any()?).map(<[u8]>::to_vec)
    }

    pub fn one<T: Part>(&mut self) -> PyResult<T> {
        T::of(&self.any()?, self.context.as_unbound())
    }

    pub fn optional<T: Part>(&mut self) -> PyResult<Option<T>> {
        let field = self.any()?;
        (!field.is_none()).then(|| T::of(&field, self.context.as_unbound())).transpose()
    }

    pub fn list<T: Part>(&mut self) -> PyResult<Vec<T>> {
        T::all_of(&self.any()?, self.context.as_unbound())
    }
}

/// What belongs to a context.
pub trait Part: Copy {
    /// The engine's handle in `object`, which must be of `context`.
    fn of(object: &Bound<'_, PyAny>, context: &Py<PyContext>) -> PyResult<Self>;

    fn all_of(objects: &Bound<'_, PyAny>, context: &Py<PyContext>) -> PyResult<Vec<Self>> {
        collect(objects, |object| Self::of(object, context))
    }

    fn item(self, context: &Bound<'_, PyContext>) -> Item;

    fn items(all: &[Self], context: &Bound<'_, PyContext>) -> Vec<Item> {
        all.iter().map(|part| part.item(context)).collect()
    }
}

macro_rules! parts {
    ($($part:ident in $class:ident.$field:ident $what:literal),*) => {$(
        impl Part for $part {
            fn of(object: &Bound<'_, PyAny>, context: &Py<PyContext>) -> PyResult<Self> {
                let object = object.cast::<$class>()?.get();
                match object.context.is(context) {
                    true => Ok(object.$field),
                    false => Err(crate::context::foreign($what)),
                }
            }

            fn item(self, context: &Bound<'_, PyContext>) -> Item {
                Item::$part(context.clone().unbind(), self)
            }
        }
    )*};
}
parts!(Type in PyType.ty "type", Attr in PyAttribute.attr "attribute");
parts!(Location in PyLocation.location "location");

/// The parameters of a dialect's type or attribute, as a list.
pub fn params<'py>(context: &Bound<'py, PyContext>, params: &[Param]) -> Object<'py> {
    let py = context.py();
    let each = |param: &Param| match *param {
        Param::Type(ty) => ty.item(context).into_pyobject(py),
        Param::Attr(attr) => attr.item(context).into_pyobject(py),
        Param::Int(number) => number.into_bound_py_any(py),
        Param::Absent => Ok(py.None().into_bound(py)),
    };
    params.iter().map(each).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
}

/// Refuses what is too deep or too large to print.
pub fn within_limits<T: Into<Element> + Copy>(cx: &Context, part: T, what: &str) -> PyResult<T> {
    let checked = cx.check_element_limits(part);
    checked.map(|()| part).map_err(|excess| PyValueError::new_err(format!("the {what} {excess}")))
}

/// The parameters that stand for these attributes in a dialect that Python has defined.
pub fn params_of(cx: &Context, attrs: Vec<Attr>) -> Vec<Param> {
    attrs.into_iter().map(|attr| attr.as_type(cx).map_or(Param::Attr(attr), Param::Type)).collect()
}
