//! Giving a number to each name of an id, in the order that they are first met.

use hashbrown::HashSet;

use super::lexer::Lexer;
use super::name_map::{Name, NameMap};
use crate::assembly::{IS_IN_NAME, WORDS_PER_NAME, plain_number};
use crate::id_map::IdMap;

/// The greatest id that leaves room for a bound.
const MAX_ID: u32 = u32::MAX - 1;

/// The ids of a text.
pub struct Ids<'a> {
    /// One more than each id whose name is a number, by that number.
    numbered: IdMap<u32>,
    named: NameMap<'a, u32>,
    /// The numbers that are kept as they are written, and the greatest of them.
    preserved: HashSet<u32>,
    last_preserved: u32,
    /// The last number that was given out.
    last: u32,
}

impl<'a> Ids<'a> {
    /// The ids of `text`, which has about this many words.
    pub fn new(text: &'a [u8], words: usize, preserves_numbers: bool) -> Self {
        let (numbered, named) = (IdMap::new(words), NameMap::with_capacity(words / WORDS_PER_NAME));
        let mut ids =
            Self { numbered, named, preserved: HashSet::new(), last_preserved: 0, last: 0 };
        let mut lexer = Lexer::new(if preserves_numbers { text } else { &[] });
        while let token @ [_, ..] = lexer.take().text {
            if let Some(number @ ..=MAX_ID) = token.strip_prefix(b"%").and_then(plain_number) {
                ids.numbered.set(number, number + 1);
                ids.preserved.insert(number);
                ids.last_preserved = ids.last_preserved.max(number);
            }
        }
        ids
    }

    /// One more than the greatest id.
    pub fn bound(&self) -> u32 {
        self.last.max(self.last_preserved) + 1
    }

    /// The id that `token` names, unless it is no name.
    pub fn get(&mut self, token: &'a [u8]) -> Option<u32> {
        self.get_name(Name::new(token))
    }

    /// The same for a token that is ready to be looked up.
    #[inline(never)]
    pub fn get_name(&mut self, name: Name<'a>) -> Option<u32> {
        let text = name.text.strip_prefix(b"%")?;
        if let Some(number) = plain_number(text) {
            return Some(self.get_numbered(number));
        }
        self.known_name(name).or_else(|| {
            let is_allowed = |&byte: &u8| IS_IN_NAME[usize::from(byte)];
            let id = (!text.is_empty() && text.iter().all(is_allowed)).then(|| self.fresh())?;
            self.named.insert(name, id);
            Some(id)
        })
    }

    /// The id whose name is `number`.
    #[inline(always)]
    pub fn get_numbered(&mut self, number: u32) -> u32 {
        self.known_number(number).unwrap_or_else(|| {
            let id = self.fresh();
            self.numbered.set(number, id + 1);
            id
        })
    }

    /// The same, if it has been met.
    #[inline(always)]
    pub fn known_number(&self, number: u32) -> Option<u32> {
        self.numbered.get(number).checked_sub(1)
    }

    /// The id that has been met by this name, which is no number.
    #[inline(always)]
    pub fn known_name(&self, name: Name<'_>) -> Option<u32> {
        self.named.get(name)
    }

    #[inline(always)]
    fn fresh(&mut self) -> u32 {
        self.last += 1;
        while self.last <= self.last_preserved && self.preserved.contains(&self.last) {
            self.last += 1;
        }
        self.last
    }
}
