//! Work that is reused for ops that look alike changes no result.

use tessir::dialect::arith;
use tessir::text::PrintOptions;
use tessir::{Attr, Ir, Module, Op, OpKind, PassManager, Type, Value};
use tessir_workloads::{MANY_BLOCKS, ONE_FUNCTION, SHAPES};

fn parse(text: &str) -> tessir::Result<Module> {
    let mut cx = tessir::context();
    cx.options.allow_unregistered_dialects = true;
    Module::parse(&cx, text.as_bytes(), &Default::default())
}

/// The generic form with locations, or the error.
fn meaning(text: &str) -> String {
    let options = PrintOptions { generic: true, debug_info: true, ..Default::default() };
    let print = |module: Module| module.root().to_text(&module, &options);
    parse(text).map_or_else(|it| it.to_string(), |it| String::from_utf8(print(it)).unwrap())
}

/// Checks that `text` means what it does when no two of its lines are alike.
fn assert_reads_as_if_unique(text: &str) {
    let unique: String =
        text.lines().zip(0..).map(|(line, at)| format!("{line} // {at}\n")).collect();
    assert!(meaning(text) == meaning(&unique), "{}", &text[text.len().saturating_sub(300)..]);
}

/// Checks that the text of `module`, in which many ops are alike, says all of each.
fn assert_prints_all_of(module: &Module) {
    let options = PrintOptions { generic: true, ..Default::default() };
    let generic = |module: &Module| module.root().to_text(module, &options);
    assert!(generic(&parse(&module.to_string()).unwrap()) == generic(module));
}

#[test]
fn workloads_read_the_same_in_each_form() {
    for shape in SHAPES {
        let text = shape.generate(1500, 5);
        assert_reads_as_if_unique(&text);
        assert_reads_as_if_unique(&meaning(&text));
        assert_prints_all_of(&parse(&text).unwrap());
    }
}

#[test]
fn a_line_that_only_looks_like_earlier_ones_is_read_for_itself() {
    let often = |line: &str| (0..4).map(|at| format!("  %r{at} = {line}\n")).collect::<String>();
    for (earlier, last) in [
        ("arith.subi %a, %a : i32", "arith.subi %b, %a : i32"),
        ("arith.subi %a, %b : i32", "arith.subi %a, %wide : i32"),
        ("arith.subi %a, %b : i32", "arith.subi %a, %r9 : i32"),
        ("arith.subi %a, %b : i32", "arith.subi %a, %b : i32\n  loc(\"far\":1:1)"),
        ("arith.subi %a, %b {note = \"%a\"} : i32", "arith.subi %a, %b {note = \"%b\"} : i32"),
        ("arith.subi %pair#1, %b : i32", "arith.subi %a#1, %b : i32"),
        ("arith.subi %pair#0, %b : i32", "arith.subi %a#0, %b : i32"),
        ("\"x.y\"(%a) : (i32) -> i32", "\"x.y\"(%b) : (i32) -> i32"),
        ("\"x.y\"() {to = @g} : () -> i32", "\"x.y\"() {to = @h} : () -> i32"),
        ("call @g(%a) : (i32) -> i32", "call @h(%b) : (i32) -> i32"),
        ("call @g(%a) : (i32) -> i32", "call @g-h(%b) : (i32) -> i32"),
        ("call @g(%a) : (i32) -> i32", "call @12(%b) : (i32) -> i32"),
        ("call @g(%a) : (i32) -> i32", "call @f(%b) : (i32) -> i32"),
    ] {
        assert_reads_as_if_unique(&format!(
            "func.func private @g(i32) -> i32\nfunc.func private @h(i32) -> i32\n\
             func.func @f(%a: i32, %b: i32, %wide: i64) {{\n\
             %pair:2 = arith.mului_extended %a, %b : i32\n{}  %last = {last}\n\
             %end = arith.constant 1234567 : i64\n  return\n}}\n",
            often(earlier)
        ));
    }
}

#[test]
fn an_op_with_a_region_that_only_starts_like_earlier_ones_is_read_for_itself() {
    let counted = "scf.for %i = %n to %n step %m {\n    %0 = arith.addi %i, %n : index\n  }";
    let carrying = "%r? = scf.for %i = %n to %m step %m iter_args(%sum = %a) -> (i32) {\n    \
                    scf.yield %sum : i32\n  }";
    let generic = "%r? = \"x.y\"(%a) ({\n  ^bb0(%i: i32):\n    \"x.z\"(%i) : (i32) -> ()\n  \
                   }) : (i32) -> i32";
    let conditional = "scf.if %c {\n    \"x.z\"(%a) : (i32) -> ()\n  }";
    for earlier in [counted, carrying, generic, conditional] {
        for (old, new) in [
            ("", ""),
            ("%i", "%a"),
            ("%i =", "%i#0 ="),
            ("%n to", "%i to"),
            ("%n to", "%0 to"),
            ("%n to", "%late to"),
            ("%n to", "%a to"),
            ("%sum =", "%i ="),
            ("(%a)", "(%n)"),
            ("%r? =", ""),
            ("%r? =", "%r?:2 ="),
            ("scf.yield %sum : i32", ""),
            ("arith.addi", "arith.nothing"),
            ("\n  }", "\n  } {note}"),
            ("\n  }", "\n  } loc(\"far\":1:1)"),
            ("\n  }", "\n  }\n  else {\n  }"),
            ("\n  })", "\n  }, {\n  })"),
            ("-> i32", "-> i64"),
            ("\n  }", ""),
        ] {
            let last = earlier.replace(old, new);
            let ops = [earlier; 40].into_iter().chain([&*last, earlier]).zip(0..);
            let ops: String =
                ops.map(|(op, at)| format!("  {}\n", op.replace('?', &at.to_string()))).collect();
            let text = format!(
                "func.func @f(%a: i32, %c: i1, %n: index, %m: index) {{\n{ops}  \
                 %late = arith.constant 1 : index\n  return\n}}\n"
            );
            assert_reads_as_if_unique(&text);
            if let Ok(module) = parse(&text) {
                assert_prints_all_of(&module);
            }
        }
    }
}

