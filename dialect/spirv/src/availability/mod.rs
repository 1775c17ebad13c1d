//! What ops, types and enum values need of a target, and what a target allows.
//!
//! The functions here hand each [`Requirement`] to a closure, so asking allocates nothing. A
//! [`TargetEnv`] answers yes or no.
//!
//! ```
//! use tessir_dialect_spirv::availability::TargetEnv;
//! use tessir_dialect_spirv::{Capability, StorageClass, Version, opcode};
//! use tessir_engine::{Context, Type};
//!
//! let cx = Context::new();
//! let target = TargetEnv::new(Version::V1_3, &[Capability::StorageBuffer16BitAccess], &[]);
//! assert!(target.allows_type(&cx, Type::F16, Some(StorageClass::StorageBuffer)));
//! assert!(!target.allows_type(&cx, Type::F16, None));
//! assert!(!target.allows_instruction(opcode::GroupNonUniformElect));
//! ```

mod adjustments;
mod declared;
mod ops;
mod sets;
mod target;
#[cfg(test)]
mod tests;
mod types;
mod uses;

#[doc(hidden)]
pub use adjustments::{extensions_in, first_version_with, implied_by, usual_version_with};
pub(crate) use declared::{Declared, one_of};
#[doc(hidden)]
pub use ops::{of_details, types_in};
pub use ops::{of_instruction, of_op};
pub use sets::{Feature, FeatureSet};
pub use target::TargetEnv;
use tessir_engine::{Enum, EnumDef};
pub use types::of_type;
pub(crate) use types::storing;
pub(crate) use uses::{depends_on_types, of_instance};

use super::grammar::{Kind, Needs};
use super::{Capability, Extension, Version};

/// One thing that a target must have.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Requirement {
    /// This version or a later one.
    Since(Version),
    /// This version or an earlier one.
    Until(Version),
    /// One of these extensions. A version has those that it [includes](extensions_in).
    Extension(&'static [Extension]),
    /// One of these capabilities, or one that [implies](implied_by) it.
    Capability(&'static [Capability]),
}

/// Gives `need` what a value of an enum, or each member of a bit set, requires.
///
/// For a capability, that is what it takes to declare it.
pub fn of_enum<E: Enum>(value: E, need: &mut dyn FnMut(Requirement)) {
    of_word(E::DEF, value.bits(), need);
}

fn of_word(def: &EnumDef, word: u32, need: &mut dyn FnMut(Requirement)) {
    let Some(kind) = Kind::of(def) else { return };
    for enumerant in kind.enumerants(word).flatten() {
        of_needs(adjustments::enumerant(kind, enumerant), need);
    }
}

fn of_needs(needs: Needs, need: &mut dyn FnMut(Requirement)) {
    // Asking for the extension also admits the version, where that version includes it.
    let is_included = |version| extensions_in(version).any(|it| needs.extensions.contains(&it));
    match needs.since {
        Some(Version::V1_0) => {}
        Some(first) if needs.extensions.is_empty() || !is_included(first) => {
            need(Requirement::Since(first))
        }
        _ if needs.extensions.is_empty() => {}
        _ => need(Requirement::Extension(needs.extensions)),
    }
    if let Some(last) = needs.until {
        need(Requirement::Until(last));
    }
    if !needs.capabilities.is_empty() {
        need(Requirement::Capability(needs.capabilities));
    }
}
