//! Writing binaries.

use tessir::dialect::spirv::binary::{self, SerializeOptions};
use tessir::dialect::spirv::opcode;
use tessir::text::PrintOptions;
use tessir::{Module, PassManager};

use super::*;

#[test]
fn what_is_read_is_valid_again_also_after_passes() {
    let passes = tessir::passes::registry();
    let pipeline = PassManager::parse(&passes, "spirv.module(inline,canonicalize,cse)").unwrap();
    for sample in samples() {
        let mut module = parse(&print(&read(&sample).unwrap()));
        write(&module);
        pipeline.run(&mut module).unwrap();
        write(&module);
    }
}

#[test]
fn threads_change_neither_the_words_nor_the_text() {
    let function = |n| {
        format!(
            r#"spirv.func @f{n}(%a: i32) -> i32 "None" {{
              %k = spirv.Constant -{} : i32
              %b = spirv.FunctionCall @f{}(%k) : (i32) -> i32
              spirv.ReturnValue %b : i32
            }}"#,
            n % 97 + 1,
            n * 7 % 2000
        )
    };
    let text = library(&(0..2000).map(function).collect::<String>());
    let [serial, parallel] = [false, true].map(|threading| {
        let mut cx = tessir::context();
        cx.options.threading = threading;
        let module = parse_in(&cx, &text);
        let words = binary::serialize(&module, module.root(), &UNCHECKED).unwrap();
        let read = binary::deserialize(&cx, &bytes_of(&words), &Default::default()).unwrap();
        (words, print(&read))
    });
    assert!(serial == parallel);
    assert_eq!(serial.1.matches("spirv.FunctionCall").count(), 2000);
}

#[test]
fn a_module_is_found_inside_a_builtin_module() {
    let text = library("");
    let nested = Module::parse(&tessir::context(), text.as_bytes(), &Default::default()).unwrap();
    assert_eq!(write(&nested), write(&parse(&text)));
}

#[test]
fn deep_nesting_survives() {
    let open = "spirv.mlir.selection {\nspirv.BranchConditional %c, ^then, ^merge\n^then:\n";
    let close = "spirv.Branch ^merge\n^merge:\nspirv.mlir.merge\n}\n";
    let body = [open.repeat(1000), close.repeat(1000)].concat();
    let module =
        parse(&library(&format!("spirv.func @f(%c: i1) \"None\" {{\n{body}spirv.Return\n}}")));
    assert_eq!(
        print(&read(&write(&module)).unwrap()).matches("spirv.mlir.selection").count(),
        1000
    );
}

#[test]
fn locations_become_lines() {
    let module = parse(
        r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], [SPV_KHR_non_semantic_info]> {
          spirv.func @f(%x: f32) -> f32 "None" {
            %y = spirv.FNegate %x : f32 loc("shader.frag":12:34)
            spirv.ReturnValue %y : f32
          }
        }"#,
    );
    let options = SerializeOptions { debug_info: true, ..SerializeOptions::default() };
    let read = read(&binary::serialize(&module, module.root(), &options).unwrap()).unwrap();
    let options = PrintOptions { debug_info: true, local_scope: true, ..PrintOptions::default() };
    let text = String::from_utf8(read.root().to_text(&read, &options)).unwrap();
    assert!(text.contains(r#"spirv.FNegate %arg0 : f32 loc("shader.frag":12:34)"#), "{text}");
}

/// How many instructions of `binary` have this opcode.
fn count(binary: &[u32], opcode: u32) -> usize {
    let starts = std::iter::successors(Some(5), |&at| Some(at + (binary.get(at)? >> 16) as usize));
    starts.filter(|&at| binary.get(at).is_some_and(|word| word & 0xFFFF == opcode)).count()
}

#[test]
fn edges_of_a_switch_that_pass_different_values_to_one_case_meet_before_it() {
    let binary = write(&parse(&library(
        r#"spirv.func @f(%x: i32, %a: i32, %b: i32) -> i32 "None" {
          %switch = spirv.mlir.selection_header <None>
          spirv.Switch %x : i32, [default: ^case(%x : i32), 1: ^case(%a : i32), 2: ^end(%a : i32), 3: ^case(%b : i32)]
        ^case(%chosen: i32):
          spirv.Branch ^end(%chosen : i32)
        ^end(%result: i32):
          spirv.mlir.merge_block %switch
          spirv.ReturnValue %result : i32
        }"#,
    )));
    let text = print(&read(&binary).unwrap());
    assert_eq!(count(&binary, opcode::Switch), 2);
    assert!(
        text.contains("default: ^bb1(%0 : i32)") && text.contains("3: ^bb1(%0 : i32)"),
        "{text}"
    );
}

#[test]
fn a_sampled_image_is_made_again_in_the_block_that_uses_it() {
    let image =
        "!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>";
    let binary = write(&parse(&library(&format!(
        r#"spirv.func @f(%image: {image}, %sampler: !spirv.type<Sampler>) "None" {{
          %both = spirv.OpSampledImage(%image, %sampler) : ({image}, !spirv.type<Sampler>) -> !spirv.sampled_image<{image}>
          spirv.Branch ^next
        ^next:
          %0 = spirv.Image %both : !spirv.sampled_image<{image}>
          %1 = spirv.Image %both : !spirv.sampled_image<{image}>
          spirv.Return
        }}"#
    ))));
    assert_eq!(count(&binary, opcode::SampledImage), 2);
}

#[test]
fn a_decorated_copy_of_an_argument_is_the_phi_itself() {
    let binary = write(&parse(&library(
        r#"spirv.func @f(%x: i32) -> i32 "None" {
          spirv.Branch ^next(%x : i32)
        ^next(%phi: i32):
          %0 = spirv.OpCopyObject(%phi) {relaxed_precision} : (i32) -> i32
          spirv.ReturnValue %0 : i32
        }"#,
    )));
    assert_eq!([opcode::CopyObject, opcode::Decorate].map(|it| count(&binary, it)), [0, 1]);
}

#[test]
fn visibility_is_not_written() {
    let text =
        |attrs| library(&format!("spirv.GlobalVariable @v {attrs} : !spirv.ptr<f32, Private>"));
    assert_eq!(write(&parse(&text(r#"{sym_visibility = "private"}"#))), write(&parse(&text(""))));
}

/// `spirv-val` refuses a bitcast to a pointer to 16-bit numbers unless it is declared ahead.
#[test]
fn a_physical_pointer_to_a_struct_is_declared_ahead() {
    let module = parse(
        r#"!halves = !spirv.ptr<!spirv.struct<(i16 [0]), Block>, PhysicalStorageBuffer>
        spirv.module PhysicalStorageBuffer64 GLSL450 requires
            #spirv.vce<v1.5, [Shader, Linkage, PhysicalStorageBufferAddresses, StorageBuffer16BitAccess], []> {
          spirv.func @f(%address: vector<2xi32>) "None" {
            %0 = spirv.OpBitcast(%address) : (vector<2xi32>) -> !halves
            spirv.Return
          }
        }"#,
    );
    let words = write(&module);
    let forward = 3 << 16 | tessir::dialect::spirv::opcode::TypeForwardPointer;
    assert_eq!(words.iter().filter(|&&word| word == forward).count(), 1);
    assert_eq!(write(&read(&words).unwrap()), words);
}
