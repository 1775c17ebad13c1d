//! Each way to run a structured op, at the sizes where it is chosen and where its pieces end.

use tessir::run::Array;

use crate::{call, check_cases, program};

/// The limits of every Vulkan device, smaller ones, and those of lavapipe.
const LIMITS: [&str; 3] = [
    "convert-linalg-to-gpu",
    "convert-linalg-to-gpu{workgroup-threads=16 workgroup-memory=1024}",
    "",
];

/// Small integers, whose sums are exact in any order.
fn numbers(shape: &[usize]) -> (Vec<f32>, Array) {
    let mut random =
        fastrand::Rng::with_seed(shape.iter().fold(0, |all, &it| all * 31 + it as u64));
    let all: Vec<f32> = (0..shape.iter().product()).map(|_| random.i8(-4..=4).into()).collect();
    let array = Array::from_slice(shape, &all).unwrap();
    (all, array)
}

fn tensor(shape: &[usize], is_dynamic: bool) -> String {
    let size = |it: &usize| if is_dynamic { "?x".into() } else { format!("{it}x") };
    format!("tensor<{}f32>", shape.iter().map(size).collect::<String>())
}

/// Checks that `@main` gives `expected`, with static and with dynamic types for these shapes.
fn check<const N: usize>(
    shapes: [&[usize]; N],
    text: impl Fn([String; N]) -> String,
    expected: &[f32],
) {
    let arguments = shapes.map(|it| numbers(it).1);
    for (is_dynamic, passes) in
        [false, true].into_iter().flat_map(|it| LIMITS.map(|passes| (it, passes)))
    {
        let text = text(shapes.map(|it| tensor(it, is_dynamic)));
        let found = call(&text, passes, &arguments)[0].to_vec::<f32>().unwrap();
        assert!(found == expected, "{shapes:?} after '{passes}':\n{text}");
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn products() {
    for [rows, terms, columns] in
        [[64, 32, 128], [131, 19, 70], [9, 1500, 7], [300, 5, 6], [2, 200, 90]]
    {
        let shapes: [&[usize]; 3] = [&[rows, terms], &[terms, columns], &[rows, columns]];
        let [a, b, mut c] = shapes.map(|it| numbers(it).0);
        for (at, sum) in c.iter_mut().enumerate() {
            let term = |k| a[at / columns * terms + k] * b[k * columns + at % columns];
            *sum = (*sum + (0..terms).map(term).sum::<f32>()).abs();
        }
        let text = |[a, b, c]: [String; 3]| {
            format!(
                "func.func @main(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
                  %0 = linalg.matmul ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}
                  %1 = math.absf %0 : {c}
                  return %1 : {c}
                }}"
            )
        };
        check(shapes, text, &c);
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn padded_convolution() {
    let (channels, side, filters, half) = (5, 13, 18, 7);
    let shapes: [&[usize]; 3] =
        [&[2, channels, side, side], &[filters, channels, 3, 3], &[2, filters, half, half]];
    let [image, filter, mut sums] = shapes.map(|it| numbers(it).0);
    for (at, sum) in sums.iter_mut().enumerate() {
        let (plane, row, column) = (at / (half * half), at / half % half, at % half);
        for term in 0..channels * 9 {
            let [y, x] =
                [2 * row + term / 3 % 3, 2 * column + term % 3].map(|it| it.wrapping_sub(1));
            let own = plane / filters * channels + term / 9;
            let pixel = if y < side && x < side { image[(own * side + y) * side + x] } else { 1.0 };
            *sum += pixel * filter[plane % filters * channels * 9 + term];
        }
    }
    let text = |[image, filter, sums]: [String; 3]| {
        let padded = image.replace("13", "15");
        format!(
            "func.func @main(%image: {image}, %filter: {filter}, %sums: {sums}) -> {sums} {{
              %one = arith.constant 1.0 : f32
              %0 = tensor.pad %image low[0, 0, 1, 1] high[0, 0, 1, 1] {{
              ^bb0(%n: index, %c: index, %y: index, %x: index):
                tensor.yield %one : f32
              }} : {image} to {padded}
              %1 = linalg.conv_2d_nchw_fchw {{strides = dense<2> : tensor<2xi64>}}
                ins(%0, %filter : {padded}, {filter}) outs(%sums : {sums}) -> {sums}
              return %1 : {sums}
            }}"
        )
    };
    check(shapes, text, &sums);
}

#[test]
#[ignore = "needs lavapipe"]
fn reductions() {
    for (shape, dim) in
        [([5, 700], 1), ([700, 5], 0), ([2, 150_001], 1), ([40_000, 3], 0), ([300, 7], 1)]
    {
        let shapes: [&[usize]; 2] = [&shape, &[shape[1 - dim]]];
        let [terms, mut sums] = shapes.map(|it| numbers(it).0);
        for (at, term) in terms.into_iter().enumerate() {
            sums[[at % shape[1], at / shape[1]][dim]] += term;
        }
        let text = |[terms, sums]: [String; 2]| {
            format!(
                "func.func @main(%terms: {terms}, %sums: {sums}) -> {sums} {{
                  %0 = linalg.reduce {{ arith.addf }} ins(%terms : {terms}) outs(%sums : {sums}) dimensions = [{dim}]
                  return %0 : {sums}
                }}"
            )
        };
        check(shapes, text, &sums);
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn the_example_takes_any_batch() {
    let mut classifier = program(include_str!("../../examples/classifier.mlir"), "");
    for batch in [0, 1, 70] {
        let shapes: [&[usize]; 4] = [&[batch, 64], &[64, 100], &[100], &[100, 10]];
        let [images, hidden, bias, output] = shapes.map(|it| numbers(it).0);
        let found = classifier.call("main", &shapes.map(|it| numbers(it).1)).unwrap();
        assert_eq!(found[0].shape(), [batch, 10]);
        for (image, found) in images.chunks(64).zip(found[0].to_vec::<f32>().unwrap().chunks(10)) {
            let feature = |j: usize| {
                (bias[j] + (0..64).map(|k| image[k] * hidden[k * 100 + j]).sum::<f32>()).tanh()
            };
            let score =
                |j| (0..100).map(|k| f64::from(feature(k) * output[k * 10 + j])).sum::<f64>().exp();
            let scores: Vec<f64> = (0..10).map(score).collect();
            for (score, &found) in scores.iter().zip(found) {
                assert!((score / scores.iter().sum::<f64>() - f64::from(found)).abs() < 1e-3);
            }
        }
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn ops_and_edges() {
    check_cases(include_str!("tensors.mlir"));
}
