//! The unit of code that is compiled for a device.

use tessir_dialect_common::target::GpuTarget;
use tessir_engine::constraints::*;
use tessir_engine::text::{Fields, OpParser, OpPrinter, Parser, Printer};
use tessir_engine::{
    Attr, AttrDef, AttrKind, Builder, Context, Directive, Filled, IntoName, Op, Param, Result,
    attr_constraints, define_ops,
};

define_ops! {
    pub(super) const OPS;

    /// Kernels, and the functions that they call.
    pub struct Module = "gpu.module" {
        attributes: { sym_name: SymbolNameAttr },
        options: {
            targets: TargetsAttr -> &[Attr],
            offloading_handler as "offloadingHandler": OffloadingHandlerAttr -> Attr,
        },
        regions: { body as "bodyRegion": ONE_BLOCK },
        format: "$sym_name (`<` $offloadingHandler^ `>`)? `` custom<Targets>($targets) \
                 attr-dict-with-keyword $bodyRegion",
        traits: [Isolated, NoRegionArguments, SymbolTable, Symbol, GraphRegions, NoTerminator, SingleBlock],
        directives: [Directive { name: "Targets", parse: parse_targets, print: print_targets }],
    }
}

impl Module {
    /// Makes a module. `fill` gets a builder in its body. See [`Func::kernel`](super::Func::kernel).
    #[track_caller]
    pub fn define<R: Filled>(
        b: &mut Builder<'_>,
        name: impl IntoName,
        fill: impl FnOnce(&mut Builder<'_>) -> R,
    ) -> R::With<Self> {
        let op = Self::build(b, name);
        b.fill(op.body(b), &[], |b, _| fill(b)).with(op)
    }
}

/// Of all attributes only an array is looked for, since the body starts like a dictionary.
fn parse_targets(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    if p.at("[") {
        fields.state.set_attr(p.context(), "targets", p.attr()?);
    }
    Ok(())
}

fn print_targets(op: Op, p: &mut OpPrinter<'_>) {
    if let Some(targets) = op.attr(p.ir(), "targets") {
        p.write(" ");
        p.attr(targets);
    }
}

/// An attribute of an unregistered dialect could be a target too.
pub(super) fn is_target(cx: &Context, attr: Attr) -> bool {
    attr.interface::<GpuTarget>(cx).is_some() || matches!(attr.kind(cx), AttrKind::Opaque { .. })
}

attr_constraints! {
    /// The devices that a module is compiled for.
    pub struct TargetsAttr(&'c [Attr]) {
        summary: "array of GPU target attributes with at least 1 elements",
        read: |cx, attr| {
            attr.as_array(cx).filter(|all| !all.is_empty() && all.iter().all(|&it| is_target(cx, it)))
        },
        make: Attr::array,
    }

    /// Which of a module's compiled forms a program embeds.
    pub struct OffloadingHandlerAttr(Attr) {
        summary: "any attribute with the `OffloadingTranslationAttrTrait` trait.",
        read: |cx, attr| SELECT_OBJECT.params(cx, attr).map(|_| attr),
    }
}

/// `#gpu.select_object`, with a target or its position in brackets unless it is the first.
pub(super) static SELECT_OBJECT: AttrDef =
    AttrDef { name: "gpu.select_object", parse: parse_selection, print: print_selection };

fn parse_selection(p: &mut Parser<'_>) -> Result<Attr> {
    let (cx, at) = (p.context(), p.position());
    if !p.eat("<") {
        return Ok(SELECT_OBJECT.get(cx, &[]));
    }
    let target = p.attr()?;
    p.expect(">")?;
    match target.as_integer(cx) {
        Some(position) if position.is_negative() => {
            Err(p.error_at(at, "the object index must be positive"))
        }
        None if !is_target(cx, target) => {
            Err(p.error_at(at, "the target attribute must be a GPU Target attribute"))
        }
        _ => Ok(SELECT_OBJECT.get(cx, &[Param::Attr(target)])),
    }
}

fn print_selection(attr: Attr, p: &mut Printer<'_>) {
    if let Some(&[Param::Attr(target)]) = SELECT_OBJECT.params(p.context(), attr) {
        p.write("<");
        p.attr(target);
        p.write(">");
    }
}
