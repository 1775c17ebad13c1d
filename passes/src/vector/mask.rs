//! `lower-vector-mask`: gives the mask of a `vector.mask` to the op in it, if that takes one.

use tessir_dialect::vector::{Gather, Mask, Transfer};
use tessir_engine::{InsertPoint, PassDef, Rewriter};

use super::emit::Emit;
use super::folding_patterns;
use crate::greedy::GreedyPass;

/// Turns masked transfers and gathers into ones with a mask operand.
pub static LOWER_VECTOR_MASK: PassDef = PassDef {
    title: "LowerVectorMaskPass",
    anchor: Some("func.func"),
    ..PassDef::new("lower-vector-mask", "Lower vector.mask around transfers and gathers", |_| {
        let mut patterns = folding_patterns();
        patterns.add(to_operand);
        Ok(GreedyPass::boxed(patterns))
    })
};

/// An op that has a mask of its own keeps only the lanes that both set.
fn to_operand(op: Mask, rw: &mut Rewriter<'_>) -> Option<()> {
    let masked = op.masked(rw).filter(|_| op.passthru(rw).is_none())?;
    let own = match masked.cast::<Gather>(rw) {
        Some(gather) => Some(gather.mask(rw)),
        None => {
            let transfer = Transfer::of(rw, masked)?;
            let holds_vectors = transfer.base.ty(rw).element_or_self(rw).is_vector(rw);
            Some(transfer).filter(|_| !holds_vectors)?.mask
        }
    };
    let outer = op.mask(rw);
    let mask = own.map_or(outer, |own| rw.and(outer, own));
    rw.move_op(masked, InsertPoint::Before(*op));
    rw.set_operand_group(masked, "mask", &[mask]);
    rw.replace_with(op, masked);
    Some(())
}
