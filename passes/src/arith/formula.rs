//! Writing a formula whose values all have one shape.

use std::cmp::Ordering;

use tessir_dialect::arith::{self, FloatPredicate, IntPredicate};
use tessir_engine::{Builder, Op, OpDef, OpKind, Type, Value};

/// Makes ops on scalars, vectors or tensors. Of a type that it is given, only the elements count.
pub struct Formula<'a> {
    pub b: Builder<'a>,
    /// The type of the result.
    pub ty: Type,
}

impl Formula<'_> {
    pub fn operands(&self, op: Op) -> [Value; 2] {
        [0, 1].map(|position| op.operand(&self.b, position))
    }

    /// An integer constant, unless it would be a tensor of a dynamic shape.
    pub fn constant(&mut self, ty: Type, number: i64) -> Option<Value> {
        let b = &mut self.b;
        let element = ty.element_or_self(b);
        let ty = self.ty.with_element(b, element);
        let is_dynamic = ty.is_tensor(b) && ty.element_count(b).is_none();
        (!is_dynamic).then(|| arith::Constant::int(b, ty, number))
    }

    pub fn constants<const N: usize>(&mut self, ty: Type, numbers: [i64; N]) -> Option<[Value; N]> {
        let values: Option<Vec<_>> = numbers.into_iter().map(|it| self.constant(ty, it)).collect();
        values?.try_into().ok()
    }

    pub fn binary(&mut self, def: &'static OpDef, lhs: Value, rhs: Value) -> Value {
        let ty = lhs.ty(&self.b);
        self.b.create_plain(def, &[lhs, rhs], Some(ty)).result(&self.b, 0)
    }

    pub fn with_constant(&mut self, def: &'static OpDef, lhs: Value, rhs: i64) -> Option<Value> {
        let rhs = self.constant(lhs.ty(&self.b), rhs)?;
        Some(self.binary(def, lhs, rhs))
    }

    pub fn cast(&mut self, def: &'static OpDef, value: Value, element: Type) -> Value {
        let ty = self.ty.with_element(&self.b, element);
        self.b.create_plain(def, &[value], Some(ty)).result(&self.b, 0)
    }

    /// Converts floats with the fast-math flags of `model`, unless the types only have one width.
    pub fn resize(&mut self, value: Value, element: Type, model: Op) -> Option<Value> {
        let from = value.ty(&self.b).element_or_self(&self.b);
        let def = match from.width(&self.b).cmp(&element.width(&self.b)) {
            Ordering::Less => arith::ExtF::def(),
            Ordering::Greater => arith::TruncF::def(),
            Ordering::Equal => return (from == element).then_some(value),
        };
        let result = self.cast(def, value, element);
        Some(self.with_attr_of(model, "fastmath", result))
    }

    /// Gives the op that defines `value` an attribute that `model` has.
    pub fn with_attr_of(&mut self, model: Op, name: &str, value: Value) -> Value {
        if let Some((op, attr)) = value.defining_op(&self.b).zip(model.attr(&self.b, name)) {
            self.b.set_attr(op, name, attr);
        }
        value
    }

    pub fn compare(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        arith::CmpI::build(&mut self.b, lhs, rhs, predicate).result(&self.b)
    }

    pub fn compare_floats(&mut self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> Value {
        arith::CmpF::build(&mut self.b, lhs, rhs, predicate).result(&self.b)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        arith::Select::build(&mut self.b, condition, yes, no).result(&self.b)
    }
}
