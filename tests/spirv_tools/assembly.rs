//! The assembler and the disassembler.

use fastrand::Rng;
use tessir::dialect::spirv::Version;
use tessir::spirv_tools::{
    AssembleOptions, DisassembleOptions, assemble, disassemble, disassemble_to, is_assembly,
};

use crate::{PROGRAM, binary, listing};

/// The types of literals, as they follow `OpType`, and their widths.
pub const NUMBER_TYPES: [(&str, u32); 10] = [
    ("Float 16", 16),
    ("Float 32", 32),
    ("Float 64", 64),
    ("Float 16 BFloat16KHR", 16),
    ("Float 8 Float8E4M3EXT", 8),
    ("Float 8 Float8E5M2EXT", 8),
    ("Int 16 0", 16),
    ("Int 32 1", 32),
    ("Int 64 0", 64),
    ("Int 64 1", 64),
];

/// A module with constants of each type, whose bits are random or have runs of zeros and ones.
pub fn random_constants(rng: &mut Rng, count: usize) -> String {
    let mut text = String::new();
    for (number, (ty, width)) in NUMBER_TYPES.into_iter().enumerate() {
        text += &format!("%t{number} = OpType{ty}\n");
        for constant in 0..count {
            let bits =
                (rng.u64(..) >> rng.u32(..64) << rng.u32(..64)) ^ rng.u64(..2).wrapping_neg();
            let bits = if rng.bool() { bits } else { rng.u64(..) } >> (64 - width);
            let high = if width > 32 { format!("!{}", bits >> 32) } else { String::new() };
            text +=
                &format!("%c{number}_{constant} = OpConstant %t{number} !{} {high}\n", bits as u32);
        }
    }
    text
}

fn constant(ty: &str, literal: &str) -> Result<(Vec<u32>, String), String> {
    let text = format!("%t = OpType{ty}\n%c = OpSpecConstant %t {literal}");
    let words = assemble(text.as_bytes(), &Default::default()).map_err(|it| it.to_string())?;
    let printed = listing(&words).split_whitespace().last().unwrap().to_owned();
    Ok((words[5 + (words[5] >> 16) as usize + 3..].to_vec(), printed))
}

fn error(text: &str) -> String {
    assemble(text.as_bytes(), &Default::default())
        .unwrap_err()
        .to_string()
        .replace("<assembly>:", "")
}

#[test]
fn literals_have_their_bits_and_one_spelling() {
    let cases: &[(&str, &str, &[u32], &str)] = &[
        ("Int 8 1", "0xff", &[u32::MAX], "-1"),
        ("Int 8 1", "-128", &[0xffff_ff80], "-128"),
        ("Int 16 0", "010", &[8], "8"),
        ("Int 64 1", "-0x2", &[0xffff_fffe, u32::MAX], "-2"),
        ("Int 64 0", "+4294967296", &[0, 1], "4294967296"),
        ("Int 96 0", "!1 !2 !3", &[1, 2, 3], "!0x00000003"),
        ("Float 32", "0.1", &[0x3dcc_cccd], "0.100000001"),
        ("Float 32", "-0", &[0x8000_0000], "-0"),
        ("Float 32", "1e10", &[0x5015_02f9], "1e+10"),
        ("Float 32", ".0001220703125", &[0x3900_0000], "0.000122070312"),
        ("Float 32", "1e-45", &[1], "0x1p-149"),
        ("Float 32", "0x1.8p+128", &[0x7fc0_0000], "0x1.8p+128"),
        ("Float 32", "-0x1p999", &[0xff80_0000], "-0x1p+128"),
        ("Float 64", "1e-5", &[0x88e3_68f1, 0x3ee4_f8b5], "1.0000000000000001e-05"),
        ("Float 16", "65519", &[0x7bff], "0x1.ffcp+15"),
        ("Float 16 BFloat16KHR", "0.1", &[0x3dcc], "0x1.98p-4"),
        ("Float 8 Float8E4M3EXT", "448", &[0x7e], "0x1.cp+8"),
    ];
    for &(ty, literal, words, printed) in cases {
        assert_eq!(constant(ty, literal), Ok((words.to_vec(), printed.into())), "{literal}");
    }
}

