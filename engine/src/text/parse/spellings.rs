//! Remembering which type or attribute a piece of text spells.
//!
//! A file repeats a few of them many times. Finding the closing `>` and looking the text up
//! is much less work than reading, checking and interning it again.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;

use super::Parser;
use super::chunk::Chunk;
use crate::diagnostic::Result;
use crate::types::Type;

const SLOTS: usize = 512;
const LONGEST: usize = 8 << 10;
/// How many spellings are read before the table is worth making.
const WARM_UP: u32 = 8;
/// How many it then misses before the shared one is.
const MANY_MISSES: u32 = 4096;
const SHARED_SLOTS: usize = 1 << 16;
const PROBES: usize = 4;

/// A direct-mapped cache, so that a file whose types never repeat pays little for it.
pub(super) struct Spellings<'a, T> {
    /// Each with the high half of its hash.
    slots: Vec<Option<(&'a [u8], u32, T)>>,
    misses: u32,
    /// For a file with more types than the processor's cache holds, and the same for all its
    /// parsers. Finding one here waits for memory once, and interning it again five times.
    shared: Arc<OnceLock<Box<[SharedSlot<T>]>>>,
}

/// A short spelling followed by zeros, and what it spells.
#[repr(align(64))]
struct SharedSlot<T>(OnceLock<(Padded, T)>);

type Padded = [u8; 56];

fn padded(spelling: &[u8]) -> Option<Padded> {
    let mut padded: Padded = [0; _];
    padded.get_mut(..spelling.len())?.copy_from_slice(spelling);
    Some(padded)
}

impl<T> Default for Spellings<'_, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), misses: 0, shared: Arc::default() }
    }
}

impl<'a, T: Copy> Spellings<'a, T> {
    /// The cache for another parser of the same file.
    pub fn fork(&self) -> Self {
        Self { slots: Vec::new(), misses: 0, shared: Arc::clone(&self.shared) }
    }

    fn is_ready(&mut self) -> bool {
        if self.slots.is_empty() {
            self.misses += 1;
            if self.misses > WARM_UP {
                self.slots = vec![None; SLOTS];
            }
        }
        !self.slots.is_empty()
    }

    fn get(&mut self, spelling: &'a [u8], hash: u64) -> Option<T> {
        match self.slots[hash as usize % SLOTS] {
            Some((known, high, value)) if high == (hash >> 32) as u32 && known == spelling => {
                Some(value)
            }
            _ => self.get_shared(spelling, hash).inspect(|&value| self.keep(spelling, hash, value)),
        }
    }

    fn get_shared(&self, spelling: &[u8], hash: u64) -> Option<T> {
        let (slots, key) = (self.shared.get()?, padded(spelling)?);
        let mut filled = probes(slots, hash).map_while(OnceLock::get);
        filled.find(|known| known.0 == key).map(|known| known.1)
    }

    fn keep(&mut self, spelling: &'a [u8], hash: u64, value: T) {
        self.slots[hash as usize % SLOTS] = Some((spelling, (hash >> 32) as u32, value));
    }

    fn insert(&mut self, spelling: &'a [u8], hash: u64, value: T) {
        self.keep(spelling, hash, value);
        self.misses = self.misses.saturating_add(1);
        // What has an alias, a dialect's syntax or anything nested can depend on who reads it.
        let is_plain =
            || spelling.iter().filter(|byte| matches!(byte, b'!' | b'#' | b'<')).count() == 1;
        if self.misses > MANY_MISSES
            && let Some(key) = padded(spelling).filter(|_| is_plain())
        {
            let empty =
                || (0..SHARED_SLOTS + PROBES).map(|_| SharedSlot(OnceLock::new())).collect();
            probes(self.shared.get_or_init(empty), hash).any(|slot| slot.set((key, value)).is_ok());
        }
    }
}

fn probes<T>(slots: &[SharedSlot<T>], hash: u64) -> impl Iterator<Item = &OnceLock<(Padded, T)>> {
    slots[hash as usize % SHARED_SLOTS..][..PROBES].iter().map(|slot| &slot.0)
}

/// The start of `text` up to the `>` that closes its first `<`, if that is near and on this line.
/// This is a guess: it is trusted only once the parser has stopped at the same place.
fn bracketed_prefix(text: &[u8]) -> Option<&[u8]> {
    let mut depth = 0;
    for start in (0..LONGEST).step_by(Chunk::LEN) {
        let mut marks = Chunk::at(text, start)?.any_of(b"<>\n");
        while marks != 0 {
            let at = start + marks.trailing_zeros() as usize;
            match text[at] {
                b'<' => depth += 1,
                b'>' if text[..at].ends_with(b"-") => {}
                b'>' if depth <= 1 => return Some(&text[..=at]),
                b'>' => depth -= 1,
                _ => return None,
            }
            marks &= marks - 1;
        }
    }
    None
}

impl<'a> Parser<'a> {
    /// Takes a type of the form `name<...>`, calling `read` unless its text was seen lately.
    pub(super) fn remembering_type(&mut self, read: fn(&mut Self) -> Result<Type>) -> Result<Type> {
        self.remembering(|parser| &mut parser.type_spellings, read)
    }

    /// Takes something of the form `name<...>`, calling `read` unless `cache` has its text.
    pub(super) fn remembering<T: Copy + Send>(
        &mut self,
        cache: impl for<'p> Fn(&'p mut Self) -> &'p mut Spellings<'a, T>,
        read: fn(&mut Self) -> Result<T>,
    ) -> Result<T> {
        // Inside an identified type, the same text can mean something else.
        let usable = self.open_types.is_empty() && cache(self).is_ready();
        let Some(spelling) = usable.then(|| bracketed_prefix(self.rest())).flatten() else {
            return self.nested(read);
        };
        let hash = FixedState::default().hash_one(spelling);
        if let Some(value) = cache(self).get(spelling, hash) {
            self.advance(spelling.len());
            return Ok(value);
        }
        let end = self.offset + spelling.len();
        let value = self.nested(read)?;
        if self.text.get(end..self.offset).is_some_and(|after| after.trim_ascii().is_empty()) {
            cache(self).insert(spelling, hash, value);
        }
        Ok(value)
    }
}
