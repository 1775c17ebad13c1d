//! One arena: the columns that hold its entities' data.
//!
//! Order is kept apart from data, and rare data apart from common data. Every `u32` here is an
//! index into a table or pool of the same arena, with 0 for "none".

use super::entities::{Handle, Record, Table, put, salted_tag};
use super::pool::{Edge, Pool, Span, Used};
use super::{Block, Entity, Op, OpState, Region, Value};
use crate::attributes::{Attr, Location};
use crate::ops::{OpDef, STUB};
use crate::types::Type;

/// What nearly every look at an op needs.
#[derive(Clone)]
pub(crate) struct OpRecord {
    pub def: &'static OpDef,
    pub tag: u32,
    pub operands: Span,
    /// The first result.
    pub result: u32,
    /// The first declared attribute.
    pub attr: Option<Attr>,
    pub extras: u32,
}

/// What most ops have none of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras {
    /// All results, if there are several.
    pub results: Span,
    /// The declared attributes after the first, up to the last that is set.
    pub attrs: Span,
    pub dictionary: Option<Attr>,
    pub regions: Span,
    pub successors: Span,
}

/// An op's place in its block, or a block's in its region.
#[derive(Clone, Copy, Default)]
pub(crate) struct Links {
    pub parent: u32,
    pub previous: u32,
    pub next: u32,
}

/// The ends of a block's list of ops, or of a region's list of blocks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ends {
    pub first: u32,
    pub last: u32,
}

#[derive(Clone)]
pub(crate) struct ValueRecord {
    pub tag: u32,
    pub ty: Type,
    pub first_use: u32,
    /// The op or block that defines it, or 0 for the parser's stand-in for a later definition.
    pub owner: u32,
    /// Its position among its owner's values, plus [`ARGUMENT`] if the owner is a block.
    pub number: u32,
}

pub(crate) const ARGUMENT: u32 = 1 << 31;

#[derive(Clone, Copy, Default)]
pub(crate) struct Argument {
    pub value: u32,
    pub location: Location,
}

#[derive(Clone, Default)]
pub(crate) struct BlockRecord {
    pub tag: u32,
    pub ops: Ends,
    pub arguments: Span,
    pub first_use: u32,
}

#[derive(Clone, Default)]
pub(crate) struct RegionRecord {
    pub tag: u32,
    pub blocks: Ends,
    pub parent: u32,
    /// Its position among its parent's regions.
    pub number: u32,
}

/// The default is an arena in which no handle is valid. It stands in for one that is lent.
#[derive(Clone, Default)]
pub struct Arena {
    pub(crate) ops: Table<OpRecord>,
    pub(crate) op_links: Vec<Links>,
    pub(crate) locations: Vec<Location>,
    pub(crate) values: Table<ValueRecord>,
    pub(crate) blocks: Table<BlockRecord>,
    pub(crate) block_links: Vec<Links>,
    pub(crate) regions: Table<RegionRecord>,
    pub(crate) operands: Pool<Edge>,
    pub(crate) successors: Pool<Edge>,
    pub(crate) extras: Pool<Extras>,
    pub(crate) attrs: Pool<Option<Attr>>,
    pub(crate) arguments: Pool<Argument>,
    /// Lists of results and of regions.
    pub(crate) indices: Pool<u32>,
    pub(crate) stubs: u32,
}

impl Arena {
    /// An empty arena with room for about `ops` ops.
    pub(crate) fn new(number: u32, ops: usize) -> Self {
        fn column<T: Default>(capacity: usize) -> Vec<T> {
            let mut column = Vec::with_capacity(capacity + 1);
            column.push(T::default());
            column
        }
        let (tag, few) = (salted_tag(number), ops / 16);
        Self {
            ops: Table::new(tag, ops),
            op_links: column(ops),
            locations: column(ops),
            values: Table::new(tag, ops),
            blocks: Table::new(tag, few),
            block_links: column(few),
            regions: Table::new(tag, few),
            operands: Pool::new(ops + ops / 2),
            successors: Pool::new(0),
            extras: Pool::new(few),
            attrs: Pool::new(0),
            arguments: Pool::new(few),
            indices: Pool::new(few),
            stubs: 0,
        }
    }

    /// The arena without spare room, if it is small. The copy is cheap while the original is in
    /// cache, and the allocator then hands the original's memory to the next arena.
    pub(crate) fn trimmed(self) -> Self {
        if self.ops.len() < 1 << 14 { self.clone() } else { self }
    }

    pub(crate) fn number(&self) -> u32 {
        Handle::new(self.ops.first_tag(), 1).arena()
    }

    /// Whether ops of other arenas sit in this one's blocks.
    pub(crate) fn is_host(&self) -> bool {
        self.stubs > 0
    }

    /// The index of an entity that an op of this arena is about to refer to.
    #[inline(always)]
    #[track_caller]
    pub(super) fn local<E: Entity>(&self, entity: E) -> u32 {
        assert!(
            entity.is_in(self),
            "this {} was erased, or belongs to another function or module",
            E::NOUN
        );
        entity.handle().index()
    }

