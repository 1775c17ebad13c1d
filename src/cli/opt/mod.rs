//! The driver of `tessir-opt`: parse, run passes, print.

mod dump;
mod profile;
mod roundtrip;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use super::args::{self, RegistryFlag};
use super::console::{Captured, Console, Stream};
use super::flags::{JobFlags, PrintFlags};
use super::format::{Format, Writer, read_spirv};
use super::job::{Failure, Job, Task, abandon};
use super::optimize_flags::OptimizeFlags;
use super::stream::{self, SHARD_BYTES};
use super::timing::{Layout, Stopwatch, TimingFlags};
use crate::bytecode::{self, WriteOptions};
use crate::dialect::spirv::binary::SerializeOptions;
use crate::passes::lower::LOWER_TO_SPIRV;
use crate::passes::spirv::SPIRV_FORM_REGIONS;
use crate::passes::spirv::optimizer::SPIRV_OPTIMIZE;
use crate::{Context, Error, PassManager, PassRegistry, Pipeline, Place, Result};
use dump::DumpFlags;
use profile::Profile;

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
    /// Whether the dialects are Tessir's own, which a stream relies on.
    is_standard: bool,
}

/// Reads MLIR, runs passes on it and prints the result. Flags take one dash or two.
#[derive(Parser)]
#[command(name = "tessir-opt", version)]
#[command(after_help = "Each pass is also a flag: --PASS[=OPTIONS]. They run in the order given.")]
struct OptFlags {
    #[command(flatten)]
    job: JobFlags,
    /// Write MLIR bytecode
    #[arg(long, conflicts_with = "emit_spirv")]
    emit_bytecode: bool,
    /// Write this version of it instead of the newest
    #[arg(long, value_name = "N", requires = "emit_bytecode", hide = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(bytecode::VERSION)))]
    emit_bytecode_version: Option<u32>,
    /// Write the spirv.module as a SPIR-V binary
    #[arg(long)]
    emit_spirv: bool,
    /// Write it even if it is not valid SPIR-V
    #[arg(long, requires = "emit_spirv")]
    no_validate: bool,
    /// Write the JSON manifest of --lower-to-spirv
    #[arg(long, conflicts_with_all = ["emit_spirv", "emit_bytecode"])]
    emit_manifest: bool,
    /// Check that the input is the same if printed and read again
    #[arg(long)]
    verify_roundtrip: bool,
    /// List the dialects and exit
    #[arg(long)]
    show_dialects: bool,
    #[command(flatten)]
    print: PrintFlags,
    #[command(flatten)]
    pipeline: PipelineFlags,
    #[command(flatten)]
    optimize: OptimizeFlags,
    #[command(flatten)]
    timing: TimingFlags,
    /// Show how often each pass ran, and what it changed
    #[arg(long, help_heading = "Measuring")]
    mlir_pass_statistics: bool,
    /// Show the statistics as a pipeline or as a list
    #[arg(long, value_name = "HOW", help_heading = "Measuring", hide = true)]
    #[arg(default_value = "tree", hide_default_value = true, hide_possible_values = true)]
    mlir_pass_statistics_display: Layout,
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

/// What the tool does to each piece of its input.
struct Optimizer<'a> {
    flags: &'a OptFlags,
    passes: &'a PassRegistry,
    profile: &'a Profile,
    /// The passes for a piece that needs nothing special.
    usual: Result<PassManager>,
    writer: Writer,
    may_stream: bool,
}

impl Opt {
    /// A tool that knows the dialects of `cx` and the passes in `passes`.
    pub fn new(cx: Context, passes: PassRegistry) -> Self {
        Self { cx, passes, is_standard: false }
    }

    /// `tessir-opt` itself.
    pub fn standard() -> Self {
        Self { is_standard: true, ..Self::new(crate::context(), crate::passes::registry()) }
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
            self.run_job(&flags, console)
        }
    }

    fn run_job(self, flags: &OptFlags, console: &Console) -> bool {
        let stopwatch = Stopwatch::start(&flags.timing);
        let profile = Profile::new(flags.timing.mlir_timing, flags.mlir_pass_statistics);
        let usual = flags.pass_manager(&self.passes, USUAL_ROOT, &profile, &console.stderr);
        match &usual {
            Ok(manager) if flags.pipeline.dump_pass_pipeline => console.stderr.say_line(manager),
            // For a single input, this is a diagnostic that a comment can expect.
            Err(error) if flags.job.is_batch() => {
                console.stderr.say_line(error);
                return false;
            }
            _ => {}
        }
        let (passes, writer) = (&self.passes, flags.writer());
        let may_stream = self.is_standard && flags.only_transforms();
        let optimizer = Optimizer { flags, passes, profile: &profile, usual, writer, may_stream };
        let job: Job = Job {
            flags: &flags.job,
            console,
            stopwatch: &stopwatch,
            reads: &|_| true,
            writes: Some(optimizer.writer.file_type()),
            work: &|task| optimizer.optimize(task),
        };
        let success = job.run(self.cx);
        profile.show_statistics(flags.mlir_pass_statistics_display, &console.stderr);
        stopwatch.show(profile.times(), &console.stderr);
        success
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
}

impl OptFlags {
    fn has_passes(&self) -> bool {
        self.pipeline.pass_pipeline.is_some()
            || !self.pipeline.passes.is_empty()
            || self.optimize.is_on()
    }

    /// Whether the IR is verified after each pass. Unless that is asked for, the shader optimizer's
    /// result is checked only once if it becomes a binary: by the validator, which is stricter.
    fn verifies_each(&self) -> bool {
        self.pipeline.verify_each.unwrap_or(!self.only_optimizes_binary())
    }

