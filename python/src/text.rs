//! Parsing and printing, as text and as bytecode.

use std::sync::Mutex;

use foldhash::HashMap;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString, PyTuple};
use tessir::bytecode::{self, WriteOptions};
use tessir::text::{ParseOptions, PrintOptions};
use tessir::{Block, Definition, Module, Op, Value};

use crate::context::{PyContext, failure};
use crate::create::{extract, is_closed};
use crate::fields::bytes_of;
use crate::item::Item;
use crate::store::{Handle, Slot, Store, lock};
use crate::{Object, hooks, scope};

/// Reads text or bytecode: a whole module, or else one op.
#[pyfunction]
pub fn parse_op(
    source: &Bound<'_, PyAny>,
    name: &str,
    is_module: bool,
    context: Option<Bound<'_, PyContext>>,
) -> PyResult<Item> {
    let (py, bytes) = (source.py(), bytes_of(source)?);
    let context = scope::context(py, context)?;
    let (cx, name) = (context.get().engine(), if name.is_empty() { "-" } else { name });
    let options =
        ParseOptions { name: name.into(), implicit_module: is_module, ..Default::default() };
    let parsed = hooks::job(py, context.as_unbound(), || match bytecode::is_bytecode(bytes) {
        true => Module::from_bytecode(&cx, bytes, &options),
        false => Module::parse(&cx, bytes, &options),
    })?;
    let title = if is_module {
        "Unable to parse module assembly"
    } else {
        "Unable to parse operation assembly"
    };
    let module = parsed.map_err(|error| failure(&context, title, &error))?;
    Ok(Item::Operation(Store::adopt(&context, module)))
}

/// The options of `get_asm` and `print`, in the order that they can be given without their names.
const OPTIONS: [&str; 9] = [
    "large_elements_limit",
    "large_resource_limit",
    "enable_debug_info",
    "pretty_debug_info",
    "print_generic_op_form",
    "use_local_scope",
    "use_name_loc_as_prefix",
    "assume_verified",
    "skip_regions",
];

pub fn options(
    args: &Bound<'_, PyTuple>,
    keywords: Option<&Bound<'_, PyDict>>,
) -> PyResult<PrintOptions> {
    if args.len() > OPTIONS.len() {
        return Err(PyTypeError::new_err("too many options for printing"));
    }
    let mut given: Vec<_> = OPTIONS.iter().map(|name| name.to_string()).zip(args).collect();
    for (name, value) in keywords.into_iter().flatten() {
        given.push((name.extract()?, value));
    }
    let mut options = PrintOptions::default();
    for (name, value) in given {
        match &*name {
            "large_elements_limit" => options.elide_elements_above = value.extract()?,
            "large_resource_limit" => options.elide_resources_above = value.extract()?,
            "enable_debug_info" => options.debug_info = value.is_truthy()?,
            "pretty_debug_info" => options.pretty_debug_info = value.is_truthy()?,
            "print_generic_op_form" => options.generic = value.is_truthy()?,
            "use_local_scope" => options.local_scope = value.is_truthy()?,
            "use_name_loc_as_prefix" => options.name_locations_as_prefixes = value.is_truthy()?,
            "assume_verified" => options.assume_verified = value.is_truthy()?,
            "skip_regions" => options.skip_regions = value.is_truthy()?,
            _ => {
                return Err(PyTypeError::new_err(format!(
                    "'{name}' is not an option for printing"
                )));
            }
        }
    }
    options.pretty_debug_info &= options.debug_info;
    Ok(options)
}

/// Runs `print` with the op that `handle` is. A fold or a check gets the generic form, since any
/// other needs the verifier, which would call the hook again.
fn printing<R: Send>(
    py: Python<'_>,
    handle: &Handle<Op>,
    options: &PrintOptions,
    print: impl FnOnce(&tessir::Ir, Op, Option<&Module>, &PrintOptions) -> R + Send,
) -> PyResult<R> {
    if !matches!(handle.store.lock_current(py)?.1.slot, Slot::Shown(_)) {
        return handle.job(py, |module| print(module, module.root(), Some(module), options));
    }
    let generic = PrintOptions { generic: true, ..options.clone() };
    handle.read(py, |ir, op| print(ir, op, None, &generic))
}

pub fn of_op<'py>(
    py: Python<'py>,
    op: &Handle<Op>,
    options: &PrintOptions,
    is_binary: bool,
) -> Object<'py> {
    let text = printing(py, op, options, |ir, op, module, options| {
        let Some(module) = module else { return Ok(op.to_text(ir, options)) };
        let mut text = Vec::new();
        module.write(&mut text, options).map(|()| text)
    })?;
    let text = text.map_err(|error| PyValueError::new_err(error.to_string()))?;
    // Decoding checks the text once, as it copies it.
    let bytes = PyBytes::new(py, &text);
    if is_binary {
        Ok(bytes.into_any())
    } else {
        bytes.call_method1("decode", ("utf-8", "replace"))
    }
}

