//! A streamed job gives what the usual path gives, or gives up.

use std::fs;

use tessir::dialect::spirv::binary::{
    deserialize, deserialize_as_stream, serialize, serialize_stream, to_bytes,
};
use tessir::{Module, PassManager, Stream};
use tessir_workloads::{ARITH, SPIRV};

use crate::Folder;

const OPS: usize = 9_000;

fn manager(pipeline: &str) -> PassManager {
    PassManager::parse(&tessir::passes::registry(), &format!("builtin.module({pipeline})")).unwrap()
}

fn printed(stream: &Stream<'_>) -> Option<String> {
    let mut out = Vec::new();
    stream.write(&mut out, &Default::default())?.unwrap();
    String::from_utf8(out).ok()
}

/// The text after `pipeline`, unless the stream gives up or the text is invalid.
fn streamed(text: &str, pipeline: &str) -> Option<String> {
    let (cx, passes) = (tessir::context(), manager(pipeline));
    let consume = |stream: Stream<'_>| printed(&stream.run(&passes)?);
    Stream::parse(&cx, &text.as_bytes(), &Default::default(), consume)
}

fn usual(text: &str, pipeline: &str) -> String {
    let mut module =
        Module::parse(&tessir::context(), text.as_bytes(), &Default::default()).unwrap();
    manager(pipeline).run(&mut module).unwrap();
    module.to_string()
}

/// Many functions, with one in the middle that has `body`.
fn with_middle(body: &str) -> String {
    let text = ARITH.generate(OPS, 1);
    let middle = text[text.len() / 2..].find("\nfunc.func").unwrap() + text.len() / 2;
    let function = format!("func.func @middle(%x: i32) {{\n{body}\n  return\n}}");
    format!("{}\n{function}{}", &text[..middle], &text[middle..])
}

#[test]
fn text_and_passes_give_the_same() {
    let (arith, spirv) = (ARITH.generate(OPS, 2), SPIRV.generate(OPS, 2));
    for (text, pipeline) in [
        (&arith, ""),
        (&arith, "canonicalize,cse"),
        (&arith.replace('\n', "\r\n"), "func.func(cse),func.func(sccp)"),
        (&spirv, "spirv.module(spirv.func(canonicalize)),cse"),
        (
            &(with_middle("  call @middle(%x) : (i32) -> () loc(#late)") + "#late = loc(unknown)"),
            "cse",
        ),
        (&(spirv.clone() + &spirv[spirv.find("spirv.module").unwrap()..].repeat(2)), "cse"),
        (&with_middle("  return\n}\nfunc.func private @declared()\nfunc.func @next() {"), ""),
        (&(with_middle("") + "%top = arith.constant 7 : i32"), ""),
    ] {
        assert!(streamed(text, pipeline) == Some(usual(text, pipeline)), "{pipeline}");
    }
}

#[test]
fn no_fault_in_a_body_is_missed() {
    for body in [
        "  %0 = arith.addi %x, %nothing : i32",
        "  %0 = arith.extsi %x : i32 to i8",
        "  call @missing() : () -> ()",
        "  return\n^unreachable:\n  call @middle() : () -> ()",
        "  %0 = arith.constant #later",
        "  %0 = arith.addi %x, %x : i32 loc(#nowhere)",
        "  return\n}\nfunc.func @middle() {",
        "  return\n}\n\"scf.if\"() : () -> ()\nfunc.func @next() {",
        "  return\n}\n\"func.func\"() <{sym_name = \"odd\"}> ({}) : () -> ()\n\
         func.func @next() {\n  call @odd() : () -> ()",
    ] {
        let text = with_middle(body) + "#later = 1 : i32";
        assert!(Module::parse(&tessir::context(), text.as_bytes(), &Default::default()).is_err());
        assert_eq!(streamed(&text, "canonicalize"), None, "{body}");
    }
}

