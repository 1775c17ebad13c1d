//! Verifying one long block, or one long list of blocks, in parallel.
//!
//! Each worker takes a *span* of the ops or of the blocks, and knows only the values that the span
//! defines. The verifier of the whole takes what they find in order, and looks up the other operands
//! itself.

use super::{Verifier, structure};
use crate::diagnostic::Result;
use crate::ir::{Block, Cut, Entry, Ir, Op, Slot};

impl Verifier {
    pub(super) fn can_share_out(&self, ir: &Ir, block: Block) -> bool {
        !self.has_span && block.is_in_large_arena(ir) && ir.is_parallel()
    }

    /// Goes on in `block` from `first`, to its end or to an op that is large itself, and gives that.
    pub(super) fn share_out_ops(&mut self, ir: &Ir, block: Block, first: Op) -> Result<Option<Op>> {
        self.share_out(ir, block, first.cuts_onwards(ir, |_| {}), |worker, first, last| {
            let mut results = Vec::new();
            for entry in first.entries_onwards(ir) {
                worker.whole_op(ir, entry)?;
                results.extend(entry.result_slots());
                if entry.op() == last {
                    break;
                }
            }
            Ok(results)
        })
    }

    /// Goes on from `first` to the end of its region or to a block that is large itself, and gives that.
    pub(super) fn share_out_blocks(&mut self, ir: &Ir, first: Block) -> Result<Option<Block>> {
        // Only the entry block plainly dominates all of a span.
        self.scopes.leave_for(None);
        self.share_out(ir, first, first.cuts_onwards(ir), |worker, first, last| {
            let end = last.next(ir);
            for block in first.onwards(ir).take_while(|&block| Some(block) != end) {
                worker.scopes.leave_for(block.single_predecessor(ir));
                worker.scopes.enter_block(ir, block, false);
                block.entries(ir).try_for_each(|entry| worker.whole_op(ir, entry))?;
                structure::check_block_end(ir, block)?;
            }
            Ok(Vec::new())
        })
    }

    /// Has workers `verify` each of the `cuts` up to a large one. `verify` gives the values that
    /// stay in scope after its span.
    fn share_out<T: Copy + Send>(
        &mut self,
        ir: &Ir,
        block: Block,
        cuts: impl Iterator<Item = Cut<T>> + Send,
        verify: impl Fn(&mut Self, T, T) -> Result<Vec<Slot>> + Sync,
    ) -> Result<Option<T>> {
        let (fork, trust, mut large) = (self.forks(), self.trust, None);
        let spans = cuts.map_while(|cut| match cut {
            Cut::Range(first, last) => Some((first, last)),
            Cut::Large(item) => {
                large = Some(item);
                None
            }
        });
        ir.par_map_in_order(
            spans,
            || Self { trust, has_span: true, ..fork() },
            |worker, (first, last)| {
                worker.memo.resume(ir);
                let outer = worker.scopes.begin_span(ir, block);
                let results = verify(worker, first, last);
                worker.open.clear();
                let (findings, operands) = (worker.take_findings(), worker.scopes.end_span(outer));
                results.map(|results| (findings, operands, results))
            },
            |(findings, operands, results)| {
                self.add_findings(findings);
                self.scopes.add_span(operands, &results);
                Ok(())
            },
        )?;
        Ok(large)
    }

    #[inline(always)]
    fn whole_op(&mut self, ir: &Ir, entry: Entry<'_>) -> Result {
        if self.visit(ir, entry)? { self.finish_open(ir, 0) } else { Ok(()) }
    }
}
