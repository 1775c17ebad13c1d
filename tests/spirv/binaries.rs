//! The validator on any producer's binary, by the [edits](crate::edits) in `binaries/`.
//!
//! A module's `; FLAGS` line has the flags of `tessir-spirv val` that it is checked with.

use tessir::cli::Spirv;
use tessir::dialect::spirv::Version;
use tessir::dialect::spirv::binary::{
    Environment, SourceLine, ValidateOptions, Violation, validate_bytes, validate_words,
};
use tessir::spirv_tools::assemble;

use crate::edits::{Case, check_each};
use crate::tools::khronos;

fn cases() -> Vec<Case> {
    crate::edits::cases("binaries", ";")
}

fn flags(case: &Case) -> Vec<&str> {
    let line = case.text.lines().find_map(|line| line.strip_prefix("; FLAGS"));
    line.unwrap_or_default().split_whitespace().collect()
}

fn words_of(text: &str) -> Vec<u32> {
    assemble(text.as_bytes(), &Default::default()).unwrap_or_else(|why| panic!("{why}\n{text}"))
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn violations(text: &str, environment: Environment) -> Vec<Violation> {
    let outcome = validate_words(&tessir::context(), &words_of(text), &environment.into());
    outcome.err().unwrap_or_default()
}

#[test]
fn each_rule_refuses_with_its_message() {
    check_each(&cases(), |case| {
        let run =
            Spirv.capture([&["val"], &flags(case)[..]].concat(), &bytes_of(&words_of(&case.text)));
        let error = String::from_utf8_lossy(&run.stderr);
        match (run.success, &case.message) {
            (true, None) => Ok(()),
            (true, Some(_)) => Err("is accepted".into()),
            (false, Some(message)) if error.contains(message) => Ok(()),
            (false, _) => Err(error.into()),
        }
    });
}

#[test]
#[ignore = "needs SPIRV-Tools"]
fn spirv_val_agrees() {
    check_each(&cases(), |case| {
        let args = [&flags(case)[..], &["in"]].concat();
        match (
            khronos("spirv-val", &args, &bytes_of(&words_of(&case.text))),
            case.is_refused_by_peer(),
        ) {
            (Ok(_), false) | (Err(_), true) => Ok(()),
            (Ok(_), true) => Err("spirv-val accepts it".into()),
            (Err(error), false) => Err(error),
        }
    });
}

/// A vertex shader with `globals`, whose one block holds `body`.
fn shader(preamble: &str, strings: &str, globals: &str, body: &str) -> String {
    format!(
        r#"OpCapability Shader {preamble} OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main "main"
           {strings} %void = OpTypeVoid %uint = OpTypeInt 32 0 %one = OpConstant %uint 1 {globals}
           %fn = OpTypeFunction %void %main = OpFunction %void None %fn %entry = OpLabel
           {body} OpReturn OpFunctionEnd"#
    )
}

#[test]
fn a_violation_has_its_source_line_and_its_vuid() {
    let (file, barrier) = (r#"%file = OpString "a.vert""#, "OpMemoryBarrier %zero %zero");
    let numbers = "%zero = OpConstant %uint 0 %seven = OpConstant %uint 7";
    let by_line = shader("", file, numbers, &format!("OpLine %file 7 1 {barrier}"));
    let by_debug_info = shader(
        r#"%set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100""#,
        file,
        &format!("{numbers} %source = OpExtInst %void %set DebugSource %file"),
        &format!(
            "%line = OpExtInst %void %set DebugLine %source %seven %seven %one %one {barrier}"
        ),
    );
    for text in [by_line, by_debug_info] {
        let [violation] = &violations(&text, Environment::Vulkan1_3)[..] else { panic!("{text}") };
        assert_eq!(
            violation.source,
            Some(SourceLine { file: "a.vert".into(), line: 7, column: 1 })
        );
        assert_eq!(violation.vuid(), Some("VUID-StandaloneSpirv-None-04638"));
        assert!(violation.to_string().starts_with("a.vert:7:1: at word "));
        assert_eq!(violations(&text, Environment::default()), []);
    }
    let ended = shader("", file, numbers, &format!("OpLine %file 7 1 OpNoLine {barrier}"));
    assert_eq!(violations(&ended, Environment::Vulkan1_3)[0].source, None);
}

#[test]
fn a_header_is_checked_in_either_byte_order() {
    let (cx, words) = (tessir::context(), words_of(&shader("", "", "", "")));
    let swapped: Vec<_> = words.iter().map(|word| word.swap_bytes()).collect();
    assert_eq!(validate_bytes(&cx, &bytes_of(&swapped), &Default::default()), Ok(()));
    let refusal = |bytes: &[u8]| validate_bytes(&cx, bytes, &Default::default()).unwrap_err();
    assert!(refusal(&bytes_of(&words)[1..])[0].message.contains("32-bit words"));
    assert!(refusal(&[])[0].message.contains("header"));
    for (position, word, message) in [
        (0, 0, "magic number"),
        (1, 0x0001_0700, "there is no SPIR-V 1.7"),
        (1, 0x0001_0001, "is not a version"),
        (3, 1 << 22, "the limit is 4194303"),
        (5, 17, "word count cannot be zero"),
        (words.len() - 1, 0x2_0038, "insufficient words"),
    ] {
        let mut damaged = words.clone();
        damaged[position] = word;
        assert!(refusal(&bytes_of(&damaged))[0].message.contains(message), "{message}");
    }
}

#[test]
fn environments_have_the_names_and_versions_of_spirv_val() {
    for environment in Environment::all() {
        assert_eq!(environment.to_string().parse(), Ok(environment));
    }
    assert!("opencl2.0".parse::<Environment>().unwrap_err().contains("vulkan1.1spv1.4"));
    assert_eq!(Environment::earliest_vulkan(Version::V1_1), Environment::Vulkan1_1);
    assert_eq!(Environment::earliest_vulkan(Version::V1_4), Environment::Vulkan1_1Spirv1_4);
}

#[test]
fn types_that_are_deep_or_huge_as_trees_are_checked() {
    let (mut strides, mut types) = (String::new(), String::new());
    for level in 1..=20_000 {
        strides += &format!("OpDecorate %array{level} ArrayStride 4\n");
        types += &format!("%array{level} = OpTypeArray %array{} %one\n", level - 1);
    }
    for level in 1..=200 {
        types += &format!("%pair{level} = OpTypeStruct %pair{0} %pair{0}\n", level - 1);
    }
    let globals = format!(
        "%array0 = OpTypeFloat 32 %pair0 = OpTypeStruct %uint {types} %block = OpTypeStruct %array20000
         %to_block = OpTypePointer PushConstant %block %pushed = OpVariable %to_block PushConstant
         %to_tree = OpTypePointer Private %pair200 %tree = OpVariable %to_tree Private"
    );
    let decorations =
        format!("{strides} OpDecorate %block Block OpMemberDecorate %block 0 Offset 0");
    assert_eq!(violations(&shader("", &decorations, &globals, ""), Environment::Vulkan1_3), []);
}

#[test]
fn mutants_never_cause_a_panic() {
    let (cx, mut random) = (tessir::context(), fastrand::Rng::with_seed(1));
    let count = std::env::var("MUTANTS").map_or(200, |count| count.parse().unwrap());
    let environments = [Environment::default(), Environment::Vulkan1_3];
    let mut refused = 0;
    for original in cases().iter().filter(|it| it.message.is_none()).map(|it| words_of(&it.text)) {
        for _ in 0..count {
            let mut words = original.clone();
            for _ in 0..random.u8(1..4) {
                mutate(&mut words, &mut random);
            }
            let options = ValidateOptions {
                environment: environments[random.usize(..2)],
                relax_struct_store: random.bool(),
                before_hlsl_legalization: random.bool(),
                ..ValidateOptions::default()
            };
            refused += usize::from(validate_words(&cx, &words, &options).is_err());
        }
    }
    assert!(refused > count);
}

/// Changes an operand or an opcode, or drops or repeats an instruction. All stay whole.
fn mutate(words: &mut Vec<u32>, random: &mut fastrand::Rng) {
    let end = |start: usize| start + (words[start] >> 16) as usize;
    let starts =
        std::iter::successors(Some(5), |&start| Some(end(start)).filter(|&it| it < words.len()));
    let starts: Vec<_> = starts.collect();
    let [start, other] = [(); 2].map(|()| starts[random.usize(..starts.len())]);
    let (range, bound) = (start..end(start), words[3]);
    match (random.u8(..8), random.usize(range.clone())) {
        (0, _) => _ = words.drain(range),
        (1, _) => _ = words.splice(other..other, words[range].to_vec()),
        (_, position) if position == start => {
            words[start] = words[start] & !0xffff | words[other] & 0xffff
        }
        (2, position) => words[position] = [0, u32::MAX, 1 << 31, 64][random.usize(..4)],
        (_, position) => words[position] = random.u32(..bound),
    }
}
