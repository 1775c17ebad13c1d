//! Debug information other than locations.

use crate::ir::{Ir, Op};
use crate::ops::Interface;

/// The interface of an [isolated](crate::Trait::Isolated) op that has debug information in its
/// attributes or among its ops.
pub struct DebugInfo {
    /// Removes that, but leaves the contents of nested isolated ops to their own interfaces.
    pub strip: fn(Op, &mut Ir),
}

impl Interface for DebugInfo {
    fn has_checks(&self) -> bool {
        false
    }
}
