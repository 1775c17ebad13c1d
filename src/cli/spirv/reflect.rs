//! `tessir-spirv reflect`.

use std::io;

use clap::Parser;

use super::json::document;
use super::{SPIRV, Subcommand, for_each_file};
use crate::cli::binary::Binary;
use crate::cli::console::Console;
use crate::cli::flags::FileFlags;
use crate::cli::format::FileType;
use crate::cli::job::{Failure, Task};
use crate::spirv_tools::reflect::Reflection;

/// Shows the entry points, bindings, layouts, inputs, outputs and constants of SPIR-V modules.
#[derive(Parser)]
#[command(name = "tessir-spirv", version)]
pub(super) struct Reflect {
    #[command(flatten)]
    files: FileFlags,
    /// Write JSON instead of tables
    #[arg(long)]
    json: bool,
}

impl Subcommand for Reflect {
    fn run(self, console: &Console) -> bool {
        let writes = FileType { extension: if self.json { "json" } else { "txt" }, is_text: true };
        for_each_file(&self.files, console, SPIRV, Some(writes), &|task| self.describe(task))
    }
}

impl Reflect {
    fn describe(&self, task: Task) -> Result<(), Failure> {
        let Task { mut piece, out, meter, .. } = task;
        let reflection = meter.read_words(|| {
            piece.read(|_, bytes, options| {
                let binary = Binary::read(bytes, options)?;
                Reflection::read(&binary.words).map_err(|fault| binary.error(&fault))
            })
        })??;
        Ok(meter.write_words(|| -> io::Result<()> {
            match self.json {
                true => {
                    let json = serde_json::to_vec_pretty(&document(&reflection))?;
                    out.write_all(&json).and_then(|()| writeln!(out))
                }
                false => write!(out, "{reflection}"),
            }
        })?)
    }
}
