//! Image types, and what reading and writing each kind of image needs of constants and of the module.

use tessir_engine::Enum;

use super::index::Index;
use super::limits::Limit;
use super::shapes::Shape;
use super::visit::Visit;
use super::{Check, require};
use crate::Capability::*;
use crate::binary::words::Instruction;
use crate::grammar::Kind;
use crate::typing::{Access, Types};
use crate::{Dim, ImageOperands, ImageSamplerUseInfo, StorageClass, Version, opcode as op};

/// The position of the image among the operands of the image instruction `code`.
pub(super) fn image_position(code: u32) -> usize {
    if code == op::ImageWrite { 0 } else { 2 }
}

/// The image operands of an instruction that gets at texels, and the position of their mask.
pub(super) fn image_operands(inst: Instruction<'_>, access: Access) -> (ImageOperands, usize) {
    let mask = image_position(inst.code()) + access.mask();
    (inst.case(mask).unwrap_or(ImageOperands::NONE), mask)
}

impl<'a> Index<'a> {
    /// Whether `shape` is an image that may be used without a sampler.
    pub fn is_storage_image(&self, shape: &Shape) -> bool {
        let image = self.image(shape.id).filter(|_| shape.code == op::TypeImage);
        image.is_some_and(|image| image.sampler_use != ImageSamplerUseInfo::NeedSampler)
    }

