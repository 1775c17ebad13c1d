//! Short ways to make SPIR-V ops that have one result and no attributes.

use tessir_dialect::spirv;
use tessir_engine::number::Float;
use tessir_engine::{Attr, Builder, Folded, Folder, OpKind, Type, Value};

/// Each makes an op of the kind `T`, and returns its result.
pub trait Emit {
    /// An op whose result has type `ty`.
    fn emit<T: OpKind>(&mut self, ty: Type, operands: &[Value]) -> Value;

    /// Like [`emit`](Self::emit), but the result can be an operand or a constant instead.
    fn folded<T: OpKind>(&mut self, ty: Type, operands: &[Value]) -> Value;

    /// An op whose result has the type of `x`.
    fn unary<T: OpKind>(&mut self, x: Value) -> Value;

    /// An op whose result has the type of `lhs`.
    fn binary<T: OpKind>(&mut self, lhs: Value, rhs: Value) -> Value;

    /// Like [`binary`](Self::binary), but the result can be an operand or a constant instead.
    fn binary_folded<T: OpKind>(&mut self, lhs: Value, rhs: Value) -> Value;

    /// An op whose result has a boolean for each element of `x`.
    fn test<T: OpKind>(&mut self, x: Value) -> Value;

    /// An op whose result has a boolean for each element of `lhs`.
    fn compare<T: OpKind>(&mut self, lhs: Value, rhs: Value) -> Value;

    /// A `spirv.Select`.
    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value;

    /// An integer or boolean constant, or a vector that is full of it.
    fn int(&mut self, ty: Type, value: i64) -> Value;

    /// Like [`int`](Self::int), with the type of `like`.
    fn int_like(&mut self, like: Value, value: i64) -> Value;

    /// A float constant, or a vector that is full of it.
    ///
    /// # Panics
    ///
    /// If `ty` is not made of floats.
    fn float(&mut self, ty: Type, value: f64) -> Value;

    /// Like [`float`](Self::float), with the type of `like`.
    fn float_like(&mut self, like: Value, value: f64) -> Value;
}

impl Emit for Builder<'_> {
    fn emit<T: OpKind>(&mut self, ty: Type, operands: &[Value]) -> Value {
        emit(self, T::def(), ty, operands)
    }

    fn folded<T: OpKind>(&mut self, ty: Type, operands: &[Value]) -> Value {
        let result = self.emit::<T>(ty, operands);
        fold(self, result)
    }

    fn unary<T: OpKind>(&mut self, x: Value) -> Value {
        self.emit::<T>(x.ty(self), &[x])
    }

    fn binary<T: OpKind>(&mut self, lhs: Value, rhs: Value) -> Value {
        self.emit::<T>(lhs.ty(self), &[lhs, rhs])
    }

    fn binary_folded<T: OpKind>(&mut self, lhs: Value, rhs: Value) -> Value {
        self.folded::<T>(lhs.ty(self), &[lhs, rhs])
    }

    fn test<T: OpKind>(&mut self, x: Value) -> Value {
        self.emit::<T>(x.ty(self).with_element(self, Type::I1), &[x])
    }

    fn compare<T: OpKind>(&mut self, lhs: Value, rhs: Value) -> Value {
        self.emit::<T>(lhs.ty(self).with_element(self, Type::I1), &[lhs, rhs])
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.emit::<spirv::Select>(yes.ty(self), &[condition, yes, no])
    }

    fn int(&mut self, ty: Type, value: i64) -> Value {
        spirv::Constant::int(self, ty, value)
    }

    fn int_like(&mut self, like: Value, value: i64) -> Value {
        self.int(like.ty(self), value)
    }

    fn float(&mut self, ty: Type, value: f64) -> Value {
        let kind = ty.element_or_self(self).as_float(self).expect("the type is made of floats");
        let scalar = Attr::float(self, Float::from_f64(kind, value));
        let value = if ty.is_vector(self) { Attr::splat(self, ty, scalar) } else { scalar };
        spirv::Constant::build(self, ty, value).constant(self)
    }

    fn float_like(&mut self, like: Value, value: f64) -> Value {
        self.float(like.ty(self), value)
    }
}

pub(super) fn emit(
    b: &mut Builder<'_>,
    def: &'static tessir_engine::OpDef,
    ty: Type,
    operands: &[Value],
) -> Value {
    let mut state = b.state(def);
    state.operands.extend_from_slice(operands);
    state.result_types.push(ty);
    b.create(&state).result(b, 0)
}

/// Replaces the op that has just made `result` with what it folds to, if it does.
fn fold(b: &mut Builder<'_>, result: Value) -> Value {
    let (op, ty) = (result.defining_op(b).expect("it is a result"), result.ty(b));
    if op.has(b, tessir_engine::Flags::COMMUTATIVE) {
        let (lhs, rhs) = (op.operand(b, 0), op.operand(b, 1));
        if lhs.constant(b).is_some() && rhs.constant(b).is_none() {
            b.set_operands(op, &[rhs, lhs]);
        }
    }
    let folded = match Folder::new(b).fold(op) {
        Some(Folded::Value(value)) => Some(value),
        Some(Folded::Constant(value)) => spirv::Constant::try_build(b, value, ty),
        _ => None,
    };
    folded.inspect(|_| b.erase(op)).unwrap_or(result)
}
