//! Inputs and outputs that are not text.

use super::*;

const SHADER: &str = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @f() -> i32 "None" {
    %0 = spirv.Constant 21 : i32
    %1 = spirv.IAdd %0, %0 : i32
    spirv.ReturnValue %1 : i32
  }
}
"#;

#[test]
fn a_binary_is_what_the_serializer_writes() {
    let folder = Folder::with(SHADER);
    folder.run("in.mlir --emit-spirv -o a.spv").output();
    folder.translate("in.mlir --serialize-spirv -o b.spv").output();
    assert_eq!(fs::read(folder.path("a.spv")).unwrap(), fs::read(folder.path("b.spv")).unwrap());
}

#[test]
fn a_binary_is_known_by_its_magic_number_in_either_byte_order() {
    let folder = Folder::with(SHADER);
    folder.run("in.mlir --emit-spirv -o little").output();
    let mut bytes = fs::read(folder.path("little")).unwrap();
    bytes.chunks_mut(4).for_each(<[u8]>::reverse);
    folder.write("big", &bytes);
    let text = folder.run("little").output();
    assert!(text.starts_with("module {\n  spirv.module ") && text.contains("IAdd"), "{text}");
    assert_eq!(folder.run("big --verify-roundtrip").output(), text);
    assert!(folder.run("big --no-implicit-module").output().starts_with("spirv.module "));

    folder.write("cut.spv", &bytes[..30]);
    assert!(folder.run("cut.spv").errors().starts_with("cut.spv:0:0: error: at word 7: "));
}

#[test]
fn a_binary_is_optimized() {
    let folder = Folder::with(SHADER);
    folder.run("in.mlir --emit-spirv -o in.spv").output();
    for passes in
        ["--canonicalize --cse", "-p builtin.module(spirv.module(spirv.func(canonicalize)))"]
    {
        folder.run(&format!("in.spv {passes} --emit-spirv -o out.spv")).output();
        let text = folder.run("out.spv").output();
        assert!(text.contains("spirv.Constant 42") && !text.contains("IAdd"), "{text}");
    }
}

#[test]
fn an_invalid_binary_is_written_only_on_request() {
    let folder = Folder::with(SHADER.replace(", Linkage", ""));
    folder.run("in.mlir --emit-spirv --check").errors();
    folder.run("in.mlir --emit-spirv -o out.spv").errors();
    assert!(!folder.path("out.spv").exists());
    folder.run("in.mlir --emit-spirv --no-validate -o out.spv").output();
    assert!(folder.path("out.spv").exists());
}

#[test]
fn a_batch_takes_and_gives_the_extensions_of_its_formats() {
    let folder = Folder::with(SHADER);
    assert_eq!(folder.translate(". --serialize-spirv --output-dir .").status, Some(0));
    assert_eq!(folder.translate(". --deserialize-spirv --output-dir text").status, Some(0));
    assert_eq!(folder.run("text --emit-spirv --output-dir text/again").status, Some(0));
    assert_eq!(folder.files("."), ["in.mlir", "in.spv", "text/again/in.spv", "text/in.mlir"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux")]
fn a_binary_is_not_written_to_a_terminal() {
    // This opens a new terminal, which nothing else uses.
    let terminal = File::options().write(true).open("/dev/ptmx").expect("a new terminal");
    let output = Folder::with(SHADER).command("in.mlir --emit-spirv").stdout(terminal).output();
    assert!(Run::from(output.unwrap()).errors().contains("not written to a terminal"));
}

#[test]
fn bytecode_is_known_by_its_magic_number() {
    let folder = Folder::with(SHADER.replace("@f", "@\"// -----\""));
    let text = folder.run("in.mlir").output();
    for flags in ["", "--emit-bytecode-version=0"] {
        folder.run(&format!("in.mlir --emit-bytecode {flags} -o any")).output();
        assert_eq!(folder.run("any --split-input-file").output(), text);
    }
    folder.run("in.mlir --no-implicit-module --emit-bytecode -o bare").output();
    folder.translate("bare --no-implicit-module --serialize-spirv -o a.spv").output();
    assert_eq!(folder.run("in.mlir --emit-bytecode --output-dir out").status, Some(0));
    assert_eq!(folder.files("out"), ["in.mlirbc"]);

    folder.write("cut", &fs::read(folder.path("any")).unwrap()[..4]);
    assert!(folder.run("cut").errors().starts_with("cut:0:0: error: at byte 4: "));
    assert_ne!(folder.run("in.mlir --emit-bytecode --emit-bytecode-version=7").status, Some(0));
}

#[test]
fn what_a_version_of_bytecode_cannot_hold_is_a_located_error() {
    let flags = "--allow-unregistered-dialect --emit-bytecode --emit-bytecode-version=4";
    let errors = run(flags, r#""x.op"() <{a}> : () -> ()"#).errors();
    assert!(errors.starts_with("<stdin>:1:1: error: 'x.op' op has properties"), "{errors}");
}

#[test]
fn bytecode_has_the_sizes_of_groups_that_text_leaves_out() {
    let folder = Folder::with(r#"%0 = "memref.alloc"() : () -> memref<4xf32>"#);
    folder.run("in.mlir --emit-bytecode -o out").output();
    assert_eq!(folder.run("out").output(), folder.run("in.mlir").output());
}

#[test]
fn a_round_trip_leaves_the_output_as_it_is() {
    assert!(run("--verify-roundtrip", FOLDABLE).output().contains("arith.addi"));
}
