//! SPIR-V's binary format.

pub mod words;

pub use words::Fault;
