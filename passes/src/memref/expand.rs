//! `memref-expand`: turns `memref.reshape` into loads of its sizes and a `memref.reinterpret_cast`.

use tessir_dialect::Mixed;
use tessir_dialect::arith::{IndexCast, MulI};
use tessir_dialect::memref::{Load, ReinterpretCast, Reshape};
use tessir_dialect::views::Slice;
use tessir_engine::{Builder, DYNAMIC, Ir, Op, PassContext, PassDef, Result, Shape, Type, Value};

/// Expands each `memref.reshape` whose result is ranked.
pub static MEMREF_EXPAND: PassDef = PassDef {
    title: "ExpandOpsPass",
    is_divisible: true,
    ..PassDef::new("memref-expand", "Turn reshapes into loads and reinterpretations", |_| {
        Ok(Box::new(run))
    })
};

fn run(_: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
    let reshapes: Vec<Reshape> = cx.walk(ir).filter_map(|op| op.cast(ir)).collect();
    for op in reshapes {
        if let Some(shape) = op.result(ir).ty(ir).shape(ir).map(Shape::from) {
            expand(&mut Builder::before(ir, *op), op, &shape);
        }
    }
    Ok(())
}

fn load_size(b: &mut Builder<'_>, op: Reshape, dim: usize) -> Value {
    let (sizes, index) = (op.shape(b), Mixed::Static(dim as i64).to_value(b));
    let size = Load::build(b, sizes, &[index]).result(b);
    if size.ty(b) == Type::INDEX { size } else { IndexCast::build(b, Type::INDEX, size).output(b) }
}

fn expand(b: &mut Builder<'_>, op: Reshape, shape: &[i64]) {
    let (mut layout, mut stride) = (Slice::default(), Mixed::Static(1));
    for (dim, &number) in shape.iter().enumerate().rev() {
        let is_dynamic = number == DYNAMIC;
        let size =
            if is_dynamic { load_size(b, op, dim) } else { Mixed::Static(number).to_value(b) };
        layout
            .sizes
            .insert(0, if is_dynamic { Mixed::Dynamic(size) } else { Mixed::Static(number) });
        layout.strides.insert(0, stride);
        stride = match stride {
            _ if dim == 0 => break,
            Mixed::Static(inner) if !is_dynamic && inner.checked_mul(number).is_some() => {
                Mixed::Static(inner * number)
            }
            _ => {
                let inner = stride.to_value(b);
                Mixed::Dynamic(MulI::build(b, inner, size).result(b))
            }
        };
    }
    layout.offsets.push(Mixed::Static(0));
    let (ty, source) = (op.result(b).ty(b), op.source(b));
    let view = ReinterpretCast::with_layout(b, ty, source, &layout);
    b.replace_with(op, view);
}
