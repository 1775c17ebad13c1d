//! Writing a `spirv.module` as a binary.
//!
//! Batches of functions are written in parallel, and list what they need from outside. That is
//! then declared in the order of the batches, so the bytes do not depend on the threads.

mod annotations;
mod constants;
mod encoder;
mod flow;
mod function;
mod globals;
mod lines;
mod link;
mod module;
mod ops;
mod sampled_images;
mod types;

use hashbrown::HashSet;
use tessir_engine::{Error, Ir, Op, Result};

use super::annotations::{NAMELESS, STRINGS};
use super::validate::ValidateOptions;
use super::words::{Fault, HEADER_WORDS, whole_instructions};
use crate::attributes::VerCapExt;
use crate::ops::Module;
use crate::{Extension, Version};
use encoder::{ORIGIN, Settings};
use function::FunctionWriter;
use globals::Globals;
use lines::Lines;
use link::{Linked, link};

/// A module is cut into about this many batches, of at most this many functions.
const BATCHES: usize = 64;

/// How to write a binary.
#[derive(Clone, Debug)]
pub struct SerializeOptions {
    /// Whether to refuse a module whose binary is not valid SPIR-V. On by default.
    pub validate: bool,
    /// Whether to write each op's location as an `OpLine`. Without this, only those are written
    /// that are in a file which the module was compiled from.
    pub debug_info: bool,
}

impl Default for SerializeOptions {
    fn default() -> Self {
        Self { validate: true, debug_info: false }
    }
}

/// The binary of `module`, which is a verified `spirv.module`, or an op that holds exactly one.
pub fn serialize(ir: &Ir, module: Op, options: &SerializeOptions) -> Result<Vec<u32>> {
    let rules = options.validate.then(ValidateOptions::default);
    Ok(write_valid(ir, module, options, rules.as_ref())?.joined(ir))
}

/// Checks the binary that `module` would be, which is as for [`serialize`]. An error is at the op
/// that breaks a rule.
///
/// ```
/// use tessir_dialect_spirv::binary::{Environment, validate_module};
/// use tessir_engine::{Context, Module};
///
/// let mut cx = Context::new();
/// cx.register(&tessir_dialect_spirv::DIALECT);
/// let text = br#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
///   spirv.func @main() "None" { spirv.Return }
///   spirv.EntryPoint "GLCompute" @main
/// }"#;
/// let module = Module::parse(&cx, text, &Default::default())?;
/// validate_module(&module, module.root(), &Default::default())?;
/// let error = validate_module(&module, module.root(), &Environment::Vulkan1_1.into()).unwrap_err();
/// assert!(error.to_string().contains("needs LocalSize"));
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub fn validate_module(ir: &Ir, module: Op, options: &ValidateOptions) -> Result {
    write_valid(ir, module, &SerializeOptions::default(), Some(options)).map(|_| ())
}

/// The binary of `root`, unless there are `rules` and it breaks one.
fn write_valid(
    ir: &Ir,
    root: Op,
    options: &SerializeOptions,
    rules: Option<&ValidateOptions>,
) -> Result<Linked> {
    let (module, vce, settings) = prepare(ir, root, options)?;
    let (binary, _) = write(ir, module, &vce, settings)?;
    if let Some(Err(faults)) = rules.map(|rules| binary.validate(ir, rules)) {
        let (traced, origins) = write(ir, module, &vce, Settings { is_tracing: true, ..settings })?;
        return Err(locate(ir, module.into(), &faults, &traced.joined(ir), &origins));
    }
    Ok(binary)
}

fn prepare(ir: &Ir, root: Op, options: &SerializeOptions) -> Result<(Module, VerCapExt, Settings)> {
    let module = find_module(ir, root)?;
    let Some(vce) = module.vce_triple(ir) else {
        return Err(
            module.bare_error(ir, "module must have 'vce_triple' attribute to be serializeable")
        );
    };
    let has = |extension| vce.extensions.contains(&extension);
    if options.debug_info && !has(Extension::SPV_KHR_non_semantic_info) {
        return Err(module.bare_error(ir, "SPV_KHR_non_semantic_info extension not available"));
    }
    let has_string_decorations = vce.version >= Version::V1_4
        || has(Extension::SPV_GOOGLE_decorate_string)
        || has(Extension::SPV_GOOGLE_hlsl_functionality1);
    let settings = Settings {
        is_tracing: false,
        has_lines: options.debug_info || module.attr(ir, STRINGS).is_some(),
        has_all_lines: options.debug_info,
        has_names: module.attr(ir, NAMELESS).is_none(),
        has_string_decorations,
    };
    Ok((module, vce, settings))
}

fn find_module(ir: &Ir, root: Op) -> Result<Module> {
    let (mut walk, mut found) = (root.walk(ir), root.cast::<Module>(ir));
    while let Some(op) = walk.next().filter(|_| !root.is::<Module>(ir)) {
        let Some(module) = op.cast::<Module>(ir) else { continue };
        walk.skip_regions();
        if found.replace(module).is_some() {
            return Err(op.bare_error(ir, "found more than one 'spirv.module' op"));
        }
    }
    found.ok_or_else(|| {
        root.bare_error(ir, format!("expected a 'spirv.module' op, got '{}'", root.name(ir)))
    })
}

/// The binary, and the ops that its [`ORIGIN`]s stand for.
fn write(
    ir: &Ir,
    module: Module,
    vce: &VerCapExt,
    settings: Settings,
) -> Result<(Linked, Vec<Op>)> {
    let strings = module.attr(ir, STRINGS).and_then(|it| it.as_array(ir)).unwrap_or_default();
    let strings: HashSet<_> = strings.iter().copied().collect();
    let files = if settings.has_all_lines { None } else { Some(&strings) };
    let mut globals = Globals::new(ir, module.into(), settings, Lines::new(files));
    let functions = globals.module(module, vce)?;
    let batches = functions.chunks(functions.len().div_ceil(BATCHES).clamp(1, BATCHES)).collect();
    let batches = ir.par_map(batches, |functions| {
        FunctionWriter::write(ir, settings, Lines::new(files), functions)
    });
    Ok((link(ir, vce, &mut globals, batches)?, globals.origins))
}

/// Reports each fault at the op that its instruction is from. `traced` is the same binary with
/// an [`ORIGIN`] before each instruction.
fn locate(ir: &Ir, module: Op, faults: &[Fault], traced: &[u32], origins: &[Op]) -> Error {
    let (mut starts, mut offset) = (vec![(0, module)], HEADER_WORDS);
    for instruction in whole_instructions(traced, HEADER_WORDS) {
        match (instruction.opcode, instruction.operands) {
            (ORIGIN, &[origin]) => starts.push((offset, origins[origin as usize])),
            (_, operands) => offset += 1 + operands.len(),
        }
    }
    let error = |fault: &Fault| {
        let (_, op) = starts[starts.partition_point(|&(start, _)| start <= fault.word_offset) - 1];
        op.error(ir, &fault.message)
    };
    faults
        .iter()
        .map(error)
        .reduce(Error::and)
        .unwrap_or_else(|| module.error(ir, "is not valid SPIR-V"))
}
