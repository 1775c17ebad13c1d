//! Making a function's blocks and regions from its basic blocks, in one sweep in structured order.
//!
//! The shape is MLIR's. A construct's op is first in a block of its own, and what follows the
//! construct follows the op. A value that is used after its construct is yielded when that use is
//! met, so no op is made twice.

use smallvec::SmallVec;
use tessir_engine::number::Int;
use tessir_engine::{Attr, Block, Enum, InsertPoint, Location, Op, Region, Type, Value, Values};

use super::blocks::{BasicBlock, Blocks, switch_cases};
use super::function::{FunctionReader, Local};
use super::index::Read;
use crate::binary::words::{Instruction, whole_instructions};
use crate::instructions::{ContinueBlock, LoopHeader, MergeBlock, SelectionHeader};
use crate::*;

/// The rank of a region's merge block, and of a loop's continue block.
const LAST: usize = usize::MAX;
const LATCH: usize = LAST - 1;

/// The function at hand, or the region of a selection or a loop in it.
pub(super) struct Scope {
    /// Whether the sweep is still inside it.
    pub is_open: bool,
    parent: usize,
    /// The selection or loop, and its merge block once the sweep has reached that.
    op: Option<Op>,
    merge: Option<Block>,
    yields: Vec<Value>,
}

impl Scope {
    pub const FUNCTION: Self =
        Self { is_open: true, parent: 0, op: None, merge: None, yields: Vec::new() };
}

/// What has been made for a basic block.
#[derive(Clone, Copy, Default)]
struct Made {
    /// Where branches to it go, and where they go once it has begun a loop.
    target: Option<Block>,
    /// For a header: the scope that it heads, or else the token of its construct.
    scope: usize,
    token: Option<Value>,
}

struct Sweep<'r, 'a, 'b> {
    reader: &'r mut FunctionReader<'a, 'b>,
    blocks: &'r Blocks<'b>,
    body: Region,
    made: Vec<Made>,
    /// Each block but those that are first in their regions, with its rank.
    ranks: Vec<(usize, Block)>,
}

impl<'b> FunctionReader<'_, 'b> {
    pub(super) fn body(&mut self, entry: Block, blocks: &Blocks<'b>) -> Read {
        let body = entry.parent(&self.builder).expect("the entry block is in its function");
        let mut made = vec![Made::default(); blocks.all.len()];
        made[0].target = Some(entry);
        let ranks = Vec::with_capacity(2 * (blocks.all.len() - 1));
        let mut sweep = Sweep { reader: self, blocks, body, made, ranks };
        sweep.forget_dead_blocks()?;
        blocks.structure.order.iter().try_for_each(|&block| sweep.block(block))?;
        sweep.finish();
        Ok(())
    }

    /// Yields `value`, which is `id`, from each closed scope around it.
    #[cold]
    pub(super) fn yield_out(&mut self, id: u32, mut value: Value, mut scope: usize) -> Value {
        while let Scope { is_open: false, parent, op: Some(op), yields, .. } =
            &mut self.scopes[scope]
        {
            yields.push(value);
            let ty = value.ty(&self.builder);
            (value, scope) = (self.builder.add_result(*op, ty), *parent);
        }
        self.define(id, Local::Value(value, scope as u32));
        value
    }
}

impl<'b> Sweep<'_, '_, 'b> {
    /// The instructions of `block` between its label and its terminator.
    fn inside(&self, block: &BasicBlock<'b>) -> impl Iterator<Item = Instruction<'b>> + use<'b> {
        let words = &self.reader.module.index.binary[..block.terminator.offset];
        whole_instructions(words, block.label.end())
    }

    /// Code that nothing leads to is left out, but an unreachable merge block can use its values.
    fn forget_dead_blocks(&mut self) -> Read {
        let (module, blocks) = (self.reader.module, self.blocks);
        for (block, _) in
            blocks.all.iter().zip(&blocks.structure.roles).filter(|(_, role)| role.is_dead())
        {
            for instruction in self.inside(block) {
                if instruction.grammar()?.has_type {
                    let ([ty, id], _) = instruction.split()?;
                    self.reader
                        .define(id, Local::Undef(module.value_type(module.ty(instruction, ty)?)));
                }
            }
        }
        Ok(())
    }

