//! The rewrites of the `vector` dialect, on generated programs. `PROGRAMS=1000` tries more of them.

use tessir::Module;

use crate::evaluator::{Datum, Machine, Scalar};
use crate::generator::{INDICES, MEMORY, OUTPUT, TENSOR, vector_program};
use crate::{parse, print, run_passes, seeds};

/// The elements of the program's two memrefs once it has run.
fn outcome(module: &Module, element: Scalar) -> Option<Vec<Datum>> {
    let (mut machine, mut rng) = (Machine::new(module), fastrand::Rng::with_seed(1));
    let mut number = |_| match element.is_float() {
        true => Some(element.round(f64::from(rng.i8(..)) / 8.0)),
        false => Some(rng.u32(..).into()),
    };
    let sizes = [MEMORY.iter().product(), TENSOR.iter().product(), OUTPUT];
    let buffers = sizes.map(|count| machine.allocate((0..count).map(&mut number).collect()));
    let indices = INDICES.map(|it| Some(u128::from(it as u64)));
    machine.call(b"main", buffers.into_iter().chain(indices).collect()).ok()?;
    Some([machine.elements(buffers[0]), machine.elements(buffers[2])].concat())
}

/// Runs each pipeline on each program, and gives what is left to `inspect`.
fn check(pipelines: &[&str], has_tensors: bool, inspect: fn(&Module)) {
    let cx = tessir::context();
    for seed in seeds(16) {
        let (text, element) = vector_program(seed, has_tensors);
        let element = Scalar::named(element, 64);
        let before = outcome(&parse(&cx, &text), element);
        let before = before.unwrap_or_else(|| panic!("seed {seed} is undefined:\n{text}"));
        for pipeline in pipelines {
            let mut module = parse(&cx, &text);
            run_passes(&mut module, pipeline)
                .unwrap_or_else(|error| panic!("{pipeline} fails on seed {seed}: {error}\n{text}"));
            inspect(&module);
            let keeps = |after: Vec<Datum>| {
                before.iter().zip(after).all(|(&old, new)| element.refines(Ok(old), Ok(new)))
            };
            let is_right = outcome(&module, element).is_some_and(keeps);
            assert!(
                is_right,
                "{pipeline} changes the result on seed {seed}:\n{text}\n{}",
                print(&module)
            );
        }
    }
}

#[test]
fn canonicalize() {
    check(
        &["canonicalize{test-convergence}", "sccp,cse,canonicalize{top-down=false}"],
        true,
        |_| {},
    );
}

#[test]
fn lowerings_of_masks_and_reductions() {
    let by_rows = "func.func(lower-vector-multi-reduction{lowering-strategy=inner-reduction})";
    let pipelines = ["func.func(lower-vector-mask,lower-vector-multi-reduction)", by_rows];
    check(&pipelines, true, |module| assert!(!print(module).contains("multi_reduction")));
}

#[test]
fn transfers_to_loops() {
    let pipelines = [
        "func.func(lower-vector-mask),convert-vector-to-scf{lower-tensors}",
        "convert-vector-to-scf{target-rank=2}",
        "convert-vector-to-scf{target-rank=0}",
        "convert-vector-to-scf{full-unroll lower-tensors}",
        "convert-vector-to-scf{full-unroll target-rank=0}",
    ];
    check(&pipelines, true, |_| {});
}

#[test]
fn unrolling() {
    check(&["unroll-vectors", "canonicalize,unroll-vectors{lanes=2}"], false, |module| {
        for ty in module.root().walk(module).flat_map(|op| op.results(module).types()) {
            assert!(!ty.is_vector(module) || matches!(ty.shape(module), Some([2..=4])));
        }
    });
    check(&["unroll-vectors{lanes=1}"], false, |module| assert!(!print(module).contains("vector")));
}
