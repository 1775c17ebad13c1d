//! Constants, and the undefined value.

use std::iter::successors;

use hashbrown::HashSet;
use tessir_engine::constraints::AnyAttr;
use tessir_engine::number::Float;
use tessir_engine::text::{Namer, OpParser, OpPrinter};
use tessir_engine::{
    Attr, AttrKind, Builder, Context, Ir, MAX_NESTING, OpState, Outline, Result, Signedness, Type,
    TypeKind, Value, define_ops,
};

use super::fields::{has_no_dictionary, print_colon_type};
use crate::constraints::{COMPOSITE, SPIRV_TYPE};
use crate::opcode;
use crate::types::{
    ArrayType, CompositeType, CooperativeMatrixType, MatrixType, StructType, is_spirv_type,
};

define_ops! {
    pub(super) const OPS;

    /// A constant: `spirv.Constant 1 : i32`. The value of an array is an array attribute or a
    /// dense tensor, and is followed by the array's type.
    pub struct Constant = "spirv.Constant" {
        results: { constant: SPIRV_TYPE },
        attributes: { value: AnyAttr },
        traits: [Constant, Pure],
        parse: parse_constant,
        print_outline: print_constant,
        fits_syntax: has_no_dictionary,
        result_names: name_constant,
        verify_outline: verify_constant,
    }

    /// A composite constant whose elements, at some depth, are all `value`.
    pub struct ConstantCompositeReplicateEXT = "spirv.EXT.ConstantCompositeReplicate" {
        results: { replicated_constant: COMPOSITE },
        attributes: { value: AnyAttr },
        format: "` ` `[` $value `]` `:` type($replicated_constant) attr-dict",
        traits: [Pure],
        opcode: opcode::ConstantCompositeReplicateEXT,
        verify: verify_replicate,
    }

    /// A value of which nothing is known. Each use can see a different one.
    pub struct Undef = "spirv.Undef" {
        results: { value: SPIRV_TYPE },
        format: "attr-dict `:` type($value)",
        traits: [Pure],
        interfaces: [tessir_engine::interfaces::Undefined],
    }
}

