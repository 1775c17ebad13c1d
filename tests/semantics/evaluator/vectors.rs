//! Vectors of one dimension.

use tessir::dialect::Mixed;
use tessir::dialect::vector::{CombiningKind, Extract, Insert, Reduction};
use tessir::{Enum, Op, Value};

use super::control::{Outcome, decided};
use super::{Datum, Instruction, Machine, Scalar, Undefined};

impl Machine<'_> {
    /// The elements of `value`, whose datum is `datum`. A scalar has one.
    fn lanes(&self, value: Value, datum: Datum) -> Vec<Datum> {
        match value.ty(self.ir).is_vector(self.ir) {
            true => self.heap[datum.unwrap() as usize].clone(),
            false => vec![datum],
        }
    }

    fn operand_lanes(&self, op: Op, operands: &[Datum]) -> Vec<Vec<Datum>> {
        op.operands(self.ir).zip(operands).map(|(it, &datum)| self.lanes(it, datum)).collect()
    }

    fn scalar(&self, value: Value) -> Scalar {
        Scalar::of(value.ty(self.ir), self.ir, self.index_width())
    }

    /// One result of an op of arith, index, math or ub.
    pub(super) fn elementwise(
        &mut self,
        result: Value,
        operands: &[Datum],
    ) -> Result<Datum, Undefined> {
        let (ir, instruction) = (self.ir, Instruction::of(result, self.ir, self.index_width()));
        let Some(count) = result.ty(ir).element_count(ir) else {
            return self.run(&instruction, operands);
        };
        let inputs = self.operand_lanes(result.defining_op(ir).unwrap(), operands);
        let lanes = (0..count as usize).map(|at| {
            let operands: Vec<_> = inputs.iter().map(|lanes| lanes[at % lanes.len()]).collect();
            self.run(&instruction, &operands)
        });
        Ok(self.allocate(lanes.collect::<Result<_, _>>()?))
    }

    pub(super) fn vector_op(&mut self, op: Op, operands: &[Datum]) -> Outcome {
        let (ir, inputs) = (self.ir, self.operand_lanes(op, operands));
        let first = op.results(ir).get(0);
        let count = first.and_then(|it| it.ty(ir).element_count(ir)).unwrap_or(1) as usize;
        let offset =
            || op.attr(ir, "offsets").unwrap().as_array(ir).unwrap()[0].as_i64(ir).unwrap();
        let position = |index: Mixed| match index {
            Mixed::Static(index) => Ok(index as usize),
            Mixed::Dynamic(_) => decided(*operands.last().unwrap()).map(|it| it as usize),
        };
        let overwritten = |at: usize| {
            let mut lanes = inputs[1].clone();
            lanes[at..][..inputs[0].len()].copy_from_slice(&inputs[0]);
            lanes
        };
        let lanes = match &op.def(ir).name["vector.".len()..] {
            "to_elements" => return Ok(inputs.concat()),
            "from_elements" | "shape_cast" => inputs.concat(),
            "broadcast" => vec![inputs[0][0]; count],
            "step" => (0..count as u128).map(Some).collect(),
            "extract" => {
                let at = position(op.cast::<Extract>(ir).unwrap().position(ir)[0])?;
                return Ok(vec![inputs[0][at]]);
            }
            "insert" => overwritten(position(op.cast::<Insert>(ir).unwrap().position(ir)[0])?),
            "extract_strided_slice" => inputs[0][offset() as usize..][..count].into(),
            "insert_strided_slice" => overwritten(offset() as usize),
            "shuffle" => {
                let mask = op.attr(ir, "mask").unwrap().as_dense_array(ir).unwrap();
                mask.iter().map(|at| *inputs.concat().get(at as usize)?).collect()
            }
            "interleave" => (0..count).map(|at| inputs[at % 2][at / 2]).collect(),
            "deinterleave" => {
                let half = |first| inputs[0].iter().copied().skip(first).step_by(2).collect();
                return Ok(vec![self.allocate(half(0)), self.allocate(half(1))]);
            }
            "bitcast" => {
                recut(&inputs[0], self.scalar(op.operand(ir, 0)), self.scalar(first.unwrap()))
            }
            "reduction" => return Ok(vec![self.reduce(op.cast(ir).unwrap(), &inputs)?]),
            "load" => self.elements_from(op.operand(ir, 0), operands)?[..count].into(),
            "store" => {
                let elements = self.elements_from(op.operand(ir, 1), &operands[1..])?;
                elements[..inputs[0].len()].copy_from_slice(&inputs[0]);
                return Ok(Vec::new());
            }
            name => panic!("the evaluator does not know vector.{name}"),
        };
        Ok(vec![self.allocate(lanes)])
    }

    /// The accumulator comes first, and then the lanes in order.
    fn reduce(&self, op: Reduction, inputs: &[Vec<Datum>]) -> Result<Datum, Undefined> {
        let (ty, kind) = (self.scalar(op.dest(self.ir)), op.kind(self.ir).bits());
        let name = match CombiningKind::DEF.keyword_of(kind).unwrap() {
            "add" if ty.is_float() => "addf",
            "mul" if ty.is_float() => "mulf",
            name => name,
        };
        let (step, mut lanes) = (Instruction::named(name, ty), inputs.iter().rev().flatten());
        let first = *lanes.next().unwrap();
        lanes.try_fold(first, |sum, &next| self.run(&step, &[sum, next]))
    }
}

/// The bits of `lanes`, lowest first, as elements of another type. A NaN can have any bits.
fn recut(lanes: &[Datum], from: Scalar, to: Scalar) -> Vec<Datum> {
    let is_portable =
        |ty: Scalar, bits| !ty.is_float() || !ty.float(bits).is_nan() && !ty.is_subnormal(bits);
    let bit = |lane: Datum, at| lane.filter(|&it| is_portable(from, it)).map(|it| it >> at & 1);
    let bits: Vec<_> =
        lanes.iter().flat_map(|&it| (0..from.width).map(move |at| bit(it, at))).collect();
    let join = |bits: &[Datum]| bits.iter().rev().try_fold(0, |sum, &bit| Some(sum << 1 | bit?));
    bits.chunks(to.width as usize).map(|it| join(it).filter(|&it| !to.is_subnormal(it))).collect()
}
