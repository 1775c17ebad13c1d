//! Random shaders stay valid, and compute the same, under the optimizer and under random orders of
//! passes.
//!
//! `SHADERS=1000 cargo test --test spirv random_shaders -- --ignored` is a longer run.

use fastrand::Rng;
use tessir_vulkan::Lavapipe;

use crate::glsl;
use crate::lavapipe::compute;
use crate::tools::{instruction_count, khronos, opt};

const ENVIRONMENTS: [&str; 3] = ["vulkan1.0", "vulkan1.1", "vulkan1.3"];

const PASSES: &[&str] = &[
    "spirv-inline",
    "spirv-inline{calls=shrink}",
    "spirv-simplify",
    "spirv-eliminate-dead-branches",
    "spirv-merge-blocks",
    "spirv-if-conversion",
    "spirv-private-to-local",
    "spirv-propagate-copies",
    "spirv-eliminate-dead-globals",
    "spirv-specialize{freeze}",
    "spirv-optimize{level=size}",
    "inline",
    "inline{default-pipeline=}",
    "inline{default-pipeline=cse,loop-invariant-code-motion}",
    "canonicalize",
    "canonicalize{region-simplify=aggressive}",
    "cse",
    "sccp",
    "sroa",
    "mem2reg",
    "sroa,mem2reg,loop-unroll{growth=500}",
    "gvn",
    "adce",
    "loop-invariant-code-motion",
    "symbol-privatize,symbol-dce",
    "strip-debuginfo",
    "spirv-flatten",
    "spirv-form-regions",
];

#[test]
#[ignore = "needs glslang, SPIRV-Tools and lavapipe"]
fn passes_keep_shaders_valid_and_their_results() {
    let count = std::env::var("SHADERS").map_or(40, |count| count.parse().unwrap());
    let mut gpu = Lavapipe::open().unwrap();
    let failed = |seed| check(&mut gpu, seed).err().map(|why| format!("seed {seed}: {why}"));
    let failures: Vec<_> = (0..count).filter_map(failed).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check(gpu: &mut Lavapipe, seed: u64) -> Result<(), String> {
    let rng = &mut Rng::with_seed(!seed);
    let environment = ENVIRONMENTS[rng.usize(..ENVIRONMENTS.len())];
    let original = compile(rng, &glsl::shader(seed), environment);
    let expected = compute(gpu, &original);

    let copy = opt(&["--emit-spirv"], &original)?;
    if opt(&["--emit-spirv"], &copy)? != copy {
        return Err("a second copy differs".into());
    }
    let mut judge = |binary: &[u8]| {
        khronos("spirv-val", &["--target-env", environment, "in"], binary)?;
        if compute(gpu, binary) == expected {
            Ok(())
        } else {
            Err("computes something else".to_string())
        }
    };
    judge(&copy).map_err(|why| format!("the copy: {why}"))?;
    for level in ["-O", "-Os"] {
        let optimized =
            opt(&[level, "--emit-spirv"], &original).map_err(|why| format!("{level}: {why}"))?;
        judge(&optimized).map_err(|why| format!("{level}: {why}"))?;
        if level == "-Os" && instruction_count(&optimized) > instruction_count(&original) {
            return Err("-Os has grown it".into());
        }
    }
    for through_text in [false, true] {
        let (first, second) = (pipeline(rng), pipeline(rng));
        let run = || {
            let flags =
                [&*first, if through_text { "--mlir-print-debuginfo" } else { "--emit-spirv" }];
            opt(&[&second, "--emit-spirv"], &opt(&flags, &original)?)
        };
        let route = if through_text { "text" } else { "a binary" };
        run()
            .and_then(|it| judge(&it))
            .map_err(|why| format!("{first}, {route}, {second}: {why}"))?;
    }
    Ok(())
}

/// The binary of `source`: plain, with debug information, or with phis for its variables.
fn compile(rng: &mut Rng, source: &str, environment: &str) -> Vec<u8> {
    let kind = rng.u8(..6);
    let debug = ["-g", "-gVS"].get(usize::from(kind)).copied();
    let args = ["--target-env", environment, "-S", "comp", "in", "-o", "out"];
    let binary =
        khronos("glslang", &[&args, debug.as_slice()].concat(), source.as_bytes()).unwrap();
    let passes: &[&str] = match kind {
        ..=2 => return binary,
        3 => &["--ssa-rewrite"],
        _ => &[
            "--scalar-replacement",
            "--ssa-rewrite",
            "--eliminate-dead-branches",
            "--merge-blocks",
        ],
    };
    khronos("spirv-opt", &[passes, &["in", "-o", "out"]].concat(), &binary).unwrap()
}

fn pipeline(rng: &mut Rng) -> String {
    let passes: Vec<_> = (0..rng.u8(1..6)).map(|_| PASSES[rng.usize(..PASSES.len())]).collect();
    format!("--pass-pipeline=builtin.module(spirv.module({}))", passes.join(","))
}
