//! Attributes. The package has a class for each kind, which knows the order of its fields.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyInt, PyTuple};
use tessir::number::{Float, Int};
use tessir::{Attr, AttrKind, Blob, Context, Location, NamedAttr, Signedness, Type};

use crate::context::{PyContext, failure};
use crate::fields::{Fields, Part, bytes_of, params, params_of, within_limits};
use crate::item::Item;
use crate::store::catch;
use crate::{Object, classes, dynamic, scope};

/// A constant that an op holds.
#[pyclass(frozen, subclass, name = "Attribute", module = "tessir.ir")]
pub struct PyAttribute {
    #[pyo3(get)]
    pub context: Py<PyContext>,
    pub attr: Attr,
}

impl PyAttribute {
    pub fn downcast(self, py: Python<'_>) -> Object<'_> {
        classes::ATTRIBUTES.cast(self._kind(), self.into_bound_py_any(py)?)
    }

    pub fn cx(&self) -> &Context {
        &self.context.get().storage
    }
}

#[pymethods]
impl PyAttribute {
    #[new]
    #[classmethod]
    fn new(class: &Bound<'_, pyo3::types::PyType>, cast_from_attr: &Self) -> PyResult<Self> {
        let from = cast_from_attr;
        let text = || format!("Attribute({})", from.__str__());
        classes::check_cast(class, from._kind(), "attribute", text)?;
        Ok(Self { context: from.context.clone_ref(class.py()), attr: from.attr })
    }

    #[pyo3(signature = (*_args, **_keywords))]
    fn __init__(&self, _args: &Bound<'_, PyTuple>, _keywords: Option<&Bound<'_, PyDict>>) {}

    #[classattr]
    const _KINDS: Option<bool> = None;

    /// The attribute that `asm` spells.
    #[staticmethod]
    #[pyo3(signature = (asm, context=None))]
    fn parse(py: Python<'_>, asm: &str, context: Option<Bound<'_, PyContext>>) -> PyResult<Item> {
        let context = scope::context(py, context)?;
        let parsed = catch(|| Attr::parse(&context.get().engine(), asm))?;
        let attr =
            parsed.map_err(|error| failure(&context, "Unable to parse attribute", &error))?;
        Ok(attr.item(&context))
    }

    /// Whether `other` can be cast to this class.
    #[classmethod]
    fn isinstance(class: &Bound<'_, pyo3::types::PyType>, other: &Self) -> bool {
        classes::check_cast(class, other._kind(), "", String::new).is_ok()
    }

    /// The attribute as an object of its own class.
    fn maybe_downcast(&self, py: Python<'_>) -> Item {
        self.attr.item(self.context.bind(py))
    }

    /// The type of the value that the attribute stands for, or `none`.
    #[getter(r#type)]
    fn ty(&self, py: Python<'_>) -> Item {
        self.attr.ty(self.cx()).unwrap_or(Type::NONE).item(self.context.bind(py))
    }

