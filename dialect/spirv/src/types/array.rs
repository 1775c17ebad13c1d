//! `!spirv.array` and `!spirv.rtarray`

use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Context, Param, Result, Type, TypeDef};

use super::{syntax, u32_in};

pub(super) static ARRAY: TypeDef = TypeDef::new("spirv.array", parse_array, print_array);
pub(super) static RUNTIME_ARRAY: TypeDef =
    TypeDef::new("spirv.rtarray", parse_runtime_array, print_runtime_array);

/// `!spirv.array<4 x f32, stride=4>`
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ArrayType {
    pub(super) ty: Type,
    element: Type,
    count: u32,
    stride: Option<u32>,
}

impl ArrayType {
    /// An array of `count` elements, which are `stride` bytes apart if it has a layout.
    pub fn new(cx: &Context, element: Type, count: u32, stride: Option<u32>) -> Self {
        let params = [Param::Type(element), Param::Int(count.into()), stride_param(stride)];
        Self { ty: ARRAY.get(cx, &params), element, count, stride }
    }

    /// `ty`, if it is an array.
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        let &[Param::Type(element), count, stride] = ARRAY.params(cx, ty)? else { return None };
        Some(Self { ty, element, count: u32_in(count)?, stride: u32_in(stride) })
    }

    /// The type of each element.
    pub fn element(self) -> Type {
        self.element
    }

    /// The number of elements.
    pub fn count(self) -> u32 {
        self.count
    }

    /// The bytes from one element to the next, if the array has a layout.
    pub fn stride(self) -> Option<u32> {
        self.stride
    }
}

/// `!spirv.rtarray<f32, stride=4>`: an array whose length is known only at run time.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct RuntimeArrayType {
    pub(super) ty: Type,
    element: Type,
    stride: Option<u32>,
}

impl RuntimeArrayType {
    /// An array of elements that are `stride` bytes apart if it has a layout.
    pub fn new(cx: &Context, element: Type, stride: Option<u32>) -> Self {
        let ty = RUNTIME_ARRAY.get(cx, &[Param::Type(element), stride_param(stride)]);
        Self { ty, element, stride }
    }

    /// `ty`, if it is a runtime array.
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        let &[Param::Type(element), stride] = RUNTIME_ARRAY.params(cx, ty)? else { return None };
        Some(Self { ty, element, stride: u32_in(stride) })
    }

    /// The type of each element.
    pub fn element(self) -> Type {
        self.element
    }

    /// The bytes from one element to the next, if the array has a layout.
    pub fn stride(self) -> Option<u32> {
        self.stride
    }
}

fn stride_param(stride: Option<u32>) -> Param {
    stride.map_or(Param::Absent, |stride| Param::Int(stride.into()))
}

fn parse_array(parser: &mut Parser<'_>) -> Result<Type> {
    parser.expect("<")?;
    let at = parser.position();
    let [count] = syntax::sizes(parser, "expected single integer for array element count")?;
    if count == 0 {
        return Err(parser.error_at(at, "expected array length greater than 0"));
    }
    let (element, stride) = parse_elements(parser)?;
    Ok(ArrayType::new(parser.context(), element, count, stride).ty)
}

fn parse_runtime_array(parser: &mut Parser<'_>) -> Result<Type> {
    parser.expect("<")?;
    let (element, stride) = parse_elements(parser)?;
    Ok(RuntimeArrayType::new(parser.context(), element, stride).ty)
}

/// Reads `type>` or `type, stride=4>`.
fn parse_elements(parser: &mut Parser<'_>) -> Result<(Type, Option<u32>)> {
    let (element, mut stride) = (syntax::component(parser)?, None);
    if parser.eat(",") {
        parser.expect_keyword("stride")?;
        parser.expect("=")?;
        let at = parser.position();
        stride = Some(parser.integer()?);
        if stride == Some(0) {
            return Err(parser.error_at(at, "ArrayStride must be greater than zero"));
        }
    }
    parser.expect(">")?;
    Ok((element, stride))
}

fn print_array(ty: Type, printer: &mut Printer<'_>) {
    let array = ArrayType::of(printer.context(), ty).expect("an array");
    printer.write("<");
    printer.number(array.count);
    printer.write(" x ");
    print_elements(printer, array.element, array.stride);
}

fn print_runtime_array(ty: Type, printer: &mut Printer<'_>) {
    let array = RuntimeArrayType::of(printer.context(), ty).expect("a runtime array");
    printer.write("<");
    print_elements(printer, array.element, array.stride);
}

fn print_elements(printer: &mut Printer<'_>, element: Type, stride: Option<u32>) {
    printer.ty(element);
    if let Some(stride) = stride {
        printer.write(", stride=");
        printer.number(stride);
    }
    printer.write(">");
}
