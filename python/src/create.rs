//! Making ops.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use tessir::{Block, InsertPoint, Ir, Mapping, Module, Op, OpDef, OpState, Value};

use crate::block::PyBlock;
use crate::context::PyContext;
use crate::insertion::{InsertionPoint, move_op};
use crate::item::Item;
use crate::lists::List;
use crate::location::PyLocation;
use crate::merge::holder;
use crate::operation::OperationBase;
use crate::store::{Editor, Handle, Reader, Store};
use crate::value::PyValue;

/// More regions than this are a mistake, which must not take all memory.
const MAX_REGIONS: usize = 1 << 20;

/// An op that is yet to be made. Its operands can be in any stores.
pub struct Request<'a> {
    pub context: &'a Py<PyContext>,
    pub state: OpState,
    pub operands: Vec<Handle<Value>>,
    pub successors: Vec<Handle<Block>>,
    pub regions: usize,
    pub infers_results: bool,
}

impl<'a> Request<'a> {
    pub fn new(def: &'static OpDef, location: &'a PyLocation) -> Self {
        Self {
            context: &location.context,
            state: OpState::new(def, location.location),
            operands: Vec::new(),
            successors: Vec::new(),
            regions: 0,
            infers_results: false,
        }
    }

    /// Adds the values that `object` stands for: one value, the results of an op, or a list of those.
    pub fn add_operands(&mut self, object: &Bound<'_, PyAny>) -> PyResult<usize> {
        let before = self.operands.len();
        if !self.add_values(object)? {
            if object.is_instance_of::<PyString>() {
                return Err(not_a_value(object));
            }
            for item in object.try_iter().map_err(|_| not_a_value(object))? {
                self.add_operand(&item?)?;
            }
        }
        Ok(self.operands.len() - before)
    }

    /// Adds one value, or the result of an op that has one.
    pub fn add_operand(&mut self, object: &Bound<'_, PyAny>) -> PyResult<()> {
        let before = self.operands.len();
        match self.add_values(object)? && self.operands.len() == before + 1 {
            true => Ok(()),
            false => Err(not_a_value(object)),
        }
    }

    fn add_values(&mut self, object: &Bound<'_, PyAny>) -> PyResult<bool> {
        if let Ok(value) = object.cast::<PyValue>() {
            self.operands.push(value.get().handle()?.clone());
        } else if let Ok(op) = object.cast::<OperationBase>() {
            let add = |ir: &Reader<'_>, op: Op| {
                self.operands.extend(op.results(ir).map(|it| ir.handle(it)))
            };
            op.get().handle()?.read(object.py(), add)?;
        } else if let Ok(list) = object.cast::<List>() {
            for item in list.get().items(object.py())? {
                let Item::Value { value, .. } = item else { return Ok(false) };
                self.operands.push(value);
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub fn add_successor(&mut self, block: &Bound<'_, PyAny>) -> PyResult<()> {
        self.successors.push(block.cast::<PyBlock>()?.get().0.clone());
        Ok(())
    }

    /// Makes the op at `point`, or detached, and returns what `read` says of it.
    pub fn create<R>(
        self,
        py: Python<'_>,
        point: Option<&InsertionPoint>,
        read: impl FnOnce(&Reader<'_>, Op) -> R,
    ) -> PyResult<R> {
        let Self { context, mut state, operands, successors, regions, infers_results } = self;
        if regions > MAX_REGIONS {
            return Err(PyValueError::new_err(format!(
                "an operation has at most {MAX_REGIONS} regions"
            )));
        }
        let used = operands.iter().map(|it| &it.store).chain(successors.iter().map(|it| &it.store));
        let mut stores = point.map(|point| &point.block.store).into_iter().chain(used);
        let own;
        let store = match stores.next() {
            Some(first) if !first.context.is(context) => {
                return Err(crate::context::foreign("location"));
            }
            Some(first) => first,
            None => {
                own = Store::empty(context.clone_ref(py));
                &own
            }
        };
        stores.try_for_each(|other| store.unite(py, other))?;

        store.edit(py, |ir| {
            let reader = ir.reader();
            for operand in &operands {
                state.operands.push(reader.resolve(operand)?);
            }
            for successor in &successors {
                state.successors.push(reader.resolve(successor)?);
            }
            let at = point.map(|point| point.resolve(&reader)).transpose()?;
            if infers_results {
                let inferred = state.inferred_result_types(ir);
                state.result_types = inferred.map_err(|error| {
                    PyValueError::new_err(format!("Operation creation failed: {error}"))
                })?;
            }
            let op = match at {
                Some(at) => ir.create_op(&state, at),
                None => {
                    let op = ir.create_detached(state);
                    ir.roots.insert(op);
                    op
                }
            };
            if regions > 0 {
                (op.region_count(ir)..regions).for_each(|_| _ = ir.append_region(op));
            }
            Ok(read(&ir.reader(), op))
        })
    }
}

fn not_a_value(object: &Bound<'_, PyAny>) -> PyErr {
    let class = object.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    PyValueError::new_err(format!(
        "an operand must be a Value, or an operation with one result, and not this {class}"
    ))
}

/// Whether the op and those in it use no value or block from outside.
pub fn is_closed(ir: &Ir, root: Op) -> bool {
    let inner: foldhash::HashSet<Op> = root.walk(ir).chain([root]).collect();
    let is_inner = |op: Option<Op>| op.is_some_and(|op| inner.contains(&op));
    inner.iter().all(|op| {
        op.successors(ir).all(|block| is_inner(block.parent_op(ir)))
            && op
                .operands(ir)
                .all(|it| is_inner(it.defining_op(ir).or_else(|| it.block(ir)?.parent_op(ir))))
    })
}

/// A module whose root is a copy of `op`, which [is closed](is_closed).
pub fn extract(from: &Module, op: Op) -> Module {
    let mut module = Module::new(from);
    let end = InsertPoint::End(module.body());
    let copy = module.import_op(from, op, end, &mut Mapping::default());
    module.detach_op(copy);
    module.set_root(copy);
    (module.resources, module.release) = (from.resources.clone(), from.release);
    module
}

/// Copies an op to `point`. A detached copy gets a store of its own if it can, to be freed with it.
pub fn clone(py: Python<'_>, op: &Handle<Op>, point: Option<&InsertionPoint>) -> PyResult<Item> {
    let copy_beside = |ir: &mut Editor<'_>, op: Op| {
        let (landing, block) = holder(ir);
        let copy = ir.clone_op(op, InsertPoint::End(block), &mut Mapping::default());
        ir.detach_op(copy);
        ir.erase_op(landing);
        copy
    };
    if let Some(point) = point {
        op.store.unite(py, &point.block.store)?;
        return op.edit(py, |ir, op| {
            let at = point.resolve(&ir.reader())?;
            let copy = copy_beside(ir, op);
            move_op(ir, copy, at).map(|()| ir.reader().view(copy))
        });
    }
    op.edit(py, |ir, op| {
        if is_closed(ir, op) {
            let copy = Store::adopt(ir.store.context.bind(py), extract(ir.module, op));
            return Ok(Item::View(copy, op.def(ir)));
        }
        let copy = copy_beside(ir, op);
        ir.roots.insert(copy);
        Ok(ir.reader().view(copy))
    })
}
