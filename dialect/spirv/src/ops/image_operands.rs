//! The optional operands of image ops: a bit set, and the arguments of its members in order.

use tessir_engine::text::{Fields, OpParser, OpPrinter};
use tessir_engine::{Directive, Enum, Op, Outline, Result, Type};

use super::fields::{parse_quoted, print_in_quotes};
use super::image::{can_have_levels, image};
use crate::{ImageArrayedInfo, ImageOperands, ImageSamplingInfo};

/// The slot of `image_operands`, which is the one attribute of an image op.
const SLOT: usize = 0;

/// `["Lod|ConstOffset"]`, or nothing.
pub(super) const IMAGE_OPERANDS: Directive = Directive { name: "ImageOperands", parse, print };

fn parse(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    if !p.eat("[") {
        return Ok(());
    }
    let (cx, operands) = (p.context(), parse_quoted::<ImageOperands>(p, "image_operands")?);
    fields.state.set_declared_attr(cx, SLOT, Some(operands.to_attr(cx)));
    p.expect("]")
}

fn print(op: Op, p: &mut OpPrinter<'_>) {
    if let Some(operands) = image_operands(op.outline(p.ir())) {
        p.write("[");
        print_in_quotes(p, operands);
        p.write("]");
    }
}

fn image_operands(op: Outline<'_>) -> Option<ImageOperands> {
    ImageOperands::from_attr(&op, op.declared_attr(SLOT)?)
}

/// How an op gets at texels, which decides the image operands that it can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    /// Sampling at the level of detail that derivatives imply.
    Implicit,
    /// Sampling at a given level of detail.
    Explicit,
    Gather,
    Fetch,
    Storage,
}

/// The members after `Grad` that have an argument, and what its elements must be.
const LATER_MEMBERS: [(ImageOperands, &str, Element); 8] = [
    (ImageOperands::CONST_OFFSET, "ConstOffset", Element::Integer),
    (ImageOperands::OFFSET, "Offset", Element::Integer),
    (ImageOperands::CONST_OFFSETS, "ConstOffsets", Element::Any),
    (ImageOperands::SAMPLE, "Sample", Element::Integer),
    (ImageOperands::MIN_LOD, "MinLod", Element::Float),
    (ImageOperands::MAKE_TEXEL_AVAILABLE, "MakeTexelAvailable", Element::Integer),
    (ImageOperands::MAKE_TEXEL_VISIBLE, "MakeTexelVisible", Element::Integer),
    (ImageOperands::OFFSETS, "Offsets", Element::Any),
];

#[derive(Clone, Copy)]
enum Element {
    Integer,
    Float,
    Any,
}

pub(super) fn check_image_operands(op: Outline<'_>, access: Access) -> Result {
    let fixed = op.def().operands.len() - 1;
    let mut checker = Checker { op, access, arguments: op.operand_types().skip(fixed) };
    checker.check().map_err(|message| op.bare_error(message))
}

struct Checker<'a, Arguments> {
    op: Outline<'a>,
    access: Access,
    /// The types of the arguments that no member has taken yet.
    arguments: Arguments,
}

fn require(holds: bool, message: impl ToString) -> Result<(), String> {
    if holds { Ok(()) } else { Err(message.to_string()) }
}

impl<Arguments: Iterator<Item = Type>> Checker<'_, Arguments> {
    fn check(&mut self) -> Result<(), String> {
        let Some(operands) = image_operands(self.op) else {
            let message =
                "the Image Operands should encode what operands follow, as per Image Operands";
            return require(self.arguments.next().is_none(), message);
        };
        let [bias, lod, grad] = [ImageOperands::BIAS, ImageOperands::LOD, ImageOperands::GRAD]
            .map(|member| operands.contains(member));
        require(!(lod && grad), "it is invalid to set both the Lod and Grad bits")?;
        if bias {
            self.bias()?;
        }
        if lod {
            self.lod()?;
        }
        if grad {
            self.grad()?;
        }
        for (_, member, element) in LATER_MEMBERS.into_iter().filter(|it| operands.contains(it.0)) {
            self.later_member(member, element)?;
        }
        require(
            self.arguments.next().is_none(),
            "too many image operand arguments have been provided",
        )
    }

    fn argument(&mut self, member: &str) -> Result<Type, String> {
        self.arguments.next().ok_or_else(|| format!("{member} operand requires 1 argument"))
    }

    fn bias(&mut self) -> Result<(), String> {
        require(
            self.access == Access::Implicit,
            "Bias is only valid with implicit-lod instructions",
        )?;
        let bias = self.argument("Bias")?;
        require(bias.is_float(&self.op), "Bias must be a floating-point type scalar")?;
        self.image_has_levels("Bias")
    }

    fn lod(&mut self) -> Result<(), String> {
        let is_valid = matches!(self.access, Access::Explicit | Access::Fetch);
        require(is_valid, "Lod is only valid with explicit-lod and fetch instructions")?;
        let lod = self.argument("Lod")?;
        if self.access == Access::Fetch {
            require(
                lod.is_integer(&self.op),
                "for fetch operations, Lod must be an integer type scalar",
            )?;
        } else {
            let message = "for sampling operations, Lod must be a floating-point type scalar";
            require(lod.is_float(&self.op), message)?;
        }
        self.image_has_levels("Lod")
    }

    fn grad(&mut self) -> Result<(), String> {
        let (op, cx, access) = (self.op, self.op.context(), self.access);
        require(access == Access::Explicit, "Grad is only valid with explicit-lod instructions")?;
        let (dx, dy) = (self.arguments.next().zip(self.arguments.next()))
            .ok_or("Grad operand requires 2 arguments (scalars or vectors)")?;
        let are_vectors = dx.is_vector(cx) && dy.is_vector(cx);
        let are_floats = |dx: Type, dy: Type| dx.is_float(cx) && dy.is_float(cx);
        if !are_vectors {
            let message = "Grad arguments must be a scalar or vector of floating-point type";
            require(are_floats(dx, dy), message)?;
        }
        let count = |ty: Type| ty.element_count(cx).unwrap_or(1);
        let layer = u64::from(image(op).arrayed == ImageArrayedInfo::Arrayed);
        let expected = count(op.ty("coordinate")) - layer;
        let message = "number of components of each Grad argument must equal the number of \
                       components in coordinate, minus the array layer component, if present";
        require(count(dx) == expected && count(dy) == expected, message)?;
        let message = "Grad arguments must be a vector of floating-point type";
        require(are_floats(dx.element_or_self(cx), dy.element_or_self(cx)), message)
    }

    fn later_member(&mut self, member: &str, element: Element) -> Result<(), String> {
        let ty = self.argument(member)?.element_or_self(&self.op);
        let (is_right, expected) = match element {
            Element::Integer => (ty.is_integer(&self.op), "integer"),
            Element::Float => (ty.is_float(&self.op), "floating-point"),
            Element::Any => return Ok(()),
        };
        require(is_right, format_args!("{member} must be of {expected} type"))
    }

    fn image_has_levels(&self, member: &str) -> Result<(), String> {
        let image = image(self.op);
        let only = format_args!("{member} must only be used with an image type that has");
        let message = format_args!("{only} a dim operand of 1D, 2D, 3D, or Cube");
        require(can_have_levels(image.dim), message)?;
        let is_single = image.sampling == ImageSamplingInfo::SingleSampled;
        require(is_single, format_args!("{only} a MS operand of 0"))
    }
}
