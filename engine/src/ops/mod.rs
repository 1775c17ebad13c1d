//! Declaring ops.
mod dialect;
pub use dialect::Dialect;
/// An op.
pub struct OpDef {
    /// Its name.
    pub name: &'static str,
}
