//! The index of everything that units share, in dense tables by handle.

use std::array::from_fn;

use super::buffer::Buffer;
use super::entries::Sink;
use super::survey::Survey;
use crate::context::Id;

/// A table of the file. All but `Attrs` and `Types` hold string attributes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Table {
    Attrs,
    Types,
    Strings,
    /// The keys of `dense_resource` attributes.
    Resources,
    /// The names of registered ops.
    RegisteredOps,
    /// The names of other ops, which follow those in the file.
    UnregisteredOps,
}

pub const TABLES: usize = Table::UnregisteredOps as usize + 1;

/// The contents of each table, in the order in which they were found.
pub struct Numbering {
    lists: [Vec<Id>; TABLES],
    /// For each handle, one more than its place in the list, or 0.
    places: [Vec<u32>; TABLES],
}

impl Numbering {
    pub fn new(surveys: &[Survey]) -> Self {
        let extents = |table: usize| surveys.iter().map(move |survey| survey.extents[table]);
        let mut lists: [Vec<Id>; TABLES] =
            from_fn(|table| Vec::with_capacity(extents(table).map(|it| it.count).sum()));
        let mut places: [Vec<u32>; TABLES] =
            from_fn(|table| vec![0; extents(table).map(|it| it.bound).max().unwrap_or(0)]);
        for &(table, id) in surveys.iter().flat_map(|survey| &survey.found) {
            let (list, place) =
                (&mut lists[table as usize], &mut places[table as usize][id.index()]);
            if *place == 0 {
                list.push(id);
                *place = list.len() as u32;
            }
        }
        Self { lists, places }
    }

    pub fn list(&self, table: Table) -> &[Id] {
        &self.lists[table as usize]
    }

    /// The index in the file of something that a survey has found.
    pub fn index(&self, table: Table, id: Id) -> usize {
        let before =
            if table == Table::UnregisteredOps { self.list(Table::RegisteredOps).len() } else { 0 };
        before + self.places[table as usize][id.index()] as usize - 1
    }

    /// A sink that writes to `out`.
    pub fn writer<'w>(&'w self, out: &'w mut Buffer<'static>) -> Writer<'w> {
        Writer { numbering: self, out }
    }
}

/// The sink that writes.
pub struct Writer<'w> {
    numbering: &'w Numbering,
    out: &'w mut Buffer<'static>,
}

impl Sink for Writer<'_> {
    const WRITES: bool = true;

    fn index(&mut self, table: Table, id: Id) -> usize {
        self.numbering.index(table, id)
    }

    fn number(&mut self, number: u64) {
        self.out.number(number);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.out.bytes(bytes);
    }
}
