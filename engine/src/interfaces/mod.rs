//! The interfaces that general passes rely on. See [`Interface`](crate::Interface).

mod call;
mod debug_info;
mod export;
mod function_syntax;
mod int_range;
mod region_branch;
mod speculation;

pub use call::{CallLike, Callee};
pub use debug_info::DebugInfo;
pub use export::Export;
pub use function_syntax::Signature;
pub use int_range::{InferIntRange, Ranges};
pub use region_branch::{Loop, RegionBranch, RegionEdge, RegionEdges};
pub use speculation::Speculation;

// Declarations refer to these three, so they are defined with them.
pub use crate::ops::branch::{Branch, Forwarding};
pub use crate::ops::function::FunctionLike;
pub use crate::ops::inlining::Inlining;
