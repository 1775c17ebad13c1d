//! The order of a value's uses, where it is not the one that reading gives: the last in the text
//! first.

use std::cmp::Reverse;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::buffer::Buffer;
use crate::ir::{Ir, Op, OpData, SlotTables, Use, Value, ValueRange};

/// For each use in the order that reading gives, its place in the value's list.
type Order = SmallVec<[u32; 8]>;

/// The values of a unit whose uses have an order of their own.
#[derive(Default)]
pub struct UseOrders {
    orders: HashMap<Value, Order>,
    /// The places of the ops that have such a result, in ascending order.
    pub ops: Vec<u32>,
}

/// Finds those values, from the ops of a unit in the order of the text.
#[derive(Default)]
pub struct OrderFinder {
    /// For an op, one more than its place in the unit; for a value, the use that was met last.
    marks: SlotTables<(u32, u32)>,
    /// The values with a use that does not lead to the one before it in the text.
    suspects: HashMap<Value, Order>,
}

impl OrderFinder {
    /// Notes an op, which has this place in the unit.
    pub fn visit(&mut self, op: OpData<'_>, place: u32) {
        let marks = self.marks.get_mut(op.arena());
        marks[op.slot() as usize].0 = place + 1;
        for (value, own, older) in op.uses() {
            if std::mem::replace(&mut marks[value.slot() as usize].1, own) != older {
                self.suspects.insert(value.value(), Order::new());
            }
        }
    }

    /// The orders in the ops visited since the last call.
    pub fn take(&mut self, ir: &Ir) -> UseOrders {
        let place = |op: Op| {
            let op = op.data(ir);
            self.marks.get(op.arena()).get(op.slot() as usize)?.0.checked_sub(1)
        };
        let (mut orders, mut ops) = (std::mem::take(&mut self.suspects), Vec::new());
        orders.retain(|value, order| {
            // An op that is in no block has no place, and is not written.
            let key = |it: Use| Some(Reverse((place(it.op)?, it.position)));
            let mut uses: SmallVec<[_; 8]> = value.uses(ir).filter_map(key).zip(0..).collect();
            uses.sort_unstable();
            order.extend(uses.into_iter().map(|(_, place)| place));
            !order.is_sorted()
        });
        ops.extend(orders.keys().filter_map(|value| place(value.defining_op(ir)?)));
        ops.sort_unstable();
        ops.dedup();
        UseOrders { orders, ops }
    }
}

impl UseOrders {
    /// Encodes the orders of the uses of `values`, and says whether any has one.
    pub fn encode(&self, out: &mut Buffer<'_>, values: ValueRange<'_>) -> bool {
        let is_only = values.len() == 1;
        let orders = values.enumerate().filter_map(|(at, it)| Some((at, self.orders.get(&it)?)));
        let count = if self.orders.is_empty() { 0 } else { orders.clone().count() };
        if count > 0 && !is_only {
            out.count(count);
        }
        for (position, order) in orders.take(count) {
            if !is_only {
                out.count(position);
            }
            // The flag for a list of only the uses that move stays clear. MLIR 22 misreads those.
            out.flagged(order.len(), false);
            order.iter().for_each(|&place| out.number(place.into()));
        }
        count > 0
    }
}
