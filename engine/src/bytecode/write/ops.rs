//! Encoding the ops of a piece.

use super::buffer::{Buffer, Rows};
use super::entries::{self, Sink};
use super::headers::encode_properties;
use super::numbering::{Numbering, Table};
use super::survey::Survey;
use super::use_orders;
use crate::attributes::{Location, LocationKind};
use crate::bytecode::format::{Section, has, since};
use crate::depth::recurse;
use crate::diagnostic::Result;
use crate::ir::{Block, Components, Ir, Op, Region, Value, ValueRange};
use crate::ops::Flags;

/// Room for most ops and positions, so that buffers seldom grow.
const OP_BYTES: usize = 16;
const POSITION_BYTES: usize = 7;

/// Indices of the entries that each piece makes for itself.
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

    /// Steps over the entries of one piece.
    pub fn add(&mut self, survey: &Survey) {
        self.attr += survey.positions;
        self.properties +=
            survey.headers.list.iter().filter(|it| !it.properties.is_empty()).count();
    }
}

/// A piece's part of each section.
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
    /// The place of the next op in the piece.
    next_op: usize,
    next_position: usize,
    /// The place of each value among all those of the open regions.
    values: Components<Value, u32>,
    /// The places of the nearest isolated op's first value, and of the next region's.
    scope: std::ops::Range<u32>,
    /// The place of each block in its region.
    blocks: Components<Block, u32>,
    depth: u32,
    out: Buffer<'static>,
    positions: Rows,
}

/// Encodes a piece, whose own entries start at `first`.
pub fn encode(
    ir: &Ir,
    version: u32,
    numbering: &Numbering,
    survey: &Survey,
    first: Own,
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
        values: Components::new(),
        scope: 0..0,
        blocks: Components::new(),
        depth: 0,
        out: Buffer::with_capacity(survey.header_indices.len() * OP_BYTES),
        positions: Rows {
            sizes: Buffer::with_capacity(survey.positions),
            data: Buffer::with_capacity(survey.positions * POSITION_BYTES),
        },
    };
    for op in survey.piece.ops(ir) {
        encoder.op(op)?;
        if op.region_count(ir) > 0 && survey.piece.inner_ops.is_none() {
            encoder.regions(op, true)?;
        }
    }
    Ok(Encoding { ops: encoder.out, positions: encoder.positions, properties })
}

impl Encoder<'_> {
    /// Encodes an op up to its regions.
    #[inline(always)]
    fn op(&mut self, op: Op) -> Result {
        let (ir, header) =
            (self.ir, self.headers[self.survey.header_indices[self.next_op] as usize]);
        let (results, operands) = (op.results(ir), op.operands(ir));
        self.next_op += 1;
        self.out.count(header.name);
        let (mark, mut parts) = (self.out.reserve(), 0);
        self.location(op.location(ir));
        if let Some(index) = header.dictionary {
            parts |= has::DICTIONARY;
            self.out.count(index);
        }
        if let Some(index) = header.properties {
            parts |= has::PROPERTIES;
            self.out.count(index);
        }
        if !results.is_empty() {
            parts |= has::RESULTS;
            self.out.count(results.len());
            results.types().for_each(|ty| self.numbering.writer(&mut self.out).ty(ty));
        }
        if !operands.is_empty() {
            parts |= has::OPERANDS;
            self.out.count(operands.len());
            for operand in operands {
                let place = self.values.get(operand).filter(|place| self.scope.contains(place));
                let place =
                    place.ok_or_else(|| op.error(ir, "uses a value that is out of reach"))?;
                self.out.number((place - self.scope.start).into());
            }
        }
        if op.successor_count(ir) > 0 {
            parts |= has::SUCCESSORS;
            self.successors(op)?;
        }
        if self.use_orders(results) {
            parts |= has::USE_ORDERS;
        }
        if op.region_count(ir) > 0 {
            parts |= has::REGIONS;
        }
        self.out.fill(mark, parts);
        Ok(())
    }

    #[inline(always)]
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
    #[inline(always)]
    fn use_orders(&mut self, values: ValueRange<'_>) -> bool {
        self.version >= since::USE_ORDERS
            && use_orders::encode(&mut self.out, self.ir, &self.survey.places, values)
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
        length.into_iter().for_each(|mark| self.out.fill_with_length(mark));
        Ok(())
    }

    fn region(&mut self, region: Region) -> Result {
        let (ir, first_value) = (self.ir, self.scope.end);
        let mut sizes = smallvec::SmallVec::<[usize; 8]>::new();
        for block in region.blocks(ir) {
            self.blocks.insert(block, sizes.len() as u32);
            self.number(block.arguments(ir));
            sizes.push(block.ops(ir).map(|op| self.number(op.results(ir))).count());
        }
        self.out.count(sizes.len());
        if !sizes.is_empty() {
            self.out.number((self.scope.end - first_value).into());
        }
        for (block, size) in region.blocks(ir).zip(sizes) {
            self.out.flagged(size, !block.arguments(ir).is_empty());
            self.arguments(block.arguments(ir));
            for op in block.ops(ir) {
                self.op(op)?;
                if op.region_count(ir) > 0 {
                    self.regions(op, op.has(ir, Flags::ISOLATED))?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, values: ValueRange<'_>) {
        for value in values {
            self.values.insert(value, self.scope.end);
            self.scope.end += 1;
        }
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
