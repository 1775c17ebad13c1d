//! Short texts that stand for far more than memory holds. Spelling one out would never end.

use tessir::dialect::spirv::binary::serialize;

use crate::exercise::{exercise, parse, run};

/// `ops`, which define `%r`, in a function with the splats `%a` and `%b`, after folding. `T` stands
/// for `shape`.
fn folded(shape: &str, ops: &str, result: &str) -> String {
    let text = format!(
        "func.func @f() -> {result} {{
           %a = arith.constant dense<7> : Ti32>
           %b = arith.constant dense<3> : Ti32>
           %k = arith.constant 5 : i32
           {ops}
           return %r : {result}
         }}"
    );
    let text = text.replace('T', shape);
    assert!(exercise(text.as_bytes()), "{text}");
    let mut module = parse(text.as_bytes()).unwrap();
    run(&mut module, &["sccp", "canonicalize"]).unwrap();
    module.to_string()
}

#[test]
fn splats_are_folded_as_one_element() {
    let ops = "%c = arith.cmpi sgt, %a, %b : Ti32>
               %d = arith.divsi %a, %b : Ti32>
               %e = arith.select %c, %d, %b : Ti1>, Ti32>
               %f = arith.sitofp %e : Ti32> to Tf32>
               %g = math.absf %f : Tf32>
               %r = arith.addf %g, %f : Tf32>";
    for shape in ["tensor<4000000000x1000x", "vector<4000000000x"] {
        assert!(folded(shape, ops, "Tf32>").contains("dense<4.000000e+00>"));
    }
}

#[test]
fn a_result_that_is_no_splat_is_not_folded() {
    for (ops, result) in [
        ("%r = vector.insert %k, %a[3] : i32 into Ti32>", "Ti32>"),
        ("%r = vector.step : Tindex>", "Tindex>"),
        (
            "%r = vector.interleave %a, %b : Ti32> -> vector<8000000000xi32>",
            "vector<8000000000xi32>",
        ),
    ] {
        assert!(folded("vector<4000000000x", ops, result).contains(" = vector."), "{ops}");
    }
}

#[test]
fn sparse_elements_stay_sparse() {
    let ops = "%s = arith.constant sparse<[[1, 2]], [5]> : Ti32>  %r = arith.addi %s, %a : Ti32>";
    assert!(folded("tensor<4000000000x1000x", ops, "Ti32>").contains("sparse<[[1, 2]], 5>"));
}

#[test]
fn a_binary_has_each_level_of_a_splat_once() {
    let binary = |constant: &str| {
        let text = format!(
            r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {{
                 spirv.func @f() "None" {{ %0 = spirv.Constant dense<7> : {constant}  spirv.Return }}
               }}"#
        );
        let module = parse(text.as_bytes()).unwrap();
        serialize(&module, module.root(), &Default::default())
    };
    let square = "tensor<40000x40000xi32> : !spirv.array<40000 x !spirv.array<40000 x i32>>";
    assert!(binary(square).unwrap().len() < 81_000);
    let error = binary("tensor<2000000000xi32> : !spirv.array<2000000000 x i32>").unwrap_err();
    assert!(error.to_string().contains("the most is 65535"));
}

#[test]
fn an_alias_cannot_double_for_long() {
    for (first, sigil, open, close) in [
        ("i1", '!', "tuple<", ">"),
        ("1", '#', "[", "]"),
        ("loc(\"n\")", '#', "loc(callsite(", "))"),
    ] {
        let between = if open.starts_with("loc") { " at " } else { ", " };
        let double =
            |n| format!("{sigil}a{} = {open}{sigil}a{n}{between}{sigil}a{n}{close}\n", n + 1);
        let text =
            |levels| format!("{sigil}a0 = {first}\n{}", String::from_iter((0..levels).map(double)));
        assert!(parse(text(16).as_bytes()).is_ok());
        let error = parse(text(100).as_bytes()).expect_err("it is too large");
        assert!(error.to_string().ends_with("alias expands to over 256 MiB more than the file"));
    }
}
