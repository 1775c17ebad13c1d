//! The command line, and assembly as the input of every tool.

use std::fs;

use serde_json::{Value, json};
use tessir::cli::{Captured, Opt, Spirv, Translate};

use crate::reflection::STAGES;
use crate::{LIBRARY, PROGRAM, binary, bytes, edited};

fn outcome(run: Captured) -> Result<Vec<u8>, String> {
    if run.success { Ok(run.stdout) } else { Err(String::from_utf8(run.stderr).unwrap()) }
}

/// The output of `tessir-spirv`, or its errors.
pub fn spirv(args: &[&str], input: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
    outcome(Spirv.capture(args, input.as_ref()))
}

fn text(args: &[&str], input: impl AsRef<[u8]>) -> String {
    String::from_utf8(spirv(args, input).unwrap()).unwrap()
}

#[test]
fn as_and_dis_undo_each_other_in_either_byte_order() {
    let little = spirv(&["as"], PROGRAM).unwrap();
    assert_eq!(little, bytes(&binary(PROGRAM)));
    let big: Vec<u8> = binary(PROGRAM).into_iter().flat_map(u32::to_be_bytes).collect();
    for input in [&little, &big] {
        assert_eq!(spirv(&["as"], text(&["dis"], input)).unwrap(), little);
    }
    let bare = text(&["dis", "--raw-id", "--no-header", "--no-indent"], &little);
    assert!(bare.starts_with("OpCapability Shader\n") && !bare.contains("%main"));
    assert_eq!(spirv(&["as", "--target-env", "vulkan1.1"], PROGRAM).unwrap()[5], 3);
    assert!(spirv(&["as"], &little).unwrap_err().contains("this is a binary already"));
}

#[test]
fn dis_shows_all_that_it_can_of_a_broken_binary_and_fails() {
    let input = bytes(&binary("OpUnknown(9999, 1) OpReturn"));
    let run = Spirv.capture(["dis"], &input);
    assert!(!run.success && run.stdout.ends_with(b"OpReturn\n"));
    assert_eq!(run.stderr, b"<stdin>:0:0: error: at word 5: opcode 9999 is not in the grammar\n");
    assert_eq!(spirv(&["dis", "--handle-unknown-opcodes"], &input), Ok(run.stdout));
}

#[test]
fn val_applies_the_environment_and_takes_the_version_from_it() {
    assert_eq!(spirv(&["val"], LIBRARY), Ok(Vec::new()));
    assert!(spirv(&["val", "--target-env=vulkan1.0"], LIBRARY).unwrap_err().contains("1.4"));
    let unversioned = edited(LIBRARY, "; Version: 1.4", "");
    assert_eq!(spirv(&["val", "--target-env", "spv1.4"], unversioned), Ok(Vec::new()));
    assert!(spirv(&["val"], "").is_err());
}

#[test]
fn val_shows_the_instruction_and_its_source_line() {
    let text = edited(LIBRARY, "OpName", "%file = OpString \"scale.comp\" OpName");
    let text = edited(&text, "%product = OpIMul", "OpLine %file 7 3 %product = OpFMul");
    let error = spirv(&["val"], bytes(&binary(&text))).unwrap_err();
    let lines: Vec<_> = error.lines().collect();
    assert!(lines[0].starts_with("<stdin>:0:0: error: at word "), "{error}");
    assert_eq!(
        lines[1..],
        ["<stdin>:0:0: note: %25 = OpFMul %10 %23 %24", "scale.comp:7:3: note: compiled from here"]
    );
}

#[test]
fn every_tool_reads_assembly_and_points_into_it() {
    let tools: [fn(&[u8]) -> Captured; 5] = [
        |input| Opt::standard().capture(["--cse"], input),
        |input| Translate::new(tessir::context()).capture(["--deserialize-spirv"], input),
        |input| Spirv.capture(["val"], input),
        |input| Spirv.capture(["opt", "-O"], input),
        |input| Spirv.capture(["link", "--create-library", "-"], input),
    ];
    let broken = edited(LIBRARY, "%word %by", "%word %typo");
    for tool in tools {
        assert_eq!(
            outcome(tool(LIBRARY.as_bytes())).unwrap(),
            tool(&bytes(&binary(LIBRARY))).stdout
        );
        let error = outcome(tool(broken.as_bytes())).unwrap_err();
        assert!(error.starts_with("<stdin>:39:1: error: "), "{error}");
        assert!(error.lines().next().unwrap().contains("%typo"), "{error}");
        assert!(error.ends_with("\n%product = OpIMul %u32 %word %typo\n^\n"), "{error}");
    }
}

