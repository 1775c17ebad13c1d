//! Writing a function's blocks and regions as basic blocks, with merge instructions and phis.

use std::ops::Range;

use tessir_engine::interfaces::Branch;
use tessir_engine::{Block, Components, Enum, Ir, Op, OpView, Region, Result};

use super::constants::number_words;
use super::encoder::{Encoder, Need, Section, Words};
use super::function::FunctionWriter;
use crate::binary::graph::{Construct, Graph};
use crate::binary::plan::Plan;
use crate::instructions::{ContinueBlock, LoopHeader, MergeBlock, SelectionHeader};
use crate::opcode;
use crate::ops::{BranchConditional, Loop, Selection, Switch, i32s};

/// The control flow of the function at hand.
#[derive(Default)]
pub(super) struct Flow {
    blocks: Components<Block, BlockPlan>,
    /// What is left to write, next last.
    tasks: Vec<Task>,
    /// The labels of the function's first basic block and of the one being written.
    entry: u32,
    label: u32,
    /// Where in the function's words the arguments of each block become phis.
    phis: Vec<(usize, Block)>,
    edges: Vec<Edge>,
    /// The ids that the edges carry.
    arguments: Vec<u32>,
    /// The labels of merge blocks and continue targets that the IR has lost as unreachable, and
    /// for a continue target its loop's header.
    missing: Vec<(u32, Option<Block>)>,
    graph: Graph,
    region_blocks: Vec<Block>,
    order: Vec<usize>,
}

#[derive(Clone, Copy)]
struct BlockPlan {
    label: u32,
    /// Its position in its region.
    number: usize,
    /// The loop that begins with it, and the selection that it ends with the header of.
    heads_loop: Option<Merge>,
    heads_selection: Option<Merge>,
    has_regions: bool,
    /// The latest edge to it.
    edge: Option<usize>,
}

/// A merge instruction that is yet to be written.
#[derive(Clone, Copy)]
struct Merge {
    /// The op that has the selection control or the loop control.
    op: Op,
    merge: u32,
    continue_target: Option<u32>,
}

#[derive(Clone, Copy)]
enum Task {
    Block(Block),
    /// The ops of a block from this one on, in the basic block that is open.
    Ops(Option<Op>),
}

/// A branch to a block that has arguments.
struct Edge {
    to: u32,
    from: u32,
    arguments: Range<usize>,
}

impl Flow {
    pub fn is_at_entry(&self) -> bool {
        self.label == self.entry
    }
}

/// The selection control or loop control of `op`, with its parameters.
fn controls(ir: &Ir, op: Op) -> Words {
    if let Some(header) = op.cast::<LoopHeader>(ir) {
        let parameters = header.parameters(ir).and_then(|it| it.as_dense_array(ir));
        let parameters = parameters.into_iter().flat_map(|it| it.iter().map(|word| word as u32));
        return [header.control(ir).bits()].into_iter().chain(parameters).collect();
    }
    let control = (op.cast::<Loop>(ir).map(|it| it.loop_control(ir).bits()))
        .or_else(|| op.cast::<Selection>(ir).map(|it| it.selection_control(ir).bits()))
        .or_else(|| op.cast::<SelectionHeader>(ir).map(|it| it.control(ir).bits()));
    control.into_iter().collect()
}

fn enters_loop(ir: &Ir, branch: Op) -> bool {
    branch.block(ir).is_some_and(|block| block.is_entry(ir))
        && branch.parent(ir).is_some_and(|it| it.is::<Loop>(ir))
}

/// The block in which a `Marker` refers to `header`.
fn marked<Marker: OpView>(ir: &Ir, header: Op) -> Option<Block> {
    header.result(ir, 0).users(ir).find(|user| user.is::<Marker>(ir))?.block(ir)
}

