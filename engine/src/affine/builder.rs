//! Uniquing expressions as they are built, and laying them out in canonical order.

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::{AffineMap, AffineNode, AffineOp, IntegerSet};

/// An expression in an [`AffineBuilder`]. Two ids are equal if their expressions are.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct AffineId(pub(super) u32);

/// Builds expressions, simplifying them as MLIR does, and collects them into maps and sets.
///
/// Keep one and [`clear`](Self::clear) it between maps, and it soon stops allocating.
///
/// ```
/// use tessir_engine::affine::AffineBuilder;
///
/// let mut builder = AffineBuilder::new();
/// let (d0, d1) = (builder.dim(0), builder.dim(1));
/// let twice = builder.add(d0, d0);
/// let result = builder.sub(twice, d1);
/// assert_eq!(builder.map(2, 0, &[result]).to_string(), "(d0, d1) -> (d0 * 2 - d1)");
/// ```
#[derive(Default)]
pub struct AffineBuilder {
    entries: Vec<Entry>,
    ids: HashMap<AffineNode, AffineId, RandomState>,
    /// The nodes of the last map or set.
    output: Vec<AffineNode>,
    /// The expression behind each of those nodes, markers aside.
    placed: Vec<AffineId>,
    /// The stack of [`Self::place`].
    pending: Vec<AffineId>,
}

/// A node, and what simplification would otherwise walk its operands to learn.
struct Entry {
    node: AffineNode,
    is_symbolic: bool,
    divisor: u64,
    /// The index in the output, if [`AffineBuilder::placed`] agrees.
    position: u32,
}

