//! A stream gives what the usual path gives, or gives up.

use std::sync::Arc;

use tessir_workloads::{ARITH, SPIRV};

use super::*;
use crate::cli::input::Contents;

const OPS: usize = 3_000;

fn manager(pipeline: &str) -> PassManager {
    PassManager::parse(&crate::passes::registry(), &format!("builtin.module({pipeline})")).unwrap()
}

/// The text after `pipeline`, unless the stream gives up.
fn streamed(text: &str, pipeline: &str) -> Option<String> {
    let contents = Contents::Read(Arc::new(text.into()), 0..text.len());
    let piece = Piece { cx: crate::context(), contents, options: ParseOptions::default() };
    let options = &PrintOptions { assume_verified: true, ..PrintOptions::default() };
    let (stream, mut out) =
        (Stream { passes: &manager(pipeline), options, shard_bytes: 32 << 10 }, Vec::new());
    stream.try_run(&piece, &mut out).ok().map(|()| String::from_utf8(out).unwrap())
}

fn usual(text: &str, pipeline: &str) -> String {
    let mut module =
        Module::parse(&crate::context(), text.as_bytes(), &Default::default()).unwrap();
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
    let calls = "  call @middle(%x) : (i32) -> ()\n  call @declared() : () -> ()";
    for (text, pipeline) in [
        (&arith, ""),
        (&arith, "canonicalize,cse"),
        (&arith.replace('\n', "\r\n"), "func.func(cse),convert-scf-to-cf"),
        (&format!("module @m attributes {{my.version = 1}} {{\n{arith}}}"), "cse"),
        (&spirv, "spirv.module(spirv.func(canonicalize)),cse"),
        (&(spirv.clone() + &spirv[spirv.find("spirv.module").unwrap()..].repeat(2)), "cse"),
        (&(with_middle(calls) + "func.func private @declared()"), "cse"),
        (&(with_middle("  call @\"a b\"() : () -> ()") + "func.func private @\"a b\"()"), ""),
        (&with_middle("  return\n}\nfunc.func private @declared()\nfunc.func @next() {"), ""),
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
        "  return\n}\nmodule attributes {version = 1} {\n}\nfunc.func @next() {",
    ] {
        let text = with_middle(body) + "#later = 1 : i32";
        assert!(Module::parse(&crate::context(), text.as_bytes(), &Default::default()).is_err());
        assert_eq!(streamed(&text, "canonicalize"), None, "{body}");
    }
}

#[test]
fn what_needs_the_whole_module_is_not_streamed() {
    for (body, pass) in [
        ("  %0 = arith.constant {map = affine_map<(d0) -> (d0)>} 1 : i32", ""),
        ("  %0 = arith.constant {id = distinct[7]<>} 1 : i32", ""),
        ("  return\n}\n%0 = arith.constant 7 : i32\nfunc.func @next() {", ""),
        ("  %0 = spv.Not %x : i32", ""),
        ("  scf.execute_region {\n    scf.yield\n}", "cse"),
        ("", "symbol-dce"),
    ] {
        assert_eq!(streamed(&with_middle(body), pass), None, "{body}");
    }
    let user = with_middle("  %0 = arith.constant dense_resource<weights> : tensor<1xi32>");
    let blobs = r#"{-# dialect_resources: { builtin: { weights: "0x0400000007000000" } } #-}"#;
    assert!(streamed(&user, "").is_some());
    assert_eq!(streamed(&(user + blobs), ""), None);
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
