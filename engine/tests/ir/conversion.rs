//! Dialect conversion. Here `index` becomes `i64`, `none` becomes nothing and `f80` has no conversion.

use tessir_engine::builtin::{ModuleOp, UnrealizedConversionCast as Cast};
use tessir_engine::convert::*;
use tessir_engine::*;

use crate::toy::{self, Add, Constant, Func, Max, Pack, Sub};
use crate::{all, flat, large_text, on_threads, parse};

fn conversion() -> Conversion {
    let mut it = Conversion::default();
    it.types.add(|ty, cx, _| match ty.display(cx).to_string().as_str() {
        "index" => Some(Converted::To(Type::I64)),
        "none" => Some(Converted::Nothing),
        "f80" => Some(Converted::Refused("it is too wide".into())),
        _ => None,
    });
    it
}

/// Converts every type, and no op.
fn retyping() -> Conversion {
    let mut it = conversion();
    it.target.others(Legality::IfTypesAreLegal);
    it.patterns.add_general::<Op>(retype);
    it
}

/// Converts the types of `toy.pack` alone.
fn retyping_packs() -> Conversion {
    let mut it = conversion();
    it.target.op::<Pack>(Legality::IfTypesAreLegal);
    it.patterns.add::<Pack>(retype);
    it
}

type Mode = fn(&mut Conversion, &mut Ir, Op) -> Result;

fn run(conversion: &mut Conversion, mode: Mode, text: &str) -> Result<Module> {
    let mut module = parse(text);
    let root = module.root();
    mode(conversion, &mut module, root).map(|()| module)
}

/// Checks that `text` becomes `expected`. Both are parsed, and so verified.
#[track_caller]
fn check(conversion: &mut Conversion, mode: Mode, text: &str, expected: &str) {
    let module = run(conversion, mode, text).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(flat(&module), flat(&parse(expected)));
}

/// The message of the failure, and then its notes.
#[track_caller]
fn failure(conversion: &mut Conversion, mode: Mode, text: &str) -> Vec<String> {
    let error = run(conversion, mode, text).expect_err("the conversion fails");
    let first = &error.diagnostics()[0];
    [first].into_iter().chain(&first.notes).map(|it| it.message.clone()).collect()
}

fn function(body: &str) -> String {
    format!("toy.func @f {{ ^bb0(%x: i32): {body} toy.return %r : i32 }}")
}

fn max_to_sub(op: Max, rw: &mut Converter) -> Outcome {
    let (lhs, rhs) = (rw.converted(op.lhs(rw))?, rw.converted(op.rhs(rw))?);
    let new = Sub::build(rw, lhs, rhs);
    rw.replace_with(op, new);
    Ok(())
}

fn sub_to_add(op: Sub, rw: &mut Converter) -> Outcome {
    let operands = rw.converted_operands(op)?;
    let new = Add::build(rw, operands[0], operands[1]);
    rw.replace_with(op, new);
    Ok(())
}

fn without_max_and_sub() -> Conversion {
    let mut it = conversion();
    it.target.op::<Max>(Legality::Illegal).op::<Sub>(Legality::Illegal);
    it.target.dialect(&toy::DIALECT, Legality::Legal).op::<ModuleOp>(Legality::Legal);
    it.patterns.add(max_to_sub);
    it
}

#[test]
fn new_ops_are_legalized_in_turn() {
    let mut it = without_max_and_sub();
    it.patterns.add(|_: Sub, _| Err("not this one".into())).add(sub_to_add);
    let [text, expected] =
        ["max", "add"].map(|name| function(&format!("%r = toy.{name} %x, %x : i32")));
    check(&mut it, Conversion::full, &text, &expected);
}

#[test]
fn a_failure_gives_each_reason() {
    let (mut it, text) = (without_max_and_sub(), function("%r = toy.max %x, %x : i32"));
    let [of_max, message] = ["max", "sub"].map(|name| {
        format!("failed to legalize operation 'toy.{name}' that was explicitly marked illegal")
    });
    let (of_max, message) = (of_max.as_str(), message.as_str());
    assert_eq!(failure(&mut it, Conversion::partial, &text), [of_max, "it would become 'toy.sub'"]);
    let sub = function("%r = toy.sub %x, %x : i32");
    assert_eq!(failure(&mut it, Conversion::partial, &sub), [message, "no pattern converts it"]);
    it.patterns.add_general(|_: toy::Binary, _| Err("second".into()));
    it.patterns.add(|_: Sub, _| Err("first".into()));
    assert_eq!(failure(&mut it, Conversion::partial, &text), [message, "first", "second"]);
}

#[test]
fn a_failure_names_the_type() {
    let text = "toy.typed_func private @f(f80)";
    let note = "type 'f80' has no conversion: it is too wide";
    let mut it = retyping();
    assert_eq!(failure(&mut it, Conversion::partial, text)[1..], [note]);
    it.patterns = Default::default();
    assert_eq!(failure(&mut it, Conversion::partial, text)[1..], ["no pattern converts it", note]);
}

