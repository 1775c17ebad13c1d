//! The validator refuses what `spirv-val` refuses, and nothing else.
//!
//! Each `// -----` piece of a file in `rules/` is a valid module, with lines of the form
//! `// OLD => NEW: MESSAGE`. Replacing `OLD` with `NEW` gives a module that is refused with a
//! message that contains `MESSAGE`.

use tessir::Module;
use tessir::dialect::spirv::binary::{SerializeOptions, serialize, validate};
use tessir::text::ParseOptions;

use crate::tools::{files, khronos, translate, words};

/// A module, and what its error says unless it is valid.
struct Case {
    name: String,
    text: String,
    message: Option<String>,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (file, text) in files("rules") {
        for (number, piece) in text.split("// -----\n").enumerate() {
            let (comments, code): (Vec<_>, Vec<_>) =
                piece.lines().partition(|line| line.starts_with("//"));
            let text = code.join("\n");
            for (old, rest) in
                comments.iter().filter_map(|line| line.strip_prefix("// ")?.split_once(" =>"))
            {
                let (new, message) = rest.rsplit_once(": ").expect("a message");
                assert!(text.contains(old), "{file}: piece {number} lacks `{old}`");
                let (name, text) =
                    (format!("{file}: {old} =>{new}"), text.replace(old, new.trim()));
                cases.push(Case { name, text, message: Some(message.into()) });
            }
            cases.push(Case { name: format!("{file}: piece {number}"), text, message: None });
        }
    }
    cases
}

fn check_each(check: impl Fn(&Case) -> Result<(), String>) {
    let fail = |case| check(case).err().map(|why| format!("{}\n    {why}", case.name));
    let cases = cases();
    let failures: Vec<_> = cases.iter().filter_map(fail).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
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
    check_each(|case| match (validate(&cx, &words(&unchecked(case)?)), &case.message) {
        (Ok(()), None) | (Err(_), Some(_)) => Ok(()),
        (Ok(()), Some(_)) => Err("is accepted".into()),
        (Err(faults), None) => Err(faults[0].message.clone()),
    });
}

#[test]
fn each_rule_refuses_with_a_located_error() {
    check_each(|case| {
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
    check_each(|case| match (khronos("spirv-val", &["in"], &unchecked(case)?), &case.message) {
        (Ok(_), None) | (Err(_), Some(_)) => Ok(()),
        (Ok(_), Some(_)) => Err("spirv-val accepts it".into()),
        (Err(error), None) => Err(error),
    });
}

#[test]
fn damaged_words_never_cause_a_panic() {
    let cx = tessir::context();
    for case in cases().iter().filter(|case| case.message.is_none()) {
        let mut binary = words(&unchecked(case).unwrap());
        for position in 0..binary.len() {
            let word = binary[position];
            for damaged in [0, word + 1, word ^ 4, word.wrapping_sub(1 << 16), u32::MAX] {
                binary[position] = damaged;
                _ = validate(&cx, &binary);
            }
            binary[position] = word;
            _ = validate(&cx, &binary[..position]);
        }
    }
}
