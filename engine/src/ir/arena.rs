//! One arena: the tables and pools that hold its entities' [records](super::records).

use smallvec::SmallVec;

use super::entities::Tag;
use super::pool::{Edge, Pool, Span};
use super::records::{ARGUMENT, BlockRecord, Extras, LATER_RESULT, Node, RegionRecord};
use super::table::Table;
use super::{Block, Entity, Op, OpState, Region, Value};
use crate::attributes::{Attr, Location};
use crate::types::Type;

/// About how many nodes the cache of one core holds, with their operands.
const CACHED_NODES: usize = 1 << 14;

/// The default is an arena in which no handle is valid. It stands in for one that is lent.
#[derive(Clone, Default)]
pub struct Arena {
    pub(super) nodes: Table<Node>,
    pub(super) blocks: Table<BlockRecord>,
    pub(super) regions: Table<RegionRecord>,
    pub(super) operands: Pool<Edge>,
    pub(super) successors: Pool<Edge>,
    pub(super) extras: Pool<Extras>,
    pub(super) attrs: Pool<Option<Attr>>,
    /// Lists of results, of arguments and of regions.
    pub(super) indices: Pool<u32>,
    pub(super) stubs: u32,
    /// The number of the arena that this one has been [merged](super::merge) into.
    pub(super) successor: Option<u32>,
}

impl Arena {
    /// An empty arena with room for about `ops` ops.
    pub(crate) fn new(number: u32, ops: usize) -> Self {
        let tag = Tag::salted(number);
        let mut arena = Self {
            nodes: Table::new(tag),
            blocks: Table::new(tag),
            regions: Table::new(tag),
            operands: Pool::new(),
            successors: Pool::new(),
            extras: Pool::new(),
            attrs: Pool::new(),
            indices: Pool::new(),
            stubs: 0,
            successor: None,
        };
        arena.make_room(ops);
        arena
    }

    /// Makes room for about `ops` more ops.
    pub(crate) fn make_room(&mut self, ops: usize) {
        // Room that is never used costs a large arena nothing, and growing costs it a copy.
        let (few, rare) = if ops > CACHED_NODES { (ops / 2, ops) } else { (ops / 8, 0) };
        self.nodes.reserve(ops + 2 * few);
        self.blocks.reserve(few);
        self.regions.reserve(few);
        self.operands.make_room(ops + ops / 2 + rare);
        self.successors.make_room(rare);
        self.extras.make_room(few + rare);
        self.attrs.make_room(rare);
        self.indices.make_room(2 * few);
    }

    /// The arena without spare room, if it is small. The copy is cheap while the original is in
    /// cache, and the allocator then hands the original's memory to the next arena.
    pub(crate) fn trimmed(self) -> Self {
        if self.fits_cache() { self.clone() } else { self }
    }

    pub(super) fn fits_cache(&self) -> bool {
        self.nodes.len() < CACHED_NODES
    }

    #[inline(always)]
    pub(crate) fn number(&self) -> u32 {
        self.nodes.first_tag().arena()
    }

    /// Whether ops of other arenas sit in this one's blocks.
    pub(crate) fn is_host(&self) -> bool {
        self.stubs > 0
    }

    /// One more than the highest [slot](super::Slot) of an op or a value.
    #[inline(always)]
    pub(crate) fn slot_count(&self) -> usize {
        self.nodes.bound()
    }

    /// The index of an entity, if it is alive here.
    #[inline(always)]
    pub(super) fn find<E: Entity>(&self, entity: E) -> Option<u32> {
        if entity.is_in(self) { Some(entity.handle().index()) } else { entity.merged_into(self) }
    }

    /// The slot of an entity that must be alive here.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn slot_of<E: Entity>(&self, entity: E) -> u32 {
        if entity.is_in(self) { entity.handle().index() } else { self.slot_of_merged(entity) }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn slot_of_merged<E: Entity>(&self, entity: E) -> u32 {
        let Some(index) = entity.merged_into(self) else { self.misused(entity) };
        index
    }

    #[inline(always)]
    #[track_caller]
    fn slots_of<E: Entity>(&self, entities: &[E]) -> SmallVec<[u32; 8]> {
        let mut slots = SmallVec::new();
        for &entity in entities {
            slots.push(self.slot_of(entity));
        }
        slots
    }

    #[inline(always)]
    pub(super) fn extras_of(&self, op: u32) -> &Extras {
        &self.extras[self.nodes[op].extras]
    }

    pub(super) fn extras_mut(&mut self, op: u32) -> &mut Extras {
        if !self.nodes[op].has_extras() {
            self.nodes[op].extras = self.extras.add_one(Extras::default());
        }
        &mut self.extras[self.nodes[op].extras]
    }

