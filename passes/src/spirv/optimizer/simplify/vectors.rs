//! Vectors, lane by lane.
//!
//! A construct, an insert and a shuffle all only move scalars. Each lane of such an op is traced to where
//! it is from, and the op becomes the one instruction that takes the lanes from there.

use tessir_dialect::spirv::opcode::*;
use tessir_dialect::spirv::types::as_vector;
use tessir_dialect::spirv::{self, i32s};
use tessir_engine::{Attr, Op, OpKind, OpView, Type, Value, Values};

use super::evaluate::Elements;
use super::{Simplifier, is_elementwise};

/// How many ops a lane is traced through.
const MOST_STEPS: usize = 24;

/// Where a lane of a vector is from.
#[derive(Clone, Copy, PartialEq)]
enum Lane {
    Undefined,
    Constant(Attr),
    Scalar(Value),
    /// A lane of a vector that is computed, and the extract that it has come through, if any.
    Of {
        vector: Value,
        index: i32,
        extracted: Option<Value>,
    },
}

impl Lane {
    fn is_at(self, whole: Value, position: usize) -> bool {
        match self {
            Self::Of { vector, index, .. } => vector == whole && index as usize == position,
            _ => self == Self::Undefined,
        }
    }

    fn vector(self) -> Option<Value> {
        if let Self::Of { vector, .. } = self { Some(vector) } else { None }
    }
}

/// Tracing.
impl Simplifier<'_> {
    /// The number of lanes of `value`, which is 1 for a scalar.
    fn length(&self, value: Value) -> i32 {
        as_vector(value.ty(self), self).map_or(1, |it| it.0 as i32)
    }

    fn lane(&self, mut vector: Value, mut index: i32) -> Lane {
        for _ in 0..MOST_STEPS {
            let part = match self.source(vector) {
                Some((CompositeConstruct, op)) => self.constituent(op, index),
                Some((CompositeInsert, op)) => {
                    let op = spirv::CompositeInsert::wrap(op);
                    let is_inserted = i32s(self, op.indices(self)).eq([index]);
                    Some((if is_inserted { op.object(self) } else { op.composite(self) }, index))
                }
                Some((VectorShuffle, op)) => {
                    let op = spirv::VectorShuffle::wrap(op);
                    let (first, second) = (op.vector1(self), op.vector2(self));
                    match i32s(self, op.components(self)).nth(index as usize) {
                        Some(it) if it >= self.length(first) => {
                            Some((second, it - self.length(first)))
                        }
                        Some(it @ 0..) => Some((first, it)),
                        _ => return Lane::Undefined,
                    }
                }
                _ => None,
            };
            let Some(part) = part else { break };
            (vector, index) = part;
            if !vector.ty(self).is_vector(self) {
                return self.scalar_lane(vector);
            }
        }
        match vector.constant(self).and_then(|it| it.as_dense(self)) {
            Some(dense) => Lane::Constant(dense.get(index as usize)),
            None if self.is_undefined(vector) => Lane::Undefined,
            None => Lane::Of { vector, index, extracted: None },
        }
    }

    /// The operand of the construct `op` that has the lane at `index`, and where it has it.
    fn constituent(&self, op: Op, mut index: i32) -> Option<(Value, i32)> {
        for part in op.operands(self) {
            if index < self.length(part) {
                return Some((part, index));
            }
            index -= self.length(part);
        }
        None
    }

    fn scalar_lane(&self, scalar: Value) -> Lane {
        if let Some((CompositeExtract, op)) = self.source(scalar)
            && let op = spirv::CompositeExtract::wrap(op)
            && op.composite(self).ty(self).is_vector(self)
            && let Some(index) = i32s(self, op.indices(self)).next()
        {
            return Lane::Of { vector: op.composite(self), index, extracted: Some(scalar) };
        }
        match scalar.constant(self) {
            Some(constant) => Lane::Constant(constant),
            None if self.is_undefined(scalar) => Lane::Undefined,
            None => Lane::Scalar(scalar),
        }
    }

    /// The scalar that `vector` is made of, if it is constructed from just one.
    pub(super) fn repeated(&self, vector: Value) -> Option<Value> {
        let (_, op) = self.source(vector).filter(|it| it.0 == CompositeConstruct)?;
        let first = op.operands(self).next().filter(|it| !it.ty(self).is_vector(self))?;
        (vector.ty(self).is_vector(self) && op.operands(self).all(|it| it == first))
            .then_some(first)
    }

    /// The value of `lane`, if that takes no instruction.
    fn scalar(&mut self, lane: Lane, ty: Type) -> Option<Value> {
        match lane {
            Lane::Undefined => Some(self.undefined(ty)),
            Lane::Constant(value) => Some(self.constant(ty, value)),
            Lane::Scalar(value) => Some(value),
            Lane::Of { extracted, .. } => extracted,
        }
    }
}

