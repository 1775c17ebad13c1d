//! What a conversion pattern makes its changes through.

use std::ops::{Deref, DerefMut};

use super::casts::{Casts, Direction, point_after};
use super::{Converted, Outcome, TypeConverter};
use crate::builtin::UnrealizedConversionCast as Cast;
use crate::ir::{Builder, InsertPoint, Ir, Op, Value, Values};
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
    Parts(Vec<Values>),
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
            (Some(op), Some(Replacement::Parts(parts))) => self.replace_with_parts(op, &parts),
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

    /// The one type that `value` gets.
    pub fn converted_type(&self, value: Value) -> Outcome<Type> {
        self.types.convert_one(self, value.ty(self))
    }

    /// The one value that stands for `value` in converted code.
    pub fn converted(&mut self, value: Value) -> Outcome<Value> {
        let ty = self.converted_type(value)?;
        Ok(self.converted_to(value, ty))
    }

    /// All that stands for `value` in converted code: none, one or several values.
    pub fn converted_parts(&mut self, value: Value) -> Outcome<Values> {
        self.converted_all(&[value])
    }

    /// All that stands for the op's operands in converted code, in one list.
    pub fn converted_operands(&mut self, op: impl Into<Op>) -> Outcome<Values> {
        let operands = op.into().operands(self).to_vec();
        self.converted_all(&operands)
    }

    /// All that stands for `values` in converted code, in one list.
    pub fn converted_all(&mut self, values: &[Value]) -> Outcome<Values> {
        let mut all = Values::new();
        for &value in values {
            match self.types.convert(self, value.ty(self)) {
                Converted::To(ty) => all.push(self.converted_to(value, ty)),
                Converted::Several(types) => match self.casts.origin(self, value, &types) {
                    Some(parts) => all.extend(parts),
                    None => all.extend(self.target_cast(value, &types).results(self)),
                },
                Converted::Nothing => {}
                Converted::Refused(reason) => return Err(reason),
            }
        }
        Ok(all)
    }

    /// What stands for `value` with the type `ty`, whatever the type converter says.
    pub fn converted_to(&mut self, value: Value, ty: Type) -> Value {
        match self.casts.origin(self, value, &[ty]).and_then(|origin| origin.get(0)) {
            Some(origin) => origin,
            None if value.ty(self) == ty => value,
            None => self.target_cast(value, &[ty]).result(self, 0),
        }
    }

    /// A cast of `value` to `types`, which all its users share if they can.
    fn target_cast(&mut self, value: Value, types: &[Type]) -> Op {
        if let Some(shared) = self.casts.shared_cast(self, value, types) {
            return shared;
        }
        let Some(at) = point_after(self, value) else {
            return self.cast(self.point, &[value], types, Direction::Target);
        };
        let cast = self.cast(at, &[value], types, Direction::Target);
        self.casts.shared.insert(value, cast);
        cast
    }

    /// Replaces the results of `op` with `values`, of any types, and erases it. There is either one
    /// value for each result, or as many for each as its type becomes.
    ///
    /// # Panics
    ///
    /// If there are too many values or too few.
    #[track_caller]
    pub fn replace(&mut self, op: impl Into<Op>, values: &[Value]) {
        self.replace_results(op.into(), values);
    }

    #[track_caller]
    fn replace_results(&mut self, op: Op, mut values: &[Value]) {
        if self.matched == Some(op) {
            self.replacement = Some(Replacement::Values(values.into()));
            return;
        }
        let is_one_each = self.is_one_each(op, values);
        for old in op.results(self).to_vec() {
            let count = if is_one_each { 1 } else { self.types.part_count(self, old.ty(self)) };
            let parts = values.split_off(..count).expect("each result gets its values");
            self.replace_result(op, old, parts);
        }
        assert!(values.is_empty(), "each value replaces a result");
        self.erase(op);
    }

    /// Whether `values` has one value for each result. Counting is not enough where one result
    /// becomes nothing and another several.
    fn is_one_each(&self, op: Op, values: &[Value]) -> bool {
        let are_parts = || {
            let parts = self.types.convert_all(self, op.results(self).types());
            parts.is_ok_and(|parts| values.iter().map(|value| value.ty(self)).eq(parts))
        };
        op.results(self).len() == values.len() && (values.len() == 1 || !are_parts())
    }

    /// Replaces each result of `op` with a list of values, of any length and types, and erases it.
    ///
    /// # Panics
    ///
    /// Unless there is one list for each result.
    #[track_caller]
    pub fn replace_with_parts(&mut self, op: impl Into<Op>, parts: &[impl AsRef<[Value]>]) {
        let op = op.into();
        assert_eq!(op.results(self).len(), parts.len(), "each result gets a list of values");
        let lists = parts.iter().map(AsRef::as_ref);
        if self.matched == Some(op) {
            self.replacement = Some(Replacement::Parts(lists.map(Values::from).collect()));
            return;
        }
        for (old, parts) in op.results(self).to_vec().into_iter().zip(lists) {
            self.replace_result(op, old, parts);
        }
        self.erase(op);
    }

    /// Gives the uses of `old`, a result of `op`, to `parts` or to a cast of them.
    fn replace_result(&mut self, op: Op, old: Value, parts: &[Value]) {
        let at = match *parts {
            [new] if new.ty(self) == old.ty(self) => return self.replace_uses(old, new),
            [new] => point_after(self, new),
            _ => None,
        };
        if old.is_used(self) {
            let at = at.unwrap_or(InsertPoint::Before(op));
            let cast = self.cast(at, parts, &[old.ty(self)], Direction::Source);
            let stand_in = cast.result(self, 0);
            self.replace_uses(old, stand_in);
        }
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
        let cast = self.cast(at, &[], &[value.ty(self)], Direction::Source);
        let stand_in = cast.result(self, 0);
        self.replace_uses(value, stand_in);
        Some(cast)
    }

    fn cast(&mut self, at: InsertPoint, inputs: &[Value], types: &[Type], way: Direction) -> Op {
        let cast = *Cast::build(&mut self.builder.at(at), types, inputs);
        // The ops that the pattern goes on to make may use the cast.
        if self.point == at && matches!(at, InsertPoint::Start(_) | InsertPoint::After(_)) {
            self.point = InsertPoint::After(cast);
        }
        self.casts.add(cast, way);
        cast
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