    #[inline(always)]
    pub(crate) fn extras_of(&self, op: u32) -> &Extras {
        &self.extras[self.ops[op].extras]
    }

    #[inline]
    pub(super) fn extras_mut(&mut self, op: u32) -> &mut Extras {
        if self.ops[op].extras == 0 {
            self.ops[op].extras = self.extras.add(&[Extras::default()]).start;
        }
        &mut self.extras[self.ops[op].extras]
    }

    #[inline(always)]
    pub(crate) fn results_of(&self, op: u32) -> &[u32] {
        let record = &self.ops[op];
        match self.extras[record.extras].results {
            Span { len: 0, .. } if record.result == 0 => &[],
            Span { len: 0, .. } => std::slice::from_ref(&record.result),
            several => &self.indices[several],
        }
    }

    #[inline(always)]
    pub(crate) fn regions_of(&self, op: u32) -> &[u32] {
        &self.indices[self.extras_of(op).regions]
    }

    /// What is stored for a declared attribute: nothing if it is absent or has its default.
    #[inline(always)]
    pub(crate) fn attr_of(&self, op: u32, slot: usize) -> Option<Attr> {
        match slot {
            0 => self.ops[op].attr,
            _ => *self.attrs[self.extras_of(op).attrs].get(slot - 1)?,
        }
    }

    pub(super) fn set_attr(&mut self, op: u32, slot: usize, attr: Option<Attr>) {
        if slot == 0 {
            self.ops[op].attr = attr;
        } else if attr != self.attr_of(op, slot) {
            let mut span = self.extras_of(op).attrs;
            if (span.len as usize) < slot {
                span = self.attrs.resize(span, slot);
                self.extras_mut(op).attrs = span;
            }
            self.attrs[span][slot - 1] = attr;
        }
    }

    #[inline(always)]
    pub(super) fn add_record(&mut self, record: OpRecord, location: Location) -> u32 {
        let op = self.ops.insert(|tag| OpRecord { tag, ..record });
        put(&mut self.op_links, op, Links::default());
        put(&mut self.locations, op, location);
        op
    }

    /// Makes an op that is in no block. It adopts the regions in `state`.
    #[inline]
    #[track_caller]
    pub(super) fn add_op(&mut self, state: &OpState) -> u32 {
        state.operands.iter().for_each(|&operand| _ = self.local(operand));
        let (attr, more_attrs) = state.attrs.split_first().unwrap_or((&None, &[]));
        let record = OpRecord { def: state.def, attr: *attr, ..OpRecord::default() };
        let op = self.add_record(record, state.location);
        let operands = state.operands.iter().map(|operand| operand.0.index());
        self.ops[op].operands = self.operands.connect(&mut self.values, op, operands);
        if let Some(&ty) = state.result_types.first() {
            self.ops[op].result = self.add_value(ty, op, 0);
        }
        let is_plain = state.result_types.len() <= 1
            && more_attrs.is_empty()
            && state.dictionary.is_none()
            && state.successors.is_empty()
            && state.regions.is_empty();
        if !is_plain {
            self.add_extras(op, state, more_attrs);
        }
        op
    }

    #[track_caller]
    fn add_extras(&mut self, op: u32, state: &OpState, more_attrs: &[Option<Attr>]) {
        let mut results = Span::default();
        if let [_, more @ ..] = &state.result_types[..]
            && !more.is_empty()
        {
            results = self.indices.add(&[self.ops[op].result]);
            for &ty in more {
                let value = self.add_value(ty, op, results.len);
                results = self.indices.push(results, value);
            }
        }
        let (attrs, dictionary) = (self.attrs.add(more_attrs), state.dictionary);
        *self.extras_mut(op) = Extras { results, attrs, dictionary, ..Extras::default() };
        self.set_successors(op, &state.successors);
        state.regions.iter().for_each(|&region| self.attach_region(op, self.local(region)));
    }

    #[track_caller]
    pub(super) fn set_operands(&mut self, op: u32, operands: &[Value]) {
        operands.iter().for_each(|&operand| _ = self.local(operand));
        self.operands.disconnect(&mut self.values, self.ops[op].operands);
        let operands = operands.iter().map(|operand| operand.0.index());
        self.ops[op].operands = self.operands.connect(&mut self.values, op, operands);
    }

    #[track_caller]
    pub(super) fn set_successors(&mut self, op: u32, successors: &[Block]) {
        let old = self.extras_of(op).successors;
        if old.len > 0 || !successors.is_empty() {
            successors.iter().for_each(|&successor| _ = self.local(successor));
            self.successors.disconnect(&mut self.blocks, old);
            let successors = successors.iter().map(|successor| successor.0.index());
            self.extras_mut(op).successors =
                self.successors.connect(&mut self.blocks, op, successors);
        }
    }

