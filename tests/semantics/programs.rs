//! Each general pass, on generated programs. `PROGRAMS=1000` tries more of them.

use std::io::Write;
use std::process::{Command, Stdio};

use tessir::Module;

use crate::evaluator::{Datum, Machine, Scalar, Undefined};
use crate::generator::{program, program_with_buffers};
use crate::{parse, print, run_passes, seeds};

const CHECKSUM: Scalar = Scalar { width: 32, fraction: 0 };

const INPUTS: [[u128; 3]; 4] =
    [[0, 0, 0], [1, 255, 2], [0x8000_0000, 128, u64::MAX as u128], [0x1234_5677, 6, 70_001]];

/// Every stage of the optimizer in turn, so that each works on what the others leave.
const PIPELINE: &str = "inline,sccp,canonicalize,loop-invariant-code-motion,cse,convert-scf-to-cf,\
                        sccp,canonicalize{region-simplify=aggressive},symbol-dce";

/// What `@main` gives, and then what `@entry` gives for each input.
pub fn outcomes(module: &Module) -> Vec<Result<Datum, Undefined>> {
    let call = |name: &[u8], arguments| {
        Machine::new(module).call(name, arguments).map(|results| results[0])
    };
    let entries = INPUTS.map(|inputs| call(b"entry", inputs.map(Some).to_vec()));
    [&[call(b"main", Vec::new())], &entries[..]].concat()
}

fn check(program: fn(u64) -> String, pipelines: &[&str]) {
    assert!(!pipelines.is_empty());
    let (cx, mut runs, mut defined) = (tessir::context(), 0, 0);
    for seed in seeds(20) {
        let text = program(seed);
        let before = outcomes(&parse(&cx, &text));
        runs += before.len();
        defined += before.iter().filter(|it| matches!(it, Ok(Some(_)))).count();
        for pipeline in pipelines {
            let mut module = parse(&cx, &text);
            run_passes(&mut module, pipeline)
                .unwrap_or_else(|error| panic!("{pipeline} fails on seed {seed}: {error}\n{text}"));
            let after = outcomes(&module);
            assert!(
                before.iter().zip(&after).all(|(&before, &after)| CHECKSUM.refines(before, after)),
                "{pipeline} turns {before:?} into {after:?} on seed {seed}:\n{text}\n{}",
                print(&module)
            );
        }
    }
    assert!(defined * 10 >= runs * 9, "only {defined} of {runs} runs have a result to compare");
}

#[test]
fn each_pass() {
    let registry = tessir::passes::registry();
    let general =
        registry.iter().filter(|pass| pass.anchor.is_none_or(|it| it == "builtin.module"));
    check(
        program,
        &general.map(|pass| pass.name).filter(|name| !name.contains("spirv")).collect::<Vec<_>>(),
    );
}

#[test]
fn passes_in_turn() {
    check(program, &[PIPELINE, "convert-scf-to-cf,inline,canonicalize,cse,canonicalize"]);
}

#[test]
fn passes_on_memory() {
    check(
        program_with_buffers,
        &[
            "sroa,mem2reg",
            "gvn",
            "adce",
            "loop-unroll{growth=1000}",
            "convert-scf-to-cf,gvn,adce",
            "convert-scf-to-cf,sroa,mem2reg,gvn,adce",
            "inline,loop-unroll,canonicalize,sroa,mem2reg,sccp,gvn,adce,canonicalize,gvn",
        ],
    );
}

#[test]
fn only_buffers_with_unknown_indices_stay() {
    let cx = tessir::context();
    for seed in seeds(20) {
        for pipeline in ["sroa,mem2reg", "convert-scf-to-cf,sroa,mem2reg"] {
            let mut module = parse(&cx, &program_with_buffers(seed));
            run_passes(&mut module, pipeline).unwrap();
            let text = print(&module);
            let mut buffers = text.lines().filter(|line| line.contains("memref.alloca"));
            assert!(
                buffers.all(|it| it.ends_with("memref<4xi32>")),
                "{pipeline}, seed {seed}:\n{text}"
            );
        }
    }
}

#[test]
#[ignore = "needs mlir-opt-22 and mlir-runner-22"]
fn mlir_runner_agrees() {
    let (cx, mut undefined) = (tessir::context(), Vec::new());
    for seed in seeds(25) {
        let text = program(seed);
        let mut module = parse(&cx, &text);
        let Ok(Some(expected)) = outcomes(&module)[0] else {
            undefined.push(seed);
            continue;
        };
        let expected = CHECKSUM.signed(expected).to_string();
        assert_eq!(run_with_mlir(&text), expected, "seed {seed}:\n{text}");
        for pipeline in ["canonicalize,cse", PIPELINE] {
            run_passes(&mut module, pipeline).unwrap();
            assert_eq!(run_with_mlir(&print(&module)), expected, "seed {seed} after {pipeline}");
        }
    }
    assert!(
        undefined.len() * 5 <= seeds(25).count(),
        "seeds {undefined:?} have no result to compare"
    );
}

/// What `@main` returns when MLIR compiles and runs it.
fn run_with_mlir(text: &str) -> String {
    let lowering =
        "--convert-scf-to-cf --arith-expand --convert-to-llvm --reconcile-unrealized-casts";
    let lowered = pipe("mlir-opt-22", lowering, text);
    pipe("mlir-runner-22", "-e main --entry-point-result=i32", &lowered).trim().to_owned()
}

fn pipe(tool: &str, flags: &str, input: &str) -> String {
    let mut command = Command::new(tool);
    let child = command.args(flags.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("cannot run {tool}: {error}"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{tool} fails on:\n{input}");
    String::from_utf8(output.stdout).unwrap()
}
