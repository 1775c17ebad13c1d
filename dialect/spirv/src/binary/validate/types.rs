//! The rules for declaring types.

use hashbrown::HashSet;

use super::index::Index;
use super::shapes::{Holds, Shape, parts_of};
use super::{Check, require};
use crate::Capability::{self, *};
use crate::Extension::*;
use crate::binary::words::{Fault, Instruction};
use crate::{Decoration, FPEncoding, StorageClass, opcode as op};

const STORAGE_8: &[Capability] =
    &[StorageBuffer8BitAccess, StoragePushConstant8, WorkgroupMemoryExplicitLayout8BitAccessKHR];
const STORAGE_16: &[Capability] = &[
    StorageBuffer16BitAccess,
    StoragePushConstant16,
    StorageInputOutput16,
    WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

impl Index<'_> {
    pub fn check_type(&self, inst: Instruction<'_>) -> Check {
        let (shape, features) = (self.shape(inst.word(0)), &self.features);
        let element = self.shape(shape.element);
        require!(
            parts_of(inst).iter().all(|&part| self.shape(part).code != op::TypeFunction)
                || shape.is_pointer() && features.has(FunctionPointersINTEL),
            "cannot use the type of a function"
        );
        match inst.code() {
            op::TypeInt | op::TypeFloat => self.check_number_type(inst, shape)?,
            op::TypeVector => {
                require!(
                    element.is_scalar()
                        || element.is_pointer() && features.has(MaskedGatherScatterINTEL),
                    "needs components that are booleans, integers or floats"
                );
                match shape.count {
                    2..=4 => {}
                    1.. if features.has(LongVectorEXT) => {}
                    8 | 16 => features.need_for("of 8 or 16 components", &[Vector16])?,
                    count => {
                        return Err(
                            self.cite("None-12295", format!("cannot have {count} components"))
                        );
                    }
                }
            }
            op::TypeVectorIdEXT => {
                require!(
                    element.is_scalar(),
                    "needs components that are booleans, integers or floats"
                );
                self.check_size(inst.word(2), "count")?;
            }
            op::TypeMatrix => {
                let has_columns = element.code == op::TypeVector && shape.scalar == op::TypeFloat;
                require!(has_columns, "needs columns that are vectors of floats");
                require!((2..=4).contains(&shape.count), "needs 2, 3 or 4 columns");
            }
            op::TypeArray | op::TypeRuntimeArray => {
                require!(element.code != op::TypeVoid, "cannot have void elements");
                let is_strided_block = features.has(Shader)
                    && element.is_block
                    && self.decorations.has(shape.id, Decoration::ArrayStride);
                require!(!is_strided_block, "of Block or BufferBlock structs cannot have a stride");
                if shape.code == op::TypeArray {
                    self.check_size(inst.word(2), "length")?;
                }
            }
            op::TypeStruct => self.check_struct(shape)?,
            op::TypeFunction => {
                let parameters = inst.words_from(2);
                require!(parameters.len() <= 255, "can have at most 255 parameters");
                let is_void = |&ty: &u32| self.shape(ty).code == op::TypeVoid;
                require!(!parameters.iter().any(is_void), "cannot have a void parameter");
            }
            op::TypeForwardPointer => {
                require!(
                    shape.id == inst.word(0) && shape.is_pointer() && shape.storage == inst.case(1),
                    "needs a pointer type of its storage class"
                );
                require!(element.code == op::TypeStruct, "must point to a struct");
            }
            op::TypeBufferEXT => {
                require!(
                    matches!(
                        inst.case(1),
                        Some(StorageClass::Uniform | StorageClass::StorageBuffer)
                    ),
                    "needs storage class Uniform or StorageBuffer"
                );
            }
            op::TypeImage => self.check_image_type(inst)?,
            op::TypeSampledImage => self.check_sampled_image_type(element)?,
            op::TypeCooperativeMatrixKHR | op::TypeCooperativeMatrixNV => {
                self.check_cooperative_type(inst, element)?;
            }
            op::TypeTensorLayoutNV | op::TypeTensorViewNV => {
                self.check_tensor_addressing_type(inst)?
            }
            op::TypeTensorARM | op::TypeGraphARM => self.check_tensor_type(inst)?,
            _ => {}
        }
        Ok(())
    }

    /// Requires that `id`, which is `what` of a type, is a constant integer above zero.
    pub fn check_size(&self, id: u32, what: &str) -> Check {
        let is_integer = self.is_constant(id) && self.shape(id).code == op::TypeInt;
        require!(is_integer, "needs a {what} that is a constant integer");
        require!(self.integer(id).is_none_or(|it| it > 0), "needs a {what} of one or more");
        Ok(())
    }

    fn check_number_type(&self, inst: Instruction<'_>, shape: &Shape) -> Check {
        let features = &self.features;
        let is_int = shape.code == op::TypeInt;

        require!(!shape.is_encoded || shape.width <= 16, "of {} bits has no encoding", shape.width);

        let stores = |capabilities| features.has_any(capabilities);
        let capability = match shape.width {
            16 if shape.is_encoded => {
                require!(inst.case(2) == Some(FPEncoding::BFloat16KHR), "has an 8-bit encoding");
                return Ok(());
            }
            8 if shape.is_encoded => {
                require!(inst.case(2) != Some(FPEncoding::BFloat16KHR), "has a 16-bit encoding");
                return Ok(());
            }
            8 if is_int && stores(STORAGE_8) => return Ok(()),
            8 if is_int => Int8,
            16 if stores(STORAGE_16) => return Ok(()),
            16 if is_int && features.has_extension(SPV_AMD_gpu_shader_int16) => return Ok(()),
            16 if is_int => Int16,
            16 if features.has(Float16Buffer)
                || features.has_extension(SPV_AMD_gpu_shader_half_float)
                || features.has_extension(SPV_AMD_gpu_shader_half_float_fetch) =>
            {
                return Ok(());
            }
            16 => Float16,
            32 => {
                // As `spirv-val` does, this holds only the plainest integers to their signedness.
                require!(inst.word(2) <= 1, "needs a signedness of 0 or 1");
                require!(
                    !(shape.is_signed && features.has(Kernel)),
                    "of 32 bits cannot be signed with capability Kernel"
                );
                return Ok(());
            }
            64 if is_int => Int64,
            64 => Float64,
            4 if is_int && features.has(Int4TypeINTEL) => return Ok(()),
            1.. if is_int => ArbitraryPrecisionIntegersINTEL,
            width => return Err(format!("cannot have {width} bits")),
        };
        features.need(&[capability]).map_err(|cure| format!("of {} bits {cure}", shape.width))
    }

    fn check_struct(&self, shape: &Shape) -> Check {
        let members = self.members(shape);
        require!(members.len() <= 16383, "can have at most 16383 members");
        require!(shape.depth <= 255, "can nest at most 255 deep");
        let built_ins = self.decorations.members_with(shape.id, Decoration::BuiltIn);
        require!(
            [0, members.len()].contains(&built_ins),
            "needs BuiltIn on all members or on none"
        );
        for member in members.iter().map(|&member| self.shape(member)) {
            require!(member.code != op::TypeVoid, "cannot have a void member");
            require!(
                !(shape.is_block && member.holds.has(Holds::BLOCK)),
                "with Block or BufferBlock cannot hold another such struct"
            );
            require!(
                !self.decorations.has_member(member.id, Decoration::BuiltIn),
                "cannot hold a struct of built-ins"
            );
        }
        Ok(())
    }

    /// Only aggregates and pointers can be declared twice.
    pub fn check_unique_types(&self) -> Result<(), Fault> {
        let mut seen = HashSet::new();
        let can_repeat = |shape: &Shape| {
            shape.is_pointer()
                || matches!(shape.code, op::TypeArray | op::TypeRuntimeArray | op::TypeStruct)
                || shape.code == op::TypeNodePayloadArrayAMDX
                || self.features.has_extension(SPV_VALIDATOR_ignore_type_decl_unique)
        };
        for shape in self.shapes()[1..].iter().filter(|shape| !can_repeat(shape)) {
            let inst = self.source(shape.id);
            if !seen.insert((inst.opcode, inst.words_from(1))) {
                return Err(inst.fault("a type that is not an aggregate is declared twice"));
            }
        }
        Ok(())
    }
}