#[test]
fn a_literal_that_does_not_fit_is_refused() {
    let cases = [
        ("Int 8 1", &["128", "-129", "0x100", "1.0", "08", "+-1", "0x"][..]),
        ("Int 32 0", &["-1", "4294967296", "1,000"]),
        ("Float 32", &["1e39", "inf", "nan", "1.5f", "1,5", "0x10", "0xp1"]),
        ("Float 16", &["65536"]),
        ("Float 8 Float8E4M3EXT", &["480", "0x1p+9"]),
    ];
    for (ty, literals) in cases {
        for literal in literals {
            let error = constant(ty, literal).unwrap_err();
            assert!(
                error.contains(":2:24: ") && error.ends_with(&format!("not '{literal}'")),
                "{error}"
            );
        }
    }
}

#[test]
fn any_bits_come_back_from_text() {
    let words = binary(&random_constants(&mut Rng::with_seed(1), 500));
    assert_eq!(binary(&listing(&words)), words);
}

#[test]
fn operands_follow_from_the_values_before_them() {
    let text = r#"%1 = OpExtInstImport "OpenCL.DebugInfo.100"
%2 = OpExtInstImport "NonSemantic.Mine"
%3 = OpString "a \"b\"; \\
c"
%ulong = OpTypeInt 64 0
%5 = OpSpecConstantOp %ulong CompositeExtract %3 1 2
%6 = OpExtInst %ulong %1 DebugOperation BitPiece 4 8
%7 = OpExtInst %ulong %2 77 %5 %6
OpStore %5 %6 Volatile|Aligned|MakePointerAvailable 16 %7
OpSwitch %5 %6 4294967296 %7
"#;
    assert_eq!(listing(&binary(text)), text);
}

#[test]
fn friendly_names_differ() {
    let text = r#"OpName %a "x.y"  OpName %b "x_y"  OpName %c "x_y_0"  OpName %d "9"  OpName %e ""
        OpDecorate %f BuiltIn WorkgroupId
        %i = OpTypeInt 32 1  %n = OpConstant %i -3  %plain = OpUndef %i  %v = OpTypeArray %i %n"#;
    let text = listing(&binary(text));
    let names: Vec<_> =
        text.lines().filter_map(|it| it.split(' ').find(|it| it.starts_with('%'))).collect();
    let expected = "%x_y %x_y_0 %x_y_0_0 %9 %_ %gl_WorkGroupID %int %int_n3 %9_0 %_arr_int_int_n3";
    assert_eq!(names.join(" "), expected);
}

#[test]
fn names_do_not_grow_without_bound() {
    let doubling = (1..100).map(|n| format!("%t{n} = OpTypeArray %t{0} %t{0}\n", n - 1));
    assert!(listing(&binary(&doubling.collect::<String>())).len() < 16 << 20);
}

#[test]
fn blocks_nest_and_comments_line_up() {
    let text = "OpDecorate %c RelaxedPrecision  %f = OpFunction %t None %t
        %entry = OpLabel  %c = OpUndef %t  OpSelectionMerge %end None  OpBranchConditional %c %then %end
        %end = OpLabel  OpReturn  %then = OpLabel  OpBranch %end  OpFunctionEnd";
    let options = DisassembleOptions {
        header: false,
        nested_indent: true,
        reorder_blocks: true,
        comments: true,
        ..Default::default()
    };
    let expected = "
               ; Annotations
               OpDecorate %1 RelaxedPrecision


               ; Function 3
          %3 = OpFunction %2 None %2

          %4 = OpLabel
          %1 =   OpUndef %2                         ; RelaxedPrecision
                 OpSelectionMerge %5 None
                 OpBranchConditional %1 %6 %5

          %6 =     OpLabel
                     OpBranch %5

          %5 = OpLabel
                 OpReturn
               OpFunctionEnd
";
    assert_eq!(disassemble(&binary(text), &options).unwrap(), expected);
}

#[test]
fn what_does_not_fit_the_grammar_is_shown_as_words() {
    let cases = [
        ("OpUnknown(9999, 2) 1", "opcode 9999 is not in the grammar"),
        ("OpCapability !9999", "OpCapability has an unknown Capability, 9999"),
        ("!0x10011", "OpCapability has too few operands"),
        ("OpUnknown(0, 2) 7", "OpNop has too many operands"),
        ("OpExtension !0x41414141", "OpExtension has an endless string"),
        ("%c = OpConstant %t !1", "OpConstant needs an integer or float type for its value"),
    ];
    for (text, message) in cases {
        let (words, mut out) = (binary(&format!("{text} OpReturn")), Vec::new());
        let fault = disassemble_to(&mut out, &words, &Default::default()).unwrap().unwrap();
        assert_eq!((fault.word_offset, &*fault.message), (5, message));
        let lenient = DisassembleOptions { allow_unknown: true, ..Default::default() };
        let text = disassemble(&words, &lenient).unwrap();
        assert_eq!((text.as_bytes(), &binary(&text)[5..]), (&out[..], &words[5..]));
    }
    let words = binary("OpCapability Shader");
    let error = disassemble(&words[..6], &Default::default()).unwrap_err().to_string();
    assert!(error.ends_with("at word 5: insufficient words for the last instruction"));
}

