//! The folds and patterns of arith, index and math, on all inputs at small widths and at the edges
//! of wide types.

use crate::expressions::{Shape, check_nested, check_single};

type Ty = &'static str;

const WRAPPING: &str = "addi subi muli shli";
const TRUNCATING: &str = "divui divsi shrui shrsi";
const PLAIN: &str = "ceildivui ceildivsi floordivsi remui remsi maxsi maxui minsi minui";
const BITWISE: &str = "andi ori xori";
const PREDICATES: &str = "eq ne slt sle sgt sge ult ule ugt uge";
const FLAGS: [&str; 4] = ["", "overflow<nsw>", "overflow<nuw>", "overflow<nsw, nuw>"];
const FLOAT_OPS: &str = "addf subf mulf divf remf maximumf minimumf maxnumf minnumf";
const FLOAT_PREDICATES: &str = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true";
const INDEX_OPS: &str = "add sub mul maxs maxu mins minu and or xor";
const PARTIAL_INDEX_OPS: &str = "divs divu ceildivs ceildivu floordivs rems remu shl shrs shru";

/// A shape for each of `names`, which takes the place of `@` in `text`.
fn shapes(names: &str, text: &str, operands: &[Ty], results: &[Ty]) -> Vec<Shape> {
    let shape = |name| Shape {
        text: text.replace('@', name),
        operands: operands.to_vec(),
        results: results.to_vec(),
    };
    names.split(' ').map(shape).collect()
}

fn binary(names: &str, flags: &str, ty: Ty) -> Vec<Shape> {
    shapes(names, &format!("arith.@ $, $ {flags} : {ty}"), &[ty, ty], &[ty])
}

fn casts(names: &str, from: Ty, to: Ty) -> Vec<Shape> {
    shapes(names, &format!("arith.@ $ : {from} to {to}"), &[from], &[to])
}

fn comparisons(ty: Ty) -> Vec<Shape> {
    shapes(PREDICATES, &format!("arith.cmpi @, $, $ : {ty}"), &[ty, ty], &["i1"])
}

fn float_comparisons(ty: Ty) -> Vec<Shape> {
    shapes(FLOAT_PREDICATES, &format!("arith.cmpf @, $, $ : {ty}"), &[ty, ty], &["i1"])
}

fn select(ty: Ty) -> Vec<Shape> {
    shapes("select", &format!("arith.@ $, $, $ : {ty}"), &["i1", ty, ty], &[ty])
}

fn without_flags(ty: Ty) -> Vec<Shape> {
    binary(&[WRAPPING, TRUNCATING, PLAIN, BITWISE].join(" "), "", ty)
}

/// The extensions and truncations between each two of `types`, which are in order of width.
fn resizings(types: &[Ty]) -> Vec<Shape> {
    let mut all = Vec::new();
    for (position, &wide) in types.iter().enumerate() {
        for &narrow in &types[..position] {
            all.extend(casts("extsi extui", narrow, wide));
            for flags in FLAGS {
                let text = format!("arith.@ $ {flags} : {wide} to {narrow}");
                all.extend(shapes("trunci", &text, &[wide], &[narrow]));
            }
        }
    }
    all
}

fn index_ops(names: &str) -> Vec<Shape> {
    shapes(names, "index.@ $, $", &["index"; 2], &["index"])
}

fn index_comparisons() -> Vec<Shape> {
    shapes(PREDICATES, "index.cmp @($, $)", &["index"; 2], &["i1"])
}

#[test]
fn one_integer_op() {
    for ty in ["i1", "i2", "i3"] {
        let products = format!("arith.@ $, $ : {ty}");
        let all = [
            without_flags(ty),
            binary(WRAPPING, FLAGS[3], ty),
            binary(TRUNCATING, "exact", ty),
            comparisons(ty),
            select(ty),
            shapes("mulsi_extended mului_extended", &products, &[ty, ty], &[ty, ty]),
            shapes("addui_extended", &format!("{products}, i1"), &[ty, ty], &[ty, "i1"]),
            shapes("absi ctlz cttz ctpop", &format!("math.@ $ : {ty}"), &[ty], &[ty]),
            shapes("ipowi", &format!("math.@ $, $ : {ty}"), &[ty, ty], &[ty]),
        ];
        check_single(&all.concat(), &[64]);
    }
    check_single(&[without_flags("i4"), without_flags("i64")].concat(), &[64]);
    check_single(&resizings(&["i1", "i2", "i4", "i64"]), &[64]);
}

