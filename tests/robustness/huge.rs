//! One huge function is read and verified in parallel, with the results that one thread gives.

use fastrand::Rng;
use tessir::Module;
use tessir::dialect::scf;
use tessir::text::PrintOptions;
use tessir_workloads::ONE_FUNCTION;

/// Enough for the parser to read parts, and then for the verifier to take spans.
const PARSED_APART: usize = 6_000;
const VERIFIED_APART: usize = 36_000;

/// The text with its locations, and the order of each list of uses, or else the error.
fn outcome(text: &str, threading: bool) -> Result<(Vec<u8>, Vec<String>), String> {
    let mut cx = tessir::context();
    (cx.options.threading, cx.options.allow_unregistered_dialects) = (threading, true);
    let parsed = Module::parse(&cx, text.as_bytes(), &Default::default());
    let module = parsed.map_err(|error| error.to_string())?;
    let (ir, mut uses) = (&*module, Vec::new());
    for op in module.root().walk(ir) {
        let blocks = op.regions(ir).flat_map(|region| region.blocks(ir));
        let values = op.results(ir).chain(blocks.clone().flat_map(|block| block.arguments(ir)));
        let all = values.flat_map(|it| it.uses(ir)).chain(blocks.flat_map(|it| it.uses(ir)));
        uses.extend(all.map(|at| format!("{:?}", (at.op.location(ir).kind(ir), at.position))));
    }
    let options = PrintOptions { debug_info: true, assume_verified: true, ..Default::default() };
    Ok((module.root().to_text(ir, &options), uses))
}

/// Requires the same outcome on three threads as on one, and says whether the text is valid.
fn is_valid(text: &str) -> bool {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let (together, alone) = (pool.install(|| outcome(text, true)), outcome(text, false));
    assert_eq!(together.as_ref().err(), alone.as_ref().err());
    assert!(together == alone, "the modules differ");
    alone.is_ok()
}

/// A function of many ops, with each of `lines` at the next of some evenly spaced places.
fn spaced(ops: usize, lines: &[&str]) -> String {
    let mut text =
        String::from("func.func @f(%a: i32, %c: i1) {\n  %v0 = arith.constant 1 : i32\n");
    let (mut lines, gap) = (lines.iter(), ops / (lines.len() + 1));
    for op in 1..ops {
        text += &format!("  %v{op} = arith.addi %v{}, %a : i32\n", op - 1);
        lines.by_ref().take(usize::from(op % gap == 0)).for_each(|it| text += &format!("{it}\n"));
    }
    text + "  return\n}\n#late = loc(\"late\")\n"
}

/// A function of many blocks, each of which goes on to the next or to any other.
fn branching(ops: usize) -> String {
    let (mut random, blocks) = (Rng::with_seed(2), ops / 2);
    let mut text = String::from("func.func @f(%a: i32, %c: i1) {\n  cf.br ^b0(%a : i32)\n");
    for block in 0..blocks {
        let [next, other] =
            [block + 1, random.usize(..blocks)].map(|to| format!("^b{to}(%s{block} : i32)"));
        text +=
            &format!("^b{block}(%p{block}: i32):\n  %s{block} = arith.addi %p{block}, %a : i32\n");
        text += &format!("  cf.cond_br %c, {next}, {other}\n");
    }
    text + &format!("^b{blocks}(%last: i32):\n  return\n}}\n")
}

#[test]
fn names_and_blocks_join_across_parts() {
    for lines in [
        &["  %pair:2 = \"x.two\"() : () -> (i32, i8)", "", "  \"x.use\"(%pair#1) : (i8) -> ()"][..],
        &[
            "  %a_rather_long_name = arith.muli %a, %a : i32 loc(#late)",
            "  %0 = arith.muli %a_rather_long_name, %v1 : i32",
        ],
        &[
            "  scf.if %c {\n    %inner = arith.muli %v1, %a : i32\n  }",
            "  %inner = arith.muli %v1, %a : i32",
        ],
        &[
            "  cf.br ^near\n^unreached:\n  cf.br ^far\n^near:",
            "  cf.br ^far\n^far:",
            "  cf.cond_br %c, ^far, ^last\n^last:",
        ],
        &[
            "  cf.br ^on\n^back:\n  %0 = arith.muli %later, %a : i32\n  return\n^on:",
            "",
            "  %later = arith.muli %a, %a : i32",
        ],
        &[
            "",
            "  \"x.flat\"() ({\n  %0 = arith.muli %a, %a : i32\n  }) : () -> () %1 = arith.muli %a, %a : i32",
        ],
    ] {
        assert!(is_valid(&spaced(PARSED_APART, lines)), "{lines:?}");
    }
}

#[test]
fn faults_across_parts_are_found() {
    for lines in [
        &["", "  %v3 = arith.muli %a, %a : i32"][..],
        &["", "  scf.if %c {\n    %v3 = arith.muli %a, %a : i32\n  }"],
        &["", "  %0 = arith.muli %v3, %v3 : i64"],
        &["", "  %0 = arith.muli %v3#1, %v3 : i32"],
        &["", "  %0 = arith.muli %v5999, %a : i32"],
        &[
            "  scf.if %c {\n    %inner = arith.muli %a, %a : i32\n  }",
            "  %0 = arith.muli %inner, %a : i32",
        ],
        &["  cf.br ^twice\n^twice:", "  cf.br ^twice\n^twice:"],
        &["", "  cf.br ^nowhere\n^next:"],
        &["", "  %0 = arith.muli %a, %a : i32 loc(#never)"],
    ] {
        assert!(!is_valid(&spaced(PARSED_APART, lines)), "{lines:?}");
    }
}

