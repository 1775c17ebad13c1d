//! Decorations, names and lines, and what each can be on.

use tessir_engine::Enum;

use super::decorations::{Applied, WHOLE};
use super::definition::Flag;
use super::index::Index;
use super::shapes::{Holds, Shape};
use super::{Check, require};
use crate::Decoration::{self, *};
use crate::binary::words::Instruction;
use crate::grammar::{Category, Class, Kind};
use crate::{self as spirv, Capability, LinkageType, StorageClass, Version, opcode as op};

impl Index<'_> {
    pub fn is_imported(&self, id: u32) -> bool {
        self.decorations.value(id, LinkageAttributes) == Some(LinkageType::Import.bits())
    }

    pub fn check_debug(&self, inst: Instruction<'_>) -> Check {
        match inst.code() {
            op::MemberName => self.check_member(inst.word(0), inst.word(1))?,
            op::Line => {
                require!(self.source(inst.word(0)).code() == op::String, "needs an OpString");
            }
            _ => {}
        }
        Ok(())
    }

    pub fn check_annotation(&self, inst: Instruction<'_>) -> Check {
        match Applied::of(inst) {
            Some(applied) => self
                .check_decoration(inst, applied)
                .map_err(|message| format!("{:?} {message}", applied.decoration)),
            None if inst.code() == op::DecorationGroup => Ok(()),
            None => self.check_group_use(inst),
        }
    }

    fn check_group_use(&self, inst: Instruction<'_>) -> Check {
        let is_group = |&id: &u32| self.source(id).code() == op::DecorationGroup;
        let targets = inst.words_from(1);
        require!(is_group(&inst.word(0)), "needs an OpDecorationGroup");
        if inst.code() == op::GroupDecorate {
            require!(!targets.iter().any(is_group), "cannot decorate a group");
            return Ok(());
        }
        targets.chunks_exact(2).try_for_each(|pair| self.check_member(pair[0], pair[1]))
    }

    fn check_member(&self, structure: u32, member: u32) -> Check {
        let source = self.source(structure);
        require!(source.code() == op::TypeStruct, "needs a struct");
        require!(
            (member as usize) < source.words_from(1).len(),
            "is on a member that does not exist"
        );
        Ok(())
    }

    fn check_decoration(&self, inst: Instruction<'_>, applied: Applied) -> Check {
        let Applied { target, decoration, member, value, .. } = applied;
        let parameters =
            Kind::Decoration.enumerant(decoration.bits()).map_or(&[][..], |it| it.parameters);
        let takes_ids = parameters.iter().any(|it| it.kind.category() == Category::Id);
        if matches!(inst.code(), op::DecorateId | op::MemberDecorateIdEXT) {
            require!(takes_ids, "takes no ids, so needs OpDecorate");
        } else {
            require!(!takes_ids, "takes ids, so needs OpDecorateId");
        }
        require!(
            !matches!(decoration, Coherent | Volatile) || !self.features.has_vulkan_memory_model(),
            "cannot be used with the Vulkan memory model"
        );
        require!(
            !takes_ids
                || self.definition(value).offset() < self.definition(target).offset()
                || self.source(target).code() == op::DecorationGroup,
            "needs its operand to be defined before its target"
        );
        match decoration {
            FPFastMathMode => check_fast_math(value)?,
            ArrayStrideIdEXT | OffsetIdEXT => {
                require!(self.shape(value).is_int(32), "needs a 32-bit integer");
            }
            _ => {}
        }
        if matches!(inst.code(), op::Decorate | op::DecorateId | op::DecorateString) {
            let source = self.source(target);
            if source.code() == op::DecorationGroup {
                return Ok(());
            }
            self.check_company(target, decoration, WHOLE)?;
            return self.check_target(source, target, decoration);
        }
        self.check_company(target, decoration, member)?;
        self.check_member(target, member)?;
        require!(can_be_on_member(decoration), "cannot be on a member of a struct");
        Ok(())
    }

    /// The rules about which decorations can be together.
    fn check_company(&self, target: u32, decoration: Decoration, member: u32) -> Check {
        let count = |decoration| self.decorations.count(target, decoration, member);
        let can_repeat = matches!(
            decoration,
            UserSemantic
                | UserTypeGOOGLE
                | ArrayStrideIdEXT
                | FuncParamAttr
                | CacheControlLoadINTEL
                | CacheControlStoreINTEL
        );
        let may_be_inherited = self.decorations.has_groups();
        require!(can_repeat || may_be_inherited || count(decoration) < 2, "is given twice");
        let rival = match decoration {
            Block => BufferBlock,
            RowMajor => ColMajor,
            Restrict => Aliased,
            RestrictPointer => AliasedPointer,
            FPFastMathMode => NoContraction,
            _ => return Ok(()),
        };
        require!(count(rival) == 0, "cannot be together with {rival:?}");
        Ok(())
    }

    fn check_target(&self, source: Instruction<'_>, target: u32, decoration: Decoration) -> Check {
        let (code, shape) = (source.code(), self.shape(target));
        let is_variable = matches!(code, op::Variable | op::UntypedVariableKHR);
        let is_object = is_variable
            || shape.is_pointer()
                && matches!(
                    code,
                    op::FunctionParameter | op::RawAccessChainNV | op::BufferPointerEXT
                );
        let (fits, what) = match decoration {
            RowMajor | ColMajor | MatrixStride => (false, "a member of a struct"),
            SpecId => (
                matches!(code, op::SpecConstantTrue..=op::SpecConstant | op::SpecConstantDataKHR),
                "a scalar specialization constant",
            ),
            Block | BufferBlock | GLSLShared | GLSLPacked | CPacked => {
                (code == op::TypeStruct, "a struct")
            }
            ArrayStride => (
                matches!(
                    code,
                    op::TypeArray
                        | op::TypeRuntimeArray
                        | op::TypePointer
                        | op::TypeUntypedPointerKHR
                ),
                "an array or a pointer type",
            ),
            BuiltIn
                if self.decorations.built_in(target) == Some(spirv::BuiltIn::WorkgroupSize)
                    && (self.features.has(Capability::Shader) || !is_variable) =>
            {
                (self.is_constant(target), "a constant")
            }
            ArrayStrideIdEXT => (
                shape.is_array() && shape.id == target && shape.holds.has(Holds::DESCRIPTOR),
                "an array of descriptors",
            ),
            BuiltIn => (is_variable, "a variable"),
            Component if is_variable => (
                matches!(shape.storage, Some(StorageClass::Input | StorageClass::Output)),
                "an input or an output",
            ),
            Uniform | UniformId => {
                (self.definition(target).is(Flag::Value) && shape.code != op::TypeVoid, "a value")
            }
            NonReadable | NonWritable if code == op::BufferPointerEXT => return Ok(()),
            NonReadable if is_object => (self.is_resource(shape), "a buffer or a storage image"),
            NonWritable if is_object => {
                let is_own = is_variable
                    && matches!(
                        shape.storage,
                        Some(StorageClass::Function | StorageClass::Private)
                    );
                (
                    self.is_resource(shape) || is_own && self.features.version() >= Version::V1_4,
                    "a buffer, a storage image, or from v1.4 a Private or Function variable",
                )
            }
            NoPerspective | Flat | Patch | Centroid | Sample | Restrict | Aliased | Volatile
            | Coherent | NonWritable | NonReadable | XfbBuffer | XfbStride | Component | Stream
            | RestrictPointer | AliasedPointer | PerPrimitiveEXT => {
                (is_object, "a variable or a pointer parameter")
            }
            Invariant | Constant | Location | Index | Binding | DescriptorSet
            | InputAttachmentIndex => (is_variable, "a variable"),
            NoSignedWrap | NoUnsignedWrap => (
                matches!(
                    code,
                    op::IAdd
                        | op::ISub
                        | op::IMul
                        | op::ShiftLeftLogical
                        | op::SNegate
                        | op::ExtInst
                ),
                "an integer addition, subtraction, multiplication, negation or left shift",
            ),
            FPRoundingMode if self.features.has(Capability::Shader) => {
                (code == op::FConvert, "OpFConvert")
            }
            FPRoundingMode => (
                matches!(
                    code,
                    op::ConvertFToU..=op::ConvertUToF | op::FConvert | op::SpecConstantOp
                ) || source.entry().class == Class::Other,
                "a conversion to or from floats",
            ),
            RelaxedPrecision => {
                (source.entry().class != Class::TypeDeclaration, "a value or a member")
            }
            _ => return Ok(()),
        };
        require!(fits, "can only be on {what}");
        Ok(())
    }

    /// In a shader, `FPRoundingMode` says how a value is narrowed on its way to a buffer.
    pub fn check_rounded_value(&self, user: Instruction<'_>, value: u32) -> Check {
        use StorageClass::*;
        if !self.decorations.has(value, FPRoundingMode)
            || !self.features.has(Capability::Shader)
            || user.code() == op::FConvert
        {
            return Ok(());
        }
        let storage = self.shape(user.word(0)).storage.filter(|_| user.code() == op::Store);
        require!(
            self.shape(value).width == 16
                && matches!(
                    storage,
                    Some(
                        StorageBuffer
                            | PhysicalStorageBuffer
                            | Uniform
                            | PushConstant
                            | Input
                            | Output
                    )
                ),
            "takes a value with FPRoundingMode, which a shader can only store as 16 bits in a buffer or an output"
        );
        Ok(())
    }

    /// Whether `pointer` can be to a buffer, a storage image or a tensor.
    fn is_resource(&self, pointer: &Shape) -> bool {
        let pointee = self.without_arrays(pointer.element);
        match pointer.storage.unwrap_or_default() {
            _ if pointer.code != op::TypePointer => true,
            StorageClass::Uniform | StorageClass::StorageBuffer => pointee.is_block,
            StorageClass::PhysicalStorageBuffer => true,
            _ => pointee.code == op::TypeTensorARM || self.is_storage_image(pointee),
        }
    }
}

