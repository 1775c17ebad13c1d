//! The vector ops that combine elements. The accumulator comes first, and then the others in order.

use tessir::dialect::vector::CombiningKind;
use tessir::{Enum, Op};

use super::control::decided;
use super::vectors::{Array, offset, points};
use super::{Datum, Instruction, Machine, Scalar, Undefined};

/// The element that changes nothing.
fn identity(kind: &str, ty: Scalar) -> u128 {
    match kind {
        "addf" | "add" | "or" | "xor" | "maxui" => 0,
        "mul" => 1,
        "and" | "minui" => ty.wrap(-1),
        "minsi" => ty.wrap(-1) >> 1,
        "maxsi" => 1 << (ty.width - 1),
        "mulf" => ty.round(1.0),
        "minimumf" => ty.round(f64::INFINITY),
        "maximumf" => ty.round(f64::NEG_INFINITY),
        _ => ty.round(f64::NAN),
    }
}

impl Machine<'_> {
    /// The name of the `arith` op for one step.
    fn kind(&self, op: Op, ty: Scalar) -> &'static str {
        let kind = CombiningKind::from_attr(self.ir, op.attr(self.ir, "kind").unwrap()).unwrap();
        match CombiningKind::DEF.keyword_of(kind.bits()).unwrap() {
            "add" if ty.is_float() => "addf",
            "mul" if ty.is_float() => "mulf",
            name => name,
        }
    }

    /// The loops of each factor's dimensions, and last those of the result's.
    fn loops(&self, op: Op, inputs: &[Array]) -> Vec<Vec<usize>> {
        let (ir, all) = (self.ir, Vec::from_iter(0..inputs[0].shape.len()));
        match op.def(ir).name {
            "vector.reduction" => vec![all, vec![]],
            "vector.multi_reduction" => {
                let reduced = self.numbers(op, "reduction_dims");
                vec![
                    all.clone(),
                    all.into_iter().filter(|&it| !reduced.contains(&(it as i64))).collect(),
                ]
            }
            "vector.outerproduct" if inputs[1].shape.is_empty() => vec![vec![0], vec![], vec![0]],
            "vector.outerproduct" => vec![vec![0], vec![1], vec![0, 1]],
            _ => {
                let maps = op.attr(ir, "indexing_maps").unwrap().as_array(ir).unwrap();
                let results = maps.iter().map(|it| it.as_affine_map(ir).unwrap().results());
                results.map(|dims| dims.map(|it| it.as_dim().unwrap() as usize).collect()).collect()
            }
        }
    }

    pub(super) fn reduce(
        &self,
        op: Op,
        inputs: &[Array],
        mask: Option<Array>,
    ) -> Result<Vec<Datum>, Undefined> {
        let (result, mut loops) = (op.result(self.ir, 0), self.loops(op, inputs));
        let (ty, factor_type) = (self.scalar(result), self.scalar(op.operand(self.ir, 0)));
        let (kept, shape, kind) = (loops.pop().unwrap(), self.shape(result), self.kind(op, ty));
        let mut trips = vec![0; loops.iter().flatten().max().map_or(0, |it| it + 1)];
        for (dims, factor) in loops.iter().zip(inputs) {
            dims.iter().zip(&factor.shape).for_each(|(&dim, &size)| trips[dim] = size);
        }
        let mut sums = match inputs.get(loops.len()) {
            Some(acc) => acc.lanes.iter().copied().map(Some).collect(),
            None => vec![mask.as_ref().map(|_| Some(identity(kind, ty))); shape.iter().product()],
        };

        let step = |name, operands: &[Datum]| self.run(&Instruction::named(name, ty), operands);
        let widened = |bits| match ty.is_float() {
            _ if ty == factor_type => bits,
            true => ty.round(factor_type.float(bits)),
            false => ty.wrap(factor_type.signed(bits)),
        };
        for trip in points(&trips) {
            if mask.as_ref().map_or(Ok(1), |it| decided(it.at(&trip)))? == 0 {
                continue;
            }
            let pick = |dims: &[usize]| Vec::from_iter(dims.iter().map(|&dim| trip[dim]));
            let terms = Vec::from_iter(
                loops.iter().zip(inputs).map(|(dims, it)| it.at(&pick(dims)).map(widened)),
            );
            let sum = &mut sums[offset(&pick(&kept), &shape)];
            let product = || step(if ty.is_float() { "mulf" } else { "mul" }, &terms);
            *sum = Some(match (*sum, &terms[..]) {
                (None, &[only]) => only,
                (None, _) => product()?,
                (Some(sum), &[only]) => step(kind, &[sum, only])?,
                (Some(sum), &[x, y]) if kind == "addf" => step("fma", &[x, y, sum])?,
                (Some(sum), _) => step(kind, &[sum, product()?])?,
            });
        }
        Ok(sums.into_iter().map(Option::unwrap).collect())
    }

    pub(super) fn scan(&self, op: Op, inputs: &[Array]) -> Result<Vec<Vec<Datum>>, Undefined> {
        let (ir, ty, [source, initial]) =
            (self.ir, self.scalar(op.result(self.ir, 0)), [&inputs[0], &inputs[1]]);
        let dim = op.attr(ir, "reduction_dim").unwrap().as_i64(ir).unwrap() as usize;
        let is_inclusive = op.attr(ir, "inclusive").unwrap().as_bool().unwrap();
        let step = Instruction::named(self.kind(op, ty), ty);
        let prefix = |others: &[usize], end: usize| {
            let element = |at| source.at(&[&others[..dim], &[at], &others[dim..]].concat());
            let mut terms: Vec<_> = (0..end + usize::from(is_inclusive)).map(element).collect();
            let first = if is_inclusive { terms.remove(0) } else { initial.at(others) };
            terms.into_iter().try_fold(first, |sum, next| self.run(&step, &[sum, next]))
        };
        let all = points(&source.shape).into_iter().map(|mut point| {
            let end = point.remove(dim);
            prefix(&point, end)
        });
        let last = points(&initial.shape).into_iter().map(|it| prefix(&it, source.shape[dim] - 1));
        Ok(vec![all.collect::<Result<_, _>>()?, last.collect::<Result<_, _>>()?])
    }
}
