//! Declaring ops.
//!
//! An op is declared once, with [`define_ops!`](crate::define_ops). That writes *data*, an
//! [`OpDef`], and inline accessors. The parser, the printer and the verifier each interpret the
//! data, so a regular op has no code of its own; an irregular one adds hooks.

mod accessors;
mod attr_constraints;
mod def;
mod dialect;
mod effects;
mod fold;
pub(crate) mod format;
mod groups;
mod inference;
mod macros;
mod traits;
mod type_constraints;
mod view;

pub(crate) use def::STUB;
pub use def::{Arity, AttrSpec, OpDef, RegionConstraint, RegionSpec, SuccessorSpec, ValueSpec};
pub use dialect::Dialect;
pub use effects::{Effect, EffectList, Effects, MemoryEffects};
pub use fold::{Folded, Folder, Pattern, Rewriter};
pub use format::Directive;
pub(crate) use groups::positions as group_positions;
#[doc(hidden)]
pub use groups::{Group, GroupShape};
pub(crate) use inference::{Field, Inference, Source};
pub use traits::{Flags, Interface, Trait};
pub use view::{AnyMember, Member, Only, OpKind, OpView, Unregistered};

/// What the operands, results, attributes and regions of an op can be declared as.
pub mod constraints {
    pub use super::attr_constraints::*;
    pub use super::def::{ANY_REGION, AT_MOST_ONE_BLOCK, ONE_BLOCK};
    pub use super::type_constraints::*;
}
