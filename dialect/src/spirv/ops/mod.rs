//! The ops, a file for each topic.

mod access_chain;
mod branches;
mod composite;
mod constants;
mod fields;
mod function;
mod graph;
mod hints;
mod memory;
mod module;
mod scope;
mod spec_constants;
mod structured;
mod variables;

pub use access_chain::*;
pub use branches::*;
pub use composite::*;
pub use constants::*;
pub use fields::{AlignmentAttr, I32ArrayAttr, SymbolRefArrayAttr, i32_list, i32s};
pub use function::*;
pub use graph::*;
pub use hints::*;
pub use memory::*;
pub use module::*;
pub use spec_constants::*;
pub use structured::*;
use tessir_engine::OpDef;
pub use variables::*;

pub(super) const GROUPS: &[&[&OpDef]] = &[
    access_chain::OPS,
    branches::OPS,
    composite::OPS,
    constants::OPS,
    function::OPS,
    graph::OPS,
    hints::OPS,
    memory::OPS,
    module::OPS,
    spec_constants::OPS,
    structured::OPS,
    variables::OPS,
];
