//! One input has one result, whatever is around it, the number of threads and the kind of output.

use fastrand::Rng;
use tessir_workloads::{ARITH, MANY_BLOCKS, ONE_FUNCTION, SPIRV};

use crate::{Folder, Run};

const PIPELINES: &[&str] = &[
    "",
    "--canonicalize",
    "--canonicalize --cse",
    "--canonicalize=max-iterations=1",
    "--canonicalize=max-num-rewrites=3",
    "--cse --convert-scf-to-cf --canonicalize=region-simplify=aggressive",
    "--sccp --loop-invariant-code-motion",
];

/// An op that nothing changes.
const PADDING_OP: &str = r#""padding.op"() : () -> ()"#;

/// Things that make a file invalid, each after a line that starts so.
const FAULTS: &[(&str, &str)] = &[
    ("}", "func.func private @twice()\nfunc.func private @twice()"),
    ("}", "memref.global @a : memref<?xi32>\nmemref.global @b : memref<?xi32>"),
    ("}", "module attributes {version = 1} {}"),
    ("}", "func.func private @s(!spirv.struct<s, (i32)>)"),
    ("}", "func.func private @t(!spirv.struct<s, (f32)>)"),
    ("func.func", "  call @missing() : () -> ()"),
    ("func.func", "  %wrong = arith.constant 1 : si8"),
];

/// How a text is made larger. It keeps its lines, so that errors keep their places.
#[derive(Clone, Copy)]
enum Padding {
    /// Many ops in the first function.
    Ops,
    /// Long functions between all the others, so that no two share an arena.
    Functions,
}

fn padded(text: &str, padding: Padding) -> String {
    let (mut padded, functions) = (String::new(), text.matches("\n}").count());
    let mut is_first = true;
    for (number, line) in text.lines().enumerate() {
        padded += line;
        match padding {
            Padding::Ops if line.starts_with("func.func") && line.ends_with('{') && is_first => {
                is_first = false;
                padded += &format!(" {PADDING_OP}").repeat(5000);
            }
            Padding::Functions if line == "}" => {
                let filler = " ".repeat(700_000 / functions);
                padded += &format!(" func.func private @padding{number}() // {filler}");
            }
            _ => {}
        }
        padded += "\n";
    }
    padded
}

/// What a run gives, without the padding and without quoted lines.
fn result(text: &str, flags: &str, to_file: bool) -> Run {
    let (folder, output) = (Folder::with(text), if to_file { "-o out.mlir" } else { "" });
    let common = "in.mlir --allow-unregistered-dialect --mlir-print-op-on-diagnostic=0";
    let Run { status, stdout, stderr } = folder.run(&format!("{common} {flags} {output}"));
    let stdout = if to_file && status == Some(0) { folder.read("out.mlir") } else { stdout };
    let kept = |text: &str, keep: fn(&&str) -> bool| {
        text.lines().filter(keep).collect::<Vec<_>>().join("\n")
    };
    Run {
        status,
        stdout: kept(&stdout, |line| !line.contains("padding")),
        stderr: kept(&stderr, |line| line.starts_with("in.mlir:")),
    }
}

fn with_faults(text: &str, random: &mut Rng) -> String {
    let mut lines: Vec<_> = text.lines().collect();
    for _ in 0..3 {
        let (after, fault) = FAULTS[random.usize(..FAULTS.len())];
        let places = (0..lines.len())
            .filter(|&at| lines[at].starts_with(after) && !lines[at].ends_with(')'));
        lines.insert(1 + random.choice(places.collect::<Vec<_>>()).unwrap(), fault);
    }
    lines.join("\n")
}

#[test]
fn padding_threads_and_the_kind_of_output_change_nothing() {
    let (mut random, mut failures) = (Rng::with_seed(1), 0);
    for seed in 0..16 {
        let shape = [&ARITH, &ARITH, &ONE_FUNCTION, &MANY_BLOCKS][seed % 4];
        let text = shape.generate(1000, seed as u64);
        let text = if seed % 3 == 2 { with_faults(&text, &mut random) } else { text };
        let passes = PIPELINES[seed % PIPELINES.len()];
        let expected = result(&text, &format!("{passes} --mlir-disable-threading"), false);
        failures += usize::from(expected.status != Some(0));
        for padding in [Padding::Ops, Padding::Functions] {
            let flags = format!("{passes} -j {}", random.usize(1..5));
            let actual = result(&padded(&text, padding), &flags, random.bool());
            assert!(
                actual == expected,
                "seed {seed}, {flags}:\n{}\n{}",
                actual.stderr,
                expected.stderr
            );
        }
    }
    assert!((3..6).contains(&failures), "{failures} texts are invalid");
}

#[test]
fn a_file_that_is_streamed_is_what_a_pipe_gets() {
    for (shape, passes) in
        [(&ARITH, "--canonicalize --cse"), (&SPIRV, ""), (&ARITH, "--mlir-print-op-generic")]
    {
        let text = shape.generate(30_000, 1);
        assert!(result(&text, passes, true) == result(&text, passes, false), "{}", shape.name);
    }
}

#[test]
fn a_module_with_a_wrong_attribute_is_an_error_around_many_functions() {
    let text = format!("module attributes {{version = 1}} {{\n{}}}", ARITH.generate(30_000, 1));
    let error =
        Folder::with(text).run("in.mlir -o out.mlir --mlir-print-op-on-diagnostic=0").errors();
    assert!(
        error.starts_with("in.mlir:1:1: error: 'builtin.module' op can only contain"),
        "{error}"
    );
}

#[test]
fn of_two_bodies_for_a_struct_the_second_is_the_error() {
    let declaration = |number| {
        let member = if number == 2000 { "f32" } else { "i32" };
        let name = if number < 1990 { number } else { 9999 };
        format!("func.func private @f{number}(!spirv.struct<s{name}, ({member})>)\n")
    };
    let folder = Folder::with((0..6000).map(declaration).collect::<String>());
    for threads in [1, 2, 8, 8, 8] {
        let error = folder.run(&format!("in.mlir -j {threads}")).errors();
        assert!(error.starts_with("in.mlir:2001:"), "{error}");
    }
}
