//! Dialects: the built-in ones as Python sees them, and those that Python defines.

use pyo3::exceptions::{PyKeyError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use tessir::constraints::*;
use tessir::{
    Arity, Attr, Builder, Dialect, DynamicDialect, DynamicOp, Folded, Folder, Ir, Op, Parametric,
    Trait, Type, Value,
};

use crate::attributes::PyAttribute;
use crate::context::STANDARD;
use crate::declared::{Declaration, enum_fields, enums_of};
use crate::fields::{Part, collect};
use crate::insertion::InsertionPoint;
use crate::store::Reader;
use crate::value::PyValue;
use crate::{Object, hooks, passes};

/// Whether a type or an attribute is of a dialect that Python has defined, and so takes any parameters.
pub fn is_own(name: &str) -> bool {
    name.split_once('.').is_some_and(|(dialect, _)| STANDARD.dialect(dialect).is_none())
}

pub fn not_loaded(name: &str) -> String {
    format!("'{name}' is not of a dialect that is defined in Python and loaded in this context")
}

/// An op as a script has declared it.
#[derive(FromPyObject)]
pub struct OpSpec {
    name: String,
    /// The role, name, arity and kind of each part.
    parts: Vec<(String, String, String, String)>,
    /// The name of each trait, with the names that it takes.
    traits: Vec<(String, Vec<String>)>,
    format: Option<String>,
    infers_results: bool,
    check: Option<Py<PyAny>>,
    fold: Option<Py<PyAny>>,
    pattern: Option<Py<PyAny>>,
}

#[pyclass(frozen, name = "Dialect", module = "tessir._native")]
pub struct PyDialect(pub &'static Dialect);

#[pymethods]
impl PyDialect {
    /// Defines a dialect, which lasts as long as the process.
    #[new]
    fn new(
        name: &str,
        ops: Vec<OpSpec>,
        types: Vec<String>,
        attributes: Vec<String>,
        constant: Py<PyAny>,
    ) -> PyResult<Self> {
        let mut dialect = DynamicDialect::new(name)
            .constant(move |b, attr, ty| materialize(&constant, b, attr, ty));
        for op in ops {
            dialect = dialect.op(declare(op)?);
        }
        dialect =
            types.into_iter().fold(dialect, |dialect, name| dialect.ty(Parametric::new(name)));
        dialect = attributes
            .into_iter()
            .fold(dialect, |dialect, name| dialect.attr(Parametric::new(name)));
        dialect.build().map(Self).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    /// The built-in dialect with this name.
    #[staticmethod]
    fn standard(name: &str) -> PyResult<Self> {
        STANDARD.dialect(name).map(Self).ok_or_else(|| PyKeyError::new_err(name.to_owned()))
    }

    /// The ops. Those of a built-in dialect that have no typed view are only spellings, and left out.
    #[getter]
    fn ops(&self) -> Vec<Declaration> {
        let is_standard = STANDARD.dialect(self.0.name).is_some();
        self.0
            .op_defs()
            .filter(|def| !is_standard || !def.title.is_empty())
            .map(Declaration)
            .collect()
    }

    /// The name, the cases and the separator of each enum that the dialect uses.
    #[getter]
    fn enums<'py>(&self, py: Python<'py>) -> Object<'py> {
        let mut all: Vec<_> = enums_of(self.0).collect();
        all.sort_by_key(|def| def.name);
        all.dedup_by_key(|def| def.name);
        all.into_iter().map(enum_fields).collect::<Vec<_>>().into_pyobject(py)
    }
}

fn declare(spec: OpSpec) -> PyResult<DynamicOp> {
    let mut op = DynamicOp::new(spec.name);
    for (role, name, arity, kind) in spec.parts {
        let arity = match &*arity {
            "one" => Arity::One,
            "optional" => Arity::Optional,
            _ => Arity::Variadic,
        };
        op = match &*role {
            "operand" => op.operand(name, arity, ANY),
            "result" => op.result(name, arity, ANY),
            "region" => op.region(name, arity, ANY_REGION),
            "successor" => op.successor(name, arity),
            _ => attribute(op, name, arity, &kind),
        };
    }
    op = op.traits(spec.traits.into_iter().map(trait_of).collect::<PyResult<Vec<_>>>()?);
    if let Some(format) = spec.format {
        op = op.format(format);
    }
    if spec.infers_results {
        op = op.infers_results();
    }
    if let Some(hook) = spec.check {
        op = op.verify(move |op, ir| check(&hook, op, ir));
    }
    if let Some(hook) = spec.fold {
        op = op.fold(move |op, folder| fold(&hook, op, folder));
    }
    if let Some(hook) = spec.pattern {
        op = op.pattern(move |op, rewriter| passes::rewrite(None, &hook, op, rewriter));
    }
    Ok(op)
}

/// Adds an attribute. One of these kinds has a shorter spelling in a format.
fn attribute(op: DynamicOp, name: String, arity: Arity, kind: &str) -> DynamicOp {
    fn add<C: AttrConstraint>(op: DynamicOp, name: String, arity: Arity) -> DynamicOp {
        if arity == Arity::One { op.attribute::<C>(name) } else { op.option::<C>(name) }
    }
    let add = match kind {
        "int" => add::<I64Attr>,
        "bool" => add::<BoolAttr>,
        "str" | "StringAttr" => add::<StringAttr>,
        "UnitAttr" => add::<UnitAttr>,
        "TypeAttr" => add::<TypeAttr>,
        "ArrayAttr" => add::<ArrayAttr>,
        "DictAttr" => add::<DictionaryAttr>,
        "AffineMapAttr" => add::<AffineMapAttr>,
        "FlatSymbolRefAttr" => add::<FlatSymbolRefAttr>,
        "SymbolRefAttr" => add::<SymbolRefAttr>,
        "DenseI32ArrayAttr" => add::<DenseI32ArrayAttr>,
        "DenseI64ArrayAttr" => add::<DenseI64ArrayAttr>,
        _ => add::<AnyAttr>,
    };
    add(op, name, arity)
}

fn trait_of((name, names): (String, Vec<String>)) -> PyResult<Trait> {
    let names: &[&str] = names.into_iter().map(|name| &*name.leak()).collect::<Vec<_>>().leak();
    macro_rules! plain {
        ($($plain:ident)*) => {
            match (&*name, names) {
                $((stringify!($plain), []) => Ok(Trait::$plain),)*
                ("HasParent", _) => Ok(Trait::HasParent(names)),
                ("SameTypes", _) => Ok(Trait::SameTypes(names)),
                ("Reads", [operand]) => Ok(Trait::Reads(operand)),
                ("Writes", [operand]) => Ok(Trait::Writes(operand)),
                ("Allocates", [result]) => Ok(Trait::Allocates(result)),
                ("Frees", [operand]) => Ok(Trait::Frees(operand)),
                _ => Err(PyValueError::new_err(format!("'{name}' is not a trait"))),
            }
        };
    }
    plain! {
        Pure NoEffects RecursiveEffects Convergent Commutative Idempotent Involution Constant
        Terminator ReturnLike Isolated GraphRegions SingleBlock NoTerminator Symbol SymbolTable
        SameOperandsAndResultType SameOperandTypes SameOperandsAndResultShape Elementwise
        SizedOperandGroups
    }
}

/// The hook returns what is wrong with the op, or `None`.
fn check(hook: &Py<PyAny>, op: Op, ir: &Ir) -> tessir::Result {
    let answer = hooks::call(ir, |context| {
        hooks::show(context, ir, |ir| {
            hook.bind(ir.py).call1((ir.view(op),))?.extract::<Option<String>>()
        })
    });
    match answer {
        Some(None) => Ok(()),
        Some(Some(problem)) => Err(op.error(ir, problem)),
        None => Err(op.error(ir, "could not be checked")),
    }
}

/// The hook gets the constant that each operand is, and returns a list for the results, or `None`.
fn fold(hook: &Py<PyAny>, op: Op, folder: &Folder<'_>) -> Option<Folded> {
    let call = |ir: &Reader<'_>| {
        let constants: Vec<_> =
            op.operands(ir).map(|it| Some(ir.attr(folder.constant(it)?))).collect();
        let answer = hook.bind(ir.py).call1((ir.view(op), constants))?;
        if answer.is_none() {
            return Ok(None);
        }
        let mut each = collect(&answer, |it| match it.is_instance_of::<PyAttribute>() {
            true => Attr::of(it, &ir.store.context).map(Folded::Constant),
            false => ir.resolve(it.cast::<PyValue>()?.get().handle()?).map(Folded::Value),
        })?;
        let fits = |(folded, result): (&Folded, Value)| match *folded {
            Folded::Value(value) => {
                value.ty(ir) == result.ty(ir) && value.defining_op(ir) != Some(op)
            }
            _ => true,
        };
        if each.len() != op.results(ir).len() || !each.iter().zip(op.results(ir)).all(fits) {
            let message = format!(
                "the fold of '{}' must give, for each result, a constant or another value of its type",
                op.name(ir)
            );
            return Err(PyTypeError::new_err(message));
        }
        Ok(if each.len() <= 1 { each.pop() } else { Some(Folded::Each(each)) })
    };
    hooks::call(folder, |context| hooks::show(context, folder, call))?
}

/// The hook gets the constant, its type, a location and an insertion point.
fn materialize(hook: &Py<PyAny>, b: &mut Builder<'_>, attr: Attr, ty: Type) -> Option<Value> {
    hooks::call(&b.context().clone(), |context| {
        let (py, store) = (context.py(), hooks::temporary_store(context));
        let ir = Reader { py, store: &store, ir: b };
        let point = InsertionPoint::at(&ir, b.point.block(b), b.point.next_op(b));
        let arguments = (ir.attr(attr), ir.ty(ty), ir.location(b.location), point);
        let value = hooks::lend(py, &store, b, || {
            let made = hook.bind(py).call1(arguments)?;
            (!made.is_none()).then(|| made.cast::<PyValue>()?.get().handle().cloned()).transpose()
        })?;
        value.map(|value| Reader { py, store: &store, ir: b }.resolve(&value)).transpose()
    })?
    .filter(|value| value.ty(b) == ty)
}
