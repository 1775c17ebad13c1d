//! What types need.

use hashbrown::HashSet;
use smallvec::SmallVec;
use tessir_engine::{Context, Type};

use super::ops::{of_arguments, of_instruction};
use super::{Requirement, of_enum};
use crate::Capability::{self, *};
use crate::Extension::*;
use crate::StorageClass;
use crate::instructions::GrammarType;
use crate::types::{
    CompositeType, CooperativeMatrixType, ImageType, MatrixType, PointerType, RuntimeArrayType,
    SampledImageType, StructType, TensorArmType, as_vector, is_scalar,
};

/// A type is visited before its parts, and finished after them.
enum Step {
    Visit(Type, Option<StorageClass>),
    Finish(Type),
}

/// Gives `need` what `ty` requires as the type of a value, or of memory in `storage`.
///
/// Memory can ask less than a value does: a buffer can hold `f16` without `Float16`.
pub fn of_type(
    cx: &Context,
    ty: Type,
    storage: Option<StorageClass>,
    need: &mut dyn FnMut(Requirement),
) {
    if is_scalar(ty, cx) {
        return of_scalar(cx, ty, storage, need);
    }
    let mut steps = SmallVec::<[Step; 8]>::new();
    let mut seen = HashSet::new();
    steps.push(Step::Visit(ty, storage));
    while let Some(step) = steps.pop() {
        let (ty, storage) = match step {
            Step::Visit(ty, storage) => (ty, storage),
            Step::Finish(ty) => {
                of_container(cx, ty, need);
                continue;
            }
        };
        if is_scalar(ty, cx) {
            of_scalar(cx, ty, storage, need);
        } else if let Some(structure) = StructType::of(cx, ty) {
            if seen.insert((ty, storage)) {
                steps.extend(structure.members().rev().map(|member| Step::Visit(member, storage)));
            }
        } else if let Some(element) =
            CompositeType::of(cx, ty).and_then(CompositeType::uniform_element)
            && GrammarType::of(cx, ty).is_none()
        {
            steps.extend([Step::Finish(ty), Step::Visit(element, storage)]);
        } else if let Some(pointer) = PointerType::of(cx, ty) {
            let storage = Some(pointer.storage_class());
            steps.extend([Step::Finish(ty), Step::Visit(pointer.pointee(), storage)]);
        } else if let Some(image) =
            ImageType::of(cx, ty).or_else(|| Some(SampledImageType::of(cx, ty)?.image()))
        {
            of_enum(image.dim, need);
            of_enum(image.format, need);
            steps.push(Step::Visit(image.element, storage));
        } else if let Some(it) = GrammarType::of(cx, ty).filter(|_| seen.insert((ty, storage))) {
            of_instruction(it.instruction().opcode, need);
            of_arguments(cx, it.instruction(), it.arguments().iter().copied(), need);
            let parts = it.arguments().iter().filter_map(|argument| argument.as_type(cx));
            steps.extend(parts.map(|part| Step::Visit(part, storage)));
        }
    }
}

/// What a type requires apart from its parts.
fn of_container(cx: &Context, ty: Type, need: &mut dyn FnMut(Requirement)) {
    if let Some((count, _)) = as_vector(ty, cx) {
        if count > 4 {
            need(Requirement::Capability(&[Vector16]));
        }
    } else if let Some(pointer) = PointerType::of(cx, ty) {
        of_enum(pointer.storage_class(), need);
    } else if RuntimeArrayType::of(cx, ty).is_some() {
        need(Requirement::Capability(&[Shader]));
    } else if MatrixType::of(cx, ty).is_some() {
        need(Requirement::Capability(&[Matrix]));
    } else if CooperativeMatrixType::of(cx, ty).is_some() {
        need(Requirement::Extension(&[SPV_KHR_cooperative_matrix]));
        need(Requirement::Capability(&[CooperativeMatrixKHR]));
    } else if TensorArmType::of(cx, ty).is_some() {
        need(Requirement::Extension(&[SPV_ARM_tensors]));
        need(Requirement::Capability(&[TensorsARM]));
    }
}

fn of_scalar(
    cx: &Context,
    ty: Type,
    storage: Option<StorageClass>,
    need: &mut dyn FnMut(Requirement),
) {
    let width = ty.width(cx).unwrap_or_default();
    if ty == Type::BF16 {
        need(Requirement::Extension(&[SPV_KHR_bfloat16]));
    }
    if let Some(capability) = storage.and_then(|storage| storing(width, storage)) {
        need(Requirement::Extension(if width == 8 {
            &[SPV_KHR_8bit_storage]
        } else {
            &[SPV_KHR_16bit_storage]
        }));
        return need(Requirement::Capability(capability));
    }
    need(Requirement::Capability(match width {
        8 => &[Int8],
        16 if ty == Type::BF16 => &[BFloat16TypeKHR],
        16 if ty == Type::F16 => &[Float16],
        16 => &[Int16],
        64 if ty == Type::F64 => &[Float64],
        64 => &[Int64],
        _ => return,
    }));
}

/// The capability to keep numbers of `width` bits in `storage` without computing with them.
pub(crate) fn storing(width: u32, storage: StorageClass) -> Option<&'static [Capability]> {
    Some(match (width, storage) {
        (8, StorageClass::StorageBuffer) => &[StorageBuffer8BitAccess],
        (8, StorageClass::Uniform) => &[UniformAndStorageBuffer8BitAccess],
        (8, StorageClass::PushConstant) => &[StoragePushConstant8],
        (16, StorageClass::StorageBuffer) => &[StorageBuffer16BitAccess],
        (16, StorageClass::Uniform) => &[StorageUniform16],
        (16, StorageClass::PushConstant) => &[StoragePushConstant16],
        (16, StorageClass::Input | StorageClass::Output) => &[StorageInputOutput16],
        _ => return None,
    })
}
