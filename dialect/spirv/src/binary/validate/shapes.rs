//! What rules ask about a type, worked out once where it is declared.

use std::ops::{BitOr, Deref};

use super::index::Index;
use super::{Check, ValidateOptions};
use crate::Capability::{self, *};
use crate::binary::words::Instruction;
use crate::{AddressingModel, Decoration, StorageClass, opcode as op, typing};

/// A type, with what it is in this module.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    own: typing::Shape<u32>,
    /// Whether it is a pointer that has no address, and is held to the rules for those.
    pub is_logical_pointer: bool,
    /// Whether it holds 8- or 16-bit numbers that the module can store but not compute with.
    pub is_storage_only: bool,
    /// Whether it is a struct with `Block` or `BufferBlock`.
    pub is_block: bool,
    /// Whether its values are [particular](super::definition::Flag::Particular).
    pub is_particular: bool,
    pub holds: Holds,
    /// How deeply structs nest in it.
    pub depth: u32,
    /// The type that is left when arrays are taken off.
    innermost: u32,
    /// How many locations it takes in an interface, if [it can be in one](Holds::NO_LOCATION).
    pub locations: u32,
    /// The bytes of the widest number or address in it.
    pub widest: u32,
}

/// What a type has in it at any depth, without following pointers.
#[derive(Clone, Copy, Default)]
pub(super) struct Holds(u32);

impl Holds {
    pub const NOTHING: Self = Self(0);
    pub const INT8: Self = Self(1);
    pub const INT16: Self = Self(1 << 1);
    pub const FLOAT16: Self = Self(1 << 2);
    pub const BFLOAT16: Self = Self(1 << 3);
    pub const FLOAT8: Self = Self(1 << 4);
    pub const BOOL: Self = Self(1 << 5);
    pub const MATRIX: Self = Self(1 << 6);
    pub const RUNTIME_ARRAY: Self = Self(1 << 7);
    pub const COOPERATIVE_MATRIX: Self = Self(1 << 8);
    /// A vector of more than four components, or of a number that an id gives.
    pub const LONG_VECTOR: Self = Self(1 << 9);
    /// An image or a sampler.
    pub const HANDLE: Self = Self(1 << 10);
    /// Any other type that has no bits to look at.
    pub const OPAQUE: Self = Self(1 << 11);

    /// Logical pointers, by their storage class.
    pub const BUFFER_POINTER: Self = Self(1 << 12);
    pub const WORKGROUP_POINTER: Self = Self(1 << 13);
    pub const OTHER_POINTER: Self = Self(1 << 14);
    pub const PHYSICAL_POINTER: Self = Self(1 << 15);

    /// A block that is the type itself, or is in structs alone.
    pub const BLOCK: Self = Self(1 << 16);
    /// A block, an offset or a stride.
    pub const LAYOUT: Self = Self(1 << 17);
    /// A struct that has a location.
    pub const LOCATED_STRUCT: Self = Self(1 << 18);
    /// Something that takes no location.
    pub const NO_LOCATION: Self = Self(1 << 19);

    /// What a heap can hold.
    pub const DESCRIPTOR: Self = Self(1 << 20);

    /// Whether it has any of `parts`.
    pub fn has(self, parts: Self) -> bool {
        self.0 & parts.0 != 0
    }

    fn without(self, parts: Self) -> Self {
        Self(self.0 & !parts.0)
    }

    fn only_if(self, holds: bool) -> Self {
        if holds { self } else { Self::NOTHING }
    }
}

impl BitOr for Holds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Each narrow number, and the capability to compute with it.
pub(super) const NARROW: [(Holds, Capability); 3] =
    [(Holds::INT8, Int8), (Holds::INT16, Int16), (Holds::FLOAT16, Float16)];

impl Deref for Shape {
    type Target = typing::Shape<u32>;

    fn deref(&self) -> &Self::Target {
        &self.own
    }
}

impl Shape {
    pub fn is_array(&self) -> bool {
        matches!(self.code, op::TypeArray | op::TypeRuntimeArray)
    }

