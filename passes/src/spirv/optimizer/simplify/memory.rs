//! Access chains, loads and stores, each by itself.

use tessir_dialect::spirv::opcode::*;
use tessir_dialect::spirv::types::{PointerType, as_vector};
use tessir_dialect::spirv::{self, StorageClass};
use tessir_engine::{Attr, Effects, Op, Type, Value, Values};

use super::Simplifier;

/// No longer access chain is made, so that a long series of them takes linear space.
const MOST_INDICES: usize = 16;

impl Simplifier<'_> {
    /// `p[a][b] = p[a, b]`. Equal indices get one type, so that equal chains look alike.
    pub(super) fn access_chain(&mut self, op: Op) -> Option<Value> {
        self.skip_sign_casts(op, 1);
        for position in 1..op.operands(self).len() {
            let index = op.operand(self, position);
            if index.ty(self) != Type::I32
                && let Some(number @ 0..=0x7fff_ffff) = self.int(index).and_then(|it| it.to_i64())
            {
                let plain = self.constant(Type::I32, Attr::int(self, Type::I32, number));
                self.set_operand(op, position, plain);
            }
        }
        let base = op.operand(self, 0);
        if op.operands(self).len() == 1 {
            return (base.ty(self) == self.ty() && self.target.is_plain(self, op)).then_some(base);
        }
        let (_, inner) = self.source(base).filter(|it| it.1.def(self) == op.def(self))?;
        let operands: Values = inner.operands(self).chain(op.operands(self).skip(1)).collect();
        if operands.len() <= MOST_INDICES {
            self.ir.set_operands(op, &operands);
            self.orphans.push(inner);
        }
        None
    }

    /// An element of an id of the invocation is taken from the whole id, which others can then share.
    pub(super) fn load(&mut self, op: Op) -> Option<Value> {
        let load = op.cast::<spirv::Load>(self)?;
        let pointer = load.ptr(self);
        let (_, chain) = self.source(pointer).filter(|it| it.0 == AccessChain)?;
        let base = chain.operand(self, 0);
        let whole = PointerType::of(self, base.ty(self))?;
        let (length, element) = as_vector(whole.pointee(), self)?;
        let index = self.int(chain.operands(self).get(1)?)?.to_u64()?;
        let is_id = whole.storage_class() == StorageClass::Input && element.is_integer(self);
        let is_plain = load.memory_access(self).is_none() && op.dictionary(self).is_none();
        if !is_id
            || !is_plain
            || index >= length.into()
            || !self.has_one_user(pointer)
            || op.effects(self).writes
        {
            return None;
        }
        let vector = self.emit::<spirv::Load>(whole.pointee(), &[base]);
        Some(self.emit_indexed::<spirv::CompositeExtract>(element, &[vector], &[index as i32]))
    }

    /// What a variable of the invocation holds already will do for an undefined value.
    pub(super) fn store(&mut self, op: Op) -> Option<Value> {
        let store = op.cast::<spirv::Store>(self)?;
        let class = PointerType::of(self, store.ptr(self).ty(self))?.storage_class();
        if self.is_undefined(store.value(self))
            && matches!(class, StorageClass::Function | StorageClass::Private)
            && op.effects(self) != Effects::ALL
        {
            self.erase(op);
        }
        None
    }
}
