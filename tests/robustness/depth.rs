//! Deep nesting needs no large stack.

use tessir::{InsertPoint, MAX_NESTING, Mapping, Module, Place};

use crate::exercise::{parse, run};

const GENERAL_PASSES: [&str; 10] = [
    "sccp",
    "loop-invariant-code-motion",
    "cse",
    "canonicalize",
    "inline",
    "reconcile-unrealized-casts",
    "strip-debuginfo",
    "symbol-privatize",
    "convert-scf-to-cf",
    "symbol-dce",
];

/// What comes before the nesting, opens a level, is innermost, closes a level, and comes after.
type Nesting = [&'static str; 5];

fn nest([before, open, inner, close, after]: Nesting, depth: usize) -> String {
    [before, &open.repeat(depth), inner, &close.repeat(depth), after].concat()
}

/// Each pass gets a clone of its own, so that none flattens the IR for the next.
fn survives(nesting: Nesting) {
    let work = move || {
        let deep = parse(nest(nesting, 1000).as_bytes()).unwrap();
        for pass in GENERAL_PASSES {
            let mut module = Module::new(&deep);
            for op in deep.body().ops(&deep) {
                let end = InsertPoint::End(module.body());
                module.import_op(&deep, op, end, &mut Mapping::default());
            }
            module.verify().unwrap();
            run(&mut module, &[pass]).unwrap_or_else(|error| panic!("{pass}: {error}"));
        }
        parse(deep.to_string().as_bytes()).unwrap();

        parse(nest(nesting, MAX_NESTING as usize - 8).as_bytes()).unwrap();
        let error = parse(nest(nesting, 200_000).as_bytes()).expect_err("it is too deep");
        let first = &error.diagnostics()[0];
        assert!(matches!(first.place, Place::File { .. }) && first.message.contains("deeper than"));
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn conditionals() {
    let before = "func.func private @g()  func.func private @f(%c: i1) {";
    let after = "return }  func.func @caller(%c: i1) { call @f(%c) : (i1) -> ()  return }";
    survives([before, "scf.if %c {\n", "func.call @g() : () -> ()", "}\n", after]);
}

#[test]
fn modules() {
    survives(["", "module {\n", "func.func private @f()", "}\n", ""]);
}

#[test]
fn types() {
    survives(["func.func private @f(", "tuple<", "i32", ">", ")"]);
}

#[test]
fn attributes() {
    survives(["func.func private @f() attributes {x.a = ", "[", "@f", "]", "}"]);
}

#[test]
fn affine_expressions() {
    let before = "func.func private @f() attributes {x.a = affine_map<(d0)[s0] -> (";
    survives([before, "(", "d0", " mod s0)", ")>}"]);
}

#[test]
fn a_function_too_deep_to_be_read_ahead_is_read_in_its_turn() {
    let function = |n: usize| {
        let nesting = ["(%c: i1) {\n", "scf.if %c {\n", "", "}\n", "return\n}\n"];
        format!("func.func @f{n}{}", nest(nesting, if n % 50 == 7 { 70 } else { 20 }))
    };
    let text = String::from_iter((0..600).map(function));
    let in_parallel = Module::parse(&tessir::context(), text.as_bytes(), &Default::default());
    assert!(in_parallel.unwrap().to_string() == parse(text.as_bytes()).unwrap().to_string());
}

#[test]
fn aliases_are_no_way_around_the_limit() {
    let chain = |first: &str, next: fn(usize) -> String| {
        let text = first.to_owned() + &(1..5000).map(next).collect::<String>();
        parse(text.as_bytes()).map(drop).map_err(|error| error.to_string())
    };
    let types = chain("!a0 = i1\n", |n| format!("!a{n} = tuple<!a{}>\n", n - 1));
    let message = "<input>:4097:1: error: type alias is nested deeper than 4096 levels";
    assert_eq!(types, Err(message.into()));
    let body = |n| format!("!a{n} = !spirv.struct<a{n}, (!a{})>\n", n - 1);
    assert!(chain("!a0 = i32\n", body).unwrap_err().ends_with("nested deeper than 4096 levels"));
    let call = |n| format!("#a{n} = loc(callsite(#a0 at #a{}))\n", n - 1);
    assert_eq!(chain("#a0 = loc(\"f\":1:1)\n", call), Ok(()));
}
