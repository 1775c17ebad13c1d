//! Each shader in `shaders/` computes the same before and after a trip through text.
//!
//! A shader reads binding 0 and writes binding 1, a word for each invocation.

use tessir_vulkan::Lavapipe;

use crate::tools::{files, khronos, opt, translate, words};

const WORKGROUPS: u32 = 16;
const INVOCATIONS: u32 = WORKGROUPS * 16;

/// The flags for reading a binary, and the passes to run on its text.
const TRIPS: [(&str, &[&str]); 4] = [
    ("--spirv-structurize-control-flow=1", &[]),
    ("--spirv-structurize-control-flow=1", &["--canonicalize", "--cse"]),
    ("--spirv-structurize-control-flow=0", &[]),
    ("--spirv-structurize-control-flow=0", &["--canonicalize", "--cse"]),
];

#[test]
#[ignore = "needs glslang, SPIRV-Tools and lavapipe"]
fn round_trips_keep_what_shaders_compute() {
    let mut gpu = Lavapipe::open().unwrap();
    let mut failures = Vec::new();
    for (name, source) in files("shaders") {
        for (build, environment, binary) in builds(&source) {
            let expected = compute(&mut gpu, &binary);
            assert!(expected.iter().any(|&word| word != expected[0]), "{name} computes nothing");
            for (reading, passes) in TRIPS {
                let outcome =
                    round_trip(&binary, reading, passes, environment).and_then(|binary| {
                        let is_same = compute(&mut gpu, &binary) == expected;
                        is_same.then_some(()).ok_or("computes something else".into())
                    });
                failures.extend(
                    outcome
                        .err()
                        .map(|why| format!("{name}, {build}, {reading} {passes:?}: {why}")),
                );
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// How `source` is built, for which environment, and the binary.
fn builds(source: &str) -> [(&'static str, &'static str, Vec<u8>); 4] {
    let [old, new] = ["vulkan1.0", "vulkan1.2"];
    let compile = |environment| {
        let args = ["--target-env", environment, "-S", "comp", "in", "-o", "out"];
        khronos("glslang", &args, source.as_bytes()).unwrap()
    };
    let optimize =
        |pass, binary: Vec<u8>| khronos("spirv-opt", &[pass, "in", "-o", "out"], &binary).unwrap();
    [
        ("plain", old, compile(old)),
        ("plain", new, compile(new)),
        ("with phis", old, optimize("--ssa-rewrite", compile(old))),
        ("optimized", new, optimize("-O", compile(new))),
    ]
}

fn round_trip(
    binary: &[u8],
    reading: &str,
    passes: &[&str],
    environment: &str,
) -> Result<Vec<u8>, String> {
    let text = opt(passes, &translate(&["--deserialize-spirv", reading], binary)?)?;
    let binary = translate(&["--serialize-spirv"], &text)?;
    khronos("spirv-val", &["--target-env", environment, "in"], &binary)?;
    Ok(binary)
}

/// What each invocation of `binary` writes.
pub fn compute(gpu: &mut Lavapipe, binary: &[u8]) -> Vec<u32> {
    // Small numbers first, and then numbers with all their bits mixed.
    let input = |n: u32| if n < 32 { n } else { n.wrapping_mul(0x9e37_79b9).rotate_left(n) };
    let mut buffers = [(0..INVOCATIONS).map(input).collect(), vec![0; INVOCATIONS as usize]];
    gpu.run(&words(binary), "main", [WORKGROUPS, 1, 1], &mut buffers).unwrap();
    let [_, outputs] = buffers;
    outputs
}
