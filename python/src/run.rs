//! Running programs.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;
use tessir::run::{Array, ElementType, Program, RunOptions};

use crate::context::{PyContext, failure, report};
use crate::create::{extract, is_closed};
use crate::hooks;
use crate::operation::OperationBase;
use crate::store::lock;

/// An array as NumPy describes one: the kind and size of an element, the shape, and the bytes.
type Parts<Bytes> = (char, u8, Vec<usize>, Bytes);

fn array((kind, size, shape, bytes): &Parts<PyBackedBytes>) -> PyResult<Array> {
    let element = match (kind, *size) {
        ('b', 1) => ElementType::Bool,
        ('i', 1 | 2 | 4 | 8) => ElementType::Int(*size),
        ('u', 1 | 2 | 4 | 8) => ElementType::Unsigned(*size),
        ('f', 2 | 4 | 8) => ElementType::Float(*size),
        _ => {
            return Err(PyTypeError::new_err(
                "an argument must have booleans, integers or floats of up to 64 bits",
            ));
        }
    };
    Array::new(element, shape, bytes.to_vec())
        .map_err(|error| PyValueError::new_err(error.to_string()))
}

fn parts<'py>(py: Python<'py>, array: &Array) -> Parts<Bound<'py, PyByteArray>> {
    let (kind, size) = match array.element_type() {
        ElementType::Bool => ('b', 1),
        ElementType::Int(size) => ('i', size),
        ElementType::Unsigned(size) => ('u', size),
        ElementType::Float(size) => ('f', size),
    };
    (kind, size, array.shape().to_vec(), PyByteArray::new(py, array.bytes()))
}

/// What a program has printed, until Python writes it to `sys.stdout`.
#[derive(Clone, Default)]
struct Printed(Arc<Mutex<Vec<u8>>>);

impl Write for Printed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[pyclass(frozen, name = "Program", module = "tessir._native")]
pub struct PyProgram {
    context: Py<PyContext>,
    program: Mutex<Program>,
    printed: Printed,
}

impl PyProgram {
    fn run<R: Send>(
        &self,
        py: Python<'_>,
        body: impl FnOnce(&mut Program) -> tessir::Result<R> + Send,
    ) -> PyResult<R> {
        let (result, warnings) = hooks::job(py, &self.context, || {
            let mut program = self.program.lock().unwrap_or_else(PoisonError::into_inner);
            (body(&mut program), program.take_warnings())
        })?;
        let printed = std::mem::take(&mut *lock(&self.printed.0));
        if !printed.is_empty() {
            py.import("sys")?
                .getattr("stdout")?
                .call_method1("write", (String::from_utf8_lossy(&printed),))?;
        }
        report(self.context.bind(py), &warnings)?;
        result.map_err(|error| failure(self.context.bind(py), "Unable to run the program", &error))
    }
}

#[pymethods]
impl PyProgram {
    /// Prepares a copy of a module.
    #[new]
    fn new(py: Python<'_>, module: &OperationBase, device: Option<String>) -> PyResult<Self> {
        let (module, printed) = (module.handle()?, Printed::default());
        let options = RunOptions { device, output: Box::new(printed.clone()) };
        let program = module.job(py, |module| {
            let root = module.root();
            root.require(module, is_closed(module, root), "uses values from outside it")?;
            Program::new(extract(module, root), options)
        })?;
        let context = module.context(py);
        let program = program
            .map_err(|error| failure(context.bind(py), "Unable to prepare the program", &error))?;
        Ok(Self { context, program: Mutex::new(program), printed })
    }

    fn call<'py>(
        &self,
        py: Python<'py>,
        function: &str,
        arguments: Vec<Parts<PyBackedBytes>>,
    ) -> PyResult<Vec<Parts<Bound<'py, PyByteArray>>>> {
        let arguments = arguments.iter().map(array).collect::<PyResult<Vec<_>>>()?;
        let results = self.run(py, |program| program.call(function, &arguments))?;
        Ok(results.iter().map(|result| parts(py, result)).collect())
    }

    fn time(
        &self,
        py: Python<'_>,
        function: &str,
        arguments: Vec<Parts<PyBackedBytes>>,
    ) -> PyResult<f64> {
        let arguments = arguments.iter().map(array).collect::<PyResult<Vec<_>>>()?;
        Ok(self.run(py, |program| program.time(function, &arguments))?.as_secs_f64())
    }
}

/// The names of the Vulkan devices that can run kernels.
#[pyfunction]
pub fn devices(py: Python<'_>) -> PyResult<Vec<String>> {
    let all = py
        .detach(tessir::run::devices)
        .map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    Ok(all.into_iter().map(|device| device.name).collect())
}
