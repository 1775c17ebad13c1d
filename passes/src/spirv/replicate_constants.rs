//! `spirv-promote-to-replicated-constants`: spells a composite of equal elements with just one.

use tessir_dialect::spirv::types::CompositeType;
use tessir_dialect::spirv::{
    Constant, ConstantCompositeReplicateEXT, SpecConstantComposite,
    SpecConstantCompositeReplicateEXT,
};
use tessir_engine::{Attr, Builder, Context, Ir, Op, PassContext, PassDef, Result, Type};

/// Replaces constants and specialization constants with those of `SPV_EXT_replicated_composites`.
pub static SPIRV_PROMOTE_TO_REPLICATED_CONSTANTS: PassDef = PassDef {
    title: "SPIRVReplicatedConstantCompositePass",
    anchor: Some("spirv.module"),
    ..PassDef::new(
        "spirv-promote-to-replicated-constants",
        "Turn SPIR-V composite constants of equal elements into replicated ones",
        |_| Ok(Box::new(run)),
    )
};

fn run(module: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
    let is_constant = |op: &Op| op.is::<Constant>(ir) || op.is::<SpecConstantComposite>(ir);
    for op in module.walk(ir).filter(is_constant).collect::<Vec<_>>() {
        if let Some(new) = replicated(op, &mut Builder::before(ir, op)) {
            let decorations = op.discardable_attrs(ir).to_vec();
            ir.set_discardable_attrs(new, &decorations);
            Builder::before(ir, op).replace_with(op, new);
        }
    }
    Ok(())
}

fn replicated(op: Op, b: &mut Builder<'_>) -> Option<Op> {
    if let Some(constant) = op.cast::<Constant>(b) {
        let ty = constant.constant(b).ty(b);
        let value = repeated_value(b, constant.value(b), ty)?;
        return Some(*ConstantCompositeReplicateEXT::try_build(b, value, ty)?);
    }
    let composite = op.cast::<SpecConstantComposite>(b)?;
    let constituent = only_element(composite.constituents(b))?;
    let (ty, name) = (composite.ty(b), composite.sym_name(b));
    (composite.constituents(b).len() > 1)
        .then(|| *SpecConstantCompositeReplicateEXT::build(b, ty, name, constituent))
}

fn only_element(elements: &[Attr]) -> Option<Attr> {
    elements.first().copied().filter(|first| elements.iter().all(|it| it == first))
}

/// The innermost value of which the constant `value` is several copies.
fn repeated_value(cx: &Context, mut value: Attr, mut ty: Type) -> Option<Attr> {
    let mut is_repeated = false;
    while let Some(composite) = CompositeType::of(cx, ty) {
        if let Some(dense) = value.as_dense(cx).filter(|dense| dense.is_splat()) {
            return dense.splat_value().filter(|_| is_repeated || dense.len() > 1);
        }
        let elements = value.as_array(cx).unwrap_or_default();
        let Some(element) = only_element(elements).zip(composite.uniform_element()) else { break };
        is_repeated |= elements.len() > 1;
        (value, ty) = element;
    }
    is_repeated.then_some(value)
}
