//! Encoding the ops of a piece.

use super::buffer::{Buffer, Rows};
use super::entries::{self, Sink};
use super::headers::encode_properties;
use super::nodes::NodeTables;
use super::numbering::{Numbering, Table};
use super::survey::Survey;
use crate::attributes::{Location, LocationKind};
use crate::bytecode::format::{Section, has, since};
use crate::depth::recurse;
use crate::diagnostic::Result;
use crate::ir::{Arena, Block, Components, Entity, Ir, Op, Region, ValueRange};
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
    /// The places of the ops to come that have an order of uses.
    reordered: &'a [u32],
    next_position: usize,
    /// The place of each value among all those of the open regions, counted from 1.
    values: &'a mut NodeTables<u32>,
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
    values: &mut NodeTables<u32>,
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
    for op in survey.piece.ops(ir) {
        let (arena, index) = ir.locate(op);
        encoder.op(arena, index)?;
        if op.region_count(ir) > 0 && survey.piece.inner_ops.is_none() {
            encoder.regions(op, true)?;
        }
    }
    Ok(Encoding { ops: encoder.out, positions: encoder.positions, properties })
}

impl Encoder<'_> {
    /// Encodes the op at `index` of `arena`, up to its regions.
    fn op(&mut self, arena: &Arena, index: u32) -> Result {
        let (node, extras, place) = (&arena.nodes[index], arena.extras_of(index), self.next_op);
        let header = self.headers[self.survey.header_indices[place] as usize];
        self.next_op += 1;
        self.out.count(header.name);
        let (mark, mut parts) = (self.out.reserve(), 0);
        self.location(node.location);
        if let Some(index) = header.dictionary {
            parts |= has::DICTIONARY;
            self.out.count(index);
        }
        if let Some(index) = header.properties {
            parts |= has::PROPERTIES;
            self.out.count(index);
        }
        if let Some(ty) = node.ty {
            parts |= has::RESULTS;
            let (later, mut out) =
                (arena.later_results(index), self.numbering.writer(&mut self.out));
            out.count(1 + later.len());
            out.ty(ty);
            for &result in later {
                out.ty(arena.nodes[result].value_type());
            }
        }
        if node.operands.len > 0 {
            parts |= has::OPERANDS;
            self.out.number(node.operands.len.into());
            let places = self.values.of(arena);
            for edge in &arena.operands[node.operands] {
                let place = places[edge.target as usize];
                if !self.scope.contains(&place) {
                    return Err(arena
                        .op(index)
                        .error(self.ir, "uses a value that is out of reach"));
                }
                self.out.number((place - self.scope.start).into());
            }
        }
        if extras.successors.len > 0 {
            parts |= has::SUCCESSORS;
            self.successors(arena.op(index))?;
        }
        if self.reordered.first() == Some(&(place as u32)) {
            self.reordered = &self.reordered[1..];
            if self.use_orders(arena.op(index).results(self.ir)) {
                parts |= has::USE_ORDERS;
            }
        }
        if extras.regions.len > 0 {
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
        length.into_iter().for_each(|mark| self.out.fill_with_length(mark));
        Ok(())
    }

    fn region(&mut self, region: Region) -> Result {
        let (ir, arena, first_value) = (self.ir, self.ir.locate(region).0, self.scope.end);
        let mut sizes = smallvec::SmallVec::<[usize; 8]>::new();
        for block in region.blocks(ir) {
            self.blocks.insert(block, sizes.len() as u32);
            sizes.push(self.number(arena, block));
        }
        self.out.count(sizes.len());
        if !sizes.is_empty() {
            self.out.number((self.scope.end - first_value).into());
        }
        for (block, size) in region.blocks(ir).zip(sizes) {
            self.out.flagged(size, !block.arguments(ir).is_empty());
            self.arguments(block.arguments(ir));
            for (index, node) in arena.nodes_in(block) {
                let (arena, index) = node.guest().map_or((arena, index), |guest| ir.locate(guest));
                self.op(arena, index)?;
                if arena.extras_of(index).regions.len > 0 {
                    self.regions(arena.op(index), arena.nodes[index].def.has(Flags::ISOLATED))?;
                }
            }
        }
        Ok(())
    }

    /// Gives a place to each value that `block` defines, and counts its ops.
    fn number(&mut self, arena: &Arena, block: Block) -> usize {
        let (places, mut next, mut ops) = (self.values.of(arena), self.scope.end, 0);
        let mut define = |value: u32| {
            places[value as usize] = next;
            next += 1;
        };
        block.arguments(self.ir).for_each(|argument| define(argument.handle().index()));
        for (index, node) in arena.nodes_in(block) {
            ops += 1;
            if node.ty.is_some() {
                define(index);
            }
            if node.has_extras() {
                arena.later_results(index).iter().for_each(|&result| define(result));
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
