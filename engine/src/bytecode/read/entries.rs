//! Following a reference into the tables of attributes and of types.

use std::fmt::Display;

use smallvec::{Array, SmallVec};

use super::cursor::Cursor;
use super::file::File;
use super::table::Entries;
use crate::attributes::{Attr, AttrKind, Element, Location, LocationKind};
use crate::bytecode::format::AttrCode;
use crate::context::Id;
use crate::depth::{MAX_NESTING, recurse};
use crate::diagnostic::Result;
use crate::text::Parser;
use crate::types::Type;

/// From this depth on, the locations in a location are decoded before it, without recursion.
const SHALLOW: u32 = 16;
/// One level of text can take two entries: a type, and the attribute that holds it.
const MAX_DEPTH: u32 = 2 * (MAX_NESTING + SHALLOW);

pub const CIRCULAR: &str = "an attribute or type contains itself";

/// Which of the two tables an entry is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Table {
    Attrs,
    Types,
}

/// Reads references to attributes and types from a part of the file.
pub struct Decoder<'a> {
    pub file: &'a File<'a>,
    pub input: Cursor<'a>,
    /// How many entries are being decoded, each for the sake of the one before.
    depth: u32,
    /// The one of those at the last depth that is a power of two. A cycle soon leads back to it.
    landmark: Option<(Table, usize)>,
    /// The index of the file name in the last position, and that name.
    source: Option<(usize, Attr)>,
}

impl<'a> Decoder<'a> {
    pub fn new(file: &'a File<'a>, input: Cursor<'a>) -> Self {
        Self { file, input, depth: 0, landmark: None, source: None }
    }

    pub fn attr_index(&mut self) -> Result<usize> {
        self.input.index(self.file.attrs.len(), "attribute")
    }

    #[inline(always)]
    pub fn attr(&mut self) -> Result<Attr> {
        let index = self.attr_index()?;
        self.attr_at(index)
    }

    pub fn attr_at(&mut self, index: usize) -> Result<Attr> {
        self.entry(Table::Attrs, index).map(Attr)
    }

    #[inline(always)]
    pub fn ty(&mut self) -> Result<Type> {
        let index = self.input.number()?;
        self.type_at(index)
    }

    #[inline(always)]
    pub fn type_at(&mut self, index: u64) -> Result<Type> {
        self.entry(Table::Types, self.input.below(index, self.file.types.len(), "type")?).map(Type)
    }

    pub fn string(&mut self) -> Result<&'a [u8]> {
        self.input.one_of(&self.file.strings, "string").copied()
    }

    /// Reads a reference to a string attribute that has no type.
    pub fn name(&mut self) -> Result<Attr> {
        let index = self.attr_index()?;
        self.name_at(index)
    }

    fn name_at(&mut self, index: usize) -> Result<Attr> {
        let attr = self.attr_at(index)?;
        let is_name = matches!(attr.kind(self.file.cx), AttrKind::String(_, None));
        self.expect(is_name.then_some(attr), "a string")
    }

    pub fn location(&mut self) -> Result<Location> {
        let index = self.attr_index()?;
        self.location_at(index)
    }

    #[inline(always)]
    pub fn location_at(&mut self, index: usize) -> Result<Location> {
        let known = self.file.attrs.decoded(index);
        match known.and_then(|id| Location::from_attr(self.file.cx, Attr(id))) {
            Some(location) => Ok(location),
            None => self.decode_location(index),
        }
    }

    /// A position in a file is decoded each time, since it fits a [`Location`] without interning.
    fn decode_location(&mut self, index: usize) -> Result<Location> {
        let (cx, (mut entry, is_encoded)) =
            (self.file.cx, self.file.attrs.bytes(self.file.bytes, index));
        if !is_encoded || entry.number()? != AttrCode::Position as u64 {
            let attr = self.attr_at(index)?;
            return self.expect(Location::from_attr(cx, attr), "a location");
        }
        let name = entry.index(self.file.attrs.len(), "attribute")?;
        let file = match self.source {
            Some((known, file)) if known == name => file,
            _ => self.name_at(name).inspect(|&file| self.source = Some((name, file)))?,
        };
        let (line, column) = (entry.narrow()?, entry.narrow()?);
        entry.finish("a location")?;
        Ok(Location::new(cx, LocationKind::File { file, line, column }))
    }

    /// Reads a count, and that many items.
    pub fn list<A: Array>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<A::Item>,
    ) -> Result<SmallVec<A>> {
        let mut list = SmallVec::new();
        for _ in 0..self.input.count()? {
            list.push(item(self)?);
        }
        Ok(list)
    }

    /// `value`, which is missing if what has just been read is not `what` it should be.
    pub fn expect<T>(&self, value: Option<T>, what: impl Display) -> Result<T> {
        value.ok_or_else(|| self.input.error(format_args!("expected {what} before this")))
    }

    fn table(&self, table: Table) -> &'a Entries {
        match table {
            Table::Attrs => &self.file.attrs,
            Table::Types => &self.file.types,
        }
    }

    #[inline(always)]
    fn entry(&self, table: Table, index: usize) -> Result<Id> {
        match self.table(table).decoded(index) {
            Some(id) => Ok(id),
            None if self.depth >= SHALLOW && table == Table::Attrs => self.decode_inside_out(index),
            None => self.decode(table, index),
        }
    }

    #[inline(never)]
    pub fn decode(&self, table: Table, index: usize) -> Result<Id> {
        let (input, is_encoded) = self.table(table).bytes(self.file.bytes, index);
        if self.landmark == Some((table, index)) {
            return Err(input.error(CIRCULAR));
        }
        if self.depth == MAX_DEPTH {
            return Err(input.error(format_args!("nesting is deeper than {MAX_NESTING} levels")));
        }
        let depth = self.depth + 1;
        let landmark = if depth.is_power_of_two() { Some((table, index)) } else { self.landmark };
        let mut inner = Self { input, depth, landmark, ..*self };
        let id = recurse(depth, || match (table, is_encoded) {
            (Table::Attrs, true) => inner.builtin_attr().map(|attr| attr.0),
            (Table::Attrs, false) => inner.text(Parser::attr).map(|attr| attr.0),
            (Table::Types, true) => inner.builtin_type().map(|ty| ty.0),
            (Table::Types, false) => inner.text(Parser::ty).map(|ty| ty.0),
        })?;
        inner.input.finish("an attribute or type")?;
        let element: Element =
            if table == Table::Types { Type(id).into() } else { Attr(id).into() };
        let checked = self.file.cx.check_read(element, self.file.bytes.len());
        checked.map_err(|excess| input.error(format_args!("an attribute or type {excess}")))?;
        Ok(self.table(table).set(index, id))
    }

    fn text<T>(&mut self, read: fn(&mut Parser<'a>) -> Result<T>) -> Result<T> {
        let start = self.input;
        Parser::read_all(self.file.cx, self.input.terminated()?, read)
            .map_err(|error| start.error(&error.diagnostics()[0].message))
    }
}
