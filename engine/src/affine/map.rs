//! Maps and sets: lists of expressions over numbered dimensions and symbols.

use super::{AffineExpr, AffineNode};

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

/// The index of each marked expression, and whether it is marked as an equality.
fn roots(nodes: &[AffineNode]) -> impl ExactSizeIterator<Item = (u32, bool)> + Clone {
    let root = |node: &AffineNode| match *node {
        AffineNode::Result(index) => Some((index, false)),
        AffineNode::Constraint(index, is_equality) => Some((index, is_equality)),
        _ => None,
    };
    let markers = &nodes[nodes.partition_point(|node| root(node).is_none())..];
    markers.iter().map(move |node| root(node).expect("markers come last"))
}

impl<'a> AffineMap<'a> {
    /// The results, in order.
    pub fn results(self) -> impl ExactSizeIterator<Item = AffineExpr<'a>> + Clone {
        roots(self.nodes).map(move |(index, _)| AffineExpr::new(self.nodes, index))
    }

    /// The number of dimensions and symbols.
    pub fn input_count(self) -> usize {
        self.dims as usize + self.symbols as usize
    }

    /// Whether the results are the dimensions, in order. Symbols may be declared.
    pub fn is_identity(self) -> bool {
        self.results().map(AffineExpr::as_dim).eq((0..self.dims).map(Some))
    }

    /// Whether the results are the dimensions, in any order.
    pub fn is_permutation(self) -> bool {
        // Nodes are distinct and all in use, so as many as there are dimensions are all of them.
        let dims = self.dims as usize;
        self.results().len() == dims
            && self.nodes.len() == 2 * dims
            && self.results().all(|result| result.as_dim().is_some())
    }

    /// The results for these inputs. `None` if an input is missing or an operator
    /// [has no result](super::AffineOp::apply).
    pub fn evaluate(self, dims: &[i64], symbols: &[i64]) -> Option<Vec<i64>> {
        let mut values: Vec<i64> = Vec::with_capacity(self.nodes.len());
        for &node in self.nodes {
            values.push(match node {
                AffineNode::Dim(position) => *dims.get(position as usize)?,
                AffineNode::Symbol(position) => *symbols.get(position as usize)?,
                AffineNode::Constant(value) => value,
                AffineNode::Binary(op, lhs, rhs) => {
                    op.apply(values[lhs as usize], values[rhs as usize])?
                }
                AffineNode::Result(_) | AffineNode::Constraint(..) => break,
            });
        }
        Some(roots(self.nodes).map(|(index, _)| values[index as usize]).collect())
    }
}

impl<'a> IntegerSet<'a> {
    /// The constraints, in order: each is `== 0` if its flag is set, otherwise `>= 0`.
    pub fn constraints(self) -> impl ExactSizeIterator<Item = (AffineExpr<'a>, bool)> + Clone {
        roots(self.nodes)
            .map(move |(index, is_equality)| (AffineExpr::new(self.nodes, index), is_equality))
    }
}
