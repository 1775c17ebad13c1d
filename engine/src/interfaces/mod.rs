//! The interfaces that general passes rely on. See [`Interface`](crate::Interface).

mod branch;
mod call;
mod debug_info;
mod export;
mod function;
mod function_syntax;
mod inlining;
mod int_range;
mod region_branch;
mod speculation;

pub use branch::{Branch, Forwarding};
pub use call::{CallLike, Callee};
pub use debug_info::DebugInfo;
pub use export::Export;
pub use function::FunctionLike;
pub(crate) use function::{Header, HeaderSlots};
pub use function_syntax::Signature;
pub use inlining::Inlining;
pub use int_range::{InferIntRange, Ranges};
pub use region_branch::{Loop, RegionBranch, RegionEdge, RegionEdges};
pub use speculation::Speculation;
