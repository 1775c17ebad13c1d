//! The order of the verifier's steps, and the rules that hold for every op.

use tessir_engine::constraints::*;
use tessir_engine::*;

use crate::error_in;

static DIALECT: Dialect = Dialect { ops: &[OPS], ..Dialect::named("order") };

define_ops! {
    const OPS;

    /// Fails each step that its attributes name.
    pub struct Probe = "order.probe" {
        options: { level: I32Attr },
        regions: { body: ANY_REGION },
        traits: [
            RegionCheck(|op, ir| fail_if_asked(op, ir, "region_trait")),
            Check(|op, ir| fail_if_asked(op, ir, "trait")),
            NoTerminator,
            NoRegionArguments,
        ],
        verify_regions: |op: Op, ir| fail_if_asked(op, ir, "own_region"),
        verify: |op: Op, ir| fail_if_asked(op, ir, "own"),
    }
}

fn fail_if_asked(op: Op, ir: &Ir, step: &str) -> Result {
    op.attr(ir, step).map_or(Ok(()), |_| Err(op.error(ir, format_args!("fails `{step}`"))))
}

/// With a fault for every step from some step on, that step's is the one reported.
#[test]
fn the_six_steps_run_in_order() {
    // Each fault is a label for the region, an attribute, or an op in the region.
    let faults = [
        (("^bb0(%x: i32):", "", ""), "region should have no arguments"),
        (("", "level = false,", ""), "attribute 'level' failed to satisfy constraint"),
        (("", "trait,", ""), "fails `trait`"),
        (("", "own,", ""), "fails `own`"),
        (("", "", r#""order.probe"() : () -> ()"#), "requires one region"),
        (("", "region_trait,", ""), "fails `region_trait`"),
        (("", "own_region,", ""), "fails `own_region`"),
    ];
    let mut cx = Context::new();
    cx.register(&DIALECT);
    for first in 0..=faults.len() {
        let (label, attrs, body): (String, String, String) =
            faults[first..].iter().map(|it| it.0).collect();
        let text =
            format!(r#""order.probe"() ({{ {label} {body} }}) {{ {attrs} last }} : () -> ()"#);
        let found = Module::parse(&cx, text.as_bytes(), &Default::default()).err();
        match (found.map(|error| error.diagnostics()[0].message.clone()), faults.get(first)) {
            (Some(found), Some((_, expected))) => {
                assert!(found.contains(expected), "{text}: {found}")
            }
            (found, expected) => {
                assert!(found.is_none() && expected.is_none(), "{text}: {found:?}")
            }
        }
    }
}

#[test]
fn each_rule_has_its_error() {
    let add = r#""toy.add""#;
    for (body, error) in [
        (format!("{add}(%x) : (i32) -> i32"), "expected 2 operands, but found 1"),
        (format!("{add}(%x, %x) : (i32, i32) -> ()"), "requires one result"),
        (format!("{add}(%x, %x) ({{}}) : (i32, i32) -> i32"), "requires zero regions"),
        (format!("{add}(%x, %x) : (i32, i32) -> f32"), "result #0 must be integer, but got 'f32'"),
        (
            format!("{add}(%x, %c) : (i32, i1) -> i32"),
            "requires the same type for all operands and results",
        ),
        (r#""toy.constant"() : () -> i32"#.into(), "requires attribute 'value'"),
        (
            r#""toy.constant"() <{value = true}> : () -> i32"#.into(),
            "all of {value, result} have same type",
        ),
        (
            r#""toy.scope"() ({}) : () -> ()"#.into(),
            "region #0 ('body') failed to verify constraint",
        ),
        (
            r#""toy.scope"() ({ "x.y"() : () -> () }) : () -> ()"#.into(),
            "expects regions to end with 'toy.end'",
        ),
        (r#""toy.fork"(%c)[^b] : (i1) -> () ^b:"#.into(), "requires 2 successors but found 1"),
        (
            r#""toy.fork"(%c)[^b, ^b] : (i1) -> () ^b:"#.into(),
            "does not match with the total size (0)",
        ),
        ("toy.fork %c, ^b(%x : i32), ^b ^b:".into(), "branch has 1 operands for successor #0"),
        ("toy.scope loud { toy.return }".into(), "expects parent op 'toy.func'"),
        ("toy.return".into(), "must be the last operation in the parent block"),
        ("toy.func @g {}".into(), "symbol's parent must have the SymbolTable trait"),
        ("toy.call @f::@g".into(), "calls nothing"),
        (r#""toy.unknown"() : () -> ()"#.into(), "does not allow unknown operations"),
        ("%a = toy.add %a, %x : i32".into(), "operand #0 does not dominate this use"),
        (
            r#"builtin.module { "x.y"(%x) : (i32) -> () }"#.into(),
            "using value defined outside the region",
        ),
    ] {
        let found =
            error_in(&format!("toy.func @f {{ ^bb0(%x: i32, %c: i1): {body} toy.return }}"));
        assert!(found.contains(error), "{body}: {found}");
    }
}

#[test]
fn an_op_like_many_valid_ones_is_still_checked() {
    let valid = "%v = toy.add %x, %x : i32 toy.return ^b:";
    let valid: String = (0..50)
        .map(|n| valid.replace("%v", &format!("%v{n}")).replace("^b", &format!("^b{n}")))
        .collect();
    let text = format!("toy.func @f {{ ^e(%x: i32): {valid} toy.return toy.return }}");
    assert!(error_in(&text).contains("must be the last operation"));
}

#[test]
fn every_invalid_function_is_reported_once() {
    let found = error_in(
        "toy.func @a { toy.end toy.end toy.end }\ntoy.func @b {}\ntoy.func @c { toy.call @b }",
    );
    let lines: Vec<_> = found.lines().map(|line| line.split(':').nth(1).unwrap()).collect();
    assert_eq!(lines, ["1", "3"], "{found}");
}

#[test]
fn symbols_have_distinct_names() {
    assert_eq!(
        error_in("toy.func @a {}\ntoy.func @a {}"),
        "<input>:2:1: error: redefinition of symbol named 'a'\n<input>:1:1: note: see existing symbol definition here"
    );
}
