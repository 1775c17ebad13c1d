//! Writing what is left of the inputs as one module.

use hashbrown::HashSet;
use tessir_dialect_spirv::binary::words::{Instruction, MAGIC};
use tessir_dialect_spirv::{Capability, Decoration, LinkageType, opcode as op};

use super::merged::{Item, Merged, Section};
use super::sharing::Replacements;
use crate::operands::Operands;

/// What the linker has decided.
pub struct Plan<'a> {
    pub merged: &'a Merged,
    pub same: Replacements,
    pub version: u32,
    /// The operands of `OpMemoryModel`.
    pub memory_model: [u32; 2],
    /// The constants that lose their `BuiltIn` decoration.
    pub demoted: HashSet<u32>,
    pub keeps_exports: bool,
}

impl Plan<'_> {
    /// The module, with ids numbered as they are met.
    pub fn write(&self) -> Vec<u32> {
        let mut items: Vec<&Item> =
            self.merged.items.iter().filter(|item| self.keeps(item)).collect();
        items.sort_by_key(|item| item.section);
        let has_linkage = self.keeps_exports
            || items.iter().any(|item| linkage(self.merged.instruction(item)).is_some());

        let mut words = vec![MAGIC, self.version, 0, 0, 0];
        let (mut numbers, mut bound) = (vec![0; self.merged.bound() as usize], 1);
        let (mut statements, mut pointers) = (HashSet::new(), HashSet::new());
        for item in items {
            let (inst, start) = (self.merged.instruction(item), words.len());
            self.merged.copy(item, &mut words, |id| {
                let number = &mut numbers[self.same.get(id) as usize];
                if *number == 0 {
                    (*number, bound) = (bound, bound + 1);
                }
                *number
            });
            match inst.code() {
                op::MemoryModel => words[start + 1..].copy_from_slice(&self.memory_model),
                op::CopyLogical if self.keeps_type(inst) => words[start] = 4 << 16 | op::CopyObject,
                _ => {}
            }
            let is_needed = match inst.code() {
                op::Capability if inst.word(0) == Capability::Linkage as u32 && !has_linkage => {
                    false
                }
                op::TypeForwardPointer => pointers.insert(words[start + 1]),
                op::TypePointer | op::TypeUntypedPointerKHR => {
                    pointers.insert(words[start + 1]);
                    true
                }
                _ => !is_statement(item, inst) || statements.insert(words[start..].to_vec()),
            };
            if !is_needed {
                words.truncate(start);
            }
        }
        words[3] = bound;
        words
    }

    fn keeps(&self, item: &Item) -> bool {
        let inst = self.merged.instruction(item);
        match item.section {
            Section::Annotations if let Some(linkage) = linkage(inst) => {
                self.stays(inst.word(0))
                    && (self.keeps_exports || linkage == LinkageType::Import as u32)
            }
            Section::Annotations if is_decoration(inst, Decoration::BuiltIn) => {
                self.stays(inst.word(0)) && !self.demoted.contains(&inst.word(0))
            }
            Section::Annotations | Section::Names => self.stays(inst.word(0)),
            _ => self.is_own(item.function) && inst.result().is_none_or(|id| self.is_own(id)),
        }
    }

    /// Whether the result of `copy` now has its operand's type, which `OpCopyLogical` forbids.
    fn keeps_type(&self, copy: Instruction<'_>) -> bool {
        let operand = self.merged.definition(copy.word(2)).map(|it| self.merged.instruction(it));
        operand.is_some_and(|it| self.same.get(it.word(0)) == self.same.get(copy.word(0)))
    }

    fn is_own(&self, id: u32) -> bool {
        self.same.get(id) == id
    }

    /// Whether neither `id` nor its function is replaced.
    fn stays(&self, id: u32) -> bool {
        self.is_own(id) && self.merged.definition(id).is_none_or(|item| self.is_own(item.function))
    }
}

/// Whether it is enough to have the instruction once.
fn is_statement(item: &Item, inst: Instruction<'_>) -> bool {
    item.section <= Section::SamplerAddressing
        || item.section == Section::Annotations
        || inst.code() == op::SourceExtension
}

/// Whether `inst` is an `OpDecorate` with this decoration.
pub fn is_decoration(inst: Instruction<'_>, decoration: Decoration) -> bool {
    inst.code() == op::Decorate && inst.word(1) == decoration as u32
}

/// The type of linkage that `inst` gives to its target, if it gives one.
fn linkage(inst: Instruction<'_>) -> Option<u32> {
    inst.operands.last().copied().filter(|_| is_decoration(inst, Decoration::LinkageAttributes))
}
