//! The passes on affine ops and on views, on generated programs. `PROGRAMS=1000` tries more of them.

mod loops;
mod views;

use crate::evaluator::Machine;
use crate::writer::{Writer, writes_with};
use crate::{parse, print, run_passes, seeds};

/// A function `@entry(%zero, %x, %y)` of indices, whose first is 0, that gives a checksum.
struct Program {
    writer: Writer,
    /// The name of the checksum so far, which is an `i64`.
    checksum: String,
}

writes_with!(Program);

impl Program {
    fn generate(seed: u64, body: fn(&mut Self)) -> String {
        let mut this = Self { writer: Writer::new(seed), checksum: "%none".into() };
        body(&mut this);
        let Self { writer: Writer { preamble, text, .. }, checksum } = this;
        format!(
            "func.func @entry(%zero: index, %x: index, %y: index) -> i64 {{\n\
             %none = arith.constant 0 : i64\n%prime = arith.constant 1000003 : i64\n\
             {preamble}{text}return {checksum} : i64\n}}\n"
        )
    }

    /// Adds an index to the checksum.
    fn observe(&mut self, index: &str) {
        let wide = self.define(format!("arith.index_cast {index} : index to i64"));
        let scaled = self.writer.define(format!("arith.muli {}, %prime : i64", self.checksum));
        self.checksum = self.define(format!("arith.addi {scaled}, {wide} : i64"));
    }

    /// A loop that carries the checksum. `body` is given its variable.
    fn affine_for(&mut self, bounds: &str, body: &mut dyn FnMut(&mut Self, String)) {
        let (variable, carried) = (self.name(), self.name());
        let init = std::mem::replace(&mut self.checksum, carried.clone());
        let result = self.define(format!(
            "affine.for {variable} = {bounds} iter_args({carried} = {init}) -> i64 {{"
        ));
        body(self, variable);
        self.close(result);
    }

    /// Ends a region with the checksum, which is then `result`.
    fn close(&mut self, result: String) {
        let checksum = std::mem::replace(&mut self.checksum, result);
        self.line(format_args!("affine.yield {checksum} : i64\n}}"));
    }
}

/// Checks that each pipeline keeps the checksums, and that the last leaves none of `lowered`.
fn check(body: fn(&mut Program), pipelines: &[&str], lowered: &[&str]) {
    let cx = tessir::context();
    let checksums = |module: &_| {
        [[0, 0], [7, -3], [-13, 64]].map(|[x, y]: [i64; 2]| {
            Machine::new(module).call(b"entry", [0, x, y].map(|it| Some((it as u64).into())).into())
        })
    };
    for seed in seeds(25) {
        let text = Program::generate(seed, body);
        let (before, mut printed) = (checksums(&parse(&cx, &text)), String::new());
        assert!(
            before.iter().all(|it| matches!(it.as_deref(), Ok([Some(_)]))),
            "seed {seed}:\n{text}"
        );
        for pipeline in pipelines {
            let mut module = parse(&cx, &text);
            run_passes(&mut module, pipeline)
                .unwrap_or_else(|error| panic!("{pipeline} fails on seed {seed}: {error}\n{text}"));
            printed = print(&module);
            let after = checksums(&parse(&cx, &printed));
            assert!(before == after, "{pipeline} changes seed {seed}:\n{text}\n{printed}");
        }
        assert!(!lowered.iter().any(|it| printed.contains(it)), "seed {seed} leaves:\n{printed}");
    }
}

#[test]
fn passes_on_loops() {
    let pipelines = [
        "canonicalize{test-convergence}",
        "canonicalize{top-down=false},cse,loop-invariant-code-motion,canonicalize",
        "sccp,adce,canonicalize,lower-affine",
        "lower-affine",
    ];
    check(Program::loops, &pipelines, &["affine."]);
}

#[test]
fn passes_on_views() {
    let pipelines = [
        "canonicalize{test-convergence}",
        "sroa,mem2reg,gvn,adce",
        "fold-memref-alias-ops",
        "canonicalize,fold-memref-alias-ops,canonicalize,lower-affine",
        "canonicalize,expand-strided-metadata,canonicalize",
        "expand-strided-metadata",
    ];
    check(Program::views, &pipelines, &["memref.subview", "_shape"]);
}
