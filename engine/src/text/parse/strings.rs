//! String literals and symbol names.

use std::borrow::Cow;

use super::chunk::Chunk;
use super::cursor::continues_keyword;
use super::{Parser, Position};
use crate::attributes::Attr;
use crate::diagnostic::Result;
use crate::text::hex;

/// The length of the start of `text` that has no quote, backslash or line break.
fn plain_length(text: &[u8]) -> usize {
    const SPECIAL: &[u8; 5] = b"\"\\\n\x0B\x0C";
    let mut length = 0;
    while let Some(chunk) = Chunk::at(text, length) {
        match chunk.any_of(SPECIAL) {
            0 => length += Chunk::LEN,
            found => return length + found.trailing_zeros() as usize,
        }
    }
    length + text[length..].iter().take_while(|byte| !SPECIAL.contains(byte)).count()
}

/// The byte that the escape after a backslash stands for, and the escape's length.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    match *text {
        [byte @ (b'"' | b'\\'), ..] => Some((byte, 1)),
        [b'n', ..] => Some((b'\n', 1)),
        [b't', ..] => Some((b'\t', 1)),
        [high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
            Some((hex::value(high) << 4 | hex::value(low), 2))
        }
        _ => None,
    }
}

impl<'a> Parser<'a> {
    /// The value of the string whose opening quote is at `start`, and the offset after it.
    pub(super) fn scan_string(&self, start: usize) -> Result<(Cow<'a, [u8]>, usize)> {
        let end = start + 1 + plain_length(&self.text[start + 1..]);
        match self.byte(end) {
            b'"' => Ok((Cow::Borrowed(&self.text[start + 1..end]), end + 1)),
            _ => self.scan_escaped_string(start),
        }
    }

    fn scan_escaped_string(&self, start: usize) -> Result<(Cow<'a, [u8]>, usize)> {
        let (mut value, mut offset) = (Vec::new(), start + 1);
        loop {
            let length = plain_length(&self.text[offset..]);
            value.extend_from_slice(&self.text[offset..offset + length]);
            offset += length;
            let fail = |message| Err(self.error_at(Position(offset as u32), message));
            match self.byte(offset) {
                b'"' => return Ok((Cow::Owned(value), offset + 1)),
                b'\\' => {
                    let Some((byte, length)) = escape(&self.text[offset + 1..]) else {
                        return fail("unknown escape in string literal");
                    };
                    value.push(byte);
                    offset += 1 + length;
                }
                _ => return fail("expected '\"' in string literal"),
            }
        }
    }

    /// Takes `sigil` bytes and the string that follows them.
    fn take_string(&mut self, sigil: usize) -> Result<Cow<'a, [u8]>> {
        let (value, end) = self.scan_string(self.offset + sigil)?;
        self.advance(end - self.offset);
        Ok(value)
    }

    /// Takes a string literal if one is next, and returns its value.
    pub fn optional_string(&mut self) -> Result<Option<Cow<'a, [u8]>>> {
        if self.peek() == b'"' { self.take_string(0).map(Some) } else { Ok(None) }
    }

    /// Takes a string literal, and returns its value.
    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        self.optional_string()?.ok_or_else(|| self.error("expected string"))
    }

    /// Takes a bare word or a string literal if one is next.
    pub fn optional_keyword_or_string(&mut self) -> Result<Option<Cow<'a, [u8]>>> {
        match self.optional_keyword() {
            Some(keyword) => Ok(Some(Cow::Borrowed(keyword))),
            None => self.optional_string(),
        }
    }

    /// Takes a bare word or a string literal.
    pub fn keyword_or_string(&mut self) -> Result<Cow<'a, [u8]>> {
        let word = self.optional_keyword_or_string()?;
        word.ok_or_else(|| self.error("expected valid keyword or string"))
    }

    /// Takes `@name` or `@"name"` if it is next, and returns the name as a string attribute.
    pub fn optional_symbol_name(&mut self) -> Result<Option<Attr>> {
        let name = match self.rest() {
            [b'@', b'"', ..] => self.take_string(1)?,
            [b'@', name @ ..] if matches!(name, [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]) => {
                let length = name.iter().take_while(|&&byte| continues_keyword(byte)).count();
                self.advance(1 + length);
                Cow::Borrowed(&name[..length])
            }
            [b'@', ..] => return Err(self.error("expected a symbol name")),
            _ => return Ok(None),
        };
        Ok(Some(Attr::string(self.cx, name)))
    }

    /// Takes `@name` or `@"name"`, and returns the name as a string attribute.
    pub fn symbol_name(&mut self) -> Result<Attr> {
        let name = self.optional_symbol_name()?;
        name.ok_or_else(|| self.error("expected valid '@'-identifier for symbol name"))
    }
}
