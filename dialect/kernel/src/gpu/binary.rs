//! Modules that have been compiled for a device.

use tessir_engine::constraints::*;
use tessir_engine::text::{Fields, OpParser, OpPrinter, Parser, Printer};
use tessir_engine::{
    Attr, AttrDef, Context, Directive, EnumDef, Op, Param, Result, attr_constraints, define_ops,
};

use super::module::{OffloadingHandlerAttr, SELECT_OBJECT, is_target};

define_ops! {
    pub(super) const OPS;

    /// The compiled forms of a [`Module`](super::Module), one for each target.
    pub struct Binary = "gpu.binary" {
        attributes: { sym_name: SymbolNameAttr, objects: ObjectsAttr -> &[Attr] },
        options: { offloading_handler as "offloadingHandler": OffloadingHandlerAttr -> Attr },
        format: "$sym_name custom<Handler>($offloadingHandler) attr-dict $objects",
        traits: [Symbol],
        directives: [Directive { name: "Handler", parse: parse_handler, print: print_handler }],
    }
}

attr_constraints! {
    /// A `#gpu.object` for each target.
    pub struct ObjectsAttr(&'c [Attr]) {
        summary: "an array of GPU object attributes with at least 1 elements",
        read: |cx, attr| {
            let is_object = |&it: &Attr| OBJECT.params(cx, it).is_some();
            attr.as_array(cx).filter(|all| !all.is_empty() && all.iter().all(is_object))
        },
        make: Attr::array,
    }
}

/// Without a handler, the first object is taken.
fn parse_handler(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    let cx = p.context();
    let mut handler = SELECT_OBJECT.get(cx, &[]);
    if p.eat("<") {
        handler = p.attr()?;
        p.expect(">")?;
    }
    fields.state.set_attr(cx, "offloadingHandler", handler);
    Ok(())
}

fn print_handler(op: Op, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let is_default = |it: Attr| SELECT_OBJECT.params(ir, it).is_some_and(<[_]>::is_empty);
    if let Some(handler) = op.attr(ir, "offloadingHandler").filter(|&it| !is_default(it)) {
        p.write("<");
        p.attr(handler);
        p.write(">");
    }
}

/// Reads an attribute that `C` admits.
fn parse_attr<C: AttrConstraint>(p: &mut Parser<'_>) -> Result<Attr> {
    let (at, attr) = (p.position(), p.attr()?);
    match C::read(p.context(), attr) {
        Some(_) => Ok(attr),
        None => Err(p.error_at(at, "invalid kind of attribute specified")),
    }
}

static FORMAT: EnumDef = EnumDef {
    name: "::mlir::gpu::CompilationTarget",
    cases: &[("offload", 1), ("assembly", 2), ("bin", 3), ("fatbin", FAT_BINARY)],
    ..EnumDef::EMPTY
};

/// The format of an object that names none.
const FAT_BINARY: u32 = 4;

/// `#gpu.object<target, properties = {..}, kernels = <..>, bin = "..">`: the code for one target.
pub(super) static OBJECT: AttrDef =
    AttrDef { name: "gpu.object", parse: parse_object, print: print_object };

fn parse_object(p: &mut Parser<'_>) -> Result<Attr> {
    let (cx, at) = (p.context(), p.position());
    p.expect("<")?;
    let target = p.attr()?;
    p.expect(",")?;
    let mut optional = |name, parse: fn(&mut Parser<'_>) -> Result<Attr>| -> Result<Param> {
        if !p.eat_keyword(name) {
            return Ok(Param::Absent);
        }
        p.expect("=")?;
        let value = parse(p)?;
        p.expect(",").map(|()| Param::Attr(value))
    };
    let properties = optional("properties", parse_attr::<DictionaryAttr>)?;
    let kernels = optional("kernels", |p| parse_in_full_or_not(p, &KERNEL_TABLE))?;
    let mut format = FAT_BINARY;
    if p.peek_keyword().is_some() {
        format = p.enum_value(&FORMAT)?;
        p.expect_or("=", "expected an equal sign")?;
    }
    let code = parse_attr::<StringAttr>(p)?;
    p.expect(">")?;
    if !is_target(cx, target) {
        let message =
            "the target attribute must implement or promise the `gpu::TargetAttrInterface`";
        return Err(p.error_at(at, message));
    }
    let (target, code) = (Param::Attr(target), Param::Attr(code));
    Ok(OBJECT.get(cx, &[target, properties, kernels, Param::Int(format.into()), code]))
}

/// Reads an attribute of the kind `def`, whose name can be left out.
fn parse_in_full_or_not(p: &mut Parser<'_>, def: &AttrDef) -> Result<Attr> {
    if p.at("<") {
        return (def.parse)(p);
    }
    let (at, attr) = (p.position(), p.attr()?);
    match def.params(p.context(), attr) {
        Some(_) => Ok(attr),
        None => Err(p.error_at(at, "invalid kind of attribute specified")),
    }
}

