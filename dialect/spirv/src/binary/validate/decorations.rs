//! Which ids and members are decorated, and what each decoration can be on.

use hashbrown::HashSet;
use tessir_engine::Enum;

use super::definition::Flag;
use super::index::Index;
use super::types::Shape;
use super::{Check, require};
use crate::Decoration::{self, *};
use crate::binary::words::Instruction;
use crate::grammar::{Category, Class, Kind};
use crate::{
    self as spirv, Capability, LinkageType, MemoryModel, StorageClass, Version, opcode as op,
};

/// Stands for the member where a decoration is on the id itself.
const WHOLE: u32 = u32::MAX;

/// One decoration of one id or member.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Applied {
    target: u32,
    decoration: Decoration,
    member: u32,
    /// The last word of the instruction.
    value: u32,
}

/// Every decoration of a module, sorted once all are added.
#[derive(Default)]
pub(super) struct Decorations {
    applied: Vec<Applied>,
    /// Each group, and an id and a member that it is applied to.
    groups: Vec<[u32; 3]>,
}

impl Applied {
    fn of(inst: Instruction<'_>) -> Option<Self> {
        let (member, decoration) = match inst.code() {
            op::Decorate | op::DecorateId | op::DecorateString => (WHOLE, inst.case(1)?),
            op::MemberDecorate | op::MemberDecorateString => (inst.word(1), inst.case(2)?),
            _ => return None,
        };
        Some(Self { target: inst.word(0), decoration, member, value: *inst.operands.last()? })
    }
}

impl Decorations {
    pub fn add(&mut self, inst: Instruction<'_>) {
        let (group, targets) = (inst.word(0), inst.words_from(1));
        match inst.code() {
            op::GroupDecorate => self.groups.extend(targets.iter().map(|&id| [group, id, WHOLE])),
            op::GroupMemberDecorate => {
                self.groups.extend(targets.chunks_exact(2).map(|pair| [group, pair[0], pair[1]]));
            }
            _ => self.applied.extend(Applied::of(inst)),
        }
    }

    pub fn finish(&mut self) {
        self.applied.sort_unstable();
        let mut inherited = Vec::new();
        for &[group, target, member] in &self.groups {
            let own = &self.applied[self.applied.partition_point(|it| it.target < group)..];
            let own = own.iter().take_while(|it| it.target == group);
            inherited.extend(own.map(|&it| Applied { target, member, ..it }));
        }
        self.applied.extend(inherited);
        self.applied.sort_unstable();
    }

    /// The uses of `decoration` on `target`, from `member` on. Those on the id itself are last.
    fn from(
        &self,
        target: u32,
        decoration: Decoration,
        member: u32,
    ) -> impl Iterator<Item = &Applied> {
        let first = Applied { target, decoration, member, value: 0 };
        let rest = self.applied[self.applied.partition_point(|it| *it < first)..].iter();
        rest.take_while(move |it| it.target == target && it.decoration == decoration)
    }

    fn count(&self, target: u32, decoration: Decoration, member: u32) -> usize {
        self.from(target, decoration, member).take(2).filter(|it| it.member == member).count()
    }

    pub fn has(&self, target: u32, decoration: Decoration) -> bool {
        self.count(target, decoration, WHOLE) > 0
    }

    /// The last operand of `decoration` on `target`.
    pub fn value(&self, target: u32, decoration: Decoration) -> Option<u32> {
        self.from(target, decoration, WHOLE).next().map(|it| it.value)
    }

    /// The ids that have `decoration`.
    pub fn targets(&self, decoration: Decoration) -> impl Iterator<Item = u32> {
        self.applied.iter().filter(move |it| it.decoration == decoration).map(|it| it.target)
    }

    /// Whether any id is decorated as this built-in.
    pub fn has_built_in(&self, built_in: spirv::BuiltIn) -> bool {
        self.applied.iter().any(|it| it.decoration == BuiltIn && it.value == built_in.bits())
    }

    /// How many members of a struct have `decoration`.
    pub fn members_with(&self, target: u32, decoration: Decoration) -> usize {
        let mut previous = WHOLE;
        let members = self.from(target, decoration, 0).filter(|it| it.member != WHOLE);
        members.filter(|it| std::mem::replace(&mut previous, it.member) != it.member).count()
    }
}