#[test]
fn a_name_ends_where_it_would_in_any_other_line() {
    let names = ["a", "a$b", "$", "a-b", "a.b", "0", "a_long_name", "a_name_of_sixteen", "-"];
    let arguments = names.map(|name| format!("%{name}: i32")).join(", ");
    let wrong = ["", "0a", "a^b", "a@b", "a%a", "a{b", "a:", "a[", "aé", "a/", "a_long_name}"];
    for earlier in names {
        for last in names.iter().chain(&wrong) {
            let line = |(at, name)| format!("  %r{at} = arith.subi %{name}, %a : i32\n");
            let lines: String =
                [earlier; 4].into_iter().chain([*last]).enumerate().map(line).collect();
            assert_reads_as_if_unique(&format!(
                "func.func @f({arguments}) {{\n{lines}  return\n}}"
            ));
        }
    }
}

#[test]
fn lines_of_any_length_and_indentation_read_the_same() {
    for length in (0..420).step_by(7) {
        let (note, indentation) = ("x".repeat(length), " ".repeat(length % 40));
        let line = |at| {
            format!("{indentation}%r{at} = \"x.y\"(%a) {{note = \"{note}\"}} : (i32) -> i32\n")
        };
        let lines: String = (0..5).map(line).collect();
        assert_reads_as_if_unique(&format!("%a = arith.constant 1 : i32\n{lines}"));
    }
}

#[test]
fn a_line_that_is_wrong_is_wrong_each_time() {
    let body = "{\n  %z = arith.addi %x, %y : f32\n  return\n}";
    let function = |at| format!("func.func @f{at}(%x: f32, %y: f32) {body}\n");
    let error = parse(&(0..8).map(function).collect::<String>()).err().unwrap();
    assert_eq!(error.diagnostics().len(), 8);
}

#[test]
fn an_op_like_earlier_ones_is_verified_again_after_any_change() {
    let pair = |at| format!("  %a{at} = ub.poison : i32\n  %r{at} = arith.addi %a{at}, %b : i32\n");
    let lines: String = (0..8).map(pair).collect();
    let text = format!("func.func @f(%x: f32, %b: i32) {{\n{lines}  return\n}}");
    // Each is given a sum that was made from a template, and a float.
    let changes: [fn(&mut Ir, Op, Value); 10] = [
        |ir, op, float| ir.set_operand(op, 0, float),
        |ir, op, _| ir.set_operands(op, &[]),
        |ir, op, float| ir.set_operand_group(op, "lhs", &[float]),
        |ir, op, float| ir.replace_uses(op.operand(ir, 0), float),
        |ir, op, _| ir.set_type(op.operand(ir, 0), Type::F32),
        |ir, op, _| ir.set_type(op.result(ir, 0), Type::F32),
        |ir, op, _| ir.set_attr(op, "overflowFlags", Attr::TRUE),
        |ir, op, _| ir.set_kind(op, arith::AddF::def()),
        |ir, op, _| _ = ir.add_result(op, Type::I32),
        |ir, op, _| _ = ir.append_region(op),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut module = parse(&text).unwrap();
        let sum = *module.all::<arith::AddI>()[5];
        let float = sum.block(&module).unwrap().argument(&module, 0);
        change(&mut module, sum, float);
        let error = module.verify().expect_err("the change is invalid").to_string();
        assert!(error.starts_with("<input>:13:9: error: "), "change {number}: {error}");
    }
}

#[test]
fn a_large_function_is_left_with_nothing_to_canonicalize() {
    let passes = PassManager::parse(&tessir::passes::registry(), "builtin.module(canonicalize)");
    for (shape, seed) in [(&ONE_FUNCTION, 1), (&ONE_FUNCTION, 2), (&MANY_BLOCKS, 1)] {
        let mut module = parse(&shape.generate(12_000, seed)).unwrap();
        let mut size_after_a_run = || {
            passes.as_ref().unwrap().run(&mut module).unwrap();
            module.root().walk(&module).count()
        };
        assert_eq!(size_after_a_run(), size_after_a_run(), "{}", shape.name);
    }
}
