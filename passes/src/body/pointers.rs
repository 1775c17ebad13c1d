//! Following pointers to where they come from, and to all that uses them.

use tessir_engine::interfaces::{Access, Composites, DebugRole};
use tessir_engine::{Builder, Ir, Op, Region, Use, Value, ValueRange, Values};

use super::runs_in_place;

/// The most [parts](Access::Part) of parts that are followed.
const MAX_DEPTH: usize = 32;

/// What an op does with a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Load,
    Store,
    Part,
    Copy,
    Debug,
}

/// The address of `op`, if it is a plain load, store or part.
#[inline]
pub fn address_of(op: Op, ir: &Ir) -> Option<ValueRange<'_>> {
    match *op.interface::<Access>(ir)? {
        Access::Load { address, .. } | Access::Store { address, .. } | Access::Part { address } => {
            address(op, ir)
        }
        Access::Copy { .. } => None,
    }
}

/// The value that the store `op` writes.
pub fn stored_value(op: Op, ir: &Ir) -> Value {
    let Some(&Access::Store { value, .. }) = op.interface(ir) else { panic!("the op is a store") };
    op.operand(ir, value)
}

/// Replaces the load `op`, which reads `value`.
pub fn replace_load(ir: &mut Ir, op: Op, value: Value) {
    let Some(&Access::Load { forward, .. }) = op.interface(ir) else { panic!("the op is a load") };
    let value = forward(op, value, &mut Builder::before(ir, op));
    ir.replace_op(op, &[value]);
}

/// Replaces the copy `op` with a load and a store.
pub fn expand_copy(ir: &mut Ir, op: Op, composites: &Composites) {
    let Some(Access::Copy { pointers }) = op.interface(ir) else { panic!("the op is a copy") };
    let (source, target) = pointers(op, ir).expect("the copy is plain");
    let b = &mut Builder::before(ir, op);
    let value = (composites.load)(b, source);
    (composites.store)(b, target, value);
    b.erase(op);
}

/// The address that `pointer` is the pointer to, if it is a part.
fn enclosing(pointer: Value, ir: &Ir) -> Option<ValueRange<'_>> {
    let op = pointer.defining_op(ir)?;
    let Access::Part { address } = op.interface(ir)? else { return None };
    address(op, ir)
}

/// The pointer that `pointer` is a part of, at any depth.
pub fn root_of(pointer: Value, ir: &Ir) -> Value {
    let outward = std::iter::successors(Some(pointer), |&it| enclosing(it, ir)?.next());
    outward.take(MAX_DEPTH + 1).last().unwrap_or(pointer)
}

/// The root of `address`, and all indices from there.
pub fn resolve(mut address: ValueRange<'_>, ir: &Ir) -> (Value, Values) {
    let mut root = address.next().expect("an address has a pointer");
    let mut path: Values = address.rev().collect();
    for _ in 0..MAX_DEPTH {
        let Some(mut outer) = enclosing(root, ir) else { break };
        root = outer.next().expect("an address has a pointer");
        path.extend(outer.rev());
    }
    path.reverse();
    (root, path)
}

fn usage_of(Use { op, position }: Use, ir: &Ir) -> Option<Usage> {
    let Some(access) = op.interface::<Access>(ir) else {
        let (DebugRole::Declares(subject) | DebugRole::Describes(subject)) = op.debug_role(ir)?
        else {
            return None;
        };
        return (subject == op.operand(ir, position) && !op.is_used(ir)).then_some(Usage::Debug);
    };
    let (usage, address) = match *access {
        Access::Load { address, .. } => (Usage::Load, address),
        Access::Store { address, .. } => (Usage::Store, address),
        Access::Part { address } => (Usage::Part, address),
        Access::Copy { pointers } => return pointers(op, ir).and(Some(Usage::Copy)),
    };
    (address(op, ir)?.positions().start == position).then_some(usage)
}

/// The ops between `op` and `region`, which it is in.
pub fn holders(op: Op, ir: &Ir, region: Option<Region>) -> impl Iterator<Item = Op> {
    let outward = move |op: &Op| op.parent_region(ir).filter(|&it| Some(it) != region)?.parent(ir);
    std::iter::successors(outward(&op), outward)
}

/// Lists in `uses` all ops that use the pointer that `allocation` makes, or a part of it, each after
/// the part that it uses. Returns `false` if the pointer *escapes*: if something else may then touch
/// the memory, or a use may run at another time.
pub fn find_uses(ir: &Ir, allocation: Op, uses: &mut Vec<(Op, Usage)>) -> bool {
    let region = allocation.parent_region(ir);
    let add_uses = |op: Op, uses: &mut Vec<_>| {
        op.result(ir, 0).uses(ir).all(|at| {
            let Some(usage) = usage_of(at, ir) else { return false };
            uses.push((at.op, usage));
            holders(at.op, ir, region).all(|it| runs_in_place(it, ir))
        })
    };
    uses.clear();
    if !add_uses(allocation, uses) {
        return false;
    }
    let mut level = 0..uses.len();
    for _ in 0..MAX_DEPTH {
        for at in level.clone() {
            if uses[at].1 == Usage::Part && !add_uses(uses[at].0, uses) {
                return false;
            }
        }
        level = level.end..uses.len();
        if level.is_empty() {
            return true;
        }
    }
    false
}
