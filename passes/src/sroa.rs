//! `sroa`: scalar replacement of aggregates.
//!
//! A slot whose parts are only ever picked by constants becomes one slot for each part that is used,
//! and those are split in turn. A load or a store of the whole becomes one for each part.

use std::collections::BTreeMap;

use tessir_engine::interfaces::{Access, Composites, DebugOp, DebugRole, Slot};
use tessir_engine::{Builder, Ir, Op, PassContext, PassDef, Region, Value, Values};

use crate::body;
use crate::body::pointers::{
    Usage, address_of, expand_copy, find_uses, replace_load, stored_value,
};

/// Splits local arrays and structs into their parts.
pub static SROA: PassDef = PassDef {
    title: "SROA",
    is_divisible: true,
    ..PassDef::new("sroa", "Split local arrays and structs into their parts", |_| {
        Ok(Box::new(|root: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
            body::for_each(root, ir, cx, &split_slots)
        }))
    })
};

/// The most parts that a load of a whole slot is made into.
const MOST_LOADED_PARTS: usize = 128;

/// How many accesses can be added to any body, and how many more for each op that it has.
const BASE_BUDGET: usize = 4096;
const BUDGET_PER_OP: usize = 4;

/// Runs [`SROA`] on one region, such as the body of a function.
pub fn split_slots(ir: &mut Ir, body: Region) {
    let (mut pending, mut budget) = (Vec::new(), BASE_BUDGET);
    for op in body::ops(ir, body) {
        budget += BUDGET_PER_OP;
        pending.extend(op.interface::<Slot>(ir).map(|slot| (op, slot)));
    }
    if pending.is_empty() || !body.is_ordered(ir) {
        return;
    }
    let mut uses = Vec::new();
    while let Some((op, slot)) = pending.pop() {
        let Some(shape) = (slot.shape)(op, ir) else { continue };
        if !find_uses(ir, op, &mut uses) {
            continue;
        }
        let Some(split) = Split::plan(ir, op, slot, &shape, &uses) else { continue };
        let Some(left) = budget.checked_sub(split.cost()) else { continue };
        budget = left;
        let parts = split.apply(ir);
        let parts = parts.into_values().filter_map(|pointer| pointer.defining_op(ir));
        pending.extend(parts.filter_map(|op| Some((op, op.interface::<Slot>(ir)?))));
    }
}

/// The pointers to the parts of a slot, by their numbers.
type Parts = BTreeMap<usize, Value>;

/// How one slot is split.
struct Split {
    op: Op,
    slot: &'static Slot,
    /// How many indices pick a part.
    rank: usize,
    /// The numbers of the parts that may be read.
    numbers: Vec<usize>,
    /// The ops that pick a part, each with its number.
    partial: Vec<(Op, usize)>,
    /// How many other ops use the slot's own pointer.
    whole: usize,
}

impl Split {
    fn plan(
        ir: &Ir,
        op: Op,
        slot: &'static Slot,
        shape: &[i64],
        uses: &[(Op, Usage)],
    ) -> Option<Self> {
        let pointer = op.result(ir, 0);
        let (mut partial, mut whole, mut is_all_read) = (Vec::new(), 0, false);
        // The uses of the slot's own pointer come first.
        for &(user, usage) in &uses[..pointer.uses(ir).count()] {
            match address_of(user, ir).filter(|address| address.len() > 1) {
                Some(address) => partial.push((user, part_number(ir, address.skip(1), shape)?)),
                None if usage == Usage::Debug => whole += 1,
                None if usage == Usage::Part || slot.composites.is_none() => return None,
                None => {
                    whole += 1;
                    is_all_read |= usage != Usage::Store;
                }
            }
        }
        let has_initial = (slot.initial)(op, ir).is_some();
        if partial.is_empty() || has_initial && slot.composites.is_none() {
            return None;
        }
        let mut numbers: Vec<usize> = partial.iter().map(|it| it.1).collect();
        if is_all_read {
            let count = usize::try_from(shape.iter().product::<i64>()).ok();
            numbers = (0..count.filter(|&it| it <= MOST_LOADED_PARTS)?).collect();
        }
        numbers.sort_unstable();
        numbers.dedup();
        let whole = whole + usize::from(has_initial);
        Some(Self { op, slot, rank: shape.len(), numbers, partial, whole })
    }

    fn cost(&self) -> usize {
        self.whole * self.numbers.len()
    }

    fn apply(self, ir: &mut Ir) -> Parts {
        let Self { op, slot, .. } = self;
        let b = &mut Builder::before(ir, op);
        let allocate = |&number: &usize| (number, (slot.allocate_part)(op, number, b));
        let parts: Parts = self.numbers.iter().map(allocate).collect();
        if let Some((initial, composites)) = (slot.initial)(op, b).zip(slot.composites.as_ref()) {
            store_parts(b, composites, &parts, initial);
        }
        for &(user, number) in &self.partial {
            self.shorten_address(ir, user, parts[&number]);
        }
        let pointer = op.result(ir, 0);
        while let Some(user) = { pointer.users(ir).next() } {
            split_whole(ir, user, slot, &parts);
        }
        ir.erase_op(op);
        parts
    }

    /// Makes the address of `user` start at `part`.
    fn shorten_address(&self, ir: &mut Ir, user: Op, part: Value) {
        let address = address_of(user, ir).expect("the op has an address").positions();
        let is_part = matches!(user.interface(ir), Some(Access::Part { .. }));
        if is_part && address.len() == self.rank + 1 {
            return ir.replace_op(user, &[part]);
        }
        let mut operands = user.operands(ir).to_vec();
        operands[address.start] = part;
        operands.drain(address.start + 1..=address.start + self.rank);
        ir.set_operands(user, &operands);
    }
}

/// The part that the first of `indices` pick, if they are constants within `shape`.
fn part_number(ir: &Ir, mut indices: impl Iterator<Item = Value>, shape: &[i64]) -> Option<usize> {
    let number = shape.iter().try_fold(0, |number, &size| {
        let index = indices.next()?.constant(ir)?.as_i64(ir)?;
        (0..size).contains(&index).then(|| number * size + index)
    });
    number?.try_into().ok()
}

fn store_parts(b: &mut Builder<'_>, composites: &Composites, parts: &Parts, whole: Value) {
    for (&number, &pointer) in parts {
        let value = (composites.part)(b, whole, number);
        (composites.store)(b, pointer, value);
    }
}

/// Replaces `user`, which uses a whole slot. A copy only becomes two other such ops.
fn split_whole(ir: &mut Ir, user: Op, slot: &Slot, parts: &Parts) {
    let b = &mut Builder::before(ir, user);
    if let Some(debug) = user.interface::<DebugOp>(b) {
        if let Some(DebugRole::Declares(_)) = (debug.role)(user, b) {
            for (&number, &pointer) in parts {
                (debug.declare_part)(user, number, pointer, b);
            }
        }
        return b.erase(user);
    }
    let composites = slot.composites.as_ref().expect("the slot can be accessed as a whole");
    if address_of(user, b).is_none() {
        expand_copy(b, user, composites);
    } else if let Some(ty) = { user.results(b).types().next() } {
        let values: Values = parts.values().map(|&part| (composites.load)(b, part)).collect();
        let whole = (composites.construct)(b, ty, &values);
        replace_load(b, user, whole);
    } else {
        let whole = stored_value(user, b);
        store_parts(b, composites, parts, whole);
        b.erase(user);
    }
}
