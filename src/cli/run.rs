//! The driver of `tessir-run`.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;

use super::args;
use super::claims::{Claims, Role};
use super::console::{Captured, Console};
use super::flags::JobFlags;
use super::format::Format;
use super::input::Input;
use super::output::Output;
use super::report::Reporter;
use crate::run::{Array, Program, RunOptions, devices};
use crate::text::ParseOptions;
use crate::{Error, Result};

/// `tessir-run`.
///
/// ```
/// let text = b"func.func @main() -> i32 { %0 = arith.constant 42 : i32  return %0 : i32 }";
/// assert_eq!(tessir::cli::Run.capture(["-"], text).stdout, b"42\n");
/// ```
pub struct Run;

/// Runs a function of an MLIR program. Its launches and parallel loops run on a Vulkan device.
#[derive(Parser)]
#[command(name = "tessir-run", version)]
struct Flags {
    /// The program, as text or bytecode, or - for standard input
    #[arg(required_unless_present = "list_devices")]
    program: Option<PathBuf>,
    /// A .npy file with the next argument
    #[arg(long, short, value_name = "FILE")]
    input: Vec<PathBuf>,
    /// A .npy file for the next result. Without any, the results are printed
    #[arg(long, short, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// The function to run
    #[arg(long, value_name = "NAME", default_value = "main")]
    function: String,
    /// A device's number or part of its name [default: the one that is likely to be fastest]
    #[arg(long, value_name = "DEVICE")]
    device: Option<String>,
    /// Print the devices, and run nothing
    #[arg(long)]
    list_devices: bool,
    /// Time further runs, and print that in place of the results [default: those of one second]
    #[arg(long, value_name = "RUNS", require_equals = true, value_parser = clap::value_parser!(u32).range(1..))]
    benchmark: Option<Option<u32>>,
}

/// How long a benchmark goes on, if it has no number of runs, and the fewest that it then makes.
const BENCHMARK_TIME: Duration = Duration::from_secs(1);
const BENCHMARK_RUNS: usize = 5;

impl Run {
    /// Runs the tool on the arguments and standard streams of the process.
    pub fn main(self) -> ExitCode {
        self.main_with(std::env::args_os())
    }

    /// Like [`main`](Self::main), with other arguments. The first is the tool's name.
    pub fn main_with(self, args: impl Iterator<Item = OsString>) -> ExitCode {
        let success = run(args.collect(), &Console::PROCESS);
        if success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }

    /// Runs the tool with buffers for its standard streams, as a test would.
    ///
    /// `args` do not include the tool's name.
    pub fn capture(self, args: impl IntoIterator<Item: Into<OsString>>, stdin: &[u8]) -> Captured {
        let args = ["tessir-run".into()].into_iter().chain(args.into_iter().map(Into::into));
        Console::capture(stdin, |console| run(args.collect(), console))
    }
}

fn run(args: Vec<OsString>, console: &Console) -> bool {
    let flags = match args::parse::<Flags>(args, &[]) {
        Ok((flags, _)) => flags,
        Err(error) => return args::explain(&error, console),
    };
    let outcome = match &flags.program {
        Some(path) if !flags.list_devices => flags.run_file(path, console),
        _ => list_devices(console).map(|()| true),
    };
    outcome.unwrap_or_else(|error| {
        console.stderr.say_line(format_args!("error: {}", error.diagnostics()[0].message));
        false
    })
}

fn list_devices(console: &Console) -> Result {
    let mut devices = devices()?.into_iter().enumerate();
    devices.try_for_each(|(number, device)| print(console, format_args!("{number}: {device}")))
}

fn print(console: &Console, line: impl Display) -> Result {
    let mut out = BufWriter::new(console.stdout.clone());
    writeln!(out, "{line}")
        .and_then(|()| out.flush())
        .map_err(cannot("write to", Path::new("<stdout>")))
}

fn cannot(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::unlocated(format_args!("cannot {action} '{}': {error}", path.display()))
}

