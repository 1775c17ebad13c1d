//! Tests of the language.

use tessir::dialect::{scf, spirv};

use crate::{compile, run, to_spirv};

const COLLATZ: &str = include_str!("collatz.kernel");

/// The sum of `i * j - 1` over `0 <= j < i < x`.
const TRIANGLE: &str =
    "sum = 0  for i in 0..x { for j in 0..i { term = i * j  sum = sum + (term - 1) } }  x = sum";

#[test]
fn loops_carry_the_variables_that_they_assign() {
    let module = compile("collatz", COLLATZ).unwrap();
    assert_eq!(module.all::<scf::While>()[0].inits(&module).len(), 2);
    let module = compile("triangle", TRIANGLE).unwrap();
    let carried = module.all::<scf::For>().into_iter().map(|op| op.carried(&module).len());
    assert!(carried.eq([1, 1]));
}

#[test]
fn programs_lower_to_spirv() {
    for text in [COLLATZ, TRIANGLE, ""] {
        let words = to_spirv(&compile("program", text).unwrap()).unwrap();
        let shader = spirv::binary::from_words(&tessir::context(), &words).unwrap();
        assert!(shader.to_string().contains("\"LocalSize\", 64, 1, 1"), "{shader}");
    }
}

#[test]
fn errors_have_their_place() {
    let deep = format!("x = {}", "(".repeat(100_000));
    for (text, expected) in [
        ("if x { y = 1 }\nx = y", "bad:2:5: error: 'y' has no value here"),
        ("for x in 0..3 {}", "bad:1:1: error: 'x' is in use"),
        ("while x { x = 0", "bad:1:16: error: expected '}'"),
        ("x = 4294967296", "bad:1:5: error: expected a 32-bit number, a name or '('"),
        ("x = 1 é", "bad:1:7: error: expected a statement"),
        (&deep, "bad:1:38: error: expected at most 32 levels of nesting"),
    ] {
        assert_eq!(compile("bad", text).unwrap_err().to_string().trim_end(), expected);
    }
}

#[test]
#[ignore = "needs a Vulkan device, such as lavapipe"]
fn programs_run_on_a_device() {
    let collatz = |x: i32| {
        let next = |&x: &i32| (x > 1).then(|| if x % 2 == 0 { x / 2 } else { 3 * x + 1 });
        std::iter::successors(Some(x), next).count() as i32 - 1
    };
    let triangle = |x: i32| (0..x).flat_map(|i| (0..i).map(move |j| i * j - 1)).sum();
    // More than one workgroup, the last of which is not full.
    let numbers: Vec<i32> = (-3..97).collect();
    for (text, answer) in [(COLLATZ, collatz as fn(i32) -> i32), (TRIANGLE, triangle)] {
        let expected: Vec<i32> = numbers.iter().copied().map(answer).collect();
        assert_eq!(run(compile("program", text).unwrap(), &numbers).unwrap(), expected);
    }
    assert_eq!(run(compile("program", COLLATZ).unwrap(), &[]).unwrap(), [0; 0]);
}
