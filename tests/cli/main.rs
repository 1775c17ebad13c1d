//! `tessir-opt` as a process: its flags, files, streams and exit status.

mod batch;
mod formats;
mod invariance;
mod measuring;
#[cfg(unix)]
mod overlap;
mod repetition;

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

const GOOD: &str = "func.func private @f()\n";
const PRINTED: &str = "module {\n  func.func private @f()\n}\n\n";
const BAD: &str = "func.func private @f(bad)\n";
const FOLDABLE: &str = "func.func @f() -> i32 {
  %0 = arith.constant 21 : i32
  %1 = arith.addi %0, %0 : i32
  return %1 : i32
}
";

#[test]
#[cfg(not(unix))]
#[ignore = "needs Unix"]
fn links_and_permissions() {
    panic!("these tests need Unix");
}

/// A folder to run the tool in.
struct Folder(TempDir);

impl Folder {
    /// A folder whose one file, `in.mlir`, holds `input`.
    fn with(input: impl AsRef<[u8]>) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("in.mlir", input);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tessir-opt"));
        command.args(shlex::split(args).unwrap()).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    fn run(&self, args: &str) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// Runs `tessir-translate` instead.
    fn translate(&self, args: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tessir-translate"));
        command.args(args.split(' ')).current_dir(&self.0).output().unwrap().into()
    }
}

#[derive(PartialEq, Debug)]
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Run {
    /// The output of a run that must succeed in silence.
    #[track_caller]
    fn output(self) -> String {
        assert_eq!((self.status, &*self.stderr), (Some(0), ""));
        self.stdout
    }

    /// The diagnostics of a run that must fail.
    #[track_caller]
    fn errors(self) -> String {
        assert_eq!(self.status, Some(1), "{self:?}");
        self.stderr
    }
}

/// Runs the tool with `input` on its standard input.
fn run(args: &str, input: impl AsRef<[u8]>) -> Run {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).unwrap();
    Folder::with("").command(args).stdin(stdin).output().unwrap().into()
}

mod flags {
    use super::*;

    #[test]
    fn take_one_dash_or_two_and_switches_take_values() {
        let generic = run("--mlir-print-op-generic", GOOD).output();
        assert!(generic.starts_with("\"builtin.module\"()"));
        assert_eq!(run("-mlir-print-op-generic=1", GOOD).output(), generic);
        assert_eq!(run("-mlir-print-op-generic=false", GOOD).output(), PRINTED);
    }

    #[test]
    fn a_value_may_be_a_separate_negative_number() {
        let input = r#""a.b"() {c = dense<[1, 2]> : tensor<2xi8>} : () -> ()"#;
        let flags = "-allow-unregistered-dialect -mlir-print-elementsattrs-with-hex-if-larger";
        assert!(run(&format!("{flags} 1"), input).output().contains("0x0102"));
        assert!(run(&format!("{flags} -1"), input).output().contains("[1, 2]"));
    }

    #[test]
    fn mistakes_exit_1_with_a_suggestion() {
        assert!(run("--split-input", "").errors().contains("--split-input-file"));
        assert!(run("-canonicalise", "").errors().contains("--canonicalize"));
        for args in ["-p builtin.module(canonicalise)", "--mlir-print-ir-after=canonicalise"] {
            assert!(run(args, "").errors().contains("did you mean 'canonicalize'?"), "{args}");
        }
        for args in ["-j 0", "-o", "a b", "--verify-each=maybe", "--mlir-print-ir-after=nothing"] {
            assert!(run(args, "").errors().contains("error: "), "{args}");
        }
    }

    #[test]
    fn the_tool_describes_itself() {
        let help = run("-help", "").output();
        assert!(help.lines().count() < 70 && help.lines().all(|line| line.len() <= 100), "{help}");
        let rare = "--mlir-print-value-users";
        assert!(!help.contains(rare) && run("--help-hidden", "").output().contains(rare));
        assert!(run("--version", "").output().contains(env!("CARGO_PKG_VERSION")));
        assert!(run("--list-passes", "").output().contains("\n  --cse "));
        assert!(run("--show-dialects", "").output().starts_with("Available Dialects: affine,"));
    }

