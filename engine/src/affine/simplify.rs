//! The operators of [`AffineBuilder`], and the identities that they apply.
//!
//! These are the local rewrites that MLIR makes whenever it builds an expression. They do not
//! reach a normal form, and what is left shows in printed IR, so both the set of rules and their
//! order are fixed. In the comments, `c` and `k` are constants.

use smallvec::SmallVec;

use super::AffineOp::{self, Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineBuilder, AffineId, AffineNode};

impl AffineBuilder {
    /// `lhs op rhs`
    pub fn binary(&mut self, op: AffineOp, lhs: AffineId, rhs: AffineId) -> AffineId {
        self.simplify(op, lhs, rhs).unwrap_or_else(|| {
            // Two bare inputs commute into the order of their declaration.
            let swap = matches!(op, Add | Mul)
                && match (self.node(lhs), self.node(rhs)) {
                    (AffineNode::Dim(a), AffineNode::Dim(b))
                    | (AffineNode::Symbol(a), AffineNode::Symbol(b)) => a > b,
                    _ => false,
                };
            let (lhs, rhs) = if swap { (rhs, lhs) } else { (lhs, rhs) };
            self.intern(AffineNode::Binary(op, lhs.0, rhs.0))
        })
    }

    /// `lhs + rhs`
    pub fn add(&mut self, lhs: AffineId, rhs: AffineId) -> AffineId {
        self.binary(Add, lhs, rhs)
    }

    /// `lhs - rhs`
    pub fn sub(&mut self, lhs: AffineId, rhs: AffineId) -> AffineId {
        let negated = self.neg(rhs);
        self.add(lhs, negated)
    }

    /// `-expr`
    pub fn neg(&mut self, expr: AffineId) -> AffineId {
        self.with_constant(Mul, expr, -1)
    }

    /// `lhs * rhs`
    pub fn mul(&mut self, lhs: AffineId, rhs: AffineId) -> AffineId {
        self.binary(Mul, lhs, rhs)
    }

    /// `lhs floordiv rhs`
    pub fn floor_div(&mut self, lhs: AffineId, rhs: AffineId) -> AffineId {
        self.binary(FloorDiv, lhs, rhs)
    }

    /// `lhs ceildiv rhs`
    pub fn ceil_div(&mut self, lhs: AffineId, rhs: AffineId) -> AffineId {
        self.binary(CeilDiv, lhs, rhs)
    }

    /// `lhs mod rhs`
    pub fn modulo(&mut self, lhs: AffineId, rhs: AffineId) -> AffineId {
        self.binary(Mod, lhs, rhs)
    }

    fn simplify(&mut self, op: AffineOp, lhs: AffineId, rhs: AffineId) -> Option<AffineId> {
        let (lhs_constant, rhs_constant) = (self.as_constant(lhs), self.as_constant(rhs));
        if let (Some(a), Some(b)) = (lhs_constant, rhs_constant) {
            return op.apply(a, b).map(|value| self.constant(value));
        }
        // Constants go to the right of symbols, and symbols to the right of dimensions.
        let out_of_order = lhs_constant.is_some()
            || self.is_symbolic_or_constant(lhs) && !self.is_symbolic_or_constant(rhs);
        match op {
            Add | Mul if out_of_order => Some(self.binary(op, rhs, lhs)),
            Add => self.simplify_add(lhs, rhs),
            Mul => self.simplify_mul(lhs, rhs),
            FloorDiv | CeilDiv => self.simplify_div(op, lhs, rhs_constant.filter(|&c| c != 0)?),
            Mod => self.simplify_mod(lhs, rhs_constant.filter(|&c| c > 0)?),
        }
    }

    fn simplify_add(&mut self, lhs: AffineId, rhs: AffineId) -> Option<AffineId> {
        // x + 0 = x
        if self.as_constant(rhs) == Some(0) {
            return Some(lhs);
        }
        // x * c + x * k = x * (c + k)
        let [(x, c), (y, k)] = [lhs, rhs].map(|term| self.split(Mul, term).unwrap_or((term, 1)));
        if x == y {
            return Some(self.with_constant(Mul, x, c.wrapping_add(k)));
        }
        self.move_constant_out(Add, lhs, rhs, i64::wrapping_add)
            .or_else(|| self.recognize_mod(lhs, rhs))
    }

    fn simplify_mul(&mut self, lhs: AffineId, rhs: AffineId) -> Option<AffineId> {
        match self.as_constant(rhs) {
            // x * 0 = 0
            Some(0) => Some(rhs),
            // x * 1 = x
            Some(1) => Some(lhs),
            // A product of dimensions is not affine, and is left alone.
            _ if !self.is_symbolic_or_constant(rhs) => None,
            _ => self.move_constant_out(Mul, lhs, rhs, i64::wrapping_mul),
        }
    }

