//! `tessir-spirv link`.

use std::cell::LazyCell;
use std::path::PathBuf;

use clap::Parser;

use super::val::RuleFlags;
use super::{SPIRV, Subcommand, with_job};
use crate::Result;
use crate::cli::batch::Joint;
use crate::cli::binary::Binary;
use crate::cli::console::Console;
use crate::cli::flags::FileFlags;
use crate::cli::format::{Format, write_words};
use crate::cli::job::Failure;
use crate::spirv_tools::{LinkInput, LinkOptions, link_with};
use crate::text::ParseOptions;

/// Merges SPIR-V modules, and resolves their imports. The result is validated.
#[derive(Parser)]
#[command(name = "tessir-spirv", version)]
pub(super) struct Link {
    /// Files, folders and @LIST files, or - for standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Write to a file instead of standard output
    #[arg(short, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// Write what came of the link as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Keep the exports
    #[arg(long)]
    create_library: bool,
    /// Keep the imports that no input exports
    #[arg(long)]
    allow_partial_linkage: bool,
    /// Take inputs of different versions, and write the highest
    #[arg(long)]
    use_highest_version: bool,
    /// Write the result even if it is not valid
    #[arg(long)]
    skip_validation: bool,
    /// Check that no id is defined twice (default)
    #[arg(long, hide = true)]
    verify_ids: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Subcommand for Link {
    const LACKS: &[&str] =
        &["allow-pointer-mismatch", "fnvar-architectures", "fnvar-capabilities", "fnvar-targets"];

    fn run(self, console: &Console) -> bool {
        let (inputs, output, report) =
            (self.inputs.clone(), self.output.clone(), self.report.clone());
        let files = FileFlags { inputs, output, report, ..FileFlags::default() };
        let (writes, work) = (Some(Format::Spirv.into()), |task: Joint<'_>| self.link(task));
        with_job(&files, console, SPIRV, writes, work, |job, cx| job.run_joint(&cx))
    }
}

impl Link {
    fn link(&self, Joint { inputs, out, meter }: Joint<'_>) -> Result<(), Failure> {
        let rules = self.rules.options();
        let options = LinkOptions {
            create_library: self.create_library,
            allow_partial_linkage: self.allow_partial_linkage,
            use_highest_version: self.use_highest_version,
            validate: if self.skip_validation { None } else { Some(rules) },
        };
        let binaries = inputs.iter().map(|(name, bytes)| {
            let options = ParseOptions { name: name.clone(), ..ParseOptions::default() };
            Binary::read_for(bytes, &options, Some(rules.environment.version()))
        });
        let binaries: Vec<_> = meter.read_words(|| binaries.collect::<Result<_>>())?;
        let inputs = binaries.iter().map(|it| LinkInput { name: it.name(), words: &it.words });
        let inputs: Vec<_> = inputs.collect();
        let locators: Vec<_> = binaries.iter().map(|it| LazyCell::new(|| it.locator())).collect();
        let locate = |input: usize, fault: &_| locators[input](fault);
        let words = meter.transform(|| link_with(&inputs, &options, &locate))?;
        Ok(meter.write_words(|| write_words(out, &words))?)
    }
}