impl AffineBuilder {
    /// An empty builder, which has not allocated.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets every expression, so that its id must no longer be used.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.ids.clear();
        // Clearing costs the capacity, which one huge map must not leave to all that follow.
        self.ids.shrink_to(256);
    }

    /// The dimension at `position`.
    pub fn dim(&mut self, position: u32) -> AffineId {
        self.intern(AffineNode::Dim(position))
    }

    /// The symbol at `position`.
    pub fn symbol(&mut self, position: u32) -> AffineId {
        self.intern(AffineNode::Symbol(position))
    }

    /// A constant.
    pub fn constant(&mut self, value: i64) -> AffineId {
        self.intern(AffineNode::Constant(value))
    }

    /// Whether no dimension occurs in `expr`.
    ///
    /// An expression is only affine if this holds for a factor of each product, and for each
    /// divisor and modulus. The builder does not check that.
    pub fn is_symbolic_or_constant(&self, expr: AffineId) -> bool {
        self.entry(expr).is_symbolic
    }

    /// The value of `expr`, if it is a constant.
    pub fn as_constant(&self, expr: AffineId) -> Option<i64> {
        if let AffineNode::Constant(value) = self.node(expr) { Some(value) } else { None }
    }

    /// The largest number that divides `expr` whatever its inputs, as far as its form shows.
    pub fn known_divisor(&self, expr: AffineId) -> u64 {
        self.entry(expr).divisor
    }

    /// The map with these results.
    pub fn map(&mut self, dims: u32, symbols: u32, results: &[AffineId]) -> AffineMap<'_> {
        self.lay_out(results.iter().copied());
        for &result in results {
            self.output.push(AffineNode::Result(self.entry(result).position));
        }
        AffineMap { dims, symbols, nodes: &self.output }
    }

    /// The map from `dims` dimensions to themselves.
    pub fn identity_map(&mut self, dims: u32) -> AffineMap<'_> {
        self.output.clear();
        self.output.extend((0..dims).map(AffineNode::Dim).chain((0..dims).map(AffineNode::Result)));
        AffineMap { dims, symbols: 0, nodes: &self.output }
    }

    /// The set where each expression is `== 0` if its flag is set, and otherwise `>= 0`.
    ///
    /// A set without constraints gets `0 == 0`, as in MLIR.
    pub fn set(
        &mut self,
        dims: u32,
        symbols: u32,
        constraints: &[(AffineId, bool)],
    ) -> IntegerSet<'_> {
        let constraints =
            if constraints.is_empty() { &[(self.constant(0), true)] } else { constraints };
        self.lay_out(constraints.iter().map(|&(expr, _)| expr));
        for &(expr, is_equality) in constraints {
            self.output.push(AffineNode::Constraint(self.entry(expr).position, is_equality));
        }
        IntegerSet { dims, symbols, nodes: &self.output }
    }

    /// The expression behind each node of the last map or set.
    pub(super) fn placed(&self) -> &[AffineId] {
        &self.placed
    }

    pub(super) fn lay_out(&mut self, roots: impl Iterator<Item = AffineId>) {
        self.output.clear();
        self.placed.clear();
        roots.for_each(|root| self.place(root));
    }

    /// Appends to the output, in post-order, whatever part of `root` is not there yet.
    fn place(&mut self, root: AffineId) {
        self.pending.push(root);
        while let Some(expr) = self.pending.pop() {
            if self.position(expr).is_some() {
                continue;
            }
            let mut node = self.node(expr);
            if let AffineNode::Binary(op, lhs, rhs) = node {
                let (lhs, rhs) = (AffineId(lhs), AffineId(rhs));
                let (Some(lhs), Some(rhs)) = (self.position(lhs), self.position(rhs)) else {
                    self.pending.extend([expr, rhs, lhs]);
                    continue;
                };
                node = AffineNode::Binary(op, lhs, rhs);
            }
            self.entries[expr.0 as usize].position = self.output.len() as u32;
            self.output.push(node);
            self.placed.push(expr);
        }
    }

    fn position(&self, expr: AffineId) -> Option<u32> {
        let position = self.entry(expr).position;
        (self.placed.get(position as usize) == Some(&expr)).then_some(position)
    }

    fn entry(&self, expr: AffineId) -> &Entry {
        &self.entries[expr.0 as usize]
    }

    pub(super) fn node(&self, expr: AffineId) -> AffineNode {
        self.entry(expr).node
    }

    /// Whether `expr` is a multiple of `factor` whatever its inputs, as far as its form shows.
    pub(super) fn is_multiple_of(&self, expr: AffineId, factor: i64) -> bool {
        self.entry(expr).divisor.is_multiple_of(factor.unsigned_abs())
    }

    pub(super) fn intern(&mut self, node: AffineNode) -> AffineId {
        let next = AffineId(self.entries.len().try_into().expect("fewer than 2^32 expressions"));
        let id = *self.ids.entry(node).or_insert(next);
        if id == next {
            let (is_symbolic, divisor) = match node {
                AffineNode::Constant(value) => (true, value.unsigned_abs()),
                AffineNode::Binary(op, lhs, rhs) => {
                    let (lhs, rhs) = (self.entry(AffineId(lhs)), self.entry(AffineId(rhs)));
                    (lhs.is_symbolic && rhs.is_symbolic, known_divisor(op, lhs, rhs))
                }
                _ => (matches!(node, AffineNode::Symbol(_)), 1),
            };
            self.entries.push(Entry { node, is_symbolic, divisor, position: 0 });
        }
        id
    }
}

/// The largest number known to divide `lhs op rhs`.
fn known_divisor(op: AffineOp, lhs: &Entry, rhs: &Entry) -> u64 {
    let (a, b) = (lhs.divisor, rhs.divisor);
    match op {
        AffineOp::Add | AffineOp::Mod => gcd(a, b),
        AffineOp::Mul => a.checked_mul(b).unwrap_or(1),
        AffineOp::FloorDiv | AffineOp::CeilDiv => match rhs.node {
            AffineNode::Constant(_) if b != 0 && a.is_multiple_of(b) => a / b,
            _ => 1,
        },
    }
}

/// The greatest common divisor.
pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
