//! Finding a product of matrices in a reduction.
//!
//! Any sum of `x * y` is one, if some parallel loops change only `x` and others only `y`. How the
//! factors are computed does not matter, so a convolution is one too, and so is a product of what
//! has been transposed, padded or converted.

use tessir_dialect::arith;
use tessir_dialect::memref::AtomicKind;
use tessir_engine::{Ir, Type, Value};

use super::combiner::Combiner;
use super::group::Stage;
use super::nest::Loops;
use crate::route::dependence::set_of;

/// One of the two matrices.
pub struct Factor {
    /// Its element, in the body.
    pub value: Value,
    /// The coordinates of a point that change only this factor.
    pub own: Loops,
    /// Whether its elements are adjacent along the sum, and not along its own coordinates.
    pub is_along_sum: bool,
}

pub struct Contraction {
    pub sum: Combiner,
    /// The coordinates that change both factors, or neither.
    pub batch: Loops,
    /// Those of the rows and of the columns. Adjacent results are in one row, if possible.
    pub factors: [Factor; 2],
}

impl Contraction {
    pub fn of(stage: &Stage, ir: &Ir) -> Option<Self> {
        let &[sum] = stage.nest.combiners.as_deref()? else { return None };
        let product = sum.term.defining_op(ir).filter(|it| match sum.kind {
            AtomicKind::AddF => it.is::<arith::MulF>(ir),
            AtomicKind::AddI => it.is::<arith::MulI>(ir),
            _ => false,
        })?;
        if ![Type::F32, Type::F64, Type::I32, Type::I64].contains(&sum.ty) {
            return None;
        }
        let values = [product.operand(ir, 0), product.operand(ir, 1)];
        let dependences = values.map(|it| stage.nest.dependence(it));
        let changes =
            |coordinate: usize| dependences.map(|it| it.loops >> stage.outer[coordinate] & 1 == 1);
        let all = || 0..stage.outer.len();
        let mut factors = [0, 1].map(|side| Factor {
            value: values[side],
            own: all().filter(|&it| changes(it)[side] && !changes(it)[1 - side]).collect(),
            is_along_sum: dependences[side].adjacent & set_of(&stage.outer) == 0,
        });
        if factors[0].own.last()? > factors[1].own.last()? {
            factors.reverse();
        }
        let batch = all().filter(|&it| changes(it)[0] == changes(it)[1]).collect();
        Some(Self { sum, batch, factors })
    }
}
