//! Tessir's passes. The general ones ask ops about their traits and interfaces, never their names,
//! so they work on any dialect. Those for Tessir's own dialects need the features of those
//! dialects, which are on by default.

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro, clippy::exit)]

mod adce;
#[cfg(feature = "kernel-dialects")]
pub mod affine;
#[cfg(feature = "core-dialects")]
mod arith;
mod body;
#[cfg(feature = "tensor-dialects")]
pub mod bufferize;
mod canonicalize;
mod cse;
#[cfg(feature = "kernel-dialects")]
pub mod gpu;
#[cfg(any(feature = "kernel-dialects", feature = "spirv"))]
mod greedy;
mod gvn;
mod inline;
mod licm;
#[cfg(feature = "tensor-dialects")]
pub mod linalg;
#[cfg(all(feature = "kernel-dialects", feature = "spirv"))]
pub mod lower;
mod mem2reg;
#[cfg(feature = "kernel-dialects")]
pub mod memref;
mod reconcile_casts;
#[cfg(all(feature = "tensor-dialects", feature = "spirv"))]
pub mod route;
mod sccp;
#[cfg(feature = "core-dialects")]
pub mod scf;
#[cfg(feature = "core-dialects")]
mod scf_to_cf;
#[cfg(feature = "spirv")]
pub mod spirv;
mod sroa;
mod strip_debuginfo;
mod symbols;
#[cfg(test)]
mod tests;
mod unroll;
#[cfg(feature = "kernel-dialects")]
pub mod vector;

use tessir_engine::{Diagnostic, Module, PassDef, PassManager, PassRegistry, Pipeline, Result};

pub use adce::{ADCE, eliminate_dead_code};
#[cfg(feature = "core-dialects")]
pub use arith::ARITH_EXPAND;
pub use canonicalize::CANONICALIZE;
pub use cse::CSE;
pub use gvn::{GVN, number_values};
pub use inline::INLINE;
pub use licm::LOOP_INVARIANT_CODE_MOTION;
pub use mem2reg::{MEM2REG, promote_slots};
pub use reconcile_casts::RECONCILE_UNREALIZED_CASTS;
pub use sccp::{Fold, SCCP, fold_as_declared, propagate_constants};
#[cfg(feature = "core-dialects")]
pub use scf_to_cf::CONVERT_SCF_TO_CF;
pub use sroa::{SROA, split_slots};
pub use strip_debuginfo::STRIP_DEBUGINFO;
pub use symbols::{SYMBOL_DCE, SYMBOL_PRIVATIZE};
pub use unroll::{LOOP_UNROLL, Unroller};

static GENERAL: &[&PassDef] = &[
    &ADCE,
    &CANONICALIZE,
    &CSE,
    &GVN,
    &INLINE,
    &LOOP_INVARIANT_CODE_MOTION,
    &LOOP_UNROLL,
    &MEM2REG,
    &RECONCILE_UNREALIZED_CASTS,
    &SCCP,
    &SROA,
    &STRIP_DEBUGINFO,
    &SYMBOL_DCE,
    &SYMBOL_PRIVATIZE,
];

#[cfg(feature = "spirv")]
static FOR_SPIRV: &[&PassDef] = &[
    &spirv::DECORATE_SPIRV_COMPOSITE_TYPE_LAYOUT,
    &spirv::SPIRV_CANONICALIZE_GL,
    &spirv::SPIRV_FLATTEN,
    &spirv::SPIRV_FORM_REGIONS,
    &spirv::SPIRV_LOWER_ABI_ATTRS,
    &spirv::SPIRV_PROMOTE_TO_REPLICATED_CONSTANTS,
    &spirv::SPIRV_REWRITE_INSERTS,
    &spirv::SPIRV_UNIFY_ALIASED_RESOURCE,
    &spirv::SPIRV_UPDATE_VCE,
    &spirv::SPIRV_WEBGPU_PREPARE,
];

/// Every pass in this crate.
pub fn registry() -> PassRegistry {
    let passes = GENERAL.iter();
    #[cfg(feature = "core-dialects")]
    let passes = passes.chain(const { &[&ARITH_EXPAND, &CONVERT_SCF_TO_CF] }).chain(scf::PASSES);
    #[cfg(feature = "kernel-dialects")]
    let passes = passes.chain(affine::PASSES).chain(gpu::PASSES).chain(memref::PASSES);
    #[cfg(feature = "spirv")]
    let passes = passes.chain(FOR_SPIRV).chain(spirv::optimizer::PASSES);
    #[cfg(all(feature = "kernel-dialects", feature = "spirv"))]
    let passes = passes.chain(lower::PASSES);
    #[cfg(feature = "kernel-dialects")]
    let passes = passes.chain(vector::PASSES);
    #[cfg(feature = "tensor-dialects")]
    let passes = passes.chain(linalg::PASSES).chain(bufferize::PASSES);
    #[cfg(all(feature = "tensor-dialects", feature = "spirv"))]
    let passes = passes.chain(route::PASSES);
    passes.copied().collect()
}

/// Verifies `module`, and runs passes of this crate on its root. `passes` is a list such as
/// `inline, func.func(canonicalize, cse)`. Returns their warnings and remarks.
///
/// To run passes of your own, or one pipeline many times, use a [`PassManager`].
///
/// ```
/// use tessir_engine::{Context, Module};
///
/// let text = br#"module @unused attributes {sym_visibility = "private"} {}  module @used {}"#;
/// let mut module = Module::parse(&Context::new(), text, &Default::default())?;
/// tessir_passes::run(&mut module, "symbol-dce")?;
/// assert!(!module.to_string().contains("@unused"));
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub fn run(module: &mut Module, passes: &str) -> Result<Vec<Diagnostic>> {
    let mut pipeline = Pipeline::new(&module.root().name(module));
    pipeline.add_steps(&registry(), passes)?;
    module.verify()?;
    PassManager::from(pipeline).run(module)
}
