//! Conversions in which one type becomes several, on the ops of real dialects.
//!
//! `semantics/splitting.rs` runs such a conversion on generated programs.

use tessir::builtin::UnrealizedConversionCast as Cast;
use tessir::convert::*;
use tessir::dialect::{cf, func};
use tessir::*;

/// `!none` becomes nothing, `!pair` two types, and `!nest` three.
const ALIASES: &str = "!none = tuple<> !pair = tuple<i32, f32> !nest = tuple<!pair, !none, i1>";

fn parse(text: &str) -> Module {
    let mut cx = context();
    cx.options.allow_unregistered_dialects = true;
    cx.options.print_op_on_diagnostic = false;
    let text = format!("{ALIASES}\n{text}");
    Module::parse(&cx, text.as_bytes(), &Default::default()).unwrap_or_else(|it| panic!("{it}"))
}

/// A conversion that flattens tuples, and has no target or patterns yet.
fn flattening() -> Conversion {
    let mut it = Conversion::default();
    it.types.add(|ty, cx, _| match *ty.kind(cx) {
        TypeKind::Tuple(elements) => Some(Converted::Several(elements.into())),
        _ => None,
    });
    it
}

fn retyping_all() -> Conversion {
    let mut it = flattening();
    it.target.others(Legality::IfTypesAreLegal);
    it.patterns.add_general::<Op>(retype);
    it
}

fn retyping_func() -> Conversion {
    let mut it = flattening();
    it.target.dialect(&func::DIALECT, Legality::IfTypesAreLegal);
    it.patterns.add::<func::Func>(retype).add::<func::Call>(retype).add::<func::Return>(retype);
    it
}

/// Adds a pattern for the unregistered ops with this name.
fn on(it: &mut Conversion, name: &'static str, pattern: fn(Op, &mut Converter) -> Outcome) {
    it.patterns.add_general(move |op: Op, rw| match op.name(rw) == name {
        true => pattern(op, rw),
        false => Err("it is another op".into()),
    });
}

fn make(b: &mut Builder, name: &str, operands: &[Value], types: &[Type]) -> Values {
    let mut state = OpState::named(b, name, b.location);
    (state.operands, state.result_types) = (operands.into(), types.into());
    b.create(&state).results(b).to_vec()
}

fn convert(mut it: Conversion, text: &str) -> Result<Module> {
    let mut module = parse(text);
    let root = module.root();
    it.partial(&mut module, root)?;
    module.verify().map(|()| module)
}

#[track_caller]
fn check(it: Conversion, text: &str, expected: &str) {
    let module = convert(it, text).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(module.to_string(), parse(expected).to_string());
}

/// The message of the failure, and then its notes.
#[track_caller]
fn failure(it: Conversion, text: &str) -> Vec<String> {
    let error = convert(it, text).expect_err("the conversion fails");
    let first = &error.diagnostics()[0];
    [first].into_iter().chain(&first.notes).map(|it| it.message.clone()).collect()
}

#[test]
fn parts_are_converted_in_turn_and_must_end_up_legal() {
    let (cx, mut types) = (context(), flattening().types);
    let ty = |text| Type::parse(&cx, text).unwrap();
    let several = |types: &[Type]| Converted::Several(types.into());
    types.add(move |ty, _, _| match ty {
        Type::INDEX => Some(Converted::To(Type::I32)),
        Type::I8 => Some(several(&[Type::I8, Type::I1])),
        Type::F16 => Some(Converted::To(Type::BF16)),
        Type::BF16 => Some(several(&[Type::F16, Type::F16])),
        _ => None,
    });
    let convert = |text| types.convert(&cx, ty(text));
    assert_eq!(convert("tuple<tuple<index, tuple<>>, i1>"), several(&[Type::I32, Type::I1]));
    assert_eq!(convert("tuple<tuple<f32>>"), Converted::To(Type::F32));
    assert_eq!(convert("tuple<tuple<>>"), Converted::Nothing);
    let reason = |text| types.convert_one(&cx, ty(text)).unwrap_err().message(&cx);
    assert!(reason("tuple<i1, i1>").ends_with("it becomes several types"));
    assert!(reason("i8").ends_with("it is defined by itself"));
    assert!(reason("bf16").ends_with("a part of it becomes a type that is not legal either"));
}

