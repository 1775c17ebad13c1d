//! Insertion points, and the checks on putting an op in a block.

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tessir::{Block, Flags, InsertPoint, Op};

use crate::block::PyBlock;
use crate::item::Item;
use crate::operation::OperationBase;
use crate::scope::{self, Frame};
use crate::store::{Editor, Handle, Reader};

/// A place for new ops: before an op, or at the end of a block.
#[pyclass(frozen, module = "tessir.ir")]
pub struct InsertionPoint {
    pub block: Handle<Block>,
    before: Option<Handle<Op>>,
}

pub fn detached() -> PyErr {
    PyValueError::new_err("Detached operations have no parent")
}

impl InsertionPoint {
    pub fn at(ir: &Reader<'_>, block: Block, before: Option<Op>) -> Self {
        Self { block: ir.handle(block), before: before.map(|op| ir.handle(op)) }
    }

    fn beside(py: Python<'_>, op: &OperationBase, is_after: bool) -> PyResult<Self> {
        let point = op.handle()?.read(py, |ir, op| {
            Some(Self::at(ir, op.block(ir)?, if is_after { op.next(ir) } else { Some(op) }))
        });
        point?.ok_or_else(detached)
    }

    /// The place in the engine's terms, if an op can go there.
    pub fn resolve(&self, ir: &Reader<'_>) -> PyResult<InsertPoint> {
        if let Some(before) = &self.before {
            let op = ir.resolve(before)?;
            return op.block(ir).map(|_| InsertPoint::Before(op)).ok_or_else(detached);
        }
        let block = ir.resolve(&self.block)?;
        if block.last_op(ir).is_some_and(|op| op.def(ir).has(Flags::TERMINATOR)) {
            return Err(PyIndexError::new_err(
                "Cannot insert operation at the end of a block that already has a terminator. \
                 InsertionPoint.at_block_terminator(block) is the place before that.",
            ));
        }
        Ok(InsertPoint::End(block))
    }
}

/// Moves an op, unless that would put it in itself.
pub fn move_op(ir: &mut Editor<'_>, op: Op, to: InsertPoint) -> PyResult<()> {
    if op.region_count(ir) > 0 && to.block(ir).parent_op(ir).is_some_and(|it| op.contains(ir, it)) {
        return Err(PyValueError::new_err("an operation cannot be moved into itself"));
    }
    ir.move_op(op, to);
    ir.roots.remove(&op);
    Ok(())
}

#[pymethods]
impl InsertionPoint {
    #[new]
    #[pyo3(signature = (block=None, *, beforeOperation=None))]
    #[allow(non_snake_case, reason = "the keyword is MLIR's")]
    fn new(
        py: Python<'_>,
        block: Option<&Bound<'_, PyAny>>,
        beforeOperation: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let none = py.None().into_bound(py);
        let place = block.or(beforeOperation).unwrap_or(&none);
        match place.cast::<OperationBase>() {
            Ok(op) => Self::beside(py, op.get(), false),
            Err(_) => {
                place.cast::<PyBlock>()?.get().0.read(py, |ir, block| Self::at(ir, block, None))
            }
        }
    }

    /// The point of the innermost `with` block.
    #[classattr]
    fn current() -> CurrentPoint {
        CurrentPoint
    }

    /// Before the block's first op.
    #[staticmethod]
    fn at_block_begin(py: Python<'_>, block: &PyBlock) -> PyResult<Self> {
        block.0.read(py, |ir, block| Self::at(ir, block, block.first_op(ir)))
    }

    /// Before the block's terminator.
    #[staticmethod]
    fn at_block_terminator(py: Python<'_>, block: &PyBlock) -> PyResult<Self> {
        let point = block.0.read(py, |ir, it| Some(Self::at(ir, it, Some(it.terminator(ir)?))));
        point?.ok_or_else(|| PyValueError::new_err("Block has no terminator"))
    }

    /// Just after an op.
    #[staticmethod]
    fn after(py: Python<'_>, operation: &OperationBase) -> PyResult<Self> {
        Self::beside(py, operation, true)
    }

    /// Puts a detached op here.
    fn insert(&self, py: Python<'_>, operation: &OperationBase) -> PyResult<()> {
        self.block.store.unite(py, &operation.handle()?.store)?;
        operation.handle()?.edit(py, |ir, op| match op.block(ir) {
            Some(_) => {
                Err(PyValueError::new_err("Attempt to insert operation that is already attached"))
            }
            None => move_op(ir, op, self.resolve(&ir.reader())?),
        })
    }

    #[getter]
    fn block(&self) -> Item {
        Item::Block(self.block.clone())
    }

    /// The op that new ones go before, unless they go to the end.
    #[getter]
    fn ref_operation(&self) -> Option<Item> {
        self.before.clone().map(Item::Operation)
    }

    fn __enter__<'py>(slf: Bound<'py, Self>) -> Bound<'py, Self> {
        let mut frame = Frame::of(slf.get().block.context(slf.py()), slf.as_any());
        frame.point = Some(slf.clone().unbind());
        scope::push(slf.py(), frame);
        slf
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(slf: &Bound<'_, Self>, _exception: &Bound<'_, PyTuple>) -> PyResult<()> {
        scope::pop(slf.as_any(), "InsertionPoint")
    }
}

/// The descriptor behind `InsertionPoint.current`.
#[pyclass(frozen, module = "tessir._native")]
pub struct CurrentPoint;

#[pymethods]
impl CurrentPoint {
    fn __get__(
        &self,
        py: Python<'_>,
        _instance: &Bound<'_, PyAny>,
        _class: &Bound<'_, PyAny>,
    ) -> PyResult<Py<InsertionPoint>> {
        let point = scope::top(|frame| scope::copy(py, &frame.point));
        point.ok_or_else(|| PyValueError::new_err("No current InsertionPoint"))
    }
}
