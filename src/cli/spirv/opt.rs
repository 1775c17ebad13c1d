//! `tessir-spirv opt`.

use clap::Parser;

use super::val::{RuleFlags, validate};
use super::{SPIRV, Subcommand, for_each_file};
use crate::Error;
use crate::cli::binary::{Binary, whole_file};
use crate::cli::console::Console;
use crate::cli::flags::FileFlags;
use crate::cli::format::{Format, spirv_words, write_words};
use crate::cli::job::{Failure, Task, abandon};
use crate::cli::optimize_flags::OptimizeFlags;
use crate::dialect::spirv::binary::{SerializeOptions, ValidateOptions, validate_words};
use crate::passes::spirv::optimizer::{Level, Options, optimize_module};

/// Optimizes SPIR-V modules. The input and the output are validated.
#[derive(Parser)]
#[command(name = "tessir-spirv", version)]
pub(super) struct Opt {
    #[command(flatten)]
    files: FileFlags,
    /// Validate neither
    #[arg(long)]
    skip_validation: bool,
    /// Keep the inputs and outputs that nothing uses (default)
    #[arg(long, hide = true)]
    preserve_interface: bool,
    /// Keep the specialization constants that nothing uses (default)
    #[arg(long, hide = true)]
    preserve_spec_constants: bool,
    #[command(flatten)]
    optimize: OptimizeFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Subcommand for Opt {
    const ADVICE: &str = "; -O and -Os choose their own passes";
    #[rustfmt::skip]
    const LACKS: &[&str] = &[
        "Oconfig", "amd-ext-to-khr", "canonicalize-ids", "ccp", "cfg-cleanup", "code-sink",
        "combine-access-chains", "compact-ids", "convert-local-access-chains",
        "convert-relaxed-to-half", "convert-to-sampled-image", "copy-propagate-arrays",
        "descriptor-array-scalar-replacement", "descriptor-composite-scalar-replacement",
        "descriptor-scalar-replacement", "eliminate-dead-branches",
        "eliminate-dead-code-aggressive", "eliminate-dead-const", "eliminate-dead-functions",
        "eliminate-dead-input-components", "eliminate-dead-inserts", "eliminate-dead-members",
        "eliminate-dead-variables", "eliminate-insert-extract", "eliminate-local-multi-store",
        "eliminate-local-single-block", "eliminate-local-single-store", "fix-func-call-param",
        "fix-storage-class", "flatten-decorations", "graphics-robust-access", "if-conversion",
        "inline-entry-points-exhaustive", "inline-entry-points-opaque", "interpolate-fixup",
        "legalize-multidim-array", "local-redundancy-elimination", "loop-fission", "loop-fusion",
        "loop-invariant-code-motion", "loop-peeling", "loop-peeling-threshold", "loop-unroll",
        "loop-unroll-partial", "loop-unswitch", "max-id-bound", "merge-blocks", "merge-return",
        "modify-maximal-reconvergence", "print-all", "private-to-local", "reduce-load-size",
        "redundancy-elimination", "relax-float-ops", "remove-dont-inline", "remove-duplicates",
        "remove-unused-interface-variables", "replace-desc-array-access-using-var-index",
        "replace-invalid-opcode", "resolve-binding-conflicts", "scalar-replacement",
        "simplify-instructions", "split-combined-image-sampler", "spread-volatile-semantics",
        "ssa-rewrite", "strength-reduction", "strip-nonsemantic", "strip-reflect", "struct-packing",
        "switch-descriptorset", "time-report", "trim-capabilities", "unify-const",
        "upgrade-memory-model", "validate-after-all", "vector-dce", "workaround-1209",
        "wrap-opkill",
    ];

    fn run(self, console: &Console) -> bool {
        let (options, writes) = (self.optimize.options(), Some(Format::Spirv.into()));
        for_each_file(&self.files, console, SPIRV, writes, &|task| {
            let file = whole_file(task.piece.name());
            self.optimize(task, &options).map_err(|failure| match failure {
                Failure::Input(error) => Failure::Input(error.or_at(&file)),
                other => other,
            })
        })
    }
}

impl Opt {
    fn optimize(&self, task: Task, options: &Options) -> Result<(), Failure> {
        let Task { mut piece, out, meter, ends_process, .. } = task;
        let rules = self.rules.options();
        let mut module = meter.read(|| {
            piece.read(|cx, bytes, reading| {
                let binary = Binary::read_for(bytes, reading, Some(rules.environment.version()))?;
                if !self.skip_validation {
                    let before_hlsl_legalization =
                        rules.before_hlsl_legalization || options.level != Level::None;
                    validate(cx, &binary, &ValidateOptions { before_hlsl_legalization, ..rules })?;
                }
                binary.load(cx, false)
            })?
        })?;
        let root = module.root();
        meter.transform(|| optimize_module(&mut module, root, options))?;
        meter.write(&module, || {
            let unchecked = SerializeOptions { validate: false, ..SerializeOptions::default() };
            let words = spirv_words(&module, &unchecked)?;
            if !self.skip_validation
                && let Err(violations) = validate_words(&module, &words, &rules)
            {
                let message = format!("the result would not be valid: {}", violations[0].message);
                return Err(Error::unlocated(message).into());
            }
            Ok(write_words(out, &words)?)
        })?;
        if ends_process {
            abandon(module);
        }
        Ok(())
    }
}
