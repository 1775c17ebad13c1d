//! `linalg-expand-ops`: writes the ops that compute a whole tensor, but are not structured, as
//! structured ones.

mod lookups;
mod softmax;
mod winograd;

use tessir_dialect::Mixed::{self, Dynamic};
use tessir_dialect::linalg::{
    self, Fill, Generic, IteratorType, StructuredOp, build_named, identity,
};
use tessir_dialect::tensor::{self, Empty};
use tessir_dialect::{arith, cf};
use tessir_engine::{Attr, Builder, Ir, Op, PassContext, PassDef, Result, Value};

use super::code::Extents;

/// Expands `tensor.pad`, `generate`, `splat`, `gather`, `scatter` and `bitcast`, constants that are
/// splats, and `linalg.softmax`, `pack`, `unpack` and the steps of Winograd's convolution. It erases
/// each `cf.assert` in a structured op, since a kernel cannot stop.
pub static LINALG_EXPAND_OPS: PassDef = PassDef {
    title: "LinalgExpandOps",
    is_divisible: true,
    ..PassDef::new(
        "linalg-expand-ops",
        "Write other ops on whole tensors as structured ones",
        |_| {
            Ok(Box::new(|_, ir: &mut Ir, cx: &mut PassContext<'_>| {
                let may_expand = |op: &Op| match op.def(ir).dialect() {
                    "linalg" | "tensor" => !op.is::<Generic>(ir) && !op.is::<Empty>(ir),
                    _ => op.is::<arith::Constant>(ir) || is_assertion_in_body(*op, ir),
                };
                let ops: Vec<Op> = cx.walk(ir).filter(may_expand).collect();
                // An op may copy those in its body, so they go first.
                ops.into_iter().rev().try_for_each(|op| expand(&mut Builder::before(ir, op), op))
            }))
        },
    )
};

fn is_assertion_in_body(op: Op, ir: &Ir) -> bool {
    op.is::<cf::Assert>(ir) && op.ancestors(ir).any(|it| StructuredOp::of(it, ir).is_some())
}

fn expand(b: &mut Builder<'_>, op: Op) -> Result {
    if op.is::<cf::Assert>(b) {
        b.erase(op);
        return Ok(());
    }
    if let Some(op) = op.cast(b) {
        return softmax::expand(b, op);
    }
    let Some(ty) =
        op.results(b).types().next().filter(|it| it.is_tensor(b) && it.shape(b).is_some())
    else {
        return Ok(());
    };
    let result = if let Some(constant) = op.cast::<arith::Constant>(b) {
        let Some(element) = constant.value(b).as_dense(b).and_then(|it| it.splat_value()) else {
            return Ok(());
        };
        let Some(scalar) = arith::materialize(b, element, ty.element_or_self(b)) else {
            return Ok(());
        };
        let empty = Empty::build(b, ty, &[]).result(b);
        fill(b, scalar, empty)
    } else if let Some(splat) = op.cast::<tensor::Splat>(b) {
        let sizes = splat.dynamic_sizes(b).to_vec();
        let empty = Empty::build(b, ty, &sizes).result(b);
        fill(b, splat.input(b), empty)
    } else if let Some(result) = lookups::expand(b, op) {
        result
    } else if let Some(result) = winograd::expand(b, op)? {
        result
    } else {
        return Ok(());
    };
    let result = tensor::cast_to(b, result, ty);
    b.replace(op, &[result]);
    Ok(())
}

/// What a structured op has written: its result, or the buffer that is its init.
fn written(ir: &Ir, op: Op, init: Value) -> Value {
    op.results(ir).next().unwrap_or(init)
}

fn fill(b: &mut Builder<'_>, value: Value, init: Value) -> Value {
    let op = build_named::<Fill>(b, &[value], init).expect("a fill takes any type");
    written(b, *op, init)
}

/// Makes a `linalg.generic` of operands with their maps, of which the last is the init. The loops
/// that its map lacks are reductions. `body` gets an element of each.
fn generic(
    b: &mut Builder<'_>,
    operands: &[(Value, Attr)],
    body: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
) -> Value {
    let (mut inputs, maps): (Vec<_>, Vec<_>) = operands.iter().copied().unzip();
    let (init, map) =
        (inputs.pop().expect("there is an init"), linalg::map_of(b, maps[inputs.len()]));
    let mut loops = vec![IteratorType::Reduction; map.dims as usize];
    for counter in linalg::plain_loops(map) {
        loops[counter] = IteratorType::Parallel;
    }
    let op = Generic::define(b, &inputs, &[init], &maps, &loops, |b, elements| {
        let value = body(b, elements);
        linalg::Yield::build(b, &[value]);
    });
    written(b, *op, init)
}

/// The counters of the first `count` loops, in the body of a structured op.
fn counters(b: &mut Builder<'_>, count: usize) -> Extents {
    (0..count).map(|dim| Dynamic(linalg::Index::build(b, dim as i64).result(b))).collect()
}

/// `init`, with each element computed from its indices.
fn tabulate(
    b: &mut Builder<'_>,
    init: Value,
    element: impl FnOnce(&mut Builder<'_>, &[Mixed]) -> Value,
) -> Value {
    let rank = init.ty(b).shape(b).map_or(0, <[i64]>::len);
    generic(b, &[(init, identity(b, rank))], |b, _| {
        let indices = counters(b, rank);
        element(b, &indices)
    })
}

fn extract(b: &mut Builder<'_>, tensor: Value, indices: &[Mixed]) -> Value {
    let indices = super::code::to_values(b, indices);
    tensor::Extract::build(b, tensor, &indices).result(b)
}
