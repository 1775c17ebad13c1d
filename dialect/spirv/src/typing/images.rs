//! The rules for images, their coordinates and their texels.

use tessir_engine::Enum;

use super::rule::{FLOAT, FLOATS, INT, INTS, NUMBERS};
use super::{Check, Id, Image, Instance, Shape, Types};
use crate::grammar::Kind;
use crate::opcode::*;
use crate::{Dim, ImageOperands, ImageSamplerUseInfo};

/// How an instruction gets at texels.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    /// The instruction that does the same and does not say whether the texels are resident.
    pub opcode: u32,
    is_sparse: bool,
}

impl Access {
    /// The access of an instruction that samples, fetches, gathers, reads or writes.
    pub fn of(opcode: u32) -> Self {
        let dense = match opcode {
            ImageSparseSampleImplicitLod..=ImageSparseDrefGather => {
                opcode - ImageSparseSampleImplicitLod + ImageSampleImplicitLod
            }
            ImageSparseRead => ImageRead,
            _ => opcode,
        };
        Self { opcode: dense, is_sparse: dense != opcode }
    }

    /// Whether it is to a storage image.
    pub fn is_storage(self) -> bool {
        matches!(self.opcode, ImageRead | ImageWrite)
    }

    fn is_filtered(self) -> bool {
        !self.is_storage() && self.opcode != ImageFetch
    }

    /// Whether it gives the one result of comparing depths.
    fn compares(self) -> bool {
        matches!(
            self.opcode,
            ImageSampleDrefImplicitLod
                | ImageSampleDrefExplicitLod
                | ImageSampleProjDrefImplicitLod
                | ImageSampleProjDrefExplicitLod
        )
    }

    /// The position among the inputs of the mask of image operands.
    pub fn mask(self) -> usize {
        let has_third = matches!(self.opcode, ImageGather | ImageDrefGather | ImageWrite);
        2 + usize::from(has_third || self.compares())
    }
}

fn image_of<I: Instance>(it: &I) -> Check<Image<Id<I>>> {
    it.types().image(it.input(0).id).ok_or_else(|| "needs an image".into())
}

pub(super) fn check_sampled_image(it: &impl Instance) -> Check {
    let (operand, result) = (it.input(0), it.result());
    let (sampled, image) =
        if it.opcode() == SampledImage { (result, operand) } else { (operand, result) };
    // The two can differ in whether they hold depths.
    let key =
        |ty| it.types().image(ty).map(|it| (it.element, it.dim, it.is_arrayed, it.is_multisampled));
    require!(key(sampled.id) == key(image.id), "needs the image type that is sampled");
    Ok(())
}

pub(super) fn check_size_query(it: &impl Instance) -> Check {
    let image = image_of(it)?;
    let dimensions = if image.dim == Dim::Cube { 2 } else { dimensions(image.dim) };
    let count = dimensions + u32::from(image.is_arrayed);
    require!(it.result().count == count, "needs a result of {count} components");
    Ok(())
}

/// How many coordinates there are in one layer.
fn dimensions(dim: Dim) -> u32 {
    match dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim3D | Dim::Cube => 3,
        _ => 2,
    }
}

pub(super) fn check_access(it: &impl Instance, access: Access) -> Check {
    let image = image_of(it)?;
    let needs_sampler = image.sampler_use == ImageSamplerUseInfo::NeedSampler;
    require!(!(access.is_storage() && needs_sampler), "cannot take a NeedSampler image");
    if access.opcode == ImageFetch {
        require!(needs_sampler, "needs a NeedSampler image");
        require!(image.dim != Dim::Cube, "cannot take a Cube");
    }
    let is_subpass = image.dim == Dim::SubpassData;
    require!(access.opcode != ImageWrite || !is_subpass, "cannot write SubpassData");

    let needed = match access.opcode {
        // A face of a cube is addressed as a layer.
        ImageRead | ImageWrite if image.dim == Dim::Cube => 3,
        ImageSampleProjImplicitLod..=ImageSampleProjDrefExplicitLod => dimensions(image.dim) + 1,
        _ => dimensions(image.dim) + u32::from(image.is_arrayed),
    };
    require!(it.input(1).count >= needed, "needs a coordinate of {needed} components");

    let texel = texel(it, access)?;
    require!(
        texel.component() == image.element || it.types().shape(image.element).code == TypeVoid,
        "needs a texel of the image's element type"
    );
    check_operands(it, access, &image)
}

/// The type of what is read or written, once its form is checked.
fn texel<I: Instance>(it: &I, access: Access) -> Check<Shape<Id<I>>> {
    let mut texel = if access.opcode == ImageWrite { it.input(2) } else { it.result() };
    if access.is_sparse {
        let members = it.types().member(texel.id, 0).zip(it.types().member(texel.id, 1));
        let (code, inner) = members.ok_or("needs a struct of a residency code and a texel")?;
        INT.check(&it.types().shape(code), "its residency code")?;
        texel = it.types().shape(inner);
    }
    let rule = match access {
        _ if access.is_storage() => NUMBERS,
        _ if access.compares() => NUMBERS.scalar(),
        _ => NUMBERS.vector_of(4),
    };
    rule.check(&texel, "its texel").map(|()| texel)
}

fn check_operands<I: Instance>(it: &I, access: Access, image: &Image<Id<I>>) -> Check {
    let mask = it.literal(access.mask());
    let has = |member: ImageOperands| mask & member.bits() != 0;
    if access.is_filtered() {
        require!(!image.is_multisampled, "cannot sample a MultiSampled image");
    } else {
        require!(
            has(ImageOperands::SAMPLE) == image.is_multisampled,
            "needs operand Sample exactly if its image is MultiSampled"
        );
    }
    let has_levels = matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube);
    require!(
        has_levels || !has(ImageOperands::LOD),
        "with Lod cannot take a {:?} image",
        image.dim
    );

    let mut positions = access.mask() + 1..it.len();
    for member in Kind::ImageOperands.enumerants(mask).flatten() {
        let rule = match ImageOperands::from_bits(member.value) {
            Some(ImageOperands::LOD) if !access.is_filtered() => Some(INT),
            Some(ImageOperands::BIAS | ImageOperands::LOD | ImageOperands::MIN_LOD) => Some(FLOAT),
            Some(ImageOperands::GRAD) => Some(FLOATS),
            Some(ImageOperands::CONST_OFFSET | ImageOperands::OFFSET) => Some(INTS),
            Some(ImageOperands::SAMPLE) => Some(INT),
            _ => None,
        };
        for position in positions.by_ref().take(member.parameters.len()) {
            rule.map_or(Ok(()), |rule| rule.check(&it.input(position), member.name))?;
        }
    }
    Ok(())
}