    #[test]
    fn the_top_level_op_can_stand_alone() {
        assert_eq!(run("--no-implicit-module", GOOD).output(), format!("{GOOD}\n"));
    }
}

mod passes {
    use super::*;

    #[test]
    fn run_from_flags_or_from_a_pipeline_but_not_both() {
        let folded = run("--canonicalize --cse", FOLDABLE).output();
        assert!(folded.contains("arith.constant 42 : i32"));
        let pipeline = "--pass-pipeline 'builtin.module(func.func(canonicalize,cse))'";
        assert_eq!(run(pipeline, FOLDABLE).output(), folded);
        assert!(run(&format!("--cse {pipeline}"), FOLDABLE).errors().contains("can't be used"));
    }

    #[test]
    fn the_pipeline_is_in_the_order_of_the_flags() {
        let pipeline = run("--cse --canonicalize --dump-pass-pipeline", GOOD).stderr;
        assert!(pipeline.find("cse").unwrap() < pipeline.find("canonicalize").unwrap());
    }

    #[test]
    fn the_ir_is_dumped_on_request() {
        let banners = |flags: &str| -> Vec<String> {
            let pipeline = "-p 'builtin.module(func.func(canonicalize,cse))'";
            let dumps = run(&format!("{pipeline} {flags}"), FOLDABLE).stderr;
            let banners = dumps.lines().filter_map(|line| line.strip_prefix("// -----// IR Dump "));
            banners.map(|banner| banner.trim_end_matches(" //----- //").to_owned()).collect()
        };
        let canonicalized = "After Canonicalizer (canonicalize)";
        assert_eq!(banners("-mlir-print-ir-before=cse"), ["Before CSE (cse)"]);
        assert_eq!(banners("-mlir-print-ir-after-all"), [canonicalized, "After CSE (cse)"]);
        assert_eq!(
            banners("-mlir-print-ir-after-all -mlir-print-ir-after-change"),
            [canonicalized]
        );
        assert!(banners("-mlir-print-ir-after-all -mlir-print-ir-after-failure").is_empty());
    }

    #[test]
    fn a_dump_can_show_the_whole_module() {
        let function = |index| FOLDABLE.replace("@f", &format!("@f{index}"));
        let flags = "-p 'builtin.module(func.func(canonicalize))' -mlir-print-ir-module-scope";
        let flags = format!("{flags} -mlir-print-ir-after-all");
        let dumps = run(&flags, (0..3).map(function).collect::<String>()).stderr;
        let dumps: Vec<_> = dumps.split("// -----// IR Dump After ").skip(1).collect();
        assert!(dumps[1].starts_with("Canonicalizer (canonicalize) ('func.func' operation: @f1)"));
        let unfolded = dumps.iter().map(|dump| dump.matches("arith.addi").count());
        assert_eq!(Vec::from_iter(unfolded), [2, 1, 0]);
    }

    #[test]
    fn any_number_of_threads_gives_the_same_bytes() {
        let function = |index| FOLDABLE.replace("@f", &format!("@f{index}"));
        let folder = Folder::with((0..2000).map(function).collect::<String>());
        let run = |threads| folder.run(&format!("in.mlir --canonicalize --cse {threads}")).output();
        let serial = run("--mlir-disable-threading");
        for threads in ["", "-j 1", "-j2", "-j=7"] {
            assert!(run(threads) == serial, "{threads}");
        }
    }
}

mod input {
    use super::*;

    #[test]
    fn is_a_file_or_standard_input() {
        assert_eq!(Folder::with(GOOD).run("in.mlir").output(), PRINTED);
        assert_eq!(run("", GOOD).output(), PRINTED);
        assert_eq!(run("- -o -", GOOD).output(), PRINTED);
    }

    #[test]
    fn a_missing_file_is_named() {
        assert!(
            run("absent.mlir", "").errors().starts_with("cannot open input file 'absent.mlir': ")
        );
        assert!(run(".", "").errors().starts_with("cannot open input file '.': "));
    }

