//! Writing a transposed vector whose rows are as many as the target decides.

use tessir_dialect::Mixed;
use tessir_dialect::arith::IntPredicate;
use tessir_dialect::vector::*;
use tessir_engine::{Builder, Rewriter, Type, Types, Values};

use super::Options;
use super::guard::row;
use crate::vector::MAX_UNROLLED;
use crate::vector::emit::Emit;

/// `write(transpose(x))`, for an `x` with scalable rows, is a loop that gathers each of its columns.
pub(super) fn write_transposed(
    op: TransferWrite,
    rw: &mut Rewriter<'_>,
    options: Options,
) -> Option<()> {
    let transfer = Some(op.transfer(rw)).filter(|it| options.admits(rw, it))?;
    let transpose =
        op.value(rw).defined_by::<Transpose>(rw).filter(|it| it.permutation(rw)[..] == [1, 0])?;
    let (source, vector) = (transpose.vector(rw), transfer.vector(rw));
    let (height, width, element) = (vector.extent(0), vector.extent(1), vector.element);
    let is_plain =
        transfer.indices.len() == 2 && transfer.is_minor_identity() && transfer.in_bounds[0];
    if !is_plain || !height.is_scalable || width.is_scalable || width.size > MAX_UNROLLED {
        return None;
    }

    // The sizes of the mask. One that is computed can be more than there are rows.
    let computed = transfer.mask.and_then(|it| it.defined_by::<CreateMask>(rw));
    let sizes = match (transfer.mask, computed) {
        (_, Some(mask)) => Some((mask.operand(rw, 0), Mixed::Dynamic(mask.operand(rw, 1)))),
        (Some(mask), None) => {
            let sizes = mask.defined_by::<ConstantMask>(rw)?.sizes(rw);
            Some((rw.length(Extent { size: sizes[0], ..height }), Mixed::Static(sizes[1])))
        }
        (None, None) => None,
    };
    let rows: Values = (0..width.size).map(|at| rw.extract(source, &[at])).collect();
    let bounds = [rw.index(0), sizes.map_or_else(|| rw.length(height), |it| it.0), rw.index(1)];
    let mask = sizes.map(|(_, size)| {
        let (ty, size) = (vector_of(rw, &[width], Type::I1), size.to_value(rw));
        CreateMask::build(rw, ty, &[size]).result(rw)
    });
    let limit = computed.map(|_| rw.length(height));

    let tensor = Values::from_elem(transfer.base, op.results(rw).len());
    let types: Types = op.results(rw).types().collect();
    let results = rw.repeat(bounds, &tensor, &mut |b, at, carried| {
        let write = &mut |b: &mut Builder<'_>| {
            let row = Transfer {
                base: *carried.first().unwrap_or(&transfer.base),
                mask,
                ..row(b, &transfer, at)
            };
            let pick = |&it| Extract::at(b, element, it, &[Mixed::Dynamic(at)]).result(b);
            let column: Values = rows.iter().map(pick).collect();
            let column = FromElements::build(b, row.ty, &column).dest(b);
            row.write(b, column).results(b).to_vec()
        };
        let Some(limit) = limit else { return write(b) };
        let is_row = b.compare(IntPredicate::Slt, at, limit);
        b.branch(is_row, &types, write, Some(&mut |_| carried.into()))
    });
    rw.replace(op, &results);
    Some(())
}