#[test]
fn faults_across_spans_are_found() {
    let diamond = "  cf.cond_br %c, ^side, ^join\n^side:\n  %side = arith.muli %a, %a : i32\n  cf.br ^join\n^join:";
    for lines in [
        &["  %0 = arith.muli %v35000, %a : i32", ""][..],
        &[diamond, "  %0 = arith.muli %side, %a : i32"],
        &["  %0 = arith.extsi %a : i32 to i8", "  %1 = arith.trunci %a : i32 to i64"],
        &["", "  func.call @missing() : () -> ()"],
        &["", "  builtin.module {\n    %0 = arith.muli %a, %a : i32\n  }"],
    ] {
        assert!(!is_valid(&spaced(VERIFIED_APART, lines)), "{lines:?}");
    }
}

#[test]
fn values_and_faults_cross_spans_of_blocks() {
    let text = branching(VERIFIED_APART);
    let with = |block: usize, line: &str| {
        text.replacen(&format!("  %s{block} = "), &format!("{line}\n  %s{block} = "), 1)
    };
    let long: String =
        (0..9000).map(|it| format!("  %l{it} = arith.muli %s0, %a : i32\n")).collect();
    for line in ["  %0 = arith.muli %s0, %p9000 : i32", &long] {
        assert!(is_valid(&with(9000, line)), "{line}");
    }
    for line in [
        "  %0 = arith.muli %s17000, %a : i32",
        "  %0 = arith.muli %s300, %a : i32",
        "  %0 = arith.extsi %a : i32 to i8",
        "  func.call @missing() : () -> ()",
        "  return\n^empty:\n^next:",
        "  %0 = arith.muli %a, %a : i32\n^unended:",
        &(long.clone() + "  %0 = arith.muli %s17000, %a : i32"),
    ] {
        assert!(!is_valid(&with(9000, line)), "{line}");
    }
}

#[test]
fn loops_in_a_long_block_are_named_and_verified_as_in_a_short_one() {
    let nest = |at: usize| {
        format!(
            "  %kept{at} = memref.alloc() : memref<i32>\n  scf.for %i = %n to %n step %n {{\n    \
             %one = arith.constant 1 : i32\n    %scratch = memref.alloc() : memref<i32>\n    \
             memref.store %one, %kept{}[] : memref<i32>\n  }}\n",
            at / 2
        )
    };
    let nests: String = (0..VERIFIED_APART / 6).map(nest).collect();
    let text = format!("func.func @f(%n: index) {{\n{nests}  return\n}}\n");
    assert!(is_valid(&text));
    assert!(!is_valid(&text.replace("%kept2500[]", "%kept5900[]")));

    // The printer of one op names the whole function first.
    let module = Module::parse(&tessir::context(), text.as_bytes(), &Default::default()).unwrap();
    let (whole, last) = (module.to_string(), *module.all::<scf::For>().pop().unwrap());
    let alone = String::from_utf8(last.to_text(&module, &Default::default())).unwrap();
    assert!(whole.contains(&alone.replace('\n', "\n    ")), "{alone}");
}

#[test]
fn a_function_that_is_nearly_all_of_its_bytecode_is_read_with_its_neighbours() {
    let (cx, small) = (tessir::context(), |name| format!("func.func @{name}() {{\n  return\n}}\n"));
    let text = small("before") + &branching(VERIFIED_APART) + &small("after");
    let module = Module::parse(&cx, text.as_bytes(), &Default::default()).unwrap();
    let mut bytes = Vec::new();
    module.write_bytecode(&mut bytes, &Default::default()).unwrap();
    let read = Module::from_bytecode(&cx, &bytes, &Default::default()).unwrap();
    assert!(read.to_string() == module.to_string(), "the modules differ");
}

#[test]
fn faults_among_many_symbols_are_found() {
    let function =
        |name| format!("func.func @f{name}() {{\n  call @f0() : () -> ()\n  return\n}}\n");
    let functions: String = (0..3000).map(function).collect();
    assert!(is_valid(&functions));
    assert!(!is_valid(&(functions.clone() + &function(1500))));
    assert!(!is_valid(&functions.replacen("func @f0", "func @g", 1)));
    assert!(!is_valid(&(functions + "\"func.func\"() <{sym_name = 1}> : () -> ()")));
}

#[test]
fn generated_functions_and_their_mutants_read_the_same() {
    let mut random = Rng::with_seed(1);
    for generate in [|ops| ONE_FUNCTION.generate(ops, 1), branching] {
        assert!(is_valid(&generate(VERIFIED_APART)));
        let text = generate(PARSED_APART);
        for _ in 0..8 {
            let mut lines: Vec<&str> = text.lines().collect();
            let [from, to] = [(); 2].map(|()| random.usize(..lines.len()));
            lines[to] = if random.bool() { lines[from] } else { "" };
            is_valid(&lines.join("\n"));
        }
    }
}
