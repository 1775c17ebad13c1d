//! A small dialect with one of each kind of hook.

use tessir_engine::text::{Parser, Printer};
use tessir_engine::{
    Attr, AttrDef, Context, Dialect, Enum, EnumStorage, Param, Result, Type, TypeDef, define_enum,
    define_flags,
};

use crate::{context, outcome};

pub static TOY: Dialect = Dialect {
    types: &[&GRID, &NODE],
    attributes: &[&TILE],
    enums: &[Axis::DEF, Access::DEF],
    ..Dialect::named("toy")
};

define_enum! {
    enum Axis { X = 0 as "x", Y = 1 as "y" }
    name: "Axis",
    summary: "an axis",
    storage: EnumStorage::Bare("toy.axis"),
}

define_flags! {
    struct Access { NONE = 0 as "none", READ = 1 as "read", WRITE = 2 as "write" }
    separator: ", ",
    name: "Access",
    summary: "access flags",
    storage: EnumStorage::Named("toy.access"),
    attr_class: Some("Toy_AccessAttr"),
}

/// `!toy.grid<2x3xf32>`
static GRID: TypeDef = TypeDef::new("toy.grid", parse_grid, print_grid);

fn parse_grid(parser: &mut Parser<'_>) -> Result<Type> {
    parser.expect("<")?;
    let (shape, element) = (parser.dimensions(false)?, parser.ty()?);
    parser.expect(">")?;
    let params = [Param::Type(element)].into_iter().chain(shape.into_iter().map(Param::Int));
    Ok(GRID.get(parser.context(), &params.collect::<Vec<_>>()))
}

fn print_grid(ty: Type, printer: &mut Printer<'_>) {
    let params = GRID.params(printer.context(), ty).unwrap();
    printer.write("<");
    printer.dimensions(&params.iter().filter_map(|param| param.as_int()).collect::<Vec<_>>());
    printer.ty(params[0].as_type().unwrap());
    printer.write(">");
}

/// `!toy.node<list, tuple<i32, !toy.node<list>>>`
static NODE: TypeDef = TypeDef::new("toy.node", parse_node, print_node);

fn parse_node(parser: &mut Parser<'_>) -> Result<Type> {
    let cx = parser.context();
    parser.expect("<")?;
    let ty = NODE.get(cx, &[Param::Attr(Attr::string(cx, parser.keyword_or_string()?))]);
    if !parser.open_types().contains(&ty) {
        parser.expect(",")?;
        if !ty.set_body(cx, parser.inside_type(ty, Parser::ty)?) {
            return Err(parser.error("the node has another body"));
        }
    }
    parser.expect(">").map(|()| ty)
}

fn print_node(ty: Type, printer: &mut Printer<'_>) {
    let cx = printer.context();
    let name = NODE.params(cx, ty).unwrap()[0].as_attr().unwrap();
    printer.write("<");
    printer.keyword_or_string(name.as_bytes(cx).unwrap());
    if !printer.open_types().contains(&ty) {
        printer.write(", ");
        printer.inside_type(ty, |printer| printer.ty(ty.body(cx).unwrap()));
    }
    printer.write(">");
}

/// `#toy.tile<-3 by [1, 2]>`
static TILE: AttrDef = AttrDef { name: "toy.tile", parse: parse_tile, print: print_tile };

fn parse_tile(parser: &mut Parser<'_>) -> Result<Attr> {
    parser.expect("<")?;
    let offset = Param::Int(parser.integer::<i8>()?.into());
    parser.expect_keyword("by")?;
    let sizes = Param::Attr(parser.dense_array_body(Type::I32)?);
    parser.expect(">").map(|()| TILE.get(parser.context(), &[offset, sizes]))
}

fn print_tile(attr: Attr, printer: &mut Printer<'_>) {
    let params = TILE.params(printer.context(), attr).unwrap();
    printer.write("<");
    printer.number(params[0].as_int().unwrap());
    printer.write(" by ");
    printer.dense_array_body(params[1].as_attr().unwrap());
    printer.write(">");
}

#[test]
fn unregistered_dialects_must_be_allowed() {
    let cx = Context::new();
    assert!(outcome(&cx, "!x.y").starts_with("4: `!\"x\"<\"y\">` type created with unregistered"));
    assert!(outcome(&cx, "#x.y").starts_with("4: #\"x\"<\"y\"> : 'none' attribute created with"));
}

#[test]
fn spellings_inside_a_recursive_type_are_not_reused_outside() {
    let (cx, node) = (context(), "!toy.node<a, tuple<!toy.node<a>>>");
    let many = [node; 40].join(", ");
    let valid = format!("[{many}, tuple<{node}>]");
    assert_eq!(outcome(&cx, &valid), valid);
    assert!(outcome(&cx, &format!("[{many}, tuple<!toy.node<a>>]")).ends_with("expected ','"));
}
