//! Each element of the format language, read and written.

use tessir_engine::text::PrintOptions;
use tessir_engine::{OpKind, constraints, define_ops};

use crate::{error_in, parse, toy};

fn in_function(ops: &str) -> String {
    format!(
        "module {{\n  toy.func @f {{\n  ^bb0(%arg0: i32, %arg1: i1):\n    {ops}\n    toy.return\n  }}\n}}\n"
    )
}

#[test]
fn each_form_survives_both_spellings() {
    for ops in [
        "%0 = toy.add %arg0, %arg0 : i32",
        "%0 = toy.sub %arg0, %arg0 go<fast> {x.note} : i32",
        "%k = toy.constant 1 : i32\n    %k_0 = toy.constant {z = 1 : i8} true",
        "toy.scope quiet {\n    }",
        "toy.scope loud [1, 2] {\n      toy.end {x.note}\n    } {x.tag}",
        "%0:2 = toy.pack %arg0 |%arg1|%arg0 : (i32, i1, i32) -> (i8, i8)\n    toy.pack %0#1 |%0#0 : (i8, i8) -> ()",
    ] {
        let text = in_function(ops);
        let module = parse(&text);
        assert_eq!(module.to_string(), text);
        let generic =
            module.root().to_text(&module, &PrintOptions { generic: true, ..Default::default() });
        assert_eq!(parse(str::from_utf8(&generic).unwrap()).to_string(), text);
    }
}

#[test]
fn a_default_is_left_out_of_the_custom_form_only() {
    let module = parse(&in_function("%0 = toy.add %arg0, %arg0 go<slow> : i32"));
    assert!(module.to_string().contains("toy.add %arg0, %arg0 : i32"));
    let generic =
        module.root().to_text(&module, &PrintOptions { generic: true, ..Default::default() });
    assert!(String::from_utf8(generic).unwrap().contains("<{speed = #toy.speed<slow>}>"));
}

#[test]
fn wrong_syntax_is_located() {
    for (ops, error) in [
        ("%0 = toy.add %arg0 %arg0 : i32", "4:23: error: expected ','"),
        ("toy.scope {}", "4:15: error: custom op 'toy.scope' expected 'loud'"),
        (
            "toy.pack %arg0 : i32",
            "4:22: error: custom op 'toy.pack' invalid kind of type specified",
        ),
        ("toy.pack %arg0 |%arg0 : (i32) -> ()", "got 1 operands and 0 types"),
        (
            "%a, %b = toy.constant true",
            "4:5: error: operation defines 1 results but was provided 2 to bind",
        ),
        ("toy.nothing", "4:5: error: custom op 'toy.nothing' is unknown"),
    ] {
        let found = error_in(&in_function(ops));
        assert!(found.contains(error), "{ops}: {found}");
    }
}

#[test]
fn invalid_ir_is_printed_in_the_generic_form() {
    let mut module = parse(&in_function("%0 = toy.add %arg0, %arg0 : i32"));
    let add = crate::all::<toy::Add>(&module)[0];
    module.set_operands(add, &[]);
    assert!(module.to_string().contains(r#""toy.add"()"#));
}

#[test]
fn a_format_that_cannot_give_every_type_is_refused() {
    use constraints::ANY;
    define_ops! {
        const OPS;
        /// Never says what type its operand has.
        pub struct Vague = "toy.vague" { operands: { input: ANY }, format: "$input attr-dict", traits: [] }
    }
    assert_eq!(OPS, [Vague::def()]);
    let error = Vague::def().check().unwrap_err().to_string();
    assert_eq!(error, "`toy.vague` has a format that omits the type of `input`");
}
