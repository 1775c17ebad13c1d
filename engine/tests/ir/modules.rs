//! Copying, showing and going through a module.

use proptest::prelude::*;
use tessir_engine::*;

use crate::toy::{Add, Constant, Func};
use crate::{large_text, parse, seeded, try_parse};

const SUM: &str =
    "toy.func @f { %a = toy.constant 1 : i32  %b = toy.add %a, %a : i32  toy.return %b : i32 }";

#[test]
fn a_clone_changes_apart_from_its_original() {
    for functions in [1, 2000] {
        let mut module = parse(&large_text(functions));
        let (text, mut copy) = (module.to_string(), module.clone());
        for constant in module.all::<Constant>() {
            constant.set_value(&mut module, Attr::TRUE);
        }
        assert_eq!(copy.to_string(), text);
        let first = module.all::<Func>()[0];
        copy.set_attr(first, "marked", Attr::UNIT);
        assert!(copy.to_string().contains("marked") && !module.to_string().contains("marked"));
    }
}

#[test]
fn a_clone_has_the_resources() {
    let text = r#"module attributes {a.b = dense_resource<k> : tensor<1xi8>} {}
        {-# dialect_resources: { builtin: { k: "0x0100000007" } } #-}"#;
    assert!(parse(text).clone().to_string().contains("0x0100000007"));
}

#[test]
fn debug_shows_the_text() {
    let module = try_parse(SUM);
    assert_eq!(format!("{module:?}"), format!("Ok({})", module.unwrap()));
}

#[test]
fn any_op_can_be_displayed() {
    let mut module = parse(SUM);
    let add = module.all::<Add>()[0];
    assert_eq!(add.display(&module).to_string(), "%0 = toy.add %k, %k : i32");
    assert_eq!(format!("{}\n", module.root().display(&module)), module.to_string());
    module.set_operands(add, &[]);
    assert_eq!(
        add.display(&module).to_string(),
        r#"%1 = "toy.add"() <{speed = #toy.speed<slow>}> : () -> i32"#
    );

    let mut module = parse(SUM);
    let add = module.all::<Add>()[0];
    module.detach_op(add);
    let text = add.display(&module).to_string();
    assert!(text.contains("toy.add") && text.ends_with("i32"), "{text}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn lists_go_both_ways(count in 0..6_usize, backs: [bool; 8]) {
        let blocks: String = (0..count).map(|n| format!("^b{n}: toy.return ")).collect();
        let module = parse(&format!("{} toy.func @g {{ {blocks} }}", large_text(count)));
        let body = module.all::<Func>()[count].body(&module);
        check_both_ways(module.body().ops(&module), &backs);
        check_both_ways(body.blocks(&module), &backs);
        check_both_ways(body.ops(&module), &backs);
    }
}

fn check_both_ways<E: Entity>(
    mut list: impl DoubleEndedIterator<Item = E> + Clone,
    backs: &[bool],
) {
    let mut expected = list.clone().collect::<Vec<_>>().into_iter();
    for &is_back in backs {
        match is_back {
            true => assert_eq!(list.next_back(), expected.next_back()),
            false => assert_eq!(list.next(), expected.next()),
        }
    }
}
