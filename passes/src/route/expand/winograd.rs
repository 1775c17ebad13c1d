//! The steps of Winograd's convolution. Each multiplies every tile from both sides with a small
//! matrix, which Toom and Cook's construction gives for a few points.

use tessir_dialect::Mixed::{self, Static};
use tessir_dialect::arith;
use tessir_dialect::linalg::{
    WinogradFilterTransform, WinogradInputTransform, WinogradOutputTransform, WinogradSizes,
    projection,
};
use tessir_dialect::tensor::{Empty, size_of};
use tessir_engine::number::Float;
use tessir_engine::{Attr, Builder, DYNAMIC, Op, Result, Type, Value};

use super::{counters, extract, fill, generic};
use crate::gpu::index;
use crate::route::code::place;

/// The finite points. The last of a tile is at infinity.
const POINTS: [f64; 5] = [0.0, -1.0, 1.0, -2.0, 2.0];

type Matrix = Vec<Vec<f64>>;

/// The coefficients of the product of `x - root`, lowest first, and `length` of them.
fn polynomial(roots: impl Iterator<Item = f64>, length: usize) -> Vec<f64> {
    let one = (0..length).map(|power| f64::from(u8::from(power == 0))).collect();
    roots.fold(one, |all: Vec<f64>, root| {
        (0..length).map(|at| at.checked_sub(1).map_or(0.0, |it| all[it]) - root * all[at]).collect()
    })
}

/// The matrices for the filter, the input and the output: G, Bᵀ and Aᵀ.
fn matrices(sizes: WinogradSizes) -> [Matrix; 3] {
    let (outputs, taps) = sizes.outputs_and_filter();
    let (tile, points) = ((outputs + taps - 1) as usize, &POINTS[..(outputs + taps - 2) as usize]);
    let others = |at: usize| points.iter().copied().filter(move |&it| Some(&it) != points.get(at));
    let power = |at: usize, power: i64, count: i64| match points.get(at) {
        Some(point) => point.powi(power as i32),
        None => f64::from(u8::from(power == count - 1)),
    };
    let scale =
        |at: usize| points.get(at).map_or(1.0, |own| others(at).map(|it| own - it).product());
    [
        (0..tile).map(|at| (0..taps).map(|it| power(at, it, taps) / scale(at)).collect()).collect(),
        (0..tile).map(|at| polynomial(others(at), tile)).collect(),
        (0..outputs).map(|it| (0..tile).map(|at| power(at, it, outputs)).collect()).collect(),
    ]
}

/// The result of `op`, if it is such a step.
pub fn expand(b: &mut Builder<'_>, op: Op) -> Result<Option<Value>> {
    let (sizes, step) = if let Some(op) = op.cast::<WinogradFilterTransform>(b) {
        (op.fmr(b), 0)
    } else if let Some(op) = op.cast::<WinogradInputTransform>(b) {
        (op.fmr(b), 1)
    } else if let Some(op) = op.cast::<WinogradOutputTransform>(b) {
        (op.fmr(b), 2)
    } else {
        return Ok(None);
    };
    let (source, mut init, outputs) =
        (op.operand(b, 0), op.operand(b, 1), sizes.outputs_and_filter().0);
    let element = source.ty(b).element_or_self(b);
    op.require(b, element.is_float(b), "needs floats to be computed")?;
    // An axis whose tiles have one element is not transformed.
    let tiled = if step == 2 { source } else { init };
    let tile = [0, 1].map(|dim| size_of(b, tiled, dim).constant(b).unwrap_or(DYNAMIC));
    let [down, across] =
        tile.map(|size| if size == 1 { vec![vec![1.0]] } else { matrices(sizes)[step].clone() });
    let strides = tile.map(|size| Static(if size == 1 { 1 } else { outputs }));
    if step < 2 {
        let zero = constant(b, element, 0.0);
        let zero = arith::Constant::build(b, zero).result(b);
        init = fill(b, zero, init);
    }

    let rank = init.ty(b).shape(b).map_or(0, <[i64]>::len);
    let (tables, columns) =
        ([&down, &across].map(|it| table(b, element, it)), [&down, &across].map(|it| it[0].len()));
    let window = Empty::with_sizes(b, &columns.map(|it| Static(it as i64)), element).result(b);
    let operands = [
        (window, projection(b, rank + 2, [rank, rank + 1])),
        (init, projection(b, rank + 2, 0..rank)),
    ];
    Ok(Some(generic(b, &operands, |b, elements| {
        let all = counters(b, rank + 2);
        let (y, x) = (all[rank], all[rank + 1]);
        let (rows, indices): ([Mixed; 2], Vec<Mixed>) = match all[..rank] {
            [h, w, c, f] if step == 0 => ([h, w], vec![f, y, x, c]),
            [h, w, down, across, n, c] => {
                ([h, w], vec![n, place(b, down, strides[0], y), place(b, across, strides[1], x), c])
            }
            [n, h, w, f] => {
                let [down, across] = [(h, strides[0]), (w, strides[1])];
                let rows = [down, across].map(|(at, stride)| index::rem(b, at, stride));
                let [down, across] = [down, across].map(|(at, stride)| index::div(b, at, stride));
                (rows, vec![y, x, down, across, n, f])
            }
            _ => unreachable!("the op has been verified"),
        };
        let mut term = extract(b, source, &indices);
        for (table, at) in tables.into_iter().zip([[rows[0], y], [rows[1], x]]) {
            let weight = extract(b, table, &at);
            term = arith::MulF::build(b, term, weight).result(b);
        }
        arith::AddF::build(b, elements[1], term).result(b)
    })))
}

fn constant(b: &Builder<'_>, ty: Type, value: f64) -> Attr {
    Attr::float(b, Float::from_f64(ty.as_float(b).expect("the elements are floats"), value))
}

fn table(b: &mut Builder<'_>, element: Type, matrix: &Matrix) -> Value {
    let ty = Type::tensor(b, &[matrix.len() as i64, matrix[0].len() as i64], element);
    let elements: Vec<Attr> = matrix.iter().flatten().map(|&it| constant(b, element, it)).collect();
    let dense = Attr::dense(b, ty.expect("it holds floats"), &elements);
    arith::Constant::build(b, dense).result(b)
}
