//! The shader optimizer as a whole: its library call, its bounds, and shaders from glslang.

use std::fmt::Write;

use tessir::dialect::spirv::debug_info::{INLINED_AT, LOCAL_VARIABLE, VALUE};
use tessir::dialect::spirv::opcode;
use tessir::passes::spirv::optimizer::{Freeze, Level, Options, Specialization, optimize};
use tessir_vulkan::Lavapipe;

use crate::lavapipe::compute;
use crate::tools::{files, instruction_count, khronos, opcodes, opt, translate, words};

const LEVELS: [&str; 2] = ["-O", "-Os"];

/// The binary of a compute shader with these `functions`, whose `@main` stores what `@f` makes of a word.
fn shader(functions: &str) -> Vec<u8> {
    let text = format!(
        r#"!buffer = !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
        !local = !spirv.ptr<i32, Function>
        spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {{
          spirv.GlobalVariable @buffer bind(0, 0) : !buffer
          {functions}
          spirv.func @main() "None" {{
            %0 = spirv.Constant 0 : i32
            %buffer = spirv.mlir.addressof @buffer : !buffer
            %word = spirv.AccessChain %buffer[%0] : !buffer, i32 -> !spirv.ptr<i32, StorageBuffer>
            %x = spirv.Load "StorageBuffer" %word : i32
            %y = spirv.FunctionCall @f(%x) : (i32) -> i32
            spirv.Store "StorageBuffer" %word, %y : i32
            spirv.Return
          }}
          spirv.EntryPoint "GLCompute" @main
          spirv.ExecutionMode @main "LocalSize", 1, 1, 1
        }}"#
    );
    translate(&["--serialize-spirv"], text.as_bytes()).unwrap()
}

fn optimized(flags: &[&str], binary: &[u8]) -> Vec<u8> {
    opt(&[flags, &["--emit-spirv"]].concat(), binary).unwrap()
}

fn count(binary: &[u8], opcode: u32) -> usize {
    opcodes(binary).into_iter().filter(|&it| it == opcode).count()
}

/// `@f`, which calls the next of `depth` functions twice, and so on. The last one squares.
fn call_tree(depth: u32) -> String {
    let name = |level| if level == 0 { "f".into() } else { format!("f{level}") };
    let mut text = String::new();
    for level in 0..=depth {
        let next = name(level + 1);
        let body = match level < depth {
            true => format!("%y = spirv.FunctionCall @{next}(%x) : (i32) -> i32  %z = spirv.FunctionCall @{next}(%y) : (i32) -> i32"),
            false => "%y = spirv.IMul %x, %x : i32  %w = spirv.Not %y : i32  %z = spirv.ISub %w, %x : i32".into(),
        };
        writeln!(
            text,
            r#"spirv.func @{}(%x: i32) -> i32 "None" {{ {body}  spirv.ReturnValue %z : i32 }}"#,
            name(level)
        )
        .unwrap();
    }
    text
}

#[test]
fn the_library_call_gives_what_the_tool_does() {
    let binary = shader(&call_tree(3));
    for (flag, level) in LEVELS.into_iter().zip([Level::Speed, Level::Size]) {
        let options = Options { level, ..Options::default() };
        assert_eq!(
            optimize(&words(&binary), &options).unwrap(),
            words(&optimized(&[flag], &binary))
        );
    }
    assert_eq!(count(&optimized(&["-O"], &binary), opcode::FunctionCall), 0);
    assert_ne!(count(&optimized(&["-Os"], &binary), opcode::FunctionCall), 0);
}

#[test]
fn the_library_call_refuses_bad_input() {
    let binary = words(&shader(&call_tree(0)));
    let error = optimize(&binary[..binary.len() - 1], &Options::default()).unwrap_err();
    assert!(error.to_string().contains("at word"), "{error}");

    let specialization =
        Specialization { freeze: Freeze::Only(vec!["7".into()]), ..Default::default() };
    let error = optimize(&binary, &Options { specialization, ..Options::default() }).unwrap_err();
    assert!(error.to_string().contains("no specialization constant has the id 7"), "{error}");
}

#[test]
fn inlining_is_bounded() {
    let binary = optimized(&["-O"], &shader(&call_tree(60)));
    assert!(instruction_count(&binary) < 110_000);
}

