//! Ops: what `Operation` and `OpView` share, and `Operation` itself.

use std::sync::OnceLock;

use foldhash::HashSet;
use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use tessir::{
    Attr, Flags, InsertPoint, Ir, Location, NamedAttr, Op, OpKind, OpState, Type, Unregistered,
};

use crate::context::{PyContext, failure};
use crate::create::{self, Request};
use crate::fields::Part;
use crate::insertion::{detached, move_op};
use crate::item::Item;
use crate::lists::Source;
use crate::location::PyLocation;
use crate::op_attributes::OpAttributeMap;
use crate::store::{Handle, Reader};
use crate::value::PyValue;
use crate::walk::{self, WalkOrder};
use crate::{Object, scope, text};

#[pyclass(frozen, subclass, name = "_OperationBase", module = "tessir.ir")]
#[derive(Default)]
pub struct OperationBase(OnceLock<Handle<Op>>);

impl OperationBase {
    pub fn handle(&self) -> PyResult<&Handle<Op>> {
        self.0
            .get()
            .ok_or_else(|| PyRuntimeError::new_err("the operation's __init__ has not been called"))
    }

    pub fn initialize(&self, op: Handle<Op>) -> PyResult<()> {
        self.0
            .set(op)
            .map_err(|_| PyRuntimeError::new_err("the operation's __init__ was called twice"))
    }

    fn read<R>(&self, py: Python<'_>, body: impl FnOnce(&Reader<'_>, Op) -> R) -> PyResult<R> {
        self.handle()?.read(py, body)
    }

    fn list<'py>(&self, py: Python<'py>, source: fn(Handle<Op>) -> Source) -> Object<'py> {
        source(self.read(py, |ir, op| ir.handle(op))?).list(py)
    }

    fn move_beside(
        &self,
        py: Python<'_>,
        other: &Self,
        side: fn(Op) -> InsertPoint,
    ) -> PyResult<()> {
        self.handle()?.edit_with(py, other.handle()?, |ir, op, other| {
            other.block(ir).ok_or_else(detached)?;
            move_op(ir, op, side(other))
        })
    }
}

/// An op outside `root` that uses one of the values or blocks in it, or one of its results.
fn outside_user(ir: &Ir, root: Op) -> Option<Op> {
    let inner: HashSet<Op> = root.walk(ir).chain([root]).collect();
    let blocks = inner.iter().flat_map(|op| op.regions(ir)).flat_map(|region| region.blocks(ir));
    let of_blocks =
        blocks.flat_map(|it| it.uses(ir).chain(it.arguments(ir).flat_map(|it| it.uses(ir))));
    let of_results = inner.iter().flat_map(|op| op.results(ir)).flat_map(|it| it.uses(ir));
    of_results.chain(of_blocks).map(|at| at.op).find(|user| !inner.contains(user))
}

