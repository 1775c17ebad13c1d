//! Writing a function's blocks and regions as basic blocks, with merge instructions and phis.

use std::ops::Range;

use hashbrown::HashSet;
use tessir_engine::interfaces::Branch;
use tessir_engine::{Block, Components, Enum, Ir, Op, Region, Result};

use super::constants::number_words;
use super::encoder::{Encoder, Need, Section, Words};
use super::function::FunctionWriter;
use crate::binary::plan::Plan;
use crate::control_flow::BlockGraph;
use crate::instructions::{LoopHeader, SelectionHeader};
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
    graph: BlockGraph,
    labels: Vec<u32>,
}

#[derive(Clone, Copy)]
struct BlockPlan {
    label: u32,
    /// The loop that begins with it, or the selection that its terminator begins.
    heads: Option<Merge>,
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
    /// The label of a merge block that the IR lacks, or of a continue target and its loop's header.
    Missing(u32, Option<Block>),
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

    /// The label of the basic block that is being written.
    pub fn label(&self) -> u32 {
        self.label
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

fn is_construct(op: Op, ir: &Ir) -> bool {
    op.is::<Selection>(ir) || op.is::<Loop>(ir)
}

impl FunctionWriter<'_> {
    pub(super) fn body(&mut self, body: Region) -> Result {
        let function = self.op;
        self.flow.entry = self.schedule(body, false);
        self.flow.label = self.flow.entry;
        // The variables follow this label, and then all else.
        self.emit(self.section, opcode::Label, &[self.flow.entry])?;
        while let Some(task) = self.flow.tasks.pop() {
            match task {
                Task::Block(block) => self.block(block)?,
                Task::Ops(first) => self.ops(first)?,
                Task::Missing(label, header) => self.missing_block(label, header)?,
            }
        }
        self.op = function;
        self.sampled_images.clear();
        if let Some(line) = self.lines.end_function() {
            self.emit_line(self.section, line)?;
        }
        self.add_phis()
    }

    /// Plans the blocks of `region`, puts them next in line, and returns the label of the first.
    /// Unless it `starts_block`, that one goes on with the basic block that is open.
    fn schedule(&mut self, region: Region, starts_block: bool) -> u32 {
        let (ir, mut labels) = (self.ir, std::mem::take(&mut self.flow.labels));
        self.flow.graph.read(ir, region);
        labels.clear();
        labels.resize_with(self.flow.graph.graph.len(), || self.new_id());
        let Flow { graph: BlockGraph { graph, blocks, headers, .. }, tasks, blocks: plans, .. } =
            &mut self.flow;
        for (number, (&block, header)) in blocks.iter().zip(headers.iter()).enumerate() {
            let heads = header.zip(graph.construct(number)).map(|(op, it)| Merge {
                op,
                merge: labels[it.merge],
                continue_target: it.continue_target.map(|target| labels[target]),
            });
            plans.insert(block, BlockPlan { label: labels[number], heads, edge: None });
        }
        tasks.extend(graph.order().iter().rev().map(|&number| match blocks.get(number) {
            Some(block) if number == 0 && !starts_block => Task::Ops(block.first_op(ir)),
            Some(&block) => Task::Block(block),
            None => {
                let header = graph.successors(number).first();
                Task::Missing(labels[number], header.map(|&it| blocks[it]))
            }
        }));
        self.flow.labels = labels;
        self.flow.labels[0]
    }

    fn plan_of(&mut self, block: Block) -> &mut BlockPlan {
        self.flow.blocks.get_mut(block).expect("a region's blocks are planned together")
    }

    fn label(&mut self, label: u32) -> Result {
        self.flow.label = label;
        self.lines.start_block();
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
        if let Some(merge) = plan.heads.filter(|it| it.continue_target.is_some())
            && (block.ops(ir).any(|op| is_construct(op, ir))
                || !block.last_op(ir).is_some_and(branches))
        {
            self.plan_of(block).heads = None;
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
            if !self.sampled_images.is_empty() {
                self.sample_here(op)?;
            }
            match self.begin(op)? {
                Plan::Selection | Plan::Loop if op.region(ir, 0).is_empty(ir) => {}
                plan @ (Plan::Selection | Plan::Loop) => {
                    self.flow.tasks.push(Task::Ops(next));
                    // A loop's first block only branches.
                    let is_selection = matches!(plan, Plan::Selection);
                    let header = self.schedule(op.region(ir, 0), is_selection);
                    if is_selection {
                        self.emit(Section::Blocks, opcode::Branch, &[header])?;
                    }
                    return Ok(());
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
        let (mut words, known) = (Words::new(), self.flow.edges.len());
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
            if !detours.is_empty() {
                self.choose_arguments(switch, &mut words, known, &std::mem::take(&mut detours))?;
            }
            words = self.switch_operands(switch, &words)?;
            opcode::Switch
        } else {
            opcode::Branch
        };
        let is_needed = |it: &Merge| it.continue_target.is_some() || !matches!(plan, Plan::Branch);
        match op.block(ir).and_then(|block| self.flow.blocks[block].heads).filter(is_needed) {
            Some(merge) => self.merge(merge)?,
            None => self.line(Section::Blocks, op)?,
        }
        self.emit(Section::Blocks, opcode, &words)?;
        detours.into_iter().try_for_each(|(label, target)| self.detour(label, target))
    }

    fn detour(&mut self, label: u32, target: u32) -> Result {
        self.label(label)?;
        self.emit(Section::Blocks, opcode::Branch, &[target])
    }

    /// Several cases cannot lead to another, as `detours` would. So they go in a switch of their
    /// own, whose phis are what `switch` then passes. `targets` are its labels, and its edges are
    /// those after the `known` ones.
    #[cold]
    fn choose_arguments(
        &mut self,
        switch: Switch,
        targets: &mut [u32],
        known: usize,
        detours: &[(u32, u32)],
    ) -> Result {
        let (ir, header, join) = (self.ir, self.flow.label, self.new_id());
        let is_detour: HashSet<u32> = detours.iter().map(|it| it.0).collect();
        let first: Words =
            targets.iter().map(|it| if is_detour.contains(it) { *it } else { join }).collect();
        let words = self.switch_operands(switch, &first)?;
        self.emit(Section::Blocks, opcode::SelectionMerge, &[join, 0])?;
        self.emit(Section::Blocks, opcode::Switch, &words)?;
        detours.iter().try_for_each(|&(label, _)| self.detour(label, join))?;
        self.label(join)?;

        let (direct, others): (Vec<_>, Vec<_>) =
            self.flow.edges.drain(known..).partition(|edge| edge.from == header);
        let mut blocks = switch.successors(ir).filter(|it| !it.arguments(ir).is_empty());
        for edge in direct {
            let block = blocks.find(|&it| self.flow.blocks[it].label == edge.to);
            let block = block.expect("the edges are in the order of the successors");
            let mut arguments = Words::from_slice(&self.flow.arguments[edge.arguments.clone()]);
            if others.iter().any(|other| other.to == edge.to) {
                for (number, ty) in block.arguments(ir).types().enumerate() {
                    let mut phi = Words::from_slice(&[self.type_id(ty)?, self.new_id()]);
                    phi.extend([arguments[number], header]);
                    for other in &others {
                        let source = if other.to == edge.to { other } else { &edge };
                        phi.extend([
                            self.flow.arguments[source.arguments.start + number],
                            other.from,
                        ]);
                    }
                    self.emit(Section::Blocks, opcode::Phi, &phi)?;
                    arguments[number] = phi[1];
                }
            }
            self.plan_of(block).edge = None;
            self.add_edge(edge.to, join, &arguments);
        }
        for (target, block) in targets.iter_mut().zip(switch.successors(ir)) {
            *target = self.flow.blocks[block].label;
        }
        Ok(())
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

    fn missing_block(&mut self, label: u32, header: Option<Block>) -> Result {
        self.label(label)?;
        let Some(header) = header else {
            return self.emit(Section::Blocks, opcode::Unreachable, &[]);
        };
        let arguments = header.arguments(self.ir).types().map(|ty| self.id(Need::Undef(ty)));
        let (arguments, to) =
            (arguments.collect::<Result<Words>>()?, self.flow.blocks[header].label);
        self.add_edge(to, label, &arguments);
        self.emit(Section::Blocks, opcode::Branch, &[to])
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
