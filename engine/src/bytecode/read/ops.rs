//! Reading ops, regions and blocks.
//!
//! A region says how many values it defines. They are numbered after all those of the regions around
//! it, from the nearest isolated op on, so the values in scope are a stack.

use super::cursor::Cursor;
use super::entries::Decoder;
use super::file::{File, Kind};
use super::use_orders::UseOrder;
use crate::attributes::Location;
use crate::bytecode::format::{Section, has, since};
use crate::depth::{MAX_NESTING, MAX_REGION_DEPTH, recurse};
use crate::diagnostic::Result;
use crate::ir::{Block, Ir, Op, OpState, Region, Slot};
use crate::ops::{Flags, OpKind, Unregistered};
use crate::types::Type;

/// Reads ops into the first arena of an IR.
pub struct OpReader<'a> {
    pub decoder: Decoder<'a>,
    pub ir: &'a mut Ir,
    /// The values of the open regions. One that is used before its definition has a stand-in, and
    /// until then is 0.
    pub values: Vec<Slot>,
    /// The blocks of the open regions.
    blocks: Vec<Block>,
    scope: Scope,
    /// The orders that wait for the end of their value's region, when it has all its uses.
    pub use_orders: Vec<UseOrder<'a>>,
    /// How many more values and blocks the input has room for, at a byte each.
    budget: usize,
    /// How many regions are open.
    pub depth: u32,
    /// Whether this reader can hand ops to others.
    pub has_body_sections: bool,
    /// The op being read, and its operands.
    state: OpState,
    operands: Vec<Slot>,
}

/// Where the innermost region is on the reader's stacks.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// The value that has the number 0.
    first_value: usize,
    next_value: usize,
    first_block: usize,
}

/// What every op starts with.
pub struct Head<'a> {
    pub kind: &'a Kind,
    /// The op's [parts](has).
    pub parts: u8,
    location: usize,
    dictionary: Option<usize>,
    properties: Option<usize>,
}

impl<'a> Head<'a> {
    #[inline(always)]
    pub fn read(file: &'a File<'a>, input: &mut Cursor<'a>) -> Result<Self> {
        let (kind, parts) = (input.one_of(&file.kinds, "op name")?, input.byte()?);
        let mut attr = || input.index(file.attrs.len(), "attribute");
        let location = attr()?;
        let dictionary = if parts & has::DICTIONARY != 0 { Some(attr()?) } else { None };
        let properties = match parts & has::PROPERTIES != 0 {
            true => Some(*input.one_of(&file.properties, "set of properties")?),
            false => None,
        };
        Ok(Self { kind, parts, location, dictionary, properties })
    }
}

impl<'a> OpReader<'a> {
    pub fn new(file: &'a File<'a>, ir: &'a mut Ir, input: Cursor<'a>) -> Self {
        Self {
            decoder: Decoder::new(file, input),
            ir,
            values: Vec::new(),
            blocks: Vec::new(),
            scope: Scope::default(),
            use_orders: Vec::new(),
            budget: input.rest().len(),
            depth: 0,
            has_body_sections: false,
            state: OpState::new(Unregistered::def(), Location::UNKNOWN),
            operands: Vec::new(),
        }
    }

    /// Reads the file's outermost ops into `block`.
    pub fn top_level(mut self, block: Block) -> Result {
        self.has_body_sections = self.decoder.file.version >= since::BODY_SECTIONS;
        self.block(block, self.has_body_sections)?;
        self.decoder.input.finish("the ops")
    }

    /// Reads `count` ops into `block`.
    pub fn ops(&mut self, block: Block, count: usize) -> Result {
        let block = self.ir.home().slot_of(block);
        (0..count).try_for_each(|_| self.op(block))
    }

    #[inline(always)]
    fn op(&mut self, block: Slot) -> Result {
        let Self { decoder, state, .. } = self;
        let Head { kind, parts, location, dictionary, properties } =
            Head::read(decoder.file, &mut decoder.input)?;
        state.reset(kind.def, decoder.location_at(location)?);
        if kind.name.is_some() {
            state.store(Unregistered::NAME, kind.name);
        }
        if let Some(offset) = properties {
            decoder.set_properties(offset, kind, state)?;
        }
        if let Some(index) = dictionary {
            decoder.set_dictionary(index, state)?;
        }
        if parts & has::RESULTS != 0 {
            for _ in 0..decoder.input.count()? {
                state.result_types.push(decoder.ty()?);
            }
        }
        self.operands.clear();
        if parts & has::OPERANDS != 0 {
            self.operands()?;
        }
        if parts & has::SUCCESSORS != 0 {
            self.successors()?;
        }
        let (state, operands, arena) = (&self.state, &self.operands, self.ir.home_mut());
        let slot =
            arena.append_plain_op(block, state.head(), state.location, operands.iter().copied());
        if state.has_extras() {
            arena.add_extras(slot, state, &state.successors);
        }
        let (op, results) = (arena.op(slot), state.result_types.len());
        for position in 0..results {
            let later = || op.result(self.ir, position).data(self.ir).slot();
            self.define(if position == 0 { slot } else { later() })?;
        }
        if parts & has::USE_ORDERS != 0 {
            self.note_use_orders(self.scope.next_value - results..self.scope.next_value)?;
        }
        if parts & has::REGIONS != 0 { self.regions(op) } else { Ok(()) }
    }

