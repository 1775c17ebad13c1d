//! `!spirv.image` and `!spirv.sampled_image`

use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Context, Enum, Param, Result, Type, TypeDef};

use super::syntax::{component, unknown_attribute};
use crate::keywords::{enum_in, enum_param, next_case, print_next_case};
use crate::{
    Dim, ImageArrayedInfo, ImageDepthInfo, ImageFormat, ImageSamplerUseInfo, ImageSamplingInfo,
};

pub(super) static IMAGE: TypeDef = TypeDef::new("spirv.image", parse_image, print_image);
pub(super) static SAMPLED_IMAGE: TypeDef =
    TypeDef::new("spirv.sampled_image", parse_sampled_image, print_sampled_image);

/// The parameters of an [`ImageType`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ImageProperties {
    /// The type of each component of a texel that is read.
    pub element: Type,
    /// The image's dimensionality.
    pub dim: Dim,
    /// Whether it holds depths.
    pub depth: ImageDepthInfo,
    /// Whether it has layers.
    pub arrayed: ImageArrayedInfo,
    /// Whether it has several samples for each texel.
    pub sampling: ImageSamplingInfo,
    /// Whether it is read through a sampler.
    pub sampler_use: ImageSamplerUseInfo,
    /// How texels are stored.
    pub format: ImageFormat,
}

/// `!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>`
///
/// It dereferences to its [`ImageProperties`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ImageType {
    pub(super) ty: Type,
    properties: ImageProperties,
}

impl ImageType {
    /// The image with these properties.
    pub fn new(cx: &Context, properties: ImageProperties) -> Self {
        let params = [
            Param::Type(properties.element),
            enum_param(properties.dim),
            enum_param(properties.depth),
            enum_param(properties.arrayed),
            enum_param(properties.sampling),
            enum_param(properties.sampler_use),
            enum_param(properties.format),
        ];
        Self { ty: IMAGE.get(cx, &params), properties }
    }

    /// `ty`, if it is an image.
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        let params = IMAGE.params(cx, ty)?;
        let properties = ImageProperties {
            element: params[0].as_type()?,
            dim: enum_in(params[1])?,
            depth: enum_in(params[2])?,
            arrayed: enum_in(params[3])?,
            sampling: enum_in(params[4])?,
            sampler_use: enum_in(params[5])?,
            format: enum_in(params[6])?,
        };
        Some(Self { ty, properties })
    }

    /// Whether a [`SampledImageType`] can hold it.
    pub fn can_be_sampled(self) -> bool {
        !matches!(self.dim, Dim::SubpassData | Dim::Buffer)
    }
}

impl std::ops::Deref for ImageType {
    type Target = ImageProperties;

    fn deref(&self) -> &ImageProperties {
        &self.properties
    }
}

/// `!spirv.sampled_image<!spirv.image<...>>`: an image together with its sampler.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SampledImageType {
    pub(super) ty: Type,
    image: ImageType,
}

impl SampledImageType {
    /// `image` with a sampler.
    pub fn new(cx: &Context, image: ImageType) -> Self {
        Self { ty: SAMPLED_IMAGE.get(cx, &[Param::Type(image.ty)]), image }
    }

    /// `ty`, if it is a sampled image.
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        let image = SAMPLED_IMAGE.params(cx, ty)?[0].as_type()?;
        Some(Self { ty, image: ImageType::of(cx, image)? })
    }

    /// The image.
    pub fn image(self) -> ImageType {
        self.image
    }
}

fn parse_image(parser: &mut Parser<'_>) -> Result<Type> {
    parser.expect("<")?;
    let properties = ImageProperties {
        element: component(parser)?,
        dim: next_case(parser, unknown_attribute)?,
        depth: next_case(parser, unknown_attribute)?,
        arrayed: next_case(parser, unknown_attribute)?,
        sampling: next_case(parser, unknown_attribute)?,
        sampler_use: next_case(parser, unknown_attribute)?,
        format: next_case(parser, unknown_attribute)?,
    };
    parser.expect(">")?;
    Ok(ImageType::new(parser.context(), properties).ty)
}

fn print_image(ty: Type, printer: &mut Printer<'_>) {
    let image = ImageType::of(printer.context(), ty).expect("an image");
    printer.write("<");
    printer.ty(image.element);
    print_next_case(printer, image.dim);
    print_next_case(printer, image.depth);
    print_next_case(printer, image.arrayed);
    print_next_case(printer, image.sampling);
    print_next_case(printer, image.sampler_use);
    print_next_case(printer, image.format);
    printer.write(">");
}

fn parse_sampled_image(parser: &mut Parser<'_>) -> Result<Type> {
    parser.expect("<")?;
    let (cx, at, ty) = (parser.context(), parser.position(), parser.ty()?);
    let Some(image) = ImageType::of(cx, ty) else {
        let ty = ty.display(cx);
        let message = format!("sampled image must be composed using image type, got '{ty}'");
        return Err(parser.error_at(at, message));
    };
    if !image.can_be_sampled() {
        let dim = image.dim.spelling();
        let message = format!("sampled image Dim must not be SubpassData or Buffer, got {dim}");
        return Err(parser.error_at(at, message));
    }
    parser.expect(">")?;
    Ok(SampledImageType::new(cx, image).ty)
}

fn print_sampled_image(ty: Type, printer: &mut Printer<'_>) {
    let sampled = SampledImageType::of(printer.context(), ty).expect("a sampled image");
    printer.write("<");
    printer.ty(sampled.image.ty);
    printer.write(">");
}
