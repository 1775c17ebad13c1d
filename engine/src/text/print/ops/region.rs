//! Writing regions and blocks.

use smallvec::SmallVec;

use super::{OpPrinter, Place};
use crate::depth::recurse;
use crate::ir::{Block, Op, Region, Value};
use crate::ops::Flags;

/// What to write of a region's first block, where its op's syntax implies the rest.
#[derive(Clone, Copy, Debug)]
pub struct RegionStyle {
    /// Write its label and arguments, if it has arguments.
    pub arguments: bool,
    /// Write its terminator.
    pub terminator: bool,
    /// Write its label if it has no ops.
    pub empty_block: bool,
}

impl RegionStyle {
    /// Everything.
    pub const FULL: Self = Self { arguments: true, terminator: true, empty_block: false };
    /// For an op whose syntax names the arguments.
    pub const BODY: Self = Self { arguments: false, ..Self::FULL };
    pub(super) const GENERIC: Self = Self { empty_block: true, ..Self::FULL };
}

impl OpPrinter<'_> {
    /// Writes `{ ... }`.
    pub fn region(&mut self, region: Region, style: RegionStyle) {
        if self.options.skip_regions {
            return self.write("{...}");
        }
        self.write("{\n");
        if let Some(entry) = region.entry(self.ir) {
            let (ir, outer) = (self.ir, self.place);
            let default_dialect = region.parent(ir).map_or("", |op| op.def(ir).default_dialect);
            self.place = Place { depth: outer.depth + 1, default_dialect, ..outer };
            recurse(self.place.depth, || {
                let has_label = style.arguments && !entry.arguments(ir).is_empty()
                    || style.empty_block && entry.first_op(ir).is_none();
                self.block(entry, has_label, style.terminator);
                if let Some(second) = entry.next(ir) {
                    self.blocks_from(second);
                }
            });
            self.place = outer;
        }
        self.indent();
        self.write("}");
    }

    /// Writes `%name: type`. Follow it with [`argument_location`](Self::argument_location).
    pub fn typed_argument(&mut self, argument: Value) {
        self.operand(argument);
        self.write(": ");
        self.printer.ty(argument.ty(self.ir));
    }

    /// Writes ` loc(..)`, if locations are printed.
    pub fn argument_location(&mut self, argument: Value) {
        if self.options.debug_info {
            self.printer.trailing_location(argument.location(self.ir), false);
        }
    }

    pub(super) fn block(&mut self, block: Block, has_label: bool, has_terminator: bool) {
        let ir = self.ir;
        if has_label {
            self.label(block);
        }
        let is_hidden = |op: Op| !has_terminator && op.has(ir, Flags::TERMINATOR);
        let last =
            block.last_op(ir).and_then(|op| if is_hidden(op) { op.previous(ir) } else { Some(op) });
        self.indented(|p| {
            if p.options.value_users {
                block.arguments(ir).for_each(|argument| p.users_of_argument(argument));
            }
            if let Some((first, last)) = block.first_op(ir).zip(last) {
                p.lines(block, first, last);
            }
        });
    }

    fn label(&mut self, block: Block) {
        let ir = self.ir;
        self.indent();
        self.successor(block);
        if !block.arguments(ir).is_empty() {
            self.write("(");
            self.each_item(block.arguments(ir), |p, argument| {
                p.typed_argument(argument);
                p.argument_location(argument);
            });
            self.write(")");
        }
        self.write(":");

        let mut predecessors = SmallVec::<[_; 4]>::new();
        block.predecessors(ir).for_each(|it| predecessors.push((self.names.block(it), it)));
        predecessors.sort_unstable_by_key(|it| it.0);
        match predecessors.len() {
            0 if block.is_entry(ir) => {}
            0 => self.write("  // no predecessors"),
            1 => self.write("  // pred: "),
            count => {
                self.write("  // ");
                self.number(count);
                self.write(" preds: ");
            }
        }
        self.each_item(&predecessors, |p, it| p.successor(it.1));
        self.write("\n");
    }
}
