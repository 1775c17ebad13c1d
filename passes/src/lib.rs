//! Tessir's passes. They ask ops about their traits and interfaces, never their names, so they
//! work on any dialect.

#![forbid(unsafe_code)]

mod canonicalize;
mod cse;

use tessir_engine::PassRegistry;

pub use canonicalize::CANONICALIZE;
pub use cse::CSE;

/// Every pass in this crate.
pub fn registry() -> PassRegistry {
    [&CANONICALIZE, &CSE].into_iter().collect()
}
