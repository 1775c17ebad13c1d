//! Random attributes survive being printed and read again, and damaged text never panics.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tessir_engine::Attr;
use tessir_engine::number::FloatKind;

use crate::context;

fn list(item: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    vec(item, 0..4).prop_map(|items| items.join(", "))
}

fn ty() -> impl Strategy<Value = String> {
    let integer = (select(&["i", "si", "ui"][..]), 0..130).prop_map(|(i, n)| format!("{i}{n}"));
    let float = select(FloatKind::ALL.to_vec()).prop_map(|kind| kind.name().to_owned());
    let scalar = prop_oneof![integer, float];
    let shaped = (select(&["vector", "tensor", "memref"][..]), vec(1..4, 0..3), scalar.clone());
    let shaped = shaped.prop_map(|(name, shape, element)| {
        let shape: String = shape.iter().map(|size| format!("{size}x")).collect();
        format!("{name}<{shape}{element}>")
    });
    prop_oneof![scalar, shaped].prop_recursive(3, 16, 4, |inner| {
        let types = || list(inner.clone());
        prop_oneof![
            types().prop_map(|types| format!("tuple<{types}>")),
            (types(), types()).prop_map(|(inputs, results)| format!("({inputs}) -> ({results})")),
            inner.clone().prop_map(|element| format!("!toy.grid<2x{element}>")),
        ]
    })
}

fn string() -> impl Strategy<Value = String> {
    let escape = |bytes: Vec<u8>| bytes.iter().map(|byte| format!("\\{byte:02x}")).collect();
    vec(any::<u8>(), 1..40).prop_map(escape).prop_map(|text: String| format!("\"{text}\""))
}

fn elements() -> impl Strategy<Value = String> {
    let element = select(&["i24", "ui24", "si19", "complex<i5>", "bf16", "f32", "i96"][..]);
    (element, vec(any::<u8>(), 144), 0..3usize).prop_map(|(element, bytes, rows)| {
        let size = match element {
            "complex<i5>" | "bf16" => 2,
            "f32" => 4,
            "i96" => 12,
            _ => 3,
        };
        let digits: String = bytes[..rows * 3 * size].iter().map(|b| format!("{b:02X}")).collect();
        format!("dense<\"0x{digits}\"> : tensor<{rows}x3x{element}>")
    })
}

fn attr() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        ty(),
        string(),
        elements(),
        any::<i128>().prop_map(|value| format!("{value} : i128")),
        any::<u64>().prop_map(|bits| format!("{bits:#x} : f64")),
        (string(), string()).prop_map(|(root, nested)| format!("@{root}::@{nested}")),
        (string(), any::<u32>(), 0..400).prop_map(|(f, l, c)| format!("loc({f}:{l}:{c})")),
        any::<[i16; 2]>().prop_map(|[a, b]| format!("affine_map<(i)[n] -> (i * {a} - n + {b})>")),
    ];
    leaf.prop_recursive(3, 24, 4, |inner| {
        prop_oneof![
            list(inner.clone()).prop_map(|elements| format!("[{elements}]")),
            (string(), inner).prop_map(|(name, value)| format!("{{{name} = {value}}}")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn printed_text_is_read_as_the_same_attribute(text in attr()) {
        let cx = context();
        let attr = Attr::parse(&cx, &text).unwrap();
        prop_assert_eq!(Attr::parse(&cx, &attr.display(&cx).to_string()), Ok(attr));
    }

    #[test]
    fn damaged_text_does_not_panic(text in attr(), at: Index, byte in 0..128u8) {
        let (cx, at) = (context(), at.index(text.len()));
        let (before, after) = text.split_at(at);
        crate::outcome(&cx, before);
        crate::outcome(&cx, &format!("{before}{}{}", char::from(byte), &after[1..]));
    }
}
