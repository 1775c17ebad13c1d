//! Unrolling an op that is a [`CountedLoop`].

use tessir_engine::interfaces::{CarriesValues, CountedLoop};
use tessir_engine::{Builder, InsertPoint, Ir, Mapping, Op, Values};

use super::Unroller;
use super::size::{Carried, Constants, Size, is_code};

/// Replaces `op` with copies of its body, if it is such a loop and `unroller` allows that.
pub fn unroll(unroller: &mut Unroller, ir: &mut Ir, op: Op) -> Option<()> {
    let (counted, allowance) = (op.interface::<CountedLoop>(ir)?, unroller.allowance(ir, op)?);
    let trips = (counted.trip_count)(op, ir).filter(|&it| it <= allowance.trips)?;
    let block = op.regions(ir).next()?.single_block(ir)?;
    let (counter, exit) = (block.arguments(ir).next()?, block.last_op(ir)?);
    let inits = op.def(ir).operand_group(op.interface::<CarriesValues>(ir)?.inits?)?;
    let values =
        block.arguments(ir).skip(1).zip(op.operand_group(ir, inits)).zip(exit.operands(ir));
    let carried: Vec<Carried> =
        values.map(|((argument, first), next)| Carried { argument, first, next }).collect();

    let code = block.walk(ir).filter(|&it| it != exit && is_code(ir, it));
    let code: Vec<Op> = code.take(unroller.budget).collect();
    let constants = Constants::of(ir, &code, Some(counter), &carried);
    let per_trip = code.iter().filter(|&&it| !constants.remove(ir, it)).count();
    unroller.spend(allowance, Size { rolled: code.len() + 2, per_trip, fixed: 0 }, trips)?;

    let ops: Vec<Op> = block.ops(ir).take_while(|&it| it != exit).collect();
    let mut values: Values = carried.iter().map(|it| it.first).collect();
    for trip in 0..trips {
        let mut mapping = Mapping::default();
        if counter.is_used(ir) {
            mapping.map_value(counter, (counted.variable)(op, trip, &mut Builder::before(ir, op)));
        }
        for (it, &value) in carried.iter().zip(&values) {
            mapping.map_value(it.argument, value);
        }
        for &original in &ops {
            ir.clone_op(original, InsertPoint::Before(op), &mut mapping);
        }
        values = carried.iter().map(|it| mapping.value(it.next)).collect();
    }
    ir.replace_op(op, &values);
    Some(())
}