fn print_object(attr: Attr, p: &mut Printer<'_>) {
    let Some(&[Param::Attr(target), properties, kernels, Param::Int(format), Param::Attr(code)]) =
        OBJECT.params(p.context(), attr)
    else {
        return;
    };
    p.write("<");
    p.attr(target);
    if let Param::Attr(properties) = properties {
        p.write(", properties = ");
        p.attr(properties);
    }
    if let Param::Attr(kernels) = kernels {
        p.write(", kernels = ");
        print_table(kernels, p);
    }
    p.write(", ");
    if format as u32 != FAT_BINARY {
        p.enum_value(&FORMAT, format as u32);
        p.write(" = ");
    }
    p.attr(code);
    p.write(">");
}

/// `#gpu.kernel_table<[..]>`: the metadata of an object's kernels, sorted by name.
pub(super) static KERNEL_TABLE: AttrDef =
    AttrDef { name: "gpu.kernel_table", parse: parse_table, print: print_table };

fn kernel_name<'c>(cx: &'c Context, kernel: &Param) -> Option<&'c [u8]> {
    KERNEL_METADATA.params(cx, kernel.as_attr()?)?.first()?.as_attr()?.as_bytes(cx)
}

fn parse_table(p: &mut Parser<'_>) -> Result<Attr> {
    let (cx, at, mut kernels) = (p.context(), p.position(), Vec::new());
    p.expect("<")?;
    if p.at("[") {
        p.bracketed("[]", "", |p| {
            parse_in_full_or_not(p, &KERNEL_METADATA).map(|it| kernels.push(Param::Attr(it)))
        })?;
    }
    p.expect(">")?;
    kernels.sort_by_key(|it| kernel_name(cx, it));
    if kernels.windows(2).any(|pair| kernel_name(cx, &pair[0]) == kernel_name(cx, &pair[1])) {
        return Err(p.error_at(at, "expected all kernels to be uniquely named"));
    }
    Ok(KERNEL_TABLE.get(cx, &kernels))
}

fn print_table(attr: Attr, p: &mut Printer<'_>) {
    match KERNEL_TABLE.params(p.context(), attr).unwrap_or_default() {
        [] => p.write("<>"),
        kernels => {
            p.write("<[");
            p.comma_separated(kernels.iter().filter_map(|it| it.as_attr()), Printer::attr);
            p.write("]>");
        }
    }
}

/// `#gpu.kernel_metadata<"name", (i32) -> (), arg_attrs = [..], metadata = {..}>`
pub(super) static KERNEL_METADATA: AttrDef =
    AttrDef { name: "gpu.kernel_metadata", parse: parse_metadata, print: print_metadata };

fn parse_metadata(p: &mut Parser<'_>) -> Result<Attr> {
    let (cx, at) = (p.context(), p.position());
    p.expect("<")?;
    let name = parse_attr::<StringAttr>(p)?;
    p.expect(",")?;
    let (ty, mut arguments, mut metadata) = (p.ty()?, None, None);
    while p.eat(",") {
        if arguments.is_none() && p.eat_keyword("arg_attrs") {
            p.expect("=")?;
            arguments = Some(parse_attr::<ArrayAttr>(p)?);
        } else if metadata.is_none() && p.eat_keyword("metadata") {
            p.expect("=")?;
            metadata = Some(parse_attr::<DictionaryAttr>(p)?);
        } else {
            return Err(p.error("duplicate or unknown struct parameter name"));
        }
    }
    p.expect(">")?;
    if name.as_bytes(cx).is_some_and(<[_]>::is_empty) {
        return Err(p.error_at(at, "the kernel name can't be empty"));
    }
    if arguments.is_some_and(|it| DictionaryArrayAttr::read(cx, it).is_none()) {
        return Err(p.error_at(at, "all attributes in the array must be a dictionary attribute"));
    }
    let [arguments, metadata] =
        [arguments, metadata].map(|it| it.map_or(Param::Absent, Param::Attr));
    Ok(KERNEL_METADATA.get(cx, &[Param::Attr(name), Param::Type(ty), arguments, metadata]))
}

fn print_metadata(attr: Attr, p: &mut Printer<'_>) {
    let Some(&[Param::Attr(name), Param::Type(ty), arguments, metadata]) =
        KERNEL_METADATA.params(p.context(), attr)
    else {
        return;
    };
    p.write("<");
    p.attr(name);
    p.write(", ");
    p.ty(ty);
    for (opening, value) in [(", arg_attrs = ", arguments), (", metadata = ", metadata)] {
        if let Param::Attr(value) = value {
            p.write(opening);
            p.attr(value);
        }
    }
    p.write(">");
}
