//! What rules ask about types, and the rules for declaring types and constants.

use std::ops::Deref;

use hashbrown::HashSet;
use tessir_engine::Enum;

use super::index::Index;
use super::{Check, require};
use crate::Capability::{self, *};
use crate::Extension::*;
use crate::binary::words::{Fault, Instruction};
use crate::typing;
use crate::{
    AddressingModel, Decoration, FPEncoding, Scope, StorageClass, Version, grammar, opcode as op,
};

/// A type, with what it is in this module.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    own: typing::Shape<u32>,
    /// Whether it is a pointer that has no address.
    pub is_logical_pointer: bool,
    /// Whether it holds 8- or 16-bit numbers that the module can store but not compute with.
    pub is_storage_only: bool,
    pub holds: Holds,
    /// How deeply structs nest in it.
    pub depth: u32,
}

/// What a type has in it at any depth, without following pointers.
#[derive(Clone, Copy, Default)]
pub(super) struct Holds(u16);

impl Holds {
    pub const INT8: Self = Self(1);
    pub const INT16: Self = Self(1 << 1);
    pub const FLOAT16: Self = Self(1 << 2);
    pub const BOOL: Self = Self(1 << 3);
    pub const RUNTIME_ARRAY: Self = Self(1 << 4);
    pub const COOPERATIVE_MATRIX: Self = Self(1 << 5);

    /// Logical pointers, by their storage class.
    pub const BUFFER_POINTER: Self = Self(1 << 6);
    pub const WORKGROUP_POINTER: Self = Self(1 << 7);
    pub const OTHER_POINTER: Self = Self(1 << 8);

    pub const MATRIX: Self = Self(1 << 9);

    pub fn has(self, part: Self) -> bool {
        self.0 & part.0 != 0
    }

    fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Each narrow number, and the capability to compute with it.
pub(super) const NARROW: [(Holds, Capability); 3] =
    [(Holds::INT8, Int8), (Holds::INT16, Int16), (Holds::FLOAT16, Float16)];

const STORAGE_8: &[Capability] =
    &[StorageBuffer8BitAccess, StoragePushConstant8, WorkgroupMemoryExplicitLayout8BitAccessKHR];
const STORAGE_16: &[Capability] = &[
    StorageBuffer16BitAccess,
    StoragePushConstant16,
    StorageInputOutput16,
    WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

impl Deref for Shape {
    type Target = typing::Shape<u32>;

    fn deref(&self) -> &Self::Target {
        &self.own
    }
}

impl Index<'_> {
    /// The shape of the type that `inst` declares.
    pub fn measure(&self, inst: Instruction<'_>) -> Shape {
        let mut shape = Shape { own: self.own_shape(inst), ..Shape::default() };
        let inner = self.shape(shape.element).holds;
        shape.is_logical_pointer = shape.is_pointer()
            && match self.features.addressing {
                AddressingModel::Physical32 | AddressingModel::Physical64 => false,
                _ => shape.storage != Some(StorageClass::PhysicalStorageBuffer),
            };
        shape.holds = match (shape.code, shape.width) {
            (op::TypeBool, _) => Holds::BOOL,
            (op::TypeInt, 8) => Holds::INT8,
            (op::TypeInt, 16) => Holds::INT16,
            (op::TypeFloat, 16) if !shape.is_encoded => Holds::FLOAT16,
            (op::TypeMatrix, _) => inner.and(Holds::MATRIX),
            (op::TypeRuntimeArray, _) => inner.and(Holds::RUNTIME_ARRAY),
            _ if shape.is_cooperative() => inner.and(Holds::COOPERATIVE_MATRIX),
            _ if shape.has_elements() => inner,
            _ if shape.is_logical_pointer => match shape.storage {
                Some(StorageClass::StorageBuffer) => Holds::BUFFER_POINTER,
                Some(StorageClass::Workgroup) => Holds::WORKGROUP_POINTER,
                _ => Holds::OTHER_POINTER,
            },
            _ => Holds::default(),
        };
        if shape.code == op::TypeStruct {
            let members = inst.words_from(1).iter().map(|&member| self.shape(member));
            shape.holds = members.clone().fold(shape.holds, |all, member| all.and(member.holds));
            shape.depth = 1 + members.map(|member| member.depth).max().unwrap_or_default();
        }
        shape.is_storage_only = self.features.has(Shader) && self.lacks_for(&shape).is_some();
        shape
    }

    fn own_shape(&self, inst: Instruction<'_>) -> typing::Shape<u32> {
        use typing::Shape;
        let (id, code, first) = (inst.word(0), inst.code(), inst.word(1));
        let scalar = Shape { element: 0, ..Shape::scalar(id, code, first) };
        let repeated =
            |count| Shape { element: first, ..self.shape(first).repeated(id, code, count) };
        match code {
            op::TypeBool => scalar,
            op::TypeInt => Shape { is_signed: inst.word(2) != 0, ..scalar },
            op::TypeFloat => Shape { is_encoded: inst.operands.len() > 2, ..scalar },
            op::TypeVector | op::TypeMatrix => repeated(inst.word(2)),
            op::TypeVectorIdEXT | op::TypeCooperativeMatrixKHR | op::TypeCooperativeMatrixNV => {
                repeated(0)
            }
            op::TypeArray
            | op::TypeRuntimeArray
            | op::TypeImage
            | op::TypeSampledImage
            | op::TypeTensorARM => Shape::holding(id, code, first),
            op::TypePointer | op::TypeUntypedPointerKHR | op::TypeForwardPointer => {
                Shape { storage: inst.case(1), ..Shape::holding(id, code, inst.word(2)) }
            }
            _ => Shape::holding(id, code, 0),
        }
    }

    /// A capability that the module needs to compute with a type, and lacks.
    fn lacks_for(&self, shape: &Shape) -> Option<Capability> {
        let held = NARROW.into_iter().filter(|&(number, _)| shape.holds.has(number));
        held.map(|(_, capability)| capability).find(|&capability| !self.features.has(capability))
    }

    /// Requires that values of a type can be more than loaded, stored and converted.
    pub fn check_computable(&self, shape: &Shape) -> Check {
        match shape.is_storage_only.then(|| self.lacks_for(shape)).flatten() {
            Some(capability) => self.features.need_for("of 8- or 16-bit numbers", &[capability]),
            None => Ok(()),
        }
    }

    /// The type that is left when arrays are taken off the type `id`.
    pub fn without_arrays(&self, id: u32) -> &Shape {
        let mut shape = self.shape(id);
        while matches!(shape.code, op::TypeArray | op::TypeRuntimeArray)
            && self.definition(shape.element).offset() < self.definition(shape.id).offset()
        {
            shape = self.shape(shape.element);
        }
        shape
    }

    pub fn check_type(&self, inst: Instruction<'_>) -> Check {
        let (shape, features) = (self.shape(inst.word(0)), &self.features);
        let element = self.shape(shape.element);
        match inst.code() {
            op::TypeInt | op::TypeFloat => self.check_number_type(inst, shape)?,
            op::TypeVector => match shape.count {
                2..=4 => {}
                _ if features.has(LongVectorEXT) => {}
                8 | 16 => features.need_for("of 8 or 16 components", &[Vector16])?,
                count => return Err(format!("cannot have {count} components")),
            },
            op::TypeMatrix => {
                let has_columns = element.code == op::TypeVector && shape.scalar == op::TypeFloat;
                require!(has_columns, "needs columns that are vectors of floats");
                require!((2..=4).contains(&shape.count), "needs 2, 3 or 4 columns");
            }
            op::TypeArray | op::TypeRuntimeArray => {
                require!(element.code != op::TypeVoid, "cannot have void elements");
                let is_strided_block = features.has(Shader)
                    && self.is_block(element.id)
                    && self.decorations.has(shape.id, Decoration::ArrayStride);
                require!(!is_strided_block, "of Block or BufferBlock structs cannot have a stride");
            }
            op::TypeStruct => self.check_struct(inst, shape)?,
            op::TypeFunction => {
                require!(inst.words_from(2).len() <= 255, "can have at most 255 parameters");
            }
            op::TypeForwardPointer => {
                require!(element.code == op::TypeStruct, "must point to a struct");
            }
            op::TypeImage | op::TypeSampledImage => self.check_image_type(inst)?,
            op::TypeCooperativeMatrixKHR => {
                let is_number = matches!(element.code, op::TypeInt | op::TypeFloat);
                require!(is_number, "needs elements that are integers or floats");
                let scope = self.constant(inst.word(2)).and_then(Scope::from_bits);
                require!(
                    matches!(scope, None | Some(Scope::Subgroup | Scope::Workgroup)),
                    "needs scope Subgroup or Workgroup"
                );
                if element.is_encoded && element.width == 16 {
                    features.need_for("of bf16", &[BFloat16CooperativeMatrixKHR])?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn check_number_type(&self, inst: Instruction<'_>, shape: &Shape) -> Check {
        let features = &self.features;
        let is_int = shape.code == op::TypeInt;

        let stores = |capabilities| features.need(capabilities).is_ok();
        let capability = match shape.width {
            16 if shape.is_encoded => {
                require!(inst.case(2) == Some(FPEncoding::BFloat16KHR), "has an 8-bit encoding");
                return Ok(());
            }
            8 if shape.is_encoded || is_int && stores(STORAGE_8) => return Ok(()),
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
                require!(
                    !(shape.is_signed && features.has(Kernel)),
                    "of 32 bits cannot be signed with capability Kernel"
                );
                return Ok(());
            }
            64 if is_int => Int64,
            64 => Float64,
            _ if is_int => ArbitraryPrecisionIntegersINTEL,
            width => return Err(format!("cannot have {width} bits")),
        };
        features.need(&[capability]).map_err(|cure| format!("of {} bits {cure}", shape.width))
    }

    fn check_struct(&self, inst: Instruction<'_>, shape: &Shape) -> Check {
        let members = inst.words_from(1);
        require!(members.len() <= 16383, "can have at most 16383 members");
        require!(shape.depth <= 255, "can nest at most 255 deep");
        let built_ins = self.decorations.members_with(shape.id, Decoration::BuiltIn);
        require!(
            [0, members.len()].contains(&built_ins),
            "needs BuiltIn on all members or on none"
        );
        for &member in members {
            require!(self.shape(member).code != op::TypeVoid, "cannot have a void member");
            require!(
                !(self.is_block(shape.id) && self.is_block(member)),
                "with Block or BufferBlock cannot hold another such struct"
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
        for shape in self.types().iter().filter(|shape| !can_repeat(shape)) {
            let inst = self.source(shape.id);
            if !seen.insert((inst.opcode, &inst.operands[1..])) {
                return Err(inst.fault("a type that is not an aggregate is declared twice"));
            }
        }
        Ok(())
    }

    /// The rules for constants, and for `OpUndef`.
    pub fn check_constant(&self, inst: Instruction<'_>) -> Check {
        let shape = self.shape(inst.word(0));
        self.check_computable(shape)?;
        match inst.code() {
            op::Undef => {
                require!(shape.code != op::TypeVoid, "cannot be void");
            }
            op::ConstantNull => {
                require!(
                    shape.storage != Some(StorageClass::PhysicalStorageBuffer),
                    "cannot be a PhysicalStorageBuffer pointer"
                );
            }
            op::ConstantComposite | op::SpecConstantComposite => self.check_constituents(inst)?,
            op::ConstantCompositeReplicateEXT | op::SpecConstantCompositeReplicateEXT
                if shape.code != op::TypeStruct =>
            {
                require!(
                    self.shape(inst.word(2)).id == shape.element,
                    "needs a value of its element type"
                );
            }
            op::SpecConstantOp => self.check_spec_operation(inst.word(2))?,
            _ => {}
        }
        Ok(())
    }

    fn check_constituents(&self, inst: Instruction<'_>) -> Check {
        let (shape, parts) = (self.shape(inst.word(0)), inst.words_from(2));
        let declaration = self.source(shape.id);
        let count = match shape.code {
            op::TypeVector | op::TypeMatrix => Some(shape.count),
            op::TypeArray => self.constant(declaration.word(2)),
            op::TypeStruct => Some(declaration.words_from(1).len() as u32),
            op::TypeCooperativeMatrixKHR => Some(1),
            _ => return Ok(()),
        };
        let count = count.map_or(parts.len(), |count| count as usize);
        require!(parts.len() == count, "needs {count} constituents, but has {}", parts.len());
        for (position, &part) in parts.iter().enumerate() {
            let is_struct = shape.code == op::TypeStruct;
            let expected = if is_struct { declaration.word(1 + position) } else { shape.element };
            require!(
                self.shape(part).id == expected,
                "has a constituent {position} of another type"
            );
        }
        Ok(())
    }

    fn check_spec_operation(&self, code: u32) -> Check {
        let features = &self.features;
        let capability = match code {
            op::QuantizeToF16 => Shader,
            op::UConvert
                if features.version < Version::V1_4
                    && !features.has_extension(SPV_AMD_gpu_shader_int16) =>
            {
                require!(
                    features.has(Kernel),
                    "of OpUConvert needs version v1.4, or capability Kernel"
                );
                return Ok(());
            }
            op::ConvertFToU..=op::ConvertUToF
            | op::ConvertPtrToU
            | op::ConvertUToPtr..=op::GenericCastToPtr
            | op::Bitcast
            | op::AccessChain..=op::PtrAccessChain
            | op::InBoundsPtrAccessChain
            | op::FNegate
            | op::FAdd
            | op::FSub
            | op::FMul
            | op::FDiv
            | op::FRem
            | op::FMod => Kernel,
            _ => return Ok(()),
        };
        let name = grammar::instruction(code).map_or("", |entry| entry.name);
        features.need(&[capability]).map_err(|cure| format!("of {name} {cure}"))
    }
}
