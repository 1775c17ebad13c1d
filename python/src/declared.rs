//! Constructors and accessors that follow an op's declaration, as MLIR's generated ones do.

use pyo3::exceptions::{PyAttributeError, PyKeyError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyInt, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use tessir::constraints::{AttrConstraint, AttrSyntax, UnitAttr, UnitProp};
use tessir::{Arity, Attr, AttrSpec, EnumDef, Op, OpDef, Type};

use crate::attributes::PyAttribute;
use crate::context::{PyContext, STANDARD};
use crate::create::Request;
use crate::fields::Part;
use crate::item::Item;
use crate::lists::Source;
use crate::location::PyLocation;
use crate::operation::OperationBase;
use crate::store::Reader;
use crate::view::OpView;
use crate::{Object, classes, scope};

/// The name of an enum, its cases, and what is between the members of a set.
type EnumFields = (&'static str, Vec<(&'static str, u32)>, Option<&'static str>);

pub fn enum_fields(def: &EnumDef) -> EnumFields {
    (def.name, def.cases.to_vec(), def.separator)
}

fn enum_of(spec: &AttrSpec) -> Option<&'static EnumDef> {
    if let AttrSyntax::Enum(def) = spec.syntax { Some(def) } else { None }
}

fn is_flag(spec: &AttrSpec) -> bool {
    spec.summary == UnitAttr::SUMMARY || spec.summary == UnitProp::SUMMARY
}

/// The attribute for a value of the enum that `Declaration.enums` gives this name.
#[pyfunction]
pub fn enum_attribute(
    py: Python<'_>,
    name: &str,
    value: u32,
    context: Option<Bound<'_, PyContext>>,
) -> PyResult<Item> {
    let def = STANDARD.dialects().iter().flat_map(|it| enums_of(it)).find(|def| def.name == name);
    let def = def.ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
    let context = scope::context(py, context)?;
    Ok(enum_attr(&context.get().storage, def, value)?.item(&context))
}

/// The enums that are attributes of a dialect or of its ops. Some come more than once.
pub fn enums_of(dialect: &tessir::Dialect) -> impl Iterator<Item = &'static EnumDef> {
    let of_ops = dialect.op_defs().flat_map(|def| def.attributes).filter_map(enum_of);
    dialect.enums.iter().copied().chain(of_ops)
}

fn enum_attr(cx: &tessir::Context, def: &'static EnumDef, value: u32) -> PyResult<Attr> {
    match def.admits(value) {
        true => Ok(def.attr(cx, value)),
        false => Err(PyValueError::new_err(format!("{value} is not a value of {}", def.name))),
    }
}

/// What is declared of one kind of op.
#[pyclass(frozen, module = "tessir._native")]
pub struct Declaration(pub &'static OpDef);

fn arity(arity: Arity) -> &'static str {
    match arity {
        Arity::One => "one",
        Arity::Optional => "optional",
        Arity::Variadic => "variadic",
    }
}

#[pymethods]
impl Declaration {
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name
    }

    #[getter]
    fn title(&self) -> &'static str {
        self.0.title
    }

    #[getter]
    fn format(&self) -> Option<&'static str> {
        self.0.format
    }

    #[getter]
    fn infers_results(&self) -> bool {
        self.0.infers_results
    }

    #[getter]
    fn has_segments(&self) -> bool {
        self.0.slot_count() > self.0.attributes.len()
    }

    /// The role, name and arity of each part. An attribute's arity can also be `flag`.
    #[getter]
    fn parts(&self) -> Vec<(&'static str, &'static str, &'static str)> {
        let def = self.0;
        let of_attr = |it: &AttrSpec| match it {
            it if it.is_required => "one",
            it if is_flag(it) => "flag",
            _ => "optional",
        };
        (def.results.iter().map(|it| ("result", it.name, arity(it.arity))))
            .chain(def.operands.iter().map(|it| ("operand", it.name, arity(it.arity))))
            .chain(def.attributes.iter().map(|it| ("attribute", it.name, of_attr(it))))
            .chain(def.successors.iter().map(|it| ("successor", it.name, arity(it.arity))))
            .chain(def.regions.iter().map(|it| ("region", it.name, arity(it.arity))))
            .collect()
    }

    /// Whether the attribute at `slot` can be `attr`.
    fn admits(&self, slot: usize, attr: &PyAttribute) -> bool {
        self.0.attributes.get(slot).is_some_and(|spec| (spec.admits)(attr.cx(), attr.attr))
    }

    /// What the attribute at `slot` can be, in words.
    fn summary(&self, slot: usize) -> Option<&'static str> {
        Some(self.0.attributes.get(slot)?.summary)
    }
}

