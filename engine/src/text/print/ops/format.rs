//! Writing an op by interpreting its compiled format.

use super::{Hole, Named, OpPrinter, RegionStyle};
use crate::attributes::{Attr, EnumStorage};
use crate::ir::{Op, Region, ValueRange};
use crate::ops::constraints::AttrSyntax;
use crate::ops::format::{Anchor, Elements, Format, Kind, Typed};
use crate::ops::{Arity, Field};

impl<'a> OpPrinter<'a> {
    pub(super) fn formatted(&mut self, op: Op, format: &Format) {
        self.elements(op, &format.elements, format.elided);
    }

    /// The elements that nearly every op has, on one look-up of the op.
    fn elements(&mut self, op: Op, elements: &Elements, elided: u64) {
        let data = op.data(self.ir);
        for (before, kind) in &elements.written {
            self.write_prefix(&before.bytes, before.len);
            match *kind {
                Kind::Operand(at) => self.operand(data.operand(at).value()),
                Kind::Type(Field::Operand(at)) => self.ty(data.operand(at).ty()),
                Kind::Type(Field::Result(0)) if let Some(ty) = data.result_type() => self.ty(ty),
                Kind::AttrDict { .. }
                    if data.is_plain() && (data.attr(0).is_none() || elided & 1 == 1) => {}
                Kind::Optional(ref group) => {
                    let is_present = match group.anchor {
                        Anchor::Attr(slot) => data.attr(slot).is_some(),
                        anchor => self.has(op, anchor),
                    };
                    let chosen = if is_present { &group.present } else { &group.absent };
                    if !chosen.written.is_empty() {
                        self.elements(op, chosen, elided);
                    }
                }
                _ => self.other_element(op, kind, elided),
            }
        }
    }

    #[inline(never)]
    fn other_element(&mut self, op: Op, kind: &Kind, elided: u64) {
        let (ir, def) = (self.ir, op.def(self.ir));
        match *kind {
            Kind::Newline => self.newline(),
            Kind::Type(field) => self.printer.types(self.values(op, Typed::Group(field)).types()),
            Kind::Operands(group) => self.operands(op.operand_group(ir, group)),
            Kind::AllOperands => self.operands(op.operands(ir)),
            Kind::Attr(0, _) if super::templates::leaves_reference(def, self.is_generic) => {
                if let Some(reference) = op.stored_attr(ir, 0) {
                    self.mention(Named::Hole(Hole::Reference), |p| p.attr(reference));
                }
            }
            Kind::Attr(slot, syntax) if let Some(attr) = op.declared_attr(ir, slot) => {
                self.attr_spelled(attr, syntax)
            }
            Kind::Region(at) => {
                let regions = op.regions(ir).skip(at).take(most(def.regions[at].arity));
                self.each_item(regions, |p, region| p.region(region, p.style_of(op, region)));
            }
            Kind::Successor(at) => {
                let blocks = op.successors(ir).skip(at).take(most(def.successors[at].arity));
                self.each_item(blocks, Self::successor);
            }
            Kind::Types(typed) => self.printer.types(self.values(op, typed).types()),
            Kind::FunctionalType(inputs, results) => {
                self.functional_type(self.values(op, inputs), self.values(op, results))
            }
            Kind::AttrDict { has_keyword } => {
                let is_shown = |slot: usize| elided >> slot & 1 == 0;
                let is_set = |slot| is_shown(slot) && op.stored_attr(ir, slot).is_some();
                if op.dictionary(ir).is_some() || (0..def.attributes.len()).any(is_set) {
                    let opening = if has_keyword { " attributes {" } else { " {" };
                    self.entries(op, opening, is_shown, |_| true);
                }
            }
            Kind::Custom(directive) => (directive.print)(op, self),
            _ => {}
        }
    }

    fn values(&self, op: Op, typed: Typed) -> ValueRange<'a> {
        match typed {
            Typed::Group(Field::Operand(group)) => op.operand_group(self.ir, group),
            Typed::Group(Field::Result(group)) => op.result_group(self.ir, group),
            Typed::AllOperands => op.operands(self.ir),
            Typed::AllResults => op.results(self.ir),
            Typed::Group(Field::Attr(_)) => unreachable!("an attribute is not a group of values"),
        }
    }

    fn has(&self, op: Op, anchor: Anchor) -> bool {
        let ir = self.ir;
        match anchor {
            Anchor::Values(typed) => !self.values(op, typed).is_empty(),
            Anchor::Attr(slot) => op.stored_attr(ir, slot).is_some(),
            Anchor::Region(at) => op.regions(ir).nth(at).is_some_and(|region| !region.is_empty(ir)),
            Anchor::Successor(at) => op.successor_count(ir) > at,
        }
    }

    /// Leaves out an implicit terminator that has nothing to say.
    fn style_of(&self, op: Op, region: Region) -> RegionStyle {
        let ir = self.ir;
        let is_bare = |last: Op| last.operands(ir).is_empty() && last.dictionary(ir).is_none();
        let last = region.entry(ir).and_then(|block| block.last_op(ir));
        let is_implied = op.def(ir).implicit_terminator().is_some() && last.is_some_and(is_bare);
        RegionStyle { terminator: !is_implied, ..RegionStyle::FULL }
    }

    /// Writes an attribute as a format spells it.
    pub fn attr_spelled(&mut self, attr: Attr, syntax: AttrSyntax) {
        let cx = self.context();
        match syntax {
            AttrSyntax::OfType(_) => self.attr_without_type(attr),
            AttrSyntax::SymbolName if let Some(name) = attr.as_bytes(cx) => self.symbol_name(name),
            AttrSyntax::DenseArray(_) => self.dense_array_body(attr),
            AttrSyntax::Dialect(def) => (def.print)(attr, self),
            AttrSyntax::Enum(def) if let Some(value) = def.value(cx, attr) => match def.storage {
                EnumStorage::Named(_) => self.enum_body(def, value),
                EnumStorage::Bare(_) | EnumStorage::Integer(_) => self.enum_value(def, value),
            },
            _ => self.attr(attr),
        }
    }
}

fn most(arity: Arity) -> usize {
    if arity == Arity::Variadic { usize::MAX } else { 1 }
}
