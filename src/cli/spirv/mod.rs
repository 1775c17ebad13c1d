//! The driver of `tessir-spirv`: the everyday jobs of SPIRV-Tools, with its flags.

mod assembly;
mod json;
mod link;
mod opt;
mod reflect;
mod val;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use super::args;
use super::console::{Captured, Console};
use super::flags::FileFlags;
use super::format::{FileType, Format};
use super::job::{Job, Work};
use super::timing::{Stopwatch, TimingFlags};
use crate::Context;
use crate::dialect::spirv;

/// `tessir-spirv`.
///
/// ```
/// let run = tessir::cli::Spirv.capture(["dis", "--no-header"], b"%1 = OpTypeBool");
/// assert_eq!(run.stdout.trim_ascii(), b"%bool = OpTypeBool");
/// ```
pub struct Spirv;

/// Works on SPIR-V binaries and assembly. Each command has its own --help.
#[derive(Parser)]
#[command(name = "tessir-spirv", version, disable_help_subcommand = true)]
enum Command {
    /// Check that modules are valid
    Val,
    /// Optimize modules
    Opt,
    /// Turn binaries into assembly
    Dis,
    /// Turn assembly into binaries
    As,
    /// Show the bindings, layouts, inputs and outputs of modules
    Reflect,
    /// Merge modules, and resolve their imports
    Link,
}

/// One of the commands, as the flags that it takes.
trait Subcommand: Parser {
    /// The flags that only its counterpart in SPIRV-Tools has.
    const LACKS: &[&str] = &[];
    /// What to add to the message about one of those.
    const ADVICE: &str = "";

    /// Does the job, and tells whether it has succeeded.
    fn run(self, console: &Console) -> bool;
}

impl Spirv {
    /// Runs the tool on the arguments and standard streams of the process.
    pub fn main(self) -> ExitCode {
        self.main_with(std::env::args_os())
    }

    /// Like [`main`](Self::main), with other arguments. The first is the tool's name.
    pub fn main_with(self, args: impl Iterator<Item = OsString>) -> ExitCode {
        let success = run(args.skip(1).collect(), &Console::PROCESS);
        if success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }

    /// Runs the tool with buffers for its standard streams, as a test would.
    ///
    /// `args` do not include the tool's name.
    pub fn capture(self, args: impl IntoIterator<Item: Into<OsString>>, stdin: &[u8]) -> Captured {
        let args = args.into_iter().map(Into::into).collect();
        Console::capture(stdin, |console| run(args, console))
    }
}

fn run(args: Vec<OsString>, console: &Console) -> bool {
    let line = ["tessir-spirv".into()].into_iter().chain(args.first().cloned());
    let command = match args::parse::<Command>(line, &[]) {
        Ok((command, _)) => command,
        Err(error) => return args::explain(&error, console),
    };
    match command {
        Command::Val => start::<val::Val>(args, console),
        Command::Opt => start::<opt::Opt>(args, console),
        Command::Dis => start::<assembly::Dis>(args, console),
        Command::As => start::<assembly::As>(args, console),
        Command::Reflect => start::<reflect::Reflect>(args, console),
        Command::Link => start::<link::Link>(args, console),
    }
}

fn start<C: Subcommand>(mut args: Vec<OsString>, console: &Console) -> bool {
    let command = args[0].to_string_lossy().into_owned();
    args[0] = format!("tessir-spirv {command}").into();
    match args::parse::<C>(args, C::LACKS) {
        Ok((command, lacking)) if lacking.is_empty() => command.run(console),
        Ok((_, lacking)) => {
            for args::RegistryFlag { name, .. } in lacking {
                console.stderr.say_line(format_args!(
                    "error: '--{name}' is a flag of spirv-{command} that tessir-spirv does not support{}", C::ADVICE
                ));
            }
            false
        }
        Err(error) => args::explain(&error, console),
    }
}

/// Does `work` on each of `files`.
fn for_each_file(
    files: &FileFlags,
    console: &Console,
    reads: &[Format],
    writes: Option<FileType>,
    work: Work<'_>,
) -> bool {
    with_job(files, console, reads, writes, work, |job, cx| job.run(cx))
}

/// Calls `run` with a job on `files`. From a folder it takes those of the formats that it `reads`.
fn with_job<W>(
    files: &FileFlags,
    console: &Console,
    reads: &[Format],
    writes: Option<FileType>,
    work: W,
    run: impl FnOnce(Job<'_, W>, Context) -> bool,
) -> bool {
    let mut cx = Context::new();
    cx.register(&spirv::DIALECT);
    let (flags, timing) = (&files.clone().into(), TimingFlags::OFF);
    let (stopwatch, reads) = (&Stopwatch::start(&timing), &|format| reads.contains(&format));
    run(Job { flags, console, stopwatch, reads, writes, work }, cx)
}

/// The formats that most commands take from a folder.
const SPIRV: &[Format] = &[Format::Spirv, Format::Assembly];
