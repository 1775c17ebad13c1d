//! What merging modules means for their entry points.

use hashbrown::{HashMap, HashSet};
use tessir_dialect_spirv::binary::words::{HEADER_WORDS, Instruction, whole_instructions};
use tessir_dialect_spirv::{BuiltIn, Decoration, ExecutionMode, StorageClass, opcode as op};
use tessir_engine::{Error, Result};

use super::Linker;
use super::merged::{Item, Section};
use super::sharing::Replacements;
use crate::operands::{Declarations, EntryPointOperands, Operands, string};
use crate::uses::Uses;

/// From this version on, an entry point lists all the variables that it uses.
const VERSION_1_4: u32 = 0x1_0400;

impl Linker<'_> {
    fn entry_points(&self) -> impl Iterator<Item = (&Item, EntryPointOperands<'_>)> {
        let all = self.merged.section(Section::EntryPoints);
        all.filter(|(_, inst)| inst.code() == op::EntryPoint)
            .map(|(item, inst)| (item, EntryPointOperands::of(inst)))
    }

    /// Checks that a pipeline can tell the entry points apart.
    pub(super) fn check_entry_points(&self) -> Result {
        let mut firsts = HashMap::new();
        Error::collect(self.entry_points().map(|(item, entry)| {
            let Some(first) = firsts.insert((entry.model, entry.name), item) else { return Ok(()) };
            let message =
                format!("two entry points of one stage are called '{}'", string(entry.name));
            Err(self.clash(item, first, message))
        }))
    }

    /// The constants that must cease to be the built-in `WorkgroupSize`, which would otherwise
    /// override the size of entry points from other inputs.
    pub(super) fn demoted_sizes(&self, same: &Replacements) -> Result<HashSet<u32>> {
        let mut built_ins = HashMap::new();
        for (_, inst) in self.decorations(Decoration::BuiltIn) {
            if inst.word(2) == BuiltIn::WorkgroupSize as u32
                && let Some(item) = self.merged.definition(inst.word(0))
                && self.merged.instruction(item).code() != op::Variable
            {
                built_ins.insert(item.input, (same.get(inst.word(0)), item));
            }
        }
        let mut demoted: HashSet<u32> = built_ins.values().map(|&(id, _)| id).collect();
        let entry_points: Vec<_> =
            self.entry_points().filter(|(_, it)| it.has_workgroups()).collect();
        let own_size = |item: &Item| built_ins.get(&item.input).map(|&(id, _)| id);
        let Some(first) = entry_points.first().map(|(item, _)| own_size(item)) else {
            return Ok(demoted);
        };
        if entry_points.iter().all(|(item, _)| own_size(item) == first) {
            demoted.retain(|&id| Some(id) != first);
            return Ok(demoted);
        }

        let modes = self.merged.section(Section::ExecutionModes).map(|(_, inst)| inst);
        let modes = modes.filter(|inst| inst.word(1) == ExecutionMode::LocalSize as u32);
        let stated: HashMap<_, _> = modes.map(|inst| (inst.word(0), inst.words_from(2))).collect();
        for (item, entry) in entry_points {
            if let Some(&(_, constant)) = built_ins.get(&item.input)
                && !stated.get(&entry.function).is_some_and(|size| self.has_value(constant, size))
            {
                let message = format!(
                    "the WorkgroupSize of '{}' would also be that of the other inputs' entry points; \
                     give it with LocalSize or LocalSizeId, as compilers do for SPIR-V 1.6",
                    string(entry.name)
                );
                return Err(self.error(constant, message));
            }
        }
        Ok(demoted)
    }

    /// Whether `vector` is a plain constant with these components.
    fn has_value(&self, vector: &Item, components: &[u32]) -> bool {
        let value = |&id: &u32| {
            let constant = self.merged.instruction(self.merged.definition(id)?);
            if constant.code() == op::Constant { Some(constant.word(2)) } else { None }
        };
        let values = self.merged.instruction(vector).words_from(2).iter().map(value);
        values.eq(components.iter().copied().map(Some))
    }
}

/// `binary`, in which each entry point lists once each variable that it now has to.
pub fn complete_interfaces(binary: &[u32]) -> Result<Vec<u32>> {
    let uses =
        Uses::of(binary, whole_instructions(binary, HEADER_WORDS), &Declarations::of(binary));
    let mut complete = Vec::with_capacity(binary.len());
    complete.extend(&binary[..HEADER_WORDS]);
    for inst in whole_instructions(binary, HEADER_WORDS) {
        match inst.code() {
            op::EntryPoint => complete.extend(complete_interface(inst, &uses, binary[1])?),
            _ => complete.extend(&binary[inst.offset..inst.end()]),
        }
    }
    Ok(complete)
}

fn complete_interface(inst: Instruction<'_>, uses: &Uses, version: u32) -> Result<Vec<u32>> {
    let EntryPointOperands { model, function, name, interface } = EntryPointOperands::of(inst);
    let is_listed = |&(_, storage): &(u32, u32)| {
        version >= VERSION_1_4
            || [StorageClass::Input as u32, StorageClass::Output as u32].contains(&storage)
    };
    let used = uses.variables(function).into_iter().filter(is_listed).map(|(id, _)| id);
    let (mut words, mut seen) =
        ([&[op::EntryPoint, model, function], name].concat(), HashSet::new());
    words.extend(interface.iter().copied().chain(used).filter(|&id| seen.insert(id)));
    let Ok(count) = u16::try_from(words.len()) else {
        return Err(Error::unlocated(format!(
            "'{}' uses too many variables to list",
            string(name)
        )));
    };
    words[0] |= u32::from(count) << 16;
    Ok(words)
}