    /// What all attributes of this kind have in common.
    #[getter]
    fn typeid<'py>(&self, py: Python<'py>) -> Object<'py> {
        classes::helper(py, "attribute_typeid")?.call1((self._kind(),))
    }

    /// The attribute with a name.
    fn get_named<'py>(slf: &Bound<'py, Self>, name: &str) -> Object<'py> {
        classes::helper(slf.py(), "NamedAttribute")?.call1((name, slf))
    }

    /// Writes the attribute to standard error.
    fn dump(slf: &Bound<'_, Self>) -> PyResult<()> {
        crate::text::dump(slf.as_any())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.attr == other.attr && self.context.is(&other.context)
    }

    fn __hash__(&self) -> u64 {
        FixedState::default().hash_one(self.attr) >> 4
    }

    fn __str__(&self) -> String {
        self.attr.display(&self.context.get().engine()).to_string()
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        Ok(format!("{}({})", slf.get_type().name()?, slf.get().__str__()))
    }

    /// The name of the attribute's kind. A slash sets off what only its class depends on.
    #[getter]
    fn _kind(&self) -> &'static str {
        let cx = self.cx();
        match *self.attr.kind(cx) {
            AttrKind::Unit => "unit",
            AttrKind::Integer(Type::I1, _) => "integer/bool",
            AttrKind::Integer(..) => "integer",
            AttrKind::Float(..) => "float",
            AttrKind::String(..) => "string",
            AttrKind::Type(_) => "type",
            AttrKind::Array(_) => "array",
            AttrKind::Dictionary(_) => "dictionary",
            AttrKind::SymbolRef { nested: [], .. } => "symbol_ref/flat",
            AttrKind::SymbolRef { .. } => "symbol_ref",
            AttrKind::DenseArray { element, .. } => match element {
                Type::I1 => "dense_array/i1",
                Type::I8 => "dense_array/i8",
                Type::I16 => "dense_array/i16",
                Type::I32 => "dense_array/i32",
                Type::I64 => "dense_array/i64",
                Type::F32 => "dense_array/f32",
                Type::F64 => "dense_array/f64",
                _ => "dense_array",
            },
            AttrKind::Dense { ty, .. } => match ty.element_or_self(cx) {
                element if element.is_float(cx) => "dense/float",
                element if element.width(cx).is_some() => "dense/integer",
                _ => "dense",
            },
            AttrKind::DenseStrings { .. } => "dense_strings",
            AttrKind::Sparse { .. } => "sparse",
            AttrKind::DenseResource { .. } => "dense_resource",
            AttrKind::AffineMap(_) => "affine_map",
            AttrKind::IntegerSet(_) => "integer_set",
            AttrKind::Strided { .. } => "strided_layout",
            AttrKind::Distinct { .. } => "distinct",
            AttrKind::Location(_) => "location",
            AttrKind::Opaque { .. } => "opaque",
            AttrKind::Enum(def, _) => def.attr_name().unwrap_or(def.name),
            AttrKind::Dialect(def, _) => def.name,
        }
    }

    /// What the attribute is made of. Lists are read with `_length` and `_element`.
    #[getter]
    fn _fields<'py>(&self, py: Python<'py>) -> Object<'py> {
        let (context, cx) = (self.context.bind(py), self.cx());
        match *self.attr.kind(cx) {
            AttrKind::Integer(..) | AttrKind::Float(..) => {
                (number(py, cx, self.attr)?,).into_bound_py_any(py)
            }
            AttrKind::String(bytes, _) => (bytes,).into_bound_py_any(py),
            AttrKind::Type(ty) => (ty.item(context),).into_bound_py_any(py),
            AttrKind::SymbolRef { root, nested } => {
                let names = [root].into_iter().chain(nested.iter().copied());
                (names.map(|name| name.as_text(cx)).collect::<Vec<_>>(),).into_bound_py_any(py)
            }
            AttrKind::Dense { data, .. } => (data,).into_bound_py_any(py),
            AttrKind::Strided { offset, strides } => (offset, strides).into_bound_py_any(py),
            AttrKind::Location(_) => {
                (Location::from_attr(cx, self.attr).map(|it| it.item(context)),)
                    .into_bound_py_any(py)
            }
            AttrKind::Opaque { dialect, data, .. } => (dialect, data).into_bound_py_any(py),
            AttrKind::Enum(_, value) => (value,).into_bound_py_any(py),
            AttrKind::Dialect(_, all) => (params(context, all)?,).into_bound_py_any(py),
            _ => Ok(PyTuple::empty(py).into_any()),
        }
    }

    #[getter]
    fn _is_splat(&self) -> bool {
        match self.attr.kind(self.cx()) {
            AttrKind::DenseStrings { strings, .. } => strings.len() == 1,
            kind => matches!(kind, AttrKind::Dense { splat: true, .. }),
        }
    }

    #[getter]
    fn _length(&self) -> u64 {
        let cx = self.cx();
        match *self.attr.kind(cx) {
            AttrKind::Array(all) => all.len() as u64,
            AttrKind::Dictionary(all) => all.len() as u64,
            AttrKind::DenseArray { .. } => {
                self.attr.as_dense_array(cx).map_or(0, |it| it.len() as u64)
            }
            _ => self.attr.ty(cx).and_then(|ty| ty.element_count(cx)).unwrap_or(0),
        }
    }

    /// An element of a list. A dense array has numbers, and a dictionary has pairs.
    fn _element<'py>(&self, py: Python<'py>, index: i128) -> Object<'py> {
        let (context, cx, length) = (self.context.bind(py), self.cx(), i128::from(self._length()));
        let out_of_range = || PyIndexError::new_err("index out of range");
        if !(-length..length).contains(&index) {
            return Err(out_of_range());
        }
        let at = index.rem_euclid(length) as usize;
        let element = match *self.attr.kind(cx) {
            AttrKind::Array(all) => all[at],
            AttrKind::Dictionary(all) => {
                return (all[at].name.as_text(cx), all[at].value.item(context))
                    .into_bound_py_any(py);
            }
            AttrKind::DenseArray { element, data } => {
                let size = data.len() / length as usize;
                let bytes = &data[at * size..][..size];
                let bits = Int::from_le_bytes(element.width(cx).unwrap_or(0), bytes);
                return match (element, element.as_float(cx), bits.to_u128()) {
                    (Type::I1, ..) => bits.is_one().into_bound_py_any(py),
                    (_, Some(kind), Some(bits)) => {
                        Float::from_bits(kind, bits).to_f64().into_bound_py_any(py)
                    }
                    _ => python_int(py, &bits, true),
                };
            }
            AttrKind::DenseStrings { strings, .. } => strings[at.min(strings.len() - 1)],
            _ => self.attr.as_dense(cx).ok_or_else(out_of_range)?.get(at),
        };
        element.item(context).into_pyobject(py)
    }

    fn _entry(&self, py: Python<'_>, name: &str) -> Option<Item> {
        Some(self.attr.entry(self.cx(), name)?.item(self.context.bind(py)))
    }
}

