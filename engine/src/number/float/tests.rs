//! Text against MLIR's, and arithmetic against `rustc_apfloat` in the formats that it has.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rustc_apfloat::{FloatConvert, Round, Status, ieee};

use super::FloatKind::*;
use super::*;
use crate::number::Int;

const ROUNDINGS: &[(Rounding, Round)] = &[
    (Rounding::NearestEven, Round::NearestTiesToEven),
    (Rounding::NearestAway, Round::NearestTiesToAway),
    (Rounding::TowardZero, Round::TowardZero),
    (Rounding::Up, Round::TowardPositive),
    (Rounding::Down, Round::TowardNegative),
];

fn text(value: Float) -> (String, FloatStyle) {
    let mut out = Vec::new();
    let style = value.write(&mut out);
    (String::from_utf8(out).unwrap(), style)
}

fn reprint(kind: FloatKind, literal: &str) -> String {
    text(Float::parse(kind, literal.as_bytes()).unwrap()).0
}

#[test]
fn literals_print_as_in_mlir() {
    for (kind, literal, expected) in [
        (F32, "-0.0", "-0.000000e+00"),
        (F32, "1.5", "1.500000e+00"),
        (F32, "0.7", "0.699999988"),
        (F32, "16777215.0", "0x4B7FFFFF"),
        (F32, "1.17549435e-38", "1.17549435E-38"),
        (F32, "1.0e39", "0x7F800000"),
        (F64, "1.0e300", "1.000000e+300"),
        (F64, "3.141592653589793", "3.1415926535897931"),
        (F16, "0.1", "9.997550e-02"),
        (TF32, "-1.0e300", "0x7FC00"),
        (F8E4M3FN, "464.0", "4.480000e+02"),
        (F8E4M3FN, "465.0", "0x7F"),
        (F8E5M2FNUZ, "-0.0", "0.000000e+00"),
        (F8E5M2FNUZ, "1.0e300", "0x80"),
        (F8E8M0FNU, "0.0", "5.877470e-39"),
        (F8E8M0FNU, "3.0", "4.000000e+00"),
        (F4E2M1FN, "-1.0e300", "-6.000000e+00"),
    ] {
        assert_eq!(reprint(kind, literal), expected, "{literal} : {}", kind.name());
    }
}

#[test]
fn wide_literals_keep_their_range_and_precision() {
    let parse = |kind, literal: &str| Float::parse(kind, literal.as_bytes()).unwrap();
    assert!(parse(F128, "1.00000000000000000001").compare(Float::one(F128)).unwrap().is_gt());
    for kind in [F80, F128] {
        assert!(parse(kind, "2.5e+400").is_finite());
        assert!(parse(kind, "1.0e99999999999999999999").is_infinite());
        assert!(parse(kind, "-1.e-99999999999999999999").is_negative_zero());
    }
}

#[test]
fn malformed_literals_are_refused() {
    for literal in ["", "-", ".5", "1.0e", "1.0e+-1", "1.0f", "inf", "0x1p0"] {
        assert_eq!(Float::parse(F128, literal.as_bytes()), None, "{literal}");
    }
}

#[test]
fn every_kind_has_its_name_and_constants() {
    for kind in FloatKind::ALL {
        assert_eq!(FloatKind::from_name(kind.name().as_bytes()), Some(kind));
        assert_eq!(Float::one(kind).to_f64(), 1.0);
        assert!(Float::largest(kind).is_normal());
        assert!(Float::zero(kind).is_none_or(Float::is_positive_zero));
        assert!(Float::infinity(kind).is_none_or(Float::is_infinite));
        assert!(Float::nan(kind).is_none_or(|nan| nan.is_nan() && (-nan).is_nan()));
    }
}

#[test]
fn extrema_order_zeros_and_treat_nans_by_name() {
    let [zero, one, nan] = [0.0f32, 1.0, f32::NAN].map(Float::from);
    assert_eq!([zero.minimum(-zero), (-zero).maxnum(zero)], [-zero, zero]);
    assert_eq!([one.minimum(nan), one.minnum(nan), nan.maxnum(one)], [nan, one, one]);
}

