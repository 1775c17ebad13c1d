//! The elements of converted vectors.

use tessir_dialect::Mixed;
use tessir_dialect::spirv::*;
use tessir_dialect::vector::POISON_INDEX;
use tessir_engine::convert::Outcome;
use tessir_engine::{Builder, Type, Value, Values};

use crate::lower::{Emit, Lowerer};

/// Each takes converted values and types. A scalar is a vector of one lane.
pub(in crate::lower) trait Lanes {
    /// How many lanes `ty` has.
    fn lane_count(&self, ty: Type) -> i64;

    /// One lane of `vector`.
    fn lane(&mut self, vector: Value, at: i64) -> Value;

    /// Each lane of `vector`.
    fn lanes(&mut self, vector: Value) -> Values;

    /// `vector`, with `value` in one lane.
    fn with_lane(&mut self, vector: Value, at: i64, value: Value) -> Value;

    /// The vector of type `ty` that has `lanes`.
    fn assemble(&mut self, ty: Type, lanes: &[Value]) -> Value;

    /// The vector of type `ty` in which each lane is `pick` of it, among those of both `sources`.
    fn shuffle(&mut self, ty: Type, sources: [Value; 2], pick: impl Fn(i64) -> i64) -> Value;
}

impl Lanes for Builder<'_> {
    fn lane_count(&self, ty: Type) -> i64 {
        types::as_vector(ty, self).map_or(1, |(count, _)| count.into())
    }

    fn lane(&mut self, vector: Value, at: i64) -> Value {
        CompositeExtract::try_build(self, vector, &[at as i32])
            .map_or(vector, |it| it.component(self))
    }

    fn lanes(&mut self, vector: Value) -> Values {
        (0..self.lane_count(vector.ty(self))).map(|at| self.lane(vector, at)).collect()
    }

    fn with_lane(&mut self, vector: Value, at: i64, value: Value) -> Value {
        let (ty, indices) = (vector.ty(self), i32_list(self, [at as i32]));
        match ty.is_vector(self) {
            true => CompositeInsert::build(self, ty, value, vector, indices).updated(self),
            false => value,
        }
    }

    fn assemble(&mut self, ty: Type, lanes: &[Value]) -> Value {
        if let [only] = *lanes { only } else { self.emit::<CompositeConstruct>(ty, lanes) }
    }

    fn shuffle(&mut self, ty: Type, [a, b]: [Value; 2], pick: impl Fn(i64) -> i64) -> Value {
        let picks = (0..self.lane_count(ty)).map(pick);
        if [ty, a.ty(self), b.ty(self)].iter().all(|it| it.is_vector(self)) {
            let components = i32_list(self, picks.map(|at| at as i32));
            return VectorShuffle::build(self, ty, a, b, components).shuffled(self);
        }
        // Any lane will do for poison.
        let first = self.lane_count(a.ty(self));
        let lane =
            |at: i64| if at < first { self.lane(a, at.max(0)) } else { self.lane(b, at - first) };
        let lanes: Values = picks.map(lane).collect();
        self.assemble(ty, &lanes)
    }
}

/// The part of a converted vector that a position stands for.
pub(super) enum Lane {
    /// The whole vector, or the scalar that it has become.
    All,
    /// None, so the result is poison.
    Poison,
    /// The lane with this index.
    Static(i64),
    /// The lane with this converted index.
    Dynamic(Value),
}

impl Lane {
    /// The part of the converted `vector` at `position`, whose values are not converted.
    pub(super) fn at(rw: &mut Lowerer<'_>, vector: Value, position: &[Mixed]) -> Outcome<Self> {
        let count = rw.lane_count(vector.ty(rw));
        let known = |at| if at == POISON_INDEX { Self::Poison } else { Self::Static(at) };
        let index = match *position {
            [Mixed::Static(at)] if count > 1 => return Ok(known(at)),
            [Mixed::Dynamic(index)] if count > 1 => index,
            _ => return Ok(Self::All),
        };
        let at = rw.converted(index)?;
        let constant = index.constant(rw).or(at.constant(rw)).and_then(|it| it.as_i64(rw));
        if let Some(at) = constant.filter(|at| (POISON_INDEX..count).contains(at)) {
            return Ok(known(at));
        }
        // The poison index must not be undefined behaviour, as one out of bounds is in SPIR-V.
        if count.count_ones() == 1 {
            let mask = rw.int_like(at, count - 1);
            return Ok(Self::Dynamic(rw.binary::<BitwiseAnd>(at, mask)));
        }
        let poison = rw.int_like(at, POISON_INDEX);
        let (is_poison, zero) = (rw.compare::<IEqual>(at, poison), rw.int_like(at, 0));
        Ok(Self::Dynamic(rw.select(is_poison, zero, at)))
    }
}

/// Whether the elements of the unconverted `value` are held in a type of another width, or are
/// booleans, which have no bits in SPIR-V.
pub(super) fn is_emulated(rw: &Lowerer<'_>, value: Value) -> Outcome<bool> {
    let [own, held] = [value.ty(rw), rw.converted_type(value)?].map(|it| it.element_or_self(rw));
    Ok(own == Type::I1 || own != Type::INDEX && own.width(rw) != held.width(rw))
}
