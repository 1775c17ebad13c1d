//! Counting the trips of a loop by running the ops that its test depends on.
//!
//! That needs no pattern for a counter, so it finds loops that double, count down or count in floats.

use hashbrown::HashMap;
use tessir_engine::interfaces::Branch;
use tessir_engine::{Attr, Block, Flags, Folded, Folder, Ir, Op, Value, Values};

use super::size::Carried;
use crate::sccp::Fold;

/// The most values that a test can depend on.
const MOST_VALUES: usize = 64;

/// A branch of a loop that depends only on constants, and on carried values that start as constants.
pub struct Test {
    pub op: Op,
    branch: &'static Branch,
    /// What it depends on. Each op comes after its operands.
    ops: Vec<Op>,
    carried: Vec<Carried>,
}

/// The values of one trip.
#[derive(Default)]
struct Trip(HashMap<Value, Attr>);

impl Test {
    pub fn of(ir: &Ir, op: Op, carried: &[Carried]) -> Option<Self> {
        let branch = op.interface::<Branch>(ir)?;
        let is_own = |at: usize| branch.edges(op, ir).all(|it| !it.1.positions().contains(&at));
        let own = op.operands(ir).enumerate().filter(|it| is_own(it.0));
        let mut roots: Values = own.map(|it| it.1).collect();
        let mut test = Self { op, branch, ops: Vec::new(), carried: Vec::new() };
        let (mut seen, mut pending) = (Values::new(), Vec::new());
        // The next value of an argument waits until the ops that are under way are listed.
        while let Some((value, has_operands)) =
            pending.pop().or_else(|| Some((roots.pop()?, false)))
        {
            if has_operands {
                test.ops.extend(value.defining_op(ir));
                continue;
            }
            if value.constant(ir).is_some() || seen.contains(&value) {
                continue;
            }
            seen.push(value);
            match value.defining_op(ir) {
                _ if seen.len() > MOST_VALUES => return None,
                Some(op) if op.has(ir, Flags::NO_EFFECTS) && !op.operands(ir).is_empty() => {
                    pending.push((value, true));
                    pending.extend(op.operands(ir).map(|operand| (operand, false)));
                }
                Some(_) => return None,
                None => {
                    let it = *carried.iter().find(|it| it.argument == value)?;
                    it.first.constant(ir)?;
                    test.carried.push(it);
                    roots.push(it.next);
                }
            }
        }
        Some(test)
    }

    /// How often the test, which runs once in each trip, is passed before it goes to `exit`, if that
    /// is at most `limit`.
    pub fn count(&self, ir: &Ir, exit: Block, fold: Fold<'_>, limit: u64) -> Option<u64> {
        let mut trip = Trip::default();
        let mut values: Vec<_> = self.carried.iter().map(|it| it.first.constant(ir)).collect();
        for count in 0..=limit {
            trip.0.clear();
            for (it, &value) in self.carried.iter().zip(&values) {
                trip.0.insert(it.argument, value?);
            }
            self.ops.iter().for_each(|&op| trip.run(ir, op, fold));
            if (self.branch.taken)(self.op, &Folder::assuming(ir, &|it| trip.get(ir, it)))? == exit
            {
                return Some(count);
            }
            for (it, value) in self.carried.iter().zip(&mut values) {
                *value = trip.get(ir, it.next);
            }
        }
        None
    }
}

impl Trip {
    fn get(&self, ir: &Ir, value: Value) -> Option<Attr> {
        value.constant(ir).or_else(|| self.0.get(&value).copied())
    }

    fn run(&mut self, ir: &Ir, op: Op, fold: Fold<'_>) {
        let Some(folded) = fold(op, &Folder::assuming(ir, &|it| self.get(ir, it))) else { return };
        for (result, folded) in op.results(ir).zip(folded.each()) {
            let value = match *folded {
                Folded::Constant(value) => Some(value),
                Folded::Value(value) => self.get(ir, value),
                Folded::Each(_) => None,
            };
            self.0.extend(value.map(|value| (result, value)));
        }
    }
}
