//! The driver of `tessir-translate`: SPIR-V binaries to text and back.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use super::args;
use super::binary::Binary;
use super::console::{Captured, Console};
use super::flags::{JobFlags, PrintFlags};
use super::format::{Format, Writer, spirv_words, write_words};
use super::job::{Failure, Job, Task, abandon};
use super::timing::{Stopwatch, TimingFlags};
use crate::dialect::spirv::binary::{DeserializeOptions, SerializeOptions, deserialize};
use crate::text::PrintOptions;
use crate::{Context, Module, Result};

/// A tool like `tessir-translate`, with the dialects of a context.
pub struct Translate {
    cx: Context,
}

/// Translates between MLIR and SPIR-V binaries. Flags take one dash or two.
#[derive(Parser)]
#[command(name = "tessir-translate", version)]
#[command(mut_arg("output_split_marker", |marker| marker.default_value("")))]
struct TranslateFlags {
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    translation: Translation,
    /// Write a binary even if it is not valid SPIR-V
    #[arg(long)]
    no_validate: bool,
    /// Also save each binary in a new file whose path starts so
    #[arg(long, value_name = "PREFIX")]
    spirv_save_validation_files_with_prefix: Option<String>,
    /// Read selections and loops as regions (default)
    #[arg(long, value_name = "0|1", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "1", value_parser = args::boolean)]
    spirv_structurize_control_flow: Option<bool>,
    #[command(flatten)]
    print: PrintFlags,
    #[command(flatten)]
    timing: TimingFlags,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
#[command(next_help_heading = "Translations")]
struct Translation {
    /// Write a spirv.module as a binary
    #[arg(long)]
    serialize_spirv: bool,
    /// Print a binary as a spirv.module
    #[arg(long)]
    deserialize_spirv: bool,
    /// Write a binary, unchecked, and print what is read from it
    #[arg(long)]
    test_spirv_roundtrip: bool,
    /// The same, with locations in the binary
    #[arg(long)]
    test_spirv_roundtrip_debug: bool,
}

impl Translate {
    /// A tool that knows the dialects of `cx`, which must include `spirv`.
    pub fn new(cx: Context) -> Self {
        Self { cx }
    }

    /// Runs the tool on the arguments and standard streams of the process.
    ///
    /// Return the result from `main`: the IR is left for the system to free.
    pub fn main(self) -> ExitCode {
        self.main_with(std::env::args_os())
    }

    /// Like [`main`](Self::main), with other arguments. The first is the tool's name.
    pub fn main_with(self, args: impl Iterator<Item = OsString>) -> ExitCode {
        let success = self.run(args, &Console::PROCESS);
        if success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }

    /// Runs the tool with buffers for its standard streams, as a test would.
    ///
    /// `args` do not include the tool's name.
    pub fn capture(self, args: impl IntoIterator<Item: Into<OsString>>, stdin: &[u8]) -> Captured {
        let args = ["tessir-translate".into()].into_iter().chain(args.into_iter().map(Into::into));
        Console::capture(stdin, |console| self.run(args, console))
    }

    fn run(self, args: impl Iterator<Item = OsString>, console: &Console) -> bool {
        let flags = match args::parse::<TranslateFlags>(args, &[]) {
            Ok((flags, _)) => flags,
            Err(error) => return args::explain(&error, console),
        };
        let Translation { serialize_spirv, deserialize_spirv, .. } = flags.translation;
        let stopwatch = Stopwatch::start(&flags.timing);
        let job: Job = Job {
            flags: &flags.job,
            console,
            stopwatch: &stopwatch,
            reads: &|format| format.is_spirv() == deserialize_spirv,
            writes: Some(if serialize_spirv { Format::Spirv } else { Format::Text }.into()),
            work: &|task| translate(task, &flags),
        };
        let success = job.run(self.cx);
        stopwatch.show(Vec::new(), &console.stderr);
        success
    }
}

fn translate(task: Task, flags: &TranslateFlags) -> Result<(), Failure> {
    let Task { piece, out, meter, ends_process, .. } = task;
    let Translation { serialize_spirv, deserialize_spirv, test_spirv_roundtrip_debug, .. } =
        flags.translation;
    let structurize = flags.spirv_structurize_control_flow.unwrap_or(true);
    let reading = DeserializeOptions { name: piece.name().into(), structurize };
    let writing = SerializeOptions {
        validate: serialize_spirv && !flags.no_validate,
        debug_info: test_spirv_roundtrip_debug,
    };
    let writer = match () {
        () if serialize_spirv => Writer::Spirv(writing.clone()),
        () if flags.job.files.check => Writer::Nothing,
        () => Writer::Text(PrintOptions { assume_verified: true, ..flags.print.options() }),
    };
    let mut module = meter.read(|| match deserialize_spirv {
        true => { piece }
            .read(|cx, bytes, options| Binary::read(bytes, options)?.load(cx, structurize))?,
        false => piece.load(),
    })?;
    if serialize_spirv {
        meter.write(&module, || {
            let binary = spirv_words(&module, &writing)?;
            write_words(out, &binary)?;
            if let Some(prefix) = &flags.spirv_save_validation_files_with_prefix {
                save(&binary, prefix).map_err(|error| module.root().bare_error(&module, error))?;
            }
            Ok(())
        })?;
    } else {
        if !deserialize_spirv {
            module = through_binary(&module, &writing, &reading)?;
        }
        meter.write(&module, || writer.write(&module, out))?;
    }
    if ends_process {
        abandon(module);
    }
    Ok(())
}

/// What is read from the binary of `module`.
fn through_binary(
    module: &Module,
    writing: &SerializeOptions,
    reading: &DeserializeOptions,
) -> Result<Module> {
    let words = spirv_words(module, writing)?;
    let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    // Identified structs are the context's, and those of the input are not the output's.
    let mut reread = deserialize(&module.fresh(), &bytes, reading)?;
    reread.release = module.release;
    Ok(reread)
}

/// Writes `binary` to a new file, whose path is `prefix`, some random letters and `.spv`.
fn save(binary: &[u32], prefix: &str) -> io::Result<()> {
    let (folder, start) =
        prefix.split_at(prefix.rfind(std::path::is_separator).map_or(0, |at| at + 1));
    let folder = Path::new(if folder.is_empty() { "." } else { folder });
    if !folder.is_dir() {
        return Err(io::Error::other("validation prefix directory does not exist"));
    }
    let (mut file, _) =
        tempfile::Builder::new().prefix(start).suffix(".spv").tempfile_in(folder)?.keep()?;
    write_words(&mut file, binary)
}