impl Index<'_> {
    pub fn is_block(&self, id: u32) -> bool {
        self.decorations.has(id, Block) || self.decorations.has(id, BufferBlock)
    }

    pub fn is_imported(&self, id: u32) -> bool {
        self.decorations.value(id, LinkageAttributes) == Some(LinkageType::Import.bits())
    }

    pub fn check_annotation(&self, inst: Instruction<'_>) -> Check {
        let Some(Applied { target, decoration, member, .. }) = Applied::of(inst) else {
            return Ok(());
        };
        let source = self.source(target);
        if source.code() == op::DecorationGroup {
            return Ok(());
        }
        let check = || {
            require!(
                !matches!(decoration, Coherent | Volatile)
                    || self.features.memory_model != Some(MemoryModel::Vulkan),
                "cannot be used with the Vulkan memory model"
            );
            let parameters =
                Kind::Decoration.enumerant(decoration.bits()).map_or(&[][..], |it| it.parameters);
            let takes_ids = parameters.iter().any(|it| it.kind.category() == Category::Id);
            require!(!takes_ids || inst.code() != op::Decorate, "takes ids, so needs OpDecorateId");
            self.check_company(target, decoration, member)?;
            if member == WHOLE {
                return self.check_target(source, target, decoration);
            }
            require!(source.code() == op::TypeStruct, "needs a struct");
            require!(
                (member as usize) < source.words_from(1).len(),
                "is on a member that does not exist"
            );
            require!(can_be_on_member(decoration), "cannot be on a member of a struct");
            Ok(())
        };
        check().map_err(|message| format!("{decoration:?} {message}"))
    }

    /// The rules about which decorations can be together.
    fn check_company(&self, target: u32, decoration: Decoration, member: u32) -> Check {
        let count = |decoration| self.decorations.count(target, decoration, member);
        let can_repeat = matches!(
            decoration,
            UserSemantic | FuncParamAttr | CacheControlLoadINTEL | CacheControlStoreINTEL
        );
        let may_be_inherited = !self.decorations.groups.is_empty();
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
                matches!(code, op::SpecConstant | op::SpecConstantTrue | op::SpecConstantFalse),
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
                if self.decorations.value(target, BuiltIn)
                    == Some(spirv::BuiltIn::WorkgroupSize.bits()) =>
            {
                (self.is_constant(target) || !self.features.has(Capability::Shader), "a constant")
            }
            BuiltIn => (is_variable, "a variable"),
            Component if is_variable => (
                matches!(shape.storage, Some(StorageClass::Input | StorageClass::Output)),
                "an input or an output",
            ),
            Uniform | UniformId => (self.definition(target).is(Flag::Value), "a value"),
            NonReadable | NonWritable if code == op::BufferPointerEXT => return Ok(()),
            NonReadable if is_object => (self.is_resource(shape), "a buffer or a storage image"),
            NonWritable if is_object => {
                let is_own = is_variable
                    && matches!(
                        shape.storage,
                        Some(StorageClass::Function | StorageClass::Private)
                    );
                (
                    self.is_resource(shape) || is_own && self.features.version >= Version::V1_4,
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
            || matches!(user.code(), op::FConvert | op::ExtInst)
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
            StorageClass::Uniform | StorageClass::StorageBuffer => self.is_block(pointee.id),
            StorageClass::PhysicalStorageBuffer => true,
            _ => pointee.code == op::TypeTensorARM || self.is_storage_image(pointee),
        }
    }

    /// Requires that a block in a buffer says where each of its parts is.
    pub fn check_layout(&self, storage: StorageClass, pointee: &Shape) -> Check {
        use StorageClass::{PushConstant, StorageBuffer, Uniform};
        let block = self.without_arrays(pointee.id).id;
        if !matches!(storage, Uniform | StorageBuffer | PushConstant) || !self.is_block(block) {
            return Ok(());
        }
        let (mut pending, mut seen) = (vec![(block, false)], HashSet::new());
        while let Some((id, is_in_array)) = pending.pop() {
            for (member, &ty) in (0..).zip(self.source(id).words_from(1)) {
                let has = |decoration| self.decorations.count(id, decoration, member) > 0;
                require!(has(Offset), "of a block needs an offset on each member");
                let inner = self.without_arrays(ty);
                let next = (inner.id, is_in_array || inner.id != ty);
                if inner.code == op::TypeStruct && seen.insert(next) {
                    pending.push(next);
                }
                // `spirv-val` looks for strides only in structs that are not in arrays.
                if is_in_array {
                    continue;
                }
                require!(
                    self.shape(ty).code != op::TypeArray || self.decorations.has(ty, ArrayStride),
                    "of a block needs a stride on each array"
                );
                require!(
                    inner.code != op::TypeMatrix
                        || has(MatrixStride) && (has(RowMajor) || has(ColMajor)),
                    "of a block needs MatrixStride, and RowMajor or ColMajor, on each matrix"
                );
            }
        }
        Ok(())
    }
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
