//! Which global variables an entry point uses, directly or through the functions that it calls.

use hashbrown::{HashMap, HashSet};
use tessir_dialect_spirv::binary::words::{HEADER_WORDS, Instruction, whole_instructions};
use tessir_dialect_spirv::{StorageClass, opcode as op};

use crate::id_map::IdMap;
use crate::operands::{Declarations, Field, Operands, decode};

/// The functions and global variables of a module, and those that each refers to.
pub struct Uses {
    references: HashMap<u32, Vec<u32>>,
    storage: IdMap<Option<u32>>,
}

impl Uses {
    /// Neither `globals` nor `known` need have what is inside functions.
    pub fn of<'a>(
        binary: &[u32],
        globals: impl Iterator<Item = Instruction<'a>>,
        known: &Declarations,
    ) -> Self {
        let (mut is_symbol, mut storage) = (IdMap::new(binary.len()), IdMap::new(binary.len()));
        for inst in globals {
            let is_global = matches!(inst.code(), op::Variable | op::UntypedVariableKHR)
                && inst.word(2) != StorageClass::Function as u32;
            if is_global {
                storage.set(inst.word(1), Some(inst.word(2)));
            }
            if is_global || inst.code() == op::Function {
                is_symbol.set(inst.word(1), true);
            }
        }

        let (mut references, mut function) = (HashMap::<_, Vec<_>>::new(), None);
        for inst in whole_instructions(binary, HEADER_WORDS) {
            match inst.code() {
                op::Function => function = Some(inst.word(1)),
                op::FunctionEnd => function = None,
                // It takes no symbol, and only the type of its selector says which words are ids.
                op::Switch => continue,
                _ => {}
            }
            let variable = || inst.result().filter(|&id| is_symbol.get(id));
            let Some(user) = function.or_else(variable) else { continue };
            // Few instructions are worth decoding.
            if !inst.operands.iter().any(|&word| is_symbol.get(word)) {
                continue;
            }
            let mut refer = |id| {
                if is_symbol.get(id) {
                    references.entry(user).or_default().push(id);
                }
            };
            let decoded = decode(inst, known, |_, field| {
                if let Field::Id(id) = field {
                    refer(id);
                }
            });
            // Any word of an instruction that is newer than the grammar may be an id.
            if decoded.is_err() {
                inst.operands.iter().copied().for_each(refer);
            }
        }
        Self { references, storage }
    }

    /// The variables that `function` uses, each once, with their storage classes.
    pub fn variables(&self, function: u32) -> Vec<(u32, u32)> {
        let (mut pending, mut seen, mut variables) = (vec![function], HashSet::new(), Vec::new());
        while let Some(user) = pending.pop() {
            for &id in self.references.get(&user).into_iter().flatten() {
                if seen.insert(id) {
                    pending.push(id);
                    variables.extend(self.storage.get(id).map(|storage| (id, storage)));
                }
            }
        }
        variables
    }
}
