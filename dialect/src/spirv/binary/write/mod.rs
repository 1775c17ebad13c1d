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
mod module;
mod ops;
mod types;

use tessir_engine::{Error, Ir, Op, Result, Stream};

use super::words::{Fault, HEADER_WORDS, MAGIC, instructions};
use crate::spirv::attributes::VerCapExt;
use crate::spirv::ops::Module;
use crate::spirv::{Extension, Version};
use encoder::{Encoder, ORIGIN, Settings};
use function::{Batch, FunctionWriter, Relocation};
use globals::Globals;

/// The generator that a header names. This one stands for any that Khronos has not registered.
const GENERATOR: u32 = 0;
/// A module is cut into about this many batches, of at most this many functions.
const BATCHES: usize = 64;

/// How to write a binary.
#[derive(Clone, Debug)]
pub struct SerializeOptions {
    /// Whether to refuse a module whose binary is not valid SPIR-V. On by default.
    pub validate: bool,
    /// Whether to write each op's location as an `OpLine`.
    pub debug_info: bool,
}

impl Default for SerializeOptions {
    fn default() -> Self {
        Self { validate: true, debug_info: false }
    }
}

/// The binary of `module`, which is a verified `spirv.module`, or an op that holds exactly one.
pub fn serialize(ir: &Ir, module: Op, options: &SerializeOptions) -> Result<Vec<u32>> {
    let (module, vce, settings) = prepare(ir, module, options)?;
    let (binary, _) = write(ir, module, &vce, settings)?;
    if options.validate
        && let Err(faults) = super::validate(ir, &binary)
    {
        let (traced, origins) = write(ir, module, &vce, Settings { is_tracing: true, ..settings })?;
        return Err(locate(ir, module.into(), &faults, &traced, &origins));
    }
    Ok(binary)
}

/// Like [`serialize`], with the same words. It gives up where that would fail.
pub fn serialize_stream(stream: &Stream<'_>, options: &SerializeOptions) -> Option<Vec<u32>> {
    let ir = stream.frame();
    let (module, vce, settings) = prepare(ir, ir.root(), options).ok()?;
    let mut globals = Globals::new(ir, module.into(), settings);
    let functions = globals.module(module, &vce).ok()?;
    let batches = stream.par_map(&functions, |ir, functions| {
        let mut batch = FunctionWriter::write(ir, settings, functions).ok()?;
        batch.sections.iter_mut().for_each(Vec::shrink_to_fit);
        // The ops are about to be freed, and would only locate an error.
        batch.needs.iter_mut().for_each(|(_, user)| *user = module.into());
        Some(batch)
    })?;
    let binary = link(ir, &vce, &mut globals, batches.into_iter().map(Ok)).ok()?;
    (!options.validate || super::validate(ir, &binary).is_ok()).then_some(binary)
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
    let settings =
        Settings { is_tracing: false, has_lines: options.debug_info, has_string_decorations };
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
) -> Result<(Vec<u32>, Vec<Op>)> {
    let mut globals = Globals::new(ir, module.into(), settings);
    let functions = globals.module(module, vce)?;
    let batches = functions.chunks(functions.len().div_ceil(BATCHES).clamp(1, BATCHES)).collect();
    let batches = ir.par_map(batches, |functions| FunctionWriter::write(ir, settings, functions));
    Ok((link(ir, vce, &mut globals, batches)?, globals.origins))
}

/// Declares what the batches need, and then numbers what they define, so that no id depends on
/// where one batch ends and the next starts.
fn link(
    ir: &Ir,
    vce: &VerCapExt,
    globals: &mut Globals<'_>,
    batches: impl IntoIterator<Item = Result<Batch>>,
) -> Result<Vec<u32>> {
    let mut linked = Vec::new();
    for batch in batches {
        let batch = batch?;
        let needs = batch.needs.iter().map(|&(need, user)| {
            globals.op = user;
            globals.id(need)
        });
        let needs = needs.collect::<Result<_>>()?;
        linked.push((batch, Relocation { needs, first_local: 0 }));
    }
    for (batch, relocation) in &mut linked {
        relocation.first_local = globals.bound;
        globals.bound += batch.locals;
    }
    let header = [MAGIC, 1 << 16 | (vce.version as u32) << 8, GENERATOR, globals.bound, 0];
    Ok(assemble(ir, header, globals, &linked))
}

fn assemble(
    ir: &Ir,
    header: [u32; HEADER_WORDS],
    globals: &Globals<'_>,
    batches: &[(Batch, Relocation)],
) -> Vec<u32> {
    let all = batches.iter().flat_map(|(batch, _)| &batch.sections).chain(&globals.sections);
    let mut binary = vec![0; HEADER_WORDS + all.map(Vec::len).sum::<usize>()];
    let mut rest = &mut binary[..];
    let mut room_for =
        |words: &[u32]| rest.split_off_mut(..words.len()).expect("all words are counted");
    room_for(&header).copy_from_slice(&header);
    let mut jobs: Vec<_> = batches.iter().map(|(_, relocation)| (relocation, Vec::new())).collect();
    for (section, words) in globals.sections.iter().enumerate() {
        room_for(words).copy_from_slice(words);
        for ((batch, _), (_, parts)) in batches.iter().zip(&mut jobs) {
            let words = &batch.sections[section];
            parts.push((words, room_for(words)));
        }
    }
    ir.par_map(jobs, |(relocation, parts)| {
        for (words, room) in parts {
            room.iter_mut().zip(words).for_each(|(to, &word)| *to = relocation.apply(word));
        }
    });
    binary
}

/// Reports each fault at the op that its instruction is from. `traced` is the same binary with
/// an [`ORIGIN`] before each instruction.
fn locate(ir: &Ir, module: Op, faults: &[Fault], traced: &[u32], origins: &[Op]) -> Error {
    let (mut starts, mut offset) = (vec![(0, module)], HEADER_WORDS);
    for instruction in instructions(traced, HEADER_WORDS).flatten() {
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
