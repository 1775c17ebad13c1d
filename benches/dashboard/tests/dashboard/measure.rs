//! Generating workloads and measuring.

use std::fs;

use serde_json::{Value, json};
use tessir_workloads::SHAPES;

use crate::sandbox::{AWKWARD_NAME, COPY, Sandbox};

const SMALL: &str = "--tools bin --ops 2000 --runs 2";

#[test]
fn workloads_follow_their_seed_and_size() {
    let sandbox = Sandbox::new();
    for shape in SHAPES {
        sandbox.run(&format!("generate {} --ops 2000 --seed 7 -o module", shape.name), 0);
        let text = sandbox.read("module");
        assert!(
            text == shape.generate(2000, 7) && text != shape.generate(2000, 8),
            "{}",
            shape.name
        );
        assert!((2000..3000).contains(&text.lines().count()), "{}", shape.name);
    }
    sandbox.run("generate small-files --ops 1000 -o folder", 0);
    assert_eq!(fs::read_dir(sandbox.path("folder")).unwrap().count(), 10);
}

#[test]
fn jobs_run_against_the_peers_that_are_installed() {
    let sandbox = Sandbox::new();
    sandbox.tool("mlir-opt-22", COPY);
    sandbox.tool("mlir-translate", COPY);
    sandbox.expect(
        "--tools bin --ops 2000 --runs 1 --only jobs,threads,growth",
        0,
        "spirv-opt is not installed",
    );

    let run = sandbox.only_run();
    assert_eq!(run["peers"], json!({"mlir-opt": "22.9.9", "mlir-translate": "22.9.9"}));
    for race in run["jobs"].as_array().unwrap() {
        let is_against_spirv_opt = race["job"].as_str().unwrap().ends_with("a binary");
        assert_eq!(race["peer"].is_null(), is_against_spirv_opt, "{race}");
        assert!(race["tessir"]["peak_bytes"]["median"].as_f64().unwrap() > 1e5, "{race}");
    }
    let page = sandbox.output("index.html");
    assert!(page.contains("29 of 29") && page.contains("2 ran without a peer"));
    assert!(page.contains("on generated modules of 2k ops"));
    assert_eq!(run["threads"][0]["points"][0]["at"], 1);
    assert_eq!(run["growth"][0]["points"].as_array().unwrap().len(), 3);
}

#[test]
fn other_work_gives_no_ratio() {
    for (filter, edit, message) in [
        ("print/arith", "s/i32/i64/", "the outputs differ at line 1"),
        ("sccp", "/muli/d", "of arith.muli and its peer 0"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.tool(
            "mlir-opt",
            &COPY.replace(r#"/bin/cp "$1" "#, &format!(r#"/bin/sed {edit} "$1" >"#)),
        );
        sandbox.expect(&format!("{SMALL} --only jobs --filter {filter}"), 1, message);
        assert!(sandbox.only_run()["jobs"][0]["peer"].is_null());
        let page = sandbox.output("index.html");
        assert!(page.contains(message) && page.contains("0 of 1"));
    }
}

#[test]
fn a_failing_tool_fails_only_its_jobs() {
    let sandbox = Sandbox::new();
    sandbox.tool("tessir-translate", "echo 'error: no luck' >&2; exit 1");
    let arguments = format!("{SMALL} --only jobs --filter out/spirv --filter sccp");
    sandbox.expect(&arguments, 1, "tessir-translate failed (exit status: 1): error: no luck");
    assert_eq!(sandbox.only_run()["jobs"][0]["job"], "sccp");
}

#[test]
fn criterion_results_are_read() {
    let sandbox = Sandbox::new();
    let script = r#"[ "$2" = --list ] && echo "pass/cse: benchmark" && exit
        /bin/mkdir -p "$CRITERION_HOME/pass/cse/new" && cd "$CRITERION_HOME/pass/cse/new"
        echo '{"full_id": "pass/cse", "throughput": {"Elements": 10}}' > benchmark.json
        echo '{"iters": [1, 2, 3], "times": [900, 2000, 3300]}' > sample.json"#;
    sandbox.tool("engine", script);
    sandbox.expect("--only library --benchmarks bin/engine", 0, "| pass/cse | 100 ns/op ±10% |");
    sandbox.expect(
        "--only library --benchmarks bin/engine --filter x",
        2,
        "no benchmark has \"x\"",
    );
}

#[test]
fn names_of_custom_workloads_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.tool("mlir-opt", COPY);
    sandbox.write("mine/a.mlir", "module {\n}\n");
    let entry = json!({"name": AWKWARD_NAME, "file": "a.mlir", "pipeline": "builtin.module(cse)"});
    sandbox.write("mine/list.json", json!([entry]));
    let table =
        sandbox.run(&format!("{SMALL} --only jobs --workloads mine/list.json --filter custom/"), 0);

    let race = &sandbox.only_run()["jobs"][0];
    assert_eq!(race["workload"], AWKWARD_NAME);
    assert_eq!(race["peer"]["flags"], json!(["--pass-pipeline=builtin.module(cse)"]));
    let export = |name| serde_json::from_str::<Value>(&sandbox.output(name)).unwrap();
    let name = format!("custom/{AWKWARD_NAME}");
    assert_eq!(export("github-action-benchmark.json")[0]["name"], name);
    assert!(export("bencher.json")[&name]["latency"]["value"].is_number());
    let page = sandbox.output("index.html");
    assert!(
        page.contains("&lt;/script&gt;") && !page.contains("</script>") && !page.contains("<img")
    );
    assert!(table.contains(r#"\</script\>\<img src=x\> "it's" a\|b \& \\ é"#), "{table}");
}

#[test]
fn bad_options_are_refused() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        ("--runs 0", "0 is not in 1..=1000"),
        ("--ops many", "invalid value 'many'"),
        ("--only all", "possible values: real"),
        ("--threshold=-1", "not negative"),
        ("--tools nowhere", "there is no program nowhere/tessir-opt"),
        ("--only jobs --filter nothing", "no benchmark has \"nothing\""),
        ("--out bin/tessir-opt", "cannot create bin/tessir-opt"),
        ("--workloads nowhere.json", "cannot use the workloads in nowhere.json"),
        ("generate circle -o a", "possible values: spirv"),
        ("generate arith --ops 1 -o nowhere/a", "cannot write nowhere/a"),
    ] {
        sandbox.expect(arguments, 2, message);
    }
    let entry = |name: &str| json!({"name": name, "file": "list.json"});
    for (list, message) in [
        (json!([{"name": "a"}]), "missing field `file`"),
        (json!([{"name": "a", "file": "b", "passes": ""}]), "unknown field `passes`"),
        (json!([{"name": "a", "file": "b"}]), "which is not a file"),
        (json!([entry("a"), entry("a")]), "two are named \"a\""),
        (json!([entry("a\nb")]), "is not a line of text"),
    ] {
        sandbox.write("list.json", list);
        sandbox.expect("--workloads list.json", 2, message);
    }
}
