//! Ops that read, write, sample and measure images.

use tessir_engine::constraints::EnumAttr;
use tessir_engine::{Context, Outline, Result, Trait, Type, define_ops};

use super::fields::{case, verify_that};
use super::image_operands::{Access, IMAGE_OPERANDS, check_image_operands};
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::types::{ImageType, SampledImageType};
use crate::{Dim, ImageArrayedInfo, ImageOperands, ImageSamplerUseInfo, ImageSamplingInfo, opcode};

const IS_GATHERABLE: Trait = Trait::OutlineHolds(
    "the Dim operand of the underlying image must be Dim2D or Cube or Rect",
    |op| matches!(image(op).dim, Dim::Dim2D | Dim::Cube | Dim::Rect),
);
const IS_NOT_CUBE: Trait =
    Trait::OutlineHolds("the Dim operand of the underlying image must not be Cube", |op| {
        image(op).dim != Dim::Cube
    });
const IS_NOT_SUBPASS_DATA: Trait =
    Trait::OutlineHolds("the Dim operand of the underlying image must not be SubpassData", |op| {
        image(op).dim != Dim::SubpassData
    });
const IS_SINGLE_SAMPLED: Trait = Trait::OutlineHolds(
    "the MS operand of the underlying image type must be SingleSampled",
    |op| image(op).sampling == ImageSamplingInfo::SingleSampled,
);
const NEEDS_SAMPLER: Trait =
    Trait::OutlineHolds("the sampled operand of the underlying image must be NeedSampler", |op| {
        image(op).sampler_use == ImageSamplerUseInfo::NeedSampler
    });
const NEEDS_NO_SAMPLER: Trait = Trait::OutlineHolds(
    "the sampled operand of the underlying image must be SamplerUnknown or NoSampler",
    |op| image(op).sampler_use != ImageSamplerUseInfo::NeedSampler,
);
const GIVES_TEXEL: Trait =
    Trait::OutlineHolds("the result component type must match the image sampled type", |op| {
        is_texel(op, "result")
    });

/// The result's type is `map` of that of the sampled image.
const fn result_from_image(map: fn(Type, &Context) -> Type) -> Trait {
    let summary = "type of 'result' matches image type of 'sampled_image'";
    Trait::TypeFrom { summary, from: "sampled_image", to: "result", map }
}

