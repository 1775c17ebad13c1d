//! What a branch on a condition says about that condition, in the code that it leads to.

use smallvec::SmallVec;
use tessir_engine::{Builder, Ir, Op, Use, Value};

use crate::arith;

pub(crate) type Uses = SmallVec<[Use; 4]>;

/// The uses of `value` by `ops`, which `contains` also recognizes.
///
/// Thousands of branches can share a condition, and one can lead to thousands of ops. So this goes
/// through the uses and the ops in step, and answers from whichever list ends first.
pub(crate) fn uses_by(
    ir: &Ir,
    value: Value,
    mut ops: impl Iterator<Item = Op>,
    contains: impl Fn(Op) -> bool,
) -> Uses {
    let (mut by_uses, mut by_ops) = (Uses::new(), Uses::new());
    for at in value.uses(ir) {
        let Some(op) = ops.next() else { return by_ops };
        let positions = op.operands(ir).enumerate().filter(|it| it.1 == value);
        positions.for_each(|(position, _)| by_ops.push(Use { op, position }));
        if contains(at.op) {
            by_uses.push(at);
        }
    }
    by_uses
}

/// Makes `uses` use the constant `holds`, if there are any.
pub(crate) fn assume(builder: &mut Builder<'_>, uses: &[Use], holds: bool) -> Option<()> {
    let constant = (!uses.is_empty()).then(|| arith::Constant::bool(builder, holds))?;
    uses.iter().for_each(|at| builder.set_operand(at.op, at.position, constant));
    Some(())
}

/// `condition ? a : b`, which needs no op if they are the same.
pub(crate) fn select(builder: &mut Builder<'_>, condition: Value, a: Value, b: Value) -> Value {
    if a == b { a } else { arith::Select::build(builder, condition, a, b).result(builder) }
}