/// What a parameter or an accessor stands for. A number is a position in the declaration.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Location,
    Point,
    /// The types of all results, which are inferred without it.
    Results,
    Result(usize),
    Operand(usize),
    Attribute(usize),
    Successor(usize),
    Region(usize),
}

impl Role {
    fn of(def: &OpDef, role: &str, at: usize) -> PyResult<Self> {
        Ok(match role {
            "loc" => Self::Location,
            "ip" => Self::Point,
            "results" => Self::Results,
            "result" if at < def.results.len() => Self::Result(at),
            "operand" if at < def.operands.len() => Self::Operand(at),
            "attribute" if at < def.attributes.len() => Self::Attribute(at),
            "successor" if at < def.successors.len() => Self::Successor(at),
            "region" if at < def.regions.len() => Self::Region(at),
            _ => return Err(PyValueError::new_err(format!("'{}' has no {role} {at}", def.name))),
        })
    }
}

/// The attribute at `slot` for what a script has given, unless that means "absent".
fn attribute(
    def: &'static OpDef,
    slot: usize,
    given: &Bound<'_, PyAny>,
    context: &Py<PyContext>,
) -> PyResult<Option<Attr>> {
    let (py, spec) = (given.py(), &def.attributes[slot]);
    if given.is_instance_of::<PyAttribute>() {
        return Attr::of(given, context).map(Some);
    }
    if is_flag(spec) {
        return Ok(given.is_truthy()?.then_some(Attr::UNIT));
    }
    if let Some(cases) = enum_of(spec) {
        let value = match given.cast::<PyString>() {
            Ok(keyword) => cases.value_of(keyword.to_str()?.as_bytes()).ok_or_else(|| {
                PyValueError::new_err(format!("'{keyword}' is not a case of {}", cases.name))
            })?,
            Err(_) => given.extract()?,
        };
        return enum_attr(&context.get().storage, cases, value).map(Some);
    }
    if let AttrSyntax::OfType(ty @ (Type::I32 | Type::I64 | Type::INDEX)) = spec.syntax
        && given.is_instance_of::<PyInt>()
    {
        return Ok(Some(Attr::int(&context.get().storage, ty, given.extract()?)));
    }
    let built =
        classes::helper(py, "build_attribute")?.call1((Declaration(def), slot, given, context))?;
    Attr::of(&built, context).map(Some)
}

/// A function that makes one kind of op.
#[pyclass(frozen, dict, module = "tessir._native")]
pub struct Constructor {
    def: &'static OpDef,
    /// The names of the parameters. The first are required, and the rest are keywords.
    names: Vec<Py<PyString>>,
    required: usize,
    /// The role and the position of each parameter, in the order of the roles.
    steps: Vec<(Role, usize)>,
}

