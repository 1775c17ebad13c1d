//! Rewriting: applying folds and patterns until nothing changes.
//!
//! A *fold* says what an op's result equals, without changing anything. A *pattern* is a function
//! of an op and a [`Rewriter`](crate::Rewriter). An op's canonical folds and patterns are part of
//! its declaration; a pass can add more with [`Patterns`].

mod budget;
mod constants;
mod forwarding;
mod greedy;
mod inline;
mod liveness;
mod merge;
mod outline;
mod patterns;
mod regions;
mod worklist;

pub use constants::materialize;
pub use forwarding::simplify_forwarding;
pub(crate) use greedy::move_constants_right;
pub use greedy::{Greedy, GreedyConfig, RegionSimplification};
pub use inline::Inlinable;
pub use patterns::Patterns;
pub use regions::{edit_branches, erase_unreachable_blocks};