/// Any value, with the special ones and those near one made likely.
fn float(kind: FloatKind) -> impl Strategy<Value = Float> {
    let simple = [0.0, -0.0, 0.5, -1.0, 2.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    prop_oneof![
        any::<u128>().prop_map(move |bits| Float::from_bits(kind, bits)),
        (0u128..9).prop_map(move |bits| Float::from_bits(kind, bits)),
        select(simple.to_vec()).prop_map(move |value| Float::from_f64(kind, value)),
        (-300.0..300.0).prop_map(move |value| Float::from_f64(kind, value)),
    ]
    // No hardware since the 80387 gives `f80`'s invalid encodings a meaning.
    .prop_map(|x| {
        if x.kind == F80 && x.is_nan() { Float::from_bits(F80, x.bits() | 1 << 63) } else { x }
    })
}

fn triple(kinds: &'static [FloatKind]) -> impl Strategy<Value = [Float; 3]> {
    select(kinds).prop_flat_map(|kind| [float(kind), float(kind), float(kind)])
}

fn check_against<T>([a, b, c]: [Float; 3], (rounding, round): (Rounding, Round), whole: i128)
where
    T: FloatConvert<ieee::Half>,
{
    let [x, y, z] = [a, b, c].map(|value| T::from_bits(value.bits()));
    let ours = |value: T| Float::from_bits(a.kind, value.to_bits());
    assert_eq!([a + b, a - b, a * b, a / b], [x + y, x - y, x * y, x / y].map(|r| ours(r.value)));
    assert_eq!(a.mul_add(b, c), ours(x.mul_add(y, z).value));
    assert_eq!(a.compare(b), x.partial_cmp(&y));
    assert_eq!(a.round_to_integral(rounding), ours(x.round_to_integral(round).value));
    assert_eq!((a.is_denormal(), a.is_signaling()), (x.is_denormal(), x.is_signaling()));
    if a.kind.width() <= 32 {
        assert_eq!([a % b, a.remainder(b)], [x % y, x.ieee_rem(y)].map(|r| ours(r.value)));
    }

    let mut lossy = false;
    let half = x.convert_r(round, &mut lossy);
    let half_bits = rustc_apfloat::Float::to_bits(half.value);
    let exact = !lossy && half.status == Status::OK;
    if a.kind != F16 {
        assert_eq!(a.convert(F16, rounding), (Float::from_bits(F16, half_bits), exact));
    }

    let int = x.to_i128_r(9, round, &mut false);
    let expected = (Int::signed(9, int.value as i64), int.status == Status::OK);
    assert_eq!(a.to_int(9, true, rounding), (int.status != Status::INVALID_OP).then_some(expected));

    let float = T::from_i128_r(whole, round);
    let whole = Int::from_u128(128, whole as u128);
    // `rustc_apfloat` rounds the magnitude, so it mirrors the directed modes for negative values.
    if !whole.is_negative() || !matches!(rounding, Rounding::Up | Rounding::Down) {
        let expected = (ours(float.value), float.status == Status::OK);
        assert_eq!(Float::from_int(a.kind, &whole, true, rounding), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn decimal_text_reads_back(value in select(&FloatKind::ALL[..]).prop_flat_map(float)) {
        if let (text, FloatStyle::Decimal) = text(value) {
            prop_assert_eq!(Float::parse(value.kind, text.as_bytes()), Some(value));
        }
    }

    #[test]
    fn arithmetic_matches_apfloat(
        values in triple(&[F8E5M2, F8E4M3FN, BF16, F16, F32, F64, F80, F128]),
        rounding in select(ROUNDINGS),
        whole in (any::<i128>(), 0..128).prop_map(|(value, shift)| value >> shift),
    ) {
        let check = match values[0].kind {
            F8E5M2 => check_against::<ieee::Float8E5M2>,
            F8E4M3FN => check_against::<ieee::Float8E4M3FN>,
            BF16 => check_against::<ieee::BFloat>,
            F16 => check_against::<ieee::Half>,
            F32 => check_against::<ieee::Single>,
            F64 => check_against::<ieee::Double>,
            F80 => check_against::<ieee::X87DoubleExtended>,
            _ => check_against::<ieee::Quad>,
        };
        check(values, rounding, whole);
    }

    /// An `f64` has over twice the precision of these, so rounding through it does no harm.
    #[test]
    fn small_formats_round_like_f64([a, b, _] in triple(&FloatKind::ALL[..14])) {
        let (x, y) = (a.to_f64(), b.to_f64());
        for (ours, exact) in [(a + b, x + y), (a * b, x * y), (a / b, x / y), (a % b, x % y)] {
            if !exact.is_nan() {
                prop_assert_eq!(ours, Float::from_f64(a.kind, exact));
            }
        }
    }
}

#[test]
fn a_list_is_written_as_its_values_are() {
    let all = (0..=u32::MAX).step_by(1_000_003);
    let fractions = (0.0005_f32.to_bits()..2_f32.to_bits()).step_by(4_999);
    let values: Vec<_> = all.chain(fractions).map(f32::from_bits).collect();
    let mut list = Vec::new();
    write_f32_list(&values.iter().map(|it| it.to_le_bytes()).collect::<Vec<_>>(), &mut list);
    let each = values.into_iter().map(|value| text(value.into()).0 + ", ");
    assert!(list == each.collect::<String>().as_bytes());
}
