//! Programs that have become kernels give on lavapipe what the evaluator gives.

use tessir::run::{Array, Program, RunOptions};

use super::program::{Generated, Scale, generate};
use crate::evaluator::Elements;
use crate::{parse, seeds};

/// Both sides of the sizes at which threads share a reduction, and at which tiles pay and end.
const LARGE: Scale = Scale { sizes: &[1, 2, 3, 5, 8, 16, 17, 32, 33, 67], elements: 1200 };

fn to_array(input: &Elements, program: &Generated) -> tessir::Result<Array> {
    let shape: Vec<usize> = input.sizes.iter().map(|&it| it as usize).collect();
    let bits = input.data.iter().map(|it| it.expect("inputs are defined") as u32);
    if program.element.is_float() {
        Array::from_slice(&shape, &bits.map(f32::from_bits).collect::<Vec<_>>())
    } else {
        Array::from_slice(&shape, &bits.map(u32::cast_signed).collect::<Vec<_>>())
    }
}

fn from_array(array: &Array) -> Elements {
    let words = array.bytes().as_chunks().0.iter();
    Elements {
        sizes: array.shape().iter().map(|&it| it as i64).collect(),
        data: words.map(|&it| Some(u32::from_le_bytes(it).into())).collect(),
    }
}

fn run(program: &Generated) -> tessir::Result<Vec<Elements>> {
    let inputs = program.inputs.iter().map(|it| to_array(it, program));
    let arguments = [Array::from_slice(&[], &[0_i64])].into_iter().chain(inputs);
    let options = RunOptions { device: Some("llvmpipe".into()), ..RunOptions::default() };
    let results = Program::new(parse(&tessir::context(), &program.text), options)?
        .call("main", &arguments.collect::<tessir::Result<Vec<_>>>()?)?;
    let mut results: Vec<_> = results.iter().map(from_array).collect();
    program.forget_signs_of_zeros(&mut results);
    Ok(results)
}

#[test]
#[ignore = "needs lavapipe"]
fn random_programs() {
    let mut failures = Vec::new();
    for seed in seeds(40) {
        let program = generate(seed, LARGE);
        let why = match run(&program) {
            Ok(results) if results == program.expected(seed) => continue,
            Ok(_) => "the results differ".into(),
            Err(error) => error.to_string(),
        };
        let path = format!("{}/tensors-{seed}.mlir", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, &program.text).unwrap();
        failures.push(format!("{path}: {why}"));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
