//! The names of values and blocks, spelled out once and copied at each use.

use hashbrown::HashMap;

use super::Printer;
use super::namer::Scope;
use crate::ir::{Block, Components, Entity, Ir, Op, Region, Value, ValueRange};
use crate::text::print::{append_decimal, decimal_word};

/// A range of [`Names::text`].
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub start: u32,
    pub len: u32,
}

/// A name as a use spells it: `%7`, `%arg0`, `%sum_2` or `%7#1`. The last byte is its length, or 0
/// if there is no name, or [`LONG`] if the first bytes are a [`Name`].
type Slot = [u8; 16];

const LONGEST_IN_SLOT: usize = size_of::<Slot>() - 1;
const LONG: u8 = u8::MAX;

/// The names in one op, but not in its guests, which get their own when they are printed.
#[derive(Default)]
pub(super) struct Names {
    /// The names that are not just numbers.
    pub text: Vec<u8>,
    /// For each arena from `first_arena` on, a slot for each node.
    slots: Vec<Vec<Slot>>,
    first_arena: u32,
    pub blocks: Components<Block, u32>,
    /// Ops without results have numbers when users are printed.
    pub ops: HashMap<Op, u32>,
    /// What the names in each region's guests start from.
    pub hosts: HashMap<Region, Scope>,
}

impl Names {
    pub fn clear(&mut self) {
        self.text.clear();
        self.slots.clear();
        self.blocks.clear();
    }

    #[inline(always)]
    fn slot(&self, arena: u32, index: u32) -> &Slot {
        let slots = self.slots.get(arena.wrapping_sub(self.first_arena) as usize);
        slots.and_then(|slots| slots.get(index as usize)).unwrap_or(&[0; _])
    }

    #[inline(always)]
    fn set_slot(&mut self, ir: &Ir, value: Value, slot: Slot) {
        let (arena, index) = (value.arena_number(), value.handle().index() as usize);
        let slots = self.slots.get_mut(arena.wrapping_sub(self.first_arena) as usize);
        match slots.and_then(|slots| slots.get_mut(index)) {
            Some(own) => *own = slot,
            None => self.add_arena(ir, arena)[index] = slot,
        }
    }

    #[cold]
    fn add_arena(&mut self, ir: &Ir, arena: u32) -> &mut [Slot] {
        let first = if self.slots.is_empty() { arena } else { self.first_arena };
        self.first_arena = first.min(arena);
        self.slots.splice(..0, (self.first_arena..first).map(|_| Vec::new()));
        let at = (arena - self.first_arena) as usize;
        self.slots.resize_with(self.slots.len().max(at + 1), Vec::new);
        self.slots[at] = vec![[0; _]; ir.arena(arena).nodes.bound()];
        &mut self.slots[at]
    }

    /// Calls a value `%7`.
    #[inline(always)]
    pub fn set_number(&mut self, ir: &Ir, value: Value, number: u32) {
        let Some((digits, count)) = decimal_word(number) else {
            return self.set_numbered(ir, value, "%", number);
        };
        let slot = u128::from(b'%') | u128::from(digits) << 8 | (count as u128 + 1) << 120;
        self.set_slot(ir, value, slot.to_le_bytes());
    }

    /// Calls a value `prefix` and a number.
    pub fn set_numbered(&mut self, ir: &Ir, value: Value, prefix: &str, number: u32) {
        let start = self.text.len();
        self.text.extend_from_slice(prefix.as_bytes());
        append_decimal(&mut self.text, number);
        self.set(ir, value, self.ending_from(start));
    }

    /// Gives a value the name that [`text`](Self::text) ends with.
    #[inline(always)]
    pub fn set(&mut self, ir: &Ir, value: Value, name: Name) {
        let end = self.text.len();
        self.text.extend_from_slice(&[0; size_of::<Slot>()]);
        let mut slot: Slot =
            self.text[name.start as usize..].first_chunk().copied().unwrap_or_default();
        self.text.truncate(end);
        slot[LONGEST_IN_SLOT] = name.len as u8;
        if name.len as usize > LONGEST_IN_SLOT {
            let place = u128::from(name.len) << 32 | u128::from(name.start);
            slot = (u128::from(LONG) << 120 | place).to_le_bytes();
        }
        self.set_slot(ir, value, slot);
    }

    /// The name that the text ends with.
    #[inline(always)]
    pub fn ending_from(&self, start: usize) -> Name {
        Name { start: start as u32, len: (self.text.len() - start) as u32 }
    }

    /// A value's name, which is empty if it has none.
    #[inline]
    pub fn of(&self, value: Value) -> &[u8] {
        self.in_slot(self.slot(value.arena_number(), value.handle().index()))
    }

    #[inline]
    fn in_slot<'s>(&'s self, slot: &'s Slot) -> &'s [u8] {
        match (slot[LONGEST_IN_SLOT], u128::from_le_bytes(*slot)) {
            (LONG, place) => self.spelling(Name { start: place as u32, len: (place >> 32) as u32 }),
            (length, _) => &slot[..length.into()],
        }
    }

    #[inline]
    pub fn block(&self, block: Block) -> Option<u32> {
        self.blocks.get(block).copied()
    }

    #[inline]
    pub fn spelling(&self, name: Name) -> &[u8] {
        &self.text[name.start as usize..][..name.len as usize]
    }

    #[inline(always)]
    pub fn write(&self, value: Value, p: &mut Printer<'_>) {
        self.write_node(value.arena_number(), value.handle().index(), p);
    }

    /// Writes the name of the value at `index` of an arena.
    #[inline(always)]
    pub fn write_node(&self, arena: u32, index: u32, p: &mut Printer<'_>) {
        let slot = self.slot(arena, index);
        match usize::from(slot[LONGEST_IN_SLOT]) {
            length @ 1..=LONGEST_IN_SLOT => p.write_part(slot, length),
            _ => self.write_unusual(slot, p),
        }
    }

    #[inline(never)]
    fn write_unusual(&self, slot: &Slot, p: &mut Printer<'_>) {
        match self.in_slot(slot) {
            [] => p.write("<<UNKNOWN SSA VALUE>>"),
            name => p.write(name),
        }
    }

    #[inline]
    pub fn write_block(&self, block: Block, p: &mut Printer<'_>) {
        match self.block(block) {
            Some(number) => {
                p.write("^bb");
                append_decimal(&mut p.out, number);
            }
            None => p.write("INVALIDBLOCK"),
        }
    }

    /// Writes `%a, %b:2`.
    pub fn write_groups(&self, results: ValueRange<'_>, p: &mut Printer<'_>) {
        let group = |result| self.of(result).split(|&it| it == b'#').next().unwrap_or_default();
        let groups: Vec<&[u8]> = results.map(group).collect();
        p.comma_separated(groups.chunk_by(|a, b| a == b), |p, members| {
            p.write(members[0]);
            if members.len() > 1 {
                p.write(":");
                p.number(members.len());
            }
        });
    }
}