impl FunctionWriter<'_> {
    pub(super) fn body(&mut self, body: Region) -> Result {
        let function = self.op;
        self.flow.entry = self.schedule(body, None);
        self.flow.label = self.flow.entry;
        // The variables follow this label, and then all else.
        self.emit(self.section, opcode::Label, &[self.flow.entry])?;
        while let Some(task) = self.flow.tasks.pop() {
            match task {
                Task::Block(block) => self.block(block)?,
                Task::Ops(first) => self.ops(first)?,
            }
        }
        self.op = function;
        self.missing_blocks()?;
        self.add_phis()
    }

    /// Plans the blocks of `region` and puts them next in line. It is the region of `owner` if
    /// that is a selection or a loop. Returns the label of its first block.
    fn schedule(&mut self, region: Region, owner: Option<Op>) -> u32 {
        let (ir, mut blocks) = (self.ir, std::mem::take(&mut self.flow.region_blocks));
        blocks.clear();
        blocks.extend(region.blocks(ir));
        for (number, &block) in blocks.iter().enumerate() {
            let label = self.new_id();
            let plan = BlockPlan {
                label,
                number,
                heads_loop: None,
                heads_selection: None,
                has_regions: false,
                edge: None,
            };
            self.flow.blocks.insert(block, plan);
        }
        let is_loop = owner.is_some_and(|op| op.is::<Loop>(ir));
        self.flow.graph.clear();
        for (number, &block) in blocks.iter().enumerate() {
            let mut construct = if blocks.len() > 1 { self.survey(block) } else { None };
            if let (Some(op), [.., latch, merge]) =
                (owner.filter(|_| number == usize::from(is_loop)), &blocks[..])
            {
                construct = self.head(block, op, Some(*merge), is_loop.then_some(Some(*latch)));
            }
            block
                .successors(ir)
                .for_each(|it| self.flow.graph.add_edge(self.flow.blocks[it].number));
            self.flow.graph.add_block(construct);
        }
        let Flow { graph, order, tasks, .. } = &mut self.flow;
        graph.structured_order(order);
        tasks.extend(order[1..].iter().rev().map(|&number| Task::Block(blocks[number])));
        // A function's first block has its label already, and a loop's only branches.
        let has_label = owner.is_some() && !is_loop;
        tasks.push(if has_label {
            Task::Block(blocks[0])
        } else {
            Task::Ops(blocks[0].first_op(ir))
        });
        let label = self.flow.blocks[blocks[0]].label;
        self.flow.region_blocks = blocks;
        label
    }

    /// Finds the regions and the merge information in `block`.
    fn survey(&mut self, block: Block) -> Option<Construct> {
        let (ir, mut outermost) = (self.ir, None);
        for op in block.ops(ir) {
            let is_loop = op.is::<LoopHeader>(ir);
            if is_loop || op.is::<SelectionHeader>(ir) {
                let merge = marked::<MergeBlock>(ir, op);
                let continue_target = is_loop.then(|| marked::<ContinueBlock>(ir, op));
                let construct = self.head(block, op, merge, continue_target);
                outermost = outermost.or(construct);
            } else if op.is::<Selection>(ir) || op.is::<Loop>(ir) {
                self.plan_of(block).has_regions = true;
            }
        }
        outermost
    }

    /// Notes that `block` heads a construct. Only a loop has the outer `Some` of `continue_target`.
    fn head(
        &mut self,
        block: Block,
        op: Op,
        merge: Option<Block>,
        continue_target: Option<Option<Block>>,
    ) -> Option<Construct> {
        let mut label = |target: Option<Block>, header| match target {
            Some(target) => self.flow.blocks[target].label,
            None => {
                let label = self.new_id();
                self.flow.missing.push((label, header));
                label
            }
        };
        let pending = Merge {
            op,
            merge: label(merge, None),
            continue_target: continue_target.map(|it| label(it, Some(block))),
        };
        let plan = self.plan_of(block);
        *(if continue_target.is_some() {
            &mut plan.heads_loop
        } else {
            &mut plan.heads_selection
        }) = Some(pending);
        // The graph needs these for its order only, so one can do for both.
        let number = |block: Block| self.flow.blocks[block].number;
        let continue_target = continue_target.flatten().map(number);
        Some(Construct { merge: merge.map(number).or(continue_target)?, continue_target })
    }

    fn plan_of(&mut self, block: Block) -> &mut BlockPlan {
        self.flow.blocks.get_mut(block).expect("a region's blocks are planned together")
    }

    fn label(&mut self, label: u32) -> Result {
        self.flow.label = label;
        self.emit(Section::Blocks, opcode::Label, &[label])
    }

    fn block(&mut self, block: Block) -> Result {
        let (ir, plan) = (self.ir, self.flow.blocks[block]);
        self.op = block.first_op(ir).unwrap_or(self.op);
        self.label(plan.label)?;
        if !block.arguments(ir).is_empty() {
            block.arguments(ir).for_each(|argument| _ = self.define(argument));
            let position = self.section(Section::Blocks).len();
            self.flow.phis.push((position, block));
        }
        // A loop's header is one basic block that ends with a branch of one or two ways.
        let branches =
            |op: Op| matches!(Plan::of(op.def(ir)), Some(Plan::Branch | Plan::BranchConditional));
        if let Some(merge) = plan.heads_loop
            && (plan.has_regions
                || plan.heads_selection.is_some()
                || !block.last_op(ir).is_some_and(branches))
        {
            self.plan_of(block).heads_loop = None;
            let rest = self.new_id();
            self.merge(merge)?;
            self.emit(Section::Blocks, opcode::Branch, &[rest])?;
            self.label(rest)?;
        }
        self.ops(block.first_op(ir))
    }

    /// Writes ops from `next` on, as far as the end of their block or the first that has blocks.
    fn ops(&mut self, mut next: Option<Op>) -> Result {
        let ir = self.ir;
        while let Some(op) = next {
            next = op.next(ir);
            match self.begin(op)? {
                Plan::Selection | Plan::Loop if op.region(ir, 0).is_empty(ir) => {}
                plan @ (Plan::Selection | Plan::Loop) => {
                    self.flow.tasks.push(Task::Ops(next));
                    let header = self.schedule(op.region(ir, 0), Some(op));
                    let is_selection = matches!(plan, Plan::Selection);
                    return if is_selection {
                        self.emit(Section::Blocks, opcode::Branch, &[header])
                    } else {
                        Ok(())
                    };
                }
                Plan::Merge => {
                    let results =
                        op.parent(ir).into_iter().flat_map(|construct| construct.results(ir));
                    for (result, yielded) in results.zip(op.operands(ir)) {
                        let id = self.value_id(yielded)?;
                        self.values.insert(result, id);
                    }
                }
                Plan::Marker => {}
                plan @ (Plan::Branch | Plan::BranchConditional | Plan::Switch) => {
                    self.branch(op, plan)?
                }
                plan => self.straight_op(Section::Blocks, op, plan)?,
            }
        }
        Ok(())
    }

    fn merge(&mut self, Merge { op, merge, continue_target }: Merge) -> Result {
        let mut words: Words = [merge].into_iter().chain(continue_target).collect();
        for word in controls(self.ir, op) {
            words.push(self.literal(word)?);
        }
        self.line(Section::Blocks, op)?;
        let user = std::mem::replace(&mut self.op, op);
        self.emit(
            Section::Blocks,
            continue_target.map_or(opcode::SelectionMerge, |_| opcode::LoopMerge),
            &words,
        )?;
        self.op = user;
        Ok(())
    }

    #[inline(never)]
    fn branch(&mut self, op: Op, plan: &Plan) -> Result {
        let (ir, mut detours) = (self.ir, Vec::new());
        let mut words = Words::new();
        for position in 0..op.successor_count(ir) {
            words.push(self.edge(op, position, &mut detours)?);
        }
        let opcode = if let Some(branch) = op.cast::<BranchConditional>(ir) {
            words.insert(0, self.value_id(branch.condition(ir))?);
            for weight in
                branch.branch_weights(ir).into_iter().flat_map(|weights| i32s(ir, weights))
            {
                words.push(self.literal(weight as u32)?);
            }
            opcode::BranchConditional
        } else if let Some(switch) = op.cast::<Switch>(ir) {
            words = self.switch_operands(switch, &words)?;
            opcode::Switch
        } else {
            opcode::Branch
        };
        let block = op.block(ir).map(|block| self.flow.blocks[block]);
        let selection =
            block.and_then(|it| it.heads_selection).filter(|_| !matches!(plan, Plan::Branch));
        match block.and_then(|it| it.heads_loop).or(selection) {
            Some(merge) => self.merge(merge)?,
            // The branch into a loop has no place of its own in the source.
            None if self.settings().has_lines && enters_loop(ir, op) => {}
            None => self.line(Section::Blocks, op)?,
        }
        self.emit(Section::Blocks, opcode, &words)?;
        detours.into_iter().try_for_each(|(label, target)| {
            self.label(label)?;
            self.emit(Section::Blocks, opcode::Branch, &[target])
        })
    }

    fn switch_operands(&mut self, switch: Switch, targets: &[u32]) -> Result<Words> {
        let (ir, selector) = (self.ir, switch.selector(self.ir));
        let mut words = Words::from_slice(&[self.value_id(selector)?, targets[0]]);
        let literals = switch.literals(ir).and_then(|it| it.as_dense(ir)?.ints());
        for (literal, &target) in literals.into_iter().flatten().zip(&targets[1..]) {
            for word in number_words(ir, selector.ty(ir), literal.words()[0]).unwrap_or_default() {
                words.push(self.literal(word)?);
            }
            words.push(target);
        }
        Ok(words)
    }

    /// Notes what `op` passes to its successor at `position`, and returns the label to branch to.
    /// A phi has one value for each basic block, so a second edge with other values takes a detour.
    fn edge(&mut self, op: Op, position: usize, detours: &mut Vec<(u32, u32)>) -> Result<u32> {
        let (ir, target) = (self.ir, op.successor(self.ir, position));
        let BlockPlan { label: to, edge: latest, .. } = self.flow.blocks[target];
        if target.arguments(ir).is_empty() {
            return Ok(to);
        }
        let Some(branch) = op.interface::<Branch>(ir) else { return Ok(to) };
        let mut arguments = Words::new();
        self.push_value_ids(&mut arguments, branch.operands(op, ir, position))?;
        let twin =
            latest.map(|at| &self.flow.edges[at]).filter(|edge| edge.from == self.flow.label);
        match twin.map(|edge| self.flow.arguments[edge.arguments.clone()] == *arguments) {
            Some(true) => Ok(to),
            Some(false) => {
                let detour = self.new_id();
                detours.push((detour, to));
                self.add_edge(to, detour, &arguments);
                Ok(detour)
            }
            None => {
                self.plan_of(target).edge = Some(self.flow.edges.len());
                self.add_edge(to, self.flow.label, &arguments);
                Ok(to)
            }
        }
    }

    fn add_edge(&mut self, to: u32, from: u32, arguments: &[u32]) {
        let start = self.flow.arguments.len();
        self.flow.arguments.extend_from_slice(arguments);
        self.flow.edges.push(Edge { to, from, arguments: start..start + arguments.len() });
    }

    fn missing_blocks(&mut self) -> Result {
        while let Some((label, header)) = self.flow.missing.pop() {
            self.label(label)?;
            let Some(header) = header else {
                self.emit(Section::Blocks, opcode::Unreachable, &[])?;
                continue;
            };
            let arguments = header.arguments(self.ir).types().map(|ty| self.id(Need::Undef(ty)));
            let (arguments, to) =
                (arguments.collect::<Result<Words>>()?, self.flow.blocks[header].label);
            self.add_edge(to, label, &arguments);
            self.emit(Section::Blocks, opcode::Branch, &[to])?;
        }
        Ok(())
    }

    /// Moves the blocks to the function's section, with their phis, now that all edges are known.
    fn add_phis(&mut self) -> Result {
        let ir = self.ir;
        let (mut words, mut copied) = (std::mem::take(self.section(Section::Blocks)), 0);
        self.flow.edges.sort_by_key(|edge| edge.to);
        for at in 0..self.flow.phis.len() {
            let (position, block) = self.flow.phis[at];
            self.section(self.section).extend_from_slice(&words[copied..position]);
            copied = position;
            self.op = block.first_op(ir).unwrap_or(self.op);
            let label = self.flow.blocks[block].label;
            let first = self.flow.edges.partition_point(|edge| edge.to < label);
            for (number, argument) in block.arguments(ir).enumerate() {
                let mut phi =
                    Words::from_slice(&[self.type_id(argument.ty(ir))?, self.values[argument]]);
                for edge in self.flow.edges[first..].iter().take_while(|edge| edge.to == label) {
                    phi.extend([self.flow.arguments[edge.arguments.start + number], edge.from]);
                }
                self.emit(
                    self.section,
                    if phi.len() > 2 { opcode::Phi } else { opcode::Undef },
                    &phi,
                )?;
            }
        }
        self.section(self.section).extend_from_slice(&words[copied..]);
        words.clear();
        *self.section(Section::Blocks) = words;
        self.flow.phis.clear();
        self.flow.edges.clear();
        self.flow.arguments.clear();
        Ok(())
    }
}
