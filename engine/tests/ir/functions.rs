//! Changing the signature of a function-like op.

use tessir_engine::interfaces::FunctionLike;
use tessir_engine::*;

use crate::{all, flat, parse};

const TEXT: &str =
    "toy.typed_func @f(%a: i32 {x.a}, %b: f32) -> i32 { \"x.end\"(%a) : (i32) -> () }";

#[test]
fn attributes_follow_their_arguments() {
    let mut module = parse(TEXT);
    let function = all::<FunctionLike>(&module)[0];
    let first = function.insert_argument(&mut module, 0, Type::I1, Location::UNKNOWN);
    assert_eq!(first, function.body(&module).arguments(&module).next());
    assert_eq!(function.argument_attr(&module, 1, "x.a"), Some(Attr::UNIT));
    function.erase_arguments(&mut module, |position| position == 2);
    module.verify().unwrap();
    assert_eq!(
        flat(&module),
        "toy.typed_func @f(%arg0: i1, %arg1: i32 {x.a}) -> i32 { \"x.end\"(%arg1) : (i32) -> () }"
    );
}

#[test]
fn a_list_of_empty_dictionaries_is_not_stored() {
    let mut module = parse(TEXT);
    let function = all::<FunctionLike>(&module)[0];
    function.set_argument_attr(&mut module, 0, "x.a", None);
    function.set_result_attr(&mut module, 0, "x.b", Some(Attr::TRUE));
    assert_eq!(function.attr(&module, "arg_attrs"), None);
    assert_eq!(function.result_attr(&module, 0, "x.b"), Some(Attr::TRUE));

    let arguments = function.argument_types(&module).to_vec();
    function.set_signature(&mut module, &arguments, &[]);
    assert_eq!(function.attr(&module, "res_attrs"), None);
}
