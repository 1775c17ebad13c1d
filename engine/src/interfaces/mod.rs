//! The interfaces that general passes rely on. See [`Interface`](crate::Interface).

/// Implements `Interface` for types that require nothing of their ops.
macro_rules! without_checks {
    ($($interface:ty),*) => {$(
        impl Interface for $interface {
            fn has_checks(&self) -> bool {
                false
            }
        }
    )*};
}

mod call;
mod construct;
mod debug_info;
mod export;
mod function_syntax;
mod int_range;
mod loops;
mod memory;
mod region_branch;
mod speculation;

pub use call::{CallLike, Callee};
pub use construct::Construct;
pub use debug_info::{DebugInfo, DebugOp, DebugRole};
pub use export::Export;
pub use function_syntax::Signature;
pub use int_range::{InferIntRange, Ranges};
pub use loops::{CountedLoop, UnrollHint};
pub use memory::{Access, Composites, FindAddress, GlobalAddress, GlobalMemory, Slot, Undefined};
pub use region_branch::{CarriesValues, Loop, RegionBranch, RegionEdge, RegionEdges};
pub use speculation::Speculation;

// Declarations refer to these three, so they are defined with them.
pub use crate::ops::branch::{Branch, Forwarding};
pub use crate::ops::function::FunctionLike;
pub use crate::ops::inlining::Inlining;