#[test]
fn a_mistake_is_named_at_its_place() {
    let cases = [
        (
            "OpNop\n  OpCapabilty Shader",
            "2:3: error: unknown instruction 'OpCapabilty'; did you mean 'OpCapability'?",
        ),
        ("Shader", "1:1: error: expected an instruction, not 'Shader'"),
        (" \n", "1:1: error: the input is empty"),
        ("%a =", "1:5: error: expected an instruction, not the end of the text"),
        ("OpTypeBool", "1:1: error: OpTypeBool needs a result: put '%name =' before it"),
        ("%a = OpNop", "1:1: error: OpNop has no result"),
        ("OpStore %a\nOpNop", "1:1: error: OpStore lacks an operand: an id"),
        ("OpReturn %a", "1:10: error: OpReturn takes no more operands, but has '%a'"),
        ("OpBranch %a.b", "1:10: error: OpBranch expects an id, such as %a_1, not '%a.b'"),
        ("OpCapability Shade", "1:14: error: OpCapability has an unknown Capability, 'Shade'"),
        ("OpName %a \"b\nOpNop", "1:11: error: OpName has a string with no closing quote"),
        ("OpName %a \u{201c}b", "1:11: error: OpName expects a string in quotes, not '\\u{201c}b'"),
        ("OpName %a \"\0\"", "1:11: error: OpName has a zero byte in a string"),
        ("OpSwitch %a %b 1 %c", "1:1: error: OpSwitch needs an integer selector for its cases"),
        ("%a = OpExtInst %t %s Sin", "1:6: error: OpExtInst does not name a known extended"),
        ("OpUnknown(1, 3) 5", "1:1: error: OpUnknown has 2 words, not 3"),
        (";\n; Version: 1.9\n", "2:1: error: unknown version of SPIR-V, 1.9"),
    ];
    for (text, expected) in cases {
        assert!(error(text).starts_with(expected), "{}", error(text));
    }
    let long = format!("OpExtension \"{}\"", "x".repeat(4 << 16));
    assert!(error(&long).ends_with("longer than the limit of 65535 words"));
}

#[test]
fn the_version_is_the_given_one_or_the_stated_one_or_the_newest() {
    let version = |text: &str, version| {
        assemble(text.as_bytes(), &AssembleOptions { version, ..Default::default() }).unwrap()[1]
    };
    assert_eq!(version("; SPIR-V\n; Version: 1.3\nOpNop", Some(Version::V1_1)), 0x1_0100);
    assert_eq!(version("; SPIR-V\n; Version: 1.3\nOpNop", None), 0x1_0300);
    assert_eq!(version("OpNop\n; Version: 1.3", None), 0x1_0600);
}

#[test]
fn numeric_ids_can_be_preserved() {
    let options = AssembleOptions { preserve_numeric_ids: true, ..Default::default() };
    let words = assemble(b"%a = OpTypeStruct %b %1 %4000000000 %3 %c", &options).unwrap();
    assert_eq!((words[3], &words[6..]), (4_000_000_001, &[2, 4, 1, 4_000_000_000, 3, 5][..]));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = format!("{PROGRAM}OpSourceContinued \"one\ntwo\"\n");
    let saved = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.trim_end().into(),
        clean.replace(" = ", "="),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{a0}"),
        clean.replace('\n', "\r"),
    ];
    for text in saved {
        assert!(is_assembly(text.as_bytes()));
        assert_eq!(binary(&text), binary(&clean), "{text:?}");
    }
    assert!(listing(&binary("OpExtension \"a\r\nb\"\n")).contains("a\r\nb"));
}

#[test]
fn mlir_is_not_taken_for_assembly() {
    for text in
        ["", "// OpNop; x", "%0 = arith.constant 1", "%0 = OpenMP.thing", "OpX.y", "\"OpX\"()"]
    {
        assert!(!is_assembly(text.as_bytes()), "{text}");
    }
    assert!(is_assembly(b"\n %1 = OpTypeVoid"));
}
