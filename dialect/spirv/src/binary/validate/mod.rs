//! Checks the words of a module against the rules that verified IR can break.
//!
//! A first pass indexes the ids and types. After it the index is only read, so the functions
//! are checked in parallel, and each leaves a summary for the rules about entry points.
//!
//! A rule here must be one of `spirv-val`'s, and no stricter. Rules read words through accessors
//! that give zero or a blank for what is missing, so no input makes them panic.

// Opcodes keep the grammar's names, and rules match on them.
#![allow(non_upper_case_globals)]

mod arithmetic;
mod decorations;
mod definition;
mod digest;
mod entry_points;
mod features;
mod flow;
mod functions;
mod images;
mod index;
mod instance;
mod memory;
mod operands;
mod options;
mod origins;
mod pointers;
mod reach;
mod synchronization;
mod types;
mod violation;

use hashbrown::HashSet;
use tessir_engine::Context;

use super::read::words_of;
use super::words::{Fault, Header, Instruction};
use crate::grammar::{self, Class};
use crate::opcode as op;
use crate::typing::{Check, require};
use digest::Digest;
use functions::Summary;
use index::Index;
pub use options::{Environment, ValidateOptions};
pub use violation::{SourceLine, Violation};

/// About how many words of functions are worth a task of their own.
const TASK_WORDS: usize = 1 << 15;

/// Whole functions at the end of a binary.
pub(super) struct Body {
    pub words: Vec<u32>,
    /// They are quickest to index if their ids are from this one up to the next body's.
    pub first_id: u32,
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
pub fn validate_words(
    cx: &Context,
    words: &[u32],
    options: &ValidateOptions,
) -> Result<(), Vec<Violation>> {
    let environment = options.environment;
    let faults = match Header::read(words) {
        Ok(Header { version: (1, minor @ ..=6), .. }) if minor > environment.version() as u8 => {
            Err(vec![Fault::new(0, format_args!("{environment} does not take SPIR-V 1.{minor}"))])
        }
        _ => validate_slices(cx, words, &[]),
    };
    faults.map_err(|faults| violation::explain(words, faults))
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

/// Like [`validate`], for the binary that is `head` and then `bodies`.
pub(super) fn validate_slices(
    cx: &Context,
    head: &[u32],
    bodies: &[Body],
) -> Result<(), Vec<Fault>> {
    let index = Index::read(cx, head, bodies).map_err(|fault| vec![fault])?;
    let mut faults = Vec::new();
    let mut globals = Summary::default();
    for inst in index.instructions(index.globals()) {
        faults.extend(index.check(inst, &mut globals).err().map(|message| inst.fault(message)));
    }
    faults.extend(index.check_unique_types().err());

    let tasks = index.functions.chunk_by(|a, b| a.start / TASK_WORDS == b.start / TASK_WORDS);
    let outcomes = cx.par_map(tasks.collect(), |functions| index.check_functions(functions));
    let mut summaries = Vec::with_capacity(index.functions.len());
    for outcome in outcomes.into_iter().flatten() {
        summaries.push(outcome.map_err(|fault| faults.push(fault)).unwrap_or_default());
    }
    if faults.is_empty() && summaries.iter().chain([&globals]).any(|it| it.has_unfixed_pointer) {
        faults.extend(index.check_origins().err());
    }
    index.check_entry_points(&summaries, &mut faults);

    faults.sort_by_key(|fault| fault.word_offset);
    let mut said = HashSet::new();
    faults.retain(|fault| said.insert(fault.message.clone()));
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

impl Index<'_> {
    /// Applies the rules that are about one instruction. A message starts with its name.
    #[inline(never)]
    fn check(&self, inst: Instruction<'_>, summary: &mut Summary) -> Check {
        let Some(digest) = self.digest(inst) else {
            return Err(format!("opcode {} is not in the grammar", inst.opcode));
        };
        self.check_as(digest, inst, summary)
            .map_err(|message| format!("{} {message}", inst.entry().name))
    }

    fn check_as(&self, digest: Digest, inst: Instruction<'_>, summary: &mut Summary) -> Check {
        if !digest.is_available {
            self.features.check_instruction(inst.entry())?;
        }
        if digest.is_restricted {
            summary.restricted.push(inst.offset);
        }
        self.check_operands(digest, inst, summary)?;
        let first = usize::from(digest.has_type) + usize::from(digest.has_result);
        self.check_types(inst.code(), digest.signature, inst, first)?;
        match digest.class {
            Class::Memory => self.check_memory(inst),
            Class::Conversion => self.check_conversion(inst),
            Class::Composite => self.check_composite(inst),
            Class::Function | Class::ControlFlow => self.check_function_part(inst, summary),
            Class::TypeDeclaration => self.check_type(inst),
            Class::ConstantCreation => self.check_constant(inst),
            Class::Annotation => self.check_annotation(inst),
            Class::Image => self.check_image(inst),
            Class::Barrier => self.check_barrier(inst),
            Class::Atomic => self.check_atomic(inst),
            Class::NonUniform | Class::Group => self.check_group(inst.entry(), inst),
            _ => match inst.code() {
                op::ExtInst => self.check_extended(inst),
                op::Undef => self.check_constant(inst),
                op::EmitMeshTasksEXT => self.check_payload(inst),
                _ => self.features.check_declaration(inst),
            },
        }
    }
}

impl Instruction<'_> {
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
    fn words_from(&self, position: usize) -> &[u32] {
        self.operands.get(position..).unwrap_or_default()
    }

    /// The value of an enum in the word at `position`.
    fn case<E: tessir_engine::Enum>(&self, position: usize) -> Option<E> {
        E::from_bits(*self.operands.get(position)?)
    }
}

/// "A", "A or B", "A, B or C".
fn one_of<T: std::fmt::Debug>(choices: &[T]) -> String {
    let names: Vec<_> = choices.iter().map(|choice| format!("{choice:?}")).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