    /// The `OpTypeImage` of `id`, which is an image or a sampled image, or the type of one.
    pub fn image_type(&self, id: u32) -> Instruction<'a> {
        let shape = self.shape(id);
        self.source(if shape.code == op::TypeSampledImage { shape.element } else { shape.id })
    }

    /// The image type that `inst` gives a pointer to a texel of.
    pub fn image_of_texel(&self, inst: Instruction<'_>) -> u32 {
        if inst.code() == op::ImageTexelPointer {
            self.shape(inst.word(2)).element
        } else {
            inst.word(2)
        }
    }

    pub fn check_image_type(&self, inst: Instruction<'_>) -> Check {
        for (position, what, most) in
            [(3, "depth", 2), (4, "arrayed", 1), (5, "MS", 1), (6, "sampled", 2)]
        {
            require!(inst.word(position) <= most, "needs its {what} operand to be at most {most}");
        }
        let image = self.image(inst.word(0)).ok_or("needs an image")?;
        let is_storage = image.sampler_use == ImageSamplerUseInfo::NoSampler;
        let element = self.shape(image.element);
        require_by!(
            self,
            "OpTypeImage-04656",
            element.is_number() || element.code == op::TypeVoid,
            "needs texels of integers or floats"
        );
        if element.is_int(64) {
            self.features.need_for("of 64-bit integers", &[Int64ImageEXT])?;
        }
        if let dim @ (Dim::SubpassData | Dim::TileImageDataEXT) = image.dim {
            require!(
                is_storage && inst.word(7) == 0,
                "of {dim:?} needs NoSampler and format Unknown"
            );
            require!(
                dim == Dim::SubpassData
                    || element.is_number() && inst.word(3) == 0 && !image.is_arrayed,
                "of {dim:?} needs numbers, no depth and no layers"
            );
        } else if is_storage && image.is_multisampled {
            self.features
                .need_for("that is MultiSampled and NoSampler", &[StorageImageMultisample])?;
        }
        Ok(())
    }

    pub fn check_sampled_image_type(&self, element: &Shape) -> Check {
        let image = self.image(element.id).filter(|_| element.code == op::TypeImage);
        let image = image.ok_or("needs an image")?;
        let is_storage = image.sampler_use == ImageSamplerUseInfo::NoSampler;
        require_by!(self, "OpTypeImage-04657", !is_storage, "cannot hold a NoSampler image");
        require!(
            image.dim != Dim::Buffer || self.features.version() < Version::V1_6,
            "of a Buffer image needs version v1.5 or earlier"
        );
        Ok(())
    }

    pub fn check_image(&self, inst: Instruction<'_>, visit: &mut Visit) -> Check {
        let is_32_bits = |position| self.shape(inst.word(position)).width == 32;
        match inst.code() {
            op::Image => {
                let is_own = self.shape(inst.word(2)).element == inst.word(0);
                require!(is_own, "needs the image type that is sampled");
            }
            op::SampledImage => {
                let [sampled, image] = [0, 2].map(|position| self.image_type(inst.word(position)));
                require!(
                    sampled.words_from(6) == image.words_from(6),
                    "needs the image type that is sampled"
                );
            }
            op::ImageQuerySizeLod => {
                require!(is_32_bits(3), "needs a level of 32 bits");
            }
            op::ImageQueryLod => {
                require!(is_32_bits(3), "needs a coordinate of 32-bit numbers");
                if self.shape(inst.word(3)).scalar != op::TypeFloat {
                    self.features.need_for("with a coordinate of integers", &[Kernel])?;
                }
            }
            op::ImageSparseSampleProjImplicitLod..=op::ImageSparseSampleProjDrefExplicitLod => {
                return Err("is reserved".into());
            }
            code if Access::of(code).is_known() => {
                self.check_texel_access(inst, Access::of(code), visit)?
            }
            _ => {}
        }
        Ok(())
    }

    fn check_texel_access(
        &self,
        inst: Instruction<'_>,
        access: Access,
        visit: &mut Visit,
    ) -> Check {
        let first = image_position(inst.code());
        let is_32_bits = |&id: &u32| self.shape(id).width == 32;
        require!(is_32_bits(&inst.word(first + 1)), "needs a coordinate of 32-bit numbers");

        if self.image(inst.word(first)).is_some_and(|image| image.dim == Dim::SubpassData) {
            visit.limit(Limit::Fragment, inst);
        }

        let (operands, mask) = image_operands(inst, access);
        let mut arguments = inst.words_from(mask + 1);
        for member in Kind::ImageOperands.enumerants(operands.bits()).flatten() {
            let (name, own) = (member.name, arguments.split_off(..member.parameters.len()));
            let (own, operand) = (own.unwrap_or_default(), ImageOperands::from_bits(member.value));
            if let Some(ImageOperands::CONST_OFFSET | ImageOperands::CONST_OFFSETS) = operand {
                require!(own.iter().all(|&id| self.is_constant(id)), "needs a constant for {name}");
            }
            if !matches!(operand, Some(ImageOperands::CONST_OFFSETS | ImageOperands::OFFSETS)) {
                require!(own.iter().all(is_32_bits), "needs 32-bit numbers for {name}");
            }
        }
        if operands.contains(ImageOperands::LOD) && access.is_storage() {
            self.features.need_for("with Lod", &[ImageReadWriteLodAMD, Kernel])?;
        }
        if operands & (ImageOperands::LOD | ImageOperands::BIAS) != ImageOperands::NONE
            && access.gathers()
        {
            self.features.need_for("with Lod or Bias", &[ImageGatherBiasLodAMD])?;
        }
        Ok(())
    }

    pub fn check_texel_pointer(&self, inst: Instruction<'_>) -> Check {
        let (result, ty) = (self.shape(inst.word(0)), self.shape(self.image_of_texel(inst)));
        require!(
            result.storage == Some(StorageClass::Image),
            "needs a result in storage class Image"
        );
        let image = self.image(ty.id).filter(|_| ty.code == op::TypeImage);
        let image = image.ok_or("needs a pointer to an image")?;
        let is_texel = |pointee| self.shape(pointee).component() == image.element;
        require!(
            result.pointee().is_none_or(is_texel),
            "needs a pointer to the image's element type"
        );
        require!(
            !matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT),
            "cannot take a {:?} image",
            image.dim
        );
        require!(
            !image.is_arrayed || matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Cube),
            "cannot take an arrayed {:?} image",
            image.dim
        );
        let last = inst.operands.len() - 1;
        let (coordinate, needed) = (self.shape(inst.word(last - 1)), image.texel_coordinates());
        require!(
            coordinate.scalar == op::TypeInt
                && coordinate.width == 32
                && coordinate.count == needed,
            "needs a coordinate of {needed} 32-bit integers"
        );
        require!(
            image.is_multisampled || self.constant(inst.word(last)) == Some(0),
            "of an image that is not MultiSampled needs the constant 0 as its sample"
        );
        Ok(())
    }
}