define_ops! {
    pub(super) const OPS;

    /// Combines an image with the sampler that it is to be read through.
    pub struct SampledImage = "spirv.SampledImage" {
        operands: { image: IMAGE, sampler: SAMPLER },
        results: { result: SAMPLED_IMAGE },
        format: "operands attr-dict `:` type($image) `,` type($sampler) `->` type($result)",
        traits: [INSTRUCTION, NoEffects],
        opcode: opcode::SampledImage,
        verify_outline: verify_sampled_image,
    }

    /// The image of a sampled image.
    pub struct Image = "spirv.Image" {
        operands: { sampled_image: SAMPLED_IMAGE },
        inferred_results: { result: IMAGE },
        format: "$sampled_image attr-dict `:` type($sampled_image)",
        traits: [INSTRUCTION, Pure, result_from_image(|ty, cx| image_in(cx, ty).map_or(ty, ImageType::ty))],
        opcode: opcode::Image,
    }

    /// The size of an image in each dimension, and then its number of layers if it has any.
    pub struct ImageQuerySize = "spirv.ImageQuerySize" {
        operands: { image: IMAGE },
        results: { result: INTEGER_LIKE },
        format: "$image attr-dict `:` type($image) `->` type($result)",
        traits: [INSTRUCTION, Pure],
        opcode: opcode::ImageQuerySize,
        verify_outline: verify_query_size,
    }

    /// Reads a texel of a storage image.
    pub struct ImageRead = "spirv.ImageRead" {
        operands: { image: IMAGE, coordinate: FLOAT_OR_INTEGER_LIKE, operand_arguments: Variadic<SPIRV_TYPE> },
        results: { result: FLOAT_OR_INTEGER_LIKE },
        options: { image_operands: EnumAttr<ImageOperands> },
        format: "$image `,` $coordinate custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($image) `,` type($coordinate) (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [INSTRUCTION, NEEDS_NO_SAMPLER, GIVES_TEXEL],
        opcode: opcode::ImageRead,
        directives: [IMAGE_OPERANDS],
        verify_outline: |op| check_image_operands(op, Access::Storage),
    }

    /// Writes a texel of a storage image.
    pub struct ImageWrite = "spirv.ImageWrite" {
        operands: {
            image: IMAGE,
            coordinate: FLOAT_OR_INTEGER_LIKE,
            texel: FLOAT_OR_INTEGER_LIKE,
            operand_arguments: Variadic<SPIRV_TYPE>,
        },
        options: { image_operands: EnumAttr<ImageOperands> },
        format: "$image `,` $coordinate `,` $texel custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($image) `,` type($coordinate) `,` type($texel) (`,` type($operand_arguments)^)?",
        traits: [
            INSTRUCTION,
            NEEDS_NO_SAMPLER,
            IS_NOT_SUBPASS_DATA,
            OutlineHolds("the texel component type must match the image sampled type", |op| {
                is_texel(op, "texel")
            }),
        ],
        opcode: opcode::ImageWrite,
        directives: [IMAGE_OPERANDS],
        verify_outline: |op| check_image_operands(op, Access::Storage),
    }

    /// Reads one texel of a sampled image's image, without filtering.
    pub struct ImageFetch = "spirv.ImageFetch" {
        operands: { image: IMAGE, coordinate: INTEGER_LIKE, operand_arguments: Variadic<SPIRV_TYPE> },
        results: { result: FLOAT_OR_INTEGER_VEC4 },
        options: { image_operands: EnumAttr<ImageOperands> },
        format: "$image `,` $coordinate custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($image) `,` type($coordinate) (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [INSTRUCTION, Reads(""), IS_NOT_CUBE, NEEDS_SAMPLER, GIVES_TEXEL],
        opcode: opcode::ImageFetch,
        directives: [IMAGE_OPERANDS],
        verify_outline: |op| check_image_operands(op, Access::Fetch),
    }

    /// Samples an image at the level of detail that the neighbouring invocations imply.
    pub struct ImageSampleImplicitLod = "spirv.ImageSampleImplicitLod" {
        operands: { sampled_image: SAMPLED_IMAGE, coordinate: FLOAT_LIKE, operand_arguments: Variadic<SPIRV_TYPE> },
        results: { result: INTEGER_OR_FLOAT_VEC4 },
        options: { image_operands: EnumAttr<ImageOperands> },
        format: "$sampled_image `,` $coordinate custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($sampled_image) `,` type($coordinate) (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [INSTRUCTION, Convergent, Reads(""), IS_SINGLE_SAMPLED, GIVES_TEXEL],
        opcode: opcode::ImageSampleImplicitLod,
        directives: [IMAGE_OPERANDS],
        verify_outline: |op| check_image_operands(op, Access::Implicit),
    }

    /// Samples an image at the level of detail that its `Lod` or `Grad` operand gives.
    pub struct ImageSampleExplicitLod = "spirv.ImageSampleExplicitLod" {
        operands: { sampled_image: SAMPLED_IMAGE, coordinate: FLOAT_OR_INTEGER_LIKE, operand_arguments: Variadic<SPIRV_TYPE> },
        results: { result: INTEGER_OR_FLOAT_VEC4 },
        attributes: { image_operands: EnumAttr<ImageOperands> },
        format: "$sampled_image `,` $coordinate custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($sampled_image) `,` type($coordinate) (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [INSTRUCTION, Reads(""), IS_SINGLE_SAMPLED, GIVES_TEXEL, OutlineHolds("either Lod or Grad image operands must be present", has_level)],
        opcode: opcode::ImageSampleExplicitLod,
        directives: [IMAGE_OPERANDS],
        verify_outline: |op| check_image_operands(op, Access::Explicit),
    }

    /// Compares `dref` with the depth at a projected coordinate, at the implied level of detail.
    pub struct ImageSampleProjDrefImplicitLod = "spirv.ImageSampleProjDrefImplicitLod" {
        operands: {
            sampled_image: SAMPLED_IMAGE,
            coordinate: FLOAT_OR_INTEGER_LIKE,
            dref: FLOAT32,
            operand_arguments: Variadic<SPIRV_TYPE>,
        },
        inferred_results: { result: INTEGER_OR_FLOAT },
        options: { image_operands: EnumAttr<ImageOperands> },
        format: "$sampled_image `,` $coordinate `,` $dref custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($sampled_image) `,` type($coordinate) `,` type($dref) \
                 (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [INSTRUCTION, Convergent, Reads(""), IS_SINGLE_SAMPLED, result_from_image(|ty, cx| image_in(cx, ty).map_or(ty, |it| it.element))],
        opcode: opcode::ImageSampleProjDrefImplicitLod,
        directives: [IMAGE_OPERANDS],
        verify_outline: |op| check_image_operands(op, Access::Implicit),
    }

    /// Compares `dref` with the depths of the four texels around a coordinate.
    pub struct ImageDrefGather = "spirv.ImageDrefGather" {
        operands: {
            sampled_image: SAMPLED_IMAGE,
            coordinate: FLOAT_LIKE,
            dref: FLOAT32,
            operand_arguments: Variadic<SPIRV_TYPE>,
        },
        results: { result: INTEGER_OR_FLOAT_VEC4 },
        options: { image_operands: EnumAttr<ImageOperands> },
        format: "$sampled_image `,` $coordinate `,` $dref custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($sampled_image) `,` type($coordinate) `,` type($dref) \
                 (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [INSTRUCTION, Pure, IS_GATHERABLE, IS_SINGLE_SAMPLED, GIVES_TEXEL],
        opcode: opcode::ImageDrefGather,
        directives: [IMAGE_OPERANDS],
        verify_outline: |op| check_image_operands(op, Access::Gather),
    }
}

