//! What rules ask about a type.

use crate::opcode as op;
use crate::{Dim, ImageSamplerUseInfo, StorageClass};

/// A type, with what it is made of already looked up. What does not apply to it is zero.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape<Id> {
    pub id: Id,
    /// The opcode that declares it.
    pub code: u32,
    /// The opcode of the scalar type, for a scalar, a vector or a matrix of any kind.
    pub scalar: u32,
    /// The scalar's bits.
    pub width: u32,
    pub is_signed: bool,
    /// Whether the scalar is a float in another encoding than IEEE 754.
    pub is_encoded: bool,
    /// The components of a vector or the columns of a matrix. For a scalar, one. It is zero if only
    /// specialization tells.
    pub count: u32,
    /// The type of the elements, or of the pointee.
    pub element: Id,
    pub storage: Option<StorageClass>,
}

impl<Id: Copy> Shape<Id> {
    /// The type that `code` declares from `element`, such as an array.
    pub fn holding(id: Id, code: u32, element: Id) -> Self {
        let (scalar, width, is_signed, is_encoded, count, storage) = Default::default();
        Self { id, code, scalar, width, is_signed, is_encoded, count, element, storage }
    }

    /// A boolean, an integer or a float.
    pub fn scalar(id: Id, code: u32, width: u32) -> Self {
        Self { scalar: code, width, count: 1, ..Self::holding(id, code, id) }
    }

    /// A vector or a matrix of `count` of these.
    pub fn repeated(self, id: Id, code: u32, count: u32) -> Self {
        Self { id, code, count, element: self.id, storage: None, ..self }
    }

    pub fn is_pointer(&self) -> bool {
        self.storage.is_some()
    }

    /// What a typed pointer points to.
    pub fn pointee(&self) -> Option<Id> {
        (self.is_pointer() && self.code != op::TypeUntypedPointerKHR).then_some(self.element)
    }

    pub fn is_vector(&self) -> bool {
        matches!(self.code, op::TypeVector | op::TypeVectorIdEXT)
    }

    pub fn is_cooperative(&self) -> bool {
        matches!(self.code, op::TypeCooperativeMatrixKHR | op::TypeCooperativeMatrixNV)
    }

    /// Whether it is a scalar or vector of integers without a sign, or a cooperative matrix of them.
    pub fn is_unsigned(&self) -> bool {
        self.scalar == op::TypeInt && !self.is_signed
    }

    /// Whether all its parts have the type [`element`](Self::element).
    pub fn has_elements(&self) -> bool {
        self.is_vector()
            || self.is_cooperative()
            || matches!(self.code, op::TypeMatrix | op::TypeArray | op::TypeRuntimeArray)
    }

    /// The element type of a vector or a cooperative matrix, and otherwise the type itself.
    pub fn component(&self) -> Id {
        if self.is_vector() || self.is_cooperative() { self.element } else { self.id }
    }
}

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy)]
pub(crate) struct Image<Id> {
    pub element: Id,
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub sampler_use: ImageSamplerUseInfo,
}
