//! The validator: the rules of SPIR-V and of Vulkan, applied to the words of a module.
//!
//! A first pass indexes the ids and types, and refuses a module whose types cannot be trusted to
//! be acyclic. After it the index is only read, so the functions are checked in parallel, and each
//! leaves a summary for the rules about entry points.
//!
//! Rules read words through accessors that give zero or a blank for what is missing, so no input
//! makes them panic. None recurses, and what takes a walk over a type is worked out once.

// Opcodes keep the grammar's names, and rules match on them.
#![allow(non_upper_case_globals)]

/// Like `require!`, for a rule that has a VUID. A message for Vulkan ends with it.
macro_rules! require_by {
    ($index:expr, $vuid:expr, $holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($index.cite($vuid, format!($($message)+)));
        }
    };
}

mod annotations;
mod arithmetic;
mod cases;
mod constants;
mod cooperative;
mod debug_info;
mod decorations;
mod definition;
mod digest;
mod dominance;
mod entry_points;
mod extended;
mod features;
mod flow;
mod functions;
mod groups;
mod images;
mod index;
mod instance;
mod layouts;
mod limits;
mod memo;
mod memory;
mod modes;
mod operands;
mod options;
mod origins;
mod pointers;
mod reach;
mod sections;
mod shapes;
mod stages;
mod synchronization;
mod tensors;
mod types;
mod variables;
mod violation;
mod visit;
mod vulkan;

use hashbrown::HashSet;
use tessir_engine::Context;

use super::read::words_of;
use super::words::{Fault, Instruction};
use crate::availability::one_of;
use crate::grammar::{self, Class};
use crate::opcode as op;
use crate::typing::{Check, require};
use digest::Digest;
use index::Index;
pub use options::{Environment, ValidateOptions};
pub use violation::{SourceLine, Violation};
use visit::{Summary, Visit};

/// About how many words of functions are worth a task of their own.
const TASK_WORDS: usize = 1 << 15;

/// Whole functions at the end of a binary.
pub(super) struct Body {
    pub words: Vec<u32>,
    /// They are quickest to index if their ids are from this one up to the next body's.
    pub first_id: u32,
}

/// Who made a binary.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Producer {
    Unknown,
    /// The writer, from IR whose dominance is verified.
    Writer,
}

/// Checks a binary that is in the machine's byte order, by the rules of SPIR-V itself.
pub fn validate(cx: &Context, words: &[u32]) -> Result<(), Vec<Violation>> {
    validate_words(cx, words, &ValidateOptions::default())
}

/// Checks a binary of any producer, which is in the machine's byte order. `cx` lends its threads,
/// and needs no dialect.
///
/// The violations are in order of offset: at most one for each function, and no two that say the
/// same. `docs/spirv-validation.md` lists the rules.
///
/// ```
/// use tessir_dialect_spirv::binary::{Environment, validate_words};
/// use tessir_engine::Context;
///
/// let header = [0x0723_0203, 0x0001_0000, 0, 1, 0];
/// // OpCapability Shader, OpCapability Linkage, OpMemoryModel Logical GLSL450
/// let library = [&header[..], &[0x2_0011, 1, 0x2_0011, 5, 0x3_000e, 0, 1]].concat();
/// let cx = Context::new();
/// assert!(validate_words(&cx, &library, &Default::default()).is_ok());
/// let violations = validate_words(&cx, &library, &Environment::Vulkan1_0.into()).unwrap_err();
/// assert_eq!(violations[0].message, "OpCapability Linkage is not in vulkan1.0");
/// ```
pub fn validate_words(
    cx: &Context,
    words: &[u32],
    options: &ValidateOptions,
) -> Result<(), Vec<Violation>> {
    validate_slices(cx, words, &[], options, Producer::Unknown)
        .map_err(|faults| violation::explain(words, faults))
}

/// Like [`validate_words`], for the contents of a `.spv` file in either byte order.
pub fn validate_bytes(
    cx: &Context,
    bytes: &[u8],
    options: &ValidateOptions,
) -> Result<(), Vec<Violation>> {
    let words = words_of(bytes).map_err(|fault| violation::explain(&[], vec![fault]))?;
    validate_words(cx, &words, options)
}