#[pymethods]
impl OperationBase {
    /// The op as a plain `Operation`.
    #[getter]
    fn operation<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        match slf.is_instance_of::<Operation>() {
            true => Ok(slf.clone().into_any()),
            false => Operation::new(slf.py(), slf.get().handle()?.clone()),
        }
    }

    /// The op as an object of the class that is registered for it.
    #[getter]
    fn opview<'py>(slf: &Bound<'py, Self>) -> Object<'py> {
        match slf.is_instance_of::<Operation>() {
            true => slf.get().read(slf.py(), |ir, op| ir.view(op))?.into_pyobject(slf.py()),
            false => Ok(slf.clone().into_any()),
        }
    }

    #[getter]
    fn context(&self, py: Python<'_>) -> PyResult<Py<PyContext>> {
        Ok(self.handle()?.context(py))
    }

    /// The full name, such as `arith.addi`.
    #[getter]
    fn name(&self, py: Python<'_>) -> PyResult<std::borrow::Cow<'static, str>> {
        self.read(py, |ir, op| match op.def(ir) {
            def if def.has(Flags::UNREGISTERED) => op.name(ir).into_owned().into(),
            def => def.name.into(),
        })
    }

    #[getter]
    fn attributes(&self, py: Python<'_>) -> PyResult<OpAttributeMap> {
        self.read(py, |ir, op| OpAttributeMap(ir.handle(op)))
    }

    #[getter]
    fn operands<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.list(py, Source::Operands)
    }

    #[getter]
    fn op_operands<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.list(py, Source::Uses)
    }

    #[getter]
    fn results<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.list(py, Source::Results)
    }

    #[getter]
    fn regions<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.list(py, Source::Regions)
    }

    #[getter]
    fn successors<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.list(py, Source::Successors)
    }

    /// The result of an op that has one.
    #[getter]
    fn result(&self, py: Python<'_>) -> PyResult<Item> {
        self.read(py, |ir, op| match op.results(ir).len() {
            1 => Ok(ir.value(op.result(ir, 0))),
            count => Err(PyValueError::new_err(format!(
                "Cannot call .result on operation {} which has {count} results (it is only valid \
                 for operations with a single result)",
                op.name(ir)
            ))),
        })?
    }

    #[getter]
    fn location(&self, py: Python<'_>) -> PyResult<Item> {
        self.read(py, |ir, op| ir.location(op.location(ir)))
    }

    #[setter]
    fn set_location(&self, location: &Bound<'_, PyAny>) -> PyResult<()> {
        let new = Location::of(location, &self.handle()?.store.context)?;
        self.handle()?.edit(location.py(), |ir, op| Ok(ir.set_location(op, new)))
    }

    /// The op that this one is directly in, unless it is detached or a module's own.
    #[getter]
    fn parent(&self, py: Python<'_>) -> PyResult<Option<Item>> {
        self.read(py, |ir, op| op.parent(ir).map(|parent| Item::Operation(ir.handle(parent))))
    }

    #[getter]
    fn block(&self, py: Python<'_>) -> PyResult<Item> {
        self.read(py, |ir, op| op.block(ir).map(|block| ir.block(block)))?.ok_or_else(detached)
    }

    /// Whether the op is in a block.
    #[getter]
    fn attached(&self, py: Python<'_>) -> PyResult<bool> {
        self.read(py, |ir, op| op.block(ir).is_some())
    }

    /// Returns `True` if the op and all in it are valid, and otherwise raises `MLIRError`.
    fn verify(&self, py: Python<'_>) -> PyResult<bool> {
        let (op, title) = (self.handle()?, "Verification failed");
        let verified = op.job(py, |module| module.verify())?;
        verified.map(|()| true).map_err(|error| failure(op.store.context.bind(py), title, &error))
    }

    /// Moves the op to just after another.
    fn move_after(&self, py: Python<'_>, other: &Self) -> PyResult<()> {
        self.move_beside(py, other, InsertPoint::After)
    }

    /// Moves the op to just before another.
    fn move_before(&self, py: Python<'_>, other: &Self) -> PyResult<()> {
        self.move_beside(py, other, InsertPoint::Before)
    }

    /// Whether the op comes before another of its block.
    fn is_before_in_block(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        let other = other.handle()?;
        self.read(py, |ir, op| match ir.resolve(other)? {
            other if op.block(ir).is_none() || op.block(ir) != other.block(ir) => {
                Err(PyValueError::new_err("the operations are not in one block"))
            }
            // Looking both ways at once takes the time of the distance between them.
            other => {
                let mut steps = op.onwards(ir).zip(other.onwards(ir));
                let met = steps.find_map(|(a, b)| (a == other || b == op).then_some(b != op));
                Ok(met.unwrap_or_else(|| op.onwards(ir).any(|it| it == other)))
            }
        })?
    }

    /// Copies the op and all in it, to `ip` or the current insertion point. `False` stands for none.
    #[pyo3(signature = (ip=None))]
    fn clone(&self, py: Python<'_>, ip: Option<&Bound<'_, PyAny>>) -> PyResult<Item> {
        create::clone(py, self.handle()?, scope::point(py, ip)?.as_ref().map(Bound::get))
    }

    /// Takes the op out of its block.
    fn detach_from_parent(&self, py: Python<'_>) -> PyResult<Item> {
        self.handle()?.edit(py, |ir, op| {
            op.block(ir)
                .ok_or_else(|| PyValueError::new_err("Detached operation has no parent."))?;
            ir.detach_op(op);
            ir.roots.insert(op);
            Ok(ir.reader().view(op))
        })
    }

    /// Erases the op and all in it. Nothing else may use its values.
    fn erase(&self, py: Python<'_>) -> PyResult<()> {
        self.handle()?.edit(py, |ir, op| {
            if let Some(user) = outside_user(ir, op) {
                let (name, user) = (op.name(ir), user.name(ir));
                return Err(PyValueError::new_err(format!(
                    "cannot erase '{name}', which '{user}' still uses"
                )));
            }
            ir.erase_ops(&[op]);
            ir.roots.remove(&op);
            Ok(())
        })
    }

    /// Makes the op use `with_` wherever it uses `of`.
    fn replace_uses_of_with(&self, py: Python<'_>, of: &PyValue, with_: &PyValue) -> PyResult<()> {
        let old = of.handle()?;
        self.handle()?.edit_with(py, with_.handle()?, |ir, op, new| {
            let (old, operands) = (ir.resolve(old)?, op.operands(ir).to_vec());
            let positions = operands.into_iter().enumerate().filter(|&(_, it)| it == old);
            positions.for_each(|(position, _)| ir.set_operand(op, position, new));
            Ok(())
        })
    }

    /// Calls `callback` with the op and each op in it, or with those of `op_class`.
    #[pyo3(signature = (callback, walk_order=WalkOrder::PostOrder, op_class=None))]
    fn walk(
        &self,
        callback: &Bound<'_, PyAny>,
        walk_order: WalkOrder,
        op_class: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        walk::walk(self.handle()?, callback, walk_order, op_class)
    }

    /// The op's text, as a `str` or as `bytes`.
    #[pyo3(signature = (binary=false, *args, **options))]
    fn get_asm<'py>(
        &self,
        binary: bool,
        args: &Bound<'py, PyTuple>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> Object<'py> {
        text::of_op(args.py(), self.handle()?, &text::options(args, options)?, binary)
    }

    /// Writes the op's text to a file, or to standard output. The options are those of `get_asm`.
    #[pyo3(signature = (*args, file=None, binary=false, **options))]
    fn print(
        &self,
        args: &Bound<'_, PyTuple>,
        file: Option<Bound<'_, PyAny>>,
        binary: bool,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        text::print(self.handle()?, args, file, binary, options)
    }

    /// Writes the op to a binary file, in MLIR's bytecode.
    #[pyo3(signature = (file, desired_version=None))]
    fn write_bytecode(
        &self,
        file: &Bound<'_, PyAny>,
        desired_version: Option<i64>,
    ) -> PyResult<()> {
        let bytes = text::bytecode(file.py(), self.handle()?, desired_version)?;
        file.call_method1("write", (bytes,)).map(drop)
    }

    /// Writes the op to standard error.
    fn dump(slf: &Bound<'_, Self>) -> PyResult<()> {
        text::dump(slf.as_any())
    }

    fn __str__<'py>(&self, py: Python<'py>) -> Object<'py> {
        text::of_op(py, self.handle()?, &Default::default(), false)
    }

    fn __eq__(&self, other: &Self) -> PyResult<bool> {
        Ok(self.handle()? == other.handle()?)
    }

    fn __hash__(&self) -> PyResult<u64> {
        Ok(self.handle()?.hash())
    }

    #[getter]
    fn _is_symbol_table(&self, py: Python<'_>) -> PyResult<bool> {
        self.read(py, |ir, op| op.has(ir, Flags::SYMBOL_TABLE))
    }

    #[getter]
    fn _is_terminator(&self, py: Python<'_>) -> PyResult<bool> {
        self.read(py, |ir, op| op.has(ir, Flags::TERMINATOR))
    }
}

