//! Affine expressions, maps and sets. An expression is the attribute of a map with that one result.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tessir::affine::{AffineBuilder, AffineExpr, AffineId, AffineKind, AffineNode, AffineOp};
use tessir::{Attr, AttrKind, Context};

use crate::attributes::PyAttribute;
use crate::context::PyContext;
use crate::fields::{Part, collect, within_limits};
use crate::{Object, scope};

const OPERATORS: [AffineOp; 5] =
    [AffineOp::Add, AffineOp::Mul, AffineOp::Mod, AffineOp::FloorDiv, AffineOp::CeilDiv];

fn not_affine() -> PyErr {
    PyValueError::new_err("expected an affine expression, map or set")
}

fn wrap(context: &Bound<'_, PyContext>, attr: Attr) -> PyResult<PyAttribute> {
    let attr = within_limits(&context.get().storage, attr, "affine expression")?;
    Ok(PyAttribute { context: context.clone().unbind(), attr })
}

fn export(
    context: &Bound<'_, PyContext>,
    b: &mut AffineBuilder,
    expr: AffineId,
) -> PyResult<PyAttribute> {
    wrap(context, Attr::affine_map(&context.get().storage, b.map(0, 0, &[expr])))
}

fn import(cx: &Context, b: &mut AffineBuilder, expr: Attr) -> PyResult<AffineId> {
    let map = expr.as_affine_map(cx).ok_or_else(not_affine)?;
    b.import(map.nodes).first().copied().ok_or_else(not_affine)
}

fn expression(expr: &PyAttribute) -> PyResult<AffineExpr<'_>> {
    expr.attr.as_affine_map(expr.cx()).and_then(|map| map.results().next()).ok_or_else(not_affine)
}

/// A dimension, a symbol or a constant.
#[pyfunction]
pub fn affine_leaf(
    context: Option<Bound<'_, PyContext>>,
    kind: &str,
    number: &Bound<'_, PyAny>,
) -> PyResult<PyAttribute> {
    let mut b = AffineBuilder::new();
    let leaf = match kind {
        "dim" => b.dim(number.extract::<u16>()?.into()),
        "symbol" => b.symbol(number.extract::<u16>()?.into()),
        _ => b.constant(number.extract()?),
    };
    export(&scope::context(number.py(), context)?, &mut b, leaf)
}

/// `lhs operator rhs`, simplified as the parser does it.
#[pyfunction]
pub fn affine_binary(
    operator: &str,
    lhs: &PyAttribute,
    rhs: &Bound<'_, PyAny>,
) -> PyResult<PyAttribute> {
    let op =
        OPERATORS.into_iter().find(|op| op.spelling().trim() == operator).ok_or_else(not_affine)?;
    let (context, mut b) = (lhs.context.bind(rhs.py()), AffineBuilder::new());
    let rhs = import(lhs.cx(), &mut b, Attr::of(rhs, &lhs.context)?)?;
    let lhs = import(lhs.cx(), &mut b, lhs.attr)?;
    let result = b.binary(op, lhs, rhs);
    export(context, &mut b, result)
}

/// The expression with like terms collected.
#[pyfunction]
pub fn affine_simplify(py: Python<'_>, expr: &PyAttribute) -> PyResult<PyAttribute> {
    let mut b = AffineBuilder::new();
    let imported = import(expr.cx(), &mut b, expr.attr)?;
    let result = b.normalize(imported);
    export(expr.context.bind(py), &mut b, result)
}

/// What `affine_leaf` or `affine_binary` takes to make the expression.
#[pyfunction]
pub fn affine_parts<'py>(py: Python<'py>, expr: &PyAttribute) -> Object<'py> {
    match expression(expr)?.kind() {
        AffineKind::Dim(position) => ("dim", position).into_bound_py_any(py),
        AffineKind::Symbol(position) => ("symbol", position).into_bound_py_any(py),
        AffineKind::Constant(value) => ("constant", value).into_bound_py_any(py),
        AffineKind::Binary(op, ..) => {
            let (context, mut b) = (expr.context.bind(py), AffineBuilder::new());
            let whole = import(expr.cx(), &mut b, expr.attr)?;
            let (_, lhs, rhs) = b.as_binary(whole).ok_or_else(not_affine)?;
            let (lhs, rhs) = (export(context, &mut b, lhs)?, export(context, &mut b, rhs)?);
            (op.spelling().trim(), lhs, rhs).into_bound_py_any(py)
        }
    }
}

#[pyfunction]
pub fn affine_text(expr: &PyAttribute) -> PyResult<String> {
    Ok(expression(expr)?.to_string())
}

/// The attribute of a map, or of a set if it is said which of `exprs` are equalities.
#[pyfunction]
pub fn affine_map(
    context: Option<Bound<'_, PyContext>>,
    counts: (u16, u16),
    exprs: &Bound<'_, PyAny>,
    equalities: Option<Vec<bool>>,
) -> PyResult<PyAttribute> {
    let context = scope::context(exprs.py(), context)?;
    let (cx, mut b) = (&context.get().storage, AffineBuilder::new());
    let exprs = collect(exprs, |expr| import(cx, &mut b, Attr::of(expr, context.as_unbound())?))?;
    let (dims, symbols) = (u32::from(counts.0), u32::from(counts.1));
    let is_undeclared = |node: &AffineNode| match *node {
        AffineNode::Dim(position) => position >= dims,
        AffineNode::Symbol(position) => position >= symbols,
        _ => false,
    };
    if b.map(dims, symbols, &exprs).nodes.iter().any(is_undeclared) {
        let counts = format!("{dims} dimensions and {symbols} symbols");
        return Err(PyValueError::new_err(format!("the expressions use more than {counts}")));
    }
    let kind = match equalities {
        None => AttrKind::AffineMap(b.map(dims, symbols, &exprs)),
        Some(flags) => {
            let constraints: Vec<_> = exprs.into_iter().zip(flags).collect();
            AttrKind::IntegerSet(b.set(dims, symbols, &constraints))
        }
    };
    wrap(&context, Attr::new(cx, kind))
}

/// What `affine_map` takes to make the attribute.
#[pyfunction]
pub fn affine_unpack<'py>(py: Python<'py>, whole: &PyAttribute) -> Object<'py> {
    let (counts, nodes, equalities) = match *whole.attr.kind(whole.cx()) {
        AttrKind::AffineMap(map) => ((map.dims, map.symbols), map.nodes, None),
        AttrKind::IntegerSet(set) => {
            let equalities: Vec<_> =
                set.constraints().map(|(_, is_equality)| is_equality).collect();
            ((set.dims, set.symbols), set.nodes, Some(equalities))
        }
        _ => return Err(not_affine()),
    };
    let mut b = AffineBuilder::new();
    let exprs =
        b.import(nodes).into_iter().map(|expr| export(whole.context.bind(py), &mut b, expr));
    (counts, exprs.collect::<PyResult<Vec<_>>>()?, equalities).into_bound_py_any(py)
}