fn image_in(cx: &Context, ty: Type) -> Option<ImageType> {
    SampledImageType::of(cx, ty).map(SampledImageType::image).or_else(|| ImageType::of(cx, ty))
}

/// The image that an op works on, which is in its first operand.
pub(super) fn image(op: Outline<'_>) -> ImageType {
    image_in(&op, op.operand_types().next().unwrap_or(Type::NONE)).expect("the constraints hold")
}

fn is_texel(op: Outline<'_>, name: &str) -> bool {
    [Type::NONE, op.ty(name).element_or_self(&op)].contains(&image(op).element)
}

fn has_level(op: Outline<'_>) -> bool {
    let operands = case::<ImageOperands>(op, "image_operands").unwrap_or_default();
    operands.contains(ImageOperands::LOD) || operands.contains(ImageOperands::GRAD)
}

fn verify_sampled_image(op: Outline<'_>) -> Result {
    let is_wrapped = image_in(&op, op.ty("result")) == Some(image(op));
    verify_that(op, is_wrapped, "type of 'result' wraps the image type of 'image'")?;
    let summary =
        "the sampled operand of the underlying image must be SamplerUnknown or NeedSampler";
    verify_that(op, image(op).sampler_use != ImageSamplerUseInfo::NoSampler, summary)
}

fn verify_query_size(op: Outline<'_>) -> Result {
    let image = image(op);
    let dimensions = match image.dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim2D | Dim::Cube | Dim::Rect => 2,
        Dim::Dim3D => 3,
        _ => {
            let message =
                "the Dim operand of the image type must be 1D, 2D, 3D, Buffer, Cube, or Rect";
            return Err(op.bare_error(message));
        }
    };
    if can_have_levels(image.dim)
        && image.sampling == ImageSamplingInfo::SingleSampled
        && image.sampler_use == ImageSamplerUseInfo::NeedSampler
    {
        let message = "if Dim is 1D, 2D, 3D, or Cube, it must also have either an MS of 1 or a Sampled of 0 or 2";
        return Err(op.bare_error(message));
    }
    let expected = dimensions + u64::from(image.arrayed == ImageArrayedInfo::Arrayed);
    let found = op.ty("result").element_count(&op).unwrap_or(1);
    if found == expected {
        return Ok(());
    }
    let message = format!(
        "expected the result to have {expected} component(s), but found {found} component(s)"
    );
    Err(op.bare_error(message))
}

/// Whether an image of this dimensionality can have several levels of detail.
pub(super) fn can_have_levels(dim: Dim) -> bool {
    matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube)
}
