//! Moving through the text: punctuation, keywords, names, lists, and errors at the right place.

use std::fmt::Display;

use memchr::arch::all::packedpair::HeuristicFrequencyRank;
use memchr::memmem::{Finder, FinderBuilder};

use super::chunk::Chunk;
use super::hints::unexpected_character;
use super::{Parser, numbers};
use crate::attributes::{Location, LocationKind};
use crate::diagnostic::{Error, Result};

/// A place in the text being parsed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Position(pub(super) u32);

/// A [`Position`] with its line, to which the parser can go back without counting lines.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct Cursor {
    pub offset: usize,
    pub line: u32,
    pub line_start: usize,
}

const LETTER: u8 = 1;
const DIGIT: u8 = 2;
const DOT_OR_DOLLAR: u8 = 4;
const DASH: u8 = 8;
/// White space, or the start of a comment.
const TRIVIA: u8 = 16;

const KEYWORD: u8 = LETTER | DIGIT | DOT_OR_DOLLAR;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => LETTER,
            b'0'..=b'9' => DIGIT,
            b'.' | b'$' => DOT_OR_DOLLAR,
            b'-' => DASH,
            0 | b' ' | b'\t' | b'\r' | b'\n' | b'/' => TRIVIA,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

fn is(byte: u8, classes: u8) -> bool {
    CLASSES[usize::from(byte)] & classes != 0
}

/// Whether `byte` can be part of a keyword after its first letter.
pub(super) fn continues_keyword(byte: u8) -> bool {
    is(byte, KEYWORD)
}

/// How many line breaks `text` has.
pub(super) fn breaks(text: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', text).count() as u32
}

/// A finder for a line break followed by the start of a line.
#[doc(hidden)]
pub fn line_finder(needle: &[u8]) -> Finder<'static> {
    /// The break and what ends the indentation rule out far more places than two rare letters do.
    struct Rarity;
    impl HeuristicFrequencyRank for Rarity {
        fn rank(&self, byte: u8) -> u8 {
            match byte {
                b'\n' => 0,
                b' ' | b'\t' => 2,
                _ => 1,
            }
        }
    }
    FinderBuilder::new().build_forward_with_ranker(Rarity, needle).into_owned()
}

const fn each_byte(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}

/// Whether `text` can be written as a keyword, without quotes.
pub(crate) fn is_keyword(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| is(first, LETTER)) && text.iter().all(|&b| is(b, KEYWORD))
}

impl<'a> Parser<'a> {
    /// Where the next token starts.
    pub fn position(&self) -> Position {
        Position(self.offset as u32)
    }

    /// Goes back, or forward, to the token at `to`.
    pub fn seek(&mut self, to: Position) {
        (self.line, self.line_start) = self.line_of(to.0 as usize);
        self.offset = to.0 as usize;
    }

    pub(super) fn cursor(&self) -> Cursor {
        Cursor { offset: self.offset, line: self.line, line_start: self.line_start }
    }

