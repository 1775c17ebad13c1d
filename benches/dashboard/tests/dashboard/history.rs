//! Reading the history, and comparing its runs.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, run};

#[test]
fn only_a_change_beyond_the_noise_and_the_threshold_is_a_regression() {
    for (time, noise, status, message) in [
        (1.2e6, 0.02, 1, "REGRESSION  one-thread/parse: 1000 ns/op ±2% to 1200 ns/op ±2% (+20.0%)"),
        (1.2e6, 0.1, 0, "0 of 3 figures"),
        (1.04e6, 0.0, 0, "0 of 3 figures"),
        (0.5e6, 0.02, 0, "improvement one-thread/parse"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.add_run(9, 1e6, noise);
        sandbox.add_run(10, time, noise);
        sandbox.expect("compare", status, message);
        sandbox.expect("compare benches/history/9.json benches/history/10.json", status, message);
        sandbox.run("compare --threshold 30", 0);
        sandbox.run("render", 0);
        assert_eq!(sandbox.output("index.html").contains("Regressions in this run"), status == 1);
    }
}

#[test]
fn other_machines_and_sizes_are_not_compared() {
    let sandbox = Sandbox::new();
    sandbox.add_run(1, 1e6, 0.0);
    sandbox.expect("compare", 2, "nothing to compare");

    let mut slow = run(2, 2e6, 0.0);
    slow["machine"]["threads"] = json!(1);
    sandbox.write("benches/history/2.json", slow);
    sandbox.expect("compare", 2, "nothing to compare");
    sandbox.expect(
        "compare benches/history/1.json benches/history/2.json",
        1,
        "the machines differ",
    );

    let mut large = run(3, 2e6, 0.0);
    large["jobs"][0]["ops"] = json!(2000);
    large["library"][0]["nanoseconds"]["median"] = json!(1e6);
    sandbox.write("benches/history/3.json", large);
    sandbox.expect("compare", 0, "0 of 1 figures");
}

#[test]
fn a_bad_history_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.expect("render", 2, "cannot read benches/history");
    sandbox.write("benches/history/notes.txt", "");
    sandbox.expect("render", 2, "benches/history has no runs");

    let good = run(1, 1e6, 0.0).to_string();
    for (text, message) in [
        (good[..100].to_owned(), "EOF while parsing"),
        (r#"{"format": 2}"#.into(), "it has format 2, and this tool reads format 1"),
        (r#"{"format": 1}"#.into(), "missing field `date`"),
        (good.replace("2030-01", "January"), "bad date"),
        (run(1, 0.0, 0.0).to_string(), "is not a measurement"),
    ] {
        sandbox.write("benches/history/1.json", text);
        for command in ["render", "compare", "--tools bin"] {
            sandbox.expect(command, 2, "benches/history/1.json is not a run");
            sandbox.expect(command, 2, message);
        }
    }
}

/// The file was written before runs had groups, sizes, programs or a list of what is missing.
#[test]
fn the_first_files_of_format_1_open_whole() {
    let sandbox = Sandbox::new();
    let stored = include_str!("format-1.json");
    sandbox.write("benches/history/1.json", stored);
    let results = sandbox.run("render", 0);
    for part in [
        "### Your files\n",
        "| custom | my model | 17 | 3.37 ms ±6% | 29.2 ms ±1% | 8.65 | 10.7 MiB | 99.9 MiB |",
        "| canonicalize + cse | arith | 2.02k | 12.8 ms ±59% | 41.2 ms ±3% | 3.23 |",
        "| batch | small-files | 202 | 6.82 ms ±32% |",
        "| copy a binary | spirv | 2k | 7.18 ms ±34% |  |",
        "On generated modules of 2.02k ops, by the geometric mean, Tessir is 3.2 times as fast",
        "| canonicalize + cse | arith | 2 | 5.57 ms ±5% |",
        "| canonicalize + cse | arith | 515 | 9.67 ms ±31% |",
        "| pass/cse/arith | 100 ns/op ±10% |",
        "| custom/broken | tessir-opt failed",
    ] {
        assert!(results.contains(part), "no {part:?} in:\n{results}");
    }
    assert!(sandbox.output("speedup.svg").contains("Generated modules"));

    // Its figures are still those that a later run is compared with.
    let mut later: Value = serde_json::from_str(stored).unwrap();
    later["date"] = json!("2040-01-01T00:00:00Z");
    later["failures"] = json!([]);
    later["jobs"][0]["group"] = json!("generated");
    later["jobs"][0]["tessir"]["nanoseconds"] = json!({"median": 1e9, "noise": 0});
    sandbox.write("benches/history/2.json", later);
    sandbox.expect("compare", 1, "1 of 9 figures got worse");
}

#[test]
fn extreme_figures_are_drawn() {
    let sandbox = Sandbox::new();
    for (day, time, noise) in [(1, 1e-6, 0.0), (2, 1e16, 1e18), (3, 1.0, 5.0)] {
        sandbox.add_run(day, time, noise);
        sandbox.run("render", 0);
    }
}