    /// Gives an op one more result.
    pub(super) fn add_result(&mut self, op: u32, ty: Type) -> u32 {
        let count = self.results_of(op).len() as u32;
        let value = self.add_value(ty, op, count);
        let earlier = match count {
            0 => {
                self.ops[op].result = value;
                return value;
            }
            1 => self.indices.add(&[self.ops[op].result]),
            _ => self.extras_of(op).results,
        };
        self.extras_mut(op).results = self.indices.push(earlier, value);
        value
    }

    pub(super) fn attach_region(&mut self, op: u32, region: u32) {
        let (old, record) = (self.extras_of(op).regions, &mut self.regions[region]);
        assert_eq!(record.parent, 0, "a region belongs to one op");
        (record.parent, record.number) = (op, old.len);
        self.extras_mut(op).regions = self.indices.push(old, region);
    }

    #[inline(always)]
    pub(crate) fn add_value(&mut self, ty: Type, owner: u32, number: u32) -> u32 {
        self.values.insert(|tag| ValueRecord { tag, ty, first_use: 0, owner, number })
    }

    /// Makes a region that belongs to no op.
    pub(crate) fn add_region(&mut self) -> Region {
        let region = self.regions.insert(|tag| RegionRecord { tag, ..RegionRecord::default() });
        self.region(region)
    }

    /// Makes a block that is in no region.
    pub(crate) fn add_block(&mut self) -> Block {
        let block = self.blocks.insert(|tag| BlockRecord { tag, ..BlockRecord::default() });
        put(&mut self.block_links, block, Links::default());
        self.block(block)
    }

    /// Takes an op's operands and successors out of their use lists.
    #[inline]
    pub(super) fn drop_references(&mut self, op: u32) {
        let operands = std::mem::take(&mut self.ops[op].operands);
        self.operands.disconnect(&mut self.values, operands);
        self.set_successors(op, &[]);
    }

    /// Frees an op without references, and its results and regions, but not their blocks.
    #[inline]
    #[track_caller]
    pub(super) fn free_op(&mut self, op: u32) {
        let record = self.ops.remove(op);
        if record.result != 0 {
            self.free_value(record.result);
        }
        if record.extras != 0 {
            let Extras { results, attrs, regions, .. } = self.extras[record.extras];
            results.slots().skip(1).for_each(|slot| self.free_value(self.indices[slot]));
            regions.slots().for_each(|slot| _ = self.regions.remove(self.indices[slot]));
            self.indices.release(results);
            self.indices.release(regions);
            self.attrs.release(attrs);
            self.extras.release(Span { start: record.extras, len: 1 });
        }
    }

    /// Frees a block and its arguments, but not its ops.
    #[track_caller]
    pub(super) fn free_block(&mut self, block: u32) {
        let record = self.blocks.remove(block);
        assert_eq!(record.first_use, 0, "an erased block is still a successor");
        record.arguments.slots().for_each(|slot| self.free_value(self.arguments[slot].value));
        self.arguments.release(record.arguments);
    }

    #[inline]
    #[track_caller]
    pub(crate) fn free_value(&mut self, value: u32) {
        assert_eq!(self.values.remove(value).first_use, 0, "an erased value is still used");
    }
}

impl OpRecord {
    /// The record that keeps the place of `guest`. Two fields that a stub has no use for hold the
    /// guest's handle.
    pub(super) fn stub(guest: Op) -> Self {
        let operands = Span { start: guest.0.index(), len: 0 };
        Self { def: &STUB, operands, result: guest.0.tag(), ..Self::default() }
    }

    /// The guest whose place this record keeps, if it is a stub.
    #[inline(always)]
    pub(crate) fn guest(&self) -> Option<Op> {
        (self.def == &STUB).then(|| Op(Handle::new(self.result, self.operands.start)))
    }
}

impl Default for OpRecord {
    #[inline(always)]
    fn default() -> Self {
        Self { def: &STUB, tag: 0, operands: Span::default(), result: 0, attr: None, extras: 0 }
    }
}

impl Default for ValueRecord {
    #[inline(always)]
    fn default() -> Self {
        Self { tag: 0, ty: Type::NONE, first_use: 0, owner: 0, number: 0 }
    }
}

macro_rules! records {
    ($($record:ty),*) => {$(
        impl Record for $record {
            #[inline(always)]
            fn tag(&self) -> u32 {
                self.tag
            }
        }
    )*};
}
records!(OpRecord, ValueRecord, BlockRecord, RegionRecord);

impl Used for ValueRecord {
    #[inline(always)]
    fn first_use(&mut self) -> &mut u32 {
        &mut self.first_use
    }
}

impl Used for BlockRecord {
    #[inline(always)]
    fn first_use(&mut self) -> &mut u32 {
        &mut self.first_use
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hot_records_stay_small() {
        assert!(size_of::<OpRecord>() <= 32);
        assert_eq!(size_of::<Links>(), 12);
        assert_eq!(size_of::<Location>(), 8);
        assert_eq!(size_of::<ValueRecord>(), 20);
        assert_eq!(size_of::<Edge>(), 16);
        assert_eq!(size_of::<Option<Op>>(), 8);
    }
}
