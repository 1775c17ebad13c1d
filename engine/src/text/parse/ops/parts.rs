//! Reading one long region in parallel.
//!
//! Once a region has gone on for long, the parser guesses that later lines with the indentation of
//! its ops start ops of it too. Workers read *parts* from such lines, each into an arena of its own,
//! with a stand-in for each name that the part does not define. The parser takes the parts in order.
//! If one starts where it has arrived, and its names fit those in scope, it absorbs that arena.
//! Otherwise it reads the text itself, and so meets any error as it would have alone.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use memchr::memmem::Finder;

use super::super::cursor::{Cursor, breaks};
use super::ahead::Start;
use super::names::Name;
use super::{Deferred, Located, OpParser};
use crate::context::InOrder;
use crate::diagnostic::Result;
use crate::ir::{Arena, Block, Ir, ROOT_ARENA, Region, Shift};
use crate::text::Release;

/// About how much text a part has.
const PART_BYTES: usize = 32 << 10;
/// How much of a region is read before the rest is worth reading in parts.
pub(super) const LONG_REGION_BYTES: usize = 2 * PART_BYTES;
/// How many parts can wait for the workers that read them, which absorb them the quickest.
const WAITING_PARTS: usize = 4;
/// How far the start of the next part is looked for.
const LONGEST_PART: usize = 32 * PART_BYTES;

/// A name, and the index of what it stands for in the arena of a part.
type Binding = (Name, u32);

/// The names of values that a worker notes while it reads a part.
#[derive(Default)]
pub(super) struct PartNames {
    /// The names that must be in scope before the part, with their stand-ins.
    imports: Vec<Binding>,
    /// The names that must not be: first those of nested regions.
    definitions: Vec<Binding>,
    /// Whether the text cannot be read without what comes before it.
    is_dependent: bool,
}

/// Ops and blocks that a worker has read into a region that belongs to no op.
struct Part {
    start: Cursor,
    end: Cursor,
    arena: Arena,
    /// The block of the ops before the first label.
    first_block: u32,
    values: PartNames,
    /// How many of the definitions go out of scope within the part.
    nested: usize,
    blocks: Vec<Binding>,
    deferred: Vec<Deferred>,
    release: Option<&'static Release>,
}

/// Cuts `text` from `start` on at lines that `opening` finds and that an op may start.
fn windows<'a>(
    text: &'a [u8],
    opening: &'a Finder<'_>,
    mut start: Start,
) -> impl Iterator<Item = [Start; 2]> {
    std::iter::from_fn(move || {
        let from = start.offset + PART_BYTES;
        let near = text.get(from..text.len().min(start.offset + LONGEST_PART))?;
        let starts_op = |at: &usize| {
            matches!(near.get(at + opening.needle().len()), Some(b'%' | b'"' | b'a'..=b'z'))
        };
        let offset = from + opening.find_iter(near).find(starts_op)? + 1;
        let end = Start { offset, line: start.line + breaks(&text[start.offset..offset]) };
        Some([std::mem::replace(&mut start, end), end])
    })
}

impl<'a> OpParser<'a> {
    /// Reads the rest of `region`, which follows `block`.
    #[inline(never)]
    pub(super) fn long_region(&mut self, region: Region, mut block: Block) -> Result {
        let mut patience = PART_BYTES;
        while self.peek() != b'}' {
            while self.peek() == b'^' {
                block = self.items_until(self.offset + 1, region, block)?;
            }
            // Where no value is in scope there may be functions, which want arenas of their own.
            let has_room = self.offset + 2 * LONG_REGION_BYTES < self.parts_end;
            if has_room && self.values.len() > 0 && self.cx.is_parallel() {
                let end = std::mem::take(&mut self.parts_end);
                block = self.read_parts(region, block, end)?;
                self.parts_end = end;
            }
            block = self.items_until(self.offset.saturating_add(patience), region, block)?;
            patience = patience.saturating_mul(2);
        }
        Ok(())
    }

    /// Like [`items_until`](Self::items_until), for as long as there are lines like this one.
    fn read_parts(&mut self, region: Region, mut block: Block, limit: usize) -> Result<Block> {
        let (model, dialect) = (self.fork(), self.default_dialect);
        let indentation = &model.text[model.line_start..model.offset];
        if !indentation.trim_ascii().is_empty() {
            return Ok(block);
        }
        let opening = [b"\n", indentation].concat();
        let (opening, has_ended) = (Finder::new(&opening), AtomicBool::new(false));
        let mut is_first = true;
        let order = InOrder::new(WAITING_PARTS, |(end, part): (usize, Option<Part>)| -> Result {
            block = match part.filter(|part| self.fits(part)) {
                Some(part) => {
                    if std::mem::take(&mut is_first) {
                        self.make_room_like(&part, limit);
                    }
                    self.absorb(part, region, block)
                }
                None => self.items_until(end, region, block)?,
            };
            has_ended.store(self.peek() == b'}', Relaxed);
            Ok(())
        });
        let start = Start { offset: model.line_start, line: model.line };
        let windows = windows(&model.text[..limit], &opening, start)
            .take_while(|_| !has_ended.load(Relaxed) && !order.has_failed());
        let read = |idle: &mut Option<Self>, (number, window): (usize, [Start; 2])| {
            let new = || Self::new(model.fork(), Arena::default(), dialect);
            let mut worker = idle.take().unwrap_or_else(new);
            let part = worker.read_part(window);
            // A worker that stopped at an error may be in any state.
            *idle = part.is_some().then_some(worker);
            order.push(number, (window[1].offset, part))
        };
        let fed = model.cx.par_map_lazily(windows.enumerate(), || None, read);
        fed.into_iter().collect::<Result>()?;
        order.finish().map(|()| block)
    }

