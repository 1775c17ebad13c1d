//! Facts that are computed from the IR: control flow, dominance, equivalence and symbol tables.

mod cache;
mod dominance;
mod equivalence;
mod graph;
mod known_ops;
mod scoped_table;
mod symbols;

pub use cache::{Analyses, Analysis};
pub use dominance::Dominance;
pub use graph::{
    Cfg, CfgLoop, ControlDependence, DomTree, Frontiers, GraphNode, LoopForest, PostDomTree,
    StrongComponents,
};
pub use known_ops::{KnownOps, KnownScope};
pub use scoped_table::ScopedTable;
pub use symbols::{SymbolTable, Visibility};
