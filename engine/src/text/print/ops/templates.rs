//! Writing an op by copying the text of one with the same [outline](crate::Outline).

use std::sync::Arc;

use smallvec::SmallVec;

use super::name::Name;
use super::names::Names;
use super::pad::{Pad, ROOM};
use super::{OpPrinter, RegionStyle};
use crate::ir::{Block, Entry, Ir, Op, OpData, OutlineCache, OutlineKey, Value, ValueData};
use crate::ops::{Flags, OpDef};
use crate::text::is_keyword;

const LITERAL_BYTES: usize = 32;
/// With these, a line fits a [`Pad`]: no hole is longer than a literal, but for one reference.
const MOST_LITERALS: usize = ROOM / LITERAL_BYTES / 2 - 8;
const LONGEST_REFERENCE: usize = 256;

/// The text of an op from its name on, with holes for names.
pub(super) struct Template {
    literals: Arc<[Literal]>,
    /// The op's dialect if its name can do without that, and the text that it then has.
    short: Option<(&'static str, Arc<[Literal]>)>,
}

impl Template {
    #[inline(always)]
    fn within(&self, default_dialect: &str) -> &Arc<[Literal]> {
        match &self.short {
            Some((dialect, short)) if *dialect == default_dialect => short,
            _ => &self.literals,
        }
    }
}

/// Some text, and what follows it.
#[derive(Clone, Copy)]
struct Literal {
    text: [u8; LITERAL_BYTES],
    length: u8,
    hole: Option<Hole>,
}

#[derive(Clone, Copy)]
pub(super) enum Hole {
    Operand(u8),
    Successor(u8),
    /// The first attribute, which refers to a symbol.
    Reference,
    /// An argument of the first region.
    Argument(u8),
    /// The first region.
    Region(RegionStyle),
}

impl Literal {
    /// Adds `text`, and `hole` after it.
    fn add(literals: &mut Vec<Self>, text: &[u8], hole: Option<Hole>) {
        let (whole, rest) = text.as_chunks();
        literals.extend(whole.iter().map(|&text| Self {
            text,
            length: LITERAL_BYTES as u8,
            hole: None,
        }));
        if !rest.is_empty() || hole.is_some() {
            let mut text = [0; _];
            text[..rest.len()].copy_from_slice(rest);
            literals.push(Self { text, length: rest.len() as u8, hole });
        }
    }
}

/// A name that was written, and where in the output it starts and ends.
pub(super) type Mention = (Named, usize, usize);

#[derive(Clone, Copy)]
pub(super) enum Named {
    Value(Value),
    Block(Block),
    /// What is known to be a part of the op.
    Hole(Hole),
}

/// What it takes to fill in templates for the ops of one arena.
struct Filler<'a> {
    ir: &'a Ir,
    names: &'a Names,
    values: &'a [Name],
    templates: &'a OutlineCache<Template>,
    default_dialect: &'static str,
    is_generic: bool,
    is_survey: bool,
}

/// Whether the template of an op of this kind has a hole for the symbol that it refers to.
#[inline(always)]
pub(super) fn leaves_reference(def: &OpDef, is_generic: bool) -> bool {
    def.verify_symbol_uses.is_some()
        && def.fits_syntax.is_none()
        && !is_generic
        && def.plan().spells_reference
}

/// The key that the template of an op is kept under.
#[inline(always)]
fn key(op: OpData<'_>, is_generic: bool) -> Option<OutlineKey> {
    let key = OutlineKey::of(op)?;
    let has_hole = leaves_reference(op.def(), is_generic) && op.attr(0).is_some();
    Some(if has_hole { key.nameless() } else { key })
}

