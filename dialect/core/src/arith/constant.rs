//! Constants, and the names that they print with.

use tessir_engine::constraints::{ANY, TypedAttr};
use tessir_engine::number::Float;
use tessir_engine::text::Namer;
use tessir_engine::{
    Attr, AttrKind, Builder, Context, Outline, Result, Type, TypeKind, Value, define_ops,
};

use tessir_dialect_common::ub;

define_ops! {
    pub(super) const OPS;

    /// An integer, a float, or a vector or tensor of elements.
    pub struct Constant = "arith.constant" {
        inferred_results: { result: ANY },
        attributes: { value: TypedAttr },
        format: "attr-dict $value",
        traits: [Constant, Pure, SameTypes(&["value", "result"])],
        verify_outline: verify,
        result_names: name,
    }
}

/// Each of these makes a constant, and gives its value.
///
/// ```
/// use tessir_dialect_core::arith::{self, Constant};
/// use tessir_engine::{Context, Module, Type};
///
/// let mut cx = Context::new();
/// cx.register(&arith::DIALECT);
/// let mut module = Module::new(&cx);
/// let b = &mut module.builder();
/// let halves = Constant::float(b, Type::vector(b, &[4], Type::F32)?, 0.5);
/// assert_eq!(halves.constant(b).unwrap().display(b).to_string(), "dense<5.000000e-01> : vector<4xf32>");
/// assert_eq!(Constant::index(b, 3).ty(b), Type::INDEX);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
impl Constant {
    /// `value`, sign-extended or truncated to the integer type `ty`, or to each of its elements.
    ///
    /// # Panics
    ///
    /// Unless `ty` is an integer or an index, or a vector or a static tensor of those.
    #[track_caller]
    pub fn int(b: &mut Builder<'_>, ty: Type, value: i64) -> Value {
        let element = ty.element_or_self(b);
        let is_integer = element == Type::INDEX || element.is_integer(b);
        assert!(is_integer, "an integer constant cannot have the type '{}'", ty.display(b));
        Self::splat(b, ty, Attr::int(b, element, value))
    }

    /// `value`, rounded to the float type `ty`, or to each of its elements.
    ///
    /// # Panics
    ///
    /// Unless `ty` is a float, or a vector or a static tensor of floats.
    #[track_caller]
    pub fn float(b: &mut Builder<'_>, ty: Type, value: f64) -> Value {
        let Some(kind) = ty.element_or_self(b).as_float(b) else {
            panic!("a float constant cannot have the type '{}'", ty.display(b))
        };
        Self::splat(b, ty, Attr::float(b, Float::from_f64(kind, value)))
    }

    /// An `index`.
    #[track_caller]
    pub fn index(b: &mut Builder<'_>, value: i64) -> Value {
        Self::build(b, Attr::int(b, Type::INDEX, value)).result(b)
    }

    /// `true` or `false`.
    #[track_caller]
    pub fn bool(b: &mut Builder<'_>, value: bool) -> Value {
        Self::build(b, Attr::bool(value)).result(b)
    }

    #[track_caller]
    fn splat(b: &mut Builder<'_>, ty: Type, scalar: Attr) -> Value {
        let value = if scalar.ty(b) == Some(ty) { scalar } else { Attr::splat(b, ty, scalar) };
        Self::build(b, value).result(b)
    }
}

/// Makes a [`Constant`] or a [`ub::Poison`] for `value`, if one of them can have the type `ty`.
pub fn materialize(builder: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
    if value.ty(builder) == Some(ty) && fault(builder, value).is_none() {
        Some(Constant::build(builder, value).result(builder))
    } else {
        ub::materialize(builder, value, ty)
    }
}

fn verify(op: Outline<'_>) -> Result {
    let fault = op.attr("value").and_then(|value| fault(&op, value));
    fault.map_or(Ok(()), |message| Err(op.error(message)))
}

/// Why `value` cannot be a constant's.
fn fault(cx: &Context, value: Attr) -> Option<&'static str> {
    let is_scalable = |ty: Type| matches!(ty.kind(cx), TypeKind::Vector { scalable, .. } if scalable.contains(&true));
    match *value.kind(cx) {
        AttrKind::Integer(ty, _) => (ty != Type::INDEX && !ty.is_signless_integer(cx))
            .then_some("integer return type must be signless"),
        AttrKind::Float(..)
        | AttrKind::Dense { splat: true, .. }
        | AttrKind::DenseStrings { strings: [_], .. } => None,
        AttrKind::Dense { ty, .. }
        | AttrKind::DenseStrings { ty, .. }
        | AttrKind::Sparse { ty, .. }
        | AttrKind::DenseResource { ty, .. } => is_scalable(ty).then_some(
            "intializing scalable vectors with elements attribute is not supported unless it's a \
             vector splat",
        ),
        _ => Some("value must be an integer, float, or elements attribute"),
    }
}

/// `%true`, `%c4_i32`, `%c4` for an index, and `%cst` for anything else.
fn name(op: Constant, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    let (value, result) = (op.value(ir), op.result(ir));
    match (value.as_bool(), value.as_integer(ir)) {
        (Some(value), _) => namer.name(result, if value { "true" } else { "false" }),
        (_, None) => namer.name(result, "cst"),
        (_, Some(value)) => namer.name_with(result, |name| {
            name.push(b'c');
            value.write_decimal(true, name);
            if result.ty(ir) != Type::INDEX {
                name.extend_from_slice(b"_i");
                name.extend_from_slice(itoa::Buffer::new().format(value.width()).as_bytes());
            }
        }),
    }
}
