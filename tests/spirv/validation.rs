//! The writer refuses what `spirv-val` refuses, and nothing else, on the [edits](crate::edits) in
//! `rules/`.

use tessir::Module;
use tessir::dialect::spirv::binary::{SerializeOptions, serialize, validate};
use tessir::text::ParseOptions;

use crate::edits::{Case, check_each};
use crate::tools::{khronos, opt, translate, words};

fn cases() -> Vec<Case> {
    crate::edits::cases("rules", "//")
}

/// The binary of a case, which the verifier may refuse too.
fn unchecked(case: &Case) -> Result<Vec<u8>, String> {
    let options = ParseOptions { verify: false, ..ParseOptions::default() };
    let unchecked = SerializeOptions { validate: false, ..SerializeOptions::default() };
    let words = Module::parse(&tessir::context(), case.text.as_bytes(), &options)
        .and_then(|module| serialize(&module, module.root(), &unchecked));
    Ok(words.map_err(|error| error.to_string())?.into_iter().flat_map(u32::to_le_bytes).collect())
}

#[test]
fn the_validator_alone_gives_each_verdict() {
    let cx = tessir::context();
    check_each(&cases(), |case| match (validate(&cx, &words(&unchecked(case)?)), &case.message) {
        (Ok(()), None) | (Err(_), Some(_)) => Ok(()),
        (Ok(()), Some(_)) => Err("is accepted".into()),
        (Err(faults), None) => Err(faults[0].message.clone()),
    });
}

#[test]
fn each_rule_refuses_with_a_located_error() {
    check_each(&cases(), |case| {
        let outcome = translate(
            &["--serialize-spirv", "--mlir-disable-diagnostic-notes"],
            case.text.as_bytes(),
        );
        match (outcome, &case.message) {
            (Ok(_), None) => Ok(()),
            (Ok(_), Some(_)) => Err("is accepted".into()),
            (Err(error), Some(message))
                if error.starts_with("<stdin>:") && error.contains(message) =>
            {
                Ok(())
            }
            (Err(error), _) => Err(error),
        }
    });
}

#[test]
#[ignore = "needs SPIRV-Tools"]
fn spirv_val_agrees() {
    check_each(&cases(), |case| {
        match (khronos("spirv-val", &["in"], &unchecked(case)?), &case.message) {
            (Ok(_), None) | (Err(_), Some(_)) => Ok(()),
            (Ok(_), Some(_)) => Err("spirv-val accepts it".into()),
            (Err(error), None) => Err(error),
        }
    });
}

#[test]
fn the_lowering_is_held_to_the_rules_of_vulkan() {
    let kernel = "
      gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader, GroupNonUniformArithmetic], []>, #spirv.resource_limits<>>] {
        gpu.func @main(%out: memref<i32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
          %one = arith.constant 1 : i32
          %sum = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %one : i32 -> i32
          memref.store %sum, %out[] : memref<i32>
          gpu.return
        }
      }";
    let lower = |text: &str| opt(&["--lower-to-spirv"], text.as_bytes());
    lower(kernel).unwrap();
    let error = lower(&kernel.replace("<Subgroup>", "<Workgroup>")).unwrap_err();
    assert!(
        error.starts_with("<stdin>:5:") && error.contains("VUID-StandaloneSpirv-None-04642"),
        "{error}"
    );
}
