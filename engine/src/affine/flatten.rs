//! The normal form of an expression: a sum of multiples, in a fixed order.
//!
//! Each division, and each product with a symbol, is a *local*: an unknown of its own, beside the
//! dimensions and symbols. `x mod c` is `x - (x floordiv c) * c`, so that it can cancel. The order of
//! the terms shows in printed IR, and is MLIR's.

use smallvec::{SmallVec, smallvec};

use super::AffineOp::{self, Add, CeilDiv, FloorDiv, Mod, Mul};
use super::builder::gcd;
use super::{AffineBuilder, AffineId, AffineIds, AffineNode};

/// The most unknowns in an expression that is flattened. The work is quadratic in them.
const MOST_TERMS: usize = 256;
/// How often the terms of one expression are collected.
const MOST_STEPS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unknown {
    Dim(u32),
    Symbol(u32),
    Local(usize),
}

/// A constant plus multiples of unknowns, which are sorted and not zero.
#[derive(Clone, Default)]
struct Sum {
    terms: SmallVec<[(Unknown, i64); 4]>,
    constant: i64,
}

impl Sum {
    fn of(unknown: Unknown) -> Self {
        Self { terms: smallvec![(unknown, 1)], constant: 0 }
    }

    /// `self + other * factor`, unless that overflows.
    fn plus(mut self, other: &Self, factor: i64) -> Option<Self> {
        self.constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        for &(unknown, coefficient) in &other.terms {
            let amount = coefficient.checked_mul(factor)?;
            match self.terms.binary_search_by_key(&unknown, |term| term.0) {
                Ok(at) => self.terms[at].1 = self.terms[at].1.checked_add(amount)?,
                Err(at) => self.terms.insert(at, (unknown, amount)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        (self.terms.len() <= MOST_TERMS).then_some(self)
    }

    /// The fraction `self / divisor` in its lowest terms.
    fn over(mut self, divisor: i64) -> (Self, i64) {
        let numbers = self.terms.iter().map(|term| term.1).chain([self.constant]);
        let common = numbers.fold(divisor as u64, |all, it| gcd(all, it.unsigned_abs())) as i64;
        self.terms.iter_mut().for_each(|term| term.1 /= common);
        self.constant /= common;
        (self, divisor / common)
    }
}

struct Flattener<'b> {
    builder: &'b mut AffineBuilder,
    locals: AffineIds,
    is_semi_affine: bool,
}

impl<'b> Flattener<'b> {
    fn new(builder: &'b mut AffineBuilder) -> Self {
        Self { builder, locals: AffineIds::new(), is_semi_affine: false }
    }

    /// `None` on overflow, and for a constant divisor that is not positive.
    fn flatten(&mut self, expr: AffineId) -> Option<Sum> {
        let nodes: SmallVec<[AffineNode; 16]> = self.builder.map(0, 0, &[expr]).nodes.into();
        let mut sums = Vec::<Sum>::with_capacity(nodes.len());
        for &node in &nodes {
            let sum = match node {
                AffineNode::Dim(position) => Sum::of(Unknown::Dim(position)),
                AffineNode::Symbol(position) => Sum::of(Unknown::Symbol(position)),
                AffineNode::Constant(constant) => Sum { constant, ..Sum::default() },
                AffineNode::Binary(op, lhs, rhs) => {
                    let (lhs, sum) = (sums[lhs as usize].clone(), &sums[rhs as usize]);
                    match (op, nodes[rhs as usize]) {
                        (Add, _) => lhs.plus(sum, 1)?,
                        (_, AffineNode::Constant(constant)) => {
                            self.by_constant(op, lhs, constant)?
                        }
                        _ => {
                            self.is_semi_affine = true;
                            let (lhs, rhs) = (self.expression(&lhs), self.expression(sum));
                            self.local(op, lhs, rhs)?
                        }
                    }
                }
                AffineNode::Result(_) | AffineNode::Constraint(..) => break,
            };
            sums.push(sum);
        }
        sums.pop()
    }

    fn by_constant(&mut self, op: AffineOp, lhs: Sum, constant: i64) -> Option<Sum> {
        match op {
            Mul => Sum::default().plus(&lhs, constant),
            _ if constant <= 0 => None,
            Mod => {
                let quotient = self.by_constant(FloorDiv, lhs.clone(), constant)?;
                lhs.plus(&quotient, -constant)
            }
            _ => match lhs.over(constant) {
                (dividend, 1) => Some(dividend),
                (dividend, divisor) => {
                    let (lhs, rhs) = (self.expression(&dividend), self.builder.constant(divisor));
                    self.local(op, lhs, rhs)
                }
            },
        }
    }

    fn local(&mut self, op: AffineOp, lhs: AffineId, rhs: AffineId) -> Option<Sum> {
        let expr = self.builder.binary(op, lhs, rhs);
        let at = self.locals.iter().position(|&it| it == expr).unwrap_or_else(|| {
            self.locals.push(expr);
            self.locals.len() - 1
        });
        (at < MOST_TERMS).then(|| Sum::of(Unknown::Local(at)))
    }

    fn expression(&mut self, sum: &Sum) -> AffineId {
        let mut total = self.builder.constant(0);
        for &(unknown, coefficient) in &sum.terms {
            let unknown = match unknown {
                Unknown::Dim(position) => self.builder.dim(position),
                Unknown::Symbol(position) => self.builder.symbol(position),
                Unknown::Local(at) => self.locals[at],
            };
            let term = self.builder.with_constant(Mul, unknown, coefficient);
            total = self.builder.add(total, term);
        }
        self.builder.with_constant(Add, total, sum.constant)
    }

    /// Whether `expr` is zero once each term `x mod modulus` is taken for `x`.
    fn vanishes_modulo(&mut self, expr: AffineId, modulus: AffineId) -> Option<bool> {
        let sum = self.flatten(expr)?;
        let mut rest = sum.clone();
        for &(unknown, coefficient) in &sum.terms {
            if let Unknown::Local(at) = unknown
                && let Some((Mod, x, own)) = self.builder.as_binary(self.locals[at])
                && own == modulus
            {
                rest = rest.plus(&self.flatten(x)?.plus(&Sum::of(unknown), -1)?, coefficient)?;
            }
        }
        Some(rest.terms.is_empty() && rest.constant == 0)
    }

    /// Groups the terms by the position of their first input, as in `d0 + d0 * s0 + s0 + d1`.
    fn group_by_input(&self, sum: &mut Sum) {
        let key = |&(unknown, _): &(Unknown, i64)| {
            let at = match unknown {
                Unknown::Dim(position) => return (position, i64::MIN),
                Unknown::Symbol(position) => return (position, i64::MAX - 1),
                Unknown::Local(at) => at,
            };
            let operands = self.builder.as_binary(self.locals[at]);
            match operands.map(|(_, lhs, rhs)| (self.builder.node(lhs), self.builder.node(rhs))) {
                Some((_, AffineNode::Binary(..))) => (u32::MAX, 0),
                Some((AffineNode::Dim(dim), AffineNode::Symbol(symbol))) => (dim, symbol.into()),
                Some((AffineNode::Dim(position), _)) => (position, -1 - at as i64),
                Some((AffineNode::Symbol(position), _)) => (position, i64::MAX),
                _ => (u32::MAX, 0),
            }
        };
        sum.terms.sort_by_key(key);
    }
}

impl AffineBuilder {
    /// `expr` with like terms collected and common factors of divisions cancelled.
    ///
    /// ```
    /// use tessir_engine::affine::AffineBuilder;
    ///
    /// let mut builder = AffineBuilder::new();
    /// let (d0, d1) = (builder.dim(0), builder.dim(1));
    /// let sum = builder.add(d0, d1);
    /// let difference = builder.sub(sum, d0);
    /// assert_eq!(builder.normalize(difference), d1);
    /// ```
    pub fn normalize(&mut self, expr: AffineId) -> AffineId {
        // A step can undo the last one's order of terms. The first form that recurs is then final.
        let (mut expr, mut seen) = (expr, AffineIds::new());
        while self.as_binary(expr).is_some() && !seen.contains(&expr) && seen.len() < MOST_STEPS {
            seen.push(expr);
            expr = self.collect_terms(expr);
        }
        expr
    }

    fn collect_terms(&mut self, expr: AffineId) -> AffineId {
        let expr = self.cancel_symbols(expr);
        let mut flattener = Flattener::new(self);
        let Some(mut sum) = flattener.flatten(expr) else { return expr };
        let plain = flattener.expression(&sum);
        if !flattener.is_semi_affine || plain == expr {
            return plain;
        }
        flattener.group_by_input(&mut sum);
        flattener.expression(&sum)
    }

    /// The coefficients of `dims` dimensions and `symbols` symbols in `expr`, and then its constant
    /// term, if it is linear.
    pub fn coefficients(
        &mut self,
        expr: AffineId,
        dims: usize,
        symbols: usize,
    ) -> Option<Vec<i64>> {
        let sum = Flattener::new(self).flatten(expr)?;
        let mut coefficients = vec![0; dims + symbols];
        for (unknown, coefficient) in sum.terms {
            coefficients[match unknown {
                Unknown::Dim(position) => position as usize,
                Unknown::Symbol(position) => dims + position as usize,
                Unknown::Local(_) => return None,
            }] = coefficient;
        }
        coefficients.push(sum.constant);
        Some(coefficients)
    }

    /// `(x * s) floordiv s = (x * s) ceildiv s = x` and `(x * s) mod s = (x - x mod s) mod s = 0`
    fn cancel_symbols(&mut self, expr: AffineId) -> AffineId {
        let mut roots = [expr];
        self.rewrite(&mut roots, &mut |builder, _, expr| match builder.as_binary(expr) {
            Some((op @ (FloorDiv | CeilDiv | Mod), lhs, rhs))
                if builder.as_symbol(rhs).is_some() =>
            {
                match builder.exact_quotient(lhs, rhs) {
                    Some(_) if op == Mod => builder.constant(0),
                    None if op == Mod
                        && Flattener::new(builder).vanishes_modulo(lhs, rhs) == Some(true) =>
                    {
                        builder.constant(0)
                    }
                    quotient => quotient.unwrap_or(expr),
                }
            }
            _ => expr,
        });
        roots[0]
    }

    /// `dividend / symbol`, if the form of `dividend` shows that nothing remains.
    fn exact_quotient(&mut self, dividend: AffineId, symbol: AffineId) -> Option<AffineId> {
        let nodes: SmallVec<[AffineNode; 16]> = self.map(0, 0, &[dividend]).nodes.into();
        let parts: SmallVec<[AffineId; 16]> = self.placed().into();
        let mut quotients = SmallVec::<[Option<AffineId>; 16]>::new();
        for (node, &part) in nodes.into_iter().zip(&parts) {
            let quotient = match node {
                AffineNode::Constant(0) => Some(part),
                AffineNode::Binary(op, lhs, rhs) => {
                    let (lhs, rhs) = (lhs as usize, rhs as usize);
                    match (op, quotients[lhs], quotients[rhs]) {
                        (Add | Mod, Some(a), Some(b)) => Some(self.binary(op, a, b)),
                        (Mul, Some(a), _) => Some(self.mul(a, parts[rhs])),
                        (Mul, _, Some(b)) => Some(self.mul(parts[lhs], b)),
                        _ => None,
                    }
                }
                _ => (part == symbol).then(|| self.constant(1)),
            };
            quotients.push(quotient);
        }
        quotients.pop()?
    }
}
