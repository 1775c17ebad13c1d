//! How the rules see ops, and the types of a context.

use smallvec::SmallVec;
use tessir_engine::{Attr, AttrKind, Context, Enum, Signedness, Type, TypeKind};

use super::{Image, Instance, Shape, Types};
use crate::instructions::GrammarType;
use crate::types::*;
use crate::{ImageArrayedInfo, ImageSamplingInfo, opcode as op};

/// The number that `argument` is, as a literal or as a constant.
fn word(cx: &Context, argument: Attr) -> Option<u32> {
    match *argument.kind(cx) {
        AttrKind::Enum(_, word) => Some(word),
        _ => argument.as_i64(cx).map(|it| it as u32),
    }
}

impl Types for Context {
    type Id = Type;

    fn shape(&self, ty: Type) -> Shape<Type> {
        let of = |element, code, count| numbers_in(self, element).repeated(ty, code, count);
        if let Some((count, element)) = as_vector(ty, self) {
            of(element, op::TypeVector, count)
        } else if !is_dialect_type(ty, self) {
            builtin(self, ty)
        } else if let Some(it) = PointerType::of(self, ty) {
            let storage = Some(it.storage_class());
            Shape { storage, ..Shape::holding(ty, op::TypePointer, it.pointee()) }
        } else if StructType::of(self, ty).is_some() {
            Shape::holding(ty, op::TypeStruct, Type::NONE)
        } else if let Some(it) = ArrayType::of(self, ty) {
            Shape::holding(ty, op::TypeArray, it.element())
        } else if let Some(it) = RuntimeArrayType::of(self, ty) {
            Shape::holding(ty, op::TypeRuntimeArray, it.element())
        } else if let Some(it) = MatrixType::of(self, ty) {
            of(it.column(), op::TypeMatrix, it.columns())
        } else if let Some(it) = CooperativeMatrixType::of(self, ty) {
            of(it.element(), op::TypeCooperativeMatrixKHR, 0)
        } else if let Some(it) = ImageType::of(self, ty) {
            Shape::holding(ty, op::TypeImage, it.element)
        } else if let Some(it) = SampledImageType::of(self, ty) {
            Shape::holding(ty, op::TypeSampledImage, it.image().ty())
        } else if let Some(it) = GrammarType::of(self, ty) {
            from_grammar(self, it)
        } else {
            Shape::holding(ty, op::TypeTensorARM, ty.element_or_self(self))
        }
    }

    fn length(&self, ty: Type) -> Option<u32> {
        CompositeType::of(self, ty)?.count()?.try_into().ok()
    }

    fn member(&self, ty: Type, index: u32) -> Option<Type> {
        StructType::of(self, ty)?.member(index as usize)
    }

    fn image(&self, ty: Type) -> Option<Image<Type>> {
        let shape = self.shape(ty);
        let ty = if shape.code == op::TypeSampledImage { shape.element } else { ty };
        if let Some(it) = ImageType::of(self, ty) {
            return Some(Image {
                element: it.element,
                dim: it.dim,
                is_arrayed: it.arrayed == ImageArrayedInfo::Arrayed,
                is_multisampled: it.sampling == ImageSamplingInfo::MultiSampled,
                sampler_use: it.sampler_use,
            });
        }
        let it = GrammarType::of(self, ty).filter(|it| it.instruction().opcode == op::TypeImage)?;
        let word = |position| word(self, *it.arguments().get(position)?);
        Some(Image {
            element: it.arguments().first()?.as_type(self)?,
            dim: Enum::from_bits(word(1)?)?,
            is_arrayed: word(3)? != 0,
            is_multisampled: word(4)? != 0,
            sampler_use: Enum::from_bits(word(5)?)?,
        })
    }

    fn extent(&self, ty: Type) -> [Option<u32>; 2] {
        match CooperativeMatrixType::of(self, ty) {
            Some(it) => [it.rows(), it.columns()].map(Some),
            None => [2, 3].map(|at| word(self, *GrammarType::of(self, ty)?.arguments().get(at)?)),
        }
    }
}

/// A builtin type that is not a vector.
fn builtin(cx: &Context, ty: Type) -> Shape<Type> {
    match *ty.kind(cx) {
        TypeKind::None => Shape::holding(ty, op::TypeVoid, ty),
        _ if ty == Type::I1 => Shape::scalar(ty, op::TypeBool, 0),
        TypeKind::Integer { width, signedness } => {
            let is_signed = signedness == Signedness::Signed;
            Shape { is_signed, ..Shape::scalar(ty, op::TypeInt, width) }
        }
        TypeKind::Float(_) => {
            let width = ty.width(cx).unwrap_or_default();
            Shape { is_encoded: !is_float(ty, cx), ..Shape::scalar(ty, op::TypeFloat, width) }
        }
        _ => Shape::holding(ty, op::Nop, Type::NONE),
    }
}

