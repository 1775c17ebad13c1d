//! Finding what a unit refers to.

use super::entries::{self, Sink, location_attr};
use super::headers::{HeaderFinder, Headers, encode_properties};
use super::numbering::{TABLES, Table};
use super::sections::split_op_name;
use super::units::Unit;
use super::use_orders::{OrderFinder, UseOrders};
use crate::attributes::{Attr, Element, Location, LocationKind};
use crate::bytecode::format::since;
use crate::context::{Context, Id};
use crate::diagnostic::Result;
use crate::ir::{Module, Op};
use crate::types::Type;

/// What there is in a unit.
pub struct Survey {
    pub unit: Unit,
    /// What it refers to, at any depth, less some of what earlier units do.
    pub found: Vec<(Table, Id)>,
    pub extents: [Extent; TABLES],
    pub headers: Headers,
    /// The header of each op, in the order of the text.
    pub header_indices: Vec<u32>,
    pub use_orders: UseOrders,
    /// How many of its locations are positions in a file. Each gets an entry of its own, so that
    /// none is ever looked up.
    pub positions: usize,
}

/// How much of what has been found is in one table.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub count: usize,
    /// The index of each handle is below this.
    pub bound: usize,
}

/// Surveys some of the units, in their order.
pub struct Surveyor<'a> {
    module: &'a Module,
    version: u32,
    headers: HeaderFinder<'a>,
    use_orders: OrderFinder,
    notes: Notes,
}

/// The sink that notes references.
#[derive(Default)]
struct Notes {
    /// For each handle, a bit for each table that it has been found for. What an earlier unit has
    /// found is numbered there, so it makes no difference whether a later one leaves it out.
    seen: Vec<u8>,
    found: Vec<(Table, Id)>,
}

impl Sink for Notes {
    const WRITES: bool = false;

    fn index(&mut self, table: Table, id: Id) -> usize {
        if self.seen.get(id.index()).is_none_or(|tables| tables & 1 << table as u8 == 0) {
            self.add(table, id);
        }
        0
    }

    fn number(&mut self, _: u64) {}

    fn bytes(&mut self, _: &[u8]) {}
}

impl Notes {
    #[inline(never)]
    fn add(&mut self, table: Table, id: Id) {
        if self.seen.len() <= id.index() {
            self.seen.resize((id.index() + 1).next_power_of_two(), 0);
        }
        self.seen[id.index()] |= 1 << table as u8;
        self.found.push((table, id));
    }

    fn text(&mut self, cx: &Context, text: impl AsRef<[u8]>) {
        self.string(Attr::string(cx, text));
    }
}

impl<'a> Surveyor<'a> {
    pub fn new(module: &'a Module, version: u32) -> Self {
        let mut notes = Notes::default();
        notes.text(module, crate::builtin::DIALECT.name);
        super::resources::external_strings(&module.resources).for_each(|it| notes.text(module, it));
        let (headers, use_orders) = (HeaderFinder::new(module, version), OrderFinder::default());
        Self { module, version, headers, use_orders, notes }
    }

    pub fn survey(&mut self, unit: Unit) -> Result<Survey> {
        let ir = self.module;
        let (found, extents, headers, header_indices, use_orders, positions) = Default::default();
        let mut survey =
            Survey { unit, found, extents, headers, header_indices, use_orders, positions };
        let visited = unit.ops(ir).try_for_each(|op| self.tree(op, &mut survey));
        (survey.headers, survey.use_orders) = (self.headers.take(), self.use_orders.take(ir));
        visited?;
        for header in &survey.headers.list {
            self.notes.reference(header.table, header.name.0);
            if let Some(dictionary) = header.dictionary {
                self.notes.attr(dictionary);
            }
        }
        encode_properties(&mut self.notes, ir, &survey.headers.properties);
        let mut next = 0;
        while let Some(&(table, id)) = self.notes.found.get(next) {
            self.follow(table, id);
            let Extent { count, bound } = &mut survey.extents[table as usize];
            (*count, *bound) = (*count + 1, (id.index() + 1).max(*bound));
            next += 1;
        }
        Ok(Survey { found: std::mem::take(&mut self.notes.found), ..survey })
    }

    /// Visits `root`, and the ops in it if they belong to the unit.
    fn tree(&mut self, root: Op, survey: &mut Survey) -> Result {
        self.op(root, survey)?;
        if survey.unit.inner_ops.is_none() {
            for op in root.walk(self.module) {
                self.op(op, survey)?;
            }
        }
        Ok(())
    }

    fn op(&mut self, op: Op, survey: &mut Survey) -> Result {
        let data = op.data(self.module);
        self.use_orders.visit(data, survey.header_indices.len() as u32);
        survey.header_indices.push(self.headers.index(data)?);
        self.location(data.location(), survey);
        if let Some(ty) = data.result_type() {
            self.notes.ty(ty);
        }
        for result in data.later_results() {
            self.notes.ty(result.ty());
        }
        if data.has_regions() {
            self.arguments(op, survey);
        }
        Ok(())
    }

    fn arguments(&mut self, op: Op, survey: &mut Survey) {
        let ir = self.module;
        for block in op.regions(ir).flat_map(|region| region.blocks(ir)) {
            for argument in block.arguments(ir) {
                self.notes.ty(argument.ty(ir));
                let location = argument.location(ir);
                if location != Location::UNKNOWN || self.version < since::OPTIONAL_LOCATIONS {
                    self.location(location, survey);
                }
            }
        }
    }

    fn location(&mut self, location: Location, survey: &mut Survey) {
        match location.kind(self.module) {
            LocationKind::File { file, .. } => {
                survey.positions += 1;
                self.notes.attr(file);
            }
            _ => self.notes.attr(location.anchor()),
        }
    }

    /// Notes what an entry of `table` refers to.
    fn follow(&mut self, table: Table, id: Id) {
        let (cx, notes) = (self.module.context(), &mut self.notes);
        // All that text can refer to in the file is a resource, which is found among its parts.
        let has_blobs = !self.module.resources.blobs.is_empty();
        let part = |notes: &mut Notes, part| match part {
            Element::Type(ty) => notes.ty(ty),
            Element::Attr(attr) => notes.attr(attr),
            Element::Location(location) => notes.attr(location_attr(cx, location)),
        };
        match table {
            Table::Attrs if !entries::attr(notes, cx, Attr(id)) && has_blobs => {
                Attr(id).kind(cx).for_each_child(|child| part(notes, child))
            }
            Table::Types if !entries::ty(notes, cx, Type(id)) && has_blobs => {
                Type(id).kind(cx).for_each_child(|child| part(notes, child))
            }
            Table::Attrs | Table::Types | Table::Strings => {}
            Table::Resources => notes.string(Attr(id)),
            Table::RegisteredOps | Table::UnregisteredOps => {
                split_op_name(cx, id).into_iter().for_each(|half| notes.string(half))
            }
        }
    }
}
