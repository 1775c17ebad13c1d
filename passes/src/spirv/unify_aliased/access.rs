//! Redoing the accesses to a buffer in terms of another element type.

use tessir_dialect::spirv::{
    AccessChain, AddressOf, Bitcast, CompositeConstruct, Constant, IAdd, IMul, Load, SDiv, SMod,
    Store,
};
use tessir_engine::{Builder, Ir, Op, Result, Type, Value, Values};

use super::{Element, Resource};
use crate::spirv::cannot_legalize;

/// Makes all that goes through `address`, of an array of `old`, go through `kept`.
pub(super) fn redirect(ir: &mut Ir, address: AddressOf, old: Element, kept: Resource) -> Result {
    let (pointer, ty) = (address.pointer(ir), kept.variable.ty(ir));
    let (is_same, name) = (pointer.ty(ir) == ty, kept.variable.sym_name(ir));
    address.set_variable(ir, name);
    if is_same {
        return Ok(());
    }
    ir.set_type(pointer, ty);
    for op in users(pointer, ir) {
        let access = op.cast(ir).and_then(|chain| Access::new(ir, chain, old, kept.element));
        let access = access.ok_or_else(|| cannot_legalize(op, ir))?;
        if access.whole != access.part {
            for user in users(op.result(ir, 0), ir) {
                access.redo(ir, user).ok_or_else(|| cannot_legalize(user, ir))?;
            }
        }
        Builder::before(ir, op).replace_with(op, access.first);
    }
    Ok(())
}

/// Each user, oldest first.
fn users(value: Value, ir: &Ir) -> Vec<Op> {
    let mut users: Vec<Op> = value.users(ir).collect();
    users.dedup();
    users.reverse();
    users
}

/// A pointer to what was one `whole`, and is now the first of the `part`s that make it up.
#[derive(Clone, Copy)]
struct Access {
    first: AccessChain,
    whole: Element,
    part: Element,
}

impl Access {
    /// Makes the counterpart in an array of `kept` of `chain`, which is into an array of `old`.
    fn new(ir: &mut Ir, chain: AccessChain, old: Element, kept: Element) -> Option<Self> {
        let (mut indices, b) = (chain.indices(ir).to_vec(), &mut Builder::before(ir, *chain));
        let whole = match indices[..] {
            [_, _] => old,
            [_, _, _] => old.component(),
            _ => return None,
        };
        let part = if whole.is_vector() { kept } else { kept.component() };
        if whole.bytes % part.bytes != 0 {
            return None;
        }

        if old != kept {
            let mut index = indices[1];
            if let Some(&component) = indices.get(2).filter(|it| it.ty(b) == index.ty(b)) {
                let start = times(b, index, old.length);
                index = IAdd::build(b, start, component).result(b);
            } else if whole != old {
                return None;
            }
            indices.truncate(1);
            if whole.is_vector() || !kept.is_vector() {
                indices.push(times(b, index, whole.bytes / part.bytes));
            } else {
                let per_vector = Constant::int(b, index.ty(b), (kept.bytes / whole.bytes).into());
                let vector = SDiv::build(b, index, per_vector).result(b);
                let place = SMod::build(b, index, per_vector).result(b);
                indices.extend([vector, times(b, place, whole.bytes / part.bytes)]);
            }
        }
        Some(Self { first: AccessChain::try_build(b, chain.base_ptr(b), &indices)?, whole, part })
    }

    /// Redoes `user`, if it loads or stores the whole.
    fn redo(self, ir: &mut Ir, user: Op) -> Option<()> {
        if let Some(load) = user.cast::<Load>(ir) {
            let b = &mut Builder::before(ir, user);
            let parts = self.load_parts(b, load);
            let value = self.join(b, &parts)?;
            b.replace(load, &[value]);
        } else {
            // Several stores would not be the one indivisible store that they replace.
            let value = user.cast::<Store>(ir).filter(|_| self.count() == 1)?.value(ir);
            if value.ty(ir) != self.whole.ty {
                return None;
            }
            let value = cast(&mut Builder::before(ir, user), value, self.part.ty);
            let pointer = self.first.component_ptr(ir);
            ir.set_operand(user, 0, pointer);
            ir.set_operand(user, 1, value);
        }
        Some(())
    }

    fn count(self) -> u32 {
        self.whole.bytes / self.part.bytes
    }

    fn load_parts(self, b: &mut Builder<'_>, load: Load) -> Values {
        let (access, alignment) =
            (load.memory_access(b), load.alignment(b).map(|it| it.min(self.part.bytes)));
        let read = |b: &mut Builder<'_>, chain: AccessChain| {
            let part = Load::through(b, chain.component_ptr(b));
            // The scopes of the access follow the pointer.
            let operands: Values = part.operands(b).chain(load.operands(b).skip(1)).collect();
            b.set_operands(part, &operands);
            part.set_memory_access(b, access).set_alignment(b, alignment).value(b)
        };
        let mut parts = Values::from_iter([read(b, self.first)]);
        let (mut indices, mut one) = (self.first.indices(b).to_vec(), None);
        for _ in 1..self.count() {
            let last = indices.last_mut().expect("there is an index into the array");
            let one = *one.get_or_insert_with(|| Constant::int(b, last.ty(b), 1));
            *last = IAdd::build(b, *last, one).result(b);
            let ty = self.first.component_ptr(b).ty(b);
            let chain = AccessChain::build(b, ty, self.first.base_ptr(b), &indices);
            parts.push(read(b, chain));
        }
        parts
    }

    /// The whole that has the bits of `parts`, the lowest first.
    fn join(self, b: &mut Builder<'_>, parts: &[Value]) -> Option<Value> {
        let Self { whole, part, .. } = self;
        if let [only] = *parts {
            return Some(cast(b, only, whole.ty));
        }
        if !whole.is_vector() {
            // Longer vectors need a capability.
            let ty = Type::vector(b, &[parts.len() as i64], part.ty)
                .ok()
                .filter(|_| parts.len() <= 4)?;
            let vector = CompositeConstruct::build(b, ty, parts).composite(b);
            return Some(cast(b, vector, whole.ty));
        }
        let ty = match whole.length / self.count() {
            1 => whole.scalar,
            length => Type::vector(b, &[length.into()], whole.scalar).ok()?,
        };
        let parts: Values = parts.iter().map(|&part| cast(b, part, ty)).collect();
        Some(CompositeConstruct::build(b, whole.ty, &parts).composite(b))
    }
}

fn times(b: &mut Builder<'_>, index: Value, factor: u32) -> Value {
    if factor == 1 {
        return index;
    }
    let factor = Constant::int(b, index.ty(b), factor.into());
    IMul::build(b, index, factor).result(b)
}

fn cast(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    if value.ty(b) == ty { value } else { Bitcast::build(b, ty, value).result(b) }
}