#[test]
fn two_ops_on_one_bit() {
    let all = [without_flags("i1"), select("i1")].concat();
    check_nested(&all, &all, &[64]);
}

#[test]
fn two_ops_on_two_bits() {
    check_nested(&without_flags("i2"), &without_flags("i2"), &[64]);
}

#[test]
fn overflow_flags() {
    let with = |flags, ty| binary("addi subi muli", flags, ty);
    for flags in &FLAGS[1..3] {
        let outer = [with(flags, "i3"), binary("divsi divui", "", "i3")].concat();
        check_nested(&with(flags, "i3"), &outer, &[64]);
    }
    check_nested(&with(FLAGS[1], "i2"), &with(FLAGS[2], "i2"), &[64]);
    check_nested(&with(FLAGS[2], "i2"), &with(FLAGS[1], "i2"), &[64]);
    check_nested(&with(FLAGS[3], "i1"), &with(FLAGS[3], "i1"), &[64]);
}

#[test]
fn conditions() {
    let inner = [comparisons("i2"), binary("xori", "", "i1"), select("i2")].concat();
    check_nested(&inner, &[binary("xori", "", "i1"), select("i2")].concat(), &[64]);
}

#[test]
fn changes_of_width() {
    let resizings = resizings(&["i1", "i2", "i3", "i4"]);
    let inner = [resizings.clone(), binary("shrsi", "", "i3"), binary("shrsi", "exact", "i3")];
    check_nested(&inner.concat(), &resizings, &[64]);
    let extensions = [casts("extsi extui", "i1", "i3"), casts("extsi extui", "i2", "i3")].concat();
    check_nested(&extensions, &[binary(BITWISE, "", "i3"), comparisons("i3")].concat(), &[64]);
}

#[test]
fn index_casts() {
    let mut all = resizings(&["i2", "i32", "i64"]);
    for ty in ["i2", "i32", "i48", "i64"] {
        for (from, to) in [(ty, "index"), ("index", ty)] {
            all.extend(casts("index_cast index_castui", from, to));
            let text = format!("index.@ $ : {from} to {to}");
            check_single(&shapes("casts castu", &text, &[from], &[to]), &[32, 64]);
        }
    }
    check_single(&all, &[64]);
    check_nested(&all, &all, &[32, 64]);
}

#[test]
fn index_arithmetic() {
    let all = [index_ops(INDEX_OPS), index_ops(PARTIAL_INDEX_OPS), index_comparisons()];
    check_single(&all.concat(), &[32, 64]);
    for op in index_ops(INDEX_OPS).chunks(1) {
        check_nested(op, op, &[32, 64]);
    }
}

#[test]
fn index_ranges() {
    check_nested(&index_ops("sub maxs maxu mins minu"), &index_comparisons(), &[32, 64]);
}

#[test]
fn floats() {
    for ty in ["f32", "f64"] {
        let negation = shapes("negf", &format!("arith.@ $ : {ty}"), &[ty], &[ty]);
        let arithmetic = [binary(FLOAT_OPS, "", ty), negation.clone()].concat();
        check_single(&[arithmetic.clone(), float_comparisons(ty)].concat(), &[64]);
        check_nested(&negation, &arithmetic, &[64]);
    }
}

#[test]
fn float_conversions() {
    let mut all = [casts("extf", "f32", "f64"), casts("truncf", "f64", "f32")].concat();
    all.extend([casts("bitcast", "f32", "i32"), casts("bitcast", "i32", "f32")].concat());
    for ty in ["i1", "i3", "i32", "i64"] {
        for float in ["f32", "f64"] {
            all.extend(
                [casts("sitofp uitofp", ty, float), casts("fptosi fptoui", float, ty)].concat(),
            );
        }
    }
    check_single(&all, &[64]);
    all.retain(|shape| !shape.text.contains("fpto"));
    check_nested(&all, &[all.clone(), float_comparisons("f32")].concat(), &[64]);
}
