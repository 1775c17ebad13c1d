//! Allocations, which become variables.

use tessir_dialect::memref::{Alloc, Alloca, Dealloc};
use tessir_dialect::spirv::{self, StorageClass};
use tessir_engine::convert::Outcome;
use tessir_engine::{DYNAMIC, Op, Type, Value};

use super::storage_class;
use crate::lower::{Globals, Lowerer};

const NOT_SHARED: &str = "only workgroup memory can be allocated and freed";

pub(super) fn lower_alloc(op: Alloc, rw: &mut Lowerer<'_>) -> Outcome {
    let (memref, class) = (op.memref(rw), storage_class(rw, op.memref(rw)));
    if class != Some(StorageClass::Workgroup) {
        return Err(NOT_SHARED.into());
    }
    let ty = variable_type(rw, memref)?;
    replace_with_global(rw, *op, "__workgroup_mem__", ty)
}

/// No function of SPIR-V calls itself, so a global variable serves as well as one on a stack.
pub fn lower_alloca(op: Alloca, rw: &mut Lowerer<'_>) -> Outcome {
    let ty = variable_type(rw, op.memref(rw))?;
    match storage_class(rw, op.memref(rw)) {
        Some(StorageClass::Workgroup) => replace_with_global(rw, *op, "__workgroup_mem__", ty),
        Some(StorageClass::Private) => replace_with_global(rw, *op, "__private_mem__", ty),
        Some(class @ StorageClass::Function) => {
            let variable = spirv::Variable::build(rw, ty, None, class);
            rw.replace_with(op, variable);
            Ok(())
        }
        _ => Err("only the memory of a workgroup or of a thread can be allocated".into()),
    }
}

pub(super) fn lower_dealloc(op: Dealloc, rw: &mut Lowerer<'_>) -> Outcome {
    if storage_class(rw, op.memref(rw)) != Some(StorageClass::Workgroup) {
        return Err(NOT_SHARED.into());
    }
    variable_type(rw, op.memref(rw))?;
    rw.erase(op);
    Ok(())
}

fn variable_type(rw: &Lowerer<'_>, memref: Value) -> Outcome<Type> {
    if memref.ty(rw).shape(rw).is_none_or(|shape| shape.contains(&DYNAMIC)) {
        return Err("the memref has a dynamic shape, and a variable's size is fixed".into());
    }
    rw.converted_type(memref)
}

fn replace_with_global(rw: &mut Lowerer<'_>, op: Op, stem: &'static str, ty: Type) -> Outcome {
    let address = rw.new_variable(stem, ty);
    rw.replace(op, &[address]);
    Ok(())
}