impl Flags {
    /// An error is one that comes before the program has been read. Later ones are shown here.
    fn run_file(&self, path: &Path, console: &Console) -> Result<bool> {
        self.claim_files(path, console)
            .map_err(|it| Error::unlocated(it.trim_start_matches("error: ")))?;
        let cx = crate::context();
        let mut input = Input::open(path, console).map_err(cannot("read", path))?;
        let mut reporter = Reporter::new(&input, &JobFlags::default(), console.stderr.clone());
        let options = ParseOptions { name: input.name.clone(), ..ParseOptions::default() };
        let bytes = input.contents.bytes(&cx).map_err(cannot("read", path))?;

        let outcome = Format::of(bytes).read(&cx, bytes, &options).and_then(|module| {
            let output = Box::new(console.stdout.clone());
            let mut program =
                Program::new(module, RunOptions { device: self.device.clone(), output })?;
            let outcome = self.run_program(&mut program, console);
            reporter.report(&program.take_warnings());
            outcome
        });
        if let Err(error) = outcome {
            reporter.report(error.diagnostics());
        }
        Ok(reporter.finish())
    }

    fn claim_files(&self, program: &Path, console: &Console) -> Result<(), String> {
        let mut claims = Claims::new(None, console)?;
        self.output.iter().try_for_each(|it| claims.write(Role::Result(it)))?;
        self.input.iter().try_for_each(|it| claims.read(Role::Input(it)))?;
        claims.read(Role::Input(program))
    }

    fn run_program(&self, program: &mut Program, console: &Console) -> Result {
        let name = self.function.strip_prefix('@').unwrap_or(&self.function);
        let (results, files) = (program.result_count(name)?, self.output.len());
        if files > 0 && files != results {
            let noun = if results == 1 { "result" } else { "results" };
            return Err(Error::unlocated(format_args!(
                "@{name} has {results} {noun}, but --output names {files}"
            )));
        }
        let read = |path: &PathBuf| match path.as_os_str() == "-" {
            true => Array::read_npy(console.stdin()).map_err(cannot("read", path)),
            false => File::open(path)
                .and_then(|it| Array::read_npy(BufReader::new(it)))
                .map_err(cannot("read", path)),
        };
        let arguments: Vec<Array> = self.input.iter().map(read).collect::<Result<_>>()?;
        let open = |path: &PathBuf| Output::open(path, console).map_err(cannot("write", path));
        let mut outputs: Vec<Output> = self.output.iter().map(open).collect::<Result<_>>()?;
        if self.device.is_some() {
            program.open_device()?;
        }

        let results = program.call(name, &arguments)?;
        if let Some(runs) = self.benchmark {
            print(console, benchmark(program, name, &arguments, runs)?)?;
        } else if outputs.is_empty() {
            results.iter().try_for_each(|it| print(console, it))?;
        }
        // No file is replaced until all have been written.
        for ((output, path), result) in outputs.iter_mut().zip(&self.output).zip(&results) {
            let written = result.write_npy(&mut output.writer).and_then(|()| output.writer.flush());
            written.map_err(cannot("write", path))?;
        }
        outputs
            .into_iter()
            .zip(&self.output)
            .try_for_each(|(it, path)| it.commit().map_err(cannot("write", path)))
    }
}

fn benchmark(
    program: &mut Program,
    name: &str,
    arguments: &[Array],
    runs: Option<u32>,
) -> Result<String> {
    let (start, mut times) = (Instant::now(), Vec::new());
    let goes_on = |done: usize| match runs {
        Some(runs) => done < runs as usize,
        None => done < BENCHMARK_RUNS || start.elapsed() < BENCHMARK_TIME,
    };
    while goes_on(times.len()) {
        times.push(program.time(name, arguments)?.as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    let (count, place) = (times.len(), program.device().map_or("the host", |it| &it.name));
    let (median, least, most) = (times[count / 2], times[0], times[count - 1]);
    Ok(format!(
        "median {median:.3} ms, least {least:.3} ms, most {most:.3} ms: {count} runs on {place}"
    ))
}
