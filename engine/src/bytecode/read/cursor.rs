//! Taking numbers, bytes and sections from a part of the file.

use std::fmt::Display;

use crate::bytecode::format::{IS_ALIGNED, PADDING, Section};
use crate::diagnostic::{Error, Result};

/// The unread bytes of a part of the file.
#[derive(Clone, Copy, Default)]
pub struct Cursor<'a> {
    rest: &'a [u8],
    /// The offset in the file at which `rest` ends.
    end: usize,
}

/// The error for a fault at this offset in the file.
#[cold]
pub fn fault(offset: usize, message: impl Display) -> Error {
    Error::unlocated(format_args!("at byte {offset}: {message}"))
}

// These take no cursor, which their callers would copy to memory even when all is well.

#[cold]
fn too_short(offset: usize, left: usize, wanted: u64) -> Error {
    fault(offset, format_args!("the data ends early: {left} of {wanted} bytes are there"))
}

#[cold]
fn stray(offset: usize, what: &str) -> Error {
    fault(offset, format_args!("stray bytes after {what}"))
}

#[cold]
fn no_such(offset: usize, noun: &str, index: u64) -> Error {
    // The last byte taken is one of the index's.
    fault(offset.saturating_sub(1), format_args!("there is no {noun} {index}"))
}

impl<'a> Cursor<'a> {
    /// A cursor over the bytes of `file` from `start` to `end`.
    pub fn new(file: &'a [u8], start: usize, end: usize) -> Self {
        Self { rest: &file[start..end], end }
    }

    pub fn offset(self) -> usize {
        self.end - self.rest.len()
    }

    pub fn rest(self) -> &'a [u8] {
        self.rest
    }

    pub fn is_empty(self) -> bool {
        self.rest.is_empty()
    }

    /// The error for a fault in what is next.
    pub fn error(&self, message: impl Display) -> Error {
        fault(self.offset(), message)
    }

    /// Checks that nothing is left of `what`.
    #[inline(always)]
    pub fn finish(&self, what: &str) -> Result {
        if self.is_empty() { Ok(()) } else { Err(stray(self.offset(), what)) }
    }

    #[inline(always)]
    pub fn byte(&mut self) -> Result<u8> {
        self.rest.split_off_first().copied().ok_or_else(|| self.too_short(1))
    }

    /// Takes the next `length` bytes.
    #[inline(always)]
    pub fn take(&mut self, length: u64) -> Result<Cursor<'a>> {
        let taken = usize::try_from(length).ok().and_then(|length| self.rest.split_off(..length));
        taken.map(|rest| Cursor { rest, end: self.offset() }).ok_or_else(|| self.too_short(length))
    }

    /// Takes a length, and that many bytes.
    #[inline(always)]
    pub fn sized(&mut self) -> Result<Cursor<'a>> {
        let length = self.number()?;
        self.take(length)
    }

    /// Takes bytes up to a zero, and the zero.
    pub fn terminated(&mut self) -> Result<&'a [u8]> {
        let length = memchr::memchr(0, self.rest).ok_or_else(|| self.error("text has no end"))?;
        Ok(&self.take(length as u64 + 1)?.rest[..length])
    }

    fn too_short(&self, wanted: u64) -> Error {
        too_short(self.offset(), self.rest.len(), wanted)
    }

    /// Takes a number. The zeros at the low end of its first byte count its other bytes.
    #[inline(always)]
    pub fn number(&mut self) -> Result<u64> {
        let (number, rest) = match *self.rest {
            [a, ref rest @ ..] if a & 1 != 0 => (u32::from(a) >> 1, rest),
            [a, b, ref rest @ ..] if a & 2 != 0 => (u32::from_le_bytes([a, b, 0, 0]) >> 2, rest),
            [a, b, c, ref rest @ ..] if a & 4 != 0 => (u32::from_le_bytes([a, b, c, 0]) >> 3, rest),
            _ => return self.long_number().map(|(number, after)| (number, *self = after).0),
        };
        self.rest = rest;
        Ok(number.into())
    }

    #[inline(never)]
    fn long_number(mut self) -> Result<(u64, Self)> {
        let length = self.rest.first().map_or(1, |first| first.trailing_zeros() + 1);
        let bytes = self.take(length.into())?.rest;
        let bits = bytes.iter().rev().fold(0, |high, &byte| high << 8 | u128::from(byte));
        Ok(((bits >> length.min(8)) as u64, self))
    }

    /// Takes a number whose lowest bit is its sign.
    pub fn signed(&mut self) -> Result<i64> {
        self.number().map(|bits| (bits >> 1) as i64 ^ -((bits & 1) as i64))
    }

    /// Takes a number whose lowest bit is a flag.
    #[inline(always)]
    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        self.number().map(|bits| (bits >> 1, bits & 1 != 0))
    }

    /// Takes a number of 32 bits.
    pub fn narrow(&mut self) -> Result<u32> {
        let number = self.number()?;
        u32::try_from(number).map_err(|_| self.error("the number before this is too large"))
    }

    /// Takes the number of things that follow, each of a byte or more.
    #[inline(always)]
    pub fn count(&mut self) -> Result<usize> {
        let count = self.number()?;
        self.backed(count)
    }

    /// `count`, if as many bytes are left.
    #[inline(always)]
    pub fn backed(&self, count: u64) -> Result<usize> {
        if count <= self.rest.len() as u64 {
            Ok(count as usize)
        } else {
            Err(self.too_short(count))
        }
    }

    /// `index`, which has just been taken, if it is one of `limit` things called `noun`.
    #[inline(always)]
    pub fn below(&self, index: u64, limit: usize, noun: &'static str) -> Result<usize> {
        if index < limit as u64 {
            Ok(index as usize)
        } else {
            Err(no_such(self.offset(), noun, index))
        }
    }

    /// Takes the index of one of `limit` things called `noun`.
    #[inline(always)]
    pub fn index(&mut self, limit: usize, noun: &'static str) -> Result<usize> {
        let index = self.number()?;
        self.below(index, limit, noun)
    }

    /// Takes the index of one of `things`.
    #[inline(always)]
    pub fn one_of<'t, T>(&mut self, things: &'t [T], noun: &'static str) -> Result<&'t T> {
        Ok(&things[self.index(things.len(), noun)?])
    }

    /// Takes the padding up to a multiple of `alignment` in the file.
    pub fn align(&mut self, alignment: u32) -> Result {
        if !alignment.is_power_of_two() {
            return Err(self.error(format_args!("alignment {alignment} is not a power of two")));
        }
        let padding = self.take((self.offset() as u64).wrapping_neg() % u64::from(alignment))?;
        match padding.rest.iter().all(|&byte| byte == PADDING) {
            true => Ok(()),
            false => Err(padding.error("expected padding")),
        }
    }

    /// Takes a section.
    pub fn section(&mut self) -> Result<(Section, Cursor<'a>)> {
        let (start, code, length) = (*self, self.byte()?, self.number()?);
        let section = Section::of((code & !IS_ALIGNED).into());
        let section = section.ok_or_else(|| start.error("unknown kind of section"))?;
        if code & IS_ALIGNED != 0 {
            let alignment = self.narrow()?;
            self.align(alignment)?;
        }
        Ok((section, self.take(length)?))
    }

    /// Takes a section of the kind `expected`.
    pub fn section_of(&mut self, expected: Section) -> Result<Cursor<'a>> {
        match (*self, self.section()?) {
            (_, (section, contents)) if section == expected => Ok(contents),
            (start, _) => Err(start.error(format_args!("expected a section of {expected:?}"))),
        }
    }
}
