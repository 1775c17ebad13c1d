//! The passes on the `spirv` dialect.

mod canonicalize_gl;
mod control_flow;
mod decorate_layout;
mod lower_abi;
pub mod optimizer;
mod replicate_constants;
mod rewrite_inserts;
mod unify_aliased;
mod update_vce;
mod webgpu_prepare;

use tessir_engine::{Error, Ir, Op};

pub use canonicalize_gl::SPIRV_CANONICALIZE_GL;
pub use control_flow::{SPIRV_FLATTEN, SPIRV_FORM_REGIONS};
pub use decorate_layout::DECORATE_SPIRV_COMPOSITE_TYPE_LAYOUT;
pub use lower_abi::SPIRV_LOWER_ABI_ATTRS;
#[cfg(feature = "kernel-dialects")]
pub(crate) use lower_abi::lower_abi;
pub use replicate_constants::SPIRV_PROMOTE_TO_REPLICATED_CONSTANTS;
pub use rewrite_inserts::SPIRV_REWRITE_INSERTS;
pub use unify_aliased::SPIRV_UNIFY_ALIASED_RESOURCE;
pub use update_vce::SPIRV_UPDATE_VCE;
#[cfg(feature = "kernel-dialects")]
pub(crate) use update_vce::update_vce;
pub use webgpu_prepare::SPIRV_WEBGPU_PREPARE;

/// The error for an op that a pass must change, and cannot.
fn cannot_legalize(op: Op, ir: &Ir) -> Error {
    let name = op.name(ir);
    op.bare_error(
        ir,
        format!("failed to legalize operation '{name}' that was explicitly marked illegal"),
    )
}
