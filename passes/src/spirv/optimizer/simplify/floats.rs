//! Identities of floats, as Vulkan allows them where nothing asks for more: they can change the sign of a
//! zero, the rounding of a result, and what comes of an infinity or a NaN.

use tessir_dialect::spirv::opcode::*;
use tessir_dialect::spirv::{self, gl as glsl};
use tessir_engine::{Attr, Op, Value};

use super::Simplifier;
use super::evaluate::{Elements, float_constant, floats};

/// No larger constant is moved in a sum. Adding and subtracting a large one is a way to round.
const LARGEST_OFFSET: f64 = 4096.0;

/// A value and a constant that an instruction combines.
struct Affine {
    value: Value,
    /// Whether the value is subtracted from the constant, or divides it.
    is_inverted: bool,
    /// What is added, or multiplied by.
    constant: Elements<f64>,
}

impl Simplifier<'_> {
    pub(super) fn float(&mut self, op: Op, opcode: u32) -> Option<Value> {
        let has_rules =
            matches!(opcode, FNegate | FAdd | FSub | FMul | FDiv | VectorTimesScalar | GL..);
        if !has_rules || !self.ty().element_or_self(self).is_float(self) {
            return None;
        }
        if let Some(exact) = self.times_scalar(op, opcode) {
            return Some(exact);
        }
        if self.target.has_exact_floats {
            return None;
        }
        match opcode {
            FAdd | FSub => self.sum(op, opcode).or_else(|| self.merge_offsets(op)),
            FMul | VectorTimesScalar | FDiv => {
                self.product(op, opcode).or_else(|| self.merge_factors(op))
            }
            FNegate => self.negation(op).or_else(|| self.merge_factors(op)),
            _ => self.function(op, opcode),
        }
    }

    /// `v * (s, s, s) = v * s`
    fn times_scalar(&mut self, op: Op, opcode: u32) -> Option<Value> {
        if opcode != FMul || !self.ty().is_vector(self) {
            return None;
        }
        let [x, y] = self.operands(op);
        let (vector, scalar) =
            [(x, y), (y, x)].into_iter().find_map(|(x, y)| Some((x, self.repeated(y)?)))?;
        Some(self.emit::<spirv::VectorTimesScalar>(self.ty(), &[vector, scalar]))
    }

    /// Whether `value`, or each of its elements, is the constant `number`.
    fn equals(&self, value: Value, number: f64) -> bool {
        self.number(value) == Some(number)
    }

    fn number(&self, value: Value) -> Option<f64> {
        Some(self.splat_constant(value)?.as_float(self)?.to_f64())
    }

    /// `x + 0 = x`, `0 - x = -x`, `x + -y = x - y` and `x - -y = x + y`
    fn sum(&mut self, op: Op, opcode: u32) -> Option<Value> {
        let ([x, y], ty) = (self.operands(op), self.ty());
        if self.equals(y, 0.0) {
            return Some(x);
        }
        if opcode == FSub && self.equals(x, 0.0) {
            return Some(self.emit::<spirv::FNegate>(ty, &[y]));
        }
        match (opcode, self.peer_operands(x, FNegate), self.peer_operands(y, FNegate)) {
            (FAdd, _, Some([y])) => Some(self.emit::<spirv::FSub>(ty, &[x, y])),
            (FAdd, Some([x]), _) => Some(self.emit::<spirv::FSub>(ty, &[y, x])),
            (FSub, _, Some([y])) => Some(self.emit::<spirv::FAdd>(ty, &[x, y])),
            _ => None,
        }
    }

    /// `x * 1 = x`, `x * 0 = 0`, `-x * -y = x * y` and `x * (1 / y) = x / y`
    fn product(&mut self, op: Op, opcode: u32) -> Option<Value> {
        let ([x, y], ty) = (self.operands(op), self.ty());
        if self.equals(y, 1.0) {
            return Some(x);
        }
        if opcode != FDiv && (self.equals(x, 0.0) || self.equals(y, 0.0)) {
            return Some(self.constant(ty, Attr::zero(self, ty)?));
        }
        if let Some(([x], [y])) = self.peer_operands(x, FNegate).zip(self.peer_operands(y, FNegate))
        {
            return Some(self.emit_kind(op.def(self), ty, &[x, y]));
        }
        if opcode == FDiv {
            let [square] = self.peer_operands(y, gl::Sqrt).filter(|_| self.equals(x, 1.0))?;
            return Some(self.emit::<glsl::InverseSqrt>(ty, &[square]));
        }
        let as_quotient = |(x, reciprocal): (Value, Value)| {
            let [one, y] = self.peer_operands(reciprocal, FDiv)?;
            let fits = self.equals(one, 1.0) && self.has_one_user(reciprocal) && x != reciprocal;
            (fits && opcode == FMul).then_some([x, y])
        };
        let operands = [(x, y), (y, x)].into_iter().find_map(as_quotient)?;
        Some(self.emit::<spirv::FDiv>(ty, &operands))
    }

    /// `-(-x) = x` and `-(x - y) = y - x`
    fn negation(&mut self, op: Op) -> Option<Value> {
        let [operand] = self.operands(op);
        if let Some([x]) = self.peer_operands(operand, FNegate) {
            return Some(x);
        }
        let [x, y] = self.peer_operands(operand, FSub).filter(|_| self.has_one_user(operand))?;
        Some(self.emit::<spirv::FSub>(self.ty(), &[y, x]))
    }

    /// One number for each element of the result, if `value` is a constant.
    fn numbers(&self, value: Value) -> Option<Elements<f64>> {
        let mut numbers = floats(self, value.constant(self)?)?;
        numbers.resize(self.ty().element_count(self).unwrap_or(1) as usize, numbers[0]);
        Some(numbers)
    }

    /// `op` as `x + c` or `c - x`.
    fn as_offset(&self, op: Op) -> Option<Affine> {
        let opcode = op.def(self).opcode.filter(|&it| it == FAdd || it == FSub)?;
        let [x, y] = self.operands(op);
        let sign = if opcode == FAdd { 1.0 } else { -1.0 };
        let offset = match self.numbers(y) {
            Some(c) => Affine { value: x, is_inverted: false, constant: map(&c, |c| sign * c) },
            None => Affine { value: y, is_inverted: opcode == FSub, constant: self.numbers(x)? },
        };
        Some(offset).filter(|it| it.constant.iter().all(|it| it.abs() <= LARGEST_OFFSET))
    }

    /// `op` as `x * c` or `c / x`.
    fn as_factor(&self, op: Op) -> Option<Affine> {
        let scaled = |value, constant| Some(Affine { value, is_inverted: false, constant });
        let count = self.ty().element_count(self).unwrap_or(1) as usize;
        match op.def(self).opcode? {
            FNegate => scaled(op.operand(self, 0), Elements::from_elem(-1.0, count)),
            FMul | VectorTimesScalar => {
                scaled(op.operand(self, 0), self.numbers(op.operand(self, 1))?)
            }
            FDiv => match (self.operands(op), self.numbers(op.operand(self, 1))) {
                ([x, _], Some(c)) => scaled(x, map(&c, f64::recip)),
                ([c, x], None) => {
                    Some(Affine { value: x, is_inverted: true, constant: self.numbers(c)? })
                }
            },
            _ => None,
        }
    }

    /// The instruction that gives `value`, if it can become part of the one at hand. The range of a
    /// 16-bit float is too small for that.
    fn mergeable(&self, value: Value) -> Option<Op> {
        let is_wide = self.ty().element_or_self(self).width(self) >= Some(32);
        self.peer(value).filter(|_| is_wide && self.has_one_user(value)).map(|it| it.1)
    }

    /// Whether an instruction with a constant operand, or a negation, gives an operand of `op`.
    fn follows_affine(&self, op: Op) -> bool {
        op.operands(self).filter_map(|it| self.source(it)).any(|(opcode, inner)| {
            opcode == FNegate || inner.operands(self).any(|it| it.constant(self).is_some())
        })
    }

    /// `(x + a) + b = x + (a + b)`, and likewise with differences.
    fn merge_offsets(&mut self, op: Op) -> Option<Value> {
        if !self.follows_affine(op) {
            return None;
        }
        let outer = self.as_offset(op)?;
        let inner = self.as_offset(self.mergeable(outer.value)?)?;
        let sign = if outer.is_inverted { -1.0 } else { 1.0 };
        let sum = zip(&outer.constant, &inner.constant, |outer, inner| outer + sign * inner);
        let ty = self.ty();
        let constant = self.constant(ty, float_constant(self, ty, &sum)?);
        Some(if outer.is_inverted == inner.is_inverted {
            self.emit::<spirv::FAdd>(ty, &[inner.value, constant])
        } else {
            self.emit::<spirv::FSub>(ty, &[constant, inner.value])
        })
    }

    /// `(x * a) * b = x * (a * b)`, and likewise with quotients and negations.
    fn merge_factors(&mut self, op: Op) -> Option<Value> {
        if !self.follows_affine(op) {
            return None;
        }
        let outer = self.as_factor(op)?;
        let inner = self.as_factor(self.mergeable(outer.value)?)?;
        let product = zip(&outer.constant, &inner.constant, |factor, inner| {
            if outer.is_inverted { factor / inner } else { factor * inner }
        });
        let ty = self.ty();
        let constant = self.constant(ty, float_constant(self, ty, &product)?);
        Some(if outer.is_inverted == inner.is_inverted {
            self.emit::<spirv::FMul>(ty, &[inner.value, constant])
        } else {
            self.emit::<spirv::FDiv>(ty, &[constant, inner.value])
        })
    }

    /// The identities of `GLSL.std.450`.
    fn function(&mut self, op: Op, opcode: u32) -> Option<Value> {
        let (operands, ty) = (op.operands(self).to_vec(), self.ty());
        match (opcode, &operands[..]) {
            (gl::FAbs, &[x]) => match self.peer(x)? {
                (gl::FAbs | gl::Length | gl::Distance | gl::Exp | gl::Exp2, _) => Some(x),
                (FNegate, inner) => Some(self.emit::<glsl::FAbs>(ty, &self.operands::<1>(inner))),
                _ => None,
            },
            (gl::Floor | gl::Ceil | gl::Trunc | gl::Round | gl::RoundEven, &[x]) => {
                let (inner, _) = self.peer(x)?;
                matches!(inner, gl::Floor | gl::Ceil | gl::Round..=gl::Trunc).then_some(x)
            }
            (gl::Pow, &[x, y]) if self.equals(y, 1.0) => Some(x),
            (gl::FMin | gl::FMax, &[x, y]) if x == y => Some(x),
            (gl::FMin, &[x, high]) => {
                let [x, low] = self.peer_operands(x, gl::FMax)?;
                self.clamp(x, low, high)
            }
            (gl::FMax, &[x, low]) => {
                let [x, high] = self.peer_operands(x, gl::FMin)?;
                self.clamp(x, low, high)
            }
            (gl::FMix, &[x, y, a]) if x == y || self.equals(a, 0.0) => Some(x),
            (gl::FMix, &[_, y, a]) if self.equals(a, 1.0) => Some(y),
            (gl::Sqrt, &[square]) => {
                let [x, _] = self.peer_operands(square, Dot).filter(|[x, y]| x == y)?;
                (x.ty(self).element_or_self(self) == ty)
                    .then(|| self.emit::<glsl::Length>(ty, &[x]))
            }
            (gl::Length, &[x]) if self.has_one_user(x) => {
                let ends: [Value; 2] = self.peer_operands(x, FSub)?;
                Some(self.emit::<glsl::Distance>(ty, &ends))
            }
            _ => None,
        }
    }

    fn clamp(&mut self, x: Value, low: Value, high: Value) -> Option<Value> {
        let is_ordered = self.number(low)? <= self.number(high)?;
        is_ordered.then(|| self.emit::<glsl::FClamp>(self.ty(), &[x, low, high]))
    }
}

fn map(numbers: &[f64], f: impl Fn(f64) -> f64) -> Elements<f64> {
    numbers.iter().copied().map(f).collect()
}

fn zip(left: &[f64], right: &[f64], f: impl Fn(f64, f64) -> f64) -> Elements<f64> {
    left.iter().zip(right).map(|(&left, &right)| f(left, right)).collect()
}
