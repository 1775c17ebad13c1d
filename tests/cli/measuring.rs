//! The reports of times and of statistics.

use serde_json::Value;

use super::*;

/// What the tool says about a pipeline that has a pass twice.
fn report(flags: &str) -> String {
    let pipeline = "-p 'builtin.module(func.func(canonicalize,cse),cse)'";
    let run = run(&format!("{pipeline} {flags}"), format!("{FOLDABLE}func.func private @g()"));
    assert_eq!(run.status, Some(0));
    run.stderr
}

fn timed_names(report: &str) -> Vec<&str> {
    report.lines().filter_map(|line| Some(line.rsplit_once("%)  ")?.1)).collect()
}

#[test]
fn times_follow_the_pipeline() {
    let expected = [
        "Parser",
        "'func.func' Pipeline",
        "  Canonicalizer",
        "  CSE",
        "CSE",
        "Output",
        "Rest",
        "Total",
    ];
    assert_eq!(timed_names(&report("--mlir-timing")), expected);
}

#[test]
fn a_list_has_each_name_once() {
    let report = report("--mlir-timing --mlir-timing-display=list");
    let mut names = timed_names(&report);
    names[..5].sort();
    assert_eq!(
        names,
        ["'func.func' Pipeline", "CSE", "Canonicalizer", "Output", "Parser", "Rest", "Total"]
    );
}

#[test]
fn times_can_be_json() {
    let rows: Value =
        serde_json::from_str(&report("--mlir-timing --mlir-output-format=json")).unwrap();
    assert_eq!(rows[1]["passes"][0]["name"], "Canonicalizer");
    assert!(rows[1]["wall"]["duration"].as_f64() > Some(0.0));
    assert_eq!(rows[5]["name"], "Total");
}

#[test]
fn statistics_count_runs_and_ops() {
    let figures = |flags| -> Vec<usize> {
        let report = report(flags);
        let lines = report.lines().filter_map(|line| line.trim().strip_prefix("(S) "));
        lines.map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect()
    };
    assert_eq!(figures("--mlir-pass-statistics"), [2, 1, 1, 0, 2, 0, 0, 0, 1, 0, 0, 0]);
    let list = "--mlir-pass-statistics --mlir-pass-statistics-display=list";
    assert_eq!(figures(list), [3, 0, 0, 0, 2, 1, 1, 0]);
}
