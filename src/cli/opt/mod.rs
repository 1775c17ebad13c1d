//! The driver of `tessir-opt`: parse, run passes, print.

mod dump;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use super::args::{self, RegistryFlag};
use super::console::{Captured, Console};
use super::flags::{JobFlags, PrintFlags};
use super::job::{Failure, Job, Task};
use crate::{Context, Error, PassManager, PassRegistry, Pipeline, Result};
use dump::DumpFlags;

const USUAL_ROOT: &str = "builtin.module";

/// A tool like `tessir-opt`, with the dialects of a context and the passes of a registry.
///
/// ```no_run
/// use std::process::ExitCode;
///
/// fn main() -> ExitCode {
///     let (context, passes) = (tessir::context(), tessir::passes::registry());
///     // Register your own dialects and passes here.
///     tessir::cli::Opt::new(context, passes).main()
/// }
/// ```
pub struct Opt {
    cx: Context,
    passes: PassRegistry,
}

/// Reads MLIR, runs passes on it and prints the result. Flags take one dash or two.
#[derive(Parser)]
#[command(name = "tessir-opt", version)]
#[command(after_help = "Each pass is also a flag: --PASS[=OPTIONS]. They run in the order given.")]
struct OptFlags {
    #[command(flatten)]
    job: JobFlags,
    /// List the dialects and exit
    #[arg(long)]
    show_dialects: bool,
    #[command(flatten)]
    print: PrintFlags,
    #[command(flatten)]
    pipeline: PipelineFlags,
}

// Which passes run, and what is shown of them.
#[derive(clap::Args)]
#[command(next_help_heading = "Passes")]
struct PipelineFlags {
    /// Run a pipeline: 'builtin.module(func.func(cse))'
    #[arg(long, short, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    /// Verify the IR after each pass (default)
    #[arg(long, value_name = "0|1", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "1", value_parser = args::boolean)]
    verify_each: Option<bool>,
    /// List the passes and exit
    #[arg(long)]
    list_passes: bool,
    /// Print the pipeline to standard error
    #[arg(long)]
    dump_pass_pipeline: bool,
    #[command(flatten)]
    dump: DumpFlags,
    #[arg(skip)]
    passes: Vec<RegistryFlag>,
}

impl Opt {
    /// A tool that knows the dialects of `cx` and the passes in `passes`.
    pub fn new(cx: Context, passes: PassRegistry) -> Self {
        Self { cx, passes }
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
        let args = ["tessir-opt".into()].into_iter().chain(args.into_iter().map(Into::into));
        Console::capture(stdin, |console| self.run(args, console))
    }

    fn run(self, args: impl Iterator<Item = OsString>, console: &Console) -> bool {
        let names: Vec<_> = self.passes.iter().map(|pass| pass.name).collect();
        let (mut flags, passes) = match args::parse::<OptFlags>(args, &names) {
            Ok(parsed) => parsed,
            Err(error) => return args::explain(&error, console),
        };
        flags.pipeline.passes = passes;

        if flags.show_dialects {
            console.stdout.say_line(self.dialect_list());
            true
        } else if flags.pipeline.list_passes {
            console.stdout.say_line(self.pass_list());
            true
        } else {
            let usual = self.pass_manager(&flags, console, USUAL_ROOT);
            let job = Job { flags: &flags.job, console };
            job.run(self.cx.clone(), |task| {
                let for_root = |root: &str| self.pass_manager(&flags, console, root);
                optimize(task, usual.as_ref().map_err(Error::clone)?, for_root, &flags)
            })
        }
    }

    fn dialect_list(&self) -> String {
        let names: Vec<_> = self.cx.dialects().iter().map(|dialect| dialect.name).collect();
        format!("Available Dialects: {}", names.join(","))
    }

    fn pass_list(&self) -> String {
        let width = self.passes.iter().map(|pass| pass.name.len()).max().unwrap_or(0);
        let lines =
            self.passes.iter().map(|pass| format!("  --{:width$}  {}", pass.name, pass.summary));
        let mut lines: Vec<_> = lines.collect();
        lines.sort();
        format!("Passes:\n{}", lines.join("\n"))
    }

    /// The pipeline that the flags describe. Passes that are flags run on the op named `root`.
    fn pass_manager(&self, flags: &OptFlags, console: &Console, root: &str) -> Result<PassManager> {
        let OptFlags { pipeline, print, .. } = flags;
        let mut manager = match &pipeline.pass_pipeline {
            None => Pipeline::new(root).into(),
            Some(text) if pipeline.passes.is_empty() => PassManager::parse(&self.passes, text)?,
            Some(_) => {
                let message = "'-pass-pipeline' option can't be used with individual pass options";
                return Err(Error::unlocated(message));
            }
        };
        for RegistryFlag { name, options } in &pipeline.passes {
            manager.add_pass_named(&self.passes, name, options)?;
        }
        manager.verify_each = pipeline.verify_each.unwrap_or(true);
        pipeline.dump.install(&mut manager, &self.passes, print.options(), &console.stderr)?;
        if pipeline.dump_pass_pipeline && root == USUAL_ROOT {
            console.stderr.say_line(&manager);
        }
        Ok(manager)
    }
}

/// Parses one piece, runs the passes on it and prints it.
fn optimize(
    task: Task,
    usual: &PassManager,
    for_root: impl FnOnce(&str) -> Result<PassManager>,
    flags: &OptFlags,
) -> Result<(), Failure> {
    let mut module = task.piece.parse()?;
    let root = module.root().name(&module);
    let own = (root != USUAL_ROOT).then(|| for_root(&root)).transpose()?;
    let manager = own.as_ref().unwrap_or(usual);
    let has_passes = flags.pipeline.pass_pipeline.is_some() || !flags.pipeline.passes.is_empty();
    if has_passes {
        task.reporter.report(&manager.run(&mut module)?);
    }

    let mut options = flags.print.options();
    options.assume_verified |= !has_passes || manager.verify_each;
    module.write(task.out, &options)?;
    task.out.write_all(b"\n")?;
    if task.ends_process {
        // The module also keeps its context's types and attributes alive.
        std::mem::forget(module);
    }
    Ok(())
}
