//! Reading an op without parsing it, when a line that differs only in its names was read before.
//!
//! Take the names of values, blocks and symbols out of an op's line, and what is left, its *skeleton*, says
//! all the rest: the kind, the attributes and the types. A file has few skeletons, so the op that
//! one turned out to be is kept as a *template*, and later lines only have their names looked up.
//!
//! This is sound because a template is made only from an op that took exactly its line, used each
//! name once and was read without a look at the [IR](OpParser::ir), and because a skeleton includes the next
//! token, which the op's syntax may have looked at. Whatever a template does not cover, errors
//! included, is parsed in the usual way.

use smallvec::SmallVec;

use super::super::cursor::Cursor;
use super::headers::{Headed, Header};
use super::line::{Line, MOST_NAMES, Skeleton};
use super::names::Name;
use super::{OpParser, RECENT_DEFS};
use crate::admission::AdmissionFilter;
use crate::attributes::{Attr, AttrKind, Location};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::ir::{Block, Head, OpState, Slot};
use crate::ops::OpDef;
use crate::scoped_table::ScopedTable;
use crate::text::is_keyword;
use crate::types::Type;

const FEW_TEMPLATES: usize = 128;
pub(super) const MOST_TEMPLATES: usize = 2048;
/// After this many ops in a row without a template, only some lines are taken apart.
const PATIENCE: usize = 256;

pub(super) struct Template {
    skeleton: Skeleton,
    setting: Setting,
    head: Head,
    has_one_result: bool,
    /// Which name is that of the symbol that the first attribute refers to.
    reference: Option<u8>,
    /// Which of the line's names each operand has, and its type.
    operand_names: [u8; MOST_NAMES],
    operand_types: [Option<Type>; MOST_NAMES],
    operand_count: u8,
    /// If that is not all of the op: the whole op, and which name each successor has.
    extras: Option<Box<(OpState, Box<[usize]>)>>,
}

/// What a line means depends on.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// The same line can be another op where another dialect's name may be left out.
    pub default_dialect: &'static str,
    /// For the line after a region, the number of its op's [header](super::headers). Otherwise 0.
    pub header: u64,
}

impl Setting {
    #[inline(always)]
    pub fn is(self, other: Self) -> bool {
        std::ptr::eq(self.default_dialect, other.default_dialect) && self.header == other.header
    }

    #[inline(always)]
    pub fn hash(self, line: &Line) -> u64 {
        line.hash
            ^ self.default_dialect.len() as u64
            ^ self.header.wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
}

pub(super) struct Templates {
    table: ScopedTable<Template>,
    pub headers: ScopedTable<Header>,
    /// How many headers there have been.
    pub header_count: u64,
    /// Most skeletons that come once never come again.
    seen: AdmissionFilter<1024>,
    pub line: Line,
    /// How many ops have been read since one was made from a template.
    misses: usize,
    /// Recently read kinds of op, by a hash of their spelling.
    pub recent_defs: [Option<&'static OpDef>; RECENT_DEFS],
}

impl Default for Templates {
    fn default() -> Self {
        let (table, headers, seen, line) = Default::default();
        Self { table, headers, header_count: 0, seen, line, misses: 0, recent_defs: [None; _] }
    }
}

/// Why an op was not made from a template.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Miss {
    /// Its skeleton has come before, so it should become one.
    Repeated,
    Other,
}

#[inline(never)]
fn flat_reference(cx: &Context, name: &[u8]) -> Option<Attr> {
    is_keyword(name).then(|| Attr::symbol_ref(cx, Attr::string(cx, name)))
}

/// Whether an attribute is a location, which a hook may have made from where the line is.
fn holds_location(cx: &Context, state: &OpState) -> bool {
    let discardable = state.dictionary.and_then(|it| it.as_dictionary(cx)).unwrap_or_default();
    let mut attrs = state.attrs.iter().flatten().chain(discardable.iter().map(|it| &it.value));
    attrs.any(|attr| matches!(attr.kind(cx), AttrKind::Location(_)))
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
        let slot = self.ir.home().slot_of(block);
        while self.offset < limit && !matches!(self.peek(), b'^' | b'}') {
            let start = self.cursor();
            let (name, skipped) = self.peek_only_result_name().unzip();
            let location = self.location_ahead(skipped.unwrap_or(0));
            if self.templates.line.read(&mut self.parser, skipped.unwrap_or(0)).is_none() {
                self.set_cursor(start);
                return Ok(Some(Miss::Other));
            }
            let op =
                match self.op_from_template(slot, self.setting(), None, name.is_some(), location) {
                    Ok(op) => op,
                    Err(miss) => {
                        match self.op_from_header(block, start, name.is_some(), location)? {
                            Headed::Made(op) => op,
                            Headed::Parsed => continue,
                            Headed::Unknown => {
                                self.set_cursor(start);
                                return Ok(Some(miss));
                            }
                        }
                    }
                };
            self.templates.misses = 0;
            self.optional_location_of(self.ir.home().op(op))?;
            name.map_or(Ok(()), |name| self.define(name, op))?;
        }
        Ok(None)
    }

    /// The setting of an op's first line.
    #[inline(always)]
    pub(super) fn setting(&self) -> Setting {
        Setting { default_dialect: self.default_dialect, header: 0 }
    }

