//! Reading the expressions of an [`AffineBuilder`], and making new ones from them.

use smallvec::SmallVec;

use super::{AffineBuilder, AffineId, AffineNode, AffineOp};

/// A list of expressions, which is usually short.
pub type AffineIds = SmallVec<[AffineId; 4]>;

impl AffineBuilder {
    /// The position, if `expr` is a dimension.
    pub fn as_dim(&self, expr: AffineId) -> Option<usize> {
        if let AffineNode::Dim(position) = self.node(expr) { Some(position as usize) } else { None }
    }

    /// The position, if `expr` is a symbol.
    pub fn as_symbol(&self, expr: AffineId) -> Option<usize> {
        match self.node(expr) {
            AffineNode::Symbol(position) => Some(position as usize),
            _ => None,
        }
    }

    /// The operator of `expr` and its operands, unless it is a leaf.
    pub fn as_binary(&self, expr: AffineId) -> Option<(AffineOp, AffineId, AffineId)> {
        match self.node(expr) {
            AffineNode::Binary(op, lhs, rhs) => Some((op, AffineId(lhs), AffineId(rhs))),
            _ => None,
        }
    }

    /// The results of a map or the constraints of a set, given its `nodes`, as they are.
    pub fn import(&mut self, nodes: &[AffineNode]) -> AffineIds {
        let (mut ids, mut roots) = (SmallVec::<[AffineId; 16]>::new(), AffineIds::new());
        for &node in nodes {
            match node {
                AffineNode::Result(at) | AffineNode::Constraint(at, _) => {
                    roots.push(ids[at as usize])
                }
                AffineNode::Binary(op, lhs, rhs) => {
                    let node = AffineNode::Binary(op, ids[lhs as usize].0, ids[rhs as usize].0);
                    ids.push(self.intern(node));
                }
                leaf => ids.push(self.intern(leaf)),
            }
        }
        roots
    }

    /// Each distinct part of `roots`, operands first.
    pub fn parts(&mut self, roots: &[AffineId]) -> SmallVec<[AffineId; 16]> {
        self.lay_out(roots.iter().copied());
        self.placed().into()
    }

    /// Rebuilds `roots` from the leaves up. `replace` is given each part as it was and as it is with
    /// its new operands, and says what takes its place.
    ///
    /// ```
    /// use tessir_engine::affine::AffineBuilder;
    ///
    /// let mut builder = AffineBuilder::new();
    /// let (d0, d1) = (builder.dim(0), builder.dim(1));
    /// let mut results = [builder.add(d0, d1)];
    /// builder.rewrite(&mut results, &mut |_, old, new| if old == d1 { d0 } else { new });
    /// assert_eq!(builder.map(1, 0, &results).to_string(), "(d0) -> (d0 * 2)");
    /// ```
    pub fn rewrite(
        &mut self,
        roots: &mut [AffineId],
        replace: &mut dyn FnMut(&mut Self, AffineId, AffineId) -> AffineId,
    ) {
        let nodes: SmallVec<[AffineNode; 16]> = self.map(0, 0, roots).nodes.into();
        let old: SmallVec<[AffineId; 16]> = self.placed().into();
        let (mut new, mut roots) = (SmallVec::<[AffineId; 16]>::new(), roots.iter_mut());
        for (at, node) in nodes.into_iter().enumerate() {
            let rebuilt = match node {
                AffineNode::Result(result) => {
                    *roots.next().expect("each root has a marker") = new[result as usize];
                    continue;
                }
                AffineNode::Binary(op, lhs, rhs) => {
                    let (lhs, rhs) = (lhs as usize, rhs as usize);
                    let is_same = (new[lhs], new[rhs]) == (old[lhs], old[rhs]);
                    if is_same { old[at] } else { self.binary(op, new[lhs], new[rhs]) }
                }
                _ => old[at],
            };
            new.push(replace(self, old[at], rebuilt));
        }
    }

    /// Puts `dims` in the place of the dimensions of `roots`, and `symbols` in that of its symbols.
    pub fn substitute(&mut self, roots: &mut [AffineId], dims: &[AffineId], symbols: &[AffineId]) {
        self.rewrite(roots, &mut |builder, old, new| match builder.node(old) {
            AffineNode::Dim(position) => dims[position as usize],
            AffineNode::Symbol(position) => symbols[position as usize],
            _ => new,
        });
    }
}
