//! Simplifying expressions by what the loops around them say of their variables.

use tessir_engine::affine::AffineOp::{self, Add, CeilDiv, FloorDiv, Mod};
use tessir_engine::affine::{AffineBuilder, AffineId, gcd};
use tessir_engine::{Ir, Value, Values};

use super::{For, ValueMap};

/// The least and the greatest value of an expression, as far as they are known.
type Bounds = [Option<i64>; 2];

/// What is known about the inputs of a map.
struct Inputs<'a> {
    ir: &'a Ir,
    dims: usize,
    values: Values,
}

impl Inputs<'_> {
    fn loop_of(&self, value: Value) -> Option<For> {
        let parent = value.block(self.ir)?.parent_op(self.ir)?.cast::<For>(self.ir)?;
        (parent.variable(self.ir) == value).then_some(parent)
    }

    fn bounds_of_value(&self, value: Value) -> Bounds {
        let Some(op) = self.loop_of(value) else { return [None; 2] };
        let (lower, upper) = (op.constant_lower(self.ir), op.constant_upper(self.ir));
        let last = upper.and_then(|upper| upper.checked_sub(1)).and_then(|last| match lower {
            Some(lower) => last.checked_sub(last.checked_sub(lower)? % op.step(self.ir)),
            None => Some(last),
        });
        [lower, last]
    }

    fn bounds(&self, exprs: &mut AffineBuilder, expr: AffineId) -> Bounds {
        let Some((op @ (FloorDiv | CeilDiv | Mod), lhs, rhs)) = exprs.as_binary(expr) else {
            return self.linear_bounds(exprs, expr);
        };
        let Some(divisor @ 1..) = exprs.as_constant(rhs) else { return [None; 2] };
        let bounds = self.bounds(exprs, lhs);
        let apply = |op: AffineOp| bounds.map(|it| op.apply(it?, divisor));
        match apply(FloorDiv) {
            [least, most] if op == Mod && (least.is_none() || least != most) => {
                [Some(0), Some(divisor - 1)]
            }
            _ => apply(op),
        }
    }

    fn linear_bounds(&self, exprs: &mut AffineBuilder, expr: AffineId) -> Bounds {
        let symbols = self.values.len() - self.dims;
        let Some(factors) = exprs.coefficients(expr, self.dims, symbols) else { return [None; 2] };
        [0, 1].map(|side| {
            let mut terms = self.values.iter().zip(&factors).filter(|(_, factor)| **factor != 0);
            terms.try_fold(factors[self.values.len()], |sum, (&value, &factor)| {
                let bound = self.bounds_of_value(value)[if factor > 0 { side } else { 1 - side }];
                sum.checked_add(bound?.checked_mul(factor)?)
            })
        })
    }

    /// The largest number that is known to divide `expr`.
    fn divisor(&self, exprs: &AffineBuilder, expr: AffineId) -> u64 {
        let Some(op) = exprs.as_dim(expr).and_then(|at| self.loop_of(self.values[at])) else {
            return exprs.known_divisor(expr);
        };
        // Each value of the variable is a result of the lower map plus some steps.
        let mut starts = AffineBuilder::new();
        let map = super::map_of(self.ir, op.lower_map(self.ir));
        let results = starts.import(map.nodes);
        results.iter().fold(op.step(self.ir) as u64, |all, &it| gcd(all, starts.known_divisor(it)))
    }

    /// Whether `expr` is a constant or a loop's variable, and within `0..limit`.
    fn is_remainder(&self, exprs: &mut AffineBuilder, expr: AffineId, limit: u64) -> bool {
        exprs.as_binary(expr).is_none()
            && matches!(self.bounds(exprs, expr), [Some(0..), Some(most @ 0..)] if (most as u64) < limit)
    }

    fn simplify_division(&self, exprs: &mut AffineBuilder, expr: AffineId) -> Option<AffineId> {
        let (op @ (FloorDiv | CeilDiv | Mod), lhs, rhs) = exprs.as_binary(expr)? else {
            return None;
        };
        let c = exprs.as_constant(rhs).filter(|&c| c > 0)?;
        if let [Some(least), Some(most)] = self.bounds(exprs, lhs) {
            if op != Mod && op.apply(least, c) == op.apply(most, c) {
                return Some(exprs.constant(op.apply(least, c)?));
            }
            if op == Mod && (0..c).contains(&least) && most < c {
                return Some(lhs);
            }
        }
        // If k divides x and 0 <= r < k: (x + r) floordiv c = x floordiv c where k divides c, and
        // (x + r) mod c = r mod c where c divides k.
        if let Some((Add, a, b)) = exprs.as_binary(lhs) {
            for (x, r) in [(a, b), (b, a)] {
                let k = self.divisor(exprs, x);
                if self.is_remainder(exprs, r, k) {
                    return match op {
                        FloorDiv if (c as u64).is_multiple_of(k) => Some(exprs.floor_div(x, rhs)),
                        Mod if k.is_multiple_of(c as u64) => Some(exprs.modulo(r, rhs)),
                        _ => None,
                    };
                }
            }
        }
        (op == Mod && self.divisor(exprs, lhs).is_multiple_of(c as u64)).then(|| exprs.constant(0))
    }
}

impl ValueMap {
    fn inputs<'a>(&self, ir: &'a Ir) -> Inputs<'a> {
        Inputs { ir, dims: self.dims.len(), values: self.operands() }
    }

    /// Removes the divisions that the bounds and steps of affine loops decide.
    pub fn simplify_divisions(&mut self, ir: &Ir) {
        if !self.is_small() {
            return;
        }
        let inputs = self.inputs(ir);
        self.exprs.rewrite(&mut self.results, &mut |exprs, _, expr| {
            inputs.simplify_division(exprs, expr).unwrap_or(expr)
        });
    }

    /// Of results whose greatest is wanted, or else whose least, drops each that another outdoes
    /// within the bounds of affine loops.
    pub(super) fn drop_dominated(&mut self, ir: &Ir, is_max: bool) {
        let inputs = self.inputs(ir);
        if !self.is_small() {
            return;
        }
        let mut kept = Vec::<(AffineId, Bounds)>::new();
        let outdoes = |a: Bounds, b: Bounds| {
            let (high, low) = if is_max { (a, b) } else { (b, a) };
            high[0].zip(low[1]).is_some_and(|(least, most)| least >= most)
        };
        for &result in &self.results {
            let bounds = inputs.bounds(&mut self.exprs, result);
            if kept.iter().any(|other| outdoes(other.1, bounds)) {
                continue;
            }
            kept.retain(|other| !outdoes(bounds, other.1));
            let only = bounds[0].filter(|_| bounds[0] == bounds[1]);
            kept.push((only.map_or(result, |it| self.exprs.constant(it)), bounds));
        }
        self.results = kept.into_iter().map(|it| it.0).collect();
    }
}
