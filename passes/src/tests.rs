//! The general passes on a dialect that they have never heard of, and on modules of many arenas.

use tessir_engine::constraints::*;
use tessir_engine::interfaces::{CallLike, FunctionLike, Inlining, Loop};
use tessir_engine::{
    Attr, Context, Dialect, Effect, EffectList, Folded, Folder, Ir, MemoryEffects, Module, Op,
    OpView, PassContext, PassDef, PassManager, Type, define_ops,
};

static TOY: Dialect = Dialect {
    ops: &[OPS],
    constant: |builder, value, _| {
        let value = value.as_i64(builder)?;
        Some(Number::build(builder, value).result(builder))
    },
    inlining: Some(Inlining::ALWAYS),
    ..Dialect::named("toy")
};

define_ops! {
    const OPS;

    /// A function.
    pub struct Def = "toy.def" {
        attributes: { sym_name: SymbolNameAttr, function_type: FunctionTypeAttr },
        regions: { body: ANY_REGION },
        traits: [Isolated, Function],
        default_dialect: "toy",
        parse: FunctionLike::parse,
        print: FunctionLike::print,
    }

    /// A call.
    pub struct Apply = "toy.apply" {
        operands: { argument: I64 },
        inferred_results: { result: I64 },
        attributes: { callee: FlatSymbolRefAttr },
        format: "$callee $argument attr-dict",
        traits: [],
        interfaces: [CallLike::DIRECT],
    }

    /// A return.
    pub struct Give = "toy.give" {
        operands: { value: I64 },
        format: "$value attr-dict",
        traits: [Pure, ReturnLike],
    }

    /// A constant.
    pub struct Number = "toy.number" {
        inferred_results: { result: I64 },
        attributes: { value: I64Attr },
        format: "$value attr-dict",
        traits: [Constant, Pure],
    }

    /// One more than `value`.
    pub struct Next = "toy.next" {
        operands: { value: I64 },
        inferred_results: { result: I64 },
        format: "$value attr-dict",
        traits: [Pure],
        fold: fold_next,
    }

    /// Reads a cell, and may change anything if it is volatile.
    pub struct Load = "toy.load" {
        operands: { address: I64 },
        inferred_results: { result: I64 },
        options: { volatile: UnitAttr = false },
        format: "(`volatile` $volatile^)? $address attr-dict",
        traits: [],
        interfaces: [MemoryEffects { list: load_effects }],
    }

    /// A loop.
    pub struct Repeat = "toy.repeat" {
        regions: { body: ONE_BLOCK },
        format: "$body attr-dict",
        traits: [SingleBlock, NoTerminator, RecursiveEffects],
        interfaces: [Loop { regions: &[0] }],
    }
}

fn load_effects(op: Op, ir: &Ir) -> EffectList {
    let load = Load::wrap(op);
    let mut effects = EffectList::from_iter([Effect::Read(Some(load.address(ir)))]);
    if load.volatile(ir) {
        effects.push(Effect::Write(None));
    }
    effects
}

fn fold_next(op: Next, ir: &Folder<'_>) -> Option<Folded> {
    Some(Attr::int(ir, Type::I64, ir.constant(op.value(ir))?.as_i64(ir)? + 1).into())
}

static MARK: PassDef = PassDef::new("mark", "Give the op an attribute", |_| {
    Ok(Box::new(|op: Op, ir: &mut Ir, _: &mut PassContext<'_>| {
        ir.set_attr(op, "toy.mark", Attr::UNIT);
        Ok(())
    }))
});

/// The ops in the module that `passes` make of `text`, on one line.
#[track_caller]
fn run(passes: &str, text: &str) -> String {
    let (mut cx, mut registry) = (Context::new(), crate::registry());
    cx.register(&TOY);
    registry.add(&MARK);
    let mut module = Module::parse(&cx, text.as_bytes(), &Default::default()).unwrap();
    let manager = PassManager::parse(&registry, &format!("builtin.module({passes})")).unwrap();
    manager.run(&mut module).unwrap();
    let text = module.to_string();
    let lines: Vec<_> = text.trim().lines().map(str::trim).collect();
    lines[1..lines.len() - 1].join(" ")
}

