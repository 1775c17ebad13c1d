//! What is read from a locked store, to become a Python object once the lock is free.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use tessir::{Attr, Block, Location, Op, OpDef, Region, Type, Use, Value};

use crate::attributes::PyAttribute;
use crate::block::{PyBlock, PyRegion};
use crate::context::PyContext;
use crate::location::PyLocation;
use crate::operation::Operation;
use crate::store::{Handle, Reader};
use crate::types::PyType;
use crate::value::{OpOperand, PyValue};
use crate::{Object, classes};

pub enum Item {
    Operation(Handle<Op>),
    View(Handle<Op>, &'static OpDef),
    Block(Handle<Block>),
    Region(Handle<Region>),
    Value { value: Handle<Value>, ty: Type, is_result: bool },
    Use(Handle<Op>, usize),
    Type(Py<PyContext>, Type),
    Attr(Py<PyContext>, Attr),
    Location(Py<PyContext>, Location),
}

impl<'py> IntoPyObject<'py> for Item {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> Object<'py> {
        match self {
            Self::Operation(op) => Operation::new(py, op),
            Self::View(op, def) => classes::view(py, op, def),
            Self::Block(block) => PyBlock(block).into_bound_py_any(py),
            Self::Region(region) => PyRegion(region).into_bound_py_any(py),
            Self::Value { value, ty, is_result } => PyValue::downcast(py, value, ty, is_result),
            Self::Use(op, position) => OpOperand { op, position }.into_bound_py_any(py),
            Self::Type(context, ty) => PyType { context, ty }.downcast(py),
            Self::Attr(context, attr) => PyAttribute { context, attr }.downcast(py),
            Self::Location(context, location) => PyLocation { context, location }.downcast(py),
        }
    }
}

impl Reader<'_> {
    pub fn view(&self, op: Op) -> Item {
        Item::View(self.handle(op), op.def(self))
    }

    pub fn block(&self, block: Block) -> Item {
        Item::Block(self.handle(block))
    }

    pub fn region(&self, region: Region) -> Item {
        Item::Region(self.handle(region))
    }

    pub fn value(&self, value: Value) -> Item {
        let is_result = value.defining_op(self).is_some();
        Item::Value { value: self.handle(value), ty: value.ty(self), is_result }
    }

    pub fn operand(&self, at: Use) -> Item {
        Item::Use(self.handle(at.op), at.position)
    }

    pub fn ty(&self, ty: Type) -> Item {
        Item::Type(self.store.context.clone_ref(self.py), ty)
    }

    pub fn attr(&self, attr: Attr) -> Item {
        Item::Attr(self.store.context.clone_ref(self.py), attr)
    }

    pub fn location(&self, location: Location) -> Item {
        Item::Location(self.store.context.clone_ref(self.py), location)
    }
}
