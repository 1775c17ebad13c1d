//! Printing a large module in segments, which threads can share.
//!
//! One printer goes through the ops that are large, such as the module or a huge function, and
//! leaves each span of small ops or blocks in them as a task. It names the values of those large
//! ops, so a task needs only the names and its indentation.

use std::sync::Arc;

use super::{Names, OpPrinter, Place};
use crate::attributes::Attr;
use crate::ir::{Block, Cut, Op};
use crate::text::print::Survey;

pub(super) enum Segment {
    Printed(Box<Printed>),
    Task(Task),
}

pub(super) type Task = (Place, Arc<Names>, Span);

/// Consecutive ops or blocks: the first and the last.
#[derive(Clone, Copy)]
pub(super) enum Span {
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
        if self.segments.is_some() {
            return self.split_ops(block, first, last);
        }
        let mut next = Some(first);
        while let Some(first) = next {
            let Some(op) = self.lines_from_templates(first, last) else { return };
            self.line_in(block, op);
            next = op.next(self.ir).filter(|_| op != last);
        }
    }

    fn split_ops(&mut self, block: Block, first: Op, last: Op) {
        let (ir, known) = (self.ir, self.names.cuts.get(&block).cloned());
        // The cuts are of the whole block, whose terminator may be left out.
        let hidden = last.next(ir);
        for cut in known.unwrap_or_else(|| first.cuts_onwards(ir, |_| {}).collect()) {
            match cut {
                Cut::Range(op, _) | Cut::Large(op) if Some(op) == hidden => {}
                Cut::Range(first, end) if Some(end) == hidden => {
                    self.leave(Span::Ops(block, first, last))
                }
                Cut::Range(first, last) => self.leave(Span::Ops(block, first, last)),
                Cut::Large(op) => self.line_in(block, op),
            }
        }
    }

    /// Writes the blocks from `first` on, with their labels.
    pub(super) fn blocks_from(&mut self, first: Block) {
        if self.segments.is_none() {
            return first.onwards(self.ir).for_each(|block| self.block(block, true, true));
        }
        for cut in first.cuts_onwards(self.ir) {
            match cut {
                Cut::Range(first, last) => self.leave(Span::Blocks(first, last)),
                Cut::Large(block) => self.block(block, true, true),
            }
        }
    }

    fn leave(&mut self, span: Span) {
        let printed =
            (!self.out.is_empty()).then(|| Segment::Printed(Box::new(self.take_printed())));
        let segments = self.segments.as_mut().expect("only the splitting printer leaves tasks");
        segments.extend(printed);
        segments.push(Segment::Task((self.place, self.names.clone(), span)));
    }

    pub(super) fn run(&mut self, (place, names, span): Task) {
        let ir = self.ir;
        (self.place, self.names) = (place, names);
        match span {
            Span::Ops(block, first, last) => {
                first.data(ir).fetch_until(last.data(ir));
                self.lines(block, first, last)
            }
            Span::Blocks(first, last) => {
                let end = last.next(ir);
                let blocks = first.onwards(ir).take_while(|&block| Some(block) != end);
                blocks.for_each(|block| self.block(block, true, true))
            }
        }
    }

    pub(super) fn take_printed(&mut self) -> Printed {
        let text = std::mem::take(&mut self.printer.out);
        let resources = self.take_used_resources();
        // A template does not note its resources again, which the next text would need.
        if !resources.is_empty() {
            self.templates.disown();
        }
        Printed { text, survey: self.take_survey(), resources }
    }
}
