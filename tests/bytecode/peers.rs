//! Bytecode against MLIR 22: each reads what the other writes, and ops have the same properties.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use libtest_mimic::{Completion, Failed, Trial};
use tessir::OpDef;
use tessir::bytecode::VERSION;

use crate::cases::{Case, TestFile, compare, run};
use crate::is_marked;

const INCLUDE: &str = "/usr/lib/llvm-22/include";

/// The files that declare the ops of the dialects that Tessir has.
const DECLARATIONS: &[&str] = &[
    "Dialect/Arith/IR/ArithOps.td",
    "Dialect/Bufferization/IR/BufferizationOps.td",
    "Dialect/ControlFlow/IR/ControlFlowOps.td",
    "Dialect/Func/IR/FuncOps.td",
    "Dialect/GPU/IR/GPUOps.td",
    "Dialect/Index/IR/IndexOps.td",
    "Dialect/Linalg/IR/LinalgOps.td",
    "Dialect/Linalg/IR/LinalgRelayoutOps.td",
    "Dialect/Linalg/IR/LinalgStructuredOps.td",
    "Dialect/Math/IR/MathOps.td",
    "Dialect/MemRef/IR/MemRefOps.td",
    "Dialect/SCF/IR/SCFOps.td",
    "Dialect/SPIRV/IR/SPIRVOps.td",
    "Dialect/Tensor/IR/TensorOps.td",
    "Dialect/UB/IR/UBOps.td",
    "Dialect/Vector/IR/VectorOps.td",
    "IR/BuiltinOps.td",
];

/// The samples of bytecode are tried in every version. The others, which are many, take turns at
/// the three ways to store properties.
pub fn trials(files: &[TestFile]) -> Vec<Trial> {
    let mut trials = vec![Trial::test("bytecode/properties", properties_are_mlirs)];
    for file in files {
        for (case, turn) in file.samples().into_iter().zip([VERSION, 5, 4].into_iter().cycle()) {
            let name = format!("bytecode/of/{}", case.name);
            trials.push(Trial::ignorable_test(name, move || agrees(&case, turn)));
        }
    }
    trials
}

/// The output of a run that must succeed.
fn output(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, Failed> {
    let output = crate::output(command, input)?;
    let complaint = || format!("{command:?} fails:\n{}", String::from_utf8_lossy(&output.stderr));
    if output.status.success() { Ok(output.stdout) } else { Err(complaint().into()) }
}

fn mlir(flags: &[String], input: &[u8]) -> Result<Vec<u8>, Failed> {
    output(Command::new("mlir-opt-22").args(flags), input)
}

fn agrees(case: &Case, turn: u32) -> Result<Completion, Failed> {
    if is_marked(case) {
        return Ok(Completion::ignored_with("its text differs from MLIR's"));
    }
    let ours =
        |flags: &[String], input: &[u8]| run(flags, Path::new("-"), input).map(|it| it.stdout);
    let flags = |more: &str| -> Vec<String> {
        ["--allow-unregistered-dialect"]
            .into_iter()
            .chain(more.split(' '))
            .map(Into::into)
            .collect()
    };
    let is_thorough = case.name.starts_with("bytecode");
    // MLIR misreads some orders of uses, so those are compared only where it is known not to.
    let detail = if is_thorough { "--mlir-print-value-users" } else { "--mlir-print-op-generic" };
    let print = flags(&format!("--mlir-print-debuginfo {detail}"));
    for version in (0..=VERSION).filter(|&version| is_thorough || version == turn) {
        let write = flags(&format!("--emit-bytecode --emit-bytecode-version={version}"));
        let theirs = mlir(&write, case.text.as_bytes())?;
        let expected = match mlir(&print, &theirs) {
            Err(_) if case.text.contains("spirv.ARM.Graph") => {
                return Ok(Completion::ignored_with("MLIR cannot read the type of a graph back"));
            }
            expected => expected?,
        };
        compare(&format!("version {version}, read"), &expected, &ours(&print, &theirs)?)?;
        // Reading first leaves out what MLIR loses in an older version.
        let rewritten = mlir(&print, &ours(&write, &theirs)?)?;
        compare(&format!("version {version}, written"), &expected, &rewritten)?;
    }
    Ok(Completion::Completed)
}

/// The name of each property of an op, and whether it is optional.
type Properties = BTreeSet<(String, bool)>;

/// A file has no names for properties, so one that is missing or extra would shift the others.
fn properties_are_mlirs() -> Result<(), Failed> {
    let (cx, mut differences) = (tessir::context(), Vec::new());
    for file in DECLARATIONS {
        // Tessir has only some of the ops of some dialects.
        let ops = mlir_properties(file)?.into_iter();
        let shared: Vec<_> = ops.filter_map(|(name, it)| Some((cx.op_def(&name)?, it))).collect();
        if shared.is_empty() {
            differences.push(format!("found none of Tessir's ops in {file}"));
        }
        for (def, theirs) in shared {
            let ours = properties(def);
            if ours != theirs {
                differences.push(format!("{} has {ours:?}, and in MLIR {theirs:?}", def.name));
            }
        }
    }
    if differences.is_empty() { Ok(()) } else { Err(differences.join("\n").into()) }
}

fn properties(def: &OpDef) -> Properties {
    let is_optional =
        |slot| def.attributes.get(slot).is_some_and(|it: &tessir::AttrSpec| !it.is_required);
    (0..def.slot_count()).map(|slot| (def.slot_name(slot).into(), is_optional(slot))).collect()
}

/// The properties of each op in `file`, from the code that MLIR generates to read them.
fn mlir_properties(file: &str) -> Result<BTreeMap<String, Properties>, Failed> {
    let generate = |what| {
        let (mut command, path) =
            (Command::new("mlir-tblgen-22"), format!("{INCLUDE}/mlir/{file}"));
        let code = output(command.args([what, "-I", INCLUDE, &path]), b"")?;
        Ok::<_, Failed>(String::from_utf8(code)?)
    };
    let between = |text: &str, start: &str, end: &str| {
        Some(text.split_once(start)?.1.split_once(end)?.0.to_owned())
    };
    let (declarations, definitions) = (generate("--gen-op-decls")?, generate("--gen-op-defs")?);
    let op = |(declaration, definition): (&str, &str)| {
        let name = between(declaration.split_once("getOperationName() {")?.1, "\"", "\"")?;
        let reader = between(definition, "::readProperties(", "\n}\n").unwrap_or_default();
        let property = |line: &str| {
            let name = line.split_once("prop.")?.1.trim_end_matches([')', ';']);
            Some((name.to_owned(), line.contains("readOptionalAttribute")))
        };
        Some((name, reader.lines().filter_map(property).collect()))
    };
    // Both have a heading for each op, in the same order.
    let ops = declarations.split(" declarations\n").zip(definitions.split(" definitions\n"));
    Ok(ops.filter_map(op).collect())
}
