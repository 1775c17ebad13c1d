//! Writing an op by copying the text of one with the same [outline](crate::ir::Outline).

use smallvec::SmallVec;

use super::OpPrinter;
use super::names::{Name, Names};
use super::pad::{Pad, ROOM};
use crate::ir::{Arena, Block, Ir, Node, Op, Outline, OutlineCache, Value};
use crate::ops::OpDef;
use crate::text::is_keyword;

const PIECE_BYTES: usize = 32;
/// With these, a line fits a [`Pad`]: no hole is longer than a piece, but for one reference.
const MOST_PIECES: usize = ROOM / PIECE_BYTES / 2 - 8;
const LONGEST_REFERENCE: usize = 256;

/// The text of an op from its name on, with holes for names.
pub(super) struct Template {
    pieces: Box<[Piece]>,
    /// The op's dialect if its name can do without that, and the text that it then has.
    short: Option<(&'static str, Box<[Piece]>)>,
}

/// Some text, and what follows it.
#[derive(Clone, Copy)]
struct Piece {
    text: [u8; PIECE_BYTES],
    length: u8,
    hole: Option<Hole>,
}

#[derive(Clone, Copy)]
enum Hole {
    Operand(u8),
    Successor(u8),
    /// The first attribute, which refers to a symbol.
    Reference,
}

impl Piece {
    /// Adds `text`, and `hole` after it.
    fn add(pieces: &mut Vec<Self>, text: &[u8], hole: Option<Hole>) {
        let (whole, rest) = text.as_chunks();
        pieces.extend(whole.iter().map(|&text| Self {
            text,
            length: PIECE_BYTES as u8,
            hole: None,
        }));
        if !rest.is_empty() || hole.is_some() {
            let mut text = [0; _];
            text[..rest.len()].copy_from_slice(rest);
            pieces.push(Self { text, length: rest.len() as u8, hole });
        }
    }
}

/// A name that was written, and where in the output it starts and ends.
pub(super) type Mention = (Named, usize, usize);

#[derive(Clone, Copy)]
pub(super) enum Named {
    Value(Value),
    Block(Block),
    Reference,
}

/// What it takes to fill in templates for the ops of one arena.
struct Filler<'a> {
    ir: &'a Ir,
    arena: &'a Arena,
    names: &'a Names,
    values: &'a [Name],
    templates: &'a OutlineCache<Template>,
    default_dialect: &'static str,
    is_generic: bool,
}

/// Whether the template of an op of this kind has a hole for the symbol that it refers to.
#[inline(always)]
pub(super) fn leaves_reference(def: &OpDef, is_generic: bool) -> bool {
    def.verify_symbol_uses.is_some()
        && def.fits_syntax.is_none()
        && !is_generic
        && def.plan().spells_reference
}

/// The outline that the template of an op is kept under.
#[inline(always)]
fn outline(arena: &Arena, node: &Node, is_generic: bool) -> Option<Outline> {
    let outline = Outline::of(arena, node)?;
    Some(if leaves_reference(node.def, is_generic) && node.attr.is_some() {
        outline.nameless()
    } else {
        outline
    })
}

impl Filler<'_> {
    #[inline(always)]
    fn value(&self, index: u32) -> Option<(&[u8; 16], usize)> {
        self.values.get(index as usize)?.short()
    }

    /// Puts an op from its name on, unless it has no template or an unusual name in it.
    #[inline(always)]
    fn unnamed_op(&self, node: &Node, pad: &mut Pad<'_>) -> Option<()> {
        let template = self.templates.get(&outline(self.arena, node, self.is_generic)?)?;
        let pieces = match &template.short {
            Some((dialect, short)) if *dialect == self.default_dialect => short,
            _ => &template.pieces,
        };
        for piece in pieces {
            pad.put((&piece.text, piece.length.into()));
            match piece.hole {
                None => {}
                Some(Hole::Operand(at)) => pad.put(
                    self.value(self.arena.operands[node.operands.start + u32::from(at)].target)?,
                ),
                Some(Hole::Successor(at)) => pad.put(self.successor(node, at)?.short()?),
                Some(Hole::Reference) => {
                    pad.put((b"@", 1));
                    pad.put_slice(self.referenced(node)?);
                }
            }
        }
        Some(())
    }

    #[inline(never)]
    fn successor(&self, node: &Node, at: u8) -> Option<Name> {
        let edges = &self.arena.successors[self.arena.extras[node.extras].successors];
        self.names.of_block(self.arena.block(edges[usize::from(at)].target))
    }

    #[inline(never)]
    fn referenced(&self, node: &Node) -> Option<&[u8]> {
        let name = node.attr?.as_flat_symbol_ref(self.ir)?.as_bytes(self.ir)?;
        (name.len() <= LONGEST_REFERENCE && is_keyword(name)).then_some(name)
    }

    /// Puts the whole line of the op at `index`.
    #[inline(always)]
    fn line(&self, index: u32, node: &Node, indent: usize, pad: &mut Pad<'_>) -> Option<()> {
        pad.put((&[b' '; PIECE_BYTES], indent));
        // An op that has an outline has at most one result.
        if node.ty.is_some() {
            pad.put(self.value(index)?);
            pad.put((b" =  ", 3));
        }
        self.unnamed_op(node, pad)?;
        pad.put((b"\n", 1));
        Some(())
    }
}

