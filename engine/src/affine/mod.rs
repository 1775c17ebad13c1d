//! Affine expressions, maps and integer sets.

/// An operator of affine expressions.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineOp {
    /// `a + b`
    Add,
    /// `a * b`
    Mul,
    /// `a mod b`
    Mod,
    /// `a floordiv b`
    FloorDiv,
    /// `a ceildiv b`
    CeilDiv,
}

/// One node of a flat list of expressions. Operands are indices of earlier nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineNode {
    /// `d0`
    Dim(u32),
    /// `s0`
    Symbol(u32),
    /// `42`
    Constant(i64),
    /// `a + b`
    Binary(AffineOp, u32, u32),
    /// Marks a node as a result of a map.
    Result(u32),
    /// Marks a node as a constraint of a set: `== 0` if the flag is set, otherwise `>= 0`.
    Constraint(u32, bool),
}

/// `(d0, d1)[s0] -> (d0 + s0, d1)`
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct AffineMap<'a> {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// The expressions, followed by an [`AffineNode::Result`] for each result.
    pub nodes: &'a [AffineNode],
}

/// `(d0)[s0] : (d0 >= 0, d0 - s0 == 0)`
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct IntegerSet<'a> {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// The expressions, followed by an [`AffineNode::Constraint`] for each constraint.
    pub nodes: &'a [AffineNode],
}
