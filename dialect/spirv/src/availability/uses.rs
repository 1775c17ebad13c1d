//! What an instruction needs for the types that it is used with.

use super::Requirement;
use crate::Capability::{self, *};
use crate::typing::{Access, Image, Instance, Types};
use crate::{Dim, ImageSamplerUseInfo, Version, opcode as op};

/// Whether [`of_instance`] can give anything for the instruction with this opcode.
pub(crate) fn depends_on_types(opcode: u32) -> bool {
    matches!(
        opcode,
        op::Select
            | op::Dot
            | op::SDot..=op::SUDotAccSat
            | op::AtomicLoad..=op::AtomicXor
            | op::AtomicFAddEXT
            | op::AtomicFMinEXT
            | op::AtomicFMaxEXT
            | op::ImageRead
            | op::ImageWrite
            | op::ImageSparseRead
    )
}

/// What `it` requires beyond its instruction and its types themselves, with a phrase for why.
pub(crate) fn of_instance(it: &impl Instance) -> Option<(&'static str, Requirement)> {
    let (result, first) = (it.result(), it.input(0));
    let (why, capabilities): (_, &[_]) = match it.opcode() {
        op::Select
            if matches!(result.code, op::TypeImage | op::TypeSampler | op::TypeSampledImage) =>
        {
            ("of an image or a sampler", &[BindlessTextureNV])
        }
        op::Select
            if !result.is_pointer() && result.code != result.scalar && !first.is_vector() =>
        {
            return Some((
                "of composites by a scalar condition",
                Requirement::Since(Version::V1_4),
            ));
        }
        op::Dot if result.is_encoded => ("of bf16", &[BFloat16DotProductKHR]),
        op::SDot..=op::SUDotAccSat => match (first.count, first.width) {
            (1, _) => ("of packed bytes", &[DotProductInput4x8BitPacked]),
            (4, 8) => ("of four bytes", &[DotProductInput4x8Bit, DotProductInputAll]),
            _ => ("of these vectors", &[DotProductInputAll]),
        },
        op::AtomicLoad..=op::AtomicXor => {
            let pointee = it.types().shape(first.pointee()?);
            if (pointee.code, pointee.width) != (op::TypeInt, 64) {
                return None;
            }
            ("of 64 bits", &[Int64Atomics])
        }
        op::AtomicFAddEXT if !result.is_vector() => match result.width {
            16 => ("of 16 bits", &[AtomicFloat16AddEXT]),
            32 => ("of 32 bits", &[AtomicFloat32AddEXT]),
            _ => ("of 64 bits", &[AtomicFloat64AddEXT]),
        },
        op::AtomicFMinEXT | op::AtomicFMaxEXT if !result.is_vector() => match result.width {
            16 => ("of 16 bits", &[AtomicFloat16MinMaxEXT]),
            32 => ("of 32 bits", &[AtomicFloat32MinMaxEXT]),
            _ => ("of 64 bits", &[AtomicFloat64MinMaxEXT]),
        },
        opcode if Access::of(opcode).is_storage() => of_storage_image(it.types().image(first.id)?)?,
        _ => return None,
    };
    Some((why, Requirement::Capability(capabilities)))
}

fn of_storage_image<Id>(image: Image<Id>) -> Option<(&'static str, &'static [Capability])> {
    Some(match image.dim {
        _ if image.sampler_use != ImageSamplerUseInfo::NoSampler => return None,
        Dim::Dim1D => ("of a Dim1D image", &[Image1D]),
        Dim::Rect => ("of a Rect image", &[ImageRect]),
        Dim::Buffer => ("of a Buffer image", &[ImageBuffer]),
        Dim::Cube if image.is_arrayed => ("of an arrayed Cube", &[ImageCubeArray]),
        _ if image.is_arrayed && image.is_multisampled => {
            ("of an arrayed MultiSampled image", &[ImageMSArray])
        }
        _ => return None,
    })
}
