//! Declaring ops.
//!
//! An op is declared once, with [`define_ops!`](crate::define_ops). That writes *data*, an
//! [`OpDef`], and inline accessors. The parser, the printer and the verifier each interpret the
//! data, so a regular op has no code of its own; an irregular one adds hooks.

mod accessors;
mod attached;
mod attachment;
mod attr_constraints;
pub(crate) mod branch;
pub(crate) mod checks;
mod consistency;
mod def;
mod dialect;
mod dynamic;
mod effects;
mod fold;
pub(crate) mod format;
pub(crate) mod function;
mod general_form;
mod groups;
mod inference;
pub(crate) mod inlining;
mod macros;
mod outline;
pub(crate) mod registry;
pub(crate) mod release;
pub(crate) mod symbols;
mod traits;
mod type_constraints;
mod view;

pub(crate) use attached::{Attachments, Extension, Filter};
pub(crate) use attachment::BUILTIN_TYPES;
pub use attachment::{AttachedPattern, Attachment, AttrInterface, TypeInterface};
pub use consistency::DeclarationError;
pub(crate) use def::STUB;
pub use def::{Arity, AttrSpec, OpDef, RegionConstraint, RegionSpec, SuccessorSpec, ValueSpec};
pub use dialect::Dialect;
pub(crate) use dynamic::Hooks;
pub use dynamic::{DynamicDialect, DynamicOp, Parametric};
pub use effects::{Effect, EffectList, Effects, MemoryEffects};
pub use fold::{Folded, Folder, Pattern, Rewriter};
pub use format::Directive;
pub use general_form::GeneralForm;
#[doc(hidden)]
pub use groups::{Group, GroupShape};
pub(crate) use groups::{
    are_even as groups_are_even, positions as group_positions, varying_groups,
};
pub(crate) use inference::{Field, Inference, Source};
pub use outline::Outline;
pub use traits::{Flags, Interface, Trait};
pub use view::{AnyMember, Member, Only, OpKind, OpView, Unregistered};

/// What the operands, results, attributes and regions of an op can be declared as.
pub mod constraints {
    pub use super::attr_constraints::*;
    pub use super::def::{ANY_REGION, AT_MOST_ONE_BLOCK, ONE_BLOCK};
    pub use super::type_constraints::*;
}
