//! Reductions whose terms can be combined in any order.

use tessir_dialect::arith;
use tessir_dialect::linalg::StructuredOp;
use tessir_dialect::memref::AtomicKind;
use tessir_engine::{Attr, Builder, Ir, OpKind, Type, Value};

use crate::route::dependence::Dependences;

/// A body yields `init ∘ term` for an init, with an `∘` that is associative but for rounding.
#[derive(Clone, Copy)]
pub struct Combiner {
    pub kind: AtomicKind,
    pub term: Value,
    /// What the terms are combined in. A sum of narrow numbers is kept in 32 bits until the end.
    pub ty: Type,
    identity: Attr,
}

impl Combiner {
    /// That of each init, if all have one.
    pub fn all_of(op: StructuredOp, ir: &Ir, dependences: &Dependences) -> Option<Vec<Self>> {
        let combiner = |(position, yielded): (usize, Value)| {
            let (init, last) = (op.body(ir).argument(ir, position), yielded.defining_op(ir)?);
            let kind = AtomicKind::of_op(last, ir)?;
            let term = match [last.operand(ir, 0), last.operand(ir, 1)] {
                [own, term] | [term, own] if own == init => term,
                _ => return None,
            };
            let own = term.ty(ir);
            let ty = match kind {
                AtomicKind::AddF if own.is_float(ir) && own.width(ir)? < 32 => Type::F32,
                AtomicKind::AddI if own.is_integer(ir) && own.width(ir)? < 32 => Type::I32,
                _ if own.is_vector(ir) => return None,
                _ => own,
            };
            let identity = kind.identity(ir, ty)?;
            (!dependences.get(term).is_carried).then_some(Self { kind, term, ty, identity })
        };
        op.inits(ir).positions().zip(op.yielded(ir)).map(combiner).collect()
    }

    pub fn identity(&self, b: &mut Builder<'_>) -> Value {
        arith::Constant::build(b, self.identity).result(b)
    }

    /// A term, or a factor of one, in the type of the combination.
    pub fn widen(&self, b: &mut Builder<'_>, value: Value) -> Value {
        match self.kind {
            AtomicKind::AddF => cast::<arith::ExtF>(b, value, self.ty),
            _ => cast::<arith::ExtSI>(b, value, self.ty),
        }
    }

    /// The result of the reduction, from the element of its init and the combination of all terms.
    pub fn finish(&self, b: &mut Builder<'_>, init: Value, terms: Value) -> Value {
        let (ty, wide) = (init.ty(b), self.widen(b, init));
        let all = self.kind.combine(b, wide, terms);
        match self.kind {
            AtomicKind::AddF => cast::<arith::TruncF>(b, all, ty),
            _ => cast::<arith::TruncI>(b, all, ty),
        }
    }
}

fn cast<T: OpKind>(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    if value.ty(b) == ty {
        value
    } else {
        b.create_plain(T::def(), &[value], Some(ty)).result(b, 0)
    }
}
