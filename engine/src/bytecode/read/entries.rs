//! The tables of attributes and of types, and following a reference into them.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::cursor::Cursor;
use super::file::File;
use crate::attributes::{Attr, AttrKind, Location, LocationKind};
use crate::builtin;
use crate::bytecode::format::AttrCode;
use crate::context::Id;
use crate::depth::{MAX_GROWTH, MAX_NESTING, recurse};
use crate::diagnostic::Result;
use crate::text::Parser;
use crate::types::Type;

/// One level of text can take two entries: a type, and the attribute that holds it.
const MAX_DEPTH: u32 = 2 * MAX_NESTING;

/// The attributes of a file, or its types.
pub struct Entries {
    /// The offset at which each entry ends, above a bit that is set unless it is text. The first
    /// is where they start.
    ends: Vec<u64>,
    /// For each entry that has been decoded, how deeply it nests above its id. Threads may decode
    /// one at the same time, and all use the first result.
    decoded: Vec<AtomicU64>,
    /// For each of those, its bytes with all that it refers to spelled out. They can double with
    /// each entry, and printing the last would never end.
    extents: Vec<AtomicUsize>,
}

impl Entries {
    /// Finds the attributes and the types in `data`. Their `sizes` come in groups by dialect.
    pub fn index(
        mut sizes: Cursor<'_>,
        mut data: Cursor<'_>,
        dialects: &[&[u8]],
    ) -> Result<[Self; 2]> {
        let (attrs, types) = (sizes.count()?, sizes.count()?);
        let mut table = |count: usize| {
            let mut ends = Vec::with_capacity(count + 1);
            ends.push((data.offset() as u64) << 1);
            while ends.len() <= count {
                let (dialect, group) = (*sizes.one_of(dialects, "dialect")?, sizes.count()?);
                if ends.len() + group > count + 1 {
                    return Err(sizes.error("there are more entries than were announced"));
                }
                let is_builtin = dialect == builtin::DIALECT.name.as_bytes();
                for _ in 0..group {
                    let (size, is_encoded) = sizes.flagged()?;
                    if is_encoded && !is_builtin {
                        let dialect = String::from_utf8_lossy(dialect);
                        return Err(data.error(format_args!(
                            "dialect '{dialect}' has an encoding of its own, which is not supported"
                        )));
                    }
                    data.take(size)?;
                    ends.push((data.offset() as u64) << 1 | u64::from(is_encoded));
                }
            }
            // Zeroed memory costs nothing where it stays untouched, as it does for most locations.
            let decoded = vec![0; count].into_iter().map(AtomicU64::new).collect();
            let extents = vec![0; count].into_iter().map(AtomicUsize::new).collect();
            Ok(Self { ends, decoded, extents })
        };
        let tables = [table(attrs)?, table(types)?];
        sizes.finish("the sizes of the entries").map(|()| tables)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.decoded.len()
    }

    /// An entry's bytes, and whether they are an encoding and not text.
    #[inline(always)]
    fn get<'a>(&self, file: &'a [u8], index: usize) -> (Cursor<'a>, bool) {
        let (start, end) = (self.ends[index], self.ends[index + 1]);
        (Cursor::new(file, (start >> 1) as usize, (end >> 1) as usize), end & 1 != 0)
    }
}

/// Which of the two tables an entry is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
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
    /// How deeply the entries that have been referred to nest.
    height: u32,
    /// The extent of the entry that is being decoded, so far.
    extent: usize,
    /// The index of the file name in the last position, and that name.
    source: Option<(usize, Attr)>,
}

impl<'a> Decoder<'a> {
    pub fn new(file: &'a File<'a>, input: Cursor<'a>) -> Self {
        Self { file, input, depth: 0, landmark: None, height: 0, extent: 0, source: None }
    }

    #[inline(always)]
    pub fn attr_index(&mut self) -> Result<usize> {
        self.input.index(self.file.attrs.len(), "attribute")
    }

    #[inline(always)]
    pub fn attr(&mut self) -> Result<Attr> {
        let index = self.attr_index()?;
        self.attr_at(index)
    }

    #[inline(always)]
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
        let string = *self.input.one_of(&self.file.strings, "string")?;
        self.extent = self.extent.saturating_add(string.len());
        Ok(string)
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

    #[inline]
    pub fn location(&mut self) -> Result<Location> {
        let index = self.attr_index()?;
        self.location_at(index)
    }

    /// A position in a file is decoded each time, since it fits a [`Location`] without interning.
    #[inline(always)]
    pub fn location_at(&mut self, index: usize) -> Result<Location> {
        let (cx, (mut entry, is_encoded)) =
            (self.file.cx, self.file.attrs.get(self.file.bytes, index));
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
    #[inline]
    pub fn list<T, List: FromIterator<T>>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<List> {
        (0..self.input.count()?).map(|_| item(self)).collect()
    }

    /// `value`, which is missing if what has just been read is not `what` it should be.
    #[inline]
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
    fn entry(&mut self, table: Table, index: usize) -> Result<Id> {
        let decoded = match self.table(table).decoded[index].load(Ordering::Acquire) {
            0 => self.decode(table, index)?,
            decoded => decoded,
        };
        self.height = self.height.max((decoded >> 32) as u32);
        if self.depth > 0 {
            let extent = self.table(table).extents[index].load(Ordering::Relaxed);
            self.extent = self.extent.saturating_add(extent);
        }
        Ok(Id::from_bits(decoded as u32).expect("a decoded entry has an id"))
    }

    #[inline(never)]
    fn decode(&self, table: Table, index: usize) -> Result<u64> {
        let (input, is_encoded) = self.table(table).get(self.file.bytes, index);
        let too_deep = || input.error(format_args!("nesting is deeper than {MAX_DEPTH} entries"));
        if self.landmark == Some((table, index)) {
            return Err(input.error("an attribute or type contains itself"));
        }
        if self.depth == MAX_DEPTH {
            return Err(too_deep());
        }
        let depth = self.depth + 1;
        let landmark = if depth.is_power_of_two() { Some((table, index)) } else { self.landmark };
        let extent = input.rest().len();
        let mut inner = Self { input, depth, landmark, height: 0, extent, ..*self };
        let id = recurse(depth, || match (table, is_encoded) {
            (Table::Attrs, true) => inner.builtin_attr().map(|attr| attr.0),
            (Table::Attrs, false) => inner.text(Parser::attr).map(|attr| attr.0),
            (Table::Types, true) => inner.builtin_type().map(|ty| ty.0),
            (Table::Types, false) => inner.text(Parser::ty).map(|ty| ty.0),
        })?;
        inner.input.finish("an attribute or type")?;
        if inner.height == MAX_DEPTH {
            return Err(too_deep());
        }
        if inner.extent.saturating_sub(self.file.bytes.len()) > MAX_GROWTH {
            return Err(input.error(format_args!(
                "an attribute or type expands to over {} MiB more than the file",
                MAX_GROWTH >> 20
            )));
        }
        self.table(table).extents[index].store(inner.extent, Ordering::Relaxed);
        let decoded = u64::from(inner.height + 1) << 32 | u64::from(id.bits());
        let slot = &self.table(table).decoded[index];
        let first = slot.compare_exchange(0, decoded, Ordering::AcqRel, Ordering::Acquire);
        Ok(first.err().unwrap_or(decoded))
    }

    fn text<T>(&mut self, read: fn(&mut Parser<'a>) -> Result<T>) -> Result<T> {
        let start = self.input;
        Parser::read_all(self.file.cx, self.input.terminated()?, read)
            .map_err(|error| start.error(&error.diagnostics()[0].message))
    }
}
