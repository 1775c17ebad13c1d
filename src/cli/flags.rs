//! The flags that every tool takes. Their doc comments are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::args::boolean;
use super::split::DEFAULT_MARKER;
use crate::ContextOptions;
use crate::text::PrintOptions;

// What to read, and where to write.
#[derive(Args, Clone, Default)]
pub(super) struct FileFlags {
    /// A file, or - for standard input. A batch also takes folders and @LIST files
    #[arg(value_name = "INPUT", default_value = "-", hide_default_value = true)]
    pub inputs: Vec<PathBuf>,
    /// Write to a file instead of standard output
    #[arg(short, value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub output: PathBuf,
    /// Run a batch, and mirror the inputs' tree here
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "check"])]
    pub output_dir: Option<PathBuf>,
    /// Run a batch, and write no output
    #[arg(long, conflicts_with = "output")]
    pub check: bool,
    /// Write what came of each file as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Use this many threads instead of one per core
    #[arg(short = 'j', value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

// Those, and how to treat MLIR's text and diagnostics.
#[derive(Args, Default)]
pub(super) struct JobFlags {
    #[command(flatten)]
    pub files: FileFlags,
    /// The same as -j 1
    #[arg(long, hide = true)]
    mlir_disable_threading: bool,
    /// Accept ops of unknown dialects
    #[arg(long)]
    allow_unregistered_dialect: bool,
    /// Use MLIR 22's spellings, even if the input has older ones
    #[arg(long)]
    pub upgrade: bool,
    /// Do not wrap the input in a module
    #[arg(long)]
    pub no_implicit_module: bool,
    /// Process each piece between markers on its own
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "")]
    split_input_file: Option<String>,
    /// Separate the pieces' outputs with this line
    #[arg(long, value_name = "MARKER", default_value = DEFAULT_MARKER, hide_default_value = true)]
    pub output_split_marker: String,
    /// Check expected-* comments: all, only-expected
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "all", hide_possible_values = true)]
    pub verify_diagnostics: Option<Strictness>,
    /// Leave out the notes on diagnostics
    #[arg(long, hide = true)]
    pub mlir_disable_diagnostic_notes: bool,
    /// Show the op that an error is about (default)
    #[arg(long, value_name = "0|1", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "1", value_parser = boolean, hide = true)]
    mlir_print_op_on_diagnostic: Option<bool>,
}

/// Whether a diagnostic that no comment expects is a failure.
#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub(super) enum Strictness {
    All,
    OnlyExpected,
}

// The spelling of each field of `PrintOptions`.
#[derive(Args)]
#[command(next_help_heading = "Printing")]
pub(super) struct PrintFlags {
    /// Use the generic form
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Print locations
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Print locations for people to read
    #[arg(long, hide = true)]
    mlir_pretty_debuginfo: bool,
    /// Use no aliases
    #[arg(long)]
    mlir_print_local_scope: bool,
    /// Print {...} for each region
    #[arg(long, hide = true)]
    mlir_print_skip_regions: bool,
    /// Give no two values the same name
    #[arg(long, hide = true)]
    mlir_print_unique_ssa_ids: bool,
    /// List each value's users in a comment
    #[arg(long, hide = true)]
    mlir_print_value_users: bool,
    /// Name values after their locations
    #[arg(long, hide = true)]
    mlir_use_nameloc_as_prefix: bool,
    /// Do not verify before printing
    #[arg(long, hide = true)]
    mlir_print_assume_verified: bool,
    /// Leave out more than N elements
    #[arg(long, value_name = "N")]
    mlir_elide_elementsattrs_if_larger: Option<u64>,
    /// Leave out resources longer than N
    #[arg(long, value_name = "N", hide = true)]
    mlir_elide_resource_strings_if_larger: Option<u64>,
    /// Use hex above N elements (-1: never)
    #[arg(long, value_name = "N", hide = true)]
    mlir_print_elementsattrs_with_hex_if_larger: Option<i64>,
}

impl From<FileFlags> for JobFlags {
    fn from(files: FileFlags) -> Self {
        Self { files, ..Self::default() }
    }
}

impl JobFlags {
    /// Whether there can be any number of inputs.
    pub fn is_batch(&self) -> bool {
        self.files.check || self.files.output_dir.is_some()
    }

    /// What separates the input's pieces, if it is to be split.
    pub fn split_marker(&self) -> Option<&str> {
        let marker = self.split_input_file.as_deref()?;
        Some(if marker.is_empty() { DEFAULT_MARKER } else { marker })
    }

    /// The number of threads, if a flag sets it.
    pub fn threads(&self) -> Option<usize> {
        if self.mlir_disable_threading { Some(1) } else { self.files.threads.map(usize::from) }
    }

    /// Changes the options that a flag is given for.
    pub fn configure(&self, options: &mut ContextOptions) {
        options.allow_unregistered_dialects |= self.allow_unregistered_dialect;
        options.threading &= self.threads() != Some(1);
        if self.verify_diagnostics.is_some() {
            // Otherwise every expected error would need an expected note.
            options.print_op_on_diagnostic = false;
        } else if let Some(print) = self.mlir_print_op_on_diagnostic {
            options.print_op_on_diagnostic = print;
        }
    }
}

impl PrintFlags {
    /// The options that the flags ask for.
    pub fn options(&self) -> PrintOptions {
        PrintOptions {
            generic: self.mlir_print_op_generic,
            debug_info: self.mlir_print_debuginfo,
            pretty_debug_info: self.mlir_pretty_debuginfo,
            local_scope: self.mlir_print_local_scope,
            skip_regions: self.mlir_print_skip_regions,
            unique_ssa_ids: self.mlir_print_unique_ssa_ids,
            value_users: self.mlir_print_value_users,
            name_locations_as_prefixes: self.mlir_use_nameloc_as_prefix,
            assume_verified: self.mlir_print_assume_verified,
            elide_elements_above: self.mlir_elide_elementsattrs_if_larger,
            elide_resources_above: self.mlir_elide_resource_strings_if_larger,
            hex_elements_above: match self.mlir_print_elementsattrs_with_hex_if_larger {
                Some(limit) => u64::try_from(limit).ok(),
                None => PrintOptions::default().hex_elements_above,
            },
        }
    }
}
