//! Indexing maps, which take the counters of an op's loops to the indices of an operand.

use smallvec::SmallVec;
use tessir_engine::affine::{AffineBuilder, AffineExpr, AffineMap, AffineNode};
use tessir_engine::{Attr, Context, Outline};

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

/// The map that indexes as `outer` does, from the loops of `inner`, whose results are its counters.
pub fn compose(cx: &Context, outer: Attr, inner: Attr) -> Attr {
    let (outer, first) = (map_of(cx, outer), map_of(cx, inner));
    if outer.is_identity() {
        return inner;
    }
    let mut exprs = AffineBuilder::new();
    let (counters, mut results) = (exprs.import(first.nodes), exprs.import(outer.nodes));
    exprs.substitute(&mut results, &counters, &[]);
    Attr::affine_map(cx, exprs.map(first.dims, 0, &results))
}

/// The map from an operand's indices back to the loops, if `map` is a permutation.
pub fn inverse(cx: &Context, map: Attr) -> Option<Attr> {
    let map = Some(map_of(cx, map)).filter(|it| it.is_permutation())?;
    let mut dims = SmallVec::<[usize; 16]>::from_elem(0, map.dims as usize);
    for (dim, counter) in plain_loops(map).enumerate() {
        dims[counter] = dim;
    }
    Some(projection(cx, dims.len(), dims))
}

/// The loop of each result of `map` that is just a counter.
pub fn plain_loops(map: AffineMap<'_>) -> impl Iterator<Item = usize> + Clone {
    map.results().filter_map(AffineExpr::as_dim).map(|dim| dim as usize)
}

/// What the indexing map `map` holds.
///
/// # Panics
///
/// If it is no affine map.
pub fn map_of(cx: &Context, map: Attr) -> AffineMap<'_> {
    map.as_affine_map(cx).expect("an indexing map is an affine map")
}

/// The maps that `op` has in an attribute, if it does.
pub(super) fn own_maps(op: Outline<'_>) -> Option<&[Attr]> {
    op.attr("indexing_maps")?.as_array(op.context())
}

/// For each loop, whether a result of `map` is its counter.
pub(super) fn loops_used(map: AffineMap<'_>) -> SmallVec<[bool; 16]> {
    let mut is_used = SmallVec::from_elem(false, map.dims as usize);
    for dim in plain_loops(map) {
        is_used[dim] = true;
    }
    is_used
}

/// Whether the results are distinct loops.
pub fn is_projected_permutation(map: AffineMap<'_>) -> bool {
    // Nodes are distinct, so a loop that came twice would leave fewer of them.
    map.symbols == 0
        && map.nodes.len() == 2 * map.results().len()
        && map.results().all(|result| result.as_dim().is_some())
}