#[test]
fn only_a_partial_conversion_leaves_unknown_ops() {
    let (mut it, text) = (without_max_and_sub(), r#""x.y"() : () -> ()"#);
    check(&mut it, Conversion::partial, text, text);
    assert_eq!(failure(&mut it, Conversion::full, text)[0], "failed to legalize operation 'x.y'");
}

#[test]
fn legality_can_depend_on_the_op() {
    let mut it = conversion();
    it.target.op::<Sub>(Legality::when(|op, ir, _| op.operand(ir, 0) == op.operand(ir, 1)));
    it.patterns.add(sub_to_add);
    let [text, expected] = ["sub", "add"]
        .map(|name| function(&format!("%a = toy.sub %x, %x : i32 %r = toy.{name} %a, %x : i32")));
    check(&mut it, Conversion::partial, &text, &expected);
}

#[test]
fn circles_end() {
    let (mut it, text) = (without_max_and_sub(), function("%r = toy.max %x, %x : i32"));
    let note = "the patterns that lead to it go in circles";
    it.patterns.add(|op: Sub, rw| {
        let x = op.lhs(rw);
        let (_, new) = (Max::build(rw, x, x), Max::build(rw, x, x));
        rw.replace_with(op, new);
        Ok(())
    });
    assert_eq!(failure(&mut it, Conversion::partial, &text)[1], note);
    it.patterns = Default::default();
    it.patterns.add(|_: Max, _| Ok(()));
    assert_eq!(failure(&mut it, Conversion::partial, &text)[1], note);
}

#[test]
fn a_pattern_may_ask_for_values_and_give_up_but_not_change_anything() {
    let text = r#"%0 = "x.a"() : () -> index  toy.pack %0 : (index) -> ()"#;
    let mut it = conversion();
    it.patterns.add(|op: Pack, rw| rw.converted(op.head(rw)).and(Err("no".into())));
    check(&mut it, Conversion::partial, text, text);
    it.patterns.add(|_: Pack, rw| {
        toy::End::build(rw);
        Err("taken back".into())
    });
    check(&mut it, Conversion::partial, text, text);
    it.patterns.add(|op: Pack, rw| {
        rw.set_attr(op, "mark", tessir_engine::Attr::bool(true));
        Err("too late".into())
    });
    let message = "a pattern for 'toy.pack' changed the IR and then gave up";
    assert_eq!(failure(&mut it, Conversion::partial, text), [message, "too late"]);
}

#[test]
fn the_newest_rule_comes_first_and_can_convert_parts() {
    let (cx, mut types) = (Context::new(), conversion().types);
    assert_eq!(types.convert_one(&cx, Type::INDEX), Ok(Type::I64));
    types.add(|ty, _, _| (ty == Type::INDEX).then_some(Converted::To(Type::I32)));
    types.add(|ty, cx, types| {
        let arguments = types.convert_all(cx, ty.as_function(cx)?.0.iter().copied());
        Some(arguments.map(|it| Type::function(cx, &it, &[])).into())
    });
    types.add(|ty, cx, types| (ty == Type::I1).then(|| types.convert(cx, ty)));
    let ty = |text| Type::parse(&cx, text).unwrap();
    assert_eq!(types.convert_one(&cx, ty("(index, none) -> ()")), Ok(ty("(i32) -> ()")));
    let reason = |text| types.convert_one(&cx, ty(text)).unwrap_err().message(&cx);
    assert_eq!(reason("(f80) -> ()"), "type 'f80' has no conversion: it is too wide");
    assert_eq!(reason("none"), "type 'none' has no conversion: its values are dropped");
    assert_eq!(reason("i1"), "type 'i1' has no conversion: it is defined by itself");
}

#[test]
fn signatures_blocks_and_branches_are_converted() {
    // `^use` comes before the block that defines `%p`.
    let text = r#"toy.typed_func @f(%n: none {x.a}, %i: index {x.b}, %c: i1) -> (none, index {x.c}) {
          toy.fork %c, ^def(%n, %i : none, index), ^def(%n, %i : none, index)
        ^use:
          "x.return"(%p#0, %p#1) : (none, index) -> ()
        ^def(%m: none, %j: index):
          %p:2 = toy.pack %j | %m : (index, none) -> (none, index)
          toy.fork %c, ^use, ^use
        }"#;
    let expected = r#"toy.typed_func @f(%i: i64 {x.b}, %c: i1) -> (i64 {x.c}) {
          toy.fork %c, ^def(%i : i64), ^def(%i : i64)
        ^use:
          "x.return"(%p) : (i64) -> ()
        ^def(%j: i64):
          %p = toy.pack %j : (i64) -> i64
          toy.fork %c, ^use, ^use
        }"#;
    check(&mut retyping(), Conversion::full, text, expected);
}