    /// The results of an op after its first.
    #[inline(always)]
    pub(super) fn later_results(&self, op: u32) -> &[u32] {
        self.indices[self.extras_of(op).results].get(1..).unwrap_or_default()
    }

    /// Whether any result of an op is used.
    #[inline(always)]
    pub(super) fn is_used(&self, op: &Node) -> bool {
        let all = || self.indices[self.extras[op.extras].results].iter();
        op.first_use != 0 || op.has_extras() && all().any(|&it| self.nodes[it].first_use != 0)
    }

    /// The op that a value is a result of.
    #[inline(always)]
    pub(super) fn defining_op(&self, value: u32) -> Option<u32> {
        let node = &self.nodes[value];
        let op = if node.def == &LATER_RESULT { node.links.parent } else { value };
        (node.def != &ARGUMENT).then_some(op)
    }

    #[inline(always)]
    pub(super) fn regions_of(&self, op: u32) -> &[u32] {
        &self.indices[self.extras_of(op).regions]
    }

    /// What is stored for a declared attribute: nothing if it is absent or has its default.
    #[inline(always)]
    pub(super) fn attr_of(&self, op: &Node, slot: usize) -> Option<Attr> {
        match slot {
            0 => op.attr,
            _ => *self.attrs[self.extras[op.extras].attrs].get(slot - 1)?,
        }
    }

    pub(super) fn set_attr(&mut self, op: u32, slot: usize, attr: Option<Attr>) {
        if slot == 0 {
            self.nodes[op].attr = attr;
        } else if attr != self.attr_of(&self.nodes[op], slot) {
            let mut span = self.extras_of(op).attrs;
            if (span.len as usize) < slot {
                span = self.attrs.resize(span, slot);
                self.extras_mut(op).attrs = span;
            }
            self.attrs[span][slot - 1] = attr;
        }
    }

    #[inline(always)]
    pub(super) fn add_node(&mut self, node: Node) -> u32 {
        self.nodes.insert(|tag| Node { tag, ..node })
    }

    /// Makes an op that is in no block. It adopts the regions in `state`.
    #[inline(always)]
    #[track_caller]
    pub(super) fn add_op(&mut self, state: &OpState) -> u32 {
        let op = self.add_checked_op(state.node(), &state.operands);
        if state.has_extras() {
            self.add_extras(op, state, &state.successors);
        }
        op
    }

    /// Makes an op that is in no block, from its node and its operands.
    #[inline(always)]
    #[track_caller]
    pub(super) fn add_checked_op(&mut self, node: Node, operands: &[Value]) -> u32 {
        if operands.iter().all(|operand| operand.is_in(self)) {
            return self.add_plain_op(node, operands.iter().map(|it| it.0.index()));
        }
        self.add_op_using_merged(node, operands)
    }

    #[cold]
    #[track_caller]
    fn add_op_using_merged(&mut self, node: Node, operands: &[Value]) -> u32 {
        self.add_plain_op(node, self.slots_of(operands).into_iter())
    }

    /// Makes an op that is in no block, from its node and the indices of its operands.
    #[inline(always)]
    pub(super) fn add_plain_op(
        &mut self,
        node: Node,
        operands: impl ExactSizeIterator<Item = u32>,
    ) -> u32 {
        let op = self.add_node(node);
        self.nodes[op].operands = self.operands.connect(&mut self.nodes, op, operands);
        op
    }

    /// Gives a new op the parts of `state` that its node has no room for, with these successors.
    #[inline(never)]
    #[track_caller]
    pub(crate) fn add_extras(&mut self, op: u32, state: &OpState, successors: &[Block]) {
        let attrs = self.attrs.add(state.attrs.get(1..).unwrap_or_default());
        let extras = Extras { attrs, dictionary: state.dictionary, ..Extras::default() };
        self.nodes[op].extras = self.extras.add_one(extras);
        state.result_types.iter().skip(1).for_each(|&ty| _ = self.add_result(op, ty));
        self.set_successors(op, successors);
        for &region in &state.regions {
            self.attach_region(op, self.slot_of(region));
        }
    }

    #[track_caller]
    pub(super) fn set_operands(&mut self, op: u32, operands: &[Value]) {
        let (old, operands) = (self.nodes[op].operands, self.slots_of(operands));
        self.operands.disconnect(&mut self.nodes, old);
        self.nodes[op].operands =
            self.operands.connect(&mut self.nodes, op, operands.iter().copied());
    }

