//! The greedy driver.

use tessir_engine::rewrite::{Greedy, GreedyConfig};
use tessir_engine::*;

use crate::toy::{Add, Max, Sub};
use crate::{flat, parse};

/// The body of a function of `%x: i32` and `%c: i1` after `driver`, and whether that converged.
fn rewritten(driver: &mut Greedy, body: &str) -> (String, bool) {
    let mut module = parse(&format!("toy.func @f {{ ^bb0(%x: i32, %c: i1): {body} }}"));
    let root = module.root();
    let converged = driver.run(&mut module, root);
    module.verify().unwrap();
    let text = flat(&module);
    (text[text.find("): ").unwrap() + 3..text.len() - 2].to_string(), converged)
}

#[test]
fn folds_patterns_and_dead_code_go_on_to_the_end() {
    let body = "%a = toy.constant 2 : i32  %b = toy.constant 2 : i32  %z = toy.sub %a, %b : i32
        %s = toy.add %z, %x : i32  %m = toy.max %s, %x : i32  toy.return %m : i32";
    for top_down in [true, false] {
        let driver = &mut Greedy::new(GreedyConfig { top_down, ..Default::default() });
        assert_eq!(rewritten(driver, body), ("toy.return %arg0 : i32".into(), true));
    }
}

#[test]
fn constants_are_gathered_at_the_top() {
    let scope = r#"toy.scope loud { %k = toy.constant 2 : i32  "x.use"(%k) : (i32) -> () }"#;
    let (text, _) = rewritten(&mut Greedy::default(), &format!("{scope} {scope} toy.return"));
    assert!(
        text.starts_with("%k = toy.constant 2 : i32 toy.scope")
            && text.matches("constant").count() == 1
    );
}

#[test]
fn unreachable_blocks_and_values_that_only_circle_are_erased() {
    let body = "toy.fork %c, ^loop(%x : i32), ^exit
        ^loop(%i: i32): %n = toy.add %i, %x : i32  toy.fork %c, ^loop(%n : i32), ^exit
        ^lost: %self = toy.sub %self, %x : i32  toy.return %self : i32
        ^exit: toy.return";
    let (text, _) = rewritten(&mut Greedy::default(), body);
    assert!(!text.contains("i32") && text.matches("toy.").count() == 3, "{text}");
}

#[test]
fn a_pass_can_bring_its_own_patterns() {
    let mut driver = Greedy::default();
    driver.patterns.add(|op: Max, rw| {
        rw.replace(op, &[op.rhs(rw)]);
        Some(())
    });
    let body = "%a = toy.add %x, %x : i32  %m = toy.max %a, %x : i32  toy.return %m : i32";
    assert_eq!(rewritten(&mut driver, body).0, "toy.return %arg0 : i32");
}

/// What `driver` says of a function with one sum.
fn complaint(driver: &mut Greedy) -> String {
    let mut module =
        parse("toy.func @f { ^bb0(%x: i32): %a = toy.add %x, %x : i32  toy.return %a : i32 }");
    let root = module.root();
    driver.try_run(&mut module, root).map_or_else(|it| it.to_string(), |it| it.unwrap().to_string())
}

#[test]
fn patterns_that_grow_the_ir_for_ever_end_and_are_named() {
    let mut driver = Greedy::new(GreedyConfig { max_rounds: None, ..Default::default() });
    driver.patterns.add(|op: Add, rw| {
        let inner = Add::build(rw, op.lhs(rw), op.rhs(rw)).result(rw);
        rw.set_operand(op, 0, inner);
        Some(())
    });
    assert!(
        complaint(&mut driver).ends_with("the folds and patterns of 'toy.add' do not converge")
    );

    let mut driver = Greedy::default();
    driver.patterns.add(|op: Add, rw| {
        let (value, count) = (op.lhs(rw), op.block(rw)?.ops(rw).count());
        let end = rw.state(crate::toy::End::def());
        (0..3 * count).for_each(|_| _ = rw.create(&end));
        rw.set_operand(op, 0, value);
        Some(())
    });
    assert!(
        complaint(&mut driver).ends_with("of 'toy.add' do not converge, and keep growing the IR")
    );
}

#[test]
fn a_pattern_that_applies_in_every_round_is_named() {
    let mut driver = Greedy::default();
    driver.patterns.add(|op: Add, rw| {
        rw.set_location(op, Location::UNKNOWN);
        Some(())
    });
    assert!(complaint(&mut driver).contains("of 'toy.add' still applied in the last round"));
}

#[test]
fn patterns_that_undo_each_other_end_and_are_named() {
    let mut driver = Greedy::new(GreedyConfig { max_rounds: None, ..Default::default() });
    driver.patterns.add(|op: Add, rw| {
        let new = Sub::build(rw, op.lhs(rw), op.rhs(rw));
        rw.replace_with(op, new);
        Some(())
    });
    driver.patterns.add(|op: Sub, rw| {
        let new = Add::build(rw, op.lhs(rw), op.rhs(rw));
        rw.replace_with(op, new);
        Some(())
    });
    assert!(!rewritten(&mut driver, "%a = toy.add %x, %x : i32  toy.return %a : i32").1);
    assert!(complaint(&mut driver).ends_with("of 'toy.add', 'toy.sub' do not converge"));
}

#[test]
fn a_fold_can_be_asked_what_would_be() {
    let module = parse("toy.func @f { ^bb0(%x: i32): %a = toy.add %x, %x : i32  toy.return }");
    let (add, three) = (crate::all::<Add>(&module)[0], Attr::int(&module, Type::I32, 3));
    assert_eq!(Folder::new(&module).fold(add), None);
    assert_eq!(
        Folder::assuming(&module, &|_| Some(three)).fold(add),
        Some(Attr::int(&module, Type::I32, 6).into())
    );
}
