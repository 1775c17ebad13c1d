//! Removing the debug instructions that give a scope or a line to no code.

use tessir_dialect::spirv::debug_info::{self, LINE, NO_LINE, NO_SCOPE, SCOPE};
use tessir_engine::{Flags, Ir, Op, Region};

use super::declarations::is_declaration;

/// What is known about the scopes, or about the lines, at some place in a block.
#[derive(Default)]
struct Track {
    /// The one that holds for the last instruction.
    current: Option<Op>,
    /// One that has come since.
    pending: Option<Op>,
}

/// Erases each scope and line of `body` that the next one hides, or that says what holds already.
pub(super) fn prune(ir: &mut Ir, body: Region) {
    let mut useless = Vec::new();
    for block in body.blocks(ir) {
        let [mut scopes, mut lines] = [Track::default(), Track::default()];
        for op in block.ops(ir) {
            match debug_info::number(op, ir) {
                Some(SCOPE | NO_SCOPE) => useless.extend(scopes.pending.replace(op)),
                Some(LINE | NO_LINE) => useless.extend(lines.pending.replace(op)),
                _ if op.has(ir, Flags::BLOCK_MARKER) || is_declaration(op, ir) => {}
                _ => useless
                    .extend([&mut scopes, &mut lines].into_iter().filter_map(|it| it.apply(ir))),
            }
        }
    }
    useless.retain(|op| !op.is_used(ir));
    ir.erase_ops(&useless);
}

impl Track {
    /// Lets the pending one hold. Returns it if that changes nothing.
    fn apply(&mut self, ir: &Ir) -> Option<Op> {
        let pending = self.pending.take()?;
        if self.current.is_some_and(|it| it.is_equivalent_to(ir, pending)) {
            return Some(pending);
        }
        self.current = Some(pending);
        None
    }
}