#[test]
fn functions_calls_and_returns_keep_their_attributes() {
    let text = r#"
        func.func private @g(!none {x.a}, !pair {x.b}, i8) -> (!none {x.c}, !pair {x.d})
        func.func @f(%n: !none, %p: !pair {x.e}, %i: i8 {x.f}) -> (!pair, i8 {x.g}) {
          %r:2 = call @g(%n, %p, %i) {arg_attrs = [{x.a}, {x.b}, {}], res_attrs = [{x.c}, {x.d}]}
            : (!none, !pair, i8) -> (!none, !pair)
          return %r#1, %i : !pair, i8
        }"#;
    let expected = r#"
        func.func private @g(i32 {x.b}, f32 {x.b}, i8) -> (i32 {x.d}, f32 {x.d})
        func.func @f(%a: i32 {x.e}, %b: f32 {x.e}, %i: i8 {x.f}) -> (i32, f32, i8 {x.g}) {
          %r:2 = call @g(%a, %b, %i) {arg_attrs = [{x.b}, {x.b}, {}], res_attrs = [{x.d}, {x.d}]}
            : (i32, f32, i8) -> (i32, f32)
          return %r#0, %r#1, %i : i32, f32, i8
        }"#;
    check(retyping_all(), text, expected);
}

#[test]
fn each_part_of_an_argument_has_its_location() {
    let text = r#"func.func @f(%a: !pair loc("a"), %b: !none, %c: !nest loc("c")) { return }"#;
    let module = convert(retyping_all(), text).unwrap();
    let entry = module.body().first_op(&module).unwrap().region(&module, 0).entry(&module).unwrap();
    let names = entry.arguments(&module).map(|it| match it.location(&module).kind(&module) {
        LocationKind::Name { name, .. } => name.as_text(&module).unwrap(),
        other => panic!("{other:?}"),
    });
    assert_eq!(names.collect::<String>(), "aaccc");
}

#[test]
fn branches_and_switches_get_new_segment_sizes() {
    // `^use` comes before the block that defines `%q`.
    let text = r#"func.func @f(%c: i1, %k: i8, %p: !pair, %n: !none) -> !pair {
          cf.cond_br %c, ^a(%n, %p : !none, !pair), ^b(%p, %k : !pair, i8)
        ^use:
          return %q : !pair
        ^a(%m: !none, %s: !pair):
          cf.switch %k : i8, [default: ^b(%s, %k : !pair, i8), 1: ^c(%m : !none),
            2: ^a(%m, %p : !none, !pair), 3: ^b(%p, %k : !pair, i8)]
        ^b(%t: !pair, %j: i8):
          %q = call @f(%c, %j, %t, %n) : (i1, i8, !pair, !none) -> !pair
          cf.br ^use
        ^c(%o: !none):
          cf.br ^a(%o, %p : !none, !pair)
        }"#;
    let expected = r#"func.func @f(%c: i1, %k: i8, %p0: i32, %p1: f32) -> (i32, f32) {
          cf.cond_br %c, ^a(%p0, %p1 : i32, f32), ^b(%p0, %p1, %k : i32, f32, i8)
        ^use:
          return %q#0, %q#1 : i32, f32
        ^a(%s0: i32, %s1: f32):
          cf.switch %k : i8, [default: ^b(%s0, %s1, %k : i32, f32, i8), 1: ^c,
            2: ^a(%p0, %p1 : i32, f32), 3: ^b(%p0, %p1, %k : i32, f32, i8)]
        ^b(%t0: i32, %t1: f32, %j: i8):
          %q:2 = call @f(%c, %j, %t0, %t1) : (i1, i8, i32, f32) -> (i32, f32)
          cf.br ^use
        ^c:
          cf.br ^a(%p0, %p1 : i32, f32)
        }"#;
    check(retyping_all(), text, expected);
}

