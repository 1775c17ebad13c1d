//! Remembering which type or affine map a piece of text spells.
//!
//! A file repeats a few of them many times. Finding the closing `>` and looking the text up
//! is much less work than reading, checking and interning it again.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::Parser;
use crate::diagnostic::Result;
use crate::types::Type;

const SLOTS: usize = 512;
const LONGEST: usize = 512;
/// How many spellings are read before the table is worth making.
const WARM_UP: u32 = 8;

/// A direct-mapped cache, so that a file whose types never repeat pays little for it.
pub(super) struct Spellings<'a, T> {
    slots: Vec<Option<(&'a [u8], T)>>,
    requests: u32,
}

impl<T> Default for Spellings<'_, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), requests: 0 }
    }
}

impl<T: Copy> Spellings<'_, T> {
    #[inline]
    fn is_ready(&mut self) -> bool {
        if self.slots.is_empty() {
            self.requests += 1;
            if self.requests > WARM_UP {
                self.slots = vec![None; SLOTS];
            }
        }
        !self.slots.is_empty()
    }
}

/// The start of `text` up to the `>` that closes its first `<`, if that is near and on this line.
/// This is a guess: it is trusted only once the parser has stopped at the same place.
#[inline]
fn bracketed_prefix(text: &[u8]) -> Option<&[u8]> {
    let text = &text[..text.len().min(LONGEST)];
    let mut depth = 0;
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'<' => depth += 1,
            b'>' if text[..at].ends_with(b"-") => {}
            b'>' if depth <= 1 => return Some(&text[..=at]),
            b'>' => depth -= 1,
            b'\n' => break,
            _ => {}
        }
    }
    None
}

impl<'a> Parser<'a> {
    /// Takes a type of the form `name<...>`, calling `read` unless its text was seen lately.
    #[inline]
    pub(super) fn remembering_type(&mut self, read: fn(&mut Self) -> Result<Type>) -> Result<Type> {
        self.remembering(|parser| &mut parser.type_spellings, read)
    }

    /// Takes something of the form `name<...>`, calling `read` unless `cache` has its text.
    #[inline]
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
        let slot = FixedState::default().hash_one(spelling) as usize % SLOTS;
        if let Some((_, value)) = cache(self).slots[slot].filter(|known| known.0 == spelling) {
            self.advance(spelling.len());
            return Ok(value);
        }
        let end = self.offset + spelling.len();
        let value = self.nested(read)?;
        if self.text.get(end..self.offset).is_some_and(|after| after.trim_ascii().is_empty()) {
            cache(self).slots[slot] = Some((spelling, value));
        }
        Ok(value)
    }
}
