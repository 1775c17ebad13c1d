//! Handles that are stale or foreign are caught.

use tessir_engine::*;

use crate::toy::{Add, Constant};
use crate::{all, context, parse};

const SUM: &str =
    "toy.func @f { %a = toy.constant 1 : i32  %b = toy.add %a, %a : i32  toy.return }";

#[test]
#[should_panic(expected = "this op was erased")]
fn an_erased_op_is_caught_after_its_slot_is_reused() {
    let mut module = parse(SUM);
    let (constant, add) = (all::<Constant>(&module)[0], all::<Add>(&module)[0]);
    let value = constant.result(&module);
    module.erase_op(add);
    Add::build(&mut Builder::new(&mut module, InsertPoint::After(*constant)), value, value);
    add.lhs(&module);
}

#[test]
#[should_panic(expected = "this value was erased")]
fn an_erased_ops_result_is_caught() {
    let mut module = parse(SUM);
    let add = all::<Add>(&module)[0];
    let result = add.result(&module);
    module.erase_op(add);
    result.ty(&module);
}

#[test]
#[should_panic(expected = "belongs to another module")]
fn an_op_of_an_identical_module_is_caught() {
    let (first, second) = (parse(SUM), parse(SUM));
    all::<Add>(&first)[0].name(&second);
}

#[test]
#[should_panic(expected = "belongs to another module")]
fn an_operand_from_another_module_is_caught() {
    let (first, mut second) = (parse(SUM), parse(SUM));
    let (foreign, add) = (all::<Constant>(&first)[0].result(&first), all::<Add>(&second)[0]);
    second.set_operand(add, 0, foreign);
}

#[test]
#[should_panic(expected = "an erased value is still used")]
fn erasing_a_used_op_is_caught() {
    let mut module = parse(SUM);
    let constant = all::<Constant>(&module)[0];
    module.erase_op(constant);
}

#[test]
#[should_panic(expected = "this type belongs to another context")]
fn a_type_of_another_context_is_caught() {
    let (first, second) = (context(), context());
    Type::integer(&second, 7);
    Type::integer(&first, 7).kind(&second);
}

#[test]
#[should_panic(expected = "this attribute belongs to another context")]
fn an_attribute_of_another_context_is_caught_when_nested() {
    let (first, second) = (context(), context());
    Attr::array(&second, &[Attr::string(&first, "stray")]);
}

#[test]
fn no_handle_of_a_slot_ever_becomes_valid_again() {
    let mut module = Module::new(&context());
    let mut builder = module.builder();
    let first = Constant::build(&mut builder, Attr::TRUE);
    builder.erase(first);
    // More rounds than a slot has generations.
    for _ in 0..(1 << 18) + 2 {
        let later = Constant::build(&mut builder, Attr::TRUE);
        assert!(!builder.contains(*first));
        builder.erase(later);
    }
}

#[test]
fn a_component_is_not_seen_by_the_next_owner_of_its_slot() {
    let mut module = Module::new(&context());
    let (mut builder, mut notes) = (module.builder(), Components::<Op, &str>::new());
    let old = *Constant::build(&mut builder, Attr::TRUE);
    notes.insert(old, "old");
    builder.erase(old);
    let new = *Constant::build(&mut builder, Attr::TRUE);
    assert_eq!(notes.get(new), None);
    assert_eq!(notes.insert(new, "new"), None);
    assert_eq!((notes.get(old), notes.get(new)), (None, Some(&"new")));
}

#[test]
fn threads_intern_the_same_handles() {
    let cx = context();
    let intern = || (0..2000).map(|n| Attr::string(&cx, n.to_string())).collect::<Vec<_>>();
    let lists = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(intern)).map(|it| it.join().unwrap())
    });
    assert!(lists.iter().all(|list| *list == lists[0]));
    assert_eq!(lists[0][1234].as_bytes(&cx), Some(&b"1234"[..]));
}
