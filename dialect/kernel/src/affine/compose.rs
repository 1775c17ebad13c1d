//! The canonical form of a map and its operands.
//!
//! No operand is a constant, a repeat, unused or the result of an [`Apply`]. What can be a symbol is
//! one. The order of the operands shows in printed IR, and is MLIR's.

use smallvec::SmallVec;
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::affine::{AffineId, AffineIds, AffineNode, AffineOp};
use tessir_engine::{Ir, Value, Values};

use super::{Apply, DelinearizeIndex, Scope, ValueMap};

/// Composing stops before an expression has more operators and leaves than this. Each step can
/// double the text of a map.
pub(super) const LARGEST_EXPRESSION: usize = 256;
/// How many ops are composed into a map at once. A graph region can hold a cycle of them.
const MOST_STEPS: usize = 256;

impl ValueMap {
    /// Brings the map to its canonical form, for an op in `scope`.
    pub fn compose(&mut self, scope: Scope<'_>) {
        let (ir, mut refused) = (scope.ir(), Values::new());
        for _ in 0..MOST_STEPS {
            let is_composable = |value: &Value| {
                let op = value.defining_op(ir).filter(|_| !refused.contains(value));
                op.is_some_and(|it| it.is::<Apply>(ir) || it.is::<DelinearizeIndex>(ir))
            };
            let Some(value) = self.operands().into_iter().find(is_composable) else { break };
            let is_composed = self.attempt(|map| match value.defined_by::<Apply>(ir) {
                Some(apply) => map.inline(scope, apply),
                None => map.undo_delinearization(ir, value),
            });
            if is_composed { self.drop_unused() } else { refused.push(value) }
        }
        self.canonicalize_inputs(scope);
        for result in &mut self.results {
            *result = self.exprs.normalize(*result);
        }
        self.drop_unused();
    }

    /// Makes a change, and takes it back unless it leaves expressions that are affine and small.
    fn attempt(&mut self, change: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        let before = (self.results.clone(), self.dims.clone(), self.symbols.clone());
        let is_made = change(self).is_some() && self.is_affine() && self.is_small();
        if !is_made {
            (self.results, self.dims, self.symbols) = before;
        }
        is_made
    }

    /// Whether no dimension is a divisor, or a factor beside another.
    fn is_affine(&mut self) -> bool {
        self.exprs.parts(&self.results).into_iter().all(|part| {
            let is_fixed = |expr| self.exprs.is_symbolic_or_constant(expr);
            match self.exprs.as_binary(part) {
                None | Some((AffineOp::Add, ..)) => true,
                Some((op, lhs, rhs)) => is_fixed(rhs) || op == AffineOp::Mul && is_fixed(lhs),
            }
        })
    }

    pub(super) fn is_small(&mut self) -> bool {
        let mut sizes = SmallVec::<[usize; 16]>::new();
        self.exprs.map(0, 0, &self.results).nodes.iter().all(|node| {
            sizes.push(match *node {
                AffineNode::Binary(_, lhs, rhs) => 1 + sizes[lhs as usize] + sizes[rhs as usize],
                _ => 1,
            });
            sizes[sizes.len() - 1] <= LARGEST_EXPRESSION
        })
    }

    /// The value that `expr` stands for, if it is a dimension or a symbol.
    pub fn value_of(&self, expr: AffineId) -> Option<Value> {
        let dim = self.exprs.as_dim(expr).map(|at| self.dims[at]);
        dim.or_else(|| self.exprs.as_symbol(expr).map(|at| self.symbols[at]))
    }

    /// Puts the expression of `apply` in the place of its result.
    fn inline(&mut self, scope: Scope<'_>, apply: Apply) -> Option<()> {
        let (ir, value) = (scope.ir(), apply.result(scope.ir()));
        if apply.inputs(ir).any(|it| it == value) {
            return None;
        }
        let mut inner = Self::of(ir, apply.map(ir), apply.inputs(ir));
        inner.canonicalize_inputs(scope);
        let (dims, operands) = (inner.dims.len() as u32, inner.operands());
        let expr = self.import(inner.exprs.map(0, 0, &inner.results).nodes, dims, &operands)[0];
        self.rebind(|map, it, is_dim| if it == value { expr } else { map.input(it, is_dim) });
        Some(())
    }

