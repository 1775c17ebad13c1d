//! The tables that give each value and block its name.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Printer;
use super::name::Name;
use super::namer::Scope;
use crate::ir::{Arena, Block, Components, Cut, Op, Region, Slot, SlotTables, ValueData};
use crate::scoped_table::ScopedTable;
use crate::text::print::append_decimal;

/// The names in one op, other than those that are left to whoever prints them: the names in its
/// guests, and in the regions of the small ops of a long block.
#[derive(Default)]
pub(super) struct Names {
    /// The long names.
    pub text: Vec<u8>,
    values: SlotTables<Name>,
    blocks: Components<Block, u32>,
    /// Ops without results have numbers when users are printed.
    pub ops: HashMap<Op, u32>,
    /// For each region that leaves names for later, what they start from.
    pub scopes: HashMap<Region, Arc<Scope>>,
    /// The parts of each long block.
    pub cuts: HashMap<Block, Vec<Cut<Op>>>,
    /// Set for a small op of a long block, and then used in place of the tables above.
    nested: Option<Nested>,
}

/// The names in a small op, whose values can be anywhere in a large arena.
struct Nested {
    /// The names around the op.
    outer: Arc<Names>,
    /// By the number of a value's arena, and its slot.
    values: ScopedTable<((u32, Slot), Name)>,
    blocks: ScopedTable<(Block, u32)>,
}

#[inline(always)]
fn place_of(value: ValueData<'_>) -> (u32, Slot) {
    (value.arena().number(), value.slot())
}

fn hash_of(block: Block) -> u32 {
    FixedState::default().hash_one(block) as u32
}

impl Names {
    pub fn clear(&mut self) {
        self.text.clear();
        self.values.clear();
        self.blocks.clear();
        self.cuts.clear();
    }

    /// Makes these the names of no values yet, within `outer`.
    pub fn nest_in(&mut self, outer: &Arc<Names>) {
        self.text.clear();
        match &mut self.nested {
            Some(nested) if Arc::ptr_eq(&nested.outer, outer) => {
                nested.values.truncate(0);
                nested.blocks.truncate(0);
            }
            nested => {
                let (values, blocks) = Default::default();
                *nested = Some(Nested { outer: outer.clone(), values, blocks });
            }
        }
    }

    pub fn is_nested(&self) -> bool {
        self.nested.is_some()
    }

    /// The names of the values of an arena by their slots, but for those in a small op of a long block.
    #[inline(always)]
    pub fn in_arena(&self, arena: &Arena) -> &[Name] {
        self.nested.as_ref().map_or(self, |nested| &nested.outer).values.get(arena)
    }

    /// A value's name, if it is one of these.
    #[inline(always)]
    pub fn get(&self, value: ValueData<'_>) -> &Name {
        let name = match &self.nested {
            None => self.values.get(value.arena()).get(value.slot() as usize),
            Some(Nested { values, .. }) => {
                values.find(value.slot(), 0, |it| it.0 == place_of(value)).map(|it| &it.1)
            }
        };
        name.unwrap_or(&Name::NONE)
    }

    /// The name of any value in scope, and the text that has it if it is long.
    #[inline(always)]
    fn find(&self, value: ValueData<'_>) -> (&Name, &[u8]) {
        match (self.get(value), &self.nested) {
            (&Name::NONE, Some(Nested { outer, .. })) => (outer.get(value), &outer.text),
            (name, _) => (name, &self.text),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, value: ValueData<'_>, name: Name) {
        match &mut self.nested {
            None => self.values.get_mut(value.arena())[value.slot() as usize] = name,
            Some(nested) => nested.values.push(value.slot(), (place_of(value), name)),
        }
    }

    pub fn set_block(&mut self, block: Block, number: u32) {
        match &mut self.nested {
            None => _ = self.blocks.insert(block, number),
            Some(nested) => nested.blocks.push(hash_of(block), (block, number)),
        }
    }

    /// `stem` followed by `separator`, which is at most a byte, and `number`.
    #[inline(always)]
    pub fn numbered(&mut self, stem: Name, separator: &str, number: u32) -> Name {
        stem.numbered(separator, number)
            .unwrap_or_else(|| self.long_numbered(stem, separator, number))
    }

    #[inline(never)]
    fn long_numbered(&mut self, stem: Name, separator: &str, number: u32) -> Name {
        let (start, stem) =
            (self.text.len(), SmallVec::<[u8; 64]>::from_slice(stem.spelling(&self.text)));
        self.text.extend_from_slice(&stem);
        self.text.extend_from_slice(separator.as_bytes());
        append_decimal(&mut self.text, number);
        Name::ending(&mut self.text, start)
    }

    pub fn block(&self, block: Block) -> Option<u32> {
        let Some(Nested { outer, blocks, .. }) = &self.nested else {
            return self.blocks.get(block).copied();
        };
        let own = blocks.find(hash_of(block), 0, |it| it.0 == block);
        own.map(|it| it.1).or_else(|| outer.block(block))
    }

    /// A block's name, if it has a short one.
    pub fn of_block(&self, block: Block) -> Option<Name> {
        Name::BLOCK.numbered("", self.block(block)?)
    }

    #[inline(always)]
    pub fn write(&self, value: ValueData<'_>, p: &mut Printer<'_>) {
        let (name, text) = self.find(value);
        match name.short() {
            Some((bytes, length)) => p.write_part(bytes, length),
            None => write_unusual(name.spelling(text), p),
        }
    }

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
    pub fn write_groups<'v>(
        &self,
        results: impl Iterator<Item = ValueData<'v>>,
        p: &mut Printer<'_>,
    ) {
        let group = |result| {
            let (name, text) = self.find(result);
            name.spelling(text).split(|&it| it == b'#').next().unwrap_or_default()
        };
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

#[inline(never)]
fn write_unusual(name: &[u8], p: &mut Printer<'_>) {
    p.write(if name.is_empty() { b"<<UNKNOWN SSA VALUE>>" } else { name });
}
