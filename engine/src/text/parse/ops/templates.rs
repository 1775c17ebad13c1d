//! Reading an op without parsing it, when a line that differs only in its names was read before.
//!
//! Take the names of values, blocks and symbols out of an op's line, and what is left, its *skeleton*, says
//! all the rest: the kind, the attributes and the types. A file has few skeletons, so the op that
//! one turned out to be is kept as a *template*, and later lines only have their names looked up.
//!
//! This is sound because a template is made only from an op that took exactly its line, used each
//! name once and has [local](crate::Trait::Local) syntax, and because a skeleton includes the next
//! token, which the op's syntax may have looked at. Whatever a template does not cover, errors
//! included, is parsed in the usual way.

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::super::chunk::Chunk;
use super::names::Name;
use super::{OpParser, Parser, Position, RECENT_DEFS};
use crate::attributes::Attr;
use crate::context::Context;
use crate::diagnostic::Result;
use crate::ir::{Block, Entity, Node, OpState};
use crate::ops::OpDef;
use crate::sightings::Sightings;
use crate::text::is_keyword;
use crate::types::Type;

const MOST_CHUNKS: usize = 24;
/// This many chunks are compared at once, with no branch on how many there are.
const USUAL_CHUNKS: usize = 5;
const MOST_NAMES: usize = 8;
const MOST_TEMPLATES: usize = 2048;
/// After this many ops in a row without a template, only some lines are taken apart.
const PATIENCE: usize = 256;

/// A line from an op's name on, taken apart.
pub(super) struct Line {
    /// The text between names, with a new chunk after each, and then the next token.
    skeleton: [Chunk; MOST_CHUNKS],
    chunks: usize,
    hash: u64,
    names: [Name; MOST_NAMES],
    name_count: usize,
}

struct Template {
    /// The skeleton, padded with zeros if it is short.
    usual_chunks: [Chunk; USUAL_CHUNKS],
    later_chunks: Box<[Chunk]>,
    hash: u64,
    default_dialect: &'static str,
    def: &'static OpDef,
    /// The type of the first result, and the first attribute.
    ty: Option<Type>,
    attr: Option<Attr>,
    has_one_result: bool,
    /// The whole op, if its node is not all of it.
    extras: Option<Box<OpState>>,
    /// Which of the line's names each operand has, and its type.
    operands: SmallVec<[(u8, Type); 4]>,
    successors: Box<[usize]>,
    /// Which name is that of the symbol that the first attribute refers to.
    reference: Option<usize>,
}

pub(super) struct Templates {
    table: HashTable<Template>,
    /// Most skeletons that come once never come again.
    seen: Sightings<1024>,
    line: Line,
    /// How many ops have been read since one was made from a template.
    misses: usize,
    /// Recently read kinds of op, by a hash of their spelling.
    pub recent_defs: [Option<&'static OpDef>; RECENT_DEFS],
}

/// Why an op was not made from a template.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Miss {
    /// Its skeleton has come before, so it should become one.
    Repeated,
    Other,
}

impl Default for Templates {
    fn default() -> Self {
        let (skeleton, names) = ([Chunk::ZERO; _], [Name::default(); _]);
        let line = Line { skeleton, chunks: 0, hash: 0, names, name_count: 0 };
        Self {
            table: HashTable::new(),
            seen: Sightings::default(),
            line,
            misses: 0,
            recent_defs: [None; _],
        }
    }
}

#[inline(never)]
fn flat_reference(cx: &Context, name: &[u8]) -> Attr {
    Attr::symbol_ref(cx, Attr::string(cx, name))
}

/// The places where a name can start or a line can end. They are found many at once, so that the
/// work on one name need not wait for the end of the name before it.
struct Marks {
    /// The place of the lowest bit.
    start: usize,
    bits: u64,
}

impl Marks {
    const SPAN: usize = u64::BITS as usize;

    #[inline(always)]
    fn at(text: &[u8], start: usize) -> Option<Self> {
        let chunks = Chunk::several::<{ Self::SPAN / Chunk::LEN }>(text, start)?;
        let add =
            |later: u64, chunk: &Chunk| later << Chunk::LEN | u64::from(chunk.any_of(b"%^@\n("));
        Some(Self { start, bits: chunks.iter().rfold(0, add) })
    }

    /// The next one, unless it is far beyond `limit`.
    #[inline(always)]
    fn next(&mut self, text: &[u8], limit: usize) -> Option<usize> {
        while self.bits == 0 {
            (self.start < limit).then_some(())?;
            *self = Self::at(text, self.start + Self::SPAN)?;
        }
        let mark = self.start + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(mark)
    }
}