    /// `(x op c) op k = x op (c op k)` and `(x op c) op y = (x op y) op c`
    fn move_constant_out(
        &mut self,
        op: AffineOp,
        lhs: AffineId,
        rhs: AffineId,
        combine: fn(i64, i64) -> i64,
    ) -> Option<AffineId> {
        let (x, c) = self.split(op, lhs)?;
        let (rest, constant) = match self.as_constant(rhs) {
            Some(k) => (x, combine(c, k)),
            None => (self.binary(op, x, rhs), c),
        };
        Some(self.with_constant(op, rest, constant))
    }

    /// `x - (x floordiv q) * q = x mod q`
    fn recognize_mod(&mut self, lhs: AffineId, rhs: AffineId) -> Option<AffineId> {
        let (multiplied, factor) = self.operands(Mul, rhs)?;
        // For a symbolic q, the negation is a product of its own. MLIR takes any operator for it,
        // and so wrongly turns `x + ((x floordiv q) * q - 1)` into `x mod q` too.
        if let Some((quotient, q)) = self.operands(Mul, multiplied) {
            let matches = self.as_constant(factor) == Some(-1)
                && self.operands(FloorDiv, quotient) == Some((lhs, q));
            return matches.then(|| self.modulo(lhs, q));
        }
        let (x, q) = self.operands(FloorDiv, multiplied)?;
        let is_positive = self.as_constant(q).is_some_and(|q| q > 0);
        if is_positive && x == lhs && self.neg(factor) == q {
            return Some(self.modulo(lhs, q));
        }
        // The x may be the last term of a longer sum.
        let (rest, last) = self.operands(Add, lhs)?;
        let last = self.simplify(Add, last, rhs)?;
        Some(self.add(rest, last))
    }

    fn simplify_div(&mut self, op: AffineOp, lhs: AffineId, c: i64) -> Option<AffineId> {
        // x / 1 = x
        if c == 1 {
            return Some(lhs);
        }
        // (x * k) / c = x * (k / c), if c divides k
        if let Some((x, k)) = self.split(Mul, lhs) {
            return (k.wrapping_rem(c) == 0).then(|| self.with_constant(Mul, x, k.wrapping_div(c)));
        }
        // (x + y) floordiv c = x floordiv c + y floordiv c, if c divides x or y
        let mut first = lhs;
        let mut terms = SmallVec::<[AffineId; 8]>::new();
        while op == FloorDiv
            && let Some((x, y)) = self.operands(Add, first)
            && (self.is_multiple_of(x, c) || self.is_multiple_of(y, c))
        {
            first = x;
            terms.push(y);
        }
        if terms.is_empty() {
            return None;
        }
        let first = self.with_constant(FloorDiv, first, c);
        Some(terms.into_iter().rfold(first, |sum, term| {
            let quotient = self.with_constant(FloorDiv, term, c);
            self.add(sum, quotient)
        }))
    }

    fn simplify_mod(&mut self, lhs: AffineId, c: i64) -> Option<AffineId> {
        // x mod c = 0, if c divides x
        if self.is_multiple_of(lhs, c) {
            return Some(self.constant(0));
        }
        let rest =
            std::iter::successors(Some(lhs), |&x| self.drop_multiple(x, c)).skip(1).last()?;
        Some(self.with_constant(Mod, rest, c))
    }

    /// An operand of `expr` that equals it modulo `c`.
    fn drop_multiple(&self, expr: AffineId, c: i64) -> Option<AffineId> {
        match (self.operands(Add, expr), self.split(Mod, expr)) {
            // (x + y) mod c = y mod c, if c divides x
            (Some((x, y)), _) if self.is_multiple_of(x, c) => Some(y),
            (Some((x, y)), _) if self.is_multiple_of(y, c) => Some(x),
            // (x mod k) mod c = x mod c, if c divides k
            (_, Some((x, k))) if k > 0 && k % c == 0 => Some(x),
            _ => None,
        }
    }

    /// `lhs op rhs`, for a number on the right.
    pub fn with_constant(&mut self, op: AffineOp, lhs: AffineId, rhs: i64) -> AffineId {
        let rhs = self.constant(rhs);
        self.binary(op, lhs, rhs)
    }

    /// Matches `x op y`.
    fn operands(&self, op: AffineOp, expr: AffineId) -> Option<(AffineId, AffineId)> {
        match self.node(expr) {
            AffineNode::Binary(found, x, y) if found == op => Some((AffineId(x), AffineId(y))),
            _ => None,
        }
    }

    /// Matches `x op c`.
    fn split(&self, op: AffineOp, expr: AffineId) -> Option<(AffineId, i64)> {
        let (x, c) = self.operands(op, expr)?;
        Some((x, self.as_constant(c)?))
    }
}