impl Constructor {
    /// The argument for each parameter, unless that is `None`.
    fn bind<'py>(
        &self,
        args: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Vec<Option<Bound<'py, PyAny>>>> {
        let refuse =
            |problem: String| Err(PyTypeError::new_err(format!("'{}' {problem}", self.def.name)));
        if args.len() > self.required {
            return refuse(format!(
                "takes {} positional arguments but {} were given",
                self.required,
                args.len()
            ));
        }
        let mut all = Vec::with_capacity(self.names.len());
        all.extend(args.iter().map(Some));
        all.resize(self.names.len(), None);
        for (key, value) in keywords.into_iter().flatten() {
            let by_text = || self.names.iter().position(|name| key.eq(name).unwrap_or(false));
            match self.names.iter().position(|name| name.is(&key)).or_else(by_text) {
                Some(at) if all[at].is_none() => all[at] = Some(value),
                Some(_) => return refuse(format!("got multiple values for argument '{key}'")),
                None => return refuse(format!("got an unexpected keyword argument '{key}'")),
            }
        }
        if let Some(at) = all[..self.required].iter().position(Option::is_none) {
            return refuse(format!("is missing the required argument '{}'", self.names[at]));
        }
        all.iter_mut().for_each(|argument| _ = argument.take_if(|it| it.is_none()));
        Ok(all)
    }

    fn create<R>(
        &self,
        args: &Bound<'_, PyTuple>,
        keywords: Option<&Bound<'_, PyDict>>,
        read: impl FnOnce(&Reader<'_>, Op) -> R,
    ) -> PyResult<R> {
        let (py, def, all) = (args.py(), self.def, self.bind(args, keywords)?);
        let given = |role| {
            self.steps.iter().find(|step| step.0 == role).and_then(|step| all[step.1].as_ref())
        };
        let location =
            given(Role::Location).map(|it| it.cast::<PyLocation>().cloned()).transpose()?;
        let (location, point) =
            (scope::location(py, location)?, scope::point(py, given(Role::Point))?);
        let mut request = Request::new(def, location.get());
        let (context, mut sizes) = (request.context, Vec::new());
        let (cx, has_segments) = (&context.get().storage, def.slot_count() > def.attributes.len());

        for &(role, at) in &self.steps {
            let needed = || {
                let name = &self.names[at];
                all[at].as_ref().ok_or_else(|| {
                    PyValueError::new_err(format!("'{}' needs '{name}', which is None", def.name))
                })
            };
            match (role, all[at].as_ref()) {
                (Role::Results, None) => request.infers_results = true,
                (Role::Results, Some(types)) => {
                    request.state.result_types = Type::all_of(types, context)?.into()
                }
                (Role::Result(group), given) => match (def.results[group].arity, given) {
                    (Arity::Variadic, Some(types)) => {
                        request.state.result_types.extend(Type::all_of(types, context)?)
                    }
                    (Arity::Optional | Arity::Variadic, None) => {}
                    _ => request.state.result_types.push(Type::of(needed()?, context)?),
                },
                (Role::Operand(group), given) => {
                    let size = match (def.operands[group].arity, given) {
                        (Arity::Variadic, Some(values)) => request.add_operands(values)?,
                        (Arity::Optional | Arity::Variadic, None) => 0,
                        _ => request.add_operand(needed()?).map(|()| 1)?,
                    };
                    if has_segments {
                        sizes.push(size as i32);
                    }
                }
                (Role::Attribute(slot), given) if given.is_some() || at < self.required => {
                    request.state.set_declared_attr(
                        cx,
                        slot,
                        attribute(def, slot, needed()?, context)?,
                    );
                }
                (Role::Successor(group), _) => match def.successors[group].arity {
                    Arity::One => request.add_successor(needed()?)?,
                    _ => needed()?
                        .try_iter()?
                        .try_for_each(|block| request.add_successor(&block?))?,
                },
                (Role::Region(fixed), _) => {
                    request.regions = fixed.saturating_add(needed()?.extract()?)
                }
                _ => {}
            }
        }
        request.state.set_operand_group_sizes(cx, &sizes);
        request.create(py, point.as_ref().map(Bound::get), read)
    }
}

#[pymethods]
impl Constructor {
    /// Each parameter is its name, its role and its position among the parts with that role.
    #[new]
    fn new(
        py: Python<'_>,
        declaration: &Declaration,
        parameters: Vec<(String, String, usize)>,
        required: usize,
    ) -> PyResult<Self> {
        let def = declaration.0;
        let step =
            |(at, it): (usize, &(String, String, usize))| Ok((Role::of(def, &it.1, it.2)?, at));
        let mut steps = parameters.iter().enumerate().map(step).collect::<PyResult<Vec<_>>>()?;
        steps.sort_unstable();
        let names: Vec<_> =
            parameters.iter().map(|it| PyString::intern(py, &it.0).unbind()).collect();
        Ok(Self { def, required: required.min(names.len()), names, steps })
    }

    /// Makes the op, and returns its one result, its several results, or else the op itself.
    #[pyo3(signature = (*args, **keywords))]
    fn __call__<'py>(
        &self,
        args: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> Object<'py> {
        let made = self.create(args, keywords, |ir, op| match op.results(ir).len() {
            0 => Ok(ir.view(op)),
            1 => Ok(ir.value(op.result(ir, 0))),
            _ => Err(ir.handle(op)),
        })?;
        made.map_or_else(|op| Source::Results(op).list(args.py()), |it| it.into_pyobject(args.py()))
    }

    #[getter]
    fn __signature__<'py>(&self, py: Python<'py>) -> Object<'py> {
        classes::helper(py, "signature")?.call1((&self.names, self.required))
    }
}

/// The base of the classes that are made from declarations, each of which has a `_CONSTRUCTOR`.
#[pyclass(frozen, subclass, extends = OpView, module = "tessir._native")]
pub struct DeclaredOp;

