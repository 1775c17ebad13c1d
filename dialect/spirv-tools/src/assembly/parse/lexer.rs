//! Cutting assembly into tokens. Line breaks are only white space: an instruction ends where the
//! next one starts.

use std::ops::Range;

use memchr::memchr2;

/// A run of bytes between white space or comments. A quoted part can hold both.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// It is empty at the end of the text.
    pub text: &'a [u8],
    pub start: usize,
}

/// A position in the text, with two tokens in sight.
pub struct Lexer<'a> {
    text: &'a [u8],
    pub token: Token<'a>,
    next: Token<'a>,
}

/// What text that is copied from a web page has for spaces.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// The bytes that a token does not simply go on through.
static IS_SPECIAL: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = is_space(byte as u8)
            || matches!(byte as u8, b';' | b'"' | b'=')
            || byte as u8 == NO_BREAK_SPACE[0];
        byte += 1;
    }
    table
};

const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether it has the form of an opcode's name.
    #[inline]
    pub fn is_opcode(&self) -> bool {
        matches!(self.text, [b'O', b'p', b'A'..=b'Z', ..])
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self::at(text, if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 })
    }

    /// A lexer at the first token from `start` on.
    pub fn at(text: &'a [u8], start: usize) -> Self {
        let token = scan(text, start);
        Self { text, token, next: scan(text, token.range().end) }
    }

    /// The current token, after which the lexer moves on.
    #[inline]
    pub fn take(&mut self) -> Token<'a> {
        let after = scan(self.text, self.next.range().end);
        std::mem::replace(&mut self.token, std::mem::replace(&mut self.next, after))
    }

    /// Whether the current token names the result of an instruction.
    #[inline]
    pub fn is_at_result(&self) -> bool {
        self.next.text == b"="
    }

    /// Whether an instruction starts here, or the text ends.
    #[inline]
    pub fn is_between_instructions(&self) -> bool {
        self.is_at_result() || self.token.is_opcode() || self.token.text.is_empty()
    }
}

/// How the first line that ends outside a string ends.
pub fn line_ending(text: &[u8]) -> &'static [u8] {
    let mut end = 0;
    loop {
        let token = scan(text, end);
        let gap = &text[end..token.start];
        match memchr2(b'\r', b'\n', gap).map(|at| &gap[at..]) {
            Some([b'\r', b'\n', ..]) => return b"\r\n",
            Some([b'\r', ..]) => return b"\r",
            None if !token.text.is_empty() => end = token.range().end,
            _ => return b"\n",
        }
    }
}

/// The first token from `at` on.
#[inline]
fn scan(text: &[u8], mut at: usize) -> Token<'_> {
    loop {
        match text.get(at) {
            Some(b' ') => at += leading_spaces(&text[at..]),
            Some(&byte) if is_space(byte) => at += 1,
            Some(b';') => {
                at = memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |end| at + end)
            }
            Some(b'=') => return Token { text: &text[at..=at], start: at },
            _ if text[at..].starts_with(NO_BREAK_SPACE) => at += NO_BREAK_SPACE.len(),
            _ => break,
        }
    }
    let start = at;
    loop {
        while text.get(at).is_some_and(|&byte| !IS_SPECIAL[usize::from(byte)]) {
            at += 1;
        }
        at = match text.get(at) {
            Some(b'"') => string_end(text, at + 1).unwrap_or(text.len()),
            Some(0x80..) if !text[at..].starts_with(NO_BREAK_SPACE) => at + 1,
            _ => return Token { text: &text[start..at], start },
        };
    }
}

/// How many spaces `text` starts with, up to some limit. There is at least one.
#[inline]
pub fn leading_spaces(text: &[u8]) -> usize {
    const SPACES: u128 = u128::from_le_bytes([b' '; 16]);
    let count = |&bytes| (u128::from_le_bytes(bytes) ^ SPACES).trailing_zeros() as usize / 8;
    text.first_chunk().map_or(1, count)
}

/// The position after the quote that closes a string, whose contents start at `at`.
pub fn string_end(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}
