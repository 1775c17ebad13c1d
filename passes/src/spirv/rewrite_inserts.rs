//! `spirv-rewrite-inserts`: builds a composite at once where inserts fill it one by one.

use tessir_dialect::spirv::types::CompositeType;
use tessir_dialect::spirv::{CompositeConstruct, CompositeInsert, i32s};
use tessir_engine::{Builder, Ir, Op, PassContext, PassDef, Result, Values};

/// Replaces inserts at 0, 1, ... up to the last element with one `spirv.CompositeConstruct`.
pub static SPIRV_REWRITE_INSERTS: PassDef = PassDef {
    title: "SPIRVRewriteInsertsPass",
    anchor: Some("spirv.module"),
    ..PassDef::new(
        "spirv-rewrite-inserts",
        "Turn chains of spirv.CompositeInsert into spirv.CompositeConstruct",
        |_| Ok(Box::new(run)),
    )
};

fn run(module: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
    let inserts: Vec<CompositeInsert> = module.walk(ir).filter_map(|op| op.cast(ir)).collect();
    for last in inserts {
        let Some(chain) = ir.contains(*last).then(|| chain_to(last, ir)).flatten() else {
            continue;
        };
        let objects: Values = chain.iter().rev().map(|insert| insert.object(ir)).collect();
        let (ty, mut b) = (last.updated(ir).ty(ir), Builder::before(ir, *last));
        let composite = CompositeConstruct::build(&mut b, ty, &objects);
        b.replace_with(last, composite);
        for &insert in &chain[1..] {
            if !insert.is_used(ir) {
                ir.erase_op(insert);
            }
        }
    }
    Ok(())
}

/// The inserts that fill every element in order and end with `last`, from that one back.
fn chain_to(last: CompositeInsert, ir: &Ir) -> Option<Vec<CompositeInsert>> {
    let count = CompositeType::of(ir, last.updated(ir).ty(ir))?.count()?;
    let (mut chain, mut next) = (Vec::new(), Some(last));
    for index in (0..i32::try_from(count).ok()?).rev() {
        let insert = next.filter(|insert| i32s(ir, insert.indices(ir)).eq([index]))?;
        next = insert.composite(ir).defined_by(ir);
        chain.push(insert);
    }
    Some(chain)
}
