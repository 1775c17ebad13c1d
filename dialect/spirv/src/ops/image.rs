//! Ops that read, write, sample and measure images.

use tessir_engine::{Context, Ir, Op, OpView, Result, Trait, Type, Value, define_ops};

use super::image_operands::{Access, IMAGE_OPERANDS, check_image_operands};
use crate::constraints::*;
use crate::types::{ImageType, SampledImageType};
use crate::{Dim, ImageArrayedInfo, ImageOperands, ImageSamplerUseInfo, ImageSamplingInfo, opcode};

const IS_GATHERABLE: Trait = Trait::Holds(
    "the Dim operand of the underlying image must be Dim2D or Cube or Rect",
    |op, ir| matches!(image(op, ir).dim, Dim::Dim2D | Dim::Cube | Dim::Rect),
);
const IS_NOT_CUBE: Trait =
    Trait::Holds("the Dim operand of the underlying image must not be Cube", |op, ir| {
        image(op, ir).dim != Dim::Cube
    });
const IS_NOT_SUBPASS_DATA: Trait =
    Trait::Holds("the Dim operand of the underlying image must not be SubpassData", |op, ir| {
        image(op, ir).dim != Dim::SubpassData
    });
const IS_SINGLE_SAMPLED: Trait =
    Trait::Holds("the MS operand of the underlying image type must be SingleSampled", |op, ir| {
        image(op, ir).sampling == ImageSamplingInfo::SingleSampled
    });
const NEEDS_SAMPLER: Trait =
    Trait::Holds("the sampled operand of the underlying image must be NeedSampler", |op, ir| {
        image(op, ir).sampler_use == ImageSamplerUseInfo::NeedSampler
    });
const NEEDS_NO_SAMPLER: Trait = Trait::Holds(
    "the sampled operand of the underlying image must be SamplerUnknown or NoSampler",
    |op, ir| image(op, ir).sampler_use != ImageSamplerUseInfo::NeedSampler,
);
const GIVES_TEXEL: Trait =
    Trait::Holds("the result component type must match the image sampled type", |op, ir| {
        is_texel(op, ir, op.result(ir, 0))
    });

/// The result's type is `map` of that of the sampled image.
const fn result_from_image(map: fn(Type, &Context) -> Type) -> Trait {
    let summary = "type of 'result' matches image type of 'sampled_image'";
    Trait::TypeFrom { summary, from: "sampled_image", to: "result", map }
}

