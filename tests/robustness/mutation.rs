//! Small changes to the files under `tests/files`, in the custom and the generic form.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::{env, panic};

use fastrand::Rng;
use tessir::Module;
use tessir::text::{ParseOptions, PrintOptions};

use crate::exercise::{context, exercise};

/// How many mutants are tried, unless `MUTANTS` says otherwise. `SEED` chooses others.
const MUTANTS: u64 = 1500;
/// A longer piece is taken apart, and a longer part is left out.
const MAX_SAMPLE_BYTES: usize = 3000;

/// Tokens at the edges of what is allowed, with a space between them.
const NUMBERS: &str = "0 1 2 3 -1 64 65 255 65536 2147483647 -2147483648 4294967296 \
    9223372036854775807 -9223372036854775808 0.0 -0.0 1.0e400";
const TYPES: &str = "i0 i1 i7 i64 i129 si8 ui32 index f16 bf16 f64 f80 f8E8M0FNU f4E2M1FN none \
    complex<f32> tuple<> vector<i32> vector<1xi1> vector<[4]xf32> vector<2x2xi32> vector<4xindex> \
    tensor<*xi32> tensor<?xf32> tensor<0xi32> tensor<i1> memref<*xf32> memref<?xi32> !x.y \
    !spirv.struct<()> !spirv.rtarray<f32> !spirv.ptr<i32,Function>";
const ATTRIBUTES: &str = r#"unit true "" [] [[]] {} @f @a::@b i32 1 1.0 array<i32> array<i64:-1> array<i32:9,9,9> dense<1>:tensor<2xi32> dense<>:tensor<0xi32> #x.y"#;

/// A text as tokens, and the first line of its file, which names passes.
struct Sample {
    header: String,
    tokens: Vec<String>,
}

/// The tokens that are likely to be accepted in each other's place.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Value,
    Label,
    Number,
    Type,
    OpName,
    Word,
    Other,
}

#[test]
fn mutants_are_refused_or_work() {
    let mut rng = Rng::with_seed(setting("SEED", 0));
    let (files, mutants) = (files(), setting("MUTANTS", MUTANTS));
    let (mut valid, mut faults) = (0, BTreeMap::new());
    // This has the culprit after a fault that cannot be caught.
    let mut latest = File::create(concat!(env!("CARGO_TARGET_TMPDIR"), "/mutant.mlir")).unwrap();
    for _ in 0..mutants {
        let file = &files[rng.usize(..files.len())];
        let mutant = mutant(file, &mut rng);
        latest.rewind().and_then(|()| latest.write_all(mutant.as_bytes())).unwrap();
        latest.set_len(mutant.len() as u64).unwrap();
        match panic::catch_unwind(|| exercise(mutant.as_bytes())) {
            Ok(is_valid) => valid += u64::from(is_valid),
            Err(panic) => {
                let message = panic.downcast_ref::<String>().map(String::as_str);
                let message = message.or(panic.downcast_ref().copied()).unwrap_or_default();
                let kind = message.lines().next().unwrap_or_default().replace(char::is_numeric, "");
                faults.entry(kind).or_insert(mutant);
            }
        }
    }
    faults.iter().for_each(|(kind, mutant)| println!("==== {kind}\n{mutant}"));
    assert!(faults.is_empty(), "{} kinds of fault", faults.len());
    assert!(valid > mutants / 20, "only {valid} mutants get past the verifier");
}

/// The number in the environment variable `name`.
pub fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |it| it.parse().unwrap())
}

/// The text of each file, in order of name.
pub fn sources() -> Vec<String> {
    let (mut pending, mut files) = (vec![PathBuf::from("tests/files")], BTreeMap::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "mlir") {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            files.insert(path, text);
        }
    }
    files.into_values().collect()
}

/// The samples of each file that has any.
fn files() -> Vec<Vec<Sample>> {
    let samples = |text: String| {
        let header = text.lines().next().unwrap_or_default();
        let forms = text.split("// -----").flat_map(forms);
        let short = forms.filter(|form| (1..MAX_SAMPLE_BYTES).contains(&form.len()));
        Vec::from_iter(short.map(|form| Sample { header: header.into(), tokens: tokens(&form) }))
    };
    sources().into_iter().map(samples).filter(|samples| !samples.is_empty()).collect()
}

/// A piece, or each of its top-level ops if it is long, in both forms.
fn forms(piece: &str) -> Vec<String> {
    let code = piece.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    let mut forms = vec![Vec::from_iter(code).join("\n").trim().to_owned()];
    let options = ParseOptions { verify: false, ..Default::default() };
    let Ok(module) = Module::parse(&context(), piece.as_bytes(), &options) else { return forms };
    let Some(body) = module.root().region(&module, 0).entry(&module) else { return forms };
    let is_long = forms[0].len() > MAX_SAMPLE_BYTES / 3;
    let ops = if is_long { body.ops(&module).collect() } else { vec![module.root()] };
    for generic in [true].into_iter().chain(is_long.then_some(false)) {
        let options = PrintOptions { generic, local_scope: true, ..Default::default() };
        let texts = ops.iter().map(|op| op.to_text(&module, &options));
        forms.extend(texts.map(|text| String::from_utf8_lossy(&text).into_owned()));
    }
    forms
}