/// The shape of a scalar or a vector that another type repeats. It looks no deeper than that, so
/// types that nest without reason cost nothing.
fn numbers_in(cx: &Context, ty: Type) -> Shape<Type> {
    let from_grammar = GrammarType::of(cx, ty);
    let inner = from_grammar.and_then(|it| it.arguments().first()?.as_type(cx));
    let scalar = inner.unwrap_or(ty.element_or_self(cx));
    let shape = match GrammarType::of(cx, scalar) {
        Some(it) => scalar_from_grammar(cx, it),
        None => builtin(cx, scalar),
    };
    Shape { id: ty, ..shape }
}

fn scalar_from_grammar(cx: &Context, it: GrammarType<'_>) -> Shape<Type> {
    let (ty, code) = (it.ty(), it.instruction().opcode);
    let word = |position| word(cx, *it.arguments().get(position)?);
    let scalar = Shape::scalar(ty, code, word(0).unwrap_or_default());
    match code {
        op::TypeInt => Shape { is_signed: word(1) != Some(0), ..scalar },
        op::TypeFloat => Shape { is_encoded: it.arguments().len() > 1, ..scalar },
        op::TypeBool => scalar,
        _ => Shape::holding(ty, code, Type::NONE),
    }
}

fn from_grammar(cx: &Context, it: GrammarType<'_>) -> Shape<Type> {
    let (ty, code) = (it.ty(), it.instruction().opcode);
    let word = |position| word(cx, *it.arguments().get(position)?);
    let element = it.arguments().iter().find_map(|it| it.as_type(cx)).unwrap_or(Type::NONE);
    match code {
        op::TypeInt | op::TypeFloat | op::TypeBool => scalar_from_grammar(cx, it),
        op::TypeVector | op::TypeMatrix => {
            numbers_in(cx, element).repeated(ty, code, word(1).unwrap_or_default())
        }
        op::TypeVectorIdEXT | op::TypeCooperativeMatrixKHR | op::TypeCooperativeMatrixNV => {
            numbers_in(cx, element).repeated(ty, code, 0)
        }
        op::TypePointer | op::TypeUntypedPointerKHR => Shape {
            storage: word(0).and_then(Enum::from_bits),
            ..Shape::holding(ty, code, element)
        },
        _ => Shape::holding(ty, code, element),
    }
}

/// An op as the instruction that it is.
pub(crate) struct OpInstance<'c> {
    cx: &'c Context,
    opcode: u32,
    result: Type,
    /// The type of each input, and its value if the op holds that.
    inputs: SmallVec<[(Type, Option<u32>); 8]>,
}

impl<'c> OpInstance<'c> {
    /// The instruction with these [arguments](crate::instructions), where each `unit` has the next
    /// of `operands` as its type.
    pub fn new(
        cx: &'c Context,
        opcode: u32,
        result: Option<Type>,
        arguments: &[Attr],
        mut operands: impl Iterator<Item = Type>,
    ) -> Self {
        let input = |&argument: &Attr| {
            let own = || argument.as_type(cx).or_else(|| argument.ty(cx));
            let ty = if argument == Attr::UNIT { operands.next() } else { own() };
            (ty.unwrap_or(Type::NONE), word(cx, argument))
        };
        let inputs = arguments.iter().map(input).collect();
        Self { cx, opcode, result: result.unwrap_or(Type::NONE), inputs }
    }
}

impl Instance for OpInstance<'_> {
    type Types = Context;

    const SEES_CONSTANTS: bool = false;

    fn types(&self) -> &Context {
        self.cx
    }

    fn opcode(&self) -> u32 {
        self.opcode
    }

    fn result(&self) -> Shape<Type> {
        self.cx.shape(self.result)
    }

    fn len(&self) -> usize {
        self.inputs.len()
    }

    fn input(&self, position: usize) -> Shape<Type> {
        self.cx.shape(self.inputs.get(position).map_or(Type::NONE, |input| input.0))
    }

    fn literal(&self, position: usize) -> u32 {
        self.constant(position).unwrap_or_default()
    }

    fn constant(&self, position: usize) -> Option<u32> {
        self.inputs.get(position)?.1
    }
}
