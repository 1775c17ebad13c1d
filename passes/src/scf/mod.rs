//! Passes on the loops of the `scf` dialect.

pub(crate) mod nests;
#[cfg(feature = "kernel-dialects")]
mod tiling;

use tessir_engine::{Ir, Op, OpView, PassDef};

pub use nests::{SCF_FORALL_TO_FOR, SCF_FORALL_TO_PARALLEL};
#[cfg(feature = "kernel-dialects")]
pub use tiling::SCF_PARALLEL_LOOP_TILING;

pub(crate) static PASSES: &[&PassDef] = &[
    &SCF_FORALL_TO_FOR,
    &SCF_FORALL_TO_PARALLEL,
    #[cfg(feature = "kernel-dialects")]
    &SCF_PARALLEL_LOOP_TILING,
];

/// The ops of one kind in `root`, each after those in its regions.
pub(crate) fn inner_first<T: OpView>(root: Op, ir: &Ir) -> Vec<T> {
    root.post_order(ir).into_iter().filter_map(|op| op.cast(ir)).collect()
}

/// The ops of one kind in `root` that are in no other such op.
#[cfg(feature = "kernel-dialects")]
pub(crate) fn outermost<T: OpView>(root: Op, ir: &Ir) -> Vec<T> {
    let (mut found, mut walk) = (Vec::new(), root.walk(ir));
    while let Some(op) = walk.next() {
        if let Some(op) = op.cast(ir) {
            found.push(op);
            walk.skip_regions();
        }
    }
    found
}
