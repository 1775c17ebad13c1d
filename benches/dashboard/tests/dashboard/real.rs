//! The parts that use what `scripts/make-inputs.py` and `scripts/race-programs.py` write.

use std::fs;

use serde_json::json;

use crate::sandbox::{AWKWARD_NAME, COPY, Sandbox};

const ONCE: &str = "--tools bin --runs 1";

/// A binary with an entry point of this stage, and a function of `length` instructions and a line.
fn shader(stage: u32, length: usize) -> Vec<u8> {
    let header = [0x0723_0203, 0x0001_0000, 0, 9, 0];
    let (entry_point, function) = ([4 << 16 | 15, stage, 1, 0], [5 << 16 | 54, 2, 1, 0, 3]);
    let (no_line, nops) = ([1 << 16 | 317], vec![1 << 16; length - 1]);
    let words: Vec<u32> = [&header[..], &entry_point, &function, &no_line, &nops].concat();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// Has two shaders of 10 instructions, and a `spirv-opt` that answers each with `optimized`.
fn with_shaders(optimized: &[u8]) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("target/inputs/shadertoy")).unwrap();
    for name in ["a", "b"] {
        fs::write(sandbox.path(&format!("target/inputs/shadertoy/{name}.spv")), shader(4, 10))
            .unwrap();
    }
    fs::write(sandbox.path("optimized.spv"), optimized).unwrap();
    sandbox.tool("spirv-opt", &COPY.replace(r#"/bin/cp "$1" "#, "/bin/cp optimized.spv "));
    sandbox
}

#[test]
fn real_modules_lead() {
    let sandbox = Sandbox::new();
    sandbox.tool("mlir-opt", COPY);
    for name in ["stablehlo", "linalg", "loops", "kernels"] {
        sandbox.write(&format!("mine/{name}.mlir"), "module {\n}\n");
    }
    let filters = "--filter print/arith --filter /stablehlo --filter /iree-kernels";
    let results =
        sandbox.run(&format!("{ONCE} --inputs mine --only real,jobs --ops 100 {filters}"), 0);

    let run = sandbox.only_run();
    let groups = run["jobs"].as_array().unwrap().iter().map(|race| race["group"].as_str().unwrap());
    assert_eq!(Vec::from_iter(groups), [["real"; 7].as_slice(), &["generated"]].concat());
    assert_eq!(run["missing"], json!([]));
    assert!(results.find("Real modules").unwrap() < results.find("Generated modules").unwrap());
    assert!(sandbox.output("index.html").contains("geometric mean of 7 jobs"));
    let chart = sandbox.output("speedup.svg");
    assert!(chart.contains("bytecode in, stablehlo") && !chart.contains("Generated"));
}

#[test]
fn a_run_says_what_it_lacks() {
    let sandbox = Sandbox::new();
    let arguments = "--only real,shaders,programs,jobs --ops 100 --filter print --filter validate";
    let results = sandbox.run(&format!("{ONCE} {arguments}"), 0);
    let page = sandbox.output("index.html");
    for text in [
        "Real modules (iree-kernels, linalg, loops, stablehlo) are not in target/inputs",
        "scripts/make-inputs.py --only shaders",
        "scripts/race-programs.py run",
        "mlir-opt is not installed",
        "apt-get install mlir-22-tools",
    ] {
        assert!(results.contains(text) && page.contains(text), "{text}");
    }
    assert!(!page.contains("match their peer") && !page.contains("spirv-opt"));
    sandbox.expect(&format!("{ONCE} --only real"), 2, "there is nothing to measure");
}

#[test]
fn optimizers_are_compared_by_size() {
    let sandbox = with_shaders(&shader(4, 8));
    let row = "| optimize -O | shadertoy | 20 | 20 | 16 | 1.25 |";
    sandbox.expect(&format!("{ONCE} --only shaders --filter optimize"), 0, row);
    assert!(
        sandbox.output("github-action-benchmark.json").contains("optimize -O/shadertoy (size)")
    );
}

#[test]
fn a_wrong_shader_gives_no_ratio() {
    for (output, message) in [
        (shader(5, 8), "other files or entry points"),
        (shader(4, 8)[..28].to_vec(), "an instruction has a bad length"),
        (b"text".to_vec(), "not little-endian SPIR-V"),
    ] {
        let sandbox = with_shaders(&output);
        sandbox.expect(&format!("{ONCE} --only shaders --filter optimize"), 1, message);
        assert!(sandbox.only_run()["jobs"][0]["peer"].is_null());
    }
}

#[test]
fn both_validators_must_accept_each_shader() {
    for (last_line, status, message) in
        [("", 0, "| validate | shadertoy |"), ("echo 'error: no' >&2; exit 1", 1, "error: no")]
    {
        let sandbox = with_shaders(&[]);
        sandbox.tool("spirv-val", &format!("[ $1 = --version ] && exit\n{last_line}\nexit 0"));
        sandbox.expect(&format!("{ONCE} --only shaders --filter validate"), status, message);
        assert_eq!(sandbox.only_run()["jobs"][0]["peer"].is_null(), status == 1);
    }
}

#[test]
fn programs_come_from_the_scripts_results() {
    let sandbox = Sandbox::new();
    let [fast, slow] = [2e6, 8e6].map(|median| json!({"median": median, "noise": 0.1}));
    let results = json!({
        "product": {
            "summary": "A product",
            "compile": {"tessir": fast, "iree": slow, "errors": []},
            "run": {"tessir": slow, "iree": fast, "measured_on": AWKWARD_NAME, "errors": []},
        },
        "wrong": {"summary": "Another", "run": {"tessir": fast, "errors": ["the results differ"]}},
    });
    sandbox.write("target/inputs/programs/results.json", results);
    let results = sandbox.run("--only programs", 1);
    for row in [
        "| A product | 8.00 ms | 2.00 ms | 0.25 | 2.00 ms | 8.00 ms | 4.00 |",
        "| Another | 2.00 ms |  |  |",
        "| program/wrong | the results differ |",
    ] {
        assert!(results.contains(row), "no {row:?} in:\n{results}");
    }
    assert!(!sandbox.output("index.html").contains("<img"));
    sandbox.run("--only programs --filter product", 0);

    sandbox.write("target/inputs/programs/results.json", "[");
    sandbox.expect("--only programs", 2, "cannot use the results in");
}