/// Rules.
impl Simplifier<'_> {
    /// The lane at `index` of `vector`, if there is a better way to it than an extract from `vector`.
    pub(super) fn extract_lane(&mut self, vector: Value, index: i32) -> Option<Value> {
        let (lane, ty) = (self.lane(vector, index), self.ty());
        match lane {
            Lane::Of { vector: origin, extracted: None, .. } if origin == vector => {
                self.scalarize(vector, index)
            }
            Lane::Of { vector, index, extracted: None } => {
                Some(self.emit_indexed::<spirv::CompositeExtract>(ty, &[vector], &[index]))
            }
            _ => self.scalar(lane, ty),
        }
    }

    /// `(u + v).x = u.x + v.x`, if no other lane is wanted and at most one operand needs an extract.
    fn scalarize(&mut self, vector: Value, index: i32) -> Option<Value> {
        let (opcode, op) = self.source(vector).filter(|_| self.has_one_user(vector))?;
        if !is_elementwise(opcode) && opcode != VectorTimesScalar
            || op.dictionary(self) != self.op.dictionary(self)
            || op.block(self) != self.op.block(self)
        {
            return None;
        }
        let is_vector = |it: Value| it.ty(self).is_vector(self);
        let needs_extract = |&it: &Value| {
            is_vector(it) && matches!(self.lane(it, index), Lane::Of { extracted: None, .. })
        };
        if op.operands(self).filter(needs_extract).count() > 1 {
            return None;
        }
        let mut operands = op.operands(self).to_vec();
        for operand in &mut operands {
            if let Some((_, element)) = as_vector(operand.ty(self), self) {
                *operand =
                    self.emit_indexed::<spirv::CompositeExtract>(element, &[*operand], &[index]);
            }
        }
        let def = if opcode == VectorTimesScalar { spirv::FMul::def() } else { op.def(self) };
        Some(self.emit_kind(def, self.ty(), &operands))
    }

    /// `f((a, a, a), (b, b, b)) = (c, c, c)`, where `c = f(a, b)`.
    pub(super) fn of_splats(&mut self, op: Op, opcode: u32) -> Option<Value> {
        if !is_elementwise(opcode) && opcode != VectorTimesScalar {
            return None;
        }
        let is_splat = |it: Value| {
            !it.ty(self).is_vector(self)
                || self.splat_constant(it).is_some()
                || self.repeated(it).is_some()
        };
        let goes_away = |it: Value| self.repeated(it).is_some() && self.has_one_user(it);
        if !op.operands(self).all(is_splat) || !op.operands(self).any(goes_away) {
            return None;
        }
        let mut operands = op.operands(self).to_vec();
        for operand in &mut operands {
            if let Some((_, element)) = as_vector(operand.ty(self), self) {
                *operand = self.scalar(self.lane(*operand, 0), element)?;
            }
        }
        let (ty, (length, element)) = (self.ty(), as_vector(self.ty(), self)?);
        let def = if opcode == VectorTimesScalar { spirv::FMul::def() } else { op.def(self) };
        let scalar = self.emit_kind(def, element, &operands);
        Some(
            self.emit::<spirv::CompositeConstruct>(ty, &Values::from_elem(scalar, length as usize)),
        )
    }

    /// An index that is a constant needs no dynamic instruction.
    pub(super) fn dynamic_lane(&mut self, op: Op) -> Option<Value> {
        let (operands, ty) = (op.operands(self).to_vec(), self.ty());
        let index = self.int(*operands.last()?)?.to_u64()?;
        let index = [i32::try_from(index).ok().filter(|&it| it < self.length(operands[0]))?];
        Some(match operands[..] {
            [vector, scalar, _] => {
                self.emit_indexed::<spirv::CompositeInsert>(ty, &[scalar, vector], &index)
            }
            _ => self.emit_indexed::<spirv::CompositeExtract>(ty, &operands[..1], &index),
        })
    }

    /// The best way to make the vector that the construct, insert or shuffle `op` makes.
    pub(super) fn vector(&mut self, op: Op) -> Option<Value> {
        let result = op.result(self, 0);
        let lanes: Elements<Lane> =
            (0..self.length(result)).map(|it| self.lane(result, it)).collect();
        let better = (self.as_existing(&lanes))
            .or_else(|| self.as_construct(&lanes, false))
            .or_else(|| self.as_shuffle(&lanes))
            .or_else(|| self.as_insert(&lanes))
            .or_else(|| self.as_construct(&lanes, true));
        better.filter(|&it| it != result)
    }

    /// A constant, or a vector whose lanes these are.
    fn as_existing(&mut self, lanes: &[Lane]) -> Option<Value> {
        let ty = self.ty();
        if let Some(whole) = lanes.iter().find_map(|it| it.vector()) {
            return (whole.ty(self) == ty && is_run(lanes, whole)).then_some(whole);
        }
        if lanes.iter().all(|&it| it == Lane::Undefined) {
            return Some(self.undefined(ty));
        }
        let has_scalar = lanes.iter().any(|it| matches!(it, Lane::Scalar(_)));
        if has_scalar { None } else { self.constant_lanes(lanes) }
    }

    /// The constant that has the constants of `lanes` in their places, and is zero elsewhere.
    fn constant_lanes(&mut self, lanes: &[Lane]) -> Option<Value> {
        let ty = self.ty();
        let zero = Attr::zero(self, ty.element_or_self(self))?;
        let scalar = |lane: &Lane| if let Lane::Constant(it) = *lane { it } else { zero };
        let scalars: Elements<Attr> = lanes.iter().map(scalar).collect();
        Some(self.constant(ty, Attr::dense(self, ty, &scalars)))
    }

    /// A construct of scalars and whole vectors. If it `takes_extracts`, the extracts that only it uses
    /// become one shuffle where they are neighbours.
    fn as_construct(&mut self, lanes: &[Lane], takes_extracts: bool) -> Option<Value> {
        let element = self.ty().element_or_self(self);
        // Each part is the lanes that one operand gives.
        let (mut parts, mut rest) = (Elements::<&[Lane]>::new(), lanes);
        while let [first, ..] = rest {
            let whole = first.vector().filter(|&it| {
                rest.get(..self.length(it) as usize).is_some_and(|run| is_run(run, it))
            });
            let count = match whole {
                Some(whole) => self.length(whole) as usize,
                None if first.vector().is_none() => 1,
                None if !takes_extracts => return None,
                None => self.shuffled_count(rest)?,
            };
            parts.push(rest.split_off(..count)?);
        }
        let mut operands = Values::new();
        for part in parts {
            operands.push(match (part, part[0].vector()) {
                (&[lane], _) => self.scalar(lane, element)?,
                (_, Some(whole))
                    if self.length(whole) as usize == part.len() && is_run(part, whole) =>
                {
                    whole
                }
                _ => {
                    let ty = Type::vector(self, &[part.len() as i64], element).ok()?;
                    let (sources, components) = self.shuffle_operands(part)?;
                    self.emit_indexed::<spirv::VectorShuffle>(ty, &sources, &components)
                }
            });
        }
        if self.op.is::<spirv::CompositeConstruct>(self)
            && self.op.operands(self).eq(operands.iter().copied())
        {
            return Some(self.op.result(self, 0));
        }
        Some(self.emit::<spirv::CompositeConstruct>(self.ty(), &operands))
    }

    /// How many of `lanes`, whose first is a lane of a vector, one operand of a construct should give.
    fn shuffled_count(&self, lanes: &[Lane]) -> Option<usize> {
        let is_own = |lane: &&Lane| match **lane {
            Lane::Of { vector, extracted: Some(it), .. } => {
                Some(vector) == lanes[0].vector() && it.users(self).all(|user| user == self.op)
            }
            _ => false,
        };
        let is_extracted = matches!(lanes[0], Lane::Of { extracted: Some(_), .. });
        is_extracted.then(|| lanes.iter().take(3).take_while(is_own).count().max(1))
    }

    /// The two vectors that have all of `lanes`, and where. Constants count as a vector.
    fn shuffle_operands(&mut self, lanes: &[Lane]) -> Option<([Value; 2], Elements<i32>)> {
        let mut sources = Values::new();
        for vector in lanes.iter().filter_map(|it| it.vector()) {
            if !sources.contains(&vector) {
                sources.push(vector);
            }
        }
        let has_constant = lanes.iter().any(|it| matches!(it, Lane::Constant(_)));
        if sources.len() + usize::from(has_constant) > 2
            || lanes.iter().any(|it| matches!(it, Lane::Scalar(_)))
        {
            return None;
        }
        if has_constant {
            sources.push(self.constant_lanes(lanes)?);
        }
        let (first, second) = (*sources.first()?, *sources.last()?);
        let component = |(&lane, position): (&Lane, i32)| match lane {
            Lane::Of { vector, index, .. } if vector == first => index,
            Lane::Of { index, .. } => self.length(first) + index,
            Lane::Constant(_) => self.length(first) + position,
            _ => 0,
        };
        Some(([first, second], lanes.iter().zip(0..).map(component).collect()))
    }

    fn as_shuffle(&mut self, lanes: &[Lane]) -> Option<Value> {
        let (sources, components) = self.shuffle_operands(lanes)?;
        if let Some(op) = self.op.cast::<spirv::VectorShuffle>(self)
            && op.operands(self).eq(sources)
            && i32s(self, op.components(self)).eq(components.iter().copied())
        {
            return Some(op.shuffled(self));
        }
        Some(self.emit_indexed::<spirv::VectorShuffle>(self.ty(), &sources, &components))
    }

    /// A vector with one lane replaced.
    fn as_insert(&mut self, lanes: &[Lane]) -> Option<Value> {
        let ty = self.ty();
        let odd_lane = |whole: Value| {
            let mut odd = (0..lanes.len()).filter(|&it| !lanes[it].is_at(whole, it));
            Some((whole, odd.next()?)).filter(|_| odd.next().is_none() && whole.ty(self) == ty)
        };
        let (whole, position) = lanes.iter().filter_map(|it| it.vector()).find_map(odd_lane)?;
        let operands = [self.scalar(lanes[position], ty.element_or_self(self))?, whole];
        if self.op.is::<spirv::CompositeInsert>(self) && self.op.operands(self).eq(operands) {
            return Some(self.op.result(self, 0));
        }
        Some(self.emit_indexed::<spirv::CompositeInsert>(ty, &operands, &[position as i32]))
    }
}

/// Whether `lanes` are the first ones of `whole`, in order.
fn is_run(lanes: &[Lane], whole: Value) -> bool {
    lanes.iter().enumerate().all(|(position, lane)| lane.is_at(whole, position))
}
