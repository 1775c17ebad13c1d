//! What a copy of a compiler's binary keeps, and what passes and errors make of one.

use tessir::dialect::spirv::opcode;

use crate::glsl;
use crate::tools::{files, khronos, opt, translate, words};

fn compile(source: &str, flags: &[&str]) -> Vec<u8> {
    let args = ["--target-env", "vulkan1.1", "-S", "comp", "in", "-o", "out"];
    khronos("glslang", &[&args, flags].concat(), source.as_bytes()).unwrap()
}

/// The valid binary that `flags` make of `binary`.
fn transform(flags: &[&str], binary: &[u8]) -> Vec<u8> {
    let result = opt(&[flags, &["--emit-spirv"]].concat(), binary).unwrap();
    khronos("spirv-val", &["--target-env", "vulkan1.1", "in"], &result).unwrap();
    result
}

/// The operands of each instruction with this opcode.
fn all(binary: &[u8], opcode: u32) -> Vec<Vec<u32>> {
    let (words, mut offset, mut found) = (words(binary), 5, Vec::new());
    while let Some(&first) = words.get(offset) {
        let end = offset + (first >> 16) as usize;
        if first & 0xFFFF == opcode {
            found.push(words[offset + 1..end].to_vec());
        }
        offset = end;
    }
    found
}

/// The numbers of the lines that `binary` has, in order and each once.
fn lines(binary: &[u8]) -> Vec<u32> {
    let mut lines: Vec<_> = all(binary, opcode::Line).iter().map(|it| it[1]).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

const CALLS: &str = "#version 450
layout(binding = 0) buffer Words { uint w[]; };
uint find(uint x) {
  for (uint i = 0u; i < 4u; i++)
    if (w[i] == x)
      return i;
  return 9u;
}
void main() {
  w[0] = find(w[1]) + find(w[2]);
}";

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn a_copy_adds_nothing_and_keeps_debug_information() {
    let sources = files("shaders").into_iter().map(|it| it.1).chain((0..3).map(glsl::shader));
    for source in sources {
        for debug in ["-g", "-gVS"] {
            let original = compile(&source, &[debug]);
            let original =
                khronos("spirv-opt", &["--ssa-rewrite", "in", "-o", "out"], &original).unwrap();
            let copy = transform(&[], &original);
            assert!(transform(&[], &copy) == copy, "a second copy differs:\n{source}");
            let counts = |opcode| (all(&copy, opcode).len(), all(&original, opcode).len());
            for opcode in [opcode::Label, opcode::Phi, opcode::Name, opcode::Line, opcode::ExtInst]
            {
                assert!(counts(opcode).0 <= counts(opcode).1, "more of opcode {opcode}:\n{source}");
            }
            for opcode in [opcode::Source, opcode::String, opcode::ModuleProcessed] {
                assert_eq!(counts(opcode).0, counts(opcode).1, "opcode {opcode}:\n{source}");
            }
        }
    }
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn lines_survive_inlining_and_text() {
    let original = compile(CALLS, &["-g"]);
    let dead_code = "--pass-pipeline=builtin.module(spirv.module(symbol-privatize,inline))";
    let inlined = transform(&[dead_code], &original);
    assert_eq!(all(&inlined, opcode::Function).len(), 1);
    assert!(
        [4, 5, 6, 10].iter().all(|line| lines(&inlined).contains(line)),
        "{:?}",
        lines(&inlined)
    );

    let text = translate(&["--deserialize-spirv", "--mlir-print-debuginfo"], &original).unwrap();
    assert_eq!(lines(&transform(&[], &text)), lines(&original));
    assert_eq!(lines(&transform(&[], &original)), lines(&original));
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn an_inlined_scope_says_where_it_was_called() {
    const SCOPE: u32 = 23;
    const INLINED_AT: u32 = 25;
    const DEFINITION: u32 = 101;
    let inlined = transform(&["--inline"], &compile(CALLS, &["-gVS"]));
    assert!(all(&inlined, opcode::FunctionCall).is_empty());
    let numbered =
        |number| all(&inlined, opcode::ExtInst).into_iter().filter(move |it| it[3] == number);
    assert_eq!(numbered(DEFINITION).count(), all(&inlined, opcode::Function).len());
    let site = numbered(INLINED_AT).next().unwrap();
    assert!(all(&inlined, opcode::Constant).iter().any(|it| it[1..] == [site[4], 10]));
    assert!(numbered(SCOPE).any(|scope| scope.get(5) == Some(&site[1])));
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn stripping_leaves_no_debug_information_and_no_names() {
    use opcode::*;
    for debug in ["-g", "-gVS"] {
        for flags in [&["--strip-debuginfo"][..], &["--inline", "--strip-debuginfo"]] {
            let stripped = transform(flags, &compile(CALLS, &[debug]));
            for opcode in [Source, String, Line, NoLine, Name, MemberName, ModuleProcessed, ExtInst]
            {
                assert!(all(&stripped, opcode).is_empty(), "opcode {opcode} is left of {debug}");
            }
        }
    }
}

#[test]
fn the_name_of_an_entry_point_does_not_become_that_of_its_function() {
    let text = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
      spirv.func @main() "None" { spirv.Return }
      spirv.EntryPoint "Vertex" @main
    }"#;
    let nameless = opt(&["--strip-debuginfo", "--emit-spirv"], text.as_bytes()).unwrap();
    assert!(all(&nameless, opcode::Name).is_empty());
    assert_eq!(opt(&["--emit-spirv"], &nameless).unwrap(), nameless);
}

#[test]
fn an_error_about_a_binary_names_the_function_and_the_instruction() {
    let text = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
      spirv.func @pick(%c: i1, %a: vector<2xi32>) -> vector<2xi32> "None" {
        %0 = spirv.Select %c, %a, %a : i1, vector<2xi32>
        spirv.ReturnValue %0 : vector<2xi32>
      }
    }"#;
    let mut binary = opt(&["--emit-spirv", "--no-validate"], text.as_bytes()).unwrap();
    let error = opt(&["--emit-spirv"], &binary).unwrap_err();
    assert!(error.contains("OpSelect") && error.contains("in function @pick"), "{error}");
    assert!(!error.contains("<unknown>"), "{error}");

    // The operand of the return is the last word but one.
    let at = binary.len() - 8;
    binary[at] = 99;
    let error = opt(&[], &binary).unwrap_err();
    assert!(error.contains("OpReturnValue") && error.contains("function @pick"), "{error}");
}
