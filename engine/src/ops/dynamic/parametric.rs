//! Types and attributes that are defined at run time.

use super::{leak, leak_str};
use crate::attributes::{Attr, AttrDef, AttrKind, Param};
use crate::diagnostic::Result;
use crate::ops::{Attachment, AttrInterface, TypeInterface};
use crate::text::{Parser, Printer};
use crate::types::{Type, TypeDef, TypeKind};

type ParseHook = dyn Fn(&mut Parser<'_>) -> Result<Vec<Param>> + Send + Sync;
type PrintHook = dyn Fn(&[Param], &mut Printer<'_>) + Send + Sync;

/// Builds a type or an attribute for a [`DynamicDialect`](super::DynamicDialect).
///
/// Unless it is given a [`syntax`](Self::syntax), its parameters are any attributes and types, in
/// `<..>` if there are some.
#[must_use]
pub struct Parametric {
    name: &'static str,
    parse: Box<ParseHook>,
    print: Box<PrintHook>,
}

/// How the plain functions of a declaration find their closures.
struct Syntax<Def: 'static>(&'static Def, Parametric);

impl TypeInterface for Syntax<TypeDef> {}
impl AttrInterface for Syntax<AttrDef> {}

const ATTACHED: &str = "the dialect is registered in this context";

impl Parametric {
    /// A type or an attribute with this full name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: leak_str(name), parse: Box::new(parse_list), print: Box::new(print_list) }
    }

    /// Sets what reads and checks the parameters after the name, and what writes them.
    pub fn syntax(
        self,
        parse: impl Fn(&mut Parser<'_>) -> Result<Vec<Param>> + Send + Sync + 'static,
        print: impl Fn(&[Param], &mut Printer<'_>) + Send + Sync + 'static,
    ) -> Self {
        Self { parse: Box::new(parse), print: Box::new(print), ..self }
    }

    pub(super) fn into_type(self) -> (&'static TypeDef, Attachment) {
        let def = leak(TypeDef::new(self.name, parse_type, print_type));
        (def, Attachment::TypeInterface(def.name, leak(Syntax(def, self))))
    }

    pub(super) fn into_attr(self) -> (&'static AttrDef, Attachment) {
        let def = leak(AttrDef { name: self.name, parse: parse_attr, print: print_attr });
        (def, Attachment::AttrInterface(def.name, leak(Syntax(def, self))))
    }
}

fn parse_type(p: &mut Parser<'_>) -> Result<Type> {
    let cx = p.context();
    let Syntax::<TypeDef>(def, own) = cx.attachments().of_type(p.declaration).expect(ATTACHED);
    Ok(def.get(cx, &(own.parse)(p)?))
}

fn parse_attr(p: &mut Parser<'_>) -> Result<Attr> {
    let cx = p.context();
    let Syntax::<AttrDef>(def, own) = cx.attachments().of_attr(p.declaration).expect(ATTACHED);
    Ok(def.get(cx, &(own.parse)(p)?))
}

fn print_type(ty: Type, p: &mut Printer<'_>) {
    let cx = p.context();
    if let TypeKind::Dialect(_, params) = *ty.kind(cx) {
        (ty.interface::<Syntax<TypeDef>>(cx).expect(ATTACHED).1.print)(params, p)
    }
}

fn print_attr(attr: Attr, p: &mut Printer<'_>) {
    let cx = p.context();
    if let AttrKind::Dialect(_, params) = *attr.kind(cx) {
        (attr.interface::<Syntax<AttrDef>>(cx).expect(ATTACHED).1.print)(params, p)
    }
}

fn parse_list(p: &mut Parser<'_>) -> Result<Vec<Param>> {
    let (cx, mut params) = (p.context(), Vec::new());
    if p.eat("<") {
        while params.is_empty() || p.eat(",") {
            let attr = p.attr()?;
            params.push(attr.as_type(cx).map_or(Param::Attr(attr), Param::Type));
        }
        p.expect(">")?;
    }
    Ok(params)
}

fn print_list(params: &[Param], p: &mut Printer<'_>) {
    let cx = p.context();
    for (position, &param) in params.iter().enumerate() {
        p.write(if position == 0 { "<" } else { ", " });
        match param {
            Param::Type(ty) => p.ty(ty),
            Param::Attr(attr) => p.attr(attr),
            Param::Int(value) => p.attr(Attr::int(cx, Type::I64, value)),
            Param::Absent => p.attr(Attr::UNIT),
        }
    }
    if !params.is_empty() {
        p.write(">");
    }
}
