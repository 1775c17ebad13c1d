//! Encoding the ops of a unit.

use super::buffer::{Buffer, Rows};
use super::entries::{self, Sink};
use super::headers::encode_properties;
use super::numbering::{Numbering, Table};
use super::survey::Survey;
use crate::attributes::{Location, LocationKind};
use crate::bytecode::format::{Section, has, since};
use crate::depth::recurse;
use crate::diagnostic::Result;
use crate::ir::{
    Block, Components, Entry, Ir, Op, OpData, Region, SlotTables, ValueData, ValueRange,
};
use crate::ops::Flags;

/// Room for most ops and positions, so that buffers seldom grow.
const OP_BYTES: usize = 16;
const POSITION_BYTES: usize = 7;

/// Indices of the entries that each unit makes for itself.
#[derive(Clone, Copy)]
pub struct Own {
    /// Among the attributes: positions in a file.
    pub attr: usize,
    pub properties: usize,
}

impl Own {
    /// The first indices, in a file that has this many other attributes.
    pub fn after(attrs: usize) -> Self {
        Self { attr: attrs, properties: 0 }
    }

    /// Steps over the entries of one unit.
    pub fn add(&mut self, survey: &Survey) {
        self.attr += survey.positions;
        self.properties +=
            survey.headers.list.iter().filter(|it| !it.properties.is_empty()).count();
    }
}

/// A unit's part of each section.
pub struct Encoding {
    pub ops: Buffer<'static>,
    pub positions: Rows,
    pub properties: Buffer<'static>,
}

/// A header, as indices.
#[derive(Clone, Copy)]
struct Header {
    name: usize,
    dictionary: Option<usize>,
    properties: Option<usize>,
}

struct Encoder<'a> {
    ir: &'a Ir,
    version: u32,
    numbering: &'a Numbering,
    survey: &'a Survey,
    headers: Vec<Header>,
    /// The place of the next op in the unit.
    next_op: usize,
    /// The places of the ops to come that have an order of uses.
    reordered: &'a [u32],
    next_position: usize,
    /// The place of each value among all those of the open regions, counted from 1.
    values: &'a mut SlotTables<u32>,
    /// The places of the nearest isolated op's first value, and of the next region's.
    scope: std::ops::Range<u32>,
    /// The place of each block in its region.
    blocks: Components<Block, u32>,
    depth: u32,
    out: Buffer<'static>,
    positions: Rows,
}

/// Encodes a unit, whose own entries start at `first`.
pub fn encode(
    ir: &Ir,
    version: u32,
    numbering: &Numbering,
    survey: &Survey,
    first: Own,
    values: &mut SlotTables<u32>,
) -> Result<Encoding> {
    let (mut properties, mut indices) = (Buffer::default(), first.properties..);
    let headers = survey.headers.list.iter().map(|header| Header {
        name: numbering.index(header.table, header.name.0),
        dictionary: header.dictionary.map(|attr| numbering.index(Table::Attrs, attr.0)),
        properties: (!header.properties.is_empty()).then(|| {
            let (length, own) = (properties.reserve(), header.properties.clone());
            let out = &mut numbering.writer(&mut properties);
            encode_properties(out, ir, &survey.headers.properties[own]);
            properties.fill_with_length(length);
            indices.next().expect("indices do not run out")
        }),
    });
    let mut encoder = Encoder {
        ir,
        version,
        numbering,
        survey,
        headers: headers.collect(),
        next_op: 0,
        next_position: first.attr,
        reordered: &survey.use_orders.ops,
        values,
        scope: 1..1,
        blocks: Components::new(),
        depth: 0,
        out: Buffer::with_capacity(survey.header_indices.len() * OP_BYTES),
        positions: Rows {
            sizes: Buffer::with_capacity(survey.positions),
            data: Buffer::with_capacity(survey.positions * POSITION_BYTES),
        },
    };
    for op in survey.unit.ops(ir) {
        encoder.op(op.data(ir))?;
        if op.region_count(ir) > 0 && survey.unit.inner_ops.is_none() {
            encoder.regions(op, true)?;
        }
    }
    Ok(Encoding { ops: encoder.out, positions: encoder.positions, properties })
}

