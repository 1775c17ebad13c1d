//! The `gpu` dialect: kernels, what their threads can do, and launching them.

mod attributes;
mod collective;
mod function;
mod ids;
mod launch;
mod mapping;
mod module;
mod ranges;

use tessir_engine::constraints::{AttrConstraint, DenseI32ArrayAttr};
use tessir_engine::interfaces::Inlining;
use tessir_engine::{Dialect, Enum, Ir, NamedAttr, Op, Result, builtin};

pub use attributes::*;
pub use collective::*;
pub use function::*;
pub use ids::*;
pub use launch::*;
pub use module::*;

/// The `gpu` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[module::OPS, function::OPS, launch::OPS, ids::OPS, collective::OPS],
    is_partial: true,
    types: &[&ASYNC_TOKEN],
    attributes: &[&module::SELECT_OBJECT, &mapping::MASK, &mapping::LOOP_DIMENSION],
    enums: &[
        AddressSpace::DEF,
        Dimension::DEF,
        ReductionKind::DEF,
        ShuffleMode::DEF,
        &mapping::BLOCK,
        &mapping::WARPGROUP,
        &mapping::WARP,
        &mapping::THREAD,
        &mapping::LANE,
        &mapping::MEMORY_SPACE,
    ],
    inlining: Some(Inlining::ALWAYS),
    verify_op_attr,
    is_checked_lazily: true,
    ..Dialect::named("gpu")
};

/// The unit attribute of a `builtin.module` whose functions can launch kernels.
pub const CONTAINER_MODULE: &str = "gpu.container_module";

fn verify_op_attr(op: Op, ir: &Ir, entry: NamedAttr) -> Result {
    match str::from_utf8(entry.name_bytes(ir)).unwrap_or_default() {
        CONTAINER_MODULE if !op.is::<builtin::ModuleOp>(ir) => Err(op.bare_error(
            ir,
            format_args!(
                "expected '{CONTAINER_MODULE}' attribute to be attached to 'builtin.module'"
            ),
        )),
        name @ ("gpu.known_block_size" | "gpu.known_grid_size" | "gpu.known_cluster_size") => {
            let is_array = DenseI32ArrayAttr::read(ir, entry.value).is_some();
            op.require(ir, is_array, format_args!("{name} must be a dense i32 array"))?;
            let has_three = SizesAttr::read(ir, entry.value).is_some();
            op.require(ir, has_three, format_args!("{name} must contain exactly 3 elements"))
        }
        _ => Ok(()),
    }
}
