//! The nodes of expressions, and the view that reads them as a tree.

use smallvec::{SmallVec, smallvec};

/// An operator of affine expressions. Subtraction is addition of a multiple of -1.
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

impl AffineOp {
    /// How the operator is written.
    pub const fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Mul => "*",
            Self::Mod => "mod",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
        }
    }

    /// The result for two constants. `None` on overflow, on division by zero, and for a modulus
    /// that is not positive.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Mul => a.checked_mul(b),
            Self::Mod => (b > 0).then(|| a.rem_euclid(b)),
            Self::FloorDiv => Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0))),
            Self::CeilDiv => Some(a.checked_div(b)? + i64::from(a % b != 0 && (a < 0) == (b < 0))),
        }
    }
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

/// An expression inside a map or a set.
#[derive(Clone, Copy)]
pub struct AffineExpr<'a> {
    nodes: &'a [AffineNode],
    index: u32,
}

/// The top of an [`AffineExpr`].
#[derive(Clone, Copy, Debug)]
pub enum AffineKind<'a> {
    /// `d0`
    Dim(u32),
    /// `s0`
    Symbol(u32),
    /// `42`
    Constant(i64),
    /// `a + b`
    Binary(AffineOp, AffineExpr<'a>, AffineExpr<'a>),
}

impl<'a> AffineExpr<'a> {
    pub(super) fn new(nodes: &'a [AffineNode], index: u32) -> Self {
        Self { nodes, index }
    }

    /// What the expression is, with its operands.
    pub fn kind(self) -> AffineKind<'a> {
        match self.nodes[self.index as usize] {
            AffineNode::Dim(position) => AffineKind::Dim(position),
            AffineNode::Symbol(position) => AffineKind::Symbol(position),
            AffineNode::Constant(value) => AffineKind::Constant(value),
            AffineNode::Binary(op, lhs, rhs) => {
                AffineKind::Binary(op, Self::new(self.nodes, lhs), Self::new(self.nodes, rhs))
            }
            AffineNode::Result(_) | AffineNode::Constraint(..) => {
                unreachable!("a marker is not an operand")
            }
        }
    }

    /// The position, if this is a dimension.
    pub fn as_dim(self) -> Option<u32> {
        if let AffineKind::Dim(position) = self.kind() { Some(position) } else { None }
    }

    /// The value, if this is a constant.
    pub fn as_constant(self) -> Option<i64> {
        if let AffineKind::Constant(value) = self.kind() { Some(value) } else { None }
    }

    /// The operands, if this is an application of `op`.
    pub fn as_binary(self, op: AffineOp) -> Option<(Self, Self)> {
        match self.kind() {
            AffineKind::Binary(found, lhs, rhs) if found == op => Some((lhs, rhs)),
            _ => None,
        }
    }

    /// This expression and all those inside it, in pre-order.
    pub fn walk(self) -> impl Iterator<Item = Self> {
        let mut pending: SmallVec<[Self; 8]> = smallvec![self];
        std::iter::from_fn(move || {
            let expr = pending.pop()?;
            if let AffineKind::Binary(_, lhs, rhs) = expr.kind() {
                pending.extend([rhs, lhs]);
            }
            Some(expr)
        })
    }

    /// Whether no dimension occurs.
    pub fn is_symbolic_or_constant(self) -> bool {
        self.walk().all(|expr| expr.as_dim().is_none())
    }

    /// Whether every product has a constant factor, and every division a constant divisor.
    pub fn is_pure_affine(self) -> bool {
        self.walk().all(|expr| match expr.kind() {
            AffineKind::Binary(op, _, rhs) => op == AffineOp::Add || rhs.as_constant().is_some(),
            _ => true,
        })
    }
}