    fn read_part(&mut self, [start, end]: [Start; 2]) -> Option<Part> {
        self.ir = Ir::new(self.parser.cx, Arena::new(ROOT_ARENA, start.ops_until(end)));
        self.part = Some(PartNames::default());
        self.go_to_line(start.offset, start.line);
        let (start, region) = (self.cursor(), self.empty_region());
        let first_block = self.ir.append_block(region);
        self.items_until(end.offset, region, first_block).ok()?;

        let nested = self.part.as_ref()?.definitions.len();
        self.list_names(0);
        let blocks = self.blocks.names.since(0).map(|it| (it.name(self), it.index)).collect();
        self.values.truncate(0);
        self.blocks.names.truncate(0);
        self.blocks.undefined = 0;
        Some(Part {
            start,
            end: self.cursor(),
            first_block: self.ir.home().slot_of(first_block),
            arena: std::mem::take(self.ir.home_mut()),
            values: self.part.take()?,
            nested,
            blocks,
            deferred: std::mem::take(&mut self.deferred),
            release: self.release,
        })
    }

    /// Notes the names of values other than the `outer` oldest, if a part is being read.
    #[inline(never)]
    pub(super) fn list_names(&mut self, outer: usize) {
        let Some(PartNames { imports, definitions, .. }) = &mut self.part else { return };
        for entry in self.values.since(outer) {
            let is_import = self.ir.home().is_stand_in(entry.index);
            let list = if is_import { &mut *imports } else { &mut *definitions };
            list.push((entry.name(&self.parser), entry.index));
        }
    }

    /// Says that what is being read depends on more than the types that it gives its operands.
    pub(super) fn needs_whole_region(&mut self) {
        if let Some(part) = &mut self.part {
            part.is_dependent = true;
        }
    }

    /// Whether `part` is what this parser would read next.
    fn fits(&self, part: &Part) -> bool {
        let (home, PartNames { imports, definitions, is_dependent }) =
            (self.ir.home(), &part.values);
        let is_in_scope = |&(name, stand_in): &Binding| {
            let ty = part.arena.type_at(stand_in);
            self.values.get(name).is_some_and(|entry| home.type_at(entry.index) == ty)
        };
        let is_redefined = |&(name, block): &Binding| {
            let earlier = self.blocks.names.get(name);
            part.arena.is_placed(block) && earlier.is_some_and(|it| home.is_placed(it.index))
        };
        part.start == self.cursor()
            && !is_dependent
            && self.forward.is_empty()
            && !part.arena.is_host()
            && imports.iter().all(is_in_scope)
            && definitions.iter().all(|&(name, _)| self.values.get(name).is_none())
            && !part.blocks.iter().any(is_redefined)
    }

    /// Makes room for the names and late locations up to `limit`, if all the text is like `part`.
    fn make_room_like(&mut self, part: &Part, limit: usize) {
        let parts =
            limit.saturating_sub(self.offset) / (part.end.offset - self.offset).max(PART_BYTES);
        self.values.reserve(parts * (part.values.definitions.len() - part.nested));
        self.blocks.names.reserve(parts * part.blocks.len());
        self.deferred.reserve(2 * parts * part.deferred.len());
    }

    /// Adds `part` to `region` after `block`, and gives the block that is then last.
    fn absorb(&mut self, part: Part, region: Region, block: Block) -> Block {
        let home = self.ir.home_mut();
        let (nodes, blocks) = home.absorb_part(&part.arena);
        let last = home.continue_with(region, block, blocks.of(part.first_block));
        for &(name, stand_in) in &part.values.imports {
            let value = self.values.get(name).expect("the part fits").index;
            home.merge_values(nodes.of(stand_in), value);
        }
        for &(name, value) in &part.values.definitions[part.nested..] {
            self.values.add(name, nodes.of(value));
        }
        for &(name, block) in &part.blocks {
            self.blocks.merge(home, name, blocks.of(block));
        }
        self.deferred
            .extend(part.deferred.into_iter().map(|it| it.moved(&part.arena, home, nodes)));
        if let Some(release) = part.release {
            self.note_release(release);
        }
        self.set_cursor(part.end);
        last
    }
}

impl Deferred {
    fn moved(self, from: &Arena, to: &Arena, nodes: Shift) -> Self {
        let target = match self.target {
            Located::Op(op) => Located::Op(to.op(nodes.of(from.slot_of(op)))),
            Located::Argument(it) => Located::Argument(to.value(nodes.of(from.slot_of(it)))),
        };
        Self { target, ..self }
    }
}