    fn region(&self, scope: usize) -> Region {
        self.reader.scopes[scope].op.map_or(self.body, |op| op.region(&self.reader.builder, 0))
    }

    /// A new block in the open region, with an argument for each phi of `phis_of`.
    fn add_block(&mut self, rank: usize, phis_of: Option<usize>) -> Block {
        let region = self.region(self.reader.scope);
        let block = self.reader.builder.append_block(region);
        for phi in phis_of.map_or(&[][..], |it| &self.blocks.phis[self.blocks.all[it].phis.clone()])
        {
            self.reader.builder.add_argument(block, phi.ty, Location::UNKNOWN);
        }
        self.ranks.push((rank, block));
        block
    }

    fn enter(&mut self, block: Block) {
        self.reader.builder.point = InsertPoint::End(block);
    }

    fn here(&self) -> Block {
        self.reader.builder.point.block(&self.reader.builder)
    }

    /// Ends the block with a branch to a new one, which has the phis of `phis_of`.
    fn split(&mut self, rank: usize, phis_of: Option<usize>, values: &[Value]) -> Values {
        let next = self.add_block(rank, phis_of);
        Branch::build(&mut self.reader.builder, values, next);
        self.enter(next);
        next.arguments(&self.reader.builder).to_vec()
    }

    fn rank(&self, block: usize) -> usize {
        self.blocks.structure.roles[block].rank
    }

    /// The header of the region whose merge block `block` is.
    fn closes_region(&self, block: usize) -> Option<usize> {
        let roles = &self.blocks.structure.roles;
        roles[block].merge_of.filter(|&header| roles[header].heads_region)
    }

    /// Where branches to `block` go. Those all come from the region that it belongs in.
    fn target(&mut self, block: usize) -> Block {
        self.made[block].target.unwrap_or_else(|| {
            let rank = self.closes_region(block).map_or(self.rank(block), |_| LAST);
            let target = self.add_block(rank, Some(block));
            *self.made[block].target.insert(target)
        })
    }

    /// Gives the block that ops are appended to another rank, unless it is first in its region.
    fn rerank(&mut self, rank: usize) {
        let here = self.here();
        if !here.is_entry(&self.reader.builder) {
            self.ranks.push((rank, here));
        }
    }

    /// Makes a selection or a loop the open scope, and goes on in its first block.
    fn open(&mut self, header: usize, op: Op) {
        let merge = self.blocks.graph.construct(header).map_or(header, |it| it.merge);
        self.rerank(self.rank(merge));
        let parent = std::mem::replace(&mut self.reader.scope, self.reader.scopes.len());
        self.reader.scopes.push(Scope { parent, op: Some(op), ..Scope::FUNCTION });
        self.made[header].scope = self.reader.scope;
        let region = self.region(self.reader.scope);
        let entry = self.reader.builder.append_block(region);
        self.enter(entry);
    }

    /// Closes the scope whose merge block is `merge`, and returns its phis as seen from outside.
    fn close(&mut self, header: usize, merge: Block) -> Values {
        let FunctionReader { builder, scopes, scope: open, .. } = &mut *self.reader;
        let scope = &mut scopes[self.made[header].scope];
        let op = scope.op.expect("a region has an op");
        scope.yields = merge.arguments(builder).collect();
        (scope.is_open, scope.merge, *open) = (false, Some(merge), scope.parent);
        builder.point = InsertPoint::End(op.block(builder).expect("the op is in a block"));
        let result = |phi: &Value| {
            let ty = phi.ty(builder);
            builder.add_result(op, ty)
        };
        scope.yields.iter().map(result).collect()
    }

