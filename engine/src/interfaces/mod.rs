//! The interfaces that general passes rely on. See [`Interface`](crate::Interface).

mod branch;
mod call;
mod function;
mod function_syntax;

pub use branch::{Branch, Forwarding};
pub use call::{Call, Callee};
pub use function::FunctionLike;
pub(crate) use function::HeaderSlots;
pub use function_syntax::Signature;
