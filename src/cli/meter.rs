//! Noting how large a file's IR is, and how long each phase of the work on it takes.

use std::time::{Duration, Instant};

use super::job::Failure;
use crate::{Ir, Module, Op, Result};

/// The figures of one file, summed over its pieces.
#[derive(Default)]
pub(super) struct Meter {
    /// Parsing and verifying.
    pub reading: Duration,
    pub passes: Duration,
    pub writing: Duration,
    /// The ops in the input and in the output. Counting takes a walk, so it is done on request.
    pub ops: Option<[usize; 2]>,
}

impl Meter {
    /// A meter at zero.
    pub fn new(counts_ops: bool) -> Self {
        Self { ops: counts_ops.then_some([0; 2]), ..Self::default() }
    }

    /// Measures the reading of a module.
    pub fn read(&mut self, read: impl FnOnce() -> Result<Module>) -> Result<Module> {
        let module = timed(&mut self.reading, read)?;
        if let Some([read, _]) = &mut self.ops {
            *read += op_count(&module, module.root());
        }
        Ok(module)
    }

    /// Measures reading that makes no module.
    pub fn read_words<R>(&mut self, read: impl FnOnce() -> R) -> R {
        timed(&mut self.reading, read)
    }

    /// Measures writing that takes no module.
    pub fn write_words<R>(&mut self, write: impl FnOnce() -> R) -> R {
        timed(&mut self.writing, write)
    }

    /// Measures a run of passes.
    pub fn transform<R>(&mut self, run: impl FnOnce() -> R) -> R {
        timed(&mut self.passes, run)
    }

    /// Measures the writing of `module`.
    pub fn write(
        &mut self,
        module: &Module,
        write: impl FnOnce() -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        timed(&mut self.writing, write)?;
        if let Some([_, written]) = &mut self.ops {
            *written += op_count(module, module.root());
        }
        Ok(())
    }
}

/// How many ops `op` is, with all that are nested in it.
pub(super) fn op_count(ir: &Ir, op: Op) -> usize {
    1 + op.walk(ir).count()
}

fn timed<R>(total: &mut Duration, phase: impl FnOnce() -> R) -> R {
    let start = Instant::now();
    let result = phase();
    *total += start.elapsed();
    result
}
