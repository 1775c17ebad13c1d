//! The interfaces that general passes rely on. See [`Interface`](crate::Interface).

mod branch;

pub use branch::{Branch, Forwarding};