/// Cuts `text` into words, numbers, runs of spaces and single marks.
fn tokens(text: &str) -> Vec<String> {
    let is_in_word = |it: char| it.is_alphanumeric() || "_.".contains(it);
    let mut tokens = Vec::<String>::new();
    for next in text.chars() {
        let continues = |token: &&mut String| match token.chars().next() {
            Some(' ') => next == ' ',
            // A dimension stands apart from the `x` after it, and that from what follows.
            Some('0'..='9') => is_in_word(next) && (next != 'x' || *token == "0"),
            Some('x') if token.len() == 1 => false,
            first => {
                is_in_word(next) && first.is_some_and(|it| is_in_word(it) || "%^@".contains(it))
            }
        };
        match tokens.last_mut().filter(continues) {
            Some(token) => token.push(next),
            None => tokens.push(next.into()),
        }
    }
    tokens
}

fn kind(token: &str) -> Kind {
    match token.as_bytes() {
        [b'%', ..] => Kind::Value,
        [b'^' | b'@', ..] => Kind::Label,
        [b'0'..=b'9', ..] => Kind::Number,
        [b'i' | b'f', b'0'..=b'9', ..] | b"index" => Kind::Type,
        [_, _, ..] if token.contains('.') => Kind::OpName,
        [first, _, ..] if first.is_ascii_alphabetic() => Kind::Word,
        _ => Kind::Other,
    }
}

fn mutant(file: &[Sample], rng: &mut Rng) -> String {
    let Sample { header, tokens } = &file[rng.usize(..file.len())];
    let mut text = tokens.concat();
    for _ in 0..[1, 1, 1, 2, 3][rng.usize(..5)] {
        let donor = &file[rng.usize(..file.len())].tokens;
        text = match rng.u8(..8) {
            0 => with_lines_changed(&text, rng),
            1 => with_entry_changed(&text, rng),
            _ => with_token_changed(self::tokens(&text), donor, rng),
        };
    }
    format!("{header}\n{text}")
}

fn one_of(choices: &str, rng: &mut Rng) -> String {
    rng.choice(Vec::from_iter(choices.split(' '))).unwrap().into()
}

/// Replaces a token, or each of its occurrences, with another of its kind.
fn with_token_changed(mut tokens: Vec<String>, donor: &[String], rng: &mut Rng) -> String {
    use Kind::*;
    let wanted = [Value, Value, Label, Number, Number, Type, Type, OpName, Word][rng.usize(..9)];
    let of_kind = |tokens: &[String]| {
        Vec::from_iter((0..tokens.len()).filter(|&at| kind(&tokens[at]) == wanted))
    };
    let Some(at) = rng.choice(of_kind(&tokens)) else {
        return with_entry_changed(&tokens.concat(), rng);
    };
    let new = match wanted {
        Number => one_of(NUMBERS, rng),
        Type => one_of(TYPES, rng),
        OpName | Word if let Some(other) = rng.choice(of_kind(donor)) => donor[other].clone(),
        _ => tokens[rng.choice(of_kind(&tokens)).unwrap()].clone(),
    };
    let old = std::mem::replace(&mut tokens[at], new.clone());
    if matches!(wanted, Number | Type) && rng.u8(..3) > 0 {
        tokens.iter_mut().filter(|token| **token == old).for_each(|token| token.clone_from(&new));
    }
    tokens.concat()
}

/// Removes, repeats or moves a line.
fn with_lines_changed(text: &str, rng: &mut Rng) -> String {
    let mut lines = Vec::from_iter(text.split('\n'));
    let (from, to) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    match rng.u8(..3) {
        0 => _ = lines.remove(from),
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    lines.join("\n")
}

/// Removes or repeats an entry of a list, or gives an attribute another value.
fn with_entry_changed(text: &str, rng: &mut Rng) -> String {
    let starts = text.match_indices(['(', '[', '{', '<', ',', '=']).map(|(at, _)| at + 1);
    let Some(start) = rng.choice(Vec::from_iter(starts)) else { return text.into() };
    let (before, rest) = text.split_at(start);
    let mut depth = 0;
    let ends = rest.char_indices().find(|&(at, mark)| {
        depth += i32::from("([{<".contains(mark));
        depth -= i32::from(")]}>".contains(mark) && !rest[..at].ends_with('-'));
        depth < 0 || depth == 0 && mark == ','
    });
    let (entry, after) = rest.split_at(ends.map_or(rest.len(), |(at, _)| at));
    match (before.strip_suffix(','), rng.bool()) {
        _ if before.ends_with('=') => format!("{before} {}{after}", one_of(ATTRIBUTES, rng)),
        (_, true) => format!("{before}{entry},{entry}{after}"),
        (Some(before), _) => format!("{before}{after}"),
        (None, _) => format!("{before}{}", after.strip_prefix(',').unwrap_or(after)),
    }
}
