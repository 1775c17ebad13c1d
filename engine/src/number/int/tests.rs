//! Every operation against unbounded integers, at the widths and values where they go wrong.

use num_bigint::BigInt;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::Int;

fn int(width: u32) -> impl Strategy<Value = Int> {
    prop_oneof![
        (-3i64..4).prop_map(move |value| Int::signed(width, value)),
        Just(Int::signed_min(width)),
        Just(Int::signed_max(width)),
        any::<[u64; 4]>().prop_map(move |words| Int::from_words(width, &words)),
    ]
}

fn width() -> impl Strategy<Value = u32> {
    select(&[0, 1, 2, 8, 33, 63, 64, 65, 128, 200][..])
}

fn pair() -> impl Strategy<Value = (Int, Int)> {
    width().prop_flat_map(|width| (int(width), int(width)))
}

/// `exact` wrapped to `width` bits, and whether that changed it.
fn wrap(width: u32, signed: bool, exact: BigInt) -> (Int, bool) {
    let wrapped = Int::from_big(width, &exact);
    let overflowed = wrapped.to_big(signed) != exact;
    (wrapped, overflowed)
}

fn floor_div(a: &BigInt, b: &BigInt) -> BigInt {
    (a - (a % b + b) % b) / b
}

#[test]
fn stays_small() {
    assert!(size_of::<Int>() <= 24);
}

#[test]
fn one_bit_is_zero_or_minus_one() {
    let set = Int::from_bool(true);
    assert!(set.is_one() && set.is_all_ones() && set.is_negative() && set.is_signed_min());
    assert_eq!((set.to_u64(), set.to_i64()), (Some(1), Some(-1)));
    assert_eq!(set.sdiv(&set), None);
}

#[test]
fn parsing_refuses_what_does_not_fit() {
    assert_eq!(Int::parse_decimal(8, b"255"), Some(Int::all_ones(8)));
    assert_eq!(Int::parse_decimal(64, b"18446744073709551615"), Some(Int::all_ones(64)));
    assert_eq!(Int::parse_hex(8, b"0000000000000000000fF"), Some(Int::all_ones(8)));
    assert_eq!(Int::parse_hex(0, b"000000000000000000000"), Some(Int::zero(0)));
    for digits in ["", "-1", "1a", "18446744073709551616", "1_000_000_000_000_000"] {
        assert_eq!(Int::parse_decimal(64, digits.as_bytes()), None, "{digits}");
    }
    assert_eq!(Int::parse_decimal(8, b"256"), None);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn unsigned_arithmetic((a, b) in pair()) {
        let (x, y) = (&a.to_big(false), &b.to_big(false));
        let wrap = |exact| wrap(a.width(), false, exact);
        prop_assert_eq!(a.overflowing_uadd(&b), wrap(x + y));
        prop_assert_eq!(a.overflowing_usub(&b), wrap(x - y));
        prop_assert_eq!(a.overflowing_umul(&b), wrap(x * y));
        prop_assert_eq!(a.umul_high(&b), wrap((x * y) >> a.width()).0);
        prop_assert_eq!(a.ucmp(&b), x.cmp(y));
        let divide = |op: &dyn Fn() -> BigInt| (!b.is_zero()).then(|| wrap(op()).0);
        prop_assert_eq!(a.udiv(&b), divide(&|| x / y));
        prop_assert_eq!(a.urem(&b), divide(&|| x % y));
        prop_assert_eq!(a.ceil_udiv(&b), divide(&|| -floor_div(&-x, y)));
    }

    #[test]
    fn signed_arithmetic((a, b) in pair()) {
        let (x, y) = (&a.to_big(true), &b.to_big(true));
        let wrap = |exact| wrap(a.width(), true, exact);
        prop_assert_eq!(a.overflowing_sadd(&b), wrap(x + y));
        prop_assert_eq!(a.overflowing_ssub(&b), wrap(x - y));
        prop_assert_eq!(a.overflowing_smul(&b), wrap(x * y));
        prop_assert_eq!(a.smul_high(&b), wrap((x * y) >> a.width()).0);
        prop_assert_eq!(a.scmp(&b), x.cmp(y));
        let divide = |op: &dyn Fn() -> BigInt| {
            let (result, overflowed) = (!b.is_zero()).then(|| wrap(op()))?;
            (!overflowed).then_some(result)
        };
        prop_assert_eq!(a.sdiv(&b), divide(&|| x / y));
        prop_assert_eq!(a.srem(&b), divide(&|| x % y));
        prop_assert_eq!(a.smod(&b), divide(&|| (x % y + y) % y));
        prop_assert_eq!(a.floor_sdiv(&b), divide(&|| floor_div(x, y)));
        prop_assert_eq!(a.ceil_sdiv(&b), divide(&|| -floor_div(&-x, y)));
    }

    #[test]
    fn bits((a, b) in pair(), amount in 0u32..210) {
        let (x, y) = (&a.to_big(false), &b.to_big(false));
        let wrap = |exact| Int::from_big(a.width(), &exact);
        prop_assert_eq!([&a & &b, &a | &b, &a ^ &b, !&a], [x & y, x | y, x ^ y, !x].map(wrap));
        prop_assert_eq!(a.shl_by(amount), wrap(x << amount));
        prop_assert_eq!(a.lshr_by(amount), wrap(x >> amount));
        prop_assert_eq!(a.ashr_by(amount), wrap(a.to_big(true) >> amount));
        prop_assert_eq!(a.shl(&Int::new(8, amount.into())).is_some(), amount < a.width());
        prop_assert_eq!(u64::from(a.active_bits()), x.bits());
        prop_assert_eq!(a.trailing_zeros(), x.trailing_zeros().map_or(a.width(), |n| n as u32));
    }

    #[test]
    fn conversions(a in width().prop_flat_map(int), to in width(), signed: bool) {
        let exact = a.to_big(signed);
        prop_assert_eq!((a.resize(to, signed), !a.fits(to, signed)), wrap(to, signed, exact));
        prop_assert_eq!(a.to_i64(), a.to_big(true).try_into().ok());
        prop_assert_eq!(a.to_u128(), a.to_big(false).try_into().ok());

        let (mut text, mut bytes) = (Vec::new(), Vec::new());
        a.write_decimal(false, &mut text);
        a.write_le_bytes(&mut bytes);
        prop_assert_eq!(Int::parse_decimal(a.width(), &text), Some(a.clone()));
        prop_assert_eq!(Int::from_le_bytes(a.width(), &bytes), a);
    }
}
