//! Vectors of any rank, and the ops that only move their elements.

use tessir::dialect::Mixed;
use tessir::dialect::vector::{Extract, Insert, Mask};
use tessir::{Attr, AttrKind, Dense, Op, Value};

use super::control::{Outcome, decided};
use super::{Datum, Instruction, Machine, Scalar, Undefined};

/// The elements of a vector or a tensor, in row-major order. A scalar has one, and no dimensions.
#[derive(Clone)]
pub(super) struct Array {
    pub shape: Vec<usize>,
    pub lanes: Vec<Datum>,
}

impl Array {
    pub fn at(&self, point: &[usize]) -> Datum {
        assert_eq!(point.len(), self.shape.len());
        self.lanes[offset(point, &self.shape)]
    }
}

pub(super) fn offset(point: &[usize], shape: &[usize]) -> usize {
    point.iter().zip(shape).fold(0, |offset, (&index, &size)| {
        assert!(index < size, "{point:?} is not in {shape:?}");
        offset * size + index
    })
}

/// Each point of a box, in row-major order.
pub(super) fn points(shape: &[usize]) -> Vec<Vec<usize>> {
    shape.iter().fold(vec![Vec::new()], |points, &size| {
        points.iter().flat_map(|it| (0..size).map(move |at| [it, &[at][..]].concat())).collect()
    })
}

/// The mask around an op, and its `passthru`.
#[derive(Default)]
pub(super) struct Masking {
    pub mask: Option<Array>,
    pub passthru: Option<Array>,
}

