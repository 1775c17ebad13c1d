//! Sweeping a context.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tessir_engine::rewrite::Greedy;
use tessir_engine::text::PrintOptions;
use tessir_engine::*;

use crate::toy::Constant;
use crate::{all, context, large_text, on_threads};

fn parse_in(cx: &Context, text: &str) -> Module {
    Module::parse(cx, text.as_bytes(), &Default::default()).unwrap()
}

fn with_locations(module: &Module) -> String {
    let mut text = Vec::new();
    module.write(&mut text, &PrintOptions { debug_info: true, ..Default::default() }).unwrap();
    String::from_utf8(text).unwrap()
}

fn number(cx: &Context, value: i64) -> Attr {
    Attr::int(cx, Type::I64, value)
}

#[test]
fn memory_stays_flat_over_rounds_of_parse_fold_drop_and_sweep() {
    let (mut cx, mut driver) = (context(), Greedy::default());
    let mut resident = parse_in(&cx, &large_text(3));
    let resident_text = resident.to_string();
    let mut first = None;
    for round in 10_000..20_000 {
        let text = format!(
            "toy.func @f{round} {{ %a = toy.constant {round} : i32  %b = toy.add %a, %a : i32
             \"x.use\"(%b) {{t = vector<{round}xf32>}} : (i32) -> ()  toy.return }}"
        );
        let mut module = parse_in(&cx, &text);
        let root = module.root();
        driver.run(&mut module, root);
        assert!(module.to_string().contains(&format!("constant {} : i32", 2 * round)));
        drop(module);

        let full = cx.footprint();
        cx.sweep([&mut resident]);
        let swept = cx.footprint();
        let first = first.get_or_insert(swept);
        assert_eq!((swept.types, swept.attrs), (first.types, first.attrs));
        assert!(full.attrs > swept.attrs && full.types > swept.types);
        assert!(full.bytes < first.bytes + 8192, "{full:?} after {first:?}");
    }
    assert_eq!(resident.to_string(), resident_text);
}

#[test]
fn memory_stays_flat_when_modules_outlive_sweeps() {
    let (mut cx, mut recent) = (context(), std::collections::VecDeque::new());
    let mut sizes = Vec::new();
    for round in 1000..2000 {
        recent.push_back(parse_in(
            &cx,
            &format!("module @m{round} attributes {{x.n = {round}}} {{}}"),
        ));
        recent.drain(..recent.len().saturating_sub(20));
        cx.sweep(&mut recent);
        sizes.push(cx.footprint().bytes);
    }
    let (early, late) = (sizes[..200].iter().max().unwrap(), sizes[800..].iter().max().unwrap());
    assert!(*late < early + early / 10, "{early} bytes, then {late}");
}

#[test]
fn all_that_a_module_holds_is_kept() {
    let text = r#""x.op"() <{p = distinct[0]<"d">}> ({
      ^bb0(%a: memref<2xf32, strided<[3]>, "space"> loc("argument"("in.c":3:4))):
        %r:2 = "x.two"() : () -> (tensor<2xi7, "encoding">, tuple<i9>) loc("wide.c":1:1000)
        "x.end"() : () -> () loc(fused<"why">["a.c":1:2, callsite("b" at "c.c":5:6)])
    }) {a = [dense<["s", "t"]> : tensor<2x!x.s>, @a::@b], r = dense_resource<k> : tensor<1xi8>} : () -> ()
    {-# dialect_resources: { builtin: { k: "0x0100000007" } } #-}"#;
    let mut cx = context();
    let mut modules = on_threads(2, || [parse_in(&cx, text), parse_in(&cx, &large_text(600))]);
    let before = modules.each_ref().map(with_locations);
    for round in 0..2 {
        (0..100).for_each(|value| _ = number(&cx, 100 * round + value));
        cx.sweep(&mut modules);
    }
    assert_eq!(modules.each_ref().map(with_locations), before);
    modules.iter().for_each(|module| module.verify().unwrap());
}

#[test]
fn a_detached_op_keeps_its_attributes_and_an_erased_one_does_not() {
    let mut cx = context();
    let text = "toy.func @f { toy.constant 5 : i32  toy.constant 6 : i32  toy.return }";
    let mut module = parse_in(&cx, text);
    let constants = all::<Constant>(&module);
    let [five, six] = [0, 1].map(|at| constants[at].declared_attr(&module, 0).unwrap());
    module.detach_op(constants[0]);
    module.erase_op(constants[1]);
    cx.sweep([&mut module]);
    assert_eq!(five.as_i64(&cx), Some(5));
    assert!(is_caught(&cx, six));
}

#[test]
fn kept_handles_stay_unique_and_keep_the_bodies_of_types() {
    let mut cx = context();
    let (named, kept) = (Type::tuple(&cx, &[Type::I8]), number(&cx, 1));
    let body = Type::tuple(&cx, &[named, Type::F32]);
    assert!(named.set_body(&cx, body));
    cx.sweep_keeping([], [named.into(), kept.into()]);
    assert_eq!(number(&cx, 1), kept);
    assert_eq!(named.body(&cx), Some(Type::tuple(&cx, &[named, Type::F32])));
}

fn is_caught(cx: &Context, attr: Attr) -> bool {
    catch_unwind(AssertUnwindSafe(|| _ = attr.kind(cx))).is_err()
}

#[test]
#[should_panic(expected = "this attribute belongs to another context, or was swept")]
fn a_swept_attribute_is_caught_after_its_slot_is_reused() {
    let mut cx = context();
    let swept = number(&cx, 1);
    cx.sweep([]);
    number(&cx, 1);
    swept.kind(&cx);
}

#[test]
#[should_panic(expected = "this type belongs to another context, or was swept")]
fn a_swept_type_is_caught() {
    let mut cx = context();
    let swept = Type::tuple(&cx, &[]);
    cx.sweep([]);
    swept.kind(&cx);
}

/// However old a handle is when it is swept, the next sweeps do not bring it back.
#[test]
fn a_swept_handle_is_not_given_out_again_soon() {
    for age in 0..70 {
        let mut cx = context();
        let handle = number(&cx, -1);
        (0..age).for_each(|_| cx.sweep_keeping([], [handle.into()]));
        for _ in 0..4 {
            cx.sweep([]);
            assert_ne!(number(&cx, -2), handle);
        }
    }
}

#[test]
fn threads_fill_the_gaps_that_a_sweep_leaves() {
    let mut cx = context();
    let numbers: Vec<_> = (0..2000).map(|value| number(&cx, value)).collect();
    cx.sweep_keeping([], numbers.iter().step_by(10).map(|&kept| kept.into()));
    let intern_all = |_| (0..3000).map(|value| number(&cx, value)).collect::<Vec<_>>();
    let lists = on_threads(4, || cx.par_map(vec![(); 4], intern_all));
    assert!(lists.iter().all(|list| *list == lists[0]));
    assert!(lists[0].iter().map(|attr| attr.as_i64(&cx).unwrap()).eq(0..3000));
    assert!(lists[0].iter().zip(&numbers).step_by(10).all(|(new, old)| new == old));
}

#[test]
fn a_module_that_is_left_out_goes_on_in_another_context() {
    let mut cx = context();
    let mut left_out = parse_in(&cx, "module @left {}");
    cx.sweep([]);
    cx.sweep([&mut left_out]);
    assert!(left_out.to_string().contains("@left") && !left_out.shares_storage_with(&cx));
    assert!(is_caught(&cx, number(&left_out, 7)));
}