    #[inline(always)]
    fn operands(&mut self) -> Result {
        let (input, values) = (&mut self.decoder.input, &mut self.values[self.scope.first_value..]);
        for _ in 0..input.count()? {
            let value = &mut values[input.index(values.len(), "value")?];
            if *value == 0 {
                *value = self.ir.home_mut().add_stand_in(Type::NONE);
            }
            self.operands.push(*value);
        }
        Ok(())
    }

    fn successors(&mut self) -> Result {
        let (input, blocks) = (&mut self.decoder.input, &self.blocks[self.scope.first_block..]);
        if !self.state.def.has(Flags::TERMINATOR | Flags::UNREGISTERED) {
            return Err(input.error("successors in non-terminator"));
        }
        for _ in 0..input.count()? {
            self.state.successors.push(*input.one_of(blocks, "block")?);
        }
        Ok(())
    }

    /// Gives `value` the next number of the innermost region.
    #[inline(always)]
    fn define(&mut self, value: Slot) -> Result {
        let Some(slot) = self.values.get_mut(self.scope.next_value) else {
            return Err(self.decoder.input.error("a region has more values than it announced"));
        };
        self.scope.next_value += 1;
        if let stand_in @ 1.. = std::mem::replace(slot, value) {
            self.take_over_uses(self.ir.home().value(stand_in), self.ir.home().value(value));
        }
        Ok(())
    }

    #[inline(never)]
    fn regions(&mut self, op: Op) -> Result {
        let (count, is_isolated) = self.decoder.input.flagged()?;
        let mut after = None;
        if is_isolated && self.decoder.file.version >= since::BODY_SECTIONS {
            let body = self.decoder.input.section_of(Section::Ops)?;
            after = Some(std::mem::replace(&mut self.decoder.input, body));
        }
        let outer = self.scope;
        let first_value = if is_isolated { self.values.len() } else { outer.first_value };
        let has_guests = self.has_body_sections && op.has(self.ir, Flags::SYMBOL_TABLE);
        for _ in 0..self.decoder.input.backed(count)? {
            let (next_value, first_block) = (self.values.len(), self.blocks.len());
            self.scope = Scope { first_value, next_value, first_block };
            let region = self.ir.append_region(op);
            self.depth += 1;
            recurse(self.depth, || self.region(region, has_guests))?;
            self.depth -= 1;
            self.values.truncate(next_value);
            self.blocks.truncate(first_block);
        }
        self.scope = outer;
        let leave = |after| std::mem::replace(&mut self.decoder.input, after).finish("a region");
        after.map_or(Ok(()), leave)
    }

    fn region(&mut self, region: Region, has_guests: bool) -> Result {
        let input = &mut self.decoder.input;
        let blocks @ 1.. = input.count()? else { return Ok(()) };
        if self.depth > MAX_REGION_DEPTH {
            return Err(input.error(format_args!("nesting is deeper than {MAX_NESTING} levels")));
        }
        let values = input.count()?;
        let too_many = || input.error("more values and blocks are announced than there are bytes");
        self.budget = self.budget.checked_sub(blocks + values).ok_or_else(too_many)?;
        self.values.resize(self.values.len() + values, 0);
        self.blocks.extend((0..blocks).map(|_| self.ir.append_block(region)));

        let outer_orders = self.use_orders.len();
        for position in self.scope.first_block..self.blocks.len() {
            self.block(self.blocks[position], has_guests)?;
        }
        if self.scope.next_value < self.values.len() {
            return Err(self.decoder.input.error("a region has fewer values than it announced"));
        }
        self.apply_use_orders(outer_orders)
    }

    fn block(&mut self, block: Block, has_guests: bool) -> Result {
        let (count, has_arguments) = self.decoder.input.flagged()?;
        if has_arguments {
            self.arguments(block)?;
        }
        let count = self.decoder.input.backed(count)?;
        if has_guests { self.ops_and_guests(block, count) } else { self.ops(block, count) }
    }

    fn arguments(&mut self, block: Block) -> Result {
        let (version, first) = (self.decoder.file.version, self.scope.next_value);
        for _ in 0..self.decoder.input.count()? {
            let (ty, has_location) = match version >= since::OPTIONAL_LOCATIONS {
                true => self.decoder.input.flagged()?,
                false => (self.decoder.input.number()?, true),
            };
            let ty = self.decoder.type_at(ty)?;
            let location = if has_location { self.decoder.location()? } else { Location::UNKNOWN };
            let argument = self.ir.add_argument(block, ty, location);
            self.define(argument.data(self.ir).slot())?;
        }
        if version >= since::USE_ORDERS && self.decoder.input.byte()? != 0 {
            self.note_use_orders(first..self.scope.next_value)?;
        }
        Ok(())
    }
}
