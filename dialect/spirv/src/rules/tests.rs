//! Holds the folds against Rust's own arithmetic, on every pair of 8-bit integers.

use tessir_engine::{Attr, Context, Folded, Folder, Module, Type};

/// The result of an op, or `None` where SPIR-V leaves it undefined.
type Reference = fn(i8, i8) -> Option<i8>;

const OPS: &[(&str, Reference)] = &[
    ("IAdd", |a, b| Some(a.wrapping_add(b))),
    ("ISub", |a, b| Some(a.wrapping_sub(b))),
    ("IMul", |a, b| Some(a.wrapping_mul(b))),
    ("SDiv", i8::checked_div),
    ("SRem", i8::checked_rem),
    ("SMod", |a, b| a.checked_rem(b).map(|r| if r != 0 && (r < 0) != (b < 0) { r + b } else { r })),
    ("UDiv", |a, b| Some((a as u8).checked_div(b as u8)? as i8)),
    ("UMod", |a, b| Some((a as u8).checked_rem(b as u8)? as i8)),
    ("BitwiseAnd", |a, b| Some(a & b)),
    ("BitwiseOr", |a, b| Some(a | b)),
    ("BitwiseXor", |a, b| Some(a ^ b)),
    ("ShiftLeftLogical", |a, b| a.checked_shl(b as u32)),
    ("ShiftRightArithmetic", |a, b| a.checked_shr(b as u32)),
    ("ShiftRightLogical", |a, b| Some((a as u8).checked_shr(b as u32)? as i8)),
];

#[test]
fn folds_agree_with_rust_on_all_bytes() {
    let mut cx = Context::new();
    cx.register(&crate::DIALECT);
    let bytes: Vec<_> =
        (i8::MIN..=i8::MAX).map(|it| (it, Attr::int(&cx, Type::I8, it.into()))).collect();
    for (name, reference) in OPS {
        let text = format!(
            "%x = spirv.Undef : i8 %y = spirv.Undef : i8 %z = \"spirv.{name}\"(%x, %y) : (i8, i8) -> i8"
        );
        let ir = &Module::parse(&cx, text.as_bytes(), &Default::default()).unwrap();
        let op = ir.body().last_op(ir).unwrap();
        let x = op.operand(ir, 0);
        for (&(a, a_attr), &(b, b_attr)) in
            bytes.iter().flat_map(|a| bytes.iter().map(move |b| (a, b)))
        {
            let constant = |value| Some(if value == x { a_attr } else { b_attr });
            let folded = Folder::assuming(ir, &constant).fold(op).and_then(|folded| match folded {
                Folded::Value(value) => constant(value),
                Folded::Constant(attr) => Some(attr),
                Folded::Each(_) => None,
            });
            let actual = folded.and_then(|attr| attr.as_i64(ir));
            assert_eq!(actual, reference(a, b).map(i64::from), "{name} of {a} and {b}");
        }
    }
}
