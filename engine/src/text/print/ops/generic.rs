//! Writing the generic form, which relies on nothing about an op.

use smallvec::SmallVec;

use super::{OpPrinter, RegionStyle};
use crate::attributes::Attr;
use crate::ir::Op;
use crate::ops::Unregistered;

type Entries<'a> = SmallVec<[(&'a [u8], Attr); 8]>;

impl<'a> OpPrinter<'a> {
    /// Writes an op in the generic form, without the names of its results.
    pub fn generic_op(&mut self, op: Op) {
        if self.is_survey {
            return self.survey_generic_op(op);
        }
        let (ir, unregistered) = (self.ir, op.cast::<Unregistered>(self.ir));
        let general = op.needed_form(ir).map(|form| ((form.alias)(op.def(ir)), form));
        let name = self.spelling(general.map_or(op.def(ir), |it| it.0).name);
        self.string(unregistered.map_or(name.as_bytes(), |op| op.op_name(ir)));
        self.write("(");
        self.operands(op.operands(ir));
        self.write(")");
        if op.successor_count(ir) > 0 {
            self.write("[");
            self.each_item(op.successors(ir), Self::successor);
            self.write("]");
        }
        if let Some(properties) = unregistered.and_then(|op| op.properties(ir)) {
            self.write(" <");
            self.attr(properties);
            self.write(">");
        }
        if let Some((alias, form)) = general {
            let entry =
                (form.attribute)(op.outline(ir)).map(|it| (alias.slot_name(0).as_bytes(), it));
            self.dictionary(" <{", entry.as_slice(), "}>");
        } else if unregistered.is_none() {
            self.dictionary(" <{", &self.properties(op), "}>");
        }
        if op.region_count(ir) > 0 {
            self.write(" (");
            self.each_item(op.regions(ir), |p, region| p.region(region, RegionStyle::GENERIC));
            self.write(")");
        }
        if let entries @ [_, ..] = op.discardable_attrs(ir) {
            self.write(" {");
            self.comma_separated(entries, |p, &entry| p.named_attr(entry));
            self.write("}");
        }
        self.write(" : ");
        self.functional_type(op.operands(ir), op.results(ir));
    }

    /// A registered op's declared attributes, with their defaults, sorted by name.
    fn properties(&self, op: Op) -> Entries<'a> {
        let def = op.def(self.ir);
        let slots = def.plan().slots_by_name.iter().filter(|_| !op.is::<Unregistered>(self.ir));
        slots
            .filter_map(|&at| Some((def.slot_name(at).as_bytes(), op.declared_attr(self.ir, at)?)))
            .collect()
    }

    /// Visits an op's parts in the order that decides the numbers of MLIR's aliases, which is not
    /// the order of the text.
    fn survey_generic_op(&mut self, op: Op) {
        let ir = self.ir;
        op.regions(ir).for_each(|region| self.region(region, RegionStyle::GENERIC));
        self.types(op.operands(ir).types().chain(op.results(ir).types()));
        let mut entries = self.properties(op);
        if entries.is_empty() {
            return op.discardable_attrs(ir).iter().for_each(|entry| self.attr(entry.value));
        }
        entries.extend(op.discardable_attrs(ir).iter().map(|it| (it.name_bytes(ir), it.value)));
        super::sort_by_name(&mut entries);
        entries.iter().for_each(|entry| self.attr(entry.1));
    }
}
