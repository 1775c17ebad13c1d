//! A temporary folder in which the dashboard runs, with its own tools and history.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// A name that would end an element, an attribute, a string or a table cell if it were not escaped.
pub const AWKWARD_NAME: &str = r#"</script><img src=x> "it's" a|b & \ é"#;

/// A tool that copies its input. The last three arguments are the input, a flag and the output.
pub const COPY: &str = r#"[ "$1" = --version ] && echo "LLVM version 22.9.9" && exit
while [ $# -gt 3 ]; do shift; done
if [ -d "$1" ]; then /bin/cp "$1"/* "$3"; else /bin/cp "$1" "$3"; fi"#;

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.tool("tessir-opt", COPY);
        sandbox.tool("tessir-translate", COPY);
        sandbox.tool("tessir-spirv", "");
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl ToString) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text.to_string()).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// One of the files that go with the page.
    pub fn output(&self, name: &str) -> String {
        self.read(&format!("target/dashboard/{name}"))
    }

    pub fn only_run(&self) -> Value {
        let files: Vec<_> = fs::read_dir(self.path("benches/history")).unwrap().collect();
        let [Ok(file)] = files.as_slice() else { panic!("expected one file: {files:?}") };
        serde_json::from_slice(&fs::read(file.path()).unwrap()).unwrap()
    }

    pub fn tool(&self, name: &str, script: &str) {
        let name = format!("bin/{name}");
        self.write(&name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Requires this exit status, and returns standard output followed by standard error.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tessir-dashboard"));
        command.args(arguments.split_whitespace()).current_dir(self.path(""));
        let output =
            command.env("PATH", self.path("bin")).env_remove("SPIRV_TOOLS").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}:\n{text}");
        text
    }

    #[track_caller]
    pub fn expect(&self, arguments: &str, status: i32, message: &str) {
        let text = self.run(arguments, status);
        assert!(text.contains(message), "{arguments}: no {message:?} in:\n{text}");
    }

    /// Adds a run with every part, whose times are `time` and have this noise.
    pub fn add_run(&self, day: u32, time: f64, noise: f64) {
        self.write(&format!("benches/history/{day}.json"), run(day, time, noise));
    }
}

pub fn run(day: u32, time: f64, noise: f64) -> Value {
    let estimate = |median: f64| json!({"median": median, "noise": noise});
    let side = |tool: &str, time: f64| json!({"tool": tool, "flags": [AWKWARD_NAME], "nanoseconds": estimate(time), "peak_bytes": estimate(5e7)});
    let point =
        |at: u64| json!({"at": at, "tessir": estimate(time), "peer": estimate(20.0 * time)});
    let sweeps =
        json!([{"job": "print", "workload": AWKWARD_NAME, "points": [point(1), point(2)]}]);
    json!({
        "format": 1,
        "date": format!("2030-01-{day:02}T00:00:00Z"),
        "commit": format!("c0ffee{day}"),
        "machine": {"cpu": AWKWARD_NAME, "threads": 2, "system": "linux x86_64"},
        "seed": 1,
        "runs": 3,
        "peers": {"mlir-opt": "22.1.0"},
        "jobs": [{
            "job": AWKWARD_NAME, "workload": AWKWARD_NAME, "ops": 1000, "check": "same text",
            "tessir": side("tessir-opt", time), "peer": side("mlir-opt", 20.0 * time),
        }],
        "threads": sweeps,
        "growth": sweeps,
        "library": [{"name": "one-thread/parse", "ops": 1000, "nanoseconds": estimate(time)}],
        "failures": [],
    })
}
