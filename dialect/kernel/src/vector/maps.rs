//! Affine maps that only pick dimensions, as those of transfers and contractions do.

use smallvec::SmallVec;
use tessir_engine::affine::{AffineBuilder, AffineMap};
use tessir_engine::{Attr, Context};

/// The dimension that each result of a map is, or `None` where it is the constant 0.
pub type Projection = SmallVec<[Option<usize>; 4]>;

/// What `map` picks. Any result that is not a dimension counts as 0.
pub(super) fn projection(map: AffineMap<'_>) -> Projection {
    map.results().map(|it| it.as_dim().map(|dim| dim as usize)).collect()
}

/// The map that picks `picked` from `rank` dimensions.
pub(super) fn projecting(cx: &Context, rank: usize, picked: &[Option<usize>]) -> Attr {
    let mut builder = AffineBuilder::new();
    let mut results = SmallVec::<[_; 4]>::new();
    for dim in picked {
        results.push(match *dim {
            Some(dim) => builder.dim(dim as u32),
            None => builder.constant(0),
        });
    }
    Attr::affine_map(cx, builder.map(rank as u32, 0, &results))
}

/// The projection that picks the last `count` of `rank` dimensions, in order.
pub fn minor_identity(rank: usize, count: usize) -> Projection {
    (rank - count..rank).map(Some).collect()
}

/// Whether `picked` is the last of `rank` dimensions, in order.
pub(super) fn is_minor_identity(picked: &[Option<usize>], rank: usize) -> bool {
    picked.len() <= rank && picked.iter().copied().eq((rank - picked.len()..rank).map(Some))
}

/// Whether `picked` has some dimension twice.
pub(super) fn repeats(picked: &[Option<usize>]) -> bool {
    let mut dims: SmallVec<[usize; 8]> = picked.iter().flatten().copied().collect();
    dims.sort_unstable();
    dims.windows(2).any(|pair| pair[0] == pair[1])
}