/// An op of any kind.
#[pyclass(frozen, extends = OperationBase, module = "tessir.ir")]
pub struct Operation;

impl Operation {
    #[expect(clippy::new_ret_no_self, reason = "the class has no data of its own")]
    pub fn new(py: Python<'_>, op: Handle<Op>) -> Object<'_> {
        let object = PyClassInitializer::from(OperationBase(op.into())).add_subclass(Self);
        Ok(Bound::new(py, object)?.into_any())
    }
}

#[pymethods]
impl Operation {
    /// Makes an op at `ip` or the current insertion point. With neither, or with `False`, it is detached.
    #[staticmethod]
    #[pyo3(signature = (
        name, results=None, operands=None, attributes=None, successors=None, regions=0, loc=None,
        ip=None, infer_type=false
    ))]
    #[expect(clippy::too_many_arguments, reason = "the signature is MLIR's")]
    fn create<'py>(
        py: Python<'py>,
        name: &str,
        results: Option<&Bound<'py, PyAny>>,
        operands: Option<&Bound<'py, PyAny>>,
        attributes: Option<&Bound<'py, PyDict>>,
        successors: Option<&Bound<'py, PyAny>>,
        regions: isize,
        loc: Option<Bound<'py, PyLocation>>,
        ip: Option<&Bound<'py, PyAny>>,
        infer_type: bool,
    ) -> Object<'py> {
        let location = scope::location(py, loc)?;
        let context = location.get().context.get();
        let (cx, def) = (&context.storage, context.op_def(name));
        let mut request = Request::new(def.unwrap_or(Unregistered::def()), location.get());
        if def.is_none() {
            request.state = OpState::named(cx, name, request.state.location);
        }
        request.regions = regions
            .try_into()
            .map_err(|_| PyValueError::new_err("number of regions must be >= 0"))?;
        request.infers_results = infer_type;
        if let Some(results) = results {
            request.state.result_types = Type::all_of(results, request.context)?.into();
        }
        if let Some(operands) = operands {
            request.add_operands(operands)?;
        }
        if let Some(successors) = successors {
            successors.try_iter()?.try_for_each(|block| request.add_successor(&block?))?;
        }
        if let Some(attributes) = attributes {
            let entry = |entry: Bound<'_, PyAny>| {
                let (key, value): (String, Bound<'_, PyAny>) = entry.extract()?;
                let value = Attr::of(&value, request.context).map_err(|error| {
                    let message = format!("Invalid attribute value for the key \"{key}\" when attempting to create the operation \"{name}\" ({})", error.value(py));
                    if error.is_instance_of::<PyTypeError>(py) { PyTypeError::new_err(message) } else { error }
                })?;
                Ok(NamedAttr::new(cx, key, value))
            };
            let entries = attributes.items().iter().map(entry).collect::<PyResult<Vec<_>>>()?;
            request.state.add_attrs(cx, &entries);
        }
        let point = scope::point(py, ip)?;
        let op = request.create(py, point.as_ref().map(Bound::get), |ir, op| ir.handle(op))?;
        Self::new(py, op)
    }

    /// The one op in `source`, which is text or bytecode.
    #[staticmethod]
    #[pyo3(signature = (source, *, source_name="", context=None))]
    fn parse<'py>(
        source: &Bound<'py, PyAny>,
        source_name: &str,
        context: Option<Bound<'py, PyContext>>,
    ) -> Object<'py> {
        text::parse_op(source, source_name, false, context)?
            .into_pyobject(source.py())?
            .getattr("opview")
    }
}
