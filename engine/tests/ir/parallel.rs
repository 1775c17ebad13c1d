//! Large and deep inputs: the parallel paths give what the serial ones would.

use tessir_engine::text::PrintOptions;
use tessir_engine::*;

use crate::toy::Func;
use crate::{all, error_in, large_text, on_threads, parse};

const FUNCTIONS: usize = 2500;

fn printed(text: &str, options: &PrintOptions) -> Vec<u8> {
    let module = parse(text);
    module.root().to_text(&module, options)
}

/// Workers start only at the beginnings of lines, so text on one line is read by one parser.
#[test]
fn reading_ahead_changes_nothing() {
    let plain = large_text(FUNCTIONS);
    let map = r#"toy.func @g {
        "x.y"() {m = affine_map<(d0) -> (d0 + 1)>, d = distinct[0]<1>} : () -> () }"#;
    let middle = plain.find("toy.func @f1200").unwrap();
    let interrupted = |with: &str| format!("{}{with}\n{}", &plain[..middle], &plain[middle..]);
    for text in [
        plain.clone(),
        interrupted(map),
        interrupted("#late = 1\ntoy.func @g attributes {x.a = #late} {}"),
        interrupted(r#"%v = "x.value"() : () -> i32"#),
        interrupted(&format!("module @inner {{\n{}}}", large_text(600))),
        (0..1500).map(|n| format!("module @m{n} {{\n{}}}\n", large_text(1))).collect(),
        // Files that lack a final newline, one after another.
        (0..700).map(|n| format!("module @m{n} {{\n{}}}", large_text(2))).collect(),
    ] {
        for generic in [false, true] {
            let options = PrintOptions { generic, ..Default::default() };
            assert!(
                on_threads(3, || printed(&text, &options))
                    == printed(&text.replace('\n', " "), &options)
            );
        }
    }
}

#[test]
fn output_is_the_same_on_any_number_of_threads() {
    let (text, options) =
        (large_text(FUNCTIONS), PrintOptions { debug_info: true, ..Default::default() });
    let [one, four] = [1, 4].map(|threads| on_threads(threads, || printed(&text, &options)));
    assert!(one == four);
    // That has its location aliases at the end.
    assert!(printed(str::from_utf8(&one).unwrap(), &options) == one);
}

#[test]
fn workers_count_lines() {
    let module = parse(&large_text(FUNCTIONS));
    for (function, number) in all::<Func>(&module).into_iter().zip(0..) {
        let line = 9 * number + 1;
        assert_eq!(
            Place::of(&module, function.location(&module)),
            Place::File { file: "<input>".into(), line, column: 1 }
        );
    }
}

#[test]
fn workers_count_lines_past_the_end_of_a_module() {
    let text: String = (0..FUNCTIONS).map(|_| format!("module {{\n{}}}", large_text(1))).collect();
    let module = on_threads(3, || parse(&text));
    for (function, number) in all::<Func>(&module).into_iter().zip(0..) {
        assert_eq!(
            Place::of(&module, function.location(&module)),
            Place::File { file: "<input>".into(), line: 10 * number + 2, column: 1 }
        );
    }
}

#[test]
fn the_first_parse_error_hides_all_else() {
    let text =
        large_text(FUNCTIONS).replace("@f2000 {", "@f2000 ?").replace("@f1000 {", "@f1000 ?");
    assert_eq!(
        error_in(&text.replace("@f5 {", "@f6 {")),
        "<input>:9001:16: error: expected '{' to begin a region"
    );
}

#[test]
fn verifier_errors_come_in_the_order_of_the_text() {
    let text = large_text(FUNCTIONS)
        .replace("toy.call @f1000\n", "toy.end\n")
        .replace("toy.call @f7\n", "toy.end\n");
    let found = on_threads(4, || error_in(&text));
    let lines: Vec<_> = found.lines().map(|line| line.split(':').nth(1).unwrap()).collect();
    assert_eq!(lines, ["133", "142", "18007", "18016"]);
}

#[test]
fn errors_in_many_small_modules_come_in_the_order_of_the_text() {
    let body = |n: usize| {
        if n % 400 == 7 {
            "toy.func @bad { %0 = \"x.y\"(%0) : (i32) -> i32\n toy.return }\n"
        } else {
            ""
        }
    };
    let module = |n| format!("module {{\n{}{}}}", large_text(2), body(n));
    let text: String = (0..1200).map(module).collect();
    let [one, four] = [1, 4].map(|threads| on_threads(threads, || error_in(&text)));
    assert_eq!(one.matches("does not dominate").count(), 3);
    assert_eq!(one, four);
}

#[test]
fn one_huge_function_is_printed_in_pieces() {
    let op = |n: usize| format!("    %{} = toy.add %{n}, %0 : i32\n", n + 1);
    let block =
        |n: usize| format!("    \"x.br\"()[^bb{}] : () -> ()\n  ^bb{0}:  // pred: ^bb{n}\n", n + 1);
    let body: String = (0..5000).map(op).chain((0..5000).map(block)).collect();
    let text = format!(
        "module {{\n  toy.func @f {{\n    %0 = \"x.v\"() : () -> i32\n{body}    toy.return\n  }}\n}}\n"
    );
    assert!(on_threads(3, || parse(&text).to_string()) == text);
}

#[test]
fn deep_nesting_needs_no_large_stack() {
    let work = || {
        for open in ["module {", "toy.scope loud {"] {
            let nest = |depth: usize| open.repeat(depth) + &"}".repeat(depth);
            let mut module = parse(&nest(1000));
            assert!(module.to_string().lines().count() >= 2000);
            let root = module.root();
            rewrite::Greedy::default().run(&mut module, root);
            assert!(error_in(&nest(200_000)).contains("nesting is deeper than 4096 levels"));
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}
