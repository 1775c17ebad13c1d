//! Blocks and regions.

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tessir::{Block, InsertPoint, Ir, Location, Region, Type};

use crate::fields::Part;
use crate::insertion::move_op;
use crate::item::Item;
use crate::lists::{Cursor, Source};
use crate::operation::OperationBase;
use crate::store::{Entity, Handle};
use crate::{Object, scope, text};

/// A list of blocks that belongs to an op.
#[pyclass(frozen, name = "Region", module = "tessir.ir")]
pub struct PyRegion(pub Handle<Region>);

#[pymethods]
impl PyRegion {
    #[getter]
    fn blocks<'py>(&self, py: Python<'py>) -> Object<'py> {
        Source::Blocks(self.0.clone()).list(py)
    }

    #[getter]
    fn owner(&self, py: Python<'_>) -> PyResult<Option<Item>> {
        self.0.read(py, |ir, region| region.parent(ir).map(|op| ir.view(op)))
    }

    fn __iter__(&self, py: Python<'_>) -> PyResult<Cursor> {
        Cursor::blocks(py, &self.0)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn __hash__(&self) -> u64 {
        self.0.hash()
    }
}

/// Adds a block with arguments of these types, in the region and before the block that `place` gives.
pub fn create_block<E: Entity>(
    beside: &Handle<E>,
    types: &Bound<'_, PyAny>,
    locations: Option<&Bound<'_, PyAny>>,
    place: impl FnOnce(&Ir, E) -> (Region, Option<Block>),
) -> PyResult<Item> {
    let (py, context) = (types.py(), &beside.store.context);
    let types = Type::all_of(types, context)?;
    let locations = match locations {
        Some(locations) => Location::all_of(locations, context)?,
        None if types.is_empty() => Vec::new(),
        None => vec![Location::of(scope::location(py, None)?.as_any(), context)?; types.len()],
    };
    if locations.len() != types.len() {
        let message = format!("Expected {} locations, got: {}", types.len(), locations.len());
        return Err(PyValueError::new_err(message));
    }
    beside.edit(py, |ir, entity| {
        let (region, before) = place(ir, entity);
        let block = ir.insert_block(region, before);
        types.into_iter().zip(locations).for_each(|(ty, at)| _ = ir.add_argument(block, ty, at));
        Ok(ir.reader().block(block))
    })
}

fn region_of(ir: &Ir, block: Block) -> Region {
    block.parent(ir).expect("a block is in a region")
}

/// A list of ops, with arguments.
#[pyclass(frozen, name = "Block", module = "tessir.ir")]
pub struct PyBlock(pub Handle<Block>);

#[pymethods]
impl PyBlock {
    #[getter]
    fn owner(&self, py: Python<'_>) -> PyResult<Option<Item>> {
        self.0.read(py, |ir, block| block.parent_op(ir).map(|op| ir.view(op)))
    }

    #[getter]
    fn region(&self, py: Python<'_>) -> PyResult<Item> {
        self.0.read(py, |ir, block| ir.region(region_of(ir, block)))
    }

    #[getter]
    fn arguments<'py>(&self, py: Python<'py>) -> Object<'py> {
        Source::Arguments(self.0.clone()).list(py)
    }

    #[getter]
    fn operations<'py>(&self, py: Python<'py>) -> Object<'py> {
        Source::Ops(self.0.clone()).list(py)
    }

    #[getter]
    fn successors<'py>(&self, py: Python<'py>) -> Object<'py> {
        Source::Targets(self.0.clone()).list(py)
    }

    #[getter]
    fn predecessors<'py>(&self, py: Python<'py>) -> Object<'py> {
        Source::Predecessors(self.0.clone()).list(py)
    }

    /// Adds an argument after the others.
    fn add_argument(&self, r#type: &Bound<'_, PyAny>, loc: &Bound<'_, PyAny>) -> PyResult<Item> {
        let context = &self.0.store.context;
        let (ty, location) = (Type::of(r#type, context)?, Location::of(loc, context)?);
        self.0.edit(loc.py(), |ir, block| {
            let argument = ir.add_argument(block, ty, location);
            Ok(ir.reader().value(argument))
        })
    }

    /// Erases an argument that nothing uses.
    fn erase_argument(&self, py: Python<'_>, index: usize) -> PyResult<()> {
        self.0.edit(py, |ir, block| match block.arguments(ir).get(index) {
            None => Err(PyIndexError::new_err("index out of range")),
            Some(it) if it.is_used(ir) => Err(PyValueError::new_err("the argument still has uses")),
            Some(_) => Ok(ir.erase_arguments(block, |position| position == index)),
        })
    }

    /// Adds a block before all others of a region.
    #[staticmethod]
    #[pyo3(signature = (parent, arg_types=None, arg_locs=None))]
    fn create_at_start(
        parent: &Bound<'_, PyRegion>,
        arg_types: Option<Bound<'_, PyAny>>,
        arg_locs: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Item> {
        let types = arg_types.unwrap_or_else(|| PyTuple::empty(parent.py()).into_any());
        create_block(&parent.get().0, &types, arg_locs, |ir, region| (region, region.entry(ir)))
    }

    /// Adds a block before this one.
    #[pyo3(signature = (*arg_types, arg_locs=None))]
    fn create_before(
        &self,
        arg_types: &Bound<'_, PyTuple>,
        arg_locs: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Item> {
        create_block(&self.0, arg_types, arg_locs, |ir, block| (region_of(ir, block), Some(block)))
    }

    /// Adds a block after this one.
    #[pyo3(signature = (*arg_types, arg_locs=None))]
    fn create_after(
        &self,
        arg_types: &Bound<'_, PyTuple>,
        arg_locs: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Item> {
        create_block(&self.0, arg_types, arg_locs, |ir, block| {
            (region_of(ir, block), block.next(ir))
        })
    }

    /// Moves the block to the end of a region.
    fn append_to(&self, py: Python<'_>, region: &PyRegion) -> PyResult<()> {
        self.0.edit_with(py, &region.0, |ir, block, region| {
            let owner = region.parent(ir).expect("a region is in an op");
            if [owner].into_iter().chain(owner.ancestors(ir)).any(|op| op.block(ir) == Some(block))
            {
                return Err(PyValueError::new_err("a block cannot be moved into itself"));
            }
            Ok(ir.move_block(block, region, None))
        })
    }

    /// Moves an op to the end of the block.
    fn append(&self, py: Python<'_>, operation: &OperationBase) -> PyResult<()> {
        self.0.edit_with(py, operation.handle()?, |ir, block, op| {
            move_op(ir, op, InsertPoint::End(block))
        })
    }

    fn __iter__(&self, py: Python<'_>) -> PyResult<Cursor> {
        Cursor::ops(py, &self.0)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn __hash__(&self) -> u64 {
        self.0.hash()
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        text::of_block(py, &self.0)
    }
}
