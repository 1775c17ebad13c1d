//! Identities of integers, beyond the dialect's folds. All hold for every input.

use tessir_dialect::spirv;
use tessir_dialect::spirv::opcode::*;
use tessir_engine::number::Int;
use tessir_engine::{Attr, Op, Value};

use super::Simplifier;

/// Whether the instruction does not care if the types of its integer operands are signed.
fn takes_any_signedness(opcode: u32) -> bool {
    gives_any_signedness(opcode)
        || matches!(opcode, ConvertSToF | ConvertUToF | UConvert | IEqual..=SLessThanEqual)
}

/// Whether the type of its result can be signed or not, too.
fn gives_any_signedness(opcode: u32) -> bool {
    matches!(
        opcode,
        SConvert | SNegate | IAdd | ISub | IMul | SDiv | SRem | SMod | ShiftRightLogical..=Not
    )
}

impl Simplifier<'_> {
    pub(super) fn integer(&mut self, op: Op, opcode: u32) -> Option<Value> {
        if takes_any_signedness(opcode) && self.skip_sign_casts(op, 0) {
            let folded = self.fold(op);
            if folded.is_some() {
                return folded;
            }
        }
        match opcode {
            Bitcast => self.bitcast(op),
            UConvert | SConvert => self.resize(op, opcode),
            IAdd | ISub => self.cancel(op, opcode).or_else(|| self.merge_addends(op)),
            IMul | UDiv | ShiftRightLogical..=BitwiseAnd => self.merge_constants(op, opcode),
            IEqual..=SLessThanEqual => self.comparison(op, opcode),
            gl::UMin | gl::SMin | gl::UMax | gl::SMax => {
                let [x, y] = self.operands(op);
                (x == y).then(|| self.cast(x, self.ty()))
            }
            _ => None,
        }
    }

    /// Makes `op` use the operands, from the one at `first` on, of the casts that change only the
    /// signedness of its own. Says whether there were any.
    pub(super) fn skip_sign_casts(&mut self, op: Op, first: usize) -> bool {
        let has_casts = op.operands(self).any(|it| it.defined_by::<spirv::Bitcast>(self).is_some());
        // At a relaxed precision, the types say how a narrow value is extended.
        if !has_casts || op.dictionary(self) == Some(self.target.relaxed) {
            return false;
        }
        let mut has_changed = false;
        for position in first..op.operands(self).len() {
            if let Some(source) = self.sign_cast_of(op.operand(self, position)) {
                self.set_operand(op, position, source);
                has_changed = true;
            }
        }
        has_changed
    }

    /// The integers that `value` is a cast of, if they have its width.
    fn sign_cast_of(&self, value: Value) -> Option<Value> {
        let cast =
            value.defined_by::<spirv::Bitcast>(self).filter(|it| it.dictionary(self).is_none())?;
        let source = cast.operand(self);
        let width = |it: Value| Some(it.ty(self).element_or_self(self).as_integer(self)?.0);
        (width(source)? == width(value)?).then_some(source)
    }

    /// A cast of a cast is one cast, and an instruction can give its result the signedness that it is
    /// cast to.
    fn bitcast(&mut self, op: Op) -> Option<Value> {
        let ([operand], ty) = (self.operands(op), self.ty());
        let (opcode, inner) = self.source(operand)?;
        if opcode == Bitcast {
            let [source] = self.operands(inner);
            let is_number = source.ty(self).element_or_self(self).width(self).is_some();
            return is_number.then(|| self.cast(source, ty));
        }
        self.sign_cast_of(op.result(self, 0))?;
        if !gives_any_signedness(opcode)
            || !self.has_one_user(operand)
            || inner.dictionary(self).is_some()
        {
            return None;
        }
        self.ir.set_type(operand, ty);
        Some(operand)
    }

    /// A conversion of an extension converts what was extended, unless it extends in another way.
    fn resize(&mut self, op: Op, opcode: u32) -> Option<Value> {
        let ([middle], ty) = (self.operands(op), self.ty());
        let (extension, inner) =
            self.source(middle).filter(|it| matches!(it.0, UConvert | SConvert))?;
        let [source] = self.operands(inner);
        let [from, via, to] =
            [source.ty(self), middle.ty(self), ty].map(|it| it.element_or_self(self).width(self));
        if from > via || !self.target.has_constants_of(self, source.ty(self)) {
            None
        } else if from == to {
            Some(self.cast(source, ty))
        } else {
            (extension == opcode).then(|| self.emit_kind(op.def(self), ty, &[source]))
        }
    }

    /// `(x + y) - y = x`, `(x - y) + y = x`, `x - 0 = x` and `x + -y = x - y`
    fn cancel(&mut self, op: Op, opcode: u32) -> Option<Value> {
        let ([x, y], ty) = (self.operands(op), self.ty());
        let rest = if opcode == ISub {
            match self.made_by(x, IAdd) {
                Some([a, b]) if b == y => Some(a),
                Some([a, b]) if a == y => Some(b),
                _ => self.int(y).filter(Int::is_zero).and(Some(x)),
            }
        } else {
            let undone = |(x, y)| self.made_by(x, ISub).filter(|&[_, b]| b == y).map(|[a, _]| a);
            [(x, y), (y, x)].into_iter().find_map(undone)
        };
        if let Some(rest) = rest {
            return Some(self.cast(rest, ty));
        }
        let [negated] = self.made_by(y, SNegate)?;
        Some(match opcode {
            IAdd => self.emit::<spirv::ISub>(ty, &[x, negated]),
            _ => self.emit::<spirv::IAdd>(ty, &[x, negated]),
        })
    }

    pub(super) fn int(&self, value: Value) -> Option<Int> {
        self.splat_constant(value)?.as_integer(self)
    }

    /// A constant with the type of `like`.
    fn int_like(&mut self, like: Value, value: &Int) -> Value {
        let ty = like.ty(self);
        self.uniform(ty, Attr::integer(self, ty.element_or_self(self), value))
    }

    /// `value` as `x + c`.
    fn as_sum(&self, value: Value) -> Option<(Value, Int)> {
        let (opcode, op) = self.peer(value).filter(|it| matches!(it.0, IAdd | ISub))?;
        let constant = self.int(op.operand(self, 1))?;
        Some((op.operand(self, 0), if opcode == IAdd { constant } else { constant.wrapping_neg() }))
    }

    /// `(x + a) + b = x + (a + b)`
    fn merge_addends(&mut self, op: Op) -> Option<Value> {
        let (x, a) = self.as_sum(op.operand(self, 0))?;
        let (_, b) = self.as_sum(op.result(self, 0))?;
        let sum = self.int_like(op.result(self, 0), &a.wrapping_add(&b));
        Some(self.emit::<spirv::IAdd>(self.ty(), &[x, sum]))
    }

    /// `(x * a) * b = x * (a * b)`, and likewise for the other instructions that can be done twice in one.
    fn merge_constants(&mut self, op: Op, opcode: u32) -> Option<Value> {
        let ([inner, outer], ty) = (self.operands(op), self.ty());
        let [x, a] = self.peer_operands(inner, opcode)?;
        let b = self.int(outer)?;
        let a = self.int(a).filter(|a| a.width() == b.width())?;
        let merged = match opcode {
            IMul => a.wrapping_mul(&b),
            UDiv => Some(a.overflowing_umul(&b)).filter(|it| !it.1)?.0,
            BitwiseOr => &a | &b,
            BitwiseXor => &a ^ &b,
            BitwiseAnd => &a & &b,
            _ => {
                let width = ty.element_or_self(self).width(self)?;
                let total = a.to_u64()?.checked_add(b.to_u64()?).filter(|&it| it < width.into())?;
                Int::new(b.width(), total)
            }
        };
        let merged = self.int_like(outer, &merged);
        Some(self.emit_kind(op.def(self), ty, &[x, merged]))
    }

    /// No unsigned number is less than 0.
    fn comparison(&mut self, op: Op, opcode: u32) -> Option<Value> {
        let [x, y] = self.operands(op);
        let is_zero = |value| self.int(value).is_some_and(|it| it.is_zero());
        let answer = match opcode {
            ULessThan | UGreaterThanEqual if is_zero(y) => opcode == UGreaterThanEqual,
            UGreaterThan | ULessThanEqual if is_zero(x) => opcode == ULessThanEqual,
            _ => return self.compare_selected(op),
        };
        Some(self.uniform(self.ty(), Attr::bool(answer)))
    }
}