impl Machine<'_> {
    pub(super) fn shape(&self, value: Value) -> Vec<usize> {
        value.ty(self.ir).shape(self.ir).unwrap_or_default().iter().map(|&it| it as usize).collect()
    }

    /// The elements of `value`, whose datum is `datum`. A memref counts as a scalar.
    pub(super) fn array(&self, value: Value, datum: Datum) -> Array {
        let ty = value.ty(self.ir);
        if ty.is_vector(self.ir) || ty.is_tensor(self.ir) {
            Array { shape: self.shape(value), lanes: self.heap[datum.unwrap() as usize].clone() }
        } else {
            Array { shape: Vec::new(), lanes: vec![datum] }
        }
    }

    fn arrays(&self, op: Op, operands: &[Datum]) -> Vec<Array> {
        op.operands(self.ir).zip(operands).map(|(it, &datum)| self.array(it, datum)).collect()
    }

    /// The datum of `result`, if these are its elements.
    pub(super) fn gathered(&mut self, result: Value, lanes: Vec<Datum>) -> Datum {
        if result.ty(self.ir).is_vector(self.ir) { self.allocate(lanes) } else { lanes[0] }
    }

    pub(super) fn scalar(&self, value: Value) -> Scalar {
        Scalar::of(value.ty(self.ir), self.ir, self.index_width())
    }

    /// An attribute that is a list of integers, dense or not.
    pub(super) fn numbers(&self, op: Op, name: &str) -> Vec<i64> {
        let (ir, attr) = (self.ir, op.attr(self.ir, name).unwrap());
        match attr.as_array(ir) {
            Some(list) => list.iter().map(|it| it.as_i64(ir).unwrap()).collect(),
            None => attr.as_dense_array(ir).unwrap().iter().collect(),
        }
    }

    /// The elements of a constant.
    pub(super) fn dense(&self, dense: Dense<'_>) -> Vec<Datum> {
        let scalar = Scalar::of(dense.element(), self.ir, self.index_width());
        let bits = |element: Attr| match element.kind(self.ir) {
            AttrKind::Integer(_, bits) | AttrKind::Float(_, bits) => {
                Some(scalar.wrap(bits.words()[0].into()))
            }
            _ => None,
        };
        dense.iter().map(bits).collect()
    }

    /// One result of an op of arith, index, math or ub.
    pub(super) fn elementwise(
        &mut self,
        result: Value,
        operands: &[Datum],
    ) -> Result<Datum, Undefined> {
        let (ir, instruction) = (self.ir, Instruction::of(result, self.ir, self.index_width()));
        if result.ty(ir).shape(ir).is_none() {
            return self.run(&instruction, operands);
        }
        if let Some(dense) = result.constant(ir).and_then(|it| it.as_dense(ir)) {
            return Ok(self.allocate(self.dense(dense)));
        }
        if result.ty(ir).is_tensor(ir) {
            return self.map_tensors(result, &instruction);
        }
        let count = result.ty(ir).element_count(ir).unwrap();
        let inputs = self.arrays(result.defining_op(ir).unwrap(), operands);
        let lanes = (0..count as usize).map(|at| {
            let operands: Vec<_> = inputs.iter().map(|it| it.lanes[at % it.lanes.len()]).collect();
            self.run(&instruction, &operands)
        });
        Ok(self.allocate(lanes.collect::<Result<_, _>>()?))
    }

    pub(super) fn vector_op(&mut self, mut op: Op, operands: &[Datum]) -> Outcome {
        let (ir, mut inputs, mut masking) =
            (self.ir, self.arrays(op, operands), Masking::default());
        if let Some(mask) = op.cast::<Mask>(ir) {
            let mut own = inputs.into_iter();
            (masking.mask, masking.passthru) = (own.next(), own.next());
            op = mask.masked(ir).unwrap();
            let operands = self.operands(op);
            inputs = self.arrays(op, &operands);
        }
        let name = &op.def(ir).name["vector.".len()..];
        let results = match name {
            "type_cast" => return Ok(operands.into()),
            "fma" => return Ok(vec![self.elementwise(op.result(ir, 0), operands)?]),
            "to_elements" => return Ok(inputs.swap_remove(0).lanes),
            "reduction" | "multi_reduction" | "contract" | "outerproduct" => {
                vec![self.reduce(op, &inputs, masking.mask)?]
            }
            "scan" => self.scan(op, &inputs)?,
            _ if op.def(ir).operand_group("base").is_some() => {
                return self.access(op, &inputs, masking);
            }
            _ => op
                .results(ir)
                .enumerate()
                .map(|(at, _)| self.moved(op, at, &inputs))
                .collect::<Result<_, _>>()?,
        };
        Ok(op
            .results(ir)
            .zip(results)
            .map(|(result, lanes)| self.gathered(result, lanes))
            .collect())
    }

    /// The position of an `extract` or an `insert`, unless it is poison.
    fn position(&self, op: Op, mut computed: &[Array]) -> Result<Option<Vec<usize>>, Undefined> {
        let ir = self.ir;
        let position = op.cast::<Extract>(ir).map(|it| it.position(ir));
        let mut indices = Vec::new();
        for index in position.unwrap_or_else(|| op.cast::<Insert>(ir).unwrap().position(ir)) {
            indices.push(match index {
                Mixed::Static(-1) => return Ok(None),
                Mixed::Static(index) => index as usize,
                Mixed::Dynamic(_) => {
                    decided(computed.split_off_first().unwrap().lanes[0])? as usize
                }
            });
        }
        Ok(Some(indices))
    }

    /// The elements of one result of an op that computes nothing.
    fn moved(&self, op: Op, result: usize, inputs: &[Array]) -> Result<Vec<Datum>, Undefined> {
        let (ir, shape) = (self.ir, self.shape(op.result(self.ir, result)));
        let each =
            |lane: &dyn Fn(&[usize]) -> Datum| points(&shape).iter().map(|it| lane(it)).collect();
        let padded = |name| {
            let mut offsets: Vec<_> =
                self.numbers(op, name).iter().map(|&it| it as usize).collect();
            offsets.resize(shape.len(), 0);
            offsets
        };
        let is_below = |sizes: Vec<i128>| {
            each(&|point| {
                Some(
                    sizes
                        .iter()
                        .zip(point.iter().chain(&[0]))
                        .all(|(&size, &at)| (at as i128) < size)
                        .into(),
                )
            })
        };
        Ok(match &op.def(ir).name["vector.".len()..] {
            "from_elements" | "shape_cast" => {
                inputs.iter().flat_map(|it| it.lanes.clone()).collect()
            }
            "step" => each(&|point| Some(point[0] as u128)),
            "constant_mask" => {
                is_below(self.numbers(op, "mask_dim_sizes").into_iter().map(i128::from).collect())
            }
            "create_mask" => {
                let index = self.scalar(op.operand(ir, 0));
                is_below(
                    inputs
                        .iter()
                        .map(|it| Ok(index.signed(decided(it.lanes[0])?)))
                        .collect::<Result<_, _>>()?,
                )
            }
            "broadcast" => each(&|point| {
                let own = point[point.len() - inputs[0].shape.len()..].iter().zip(&inputs[0].shape);
                inputs[0].at(&own.map(|(&at, &size)| at.min(size - 1)).collect::<Vec<_>>())
            }),
            "transpose" => {
                let permutation = padded("permutation");
                let own = |point: &[usize], dim| {
                    point[permutation.iter().position(|&it| it == dim).unwrap()]
                };
                each(&|point| {
                    inputs[0].at(&(0..point.len()).map(|dim| own(point, dim)).collect::<Vec<_>>())
                })
            }
            "extract" => {
                let position = self.position(op, &inputs[1..])?;
                each(&|point| inputs[0].at(&[position.as_ref()?, point].concat()))
            }
            "insert" => {
                let position = self.position(op, &inputs[2..])?;
                each(&|point| match point.strip_prefix(&position.as_ref()?[..]) {
                    Some(inner) => inputs[0].at(inner),
                    None => inputs[1].at(point),
                })
            }
            "extract_strided_slice" => {
                let offsets = padded("offsets");
                each(&|point| {
                    inputs[0].at(&point
                        .iter()
                        .zip(&offsets)
                        .map(|(a, b)| a + b)
                        .collect::<Vec<_>>())
                })
            }
            "insert_strided_slice" => {
                let mut lanes = inputs[1].lanes.clone();
                for inner in points(&inputs[0].shape) {
                    let mut point = padded("offsets");
                    point.iter_mut().rev().zip(inner.iter().rev()).for_each(|(a, b)| *a += b);
                    lanes[offset(&point, &shape)] = inputs[0].at(&inner);
                }
                lanes
            }
            "shuffle" => {
                let (mask, both) =
                    (self.numbers(op, "mask"), [&inputs[0].lanes[..], &inputs[1].lanes].concat());
                let rows: Vec<_> = both.chunks(shape[1..].iter().product()).collect();
                each(&|point| rows.get(mask[point[0]] as usize)?[offset(&point[1..], &shape[1..])])
            }
            "interleave" => {
                inputs[0].lanes.iter().zip(&inputs[1].lanes).flat_map(|(&a, &b)| [a, b]).collect()
            }
            "deinterleave" => inputs[0].lanes.iter().copied().skip(result).step_by(2).collect(),
            "bitcast" => recut(
                &inputs[0].lanes,
                self.scalar(op.operand(ir, 0)),
                self.scalar(op.result(ir, 0)),
            ),
            name => panic!("the evaluator does not know vector.{name}"),
        })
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
