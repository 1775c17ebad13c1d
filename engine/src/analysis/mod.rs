//! Facts that are computed from the IR: dominance, equivalence and symbol tables.

mod dom_tree;
mod dominance;
mod equivalence;
mod known_ops;
mod scoped_table;
mod symbols;

pub use dom_tree::DomTree;
pub use dominance::Dominance;
pub use known_ops::{KnownOps, KnownScope};
pub use scoped_table::ScopedTable;
pub use symbols::{SymbolTable, Visibility};
