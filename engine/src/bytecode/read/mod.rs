//! Reading bytecode.
//!
//! The tables are indexed first. Their entries are decoded when an op first needs them, by whichever
//! thread reads that op. No count in the file is believed beyond the bytes that are there to back it.

mod attributes;
mod cursor;
mod entries;
mod file;
mod guests;
mod locations;
mod ops;
mod properties;
mod resources;
mod table;
mod types;
mod use_orders;

use crate::attributes::{Attr, Location, LocationKind};
use crate::context::Context;
use crate::diagnostic::{Error, Result};
use crate::ir::Module;
use crate::text::ParseOptions;
use file::File;
use ops::OpReader;

impl Module {
    /// Reads a module from MLIR's [bytecode](crate::bytecode), of any version. The functions of a
    /// large one are read in parallel.
    ///
    /// Of the `options`, `name`, `implicit_module` and `verify` apply. The error for a corrupt file
    /// gives the offset of the fault.
    pub fn from_bytecode(cx: &Context, bytes: &[u8], options: &ParseOptions) -> Result<Module> {
        let read = |cx: &Context| Self::read_bytecode(cx, bytes, options);
        read(cx).map_err(|error| cx.first_error(error, read))
    }

    fn read_bytecode(cx: &Context, bytes: &[u8], options: &ParseOptions) -> Result<Module> {
        let name = Attr::string(cx, &options.name);
        let location = Location::new(cx, LocationKind::File { file: name, line: 0, column: 0 });
        let locate = |error: Error| Error::new(cx, location, &error.diagnostics()[0].message);

        let (file, resources) = File::open(cx, bytes).map_err(locate)?;
        let (mut ir, wrapper, block) = Module::for_file(cx, location);
        OpReader::new(&file, &mut ir, file.ops).top_level(block).map_err(locate)?;
        drop(file);
        Module::from_file(ir, wrapper, resources, options, false)
    }
}
