//! Types. The package has a class for each kind, which knows the order of its fields.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use tessir::dialect::memref::MemRefType;
use tessir::number::FloatKind;
use tessir::{Context, Signedness, Type, TypeKind};

use crate::context::{PyContext, failure};
use crate::dynamic;
use crate::fields::{Fields, Part, params, params_of, within_limits};
use crate::item::Item;
use crate::store::catch;
use crate::{Object, classes, scope};

const SIGNEDNESS: [Signedness; 3] =
    [Signedness::Signless, Signedness::Signed, Signedness::Unsigned];

/// The type of a value.
#[pyclass(frozen, subclass, name = "Type", module = "tessir.ir")]
pub struct PyType {
    #[pyo3(get)]
    pub context: Py<PyContext>,
    pub ty: Type,
}

/// The name of a type's kind. Only those of dialects have a dot.
pub fn kind_of(cx: &Context, ty: Type) -> &'static str {
    match ty.kind(cx) {
        TypeKind::Integer { .. } => "integer",
        TypeKind::Index => "index",
        TypeKind::Float(kind) => kind.name(),
        TypeKind::None => "none",
        TypeKind::Complex(_) => "complex",
        TypeKind::Tuple(_) => "tuple",
        TypeKind::Function { .. } => "function",
        TypeKind::Vector { .. } => "vector",
        TypeKind::Tensor { .. } => "tensor",
        TypeKind::UnrankedTensor { .. } => "unranked_tensor",
        TypeKind::MemRef { .. } => "memref",
        TypeKind::UnrankedMemRef { .. } => "unranked_memref",
        TypeKind::Opaque { .. } => "opaque",
        TypeKind::Dialect(def, _) => def.name,
    }
}

impl PyType {
    pub fn downcast(self, py: Python<'_>) -> Object<'_> {
        classes::TYPES.cast(self._kind(), self.into_bound_py_any(py)?)
    }

    fn cx(&self) -> &Context {
        &self.context.get().storage
    }
}

#[pymethods]
impl PyType {
    #[new]
    #[classmethod]
    fn new(class: &Bound<'_, pyo3::types::PyType>, cast_from_type: &Self) -> PyResult<Self> {
        let from = cast_from_type;
        classes::check_cast(class, from._kind(), "type", || format!("Type({})", from.__str__()))?;
        Ok(Self { context: from.context.clone_ref(class.py()), ty: from.ty })
    }

    #[pyo3(signature = (*_args, **_keywords))]
    fn __init__(&self, _args: &Bound<'_, PyTuple>, _keywords: Option<&Bound<'_, PyDict>>) {}

    #[classattr]
    const _KINDS: Option<bool> = None;

    /// The type that `asm` spells.
    #[staticmethod]
    #[pyo3(signature = (asm, context=None))]
    fn parse(py: Python<'_>, asm: &str, context: Option<Bound<'_, PyContext>>) -> PyResult<Item> {
        let context = scope::context(py, context)?;
        let parsed = catch(|| Type::parse(&context.get().engine(), asm))?;
        Ok(parsed
            .map_err(|error| failure(&context, "Unable to parse type", &error))?
            .item(&context))
    }

    /// Whether `other` can be cast to this class.
    #[classmethod]
    fn isinstance(class: &Bound<'_, pyo3::types::PyType>, other: &Self) -> bool {
        classes::check_cast(class, other._kind(), "", String::new).is_ok()
    }

    /// The type as an object of its own class.
    fn maybe_downcast(&self, py: Python<'_>) -> Item {
        self.ty.item(self.context.bind(py))
    }