#[test]
fn opt_takes_the_flags_of_spirv_opt_and_names_those_that_it_lacks() {
    assert!(text(&["dis"], spirv(&["opt"], LIBRARY).unwrap()).contains("OpName"));
    let stripped = spirv(
        &["opt", "-Os", "--strip-debug", "--preserve-bindings", "--preserve-interface"],
        LIBRARY,
    )
    .unwrap();
    assert!(!text(&["dis"], stripped).contains("OpName"));
    let error = spirv(&["opt", "--scalar-replacement=100"], LIBRARY).unwrap_err();
    assert!(
        error.starts_with("error: '--scalar-replacement' is a flag of spirv-opt that"),
        "{error}"
    );
    assert!(spirv(&["opt", "--strip-debugg"], "").unwrap_err().contains("'--strip-debug'"));
    assert!(spirv(&["vall"], "").unwrap_err().contains("'val'"));
}

#[test]
fn each_command_describes_itself() {
    for command in ["val", "opt", "dis", "as", "reflect", "link"] {
        assert!(text(&["--help"], "").contains(&format!("\n  {command} ")));
        let help = text(&[command, "--help"], "");
        assert!(help.contains(&format!("Usage: tessir-spirv {command} ")), "{help}");
        assert!(help.lines().all(|line| line.len() <= 100), "{help}");
    }
}

#[test]
fn reflect_writes_json() {
    let all: Value = serde_json::from_str(&text(&["reflect", "--json"], STAGES)).unwrap();
    let cases = [
        ("/entry_points/0/workgroup_size", json!([32, 1, 1])),
        ("/entry_points/0/workgroup_size_ids", json!([7, null, null])),
        ("/entry_points/1/inputs/0/location", json!(3)),
        ("/descriptor_sets/0/resources/0/stages", json!(["GLCompute", "Fragment"])),
        ("/descriptor_sets/0/resources/0/type/struct", json!(0)),
        ("/descriptor_sets/1/resources/0/count", json!(null)),
        ("/structs/0/members/1/type/arrays/0/stride", json!(16)),
        ("/push_constants/0/offset", json!(16)),
        ("/specialization_constants/0/name", json!("BIAS \"é\"")),
    ];
    for (path, expected) in cases {
        assert_eq!(all.pointer(path), Some(&expected), "{path}");
    }
}

#[test]
fn folders_are_batches() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    fs::create_dir_all(path("in/lib")).unwrap();
    fs::write(path("in/program.spvasm"), PROGRAM).unwrap();
    fs::write(path("in/lib/scale.spvasm"), LIBRARY).unwrap();
    fs::write(path("in/bad.spvasm"), "A title\nOpNop").unwrap();

    let error = spirv(&["as", &path("in"), "--output-dir", &path("spv")], "").unwrap_err();
    assert!(
        error.contains("expected an instruction") && error.ends_with("2 succeeded, 1 failed\n")
    );
    spirv(&["dis", &path("spv"), "--output-dir", &path("text")], "").unwrap();
    spirv(&["reflect", "--json", &path("text"), "--output-dir", &path("json")], "").unwrap();
    assert!(fs::exists(path("json/lib/scale.json")).unwrap());

    spirv(&["val", &path("in"), "--report", &path("report")], "").unwrap_err();
    let report: Value = serde_json::from_slice(&fs::read(path("report")).unwrap()).unwrap();
    assert_eq!(report["files"][0]["diagnostics"][0]["line"], 1);
    assert_eq!(report["summary"]["succeeded"], 2);

    let (output, program) = (&path("all.spv"), &path("spv/program.spv"));
    spirv(&["link", &path("spv"), "-o", output], "").unwrap();
    let linked = fs::read(output).unwrap();
    spirv(&["link", program, "-o", output, "--report", &path("report")], "").unwrap_err();
    assert_eq!(fs::read(output).unwrap(), linked);
    assert!(fs::read_to_string(path("report")).unwrap().contains("no input exports it"));
    let error = spirv(&["link", &path("spv"), "-o", program], "").unwrap_err();
    assert!(error.contains("would replace the input"), "{error}");
}