    /// `x#0 * 8 + x#1 = i` if `x = delinearize_index i into (8)`. `last` is the last result.
    fn undo_delinearization(&mut self, ir: &Ir, last: Value) -> Option<()> {
        let op = last.defined_by::<DelinearizeIndex>(ir)?;
        if op.indices(ir).next_back() != Some(last) || op.indices(ir).len() < 2 {
            return None;
        }
        let (mut terms, mut stride, mut has_dims) = (AffineIds::new(), 1_i64, false);
        for (index, extent) in op.indices(ir).zip(op.extents(ir)).rev() {
            let is_dim = !self.symbols.contains(&index);
            if is_dim && !self.dims.contains(&index) {
                return None;
            }
            let input = self.input(index, is_dim);
            terms.push(self.exprs.with_constant(AffineOp::Mul, input, stride));
            has_dims |= is_dim;
            stride = stride.checked_mul(extent.map_or(Some(1), |it| it.constant(ir))?)?;
        }
        let (linear, old) = (self.input(op.linear(ir), has_dims), self.results.clone());
        self.exprs.rewrite(&mut self.results, &mut |exprs, _, sum| {
            let (mut rest, mut others) = (Some(sum), AffineIds::new());
            while let Some(expr) = rest {
                let halves = exprs.as_binary(expr).filter(|it| it.0 == AffineOp::Add);
                others.push(halves.map_or(expr, |it| it.2));
                rest = halves.map(|it| it.1);
            }
            for term in &terms {
                let Some(at) = others.iter().position(|it| it == term) else { return sum };
                others.remove(at);
            }
            others.into_iter().rfold(linear, |sum, term| exprs.add(sum, term))
        });
        (self.results != old).then_some(())
    }

    fn input(&mut self, value: Value, is_dim: bool) -> AffineId {
        if is_dim { self.dim(Mixed::Dynamic(value)) } else { self.symbol(Mixed::Dynamic(value)) }
    }

    /// Puts in the place of each input what `replace` makes of its value and of whether it is a dimension.
    fn rebind(&mut self, mut replace: impl FnMut(&mut Self, Value, bool) -> AffineId) {
        let (dims, symbols) = (self.dims.clone(), self.symbols.clone());
        let dims: SmallVec<[_; 8]> = dims.into_iter().map(|it| replace(self, it, true)).collect();
        let symbols: SmallVec<[_; 8]> =
            symbols.into_iter().map(|it| replace(self, it, false)).collect();
        self.exprs.substitute(&mut self.results, &dims, &symbols);
    }

    /// Turns constant operands into constants, and makes each other one a symbol if it can be and a
    /// dimension if it must be.
    pub(super) fn canonicalize_inputs(&mut self, scope: Scope<'_>) {
        self.drop_unused();
        self.rebind(|map, value, is_dim| match Mixed::Dynamic(value).constant(scope.ir()) {
            Some(number) => map.exprs.constant(number),
            None => map.input(value, is_dim && !scope.is_symbol(value)),
        });
        if self.symbols.iter().any(|&it| scope.is_only_dim(it)) {
            let (results, dims) = (self.results.clone(), self.dims.clone());
            self.rebind(|map, value, is_dim| map.input(value, is_dim || scope.is_only_dim(value)));
            if !self.is_affine() {
                (self.results, self.dims) = (results, dims);
            }
        }
        self.drop_unused();
    }

    /// Drops the inputs that no result uses.
    pub(super) fn drop_unused(&mut self) {
        let parts = self.exprs.parts(&self.results);
        let mut used: [SmallVec<[usize; 8]>; 2] = [
            parts.iter().filter_map(|&it| self.exprs.as_dim(it)).collect(),
            parts.iter().filter_map(|&it| self.exprs.as_symbol(it)).collect(),
        ];
        if used[0].len() == self.dims.len() && used[1].len() == self.symbols.len() {
            return;
        }
        used.iter_mut().for_each(|positions| positions.sort_unstable());
        self.dims = used[0].iter().map(|&at| self.dims[at]).collect();
        self.symbols = used[1].iter().map(|&at| self.symbols[at]).collect();
        self.exprs.rewrite(&mut self.results, &mut |exprs, old, new| {
            let rank = |kind: usize, at| used[kind].partition_point(|&it| it < at) as u32;
            match (exprs.as_dim(old), exprs.as_symbol(old)) {
                (Some(at), _) => exprs.dim(rank(0, at)),
                (_, Some(at)) => exprs.symbol(rank(1, at)),
                _ => new,
            }
        });
    }
}
