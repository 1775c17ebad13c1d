//! The lowering of `arith.constant`.

use tessir_dialect::spirv::types::ArrayType;
use tessir_dialect::{arith, spirv};
use tessir_engine::convert::{Outcome, Reason};
use tessir_engine::number::{Int, Rounding};
use tessir_engine::{Attr, AttrKind, Context, Ir, Type};

use crate::lower::Lowerer;

pub(super) fn lower_constant(op: arith::Constant, rw: &mut Lowerer<'_>) -> Outcome {
    let (value, own) = (with_data(rw, op.value(rw))?, op.result(rw).ty(rw));
    let (ty, value) = match value.as_dense(rw) {
        None => {
            let ty = rw.types().convert_one(rw, own)?;
            (ty, scalar(rw, value, own, ty)?)
        }
        // A tensor of one element becomes a scalar too, unlike other values of its type.
        Some(dense) if dense.len() == 1 => {
            let ty = rw.types().convert_one(rw, dense.element())?;
            (ty, scalar(rw, dense.get(0), dense.element(), ty)?)
        }
        Some(_) => {
            let ty = rw.types().convert_one(rw, own)?;
            (ty, composite(rw, value, ty)?)
        }
    };
    let constant = spirv::Constant::build(rw, ty, value);
    rw.replace_with(op, constant);
    Ok(())
}

/// `value`, or the dense attribute with the data of the resource that it names.
pub fn with_data(ir: &Ir, value: Attr) -> Outcome<Attr> {
    let AttrKind::DenseResource { ty, key } = *value.kind(ir) else { return Ok(value) };
    let blob = ir.blob(key).ok_or_else(|| Reason::error("could not find resource blob"))?;
    Attr::dense_raw(ir, ty, &blob.data)
        .ok_or_else(|| Reason::error("resource is not a valid buffer"))
}

/// The dense attribute `value`, as the value of a vector or a flat array of type `ty`.
fn composite(cx: &Context, value: Attr, ty: Type) -> Outcome<Attr> {
    let dense = value.as_dense(cx).expect("the value is dense");
    let shaped = match ArrayType::of(cx, ty) {
        Some(array) => Type::tensor(cx, &[array.count().into()], array.element())?,
        None => ty,
    };
    let (old, new) = (dense.element(), shaped.element_or_self(cx));
    if old == new {
        return Ok(dense.reshape(shaped));
    }
    if let Some(all) = dense.splat_value() {
        return Ok(Attr::splat(cx, shaped, scalar(cx, all, old, new)?));
    }
    let elements = dense.iter().map(|it| scalar(cx, it, old, new)).collect::<Outcome<Vec<_>>>()?;
    Ok(Attr::dense(cx, shaped, &elements))
}

/// The number `value` of type `old`, as a value of the type `new` that stands for that.
fn scalar(cx: &Context, value: Attr, old: Type, new: Type) -> Outcome<Attr> {
    let width = new.width(cx).unwrap_or_default();
    match (value.as_integer(cx), value.as_float(cx), new.as_float(cx)) {
        (None, None, _) => Err("the value is neither a number nor dense".into()),
        _ if old == new => Ok(value),
        (Some(int), ..) if int.fits(width, true) || int.fits(width, false) => {
            Ok(Attr::integer(cx, new, &int.resize(width, true)))
        }
        (Some(_), ..) => Err(format!("the value does not fit in an index of {width} bits").into()),
        (_, Some(float), Some(kind)) => {
            Ok(Attr::float(cx, float.convert(kind, Rounding::NearestEven).0))
        }
        (_, Some(float), None) => Ok(Attr::integer(cx, new, &Int::from_u128(width, float.bits()))),
    }
}
