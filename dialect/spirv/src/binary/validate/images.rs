//! Image types, and what reading and writing each kind of image needs.

use tessir_engine::Enum;

use super::index::Index;
use super::types::Shape;
use super::{Check, require};
use crate::Capability::*;
use crate::binary::words::Instruction;
use crate::grammar::Kind;
use crate::typing::{Access, Types};
use crate::{Dim, ImageOperands, ImageSamplerUseInfo, Version, opcode as op};

impl Index<'_> {
    /// Whether `shape` is an image that may be used without a sampler.
    pub fn is_storage_image(&self, shape: &Shape) -> bool {
        let image = self.image(shape.id).filter(|_| shape.code == op::TypeImage);
        image.is_some_and(|image| image.sampler_use != ImageSamplerUseInfo::NeedSampler)
    }

    pub fn check_image_type(&self, inst: Instruction<'_>) -> Check {
        let image = self.image(inst.word(0)).ok_or("needs an image")?;
        let is_storage = image.sampler_use == ImageSamplerUseInfo::NoSampler;
        if inst.code() == op::TypeSampledImage {
            require!(!is_storage, "cannot hold a NoSampler image");
            require!(
                image.dim != Dim::Buffer || self.features.version < Version::V1_6,
                "of a Buffer image needs version v1.5 or earlier"
            );
            return Ok(());
        }
        let element = self.shape(image.element);
        require!(
            matches!(element.code, op::TypeVoid | op::TypeInt | op::TypeFloat),
            "needs texels of integers or floats"
        );
        if element.code == op::TypeInt && element.width == 64 {
            self.features.need_for("of 64-bit integers", &[Int64ImageEXT])?;
        }
        if image.dim == Dim::SubpassData {
            require!(
                is_storage && inst.word(7) == 0,
                "of SubpassData needs NoSampler and format Unknown"
            );
        } else if is_storage && image.is_multisampled && image.dim != Dim::TileImageDataEXT {
            self.features
                .need_for("that is MultiSampled and NoSampler", &[StorageImageMultisample])?;
        }
        Ok(())
    }

    pub fn check_image(&self, inst: Instruction<'_>) -> Check {
        let access = Access::of(inst.code());
        if !(op::ImageSampleImplicitLod..=op::ImageWrite).contains(&access.opcode) {
            return Ok(());
        }
        let first = if inst.code() == op::ImageWrite { 0 } else { 2 };
        let is_32_bits = |&id: &u32| self.shape(id).width == 32;
        require!(is_32_bits(&inst.word(first + 1)), "needs a coordinate of 32-bit numbers");

        let mask = first + access.mask();
        let operands = inst.case(mask).unwrap_or(ImageOperands::NONE);
        let mut arguments = inst.words_from(mask + 1).iter();
        for member in Kind::ImageOperands.enumerants(operands.bits()).flatten() {
            let fits = arguments.by_ref().take(member.parameters.len()).all(is_32_bits);
            require!(
                fits || member.value > ImageOperands::OFFSET.bits(),
                "needs 32-bit numbers for {}",
                member.name
            );
        }
        if operands.contains(ImageOperands::LOD) && access.is_storage() {
            self.features.need_for("with Lod", &[ImageReadWriteLodAMD, Kernel])?;
        }
        Ok(())
    }
}