fn number<'py>(py: Python<'py>, cx: &Context, attr: Attr) -> Object<'py> {
    let Some(int) = attr.as_integer(cx) else {
        return attr.as_float(cx).map(Float::to_f64).into_bound_py_any(py);
    };
    let signedness = attr.ty(cx).and_then(|ty| ty.as_integer(cx)).map(|(_, it)| it);
    python_int(py, &int, signedness != Some(Signedness::Unsigned))
}

fn python_int<'py>(py: Python<'py>, int: &Int, is_signed: bool) -> Object<'py> {
    let int = int.resize((int.width() + 1).next_multiple_of(8), is_signed);
    if let Some(small) = int.to_i64() {
        return small.into_bound_py_any(py);
    }
    let mut bytes = Vec::new();
    int.write_le_bytes(&mut bytes);
    let signed = [("signed", true)].into_py_dict(py)?;
    py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
}

/// The low bits of a Python integer.
fn engine_int(width: u32, value: &Bound<'_, PyAny>) -> PyResult<Int> {
    if let Ok(small) = value.extract() {
        return Ok(Int::signed(width, small));
    }
    let value = value.py().import("operator")?.call_method1("index", (value,))?;
    let mask = PyInt::new(value.py(), 1).lshift(width)?.sub(1)?;
    let bytes = value.bitand(mask)?.call_method1("to_bytes", (width.div_ceil(8), "little"))?;
    Ok(Int::from_le_bytes(width, bytes.cast::<PyBytes>()?.as_bytes()))
}

/// The attribute of this kind with these fields. Those that it cannot have raise `ValueError`.
#[pyfunction]
#[pyo3(signature = (context, kind, *fields))]
pub fn make_attribute(
    context: Option<Bound<'_, PyContext>>,
    kind: &str,
    fields: &Bound<'_, PyTuple>,
) -> PyResult<Item> {
    let context = scope::context(fields.py(), context)?;
    let attr = catch(|| make(kind, Fields::new(&context, fields)))??;
    Ok(within_limits(&context.get().storage, attr, "attribute")?.item(&context))
}

