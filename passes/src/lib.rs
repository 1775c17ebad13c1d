//! Tessir's passes. They ask ops about their traits and interfaces, never their names, so they
//! work on any dialect.

#![forbid(unsafe_code)]

mod canonicalize;
mod cse;
mod inline;
mod licm;
pub mod lower;
mod reconcile_casts;
mod sccp;
mod scf_to_cf;
pub mod spirv;
mod strip_debuginfo;
mod symbol_graph;
mod symbols;
#[cfg(test)]
mod tests;

use tessir_engine::PassRegistry;

pub use canonicalize::CANONICALIZE;
pub use cse::CSE;
pub use inline::INLINE;
pub use licm::LOOP_INVARIANT_CODE_MOTION;
pub use reconcile_casts::RECONCILE_UNREALIZED_CASTS;
pub use sccp::SCCP;
pub use scf_to_cf::CONVERT_SCF_TO_CF;
pub use strip_debuginfo::STRIP_DEBUGINFO;
pub use symbols::{SYMBOL_DCE, SYMBOL_PRIVATIZE};

/// Every pass in this crate.
pub fn registry() -> PassRegistry {
    [
        &CANONICALIZE,
        &CONVERT_SCF_TO_CF,
        &CSE,
        &INLINE,
        &LOOP_INVARIANT_CODE_MOTION,
        &RECONCILE_UNREALIZED_CASTS,
        &SCCP,
        &spirv::DECORATE_SPIRV_COMPOSITE_TYPE_LAYOUT,
        &spirv::SPIRV_CANONICALIZE_GL,
        &spirv::SPIRV_LOWER_ABI_ATTRS,
        &spirv::SPIRV_PROMOTE_TO_REPLICATED_CONSTANTS,
        &spirv::SPIRV_REWRITE_INSERTS,
        &spirv::SPIRV_UNIFY_ALIASED_RESOURCE,
        &spirv::SPIRV_UPDATE_VCE,
        &spirv::SPIRV_WEBGPU_PREPARE,
        &STRIP_DEBUGINFO,
        &SYMBOL_DCE,
        &SYMBOL_PRIVATIZE,
    ]
    .into_iter()
    .chain(lower::PASSES.iter().copied())
    .collect()
}
