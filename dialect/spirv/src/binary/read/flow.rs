//! Making a function's blocks from its basic blocks, with markers for its merge instructions.

use smallvec::SmallVec;
use tessir_engine::number::Int;
use tessir_engine::{Attr, Block, Enum, InsertPoint, Location, Op, Type, Value, Values};

use super::blocks::{BasicBlock, Blocks, switch_cases};
use super::function::{FunctionReader, Local};
use super::index::Read;
use crate::binary::words::{Instruction, whole_instructions};
use crate::control_flow::{BlockGraph, RegionFormer, form_regions};
use crate::instructions::{LoopHeader, SelectionHeader};
use crate::*;

struct Sweep<'r, 'a, 'b> {
    reader: &'r mut FunctionReader<'a, 'b>,
    blocks: &'r Blocks<'b>,
    /// For each basic block, its block. A dead one has the entry.
    made: &'r [Block],
    /// For each basic block, the marker of its merge instruction.
    headers: &'r mut [Option<Op>],
}

impl<'b> FunctionReader<'_, 'b> {
    /// Reads the blocks of a function whose first is `entry`, and forms regions if they are wanted.
    pub(super) fn body(
        &mut self,
        entry: Block,
        blocks: &mut Blocks<'b>,
        former: &mut RegionFormer,
    ) -> Read {
        let body = entry.parent(&self.builder).expect("the entry block is in its function");
        self.sweep(entry, blocks, &mut former.graph)?;
        std::mem::swap(&mut blocks.graph, &mut former.graph.graph);
        let (ir, is_whole) = (&mut *self.builder, former.graph.is_whole());
        let is_direct = self.style.makes_regions && is_whole && blocks.all.len() > 1 && {
            former.graph.number_blocks();
            former.choose(ir)
        };
        for &header in former.graph.graph.order() {
            if !(is_direct && former.is_chosen(header)) {
                former.graph.mark_declared(ir, header);
            }
        }
        if is_direct {
            former.form_chosen(ir, body, Some(&self.last_uses));
        } else if self.style.makes_regions && !is_whole {
            form_regions(ir, body);
        }
        Ok(())
    }

    /// Reads `blocks` in structured order, in which a value is defined before it is used, and lists
    /// them and their headers in `made`.
    fn sweep(&mut self, entry: Block, blocks: &Blocks<'b>, made: &mut BlockGraph) -> Read {
        let body = entry.parent(&self.builder).expect("the entry block is in its function");
        let (BlockGraph { blocks: made, headers, .. }, count) = (made, blocks.all.len());
        made.clear();
        made.resize(count, entry);
        headers.clear();
        headers.resize(count, None);
        self.last_uses.clear();
        self.last_uses.resize(count, 0);
        for &position in &blocks.graph.order()[1..] {
            made[position] = self.builder.append_block(body);
            for phi in &blocks.phis[blocks.all[position].phis.clone()] {
                self.builder.add_argument(made[position], phi.ty, Location::UNKNOWN);
            }
        }
        let mut sweep = Sweep { reader: self, blocks, made, headers };
        sweep.forget_dead_blocks()?;
        blocks.graph.order().iter().try_for_each(|&block| sweep.block(block))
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
        for position in (0..blocks.all.len()).filter(|&it| blocks.graph.is_dead(it)) {
            for instruction in self.inside(&blocks.all[position]) {
                if instruction.grammar()?.has_type {
                    let ([ty, id], _) = instruction.split()?;
                    self.reader
                        .define(id, Local::Undef(module.value_type(module.ty(instruction, ty)?)));
                }
            }
        }
        Ok(())
    }

    fn block(&mut self, position: usize) -> Read {
        let (blocks, made) = (self.blocks, self.made[position]);
        let block = &blocks.all[position];
        self.reader.builder.point = InsertPoint::End(made);
        (self.reader.block, self.reader.position) =
            (position as u32, blocks.graph.position(position) as u32);
        let loop_merge = block.merge.filter(|it| u32::from(it.opcode) == opcode::LoopMerge);
        if let Some(merge) = loop_merge {
            self.set_line(block.last_line, merge)?;
            self.begin_loop(position, merge)?;
        }
        self.set_line(block.first_line, block.label)?;
        for (number, phi) in blocks.phis[block.phis.clone()].iter().enumerate() {
            let value = made.argument(&self.reader.builder, number);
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

    /// Locates what is made for `instruction`, where `line` holds.
    fn set_line(&mut self, line: Option<Instruction<'_>>, instruction: Instruction<'_>) -> Read {
        let reader = &mut *self.reader;
        reader.builder.location = reader.style.locate(reader.module.cx, instruction.offset);
        if let Some(line) = line {
            reader.set_line(reader.module.location(line)?);
        }
        Ok(())
    }

    /// A block's argument has no attributes, so a copy of it takes a phi's decorations.
    fn decorate_phi(&mut self, id: u32, value: Value) -> Read {
        let is_decorated = self.reader.module.needs_decorations(id);
        if let Some(copy) = grammar::instruction(opcode::CopyObject).filter(|_| is_decorated) {
            let ty = value.ty(&self.reader.builder);
            let operands = Instruction { offset: 0, opcode: 0, operands: &[id] };
            let copy = self.reader.grammar_op(copy, ty, id, operands)?;
            self.reader.define_value(id, copy.result(&self.reader.builder, 0));
        }
        Ok(())
    }

    fn begin_loop(&mut self, header: usize, merge: Instruction<'_>) -> Read {
        let ([_, _, control], parameters) = merge.split()?;
        let control = LoopControl::from_bits(control)
            .ok_or_else(|| merge.fault(format!("unknown loop control {control}")))?;
        let builder = &mut self.reader.builder;
        let op = LoopHeader::build(builder, control);
        if !parameters.operands.is_empty() {
            let words: Vec<_> = parameters.operands.iter().map(|&word| word as i32).collect();
            op.set_parameters(builder, Some(Attr::i32_array(self.reader.module.cx, &words)));
        }
        self.headers[header] = Some(*op);
        Ok(())
    }

    fn begin_selection(&mut self, header: usize, merge: Instruction<'_>) -> Read {
        let ([_, control], _) = merge.split()?;
        let control = SelectionControl::from_bits(control)
            .ok_or_else(|| merge.fault(format!("unknown selection control {control}")))?;
        let op = SelectionHeader::build(&mut self.reader.builder, control);
        self.headers[header] = Some(*op);
        Ok(())
    }

    fn terminator(&mut self, position: usize) -> Read {
        let blocks = self.blocks;
        let BasicBlock { merge, terminator, .. } = blocks.all[position];
        let successors = blocks.graph.successors(position);
        match (successors, merge) {
            ([], None) => return self.reader.instruction(terminator),
            ([], Some(merge)) => return Err(merge.fault("a header must end with a branch")),
            _ => {}
        }
        if self.reader.style.file.is_some() {
            self.set_line(None, terminator)?;
        }
        let condition = match terminator.opcode.into() {
            opcode::Branch => None,
            _ => Some(self.reader.value(terminator, terminator.operands[0])?),
        };
        let (mut arguments, mut targets) =
            (SmallVec::<[Values; 2]>::new(), SmallVec::<[Block; 2]>::new());
        for &successor in successors {
            let mut values = Values::new();
            for phi in blocks.all[successor].phis.clone() {
                values.push(self.reader.value(terminator, blocks.incoming(phi, position)?)?);
            }
            arguments.push(values);
            targets.push(self.made[successor]);
        }
        if let Some(merge) = merge.filter(|it| u32::from(it.opcode) == opcode::SelectionMerge) {
            self.begin_selection(position, merge)?;
        }
        let (cx, builder) = (self.reader.module.cx, &mut self.reader.builder);
        match (condition, terminator.opcode.into()) {
            (None, _) => _ = Branch::build(builder, &arguments[0], targets[0]),
            (Some(condition), opcode::BranchConditional) => {
                let (yes, no, weights) = (&arguments[0], &arguments[1], &terminator.operands[3..]);
                let branch =
                    BranchConditional::build(builder, condition, yes, no, targets[0], targets[1]);
                if !weights.is_empty() {
                    branch.set_branch_weights(
                        builder,
                        Some(i32_list(cx, weights.iter().map(|&it| it as i32))),
                    );
                }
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
}
