//! Symbols that matter although nothing refers to them.

use crate::ir::{Ir, Op};
use crate::ops::Interface;

/// The interface of a symbol whose attributes can give it a meaning outside the IR, as a linkage
/// does. No pass makes such a symbol private.
pub struct Export {
    /// Whether they do.
    pub is_exported: fn(Op, &Ir) -> bool,
}

impl Interface for Export {
    fn has_checks(&self) -> bool {
        false
    }
}