    pub fn is_descriptor(&self) -> bool {
        matches!(
            self.code,
            op::TypeImage
                ..=op::TypeSampledImage
                    | op::TypeBufferEXT
                    | op::TypeTensorARM
                    | op::TypeAccelerationStructureKHR
        )
    }

    /// Whether it is one integer of `width` bits.
    pub fn is_int(&self, width: u32) -> bool {
        self.code == op::TypeInt && self.width == width
    }

    /// Whether it is one integer or float.
    pub fn is_number(&self) -> bool {
        matches!(self.code, op::TypeInt | op::TypeFloat)
    }

    /// Whether it is one boolean, integer or float.
    pub fn is_scalar(&self) -> bool {
        self.is_number() || self.code == op::TypeBool
    }
}

/// The types that the declaration `inst` names.
pub(super) fn parts_of(inst: Instruction<'_>) -> &[u32] {
    match inst.code() {
        op::TypeStruct | op::TypeFunction => inst.words_from(1),
        op::TypePointer | op::TypeGraphARM => inst.words_from(2),
        op::TypeVector..=op::TypeImage
        | op::TypeSampledImage..=op::TypeRuntimeArray
        | op::TypeVectorIdEXT
        | op::TypeCooperativeMatrixKHR
        | op::TypeCooperativeMatrixNV
        | op::TypeTensorARM
        | op::TypeNodePayloadArrayAMDX
        | op::TypeVmeImageINTEL => inst.operands.get(1..2).unwrap_or_default(),
        _ => &[],
    }
}