impl Line {
    /// Takes apart the text from `offset` up to the line's end or its ` loc(`, and gives that place
    /// and a digest. The last chunk is left for the next token. `start` is where the op's result is
    /// named, or else `offset`.
    #[inline(always)]
    fn scan(&mut self, text: &[u8], start: usize, mut offset: usize) -> Option<(usize, Chunk)> {
        let mut marks = Marks::at(text, start + 1)?;
        let (mut chunks, mut names, mut digest) = (0, 0, Chunk::ZERO);
        self.skeleton[..USUAL_CHUNKS].fill(Chunk::ZERO);
        let mut add = |chunk: Chunk| {
            *self.skeleton[..MOST_CHUNKS - 1].get_mut(chunks)? = chunk;
            (chunks, digest) = (chunks + 1, digest.stirred(chunk));
            Some(())
        };
        let end = loop {
            let mark = marks.next(text, start + MOST_CHUNKS * Chunk::LEN)?;
            while mark - offset >= Chunk::LEN {
                add(Chunk::at(text, offset)?)?;
                offset += Chunk::LEN;
            }
            add(Chunk::at(text, offset)?.prefix(mark - offset + 1))?;
            match text[mark] {
                b'\n' => break mark,
                b'(' if text[..mark].ends_with(b" loc") => break mark - b"loc".len(),
                b'(' => offset = mark + 1,
                _ => {
                    (*self.names.get_mut(names)?, offset) = Name::scan(text, mark)?;
                    names += 1;
                }
            }
        };
        (self.chunks, self.name_count) = (chunks, names);
        Some((end, digest))
    }

    /// Ends the skeleton with the token at `offset`, if that can come after an op.
    #[inline(always)]
    fn finish(&mut self, text: &[u8], offset: usize, digest: Chunk, seed: u64) -> Option<()> {
        let token = match *text.get(offset)? {
            byte @ (b'%' | b'}' | b'^' | b'"') => Chunk::of_byte(byte),
            b'a'..=b'z' => Chunk::at(text, offset).map(|word| word.prefix(word.name_length()))?,
            _ => return None,
        };
        *self.skeleton.get_mut(self.chunks)? = token;
        (self.chunks, self.hash) = (self.chunks + 1, digest.stirred(token).hash(seed));
        Some(())
    }

    #[inline(always)]
    fn usual_chunks(&self) -> [Chunk; USUAL_CHUNKS] {
        std::array::from_fn(|at| self.skeleton[at])
    }

    #[inline(always)]
    fn later_chunks(&self) -> &[Chunk] {
        self.skeleton.get(USUAL_CHUNKS..self.chunks).unwrap_or_default()
    }
}

impl Template {
    #[inline(always)]
    fn fits(&self, line: &Line, default_dialect: &str) -> bool {
        Chunk::are_equal(&self.usual_chunks, &line.usual_chunks())
            && self.later_chunks.len() == line.later_chunks().len()
            && Chunk::are_equal(&self.later_chunks, line.later_chunks())
            && (std::ptr::eq(self.default_dialect, default_dialect)
                || self.default_dialect == default_dialect)
    }
}

impl Line {
    /// Takes the rest of the line apart, and moves `parser` past it.
    #[inline(always)]
    fn read(&mut self, parser: &mut Parser<'_>, start: usize, default_dialect: &str) -> Option<()> {
        // The processor does not look beyond the end of a page by itself.
        prefetch_index::prefetch_index(parser.text, parser.offset + 2048);
        let (end, digest) = self.scan(parser.text, start, parser.offset)?;
        parser.go_past_break(end);
        self.finish(parser.text, parser.offset, digest, default_dialect.len() as u64)
    }
}

