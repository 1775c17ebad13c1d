//! What the builders of `tessir.dialects.linalg` need of that dialect.

use pyo3::prelude::*;
use tessir::Attr;
use tessir::dialect::linalg::{self, StructuredOp};

use crate::context::failure;
use crate::item::Item;
use crate::operation::OperationBase;

/// Makes the body of a named op.
#[pyfunction]
pub fn fill_body(py: Python<'_>, op: &OperationBase) -> PyResult<()> {
    let op = op.handle()?;
    let filled = op.edit(py, |ir, op| Ok(linalg::fill_body(ir, op)))?;
    filled.map_err(|error| failure(op.store.context.bind(py), "Unable to make the body", &error))
}

/// The map of each operand, if the op is structured.
#[pyfunction]
pub fn indexing_maps(py: Python<'_>, op: &OperationBase) -> PyResult<Option<Item>> {
    op.handle()?.read(py, |ir, op| {
        Some(ir.attr(Attr::array(ir, &StructuredOp::of(op, ir)?.indexing_maps(ir))))
    })
}