#[pymethods]
impl DeclaredOp {
    #[new]
    #[pyo3(signature = (*_args, **_keywords))]
    fn new(
        _args: &Bound<'_, PyTuple>,
        _keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyClassInitializer<Self> {
        OpView::blank().add_subclass(Self)
    }

    #[pyo3(signature = (*args, **keywords))]
    fn __init__(
        slf: &Bound<'_, Self>,
        args: &Bound<'_, PyTuple>,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        let constructor = slf.get_type().getattr(intern!(slf.py(), "_CONSTRUCTOR"))?;
        let op = constructor
            .cast::<Constructor>()?
            .get()
            .create(args, keywords, |ir, op| ir.handle(op))?;
        slf.as_super().as_super().get().initialize(op)
    }
}

/// The descriptor for one part of an op.
#[pyclass(frozen, module = "tessir._native")]
pub struct Accessor(&'static OpDef, Role);

impl Accessor {
    fn assign(&self, op: &Bound<'_, PyAny>, value: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        let Self(def, Role::Attribute(slot)) = *self else {
            return Err(PyAttributeError::new_err(
                "only the attributes of an operation can be assigned",
            ));
        };
        let (handle, spec) = (op.cast::<OperationBase>()?.get().handle()?, &def.attributes[slot]);
        let attr = match value.filter(|value| !value.is_none()) {
            Some(value) => attribute(def, slot, value, &handle.store.context)?,
            None if spec.is_required => {
                return Err(PyValueError::new_err(
                    "'None' not allowed as value for mandatory attributes",
                ));
            }
            None => None,
        };
        handle.edit(op.py(), |ir, op| Ok(ir.set_attr(op, spec.name, attr)))
    }
}

#[pymethods]
impl Accessor {
    #[new]
    fn new(declaration: &Declaration, role: &str, position: usize) -> PyResult<Self> {
        Ok(Self(declaration.0, Role::of(declaration.0, role, position)?))
    }

    fn __get__<'py>(
        slf: &Bound<'py, Self>,
        op: &Bound<'py, PyAny>,
        _class: &Bound<'py, PyAny>,
    ) -> Object<'py> {
        enum Found {
            One(Option<Item>),
            Flag(bool),
            Several(Source, std::ops::Range<usize>),
        }
        let (py, &Self(def, role)) = (slf.py(), slf.get());
        let Ok(op) = op.cast::<OperationBase>() else { return Ok(slf.clone().into_any()) };
        let found = op.get().handle()?.read(py, |ir, op| {
            let values = |arity, all: tessir::ValueRange<'_>, source: fn(_) -> Source| match arity {
                Arity::Variadic => Found::Several(source(ir.handle(op)), all.positions()),
                _ => Found::One(all.get(0).map(|it| ir.value(it))),
            };
            Some(match role {
                _ if op.def(ir) != def => return None,
                Role::Operand(at) => {
                    values(def.operands[at].arity, op.operand_group(ir, at), Source::Operands)
                }
                Role::Result(at) => {
                    values(def.results[at].arity, op.result_group(ir, at), Source::Results)
                }
                Role::Attribute(at) if is_flag(&def.attributes[at]) => {
                    Found::Flag(op.stored_attr(ir, at).is_some())
                }
                Role::Attribute(at) => Found::One(op.declared_attr(ir, at).map(|it| ir.attr(it))),
                Role::Region(at) if def.regions[at].arity == Arity::One => {
                    Found::One(Some(ir.region(op.region(ir, at))))
                }
                Role::Region(at) => {
                    Found::Several(Source::Regions(ir.handle(op)), at..op.region_count(ir))
                }
                Role::Successor(at) if def.successors[at].arity == Arity::One => {
                    Found::One(Some(ir.block(op.successor(ir, at))))
                }
                Role::Successor(at) => {
                    Found::Several(Source::Successors(ir.handle(op)), at..op.successor_count(ir))
                }
                Role::Location | Role::Point | Role::Results => return None,
            })
        })?;
        match found
            .ok_or_else(|| PyTypeError::new_err(format!("the operation is not a '{}'", def.name)))?
        {
            Found::One(item) => item.into_bound_py_any(py),
            Found::Flag(is_set) => PyBool::new(py, is_set).into_bound_py_any(py),
            Found::Several(source, positions) => source.part(py, positions),
        }
    }

    fn __set__(&self, op: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.assign(op, Some(value))
    }

    fn __delete__(&self, op: &Bound<'_, PyAny>) -> PyResult<()> {
        self.assign(op, None)
    }
}
