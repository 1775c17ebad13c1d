//! Naming values and blocks, as MLIR does, before anything is printed.
//!
//! A region's values are named before those of any region nested in it. A nested region starts from
//! the counters and the names that its parent ended with, so its siblings reuse its names, and
//! functions can be named in parallel. Where names must be unique, as in the generic form, the
//! counters run on through the whole module instead, last region first.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::Printer;
use crate::attributes::{Attr, LocationKind};
use crate::ir::{Block, Components, Ir, Op, Region, Value, ValueRange};
use crate::text::PrintOptions;

/// `%7`, `%arg7`, `%stem` or `%stem_7`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name {
    /// A string attribute, or one of the two below.
    stem: Attr,
    number: u32,
}

const NO_STEM: Attr = Attr::UNIT;
const ARG: Attr = Attr::TRUE;
const NO_NUMBER: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Names {
    values: Components<Value, Name>,
    /// For each result that shares its name: its number in the group, and the group's size.
    grouped: HashMap<Value, (u32, u32)>,
    blocks: Components<Block, u32>,
    /// Ops without results have numbers when users are printed.
    ops: HashMap<Op, u32>,
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

/// An op in another arena, and what its regions start from.
struct Guest {
    op: Op,
    scope: Arc<(Counters, Vec<Name>)>,
}

/// Takes the names that an op suggests for its values. A name that is taken gets a suffix.
pub struct Namer<'a> {
    ir: &'a Ir,
    options: &'a PrintOptions,
    is_generic: bool,
    names: Names,
    counters: Counters,
    /// The names with stems in this region and those around it, as a set and in order.
    taken: HashSet<Name>,
    taken_in_order: Vec<Name>,
    /// The regions yet to be named, each with its counters and how many names it sees as taken.
    pending: Vec<(Region, Counters, usize)>,
    guests: Vec<Guest>,
    scratch: Vec<u8>,
}

impl Names {
    /// Names everything in `root`.
    pub fn new(ir: &Ir, root: Op, options: &PrintOptions, is_generic: bool) -> Self {
        let mut namer = Namer::new(ir, options, is_generic);
        namer.pending.extend(root.regions(ir).map(|region| (region, Counters::default(), 0)));
        namer.results(root);
        namer.finish_pending();
        let (mut names, mut guests) = (namer.names, namer.guests);
        while !guests.is_empty() {
            let by_arena = guests.chunk_by(|a, b| a.op.arena_number() == b.op.arena_number());
            let named = ir.par_map(by_arena.collect(), |guests: &[Guest]| {
                let mut namer = Namer::new(ir, options, is_generic);
                guests.iter().for_each(|guest| namer.guest(guest));
                (namer.names, namer.guests)
            });
            guests = Vec::new();
            for (part, mut nested) in named {
                names.values.absorb(part.values);
                names.blocks.absorb(part.blocks);
                names.grouped.extend(part.grouped);
                names.ops.extend(part.ops);
                guests.append(&mut nested);
            }
        }
        names
    }

    #[inline]
    pub fn block(&self, block: Block) -> Option<u32> {
        self.blocks.get(block).copied()
    }

    pub fn op(&self, op: Op) -> Option<u32> {
        self.ops.get(&op).copied()
    }

    #[inline]
    pub fn write(&self, value: Value, with_result_number: bool, p: &mut Printer<'_>) {
        let Some(&Name { stem, number }) = self.values.get(value) else {
            return p.write("<<UNKNOWN SSA VALUE>>");
        };
        match stem {
            NO_STEM => p.write("%"),
            ARG => p.write("%arg"),
            _ => {
                p.write("%");
                p.write(stem.as_bytes(p.context()).unwrap_or_default());
                if number != NO_NUMBER {
                    p.write("_");
                }
            }
        }
        if number != NO_NUMBER {
            p.number(number);
        }
        if let Some((position, _)) = self.group(value).filter(|_| with_result_number) {
            p.write("#");
            p.number(position);
        }
    }

