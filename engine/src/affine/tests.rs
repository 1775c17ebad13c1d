//! Simplification keeps values and gives MLIR's text, and the layout is canonical.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::*;

/// Builds an expression from postfix notation, in which `/` is `floordiv` and `^` is `ceildiv`.
fn build(builder: &mut AffineBuilder, postfix: &str) -> AffineId {
    let mut stack = Vec::new();
    for word in postfix.split(' ') {
        let expr = match word.split_at(1) {
            ("d", position) => builder.dim(position.parse().unwrap()),
            ("s", position) => builder.symbol(position.parse().unwrap()),
            (op @ ("+" | "-" | "*" | "/" | "^" | "%"), "") => {
                let (rhs, lhs) = (stack.pop().unwrap(), stack.pop().unwrap());
                match op {
                    "+" => builder.add(lhs, rhs),
                    "-" => builder.sub(lhs, rhs),
                    "*" => builder.mul(lhs, rhs),
                    "/" => builder.floor_div(lhs, rhs),
                    "^" => builder.ceil_div(lhs, rhs),
                    _ => builder.modulo(lhs, rhs),
                }
            }
            _ => builder.constant(word.parse().unwrap()),
        };
        stack.push(expr);
    }
    stack[0]
}

#[test]
fn expressions_print_as_in_mlir() {
    let mut builder = AffineBuilder::new();
    for (postfix, expected) in [
        ("3 s0 + d1 + d0 +", "d1 + s0 + 3 + d0"),
        ("d1 d0 +", "d0 + d1"),
        ("d0 d0 + d1 -", "d0 * 2 - d1"),
        ("d0 d1 s0 + -", "d0 - (d1 + s0)"),
        ("d0 d1 3 * - 7 -", "d0 - d1 * 3 - 7"),
        ("0 d0 d1 + -", "-(d0 + d1)"),
        ("2 d0 * s0 * 3 *", "(d0 * s0) * 6"),
        ("d0 d0 4 / 4 * -", "d0 mod 4"),
        ("d0 d0 s0 / s0 * -", "d0 mod s0"),
        ("d0 d1 + d1 4 / 4 * -", "d0 + d1 mod 4"),
        ("d0 d0 4 / 4 * 1 - +", "d0 + (d0 floordiv 4) * 4 - 1"),
        ("d0 6 * d1 + 3 /", "d0 * 2 + d1 floordiv 3"),
        ("d0 6 * d1 + 3 ^", "(d0 * 6 + d1) ceildiv 3"),
        ("d0 6 * d1 12 % + 3 %", "d1 mod 3"),
        ("-7 2 /", "-4"),
        ("-7 2 ^", "-3"),
        ("-7 2 %", "1"),
        ("7 0 /", "7 floordiv 0"),
        ("7 -2 %", "7 mod -2"),
        ("9223372036854775807 1 +", "9223372036854775807 + 1"),
        ("-9223372036854775808 -1 /", "(-9223372036854775807 - 1) floordiv -1"),
    ] {
        let expr = build(&mut builder, postfix);
        let text = builder.map(2, 1, &[expr]).to_string();
        assert_eq!(text, format!("(d0, d1)[s0] -> ({expected})"));
    }
}

#[test]
fn sets_keep_the_kind_of_each_constraint() {
    let mut builder = AffineBuilder::new();
    let (a, b) = (build(&mut builder, "d0 1 -"), build(&mut builder, "s0"));
    let set = builder.set(1, 1, &[(a, false), (b, true)]);
    assert_eq!(set.to_string(), "(d0)[s0] : (d0 - 1 >= 0, s0 == 0)");
    assert_eq!(builder.set(0, 0, &[]).to_string(), "() : (0 == 0)");
}

#[test]
fn identities_and_permutations() {
    let mut builder = AffineBuilder::new();
    let (d0, d1) = (builder.dim(0), builder.dim(1));
    assert_eq!(builder.map(2, 0, &[d0, d1]), AffineBuilder::new().identity_map(2));
    let mut classify = |results: &[AffineId]| {
        let map = builder.map(2, 0, results);
        (map.is_identity(), map.is_permutation())
    };
    assert_eq!(classify(&[d0, d1]), (true, true));
    assert_eq!(classify(&[d1, d0]), (false, true));
    assert_eq!(classify(&[d0, d0]), (false, false));
    assert_eq!(classify(&[d0]), (false, false));
}

#[test]
fn a_long_sum_needs_no_stack() {
    const TERMS: u32 = 100_000;
    let mut builder = AffineBuilder::new();
    let (mut sum, two) = (builder.constant(0), builder.constant(2));
    for position in 0..TERMS {
        let dim = builder.dim(position);
        let term = builder.mul(dim, two);
        sum = builder.add(sum, term);
    }
    let half = builder.floor_div(sum, two);
    let odd = build(&mut builder, "s0");
    let odd = builder.add(sum, odd);
    let parity = builder.modulo(odd, two);
    let map = builder.map(TERMS, 1, &[half, parity]);
    assert!(map.to_string().ends_with("d99998 + d99999, s0 mod 2)"));
    assert!(map.results().all(AffineExpr::is_pure_affine));
}

/// An expression in postfix notation, and its value at [`DIMS`] and [`SYMBOLS`] if it has one.
fn expression(constants: BoxedStrategy<i64>) -> impl Strategy<Value = (String, Option<i64>)> {
    let leaf = prop_oneof![
        (0..2usize).prop_map(|i| (format!("d{i}"), Some(DIMS[i]))),
        (0..2usize).prop_map(|i| (format!("s{i}"), Some(SYMBOLS[i]))),
        constants.prop_map(|c| (c.to_string(), Some(c))),
    ];
    let ops = &[(Add, '+'), (Add, '+'), (Mul, '*'), (FloorDiv, '/'), (CeilDiv, '^'), (Mod, '%')];
    leaf.prop_recursive(4, 16, 2, |inner| {
        (inner.clone(), inner, prop::sample::select(ops.as_slice())).prop_map(
            |((lhs, a), (rhs, b), (op, sign))| {
                (format!("{lhs} {rhs} {sign}"), a.zip(b).and_then(|(a, b)| op.apply(a, b)))
            },
        )
    })
}

const DIMS: [i64; 2] = [7, -5];
const SYMBOLS: [i64; 2] = [3, 4];

fn extreme() -> BoxedStrategy<i64> {
    prop::sample::select(&[i64::MIN, i64::MAX, 1 << 62, -1, 0, 2][..]).boxed()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1000)
    })]

    #[test]
    fn simplification_keeps_the_value((postfix, value) in expression((-4i64..9).boxed())) {
        let mut builder = AffineBuilder::new();
        let expr = build(&mut builder, &postfix);
        if let Some(value) = value {
            prop_assert_eq!(builder.map(2, 2, &[expr]).evaluate(&DIMS, &SYMBOLS), Some(vec![value]));
        }
    }

    #[test]
    fn layout_ignores_history((a, _) in expression(extreme()), (b, _) in expression(extreme())) {
        let (mut fresh, mut used) = (AffineBuilder::new(), AffineBuilder::new());
        let other = build(&mut used, &b);
        used.map(2, 2, &[other]);
        let (x, y) = (build(&mut fresh, &a), build(&mut used, &a));
        prop_assert_eq!(fresh.map(2, 2, &[x]), used.map(2, 2, &[y]));
    }
}
