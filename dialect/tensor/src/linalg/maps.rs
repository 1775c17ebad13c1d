//! Indexing maps, which take the counters of an op's loops to the indices of an operand.

use smallvec::SmallVec;
use tessir_engine::affine::{AffineExpr, AffineMap, AffineNode};
use tessir_engine::{Attr, Context};

/// An affine map for each operand.
pub type Maps = SmallVec<[Attr; 4]>;

/// The map from this many loops to the distinct ones in `dims`.
///
/// ```
/// use tessir_dialect_tensor::linalg::projection;
///
/// let cx = tessir_engine::Context::new();
/// let map = projection(&cx, 3, [2, 0]);
/// assert_eq!(map.display(&cx).to_string(), "affine_map<(d0, d1, d2) -> (d2, d0)>");
/// ```
pub fn projection(cx: &Context, loops: usize, dims: impl IntoIterator<Item = usize>) -> Attr {
    let mut nodes: SmallVec<[_; 16]> =
        dims.into_iter().map(|dim| AffineNode::Dim(dim as u32)).collect();
    let count = nodes.len() as u32;
    nodes.extend((0..count).map(AffineNode::Result));
    Attr::affine_map(cx, AffineMap { dims: loops as u32, symbols: 0, nodes: &nodes })
}

/// The map from this many loops to all of them, in order.
pub fn identity(cx: &Context, loops: usize) -> Attr {
    projection(cx, loops, 0..loops)
}

pub(super) fn map_of(cx: &Context, map: Attr) -> AffineMap<'_> {
    map.as_affine_map(cx).expect("an indexing map is an affine map")
}

/// For each loop, whether a result of `map` is its counter.
pub(super) fn loops_used(map: AffineMap<'_>) -> SmallVec<[bool; 16]> {
    let mut is_used = SmallVec::from_elem(false, map.dims as usize);
    for dim in map.results().filter_map(AffineExpr::as_dim) {
        is_used[dim as usize] = true;
    }
    is_used
}

/// Whether the results are distinct loops.
pub(super) fn is_projected_permutation(map: AffineMap<'_>) -> bool {
    // Nodes are distinct, so a loop that came twice would leave fewer of them.
    map.symbols == 0
        && map.nodes.len() == 2 * map.results().len()
        && map.results().all(|result| result.as_dim().is_some())
}