impl Index<'_> {
    /// The shape of the type that `inst` declares.
    pub fn measure(&self, inst: Instruction<'_>) -> Shape {
        let own = self.own_shape(inst);
        let ValidateOptions { relax_logical_pointer, before_hlsl_legalization, .. } = self.options;
        let has_address = own.storage == Some(StorageClass::PhysicalStorageBuffer)
            || matches!(
                self.features.addressing,
                AddressingModel::Physical32 | AddressingModel::Physical64
            );
        let is_relaxed = relax_logical_pointer || before_hlsl_legalization;
        let has = |decoration| self.decorations.has(own.id, decoration);
        let mut shape = Shape {
            own,
            is_logical_pointer: own.is_pointer() && !has_address && !is_relaxed,
            is_block: own.code == op::TypeStruct
                && (has(Decoration::Block) || has(Decoration::BufferBlock)),
            is_particular: self.is_particular(&own),
            innermost: own.id,
            ..Shape::default()
        };
        shape.holds = self.own_holds(&shape) | Holds::DESCRIPTOR.only_if(shape.is_descriptor());
        if shape.code == op::TypeStruct {
            for member in inst.words_from(1).iter().map(|&member| self.shape(member)) {
                shape.holds = shape.holds | member.holds;
                shape.depth = shape.depth.max(member.depth);
                shape.widest = shape.widest.max(member.widest);
                shape.locations = shape.locations.saturating_add(member.locations);
            }
            shape.depth += 1;
        } else if shape.has_elements() {
            let element = self.shape(shape.element);
            shape.holds = shape.holds | element.holds.without(Holds::BLOCK);
            shape.widest = element.widest;
            shape.locations = element.locations.saturating_mul(match shape.code {
                op::TypeArray => self.constant(inst.word(2)).unwrap_or(1),
                op::TypeMatrix => shape.count,
                _ => 1 + u32::from(shape.width == 64 && shape.count > 2),
            });
            if shape.is_array() {
                shape.innermost = element.innermost;
            }
        } else {
            shape.locations = 1;
            shape.widest = if shape.is_pointer() { 8 } else { shape.width / 8 };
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
            op::TypeVectorIdEXT => repeated(self.constant(inst.word(2)).unwrap_or(0)),
            op::TypeCooperativeMatrixKHR | op::TypeCooperativeMatrixNV => repeated(0),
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

    /// What a type is itself, apart from its members and elements.
    fn own_holds(&self, shape: &Shape) -> Holds {
        let has = |decoration| self.decorations.has(shape.id, decoration);
        match (shape.code, shape.width) {
            (op::TypeBool, _) => Holds::BOOL | Holds::NO_LOCATION,
            (op::TypeInt, 8) => Holds::INT8,
            (op::TypeInt, 16) => Holds::INT16,
            (op::TypeFloat, 8) => Holds::FLOAT8,
            (op::TypeFloat, 16) if shape.is_encoded => Holds::BFLOAT16,
            (op::TypeFloat, 16) => Holds::FLOAT16,
            (op::TypeInt | op::TypeFloat, _) => Holds::NOTHING,
            (op::TypeVector, _) => Holds::LONG_VECTOR.only_if(shape.count > 4),
            (op::TypeVectorIdEXT, _) => Holds::LONG_VECTOR.only_if(!(1..=4).contains(&shape.count)),
            (op::TypeMatrix, _) => Holds::MATRIX,
            (op::TypeArray, _) => Holds::LAYOUT.only_if(has(Decoration::ArrayStride)),
            (op::TypeRuntimeArray, _) => {
                let layout = Holds::LAYOUT.only_if(has(Decoration::ArrayStride));
                Holds::RUNTIME_ARRAY | Holds::NO_LOCATION | layout
            }
            (op::TypeStruct, _) => {
                let is_on_member = |decoration| self.decorations.has_member(shape.id, decoration);
                let has_offsets =
                    is_on_member(Decoration::Offset) || is_on_member(Decoration::MatrixStride);
                let is_located = has(Decoration::Location) || is_on_member(Decoration::Location);
                Holds::BLOCK.only_if(shape.is_block)
                    | Holds::LAYOUT.only_if(shape.is_block || has_offsets)
                    | Holds::LOCATED_STRUCT.only_if(is_located)
            }
            (op::TypeImage | op::TypeSampler | op::TypeSampledImage, _) => {
                Holds::HANDLE | Holds::NO_LOCATION.only_if(!self.features.has(BindlessTextureNV))
            }
            _ if shape.storage == Some(StorageClass::PhysicalStorageBuffer) => {
                Holds::PHYSICAL_POINTER
            }
            _ => Holds::NO_LOCATION | self.other_holds(shape),
        }
    }

    fn other_holds(&self, shape: &Shape) -> Holds {
        match shape.storage {
            None if shape.is_cooperative() => Holds::COOPERATIVE_MATRIX,
            None => Holds::OPAQUE.only_if(matches!(
                shape.code,
                op::TypeOpaque | op::TypeEvent
                    ..=op::TypePipe
                        | op::TypePipeStorage
                        | op::TypeNamedBarrier
                        | op::TypeAccelerationStructureKHR
                        | op::TypeRayQueryKHR
                        | op::TypeHitObjectNV
                        | op::TypeHitObjectEXT
            )),
            _ if !shape.is_logical_pointer => Holds::NOTHING,
            Some(StorageClass::StorageBuffer) => Holds::BUFFER_POINTER,
            Some(StorageClass::Workgroup) => Holds::WORKGROUP_POINTER,
            Some(_) => Holds::OTHER_POINTER,
        }
    }

    /// Whether some rule asks where a value of this type is from, or which stage uses it.
    fn is_particular(&self, shape: &typing::Shape<u32>) -> bool {
        use StorageClass::*;
        match shape.storage {
            Some(HitAttributeKHR) => true,
            Some(Uniform | UniformConstant | Output) => self.is_vulkan(),
            _ => matches!(shape.code, op::TypeVoid | op::TypeSampledImage),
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
        self.shape(self.shape(id).innermost)
    }

    /// The element type of `shape` if it is an array, or else `shape`.
    pub fn without_array<'s>(&'s self, shape: &'s Shape) -> &'s Shape {
        if shape.is_array() { self.shape(shape.element) } else { shape }
    }

    /// The types of the members of `shape`, if it is a struct.
    pub fn members(&self, shape: &Shape) -> &[u32] {
        if shape.code == op::TypeStruct { self.source(shape.id).words_from(1) } else { &[] }
    }

    /// The length of `shape`, if it is an array whose length is known before specialization.
    pub fn array_length(&self, shape: &Shape) -> Option<u32> {
        let length = self.source(shape.id).word(2);
        if shape.code == op::TypeArray { self.constant(length) } else { None }
    }
}
