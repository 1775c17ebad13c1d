//! `convert-tensor-to-linalg`: turns `tensor.pad` into an insertion into a tensor of the padding.

use tessir_dialect::linalg::{Fill, build_named};
use tessir_dialect::tensor::{Empty, Generate, InsertSlice, Pad, size_of, sizes_of};
use tessir_dialect::views::{MixedList, Slice, embed_constants};
use tessir_dialect::{Mixed, arith};
use tessir_engine::{Builder, DYNAMIC, Ir, Mapping, PassContext, PassDef, Shape, Values};

/// Converts each `tensor.pad`, with a `linalg.fill` if it adds one value and a `tensor.generate` if not.
pub static CONVERT_TENSOR_TO_LINALG: PassDef = PassDef {
    title: "ConvertTensorToLinalgPass",
    is_divisible: true,
    ..PassDef::new(
        "convert-tensor-to-linalg",
        "Turn tensor.pad into a fill and an insertion",
        |_| {
            Ok(Box::new(|_, ir: &mut Ir, cx: &mut PassContext<'_>| {
                let pads: Vec<Pad> = cx.walk(ir).filter_map(|op| op.cast(ir)).collect();
                for op in pads {
                    convert(&mut Builder::before(ir, *op), op);
                }
                Ok(())
            }))
        },
    )
};

fn add(b: &mut Builder<'_>, size: Mixed, amount: Mixed) -> Mixed {
    match (size, amount) {
        (sum, Mixed::Static(0)) | (Mixed::Static(0), sum) => sum,
        (Mixed::Static(x), Mixed::Static(y)) => Mixed::Static(x.saturating_add(y)),
        (Mixed::Dynamic(value), other) | (other, Mixed::Dynamic(value)) => {
            let other = other.to_value(b);
            Mixed::Dynamic(arith::AddI::build(b, value, other).result(b))
        }
    }
}

fn convert(b: &mut Builder<'_>, op: Pad) {
    let (source, ty, [mut low, mut high]) = (op.source(b), op.result(b).ty(b), op.amounts(b));
    embed_constants(b, &mut low, 0);
    embed_constants(b, &mut high, 0);
    let (shape, mut dynamic) = (Shape::from(ty.shape(b).unwrap_or_default()), Values::new());
    for dim in (0..shape.len()).filter(|&dim| shape[dim] == DYNAMIC) {
        let own = size_of(b, source, dim);
        let total =
            [low[dim], high[dim]].into_iter().fold(own, |size, amount| add(b, size, amount));
        dynamic.push(total.to_value(b));
    }
    let (body, point) = (op.body(b), b.point);
    let padding = if let Some(mut value) = op.uniform_value(b) {
        let empty = Empty::build(b, ty, &dynamic).result(b);
        if let Some(constant) = value.defining_op(b).filter(|&it| op.contains(b, it)) {
            value = b.clone_op(constant, point, &mut Mapping::default()).result(b, 0);
        }
        *build_named::<Fill>(b, &[value], empty).expect("a fill takes any type")
    } else {
        let generate = Generate::build(b, ty, &dynamic);
        let to = generate.body(b);
        b.move_blocks(body, to, None);
        *generate
    };
    let strides = MixedList::from_elem(Mixed::Static(1), shape.len());
    let (mut slice, dest) =
        (Slice { offsets: low, sizes: sizes_of(b, source), strides }, padding.result(b, 0));
    slice.keep_valid(b, dest);
    let insert = InsertSlice::of_slice(b, source, dest, &slice);
    b.replace_with(op, insert);
}
