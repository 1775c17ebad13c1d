//! Printing a large module in pieces, which threads can share.
//!
//! One printer goes through the ops that are large, such as the module or a huge function, and
//! leaves each stretch of small ops or blocks in them as a task. It names the values of those large
//! ops, so a task needs only the names and its indentation.

use std::sync::Arc;

use super::cuts::Cut;
use super::{Names, OpPrinter, Place};
use crate::attributes::Attr;
use crate::context::Contents;
use crate::ir::{Block, Ir, Op};
use crate::stream::Reader;
use crate::text::print::Survey;

pub(super) enum Piece {
    Printed(Box<Printed>),
    Task(Task),
}

pub(super) type Task = (Place, Arc<Names>, Stretch);

/// Consecutive ops or blocks: the first and the last.
#[derive(Clone, Copy)]
pub(super) enum Stretch {
    Ops(Op, Op),
    Blocks(Block, Block),
    /// The batch of a stream that starts with this sketch.
    Batch(Op),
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
        for cut in self.cuts.ops(self.ir, block, ends) {
            match cut {
                Cut::Stretch(first, last) => self.leave(Stretch::Ops(first, last)),
                Cut::Large(op) if self.ir.starts_batch(op) => self.leave(Stretch::Batch(op)),
                Cut::Large(op) if self.ir.is_sketch(op) => {}
                Cut::Large(op) => self.line_in(block, op),
            }
        }
    }

    /// Writes the blocks from `first` on, with their labels.
    pub(super) fn blocks_from(&mut self, first: Block) {
        if self.pieces.is_none() {
            return first.onwards(self.ir).for_each(|block| self.block(block, true, true));
        }
        for cut in self.cuts.blocks(self.ir, first) {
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

    /// Prints a stretch, unless the stream that it is from gives up.
    pub(super) fn run(
        &mut self,
        (place, names, stretch): Task,
        reader: Option<&mut Reader<'_>>,
    ) -> Option<()> {
        let ir = self.ir;
        (self.place, self.names) = (place, names);
        match stretch {
            Stretch::Ops(first, last) => self.lines(first.block(ir)?, first, last),
            Stretch::Blocks(first, last) => {
                let end = last.next(ir);
                let blocks = first.onwards(ir).take_while(|&block| Some(block) != end);
                blocks.for_each(|block| self.block(block, true, true))
            }
            Stretch::Batch(first) => {
                let (batch, ops) = reader?.read(first)?;
                (!needs_whole_module(ir)).then_some(())?;
                let block = first.block(ir)?;
                self.with_ir(&batch, |p| ops.iter().for_each(|&(_, op)| p.line_in(block, op)));
            }
        }
        Some(())
    }

    /// Runs `print` on a printer of `ir`, which goes on with the output and the caches of this one.
    fn with_ir(&mut self, ir: &Ir, print: impl FnOnce(&mut OpPrinter<'_>)) {
        let printer = self.printer.sibling();
        let mut other = OpPrinter::new(ir, printer, self.names.clone(), self.is_generic);
        other.place = self.place;
        self.swap_state(&mut other);
        print(&mut other);
        self.swap_state(&mut other);
    }

    fn swap_state(&mut self, other: &mut OpPrinter<'_>) {
        self.printer.swap_state(&mut other.printer);
        self.namer.swap_caches(&mut other.namer);
        std::mem::swap(&mut self.templates, &mut other.templates);
    }

    pub(super) fn take_printed(&mut self) -> Printed {
        let text = std::mem::take(&mut self.printer.out);
        Printed { text, survey: self.take_survey(), resources: self.take_used_resources() }
    }
}

/// Aliases are defined before their first use, and distinct attributes are numbered in order.
pub(super) fn needs_whole_module(ir: &Ir) -> bool {
    ir.storage.contents().has(Contents::ALIAS.with(Contents::DISTINCT))
}
