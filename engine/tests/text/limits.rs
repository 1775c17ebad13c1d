//! Input that is very deep, wide or long.

use crate::{context, outcome};

/// What comes before the nesting, opens a level, is innermost, closes a level, and comes after.
const NESTINGS: [[&str; 5]; 10] = [
    ["", "tuple<", "i1", ">", ""],
    ["", "memref<1x", "i1", ">", ""],
    ["", "(", "i1", ") -> i1", ""],
    ["", "!toy.grid<", "i1", ">", ""],
    ["", "[", "unit", "]", ""],
    ["", "{a = ", "true", "}", ""],
    ["", "distinct[0]<", "", "", ""],
    ["loc(", "\"n\"(", "\"f\":1:2", ")", ")"],
    ["affine_map<(d0) -> (", "-(", "d0", ")", ")>"],
    ["dense<", "[", "1", "]", "> : tensor<1xi8>"],
];

fn nest([before, open, inner, close, after]: [&str; 5], depth: usize) -> String {
    [before, &open.repeat(depth), inner, &close.repeat(depth), after].concat()
}

#[test]
fn a_thousand_levels_are_read_and_printed() {
    let cx = context();
    for nesting in [&NESTINGS[..6], &NESTINGS[7..8]].concat() {
        let text = nest(nesting, 1000);
        assert!(outcome(&cx, &text) == text, "{nesting:?}");
    }
    assert_eq!(outcome(&cx, &nest(NESTINGS[8], 1000)), "affine_map<(d0) -> (d0)>");
}

#[test]
fn deeper_nesting_is_a_located_error() {
    let cx = context();
    for nesting in NESTINGS {
        let outcome = outcome(&cx, &nest(nesting, 200_000));
        assert!(outcome.contains("nesting is deeper than"), "{nesting:?}");
        assert!(outcome.len() < 200, "{nesting:?} is reported once for each level");
    }
}

#[test]
fn enormous_integers_do_not_exhaust_memory() {
    let (cx, zeros) = (context(), ["0"; 1000].join(", "));
    let outcome = outcome(&cx, &format!("dense<[{zeros}]> : tensor<1000xi16000000>"));
    assert_eq!(outcome, "1: elements take more than 268435456 bytes");
}

#[test]
fn long_lists_of_names_are_checked_for_repeats() {
    let cx = context();
    let names: String = (0..100).map(|index| format!("n{index}, ")).collect();
    for name in ["n3", "n70"] {
        let dictionary = outcome(&cx, &format!("{{{names}{name}}}"));
        assert!(dictionary.ends_with(&format!("duplicate key '{name}' in dictionary attribute")));
        let map = outcome(&cx, &format!("affine_map<({names}{name}) -> ()>"));
        assert!(map.ends_with(&format!("redefinition of identifier '{name}'")));
    }
}

#[test]
fn many_elements_are_printed_in_hexadecimal() {
    let (cx, bits) = (context(), ["true, false, false, false"; 26].join(", "));
    let printed = outcome(&cx, &format!("dense<[{bits}]> : tensor<104xi1>"));
    assert_eq!(printed, format!("dense<\"0x{}\"> : tensor<104xi1>", "11".repeat(13)));
    assert_eq!(outcome(&cx, &printed), printed);
}
