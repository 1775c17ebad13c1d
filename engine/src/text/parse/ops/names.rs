//! The names in scope, for values or for blocks.
//!
//! A name is not copied or hashed byte by byte: nearly all fit in a word, which is their key.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

use super::super::chunk::Chunk;
use super::{Parser, Position};
use crate::ir::Arena;
use crate::scoped_table::ScopedTable;
use crate::types::Type;

const SHORT: usize = size_of::<u64>();

/// A name in the text, without its sigil.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Name {
    /// A short name's bytes, with the last lowest. For any other, its last two after a hash of the
    /// rest, with the top bit set.
    key: u64,
    /// Where the sigil is.
    pub at: Position,
    pub length: u32,
}

impl Name {
    /// The `length` bytes after the sigil at `at`, of which there is at least one.
    #[inline(always)]
    pub fn new(text: &[u8], at: Position, length: usize) -> Self {
        let from_name = &text[at.0 as usize + 1..];
        let key = match from_name.first_chunk() {
            Some(&word) if length <= SHORT => u64::from_be_bytes(word) >> (8 * (SHORT - length)),
            _ => key(&from_name[..length], 0),
        };
        Self { key, at, length: length as u32 }
    }

    /// The first `length` bytes of `chunk`, which follows a sigil at `at`, unless they are none or
    /// may go on after it.
    #[inline(always)]
    pub fn in_chunk(chunk: Chunk, at: usize, length: usize) -> Option<Self> {
        let key = match length {
            1..=SHORT => {
                u64::from_be_bytes(*chunk.bytes().first_chunk()?) >> (8 * (SHORT - length))
            }
            0 | Chunk::LEN.. => return None,
            _ => key(&chunk.bytes()[..length], 0),
        };
        Some(Self { key, at: Position(at as u32), length: length as u32 })
    }

    /// The name after the sigil at `at`, if it fills a chunk and is not far longer.
    #[cold]
    pub fn long(parser: &Parser<'_>, at: usize) -> Option<Self> {
        let length = parser.long_name_length(at + 1);
        (Chunk::LEN..3 * Chunk::LEN)
            .contains(&length)
            .then(|| Self::new(parser.text, Position(at as u32), length))
    }

    /// The name of result `number` of the group with this name.
    #[inline(always)]
    pub fn numbered(self, text: &[u8], number: u32) -> Self {
        if number == 0 { self } else { Self { key: key(self.text(text), number), ..self } }
    }

    pub fn text(self, text: &[u8]) -> &[u8] {
        &text[self.at.0 as usize + 1..][..self.length as usize]
    }

    /// Names that differ only in their last two digits, as `%v1200` to `%v1299` do, get
    /// neighbouring buckets. That spares a huge function most of its cache misses.
    #[inline(always)]
    fn hash(self) -> u32 {
        let stem = (self.key >> 16).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        (stem + (self.key >> 8 & 0xFF) * 10 + (self.key & 0xFF)) as u32
    }
}

#[inline(never)]
fn key(name: &[u8], number: u32) -> u64 {
    let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    if name.len() <= SHORT && number == 0 {
        return word(name);
    }
    let ((stem, end), mut hasher) =
        (name.split_at(name.len().saturating_sub(2)), FixedState::default().build_hasher());
    hasher.write(stem);
    hasher.finish().wrapping_add(number.into()) << 16 | word(end) | 1 << 63
}

/// What a name stands for: an index in the parser's arena.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    key: u64,
    pub at: Position,
    pub index: u32,
}

impl Entry {
    /// The name that `parser` has read for it.
    pub fn name(&self, parser: &Parser<'_>) -> Name {
        let length = match self.key >> 63 {
            0 => SHORT - self.key.leading_zeros() as usize / 8,
            _ => parser.long_name_length(self.at.0 as usize + 1),
        };
        Name { key: self.key, at: self.at, length: length as u32 }
    }
}

pub(super) struct NameTable<'a> {
    text: &'a [u8],
    table: ScopedTable<Entry>,
    /// How many names belong to scopes that cannot be seen from here.
    pub hidden: usize,
}

impl<'a> NameTable<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, table: ScopedTable::default(), hidden: 0 }
    }

    #[inline(always)]
    pub fn get(&self, name: Name) -> Option<&Entry> {
        self.table.find(name.hash(), self.hidden, |entry| {
            entry.key == name.key && (name.key >> 63 == 0 || self.is_spelled(entry, name))
        })
    }

    #[inline(never)]
    fn is_spelled(&self, entry: &Entry, name: Name) -> bool {
        let ([own, other], length) =
            ([entry.at, name.at].map(|at| at.0 as usize + 1), name.length as usize);
        match (Chunk::at(self.text, own), Chunk::at(self.text, other)) {
            (Some(a), Some(b)) if length <= Chunk::LEN => {
                Chunk::are_equal(&[a.prefix(length)], &[b.prefix(length)])
            }
            _ => self.text[own..].starts_with(name.text(self.text)),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, name: Name, index: u32) {
        self.table.push(name.hash(), Entry { key: name.key, at: name.at, index });
    }

    /// Binds a name to a stand-in for a value that is defined before the text being read.
    #[inline(never)]
    pub fn import(&mut self, arena: &mut Arena, name: Name, ty: Type) -> u32 {
        let stand_in = arena.add_stand_in(ty);
        self.add(name, stand_in);
        stand_in
    }

    /// Binds a name that is in scope to something else.
    pub fn rebind(&mut self, name: Name, old: u32, new: u32) {
        let entry = self.table.find_mut(name.hash(), |entry| entry.index == old);
        entry.expect("the name is in scope").index = new;
    }

    /// Makes room for `count` more names.
    pub fn reserve(&mut self, count: usize) {
        self.table.reserve(count);
    }

    /// How many names there are, hidden or not.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// The names other than the `outer` oldest.
    pub fn since(&self, outer: usize) -> impl Iterator<Item = &Entry> {
        self.table.since(outer)
    }

    /// Forgets all but the `outer` oldest names.
    pub fn truncate(&mut self, outer: usize) {
        if self.len() > outer {
            self.table.truncate(outer);
        }
    }
}
