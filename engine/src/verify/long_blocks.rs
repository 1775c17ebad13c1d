//! Verifying one long block in parallel.
//!
//! Each worker takes a *span* of its ops, and knows only the values that the span defines. The
//! verifier of the block takes what they find in order, and looks up the other operands itself.

use super::scopes::SpanValues;
use super::{Findings, Verifier};
use crate::diagnostic::Result;
use crate::ir::{Block, Cut, Ir, Op};

impl Verifier {
    pub(super) fn can_share_out(&self, ir: &Ir, block: Block) -> bool {
        !self.has_span && block.is_in_large_arena(ir) && ir.is_parallel()
    }

    /// Goes on in `block` from `first`, to its end or to an op that is large itself.
    pub(super) fn share_out(&mut self, ir: &Ir, block: Block, first: Op) -> Result {
        let (fork, trust, mut large) = (self.forks(), self.trust, None);
        let spans = first.cuts_onwards(ir, |_| {}).map_while(|cut| match cut {
            Cut::Range(first, last) => Some((first, last)),
            Cut::Large(op) => {
                large = Some(op);
                None
            }
        });
        ir.par_map_in_order(
            spans,
            || Self { trust, has_span: true, ..fork() },
            |worker, (first, last)| worker.span(ir, block, first, last),
            |(findings, values)| {
                self.add_findings(findings);
                self.scopes.add_span(values);
                Ok(())
            },
        )?;
        let open = self.open.last_mut().expect("an op is open");
        (open.at, open.passed) = (Some((block, large)), self.passed);
        Ok(())
    }

    fn span(
        &mut self,
        ir: &Ir,
        block: Block,
        first: Op,
        last: Op,
    ) -> Result<(Findings, SpanValues)> {
        self.memo.resume(ir);
        let (outer, mut results) = (self.scopes.begin_span(ir, block), Vec::new());
        let mut visit_all = || {
            for entry in first.entries_onwards(ir) {
                if self.visit(ir, entry)? {
                    self.finish_open(ir, 0)?;
                }
                results.extend(entry.result_slots());
                if entry.op() == last {
                    break;
                }
            }
            Ok(())
        };
        let verified: Result = visit_all();
        self.open.clear();
        let found = (self.take_findings(), self.scopes.end_span(outer, results));
        verified.map(|()| found)
    }
}
