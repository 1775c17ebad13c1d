//! SPIR-V's binary format.

mod validate;
pub mod words;

pub use validate::validate;
pub use words::Fault;