#[test]
fn the_tool_starts_again_when_a_stream_gives_up() {
    let alias = "  %0 = arith.constant {map = affine_map<(d0) -> (d0)>} 1 : i32";
    let unindented = "  scf.execute_region {\n    scf.yield\n}";
    for (body, pass) in [(alias, ""), (unindented, "cse"), ("", "symbol-dce")] {
        let text = with_middle(body);
        assert_eq!(streamed(&text, pass), None);
        let (folder, flag) = (Folder::with(&text), format!("-p 'builtin.module({pass})'"));
        assert_eq!(folder.run(&format!("in.mlir {flag} -o out.mlir")).status, Some(0));
        assert!(folder.read("out.mlir") == usual(&text, pass) + "\n");
    }
}

#[test]
fn a_binary_with_calls_is_streamed() {
    let sums = "%y = spirv.FunctionCall @f0(%x) : (f32) -> f32\n".to_owned()
        + &"spirv.FAdd %x, %y : f32\n".repeat(100);
    let function = |number| {
        format!(
            "spirv.func @f{number}(%x: f32) -> f32 \"None\" {{ {sums} spirv.ReturnValue %y : f32 }}\n"
        )
    };
    let functions: String = (0..200).map(function).collect();
    let text = format!(
        "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {{ {functions} }}"
    );
    let cx = tessir::context();
    let bytes =
        to_bytes(&Module::parse(&cx, text.as_bytes(), &Default::default()).unwrap()).unwrap();
    let expected = deserialize(&cx.fresh(), &bytes, &Default::default()).unwrap().to_string();
    let read = deserialize_as_stream(&cx.fresh(), &bytes, &Default::default(), |it| printed(&it));
    assert!(read == Some(expected));
}

#[test]
fn binaries_are_the_same_in_both_directions() {
    let (cx, text) = (tessir::context(), SPIRV.generate(3 * OPS, 3));
    let module = Module::parse(&cx, text.as_bytes(), &Default::default()).unwrap();
    let words = serialize(&module, module.root(), &Default::default()).unwrap();
    let write = |stream: Stream<'_>| serialize_stream(&stream, &Default::default());
    let written = Stream::parse(&cx, &text.as_bytes(), &Default::default(), write);
    assert!(written.map(|pieces| pieces.concat()) == Some(words.clone()));

    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let expected = deserialize(&cx.fresh(), &bytes, &Default::default()).unwrap().to_string();
    let read = deserialize_as_stream(&cx.fresh(), &bytes, &Default::default(), |it| printed(&it));
    assert!(read.as_ref() == Some(&expected));

    let folder = Folder::with(&text);
    folder.translate("--serialize-spirv in.mlir -o out.spv");
    folder.translate("--deserialize-spirv out.spv -o out.mlir");
    assert!(fs::read(folder.path("out.spv")).unwrap() == bytes);
    assert!(folder.read("out.mlir") == expected);
}

#[test]
fn nothing_between_functions_misleads_a_stream() {
    const FILLERS: &[&str] = &[
        "",
        "// func.func @remark() {\n// }",
        "func.func private @declared$()",
        "func.func @short$() { return }",
        "func.func @braces$() attributes {\n  a = \"}\"\n} {\n  return\n}",
        "func.func @late$()\n{\n  return\n}",
        "module {\nfunc.func @inner() {\n  return\n}\n}",
        "module {\n  func.func @inner() {\n    return\n  }\n}",
        "memref.global @global$ : memref<4xi32>",
        "!alias$ = i32",
        "}\nmodule {",
        "}\nmodule {\nfunc.func @alone() {\n  return\n}\n}\nmodule {",
    ];
    let (text, mut random) = (ARITH.generate(OPS, 4), fastrand::Rng::with_seed(1));
    let mut streams = 0;
    for _ in 0..24 {
        let mut functions: Vec<String> = text.split_inclusive("\n}\n").map(String::from).collect();
        for number in 0..2 {
            let filler = FILLERS[random.usize(..FILLERS.len())].replace('$', &number.to_string());
            functions.insert(random.usize(..=functions.len()), filler + "\n");
        }
        let text = format!("module {{\n{}}}\n", functions.concat());
        if let Some(printed) = streamed(&text, "") {
            assert!(printed == usual(&text, ""));
            streams += 1;
        }
    }
    assert!(streams >= 6, "only {streams} texts were streamed");
}