    fn block(&mut self, position: usize) -> Read {
        let (blocks, target) = (self.blocks, self.target(position));
        let (block, role) = (&blocks.all[position], &blocks.structure.roles[position]);
        self.reader.builder.location =
            self.reader.attempt.locate(self.reader.module.cx, block.label.offset);
        self.enter(target);
        let mut phis = match self.closes_region(position) {
            Some(header) => self.close(header, target),
            None if position == 0 => Values::new(),
            None => target.arguments(&self.reader.builder).to_vec(),
        };
        if let Some(token) = role.merge_of.and_then(|header| self.made[header].token) {
            MergeBlock::build(&mut self.reader.builder, token);
        }
        if let Some(token) = role.continue_of.and_then(|header| self.made[header].token) {
            ContinueBlock::build(&mut self.reader.builder, token);
        }
        if let Some(merge) = block.merge.filter(|it| u32::from(it.opcode) == opcode::LoopMerge) {
            phis = self.begin_loop(position, merge, phis)?;
        }
        for (phi, &value) in blocks.phis[block.phis.clone()].iter().zip(&phis) {
            self.reader.define_value(phi.id, value);
            self.decorate_phi(phi.id, value)?;
        }
        for instruction in self.inside(block) {
            if !matches!(instruction.opcode.into(), opcode::Phi..=opcode::SelectionMerge) {
                self.reader.instruction(instruction)?;
            }
        }
        self.terminator(position)
    }

    /// A block's argument has no attributes, so a copy of it takes a phi's decorations.
    fn decorate_phi(&mut self, id: u32, value: Value) -> Read {
        if let Some(copy) = grammar::instruction(opcode::CopyObject)
            .filter(|_| self.reader.module.needs_decorations(id))
        {
            let (ty, operands) = (
                value.ty(&self.reader.builder),
                Instruction { offset: 0, opcode: 0, operands: &[id] },
            );
            let copy = self.reader.grammar_op(copy, ty, id, operands)?;
            self.reader.define_value(id, copy.result(&self.reader.builder, 0));
        }
        Ok(())
    }

    /// Begins the loop that `header` heads, and returns its phis as seen from inside.
    fn begin_loop(
        &mut self,
        header: usize,
        merge: Instruction<'_>,
        mut phis: Values,
    ) -> Read<Values> {
        let ([_, _, control], parameters) = merge.split()?;
        let control = LoopControl::from_bits(control)
            .ok_or_else(|| merge.fault(format!("unknown loop control {control}")))?;
        if self.closes_region(header).is_some() {
            phis = self.split(self.rank(header), Some(header), &phis);
        }
        if self.blocks.structure.roles[header].heads_region {
            if let Some(line) = self.blocks.all[header].last_line {
                self.reader.set_line(self.reader.module.location(line)?);
            }
            let op = Loop::build(&mut self.reader.builder, &[], control);
            self.open(header, *op);
            phis = self.split(0, Some(header), &phis);
            self.reader.set_line(Location::UNKNOWN);
        } else {
            let builder = &mut self.reader.builder;
            let op = LoopHeader::build(builder, control);
            if !parameters.operands.is_empty() {
                let words: Vec<_> = parameters.operands.iter().map(|&word| word as i32).collect();
                op.set_parameters(builder, Some(Attr::i32_array(self.reader.module.cx, &words)));
            }
            let token = *self.made[header].token.insert(op.construct(builder));
            if self
                .blocks
                .graph
                .construct(header)
                .is_some_and(|it| it.continue_target == Some(header))
            {
                ContinueBlock::build(builder, token);
            }
        }
        self.made[header].target = Some(self.here());
        Ok(phis)
    }

    /// Begins the selection that `header` heads, just before its terminator.
    fn begin_selection(&mut self, header: usize, merge: Instruction<'_>) -> Read {
        let ([_, control], _) = merge.split()?;
        let control = SelectionControl::from_bits(control)
            .ok_or_else(|| merge.fault(format!("unknown selection control {control}")))?;
        if !self.blocks.structure.roles[header].heads_region {
            self.made[header].token = Some(
                SelectionHeader::build(&mut self.reader.builder, control)
                    .construct(&self.reader.builder),
            );
            return Ok(());
        }
        let (here, ir) = (self.here(), &self.reader.builder);
        if here.first_op(ir).is_some() || here.is_entry(ir) || !here.arguments(ir).is_empty() {
            self.split(self.rank(header), None, &[]);
        }
        let op = Selection::build(&mut self.reader.builder, &[], control);
        self.open(header, *op);
        Ok(())
    }