    /// What all types of this kind have in common.
    #[getter]
    fn typeid<'py>(&self, py: Python<'py>) -> Object<'py> {
        classes::helper(py, "TypeID")?.call1((self._kind(),))
    }

    /// Writes the type to standard error.
    fn dump(slf: &Bound<'_, Self>) -> PyResult<()> {
        crate::text::dump(slf.as_any())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.ty == other.ty && self.context.is(&other.context)
    }

    fn __hash__(&self) -> u64 {
        FixedState::default().hash_one(self.ty) >> 4
    }

    fn __str__(&self) -> String {
        self.ty.display(&self.context.get().engine()).to_string()
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        Ok(format!("{}({})", slf.get_type().name()?, slf.get().__str__()))
    }

    #[getter]
    fn _kind(&self) -> &'static str {
        kind_of(self.cx(), self.ty)
    }

    /// What [`make_type`] takes to make this type.
    #[getter]
    fn _fields<'py>(&self, py: Python<'py>) -> Object<'py> {
        let context = self.context.bind(py);
        let (ty, attr) =
            (|it: Type| it.item(context), |it: Option<tessir::Attr>| it.map(|it| it.item(context)));
        let types = |all| Type::items(all, context);
        match *self.ty.kind(self.cx()) {
            TypeKind::Integer { width, signedness } => {
                (width, SIGNEDNESS.iter().position(|&it| it == signedness)).into_bound_py_any(py)
            }
            TypeKind::Index | TypeKind::None => Ok(PyTuple::empty(py).into_any()),
            TypeKind::Float(kind) => (kind.width(),).into_bound_py_any(py),
            TypeKind::Complex(element) | TypeKind::UnrankedTensor { element } => {
                (ty(element),).into_bound_py_any(py)
            }
            TypeKind::Tuple(all) => (types(all),).into_bound_py_any(py),
            TypeKind::Function { inputs, results } => {
                (types(inputs), types(results)).into_bound_py_any(py)
            }
            TypeKind::Vector { shape, scalable, element } => {
                (ty(element), shape, scalable).into_bound_py_any(py)
            }
            TypeKind::Tensor { shape, element, encoding } => {
                (ty(element), shape, attr(encoding)).into_bound_py_any(py)
            }
            TypeKind::MemRef { shape, element, layout, memory_space } => {
                (ty(element), shape, attr(layout), attr(memory_space)).into_bound_py_any(py)
            }
            TypeKind::UnrankedMemRef { element, memory_space } => {
                (ty(element), attr(memory_space)).into_bound_py_any(py)
            }
            TypeKind::Opaque { dialect, data } => (dialect, data).into_bound_py_any(py),
            TypeKind::Dialect(_, all) => (params(context, all)?,).into_bound_py_any(py),
        }
    }

    /// The strides and the offset of a memref, if its layout has them.
    fn _strides(&self) -> Option<(Vec<i64>, i64)> {
        let layout = MemRefType::of(self.cx(), self.ty)?.strides(self.cx())?;
        Some((layout.strides.to_vec(), layout.offset))
    }
}

/// The type of this kind with these fields. Those that it cannot have raise `ValueError`.
#[pyfunction]
#[pyo3(signature = (context, kind, *fields))]
pub fn make_type(
    context: Option<Bound<'_, PyContext>>,
    kind: &str,
    fields: &Bound<'_, PyTuple>,
) -> PyResult<Item> {
    let context = scope::context(fields.py(), context)?;
    let ty =
        catch(|| make(kind, Fields::new(&context, fields)))??.map_err(PyValueError::new_err)?;
    Ok(within_limits(&context.get().storage, ty, "type")?.item(&context))
}

fn make(kind: &str, mut f: Fields<'_, '_>) -> PyResult<Result<Type, String>> {
    let cx = &f.context.get().storage;
    Ok(match kind {
        "integer" => match (f.plain()?, SIGNEDNESS.get(f.plain::<usize>()?)) {
            (width @ ..=Type::MAX_INTEGER_WIDTH, Some(&signedness)) => {
                Ok(Type::integer_with(cx, width, signedness))
            }
            _ => Err(format!("integer bitwidth is limited to {} bits", Type::MAX_INTEGER_WIDTH)),
        },
        "index" => Ok(Type::INDEX),
        "none" => Ok(Type::NONE),
        "complex" => Type::complex(cx, f.one()?),
        "tuple" => Ok(Type::tuple(cx, &f.list()?)),
        "function" => Ok(Type::function(cx, &f.list()?, &f.list()?)),
        "vector" => {
            let element = f.one()?;
            Type::scalable_vector(cx, &f.plains()?, &f.plains()?, element)
        }
        "tensor" => {
            let element = f.one()?;
            Type::encoded_tensor(cx, &f.plains()?, element, f.optional()?)
        }
        "unranked_tensor" => Type::unranked_tensor(cx, f.one()?),
        "memref" => {
            let element = f.one()?;
            Type::memref(cx, &f.plains()?, element, f.optional()?, f.optional()?)
        }
        "unranked_memref" => Type::unranked_memref(cx, f.one()?, f.optional()?),
        "opaque" => Ok(Type::new(cx, TypeKind::Opaque { dialect: &f.bytes()?, data: &f.bytes()? })),
        _ => match FloatKind::from_name(kind.as_bytes()) {
            Some(float) => Ok(Type::float(float)),
            None => {
                let def = f.context.get().engine().type_def(kind).filter(|_| dynamic::is_own(kind));
                let params = params_of(cx, f.list()?);
                def.map(|def| def.get(cx, &params)).ok_or_else(|| dynamic::not_loaded(kind))
            }
        },
    })
}
