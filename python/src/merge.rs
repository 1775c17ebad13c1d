//! Merging stores, so that an op can go to another module or use a value of one.
//!
//! The smaller store is copied into the larger, and leaves a table that leads old handles to the
//! copies. An op is therefore copied only as often as its store doubles.

use std::sync::Arc;

use foldhash::HashMap;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tessir::builtin::ModuleOp;
use tessir::{Block, InsertPoint, Ir, Location, Mapping, Module, Op, OpKind, OpState};

use crate::context::foreign;
use crate::store::{Key, Slot, State, Store, catch, hash_of, lock};

impl Store {
    /// Makes one store of this one and `other`.
    #[inline]
    pub fn unite(self: &Arc<Self>, py: Python<'_>, other: &Arc<Self>) -> PyResult<()> {
        while !Arc::ptr_eq(self.current(), other.current()) {
            merge(py, self.current(), other.current())?;
        }
        Ok(())
    }
}

#[cold]
fn merge(py: Python<'_>, a: &Arc<Store>, b: &Arc<Store>) -> PyResult<()> {
    if !a.context.is(&b.context) {
        return Err(foreign("IR"));
    }
    // All threads take two locks in the same order.
    let (a, b) = if Arc::as_ptr(a) < Arc::as_ptr(b) { (a, b) } else { (b, a) };
    let (mut first, mut second) = (a.lock(py)?, b.lock(py)?);
    let keeps_first = match (&first.slot, &second.slot) {
        (Slot::Merged, _) | (_, Slot::Merged) => return Ok(()),
        (Slot::Lent(_), _) => true,
        (_, Slot::Lent(_)) => false,
        _ => is_larger(&first, &second),
    };
    match keeps_first {
        true => absorb((a, &mut first), (b, &mut second)),
        false => absorb((b, &mut second), (a, &mut first)),
    }
}

/// Those of the store's roots that no driver or hook has since erased or inserted.
fn trees(state: &State) -> impl Iterator<Item = (&Module, Op)> {
    let module = if let Slot::Owned(module) = &state.slot { Some(&**module) } else { None };
    let roots = module.into_iter().flat_map(|ir| state.roots.iter().map(move |&op| (ir, op)));
    roots.filter(|&(ir, op)| ir.contains(op) && op.block(ir).is_none())
}

/// Compares the numbers of ops, in the time that it takes to count the smaller.
fn is_larger(a: &State, b: &State) -> bool {
    fn ops(state: &State) -> impl Iterator<Item = Op> {
        trees(state).flat_map(|(ir, root)| std::iter::once(root).chain(root.walk(ir)))
    }
    let mut others = ops(a);
    ops(b).all(|_| others.next().is_some())
}

fn absorb(kept: (&Arc<Store>, &mut State), gone: (&Arc<Store>, &mut State)) -> PyResult<()> {
    let (Slot::Owned(to) | Slot::Lent(to)) = &mut kept.1.slot else {
        return Err(kept.1.slot.refusal());
    };
    let roots: Vec<Op> = trees(gone.1).map(|(_, root)| root).collect();
    let Slot::Owned(from) = &mut gone.1.slot else { return Err(gone.1.slot.refusal()) };
    for (key, blob) in &from.resources.blobs {
        if to.resources.blobs.entry(key.clone()).or_insert_with(|| blob.clone()).data != blob.data {
            let key = String::from_utf8_lossy(key);
            return Err(PyValueError::new_err(format!("two resources have the name '{key}'")));
        }
    }
    let (keys, roots) = catch(|| copy(from, &roots, to))?;
    kept.1.roots.extend(roots);
    let (old, mut new) = (lock(&gone.0.hashes), lock(&kept.0.hashes));
    new.extend(keys.iter().map(|(&key, &moved)| (moved, hash_of(&old, key))));
    gone.0.successor.get_or_init(|| (kept.0.clone(), keys));
    *gone.1 = State { slot: Slot::Merged, roots: Default::default() };
    Ok(())
}

/// Copies trees that can use each other's values. Returns what each entity has become, and the roots.
fn copy(from: &mut Module, roots: &[Op], to: &mut Ir) -> (HashMap<Key, Key>, Vec<Op>) {
    let ((original, inside), (landing, place)) = (holder(from), holder(to));
    roots.iter().for_each(|&root| from.move_op(root, InsertPoint::End(inside)));
    let copy = to.import_op(from, original, InsertPoint::End(place), &mut Mapping::default());

    let mut keys = HashMap::default();
    for (old, new) in original.walk(from).zip(copy.walk(to)) {
        keys.insert(Key::Op(old), Key::Op(new));
        keys.extend(old.results(from).map(Key::Value).zip(new.results(to).map(Key::Value)));
        for (old, new) in old.regions(from).zip(new.regions(to)) {
            keys.insert(Key::Region(old), Key::Region(new));
            for (old, new) in old.blocks(from).zip(new.blocks(to)) {
                keys.insert(Key::Block(old), Key::Block(new));
                let arguments = old.arguments(from).map(Key::Value);
                keys.extend(arguments.zip(new.arguments(to).map(Key::Value)));
            }
        }
    }
    let roots: Vec<Op> = copy.region(to, 0).ops(to).collect();
    roots.iter().for_each(|&root| to.detach_op(root));
    to.erase_op(landing);
    (keys, roots)
}

/// A detached op, and its one block.
pub fn holder(ir: &mut Ir) -> (Op, Block) {
    let op = ir.create_detached(OpState::new(ModuleOp::def(), Location::UNKNOWN));
    (op, ir.append_block(op.region(ir, 0)))
}
