//! `tessir-run` and `tessir::run`. The tests that need lavapipe run only on request:
//! `cargo test --test run -- --ignored`.

mod arrays;
mod device;
mod expansions;
mod host;
mod loops;
mod tensors;
mod tool;

use tessir::Module;
use tessir::run::{Array, Program, RunOptions};

/// The program that `text` is after `passes`, for lavapipe.
fn program(text: &str, passes: &str) -> Program {
    let parsed = Module::parse(&tessir::context(), text.as_bytes(), &Default::default());
    let mut module = parsed.unwrap_or_else(|error| panic!("{error}\n{text}"));
    tessir::passes::run(&mut module, passes).unwrap();
    let options = RunOptions { device: Some("llvmpipe".into()), ..RunOptions::default() };
    Program::new(module, options).unwrap()
}

fn call(text: &str, passes: &str, arguments: &[Array]) -> Vec<Array> {
    program(text, passes).call("main", arguments).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// What the tool prints for a program, or else the first line of its error.
fn printed(text: &str) -> Result<String, String> {
    let run = tessir::cli::Run.capture(["-"], text.as_bytes());
    let [stdout, stderr] = [run.stdout, run.stderr].map(|it| String::from_utf8(it).unwrap());
    if run.success { Ok(stdout) } else { Err(stderr.lines().next().unwrap().into()) }
}

/// Checks each case of `file`, whose `// prints:` or `// fails:` lines say what it must do.
fn check_cases(file: &str) {
    let mut wrong = Vec::new();
    for case in file.split("// -----\n") {
        let lines = |prefix| case.lines().filter_map(move |it| it.strip_prefix(prefix));
        let expected = match lines("// fails: ").next() {
            Some(error) => Err(format!("<stdin>:{error}")),
            None => Ok(lines("// prints: ").map(|it| format!("{it}\n")).collect()),
        };
        let found = printed(case);
        if found != expected {
            wrong.push(format!("expected {expected:?}\n   found {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
