//! Many files in one run.

use serde_json::{Value, json};
use tessir::cli::Opt;
use tessir::{Ir, Op, PassContext, PassDef};

use super::*;

impl Folder {
    /// The files under `name` at any depth, hidden ones too.
    pub(crate) fn files(&self, name: &str) -> Vec<String> {
        let root = self.path(name);
        let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter();
        let files = entries.map(Result::unwrap).filter(|entry| !entry.file_type().is_dir());
        let name = |path: &std::path::Path| path.to_str().unwrap().replace('\\', "/");
        files.map(|file| name(file.path().strip_prefix(&root).unwrap())).collect()
    }
}

/// A folder in which each of `names` is a good file.
fn tree(names: &[&str]) -> Folder {
    let folder = Folder(TempDir::new().unwrap());
    names.iter().for_each(|name| folder.write(name, GOOD));
    folder
}

#[track_caller]
fn assert_all_succeed(run: Run, files: usize) {
    assert_eq!((run.status, &*run.stdout), (Some(0), ""), "{run:?}");
    assert!(run.stderr.ends_with(&format!(": {files} succeeded, 0 failed\n")), "{run:?}");
}

#[test]
fn a_folder_is_mirrored() {
    let folder = tree(&["src/a.mlir", "src/x/y/b.c.mlir", "src/notes.txt", "src/.git/c.mlir"]);
    assert_all_succeed(folder.run("src --output-dir out/deep"), 2);
    assert_eq!(folder.files("out/deep"), ["a.mlir", "x/y/b.c.mlir"]);
    assert_eq!(folder.read("out/deep/x/y/b.c.mlir"), PRINTED);
}

#[test]
fn files_and_lists_are_mirrored_from_their_common_folder() {
    let folder = tree(&["src/x/a.mlir", "src/y/a.mlir", "src/y/b c.txt", "src/z/d.mlir"]);
    folder.write("list", "\u{FEFF}./src/y/a.mlir\r\n\r\nsrc/x/../y/b c.txt\nsrc/z\n");
    assert_all_succeed(folder.run("src/x/a.mlir @list --output-dir out"), 4);
    assert_eq!(folder.files("out"), ["x/a.mlir", "y/a.mlir", "y/b c.txt.mlir", "z/d.mlir"]);
}

#[test]
fn results_are_not_taken_for_inputs_but_may_replace_them() {
    let folder = tree(&["a.mlir"]);
    for _ in 0..2 {
        assert_all_succeed(folder.run(". --output-dir out"), 1);
    }
    assert_all_succeed(folder.run(". --output-dir ."), 2);
    assert_eq!(folder.files("."), ["a.mlir", "out/a.mlir"]);
    assert_eq!(folder.read("a.mlir"), PRINTED);
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let folder = tree(&["a.mlir", "a.spv", "b.mlir", "sub/b.mlir"]);
    let before = folder.files(".");
    for (args, message) in [
        ("b.mlir a.mlir a.spv --output-dir out", "'a.mlir' and 'a.spv' would share the output"),
        ("b.mlir ./b.mlir --output-dir out", "would share the output 'out/b.mlir'"),
        ("b.mlir sub/b.mlir --output-dir sub", "would replace the input 'sub/b.mlir'"),
        ("b.mlir --output-dir a.mlir", "cannot create folder 'a.mlir'"),
        ("b.mlir @absent --output-dir out", "cannot open list file 'absent'"),
        ("b.mlir --output-dir out --canonicalize=fast", "no such option fast"),
        ("b.mlir --output-dir . --report absent/r", "cannot open report file"),
        ("--output-dir out", "not standard input"),
        ("b.mlir --output-dir out -o c.mlir", "cannot be used with"),
        ("a.mlir b.mlir", "need --output-dir DIR or --check"),
        ("sub", "needs --output-dir DIR or --check"),
    ] {
        let errors = folder.run(args).errors();
        assert!(errors.contains(message) && !errors.contains("succeeded"), "{args}: {errors}");
        assert_eq!(folder.files("."), before, "{args}");
    }
    assert_eq!(folder.read("b.mlir"), GOOD);
}

#[test]
fn a_bad_file_fails_alone_and_leaves_its_output() {
    let folder = tree(&["a.mlir", "c.mlir", "out/b.mlir"]);
    folder.write("b.mlir", BAD);
    let errors = folder.run("a.mlir b.mlir absent.mlir c.mlir --output-dir out").errors();
    let lines: Vec<_> = errors.lines().collect();
    assert!(lines[0].starts_with("b.mlir:1:22: error: "), "{errors}");
    assert!(lines[3].starts_with("cannot open input file 'absent.mlir'"), "{errors}");
    assert_eq!(lines[4..], ["4 files: 2 succeeded, 2 failed"]);
    assert_eq!(folder.files("out"), ["a.mlir", "b.mlir", "c.mlir"]);
    assert_eq!(folder.read("out/b.mlir"), GOOD);
}

