//! Ops that are given what they write into.

use tessir_engine::{Interface, Ir, Op, Outline, Result, Value, ValueRange};

/// The interface of an op in destination-passing style. It writes each of its *inits* that is a
/// buffer. For each that is a tensor it has a result, which is that tensor as it is once written.
pub struct Destinations {
    /// The position of the operand group that holds the inits.
    pub group: usize,
}

impl Destinations {
    /// The inits of `op`, or `None` if it lacks the interface.
    pub fn inits(op: Op, ir: &Ir) -> Option<ValueRange<'_>> {
        Some(op.operand_group(ir, op.interface::<Self>(ir)?.group))
    }

    /// The init that `result` is a changed copy of.
    pub fn init_of(result: Value, ir: &Ir) -> Option<Value> {
        let op = result.defining_op(ir)?;
        let tensors = Self::inits(op, ir)?.filter(|it| it.ty(ir).is_tensor(ir));
        op.results(ir).zip(tensors).find(|pair| pair.0 == result).map(|pair| pair.1)
    }
}

impl Interface for Destinations {
    fn verify_outline(&self, op: Outline<'_>) -> Result {
        let (cx, positions, results) =
            (op.context(), op.operand_group(self.group), op.result_types());
        let fail = |message: String| Err(op.error(message));
        let inits = positions.clone().zip(op.operand_types().skip(positions.start));
        if let Some((at, _)) = inits.clone().find(|it| !it.1.is_tensor(cx) && !it.1.is_memref(cx)) {
            return fail(format!("expected that operand #{at} is a tensor or a memref"));
        }
        let tensors = inits.filter(|it| it.1.is_tensor(cx));
        let (found, expected) = (results.len(), tensors.clone().count());
        if found != expected {
            return fail(format!(
                "expected the number of tensor results ({found}) to be equal to the number of \
                 output tensors ({expected})"
            ));
        }
        match tensors.zip(results).find(|((_, init), result)| init != result) {
            Some(((at, init), result)) => fail(format!(
                "expected type of operand #{at} ('{}') to match type of corresponding result ('{}')",
                init.display(cx),
                result.display(cx)
            )),
            None => Ok(()),
        }
    }
}
