//! Declaring a dialect.

use crate::attributes::{AttrDef, EnumDef};
use crate::ops::OpDef;
use crate::types::TypeDef;

/// A namespace of ops, types and attributes, kept in a `static`.
pub struct Dialect {
    /// The prefix of every name in the dialect.
    pub name: &'static str,
    /// The ops, in the groups that [`define_ops!`](crate::define_ops) lists.
    pub ops: &'static [&'static [&'static OpDef]],
    /// The types.
    pub types: &'static [&'static TypeDef],
    /// The attributes, other than enums.
    pub attributes: &'static [&'static AttrDef],
    /// The enums that are attributes of their own.
    pub enums: &'static [&'static EnumDef],
}

impl Dialect {
    /// A dialect with nothing in it, to fill in with `..Dialect::named(name)`.
    pub const fn named(name: &'static str) -> Self {
        Self { name, ops: &[], types: &[], attributes: &[], enums: &[] }
    }

    /// The declaration of each op.
    pub fn op_defs(&self) -> impl Iterator<Item = &'static OpDef> {
        self.ops.iter().copied().flatten().copied()
    }
}