#[test]
fn diagnostics_and_dumps_are_in_the_order_of_the_input() {
    let folder = tree(&[]);
    let slow: String = (0..1000).map(|n| FOLDABLE.replace("@f", &format!("@f{n}"))).collect();
    folder.write("000.mlir", slow + BAD);
    // More than there are stamps for contexts.
    (1..200).for_each(|n| folder.write(&format!("{n:03}.mlir"), [GOOD, BAD][n % 2]));
    let errors = |threads| {
        folder.run(&format!(". --check --cse -mlir-print-ir-after-all {threads}")).errors()
    };
    let serial = errors("-j1");
    assert!(serial.contains("002.mlir:\n// -----// IR Dump After CSE"), "{serial}");
    assert!(errors("-j4") == serial && errors("-j70") == serial);
    assert_eq!(folder.files(".").len(), 200);
}

#[test]
fn files_share_no_types() {
    let folder = tree(&[]);
    for ty in ["i32", "f32"] {
        let text = format!("func.func private @f(!spirv.struct<S, ({ty})>)");
        folder.write(&format!("{ty}.mlir"), text);
    }
    assert_all_succeed(folder.run(". --check -j1"), 2);
}

#[test]
fn a_panic_fails_its_file_alone() {
    fn panic_if_empty(op: Op, ir: &mut Ir, _: &mut PassContext) -> tessir::Result {
        assert!(op.walk(ir).next().is_some(), "the module is empty");
        Ok(())
    }
    static PASS: PassDef = PassDef::new("panic", "", |_| Ok(Box::new(panic_if_empty)));

    let folder = tree(&["a.mlir", "c.mlir"]);
    folder.write("b.mlir", "");
    let (root, out) = (folder.path(""), folder.path("out"));
    let args =
        [root.to_str().unwrap(), "--panic", "--report=-", "--output-dir", out.to_str().unwrap()];
    let run = Opt::new(tessir::context(), [&PASS].into_iter().collect()).capture(args, b"");
    let ending = "b.mlir: internal error: the module is empty\n3 files: 2 succeeded, 1 failed\n";
    assert!(!run.success && run.stderr.ends_with(ending.as_bytes()));
    let report: Value = serde_json::from_slice(&run.stdout).unwrap();
    assert_eq!(report["files"][1]["status"], "panicked");
    assert_eq!(folder.files("out"), ["a.mlir", "c.mlir"]);
}

#[test]
fn the_report_has_each_file() {
    let folder = Folder::with(FOLDABLE);
    folder.write("twice.mlir", GOOD.repeat(2));
    folder.run("in.mlir twice.mlir --canonicalize --output-dir out --report r.json").errors();
    let report: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
    let [good, bad] = &report["files"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((&good["input"], &good["status"]), (&json!("in.mlir"), &json!("ok")));
    assert_eq!(good["ops"], json!({"input": 5, "output": 4}));
    assert!(good["seconds"]["total"].as_f64() > good["seconds"]["passes"].as_f64());
    assert_eq!((&bad["status"], &bad["output"]), (&json!("failed"), &Value::Null));
    let error = &bad["diagnostics"][0];
    assert_eq!((&error["severity"], &error["line"]), (&json!("error"), &json!(2)));
    assert_eq!(error["notes"][0]["file"], "twice.mlir");
    assert_eq!(report["summary"]["failed"], 1);

    let single = folder.run("in.mlir -o out.mlir --report -").output();
    assert_eq!(serde_json::from_str::<Value>(&single).unwrap()["files"][0]["output"], "out.mlir");
}

#[test]
fn the_report_has_the_end_of_a_range() {
    let folder = Folder::with(format!(r#"{GOOD}func.func private @f() loc("f":1:2 to 3:4)"#));
    for flags in ["", "--verify-diagnostics"] {
        let run = folder.run(&format!("in.mlir --report - {flags}"));
        let report: Value = serde_json::from_str(&run.stdout).unwrap();
        let error = &report["files"][0]["diagnostics"][0];
        let range = ["line", "column", "end_line", "end_column"].map(|key| error[key].as_u64());
        assert_eq!(range, [1, 2, 3, 4].map(Some));
        assert!(run.errors().starts_with("f:1:2: error: "));
    }
}

#[test]
fn closed_pipes_end_quietly() {
    let (folder, pipe) = (tree(&["a.mlir", "b.mlir"]), || std::io::pipe().unwrap().1);
    let mut command = folder.command(". --output-dir out --report -");
    assert!(command.stdout(pipe()).stderr(pipe()).status().unwrap().success());
    assert_eq!(folder.files("out").len(), 2);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn a_kill_or_a_full_disk_leaves_no_partial_file() {
    let folder = tree(&["a.mlir"]);
    folder.write(
        "b.mlir",
        (0..999).map(|n| GOOD.replace("@f", &format!("@f{n}"))).collect::<String>(),
    );
    // A write beyond the limit raises a signal, or fails if that is ignored.
    for (trap, status) in [("", None), ("trap '' XFSZ;", Some(1))] {
        let script = format!("{trap} ulimit -c 0; ulimit -f 4; exec \"$0\" . -j1 --output-dir out");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_tessir-opt")]).current_dir(&folder.0);
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert!(!folder.path("out/b.mlir").exists());
        assert_eq!(folder.read("out/a.mlir"), PRINTED);
    }
}
