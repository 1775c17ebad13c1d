//! The passes on tensors, on generated programs. `PROGRAMS=1000` tries more of them.

mod control;
#[cfg(feature = "run")]
mod device;
mod program;
mod shapes;
mod structured;

use tessir::Module;
use tessir::dialect::scf;
use tessir::passes::linalg::Fusion;

use crate::evaluator::{Elements, Machine};
use crate::{parse, print, run_passes, seeds};
use program::{Generated, Scale, generate};

const TINY: Scale = Scale { sizes: &[1, 2, 2, 3, 3, 4, 5, 6], elements: 24 };

const TO_GENERIC: &str = "inline,convert-elementwise-to-linalg,linalg-generalize-named-ops";

impl Generated {
    /// What `@main` gives, if it has a meaning and leaves the constants as they are.
    fn results(&self, module: &Module) -> Option<Vec<Elements>> {
        let mut machine = Machine::new(module);
        let mut results = machine.call_on(b"main", &self.inputs).ok()?;
        self.forget_signs_of_zeros(&mut results);
        machine.keeps_globals().then_some(results)
    }

    fn forget_signs_of_zeros(&self, results: &mut [Elements]) {
        let numbers = results.iter_mut().flat_map(|it| it.data.iter_mut().flatten());
        for bits in numbers.filter(|it| self.element.is_float() && self.element.float(**it) == 0.0)
        {
            *bits = 0;
        }
    }

    fn expected(&self, seed: u64) -> Vec<Elements> {
        let results = self.results(&parse(&tessir::context(), &self.text));
        let results = results.filter(|all| all.iter().all(|it| !it.data.contains(&None)));
        results.unwrap_or_else(|| panic!("seed {seed} is undefined:\n{}", self.text))
    }
}

/// A change to a module, and its name.
type Step<'a> = (&'a str, &'a dyn Fn(&mut Module) -> tessir::Result);

/// Checks that each of `steps` keeps the results, on the IR that those before it leave.
fn check(steps: &[Step<'_>]) {
    let cx = tessir::context();
    for seed in seeds(16) {
        let program = generate(seed, TINY);
        let (expected, mut module) = (program.expected(seed), parse(&cx, &program.text));
        for (name, step) in steps {
            let before = print(&module);
            step(&mut module)
                .unwrap_or_else(|error| panic!("{name} fails on seed {seed}: {error}\n{before}"));
            let after = print(&module);
            let is_right = after == before || program.results(&module).as_ref() == Some(&expected);
            assert!(is_right, "{name} changes the results of seed {seed}:\n{before}\n{after}");
        }
    }
}

fn check_pipelines(pipelines: &[&str]) {
    let steps: Vec<_> =
        pipelines.iter().map(|it| move |module: &mut Module| run_passes(module, it)).collect();
    check(&pipelines.iter().zip(&steps).map(|(&name, step)| (name, step as _)).collect::<Vec<_>>());
}

#[test]
fn general_passes() {
    check_pipelines(&[
        "canonicalize{test-convergence}",
        "cse,loop-invariant-code-motion,sccp",
        "inline,loop-unroll,canonicalize{top-down=false}",
        "convert-tensor-to-linalg,canonicalize{test-convergence}",
    ]);
}

#[test]
fn fusion() {
    check_pipelines(&[
        "linalg-fuse-elementwise-ops",
        &format!("{TO_GENERIC},linalg-fuse-elementwise-ops"),
        "canonicalize,cse,linalg-fuse-elementwise-ops",
    ]);
}

#[test]
fn fusion_of_every_candidate() {
    check(&[("fusing all", &|module| {
        run_passes(module, TO_GENERIC)?;
        let root = module.root();
        assert!(Fusion::new(|_, _| true).run(module, root)?.is_none());
        module.verify()
    })]);
}

fn bufferize(options: &str) -> String {
    format!(
        "convert-elementwise-to-linalg,one-shot-bufferize{{bufferize-function-boundaries allow-return-allocs-from-loops {options}}}"
    )
}

#[test]
fn bufferization() {
    check_pipelines(&[&bufferize(""), "canonicalize,cse", "convert-linalg-to-loops,canonicalize"]);
}

#[test]
fn bufferization_after_fusion() {
    let options = bufferize("function-boundary-type-conversion=identity-layout-map");
    check_pipelines(&[&format!(
        "{TO_GENERIC},canonicalize,linalg-fuse-elementwise-ops,cse,{options}"
    )]);
}

#[test]
fn passes_around_bufferization() {
    check_pipelines(&[
        "convert-elementwise-to-linalg,eliminate-empty-tensors",
        &bufferize("function-boundary-type-conversion=identity-layout-map"),
        "drop-equivalent-buffer-results,func.func(buffer-hoisting,buffer-loop-hoisting)",
    ]);
}

#[test]
fn bufferization_that_always_copies() {
    check_pipelines(&[&bufferize("copy-before-write")]);
}

#[test]
fn bufferization_of_blocks() {
    let to_blocks = |module: &mut Module| match module.all::<scf::Forall>().is_empty() {
        true => run_passes(module, "convert-scf-to-cf"),
        false => Ok(()),
    };
    check(&[("to blocks", &to_blocks), ("bufferizing", &|it| run_passes(it, &bufferize("")))]);
}
