//! The `gpu` dialect: kernels, what their threads can do, and launching them.

mod asynchronous;
mod attributes;
mod binary;
mod collective;
mod function;
mod ids;
mod launch;
mod launch_func;
mod mapping;
mod matrix;
mod memory;
mod module;
mod ranges;
mod sparse;
mod warp;

use tessir_engine::constraints::{AttrConstraint, DenseI32ArrayAttr};
use tessir_engine::interfaces::Inlining;
use tessir_engine::{Attachment, Dialect, Enum, Ir, NamedAttr, Op, Result, builtin};

pub use asynchronous::*;
pub use attributes::*;
pub use binary::*;
pub use collective::*;
pub use function::*;
pub use ids::*;
pub use launch::*;
pub use launch_func::*;
pub use mapping::{ForallMapping, LoopMapping, Processor};
pub use matrix::*;
pub use memory::*;
pub use module::*;
pub use sparse::*;
pub use warp::*;

/// The `gpu` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[
        module::OPS,
        function::OPS,
        launch::OPS,
        launch_func::OPS,
        ids::OPS,
        collective::OPS,
        asynchronous::OPS,
        memory::OPS,
        matrix::OPS,
        warp::OPS,
        binary::OPS,
        sparse::OPS,
    ],
    types: &[&ASYNC_TOKEN, &MMA_MATRIX, &DENSE_HANDLE, &SPARSE_HANDLE, &PRODUCT_HANDLE],
    attributes: &[
        &module::SELECT_OBJECT,
        &binary::OBJECT,
        &binary::KERNEL_TABLE,
        &binary::KERNEL_METADATA,
        &mapping::MASK,
        &mapping::LOOP_DIMENSION,
    ],
    enums: &[
        AddressSpace::DEF,
        BroadcastKind::DEF,
        Dimension::DEF,
        MmaElementwiseKind::DEF,
        Pruning::DEF,
        ReductionKind::DEF,
        ShuffleMode::DEF,
        SpGemmStep::DEF,
        TransposeMode::DEF,
        &mapping::BLOCK,
        &mapping::WARPGROUP,
        &mapping::WARP,
        &mapping::THREAD,
        &mapping::LANE,
        &mapping::MEMORY_SPACE,
    ],
    attachments: &[Attachment::Pattern("memref.dim", &memory::size_of_alloc)],
    inlining: Some(Inlining::ALWAYS),
    verify_op_attr,
    dependencies: &[&tessir_dialect_core::arith::DIALECT],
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