fn make(kind: &str, mut f: Fields<'_, '_>) -> PyResult<Attr> {
    let cx = &f.context.get().storage;
    let invalid = |message: &str| PyValueError::new_err(message.to_owned());
    Ok(match kind {
        "unit" => Attr::UNIT,
        "integer" => {
            let ty: Type = f.one()?;
            let width = ty.width(cx).filter(|_| !ty.is_float(cx));
            let width = width.ok_or_else(|| invalid("expected integer or index type"))?;
            Attr::integer(cx, ty, &engine_int(width, &f.any()?)?)
        }
        "integer/bool" => Attr::bool(f.any()?.is_truthy()?),
        "float" => {
            let kind = f.one::<Type>()?.as_float(cx);
            let kind = kind.ok_or_else(|| invalid("expected floating point type"))?;
            Attr::float(cx, Float::from_f64(kind, f.plain()?))
        }
        "string" => {
            let (text, ty) = (f.any()?, f.optional()?.filter(|&ty| ty != Type::NONE));
            Attr::new(cx, AttrKind::String(bytes_of(&text)?, ty))
        }
        "type" => Attr::from_type(cx, f.one()?),
        "array" => Attr::array(cx, &f.list()?),
        "dictionary" => {
            let entries = f.plains::<String>()?.into_iter().zip(f.list()?);
            let entries: Vec<_> = entries.map(|(name, it)| NamedAttr::new(cx, name, it)).collect();
            Attr::dictionary(cx, &entries)
        }
        "symbol_ref" => {
            let names = f.plains::<String>()?;
            let names: Vec<_> = names.iter().map(|name| Attr::string(cx, name)).collect();
            let (&root, nested) = names.split_first().ok_or_else(|| invalid("expected a name"))?;
            Attr::new(cx, AttrKind::SymbolRef { root, nested })
        }
        "dense_array" => {
            let (element, data) = (f.one::<Type>()?, f.bytes()?);
            let size = element.width(cx).unwrap_or(0).div_ceil(8) as usize;
            if size == 0 || data.len() % size != 0 {
                return Err(invalid("expected whole numbers of bytes for each element"));
            }
            Attr::new(cx, AttrKind::DenseArray { element, data: &data })
        }
        "dense" => {
            let (ty, values) = (f.one::<Type>()?, f.list::<Attr>()?);
            let count = ty.element_count(cx).ok_or_else(|| invalid("expected a static shape"))?;
            if values.len() != 1 && values.len() as u64 != count {
                return Err(invalid("expected one attribute, or one for each element"));
            }
            Attr::dense(cx, ty, &values)
        }
        "dense/raw" => Attr::dense_raw(cx, f.one()?, bytes_of(&f.any()?)?).ok_or_else(|| {
            invalid("DenseElementsAttr could not be constructed from the given buffer, since its size does not fit the type")
        })?,
        "dense_resource" => {
            let (ty, name, alignment) = (f.one()?, f.plain::<String>()?, f.plain()?);
            let blob = Blob { alignment, data: bytes_of(&f.any()?)?.into() };
            Attr::new(cx, AttrKind::DenseResource { ty, key: &f.context.get().add_blob(&name, blob) })
        }
        "strided_layout" => Attr::new(cx, AttrKind::Strided { offset: f.plain()?, strides: &f.plains()? }),
        "opaque" => {
            let (dialect, data) = (&f.bytes()?, &f.bytes()?);
            let ty = f.optional()?.filter(|&ty| ty != Type::NONE);
            Attr::new(cx, AttrKind::Opaque { dialect, data, ty })
        }
        "location" => f.one::<Location>()?.to_attr(cx),
        _ => {
            let def = f.context.get().engine().attr_def(kind).filter(|_| dynamic::is_own(kind));
            def.ok_or_else(|| invalid(&dynamic::not_loaded(kind)))?.get(cx, &params_of(cx, f.list()?))
        }
    })
}
