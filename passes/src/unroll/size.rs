//! How much code a loop is, and how much its copies will be.

use hashbrown::HashSet;
use tessir_engine::interfaces::{Access, Slot};
use tessir_engine::{Flags, Ir, Op, Value};

use crate::body::pointers::{address_of, resolve};

/// Numbers of ops, where a block and an argument of one count as an op too.
#[derive(Clone, Copy)]
pub struct Size {
    /// Of the loop as it is. That is at least 1.
    pub rolled: usize,
    /// Of each copy, and of what else takes the loop's place.
    pub per_trip: usize,
    pub fixed: usize,
}

/// A value that a loop carries.
#[derive(Clone, Copy)]
pub struct Carried {
    pub argument: Value,
    pub first: Value,
    pub next: Value,
}

/// How many times the carried values that seem to be constant in each trip are checked.
const MAX_ROUNDS: usize = 4;

/// The values of a loop that are a constant in each trip.
pub struct Constants(HashSet<Value>);

impl Constants {
    /// Those among `ops`, each of which comes after its operands.
    pub fn of(ir: &Ir, ops: &[Op], counter: Option<Value>, carried: &[Carried]) -> Self {
        let mut assumed: Vec<&Carried> =
            carried.iter().filter(|it| it.first.constant(ir).is_some()).collect();
        for _ in 0..MAX_ROUNDS {
            let mut it = Self(assumed.iter().map(|it| it.argument).chain(counter).collect());
            for &op in ops {
                if op.has(ir, Flags::NO_EFFECTS)
                    && !op.operands(ir).is_empty()
                    && op.operands(ir).all(|operand| it.has(ir, operand))
                {
                    it.0.extend(op.results(ir));
                }
            }
            let count = assumed.len();
            assumed.retain(|carried| it.has(ir, carried.next));
            if assumed.len() == count {
                return it;
            }
        }
        Self(counter.into_iter().collect())
    }

    fn has(&self, ir: &Ir, value: Value) -> bool {
        value.constant(ir).is_some() || self.0.contains(&value)
    }

    /// Whether no copy of `op` will be left: it is a constant, or it accesses a part of a slot that a
    /// constant will pick.
    pub fn remove(&self, ir: &Ir, op: Op) -> bool {
        if op.results(ir).next().is_some_and(|it| self.0.contains(&it)) {
            return true;
        }
        let Some((root, path)) =
            op.interface::<Access>(ir).and(address_of(op, ir)).map(|it| resolve(it, ir))
        else {
            return false;
        };
        root.defining_op(ir).is_some_and(|it| it.interface::<Slot>(ir).is_some())
            && path.iter().all(|&index| self.has(ir, index))
            && path.iter().any(|index| self.0.contains(index))
    }
}

/// Whether `op` counts as code. Constants and their like are shared, and debug ops decide nothing.
pub fn is_code(ir: &Ir, op: Op) -> bool {
    let is_shared = op.operands(ir).is_empty()
        && op.has(ir, Flags::NO_EFFECTS)
        && !op.has(ir, Flags::TERMINATOR);
    let only_marks = op.has(ir, Flags::BLOCK_MARKER) && !op.operands(ir).is_empty();
    !is_shared && !only_marks && op.debug_role(ir).is_none()
}
