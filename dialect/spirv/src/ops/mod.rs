//! The ops, a file for each topic.

mod access_chain;
mod arithmetic;
mod atomic;
mod barrier;
mod bit;
mod branches;
mod cast;
pub mod cl;
mod composite;
mod constants;
mod cooperative_matrix;
mod dot_product;
mod execution_mode_id;
mod extended;
mod fields;
mod function;
mod geometry;
pub mod gl;
mod graph;
mod group;
mod hints;
mod image;
mod image_operands;
mod intel;
mod logical;
mod matrix;
mod memory;
mod module;
mod non_uniform;
mod scope;
mod spec_constants;
mod structured;
mod variables;

pub use access_chain::*;
pub use arithmetic::*;
pub use atomic::*;
pub use barrier::*;
pub use bit::*;
pub use branches::*;
pub use cast::*;
pub use composite::*;
pub use constants::*;
pub use cooperative_matrix::*;
pub use dot_product::*;
pub use execution_mode_id::*;
pub use extended::*;
pub use fields::{AlignmentAttr, I32ArrayAttr, SymbolRefArrayAttr, i32_list, i32s};
pub use function::*;
pub use geometry::*;
pub use graph::*;
pub use group::*;
pub use hints::*;
pub use image::*;
pub use intel::*;
pub use logical::*;
pub use matrix::*;
pub use memory::*;
pub(super) use module::EXPORT;
pub use module::*;
pub use non_uniform::*;
pub(super) use scope::{IN_FUNCTION, IN_MODULE};
pub(super) use spec_constants::is_constant;
pub use spec_constants::*;
pub use structured::*;
use tessir_engine::OpDef;
pub use variables::*;

pub(super) const GROUPS: &[&[&OpDef]] = &[
    access_chain::OPS,
    arithmetic::OPS,
    atomic::OPS,
    barrier::OPS,
    bit::OPS,
    branches::OPS,
    cast::OPS,
    cl::OPS,
    composite::OPS,
    constants::OPS,
    cooperative_matrix::OPS,
    dot_product::OPS,
    execution_mode_id::OPS,
    extended::OPS,
    function::OPS,
    geometry::OPS,
    gl::OPS,
    graph::OPS,
    group::OPS,
    hints::OPS,
    image::OPS,
    intel::OPS,
    logical::OPS,
    matrix::OPS,
    memory::OPS,
    module::OPS,
    non_uniform::OPS,
    spec_constants::OPS,
    structured::OPS,
    variables::OPS,
    &super::instructions::OPS,
    super::instructions::GLOBAL_OPS,
    super::instructions::MARKER_OPS,
];
