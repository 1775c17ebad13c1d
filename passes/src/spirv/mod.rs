//! The passes on the `spirv` dialect.

mod canonicalize_gl;
mod greedy;
mod webgpu_prepare;

pub use canonicalize_gl::SPIRV_CANONICALIZE_GL;
pub use webgpu_prepare::SPIRV_WEBGPU_PREPARE;
