//! The ops of affine, and the parallel loop that they are lowered to.

use tessir::affine::{AffineExpr, AffineKind, AffineOp};
use tessir::dialect::{Mixed, affine, scf};
use tessir::{Attr, Op, Region, Value, ValueRange};

use super::control::{Outcome, decided};
use super::{Datum, Machine, Undefined};

type Numbers = Result<Vec<i64>, Undefined>;

pub(super) fn datum(number: i64) -> Datum {
    Some(u128::from(number as u64))
}

/// Overflow and a divisor that is not positive have no meaning.
pub(super) fn evaluate(
    expr: AffineExpr<'_>,
    dims: &[i64],
    symbols: &[i64],
) -> Result<i64, Undefined> {
    let (op, lhs, rhs) = match expr.kind() {
        AffineKind::Dim(at) => return Ok(dims[at as usize]),
        AffineKind::Symbol(at) => return Ok(symbols[at as usize]),
        AffineKind::Constant(number) => return Ok(number),
        AffineKind::Binary(op, lhs, rhs) => (op, lhs, rhs),
    };
    let (a, b) = (evaluate(lhs, dims, symbols)?, evaluate(rhs, dims, symbols)?);
    let result = match op {
        AffineOp::Add => a.checked_add(b),
        AffineOp::Mul => a.checked_mul(b),
        _ if b <= 0 => None,
        AffineOp::Mod => Some(a.rem_euclid(b)),
        AffineOp::FloorDiv => Some(a.div_euclid(b)),
        AffineOp::CeilDiv => Some(a.div_euclid(b) + i64::from(a.rem_euclid(b) > 0)),
    };
    result.ok_or(Undefined)
}

/// Each point of a nest of loops, which are given as start, end and step.
pub(super) fn points(loops: &[[i64; 3]]) -> Vec<Vec<i64>> {
    loops.iter().fold(vec![Vec::new()], |points, &[start, end, step]| {
        let extend = |point: Vec<i64>| {
            (start..end).step_by(step as usize).map(move |it| [&point[..], &[it]].concat())
        };
        points.into_iter().flat_map(extend).collect()
    })
}

