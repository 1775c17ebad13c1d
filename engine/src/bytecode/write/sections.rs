//! Putting the file together: its tables, and the encodings of the units.

use std::io;

use hashbrown::HashMap;

use super::buffer::{Buffer, Rows};
use super::entries;
use super::numbering::{Numbering, Table};
use super::ops::{Encoding, Own};
use super::units::{self, Unit};
use crate::attributes::{Attr, Resources};
use crate::builtin;
use crate::bytecode::format::{MAGIC, Section, since};
use crate::context::{Context, Id};
use crate::text::Printer;
use crate::types::Type;

const PRODUCER: &str = concat!("Tessir", env!("CARGO_PKG_VERSION"), "\0");

/// The index of the builtin dialect. All attributes and types are listed under it, since a reader
/// needs the dialect only of those that are not text.
pub const BUILTIN: usize = 0;

/// How many entries of a table make a task.
const ROWS_PER_TASK: usize = 4096;

/// The dialect of an op's name and the rest of it, which is empty if there is no dot between them.
pub fn split_op_name(cx: &Context, name: Id) -> [Attr; 2] {
    let name = Attr(name).as_bytes(cx).unwrap_or_default();
    let halves = match memchr::memchr(b'.', name).filter(|dot| dot + 1 < name.len()) {
        Some(dot) => [&name[..dot], &name[dot + 1..]],
        None => [name, &[]],
    };
    halves.map(|half| Attr::string(cx, half))
}

/// Writes the tables of a file.
pub struct Tables<'a> {
    pub cx: &'a Context,
    pub version: u32,
    pub numbering: &'a Numbering,
}

impl Tables<'_> {
    /// Writes the whole file. `end` is where the units' own entries end.
    pub fn write_file(
        &self,
        out: &mut dyn io::Write,
        units: &[Unit],
        encodings: Vec<Encoding>,
        end: Own,
        resources: &Resources,
    ) -> io::Result<()> {
        let (mut attrs, types) = (self.entries(Table::Attrs), self.entries(Table::Types));
        let (mut ops, mut properties) = (Buffer::default(), Buffer::default());
        properties.count(end.properties);
        let mut encodings = units.iter().zip(encodings).map(|(&unit, encoding)| {
            attrs.append(encoding.positions);
            properties.append(encoding.properties);
            (unit, encoding.ops)
        });
        ops.flagged(1, false);
        units::join(&mut ops, 1, &mut encodings, self.version);

        let (mut all, type_count) = (Rows::default(), self.numbering.list(Table::Types).len());
        all.sizes.count(end.attr);
        all.sizes.count(type_count);
        for (count, rows) in [(end.attr, attrs), (type_count, types)] {
            if count > 0 {
                all.sizes.count(BUILTIN);
                all.sizes.count(count);
                all.append(rows);
            }
        }

        let mut file = Buffer::default();
        file.bytes(MAGIC);
        file.number(self.version.into());
        file.bytes(PRODUCER.as_bytes());
        file.section(Section::Dialects, self.dialects());
        file.section(Section::EntrySizes, all.sizes);
        file.section(Section::Entries, all.data);
        file.section(Section::Ops, ops);
        self.resources(&mut file, resources);

        file.section(Section::Strings, self.strings());
        if self.version >= since::PROPERTIES {
            file.section(Section::Properties, properties);
        }
        file.write_to(out)
    }

    pub fn bytes(&self, string: Id) -> &[u8] {
        Attr(string).as_bytes(self.cx).expect("the table holds strings")
    }

    /// The rows that `add` makes of each stretch of `table`.
    fn rows(&self, table: Table, add: impl Fn(&mut Rows, &[Id]) + Sync) -> Vec<Rows> {
        let stretches = self.numbering.list(table).chunks(ROWS_PER_TASK).collect();
        self.cx.par_map_with(stretches, Rows::default, |scratch, ids| {
            add(scratch, ids);
            Rows { sizes: scratch.sizes.take_copy(), data: scratch.data.take_copy() }
        })
    }

    /// The attributes or the types.
    fn entries(&self, table: Table) -> Rows {
        let (cx, options, mut all) = (self.cx, Default::default(), Rows::default());
        let stretches = self.rows(table, |Rows { sizes, data }, ids| {
            let mut printer = Printer::without_aliases(cx, &options);
            for &id in ids {
                let (start, out) = (data.len(), &mut self.numbering.writer(data));
                let is_encoded = match table {
                    Table::Types => entries::ty(out, cx, Type(id)),
                    _ => entries::attr(out, cx, Attr(id)),
                };
                if !is_encoded {
                    data.bytes(printer.text_of(|printer| match table {
                        Table::Types => printer.ty(Type(id)),
                        _ => printer.attr(Attr(id)),
                    }));
                    data.byte(0);
                }
                sizes.flagged(data.len() - start, is_encoded);
            }
        });
        stretches.into_iter().for_each(|rows| all.append(rows));
        all
    }

    /// The lengths come last to first, and each counts a final zero.
    fn strings(&self) -> Buffer<'static> {
        let mut stretches = self.rows(Table::Strings, |Rows { sizes, data }, ids| {
            for &id in ids {
                data.bytes(self.bytes(id));
                data.byte(0);
            }
            ids.iter().rev().for_each(|&id| sizes.count(self.bytes(id).len() + 1));
        });
        let mut out = Buffer::default();
        out.count(self.numbering.list(Table::Strings).len());
        stretches.iter_mut().rev().for_each(|rows| out.append(std::mem::take(&mut rows.sizes)));
        stretches.into_iter().for_each(|rows| out.append(rows.data));
        out
    }

    /// The dialects, and then the op names in groups of one dialect.
    fn dialects(&self) -> Buffer<'static> {
        let (cx, version) = (self.cx, self.version);
        let name = |out: &mut Buffer<'_>, name: Attr, flag: bool, flagged_since: u32| {
            let index = self.numbering.index(Table::Strings, name.0);
            if version >= flagged_since { out.flagged(index, flag) } else { out.count(index) }
        };
        let of = |table| self.numbering.list(table).iter().map(move |&id| (table, id));
        let ops = of(Table::RegisteredOps).chain(of(Table::UnregisteredOps));
        let ops: Vec<_> = ops.map(|(table, id)| (split_op_name(cx, id), table)).collect();

        let mut dialects = vec![Attr::string(cx, builtin::DIALECT.name)];
        let mut indices: HashMap<_, _> = [(dialects[BUILTIN], BUILTIN)].into();
        let mut groups = Buffer::default();
        for group in ops.chunk_by(|([a, _], _), ([b, _], _)| a == b) {
            groups.count(*indices.entry(group[0].0[0]).or_insert_with_key(|&dialect| {
                dialects.push(dialect);
                dialects.len() - 1
            }));
            groups.count(group.len());
            for &([_, rest], table) in group {
                name(&mut groups, rest, table == Table::RegisteredOps, since::PROPERTIES);
            }
        }

        let mut out = Buffer::default();
        out.count(dialects.len());
        dialects.into_iter().for_each(|it| name(&mut out, it, false, since::DIALECT_VERSIONS));
        if version >= since::OP_NAME_COUNT {
            out.count(ops.len());
        }
        out.append(groups);
        out
    }
}
