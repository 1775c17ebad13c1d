//! Cutting the text of a large module into pieces that can be printed in parallel.
//!
//! One printer goes through the ops that are large, such as the module or a huge function, and
//! leaves each stretch of small ops or blocks in them as a task. It names the values of those large
//! ops, so a task needs only the names and its indentation.

use std::sync::Arc;

use super::{Names, OpPrinter, Place};
use crate::attributes::Attr;
use crate::context::Contents;
use crate::ir::{Block, Entity, Ir, Links, Op, Walk};
use crate::stream::Reader;
use crate::text::print::Survey;

/// About how many ops one task prints.
const TASK_OPS: usize = 2048;
/// An op or a block with this many ops in it is split.
pub(super) const LARGE_OPS: usize = 4 * TASK_OPS;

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
            let end = last.next(self.ir);
            return self.split_ops(block, first.onwards(self.ir).take_while(|&op| Some(op) != end));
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

    fn split_ops(&mut self, block: Block, ops: impl Iterator<Item = Op>) {
        let (ir, mut counted) = (self.ir, block.arena_number());
        let weigh = |op: Op| {
            // A small arena of guests is weighed whole, without a look at any of them.
            let (number, arena) = (op.arena_number(), ir.arena(op.arena_number()));
            if number == block.arena_number() {
                let index = op.handle().index();
                let Links { previous, next, .. } = arena.nodes[index].links;
                return match arena.extras_of(index).regions.len {
                    0 => 1,
                    // The guests in it are elsewhere.
                    _ if arena.is_host() => weight(ir, op),
                    _ => few_between(previous, next).unwrap_or_else(|| weight(ir, op)),
                };
            }
            if arena.sketch.is_some() || arena.is_host() || arena.nodes.len() >= LARGE_OPS {
                return weight(ir, op);
            }
            let is_new = std::mem::replace(&mut counted, number) != number;
            if is_new { arena.nodes.len() } else { 0 }
        };
        self.split(ops, weigh, Stretch::Ops, |p, op| match ir.is_sketch(op) {
            true => p.leave(ir.starts_batch(op).then_some(Stretch::Batch(op))),
            false => p.line_in(block, op),
        });
    }

    /// Writes blocks with their labels.
    pub(super) fn blocks(&mut self, blocks: impl Iterator<Item = Block>) {
        let (ir, print) = (self.ir, |p: &mut Self, block| p.block(block, true, true));
        if self.pieces.is_none() {
            return blocks.for_each(|block| print(self, block));
        }
        let first_node = |block: Block| {
            let (arena, index) = ir.locate(block);
            arena.blocks[index].ops.first
        };
        let weigh = |block: Block| {
            let guess =
                block.next(ir).and_then(|next| few_between(first_node(block), first_node(next)));
            1 + guess
                .filter(|_| !ir.locate(block).0.is_host())
                .unwrap_or_else(|| weight_of(ir, block.walk(ir)))
        };
        self.split(blocks, weigh, Stretch::Blocks, print);
    }

    /// Prints the heavy ones of `items`, and leaves the rest as tasks.
    fn split<T: Copy>(
        &mut self,
        items: impl Iterator<Item = T>,
        mut weigh: impl FnMut(T) -> usize,
        stretch: fn(T, T) -> Stretch,
        print: impl Fn(&mut Self, T),
    ) {
        let (mut open, mut total) = (None, 0);
        for item in items {
            let weight = weigh(item);
            if total + weight >= TASK_OPS && weight > 0 {
                self.leave(open.take().map(|(first, last)| stretch(first, last)));
                total = 0;
            }
            if weight >= LARGE_OPS {
                print(self, item);
            } else {
                open.get_or_insert((item, item)).1 = item;
                total += weight;
            }
        }
        self.leave(open.map(|(first, last)| stretch(first, last)));
    }

    fn leave(&mut self, stretch: Option<Stretch>) {
        if let Some(stretch) = stretch {
            let printed =
                (!self.out.is_empty()).then(|| Piece::Printed(Box::new(self.take_printed())));
            let pieces = self.pieces.as_mut().expect("only the splitting printer leaves tasks");
            pieces.extend(printed);
            pieces.push(Piece::Task((self.place, self.names.clone(), stretch)));
        }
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
                self.blocks(first.onwards(ir).take_while(|&block| Some(block) != end))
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

/// A guess at how many ops lie between two nodes, if that is few. Ops are mostly stored in order, and
/// counting them would fetch them all.
fn few_between(earlier: u32, later: u32) -> Option<usize> {
    Some(later.wrapping_sub(earlier) as usize).filter(|&count| earlier != 0 && count < TASK_OPS)
}

/// How many ops `op` is, counting no further than [`LARGE_OPS`]. A sketch counts as that many.
pub(super) fn weight(ir: &Ir, op: Op) -> usize {
    match op.region_count(ir) {
        _ if ir.is_sketch(op) => LARGE_OPS,
        0 => 1,
        _ => 1 + weight_of(ir, op.walk(ir)),
    }
}

fn weight_of(ir: &Ir, mut ops: Walk<'_>) -> usize {
    let mut total = 0;
    while let Some(op) = ops.next().filter(|_| total <= LARGE_OPS) {
        total += if ir.is_sketch(op) { LARGE_OPS } else { 1 };
    }
    total
}

/// Aliases are defined before their first use, and distinct attributes are numbered in order.
pub(super) fn needs_whole_module(ir: &Ir) -> bool {
    ir.storage.contents().has(Contents::ALIAS.with(Contents::DISTINCT))
}