    #[test]
    #[cfg_attr(not(unix), ignore = "needs sparse files")]
    fn a_file_beyond_the_limit_is_refused_unread() {
        let folder = Folder::with("");
        File::create(folder.path("in.mlir")).unwrap().set_len(1 << 40).unwrap();
        assert!(folder.run("in.mlir").errors().contains("larger than the limit of 4 GiB"));
    }

    #[test]
    fn a_byte_order_mark_changes_nothing() {
        for text in [GOOD, BAD] {
            let marked = format!("\u{FEFF}{text}");
            let [little, big] = [u16::to_le_bytes, u16::to_be_bytes]
                .map(|order| marked.encode_utf16().flat_map(order).collect());
            let plain = Folder::with(text).run("in.mlir");
            for bytes in [marked.into_bytes(), little, big] {
                assert_eq!(Folder::with(bytes).run("in.mlir"), plain);
            }
        }
    }

    #[test]
    fn strings_need_not_be_utf8() {
        assert!(run("", b"module attributes {a.b = \"\xFF\"} {}").output().contains(r#""\FF""#));
    }

    #[test]
    fn carriage_returns_change_nothing() {
        let text = format!("{GOOD}// -----\n// expected-error@below {{{{non-function}}}}\n{BAD}");
        for flags in ["--split-input-file", "--split-input-file --verify-diagnostics"] {
            assert_eq!(run(flags, text.replace('\n', "\r\n")), run(flags, &text));
        }
    }
}

mod output {
    use super::*;

    #[test]
    fn may_replace_the_input() {
        let folder = Folder::with(GOOD);
        assert_eq!(folder.run("in.mlir -o in.mlir").output(), "");
        assert_eq!(folder.read("in.mlir"), PRINTED);
    }

    #[test]
    fn is_untouched_after_an_error() {
        let folder = Folder::with(format!("{GOOD}// -----\n{BAD}"));
        folder.write("out.mlir", "before");
        folder.run("in.mlir --split-input-file -o out.mlir").errors();
        folder.run("in.mlir --split-input-file -o new.mlir").errors();
        assert_eq!(folder.read("out.mlir"), "before");
        assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
    }

    #[test]
    fn a_missing_folder_is_named() {
        assert!(
            run("-o absent/out", GOOD)
                .errors()
                .starts_with("cannot open output file 'absent/out': ")
        );
    }

    #[test]
    fn a_closed_pipe_ends_quietly() {
        let (_, writer) = std::io::pipe().unwrap();
        let output = Folder::with(GOOD).command("in.mlir").stdout(writer).output().unwrap();
        Run::from(output).output();
    }

    #[test]
    #[cfg(unix)]
    fn keeps_links_and_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = Folder::with(GOOD);
        let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
        symlink("target", folder.path("link")).unwrap();
        folder.run("in.mlir -o link").output();
        assert_eq!(mode("target"), mode("in.mlir"));

        folder.write("target", "before");
        fs::set_permissions(folder.path("target"), PermissionsExt::from_mode(0o640)).unwrap();
        folder.run("in.mlir -o link").output();
        assert!(folder.path("link").is_symlink());
        assert_eq!((&*folder.read("target"), mode("target")), (PRINTED, 0o640));
    }

    #[test]
    #[cfg_attr(not(unix), ignore = "needs /dev/fd")]
    fn may_be_a_pipe_or_an_open_descriptor() {
        let folder = Folder::with(GOOD);
        assert_eq!(folder.run("in.mlir -o /dev/fd/1").output(), PRINTED);

        folder.write("log", "before\n");
        let log = File::options().append(true).open(folder.path("log")).unwrap();
        assert!(folder.command("in.mlir -o /dev/fd/1").stdout(log).status().unwrap().success());
        assert_eq!(folder.read("log"), format!("before\n{PRINTED}"));
    }
}

mod splitting {
    use super::*;

    #[test]
    fn a_bad_piece_fails_alone_and_keeps_its_place_in_the_file() {
        let run = run(
            "--split-input-file",
            format!("{GOOD}// -----\n{BAD}// ----- {BAD}// -----\n{GOOD}"),
        );
        assert_eq!(run.stdout, format!("{PRINTED}// -----\n// -----\n// -----\n{PRINTED}"));
        let errors = run.errors();
        assert!(errors.contains("<stdin>:3:22: error") && errors.contains("<stdin>:4:31: error"));
    }

