//! Entry points: their signatures, their interfaces and what they reach.

use std::fmt;

use hashbrown::{HashMap, HashSet};
use tessir_engine::Enum;

use super::index::Index;
use super::limits::Limit;
use super::reach::{Reach, Use};
use super::visit::Summary;
use super::{Check, modes, one_of, require};
use crate::ExecutionModel::{self, *};
use crate::binary::words::{Fault, Instruction, split_string};
use crate::{
    Capability, Decoration, ExecutionMode, FPFastMathMode, StorageClass, Version, opcode as op,
};

/// An `OpEntryPoint`.
pub(super) struct Entry<'a> {
    pub inst: Instruction<'a>,
    pub model: ExecutionModel,
    pub function: u32,
    name: Vec<u8>,
    pub interface: &'a [u32],
    /// The constant that overrides the size of each workgroup of the module.
    pub workgroup_size: Option<u32>,
}

impl Entry<'_> {
    /// Requires that this entry point, which reaches something, has one of `models`.
    pub fn need_model(&self, models: &[ExecutionModel]) -> Check {
        require!(
            models.contains(&self.model),
            "needs model {}, but {self} reaches it",
            one_of(models)
        );
        Ok(())
    }
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {:?} entry point '{}'", self.model, String::from_utf8_lossy(&self.name))
    }
}