pub fn of_block(py: Python<'_>, block: &Handle<Block>) -> PyResult<String> {
    let (owner, block) = block.read(py, |ir, block| {
        (ir.handle(block.parent_op(ir).expect("a block is in an op")), ir.handle(block))
    })?;
    let text = printing(py, &owner, &PrintOptions::default(), |ir, _, _, options| {
        block.current().1.to_text(ir, options)
    })?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// `op.print(..)`, whose arguments can also be an `AsmState`, a file and whether that is binary.
pub fn print<'py>(
    op: &Handle<Op>,
    args: &Bound<'py, PyTuple>,
    mut file: Option<Bound<'py, PyAny>>,
    mut is_binary: bool,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<()> {
    let py = args.py();
    let named = keywords.and_then(|all| all.get_item("state").ok()?);
    let options =
        match named.or(args.get_item(0).ok()).and_then(|it| it.cast_into::<AsmState>().ok()) {
            Some(state) => {
                file = file.or(args.get_item(1).ok().filter(|it| !it.is_none()));
                is_binary |= args.get_item(2).is_ok_and(|it| it.is_truthy().unwrap_or(false));
                state.get().options.clone()
            }
            None => options(args, keywords)?,
        };
    let text = of_op(py, op, &options, is_binary)?;
    let file = file.map_or_else(|| py.import("sys")?.getattr("stdout"), Ok)?;
    file.call_method1("write", (text,)).map(drop)
}

/// Writes the text of an object and a newline to standard error.
pub fn dump(object: &Bound<'_, PyAny>) -> PyResult<()> {
    let text = object.str()?.add(PyString::new(object.py(), "\n"))?;
    object.py().import("sys")?.getattr("stderr")?.call_method1("write", (text,)).map(drop)
}

pub fn bytecode<'py>(py: Python<'py>, op: &Handle<Op>, version: Option<i64>) -> Object<'py> {
    let wanted = version.unwrap_or(bytecode::VERSION.into());
    let Some(version) = u32::try_from(wanted).ok().filter(|&it| it <= bytecode::VERSION) else {
        return Err(PyValueError::new_err(format!(
            "Unable to honor desired bytecode version {wanted}"
        )));
    };
    let bytes = op.job(py, |module| {
        let (root, mut bytes) = (module.root(), Vec::new());
        let inner;
        let whole = match root.block(module) {
            None => &*module,
            Some(_) if is_closed(module, root) => {
                inner = extract(module, root);
                &inner
            }
            Some(_) => return Err("the operation uses values from outside it".to_owned()),
        };
        let written = whole.write_bytecode(&mut bytes, &WriteOptions { version });
        written.map(|()| bytes).map_err(|error| error.to_string())
    })?;
    bytes.map_err(PyValueError::new_err)?.into_bound_py_any(py)
}

/// The names that values have in text. It finds those of a whole function at once, and keeps them.
#[pyclass(frozen, module = "tessir.ir")]
pub struct AsmState {
    options: PrintOptions,
    names: Mutex<HashMap<Value, String>>,
}

impl AsmState {
    pub fn with(local_scope: bool, name_locations_as_prefixes: bool) -> Self {
        let options =
            PrintOptions { local_scope, name_locations_as_prefixes, ..Default::default() };
        Self { options, names: Mutex::default() }
    }

    pub fn name(&self, py: Python<'_>, value: &Handle<Value>) -> PyResult<String> {
        let known = || lock(&self.names).get(&value.current().1).cloned();
        let scope = value.read(py, |ir, value| {
            ir.handle(match value.definition(ir) {
                Definition::Result(op, _) => op.parent(ir).unwrap_or(op),
                Definition::Argument(block, _) => block.parent_op(ir).expect("a block is in an op"),
            })
        })?;
        if known().is_none() {
            let names = printing(py, &scope, &self.options, |ir, op, _, options| {
                op.value_names(ir, options)
            })?;
            lock(&self.names).extend(names);
        }
        Ok(known().unwrap_or_else(|| "<<UNKNOWN SSA VALUE>>".into()))
    }
}

#[pymethods]
impl AsmState {
    #[new]
    #[pyo3(signature = (_scope, /, use_local_scope=false))]
    fn new(_scope: &Bound<'_, PyAny>, use_local_scope: bool) -> Self {
        Self::with(use_local_scope, false)
    }
}