    /// Writes `%a, %b:2 = `, unless there are no results.
    #[inline]
    pub fn write_results(&self, mut results: ValueRange<'_>, p: &mut Printer<'_>) {
        while let Some(first) = results.next() {
            self.write(first, false, p);
            if let Some((_, size)) = self.group(first) {
                p.write(":");
                p.number(size);
                results.nth(size as usize - 2);
            }
            if results.is_empty() { p.write(" = ") } else { p.write(", ") }
        }
    }

    #[inline]
    fn group(&self, value: Value) -> Option<(u32, u32)> {
        if self.grouped.is_empty() { None } else { self.grouped.get(&value).copied() }
    }
}

impl<'a> Namer<'a> {
    fn new(ir: &'a Ir, options: &'a PrintOptions, is_generic: bool) -> Self {
        Self {
            ir,
            options,
            is_generic,
            names: Names::default(),
            counters: Counters::default(),
            taken: HashSet::new(),
            taken_in_order: Vec::new(),
            pending: Vec::new(),
            guests: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// The IR being printed.
    #[inline]
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// Suggests `name` for `value`. Characters that a name cannot have are replaced.
    pub fn name(&mut self, value: Value, name: impl AsRef<[u8]>) {
        self.name_with(value, |text| text.extend_from_slice(name.as_ref()));
    }

    /// Suggests the name that `write` appends to an empty buffer.
    #[inline]
    pub fn name_with(&mut self, value: Value, write: impl FnOnce(&mut Vec<u8>)) {
        let mut text = std::mem::take(&mut self.scratch);
        text.clear();
        match self.location_name(value) {
            Some(name) => text.extend_from_slice(name),
            None => write(&mut text),
        }
        let name = if text.is_empty() { self.next_number() } else { self.unique(&mut text) };
        self.names.values.insert(value, name);
        self.scratch = text;
    }

    #[inline]
    fn location_name(&self, value: Value) -> Option<&'a [u8]> {
        match self
            .options
            .name_locations_as_prefixes
            .then(|| value.location(self.ir).kind(self.ir))?
        {
            LocationKind::Name { name, .. } => name.as_bytes(self.ir),
            _ => None,
        }
    }

    #[inline]
    fn next_number(&mut self) -> Name {
        self.counters.value += 1;
        Name { stem: NO_STEM, number: self.counters.value - 1 }
    }

    fn unique(&mut self, text: &mut Vec<u8>) -> Name {
        sanitize(text);
        // `x_1` as a suggestion must be the same name as `x` with the suffix 1.
        let (stem, number) = split_suffix(text);
        let mut name = Name { stem: Attr::string(self.ir, stem), number };
        if !self.taken.insert(name) {
            let stem = if number == NO_NUMBER { name.stem } else { Attr::string(self.ir, text) };
            while {
                name = Name { stem, number: self.counters.conflict };
                self.counters.conflict += 1;
                !self.taken.insert(name)
            } {}
        }
        self.taken_in_order.push(name);
        name
    }

    fn release_names(&mut self, kept: usize) {
        self.taken_in_order.drain(kept..).for_each(|name| _ = self.taken.remove(&name));
    }

    fn guest(&mut self, guest: &Guest) {
        let (counters, taken) = &*guest.scope;
        if !self.taken_in_order.starts_with(taken) {
            self.release_names(0);
            self.taken.extend(taken);
            self.taken_in_order.extend(taken);
        }
        self.pending
            .extend(guest.op.regions(self.ir).map(|region| (region, *counters, taken.len())));
        self.finish_pending();
    }

    fn finish_pending(&mut self) {
        let is_unique = self.is_generic || self.options.unique_ssa_ids;
        let (mut nested, mut guests) = (Vec::new(), Vec::new());
        while let Some((region, counters, taken)) = self.pending.pop() {
            if !is_unique {
                self.counters = counters;
            }
            self.release_names(taken);
            self.arguments_by_owner(region);
            for (block, number) in region.blocks(self.ir).zip(0..) {
                self.names.blocks.insert(block, number);
                self.arguments(block, number == 0);
                for op in block.ops(self.ir) {
                    let is_guest = op.arena_number() != block.arena_number();
                    if is_guest && !is_unique && !self.options.value_users {
                        guests.push(op);
                    } else {
                        self.results(op);
                        op.regions(self.ir).for_each(|region| nested.push(region));
                    }
                }
            }
            let (counters, taken) = (self.counters, self.taken_in_order.len());
            self.pending.extend(nested.drain(..).map(|region| (region, counters, taken)));
            if !guests.is_empty() {
                let scope = Arc::new((counters, self.taken_in_order.clone()));
                self.guests.extend(guests.drain(..).map(|op| Guest { op, scope: scope.clone() }));
            }
        }
    }

    fn arguments_by_owner(&mut self, region: Region) {
        let owner = region.parent(self.ir).filter(|_| !self.is_generic);
        if let Some((op, suggest)) =
            owner.and_then(|op| Some((op, op.def(self.ir).argument_names?)))
        {
            suggest(op, region, self);
        }
    }

    fn arguments(&mut self, block: Block, is_entry: bool) {
        for argument in block.arguments(self.ir) {
            if self.names.values.contains(argument) {
                continue;
            }
            let number = self.counters.argument;
            self.counters.argument += u32::from(is_entry);
            if self.options.name_locations_as_prefixes {
                self.name(argument, if is_entry { format!("arg{number}") } else { String::new() });
            } else {
                let name = if is_entry { Name { stem: ARG, number } } else { self.next_number() };
                self.names.values.insert(argument, name);
            }
        }
    }

    #[inline]
    fn results(&mut self, op: Op) {
        let results = op.results(self.ir);
        let Some(first) = results.get(0) else {
            if self.options.value_users {
                let number = self.next_number().number;
                self.names.ops.insert(op, number);
            }
            return;
        };
        if let Some(suggest) = op.def(self.ir).result_names.filter(|_| !self.is_generic) {
            suggest(op, self);
        }
        if !self.names.values.contains(first) {
            if self.options.name_locations_as_prefixes {
                self.name(first, "");
            } else {
                let name = self.next_number();
                self.names.values.insert(first, name);
            }
        }
        if results.len() > 1 {
            self.group(&results.to_vec());
        }
    }

    /// Gives each result without a name that of the last one before it that has one.
    fn group(&mut self, results: &[Value]) {
        let groups: Vec<_> =
            results.chunk_by(|_, &next| !self.names.values.contains(next)).collect();
        for group in groups.into_iter().filter(|group| group.len() > 1) {
            let name = self.names.values[group[0]];
            for (&result, position) in group.iter().zip(0..) {
                self.names.values.insert(result, name);
                self.names.grouped.insert(result, (position, group.len() as u32));
            }
        }
    }
}

/// Makes `text` a name that cannot be taken for a number.
#[inline]
fn sanitize(text: &mut Vec<u8>) {
    let is_allowed =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'.' | b'_' | b'-');
    if text[0].is_ascii_digit() {
        text.insert(0, b'_');
    }
    if !text.iter().all(is_allowed) {
        let replace = |byte: &u8| match byte {
            b' ' => "_".to_string(),
            _ if is_allowed(byte) => char::from(*byte).to_string(),
            _ => format!("{byte:X}"),
        };
        *text = text.iter().map(replace).collect::<String>().into_bytes();
    }
}

/// Splits `stem_7` in two. A name without such a suffix is all stem.
#[inline]
fn split_suffix(text: &[u8]) -> (&[u8], u32) {
    let digits = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    match text.split_at(text.len() - digits) {
        ([stem @ .., b'_'], number @ ([_] | [b'1'..=b'9', ..])) if digits < 10 => {
            (stem, number.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')))
        }
        _ => (text, NO_NUMBER),
    }
}
