//! Finding the declarations that are the same: types, constants, imported sets, and variables that
//! stand for one thing of the host's.
//!
//! Two are the same if their words and decorations are, up to ids that are the same. A pointer type
//! can be used before its declaration, so all such uses are first taken to be the same, and the
//! rounds go on until one tells no more of them apart.

use hashbrown::HashMap;
use tessir_dialect_spirv::binary::words::Instruction;
use tessir_dialect_spirv::grammar::{self, Class};
use tessir_dialect_spirv::{Decoration, StorageClass, opcode as op};

use super::merged::{Item, Merged, Section};
use super::output::is_decoration;
use crate::operands::Operands;

/// After this many rounds, ids that are used before their declarations are taken to differ.
const MAX_ROUNDS: usize = 64;

/// For each id, the one that takes its place, which can be itself.
#[derive(Clone, PartialEq)]
pub struct Replacements(Vec<u32>);

impl Replacements {
    fn none(bound: u32) -> Self {
        Self((0..bound).collect())
    }

    pub fn get(&self, id: u32) -> u32 {
        self.0.get(id as usize).copied().unwrap_or(id)
    }

    /// Replaces each first id of `pairs` with the second, and so also all that it replaces.
    pub fn extend(&mut self, pairs: &[(u32, u32)]) {
        let pairs: HashMap<_, _> =
            pairs.iter().map(|&(old, new)| (self.get(old), self.get(new))).collect();
        for id in &mut self.0 {
            *id = pairs.get(id).copied().unwrap_or(*id);
        }
    }
}

/// A declaration that can be shared, with the names and decorations that are part of what it is.
struct Candidate<'a> {
    id: u32,
    item: &'a Item,
    notes: Vec<&'a Item>,
}

/// Replaces each declaration with the first that is the same. If it `keeps_names`, blocks and
/// variables that reflection tells apart by name are not the same.
pub fn share(merged: &Merged, keeps_names: bool) -> Replacements {
    let candidates = candidates(merged, keeps_names);
    let mut assumed = Replacements::none(merged.bound());
    for candidate in &candidates {
        assumed.0[candidate.id as usize] = 0;
    }
    for _ in 0..MAX_ROUNDS {
        let found = round(merged, &candidates, assumed.clone());
        if found == assumed {
            return found;
        }
        assumed = found;
    }
    round(merged, &candidates, Replacements::none(merged.bound()))
}

fn round(merged: &Merged, candidates: &[Candidate<'_>], mut same: Replacements) -> Replacements {
    let mut firsts = HashMap::with_capacity(candidates.len());
    for &Candidate { id, item, ref notes } in candidates {
        let words = |item: &Item| {
            let mut words = Vec::new();
            merged.copy(
                item,
                &mut words,
                |used| if used == id { u32::MAX } else { same.get(used) },
            );
            words
        };
        let mut notes: Vec<_> = notes.iter().map(|note| words(note)).collect();
        notes.sort_unstable();
        notes.dedup();
        same.0[id as usize] = *firsts.entry((words(item), notes)).or_insert(id);
    }
    same
}

fn candidates(merged: &Merged, keeps_names: bool) -> Vec<Candidate<'_>> {
    let mut notes = HashMap::<u32, Vec<&Item>>::new();
    for (item, inst) in merged.section(Section::Names).chain(merged.section(Section::Annotations)) {
        notes.entry(inst.word(0)).or_default().push(item);
    }
    let mut candidates = Vec::new();
    let mut globals =
        merged.section(Section::Imports).chain(merged.section(Section::Declarations)).peekable();
    while let Some((item, inst)) = globals.next() {
        let Some(id) = inst.result() else { continue };
        let mut notes = notes.remove(&id).unwrap_or_default();
        let has = |wanted: &[Decoration]| {
            let mut notes = notes.iter().map(|note| merged.instruction(note));
            notes.any(|it| wanted.iter().any(|&decoration| is_decoration(it, decoration)))
        };
        let is_continued =
            globals.peek().is_some_and(|(_, next)| next.name().contains("Continued"));
        let is_shared = match inst.code() {
            op::Variable => {
                let is_bound =
                    has(&[Decoration::BuiltIn, Decoration::Location, Decoration::Binding]);
                is_bound || inst.word(2) == StorageClass::PushConstant as u32
            }
            _ => is_pure_declaration(inst) && !is_continued,
        };
        let is_known_by_name = has(&[
            Decoration::Block,
            Decoration::BufferBlock,
            Decoration::Location,
            Decoration::Binding,
            Decoration::SpecId,
        ]);
        if !(keeps_names && is_known_by_name) {
            notes.retain(|note| note.section == Section::Annotations);
        }
        if is_shared {
            candidates.push(Candidate { id, item, notes });
        }
    }
    candidates
}

fn is_pure_declaration(inst: Instruction<'_>) -> bool {
    let class = grammar::instruction(inst.code()).map(|entry| entry.class);
    class == Some(Class::ConstantCreation)
        || inst.name().starts_with("OpType")
        || matches!(inst.code(), op::ExtInstImport | op::Undef)
}
