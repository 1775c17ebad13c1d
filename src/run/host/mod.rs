//! The interpreter of host code.
//!
//! It follows one cursor through the ops, and never recurses. All that a loop must remember is in its
//! own SSA values, so only a call needs a frame.

mod buffers;
mod control;
mod gpu;
mod numbers;
mod print;
mod vectors;

use std::collections::HashMap;
use std::sync::Arc;

use super::datum::Datum;
use super::view::View;
use super::{State, fault};
use crate::analysis::SymbolTable;
use crate::interfaces::FunctionLike;
use crate::number::{Float, Int};
use crate::{Components, Error, Ir, Op, Place, Result, Shape, Value, ValueRange};

/// Runs one op, which is of a kind that it has been chosen for.
type Step = fn(&mut Host<'_>, Op) -> Result;

struct Host<'a> {
    ir: &'a Ir,
    symbols: &'a SymbolTable,
    state: &'a mut State,
    values: Components<Value, Datum>,
    /// The op to run next. A step finds the one after its own here.
    next: Option<Op>,
    frames: Vec<control::Frame>,
    /// How many calls of each function have not returned.
    activations: HashMap<Op, usize>,
    results: Vec<Datum>,
}

/// Runs `function`, and returns its results. The device may still be at work.
pub fn call(
    ir: &Ir,
    symbols: &SymbolTable,
    state: &mut State,
    function: FunctionLike,
    arguments: Vec<Datum>,
) -> Result<Vec<Datum>> {
    let mut host = Host {
        ir,
        symbols,
        state,
        values: Components::new(),
        next: None,
        frames: Vec::new(),
        activations: HashMap::from([(*function, 1)]),
        results: Vec::new(),
    };
    host.enter(function.body(ir), arguments);
    let mut steps = Components::<Op, Step>::new();
    while let Some(op) = host.next {
        let step = steps.get(op).copied().unwrap_or_else(|| {
            let step = step_for(op.def(ir).name);
            steps.insert(op, step);
            step
        });
        host.next = op.next(ir);
        step(&mut host, op).map_err(|error| blame(ir, op, error))?;
    }
    host.state.output.flush().map_err(print::unwritable)?;
    Ok(host.results)
}

fn step_for(name: &str) -> Step {
    let (dialect, short) = name.split_once('.').unwrap_or_default();
    let step = match dialect {
        "arith" | "index" | "math" | "ub" => numbers::step_for(short),
        "cf" | "func" | "scf" => control::step_for(name),
        "gpu" => gpu::step_for(short),
        "memref" => buffers::step_for(short),
        "vector" => vectors::step_for(short),
        _ => None,
    };
    step.unwrap_or(|_, _| Err(unsupported()))
}

fn unsupported() -> Error {
    fault("cannot run on the host")
}

/// An error without a place continues the sentence "'name' op ...". One in a kernel has its own.
#[cold]
fn blame(ir: &Ir, op: Op, error: Error) -> Error {
    match error.diagnostics() {
        [only] if only.place == Place::Unknown => op.error(ir, &only.message),
        _ => error.note(ir, op.location(ir), "launched here"),
    }
}

impl Host<'_> {
    fn get(&self, value: Value) -> &Datum {
        self.values.get(value).expect("a value is defined before it is used")
    }

    fn all(&self, values: ValueRange<'_>) -> Vec<Datum> {
        values.map(|it| self.get(it).clone()).collect()
    }

    fn operand(&self, op: Op, position: usize) -> &Datum {
        self.get(op.operand(self.ir, position))
    }

    fn int(&self, value: Value) -> Result<&Int> {
        if let Datum::Int(number) = self.get(value) { Ok(number) } else { Err(unsupported()) }
    }

    fn float(&self, value: Value) -> Result<Float> {
        if let Datum::Float(number) = self.get(value) { Ok(*number) } else { Err(unsupported()) }
    }

    /// The value of an integer of at most 64 bits, as a signed number.
    fn index(&self, value: Value) -> Result<i64> {
        self.int(value)?.to_i64().ok_or_else(unsupported)
    }

    fn indices(&self, values: ValueRange<'_>) -> Result<Shape> {
        values.map(|it| self.index(it)).collect()
    }

    fn view(&self, value: Value) -> Result<Arc<View>> {
        if let Datum::Buffer(view) = self.get(value) {
            Ok(view.clone())
        } else {
            Err(unsupported())
        }
    }

    /// Gives `op` its first result.
    fn give(&mut self, op: Op, result: impl Into<Datum>) -> Result {
        self.values.insert(op.result(self.ir, 0), result.into());
        Ok(())
    }

    fn set_all(&mut self, values: ValueRange<'_>, data: impl IntoIterator<Item = Datum>) {
        for (value, datum) in values.zip(data) {
            self.values.insert(value, datum);
        }
    }

    /// Gives `op` its operands as its results.
    fn forward(&mut self, op: Op) -> Result {
        self.set_all(op.results(self.ir), self.all(op.operands(self.ir)));
        Ok(())
    }
}
