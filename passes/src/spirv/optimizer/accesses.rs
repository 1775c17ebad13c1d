//! All that is done with a pointer.

use smallvec::{SmallVec, smallvec};
use tessir_dialect::spirv::types::PointerType;
use tessir_dialect::spirv::{AccessChain, InBoundsAccessChain, Load, Store, debug_info};
use tessir_engine::{Effects, Ir, Op, Type, Value};

/// The users of a pointer, and of the access chains on it.
#[derive(Default)]
pub(super) struct Accesses {
    /// Each comes after the one that it builds on.
    pub chains: SmallVec<[Op; 4]>,
    pub loads: SmallVec<[Load; 4]>,
    pub stores: SmallVec<[Store; 4]>,
    /// Those that are only for a debugger.
    pub declarations: SmallVec<[Op; 1]>,
    /// Any other use, which includes a volatile access and a store of the pointer itself.
    pub others: SmallVec<[Op; 1]>,
}

impl Accesses {
    /// What is done with `pointer`.
    pub fn of(ir: &Ir, pointer: Value) -> Self {
        let mut accesses = Self::default();
        accesses.add(ir, pointer);
        accesses
    }

    /// Adds what is done with one more pointer.
    pub fn add(&mut self, ir: &Ir, pointer: Value) {
        let mut pending: SmallVec<[Value; 4]> = smallvec![pointer];
        while let Some(pointer) = pending.pop() {
            for user in pointer.uses(ir) {
                let op = user.op;
                let is_plain = || user.position == 0 && op.effects(ir) != Effects::ALL;
                if is_chain(op, ir) {
                    self.chains.push(op);
                    pending.push(op.result(ir, 0));
                } else if let Some(load) = op.cast(ir).filter(|_| is_plain()) {
                    self.loads.push(load);
                } else if let Some(store) = op.cast(ir).filter(|_| is_plain()) {
                    self.stores.push(store);
                } else if debug_info::number(op, ir) == Some(debug_info::DECLARE) {
                    self.declarations.push(op);
                } else {
                    self.others.push(op);
                }
            }
        }
    }
}

/// Whether `op` is an access chain that stays in the object that it starts at.
pub(super) fn is_chain(op: Op, ir: &Ir) -> bool {
    op.is::<AccessChain>(ir) || op.is::<InBoundsAccessChain>(ir)
}

/// What `pointer` points to, if it is a plain pointer.
pub(super) fn pointee(ir: &Ir, pointer: Value) -> Option<Type> {
    PointerType::of(ir, pointer.ty(ir)).map(PointerType::pointee)
}
