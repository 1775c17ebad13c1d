//! The casts that stand between old and new types while a conversion runs.
//!
//! A cast has one old value on one side, and on the other the values that stand for it: none, one
//! or several.

use super::TypeConverter;
use crate::analysis::Dominance;
use crate::builtin::UnrealizedConversionCast as Cast;
use crate::ir::{Builder, Components, Definition, InsertPoint, Ir, Op, Value, ValueRange};
use crate::ops::Flags;
use crate::types::{Type, Types};

/// How many casts in a row are looked through. A value gains one each time that its type changes,
/// and in a graph region they can form a ring.
const LONGEST_CHAIN: usize = 16;

/// Which way a cast goes.
#[derive(Clone, Copy)]
pub(super) enum Direction {
    /// To an old type, for ops that are not converted.
    Source,
    /// To new types, for ops that are.
    Target,
}

/// The casts that one run has made. Those that were there before it are ops like any other.
#[derive(Default)]
pub(super) struct Casts {
    directions: Components<Op, Direction>,
    /// In the order they were made. Some may be erased.
    all: Vec<Op>,
    /// The last cast of each value to new types, which its users share.
    pub shared: Components<Value, Op>,
    unused: Vec<Op>,
}

impl Casts {
    pub fn clear(&mut self) {
        self.directions.clear();
        self.all.clear();
        self.shared.clear();
    }

    /// Notes a new cast, unless it is known.
    pub fn add(&mut self, cast: Op, direction: Direction) {
        if !self.directions.contains(cast) {
            self.directions.insert(cast, direction);
            self.all.push(cast);
        }
    }

    pub fn contains(&self, op: Op) -> bool {
        self.directions.contains(op)
    }

    /// The cast that makes `value`, if it is one of these.
    fn maker(&self, ir: &Ir, value: Value) -> Option<Op> {
        value.defining_op(ir).filter(|&op| self.directions.contains(op))
    }

    /// The cast whose outputs are exactly the inputs of `cast`.
    fn parent(&self, ir: &Ir, cast: Op) -> Option<Op> {
        let parent = self.maker(ir, cast.operands(ir).next()?)?;
        parent.results(ir).eq(cast.operands(ir)).then_some(parent)
    }

    /// The earliest inputs of these types, in the chain of casts that ends with `cast`.
    fn earliest<'a>(&self, ir: &'a Ir, cast: Op, types: &[Type]) -> Option<ValueRange<'a>> {
        let chain = std::iter::successors(Some(cast), |&cast| self.parent(ir, cast));
        let inputs = chain.take(LONGEST_CHAIN).map(|cast| cast.operands(ir));
        inputs.filter(|inputs| has_types(inputs, types)).last()
    }

    /// The earliest values of these types that `value` was cast from.
    pub fn origin<'a>(&self, ir: &'a Ir, value: Value, types: &[Type]) -> Option<ValueRange<'a>> {
        let cast = self.maker(ir, value).filter(|cast| cast.results(ir).len() == 1)?;
        self.earliest(ir, cast, types)
    }

    /// The cast of `value` to these types that its users share, if there is one yet.
    pub fn shared_cast(&self, ir: &Ir, value: Value, types: &[Type]) -> Option<Op> {
        let cast = *self.shared.get(value)?;
        let is_usable = ir.contains(cast)
            && cast.operands(ir).eq([value])
            && has_types(&cast.results(ir), types);
        is_usable.then_some(cast)
    }

    /// Removes the casts that cancel or are unused, and materializes those that `types` can.
    pub fn resolve(&mut self, ir: &mut Ir, types: &TypeConverter) {
        for &cast in &self.all {
            if ir.contains(cast) && cast.is_used(ir) {
                self.bypass(ir, cast);
            }
        }
        self.erase_unused(ir);
        self.sink_below_inputs(ir);
        for &cast in &self.all {
            if ir.contains(cast) {
                materialize(ir, cast, self.directions[cast], types);
            }
        }
    }

    /// If `cast` undoes itself or earlier casts, gives its users the values that those started from.
    fn bypass(&self, ir: &mut Ir, cast: Op) {
        let types: Types = cast.results(ir).types().collect();
        let Some(origins) = self.earliest(ir, cast, &types) else { return };
        for (position, origin) in origins.to_vec().into_iter().enumerate() {
            ir.replace_uses(cast.result(ir, position), origin);
        }
    }

    fn erase_unused(&mut self, ir: &mut Ir) {
        self.unused.extend(&self.all);
        while let Some(cast) = self.unused.pop() {
            if ir.contains(cast) && !cast.is_used(ir) {
                for input in cast.operands(ir) {
                    self.unused.extend(self.maker(ir, input));
                }
                ir.erase_op(cast);
            }
        }
    }

    /// A cast of several parts starts where the op that they replace was, but a pattern may have
    /// defined some further on. Only dominance tells, so that is asked once, for the casts that stay.
    fn sink_below_inputs(&self, ir: &mut Ir) {
        let (mut dominance, mut moves) = (Dominance::default(), Vec::new());
        for cast in self.remaining(ir).filter(|cast| cast.inputs(ir).len() > 1) {
            let mut point = InsertPoint::Before(*cast);
            for input in cast.inputs(ir) {
                if point.next_op(ir).is_some_and(|next| !dominance.is_available(ir, input, next)) {
                    point = point_after(ir, input).unwrap_or(point);
                }
            }
            if point != InsertPoint::Before(*cast) {
                moves.push((cast, point));
            }
        }
        for (cast, point) in moves {
            ir.move_op(cast, point);
        }
    }

    /// The casts that are still there.
    pub fn remaining(&self, ir: &Ir) -> impl Iterator<Item = Cast> {
        self.all.iter().filter(|&&cast| ir.contains(cast)).filter_map(|cast| cast.cast(ir))
    }
}

fn has_types(values: &ValueRange<'_>, types: &[Type]) -> bool {
    values.types().eq(types.iter().copied())
}

/// The first place where `value` can be used, unless a terminator defines it.
pub(super) fn point_after(ir: &Ir, value: Value) -> Option<InsertPoint> {
    match value.definition(ir) {
        Definition::Argument(block, _) => Some(InsertPoint::Start(block)),
        Definition::Result(op, _) => {
            (!op.has(ir, Flags::TERMINATOR)).then_some(InsertPoint::After(op))
        }
    }
}

fn materialize(ir: &mut Ir, cast: Op, direction: Direction, types: &TypeConverter) {
    let inputs = cast.operands(ir).to_vec();
    let outputs: Types = cast.results(ir).types().collect();
    let builder = &mut Builder::before(ir, cast);
    if let [ty] = outputs[..] {
        let ways = match direction {
            Direction::Source => &types.to_source,
            Direction::Target => &types.to_target,
        };
        if let Some(value) = ways.iter().rev().find_map(|make| make(builder, &inputs, ty)) {
            builder.replace(cast, &[value]);
        }
    } else if let [whole] = inputs[..] {
        let mut ways = types.to_parts.iter().rev();
        if let Some(parts) = ways.find_map(|make| make(builder, whole, &outputs)) {
            builder.replace(cast, &parts);
        }
    }
}