    fn only_optimizes_binary(&self) -> bool {
        let Self { pipeline, emit_spirv, no_validate, .. } = self;
        pipeline.pass_pipeline.is_none()
            && pipeline.passes.is_empty()
            && *emit_spirv
            && !no_validate
    }

    /// Whether the IR is known to be valid after the passes.
    fn ends_verified(&self) -> bool {
        !self.has_passes() || self.pipeline.verify_each != Some(false)
    }

    /// Whether nothing is wanted but valid IR after the passes.
    fn only_transforms(&self) -> bool {
        let is_watched =
            self.verify_roundtrip || self.mlir_pass_statistics || self.pipeline.dump.is_on();
        self.ends_verified() && !is_watched
    }

    /// The output format that the flags ask for.
    fn writer(&self) -> Writer {
        if self.emit_spirv {
            Writer::Spirv(SerializeOptions { validate: !self.no_validate, debug_info: false })
        } else if self.emit_manifest {
            Writer::Manifest
        } else if self.emit_bytecode {
            let version = self.emit_bytecode_version.unwrap_or(bytecode::VERSION);
            Writer::Bytecode(WriteOptions { version })
        } else if self.job.files.check {
            Writer::Nothing
        } else {
            let mut options = self.print.options();
            options.assume_verified |= self.ends_verified();
            Writer::Text(options)
        }
    }

    /// The pipeline that the flags describe. Passes that are flags run on the op named `root`.
    fn pass_manager(
        &self,
        passes: &PassRegistry,
        root: &str,
        profile: &Profile,
        log: &Stream,
    ) -> Result<PassManager> {
        let Self { pipeline, print, .. } = self;
        let mut manager = match &pipeline.pass_pipeline {
            None => Pipeline::new(root).into(),
            Some(text) if pipeline.passes.is_empty() => PassManager::parse(passes, text)?,
            Some(_) => {
                let message = "'-pass-pipeline' option can't be used with individual pass options";
                return Err(Error::unlocated(message));
            }
        };
        for RegistryFlag { name, options } in &pipeline.passes {
            let more = match *name == LOWER_TO_SPIRV.name {
                true if self.emit_manifest => " manifest",
                true if self.emit_spirv => " flat",
                _ => "",
            };
            manager.add_pass_named(passes, name, &format!("{options}{more}"))?;
        }
        if self.optimize.is_on() {
            manager.add_instance(&SPIRV_OPTIMIZE, self.optimize.options());
        }
        manager.verify_each = self.verifies_each();
        pipeline.dump.install(&mut manager, passes, print.options(), log)?;
        profile.watch(&mut manager);
        Ok(manager)
    }
}

impl Optimizer<'_> {
    /// Reads one piece, runs the passes on it and writes it.
    fn optimize(&self, mut task: Task) -> Result<(), Failure> {
        let Self { usual, writer, may_stream, .. } = self;
        let usual = usual.as_ref().map_err(Error::clone)?;
        if let (true, Writer::Text(options), Some(draft)) = (may_stream, writer, task.draft)
            && (stream::Stream { passes: usual, options, shard_bytes: SHARD_BYTES }).run(
                &task.piece,
                task.out,
                draft,
            )?
        {
            return Ok(end(writer, task.out)?);
        }
        if !task.piece.format()?.is_spirv() {
            return self.optimize_whole(task, usual, false);
        }
        // A binary has no lines to point to.
        let file = Place::File { file: task.piece.name().into(), line: 0, column: 0 };
        let is_flat = self.flags.has_passes() || writer.format() == Format::Spirv;
        self.optimize_whole(task, usual, is_flat).map_err(|failure| match failure {
            Failure::Input(error) => Failure::Input(error.or_at(&file)),
            other => other,
        })
    }

    /// If `is_flat`, the piece is a binary that has no regions unless it is written as IR.
    fn optimize_whole(
        &self,
        task: Task,
        usual: &PassManager,
        is_flat: bool,
    ) -> Result<(), Failure> {
        let Self { flags, passes, profile, writer, .. } = self;
        let Task { mut piece, out, reporter, meter, ends_process, .. } = task;
        let mut module = meter.read(|| match is_flat {
            true => piece.read(|cx, bytes, options| read_spirv(cx, bytes, options, false))?,
            false => piece.load(),
        })?;
        if flags.verify_roundtrip {
            roundtrip::verify(&module)?;
        }

        if flags.has_passes() {
            let root = module.root().name(&module);
            // Dumps go where the diagnostics of this input do.
            let own = (root != USUAL_ROOT || flags.pipeline.dump.is_on())
                .then(|| flags.pass_manager(passes, &root, profile, reporter.stream()))
                .transpose()?;
            reporter.report(&meter.transform(|| own.as_ref().unwrap_or(usual).run(&mut module))?);
        }
        // Only the printer copes with invalid IR.
        if !flags.ends_verified() && !matches!(writer, Writer::Text(_)) {
            module.verify()?;
        }
        if (is_flat || flags.optimize.is_on())
            && matches!(writer, Writer::Text(_) | Writer::Bytecode(_))
            && (flags.ends_verified() || module.verify().is_ok())
        {
            let mut pipeline = Pipeline::new("any");
            pipeline.add(&SPIRV_FORM_REGIONS, "")?;
            meter.transform(|| PassManager::from(pipeline).run(&mut module))?;
        }

        meter.write(&module, || writer.write(&module, out))?;
        end(writer, out)?;
        if ends_process {
            abandon(module);
        }
        Ok(())
    }
}

/// As in mlir-opt, text ends with an empty line.
fn end(writer: &Writer, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(if writer.format() == Format::Text { b"\n" } else { b"" })
}