    fn terminator(&mut self, position: usize) -> Read {
        let (blocks, roles) = (self.blocks, &self.blocks.structure.roles);
        let BasicBlock { merge, terminator, .. } = blocks.all[position];
        let successors = blocks.graph.successors(position);
        match (successors, merge) {
            ([], None) => return self.reader.instruction(terminator),
            ([], Some(merge)) => return Err(merge.fault("a header must end with a branch")),
            _ => {}
        }
        // A loop's region has its back edge in a block of its own, just before the merge block.
        let is_behind = |it: usize| roles[it].position <= roles[position].position;
        match successors.iter().find(|&&it| roles[it].heads_region && is_behind(it)) {
            Some(&header) if header == position => _ = self.split(LATCH, None, &[]),
            Some(_) => self.rerank(LATCH),
            None => {}
        }
        let condition = match terminator.opcode.into() {
            opcode::Branch => None,
            _ => Some(self.reader.value(terminator, terminator.operands[0])?),
        };
        let mut arguments = SmallVec::<[Values; 2]>::new();
        for &successor in successors {
            let mut values = Values::new();
            for phi in blocks.all[successor].phis.clone() {
                values.push(self.reader.value(terminator, blocks.incoming(phi, position)?)?);
            }
            arguments.push(values);
        }
        if let Some(merge) = merge.filter(|it| u32::from(it.opcode) == opcode::SelectionMerge) {
            self.begin_selection(position, merge)?;
        }
        let targets: SmallVec<[Block; 2]> = successors.iter().map(|&it| self.target(it)).collect();
        let (cx, builder) = (self.reader.module.cx, &mut self.reader.builder);
        match (condition, terminator.opcode.into()) {
            (None, _) => _ = Branch::build(builder, &arguments[0], targets[0]),
            (Some(condition), opcode::BranchConditional) => {
                let (yes, no, weights) = (&arguments[0], &arguments[1], &terminator.operands[3..]);
                let weights = (!weights.is_empty())
                    .then(|| i32_list(cx, weights.iter().map(|&it| it as i32)));
                BranchConditional::build(builder, condition, yes, no, targets[0], targets[1])
                    .set_branch_weights(builder, weights);
            }
            (Some(selector), _) => self.switch(terminator, selector, &targets, &arguments)?,
        }
        Ok(())
    }

    /// The first of `targets` and of `arguments` is the default's.
    fn switch(
        &mut self,
        switch: Instruction<'_>,
        selector: Value,
        targets: &[Block],
        arguments: &[Values],
    ) -> Read {
        let (cx, (ty, cases)) = (self.reader.module.cx, switch_cases(self.reader, switch)?);
        let literals = cases.map(|(literal, _)| Int::new(ty.width(cx).unwrap_or(32), literal));
        let shape = Type::vector(cx, &[targets.len() as i64 - 1], ty).ok();
        let literals = shape.map(|shape| Attr::dense_ints(cx, shape, literals));
        let sizes: Vec<_> = arguments[1..].iter().map(|it| it.len() as i32).collect();
        let (passed, sizes) = (arguments[1..].concat(), Attr::i32_array(cx, &sizes));
        let (builder, default, cases) = (&mut self.reader.builder, targets[0], &targets[1..]);
        Switch::build(builder, selector, &arguments[0], &passed, sizes, default, cases)
            .set_literals(builder, literals);
        Ok(())
    }

    /// Ends each region with what it yields, and puts the blocks in order.
    fn finish(mut self) {
        let FunctionReader { builder, scopes, .. } = self.reader;
        for scope in scopes.iter() {
            if let Some((op, merge)) = scope.op.zip(scope.merge) {
                (builder.point, builder.location) = (InsertPoint::End(merge), op.location(builder));
                Merge::build(builder, &scope.yields);
            }
        }
        // A block's later rank is the greater, so it is the one that counts.
        self.ranks.sort_by_key(|&(rank, _)| rank);
        for (_, block) in self.ranks {
            let region = block.parent(builder).expect("the block is in a region");
            builder.move_block(block, region, None);
        }
    }
}
