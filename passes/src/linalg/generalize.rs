//! `linalg-generalize-named-ops`: spells out the maps, loops and body of each structured op.

use tessir_dialect::linalg::{Generic, StructuredOp};
use tessir_engine::rewrite::Patterns;
use tessir_engine::{Builder, Op, PassDef};

use crate::greedy::GreedyPass;

/// Replaces each other structured op with a `linalg.generic`.
pub static LINALG_GENERALIZE_NAMED_OPS: PassDef = PassDef {
    title: "LinalgGeneralizeNamedOpsPass",
    is_divisible: true,
    ..PassDef::new("linalg-generalize-named-ops", "Turn named linalg ops into generic ones", |_| {
        let mut patterns = Patterns::default();
        patterns.add_general(|op: Op, rw| {
            let named = StructuredOp::of(op, rw).filter(|_| !op.is::<Generic>(rw))?;
            generalize(rw, named);
            Some(())
        });
        Ok(GreedyPass::boxed(patterns))
    })
};

/// Replaces `op` with a generic one at the builder's insertion point.
pub fn generalize(b: &mut Builder<'_>, op: StructuredOp) -> Generic {
    let (inputs, inits) = (op.inputs(b).to_vec(), op.inits(b).to_vec());
    let (maps, loops) = (op.indexing_maps(b), op.iterator_types(b));
    let generic = Generic::with_loops(b, &inputs, &inits, &maps, &loops);
    let (from, to) = (op.region(b, 0), generic.body(b));
    b.move_blocks(from, to, None);
    b.replace_with(*op, generic);
    generic
}
