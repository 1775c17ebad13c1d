//! The lists that ops, blocks and regions have. Each is a live view, and so is a slice of one.

use std::ops::Range;
use std::sync::Mutex;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PySlice, PyTuple};
use tessir::{Block, Op, Region, Use, Value};

use crate::Object;
use crate::block::{PyBlock, create_block};
use crate::item::Item;
use crate::store::{Handle, Reader, lock};
use crate::value::PyValue;

/// Whose list it is, and which.
#[derive(Clone)]
pub enum Source {
    Operands(Handle<Op>),
    Uses(Handle<Op>),
    Results(Handle<Op>),
    Regions(Handle<Op>),
    Successors(Handle<Op>),
    Arguments(Handle<Block>),
    Ops(Handle<Block>),
    Targets(Handle<Block>),
    Predecessors(Handle<Block>),
    Blocks(Handle<Region>),
}

/// What finds the item at a position.
type Lookup<'a> = &'a dyn Fn(usize) -> Option<Item>;

impl Source {
    pub fn list(self, py: Python<'_>) -> Object<'_> {
        List { source: self, window: None }.into_object(py)
    }

    /// The part of the list at these positions.
    pub fn part(self, py: Python<'_>, positions: Range<usize>) -> Object<'_> {
        let window = Window { start: positions.start as isize, step: 1, length: positions.len() };
        List { source: self, window: Some(window) }.into_object(py)
    }

    /// Gives `body` the length of the list, and a way to its items.
    fn read<R>(&self, py: Python<'_>, body: impl FnOnce(usize, Lookup<'_>) -> R) -> PyResult<R> {
        fn of<T: Copy, R>(
            all: &[T],
            item: impl Fn(T) -> Item,
            body: impl FnOnce(usize, Lookup<'_>) -> R,
        ) -> R {
            body(all.len(), &|at| all.get(at).map(|&it| item(it)))
        }
        let values = |ir: &Reader<'_>, all: tessir::ValueRange<'_>, at| {
            all.get(at).map(|it: Value| ir.value(it))
        };
        match self {
            Self::Operands(op) => op.read(py, |ir, op| {
                body(op.operands(ir).len(), &|at| values(ir, op.operands(ir), at))
            }),
            Self::Results(op) => op.read(py, |ir, op| {
                body(op.results(ir).len(), &|at| values(ir, op.results(ir), at))
            }),
            Self::Arguments(block) => block.read(py, |ir, block| {
                body(block.arguments(ir).len(), &|at| values(ir, block.arguments(ir), at))
            }),
            Self::Uses(op) => op.read(py, |ir, op| {
                let count = op.operands(ir).len();
                body(count, &|position| {
                    (position < count).then(|| ir.operand(Use { op, position }))
                })
            }),
            Self::Regions(op) => op.read(py, |ir, op| {
                let count = op.region_count(ir);
                body(count, &|at| (at < count).then(|| ir.region(op.region(ir, at))))
            }),
            Self::Successors(op) => op.read(py, |ir, op| {
                let count = op.successor_count(ir);
                body(count, &|at| (at < count).then(|| ir.block(op.successor(ir, at))))
            }),
            Self::Ops(block) => block.read(py, |ir, block| {
                of(&block.ops(ir).collect::<Vec<_>>(), |it| ir.view(it), body)
            }),
            Self::Targets(block) => block.read(py, |ir, block| {
                of(&block.successors(ir).collect::<Vec<_>>(), |it| ir.block(it), body)
            }),
            Self::Predecessors(block) => block.read(py, |ir, block| {
                of(&block.predecessors(ir).collect::<Vec<_>>(), |it| ir.block(it), body)
            }),
            Self::Blocks(region) => region.read(py, |ir, region| {
                of(&region.blocks(ir).collect::<Vec<_>>(), |it| ir.block(it), body)
            }),
        }
    }
}

/// The positions that a slice has.
#[derive(Clone, Copy)]
struct Window {
    start: isize,
    step: isize,
    length: usize,
}

impl Window {
    /// The position in the whole list for an index, which can count from the end.
    fn position(self, index: isize) -> Option<usize> {
        let index = if index < 0 { index.checked_add_unsigned(self.length)? } else { index };
        (0..self.length as isize)
            .contains(&index)
            .then(|| (self.start + index * self.step) as usize)
    }
}

/// The item of a linked list at an index, found from the nearer of its `ends` that the sign names.
fn linked<T: Copy>(
    index: isize,
    ends: [Option<T>; 2],
    steps: impl Fn(T) -> [Option<T>; 2],
) -> Option<T> {
    let (way, distance) = if index < 0 { (1, !index) } else { (0, index) };
    std::iter::successors(ends[way], |&it| steps(it)[way]).nth(distance as usize)
}

fn out_of_range() -> PyErr {
    PyIndexError::new_err("index out of range")
}

#[pyclass(frozen, subclass, sequence, generic, name = "_List", module = "tessir._native")]
pub struct List {
    source: Source,
    window: Option<Window>,
}

impl List {
    fn window(&self, length: usize) -> Window {
        self.window.unwrap_or(Window { start: 0, step: 1, length })
    }

    pub fn items(&self, py: Python<'_>) -> PyResult<Vec<Item>> {
        self.source.read(py, |length, lookup| {
            let window = self.window(length);
            (0..window.length as isize)
                .filter_map(|index| lookup(window.position(index)?))
                .collect()
        })
    }

    fn item(&self, py: Python<'_>, index: isize) -> PyResult<Option<Item>> {
        match (&self.source, self.window) {
            (Source::Ops(block), None) => block.read(py, |ir, block| {
                let ends = [block.first_op(ir), block.last_op(ir)];
                linked(index, ends, |op| [op.next(ir), op.previous(ir)]).map(|op| ir.view(op))
            }),
            (Source::Blocks(region), None) => region.read(py, |ir, region| {
                let ends = [region.entry(ir), region.last_block(ir)];
                linked(index, ends, |it| [it.next(ir), it.previous(ir)]).map(|it| ir.block(it))
            }),
            _ => {
                self.source.read(py, |length, lookup| lookup(self.window(length).position(index)?))
            }
        }
    }
}

#[pymethods]
impl List {
    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        self.source.read(py, |length, _| self.window(length).length)
    }

    fn __bool__(&self, py: Python<'_>) -> PyResult<bool> {
        Ok(self.item(py, 0)?.is_some())
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> Object<'py> {
        let py = index.py();
        let Ok(slice) = index.cast::<PySlice>() else {
            return self.item(py, index.extract()?)?.ok_or_else(out_of_range)?.into_pyobject(py);
        };
        let whole = self.window(self.__len__(py)?);
        let part = slice.indices(whole.length as isize)?;
        let step = if part.slicelength > 1 { whole.step * part.step } else { 1 };
        let window =
            Window { start: whole.start + part.start * whole.step, step, length: part.slicelength };
        Self { source: self.source.clone(), window: Some(window) }.into_object(py)
    }

    fn __setitem__(&self, index: isize, item: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = item.py();
        let at = self.window(self.__len__(py)?).position(index).ok_or_else(out_of_range)?;
        match &self.source {
            Source::Operands(op) => {
                let value = item.cast::<PyValue>()?.get().handle()?;
                op.edit_with(py, value, |ir, op, value| Ok(ir.set_operand(op, at, value)))
            }
            Source::Successors(op) => {
                let block = &item.cast::<PyBlock>()?.get().0;
                op.edit_with(py, block, |ir, op, block| Ok(ir.set_successor(op, at, block)))
            }
            _ => Err(PyTypeError::new_err("only operands and successors can be assigned")),
        }
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Object<'py> {
        match (&self.source, self.window) {
            (Source::Ops(block), None) => Cursor::ops(py, block)?.into_bound_py_any(py),
            (Source::Blocks(region), None) => Cursor::blocks(py, region)?.into_bound_py_any(py),
            _ => Ok(PyTuple::new(py, self.items(py)?)?.try_iter()?.into_any()),
        }
    }

    fn __reversed__<'py>(&self, py: Python<'py>) -> Object<'py> {
        Ok(PyTuple::new(py, self.items(py)?.into_iter().rev())?.try_iter()?.into_any())
    }

    fn __add__<'py>(&self, other: &Bound<'py, PyAny>) -> Object<'py> {
        let all = PyList::new(other.py(), self.items(other.py())?)?;
        all.call_method1("extend", (other,))?;
        Ok(all.into_any())
    }

    /// The position of the first item that equals `item`.
    fn index(&self, item: &Bound<'_, PyAny>) -> PyResult<usize> {
        PyList::new(item.py(), self.items(item.py())?)?.index(item)
    }

    /// How many items equal `item`.
    fn count(&self, item: &Bound<'_, PyAny>) -> PyResult<usize> {
        PyList::new(item.py(), self.items(item.py())?)?.as_sequence().count(item)
    }

    /// The types of the values in the list.
    #[getter]
    fn types(&self, py: Python<'_>) -> PyResult<Vec<Item>> {
        let ty = |item| match item {
            Item::Value { value, ty, .. } => Ok(Item::Type(value.context(py), ty)),
            _ => Err(PyTypeError::new_err("only values have types")),
        };
        self.items(py)?.into_iter().map(ty).collect()
    }
}

