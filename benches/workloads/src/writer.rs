//! What every generator needs: text, a budget of ops, fresh names, values in scope and chance.

use std::fmt::{self, Display, Write};
use std::ops::Range;

use fastrand::Rng;

/// An SSA value.
#[derive(Clone, Copy)]
pub struct Value(usize);

impl Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "%{}", self.0)
    }
}

pub struct Writer {
    /// The values that can be operands, oldest first. They all have the generator's main type.
    pub scope: Vec<Value>,
    rng: Rng,
    text: String,
    indent: usize,
    values: usize,
    ops: usize,
    budget: usize,
}

impl Writer {
    pub fn new(budget: usize, seed: u64) -> Self {
        let (scope, rng, text) = (Vec::new(), Rng::with_seed(seed), String::new());
        Self { scope, rng, text, indent: 0, values: 0, ops: 0, budget }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// Calls `write` with 0, 1, 2... until the budget is spent. Each call starts a new function.
    pub fn fill(&mut self, mut write: impl FnMut(&mut Self, usize)) {
        for number in 0.. {
            self.scope.clear();
            self.values = 0;
            write(self, number);
            if self.ops >= self.budget {
                break;
            }
        }
    }

    /// Calls `write` until it has written `ops` ops or the budget is spent, and at least once.
    pub fn repeat(&mut self, ops: usize, mut write: impl FnMut(&mut Self)) {
        let end = self.ops.saturating_add(ops).min(self.budget);
        write(self);
        while self.ops < end {
            write(self);
        }
    }

    /// Writes a line that is not an op. Braces at its ends set the indentation.
    pub fn line(&mut self, line: impl Display) {
        let line = line.to_string();
        self.indent -= usize::from(line.starts_with('}'));
        let width = 2 * (self.indent - usize::from(line.starts_with('^')));
        writeln!(self.text, "{:width$}{line}", "").expect("a string takes any text");
        self.indent += usize::from(line.ends_with('{'));
    }

    /// Writes an op without results.
    pub fn op(&mut self, op: impl Display) {
        self.ops += 1;
        self.line(op);
    }

    /// Writes an op with one result.
    pub fn define(&mut self, op: impl Display) -> Value {
        let result = self.fresh();
        self.op(format_args!("{result} = {op}"));
        result
    }

    pub fn fresh(&mut self) -> Value {
        self.values += 1;
        Value(self.values - 1)
    }

    /// A fresh value that is in scope.
    pub fn argument(&mut self) -> Value {
        let value = self.fresh();
        self.scope.push(value);
        value
    }

    pub fn newest(&self) -> Value {
        self.scope[self.scope.len() - 1]
    }

    /// One of the last few values in scope.
    pub fn recent(&mut self) -> Value {
        let back = self.number(0..self.scope.len().min(6) as i32);
        self.scope[self.scope.len() - 1 - back as usize]
    }

    pub fn number(&mut self, range: Range<i32>) -> i32 {
        self.rng.i32(range)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.number(0..choices.len() as i32) as usize]
    }
}