    #[test]
    fn markers_can_be_chosen() {
        let flags = "--split-input-file='// cut' --output-split-marker ---";
        let output = run(flags, format!("{GOOD}// cut\n{GOOD}")).output();
        assert_eq!(output, format!("{PRINTED}---\n{PRINTED}"));
    }

    #[test]
    fn a_near_miss_is_a_warning() {
        let run = run("--split-input-file", format!("{GOOD}// ----\n"));
        assert_eq!((run.status, &*run.stdout), (Some(0), PRINTED));
        let warning = "<stdin>:2:7: warning: near miss with file split marker\n// ----\n      ^\n";
        assert_eq!(run.stderr, warning);
    }
}

mod diagnostics {
    use super::*;

    #[test]
    fn quote_the_source_of_errors_and_notes() {
        let folder = Folder::with(format!("{GOOD}\t{GOOD}"));
        let error = "\
in.mlir:2:2: error: redefinition of symbol named 'f'
        func.func private @f()
        ^
";
        let note = "\
in.mlir:1:1: note: see existing symbol definition here
func.func private @f()
^
";
        let errors = |flag| folder.run(&format!("in.mlir {flag}")).errors();
        assert_eq!(errors("--mlir-print-op-on-diagnostic=0"), format!("{error}{note}"));
        assert_eq!(errors("--mlir-disable-diagnostic-notes"), error);
        assert!(errors("").contains("in.mlir:2:2: note: see current operation"));
    }

    #[test]
    fn show_the_calls_that_led_to_an_op() {
        let folder = Folder::with(format!(
            r#"{GOOD} func.func private @f() loc(callsite("callee":1:2 at "caller":1:3))"#
        ));
        folder.write("caller", "a call");
        let errors = folder.run("in.mlir").errors();
        assert!(errors.starts_with("callee:1:2: error: "), "{errors}");
        assert!(errors.contains("'f'\ncaller:1:3: note: called from\na call\n  ^\n"), "{errors}");
    }

    #[test]
    fn say_what_an_unknown_name_may_be() {
        let lacking = "; 'tosa' is a dialect of MLIR's that this tool lacks";
        for (text, ending) in [
            ("arith.adid", "is unknown; did you mean 'arith.addi'?"),
            ("func.func @f() { retrun }", "as well); did you mean 'func.return'?"),
            (r#""spirv.iadd"() : () -> ()"#, "operations; did you mean 'spirv.IAdd'?"),
            ("memref.laod", "; did you mean 'memref.load'?"),
            ("arth.addi", "'arth.addi'; did you mean 'arith'?"),
            ("arith.nothing", "'arith.nothing' is unknown"),
            ("tosa.matmul", lacking),
            (r#""tosa.matmul"() : () -> ()"#, lacking),
            ("#a = #tosa.thing", lacking),
            ("module\u{A0}{}", "unexpected character U+00A0, a no-break space"),
        ] {
            let errors = run("", text).errors();
            assert!(errors.lines().next().unwrap().ends_with(ending), "{errors}");
        }
    }

    #[test]
    fn surprises_fail_verification() {
        let input = format!("// expected-error@+1 {{{{other}}}}\n{BAD}");
        let unexpected = "\
<stdin>:2:22: error: unexpected error: expected non-function type
func.func private @f(bad)
                     ^
";
        let unmet = "\
<stdin>:1:4: error: expected error \"other\" was not produced
// expected-error@+1 {{other}}
   ^~~~~
";
        assert_eq!(run("--verify-diagnostics", &input).errors(), format!("{unexpected}{unmet}"));
        assert_eq!(run("--verify-diagnostics=only-expected", &input).errors(), unmet);
        assert_eq!(run("--verify-diagnostics=only-expected", BAD).output(), "");
    }

    #[test]
    fn the_wrong_severity_is_pointed_out() {
        let input = format!("// expected-warning@+1 {{{{non-function}}}}\n{BAD}");
        let message = "<stdin>:1:4: error: 'error' diagnostic emitted when expecting a 'warning'";
        assert!(run("--verify-diagnostics", input).errors().starts_with(message));
    }
}
