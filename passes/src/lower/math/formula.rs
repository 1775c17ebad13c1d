//! Steps that the formulas for `math` ops share.

use tessir_dialect::spirv::instructions::op_def;
use tessir_dialect::spirv::*;
use tessir_engine::convert::Outcome;
use tessir_engine::{OpKind, Value};

use crate::lower::emit::emit;
use crate::lower::one_to_one::library;
use crate::lower::{Emit, Lowerer};

/// Each takes converted scalars or vectors. Constants are floats of the type of `x`.
pub(super) trait Formula {
    /// An instruction that MLIR 22 has no op for, with the type of its first operand.
    fn instruction(&mut self, opcode: u32, operands: &[Value]) -> Value;

    /// `x T constant`
    fn with<T: OpKind>(&mut self, x: Value, constant: f64) -> Value;

    /// Whether `x T constant`.
    fn holds<T: OpKind>(&mut self, x: Value, constant: f64) -> Value;

    /// `constant` where `condition` holds, and elsewhere `x`.
    fn except(&mut self, x: Value, condition: Value, constant: f64) -> Value;

    /// `x`, or NaN where one of `inputs` is.
    fn unless_nan(&mut self, x: Value, inputs: [Value; 2]) -> Value;

    /// `c[0] + c[1] x + c[2] x^2 + ..`
    fn polynomial(&mut self, x: Value, c: &[f64]) -> Value;

    /// `|x|`
    fn abs(&mut self, x: Value) -> Value;

    /// Whether `x` is neither infinite nor NaN.
    fn is_finite(&mut self, x: Value) -> Value;

    /// Whether the result must be right where MLIR's is not.
    fn is_exact(&self) -> bool;

    /// Whether the result may use any function of OpenCL's library, which are right at the edges.
    fn has_all_of_opencl(&self) -> bool;

    /// Fails in the pass, which leaves the ops that MLIR's leaves.
    fn beyond_mlir(&self) -> Outcome;
}

impl Formula for Lowerer<'_> {
    fn instruction(&mut self, opcode: u32, operands: &[Value]) -> Value {
        let def = op_def(opcode).expect("the instruction computes a value");
        let ty = operands[0].ty(self);
        emit(self, def, ty, operands)
    }

    fn with<T: OpKind>(&mut self, x: Value, constant: f64) -> Value {
        let constant = self.float_like(x, constant);
        self.binary::<T>(x, constant)
    }

    fn holds<T: OpKind>(&mut self, x: Value, constant: f64) -> Value {
        let constant = self.float_like(x, constant);
        self.compare::<T>(x, constant)
    }

    fn except(&mut self, x: Value, condition: Value, constant: f64) -> Value {
        let constant = self.float_like(x, constant);
        self.select(condition, constant, x)
    }

    fn unless_nan(&mut self, x: Value, inputs: [Value; 2]) -> Value {
        let [first, second] = inputs.map(|it| self.test::<IsNan>(it));
        let is_either = self.binary::<LogicalOr>(first, second);
        self.except(x, is_either, f64::NAN)
    }

    fn polynomial(&mut self, x: Value, c: &[f64]) -> Value {
        let (&highest, lower) = c.split_last().expect("a polynomial has a term");
        let highest = self.float_like(x, highest);
        lower.iter().rfold(highest, |sum, &coefficient| {
            let product = self.binary::<FMul>(sum, x);
            self.with::<FAdd>(product, coefficient)
        })
    }

    fn abs(&mut self, x: Value) -> Value {
        library::<gl::FAbs, cl::Fabs>(self, &[x])
    }

    fn is_finite(&mut self, x: Value) -> Value {
        // Only a kernel may have `IsFinite`, though MLIR puts it in shaders too.
        if self.state.env.is_opencl() || !self.is_exact() {
            return self.test::<IsFinite>(x);
        }
        let (is_nan, is_infinite) = (self.test::<IsNan>(x), self.test::<IsInf>(x));
        let is_either = self.binary::<LogicalOr>(is_nan, is_infinite);
        self.unary::<LogicalNot>(is_either)
    }

    fn is_exact(&self) -> bool {
        self.state.env.options.is_exact
    }

    fn has_all_of_opencl(&self) -> bool {
        self.state.env.is_opencl() && self.is_exact()
    }

    fn beyond_mlir(&self) -> Outcome {
        if self.is_exact() { Ok(()) } else { Err("only '--lower-to-spirv' lowers it".into()) }
    }
}
