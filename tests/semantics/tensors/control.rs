//! Loops, conditionals and calls that pass tensors.

use std::mem::take;

use super::program::{Dim, Program, TAME, Tensor, list};

fn names(tensors: &[Tensor]) -> String {
    list(tensors.iter().map(|it| &it.name))
}

impl Program {
    fn some_tensors(&mut self) -> Vec<Tensor> {
        let first = self.any(|_| true);
        let mut tensors = vec![first];
        for _ in 0..self.rng.usize(0..=2) {
            let dims = tensors[0].dims.clone();
            tensors.push(if self.rng.bool() { self.like(&dims) } else { self.any(|_| true) });
        }
        tensors.into_iter().map(|it| self.tame(it)).collect()
    }

    /// New names for tame tensors of these types.
    fn renamed(&mut self, tensors: &[Tensor]) -> Vec<Tensor> {
        tensors.iter().map(|it| self.fresh(&it.dims, TAME)).collect()
    }

    /// Writes some ops that see `arguments`, and gives a tame tensor of the type of each of `like`.
    /// It can be an update of that, or any other: a new one, an outer one or another argument.
    fn body(&mut self, arguments: &[Tensor], like: &[Tensor]) -> Vec<Tensor> {
        let outer = self.scope.len();
        self.depth += 1;
        self.scope.extend_from_slice(arguments);
        for _ in 0..self.rng.usize(0..3) {
            self.step();
        }
        let result = |old: &Tensor| {
            let new = match self.rng.u8(..6) {
                0 | 1 => self.like(&old.dims),
                2 => self.elementwise(&old.dims),
                _ => self.update(old),
            };
            self.tame(new)
        };
        let results = like.iter().map(result).collect();
        self.depth -= 1;
        self.scope.truncate(outer);
        results
    }

    /// Ends a region that gives `values`, with `rest` after it.
    fn yields(&mut self, values: &[Tensor], rest: &str) {
        let values = self.typed(values);
        self.line(format_args!("scf.yield {values}\n}}{rest}"));
    }

    fn finish(&mut self, results: Vec<Tensor>) -> Tensor {
        self.enter(&results);
        results[0].clone()
    }

    fn bindings(arguments: &[Tensor], values: &[Tensor]) -> String {
        list(arguments.iter().zip(values).map(|(a, b)| format!("{} = {}", a.name, b.name)))
    }

    pub fn for_loop(&mut self) -> Tensor {
        let (inits, trips) = (self.some_tensors(), self.pick(&[0, 1, 2, 2, 3]));
        let [start, end, step] = [0, trips, 1].map(|it| self.value(it));
        let (counter, carried, results) = (self.name(), self.renamed(&inits), self.renamed(&inits));
        let (bindings, types) = (Self::bindings(&carried, &inits), self.types(&inits));
        self.line(format_args!(
            "{} = scf.for {counter} = {start} to {end} step {step} iter_args({bindings}) -> ({types}) {{",
            names(&results)
        ));
        self.counters.push((counter, (trips - 1).max(0)));
        let next = self.body(&carried, &carried);
        self.counters.pop();
        self.yields(&next, "");
        self.finish(results)
    }

    pub fn while_loop(&mut self) -> Tensor {
        let (inits, trips) = (self.some_tensors(), self.rng.i64(0..3));
        let [start, end, step] = [0, trips, 1].map(|it| self.value(it));
        let [before, after, results] = [(); 3].map(|()| self.renamed(&inits));
        let [tested, counter, last] = [(); 3].map(|()| self.name());
        let (bindings, types) = (Self::bindings(&before, &inits), self.types(&inits));
        self.line(format_args!(
            "{last}, {} = scf.while ({tested} = {start}, {bindings}) : (index, {types}) -> (index, {types}) {{",
            names(&results)
        ));
        let passed = if self.rng.bool() { before } else { self.body(&before, &before) };
        let goes_on = self.define(format!("arith.cmpi slt, {tested}, {end} : index"));
        let arguments = list(after.iter().map(|it| format!("{}: {}", it.name, self.ty(&it.dims))));
        self.line(format_args!(
            "scf.condition({goes_on}) {tested}, {} : index, {types}\n}} do {{\n^bb0({counter}: index, {arguments}):",
            names(&passed)
        ));
        let following = self.define(format!("arith.addi {counter}, {step} : index"));
        self.counters.push((counter, (trips - 1).max(0)));
        let next = self.body(&after, &after);
        self.counters.pop();
        self.line(format_args!("scf.yield {following}, {} : index, {types}\n}}", names(&next)));
        self.finish(results)
    }