impl Encoder<'_> {
    /// Encodes an op up to its regions.
    fn op(&mut self, op: OpData<'_>) -> Result {
        let place = self.next_op;
        let header = self.headers[self.survey.header_indices[place] as usize];
        self.next_op += 1;
        self.out.count(header.name);
        let (mark, mut parts) = (self.out.reserve(), 0);
        self.location(op.location());
        if let Some(index) = header.dictionary {
            parts |= has::DICTIONARY;
            self.out.count(index);
        }
        if let Some(index) = header.properties {
            parts |= has::PROPERTIES;
            self.out.count(index);
        }
        if let Some(ty) = op.result_type() {
            parts |= has::RESULTS;
            let (later, mut out) = (op.later_results(), self.numbering.writer(&mut self.out));
            out.count(1 + later.len());
            out.ty(ty);
            for result in later {
                out.ty(result.ty());
            }
        }
        if op.operands().len() > 0 {
            parts |= has::OPERANDS;
            self.out.count(op.operands().len());
            let places = self.values.get_mut(op.arena());
            for operand in op.operands() {
                let place = places[operand.slot() as usize];
                if !self.scope.contains(&place) {
                    return Err(op.op().error(self.ir, "uses a value that is out of reach"));
                }
                self.out.number((place - self.scope.start).into());
            }
        }
        if op.successors().len() > 0 {
            parts |= has::SUCCESSORS;
            self.successors(op.op())?;
        }
        if self.reordered.first() == Some(&(place as u32)) {
            self.reordered = &self.reordered[1..];
            if self.use_orders(op.op().results(self.ir)) {
                parts |= has::USE_ORDERS;
            }
        }
        if op.has_regions() {
            parts |= has::REGIONS;
        }
        self.out.fill(mark, parts);
        Ok(())
    }

    fn location(&mut self, location: Location) {
        let LocationKind::File { file, line, column } = location.kind(self.ir) else {
            return self.numbering.writer(&mut self.out).attr(location.anchor());
        };
        let Rows { sizes, data } = &mut self.positions;
        let start = data.len();
        entries::position(&mut self.numbering.writer(data), file, line, column);
        sizes.flagged(data.len() - start, true);
        self.out.count(self.next_position);
        self.next_position += 1;
    }

    fn successors(&mut self, op: Op) -> Result {
        self.out.count(op.successor_count(self.ir));
        for block in op.successors(self.ir) {
            let foreign = || op.error(self.ir, "branches to a block of another region");
            self.out.number((*self.blocks.get(block).ok_or_else(foreign)?).into());
        }
        Ok(())
    }

    /// Encodes the orders of the uses of `values`, and says whether any needs one.
    fn use_orders(&mut self, values: ValueRange<'_>) -> bool {
        self.version >= since::USE_ORDERS && self.survey.use_orders.encode(&mut self.out, values)
    }

    #[inline(never)]
    fn regions(&mut self, op: Op, is_isolated: bool) -> Result {
        self.out.flagged(op.region_count(self.ir), is_isolated);
        let length = (is_isolated && self.version >= since::BODY_SECTIONS).then(|| {
            self.out.byte(Section::Ops as u8);
            self.out.reserve()
        });
        let outer = self.scope.clone();
        self.depth += 1;
        for region in op.regions(self.ir) {
            self.scope = if is_isolated { outer.end } else { outer.start }..outer.end;
            recurse(self.depth, || self.region(region))?;
        }
        self.depth -= 1;
        self.scope = outer;
        if let Some(mark) = length {
            self.out.fill_with_length(mark);
        }
        Ok(())
    }

    fn region(&mut self, region: Region) -> Result {
        let (ir, first_value) = (self.ir, self.scope.end);
        let mut sizes = smallvec::SmallVec::<[usize; 8]>::new();
        for block in region.blocks(ir) {
            self.blocks.insert(block, sizes.len() as u32);
            sizes.push(self.number(block));
        }
        self.out.count(sizes.len());
        if !sizes.is_empty() {
            self.out.number((self.scope.end - first_value).into());
        }
        for (block, size) in region.blocks(ir).zip(sizes) {
            self.out.flagged(size, !block.arguments(ir).is_empty());
            self.arguments(block.arguments(ir));
            for entry in block.entries(ir) {
                let op = entry.data(ir);
                self.op(op)?;
                if op.has_regions() {
                    self.regions(op.op(), op.def().has(Flags::ISOLATED))?;
                }
            }
        }
        Ok(())
    }

    /// Gives a place to each value that `block` defines, and counts its ops.
    fn number(&mut self, block: Block) -> usize {
        let (places, mut next, mut ops) =
            (self.values.get_mut(self.ir.locate(block).0), self.scope.end, 0);
        let mut define = |value: ValueData<'_>| {
            places[value.slot() as usize] = next;
            next += 1;
        };
        block.argument_data(self.ir).for_each(&mut define);
        for entry in block.entries(self.ir) {
            ops += 1;
            if let Entry::Op(op) = entry {
                op.first_result().into_iter().chain(op.later_results()).for_each(&mut define);
            }
        }
        self.scope.end = next;
        ops
    }

    fn arguments(&mut self, arguments: ValueRange<'_>) {
        if arguments.is_empty() {
            return;
        }
        self.out.count(arguments.len());
        for argument in arguments.clone() {
            let (ty, location) = (argument.ty(self.ir), argument.location(self.ir));
            let index = self.numbering.index(Table::Types, ty.0);
            let is_optional = self.version >= since::OPTIONAL_LOCATIONS;
            let is_written = !is_optional || location != Location::UNKNOWN;
            if is_optional {
                self.out.flagged(index, is_written)
            } else {
                self.out.count(index)
            }
            if is_written {
                self.location(location);
            }
        }
        if self.version >= since::USE_ORDERS {
            let mark = self.out.reserve();
            if self.use_orders(arguments) {
                self.out.fill(mark, has::USE_ORDERS);
            }
        }
    }
}
