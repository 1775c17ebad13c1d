//! Rules for `step`.

use tessir_dialect_common::fold::Known;
use tessir_dialect_core::arith::{self, CmpI, IntPredicate};
use tessir_engine::{Attr, Ir, Rewriter};

use crate::vector::{Step, VectorType};

/// What `step pred c` is in every lane, if `c` is past them all. That must hold for an `index` of 32
/// bits too.
fn outcome(ir: &Ir, comparison: CmpI, last: u64) -> Option<bool> {
    use IntPredicate::*;
    let wide = ir.int(comparison.rhs(ir))?.to_u64()?;
    let bound = wide.min(wide & u64::from(u32::MAX));
    match comparison.predicate(ir) {
        Ult | Ne if last < bound => Some(true),
        Uge | Eq if last < bound => Some(false),
        Ule if last <= bound => Some(true),
        Ugt if last <= bound => Some(false),
        _ => None,
    }
}

/// A comparison with a constant that is past every lane is a constant.
pub fn decide_comparison(op: Step, rw: &mut Rewriter<'_>) -> Option<()> {
    let result = op.result(rw);
    let ty = Some(VectorType::of_value(rw, result)).filter(|it| it.is_fixed())?;
    let comparisons = result.users(rw).filter_map(|it| it.cast::<CmpI>(rw));
    let (comparison, holds) = comparisons
        .filter(|it| it.lhs(rw) == result)
        .find_map(|it| Some((it, outcome(rw, it, ty.count() as u64 - 1)?)))?;
    let lanes = Attr::splat(rw, ty.mask(rw), Attr::bool(holds));
    let constant = arith::Constant::build(&mut Rewriter::before(rw, *comparison), lanes);
    rw.replace_with(comparison, constant);
    Some(())
}
