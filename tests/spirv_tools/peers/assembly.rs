//! `dis` writes what `spirv-dis` does, and `as` what `spirv-as` does.

use fastrand::Rng;
use tessir::dialect::spirv::grammar::{self, Category, Kind, Operand};
use tessir::dialect::spirv::opcode as op;

use super::{khronos, shaders};
use crate::assembly::random_constants;
use crate::mutation::mutant;
use crate::reflection::STAGES;
use crate::tool::spirv;
use crate::{LIBRARY, PROGRAM, binary, bytes};

fn spirv_dis(flags: &[&str], binary: &[u8]) -> Result<Vec<u8>, String> {
    khronos("spirv-dis", &[flags, &["in", "-o", "out"]].concat(), &[("in", binary)])
}

/// Checks that `dis` with `flags` prints `theirs`.
fn assert_prints(name: &str, flags: &[&str], binary: &[u8], theirs: &[u8]) {
    let ours = spirv(&[&["dis"], flags].concat(), binary).unwrap();
    let [ours, theirs] = [&ours[..], theirs].map(String::from_utf8_lossy);
    for (ours, theirs) in ours.lines().zip(theirs.lines()) {
        assert_eq!(ours, theirs, "{name} {flags:?}");
    }
    assert_eq!(ours.len(), theirs.len(), "{name} {flags:?}");
}

/// Checks both directions, with names and without.
fn assert_agree(name: &str, binary: &[u8]) {
    let text = spirv_dis(&[], binary).unwrap();
    assert_prints(name, &[], binary, &text);
    let theirs = khronos("spirv-as", &["in", "-o", "out"], &[("in", &text)]).unwrap();
    assert!(spirv(&["as"], &text).unwrap()[12..] == theirs[12..], "{name} assembles differently");

    let raw = spirv_dis(&["--raw-id"], binary).unwrap();
    assert_prints(name, &["--raw-id"], binary, &raw);
    let again = spirv(&["as", "--preserve-numeric-ids"], &raw).unwrap();
    assert!(again[20..] == binary[20..], "{name} does not come back");
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn shaders_have_the_same_text_and_binary() {
    for (name, binary) in shaders() {
        assert_agree(&name, &binary);
    }
}

#[test]
#[ignore = "needs glslang and SPIRV-Tools"]
fn the_flags_of_layout_mean_the_same() {
    let layouts: [&[&str]; 3] = [
        &["--comment", "--offsets"],
        &["--nested-indent", "--no-header"],
        &["--reorder-blocks", "--nested-indent", "--comment", "--no-indent"],
    ];
    for (name, binary) in shaders() {
        for flags in layouts {
            assert_prints(&name, flags, &binary, &spirv_dis(flags, &binary).unwrap());
        }
    }
}

#[test]
#[ignore = "needs SPIRV-Tools"]
fn numbers_have_the_same_spelling() {
    assert_agree("constants", &bytes(&binary(&random_constants(&mut Rng::with_seed(3), 2000))));
}

#[test]
#[ignore = "needs SPIRV-Tools"]
fn invalid_binaries_have_the_same_text() {
    let (mut rng, modules) = (Rng::with_seed(4), [PROGRAM, LIBRARY, STAGES].map(binary));
    let mut compared = 0;
    for (number, module) in modules.iter().cycle().take(300).enumerate() {
        let binary = bytes(&mutant(&mut rng, module));
        // It prints nothing for a number of an odd width, where `dis` prints the words.
        if let Ok(theirs) = spirv_dis(&[], &binary)
            && !theirs.windows(2).any(|end| end == b" \n")
        {
            assert_prints(&format!("mutant {number}"), &[], &binary, &theirs);
            compared += 1;
        }
    }
    assert!(compared > 30, "only {compared} mutants were compared");
}

/// Appends some text for `operands`, with the next of its enumerants for each kind.
fn write_operands(text: &mut String, operands: &[Operand], turns: &mut [usize]) {
    for &Operand { kind, quantifier } in operands {
        let info = kind.info();
        match (kind, info.category) {
            (Kind::IdResult, _) => {}
            (_, Category::Id) => *text += " %x",
            (Kind::LiteralString, _) => *text += " \"text\"",
            (_, Category::Literal) => *text += " 7",
            (_, Category::Composite) => {
                let bases = info.bases.iter().map(|&kind| Operand { kind, quantifier });
                write_operands(text, &bases.collect::<Vec<_>>(), turns);
            }
            _ => {
                turns[kind as usize] += 1;
                let enumerant = &info.enumerants[turns[kind as usize] % info.enumerants.len()];
                *text += &format!(" {}", enumerant.aliases.first().unwrap_or(&enumerant.name));
                write_operands(text, enumerant.parameters, turns);
            }
        }
    }
}

#[test]
#[ignore = "needs SPIRV-Tools"]
fn each_instruction_has_the_same_text_and_binary() {
    let mut text = String::from(
        r#"%gl = OpExtInstImport "GLSL.std.450"  %cl = OpExtInstImport "OpenCL.std"
        %t = OpTypeInt 32 0  %x = OpConstant %t 1
        "#,
    );
    let mut turns = vec![0; Kind::all().count()];
    // These need operands that fit each other, and other tests have them.
    let special = [
        op::ExtInstImport,
        op::ExtInst,
        op::ExtInstWithForwardRefsKHR,
        op::TypeFloat,
        op::Constant,
        op::SpecConstant,
        op::SpecConstantOp,
    ];
    for entry in grammar::instructions().filter(|entry| !special.contains(&entry.opcode)) {
        let sizes = entry.operands.iter().map(|it| it.kind.info().enumerants.len());
        for _ in 0..sizes.max().unwrap_or(0).max(1) {
            if entry.has_result || entry.opcode >= op::GL {
                text += &format!("%r{} = ", text.len());
            }
            text += match entry.opcode {
                op::CL.. => "OpExtInst %t %cl ",
                op::GL.. => "OpExtInst %t %gl ",
                _ => "",
            };
            text += entry.name;
            text += if entry.has_type { " %t" } else { "" };
            write_operands(&mut text, &entry.operands[usize::from(entry.has_type)..], &mut turns);
            text += "\n";
        }
    }
    let theirs = khronos("spirv-as", &["in", "-o", "out"], &[("in", text.as_bytes())]).unwrap();
    assert!(bytes(&binary(&text))[12..] == theirs[12..]);

    // `spirv-dis` ends with an internal error at these, or loses the operand.
    let is_read = |line: &&str| {
        !["InitMode", "NamedMaximumRegisters", "FPMaxErrorDecoration"]
            .iter()
            .any(|it| line.contains(it))
    };
    let text: String = text.split_inclusive('\n').filter(is_read).collect();
    assert_agree("the grammar", &bytes(&binary(&text)));
}
