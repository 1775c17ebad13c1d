//! Tests of the tool, and of the tutorial.

const BRIGHTEN: &str = include_str!("brighten.mlir");

/// What the tool prints, or else its errors.
fn run(flags: &str, input: &str) -> Result<String, String> {
    let output = crate::tool().capture(flags.split_whitespace(), input.as_bytes());
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.success { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// A function of `%x` that returns `%r`. Each line of `body` lacks its type.
fn function(body: &[&str]) -> String {
    let body: String = body.iter().map(|line| format!("{line} : !calc.num\n")).collect();
    format!("func.func @f(%x: !calc.num) -> !calc.num {{\n{body}return %r : !calc.num\n}}")
}

#[track_caller]
fn check(flags: &str, body: &[&str], expected: &[&str]) {
    assert_eq!(run(flags, &function(body)).unwrap(), run("", &function(expected)).unwrap());
}

#[test]
fn text_makes_a_round_trip() {
    let printed = run("", BRIGHTEN).unwrap();
    assert_eq!(run("", &run("--mlir-print-op-generic", &printed).unwrap()).unwrap(), printed);
}

#[test]
fn bad_input_is_refused() {
    let empty = function(&["%r = calc.clamp %x to <1, 0>"]);
    assert!(run("", &empty).unwrap_err().contains("the range is empty"));
    assert!(run("", "%0 = calc.constant 1 : i64").unwrap_err().contains("must be a number"));
}

#[test]
fn constants_fold() {
    let body = [
        "%a = calc.constant 7",
        "%b = calc.add %a, %a",
        "%c = calc.clamp %b to <-6, 6>",
        "%r = calc.mul %c, %a",
    ];
    check("--canonicalize", &body, &["%r = calc.constant 42"]);
}

#[test]
fn identities_apply() {
    let body = [
        "%zero = calc.constant 0",
        "%one = calc.constant 1",
        "%two = calc.constant 2",
        "%a = calc.add %zero, %x",
        "%b = calc.mul %a, %one",
        "%r = calc.pow %b, %two",
    ];
    check("--canonicalize", &body, &["%r = calc.mul %x, %x"]);
}

#[test]
fn only_idle_clamps_are_dropped() {
    let [clamp, constant] = ["%a = calc.clamp %x to <0, 9>", "%k = calc.constant 1"];
    let idle = [clamp, constant, "%b = calc.add %a, %k", "%r = calc.clamp %b to <1, 10>"];
    check("--calc-drop-clamps", &idle, &[clamp, constant, "%r = calc.add %a, %k"]);
    let needed = [clamp, constant, idle[2], "%r = calc.clamp %b to <1, 9>"];
    check("--calc-drop-clamps", &needed, &needed);
    let wraps = [constant, "%b = calc.add %x, %k", idle[3]];
    check("--calc-drop-clamps", &wraps, &wraps);
}

#[test]
fn lowered_code_computes_the_same() {
    let main = "func.func @main() -> !calc.num {
      %one = calc.constant 1 : !calc.num
      %x = calc.constant 300 : !calc.num
      %y = call @brighten(%x, %one) : (!calc.num, !calc.num) -> !calc.num
      %z = calc.mul %y, %x : !calc.num
      return %z : !calc.num
    }";
    let lowered = run("--calc-lower --inline --canonicalize", &[BRIGHTEN, main].concat()).unwrap();
    assert!(lowered.contains("arith.constant 153000 : i64"), "{lowered}");
    assert!(!lowered.contains("calc.") && !lowered.contains("cast"), "{lowered}");
}

#[test]
fn the_tutorial_quotes_the_example() {
    let sources = [
        include_str!("main.rs"),
        include_str!("types.rs"),
        include_str!("dialect.rs"),
        include_str!("rules.rs"),
        include_str!("bounds.rs"),
        include_str!("lower.rs"),
        BRIGHTEN,
        &run("--calc-drop-clamps --calc-lower", BRIGHTEN).unwrap(),
    ];
    let unindented = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let sources = sources.map(unindented);
    for block in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        if let Some(("rust" | "mlir", code)) = block.split_once('\n') {
            assert!(sources.iter().any(|it| it.contains(&unindented(code))), "not found:\n{code}");
        }
    }
}
