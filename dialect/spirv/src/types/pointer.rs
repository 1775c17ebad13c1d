//! `!spirv.ptr`

use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Context, Param, Result, Type, TypeDef};

use super::syntax;
use crate::StorageClass;
use crate::keywords::{enum_in, enum_param, next_case, print_next_case};

pub(super) static POINTER: TypeDef =
    TypeDef { is_element: true, ..TypeDef::new("spirv.ptr", parse, print) };

/// `!spirv.ptr<f32, Uniform>`
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct PointerType {
    pub(super) ty: Type,
    pointee: Type,
    storage_class: StorageClass,
}

impl PointerType {
    /// A pointer to a `pointee` in the memory of `storage_class`.
    pub fn new(cx: &Context, pointee: Type, storage_class: StorageClass) -> Self {
        let ty = POINTER.get(cx, &[Param::Type(pointee), enum_param(storage_class)]);
        Self { ty, pointee, storage_class }
    }

    /// `ty`, if it is a pointer.
    #[inline]
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        let &[Param::Type(pointee), class] = POINTER.params(cx, ty)? else { return None };
        Some(Self { ty, pointee, storage_class: enum_in(class)? })
    }

    /// Whether `ty` is a pointer.
    #[inline]
    pub fn is(ty: Type, cx: &Context) -> bool {
        POINTER.params(cx, ty).is_some()
    }

    /// What it points to.
    pub fn pointee(self) -> Type {
        self.pointee
    }

    /// The kind of memory that it points into.
    pub fn storage_class(self) -> StorageClass {
        self.storage_class
    }
}

fn parse(parser: &mut Parser<'_>) -> Result<Type> {
    parser.expect("<")?;
    let pointee = syntax::component(parser)?;
    let class = next_case(parser, |word| format!("unknown storage class: {word}"))?;
    parser.expect(">")?;
    Ok(PointerType::new(parser.context(), pointee, class).ty)
}

fn print(ty: Type, printer: &mut Printer<'_>) {
    let pointer = PointerType::of(printer.context(), ty).expect("a pointer");
    printer.write("<");
    printer.ty(pointer.pointee);
    print_next_case(printer, pointer.storage_class);
    printer.write(">");
}
