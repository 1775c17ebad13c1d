//! A table whose keys are tokens.

use hashbrown::HashMap;

/// How many bytes of a token are read at once.
pub const HEAD_BYTES: usize = 32;

/// A token to look up. Most are short, and those are hashed and compared as numbers.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a [u8],
    /// The text and then zeros, if that tells it from all others.
    short: Option<(u128, u128)>,
}

/// Maps names to values.
pub struct NameMap<'a, T> {
    short: HashMap<(u128, u128), T>,
    long: HashMap<&'a [u8], T>,
}

impl<'a> Name<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        if text.len() >= HEAD_BYTES || text.last() == Some(&0) {
            return Self { text, short: None };
        }
        let mut head = [0; HEAD_BYTES];
        head[..text.len()].copy_from_slice(text);
        Self { text, short: Some(halves(&head)) }
    }

    /// The name that is the first `length` bytes of `head`. There are more, and none is zero.
    #[inline(always)]
    pub fn start_of(head: &'a [u8; HEAD_BYTES], length: usize) -> Self {
        static MASKS: [[u8; HEAD_BYTES]; 2] = [[0xff; _], [0; _]];
        let mask = MASKS.as_flattened()[HEAD_BYTES - length..].first_chunk();
        let (all, mask) = (halves(head), halves(mask.expect("the zeros are enough")));
        Self { text: &head[..length], short: Some((all.0 & mask.0, all.1 & mask.1)) }
    }
}

#[inline(always)]
fn halves(head: &[u8; HEAD_BYTES]) -> (u128, u128) {
    let halves = head.as_chunks().0;
    (u128::from_le_bytes(halves[0]), u128::from_le_bytes(halves[1]))
}

impl<'a, T: Copy> NameMap<'a, T> {
    /// An empty table with room for about this many names.
    pub fn with_capacity(names: usize) -> Self {
        Self { short: HashMap::with_capacity(names), long: HashMap::new() }
    }

    #[inline(always)]
    pub fn get(&self, name: Name<'_>) -> Option<T> {
        match name.short {
            Some(key) => self.short.get(&key).copied(),
            None => self.get_long(name.text),
        }
    }

    #[cold]
    fn get_long(&self, text: &[u8]) -> Option<T> {
        self.long.get(text).copied()
    }

    pub fn insert(&mut self, name: Name<'a>, value: T) {
        match name.short {
            Some(key) => self.short.insert(key, value),
            None => self.long.insert(name.text, value),
        };
    }
}
