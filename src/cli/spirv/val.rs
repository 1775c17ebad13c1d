//! `tessir-spirv val`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser};

use super::{SPIRV, Subcommand, for_each_file};
use crate::cli::batch::list_path;
use crate::cli::binary::Binary;
use crate::cli::console::Console;
use crate::cli::flags::FileFlags;
use crate::cli::job::{Failure, Task};
use crate::dialect::spirv::binary::{
    Environment, Fault, SourceLine, ValidateOptions, Violation, validate_words,
};
use crate::spirv_tools::disassemble_each;
use crate::{Context, Diagnostic, Error, Place, Result, Severity};

/// Checks that SPIR-V modules are valid.
#[derive(Parser)]
#[command(name = "tessir-spirv", version)]
pub(super) struct Val {
    /// Files, folders and @LIST files, or - for standard input
    #[arg(value_name = "INPUT", default_value = "-", hide_default_value = true)]
    inputs: Vec<PathBuf>,
    /// Run a batch even for one file
    #[arg(long, hide = true)]
    check: bool,
    /// Write what came of each file as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Use this many threads instead of one per core
    #[arg(short = 'j', value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    rules: RuleFlags,
}

// The spelling of each field of `ValidateOptions`.
#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleFlags {
    /// Check for vulkan1.0 to vulkan1.4, or spv1.0 to spv1.6
    #[arg(long, value_name = "ENV")]
    target_env: Option<Environment>,
    /// Align vectors as their components, as Vulkan 1.1 does
    #[arg(long)]
    relax_block_layout: bool,
    /// Let uniform buffers have the layout of storage buffers
    #[arg(long)]
    uniform_buffer_standard_layout: bool,
    /// Align all in buffers and push constants as its scalars
    #[arg(long)]
    scalar_block_layout: bool,
    /// The same for blocks in workgroup memory
    #[arg(long)]
    workgroup_scalar_block_layout: bool,
    /// Do not check offsets and strides
    #[arg(long)]
    skip_block_layout: bool,
    /// Let a struct be stored as another with the same layout
    #[arg(long)]
    relax_struct_store: bool,
    /// Let variables and results be logical pointers
    #[arg(long)]
    relax_logical_pointer: bool,
    /// Allow LocalSizeId before Vulkan 1.3
    #[arg(long)]
    allow_localsizeid: bool,
    /// Allow the image operand Offset outside gathers
    #[arg(long)]
    allow_offset_texture_operand: bool,
    /// Allow bit fields and bit counts of any width
    #[arg(long)]
    allow_vulkan_32_bit_bitwise: bool,
    /// Allow what an HLSL front end writes before it legalizes
    #[arg(long)]
    before_hlsl_legalization: bool,
}

impl RuleFlags {
    /// The options that the flags ask for.
    pub fn options(&self) -> ValidateOptions {
        ValidateOptions {
            environment: self.target_env.unwrap_or_default(),
            relax_block_layout: self.relax_block_layout,
            uniform_buffer_standard_layout: self.uniform_buffer_standard_layout,
            scalar_block_layout: self.scalar_block_layout,
            workgroup_scalar_block_layout: self.workgroup_scalar_block_layout,
            skip_block_layout: self.skip_block_layout,
            relax_struct_store: self.relax_struct_store,
            relax_logical_pointer: self.relax_logical_pointer,
            allow_localsizeid: self.allow_localsizeid,
            allow_offset_texture_operand: self.allow_offset_texture_operand,
            allow_vulkan_32_bit_bitwise: self.allow_vulkan_32_bit_bitwise,
            before_hlsl_legalization: self.before_hlsl_legalization,
        }
    }
}

impl Subcommand for Val {
    const LACKS: &[&str] = &[
        "max-access-chain-indexes",
        "max-control-flow-nesting-depth",
        "max-function-args",
        "max-global-variables",
        "max-id-bound",
        "max-local-variables",
        "max-struct-depth",
        "max-struct-members",
        "max-switch-branches",
    ];

    fn run(self, console: &Console) -> bool {
        let Self { inputs, check, report, threads, rules } = self;
        let is_one_file = matches!(&inputs[..], [it] if !it.is_dir() && list_path(it).is_none());
        let check = check || !is_one_file;
        let files =
            FileFlags { inputs, output: "-".into(), output_dir: None, check, report, threads };
        let options = rules.options();
        for_each_file(&files, console, SPIRV, None, &|task| check_file(task, &options))
    }
}

fn check_file(task: Task, options: &ValidateOptions) -> Result<(), Failure> {
    let Task { mut piece, meter, .. } = task;
    let version = Some(options.environment.version());
    Ok(meter.read_words(|| {
        piece.read(|cx, bytes, reading| {
            validate(cx, &Binary::read_for(bytes, reading, version)?, options)
        })
    })??)
}

/// Checks an input.
pub(super) fn validate(cx: &Context, binary: &Binary<'_>, options: &ValidateOptions) -> Result {
    let Err(violations) = validate_words(cx, &binary.words, options) else { return Ok(()) };
    let offsets: Vec<_> = violations.iter().map(|violation| violation.word_offset).collect();
    let (locate, texts) = (binary.locator(), disassemble_each(&binary.words, &offsets));
    Error::collect(violations.into_iter().zip(texts).map(|(violation, text)| {
        let Violation { word_offset, message, source, .. } = violation;
        let mut diagnostic = locate(&Fault { word_offset, message });
        let note = |place, message| Diagnostic::at(Severity::Note, place, message);
        if let Some(text) = text.filter(|_| !binary.has_text()) {
            diagnostic.notes.push(note(diagnostic.place.clone(), shortened(&text)));
        }
        if let Some(SourceLine { file, line, column }) = source {
            diagnostic
                .notes
                .push(note(Place::File { file, line, column }, "compiled from here".into()));
        }
        Err(diagnostic.into())
    }))
}

/// As much of an instruction as suits one line of a message.
fn shortened(text: &str) -> String {
    const MAX_CHARS: usize = 200;

    let mut short: String =
        text.chars().take_while(|it| !it.is_control()).take(MAX_CHARS).collect();
    if short.len() < text.len() {
        short += "...";
    }
    short
}