/// The rule for the members of an `FPFastMathMode`.
pub(super) fn check_fast_math(bits: u32) -> Check {
    use spirv::FPFastMathMode as Mode;
    let mode = Mode::from_bits(bits).ok_or("has an unknown fast-math mode")?;
    let implied = Mode::ALLOW_CONTRACT_FAST_INTEL | Mode::ALLOW_REASSOC_INTEL;
    require!(
        !mode.contains(Mode::ALLOW_TRANSFORM) || mode.contains(implied),
        "with AllowTransform needs AllowContract and AllowReassoc"
    );
    Ok(())
}

fn can_be_on_member(decoration: Decoration) -> bool {
    !matches!(
        decoration,
        SpecId
            | Block
            | BufferBlock
            | ArrayStride
            | GLSLShared
            | GLSLPacked
            | CPacked
            | Aliased
            | Constant
            | Uniform
            | UniformId
            | SaturatedConversion
            | Index
            | Binding
            | DescriptorSet
            | FuncParamAttr
            | FPRoundingMode
            | FPFastMathMode
            | LinkageAttributes
            | NoContraction
            | InputAttachmentIndex
            | Alignment
            | MaxByteOffset
            | AlignmentId
            | MaxByteOffsetId
            | NoSignedWrap
            | NoUnsignedWrap
            | NonUniform
            | RestrictPointer
            | AliasedPointer
            | CounterBuffer
    )
}