impl Machine<'_> {
    pub(super) fn number(&self, index: Mixed) -> Result<i64, Undefined> {
        match index {
            Mixed::Static(number) => Ok(number),
            Mixed::Dynamic(value) => Ok(decided(self.values[&value])? as i64),
        }
    }

    pub(super) fn indices(&self, values: impl IntoIterator<Item = Value>) -> Numbers {
        values.into_iter().map(|it| self.number(Mixed::Dynamic(it))).collect()
    }

    fn apply(&self, map: Attr, operands: ValueRange<'_>) -> Numbers {
        let (map, inputs) = (map.as_affine_map(self.ir).unwrap(), self.indices(operands)?);
        let (dims, symbols) = inputs.split_at(map.dims as usize);
        map.results().map(|it| evaluate(it, dims, symbols)).collect()
    }

    pub(super) fn affine_op(&mut self, op: Op, operands: &[Datum]) -> Outcome {
        let ir = self.ir;
        if let Some(op) = op.cast::<affine::Read>(ir) {
            let indices = self.apply(op.map(ir), op.indices(ir))?;
            Ok(vec![*self.element(op.memref(ir), &indices)?])
        } else if let Some(op) = op.cast::<affine::Write>(ir) {
            let indices = self.apply(op.map(ir), op.indices(ir))?;
            *self.element(op.memref(ir), &indices)? = operands[0];
            Ok(Vec::new())
        } else if let Some(op) = op.cast::<affine::For>(ir) {
            let start = self.apply(op.lower_map(ir), op.lower_operands(ir))?.into_iter().max();
            let end = self.apply(op.upper_map(ir), op.upper_operands(ir))?.into_iter().min();
            let inits = op.inits(ir).map(|it| self.values[&it]).collect();
            let mut trips = (start.unwrap()..end.unwrap()).step_by(op.step(ir) as usize);
            trips.try_fold(inits, |carried: Vec<_>, variable| {
                self.region(op.body(ir), [vec![datum(variable)], carried].concat())
            })
        } else if let Some(op) = op.cast::<affine::If>(ir) {
            let (set, inputs) = (op.set(ir), self.indices(op.inputs(ir))?);
            let (dims, symbols) = inputs.split_at(set.dims as usize);
            let holds = set.constraints().try_fold(true, |all, (expr, is_equality)| {
                evaluate(expr, dims, symbols).map(|it| all && (it == 0 || it > 0 && !is_equality))
            })?;
            self.region(op.region(ir, usize::from(!holds)), Vec::new())
        } else if let Some(op) = op.cast::<affine::Parallel>(ir) {
            let starts = self.apply(op.lower_map(ir), op.lower_operands(ir))?;
            let ends = self.apply(op.upper_map(ir), op.upper_operands(ir))?;
            let loops = op.bound_results(ir).into_iter().zip(op.steps(ir)).map(|([a, b], step)| {
                [*starts[a].iter().max().unwrap(), *ends[b].iter().min().unwrap(), step]
            });
            self.sum_over(
                op.body(ir),
                &loops.collect::<Vec<_>>(),
                vec![Some(0); op.outputs(ir).len()],
            )
        } else if let Some(op) = op.cast::<affine::DelinearizeIndex>(ir) {
            let (mut rest, mut indices) = (self.indices([op.linear(ir)])?[0], Vec::new());
            for (at, extent) in op.extents(ir).into_iter().enumerate().rev() {
                let extent = extent.map(|it| self.number(it)).transpose()?;
                let index = if at == 0 { rest } else { rest.rem_euclid(extent.unwrap()) };
                rest = (rest - index) / extent.unwrap_or(1);
                indices.insert(0, within(index, extent)?);
            }
            Ok(indices.into_iter().map(datum).collect())
        } else if let Some(op) = op.cast::<affine::LinearizeIndex>(ir) {
            let mut sum = 0;
            for (index, extent) in self.indices(op.indices(ir))?.into_iter().zip(op.extents(ir)) {
                let extent = extent.map(|it| self.number(it)).transpose()?;
                sum = sum * extent.unwrap_or(0)
                    + within(index, extent.filter(|_| op.is_disjoint(ir)))?;
            }
            Ok(vec![datum(sum)])
        } else {
            let results = self.apply(op.attr(ir, "map").unwrap(), op.operands(ir))?.into_iter();
            let result = if op.is::<affine::Max>(ir) { results.max() } else { results.min() };
            Ok(vec![datum(result.unwrap())])
        }
    }

    pub(super) fn parallel_loop(&mut self, op: scf::Parallel) -> Outcome {
        let ir = self.ir;
        let bounds = |it: [Value; 3]| Ok(self.indices(it)?.try_into().unwrap());
        let loops: Vec<_> = op.dimensions(ir).map(bounds).collect::<Result<_, _>>()?;
        self.sum_over(op.body(ir), &loops, op.inits(ir).map(|it| self.values[&it]).collect())
    }

    /// Runs a parallel loop, whose reductions must be sums of `i64`.
    fn sum_over(&mut self, body: Region, loops: &[[i64; 3]], inits: Vec<Datum>) -> Outcome {
        points(loops).into_iter().try_fold(inits, |sums, point| {
            let terms = self.region(body, point.into_iter().map(datum).collect())?;
            Ok(sums.into_iter().zip(terms).map(|(a, b)| datum((a? + b?) as i64)).collect())
        })
    }
}

fn within(index: i64, extent: Option<i64>) -> Result<i64, Undefined> {
    if extent.is_none_or(|it| (0..it).contains(&index)) { Ok(index) } else { Err(Undefined) }
}