impl Constant {
    /// Makes the constant of this type that `value` spells, if it spells one.
    pub fn try_build(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Value> {
        let is_valid = is_spirv_type(ty, b) && check_value(b, value, ty).is_ok();
        is_valid.then(|| Self::build(b, ty, value).constant(b))
    }

    /// Makes `value` as an integer of type `ty`, or as each element of a vector of integers.
    pub fn int(b: &mut Builder<'_>, ty: Type, value: i64) -> Value {
        Self::splat(b, ty, Attr::int(b, ty.element_or_self(b), value))
    }

    /// Makes `value` as a float of type `ty`, or as each element of a vector of floats.
    ///
    /// # Panics
    ///
    /// If `ty` is neither.
    #[track_caller]
    pub fn float(b: &mut Builder<'_>, ty: Type, value: f64) -> Value {
        let kind = ty.element_or_self(b).as_float(b).expect("the type is of floats");
        Self::splat(b, ty, Attr::float(b, Float::from_f64(kind, value)))
    }

    fn splat(b: &mut Builder<'_>, ty: Type, scalar: Attr) -> Value {
        let value = if ty.is_vector(b) { Attr::splat(b, ty, scalar) } else { scalar };
        Self::build(b, ty, value).constant(b)
    }
}

impl ConstantCompositeReplicateEXT {
    /// Makes the constant of type `ty` that is full of `value`, if `ty` has elements of its type.
    pub fn try_build(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<Self> {
        let own = type_of_value(b, value)?;
        let fits = first_elements(b, ty).any(|ty| ty == own);
        fits.then(|| Self::build(b, ty, value))
    }
}

fn parse_constant(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, value) = (p.context(), p.attr()?);
    let own = value.ty(cx).filter(|&ty| ty != Type::NONE && !ty.is_tensor(cx) && p.peek() != b':');
    state.result_types.push(own.map_or_else(|| p.colon_type(), Ok)?);
    state.set_declared_attr(cx, 0, Some(value));
    Ok(())
}

fn value_and_type(op: Outline<'_>) -> (Attr, Type) {
    (op.attr("value").expect("a constant has a value"), op.ty("constant"))
}

fn print_constant(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let (value, ty) = value_and_type(op);
    p.write(" ");
    p.attr(value);
    if value.ty(&op) != Some(ty) {
        print_colon_type(p, ty);
    }
}

/// `%true`, `%cst7_i32`, `%cst_f32`, `%cst_vec_4xf32` or `%cst`.
fn name_constant(op: Constant, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    let (result, value) = (op.constant(ir), op.value(ir));
    if let Some(value) = value.as_bool() {
        return namer.name(result, if value { "true" } else { "false" });
    }
    let ty = result.ty(ir);
    namer.name_with(result, |name| {
        name.extend_from_slice(b"cst");
        match *ty.kind(ir) {
            TypeKind::Integer { signedness, .. } => {
                if let Some(value) = value.as_integer(ir) {
                    value.write_decimal(signedness != Signedness::Unsigned, name);
                }
                name.push(b'_');
                write_scalar(name, ty, ir);
            }
            TypeKind::Float(_) => {
                name.push(b'_');
                write_scalar(name, ty, ir);
            }
            TypeKind::Vector { shape: &[length], element, .. } => {
                name.extend_from_slice(b"_vec_");
                name.extend_from_slice(itoa::Buffer::new().format(length).as_bytes());
                name.push(b'x');
                write_scalar(name, element, ir);
            }
            _ => {}
        }
    });
}

fn write_scalar(name: &mut Vec<u8>, ty: Type, cx: &Context) {
    if ty == Type::I32 || ty == Type::F32 {
        return name.extend_from_slice(if ty == Type::I32 { b"i32" } else { b"f32" });
    }
    name.extend_from_slice(match ty.as_integer(cx) {
        Some((_, Signedness::Signless)) => b"i",
        Some((_, Signedness::Signed)) => b"si",
        Some((_, Signedness::Unsigned)) => b"ui",
        None if ty == Type::BF16 => b"bf",
        None => b"f",
    });
    name.extend_from_slice(itoa::Buffer::new().format(ty.width(cx).unwrap_or_default()).as_bytes());
}

fn verify_constant(op: Outline<'_>) -> Result {
    let (value, ty) = value_and_type(op);
    check_value(&op, value, ty).map_err(|problem| op.error(problem))
}

/// Checks that `value` spells a constant of type `ty`.
fn check_value(cx: &Context, value: Attr, ty: Type) -> Result<(), String> {
    match *value.kind(cx) {
        AttrKind::Integer(own, _) | AttrKind::Float(own, _) if own == ty => Ok(()),
        AttrKind::Array(_) if CooperativeMatrixType::of(cx, ty).is_none() => {
            check_arrays(cx, value, ty)
        }
        _ => check_leaf(cx, value, ty),
    }
}

/// Checks nested array attributes, each with a given type only once.
fn check_arrays(cx: &Context, value: Attr, ty: Type) -> Result<(), String> {
    let (mut pending, mut seen) = (vec![(value, ty)], HashSet::new());
    while let Some((value, ty)) = pending.pop() {
        let Some(elements) = value.as_array(cx) else {
            check_value(cx, value, ty)?;
            continue;
        };
        if !seen.insert((value, ty)) {
            continue;
        }
        let has_list = ArrayType::of(cx, ty).is_some()
            || StructType::of(cx, ty).is_some()
            || MatrixType::of(cx, ty).is_some();
        let composite = CompositeType::of(cx, ty).filter(|_| has_list);
        let composite = composite.ok_or("must have spirv.array result type for array value")?;
        // As in MLIR, an array can have a list of any length. No binary can be made from it.
        if ArrayType::of(cx, ty).is_none() {
            check_count(composite.count().unwrap_or_default(), elements.len() as u64)?;
        }
        let type_at = |index| composite.uniform_element().or(composite.element(index as u64));
        let typed = |(index, &element)| Some((element, type_at(index)?));
        pending.extend(elements.iter().enumerate().rev().filter_map(typed));
    }
    Ok(())
}

fn check_leaf(cx: &Context, value: Attr, ty: Type) -> Result<(), String> {
    let is_splat = || value.as_dense(cx).is_some_and(|dense| dense.is_splat());
    if CooperativeMatrixType::of(cx, ty).is_some() && !is_splat() {
        let expected = "a splat dense attribute for cooperative matrix constant";
        return Err(format!("expected {expected}, but found {}", value.display(cx)));
    }
    match *value.kind(cx) {
        AttrKind::Integer(own, _) | AttrKind::Float(own, _) => {
            let [ty, own] = [ty, own].map(|ty| ty.display(cx));
            Err(format!("result type ('{ty}') does not match value type ('{own}')"))
        }
        AttrKind::Dense { ty: own, .. } | AttrKind::Sparse { ty: own, .. } => {
            if own == ty {
                Ok(())
            } else {
                check_flattened(cx, own, ty)
            }
        }
        _ => Err(format!("cannot have attribute: {}", value.display(cx))),
    }
}

/// Checks that elements of the shaped type `own` are the numbers in the nested array `ty`.
fn check_flattened(cx: &Context, own: Type, ty: Type) -> Result<(), String> {
    let arrays = successors(ArrayType::of(cx, ty), |array| ArrayType::of(cx, array.element()));
    let (count, element) = arrays.fold((1_u64, ty), |(count, _), array| {
        (count.saturating_mul(array.count().into()), array.element())
    });
    if element == ty {
        let [ty, own] = [ty, own].map(|ty| ty.display(cx));
        return Err(format!(
            "result or element type ('{ty}') does not match value type ('{own}'), must be the \
             same or spirv.array"
        ));
    }
    if element.width(cx).is_none() {
        return Err("only support nested array result type".into());
    }
    if element != own.element_or_self(cx) {
        let [element, own] = [element, own.element_or_self(cx)].map(|ty| ty.display(cx));
        return Err(format!(
            "result element type ('{element}') does not match value element type ('{own}')"
        ));
    }
    check_count(count, own.element_count(cx).unwrap_or_default())
}

fn check_count(expected: u64, found: u64) -> Result<(), String> {
    match expected == found {
        true => Ok(()),
        false => Err(format!(
            "result number of elements ({expected}) does not match value number of elements ({found})"
        )),
    }
}

fn verify_replicate(op: ConstantCompositeReplicateEXT, ir: &Ir) -> Result {
    let (own, ty) = (type_of_value(ir, op.value(ir)), op.replicated_constant(ir).ty(ir));
    let own = own.ok_or_else(|| op.bare_error(ir, "unknown value attribute type"))?;
    if first_elements(ir, ty).any(|ty| ty == own) {
        return Ok(());
    }
    let quoted = first_elements(ir, ty).take(16).map(|ty| format!("'{}'", ty.display(ir)));
    let (expected, own) = (quoted.collect::<Vec<_>>().join(" or "), own.display(ir));
    Err(op.bare_error(ir, format!("expected value attribute type {expected}, but got: '{own}'")))
}

/// The type of the first element of `ty`, that of its first element, and so on.
fn first_elements(cx: &Context, ty: Type) -> impl Iterator<Item = Type> {
    let levels = successors(Some(ty), |&ty| CompositeType::of(cx, ty)?.element(0));
    // An identified struct can be its own first member.
    levels.skip(1).take(MAX_NESTING as usize)
}

/// The type of `value`, where an array attribute is an array of what its first element is.
fn type_of_value(cx: &Context, mut value: Attr) -> Option<Type> {
    let mut counts = Vec::new();
    while let Some(elements) = value.as_array(cx) {
        counts.push(elements.len() as u32);
        value = *elements.first()?;
    }
    Some(
        counts
            .into_iter()
            .rfold(value.ty(cx)?, |ty, count| ArrayType::new(cx, ty, count, None).ty()),
    )
}
