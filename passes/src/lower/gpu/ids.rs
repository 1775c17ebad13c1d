//! Positions and sizes, which are built-in variables.

use tessir_dialect::gpu;
use tessir_dialect::spirv::{self, BuiltIn, Capability};
use tessir_engine::convert::Outcome;
use tessir_engine::{Op, OpView, Type, Value};

use super::function::workgroup_size;
use crate::lower::integers::resize;
use crate::lower::{Emit, Globals, Lowerer, Sign};

/// The pattern for an op that is one of the three elements of `built_in`.
pub(super) fn along_axis<T: OpView>(built_in: BuiltIn) -> impl Fn(T, &mut Lowerer<'_>) -> Outcome {
    move |op, rw| {
        let (op, env) = (<gpu::AxisQuery>::wrap(op.into()), rw.state.env);
        // A shader's are 32 bits wide, and a kernel's as wide as a pointer.
        let element = if env.target.has(Capability::Shader) { Type::I32 } else { env.index_type() };
        let (ty, axis) = (Type::vector(rw, &[3], element)?, op.dimension(rw) as i32);
        let all = load(rw, built_in, ty)?;
        let one =
            spirv::CompositeExtract::try_build(rw, all, &[axis]).expect("there are three axes");
        let one = one.component(rw);
        replace_with_index(rw, *op, one)
    }
}

/// The pattern for an op that is the integer `built_in`.
pub(super) fn scalar<T: OpView>(built_in: BuiltIn) -> impl Fn(T, &mut Lowerer<'_>) -> Outcome {
    move |op, rw| {
        let value = load(rw, built_in, Type::I32)?;
        replace_with_index(rw, op.into(), value)
    }
}

pub(super) fn lower_block_dim(op: gpu::BlockDim, rw: &mut Lowerer<'_>) -> Outcome {
    let env = rw.state.env;
    match workgroup_size(*op, rw) {
        Some(sizes) => {
            let size = sizes[op.dimension(rw) as usize];
            let size = rw.int(env.index_type(), size);
            replace_with_index(rw, *op, size)
        }
        // To Vulkan it is a constant, and never a variable.
        None if env.is_exact_shader() => {
            Err("its function has no workgroup size: only a kernel has one".into())
        }
        None => along_axis(BuiltIn::WorkgroupSize)(op, rw),
    }
}

/// The position of this thread in its subgroup, as an `i32`.
pub(super) fn lane(rw: &mut Lowerer<'_>) -> Outcome<Value> {
    load(rw, BuiltIn::SubgroupLocalInvocationId, Type::I32)
}

/// MLIR takes any target to have every built-in.
pub(super) fn load(rw: &mut Lowerer<'_>, built_in: BuiltIn, ty: Type) -> Outcome<Value> {
    if rw.state.env.options.is_exact {
        rw.state.env.check_enum(built_in)?;
    }
    Ok(rw.load_built_in(built_in, ty))
}

fn replace_with_index(rw: &mut Lowerer<'_>, op: Op, value: Value) -> Outcome {
    let index = rw.state.env.index_type();
    let value = resize(rw, value, index, Sign::Unsigned);
    rw.replace(op, &[value]);
    Ok(())
}