macro_rules! classes {
    ($($source:ident $class:ident $doc:literal,)*) => {
        $(
            #[doc = $doc]
            #[pyclass(frozen, extends = List, sequence, module = "tessir.ir")]
            pub struct $class;
        )*

        impl List {
            fn into_object(self, py: Python<'_>) -> Object<'_> {
                Ok(match self.source {$(
                    Source::$source(_) => {
                        Bound::new(py, PyClassInitializer::from(self).add_subclass($class))?.into_any()
                    }
                )*})
            }
        }
    };
}

classes! {
    Operands OpOperandList "The values that an op uses.",
    Uses OpOperands "The places where an op uses values.",
    Results OpResultList "The values that an op defines.",
    Regions RegionSequence "The regions of an op.",
    Successors OpSuccessors "The blocks that an op can branch to.",
    Arguments BlockArgumentList "The arguments of a block.",
    Ops OperationList "The ops of a block.",
    Targets BlockSuccessors "The blocks that a block can branch to.",
    Predecessors BlockPredecessors "The blocks that branch to a block.",
    Blocks BlockList "The blocks of a region.",
}

#[pymethods]
impl OpResultList {
    #[getter]
    fn owner(slf: &Bound<'_, Self>) -> PyResult<Item> {
        let Source::Results(op) = &slf.as_super().get().source else {
            unreachable!("its class says so")
        };
        op.read(slf.py(), |ir, op| ir.view(op))
    }
}

#[pymethods]
impl BlockList {
    /// Adds a block after the others, with arguments of these types.
    #[pyo3(signature = (*arg_types, arg_locs=None))]
    fn append(
        slf: &Bound<'_, Self>,
        arg_types: &Bound<'_, PyTuple>,
        arg_locs: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Item> {
        let Source::Blocks(region) = &slf.as_super().get().source else {
            unreachable!("its class says so")
        };
        create_block(region, arg_types, arg_locs, |_, region| (region, None))
    }
}

/// An iterator over ops or blocks. It is one step ahead, so what it has returned can be erased.
#[pyclass(frozen, module = "tessir._native")]
pub struct Cursor(Mutex<Option<Next>>);

enum Next {
    Op(Handle<Op>),
    Block(Handle<Block>),
}

impl Cursor {
    pub fn ops(py: Python<'_>, block: &Handle<Block>) -> PyResult<Self> {
        block
            .read(py, |ir, block| Self(block.first_op(ir).map(|op| Next::Op(ir.handle(op))).into()))
    }

    pub fn blocks(py: Python<'_>, region: &Handle<Region>) -> PyResult<Self> {
        region.read(py, |ir, it| Self(it.entry(ir).map(|it| Next::Block(ir.handle(it))).into()))
    }
}

#[pymethods]
impl Cursor {
    fn __iter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Item>> {
        let Some(current) = lock(&self.0).take() else { return Ok(None) };
        let (item, next) = match current {
            Next::Op(handle) => {
                let (def, next) =
                    handle.read(py, |ir, op| (op.def(ir), op.next(ir).map(|it| ir.handle(it))))?;
                (Item::View(handle, def), next.map(Next::Op))
            }
            Next::Block(handle) => {
                let next = handle.read(py, |ir, block| block.next(ir).map(|it| ir.handle(it)))?;
                (Item::Block(handle), next.map(Next::Block))
            }
        };
        *lock(&self.0) = next;
        Ok(Some(item))
    }
}
