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

use super::line::{Line, MOST_NAMES, Skeleton};
use super::names::Name;
use super::{OpParser, Position, RECENT_DEFS};
use crate::admission::AdmissionFilter;
use crate::attributes::{Attr, AttrKind};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::ir::{Block, Head, OpState, Slot};
use crate::ops::OpDef;
use crate::scoped_table::ScopedTable;
use crate::text::is_keyword;
use crate::types::Type;

const FEW_TEMPLATES: usize = 128;
const MOST_TEMPLATES: usize = 2048;
/// After this many ops in a row without a template, only some lines are taken apart.
const PATIENCE: usize = 256;

struct Template {
    skeleton: Skeleton,
    default_dialect: &'static str,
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

pub(super) struct Templates {
    table: ScopedTable<Template>,
    /// Most skeletons that come once never come again.
    seen: AdmissionFilter<1024>,
    line: Line,
    /// How many ops have been read since one was made from a template.
    misses: usize,
    /// Recently read kinds of op, by a hash of their spelling.
    pub recent_defs: [Option<&'static OpDef>; RECENT_DEFS],
}

impl Default for Templates {
    fn default() -> Self {
        let (table, seen, line) = Default::default();
        Self { table, seen, line, misses: 0, recent_defs: [None; _] }
    }
}

/// Why an op was not made from a template.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Miss {
    /// Its skeleton has come before, so it should become one.
    Repeated,
    Other,
}

/// The same line can be another op where another dialect's name may be left out.
#[inline(always)]
fn hash(line: &Line, default_dialect: &str) -> u64 {
    line.hash ^ default_dialect.len() as u64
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
        let block = self.ir.home().slot_of(block);
        while self.offset < limit && !matches!(self.peek(), b'^' | b'}') {
            let start = self.cursor();
            let (name, skipped) = self.peek_only_result_name().unzip();
            match self.op_from_template(block, skipped.unwrap_or(0)) {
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

    /// Takes the next op and appends it to `block`, if there is a template for it. The name of its
    /// only result, if it has one, takes the first `skipped` bytes.
    #[inline(always)]
    fn op_from_template(&mut self, block: Slot, skipped: usize) -> Result<Slot, Miss> {
        let location = self.location_ahead(skipped);
        let Templates { table, seen, line, .. } = &mut **self.templates;
        line.read(&mut self.parser, skipped).ok_or(Miss::Other)?;
        let fits = |it: &Template| {
            line.has(&it.skeleton) && std::ptr::eq(it.default_dialect, self.default_dialect)
        };
        let hash = hash(line, self.default_dialect);
        let Some(template) = table.find(hash as u32, 0, fits) else {
            return Err(if seen.is_repeated(hash) { Miss::Repeated } else { Miss::Other });
        };
        if skipped > 0 && !template.has_one_result {
            return Err(Miss::Other);
        }
        let name = |position: u8| line.names[usize::from(position) % MOST_NAMES];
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
            self.blocks.add_extras(arena, op, state, successors.iter().map(|&it| line.names[it]));
        }
        Ok(op)
    }

    /// Makes a template from the op that has just been read from `start` into `state`, if it can.
    #[inline(never)]
    pub(super) fn keep_template(&mut self, start: Position, state: &OpState) -> Option<()> {
        let is_generic = self.text[start.0 as usize] == b'"';
        let end =
            (state.regions.is_empty() && !holds_location(self.cx, state)).then(|| self.cursor())?;
        self.seek(start);
        let scanned = self.templates.line.read(&mut self.parser, 0);
        let took_its_line = scanned.is_some() && self.cursor() == end;
        self.set_cursor(end);
        let Templates { table, line, .. } = took_its_line.then_some(&mut **self.templates)?;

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
        let (mut operand_names, mut operand_types) = ([0; MOST_NAMES], [None; MOST_NAMES]);
        for (at, &value) in state.operands.iter().enumerate() {
            operand_names[at] = name_of(b'%', &self.values, value.data(&self.ir).slot())? as u8;
            operand_types[at] = Some(value.ty(&self.ir));
        }
        let blocks = state.successors.iter().map(|&block| self.ir.home().slot_of(block));
        let successors = blocks.map(|block| name_of(b'^', &self.blocks.names, block));
        let successors = successors.collect::<Option<Box<[_]>>>()?;
        let reference = line.names[..line.name_count].iter().position(|name| {
            self.parser.text[name.at.0 as usize] == b'@'
                && !is_generic
                && state.def.plan().spells_reference
                && flat_reference(self.parser.cx, name.text(self.parser.text))
                    .is_some_and(|it| state.declared_attr(0) == Some(it))
        });
        let used = state.operands.len() + successors.len() + usize::from(reference.is_some());
        if used != line.name_count {
            return None;
        }

        match table.len() {
            // In a sparse table, a common template seldom lies behind a rare one.
            FEW_TEMPLATES => table.reserve(MOST_TEMPLATES - FEW_TEMPLATES),
            MOST_TEMPLATES => table.truncate(0),
            _ => {}
        }
        let template = Template {
            skeleton: line.skeleton(),
            default_dialect: self.default_dialect,
            head: state.head(),
            has_one_result: state.result_types.len() == 1,
            reference: reference.map(|it| it as u8),
            operand_names,
            operand_types,
            operand_count: state.operands.len() as u8,
            extras: state.has_extras().then(|| Box::new((state.clone(), successors))),
        };
        table.push(hash(line, self.default_dialect) as u32, template);
        Some(())
    }
}