    pub(super) fn set_cursor(&mut self, to: Cursor) {
        Cursor { offset: self.offset, line: self.line, line_start: self.line_start } = to;
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.offset..]
    }

    /// The first byte of the next token, or 0 at the end.
    pub fn peek(&self) -> u8 {
        self.byte(self.offset)
    }

    pub(super) fn byte(&self, offset: usize) -> u8 {
        self.text.get(offset).copied().unwrap_or(0)
    }

    /// The eight bytes from `offset` on, with the first lowest.
    fn word(&self, offset: usize) -> Option<u64> {
        self.text.get(offset..)?.first_chunk().map(|&bytes| u64::from_le_bytes(bytes))
    }

    /// The text up to the next space or control character, if that is near, or else nothing.
    pub(super) fn peek_until_space(&self) -> &'a [u8] {
        let length = (0..6).find_map(|words| {
            let word = self.word(self.offset + 8 * words)?;
            let spaces = word.wrapping_sub(each_byte(b' ' + 1)) & !word & each_byte(0x80);
            (spaces != 0).then(|| 8 * words + spaces.trailing_zeros() as usize / 8)
        });
        &self.rest()[..length.unwrap_or(0)]
    }

    /// Whether only white space and comments were left.
    pub fn at_end(&self) -> bool {
        self.offset == self.text.len()
    }

    /// Moves past `length` bytes without a line break, and on to the next token.
    pub fn advance(&mut self, length: usize) {
        let mut offset = self.offset + length;
        offset += usize::from(self.byte(offset) == b' ');
        self.offset = offset;
        if is(self.byte(offset), TRIVIA) {
            self.skip_trivia();
        }
    }

    /// Counts a line break, which comes just before `offset`.
    pub(super) fn start_line(&mut self, offset: usize) {
        (self.line, self.line_start) = (self.line + 1, offset);
    }

    pub(super) fn skip_trivia(&mut self) {
        let mut offset = self.offset;
        loop {
            match self.byte(offset) {
                b' ' | b'\t' | b'\r' => offset += 1,
                0 if offset < self.text.len() => offset += 1,
                b'\n' => {
                    offset += 1;
                    self.start_line(offset);
                    let indentation = self.word(offset).unwrap_or(0) ^ each_byte(b' ');
                    offset += indentation.trailing_zeros() as usize / 8;
                }
                b'/' if self.byte(offset + 1) == b'/' => {
                    let comment = &self.text[offset..];
                    offset += memchr::memchr2(b'\n', b'\r', comment).unwrap_or(comment.len());
                }
                _ => break,
            }
        }
        self.offset = offset;
    }

    /// Whether `punctuation` is next, and is not the start of a longer token.
    pub fn at(&self, punctuation: &str) -> bool {
        match *punctuation.as_bytes() {
            [b'-'] => self.peek() == b'-' && self.byte(self.offset + 1) != b'>',
            [b'{'] => self.peek() == b'{' && !self.rest().starts_with(b"{-#"),
            [byte] => self.peek() == byte,
            _ => self.rest().starts_with(punctuation.as_bytes()),
        }
    }

    /// Takes `punctuation` if it is next.
    #[cfg_attr(feature = "inline-more", inline(always))]
    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.at(punctuation);
        if found {
            self.advance(punctuation.len());
        }
        found
    }

    /// Takes `punctuation`, or fails with "expected ','" or the like.
    pub fn expect(&mut self, punctuation: &str) -> Result {
        self.expect_or(punctuation, format_args!("expected '{punctuation}'"))
    }

    /// Takes `punctuation`, or fails with `message`.
    pub fn expect_or(&mut self, punctuation: &str, message: impl Display) -> Result {
        if self.eat(punctuation) { Ok(()) } else { Err(self.wrong_token(&message)) }
    }

    fn span_of(&self, from: usize, classes: u8) -> usize {
        let rest = self.text.get(from..).unwrap_or_default();
        rest.iter().position(|&byte| !is(byte, classes)).unwrap_or(rest.len())
    }

    /// The next token if it is a bare word, such as `to`, `i32` or `arith.addi`.
    pub fn peek_keyword(&self) -> Option<&'a [u8]> {
        is(self.peek(), LETTER).then(|| &self.rest()[..self.span_of(self.offset, KEYWORD)])
    }

    /// Takes the next token if it is a bare word.
    pub fn optional_keyword(&mut self) -> Option<&'a [u8]> {
        self.peek_keyword().inspect(|keyword| self.advance(keyword.len()))
    }

    /// Takes a bare word.
    pub fn keyword(&mut self) -> Result<&'a [u8]> {
        self.optional_keyword().ok_or_else(|| self.error("expected valid keyword"))
    }

    /// Whether the bare word `keyword` is next.
    pub fn at_keyword(&self, keyword: &str) -> bool {
        keyword.as_bytes().first() == Some(&self.peek())
            && self.rest().starts_with(keyword.as_bytes())
            && !is(self.byte(self.offset + keyword.len()), KEYWORD)
    }

    /// Takes the bare word `keyword` if it is next.
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let found = self.at_keyword(keyword);
        if found {
            self.advance(keyword.len());
        }
        found
    }

    /// Takes the bare word `keyword`.
    pub fn expect_keyword(&mut self, keyword: &str) -> Result {
        match self.eat_keyword(keyword) {
            true => Ok(()),
            false => Err(self.error(format_args!("expected '{keyword}'"))),
        }
    }

    /// The name in the next token, if that is `sigil` (`%`, `^`, `#` or `!`) and a valid name.
    pub(super) fn peek_name(&self, sigil: u8) -> Option<&'a [u8]> {
        if self.peek() != sigil {
            return None;
        }
        let start = self.offset + 1;
        let length = match Chunk::at(self.text, start).map(Chunk::name_length) {
            Some(length @ ..Chunk::LEN) => length,
            _ => self.long_name_length(start),
        };
        (length > 0).then(|| &self.text[start..start + length])
    }

    #[inline(never)]
    pub(super) fn long_name_length(&self, start: usize) -> usize {
        self.span_of(start, if self.byte(start).is_ascii_digit() { DIGIT } else { KEYWORD | DASH })
    }

    /// Takes `sigil` and a name if they are next, and returns the name.
    pub(super) fn optional_name(&mut self, sigil: u8) -> Option<&'a [u8]> {
        self.peek_name(sigil).inspect(|name| self.advance(1 + name.len()))
    }

    /// Reads one or more items, separated by commas.
    pub fn comma_separated(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        Ok(())
    }

    /// Reads a list between the two `brackets`, such as `"[]"`, which may be empty.
    /// `whereabouts` ends the message about a missing bracket: "expected ']'{whereabouts}".
    pub fn bracketed(
        &mut self,
        brackets: &str,
        whereabouts: &str,
        item: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        let (open, close) = brackets.split_at(1);
        self.expect_or(open, format_args!("expected '{open}'{whereabouts}"))?;
        if !self.at(close) {
            self.comma_separated(item)?;
        }
        self.expect_or(close, format_args!("expected '{close}'{whereabouts}"))
    }

    /// Reads a list and the `close` that ends it, once its opening bracket has been taken.
    pub(super) fn list_until(
        &mut self,
        close: &str,
        item: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        if !self.at(close) {
            self.comma_separated(item)?;
        }
        self.expect_or(close, format_args!("expected ',' or '{close}'"))
    }

    /// An error at the next token. If that is no token at all, the error says so instead.
    #[cold]
    pub fn error(&self, message: impl Display) -> Error {
        self.malformed_token().unwrap_or_else(|| {
            let before_end = self.offset.saturating_sub(usize::from(self.at_end()));
            self.error_at(Position(before_end as u32), message)
        })
    }

    /// An error at `at`.
    #[cold]
    pub fn error_at(&self, at: Position, message: impl Display) -> Error {
        Error::new(self.cx, self.token_range(at), message)
    }

    /// The location of all of the token at `at`, or just of `at` if none starts there.
    #[cold]
    pub(super) fn token_range(&self, at: Position) -> Location {
        let Some(length) = self.token_length(at.0 as usize) else { return self.location(at) };
        let (line, column) = self.line_and_column(at);
        let (file, end_line, end_column) = (self.file, line, column.saturating_add(length as u32));
        Location::new(self.cx, LocationKind::Range { file, line, column, end_line, end_column })
    }

    fn token_length(&self, start: usize) -> Option<usize> {
        let string = |quote| Some(self.scan_string(quote).ok()?.1 - start);
        match self.text.get(start..)? {
            // An error about the end of the text points at its last byte.
            [_] if self.at_end() => None,
            [b'"', ..] => string(start),
            [b'@', b'"', ..] => string(start + 1),
            [b'.', b'.', b'.', ..] | [b'{', b'-', b'#', ..] | [b'#', b'-', b'}', ..] => Some(3),
            [b'-', b'>', ..] => Some(2),
            [b'@', ..] => Some(1 + self.span_of(start + 1, KEYWORD)),
            [b'%' | b'^' | b'#' | b'!', ..] => Some(1 + self.long_name_length(start + 1)),
            number @ [b'0'..=b'9', ..] => Some(numbers::scan(number).2),
            &[byte, ..] if is(byte, LETTER) => Some(self.span_of(start, KEYWORD)),
            [byte, ..] if b"()[]{}<>:,=+-*?|".contains(byte) => Some(1),
            _ => None,
        }
    }

    /// An error about something that is missing, placed where the previous token ends.
    #[cold]
    pub fn wrong_token(&self, message: impl Display) -> Error {
        self.malformed_token()
            .unwrap_or_else(|| self.error_at(self.end_of_previous_token(), message))
    }

    /// `error`, followed by one at the next token about what could therefore not be read.
    #[cold]
    pub fn also(&self, error: Error, message: impl Display) -> Error {
        // Each level of a deep nesting would say the same again.
        let message = message.to_string();
        let repeated = error.diagnostics().last().is_some_and(|last| last.message == message);
        if repeated || self.malformed_token().is_some() {
            error
        } else {
            error.and(self.error(message))
        }
    }

    fn end_of_previous_token(&self) -> Position {
        let next = self.offset.saturating_sub(usize::from(self.at_end()));
        let mut before = &self.text[..next];
        loop {
            let blank = before.iter().rev().take_while(|byte| b" \t".contains(byte)).count();
            before = match &before[..before.len() - blank] {
                [] => return Position(next as u32),
                [earlier @ .., b'\n' | b'\r'] => {
                    let line = memchr::memrchr2(b'\n', b'\r', earlier).map_or(0, |at| at + 1);
                    let comment = memchr::memmem::find(&earlier[line..], b"//");
                    &earlier[..comment.map_or(earlier.len(), |at| line + at)]
                }
                code => return Position(code.len() as u32),
            };
        }
    }

    /// The error for the next token, if it is not one of the language's.
    fn malformed_token(&self) -> Option<Error> {
        let (skip, message) = match self.rest() {
            [] | [b'.', b'.', b'.', ..] | [b'#', b'-', b'}', ..] => return None,
            [b'"', ..] => return self.scan_string(self.offset).err(),
            [b'@', b'"', ..] => return self.scan_string(self.offset + 1).err(),
            [b'.', ..] => (1, "expected three consecutive dots for an ellipsis"),
            [b'@', ..] if !is(self.byte(self.offset + 1), LETTER) => {
                (1, "@ identifier expected to start with letter or '_'")
            }
            &[sigil @ (b'%' | b'^' | b'#' | b'!'), ..] if self.peek_name(sigil).is_none() => {
                match sigil {
                    b'%' => (0, "invalid SSA name"),
                    b'^' => (0, "invalid block name"),
                    b'#' => (0, "invalid attribute name"),
                    _ => (0, "invalid type identifier"),
                }
            }
            &[byte, ..] if is(byte, LETTER | DIGIT) => return None,
            [byte, ..] if b"@%^#!()[]{}<>:,=+-*/?|".contains(byte) => return None,
            rest => return Some(self.error_at(self.position(), unexpected_character(rest))),
        };
        Some(self.error_at(Position((self.offset + skip) as u32), message))
    }

    /// The line that `offset` is on, and where that line starts. This counts from the cursor or from
    /// the last answer, whichever is nearer, so that locating all of a long list reads it once.
    fn line_of(&self, offset: usize) -> (u32, usize) {
        let (here, last) = (self.cursor(), &mut *self.last_located.lock());
        let is_nearer = |it: &Cursor| it.offset.abs_diff(offset) < here.offset.abs_diff(offset);
        let from = last.filter(is_nearer).unwrap_or(here);
        let line = match offset < from.offset {
            true => from.line - breaks(&self.text[offset..from.offset]),
            false => from.line + breaks(&self.text[from.offset..offset]),
        };
        let line_start = match line == from.line {
            true => from.line_start,
            false => memchr::memrchr(b'\n', &self.text[..offset]).map_or(0, |at| at + 1),
        };
        *last = Some(Cursor { offset, line, line_start });
        (line, line_start)
    }

    pub(super) fn line_and_column(&self, at: Position) -> (u32, u32) {
        let offset = at.0 as usize;
        let on_this_line = (self.line_start..=self.offset).contains(&offset);
        let (line, start) =
            if on_this_line { (self.line, self.line_start) } else { self.line_of(offset) };
        (line, self.column(offset, start))
    }

    pub(super) fn column(&self, offset: usize, line_start: usize) -> u32 {
        (offset - line_start) as u32 + if line_start == 0 { self.first_column } else { 1 }
    }
}
