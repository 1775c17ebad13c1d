//! Control-flow algorithms, for regions and for any other graph.
//!
//! A [`Cfg`] is what one depth-first search finds, with the nodes numbered densely in preorder. All
//! else is computed on those numbers, in near-linear time and without recursion.

mod cfg;
mod components;
mod dominators;
mod frontiers;
mod lists;
mod loops;
mod node;
mod post_dominators;

pub use cfg::Cfg;
pub use components::StrongComponents;
pub use dominators::DomTree;
pub use frontiers::Frontiers;
pub use loops::{CfgLoop, LoopForest};
pub use node::GraphNode;
pub use post_dominators::{ControlDependence, PostDomTree};

/// The number of no node, and the end of a linked list. It is out of range in every table.
const NONE: u32 = u32::MAX;
/// Most regions have no more blocks than this.
const FEW: usize = 8;
