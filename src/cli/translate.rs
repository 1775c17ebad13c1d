//! The driver of `tessir-translate`: SPIR-V binaries to text and back.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use super::args;
use super::console::{Captured, Console};
use super::flags::{JobFlags, PrintFlags};
use super::job::{Failure, Job, Task};
use crate::dialect::spirv::binary::{DeserializeOptions, SerializeOptions, deserialize, serialize};
use crate::{Context, Module};

/// How many words are turned into bytes at a time, so that no copy of a binary is made.
const WORDS_PER_WRITE: usize = 16 << 10;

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
        let success = self.run(std::env::args_os(), &Console::PROCESS);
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
        match args::parse::<TranslateFlags>(args, &[]) {
            Ok((flags, _)) => {
                Job { flags: &flags.job, console }.run(self.cx, |task| translate(task, &flags))
            }
            Err(error) => args::explain(&error, console),
        }
    }
}

fn translate(task: Task, flags: &TranslateFlags) -> Result<(), Failure> {
    let Translation { serialize_spirv, deserialize_spirv, test_spirv_roundtrip_debug, .. } =
        flags.translation;
    let structurize = flags.spirv_structurize_control_flow.unwrap_or(true);
    let reading = DeserializeOptions { name: task.piece.name().into(), structurize };
    let module = if deserialize_spirv {
        task.piece.read(|cx, bytes| deserialize(cx, bytes, &reading))?
    } else {
        let module = task.piece.parse()?;
        let writing = SerializeOptions {
            validate: serialize_spirv && !flags.no_validate,
            debug_info: test_spirv_roundtrip_debug,
        };
        let binary = serialize(&module, module.root(), &writing)
            .map_err(|error| error.respelled(module.release))?;
        if serialize_spirv {
            write_words(task.out, &binary)?;
            if let Some(prefix) = &flags.spirv_save_validation_files_with_prefix {
                save(&binary, prefix).map_err(|error| module.root().bare_error(&module, error))?;
            }
            module
        } else {
            let mut bytes = Vec::new();
            write_words(&mut bytes, &binary)?;
            // Identified structs are the context's, and those of the input are not the output's.
            let mut reread = deserialize(&module.fresh(), &bytes, &reading)?;
            reread.release = module.release;
            reread
        }
    };
    if !serialize_spirv {
        print(&module, task.out, flags)?;
    }
    if task.ends_process {
        std::mem::forget(module);
    }
    Ok(())
}

fn print(module: &Module, out: &mut (dyn Write + Send), flags: &TranslateFlags) -> io::Result<()> {
    let mut options = flags.print.options();
    options.assume_verified = true;
    module.write(out, &options)
}

fn write_words(out: &mut dyn Write, words: &[u32]) -> io::Result<()> {
    words.chunks(WORDS_PER_WRITE).try_for_each(|words| {
        let bytes: Vec<_> = words.iter().map(|word| word.to_le_bytes()).collect();
        out.write_all(bytes.as_flattened())
    })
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