impl Filler<'_> {
    #[inline(always)]
    fn value(&self, value: ValueData<'_>) -> Option<(&[u8; 16], usize)> {
        self.values.get(value.slot() as usize).and_then(Name::short).or_else(|| self.nested(value))
    }

    #[inline(never)]
    fn nested(&self, value: ValueData<'_>) -> Option<(&[u8; 16], usize)> {
        // A survey names nothing.
        if self.is_survey { Name::VALUE.short() } else { self.names.get(value).short() }
    }

    /// Puts an op from its name on, unless it has no template or an unusual name in it.
    #[inline(always)]
    fn unnamed_op(&self, op: OpData<'_>, pad: &mut Pad<'_>) -> Option<()> {
        let template = self.templates.get(&key(op, self.is_generic)?)?;
        for literal in &**template.within(self.default_dialect) {
            pad.put((&literal.text, literal.length.into()));
            match literal.hole {
                None => {}
                Some(Hole::Operand(at)) => pad.put(self.value(op.operand(at.into()))?),
                Some(Hole::Successor(at)) => pad.put(self.successor(op, at)?.short()?),
                Some(Hole::Reference) => {
                    pad.put((b"@", 1));
                    pad.put_slice(self.referenced(op)?);
                }
                Some(Hole::Argument(_) | Hole::Region(_)) => return None,
            }
        }
        Some(())
    }

    #[inline(never)]
    fn successor(&self, op: OpData<'_>, at: u8) -> Option<Name> {
        self.names.of_block(op.successors().nth(at.into())?)
    }

    #[inline(never)]
    fn referenced(&self, op: OpData<'_>) -> Option<&[u8]> {
        let name = op.attr(0)?.as_flat_symbol_ref(self.ir)?.as_bytes(self.ir)?;
        (name.len() <= LONGEST_REFERENCE && is_keyword(name)).then_some(name)
    }

    /// Puts the whole line of an op.
    #[inline(always)]
    fn line(&self, op: OpData<'_>, indent: usize, pad: &mut Pad<'_>) -> Option<()> {
        if op.has_regions() {
            return None;
        }
        pad.put((&[b' '; LITERAL_BYTES], indent));
        // An op that has an outline has at most one result.
        if let Some(result) = op.first_result() {
            pad.put(self.value(result)?);
            pad.put((b" =  ", 3));
        }
        self.unnamed_op(op, pad)?;
        pad.put((b"\n", 1));
        Some(())
    }
}

