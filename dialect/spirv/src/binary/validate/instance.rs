//! How the [rules for types](crate::typing) see words.

use super::Check;
use super::index::Index;
use crate::availability::{depends_on_types, of_instance};
use crate::binary::words::Instruction;
use crate::typing::{self, Image, Instance, Shape, Signature, Types};
use crate::{Capability, opcode as op};

impl Types for Index<'_> {
    type Id = u32;

    #[inline(always)]
    fn shape(&self, ty: u32) -> Shape<u32> {
        **Index::shape(self, ty)
    }

    fn length(&self, ty: u32) -> Option<u32> {
        match self.shape(ty) {
            shape if shape.code == op::TypeStruct => Some(self.members(shape).len() as u32),
            shape => self.array_length(shape),
        }
    }

    fn member(&self, ty: u32, index: u32) -> Option<u32> {
        self.members(self.shape(ty)).get(index as usize).copied()
    }

    fn image(&self, ty: u32) -> Option<Image<u32>> {
        let shape = self.shape(ty);
        let inst =
            self.source(if shape.code == op::TypeSampledImage { shape.element } else { shape.id });
        (inst.code() == op::TypeImage).then_some(Image {
            element: inst.word(1),
            dim: inst.case(2)?,
            is_arrayed: inst.word(4) != 0,
            is_multisampled: inst.word(5) != 0,
            sampler_use: inst.case(6)?,
        })
    }

    fn extent(&self, ty: u32) -> [Option<u32>; 2] {
        [3, 4].map(|position| self.constant(self.source(ty).word(position)))
    }
}

/// One instruction of a binary.
struct Words<'i, 'a> {
    index: &'i Index<'a>,
    opcode: u32,
    result: u32,
    inputs: &'i [u32],
}

impl<'a> Instance for Words<'_, 'a> {
    type Types = Index<'a>;

    const SEES_CONSTANTS: bool = true;

    fn types(&self) -> &Index<'a> {
        self.index
    }

    fn opcode(&self) -> u32 {
        self.opcode
    }

    #[inline(always)]
    fn result(&self) -> Shape<u32> {
        **self.index.shape(self.result)
    }

    fn len(&self) -> usize {
        self.inputs.len()
    }

    #[inline(always)]
    fn input(&self, position: usize) -> Shape<u32> {
        **self.index.shape(self.literal(position))
    }

    fn literal(&self, position: usize) -> u32 {
        self.inputs.get(position).copied().unwrap_or_default()
    }

    fn constant(&self, position: usize) -> Option<u32> {
        self.index.constant(self.literal(position))
    }
}

impl Index<'_> {
    /// Checks the types in `inst`, and what they need. It is the instruction `opcode`, whose inputs
    /// start at `first`.
    pub fn check_types(
        &self,
        opcode: u32,
        signature: Signature,
        inst: Instruction<'_>,
        first: usize,
    ) -> Check {
        let result = if first == 0 { 0 } else { inst.word(0) };
        let it = Words { index: self, opcode, result, inputs: inst.words_from(first) };
        typing::check(&it, signature)?;
        let is_float_atomic =
            matches!(opcode, op::AtomicFAddEXT | op::AtomicFMinEXT | op::AtomicFMaxEXT);
        if depends_on_types(opcode)
            && (!is_float_atomic || self.features.has(Capability::Shader))
            && let Some((why, requirement)) = of_instance(&it)
        {
            self.features.require(requirement).map_err(|cure| format!("{why} {cure}"))?;
        }
        Ok(())
    }
}