/// Checks the binary that is `head` and then `bodies`.
pub(super) fn validate_slices(
    cx: &Context,
    head: &[u32],
    bodies: &[Body],
    options: &ValidateOptions,
    producer: Producer,
) -> Result<(), Vec<Fault>> {
    let index = Index::read(cx, head, bodies, options, producer).map_err(|fault| vec![fault])?;
    let mut faults = Vec::new();
    let mut visit = Visit::new(&index);
    for inst in index.instructions(index.globals()) {
        faults.extend(index.check(index.digest(inst), inst, &mut visit).err());
    }
    faults.extend(index.check_unique_types().err());

    let tasks = index.functions.chunk_by(|a, b| a.start / TASK_WORDS == b.start / TASK_WORDS);
    let outcomes = cx.par_map(tasks.collect(), |functions| index.check_functions(functions));
    let mut summaries = Vec::with_capacity(index.functions.len());
    for outcome in outcomes.into_iter().flatten() {
        summaries.push(outcome.map_err(|fault| faults.push(fault)).unwrap_or_default());
    }
    if faults.is_empty() {
        index.check_whole(&visit.summary, &summaries, &mut faults);
    }
    index.check_entry_points(&mut summaries, &mut faults);

    faults.sort_by_key(|fault| fault.word_offset);
    let mut said = HashSet::new();
    faults.retain(|fault| said.insert(fault.message.clone()));
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

impl Index<'_> {
    /// Applies the rules that are about one instruction.
    #[inline(never)]
    fn check(&self, digest: Digest, inst: Instruction<'_>, visit: &mut Visit) -> Result<(), Fault> {
        inst.blame(self.check_instruction(digest, inst, visit))
    }

    fn check_instruction(&self, digest: Digest, inst: Instruction<'_>, visit: &mut Visit) -> Check {
        if !digest.is_available {
            self.features.check_instruction(inst.entry())?;
        }
        if digest.is_limited {
            visit.limit(limits::Limit::Instruction(inst.code()), inst);
        }
        self.check_operands(digest, inst, visit)?;
        if !self.is_relaxed_store(inst) {
            self.check_types(inst.code(), digest.signature, inst, digest.first_input())?;
        }
        match digest.class {
            Class::Memory => self.check_memory(inst, visit),
            Class::Arithmetic | Class::Derivative => self.check_arithmetic(inst),
            Class::Conversion => self.check_conversion(inst),
            Class::Composite => self.check_composite(inst),
            Class::Function | Class::ControlFlow => self.check_function_part(inst, visit),
            Class::TypeDeclaration => self.check_type(inst),
            Class::ConstantCreation => self.check_constant(inst),
            Class::Annotation => self.check_annotation(inst),
            Class::Debug => self.check_debug(inst),
            Class::Image => self.check_image(inst, visit),
            Class::Barrier => self.check_barrier(inst),
            Class::Atomic => self.check_atomic(inst),
            Class::NonUniform | Class::Group => self.check_group(inst),
            Class::Tensor | Class::Graph => self.check_tensor_use(inst),
            Class::Extension | Class::ModeSetting => match inst.code() {
                op::ExtInst | op::ExtInstWithForwardRefsKHR => self.check_extended(inst, visit),
                _ => self.check_declaration(inst),
            },
            Class::Miscellaneous => self.check_miscellaneous(inst),
            Class::Primitive | Class::Reserved => self.check_stage_instruction(inst, visit),
            _ => Ok(()),
        }?;
        if self.is_vulkan() { self.check_for_vulkan(inst, visit) } else { Ok(()) }
    }

    /// The rules about the whole of a module whose instructions have each passed on their own.
    fn check_whole(&self, globals: &Summary, functions: &[Summary], faults: &mut Vec<Fault>) {
        let summaries = || functions.iter().chain([globals]);
        if summaries().any(|it| it.has_unfixed_pointer) {
            faults.extend(self.check_origins().err());
        }
        faults.extend(self.check_function_order(functions).err());
        self.check_layouts(summaries().flat_map(|it| &it.laid_out), faults);
        if self.is_vulkan() {
            self.check_built_ins(faults);
        }
    }

    /// `message`, and in Vulkan the VUID. That of a standalone rule is given without its prefix.
    #[cold]
    fn cite(&self, vuid: &str, message: String) -> String {
        let prefix = if vuid.matches('-').count() == 1 { "StandaloneSpirv-" } else { "" };
        if self.is_vulkan() { format!("{message} [VUID-{prefix}{vuid}]") } else { message }
    }
}

impl<'a> Instruction<'a> {
    /// The opcode, to compare with the constants of [`op`].
    fn code(&self) -> u32 {
        self.opcode.into()
    }

    /// What the grammar says of it, or of `OpNop` if it does not have it.
    fn entry(&self) -> &'static grammar::Instruction {
        grammar::instruction(self.code())
            .or_else(|| grammar::instruction(op::Nop))
            .expect("OpNop is in the grammar")
    }

    /// The word at `position` of the operands, or zero.
    fn word(&self, position: usize) -> u32 {
        self.operands.get(position).copied().unwrap_or_default()
    }

    /// The words from `position` of the operands on.
    fn words_from(&self, position: usize) -> &'a [u32] {
        self.operands.get(position..).unwrap_or_default()
    }

    /// The value of an enum in the word at `position`.
    fn case<E: tessir_engine::Enum>(&self, position: usize) -> Option<E> {
        E::from_bits(*self.operands.get(position)?)
    }

    /// Makes a failed `check` a fault here, whose message starts with the instruction's name.
    fn blame<T>(&self, check: Check<T>) -> Result<T, Fault> {
        check.map_err(|message| self.fault(format_args!("{} {message}", self.entry().name)))
    }
}