    fn condition(&mut self) -> String {
        let (index, one) = (self.index(1), self.value(1));
        if self.rng.bool() {
            return self.define(format!("arith.cmpi eq, {index}, {one} : index"));
        }
        let (a, b, element) = (self.scalar(), self.scalar(), self.element);
        let compare = if self.is_float() { "cmpf olt" } else { "cmpi slt" };
        self.define(format!("arith.{compare}, {a}, {b} : {element}"))
    }

    pub fn conditional(&mut self) -> Tensor {
        let (like, condition) = (self.some_tensors(), self.condition());
        if self.rng.u8(..4) == 0 {
            let (other, dims) = (self.like(&like[0].dims), &like[0].dims);
            let op = format!(
                "arith.select {condition}, {}, {} : {}",
                like[0].name,
                other.name,
                self.ty(dims)
            );
            return self.make(dims, other.bound.max(TAME), op);
        }
        let (results, types) = (self.renamed(&like), self.types(&like));
        self.line(format_args!("{} = scf.if {condition} -> ({types}) {{", names(&results)));
        for rest in [" else {", ""] {
            let values = self.body(&[], &like);
            self.yields(&values, rest);
        }
        self.finish(results)
    }

    /// Each thread computes one row.
    pub fn forall(&mut self) -> Tensor {
        let whole = self.any(|dims| dims.first().is_some_and(|it| it.size <= 8));
        let whole = [self.tame(whole)];
        let (counter, shared, results) = (self.name(), self.renamed(&whole), self.renamed(&whole));
        let (rows, mut dims, ty) =
            (whole[0].dims[0].size, whole[0].dims.clone(), self.types(&whole));
        dims[0] = Dim { size: 1, is_dynamic: false };
        let (threads, sizes) = (self.mixed(rows), list(dims.iter().map(|&it| self.size(it))));
        let rest = dims.len() - 1;
        let slice =
            format!("[{counter}{}] [{sizes}] [1{}]", ", 0".repeat(rest), ", 1".repeat(rest));
        let (bindings, shared) = (Self::bindings(&shared, &whole), &shared[0].name);
        self.line(format_args!(
            "{} = scf.forall ({counter}) in ({threads}) shared_outs({bindings}) -> ({ty}) {{",
            names(&results)
        ));
        let (row, part) = (self.fresh(&dims, TAME), self.ty(&dims));
        self.line(format_args!(
            "{} = tensor.extract_slice {shared}{slice} : {ty} to {part}",
            row.name
        ));
        let outer = self.scope.len();
        self.scope.push(row.clone());
        self.counters.push((counter, rows - 1));
        let new = self.update(&row);
        let new = self.tame(new).name;
        self.counters.pop();
        self.scope.truncate(outer);
        self.line(format_args!(
            "scf.forall.in_parallel {{\ntensor.parallel_insert_slice {new} into {shared}{slice} : {part} into {ty}\n}}\n}}"
        ));
        self.finish(results)
    }

    /// Writes a function, and calls it once or twice. It may be given one tensor twice.
    pub fn call(&mut self) -> Tensor {
        let (mut passed, callee) = (self.some_tensors(), self.name().replace("%v", "@f"));
        let (parameters, types) = (self.renamed(&passed), self.types(&passed));
        let caller = (take(&mut self.scope), take(&mut self.counters), self.arguments.take());
        let texts = (take(&mut self.preamble), take(&mut self.text));
        let returned = self.body(&parameters, &parameters);
        self.finish_function(&format!("private {callee}"), &parameters, &returned);
        (self.scope, self.counters, self.arguments) = caller;
        (self.writer.preamble, self.writer.text) = texts;
        for _ in 0..self.rng.usize(1..=2) {
            let results = self.renamed(&passed);
            self.line(format_args!(
                "{} = func.call {callee}(%zero, {}) : (index, {types}) -> ({types})",
                names(&results),
                names(&passed)
            ));
            passed = results;
        }
        self.finish(passed)
    }
}