impl OpPrinter<'_> {
    #[inline(always)]
    fn filling<R>(
        &mut self,
        arena: &Arena,
        fill: impl FnOnce(&Filler<'_>, &mut Pad<'_>, &mut Vec<u8>) -> R,
    ) -> R {
        let Self { ir, ref names, ref templates, is_generic, place, .. } = *self;
        let (values, default_dialect) = (names.in_arena(arena.number()), place.default_dialect);
        let filler = Filler { ir, arena, names, values, templates, default_dialect, is_generic };
        let mut pad = Pad::new(&mut self.pad);
        let filled = fill(&filler, &mut pad, &mut self.printer.out);
        pad.flush(&mut self.printer.out);
        filled
    }

    /// Writes the ops from `first` to `last` of a block of their own arena, for as long as they have
    /// templates, and gives the first that is left.
    #[inline(never)]
    pub(super) fn lines_from_templates(&mut self, first: Op, last: Op) -> Option<Op> {
        let (indent, start, (arena, mut index)) =
            (self.place.indent, self.out.len(), self.ir.locate(first));
        if indent > PIECE_BYTES || self.options.debug_info || self.options.value_users {
            return Some(first);
        }
        let left = self.filling(arena, |filler, pad, out| {
            loop {
                let (node, line_start) = (&arena.nodes[index], pad.length);
                if filler.line(index, node, indent, pad).is_none() {
                    pad.length = line_start;
                    return arena.op_at(index);
                }
                if arena.op(index) == last {
                    return None;
                }
                pad.flush_if_full(out);
                index = node.links.next;
            }
        });
        if cfg!(debug_assertions) {
            let (copied, end) = (self.out.split_off(start), left.or(last.next(self.ir)));
            first.onwards(self.ir).take_while(|&op| Some(op) != end).for_each(|op| self.line(op));
            assert!(self.out[start..] == copied, "lines are the same alone and together");
        }
        left
    }

    /// Writes an op from its name on.
    pub(super) fn unnamed_op(&mut self, op: Op, arena: &Arena, node: &Node) {
        let start = self.out.len();
        let fill = |filler: &Filler<'_>, pad: &mut Pad<'_>, _: &mut _| filler.unnamed_op(node, pad);
        if arena.extras[node.extras].regions.len > 0 {
            self.op_without_template(op, None);
        } else if self.filling(arena, fill).is_none() {
            self.out.truncate(start);
            match outline(arena, node, self.is_generic) {
                // A survey names nothing, and has seen all that is in an op with this outline.
                Some(it) if self.templates.get(&it).is_some() && self.is_survey => {}
                Some(it) if self.templates.get(&it).is_some() => self.op_without_template(op, None),
                outline => self.op_without_template(op, outline),
            }
        } else if cfg!(debug_assertions) && !self.is_survey {
            let copied = self.out.split_off(start);
            self.op_without_template(op, None);
            assert!(self.out[start..] == copied, "'{}' is wrongly `Local`", node.def.name);
        }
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
        let is_repeatable = !is_custom || def.plan().has_local_syntax && self.release.is_none();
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
        start: usize,
        mentions: &[Mention],
    ) -> Option<Template> {
        fn only<T: Eq>(all: impl Iterator<Item = T>, wanted: T) -> Option<u8> {
            let mut positions = all.zip(0..=u8::MAX).filter(|it| it.0 == wanted).map(|it| it.1);
            positions.next().filter(|_| positions.next().is_none())
        }
        // What follows a line break depends on the indentation.
        memchr::memchr(b'\n', &self.out[start..]).is_none().then_some(())?;
        let pieces_after = |name: &str| {
            let (mut pieces, mut text, mut start) = (Vec::new(), name.as_bytes().to_vec(), start);
            for &(named, from, to) in mentions {
                let hole = match named {
                    Named::Value(value) => Hole::Operand(only(op.operands(self.ir), value)?),
                    Named::Block(block) => Hole::Successor(only(op.successors(self.ir), block)?),
                    Named::Reference => Hole::Reference,
                };
                text.extend_from_slice(self.out.get(start..from)?);
                Piece::add(&mut pieces, &std::mem::take(&mut text), Some(hole));
                start = to;
            }
            text.extend_from_slice(self.out.get(start..)?);
            Piece::add(&mut pieces, &text, None);
            (pieces.len() <= MOST_PIECES).then(|| pieces.into())
        };
        let name = if is_custom { op.def(self.ir).name } else { "" };
        let short = match op.def(self.ir).implied_dialect().filter(|_| is_custom) {
            Some(dialect) => Some((dialect, pieces_after(&name[dialect.len() + 1..])?)),
            None => None,
        };
        Some(Template { pieces: pieces_after(name)?, short })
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
