//! What a context has read, verified and printed before changes nothing about the next text.

use tessir_engine::text::PrintOptions;
use tessir_engine::{Context, Module};

use crate::{context, dialect};

/// A text with so many ops that have the attribute `value` that the caches learn them.
fn repeating(value: &str) -> String {
    format!("\"any.op\"() {{value = {value}}} : () -> ()\n").repeat(100)
}

fn printed(cx: &Context, text: &str, options: &PrintOptions) -> Result<String, String> {
    let module = Module::parse(cx, text.as_bytes(), &Default::default());
    let mut out = Vec::new();
    module.map_err(|error| error.to_string())?.write(&mut out, options).unwrap();
    Ok(String::from_utf8(out).unwrap())
}

#[test]
fn each_text_has_its_own_aliases_and_resources() {
    let blob =
        |bytes| format!("{{-# dialect_resources: {{builtin: {{w: \"0x01000000{bytes}\"}}}} #-}}");
    let texts = [
        format!("#a = 1 : i8\n{}", repeating("#a")),
        format!("#a = 2 : i8\n{}", repeating("#a")),
        repeating("#a"),
        repeating("dense_resource<w> : tensor<1xi8>") + &blob("01"),
        repeating("dense_resource<w> : tensor<1xi8>") + &blob("02"),
        repeating("affine_map<(d0) -> (d0)>"),
        repeating("affine_map<(d0) -> (0)>") + &repeating("affine_map<(d0) -> (d0)>"),
        repeating("distinct[0]<1>"),
        repeating("distinct[0]<2>") + &repeating("distinct[1]<1>"),
        repeating("distinct[0]<1>") + &repeating("distinct[1]<1>"),
    ];
    let (cx, options) = (context(), PrintOptions::default());
    for text in &texts {
        assert_eq!(printed(&cx, text, &options), printed(&context(), text, &options));
    }
}

#[test]
fn options_take_effect_at_once() {
    let (mut cx, text) = (context(), repeating("dense<[1, 2, 3]> : tensor<3xi8>"));
    for elide_elements_above in [None, Some(1), None] {
        let options = PrintOptions { elide_elements_above, ..PrintOptions::default() };
        assert_eq!(printed(&cx, &text, &options), printed(&context(), &text, &options));
    }
    cx.options.allow_unregistered_dialects = false;
    assert!(printed(&cx, &text, &PrintOptions::default()).is_err());
}

#[test]
fn a_new_dialect_takes_effect_at_once() {
    let (mut cx, text) = (Context::new(), repeating("1").replace("any.op", "toy.op"));
    cx.options.allow_unregistered_dialects = true;
    let module = Module::parse(&cx, text.as_bytes(), &Default::default()).unwrap();
    module.verify().unwrap();
    cx.register(&dialect::TOY);
    assert!(printed(&cx, &text, &PrintOptions::default()).is_err());
}