define_ops! {
    pub(super) const OPS;

    /// The image of a sampled image.
    pub struct Image = "spirv.Image" {
        operands: { sampled_image: SAMPLED_IMAGE },
        inferred_results: { result: IMAGE },
        format: "$sampled_image attr-dict `:` type($sampled_image)",
        traits: [Pure, result_from_image(|ty, cx| image_in(cx, ty).map_or(ty, ImageType::ty))],
        opcode: opcode::Image,
    }

    /// The size of an image in each dimension, and then its number of layers if it has any.
    pub struct ImageQuerySize = "spirv.ImageQuerySize" {
        operands: { image: IMAGE },
        results: { result: INTEGER_LIKE },
        format: "$image attr-dict `:` type($image) `->` type($result)",
        traits: [Pure],
        opcode: opcode::ImageQuerySize,
        verify: verify_query_size,
    }

    /// Reads a texel of a storage image.
    pub struct ImageRead = "spirv.ImageRead" {
        operands: { image: IMAGE, coordinate: FLOAT_OR_INTEGER_LIKE, operand_arguments: Variadic<SPIRV_TYPE> },
        results: { result: FLOAT_OR_INTEGER_LIKE },
        options: { image_operands: ImageOperands },
        format: "$image `,` $coordinate custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($image) `,` type($coordinate) (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [NEEDS_NO_SAMPLER, GIVES_TEXEL],
        opcode: opcode::ImageRead,
        directives: [IMAGE_OPERANDS],
        verify: |op, ir| check_image_operands(op, ir, Access::Storage),
    }

    /// Writes a texel of a storage image.
    pub struct ImageWrite = "spirv.ImageWrite" {
        operands: {
            image: IMAGE,
            coordinate: FLOAT_OR_INTEGER_LIKE,
            texel: FLOAT_OR_INTEGER_LIKE,
            operand_arguments: Variadic<SPIRV_TYPE>,
        },
        options: { image_operands: ImageOperands },
        format: "$image `,` $coordinate `,` $texel custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($image) `,` type($coordinate) `,` type($texel) (`,` type($operand_arguments)^)?",
        traits: [
            NEEDS_NO_SAMPLER,
            IS_NOT_SUBPASS_DATA,
            Holds("the texel component type must match the image sampled type", |op, ir| {
                is_texel(op, ir, ImageWrite::wrap(op).texel(ir))
            }),
        ],
        opcode: opcode::ImageWrite,
        directives: [IMAGE_OPERANDS],
        verify: |op, ir| check_image_operands(op, ir, Access::Storage),
    }

    /// Reads one texel of a sampled image's image, without filtering.
    pub struct ImageFetch = "spirv.ImageFetch" {
        operands: { image: IMAGE, coordinate: INTEGER_LIKE, operand_arguments: Variadic<SPIRV_TYPE> },
        results: { result: FLOAT_OR_INTEGER_VEC4 },
        options: { image_operands: ImageOperands },
        format: "$image `,` $coordinate custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($image) `,` type($coordinate) (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [IS_NOT_CUBE, NEEDS_SAMPLER, GIVES_TEXEL],
        opcode: opcode::ImageFetch,
        directives: [IMAGE_OPERANDS],
        verify: |op, ir| check_image_operands(op, ir, Access::Fetch),
    }

    /// Samples an image at the level of detail that the neighbouring invocations imply.
    pub struct ImageSampleImplicitLod = "spirv.ImageSampleImplicitLod" {
        operands: { sampled_image: SAMPLED_IMAGE, coordinate: FLOAT_LIKE, operand_arguments: Variadic<SPIRV_TYPE> },
        results: { result: INTEGER_OR_FLOAT_VEC4 },
        options: { image_operands: ImageOperands },
        format: "$sampled_image `,` $coordinate custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($sampled_image) `,` type($coordinate) (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [Convergent, IS_SINGLE_SAMPLED, GIVES_TEXEL],
        opcode: opcode::ImageSampleImplicitLod,
        directives: [IMAGE_OPERANDS],
        verify: |op, ir| check_image_operands(op, ir, Access::Implicit),
    }

    /// Samples an image at the level of detail that its `Lod` or `Grad` operand gives.
    pub struct ImageSampleExplicitLod = "spirv.ImageSampleExplicitLod" {
        operands: { sampled_image: SAMPLED_IMAGE, coordinate: FLOAT_OR_INTEGER_LIKE, operand_arguments: Variadic<SPIRV_TYPE> },
        results: { result: INTEGER_OR_FLOAT_VEC4 },
        attributes: { image_operands: ImageOperands },
        format: "$sampled_image `,` $coordinate custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($sampled_image) `,` type($coordinate) (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [IS_SINGLE_SAMPLED, GIVES_TEXEL, Holds("either Lod or Grad image operands must be present", has_level)],
        opcode: opcode::ImageSampleExplicitLod,
        directives: [IMAGE_OPERANDS],
        verify: |op, ir| check_image_operands(op, ir, Access::Explicit),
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
        options: { image_operands: ImageOperands },
        format: "$sampled_image `,` $coordinate `,` $dref custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($sampled_image) `,` type($coordinate) `,` type($dref) \
                 (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [Convergent, IS_SINGLE_SAMPLED, result_from_image(|ty, cx| image_in(cx, ty).map_or(ty, |it| it.element))],
        opcode: opcode::ImageSampleProjDrefImplicitLod,
        directives: [IMAGE_OPERANDS],
        verify: |op, ir| check_image_operands(op, ir, Access::Implicit),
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
        options: { image_operands: ImageOperands },
        format: "$sampled_image `,` $coordinate `,` $dref custom<ImageOperands>($image_operands) (`,` $operand_arguments^)? \
                 attr-dict `:` type($sampled_image) `,` type($coordinate) `,` type($dref) \
                 (`,` type($operand_arguments)^)? `->` type($result)",
        traits: [Pure, IS_GATHERABLE, IS_SINGLE_SAMPLED, GIVES_TEXEL],
        opcode: opcode::ImageDrefGather,
        directives: [IMAGE_OPERANDS],
        verify: |op, ir| check_image_operands(op, ir, Access::Gather),
    }
}

fn image_in(cx: &Context, ty: Type) -> Option<ImageType> {
    SampledImageType::of(cx, ty).map(SampledImageType::image).or_else(|| ImageType::of(cx, ty))
}

/// The image that an op works on, which is in its first operand.
pub(super) fn image(op: Op, ir: &Ir) -> ImageType {
    image_in(ir, op.operand(ir, 0).ty(ir)).expect("the constraints hold")
}

fn is_texel(op: Op, ir: &Ir, value: Value) -> bool {
    [Type::NONE, value.ty(ir).element_or_self(ir)].contains(&image(op, ir).element)
}

fn has_level(op: Op, ir: &Ir) -> bool {
    let operands = ImageSampleExplicitLod::wrap(op).image_operands(ir);
    operands.contains(ImageOperands::LOD) || operands.contains(ImageOperands::GRAD)
}

fn verify_query_size(op: ImageQuerySize, ir: &Ir) -> Result {
    let image = image(*op, ir);
    let dimensions = match image.dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim2D | Dim::Cube | Dim::Rect => 2,
        Dim::Dim3D => 3,
        _ => {
            let message =
                "the Dim operand of the image type must be 1D, 2D, 3D, Buffer, Cube, or Rect";
            return Err(op.bare_error(ir, message));
        }
    };
    if can_have_levels(image.dim)
        && image.sampling == ImageSamplingInfo::SingleSampled
        && image.sampler_use == ImageSamplerUseInfo::NeedSampler
    {
        let message = "if Dim is 1D, 2D, 3D, or Cube, it must also have either an MS of 1 or a Sampled of 0 or 2";
        return Err(op.bare_error(ir, message));
    }
    let expected = dimensions + u64::from(image.arrayed == ImageArrayedInfo::Arrayed);
    let found = op.result(ir).ty(ir).element_count(ir).unwrap_or(1);
    if found == expected {
        return Ok(());
    }
    let message = format!(
        "expected the result to have {expected} component(s), but found {found} component(s)"
    );
    Err(op.bare_error(ir, message))
}

/// Whether an image of this dimensionality can have several levels of detail.
pub(super) fn can_have_levels(dim: Dim) -> bool {
    matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube)
}