#[test]
fn retyping_keeps_what_an_op_must_have() {
    let text = r#"%0 = "x.a"() : () -> none  toy.pack %0 : (none) -> ()"#;
    let notes = failure(&mut retyping_packs(), Conversion::partial, text);
    assert_eq!(notes[1], "an operand that it must have becomes nothing");
    let notes = failure(&mut retyping(), Conversion::partial, r#"%0 = toy.constant "a" : none"#);
    assert_eq!(notes[1], "a result that it must have becomes nothing");
}

const BETWEEN_OTHERS: &str = r#"%a = "x.a"() : () -> index
    %b = toy.pack %a : (index) -> index
    %c = toy.pack %b | %a : (index, index) -> index
    "x.b"(%c) : (index) -> ()"#;

#[test]
fn casts_stay_only_at_the_border() {
    let expected = r#"%a = "x.a"() : () -> index
        %new = builtin.unrealized_conversion_cast %a : index to i64
        %b = toy.pack %new : (i64) -> i64
        %c = toy.pack %b | %new : (i64, i64) -> i64
        %old = builtin.unrealized_conversion_cast %c : i64 to index
        "x.b"(%old) : (index) -> ()"#;
    check(&mut retyping_packs(), Conversion::partial, BETWEEN_OTHERS, expected);
}

#[test]
fn materializations_replace_casts() {
    let make = |name: &'static str| {
        move |builder: &mut Builder, inputs: &[Value], ty| {
            let mut state = OpState::named(builder, name, builder.location);
            (state.operands, state.result_types) = (inputs.into(), [ty][..].into());
            Some(builder.create(&state).result(builder, 0))
        }
    };
    let mut it = retyping_packs();
    it.types.add_source_materialization(make("x.old")).add_target_materialization(make("x.new"));
    it.types.add_source_materialization(|_, _, _| None);
    let expected = r#"%a = "x.a"() : () -> index
        %new = "x.new"(%a) : (index) -> i64
        %b = toy.pack %new : (i64) -> i64
        %c = toy.pack %b | %new : (i64, i64) -> i64
        %old = "x.old"(%c) : (i64) -> index
        "x.b"(%old) : (index) -> ()"#;
    check(&mut it, Conversion::partial, BETWEEN_OTHERS, expected);
}

#[test]
fn a_cast_that_the_target_refuses_is_an_error() {
    let mut it = retyping_packs();
    it.target.op::<Cast>(Legality::Illegal);
    let message = "failed to legalize unresolved materialization from ('index') to ('i64') that \
                   remained live after conversion";
    let found = failure(&mut it, Conversion::partial, BETWEEN_OTHERS);
    assert_eq!(found, [message, "'toy.pack' still uses it"]);
}

#[test]
fn an_op_can_be_erased_before_its_users() {
    let mut it = conversion();
    it.patterns.add_general(|op: toy::Binary, rw| {
        rw.erase(op);
        Ok(())
    });
    let constant = "%k = toy.constant 1 : i32";
    let text = format!("{constant} %a = toy.add %k, %k : i32 %b = toy.add %a, %a : i32");
    check(&mut it, Conversion::partial, &text, constant);
}

#[test]
fn a_body_that_moves_to_a_new_function_is_converted_there() {
    let mut it = retyping();
    it.patterns.add(|op: Func, rw| {
        rw.convert_region(op.body(rw))?;
        let new = rw.rebuild(*op, &[]);
        rw.replace_with(op, new);
        Ok(())
    });
    let text = "toy.func @f { ^bb0(%x: index): %y = toy.pack %x : (index) -> index \
                toy.return %y : index }";
    check(&mut it, Conversion::full, text, &text.replace("index", "i64"));
}

struct Widen(Conversion);

impl Pass for Widen {
    fn run(&mut self, op: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        self.0.skip_isolated = cx.skips_isolated();
        self.0.full(ir, op)
    }
}

static WIDEN: PassDef = PassDef {
    is_divisible: true,
    ..PassDef::new("widen", "Turn i32 into i64", |_| {
        let mut it = retyping();
        it.types.add(|ty, _, _| (ty == Type::I32).then_some(Converted::To(Type::I64)));
        it.patterns.add(|op: Constant, rw| {
            let value = op.value(rw).as_i64(rw).ok_or("it is not an integer")?;
            let value = Attr::int(rw, rw.converted_type(op.result(rw))?, value);
            let new = Constant::build(rw, value);
            rw.replace_with(op, new);
            Ok(())
        });
        Ok(Box::new(Widen(it)))
    })
};

#[test]
fn a_pass_converts_functions_in_parallel() {
    let (text, passes) = (large_text(1500), [&WIDEN].into_iter().collect());
    let expected = parse(&text.replace("i32", "i64")).to_string();
    for pipeline in ["builtin.module(widen)", "builtin.module(toy.func(widen))"] {
        on_threads(4, || {
            let mut module = parse(&text);
            PassManager::parse(&passes, pipeline).unwrap().run(&mut module).unwrap();
            assert!(all::<Cast>(&module).is_empty());
            assert!(module.to_string() == expected);
        });
    }
}
