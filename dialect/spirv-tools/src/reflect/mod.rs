//! Reflection: what a host must know of a module to make a pipeline of it.

mod constants;
mod index;
mod model;
mod tables;
mod types;

use std::collections::BTreeMap;

use hashbrown::HashMap;
use tessir_dialect_spirv::binary::Fault;
use tessir_dialect_spirv::binary::words::Instruction;
use tessir_dialect_spirv::{
    BuiltIn, Decoration, Dim, ExecutionMode, ExecutionModel, StorageClass, opcode as op,
};
use tessir_engine::Enum;

use crate::operands::{Declarations, EntryPointOperands, Operands, string};
use crate::uses::Uses;
use constants::Constants;
use index::Index;
pub use model::*;
use types::Types;
pub(crate) use types::scalar;

/// The interface of `binary`. It is not validated, and only a fault in what is described is an error.
///
/// ```
/// use tessir_spirv_tools::reflect::DescriptorType;
/// use tessir_spirv_tools::{assemble, reflect};
///
/// let text = b"
///     OpDecorate %linear DescriptorSet 1
///     OpDecorate %linear Binding 2
///     %sampler = OpTypeSampler
///     %pointer = OpTypePointer UniformConstant %sampler
///     %linear = OpVariable %pointer UniformConstant";
/// let interface = reflect(&assemble(text, &Default::default())?)?;
/// assert_eq!(interface.resource(1, 2).unwrap().descriptor_type, DescriptorType::Sampler);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub fn reflect(binary: &[u32]) -> tessir_engine::Result<Reflection> {
    Reflection::read(binary).map_err(crate::error_of)
}

impl Reflection {
    /// Like [`reflect()`], with the position of a fault.
    pub fn read(binary: &[u32]) -> Result<Self, Fault> {
        read(binary)
    }
}

fn read(binary: &[u32]) -> Result<Reflection, Fault> {
    let index = &Index::read(binary)?;
    let globals = || index.globals.iter().copied();
    let known = &Declarations::among(binary, globals());
    let constants = &Constants::evaluate(binary, index, known);
    let mut reader =
        Reader { index, constants, types: Types::new(index, constants), users: HashMap::new() };
    let mut reflection = Reflection {
        entry_points: reader.entry_points(&Uses::of(binary, globals(), known))?,
        ..Reflection::default()
    };

    let mut sets = BTreeMap::<_, Vec<_>>::new();
    for &inst in &index.globals {
        match (inst.code(), storage_class(inst)) {
            (op::SpecConstant | op::SpecConstantTrue | op::SpecConstantFalse, _) => {
                reflection.specialization_constants.extend(reader.specialization_constant(inst)?);
            }
            (_, Some(StorageClass::PushConstant)) => {
                reflection.push_constants.push(reader.push_constants(inst)?);
            }
            (_, Some(storage)) if let Some(resource) = reader.resource(inst, storage)? => {
                let set = index.notes(inst.word(1)).get(Decoration::DescriptorSet);
                sets.entry(set.unwrap_or(0)).or_default().push(resource);
            }
            _ => {}
        }
    }
    for (set, mut resources) in sets {
        resources.sort_by_key(|resource| resource.binding);
        reflection.descriptor_sets.push(DescriptorSet { set, resources });
    }
    reflection.specialization_constants.sort_by_key(|constant| constant.id);
    reflection.structs = reader.types.into_structs()?;

    for range in &mut reflection.push_constants {
        if let Element::Struct(position) = range.ty.element {
            let block = &reflection.structs[position];
            range.offset = block.members.iter().filter_map(|it| it.offset).min().unwrap_or(0);
            range.size = block.size.map(|end| end - u64::from(range.offset));
        }
    }
    Ok(reflection)
}

/// That of `inst`, if it is a variable.
fn storage_class(inst: Instruction<'_>) -> Option<StorageClass> {
    match inst.code() {
        op::Variable | op::UntypedVariableKHR => StorageClass::from_bits(inst.word(2)),
        _ => None,
    }
}

