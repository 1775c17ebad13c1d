//! `tessir-spirv dis` and `tessir-spirv as`.

use clap::Parser;

use super::{Subcommand, for_each_file};
use crate::cli::binary::{Binary, whole_file};
use crate::cli::console::Console;
use crate::cli::flags::FileFlags;
use crate::cli::format::{Format, write_words};
use crate::cli::job::{Failure, Task};
use crate::dialect::spirv::Version;
use crate::dialect::spirv::binary::Environment;
use crate::spirv_tools::{AssembleOptions, DisassembleOptions, assemble, disassemble_to};
use crate::{Diagnostic, Error, Severity};

/// Turns SPIR-V binaries into assembly. They need not be valid.
#[derive(Parser)]
#[command(name = "tessir-spirv", version)]
pub(super) struct Dis {
    #[command(flatten)]
    files: FileFlags,
    /// Show the numbers of ids instead of names
    #[arg(long)]
    raw_id: bool,
    /// Leave out the comments at the top
    #[arg(long)]
    no_header: bool,
    /// Do not line up the opcodes
    #[arg(long)]
    no_indent: bool,
    /// Indent blocks by their nesting
    #[arg(long)]
    nested_indent: bool,
    /// Put blocks in the order of structured control flow
    #[arg(long)]
    reorder_blocks: bool,
    /// Add headings, and show the decorations of each id
    #[arg(long)]
    comment: bool,
    /// Show each instruction's offset in bytes
    #[arg(long)]
    offsets: bool,
    /// Use colors (default on a terminal)
    #[arg(long, overrides_with = "no_color")]
    color: bool,
    /// Use no colors
    #[arg(long, overrides_with = "color")]
    no_color: bool,
    /// Succeed even if an instruction does not fit the grammar
    #[arg(long)]
    handle_unknown_opcodes: bool,
}

/// Turns SPIR-V assembly into binaries, which are not validated.
#[derive(Parser)]
#[command(name = "tessir-spirv", version)]
pub(super) struct As {
    #[command(flatten)]
    files: FileFlags,
    /// Write the newest version that this takes, such as vulkan1.2 or spv1.3
    #[arg(long, value_name = "ENV", value_parser = version_of)]
    target_env: Option<Version>,
    /// Give an id such as %7 that number
    #[arg(long)]
    preserve_numeric_ids: bool,
}

impl Subcommand for Dis {
    fn run(self, console: &Console) -> bool {
        let is_watched = self.files.output.as_os_str() == "-"
            && self.files.output_dir.is_none()
            && console.stdout.is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let options = DisassembleOptions {
            friendly_names: !self.raw_id,
            header: !self.no_header,
            indent: !self.no_indent,
            nested_indent: self.nested_indent,
            reorder_blocks: self.reorder_blocks,
            comments: self.comment,
            offsets: self.offsets,
            color: self.color || is_watched && !self.no_color,
            allow_unknown: self.handle_unknown_opcodes,
        };
        let writes = Some(Format::Assembly.into());
        for_each_file(&self.files, console, &[Format::Spirv], writes, &|task| print(task, &options))
    }
}

fn print(task: Task, options: &DisassembleOptions) -> Result<(), Failure> {
    let Task { mut piece, out, meter, .. } = task;
    piece.read(|_, bytes, reading| {
        let binary = meter.read_words(|| Binary::read(bytes, reading))?;
        match meter.write_words(|| disassemble_to(out, &binary.words, options))? {
            Some(fault) => Err(binary.error(&fault).into()),
            None => Ok(()),
        }
    })?
}

impl Subcommand for As {
    fn run(self, console: &Console) -> bool {
        let writes = Some(Format::Spirv.into());
        for_each_file(&self.files, console, &[Format::Assembly], writes, &|task| self.encode(task))
    }
}

impl As {
    fn encode(&self, task: Task) -> Result<(), Failure> {
        let Task { mut piece, out, meter, .. } = task;
        let options = AssembleOptions {
            name: piece.name().into(),
            version: self.target_env,
            preserve_numeric_ids: self.preserve_numeric_ids,
            ..AssembleOptions::default()
        };
        if piece.format()? == Format::Spirv {
            let message = "this is a binary already; 'tessir-spirv dis' turns it into assembly";
            let place = whole_file(&options.name);
            return Err(Error::from(Diagnostic::at(Severity::Error, place, message.into())).into());
        }
        let words = meter.read_words(|| piece.read(|_, text, _| assemble(text, &options)))??;
        Ok(meter.write_words(|| write_words(out, &words))?)
    }
}

/// The newest version that an environment takes. OpenCL and OpenGL have no more to them than that.
pub(super) fn version_of(name: &str) -> Result<Version, String> {
    match name.trim_end_matches("embedded") {
        "opencl1.2" | "opencl2.0" | "opencl2.1" => Ok(Version::V1_0),
        "opencl2.2" => Ok(Version::V1_2),
        "opengl4.0" | "opengl4.1" | "opengl4.2" | "opengl4.3" | "opengl4.5" => Ok(Version::V1_0),
        _ => name.parse().map(Environment::version),
    }
}
