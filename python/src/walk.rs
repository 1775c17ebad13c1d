//! Walking ops with a callback, which can change them.

use pyo3::exceptions::{PyException, PyRuntimeError};
use pyo3::prelude::*;
use tessir::Op;

use crate::item::Item;
use crate::operation::Operation;
use crate::store::Handle;

/// Whether an op is visited before or after those in it.
#[pyclass(
    frozen,
    eq,
    hash,
    from_py_object,
    rename_all = "SCREAMING_SNAKE_CASE",
    module = "tessir.ir"
)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum WalkOrder {
    PreOrder,
    PostOrder,
}

/// What a walk does next.
#[pyclass(
    frozen,
    eq,
    hash,
    from_py_object,
    rename_all = "SCREAMING_SNAKE_CASE",
    module = "tessir.ir"
)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum WalkResult {
    Advance,
    Interrupt,
    Skip,
}

/// Visits `root` and what is in it. An op that is erased before its turn is left out.
pub fn walk(
    root: &Handle<Op>,
    callback: &Bound<'_, PyAny>,
    order: WalkOrder,
    class: Option<&Bound<'_, PyAny>>,
) -> PyResult<()> {
    let py = callback.py();
    let mut pending = root.read(py, |ir, root| {
        let inner = if order == WalkOrder::PostOrder { root.post_order(ir) } else { Vec::new() };
        [root]
            .into_iter()
            .chain(inner.into_iter().rev())
            .map(|op| ir.handle(op))
            .collect::<Vec<_>>()
    })?;
    while let Some(op) = pending.pop() {
        let Ok((def, region_count)) = op.read(py, |ir, op| (op.def(ir), op.region_count(ir)))
        else {
            continue;
        };
        if let Some(class) = class
            && !Item::View(op.clone(), def).into_pyobject(py)?.is_instance(class)?
        {
            enter(py, (order == WalkOrder::PreOrder).then_some(op), &mut pending);
            continue;
        }
        let holder = (order == WalkOrder::PreOrder && region_count > 0).then(|| op.clone());
        let answer =
            callback.call1((Operation::new(py, op)?,)).map_err(|error| wrapped(py, error))?;
        match answer.extract::<Option<WalkResult>>()? {
            Some(WalkResult::Interrupt) => break,
            Some(WalkResult::Skip) => {}
            Some(WalkResult::Advance) | None => enter(py, holder, &mut pending),
        }
    }
    Ok(())
}

/// Makes the ops directly in `holder` the next to be visited, unless it has been erased.
fn enter(py: Python<'_>, holder: Option<Handle<Op>>, pending: &mut Vec<Handle<Op>>) {
    let Some(holder) = holder else { return };
    let start = pending.len();
    _ = holder.read(py, |ir, holder| {
        pending
            .extend(holder.regions(ir).flat_map(|region| region.ops(ir)).map(|op| ir.handle(op)));
    });
    pending[start..].reverse();
}

/// MLIR reports an exception of the callback as a `RuntimeError`. Here it is also the cause.
fn wrapped(py: Python<'_>, error: PyErr) -> PyErr {
    if !error.is_instance_of::<PyException>(py) || error.is_instance_of::<PyRuntimeError>(py) {
        return error;
    }
    let outer = PyRuntimeError::new_err(format!("Exception raised in callback: {error}"));
    outer.set_cause(py, Some(error));
    outer
}