#[test]
fn structured_control_flow_carries_parts() {
    let text = r#"func.func @f(%c: i1, %n: index, %p: !pair, %e: !none) -> !pair {
          %a:2 = scf.for %i = %n to %n step %n iter_args(%z = %e, %x = %p) -> (!none, !pair) {
            %y = scf.if %c -> !pair { scf.yield %x : !pair } else { scf.yield %p : !pair }
            scf.yield %z, %y : !none, !pair
          }
          %b:2 = scf.while (%x = %a#1) : (!pair) -> (index, !pair) {
            scf.condition(%c) %n, %x : index, !pair
          } do {
          ^bb0(%i: index, %y: !pair):
            scf.yield %y : !pair
          }
          return %b#1 : !pair
        }"#;
    let expected = r#"func.func @f(%c: i1, %n: index, %p0: i32, %p1: f32) -> (i32, f32) {
          %a:2 = scf.for %i = %n to %n step %n iter_args(%x0 = %p0, %x1 = %p1) -> (i32, f32) {
            %y:2 = scf.if %c -> (i32, f32) { scf.yield %x0, %x1 : i32, f32 }
              else { scf.yield %p0, %p1 : i32, f32 }
            scf.yield %y#0, %y#1 : i32, f32
          }
          %b:3 = scf.while (%x0 = %a#0, %x1 = %a#1) : (i32, f32) -> (index, i32, f32) {
            scf.condition(%c) %n, %x0, %x1 : index, i32, f32
          } do {
          ^bb0(%i: index, %y0: i32, %y1: f32):
            scf.yield %y0, %y1 : i32, f32
          }
          return %b#1, %b#2 : i32, f32
        }"#;
    check(retyping_all(), text, expected);
}

#[test]
fn a_memref_becomes_a_buffer_an_offset_sizes_and_strides() {
    let mut it = Conversion::default();
    it.types.add(|ty, cx, _| {
        let rank = ty.shape(cx).filter(|shape| ty.is_memref(cx) && !shape.is_empty())?.len();
        let buffer = Type::memref(cx, &[], ty.element_or_self(cx), None, None).ok()?;
        let numbers = std::iter::repeat_n(Type::INDEX, 1 + 2 * rank);
        Some(Converted::Several([buffer].into_iter().chain(numbers).collect()))
    });
    it.target.others(Legality::IfTypesAreLegal);
    on(&mut it, "x.columns", |op, rw| {
        let parts = rw.converted_parts(op.operand(rw, 0))?;
        rw.replace(op, &[parts[3]]);
        Ok(())
    });
    it.patterns.add_general::<Op>(retype);
    let text = r#"func.func @f(%m: memref<?x?xf32>) -> index {
          %n = "x.columns"(%m) : (memref<?x?xf32>) -> index
          return %n : index
        }"#;
    let expected = "func.func @f(%b: memref<f32>, %o: index, %rows: index, %columns: index,
        %s0: index, %s1: index) -> index { return %columns : index }";
    check(it, text, expected);
}

#[test]
fn a_single_operand_or_result_cannot_become_several() {
    let text = r#"func.func @f(%c: i1, %p: !pair) { %r = arith.select %c, %p, %p : !pair return }"#;
    assert_eq!(failure(retyping_all(), text)[1], "a result that must be one value becomes several");
    let mut it = retyping_all();
    it.types.add(|ty, _, _| (ty == Type::I1).then(|| Converted::Several([Type::I8; 4].into())));
    let text = r#"func.func @f(%c: i1) { cf.assert %c, "" return }"#;
    assert_eq!(failure(it, text)[1], "an operand that must be one value becomes several");
}

const BETWEEN_OTHERS: &str = r#"func.func @f(%p: !pair, %n: !none) -> (!nest, !nest) {
      %r = "x.old"(%p, %p, %n) : (!pair, !pair, !none) -> !nest
      return %r, %r : !nest, !nest
    }"#;

#[test]
fn casts_stay_only_at_the_border_and_are_shared() {
    let expected = r#"func.func @f(%a: i32, %b: f32) -> (i32, f32, i1, i32, f32, i1) {
          %n = builtin.unrealized_conversion_cast to !none
          %p = builtin.unrealized_conversion_cast %a, %b : i32, f32 to !pair
          %r = "x.old"(%p, %p, %n) : (!pair, !pair, !none) -> !nest
          %s:3 = builtin.unrealized_conversion_cast %r : !nest to i32, f32, i1
          return %s#0, %s#1, %s#2, %s#0, %s#1, %s#2 : i32, f32, i1, i32, f32, i1
        }"#;
    check(retyping_func(), BETWEEN_OTHERS, expected);

    let mut it = retyping_func();
    it.target.op::<Cast>(Legality::Illegal);
    let message = "failed to legalize unresolved materialization from ('i32', 'f32') to \
                   ('tuple<i32, f32>') that remained live after conversion";
    assert_eq!(failure(it, BETWEEN_OTHERS), [message, "'x.old' still uses it"]);
}

