//! Viewing a buffer with its dimensions in another order.

use tessir_engine::constraints::AffineMapAttr;
use tessir_engine::text::{Namer, OpParser, OpPrinter};
use tessir_engine::{Attr, Context, Ir, OpState, Outline, Result, Shape, define_ops};

use super::rules::views::{fold_transpose, merge_transposes};
use super::{MemRefType, STRIDED, Strides};
use crate::views::Dims;

define_ops! {
    pub(super) const OPS;

    /// The buffer with its dimensions permuted: `%m (i, j) -> (j, i) : from to to`.
    pub struct Transpose = "memref.transpose" {
        operands: { source: STRIDED },
        results: { result: STRIDED },
        attributes: { permutation: AffineMapAttr },
        traits: [Pure],
        parse: parse,
        print_outline: print,
        result_names: name,
        verify_outline: verify,
        fold: fold_transpose,
        patterns: [merge_transposes],
    }
}

impl Transpose {
    /// The dimension of the source behind each one of the result.
    pub fn order(self, ir: &Ir) -> Dims {
        order(ir, self.permutation(ir)).expect("the map is a permutation")
    }
}

fn order(cx: &Context, permutation: Attr) -> Option<Dims> {
    let map = permutation.as_affine_map(cx).filter(|map| map.is_permutation())?;
    map.results().map(|it| Some(it.as_dim()? as usize)).collect()
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (source, permutation) = (p.operand()?, p.bare_affine_map()?);
    state.set_attr(p.context(), "permutation", permutation);
    p.optional_attr_dict(state)?;
    let ty = p.colon_type()?;
    state.operands.push(p.resolve(source, ty)?);
    p.expect_keyword("to")?;
    state.result_types.push(p.ty()?);
    Ok(())
}

fn print(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let map = op.attr("permutation").and_then(|it| it.as_affine_map(op.context()));
    p.write(" ");
    p.operands_of(op, 0..1);
    p.write(format!(" {}", map.expect("the op has a map")));
    p.attr_dict_of(op, &["permutation"]);
    p.write(" : ");
    p.ty(op.ty("source"));
    p.write(" to ");
    p.ty(op.ty("result"));
}

fn name(op: Transpose, namer: &mut Namer<'_>) {
    namer.name(op.result(namer.ir()), "transpose");
}

fn verify(op: Outline<'_>) -> Result {
    let cx = op.context();
    let [source, result] = ["source", "result"].map(|it| MemRefType::expect(cx, op.ty(it)));
    let Some(order) = op.attr("permutation").and_then(|it| order(cx, it)) else {
        return Err(op.error("expected a permutation map"));
    };
    let has_rank = order.len() == source.shape.len();
    op.require(has_rank, "expected a permutation map of same rank as the input")?;
    let permuted = |all: &[i64]| order.iter().map(|&dim| all[dim]).collect::<Shape>();
    let layout = source.strides(cx).expect("the source is strided");
    let layout = Strides { strides: permuted(&layout.strides), ..layout };
    let own = result.strides(cx).expect("the result is strided");
    let shape = permuted(source.shape);
    if source.with(cx, &shape, Some(&layout)) == result.with(cx, result.shape, Some(&own)) {
        return Ok(());
    }
    let expected = MemRefType { shape: &shape, layout: Some(layout.to_map(cx)), ..source }.ty(cx);
    Err(op.error(format_args!(
        "result type '{}' is not equivalent to the canonical transposed input type '{}'",
        op.ty("result").display(cx),
        expected.display(cx)
    )))
}
