//! Writing an op by copying the text of one with the same [outline](crate::ir::Outline).

use smallvec::SmallVec;

use super::OpPrinter;
use crate::ir::{Arena, Block, Node, Op, Outline, Value};
use crate::ops::OpDef;

/// The text of an op from its name on, with holes for names.
pub(super) struct Template {
    /// The op's dialect, if the text starts with that and a dot, and can do without them.
    dialect: Option<&'static str>,
    /// Followed by enough bytes to be copied in fixed sizes.
    text: Box<[u8]>,
    /// Where in the text each hole is, and what goes in it.
    holes: SmallVec<[(u16, Hole); 6]>,
    len: usize,
}

#[derive(Clone, Copy)]
enum Hole {
    Operand(u8),
    Successor(u8),
    /// The first attribute, which refers to a symbol.
    Reference,
}

/// A name that was written, and where in the output it starts and ends.
pub(super) type Mention = (Named, usize, usize);

#[derive(Clone, Copy)]
pub(super) enum Named {
    Value(Value),
    Block(Block),
    Reference,
}

impl OpPrinter<'_> {
    /// Writes an op from its name on.
    #[inline(always)]
    pub(super) fn unnamed_op(&mut self, op: Op, arena: &Arena, node: &Node) {
        let outline = Outline::of(arena, node);
        let outline = match node.attr {
            Some(_) if self.leaves_reference(node.def) => outline.map(Outline::nameless),
            _ => outline,
        };
        let Some(template) = outline.and_then(|outline| self.templates.get(&outline)) else {
            return self.op_without_template(op, outline);
        };
        let (start, printer) = (self.printer.out.len(), &mut self.printer);
        let implied = template.dialect.filter(|&dialect| dialect == self.place.default_dialect);
        let mut from = implied.map_or(0, |dialect| dialect.len() + 1);
        for &(to, hole) in &template.holes {
            printer.write_prefix(&template.text[from..], usize::from(to) - from);
            from = to.into();
            match hole {
                Hole::Operand(at) => {
                    let edge = &arena.operands[node.operands.start + u32::from(at)];
                    self.names.write_node(op.arena_number(), edge.target, printer)
                }
                Hole::Successor(at) => {
                    self.names.write_block(op.successor(self.ir, at.into()), printer)
                }
                Hole::Reference => node.attr.into_iter().for_each(|it| printer.attr(it)),
            }
        }
        printer.write_prefix(&template.text[from..], template.len - from);
        if cfg!(debug_assertions) {
            let copied = self.out.split_off(start);
            self.op_without_template(op, None);
            assert!(self.out[start..] == copied, "'{}' is wrongly `Local`", node.def.name);
        }
    }

    /// Whether the template of an op of this kind has a hole for the symbol that it refers to.
    #[inline]
    pub(super) fn leaves_reference(&self, def: &OpDef) -> bool {
        def.verify_symbol_uses.is_some()
            && def.fits_syntax.is_none()
            && !self.is_generic
            && def.plan().spells_reference
    }

    #[inline(never)]
    fn op_without_template(&mut self, op: Op, outline: Option<Outline>) {
        let (ir, def) = (self.ir, op.def(self.ir));
        let is_custom = !self.is_generic
            && (def.print.is_some() || def.format.is_some())
            && def.fits_syntax.is_none_or(|fits| fits(op, ir));
        if is_custom {
            self.printer.op_name(def, self.place.default_dialect);
        }
        let is_repeatable = op.region_count(ir) == 0
            && (!is_custom || def.plan().has_local_syntax && self.release.is_none());
        let (start, outline) = (self.out.len(), outline.filter(|_| is_repeatable));
        let outline = outline.filter(|outline| self.templates.is_repeated(outline));
        self.mentions = outline.map(|_| SmallVec::new());
        match (def.print, &def.plan().format, self.release) {
            (Some(print), ..) if is_custom => print(op, self),
            (_, Some(format), None) if is_custom => self.formatted(op, format),
            (_, Some(format), Some(release)) if is_custom => self.older_syntax(op, format, release),
            _ => self.generic_op(op),
        }
        if let Some((outline, mentions)) = outline.zip(self.mentions.take())
            && let Some(template) = self.template(op, is_custom, start, &mentions)
        {
            self.templates.insert(outline, template);
        }
    }

    /// The template of the op whose text after its name is the output from `start` on, if it can have one.
    fn template(
        &self,
        op: Op,
        is_custom: bool,
        mut start: usize,
        mentions: &[Mention],
    ) -> Option<Template> {
        fn only<T: Eq>(all: impl Iterator<Item = T>, wanted: T) -> Option<u8> {
            let mut positions = all.zip(0..=u8::MAX).filter(|it| it.0 == wanted).map(|it| it.1);
            positions.next().filter(|_| positions.next().is_none())
        }
        // What follows a line break depends on the indentation.
        let is_one_line = memchr::memchr(b'\n', &self.out[start..]).is_none();
        let (mut text, mut holes) = (is_one_line.then(Vec::new)?, SmallVec::new());
        let def = op.def(self.ir);
        text.extend_from_slice(if is_custom { def.name.as_bytes() } else { b"" });
        for &(named, from, to) in mentions {
            let hole = match named {
                Named::Value(value) => Hole::Operand(only(op.operands(self.ir), value)?),
                Named::Block(block) => Hole::Successor(only(op.successors(self.ir), block)?),
                Named::Reference => Hole::Reference,
            };
            text.extend_from_slice(self.out.get(start..from)?);
            holes.push((u16::try_from(text.len()).ok()?, hole));
            start = to;
        }
        text.extend_from_slice(self.out.get(start..).filter(|rest| rest.len() <= u16::MAX.into())?);
        let (len, dialect) = (text.len(), def.implied_dialect().filter(|_| is_custom));
        text.extend_from_slice(&[0; 32]);
        Some(Template { dialect, text: text.into(), holes, len })
    }

    /// Writes a name with `write`, and notes where if the op is to become a template.
    #[inline(always)]
    pub(super) fn mention(&mut self, named: Named, write: impl FnOnce(&mut Self)) {
        let start = self.out.len();
        write(self);
        if let Some(mentions) = &mut self.mentions {
            mentions.push((named, start, self.printer.out.len()));
        }
    }
}
