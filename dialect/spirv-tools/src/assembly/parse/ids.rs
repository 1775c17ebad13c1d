//! Giving a number to each name of an id, in the order that they are first met.

use hashbrown::{HashMap, HashSet};

use super::lexer::Lexer;
use crate::assembly::plain_number;
use crate::id_map::IdMap;

/// The greatest id that leaves room for a bound.
const MAX_ID: u32 = u32::MAX - 1;

/// The ids of a text.
pub struct Ids<'a> {
    /// The ids whose names are numbers, by that number.
    numbered: IdMap<Option<u32>>,
    named: HashMap<&'a [u8], u32>,
    /// The numbers that are kept as they are written.
    preserved: HashSet<u32>,
    /// The last number that was given out.
    last: u32,
    /// One more than the greatest id.
    pub bound: u32,
}

impl<'a> Ids<'a> {
    /// The ids of `text`, which has about this many words.
    pub fn new(text: &'a [u8], words: usize, preserves_numbers: bool) -> Self {
        let (numbered, named, preserved) = (IdMap::new(words), HashMap::new(), HashSet::new());
        let mut ids = Self { numbered, named, preserved, last: 0, bound: 1 };
        let mut lexer = Lexer::new(text);
        while preserves_numbers && let [sigil, name @ ..] = lexer.take().text {
            if let (b'%', Some(number @ ..=MAX_ID)) = (sigil, plain_number(name)) {
                ids.numbered.set(number, Some(number));
                ids.preserved.insert(number);
                ids.bound = ids.bound.max(number + 1);
            }
        }
        ids
    }

    /// The id that `token` names, unless it is no name.
    #[inline]
    pub fn get(&mut self, token: &'a [u8]) -> Option<u32> {
        let name = token.strip_prefix(b"%")?;
        let Some(number) = plain_number(name) else { return self.get_named(name) };
        if let Some(id) = self.numbered.get(number) {
            return Some(id);
        }
        let id = self.fresh();
        self.numbered.set(number, Some(id));
        Some(id)
    }

    fn get_named(&mut self, name: &'a [u8]) -> Option<u32> {
        if let Some(&id) = self.named.get(name) {
            return Some(id);
        }
        if name.is_empty() || !name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        {
            return None;
        }
        let id = self.fresh();
        self.named.insert(name, id);
        Some(id)
    }

    fn fresh(&mut self) -> u32 {
        self.last += 1;
        while !self.preserved.is_empty() && self.preserved.contains(&self.last) {
            self.last += 1;
        }
        self.bound = self.bound.max(self.last + 1);
        self.last
    }
}
