//! `spirv-canonicalize-gl`: finds the comparisons and selections that make up a clamp.
//!
//! A GL clamp is undefined if its bounds are the wrong way round, and need not treat NaN as the
//! selections do. That is why this is not part of `canonicalize`.

use tessir_dialect::spirv::{self, Select, gl};
use tessir_engine::rewrite::Patterns;
use tessir_engine::{Builder, Ir, Op, OpView, PassDef, Rewriter, Value};

use crate::greedy::GreedyPass;

/// Replaces comparisons and selections with the clamps of the GL instruction set.
pub static SPIRV_CANONICALIZE_GL: PassDef = PassDef {
    title: "SPIRVCanonicalizeGLPass",
    is_divisible: true,
    ..PassDef::new("spirv-canonicalize-gl", "Make SPIR-V GL clamps of selections", |_| {
        let mut patterns = Patterns::default();
        patterns
            .add(|op, r| clamp::<spirv::FOrdLessThan, _>(op, r, gl::FClamp::build))
            .add(|op, r| clamp::<spirv::FOrdLessThanEqual, _>(op, r, gl::FClamp::build))
            .add(|op, r| clamp::<spirv::SLessThan, _>(op, r, gl::SClamp::build))
            .add(|op, r| clamp::<spirv::SLessThanEqual, _>(op, r, gl::SClamp::build))
            .add(|op, r| clamp::<spirv::ULessThan, _>(op, r, gl::UClamp::build))
            .add(|op, r| clamp::<spirv::ULessThanEqual, _>(op, r, gl::UClamp::build));
        Ok(GreedyPass::boxed(patterns))
    })
};

/// `a < b ? c : d` as `[a, b, c, d]`, where `<` is `Less`.
fn choice<Less: OpView>(ir: &Ir, op: Select) -> Option<[Value; 4]> {
    let less: Op = op.condition(ir).defined_by::<Less>(ir)?.into();
    Some([less.operand(ir, 0), less.operand(ir, 1), op.true_value(ir), op.false_value(ir)])
}

/// `[x, min, max]`, if `op` keeps `x` between those.
fn clamped<Less: OpView>(ir: &Ir, op: Select) -> Option<[Value; 3]> {
    let [a, b, c, d] = choice::<Less>(ir, op)?;
    let inner = |value: Value| choice::<Less>(ir, value.defined_by(ir)?);
    // With y = (min < x ? x : min), this is y < max ? y : max.
    let nested = || {
        let [min, x, above, below] = inner(c)?;
        ([a, b, above, below] == [c, d, x, min]).then_some([x, min, d])
    };
    // max < x ? max : (x < min ? min : x)
    let chained = || {
        let [x, min, below, above] = inner(d)?;
        ([a, b, below, above] == [c, x, min, x]).then_some([x, min, c])
    };
    nested().or_else(chained)
}

fn clamp<Less: OpView, Clamp: OpView>(
    op: Select,
    r: &mut Rewriter<'_>,
    build: fn(&mut Builder<'_>, Value, Value, Value) -> Clamp,
) -> Option<()> {
    let [x, min, max] = clamped::<Less>(r, op)?;
    let clamp = build(r, x, min, max);
    r.replace_with(op, clamp);
    Some(())
}
