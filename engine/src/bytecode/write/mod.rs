//! Writing bytecode.
//!
//! The module is cut into *units*, by its structure alone. Each is surveyed in parallel for what it
//! refers to; the findings are numbered in the order of the units; and then each is encoded in
//! parallel. So the bytes are the same for any number of threads.

mod buffer;
mod entries;
mod headers;
mod numbering;
mod ops;
mod resources;
mod sections;
mod survey;
mod units;
mod use_orders;

use std::io;

use super::VERSION;
use crate::diagnostic::{Error, Result};
use crate::ir::Module;
use numbering::{Numbering, Table};
use survey::Surveyor;

/// A module of fewer ops is not worth waking threads for.
const PARALLEL_OPS: usize = 2048;

/// How to write bytecode.
#[derive(Clone, Debug)]
pub struct WriteOptions {
    /// The version of the format, up to [`VERSION`]. Older releases of MLIR need older ones.
    pub version: u32,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self { version: VERSION }
    }
}

impl Module {
    /// Writes the module as MLIR's [bytecode](crate::bytecode), with its locations, the resources
    /// in use and the order of each value's uses. A large one is encoded in parallel.
    ///
    /// The module should be valid. If the format cannot hold it, or it is past a reader's limits,
    /// nothing is written, and the error is of the kind [`InvalidInput`](io::ErrorKind::InvalidInput)
    /// and wraps an [`Error`].
    pub fn write_bytecode(
        &self,
        out: &mut dyn io::Write,
        options: &WriteOptions,
    ) -> io::Result<()> {
        self.check_limits()?;
        let written = write(self, options.version, out);
        written.map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?
    }
}

/// The outer error is the module's, and comes before anything is written.
fn write(module: &Module, version: u32, out: &mut dyn io::Write) -> Result<io::Result<()>> {
    if version > VERSION {
        let message = format_args!("bytecode has the versions 0 to {VERSION}, and not {version}");
        return Err(Error::unlocated(message));
    }
    let root = module.root();
    root.require(module, root.results(module).is_empty(), "has results, so it cannot be a root")?;
    let mut cx = module.context().clone();
    cx.options.threading &= root.walk(module).nth(PARALLEL_OPS).is_some();

    let units = units::of(module);
    let surveyor = || Surveyor::new(module, version);
    let surveys = cx.par_map_with(units.clone(), surveyor, Surveyor::survey);
    let surveys = surveys.into_iter().collect::<Result<Vec<_>>>()?;
    let numbering = Numbering::new(&surveys);

    // The entries that only one unit refers to follow all those that are shared.
    let (mut next, mut jobs) = (ops::Own::after(numbering.list(Table::Attrs).len()), Vec::new());
    for survey in surveys {
        let first = next;
        next.add(&survey);
        jobs.push((survey, first));
    }
    let encoded = cx.par_map_with(jobs, Default::default, |values, (survey, first)| {
        ops::encode(module, version, &numbering, &survey, first, values)
    });
    let encoded = encoded.into_iter().collect::<Result<Vec<_>>>()?;
    let tables = sections::Tables { cx: &cx, version, numbering: &numbering };
    Ok(tables.write_file(out, &units, encoded, next, &module.resources))
}
