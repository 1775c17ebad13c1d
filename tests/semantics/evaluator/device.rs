//! Running a kernel: its buffers, and the results that Vulkan leaves open.

use tessir::{Module, Op, Value};

use super::control::{Outcome, decided};
use super::{Datum, Instruction, Machine, Undefined};

/// How many bits an index has on the device.
pub const INDEX_WIDTH: u32 = 32;

impl<'a> Machine<'a> {
    /// The buffers after one invocation of the kernel `name`, which takes just these.
    pub fn invoke(
        ir: &'a Module,
        name: &[u8],
        invocation: u32,
        buffers: Vec<Vec<Datum>>,
    ) -> Result<Vec<Vec<Datum>>, Undefined> {
        let (mut machine, count) = (Self::new(ir), buffers.len());
        (machine.heap, machine.invocation) = (buffers, Some(invocation));
        machine.call(name, (0..count as u128).map(Some).collect())?;
        machine.heap.truncate(count);
        Ok(machine.heap)
    }

    /// The elements of a buffer.
    pub fn elements(&self, buffer: Datum) -> &[Datum] {
        &self.heap[buffer.unwrap() as usize]
    }

    /// A new buffer, vector or tensor.
    pub fn allocate(&mut self, elements: Vec<Datum>) -> Datum {
        self.heap.push(elements);
        Some(self.heap.len() as u128 - 1)
    }

    /// The elements of the buffer `memref` from some indices on. `operands` has the buffer first.
    pub(super) fn elements_from(
        &mut self,
        memref: Value,
        operands: &[Datum],
    ) -> Result<&mut [Datum], Undefined> {
        let shape = memref.ty(self.ir).shape(self.ir).unwrap();
        let start = shape.iter().zip(&operands[1..]).try_fold(0, |start, (&size, &index)| {
            Ok(start * size as usize + decided(index)? as usize)
        })?;
        let start = start * self.lane_count(memref);
        Ok(&mut self.heap[operands[0].unwrap() as usize][start..])
    }

    /// How many numbers each element of `memref` has.
    fn lane_count(&self, memref: Value) -> usize {
        memref.ty(self.ir).element_or_self(self.ir).element_count(self.ir).unwrap_or(1) as usize
    }

    pub(super) fn device_op(&mut self, op: Op, operands: &[Datum]) -> Outcome {
        let ir = self.ir;
        Ok(vec![match op.def(ir).name {
            "gpu.global_id" => self.invocation.map(u128::from),
            "memref.alloca" => {
                let count = op.result(ir, 0).ty(ir).element_count(ir).unwrap();
                self.allocate(vec![None; count as usize * self.lane_count(op.result(ir, 0))])
            }
            "memref.load" => {
                let count = self.lane_count(op.operand(ir, 0));
                let lanes = self.elements_from(op.operand(ir, 0), operands)?[..count].to_vec();
                self.gathered(op.result(ir, 0), lanes)
            }
            "memref.store" => {
                let lanes = self.array(op.operand(ir, 0), operands[0]).lanes;
                self.elements_from(op.operand(ir, 1), &operands[1..])?[..lanes.len()]
                    .copy_from_slice(&lanes);
                return Ok(Vec::new());
            }
            name => panic!("the evaluator does not know {name}"),
        }])
    }

    /// Runs `instruction`. On a device, a result that can differ from IEEE's counts as poison.
    pub(super) fn run(
        &self,
        instruction: &Instruction,
        operands: &[Datum],
    ) -> Result<Datum, Undefined> {
        let result = instruction.run(operands)?;
        Ok(result.filter(|&it| self.invocation.is_none() || is_portable(instruction, operands, it)))
    }
}

/// Subnormals can be flushed to zero, and a NaN can have any bits. Lavapipe takes `x * 0` and `0 / x`
/// for 0, `x + 0` for `x`, and `x / 0` for anything, if it knows of the zero. Since it may
/// assume that `x` is finite, it also cancels `x - x`. On some processors, its `RoundEven` and `Trunc`
/// of a double lose the sign of a zero, send a tie toward zero, and keep the fraction from 2^24 on.
fn is_portable(op: &Instruction, operands: &[Datum], result: u128) -> bool {
    let inputs = || operands.iter().flatten().filter(|_| op.input.is_float());
    let is_open = match op.name {
        "bitcast" | "copysign" => inputs().any(|&it| op.input.float(it).is_nan()),
        "maxnumf" | "minnumf" => inputs().all(|&it| op.input.float(it) == 0.0),
        "addf" | "subf" | "mulf" | "divf" if inputs().any(|&it| op.input.float(it) == 0.0) => {
            let has_minus = inputs().any(|&it| op.input.float(it).is_sign_negative());
            let result = op.output.float(result);
            !result.is_finite() || result == 0.0 && (has_minus || op.name == "subf")
        }
        "addf" | "subf" | "divf" => inputs().all(|&it| !op.input.float(it).is_finite()),
        "roundeven" | "trunc" if op.input.width == 64 => inputs().any(|&it| {
            let (input, result) = (op.input.float(it), op.output.float(result));
            result == 0.0 && input.is_sign_negative()
                || result.abs() - input.abs() == 0.5
                || input != result && input.abs() >= f64::from(1 << 24)
        }),
        _ => false,
    };
    !is_open && !op.output.is_subnormal(result) && !inputs().any(|&it| op.input.is_subnormal(it))
}