/// `@main` passes 0 down a chain of private functions, each of which adds 1.
fn chain(length: usize) -> String {
    let link = |n: usize| {
        let call = if n == 1 { "next %x".into() } else { format!("apply @f{} %x", n - 1) };
        format!(
            "toy.def private @f{n}(%x: i64) -> i64 {{\n%y = {call}\n%z = next %y\ngive %z\n}}\n"
        )
    };
    let main =
        format!("toy.def @main() -> i64 {{\n%x = number -1\n%y = apply @f{length} %x\ngive %y\n}}");
    (1..=length).map(link).chain([main]).collect()
}

#[test]
fn a_long_chain_of_calls_is_inlined() {
    assert_eq!(run("inline", &chain(2000)), "toy.def @main() -> i64 { %0 = number 2000 give %0 }");
}

#[test]
fn a_constant_goes_down_a_long_chain_of_calls_and_back() {
    let printed = run("sccp,cse,symbol-dce", &chain(2000));
    assert!(printed.ends_with("%0 = number 2000 %1 = number -1 %2 = apply @f2000 %1 give %0 }"));
    assert_eq!(run("symbol-privatize,symbol-dce", &chain(2000)), "");
}

#[test]
fn a_dialect_without_branches_keeps_a_callee_of_two_blocks() {
    let text = chain(1).replace("give %z", "give %z\n^other:\ngive %x");
    assert!(run("inline{default-pipeline=}", &text).contains("apply @f1"));
}

#[test]
fn the_inliner_runs_passes_of_the_users_own() {
    assert!(run("inline{default-pipeline=mark}", &chain(1)).contains("attributes {toy.mark}"));
}

#[test]
fn invariant_ops_leave_a_loop() {
    let text = "toy.def @f(%x: i64) -> i64 {\nrepeat {\n%y = toy.next %x\n%z = toy.apply @f %y\n}\ngive %x\n}";
    assert!(run("loop-invariant-code-motion", text).contains("%0 = next %arg0 repeat {"));
}

#[test]
fn effects_are_asked_of_each_op() {
    let function = |body| format!("toy.def @f(%arg0: i64) -> i64 {{ {body} }}");
    let plain = function("%a = load %arg0 %b = load %arg0 %c = load %a %d = load %c give %b");
    assert_eq!(run("cse,canonicalize", &plain), function("%0 = load %arg0 give %0"));
    let volatile = function("%0 = load %arg0 %1 = load volatile %0 %2 = load %arg0 give %2");
    assert_eq!(run("cse,canonicalize", &volatile), volatile);

    let nested = function("repeat { %0 = toy.load volatile %arg0 } give %arg0");
    assert_eq!(run("canonicalize", &nested), nested);
    assert_eq!(run("canonicalize", &nested.replace("volatile", "")), function("give %arg0"));

    let mut cx = Context::new();
    cx.register(&TOY);
    let module = Module::parse(&cx, nested.as_bytes(), &Default::default()).unwrap();
    let address = module.all::<Load>()[0].address(&module);
    let effects = module.all::<Repeat>()[0].effect_list(&module);
    assert_eq!(effects[..], [Effect::Read(Some(address)), Effect::Write(None)]);
}

#[test]
fn bad_options_are_refused() {
    for (pass, message) in [
        ("inline{default-pipeline=nothing}", "'nothing' does not refer to a registered pass"),
        ("inline{op-pipelines=cse}", "wrapped with the anchor operation type"),
        ("inline{max-iterations=-1}", "'-1' is not a valid value for the option max-iterations"),
        ("inline{inlining-threshold=half}", "'half' is not a valid value"),
        ("canonicalize{region-simplify=some}", "'some' is not one of disabled, normal"),
        ("canonicalize{top-down=maybe}", "'maybe' is not true or false"),
        ("sccp{fast}", "no such option fast"),
    ] {
        let error = PassManager::parse(&crate::registry(), &format!("any({pass})")).err().unwrap();
        assert!(error.to_string().contains(message), "{error}");
    }
}