impl OpPrinter<'_> {
    #[inline(always)]
    fn filling<R>(
        &mut self,
        first: OpData<'_>,
        fill: impl FnOnce(&Filler<'_>, &mut Pad<'_>, &mut Vec<u8>) -> R,
    ) -> R {
        let Self { ir, ref names, ref templates, is_generic, is_survey, place, .. } = *self;
        let (values, default_dialect) = (names.in_arena(first.arena()), place.default_dialect);
        let filler =
            Filler { ir, names, values, templates, default_dialect, is_generic, is_survey };
        let mut pad = Pad::new(&mut self.pad);
        let filled = fill(&filler, &mut pad, &mut self.printer.out);
        pad.flush(&mut self.printer.out);
        filled
    }

    /// Writes the ops from `first` to `last`, for as long as they have templates, and gives the first
    /// that is left.
    #[inline(never)]
    pub(super) fn lines_from_templates(&mut self, first: Op, last: Op) -> Option<Op> {
        let (indent, mut entries) = (self.place.indent, first.entries_onwards(self.ir));
        let is_simple =
            indent <= LITERAL_BYTES && !self.options.debug_info && !self.options.value_users;
        let (Some(Entry::Op(mut op)), true) = (entries.next(), is_simple) else {
            return Some(first);
        };
        self.filling(op, |filler, pad, out| {
            loop {
                let line_start = pad.length;
                if filler.line(op, indent, pad).is_none() {
                    pad.length = line_start;
                    return Some(op.op());
                }
                if op.op() == last {
                    return None;
                }
                pad.flush_if_full(out);
                match entries.next()? {
                    Entry::Op(next) => op = next,
                    guest => return Some(guest.op()),
                }
            }
        })
    }

    /// Writes an op from its name on.
    pub(super) fn unnamed_op(&mut self, op: OpData<'_>) {
        let start = self.out.len();
        if op.has_regions() {
            self.op_with_regions(op);
        } else if !self.is_generic && !op.def().plan().prints_from_outline {
            self.op_without_template(op.op(), None);
        } else if self.filling(op, |filler, pad, _| filler.unnamed_op(op, pad)).is_none() {
            self.out.truncate(start);
            let key = key(op, self.is_generic).filter(|key| self.templates.get(key).is_none());
            self.op_without_template(op.op(), key);
        }
    }

    /// The ops in its regions come between the parts of its template, so this uses no [`Pad`].
    fn op_with_regions(&mut self, op: OpData<'_>) {
        // A printer that leaves tasks gives away its text as it goes.
        let is_repeatable =
            op.def().print_outline.is_some() && !self.is_generic && self.segments.is_none();
        let key = is_repeatable.then(|| OutlineKey::of(op)).flatten();
        let Some(template) = key.and_then(|key| self.templates.get(&key)) else {
            return self.with_regions_named(op.op(), |p| p.op_without_template(op.op(), key));
        };
        let literals = template.within(self.place.default_dialect).clone();
        let write = |p: &mut Self| {
            for literal in &*literals {
                p.write_part(&literal.text, literal.length.into());
                if let Some(hole) = literal.hole {
                    p.write_hole(op, hole);
                }
            }
        };
        let is_inside = |it: &Literal| matches!(it.hole, Some(Hole::Argument(_) | Hole::Region(_)));
        if literals.iter().any(is_inside) {
            self.with_regions_named(op.op(), write)
        } else {
            write(self)
        }
    }

    /// Writes a part of `op`, and notes where if the op is to become a template.
    pub(super) fn fill(&mut self, op: Op, hole: Hole) {
        self.mention(Named::Hole(hole), |p| {
            let mentions = p.mentions.take();
            p.write_hole(op.data(p.ir), hole);
            p.mentions = mentions;
        });
    }

    #[inline(always)]
    fn write_hole(&mut self, op: OpData<'_>, hole: Hole) {
        let ir = self.ir;
        match hole {
            Hole::Operand(at) => self.names.write(op.operand(at.into()), &mut self.printer),
            Hole::Successor(at) => self.successor(op.op().successor(ir, at.into())),
            Hole::Argument(at) => self.operands(op.op().region(ir, 0).arguments(ir).get(at.into())),
            Hole::Region(style) => self.region(op.op().region(ir, 0), style),
            Hole::Reference => unreachable!("only a format has a hole for a reference"),
        }
    }

    /// `key` is given if the op can have a template, and has none.
    #[inline(never)]
    fn op_without_template(&mut self, op: Op, key: Option<OutlineKey>) {
        let (ir, def) = (self.ir, op.def(self.ir));
        let general = if self.is_generic { None } else { op.needed_form(ir) };
        let has_syntax = def.print.is_some() || def.print_outline.is_some() || def.format.is_some();
        let is_custom = general.is_some()
            || !self.is_generic
                && has_syntax
                && def.fits_syntax.is_none_or(|fits| fits(op.outline(ir)));
        let named = general.map_or(def, |form| (form.alias)(def));
        if is_custom {
            self.printer.op_name(named, self.place.default_dialect);
        }
        let is_repeatable =
            (!is_custom || self.release.is_none()) && !def.has(Flags::SPELLING_CHECK);
        let (start, key) =
            (self.out.len(), key.filter(|key| is_repeatable && self.templates.is_repeated(key)));
        self.mentions = key.map(|_| SmallVec::new());
        match (&def.plan().format, self.release) {
            _ if !is_custom => self.generic_op(op),
            _ if let Some(form) = general => (form.print)(op.outline(ir), self),
            _ if let Some(print) = def.print => print(op, self),
            _ if let Some(print) = def.print_outline => print(op.outline(ir), self),
            (Some(format), Some(release)) => self.older_syntax(op, format, release),
            (Some(format), None) => self.formatted(op, format),
            (None, _) => unreachable!("an op with a syntax of its own has a hook or a format"),
        }
        if let Some((key, mentions)) = key.zip(self.mentions.take())
            && let Some(template) = self.template(op, is_custom.then_some(named), start, &mentions)
        {
            self.templates.insert(key, template);
        }
    }

    /// The template of the op whose text after its name is the output from `start` on, if it can have one.
    fn template(
        &self,
        op: Op,
        named: Option<&OpDef>,
        start: usize,
        mentions: &[Mention],
    ) -> Option<Template> {
        fn only<T: Eq>(all: impl Iterator<Item = T>, wanted: T) -> Option<u8> {
            let mut positions = all.zip(0..=u8::MAX).filter(|it| it.0 == wanted).map(|it| it.1);
            positions.next().filter(|_| positions.next().is_none())
        }
        // What follows a line break depends on the indentation.
        let literal = |range| self.out.get(range).filter(|text: &&[u8]| !text.contains(&b'\n'));
        let literals_after = |name: &str| {
            let (mut literals, mut text, mut start) = (Vec::new(), name.as_bytes().to_vec(), start);
            for &(named, from, to) in mentions {
                let hole = match named {
                    Named::Value(value) => Hole::Operand(only(op.operands(self.ir), value)?),
                    Named::Block(block) => Hole::Successor(only(op.successors(self.ir), block)?),
                    Named::Hole(hole) => hole,
                };
                text.extend_from_slice(literal(start..from)?);
                Literal::add(&mut literals, &std::mem::take(&mut text), Some(hole));
                start = to;
            }
            text.extend_from_slice(literal(start..self.out.len())?);
            Literal::add(&mut literals, &text, None);
            (literals.len() <= MOST_LITERALS).then(|| literals.into())
        };
        let name = named.map_or("", |def| def.name);
        let short = match named.and_then(OpDef::implied_dialect) {
            Some(dialect) => Some((dialect, literals_after(&name[dialect.len() + 1..])?)),
            None => None,
        };
        Some(Template { literals: literals_after(name)?, short })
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