impl Index<'_> {
    /// Checks the entry points, given the summary of each function.
    pub fn check_entry_points(&self, summaries: &mut [Summary], faults: &mut Vec<Fault>) {
        // Vulkan's rules take the decorations and the types to be sound.
        let is_for_vulkan = self.is_vulkan() && faults.is_empty();
        faults.extend(self.check_presence().err().map(|message| Fault::new(0, message)));
        let mut models = HashMap::<u32, Vec<ExecutionModel>>::new();
        for inst in &self.entry_points {
            let (own, model) = (models.entry(inst.word(1)).or_default(), inst.case(0));
            own.extend(model.filter(|model| !own.contains(model)));
        }
        self.check_modes(&models, faults);
        if self.entry_points.is_empty() {
            return;
        }

        self.limit_fast_math(summaries);
        let callees = summaries.iter().flat_map(|summary| &summary.callees);
        let called: HashSet<_> = callees.filter(|&callee| models.contains_key(callee)).collect();
        let (mut names, reach) = (HashSet::new(), Reach::new(self, summaries));
        let workgroup_size = self.workgroup_size_constant();
        for &inst in &self.entry_points {
            let (name, interface) = split_string(inst.words_from(2)).unwrap_or_default();
            let (Some(model), function) = (inst.case(0), inst.word(1)) else { continue };
            let is_new = names.insert((model, name.clone()));
            let entry = Entry { inst, model, function, name, interface, workgroup_size };
            let declaration = || {
                require!(is_new, "has the name and model of another");
                require!(!called.contains(&function), "needs a function that is never called");
                self.check_signature(&entry)?;
                self.check_modes_of(&entry)?;
                self.check_interface(&entry)
            };
            let check = || {
                inst.blame(declaration())?;
                let variables = self.check_reach(&entry, &reach)?;
                if is_for_vulkan { self.check_vulkan_entry(&entry, &variables) } else { Ok(()) }
            };
            faults.extend(check().err());
        }
    }

    /// The rules for which entry points a module has.
    fn check_presence(&self) -> Check {
        if self.features.has(Capability::GraphARM) {
            // The entry points of graphs come among the graphs.
            let has_one = self.all_instructions().any(|inst| inst.code() == op::GraphEntryPointARM);
            require!(has_one, "a module with capability GraphARM needs a graph entry point");
        } else if self.entry_points.is_empty() {
            self.features.need_for("a module without an entry point", &[Capability::Linkage])?;
        }
        let has = |models: [ExecutionModel; 2]| {
            self.entry_points.iter().any(|inst| inst.case(0).is_some_and(|it| models.contains(&it)))
        };
        require_by!(
            self,
            "MeshEXT-07102",
            !(has([TaskNV, MeshNV]) && has([TaskEXT, MeshEXT])),
            "a module cannot have both TaskNV or MeshNV, and TaskEXT or MeshEXT"
        );
        Ok(())
    }

    fn check_modes(&self, models: &HashMap<u32, Vec<ExecutionModel>>, faults: &mut Vec<Fault>) {
        for same in self.modes.chunk_by(|a, b| modes::identity(a) == modes::identity(b)) {
            let own = models.get(&same[0].word(0)).map_or(&[][..], |it| it);
            faults.extend(same[0].blame(self.check_mode(same[0], own)).err());
            if let (Some(second), Some(mode)) = (same.get(1), same[0].case::<ExecutionMode>(1)) {
                faults.extend(second.blame::<()>(Err(format!("{mode:?} is given twice"))).err());
            }
        }
    }

    /// Adds to each function's summary the instructions that exclude `FPFastMathDefault`.
    fn limit_fast_math(&self, summaries: &mut [Summary]) {
        if !self.features.has(Capability::FloatControls2) {
            return;
        }
        let fast = self.decorations.all(Decoration::FPFastMathMode);
        let fast = fast.filter(|it| it.value & FPFastMathMode::FAST.bits() != 0);
        for applied in fast.chain(self.decorations.all(Decoration::NoContraction)) {
            let offset = self.definition(applied.target).offset();
            let after = self.functions.partition_point(|words| words.start <= offset);
            if let Some(summary) = summaries[..after].last_mut() {
                summary.limits.push((Limit::NoFastMathDefault, offset));
            }
        }
    }

    fn check_signature(&self, entry: &Entry<'_>) -> Check {
        let (model, function) = (entry.model, entry.function);
        require!(self.source(function).code() == op::Function, "needs a function");
        let (result, parameters) = self.signature_of(function);
        let is_void = self.shape(result).code == op::TypeVoid;
        require_by!(self, "None-04633", is_void, "needs a function without a result");
        require_by!(
            self,
            "None-04633",
            model == Kernel || parameters.is_empty(),
            "of model {model:?} needs a function without arguments"
        );
        let is_linked = self.decorations.has(function, Decoration::LinkageAttributes);
        require!(!is_linked, "needs a function without linkage attributes");
        Ok(())
    }

    fn check_interface(&self, entry: &Entry<'_>) -> Check {
        use StorageClass::*;
        let mut listed = HashSet::new();
        for &variable in entry.interface {
            let name = || self.name_of(variable);
            require!(
                self.is_global_variable(variable),
                "lists {}, which is no global variable",
                name()
            );
            require!(
                self.must_be_listed(variable),
                "needs version v1.4 to list {}, which is not Input or Output",
                name()
            );
            let is_new = listed.insert(variable);
            require!(is_new || self.features.version() < Version::V1_4, "lists {} twice", name());
        }
        let in_class = |storage| self.listed_in(entry, storage);
        require!(in_class(TaskPayloadWorkgroupEXT).count() <= 1, "can list only one task payload");
        for storage in [Input, Output] {
            let pointees = in_class(storage).map(|variable| self.pointee_of(variable));
            let mut blocks =
                pointees.filter(|it| self.decorations.has_member(it.id, Decoration::BuiltIn));
            if let Some(first) = blocks.next() {
                let is_block = self.decorations.has(first.id, Decoration::Block);
                require_by!(
                    self,
                    "Location-04919",
                    is_block,
                    "needs Block on its struct of built-ins"
                );
                require!(
                    blocks.next().is_none(),
                    "can list only one {storage:?} block of built-ins"
                );
            }
        }
        self.check_workgroup_blocks(&Vec::from_iter(in_class(Workgroup)))
    }

    /// The rules for the `variables` of an interface that are in workgroup memory.
    fn check_workgroup_blocks(&self, variables: &[u32]) -> Check {
        let features = &self.features;
        let is_block =
            |&&it: &&u32| self.decorations.has(self.pointee_of(it).id, Decoration::Block);
        let blocks = variables.iter().filter(is_block).count();
        if blocks == 0 {
            return Ok(());
        }
        features
            .need_for("with a Workgroup block", &[Capability::WorkgroupMemoryExplicitLayoutKHR])?;
        if !features.has(Capability::UntypedPointersKHR) {
            require!(
                blocks == variables.len(),
                "needs all its Workgroup variables to be blocks, or none"
            );
            require!(
                blocks == 1
                    || variables.iter().all(|&it| self.decorations.has(it, Decoration::Aliased)),
                "with several Workgroup blocks needs each to be Aliased"
            );
        }
        Ok(())
    }

    /// The variables of an interface that are in `storage`.
    pub fn listed_in(&self, entry: &Entry<'_>, storage: StorageClass) -> impl Iterator<Item = u32> {
        entry.interface.iter().copied().filter(move |&it| self.shape(it).storage == Some(storage))
    }

    /// Checks the variables and instructions that an entry point reaches, and returns the variables.
    fn check_reach(&self, entry: &Entry<'_>, reach: &Reach) -> Result<Vec<u32>, Fault> {
        let (listed, mut variables) = (HashSet::<_>::from_iter(entry.interface), Vec::new());
        for used in reach.uses_of(self, entry.function) {
            match used {
                Use::Variable(variable) => {
                    if self.must_be_listed(variable) && !listed.contains(&variable) {
                        let name = self.name_of(variable);
                        return entry.inst.blame(Err(format!("needs {name} in its interface")));
                    }
                    let storage = self.shape(variable).storage.unwrap_or_default();
                    self.source(variable).blame(self.check_storage_use(storage, entry))?;
                    variables.push(variable);
                }
                Use::Limit(limit, offset) => {
                    self.at(offset).blame(self.check_limit(limit, entry))?
                }
                Use::Recursion(offset) if self.is_vulkan() => {
                    let message = format!("cannot be recursive, since {entry} reaches it");
                    return self.at(offset).blame(Err(self.cite("None-04634", message)));
                }
                Use::Recursion(_) => {}
            }
        }
        variables.sort_unstable();
        variables.dedup();
        Ok(variables)
    }

    /// Whether an entry point that uses `variable` has it in its interface.
    fn must_be_listed(&self, variable: u32) -> bool {
        self.features.version() >= Version::V1_4
            || matches!(
                self.shape(variable).storage,
                Some(StorageClass::Input | StorageClass::Output)
            )
    }
}
