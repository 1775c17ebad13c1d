//! `decorate-spirv-composite-type-layout`: gives the structs in buffers their offsets and strides.

use tessir_dialect::spirv::layout::VulkanLayout;
use tessir_dialect::spirv::types::{PointerType, StructType};
use tessir_dialect::spirv::{AccessChain, AddressOf, GlobalVariable, pointer_type};
use tessir_engine::{Ir, Op, PassContext, PassDef, Result, Type, Value};

use super::cannot_legalize;

/// Lays out, by Vulkan's rules, each buffer whose struct has no offsets.
pub static DECORATE_SPIRV_COMPOSITE_TYPE_LAYOUT: PassDef = PassDef {
    title: "SPIRVCompositeTypeLayoutPass",
    anchor: Some("builtin.module"),
    ..PassDef::new(
        "decorate-spirv-composite-type-layout",
        "Give the structs in SPIR-V buffers Vulkan's layout",
        |_| Ok(Box::new(run)),
    )
};

fn run(root: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
    let mut layout = VulkanLayout::default();
    let is_relevant = |op: &Op| op.is::<GlobalVariable>(ir) || op.is::<AddressOf>(ir);
    for op in root.walk(ir).filter(is_relevant).collect::<Vec<_>>() {
        if let Some(variable) = op.cast::<GlobalVariable>(ir) {
            let ty = laid_out(&mut layout, ir, op, variable.pointer_type(ir))?;
            if ty != variable.ty(ir) {
                variable.set_ty(ir, ty);
            }
        } else {
            let pointer = op.result(ir, 0);
            let ty = laid_out(&mut layout, ir, op, pointer_type(pointer, ir))?;
            retype(ir, pointer, ty)?;
        }
    }
    Ok(())
}

/// The type that `op`, a variable of type `pointer` or its address, is to have.
fn laid_out(layout: &mut VulkanLayout, ir: &Ir, op: Op, pointer: PointerType) -> Result<Type> {
    let (pointee, class) = (pointer.pointee(), pointer.storage_class());
    let is_bare = StructType::of(ir, pointee).is_some_and(|it| it.count() > 0 && !it.has_offsets());
    if !is_bare || !VulkanLayout::is_needed_in(class) {
        return Ok(pointer.ty());
    }
    let pointee = layout.of(ir, pointee).ok_or_else(|| {
        // The spelling is MLIR's.
        let message =
            format!("failed to decorate (unsuported pointee type: '{}')", pointee.display(ir));
        op.bare_error(ir, message).and(cannot_legalize(op, ir))
    })?;
    Ok(PointerType::new(ir, pointee.ty, class).ty())
}

/// Gives `pointer` the type `ty`, and the pointers into it the types that follow.
fn retype(ir: &mut Ir, pointer: Value, ty: Type) -> Result {
    let mut pending = vec![(pointer, ty)];
    while let Some((pointer, ty)) = pending.pop() {
        if pointer.ty(ir) == ty {
            continue;
        }
        ir.set_type(pointer, ty);
        for user in pointer.users(ir) {
            // Any other user would need a value of the old type.
            let chain = user.cast::<AccessChain>(ir).ok_or_else(|| cannot_legalize(user, ir))?;
            let ty = AccessChain::result_type(ir, pointer, chain.indices(ir));
            let ty = ty.ok_or_else(|| cannot_legalize(user, ir))?;
            pending.push((chain.component_ptr(ir), ty.ty()));
        }
    }
    Ok(())
}
