//! The flags of `tessir-translate`.

use std::fs;

use crate::tools::{translate, words};

const VALID: &str = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @f(%arg0: i1) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %arg0, ^bb1, ^bb2
    ^bb1:
      spirv.Branch ^bb2
    ^bb2:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
"#;
const INVALID: &str = "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {\n}\n";

fn run(flags: &str, input: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
    translate(&flags.split(' ').collect::<Vec<_>>(), input.as_ref())
}

fn binary() -> Vec<u8> {
    run("--serialize-spirv", VALID).unwrap()
}

#[test]
fn a_module_is_found_with_or_without_one_around_it() {
    assert_eq!(run("-serialize-spirv -no-implicit-module", VALID).unwrap(), binary());
    assert_eq!(
        run("--serialize-spirv --mlir-disable-threading", format!("module {{ {VALID} }}")).unwrap(),
        binary()
    );
}

#[test]
fn a_round_trip_is_both_translations() {
    let big_endian: Vec<_> = words(&binary()).into_iter().flat_map(u32::to_be_bytes).collect();
    let text = run("--deserialize-spirv", binary()).unwrap();
    assert!(String::from_utf8_lossy(&text).contains("spirv.mlir.selection {"));
    assert_eq!(run("--deserialize-spirv", big_endian).unwrap(), text);
    assert_eq!(run("--test-spirv-roundtrip", VALID).unwrap(), text);
}

#[test]
fn control_flow_can_be_left_as_blocks() {
    let text = run("--deserialize-spirv --spirv-structurize-control-flow=false", binary()).unwrap();
    assert!(!String::from_utf8(text).unwrap().contains("spirv.mlir.selection {"));
}

#[test]
fn only_a_binary_that_is_written_is_validated() {
    assert!(run("--serialize-spirv", INVALID).unwrap_err().starts_with("<stdin>:1:1: error: "));
    assert!(run("--serialize-spirv --no-validate", INVALID).is_ok());
    assert!(run("--test-spirv-roundtrip", INVALID).is_ok());
    let expecting = format!("// expected-error@below {{{{needs capability Linkage}}}}\n{INVALID}");
    assert!(run("--serialize-spirv --verify-diagnostics", expecting).is_ok());
}

#[test]
fn exactly_one_translation_is_asked_for() {
    assert!(run("--no-validate", VALID).is_err());
    assert!(run("--serialize-spirv --deserialize-spirv", VALID).is_err());
}

#[test]
fn each_piece_is_saved_in_a_file_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let save = |prefix: &str| {
        let flag = format!(
            "--spirv-save-validation-files-with-prefix={}",
            folder.path().join(prefix).display()
        );
        let input = format!("{VALID}// -----\n{VALID}");
        translate(&["--serialize-spirv", "--split-input-file", &flag], input.as_bytes())
    };
    save("module").unwrap();
    let saved =
        fs::read_dir(&folder).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
    assert_eq!(saved.collect::<Vec<_>>(), [binary(), binary()]);
    assert!(save("missing/module").unwrap_err().contains("directory does not exist"));
}

#[test]
fn a_refused_module_leaves_the_output_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.spv");
    let flags = ["--serialize-spirv", "-o", path.to_str().unwrap()];
    translate(&flags, VALID.as_bytes()).unwrap();
    translate(&flags, INVALID.as_bytes()).unwrap_err();
    assert_eq!(fs::read(path).unwrap(), binary());
}
