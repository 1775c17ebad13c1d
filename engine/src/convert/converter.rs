//! What a conversion pattern makes its changes through.

use std::ops::{Deref, DerefMut};

use super::casts::{Casts, Direction};
use super::{Outcome, TypeConverter};
use crate::builtin::UnrealizedConversionCast as Cast;
use crate::ir::{Builder, Definition, InsertPoint, Ir, Op, Value, Values};
use crate::ops::Flags;
use crate::types::Type;

/// A [`Builder`] just before the matched op, to which it dereferences, that knows what values and
/// types become. Its own `replace` and `erase` allow for a change of type, and for the matched op
/// they take effect when the pattern returns.
pub struct Converter<'a, S = ()> {
    /// The conversion's [`state`](super::Conversion::state).
    pub state: &'a mut S,
    builder: Builder<'a>,
    types: &'a TypeConverter,
    casts: &'a mut Casts,
    /// The op that the pattern is for. It stays until the driver has accepted the new ops.
    matched: Option<Op>,
    replacement: Option<Replacement>,
}

/// What a pattern wants done with its op.
enum Replacement {
    Values(Values),
    Nothing,
}

impl<'a, S> Converter<'a, S> {
    pub(super) fn new(
        ir: &'a mut Ir,
        op: Op,
        types: &'a TypeConverter,
        casts: &'a mut Casts,
        state: &'a mut S,
    ) -> Self {
        let builder = Builder::before(ir, op);
        Self { state, builder, types, casts, matched: Some(op), replacement: None }
    }

    /// Replaces or erases the matched op, if the pattern asked for that.
    pub(super) fn commit(&mut self) {
        match (self.matched.take(), self.replacement.take()) {
            (Some(op), Some(Replacement::Values(values))) => self.replace(op, &values),
            (Some(op), Some(Replacement::Nothing)) => self.erase(op),
            _ => {}
        }
    }

    /// Whether `op` is one of the casts that this conversion has made.
    pub(super) fn is_own_cast(&self, op: Op) -> bool {
        self.casts.contains(op)
    }

    /// The conversion's type converter.
    pub fn types(&self) -> &'a TypeConverter {
        self.types
    }

    /// The type that `value` gets.
    pub fn converted_type(&self, value: Value) -> Outcome<Type> {
        self.types.convert_one(self, value.ty(self))
    }

    /// What stands for `value` in converted code.
    pub fn converted(&mut self, value: Value) -> Outcome<Value> {
        let ty = self.converted_type(value)?;
        Ok(self.converted_to(value, ty))
    }

    /// What stands for the op's operands in converted code, without those that become nothing.
    pub fn converted_operands(&mut self, op: impl Into<Op>) -> Outcome<Values> {
        let operands = op.into().operands(self).to_vec();
        self.converted_all(&operands)
    }

    /// What stands for `values` in converted code, without those that become nothing.
    pub fn converted_all(&mut self, values: &[Value]) -> Outcome<Values> {
        let mut converted = Values::new();
        for &value in values {
            if !self.types.drops(self, value.ty(self)) {
                converted.push(self.converted(value)?);
            }
        }
        Ok(converted)
    }

    /// What stands for `value` with the type `ty`, whatever the type converter says.
    pub fn converted_to(&mut self, value: Value, ty: Type) -> Value {
        let is_usable = |&cast: &Value| self.contains(cast) && cast.ty(self) == ty;
        let shared = || self.casts.shared.get(value).copied().filter(is_usable);
        if let Some(known) = self.casts.origin(self, value, ty).or_else(shared) {
            return known;
        }
        match self.point_after(value) {
            Some(at) => {
                let cast = self.cast(at, &[value], ty, Direction::Target);
                self.casts.shared.insert(value, cast);
                cast
            }
            None => self.cast(self.point, &[value], ty, Direction::Target),
        }
    }

    /// Replaces the results of `op` with `values`, of any types, and erases it. Results whose types
    /// become nothing can all be left out.
    ///
    /// # Panics
    ///
    /// If there are too many values or too few.
    #[track_caller]
    pub fn replace(&mut self, op: impl Into<Op>, values: &[Value]) {
        self.replace_results(op.into(), values);
    }

    #[track_caller]
    fn replace_results(&mut self, op: Op, values: &[Value]) {
        if self.matched == Some(op) {
            self.replacement = Some(Replacement::Values(values.into()));
            return;
        }
        let results = op.results(self).to_vec();
        let (is_complete, mut values) = (results.len() == values.len(), values.iter());
        for old in results {
            let ty = old.ty(self);
            if !is_complete && self.types.drops(self, ty) {
                continue;
            }
            let mut new = *values.next().expect("each result gets a value");
            if new.ty(self) != ty && old.is_used(self) {
                let at = self.point_after(new).unwrap_or(InsertPoint::Before(op));
                new = self.cast(at, &[new], ty, Direction::Source);
            }
            self.replace_uses(old, new);
        }
        assert!(values.next().is_none(), "each value replaces a result");
        self.erase(op);
    }

    /// Replaces the results of `op` with those of `new`, and erases it.
    #[track_caller]
    pub fn replace_with(&mut self, op: impl Into<Op>, new: impl Into<Op>) {
        self.replace(op, &new.into().results(self).to_vec());
    }

    /// Erases `op`. Until they are converted too, its users get values that are cast from nothing.
    pub fn erase(&mut self, op: impl Into<Op>) {
        let op = op.into();
        if self.matched == Some(op) {
            self.replacement = Some(Replacement::Nothing);
            return;
        }
        for result in op.results(self).to_vec() {
            self.hand_over_uses(result, InsertPoint::Before(op));
        }
        self.builder.erase(op);
    }

    /// Gives the uses of `value`, if it has any, to a new cast at `at` that has no input.
    pub(super) fn hand_over_uses(&mut self, value: Value, at: InsertPoint) -> Option<Op> {
        if !value.is_used(self) {
            return None;
        }
        let stand_in = self.cast(at, &[], value.ty(self), Direction::Source);
        self.replace_uses(value, stand_in);
        stand_in.defining_op(self)
    }

    /// The first place where `value` can be used, unless a terminator defines it.
    fn point_after(&self, value: Value) -> Option<InsertPoint> {
        match value.definition(self) {
            Definition::Argument(block, _) => Some(InsertPoint::Start(block)),
            Definition::Result(op, _) => {
                (!op.has(self, Flags::TERMINATOR)).then_some(InsertPoint::After(op))
            }
        }
    }

    fn cast(&mut self, at: InsertPoint, inputs: &[Value], ty: Type, way: Direction) -> Value {
        let cast = *Cast::build(&mut self.builder.at(at), &[ty], inputs);
        // The ops that the pattern goes on to make may use the cast.
        if self.point == at && matches!(at, InsertPoint::Start(_) | InsertPoint::After(_)) {
            self.point = InsertPoint::After(cast);
        }
        self.casts.add(cast, way);
        cast.result(self, 0)
    }
}

impl<'a, S> Deref for Converter<'a, S> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl<S> DerefMut for Converter<'_, S> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}
