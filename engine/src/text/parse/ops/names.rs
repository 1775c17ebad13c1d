//! The names in scope, for values or for blocks.
//!
//! A name is not copied or hashed byte by byte: nearly all fit in a word, which is their key.

use std::hash::BuildHasher;

use hashbrown::HashTable;

use super::Position;

const SHORT: usize = 7;

/// A name in the text, without its sigil.
#[derive(Clone, Copy, Debug)]
pub(super) struct Name {
    /// A short name's bytes below its length. For any other, a hash with the top bit set.
    key: u64,
    /// Where the sigil is.
    pub at: Position,
    length: u32,
}

impl Name {
    #[inline(always)]
    pub fn new(text: &[u8], at: Position, length: usize) -> Self {
        let from_name = &text[at.0 as usize + 1..];
        let key = match from_name.first_chunk() {
            Some(&word) if length <= SHORT => u64::from_le_bytes(word) & ((1 << (8 * length)) - 1),
            _ => return Self::slowly(&from_name[..length], at, 0),
        };
        Self { key: key | (length as u64) << 56, at, length: length as u32 }
    }

    fn slowly(name: &[u8], at: Position, number: u32) -> Self {
        let key = if name.len() <= SHORT && number == 0 {
            name.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
                | (name.len() as u64) << 56
        } else {
            let hash = foldhash::fast::FixedState::default().hash_one(name);
            hash.wrapping_add(number.into()) | 1 << 63
        };
        Self { key, at, length: name.len() as u32 }
    }

    /// The name of result `number` of the group with this name.
    #[inline(always)]
    pub fn numbered(self, text: &[u8], number: u32) -> Self {
        if number == 0 { self } else { Self::slowly(self.text(text), self.at, number) }
    }

    pub fn text(self, text: &[u8]) -> &[u8] {
        &text[self.at.0 as usize + 1..][..self.length as usize]
    }
}

/// Names that differ only in their last byte, as `%v120` to `%v129` do, get neighbouring buckets.
/// That spares a huge function most of its cache misses.
#[inline(always)]
fn hash(key: u64) -> u64 {
    let shift = 8 * ((key >> 56).wrapping_sub(1) % 8);
    let last = key >> shift & 0xFF;
    let product = u128::from(key ^ last << shift) * 0x9E37_79B9_7F4A_7C15;
    (product as u64 ^ (product >> 64) as u64).wrapping_add(last << 57 | last)
}

/// What a name stands for: an index in the parser's arena.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    key: u64,
    pub at: Position,
    pub index: u32,
}

pub(super) struct NameTable<'a> {
    text: &'a [u8],
    table: HashTable<Entry>,
    /// The entries of inner scopes, in the order they were added. The outermost scope that has any
    /// names ends by emptying the table, so it needs no list.
    inner: Vec<Entry>,
    is_inner: bool,
    /// Names that were added from before this place in the text are hidden.
    pub floor: Position,
}

impl<'a> NameTable<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            table: HashTable::new(),
            inner: Vec::new(),
            is_inner: false,
            floor: Position::default(),
        }
    }

    #[inline(always)]
    pub fn get(&self, name: Name) -> Option<&Entry> {
        let is_spelled_alike =
            |entry: &Entry| self.text[entry.at.0 as usize + 1..].starts_with(name.text(self.text));
        self.table.find(hash(name.key), |entry| {
            entry.key == name.key
                && entry.at >= self.floor
                && (name.key >> 63 == 0 || is_spelled_alike(entry))
        })
    }

    #[inline(always)]
    pub fn add(&mut self, name: Name, index: u32) {
        let entry = Entry { key: name.key, at: name.at, index };
        self.table.insert_unique(hash(entry.key), entry, |entry| hash(entry.key));
        if self.is_inner {
            self.inner.push(entry);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    /// Starts a scope, which lasts until [`leave`](Self::leave) is given the result.
    #[inline]
    pub fn enter(&mut self) -> Outer {
        let is_inner = !self.is_empty();
        Outer { inner: self.inner.len(), is_inner: std::mem::replace(&mut self.is_inner, is_inner) }
    }

    /// The names that were added in the current scope, in no order.
    pub fn added_since(&self, outer: Outer) -> impl Iterator<Item = &Entry> {
        let all = (!self.is_inner).then(|| self.table.iter());
        all.into_iter().flatten().chain(&self.inner[outer.inner..])
    }

    /// Forgets the names of the current scope.
    #[inline]
    pub fn leave(&mut self, outer: Outer) {
        if !std::mem::replace(&mut self.is_inner, outer.is_inner) && !self.is_empty() {
            // Clearing costs the capacity, which one huge function must not make all others pay.
            if self.table.capacity() > 4096 + 64 * self.table.len() {
                self.table = HashTable::new();
            }
            self.table.clear();
        }
        for old in self.inner.drain(outer.inner..) {
            let is_it = |entry: &Entry| entry.key == old.key && entry.at == old.at;
            self.table.find_entry(hash(old.key), is_it).into_iter().for_each(|it| _ = it.remove());
        }
    }
}

/// The state of a [`NameTable`] outside the current scope.
#[derive(Clone, Copy)]
pub(super) struct Outer {
    inner: usize,
    is_inner: bool,
}