    #[track_caller]
    pub(super) fn set_successors(&mut self, op: u32, successors: &[Block]) {
        let old = self.extras_of(op).successors;
        if old.len > 0 || !successors.is_empty() {
            let successors = self.slots_of(successors);
            self.successors.disconnect(&mut self.blocks, old);
            self.extras_mut(op).successors =
                self.successors.connect(&mut self.blocks, op, successors.iter().copied());
        }
    }

    /// Gives an op one more result.
    pub(super) fn add_result(&mut self, op: u32, ty: Type) -> u32 {
        if self.nodes[op].ty.is_none() {
            self.set_type(op, ty);
            return op;
        }
        let earlier = match self.extras_of(op).results {
            Span { len: 0, .. } => self.indices.add(&[op]),
            several => several,
        };
        let value = self.add_node(Node::value(&LATER_RESULT, ty, op, earlier.len));
        self.extras_mut(op).results = self.indices.push(earlier, value);
        value
    }

    /// Leaves an op without results.
    #[track_caller]
    pub(super) fn free_results(&mut self, op: u32) {
        assert!(self.nodes[op].first_use == 0, "an erased value is still used");
        self.nodes[op].ty = None;
        if self.nodes[op].has_extras() {
            let results = std::mem::take(&mut self.extras_mut(op).results);
            results.slots().skip(1).for_each(|slot| self.free_node(self.indices[slot]));
            self.indices.release(results);
        }
    }

    /// Gives a block one more argument.
    pub(super) fn add_argument(&mut self, block: u32, ty: Type, location: Location) -> u32 {
        let earlier = self.blocks[block].arguments;
        let node = Node { location, ..Node::value(&ARGUMENT, ty, block, earlier.len) };
        let value = self.add_node(node);
        self.blocks[block].arguments = self.indices.push(earlier, value);
        value
    }

    pub(super) fn attach_region(&mut self, op: u32, region: u32) {
        let (old, record) = (self.extras_of(op).regions, &mut self.regions[region]);
        assert_eq!(record.parent, 0, "a region belongs to one op");
        (record.parent, record.number) = (op, old.len);
        self.extras_mut(op).regions = self.indices.push(old, region);
    }

    /// Makes a region that belongs to no op.
    pub(crate) fn add_region(&mut self) -> Region {
        let region = self.regions.insert(|tag| RegionRecord { tag, ..RegionRecord::default() });
        self.region(region)
    }

    /// Makes a block that is in no region.
    pub(crate) fn add_block(&mut self) -> Block {
        let block = self.blocks.insert(|tag| BlockRecord { tag, ..BlockRecord::default() });
        self.block(block)
    }

    pub(super) fn set_type(&mut self, value: u32, ty: Type) {
        self.nodes[value].ty = Some(ty);
    }

    /// Makes every user of `old` use `new`, and notes those users.
    #[inline(never)]
    pub(super) fn replace_uses(&mut self, old: u32, new: u32, mut journal: Option<&mut Vec<Op>>) {
        let mut slot = std::mem::take(&mut self.nodes[old].first_use);
        while slot != 0 {
            let Edge { owner, next, .. } = self.operands[slot];
            self.operands.link(&mut self.nodes, slot, owner, new);
            if let Some(journal) = &mut journal {
                journal.push(self.op(owner));
            }
            slot = next;
        }
    }

    /// Frees a value, or an op without references with its results and regions but not their blocks.
    #[inline(always)]
    #[track_caller]
    pub(super) fn free_node(&mut self, index: u32) {
        let node = self.nodes.remove(index);
        assert!(node.first_use == 0, "an erased value is still used");
        if node.has_extras() {
            self.free_extras(node.extras);
        }
    }

    #[inline(never)]
    #[track_caller]
    fn free_extras(&mut self, extras: u32) {
        let Extras { results, attrs, regions, .. } = self.extras[extras];
        for slot in results.slots().skip(1) {
            self.free_node(self.indices[slot]);
        }
        regions.slots().for_each(|slot| _ = self.regions.remove(self.indices[slot]));
        self.indices.release(results);
        self.indices.release(regions);
        self.attrs.release(attrs);
        self.extras.release(Span { start: extras, len: 1 });
    }

    /// Frees a block and its arguments, but not its ops.
    #[track_caller]
    pub(super) fn free_block(&mut self, block: u32) {
        let record = self.blocks.remove(block);
        assert_eq!(record.first_use, 0, "an erased block is still a successor");
        for slot in record.arguments.slots() {
            self.free_node(self.indices[slot]);
        }
        self.indices.release(record.arguments);
    }
}