#[test]
fn materializations_join_and_split() {
    let mut it = retyping_func();
    it.types.add_source_materialization(|b, parts, ty| Some(make(b, "x.join", parts, &[ty])[0]));
    it.types.add_parts_materialization(|b, whole, types| Some(make(b, "x.split", &[whole], types)));
    it.types.add_parts_materialization(|_, _, _| None);
    let expected = r#"func.func @f(%a: i32, %b: f32) -> (i32, f32, i1, i32, f32, i1) {
          %n = "x.join"() : () -> !none
          %p = "x.join"(%a, %b) : (i32, f32) -> !pair
          %r = "x.old"(%p, %p, %n) : (!pair, !pair, !none) -> !nest
          %s:3 = "x.split"(%r) : (!nest) -> (i32, f32, i1)
          return %s#0, %s#1, %s#2, %s#0, %s#1, %s#2 : i32, f32, i1, i32, f32, i1
        }"#;
    check(it, BETWEEN_OTHERS, expected);
}

#[test]
fn a_value_that_is_split_and_joined_again_is_itself() {
    let mut it = flattening();
    on(&mut it, "x.copy", |op, rw| {
        let parts = rw.converted_parts(op.operand(rw, 0))?;
        rw.replace_with_parts(op, &[parts]);
        Ok(())
    });
    let text = r#"%a = "x.a"() : () -> !nest
        %b = "x.copy"(%a) : (!nest) -> !nest
        "x.b"(%b) : (!nest) -> ()"#;
    check(it, text, r#"%a = "x.a"() : () -> !nest  "x.b"(%a) : (!nest) -> ()"#);
}

#[test]
fn parts_can_be_defined_after_the_op_that_they_replace() {
    let mut it = flattening();
    on(&mut it, "x.pair", |op, rw| {
        let block = op.block(rw).ok_or("it is in no block")?;
        let (rest, location) = (rw.split_block(InsertPoint::After(op)), rw.location);
        let second = rw.add_argument(rest, Type::F32, location);
        let passed = make(rw, "x.second", &[], &[Type::F32]);
        cf::Br::build(&mut rw.at(InsertPoint::End(block)), &passed, rest);
        let first = make(&mut rw.at(InsertPoint::Start(rest)), "x.first", &[], &[Type::I32])[0];
        rw.replace_with_parts(op, &[[first, second]]);
        Ok(())
    });
    let text = r#"func.func @f() -> !pair { %p = "x.pair"() : () -> !pair return %p : !pair }"#;
    let expected = r#"func.func @f() -> !pair {
          %0 = "x.second"() : () -> f32
          cf.br ^rest(%0 : f32)
        ^rest(%b: f32):
          %a = "x.first"() : () -> i32
          %p = builtin.unrealized_conversion_cast %a, %b : i32, f32 to !pair
          return %p : !pair
        }"#;
    check(it, text, expected);
}

#[test]
fn a_pattern_that_gives_up_leaves_no_parts_behind() {
    let mut it = flattening();
    on(&mut it, "x.old", |op, rw| {
        let (parts, ty) = (rw.converted_operands(op)?, op.result(rw, 0).ty(rw));
        let new = make(rw, "x.new", &parts, &[ty, ty]);
        let parts = rw.converted_all(&new)?;
        make(rw, "x.user", &parts, &[]);
        rw.replace_with_parts(op, &[&parts[..3]]);
        Err("taken back".into())
    });
    check(it, BETWEEN_OTHERS, BETWEEN_OTHERS);
}

#[test]
fn a_block_of_very_many_arguments_is_split() {
    let arguments: Vec<_> = (0..20_000).map(|n| format!("%a{n}: !nest")).collect();
    let text = format!("func.func @f({}) -> !nest {{ return %a7 : !nest }}", arguments.join(", "));
    let printed = convert(retyping_all(), &text).unwrap().to_string();
    assert!(
        printed.contains("%arg59999: i1)") && printed.contains("return %arg21, %arg22, %arg23")
    );
}