    /// Appends an op to `block`, if the line that was just read has a template. Its operands have the
    /// names in that line, unless others are given.
    #[inline(always)]
    pub(super) fn op_from_template(
        &mut self,
        block: Slot,
        setting: Setting,
        names: Option<&[Name; MOST_NAMES]>,
        has_name: bool,
        location: Location,
    ) -> Result<Slot, Miss> {
        let Templates { table, seen, line, .. } = &mut **self.templates;
        let fits = |it: &Template| line.has(&it.skeleton) && it.setting.is(setting);
        let (hash, names) = (setting.hash(line), names.unwrap_or(&line.names));
        let Some(template) = table.find(hash as u32, 0, fits) else {
            return Err(if seen.is_repeated(hash) { Miss::Repeated } else { Miss::Other });
        };
        if has_name && !template.has_one_result {
            return Err(Miss::Other);
        }
        let name = |position: u8| names[usize::from(position) % MOST_NAMES];
        let (mut operands, arena) = ([0; MOST_NAMES], self.ir.home_mut());
        let operands = &mut operands[..usize::from(template.operand_count).min(MOST_NAMES)];
        for (at, operand) in operands.iter_mut().enumerate() {
            let (name, ty) = (name(template.operand_names[at]), template.operand_types[at]);
            *operand = match (self.values.get(name), ty) {
                (Some(entry), _) => entry.index,
                (None, Some(ty)) if self.part.is_some() => self.values.import(arena, name, ty),
                _ => return Err(Miss::Other),
            };
            if arena.type_at(*operand) != ty {
                return Err(Miss::Other);
            }
        }
        let attr = match template.reference.map(|it| name(it).text(self.parser.text)) {
            None => template.head.attr,
            Some(name) => Some(flat_reference(self.parser.cx, name).ok_or(Miss::Other)?),
        };
        let head = Head { attr, ..template.head };
        let op = arena.append_plain_op(block, head, location, operands.iter().copied());
        if let Some((state, successors)) = template.extras.as_deref() {
            self.blocks.add_extras(arena, op, state, successors.iter().map(|&it| names[it]));
        }
        Ok(op)
    }

    /// Takes apart the line at `start`, if it ends at `end`.
    pub(super) fn read_line_again(&mut self, start: Cursor, end: Cursor) -> Option<()> {
        let here = self.cursor();
        self.set_cursor(start);
        let read = self.templates.line.read(&mut self.parser, 0).filter(|()| self.cursor() == end);
        self.set_cursor(here);
        read
    }

    /// Makes a template from the op that has just been read from `start` into `state`, if it can.
    #[inline(never)]
    pub(super) fn keep_template(&mut self, start: Cursor, state: &OpState) -> Option<()> {
        self.read_line_again(start, self.cursor())?;
        let names = SmallVec::<[Name; MOST_NAMES]>::from_slice(self.templates.line.names());
        self.add_template(self.setting(), &names, self.text[start.offset] == b'"', state)
    }

    /// Makes the op in `state` the template of the line that was just read, if it has these names.
    pub(super) fn add_template(
        &mut self,
        setting: Setting,
        names: &[Name],
        is_generic: bool,
        state: &OpState,
    ) -> Option<()> {
        // Each operand and each successor must have a name of its own, and each name be used.
        let mut is_used = [false; MOST_NAMES];
        let mut name_of = |sigil, table: &super::NameTable<'_>, index| {
            let is_it = |&name: &Name| {
                self.parser.text[name.at.0 as usize] == sigil
                    && table.get(name).is_some_and(|entry| entry.index == index)
            };
            let position = names.iter().position(is_it)?;
            (!std::mem::replace(&mut is_used[position], true)).then_some(position)
        };
        let (mut operand_names, mut operand_types) = ([0; MOST_NAMES], [None; MOST_NAMES]);
        for (at, &value) in state.operands.iter().enumerate() {
            operand_names[at] = name_of(b'%', &self.values, value.data(&self.ir).slot())? as u8;
            operand_types[at] = Some(value.ty(&self.ir));
        }
        let blocks = state.successors.iter().map(|&block| self.ir.home().slot_of(block));
        let successors = blocks.map(|block| name_of(b'^', &self.blocks.names, block));
        let successors = successors.collect::<Option<Box<[_]>>>()?;
        let reference = names.iter().position(|name| {
            self.parser.text[name.at.0 as usize] == b'@'
                && !is_generic
                && state.def.plan().spells_reference
                && flat_reference(self.parser.cx, name.text(self.parser.text))
                    .is_some_and(|it| state.declared_attr(0) == Some(it))
        });
        let used = state.operands.len() + successors.len() + usize::from(reference.is_some());
        if used != names.len() || holds_location(self.cx, state) {
            return None;
        }

        let Templates { table, line, .. } = &mut **self.templates;
        match table.len() {
            // In a sparse table, a common template seldom lies behind a rare one.
            FEW_TEMPLATES => table.reserve(MOST_TEMPLATES - FEW_TEMPLATES),
            MOST_TEMPLATES => table.truncate(0),
            _ => {}
        }
        let state = OpState { regions: Default::default(), ..state.clone() };
        let template = Template {
            skeleton: line.skeleton(),
            setting,
            head: state.head(),
            has_one_result: state.result_types.len() == 1,
            reference: reference.map(|it| it as u8),
            operand_names,
            operand_types,
            operand_count: state.operands.len() as u8,
            extras: state.has_extras().then(|| Box::new((state, successors))),
        };
        table.push(setting.hash(line) as u32, template);
        Some(())
    }
}
