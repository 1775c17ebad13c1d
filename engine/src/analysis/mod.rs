//! Facts that are computed from the IR: control flow, dataflow, liveness, equivalence and symbols.

mod cache;
mod captures;
pub mod dataflow;
mod dominance;
mod equivalence;
mod graph;
mod int_ranges;
mod known_ops;
mod liveness;
pub mod symbol_graph;

pub use cache::{Analyses, Analysis};
pub use dominance::Dominance;
pub use graph::{
    Cfg, CfgLoop, ControlDependence, DomTree, Frontiers, GraphNode, LoopForest, PostDomTree,
    StrongComponents,
};
pub use int_ranges::IntRanges;
#[doc(hidden)]
pub use known_ops::{KnownOps, KnownScope};
pub use liveness::Liveness;

pub use crate::ops::symbols::{SymbolTable, Visibility};