impl OpParser<'_> {
    /// Appends to `block` the ops that start before `limit`, for as long as they have templates.
    /// Says why the next has none, unless there is no next.
    #[inline(never)]
    pub(super) fn ops_from_templates(
        &mut self,
        block: Block,
        limit: usize,
    ) -> Result<Option<Miss>> {
        let misses = self.templates.misses;
        self.templates.misses = misses.wrapping_add(1);
        if misses > PATIENCE && !misses.is_multiple_of(8) {
            return Ok(Some(Miss::Other));
        }
        while self.offset < limit && !matches!(self.peek(), b'^' | b'}') {
            let start = self.cursor();
            let name = self.only_result_name();
            let is_plain = name.is_some() || self.peek() != b'%';
            match if is_plain {
                self.op_from_template(block, start.offset)
            } else {
                Err(Miss::Other)
            } {
                Ok(op) => {
                    self.templates.misses = 0;
                    self.optional_location_of(self.ir.home().op(op))?;
                    name.map_or(Ok(()), |name| self.define(name, op))?;
                }
                Err(miss) => {
                    self.set_cursor(start);
                    return Ok(Some(miss));
                }
            }
        }
        Ok(None)
    }

    /// Takes the op whose name is next and appends it to `block`, if there is a template for it.
    #[inline(always)]
    fn op_from_template(&mut self, block: Block, start: usize) -> Result<u32, Miss> {
        let (location, is_named) = (self.location_here(), start != self.offset);
        let Templates { table, seen, line, .. } = &mut *self.templates;
        line.read(&mut self.parser, start, self.default_dialect).ok_or(Miss::Other)?;
        let Some(template) = table.find(line.hash, |it| it.fits(line, self.default_dialect)) else {
            return Err(if seen.is_repeated(line.hash) { Miss::Repeated } else { Miss::Other });
        };
        if is_named && !template.has_one_result {
            return Err(Miss::Other);
        }
        let (mut operands, arena) = ([0; MOST_NAMES], self.ir.home_mut());
        for (operand, &(name, ty)) in operands.iter_mut().zip(&template.operands) {
            let name = line.names[usize::from(name) % MOST_NAMES];
            *operand = match self.values.get(name) {
                Some(entry) => entry.index,
                None if self.apart.is_some() => self.values.import(arena, name, ty),
                None => return Err(Miss::Other),
            };
            (arena.nodes[*operand].ty == Some(ty)).then_some(()).ok_or(Miss::Other)?;
        }
        let attr = match template.reference.map(|it| line.names[it].text(self.parser.text)) {
            None => template.attr,
            Some(name) if is_keyword(name) => Some(flat_reference(self.parser.cx, name)),
            Some(_) => return Err(Miss::Other),
        };
        let node = Node { def: template.def, location, ty: template.ty, attr, ..Node::default() };
        let operands = operands[..template.operands.len()].iter().copied();
        let op = arena.append_plain_op(block, node, operands);
        if let Some(state) = &template.extras {
            self.blocks.add_extras(
                arena,
                op,
                state,
                template.successors.iter().map(|&it| line.names[it]),
            );
        }
        Ok(op)
    }

    /// Makes a template from the op that has just been read from `start` into `state`, if it can.
    #[inline(never)]
    pub(super) fn keep_template(&mut self, start: Position, state: &OpState) -> Option<()> {
        let is_generic = self.text[start.0 as usize] == b'"';
        let is_local = is_generic || state.def.plan().has_local_syntax;
        let end = (is_local && state.regions.is_empty()).then(|| self.cursor())?;
        self.seek(start);
        let scanned =
            self.templates.line.read(&mut self.parser, start.0 as usize, self.default_dialect);
        let took_its_line = scanned.is_some() && self.cursor() == end;
        self.set_cursor(end);
        let Templates { table, line, .. } = took_its_line.then_some(&mut *self.templates)?;

        // Each operand and each successor must have a name of its own, and each name be used.
        let mut is_used = [false; MOST_NAMES];
        let mut name_of = |sigil, names: &super::NameTable<'_>, index| {
            let is_it = |&name: &Name| {
                self.parser.text[name.at.0 as usize] == sigil
                    && names.get(name).is_some_and(|entry| entry.index == index)
            };
            let position = line.names[..line.name_count].iter().position(is_it)?;
            (!std::mem::replace(&mut is_used[position], true)).then_some(position)
        };
        let operands = state.operands.iter().map(|&value| {
            Some((name_of(b'%', &self.values, value.handle().index())? as u8, value.ty(&self.ir)))
        });
        let operands = operands.collect::<Option<SmallVec<_>>>()?;
        let blocks = state.successors.iter().map(|block| block.handle().index());
        let successors = blocks.map(|block| name_of(b'^', &self.blocks.names, block));
        let successors = successors.collect::<Option<Box<[_]>>>()?;
        let reference = line.names[..line.name_count].iter().position(|name| {
            self.parser.text[name.at.0 as usize] == b'@'
                && !is_generic
                && state.def.plan().spells_reference
                && state.declared_attr(0)
                    == Some(flat_reference(self.parser.cx, name.text(self.parser.text)))
        });
        let used = operands.len() + successors.len() + usize::from(reference.is_some());
        (used == line.name_count).then_some(())?;

        if table.len() == MOST_TEMPLATES {
            table.clear();
        }
        let template = Template {
            usual_chunks: line.usual_chunks(),
            later_chunks: line.later_chunks().into(),
            hash: line.hash,
            default_dialect: self.default_dialect,
            def: state.def,
            ty: state.result_types.first().copied(),
            attr: state.declared_attr(0),
            has_one_result: state.result_types.len() == 1,
            extras: state.has_extras().then(|| Box::new(state.clone())),
            operands,
            successors,
            reference,
        };
        table.insert_unique(line.hash, template, |template| template.hash);
        Some(())
    }
}
