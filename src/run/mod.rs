//! Running whole programs: the host's functions in an interpreter, and their kernels on a Vulkan
//! device. `tessir-run` is this module as a tool.
//!
//! ```no_run
//! use tessir::Module;
//! use tessir::run::{Array, Program};
//!
//! let text = b"func.func @main(%m: memref<?xf32>) -> memref<?xf32> {
//!   %c0 = arith.constant 0 : index
//!   %n = memref.dim %m, %c0 : memref<?xf32>
//!   scf.forall (%i) in (%n) {
//!     %x = memref.load %m[%i] : memref<?xf32>
//!     %y = arith.mulf %x, %x : f32
//!     memref.store %y, %m[%i] : memref<?xf32>
//!   }
//!   return %m : memref<?xf32>
//! }";
//! let module = Module::parse(&tessir::context(), text, &Default::default())?;
//! let mut program = Program::new(module, Default::default())?;
//! let results = program.call("main", &[Array::from_slice(&[3], &[1.0_f32, 2.0, 3.0])?])?;
//! assert_eq!(results[0].to_vec::<f32>(), Some(vec![1.0, 4.0, 9.0]));
//! # Ok::<(), tessir::Error>(())
//! ```

// An `array` from outside, perhaps an `npy` file, crosses the `boundary` to become a `datum` of the
// `host`. A memref is a `view` of some `memory`, which is wherever it was last used. A `launch`
// binds views to one of the `kernels` that have been compiled for the `device`.
mod array;
mod boundary;
mod datum;
mod device;
mod host;
mod kernels;
mod launch;
mod memory;
mod npy;
mod view;

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZero;
use std::time::{Duration, Instant};

pub use array::{Array, ElementType, Native};
pub use device::devices;
pub use tessir_vulkan::{DeviceInfo, DeviceKind, DeviceLimits, MatrixProduct};

use crate::analysis::SymbolTable;
use crate::dialect::func;
use crate::interfaces::FunctionLike;
use crate::passes::lower::Limits;
use crate::passes::route;
use crate::passes::vector::VectorUnroller;
use crate::{Attr, Diagnostic, Error, Module, Op, Result, passes};
use datum::Datum;
use device::LazyDevice;
use kernels::Kernels;

/// Where and how a [`Program`] runs.
pub struct RunOptions {
    /// The position of a device among the [`devices`], or part of its name. By default, the one that
    /// is likely to be fastest.
    pub device: Option<String>,
    /// What takes the text that the host prints. By default, standard output.
    pub output: Box<dyn Write + Send>,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self { device: None, output: Box::new(io::stdout()) }
    }
}

/// A module whose functions can be called.
///
/// It opens its device at the first launch, so a program without kernels needs no Vulkan. Compiled
/// kernels and the contents of globals last from one call to the next.
pub struct Program {
    module: Module,
    symbols: SymbolTable,
    state: State,
}

/// What outlasts a call.
struct State {
    device: LazyDevice,
    kernels: Kernels,
    globals: HashMap<Op, Datum>,
    output: Box<dyn Write + Send>,
}

impl Program {
    /// Verifies a `builtin.module`, and makes kernels of its launches and parallel loops.
    pub fn new(mut module: Module, options: RunOptions) -> Result<Self> {
        let (root, mut device) = (module.root(), LazyDevice::new(options.device));
        let mut steps = String::from("lower-affine, gpu-offload");
        if route::is_needed(root, &module) {
            // Without a device, only a launch is an error.
            let limits = device.get().map_or(Limits::LEAST, |it| kernels::limits_of(it.info()));
            let limits = route::options_for(&limits);
            steps = format!("lower-affine, convert-linalg-to-gpu{{{limits}}}, {steps}");
        }
        let warnings = passes::run(&mut module, &steps)?;
        let mut unroller = VectorUnroller::new(NonZero::<u32>::MIN);
        for op in root.region(&module, 0).ops(&module).collect::<Vec<_>>() {
            if op.is::<func::Func>(&module) {
                unroller.unroll(&mut module, op)?;
            }
        }
        let state = State {
            device,
            kernels: Kernels { warnings, ..Kernels::default() },
            globals: HashMap::new(),
            output: options.output,
        };
        Ok(Self { symbols: SymbolTable::new(&module, root), module, state })
    }

    /// Calls the function with this name, which has no `@`. The arrays are copied, so the function
    /// changes none of them.
    ///
    /// A memref or a vector takes an array of its shape, and a scalar one of no dimensions.
    pub fn call(&mut self, function: &str, arguments: &[Array]) -> Result<Vec<Array>> {
        let function = self.function(function)?;
        let arguments = boundary::arguments(&self.module, function, arguments)?;
        let results =
            host::call(&self.module, &self.symbols, &mut self.state, function, arguments)?;
        self.state.device.finish()?;
        boundary::results(&self.module, function, &results, &mut self.state.device)
    }

    /// How long a call takes until the device is idle, without copying its arguments there or its
    /// results back. Only the first call of a program compiles its kernels.
    pub fn time(&mut self, function: &str, arguments: &[Array]) -> Result<Duration> {
        let function = self.function(function)?;
        let (ir, state) = (&self.module, &mut self.state);
        let arguments = boundary::arguments(ir, function, arguments)?;
        for argument in &arguments {
            if let Datum::Buffer(view) = argument
                && state.device.info().is_some()
            {
                view.memory.on_device(&mut state.device, false)?;
            }
        }
        state.device.finish()?;
        let start = Instant::now();
        // Freeing the host's copies of the arguments is no part of the call.
        let _results = host::call(ir, &self.symbols, state, function, arguments.clone())?;
        state.device.finish()?;
        Ok(start.elapsed())
    }

    /// How many results the function with this name has.
    pub fn result_count(&self, function: &str) -> Result<usize> {
        Ok(self.function(function)?.result_types(&self.module).len())
    }

    /// The device that has run the kernels, if there have been any.
    pub fn device(&self) -> Option<&DeviceInfo> {
        self.state.device.info()
    }

    /// Opens the device now, and not at the first launch.
    pub fn open_device(&mut self) -> Result<&DeviceInfo> {
        Ok(self.state.device.get()?.info())
    }

    /// The warnings since the last time that they were taken.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.state.kernels.warnings)
    }

    fn function(&self, name: &str) -> Result<FunctionLike> {
        let ir = &self.module;
        let defined = |op: Op| {
            op.cast::<func::Func>(ir)?;
            op.cast::<FunctionLike>(ir).filter(|it| !it.is_declaration(ir))
        };
        self.symbols.get(Attr::string(ir, name)).and_then(defined).ok_or_else(|| {
            let all = ir.root().region(ir, 0).ops(ir).filter_map(defined);
            let names: Vec<_> =
                all.filter_map(|it| it.symbol_name(ir)?.as_text(ir)).take(20).collect();
            let others = match names.is_empty() {
                true => String::new(),
                false => format!("; it has @{}", names.join(", @")),
            };
            let first = ir.root().region(ir, 0).ops(ir).next().unwrap_or(ir.root());
            first.bare_error(ir, format!("the program has no function @{name} to run{others}"))
        })
    }
}

/// An error that the interpreter gives the location of the op that it is running.
fn fault(message: impl Display) -> Error {
    Error::unlocated(message)
}
