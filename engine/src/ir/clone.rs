//! Copying ops and regions: within a function, between functions and between modules.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Block, InsertPoint, Ir, Op, OpState, Region, Value, Values};

/// What stands for each value and block in a copy. Anything else stands for itself.
#[derive(Default, Clone)]
pub struct Mapping {
    values: HashMap<Value, Value>,
    blocks: HashMap<Block, Block>,
}

impl Mapping {
    /// Makes copies use `new` where the original uses `old`. If `old` is an argument of a block
    /// that is copied, the copy does not get that argument.
    pub fn map_value(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    /// Makes copies branch to `new` where the original branches to `old`.
    pub fn map_block(&mut self, old: Block, new: Block) {
        self.blocks.insert(old, new);
    }

    /// What stands for `value`.
    pub fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    /// What stands for `block`.
    pub fn block(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }
}

/// One copy in progress. All ops are made first and connected last, because a use can come before
/// its definition.
struct Copier<'a> {
    target: &'a mut Ir,
    /// The IR to copy from, unless that is `target`.
    source: Option<&'a Ir>,
    mapping: &'a mut Mapping,
    /// Blocks whose ops are yet to be copied, each with its copy.
    unfilled: Vec<(Block, Block)>,
    /// Ops whose copies lack their operands and successors.
    unconnected: Vec<(Op, Op)>,
}

impl<'a> Copier<'a> {
    fn new(target: &'a mut Ir, source: Option<&'a Ir>, mapping: &'a mut Mapping) -> Self {
        Self { target, source, mapping, unfilled: Vec::new(), unconnected: Vec::new() }
    }

    fn source(&self) -> &Ir {
        self.source.unwrap_or(self.target)
    }

    /// Copies `op` for the place `at`, but leaves the copy out of any block.
    #[track_caller]
    fn op(&mut self, op: Op, at: InsertPoint) -> Op {
        let mut state = OpState::of(self.source(), op);
        let arena = self.target.arena_for(&state, self.target.gap(at));
        let is_connected = !state.operands.is_empty() || !state.successors.is_empty();
        state.operands.clear();
        state.successors.clear();
        let copy = self.target.create_in(arena, &state);
        let results = op.results(self.source.unwrap_or(self.target));
        for (result, copied) in results.zip(copy.results(self.target)) {
            self.mapping.map_value(result, copied);
        }
        if is_connected {
            self.unconnected.push((op, copy));
        }
        for position in 0..op.region_count(self.source()) {
            let region = self.target.append_region(copy);
            self.blocks(op.region(self.source(), position), region, None);
        }
        copy
    }

    #[track_caller]
    fn blocks(&mut self, from: Region, to: Region, before: Option<Block>) {
        let blocks: SmallVec<[Block; 4]> = from.blocks(self.source()).collect();
        for block in blocks {
            let copy = self.target.insert_block(to, before);
            for argument in block.arguments(self.source()).to_vec() {
                if !self.mapping.values.contains_key(&argument) {
                    let (ty, location) =
                        (argument.ty(self.source()), argument.location(self.source()));
                    self.mapping.map_value(argument, self.target.add_argument(copy, ty, location));
                }
            }
            self.mapping.map_block(block, copy);
            self.unfilled.push((block, copy));
        }
    }

    fn finish(mut self) {
        let mut filled = 0;
        while let Some(&(block, copy)) = self.unfilled.get(filled) {
            let (mut next, end) = (block.first_op(self.source()), InsertPoint::End(copy));
            while let Some(op) = next {
                next = op.next(self.source());
                let copy = self.op(op, end);
                self.target.move_op(copy, end);
            }
            filled += 1;
        }
        for (op, copy) in std::mem::take(&mut self.unconnected) {
            let (source, mapping) = (self.source(), &self.mapping);
            let (mut operands, mut successors) = (Values::new(), SmallVec::<[Block; 2]>::new());
            op.operands(source).for_each(|value| operands.push(mapping.value(value)));
            op.successors(source).for_each(|block| successors.push(mapping.block(block)));
            assert!(
                self.source.is_none()
                    || op.operands(source).all(|it| mapping.values.contains_key(&it)),
                "the mapping has a value for each that an imported op uses"
            );
            self.target.set_operands(copy, &operands);
            if !successors.is_empty() {
                self.target.set_successors(copy, &successors);
            }
        }
    }

    #[track_caller]
    fn copy_op(mut self, op: Op, at: InsertPoint) -> Op {
        let copy = self.op(op, at);
        self.finish();
        copy
    }
}

impl Ir {
    /// Copies `op` and all that it contains to `at`, and adds the copies to `mapping`.
    #[track_caller]
    pub fn clone_op(&mut self, op: impl Into<Op>, at: InsertPoint, mapping: &mut Mapping) -> Op {
        let copy = Copier::new(self, None, mapping).copy_op(op.into(), at);
        self.move_op(copy, at);
        copy
    }

    /// Like [`clone_op`](Self::clone_op), for an op of another module of the same context.
    #[track_caller]
    pub fn import_op(&mut self, from: &Ir, op: Op, at: InsertPoint, mapping: &mut Mapping) -> Op {
        assert!(self.shares_storage_with(from), "both modules belong to one context");
        let copy = Copier::new(self, Some(from), mapping).copy_op(op, at);
        self.move_op(copy, at);
        copy
    }

    /// Copies the blocks of `from` into `to`, before the block `before` or else at the end, and
    /// adds the copies to `mapping`. `to` must not be nested in `from`.
    #[track_caller]
    pub fn clone_blocks(
        &mut self,
        from: Region,
        to: Region,
        before: Option<Block>,
        mapping: &mut Mapping,
    ) {
        let mut copier = Copier::new(self, None, mapping);
        copier.blocks(from, to, before);
        copier.finish();
    }

    /// Moves the blocks of `from` into `to`, before the block `before` or else at the end.
    /// Like [`move_op`](Self::move_op), this keeps all handles and operands.
    #[track_caller]
    pub fn move_blocks(&mut self, from: Region, to: Region, before: Option<Block>) {
        for block in from.blocks(self).collect::<SmallVec<[Block; 4]>>() {
            self.move_block(block, to, before);
        }
    }
}