#[test]
fn inlining_nests_no_deeper_than_a_binary_can() {
    const LINKS: usize = 1100;
    let mut text = String::new();
    for link in 0..LINKS {
        let (name, next) = (if link == 0 { "f".into() } else { format!("f{link}") }, link + 1);
        write!(
            text,
            r#"spirv.func @{name}(%x: i32) -> i32 "None" {{
              %k = spirv.Constant {link} : i32
              %c = spirv.INotEqual %x, %k : i32
              %if = spirv.mlir.selection_header <DontFlatten>
              spirv.BranchConditional %c, ^then, ^end(%k : i32)
            ^then:
              %y = spirv.FunctionCall @f{next}(%x) : (i32) -> i32
              spirv.Branch ^end(%y : i32)
            ^end(%z: i32):
              spirv.mlir.merge_block %if
              spirv.ReturnValue %z : i32
            }}"#
        )
        .unwrap();
    }
    write!(text, r#"spirv.func @f{LINKS}(%x: i32) -> i32 "None" {{ spirv.ReturnValue %x : i32 }}"#)
        .unwrap();
    assert_eq!(count(&optimized(&["-O"], &shader(&text)), opcode::FunctionCall), 2);
}

/// A variable that is set deep in a nest of selections takes a phi for each of them.
#[test]
fn size_never_grows() {
    const DEPTH: usize = 40;
    let mut text = String::from(
        r#"spirv.func @f(%x: i32) -> i32 "None" { %p = spirv.Variable : !local  spirv.Store "Function" %p, %x : i32"#,
    );
    for level in 0..DEPTH {
        write!(
            text,
            "
            %k{level} = spirv.Constant {level} : i32
            %c{level} = spirv.INotEqual %x, %k{level} : i32
            %if{level} = spirv.mlir.selection_header <DontFlatten>
            spirv.BranchConditional %c{level}, ^then{level}, ^end{level}
          ^then{level}:"
        )
        .unwrap();
    }
    text += r#"spirv.Store "Function" %p, %k1 : i32"#;
    for level in (0..DEPTH).rev() {
        write!(text, " spirv.Branch ^end{level}  ^end{level}: spirv.mlir.merge_block %if{level}")
            .unwrap();
    }
    let binary =
        shader(&(text + r#" %y = spirv.Load "Function" %p : i32  spirv.ReturnValue %y : i32 }"#));
    assert!(instruction_count(&optimized(&["-O"], &binary)) > instruction_count(&binary));
    assert!(instruction_count(&optimized(&["-Os"], &binary)) <= instruction_count(&binary));
}

fn compile(flags: &[&str], source: &str) -> Vec<u8> {
    khronos(
        "glslang",
        &[flags, &["--target-env", "vulkan1.1", "in", "-o", "out"]].concat(),
        source.as_bytes(),
    )
    .unwrap()
}

fn validate(binary: &[u8]) -> Result<Vec<u8>, String> {
    khronos("spirv-val", &["--target-env", "vulkan1.1", "in"], binary)
}

#[test]
#[ignore = "needs glslang, SPIRV-Tools and lavapipe"]
fn shaders_compute_the_same() {
    let mut gpu = Lavapipe::open().unwrap();
    for (name, source) in files("shaders") {
        let original = compile(&["-S", "comp"], &source);
        let expected = compute(&mut gpu, &original);
        for level in LEVELS {
            let binary = optimized(&[level], &original);
            validate(&binary).unwrap_or_else(|why| panic!("{name} {level}: {why}"));
            assert!(
                compute(&mut gpu, &binary) == expected,
                "{name} {level} computes something else"
            );
        }
    }
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn hlsl_becomes_legal() {
    let source = "Texture2D layers[2]; SamplerState linear_filter;
        struct Material { Texture2D layers[2]; SamplerState filter; float scale; };
        static Texture2D chosen;
        Material material(float scale) {
          Material it; it.layers = layers; it.filter = linear_filter; it.scale = scale; return it;
        }
        float4 look_up(Material it, float2 at) {
          float4 sum = chosen.Sample(it.filter, at);
          [unroll] for (int i = 0; i < 2; i++) {
            Texture2D layer = it.layers[i];
            sum += layer.Sample(it.filter, at * it.scale);
          }
          return sum;
        }
        float4 main(float2 at : TEXCOORD) : SV_Target {
          chosen = layers[1];
          Material either;
          if (at.x > 0.5) either = material(3); else either = material(4);
          return look_up(material(2), at) + look_up(either, at.yx);
        }";
    let original = compile(&["-D", "-Od", "-S", "frag", "-e", "main"], source);
    assert!(validate(&original).is_err());
    for flag in ["-O", "-Os", "--legalize-hlsl"] {
        validate(&optimized(&[flag], &original)).unwrap_or_else(|why| panic!("{flag}: {why}"));
    }
}

#[test]
#[ignore = "needs glslang, SPIRV-Tools and lavapipe"]
fn specializing_before_or_after_gives_the_same() {
    let source = "#version 450
        #extension GL_EXT_control_flow_attributes : require
        layout(local_size_x = 16) in;
        layout(binding = 0) buffer In { uint inputs[]; };
        layout(binding = 1) buffer Out { uint outputs[]; };
        layout(constant_id = 3) const int COUNT = 1;
        void main() {
          uint list[COUNT + 1], id = gl_GlobalInvocationID.x;
          [[unroll]] for (int i = 0; i <= COUNT; i++) list[i] = inputs[id] * uint(i + 2);
          outputs[id] = COUNT > 2 ? list[COUNT] + list[1] : 0u;
        }";
    let (mut gpu, original) = (Lavapipe::open().unwrap(), compile(&["-S", "comp"], source));
    let expected =
        compute(&mut gpu, &compile(&["-S", "comp"], &source.replace("COUNT = 1", "COUNT = 4")));
    let late = optimized(&["--set-spec-const=3=4"], &optimized(&["-O"], &original));
    let early = optimized(&["-O", "--set-spec-const=COUNT=4", "--freeze-spec-const"], &original);
    for binary in [&late, &early] {
        validate(binary).unwrap();
        assert_eq!(compute(&mut gpu, binary), expected);
    }
    assert_eq!([opcode::Variable, opcode::LoopMerge].map(|it| count(&early, it)), [0, 0]);
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn what_others_can_see_stays() {
    let source = "#version 450
        #extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) volatile buffer Flags { uint flag; };
        layout(binding = 1) coherent buffer Counts { uint count; };
        layout(binding = 2) uniform sampler2D pictures[];
        layout(binding = 3) uniform Unused { float unused; };
        layout(location = 0) flat in int which;
        layout(location = 0) out vec4 colour;
        vec4 fetch(int at) { return texture(pictures[nonuniformEXT(at)], vec2(0.5)); }
        void main() {
          precise float sum = (float(flag + flag + count + count) + 1.0) + 2.0;
          colour = fetch(which) * sum;
        }";
    let original = compile(&["-S", "frag"], source);
    let text = |binary: &[u8]| String::from_utf8(opt(&[], binary).unwrap()).unwrap();
    for level in LEVELS {
        let binary = optimized(&[level], &original);
        validate(&binary).unwrap();
        for kept in ["non_uniform", "no_contraction", "bind(", "spirv.Load \"StorageBuffer\""] {
            assert_eq!(
                text(&binary).matches(kept).count(),
                text(&original).matches(kept).count(),
                "{level}: {kept}"
            );
        }
    }
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn debug_information_follows_the_code() {
    let source = "#version 450
        layout(binding = 0) buffer Words { uint words[]; };
        uint total = 0u;
        void add(uint x) { uint twice = x + x; total += twice; }
        void main() { add(words[0]); add(words[1]); words[2] = total; }";
    let binary = optimized(&["-O"], &compile(&["-gVS", "-S", "comp"], source));
    validate(&binary).unwrap();
    assert_eq!([opcode::Variable, opcode::FunctionCall].map(|it| count(&binary, it)), [0, 0]);
    let text = String::from_utf8(opt(&[], &binary).unwrap()).unwrap();
    let has = |number: u32, rest: &str| text.contains(&format!("\", {number}, {rest}"));
    assert!(has(INLINED_AT, "5 : i32") && has(VALUE, ""), "{text}");
    assert!(has(LOCAL_VARIABLE, "\"twice\"") && has(LOCAL_VARIABLE, "\"total\""), "{text}");
}
