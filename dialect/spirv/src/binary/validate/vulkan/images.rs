//! Vulkan's rules for images.

use crate::Capability::{self, StorageImageReadWithoutFormat, StorageImageWriteWithoutFormat};
use crate::ImageFormat::{self, *};
use crate::ImageSamplerUseInfo::{NeedSampler, SamplerUnknown};
use crate::binary::validate::images::{image_operands, image_position};
use crate::binary::validate::index::Index;
use crate::binary::words::Instruction;
use crate::typing::{Access, Check, Image, Types};
use crate::{Dim, ImageOperands, opcode as op};

/// What a shader gets from the texels of a format: a kind of number, its bits, and whether it has
/// a sign if it is an integer.
fn texels_of(format: ImageFormat) -> Option<(u32, u32, bool)> {
    Some(match format {
        Unknown => return None,
        R64i | R64ui => (op::TypeInt, 64, format == R64i),
        _ if format >= Rgba32i => (op::TypeInt, 32, format <= R8i),
        _ => (op::TypeFloat, 32, false),
    })
}

impl Index<'_> {
    pub(super) fn check_vulkan_image(&self, inst: Instruction<'_>) -> Check {
        let code = inst.code();
        let id = match code {
            op::TypeImage => inst.word(0),
            op::ImageTexelPointer | op::UntypedImageTexelPointerEXT => self.image_of_texel(inst),
            _ => inst.word(image_position(code)),
        };
        let (Some(image), Some(format)) = (self.image(id), self.image_type(id).case(7)) else {
            return Ok(());
        };
        let has_sampler = image.sampler_use == NeedSampler;
        match code {
            op::TypeImage => self.check_vulkan_image_type(image, format)?,
            op::ImageTexelPointer | op::UntypedImageTexelPointerEXT => {
                let is_of_halves = matches!(format, Rg16f | Rgba16f)
                    && self.features.has(Capability::AtomicFloat16VectorNV);
                require_by!(
                    self,
                    "OpImageTexelPointer-04658",
                    matches!(format, R64i | R64ui | R32f | R32i | R32ui) || is_of_halves,
                    "needs format R64i, R64ui, R32f, R32i or R32ui"
                );
            }
            op::SampledImage => {
                require_by!(
                    self,
                    "OpTypeSampledImage-06671",
                    has_sampler,
                    "needs a NeedSampler image"
                );
            }
            op::ImageQuerySizeLod | op::ImageQueryLevels | op::ImageQueryLod => {
                require_by!(
                    self,
                    "OpImageQuerySizeLod-04659",
                    has_sampler,
                    "needs a NeedSampler image"
                );
            }
            _ if Access::of(code).is_known() => self.check_vulkan_access(inst, image, format)?,
            _ => {}
        }
        Ok(())
    }

    fn check_vulkan_image_type(&self, image: Image<u32>, format: ImageFormat) -> Check {
        let element = self.shape(image.element);
        require_by!(
            self,
            "OpTypeImage-04656",
            element.is_number() && element.width == 32 || element.is_int(64),
            "needs texels of 32-bit floats, or of 32- or 64-bit integers"
        );
        let is_known = image.sampler_use != SamplerUnknown;
        require_by!(self, "OpTypeImage-04657", is_known, "must say whether it has a sampler");
        let is_layered_subpass = image.dim == Dim::SubpassData && image.is_arrayed;
        require_by!(
            self,
            "OpTypeImage-06214",
            !is_layered_subpass,
            "of SubpassData cannot be arrayed"
        );
        require_by!(self, "OpTypeImage-09638", image.dim != Dim::Rect, "cannot be Rect");
        require_by!(
            self,
            "Image-04965",
            texels_of(format)
                .is_none_or(|(code, width, _)| (code, width) == (element.code, element.width)),
            "needs texels of the kind and the width that format {format:?} has"
        );
        Ok(())
    }

    fn check_vulkan_access(
        &self,
        inst: Instruction<'_>,
        image: Image<u32>,
        format: ImageFormat,
    ) -> Check {
        let access = Access::of(inst.code());
        let (operands, _) = image_operands(inst, access);
        if let Some((op::TypeInt, _, has_sign)) = texels_of(format) {
            let is_signed = operands.contains(ImageOperands::SIGN_EXTEND)
                || self.shape(image.element).is_signed
                    && !operands.contains(ImageOperands::ZERO_EXTEND);
            require_by!(
                self,
                "Image-04965",
                is_signed == has_sign,
                "needs texels with the signedness of format {format:?}"
            );
        }
        require_by!(
            self,
            "RuntimeSpirv-Offset-10213",
            !operands.contains(ImageOperands::OFFSET)
                || access.gathers()
                || self.options.allow_offset_texture_operand
                || self.options.before_hlsl_legalization,
            "with Offset needs the feature maintenance8, since it is no gather"
        );
        let compares = access.compares() || access.opcode == op::ImageDrefGather;
        require_by!(
            self,
            "OpImage-04777",
            !compares || image.dim != Dim::Dim3D,
            "cannot take a Dim3D image"
        );
        match access.opcode {
            op::ImageGather => {
                require_by!(
                    self,
                    "OpImageGather-04664",
                    self.is_constant(inst.word(4)),
                    "needs a constant component"
                );
            }
            op::ImageRead => {
                let result = self.shape(inst.word(0));
                let texel = self.members(result).get(1).map_or(result, |&ty| self.shape(ty));
                require_by!(
                    self,
                    "Result-04780",
                    texel.count == 4,
                    "needs a texel of four components"
                );
                if image.dim == Dim::SubpassData {
                    let is_here = self.is_zero_vector(inst.word(3));
                    require_by!(
                        self,
                        "SubpassData-04660",
                        is_here,
                        "of SubpassData needs the coordinate (0, 0)"
                    );
                } else if format == Unknown {
                    self.features
                        .need_for("of format Unknown", &[StorageImageReadWithoutFormat])?;
                }
            }
            op::ImageWrite if format == Unknown => {
                self.features.need_for("of format Unknown", &[StorageImageWriteWithoutFormat])?;
            }
            _ => {}
        }
        Ok(())
    }

    fn is_zero_vector(&self, id: u32) -> bool {
        let source = self.source(id);
        let is_constant = matches!(
            source.code(),
            op::ConstantNull | op::ConstantComposite | op::ConstantCompositeReplicateEXT
        );
        is_constant && source.words_from(2).iter().all(|&part| self.constant(part) == Some(0))
    }
}
