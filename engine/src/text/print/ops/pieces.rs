//! Printing a large module in pieces, which threads can share.
//!
//! One printer goes through the ops that are large, such as the module or a huge function, and
//! leaves each stretch of small ops or blocks in them as a task. It names the values of those large
//! ops, so a task needs only the names and its indentation.

use std::sync::Arc;

use super::cuts::{Cut, cut_blocks, cut_ops};
use super::{Names, OpPrinter, Place};
use crate::attributes::Attr;
use crate::ir::{Block, Op};
use crate::text::print::Survey;

pub(super) enum Piece {
    Printed(Box<Printed>),
    Task(Task),
}

pub(super) type Task = (Place, Arc<Names>, Stretch);

/// Consecutive ops or blocks: the first and the last.
#[derive(Clone, Copy)]
pub(super) enum Stretch {
    Ops(Block, Op, Op),
    Blocks(Block, Block),
}

pub(super) struct Printed {
    pub text: Vec<u8>,
    pub survey: Survey,
    pub resources: Vec<Attr>,
}

impl OpPrinter<'_> {
    /// Writes the ops from `first` to `last` of `block`, a line each.
    pub(super) fn lines(&mut self, block: Block, first: Op, last: Op) {
        if self.pieces.is_some() {
            return self.split_ops(block, [first, last]);
        }
        let mut next = Some(first);
        while let Some(mut op) = next {
            if op.arena_number() == block.arena_number() {
                let Some(left) = self.lines_from_templates(op, last) else { return };
                op = left;
            }
            self.line_in(block, op);
            next = op.next(self.ir).filter(|_| op != last);
        }
    }

    fn split_ops(&mut self, block: Block, ends: [Op; 2]) {
        for cut in cut_ops(self.ir, block, ends) {
            match cut {
                Cut::Stretch(first, last) => self.leave(Stretch::Ops(block, first, last)),
                Cut::Large(op) => self.line_in(block, op),
            }
        }
    }

    /// Writes the blocks from `first` on, with their labels.
    pub(super) fn blocks_from(&mut self, first: Block) {
        if self.pieces.is_none() {
            return first.onwards(self.ir).for_each(|block| self.block(block, true, true));
        }
        for cut in cut_blocks(self.ir, first) {
            match cut {
                Cut::Stretch(first, last) => self.leave(Stretch::Blocks(first, last)),
                Cut::Large(block) => self.block(block, true, true),
            }
        }
    }

    fn leave(&mut self, stretch: Stretch) {
        let printed = (!self.out.is_empty()).then(|| Piece::Printed(Box::new(self.take_printed())));
        let pieces = self.pieces.as_mut().expect("only the splitting printer leaves tasks");
        pieces.extend(printed);
        pieces.push(Piece::Task((self.place, self.names.clone(), stretch)));
    }

    pub(super) fn run(&mut self, (place, names, stretch): Task) {
        let ir = self.ir;
        (self.place, self.names) = (place, names);
        match stretch {
            Stretch::Ops(block, first, last) => self.lines(block, first, last),
            Stretch::Blocks(first, last) => {
                let end = last.next(ir);
                let blocks = first.onwards(ir).take_while(|&block| Some(block) != end);
                blocks.for_each(|block| self.block(block, true, true))
            }
        }
    }

    pub(super) fn take_printed(&mut self) -> Printed {
        let text = std::mem::take(&mut self.printer.out);
        Printed { text, survey: self.take_survey(), resources: self.take_used_resources() }
    }
}