struct Reader<'a> {
    index: &'a Index<'a>,
    constants: &'a Constants<'a>,
    types: Types<'a>,
    /// Those of each variable.
    users: HashMap<u32, Users>,
}

impl Reader<'_> {
    fn entry_points(&mut self, uses: &Uses) -> Result<Vec<EntryPoint>, Fault> {
        let (sizes, mut entry_points) = (self.workgroup_sizes()?, Vec::new());
        for &inst in self.index.globals.iter().filter(|inst| inst.code() == op::EntryPoint) {
            let operands = EntryPointOperands::of(inst);
            let Some(stage) = ExecutionModel::from_bits(operands.model) else {
                return Err(inst.fault("OpEntryPoint has an unknown execution model"));
            };
            self.index.definition(operands.function, inst)?;
            for (variable, _) in uses.variables(operands.function) {
                let users = self.users.entry(variable).or_default();
                users.entry_points.push(entry_points.len());
                if !users.stages.contains(&stage) {
                    users.stages.push(stage);
                }
            }
            let size = sizes.get(&None).or(sizes.get(&Some(operands.function)));
            entry_points.push(EntryPoint {
                name: string(operands.name),
                stage,
                workgroup_size: size.copied().filter(|_| operands.has_workgroups()),
                inputs: self.interface(inst, StorageClass::Input)?,
                outputs: self.interface(inst, StorageClass::Output)?,
            });
        }
        Ok(entry_points)
    }

    /// The size that each function states, and under `None` the built-in that overrides them.
    fn workgroup_sizes(&self) -> Result<HashMap<Option<u32>, [Count; 3]>, Fault> {
        let mut sizes = HashMap::new();
        for &inst in &self.index.globals {
            let sides = [2, 3, 4].map(|position| inst.word(position));
            let counts = || -> Result<_, Fault> {
                let [x, y, z] = sides.map(|id| self.index.definition(id, inst));
                Ok([x?, y?, z?].map(|constant| self.constants.count(constant)))
            };
            let built_in = || self.index.notes(inst.word(1)).slot().built_in;
            let (function, size) = match (inst.code(), ExecutionMode::from_bits(inst.word(1))) {
                (op::ExecutionMode, Some(ExecutionMode::LocalSize)) => {
                    (Some(inst.word(0)), sides.map(|side| Count::Fixed(side.into())))
                }
                (op::ExecutionModeId, Some(ExecutionMode::LocalSizeId)) => {
                    (Some(inst.word(0)), counts()?)
                }
                (op::ConstantComposite | op::SpecConstantComposite, _)
                    if built_in() == Some(BuiltIn::WorkgroupSize) =>
                {
                    (None, counts()?)
                }
                _ => continue,
            };
            sizes.insert(function, size);
        }
        Ok(sizes)
    }

    /// The variables in `storage` that `entry_point` lists.
    fn interface(
        &mut self,
        entry_point: Instruction<'_>,
        storage: StorageClass,
    ) -> Result<Vec<InterfaceVariable>, Fault> {
        let mut ids = EntryPointOperands::of(entry_point).interface.to_vec();
        ids.sort_unstable();
        ids.dedup();
        let mut variables = Vec::new();
        for id in ids {
            let (inst, notes) = (self.index.definition(id, entry_point)?, self.index.notes(id));
            if storage_class(inst) == Some(storage) {
                let (name, ty, slot) = (notes.name(), self.data_type(inst)?, notes.slot());
                variables.push(InterfaceVariable { name, ty, slot });
            }
        }
        variables
            .sort_by_key(|it| (it.slot.location.is_none(), it.slot.location, it.slot.component));
        Ok(variables)
    }

    /// The type of what `variable` holds.
    fn data_type(&mut self, variable: Instruction<'_>) -> Result<Type, Fault> {
        let pointer = self.index.definition(variable.word(0), variable)?;
        match (pointer.code(), variable.words_from(3)) {
            (op::TypePointer, _) => self.types.describe(pointer.word(2), pointer),
            (op::TypeUntypedPointerKHR, &[data, ..]) => self.types.describe(data, variable),
            (op::TypeUntypedPointerKHR, []) => {
                Ok(Type { element: Element::Opaque("Untyped"), arrays: Vec::new() })
            }
            _ => Err(variable.fault("OpVariable must have a pointer type")),
        }
    }

    /// What `variable` is, if it takes a descriptor.
    fn resource(
        &mut self,
        variable: Instruction<'_>,
        storage: StorageClass,
    ) -> Result<Option<Resource>, Fault> {
        use DescriptorType::*;

        let (index, id) = (self.index, variable.word(1));
        let notes = index.notes(id);
        let is_buffer = matches!(storage, StorageClass::Uniform | StorageClass::StorageBuffer);
        if !is_buffer && storage != StorageClass::UniformConstant {
            return Ok(None);
        }
        let ty = self.data_type(variable)?;
        let block = self.types.declaration(&ty);
        let descriptor_type = match (storage, block) {
            (StorageClass::StorageBuffer, _) => StorageBuffer,
            (_, Some(block)) if index.notes(block.word(0)).has(Decoration::BufferBlock) => {
                StorageBuffer
            }
            (StorageClass::Uniform, _) => UniformBuffer,
            _ if let Some(descriptor_type) = opaque_descriptor(ty.element) => descriptor_type,
            _ => return Ok(None),
        };
        let all_of_it_has = |decoration| {
            let all_members_have = |block: Instruction<'_>| {
                let mut members = 0..block.words_from(1).len().max(1);
                members.all(|member| index.member_notes(block.word(0), member).has(decoration))
            };
            notes.has(decoration) || block.is_some_and(all_members_have)
        };
        let is_storage =
            matches!(descriptor_type, StorageBuffer | StorageImage | StorageTexelBuffer | Tensor);
        Ok(Some(Resource {
            binding: notes.get(Decoration::Binding),
            name: notes.name(),
            descriptor_type,
            ty,
            is_readable: !all_of_it_has(Decoration::NonReadable),
            is_writable: is_storage && !all_of_it_has(Decoration::NonWritable),
            input_attachment_index: notes.get(Decoration::InputAttachmentIndex),
            users: self.users.remove(&id).unwrap_or_default(),
        }))
    }

    /// The block without its range, which takes the sizes of structs.
    fn push_constants(&mut self, variable: Instruction<'_>) -> Result<PushConstants, Fault> {
        Ok(PushConstants {
            name: self.index.notes(variable.word(1)).name(),
            ty: self.data_type(variable)?,
            offset: 0,
            size: None,
            users: self.users.remove(&variable.word(1)).unwrap_or_default(),
        })
    }

    fn specialization_constant(
        &self,
        inst: Instruction<'_>,
    ) -> Result<Option<SpecializationConstant>, Fault> {
        let notes = self.index.notes(inst.word(1));
        let Some(id) = notes.get(Decoration::SpecId) else { return Ok(None) };
        let ty = scalar(self.index.definition(inst.word(0), inst)?);
        let (Some(ty), Some(default)) = (ty, self.constants.get(inst.word(1))) else {
            return Err(inst.fault("OpSpecConstant must be a scalar of at most 64 bits"));
        };
        Ok(Some(SpecializationConstant { id, name: notes.name(), ty, default }))
    }
}

/// The descriptor of something that is not a block, if it has one.
fn opaque_descriptor(element: Element) -> Option<DescriptorType> {
    use DescriptorType::*;

    Some(match element {
        Element::Image(image) | Element::SampledImage(image) if image.dim == Dim::Buffer => {
            if image.is_storage { StorageTexelBuffer } else { UniformTexelBuffer }
        }
        Element::Image(image) if image.dim == Dim::SubpassData => InputAttachment,
        Element::Image(image) if image.is_storage => StorageImage,
        Element::Image(_) => SampledImage,
        Element::SampledImage(_) => CombinedImageSampler,
        Element::Opaque("Sampler") => Sampler,
        Element::Opaque("AccelerationStructureKHR") => AccelerationStructure,
        Element::Opaque("TensorARM") => Tensor,
        _ => return None,
    })
}
