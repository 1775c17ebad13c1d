//! The values of constants, and the rules for declaring them.

use super::definition::Flag;
use super::index::Index;
use super::shapes::{Holds, Shape};
use super::{Check, require};
use crate::Capability::*;
use crate::Extension::SPV_AMD_gpu_shader_int16;
use crate::binary::words::Instruction;
use crate::typing::signature;
use crate::{Version, grammar, opcode as op};

/// Whether `OpSpecConstantOp` can do the operation `code`.
pub(super) fn is_spec_operation(code: u32) -> bool {
    matches!(
        code,
        op::AccessChain..=op::PtrAccessChain
            | op::InBoundsPtrAccessChain
            | op::VectorShuffle
            | op::CompositeExtract
            | op::CompositeInsert
            | op::ConvertFToU..=op::ConvertPtrToU
            | op::ConvertUToPtr..=op::GenericCastToPtr
            | op::Bitcast
            | op::SNegate..=op::FMod
            | op::LogicalEqual..=op::SLessThanEqual
            | op::ShiftRightLogical..=op::Not
            | op::CooperativeMatrixLengthKHR
            | op::CooperativeMatrixLengthNV
            | op::UntypedAccessChainKHR
            | op::UntypedInBoundsAccessChainKHR
            | op::UntypedPtrAccessChainKHR
            | op::UntypedInBoundsPtrAccessChainKHR
    )
}

impl Index<'_> {
    /// Whether `id` is a constant or a specialization constant.
    pub fn is_constant(&self, id: u32) -> bool {
        self.definition(id).is(Flag::Constant)
    }

    /// The low word of an integer that is known before specialization.
    pub fn constant(&self, id: u32) -> Option<u32> {
        self.integer(id).map(|it| it as u32)
    }

    /// An integer that is known before specialization. One of over 63 bits stays at the largest.
    pub fn integer(&self, id: u32) -> Option<i64> {
        let (source, shape) = (self.source(id), self.shape(id));
        if !matches!(source.code(), op::Constant | op::ConstantNull) || shape.code != op::TypeInt {
            return None;
        }
        let bits = u64::from(source.word(3)) << 32 | u64::from(source.word(2));
        Some(match (shape.is_signed, shape.width) {
            (true, ..=32) => source.word(2).cast_signed().into(),
            (true, _) => bits.cast_signed(),
            (false, _) => bits.try_into().unwrap_or(i64::MAX),
        })
    }

    /// The rules for constants, and for `OpUndef`.
    pub fn check_constant(&self, inst: Instruction<'_>) -> Check {
        if !inst.entry().has_type {
            return Ok(());
        }
        let shape = self.shape(inst.word(0));
        self.check_computable(shape)?;
        match inst.code() {
            op::Undef | op::PoisonKHR => {
                require!(shape.code != op::TypeVoid, "cannot be void");
            }
            op::ConstantTrue | op::ConstantFalse | op::SpecConstantTrue | op::SpecConstantFalse => {
                require!(shape.code == op::TypeBool, "needs the type of a boolean");
            }
            op::ConstantSampler => {
                require!(shape.code == op::TypeSampler, "needs the type of a sampler");
            }
            op::ConstantNull => check_nullable(shape)?,
            op::ConstantComposite | op::SpecConstantComposite => {
                self.check_constituents(inst)?;
                self.check_constancy(inst, inst.code() == op::SpecConstantComposite)?;
            }
            op::ConstantCompositeReplicateEXT | op::SpecConstantCompositeReplicateEXT => {
                self.check_replica(inst)?;
                self.check_constancy(inst, inst.code() == op::SpecConstantCompositeReplicateEXT)?;
            }
            op::ConstantSizeOfEXT => {
                require!(shape.is_int(32) || shape.is_int(64), "needs a result of 32 or 64 bits");
                require!(
                    self.shape(inst.word(2)).is_descriptor(),
                    "needs the type of a descriptor"
                );
            }
            op::ConstantDataKHR | op::SpecConstantDataKHR => {
                let element = self.shape(shape.element);
                let is_of_integers = shape.code == op::TypeArray && element.code == op::TypeInt;
                require!(is_of_integers, "needs the type of an array of integers");
                let words = |length| (u64::from(length) * u64::from(element.width)).div_ceil(32);
                let found = inst.words_from(2).len() as u64;
                let needed = self.array_length(shape).map_or(found, words);
                require!(found == needed, "needs {needed} words of data, but has {found}");
            }
            op::SpecConstantOp => {
                let code = inst.word(2);
                self.check_spec_operation(code)?;
                let name = grammar::instruction(code).map_or("", |entry| entry.name);
                self.check_types(code, signature(code), inst, 3)
                    .map_err(|why| format!("of {name} {why}"))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Requires that the constituents are constants, which only `can_be_special` ones specialize.
    fn check_constancy(&self, inst: Instruction<'_>, can_be_special: bool) -> Check {
        for &part in inst.words_from(2) {
            let entry = self.source(part).entry();
            require!(
                self.is_constant(part) || matches!(entry.opcode, op::Undef | op::PoisonKHR),
                "needs %{part} to be a constant or undefined"
            );
            require!(
                can_be_special || !entry.name.starts_with("OpSpec"),
                "cannot hold %{part}, which is a specialization constant"
            );
        }
        Ok(())
    }

    fn check_constituents(&self, inst: Instruction<'_>) -> Check {
        let (shape, parts) = (self.shape(inst.word(0)), inst.words_from(2));
        let members = self.members(shape);
        let count = match shape.code {
            op::TypeTensorARM => return Ok(()),
            op::TypeStruct => Some(members.len() as u32),
            op::TypeArray => self.array_length(shape),
            _ if shape.is_cooperative() => Some(1),
            _ if shape.is_vector() || shape.code == op::TypeMatrix => {
                Some(shape.count).filter(|&count| count != 0)
            }
            _ => return Err("needs the type of a composite".into()),
        };
        let count = count.map_or(parts.len(), |count| count as usize);
        require!(parts.len() == count, "needs {count} constituents, but has {}", parts.len());
        for (position, &part) in parts.iter().enumerate() {
            let expected = members.get(position).unwrap_or(&shape.element);
            require!(
                self.shape(part).id == *expected,
                "has a constituent {position} of another type"
            );
        }
        Ok(())
    }

    /// The rules for a composite that repeats one value.
    pub fn check_replica(&self, inst: Instruction<'_>) -> Check {
        let (shape, value) = (self.shape(inst.word(0)), self.shape(inst.word(2)).id);
        let fits = match shape.code {
            op::TypeStruct => self.members(shape).iter().all(|&member| member == value),
            op::TypeTensorARM => shape.element == value,
            _ => shape.has_elements() && shape.element == value,
        };
        require!(fits, "needs a composite, and a value of its element type");
        Ok(())
    }

    fn check_spec_operation(&self, code: u32) -> Check {
        let features = &self.features;
        let capability = match code {
            op::QuantizeToF16 => Shader,
            op::UConvert
                if features.version() < Version::V1_4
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

fn check_nullable(shape: &Shape) -> Check {
    require!(
        !shape.holds.has(Holds::PHYSICAL_POINTER),
        "cannot be a PhysicalStorageBuffer pointer"
    );
    let has_null = match shape.code {
        op::TypeVoid | op::TypeOpaque | op::TypePipe => false,
        op::TypeEvent..=op::TypeQueue => true,
        _ => !shape.holds.has(Holds::HANDLE | Holds::OPAQUE | Holds::RUNTIME_ARRAY),
    };
    require!(has_null, "needs a type that has a null value");
    Ok(())
}
