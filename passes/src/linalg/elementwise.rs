//! `convert-elementwise-to-linalg`: turns scalar ops that are applied to tensors into `linalg.generic`.

use tessir_dialect::linalg::{Generic, IteratorType, Maps, Yield, identity, projection};
use tessir_dialect::tensor::{Empty, cast_to, sizes_of};
use tessir_engine::{
    Builder, Flags, InsertPoint, Ir, Op, OpState, PassContext, PassDef, Type, Types, Value, Values,
};

/// Converts each elementwise op whose operands are ranked tensors, or those and scalars.
pub static CONVERT_ELEMENTWISE_TO_LINALG: PassDef = PassDef {
    title: "ConvertElementwiseToLinalgPass",
    is_divisible: true,
    ..PassDef::new(
        "convert-elementwise-to-linalg",
        "Turn elementwise ops on tensors into linalg",
        |_| {
            Ok(Box::new(|_, ir: &mut Ir, cx: &mut PassContext<'_>| {
                let found: Vec<_> = cx.walk(ir).filter(|&op| is_on_tensors(op, ir)).collect();
                for op in found {
                    convert(&mut Builder::before(ir, op), op);
                }
                Ok(())
            }))
        },
    )
};

fn is_ranked_tensor(ir: &Ir, ty: Type) -> bool {
    ty.is_tensor(ir) && ty.shape(ir).is_some()
}

fn is_on_tensors(op: Op, ir: &Ir) -> bool {
    let mut operands = op.operands(ir).types();
    op.has(ir, Flags::ELEMENTWISE)
        && op.region_count(ir) == 0
        && operands.clone().any(|ty| is_ranked_tensor(ir, ty))
        && operands.all(|ty| is_ranked_tensor(ir, ty) || ty.as_shaped(ir).is_none())
        && op.results(ir).types().all(|ty| is_ranked_tensor(ir, ty))
}

/// A tensor of the type `ty` to write into: an operand that has it, or else a new one.
fn init_for(b: &mut Builder<'_>, operands: &[Value], like: Value, ty: Type) -> Value {
    if let Some(&operand) = operands.iter().find(|it| it.ty(b) == ty) {
        return operand;
    }
    let (sizes, element) = (sizes_of(b, like), ty.element_or_self(b));
    let empty = Empty::with_sizes(b, &sizes, element).result(b);
    cast_to(b, empty, ty)
}

fn convert(b: &mut Builder<'_>, op: Op) {
    let mut scalar = OpState::of(b, op);
    let inputs = scalar.operands.clone();
    let like = *inputs.iter().find(|it| it.ty(b).is_tensor(b)).expect("an operand is a tensor");
    let rank = like.ty(b).shape(b).map_or(0, <[i64]>::len);
    let inits: Values =
        scalar.result_types.iter().map(|&ty| init_for(b, &inputs, like, ty)).collect();
    let types: Types = inputs.iter().chain(&inits).map(|it| it.ty(b)).collect();
    let map = |ty: &Type| if ty.is_tensor(b) { identity(b, rank) } else { projection(b, rank, []) };
    let maps: Maps = types.iter().map(map).collect();
    let generic =
        Generic::with_loops(b, &inputs, &inits, &maps, &vec![IteratorType::Parallel; rank]);

    let elements: Types = types.iter().map(|ty| ty.element_or_self(b)).collect();
    let body = generic.body(b);
    let block = b.append_block_with(body, &elements);
    scalar.operands = block.arguments(b).take(inputs.len()).collect();
    scalar.result_types = elements[inputs.len()..].into();
    let mut inner = b.at(InsertPoint::End(block));
    let results = inner.create(&scalar).results(&inner).to_vec();
    Yield::build(&mut inner, &results);
    b.replace_with(op, generic);
}
