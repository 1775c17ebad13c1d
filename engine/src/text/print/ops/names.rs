//! The names of values and blocks, spelled out once and copied at each use.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Printer;
use super::namer::Scope;
use crate::ir::{Arena, Block, Components, Op, Region, SlotTables, ValueData};
use crate::text::print::{append_decimal, decimal_word};

/// A name as a use spells it: `%7`, `%arg0`, `%sum_2` or `%7#1`, and then zeros. The last byte is its
/// length, or 0 if there is no name, or [`LONG`] if the first bytes are a range of [`Names::text`].
///
/// It is a number, which is built in registers, and so is not read back before it has been stored.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Name(u128);

const LONGEST_SHORT: usize = size_of::<Name>() - 1;
const LONG: usize = u8::MAX as usize;

impl Name {
    pub const NONE: Self = Self(0);
    pub const VALUE: Self = Self::of_bytes(*b"%\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x01");
    pub const ARGUMENT: Self = Self::of_bytes(*b"%arg\0\0\0\0\0\0\0\0\0\0\0\x04");
    const BLOCK: Self = Self::of_bytes(*b"^bb\0\0\0\0\0\0\0\0\0\0\0\0\x03");

    const fn of_bytes(bytes: [u8; 16]) -> Self {
        Self(u128::from_ne_bytes(bytes))
    }

    /// The name whose bytes are those of `number`, from the lowest on.
    #[inline(always)]
    fn of_number(number: u128) -> Self {
        Self(number.to_le())
    }

    #[inline(always)]
    fn number(self) -> u128 {
        u128::from_le(self.0)
    }

    #[inline(always)]
    fn length(self) -> usize {
        (self.number() >> (8 * LONGEST_SHORT)) as usize
    }

    /// The name's bytes and how many of them count, unless it is long or missing.
    #[inline(always)]
    pub fn short(&self) -> Option<(&[u8; 16], usize)> {
        let length = self.length();
        (1..=LONGEST_SHORT).contains(&length).then_some((bytemuck::cast_ref(&self.0), length))
    }

    /// The name followed by the `count` low bytes of `word`, if that is short.
    #[inline(always)]
    fn joined(self, word: u128, count: usize) -> Option<Self> {
        let added = || word << (8 * self.length()) | (count as u128) << (8 * LONGEST_SHORT);
        (self.length() + count <= LONGEST_SHORT).then(|| Self::of_number(self.number() + added()))
    }

    /// The name followed by `separator`, which is at most a byte, and `number`, if that is short.
    #[inline(always)]
    fn numbered(self, separator: &str, number: u32) -> Option<Self> {
        let (digits, count) = decimal_word(number)?;
        let first = separator.bytes().next().map_or(0, u128::from);
        self.joined(first | u128::from(digits) << (8 * separator.len()), separator.len() + count)
    }
}

/// The names in one op, but not in its guests, which get their own when they are printed.
#[derive(Default)]
pub(super) struct Names {
    /// The long names.
    pub text: Vec<u8>,
    values: SlotTables<Name>,
    pub blocks: Components<Block, u32>,
    /// Ops without results have numbers when users are printed.
    pub ops: HashMap<Op, u32>,
    /// What the names in each region's guests start from.
    pub guest_scopes: HashMap<Region, Scope>,
}

impl Names {
    pub fn clear(&mut self) {
        self.text.clear();
        self.values.clear();
        self.blocks.clear();
    }

    /// The names of the values of an arena by their slots, if any has one.
    #[inline(always)]
    pub fn in_arena(&self, arena: &Arena) -> &[Name] {
        self.values.get(arena)
    }

    /// A value's name.
    #[inline(always)]
    pub fn get(&self, value: ValueData<'_>) -> &Name {
        self.in_arena(value.arena()).get(value.slot() as usize).unwrap_or(&Name::NONE)
    }

    #[inline(always)]
    pub fn set(&mut self, value: ValueData<'_>, name: Name) {
        self.values.get_mut(value.arena())[value.slot() as usize] = name;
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
            (self.text.len(), SmallVec::<[u8; 64]>::from_slice(self.spelling(&stem)));
        self.text.extend_from_slice(&stem);
        self.text.extend_from_slice(separator.as_bytes());
        append_decimal(&mut self.text, number);
        self.ending_from(start)
    }

    /// The name that [`text`](Self::text) ends with. A short one is taken out of it.
    pub fn ending_from(&mut self, start: usize) -> Name {
        let (mut bytes, length) = ([0; _], self.text.len() - start);
        if length > LONGEST_SHORT {
            let range = (length as u128) << 64 | start as u128;
            return Name::of_number((LONG as u128) << (8 * LONGEST_SHORT) | range);
        }
        bytes[..length].copy_from_slice(&self.text[start..]);
        bytes[LONGEST_SHORT] = length as u8;
        self.text.truncate(start);
        Name::of_bytes(bytes)
    }

    pub fn spelling<'s>(&'s self, name: &'s Name) -> &'s [u8] {
        match (name.length(), name.number()) {
            (LONG, range) => &self.text[range as u64 as usize..][..(range >> 64) as u32 as usize],
            (length, _) => &bytemuck::bytes_of(&name.0)[..length],
        }
    }

    #[inline(always)]
    pub fn are_equal(&self, a: &Name, b: &Name) -> bool {
        a == b || a.length() == LONG && self.are_spelled_alike(*a, *b)
    }

    #[cold]
    fn are_spelled_alike(&self, a: Name, b: Name) -> bool {
        self.spelling(&a) == self.spelling(&b)
    }

    #[inline(always)]
    pub fn hash(&self, name: &Name) -> u32 {
        let hasher = FixedState::default();
        match name.length() {
            LONG => hasher.hash_one(self.spelling(name)) as u32,
            _ => hasher.hash_one(name.0) as u32,
        }
    }

    pub fn block(&self, block: Block) -> Option<u32> {
        self.blocks.get(block).copied()
    }

    /// A block's name, if it has a short one.
    pub fn of_block(&self, block: Block) -> Option<Name> {
        Name::BLOCK.numbered("", self.block(block)?)
    }

    #[inline(always)]
    pub fn write(&self, value: ValueData<'_>, p: &mut Printer<'_>) {
        match self.get(value).short() {
            Some((bytes, length)) => p.write_part(bytes, length),
            None => self.write_unusual(self.get(value), p),
        }
    }

    #[inline(never)]
    fn write_unusual(&self, name: &Name, p: &mut Printer<'_>) {
        match self.spelling(name) {
            [] => p.write("<<UNKNOWN SSA VALUE>>"),
            name => p.write(name),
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
            self.spelling(self.get(result)).split(|&it| it == b'#').next().unwrap_or_default()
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
