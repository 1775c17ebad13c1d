//! `tessir-translate` and its validator, held against other tools.
//!
//! The ignored tests need glslang and SPIRV-Tools, on the path or in `$SPIRV_TOOLS/bin`, and
//! lavapipe: `cargo test --test spirv -- --ignored`.

mod binaries;
mod copies;
mod edits;
mod examples;
mod glsl;
mod kernel_memory;
mod lavapipe;
mod lowering;
mod optimizer;
mod ordinary_kernels;
mod random_shaders;
mod tools;
mod translate;
mod validation;
