//! Facts that are computed from the IR: control flow, dataflow, equivalence and symbols.

mod cache;
pub mod dataflow;
mod dominance;
mod equivalence;
mod graph;
mod int_ranges;
mod known_ops;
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

pub use crate::ops::symbols::{SymbolTable, Visibility};
