//! A softmax is the greatest element of each row, a sum of exponentials, and a quotient.

use tessir_dialect::linalg::{Softmax, identity, projection};
use tessir_dialect::memref::AtomicKind;
use tessir_dialect::tensor::{Empty, sizes_of};
use tessir_dialect::{arith, math};
use tessir_engine::{Builder, Result, Value};

use super::{fill, generic};
use crate::route::code::allocate;

pub fn expand(b: &mut Builder<'_>, op: Softmax) -> Result {
    let (input, output, dim) = (op.input(b), op.output(b), op.dimension(b) as usize);
    let element = input.ty(b).element_or_self(b);
    op.require(b, element.is_float(b), "takes the exponential of what is no float")?;
    let is_on_buffers = output.ty(b).is_memref(b);
    op.require(b, input.ty(b).is_memref(b) == is_on_buffers, "mixes tensors and buffers")?;
    let mut sizes = sizes_of(b, input);
    let rank = sizes.len();
    let (all, rows) = (identity(b, rank), projection(b, rank, (0..rank).filter(|&it| it != dim)));
    sizes.remove(dim);

    let start = |b: &mut Builder<'_>, kind: AtomicKind| {
        let room = if is_on_buffers {
            allocate(b, &sizes, element)
        } else {
            Empty::with_sizes(b, &sizes, element).result(b)
        };
        let identity =
            kind.identity(b, element).ok_or_else(|| op.error(b, "has floats without a zero"))?;
        let identity = arith::Constant::build(b, identity).result(b);
        Result::<Value>::Ok(fill(b, identity, room))
    };
    let exponential = |b: &mut Builder<'_>, x: &[Value]| {
        let shifted = arith::SubF::build(b, x[0], x[1]).result(b);
        math::Exp::build(b, shifted).result(b)
    };

    let lowest = start(b, AtomicKind::MaximumF)?;
    let greatest = generic(b, &[(input, all), (lowest, rows)], |b, x| {
        AtomicKind::MaximumF.combine(b, x[1], x[0])
    });
    let zeros = start(b, AtomicKind::AddF)?;
    let sums = generic(b, &[(input, all), (greatest, rows), (zeros, rows)], |b, x| {
        let term = exponential(b, x);
        AtomicKind::AddF.combine(b, x[2], term)
    });
    let result =
        generic(b, &[(input, all), (greatest, rows), (sums, rows), (output, all)], |b, x| {
            let term = exponential(b, x);
            arith::DivF::build(b, term, x[2]).result(b)
        });
    b.replace(op, &[result][..op.results(b).len()]);
    Ok(())
}
