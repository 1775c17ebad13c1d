//! Image types, and what reading and writing each kind of image needs.

use tessir_engine::Enum;

use super::Check;
use super::index::Index;
use super::types::Shape;
use crate::Capability::*;
use crate::binary::words::Instruction;
use crate::grammar::Kind;
use crate::{Dim, ImageOperands, ImageSamplerUseInfo, Version, opcode as op};

/// The operands of an `OpTypeImage`.
struct Image {
    element: u32,
    dim: Dim,
    is_arrayed: bool,
    is_multisampled: bool,
    sampler_use: ImageSamplerUseInfo,
}

impl Index<'_> {
    /// The image of a type or a value that is an image or a sampled image.
    fn image(&self, id: u32) -> Option<Image> {
        let shape = self.shape(id);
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
        // Where the image and the mask of image operands are.
        let (position, mask) = match inst.code() {
            op::ImageWrite => (0, 3),
            op::ImageSampleImplicitLod
            | op::ImageSampleExplicitLod
            | op::ImageSampleProjImplicitLod
            | op::ImageSampleProjExplicitLod
            | op::ImageFetch
            | op::ImageRead => (2, 4),
            op::ImageSampleDrefImplicitLod..=op::ImageDrefGather => (2, 5),
            _ => return Ok(()),
        };
        let image = self.image(inst.word(position)).ok_or("needs an image")?;
        let is_access = matches!(inst.code(), op::ImageRead | op::ImageWrite);
        if is_access {
            self.check_storage_access(&image)?;
        }
        if inst.code() == op::ImageFetch {
            require!(
                image.sampler_use == ImageSamplerUseInfo::NeedSampler,
                "needs a NeedSampler image"
            );
            require!(image.dim != Dim::Cube, "cannot take a Cube");
        }
        require!(
            inst.code() != op::ImageWrite || image.dim != Dim::SubpassData,
            "cannot write SubpassData"
        );
        self.check_coordinate(inst, &image, inst.word(position + 1))?;

        let texel = self.shape(inst.word(if inst.code() == op::ImageWrite { 2 } else { 0 }));
        let component = if texel.code == op::TypeVector { texel.element } else { texel.id };
        require!(
            component == image.element || self.shape(image.element).code == op::TypeVoid,
            "needs a texel of the image's element type"
        );

        let operands = inst.case(mask).unwrap_or(ImageOperands::NONE);
        let has_sample = operands.contains(ImageOperands::SAMPLE);
        if is_access || inst.code() == op::ImageFetch {
            require!(
                has_sample == image.is_multisampled,
                "needs operand Sample exactly if its image is MultiSampled"
            );
        } else {
            require!(!image.is_multisampled, "cannot sample a MultiSampled image");
        }
        let members = Kind::ImageOperands.enumerants(operands.bits()).flatten();
        let mut arguments = inst.words_from(mask + 1).iter();
        for member in members {
            let is_32_bits = |&argument: &u32| self.shape(argument).width == 32;
            let fits = arguments.by_ref().take(member.parameters.len()).all(is_32_bits);
            require!(
                fits || member.value > ImageOperands::OFFSET.bits(),
                "needs 32-bit numbers for {}",
                member.name
            );
        }
        if operands.contains(ImageOperands::LOD) {
            let has_levels = matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube);
            require!(has_levels, "with Lod cannot take a {:?} image", image.dim);
            if is_access {
                self.features.need_for("with Lod", &[ImageReadWriteLodAMD, Kernel])?;
            }
        }
        Ok(())
    }

    fn check_storage_access(&self, image: &Image) -> Check {
        require!(
            image.sampler_use != ImageSamplerUseInfo::NeedSampler,
            "cannot take a NeedSampler image"
        );
        if image.sampler_use != ImageSamplerUseInfo::NoSampler {
            return Ok(());
        }
        let features = &self.features;
        match image.dim {
            Dim::Dim1D => features.need_for("of a Dim1D image", &[Image1D]),
            Dim::Rect => features.need_for("of a Rect image", &[ImageRect]),
            Dim::Buffer => features.need_for("of a Buffer image", &[ImageBuffer]),
            Dim::Cube if image.is_arrayed => {
                features.need_for("of an arrayed Cube", &[ImageCubeArray])
            }
            _ if image.is_arrayed && image.is_multisampled => {
                features.need_for("of an arrayed MultiSampled image", &[ImageMSArray])
            }
            _ => Ok(()),
        }
    }

    fn check_coordinate(&self, inst: Instruction<'_>, image: &Image, coordinate: u32) -> Check {
        let plane = match image.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        };
        let needed = match inst.code() {
            // A face of a cube is addressed as a layer.
            op::ImageRead | op::ImageWrite if image.dim == Dim::Cube => 3,
            op::ImageSampleProjImplicitLod..=op::ImageSampleProjDrefExplicitLod => plane + 1,
            _ => plane + u32::from(image.is_arrayed),
        };
        require!(self.shape(coordinate).width == 32, "needs a coordinate of 32-bit numbers");
        require!(
            self.shape(coordinate).count >= needed,
            "needs a coordinate of {needed} components"
        );
        Ok(())
    }
}
