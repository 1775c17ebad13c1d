//! The command-line tools, and SPIR-V binaries.

use std::ffi::OsString;
use std::process::ExitCode;

use pyo3::prelude::*;
use tessir::cli::{Captured, Opt, Run, Spirv, Translate};
use tessir::dialect::spirv::binary::{self, DeserializeOptions};

use crate::context::{PyContext, failure};
use crate::item::Item;
use crate::operation::OperationBase;
use crate::store::{Store, catch};
use crate::{hooks, scope};

/// Runs the tool that the first argument names, on the streams of the process, which must then end.
#[pyfunction]
pub fn run_tool(py: Python<'_>, args: Vec<OsString>) -> PyResult<bool> {
    let name = args.first().and_then(|name| name.to_str()).unwrap_or_default().to_owned();
    let run = || match (&*name, args.into_iter()) {
        ("tessir-translate", args) => Translate::new(tessir::context()).main_with(args),
        ("tessir-spirv", args) => Spirv.main_with(args),
        ("tessir-run", args) => Run.main_with(args),
        (_, args) => Opt::standard().main_with(args),
    };
    Ok(py.detach(|| catch(run))? == ExitCode::SUCCESS)
}

/// Whether `tessir-spirv` succeeds with these arguments and this input, and its two outputs.
#[pyfunction]
pub fn capture_spirv_tool(
    py: Python<'_>,
    args: Vec<String>,
    input: &[u8],
) -> PyResult<(bool, Vec<u8>, Vec<u8>)> {
    let Captured { success, stdout, stderr } =
        py.detach(|| catch(|| Spirv.capture(args, input)))?;
    Ok((success, stdout, stderr))
}

/// The validated binary of the one `spirv.module` that an op is or holds.
#[pyfunction]
pub fn serialize_spirv(py: Python<'_>, op: &OperationBase) -> PyResult<Vec<u8>> {
    let op = op.handle()?;
    let bytes = op.job(py, |module| binary::to_bytes(module))?;
    bytes.map_err(|error| failure(op.store.context.bind(py), "Unable to serialize", &error))
}

/// The `spirv.module` in a binary.
#[pyfunction]
pub fn deserialize_spirv(
    py: Python<'_>,
    bytes: &[u8],
    context: Option<Bound<'_, PyContext>>,
) -> PyResult<Item> {
    let context = scope::context(py, context)?;
    let (cx, options) = (context.get().engine(), DeserializeOptions::default());
    let read = hooks::job(py, context.as_unbound(), || binary::deserialize(&cx, bytes, &options))?;
    let module = read.map_err(|error| failure(&context, "Unable to deserialize", &error))?;
    Ok(Item::Operation(Store::adopt(&context, module)))
}
