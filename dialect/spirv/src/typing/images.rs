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

    /// Whether the instruction is one of those.
    pub fn is_known(self) -> bool {
        (ImageSampleImplicitLod..=ImageWrite).contains(&self.opcode)
    }

    /// Whether it is to a storage image.
    pub fn is_storage(self) -> bool {
        matches!(self.opcode, ImageRead | ImageWrite)
    }

    fn is_filtered(self) -> bool {
        !self.is_storage() && self.opcode != ImageFetch
    }

    /// Whether it takes one component from each of four texels.
    pub fn gathers(self) -> bool {
        matches!(self.opcode, ImageGather | ImageDrefGather)
    }

    fn is_projective(self) -> bool {
        (ImageSampleProjImplicitLod..=ImageSampleProjDrefExplicitLod).contains(&self.opcode)
    }

    /// Whether it samples at a level of detail that an operand gives.
    fn has_explicit_lod(self) -> bool {
        matches!(
            self.opcode,
            ImageSampleExplicitLod
                | ImageSampleDrefExplicitLod
                | ImageSampleProjExplicitLod
                | ImageSampleProjDrefExplicitLod
        )
    }

    fn has_implicit_lod(self) -> bool {
        self.opcode < ImageFetch && !self.has_explicit_lod()
    }

    /// Whether it gives the one result of comparing depths.
    pub fn compares(self) -> bool {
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
        let has_third = self.gathers() || self.opcode == ImageWrite;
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

pub(super) fn check_query(it: &impl Instance) -> Check {
    let image = image_of(it)?;
    let (dim, is_sampled) = (image.dim, image.sampler_use == ImageSamplerUseInfo::NeedSampler);
    let fits = match it.opcode() {
        ImageQuerySizeLod => image.has_levels() && !image.is_multisampled,
        ImageQuerySize if image.has_levels() => image.is_multisampled || !is_sampled,
        ImageQuerySize => matches!(dim, Dim::Buffer | Dim::Rect),
        ImageQueryLod | ImageQueryLevels => image.has_levels(),
        ImageQuerySamples => dim == Dim::Dim2D && image.is_multisampled,
        _ => dim != Dim::TileImageDataEXT,
    };
    require!(fits, "cannot take this kind of {dim:?} image");
    if matches!(it.opcode(), ImageQuerySizeLod | ImageQuerySize) {
        let dimensions = if dim == Dim::Cube { 2 } else { image.dimensions() };
        let count = dimensions + u32::from(image.is_arrayed);
        require!(it.result().count == count, "needs a result of {count} components");
    } else if it.opcode() == ImageQueryLod {
        let needed = image.dimensions();
        require!(it.input(1).count >= needed, "needs a coordinate of {needed} components");
    }
    Ok(())
}

impl<Id> Image<Id> {
    /// How many coordinates there are in one layer.
    fn dimensions(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    /// How many integers name a texel. A face of a cube is addressed as a layer.
    pub fn texel_coordinates(&self) -> u32 {
        self.dimensions() + u32::from(self.is_arrayed && self.dim != Dim::Cube)
    }

    fn has_levels(&self) -> bool {
        matches!(self.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube)
    }
}

pub(super) fn check_access(it: &impl Instance, access: Access) -> Check {
    let image = image_of(it)?;
    let (dim, needs_sampler) = (image.dim, image.sampler_use == ImageSamplerUseInfo::NeedSampler);
    require!(!(access.is_storage() && needs_sampler), "cannot take a NeedSampler image");
    if access.opcode == ImageFetch {
        require!(needs_sampler, "needs a NeedSampler image");
        require!(dim != Dim::Cube, "cannot take a Cube");
    }
    require!(access.opcode != ImageWrite || dim != Dim::SubpassData, "cannot write SubpassData");
    let fits = match dim {
        Dim::TileImageDataEXT => false,
        Dim::SubpassData if access.is_sparse => false,
        _ if access.gathers() => matches!(dim, Dim::Dim2D | Dim::Cube | Dim::Rect),
        _ if access.is_projective() => !matches!(dim, Dim::Cube | Dim::Buffer) && !image.is_arrayed,
        _ => true,
    };
    require!(fits, "cannot take this kind of {dim:?} image");

    let needed = match access {
        _ if access.is_storage() => image.texel_coordinates(),
        _ => image.dimensions() + u32::from(image.is_arrayed || access.is_projective()),
    };
    require!(it.input(1).count >= needed, "needs a coordinate of {needed} components");

    let texel = texel(it, access)?;
    require!(
        texel.component() == image.element || it.types().shape(image.element).code == TypeVoid,
        "needs a texel of the image's element type"
    );
    check_mask(it.literal(access.mask()), access, &image, texel.scalar == TypeInt)?;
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

/// The rules for which image operands an access can have.
fn check_mask<Id>(mask: u32, access: Access, image: &Image<Id>, has_integers: bool) -> Check {
    use ImageOperands as Is;
    let has = |members: Is| mask & members.bits() != 0;
    if access.is_filtered() {
        require!(!image.is_multisampled, "cannot sample a MultiSampled image");
    }
    require!(
        has(Is::SAMPLE) == image.is_multisampled,
        "needs operand Sample exactly if its image is MultiSampled"
    );
    require!(image.has_levels() || !has(Is::LOD), "with Lod cannot take a {:?} image", image.dim);
    let offsets = Is::CONST_OFFSET | Is::OFFSET | Is::CONST_OFFSETS | Is::OFFSETS;
    require!((mask & offsets.bits()).count_ones() <= 1, "can have only one kind of offset");
    require!(
        !access.has_explicit_lod() || has(Is::LOD) != has(Is::GRAD),
        "needs either Lod or Grad"
    );
    let (is_implicit, is_shared) = (access.has_implicit_lod(), has(Is::NON_PRIVATE_TEXEL));
    for member in Kind::ImageOperands.enumerants(mask).flatten() {
        let fits = match Is::from_bits(member.value) {
            Some(Is::BIAS) => image.has_levels() && (is_implicit || access.gathers()),
            Some(Is::LOD) => !is_implicit && !image.is_multisampled,
            Some(Is::GRAD) => access.has_explicit_lod(),
            Some(Is::CONST_OFFSET | Is::OFFSET) => image.dim != Dim::Cube,
            Some(Is::CONST_OFFSETS) => image.dim != Dim::Cube && access.gathers(),
            Some(Is::MIN_LOD) => image.has_levels() && (is_implicit || has(Is::GRAD)),
            Some(Is::MAKE_TEXEL_AVAILABLE) => is_shared && access.opcode == ImageWrite,
            Some(Is::MAKE_TEXEL_VISIBLE) => is_shared && access.opcode == ImageRead,
            Some(Is::SIGN_EXTEND | Is::ZERO_EXTEND) => has_integers,
            _ => true,
        };
        require!(fits, "cannot have {} with this image and these operands", member.name);
    }
    Ok(())
}

/// The rules for the types of image operands.
fn check_operands<I: Instance>(it: &I, access: Access, image: &Image<Id<I>>) -> Check {
    let mut positions = access.mask() + 1..it.len();
    for member in Kind::ImageOperands.enumerants(it.literal(access.mask())).flatten() {
        for position in positions.by_ref().take(member.parameters.len()) {
            let (mut operand, name) = (it.input(position), member.name);
            let (rule, count) = match ImageOperands::from_bits(member.value) {
                Some(ImageOperands::LOD) if !access.is_filtered() => (INT, 1),
                Some(ImageOperands::BIAS | ImageOperands::LOD | ImageOperands::MIN_LOD) => {
                    (FLOAT, 1)
                }
                Some(ImageOperands::GRAD) => (FLOATS, image.dimensions()),
                Some(ImageOperands::CONST_OFFSET | ImageOperands::OFFSET) => {
                    (INTS, image.dimensions())
                }
                Some(ImageOperands::CONST_OFFSETS) => {
                    let is_four =
                        operand.code == TypeArray && it.types().length(operand.id) == Some(4);
                    require!(is_four, "needs an array of four as {name}");
                    operand = it.types().shape(operand.element);
                    (INTS, 2)
                }
                Some(ImageOperands::SAMPLE) => (INT, 1),
                _ => continue,
            };
            rule.check(&operand, name)?;
            require!(operand.count == count, "needs {count} components in {name}");
        }
    }
    Ok(())
}
