//! `!spirv.arm.tensor`

use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Context, DYNAMIC, Param, Result, Type, TypeDef, TypeKind};

use super::syntax;

pub(super) static TENSOR: TypeDef = TypeDef {
    shaped: Some(shape_of_first_param),
    ..TypeDef::new("spirv.arm.tensor", parse, print)
};

/// `!spirv.arm.tensor<2x3xf32>`, `!spirv.arm.tensor<?x?xf32>` or `!spirv.arm.tensor<*xf32>`
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TensorArmType<'c> {
    pub(super) ty: Type,
    shape: Option<&'c [i64]>,
    element: Type,
}

impl<'c> TensorArmType<'c> {
    /// A tensor of this shape, or of no known rank. Its sizes are all static or all [`DYNAMIC`].
    pub fn new(cx: &'c Context, shape: Option<&[i64]>, element: Type) -> Self {
        Self::of(cx, TENSOR.get(cx, &[shape_param(cx, shape, element)])).expect("a tensor")
    }

    /// `ty`, if it is a tensor.
    pub fn of(cx: &'c Context, ty: Type) -> Option<Self> {
        let (shape, element) = TENSOR.params(cx, ty)?[0].as_type()?.as_shaped(cx)?;
        Some(Self { ty, shape, element })
    }

    /// The sizes of its dimensions, if it has a rank.
    pub fn shape(self) -> Option<&'c [i64]> {
        self.shape
    }

    /// The type of each element.
    pub fn element(self) -> Type {
        self.element
    }
}

/// A shaped type keeps its shape and element type as a builtin tensor, which can lend a slice.
pub(super) fn shape_param(cx: &Context, shape: Option<&[i64]>, element: Type) -> Param {
    let ranked = |shape| TypeKind::Tensor { shape, element, encoding: None };
    Param::Type(Type::new(cx, shape.map_or(TypeKind::UnrankedTensor { element }, ranked)))
}

pub(super) fn shape_of_first_param(ty: Type, cx: &Context) -> (Option<&[i64]>, Type) {
    match ty.kind(cx) {
        TypeKind::Dialect(_, [Param::Type(tensor), ..]) => tensor.as_shaped(cx),
        _ => None,
    }
    .expect("the first parameter is a tensor")
}

fn parse(parser: &mut Parser<'_>) -> Result<Type> {
    parser.expect("<")?;
    let (at, mut shape) = (parser.position(), None);
    if parser.eat("*") {
        parser.dimension_separator()?;
    } else {
        let shape = shape.insert(parser.dimensions(true)?);
        check_shape(shape).map_err(|message| parser.error_at(at, message))?;
    }
    let element = syntax::component(parser)?;
    parser.expect(">")?;
    Ok(TensorArmType::new(parser.context(), shape.as_deref(), element).ty)
}

fn check_shape(shape: &[i64]) -> Result<(), &'static str> {
    if shape.is_empty() {
        Err("arm.tensors do not support rank zero")
    } else if shape.contains(&0) {
        Err("arm.tensors do not support zero dimensions")
    } else if shape.contains(&DYNAMIC) && shape.iter().any(|&size| size != DYNAMIC) {
        Err("arm.tensor shape dimensions must be either fully dynamic or completed shaped")
    } else {
        Ok(())
    }
}

fn print(ty: Type, printer: &mut Printer<'_>) {
    let tensor = TensorArmType::of(printer.context(), ty).expect("a tensor");
    printer.write("<");
    match tensor.shape {
        Some(shape) => printer.dimensions(shape),
        None => printer.write("*x"),
    }
    printer.ty(tensor.element);
    printer.write(">");
}
