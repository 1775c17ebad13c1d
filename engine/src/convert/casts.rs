//! The casts that stand between old and new types while a conversion runs.

use super::TypeConverter;
use crate::builtin::UnrealizedConversionCast as Cast;
use crate::ir::{Builder, Components, Ir, Op, Value};
use crate::types::Type;

/// How many casts in a row are looked through. A value gains one each time that its type changes,
/// and in a graph region they can form a ring.
const LONGEST_CHAIN: usize = 16;

/// Which way a cast goes.
#[derive(Clone, Copy)]
pub(super) enum Direction {
    /// To an old type, for ops that are not converted.
    Source,
    /// To a new type, for ops that are.
    Target,
}

/// The casts that one run has made. Those that were there before it are ops like any other.
#[derive(Default)]
pub(super) struct Casts {
    directions: Components<Op, Direction>,
    /// In the order they were made. Some may be erased.
    all: Vec<Op>,
    /// The last cast of each value to a new type, which its users share.
    pub shared: Components<Value, Value>,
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

    /// The earliest value of type `ty` among `value` and those that it was cast from.
    pub fn origin(&self, ir: &Ir, value: Value, ty: Type) -> Option<Value> {
        let input = |&value: &Value| sole_input(ir, self.maker(ir, value)?);
        let chain = std::iter::successors(Some(value), input).take(LONGEST_CHAIN);
        chain.filter(|value| value.ty(ir) == ty).last()
    }

    /// Removes the casts that cancel or are unused, and materializes those that `types` can.
    pub fn resolve(&mut self, ir: &mut Ir, types: &TypeConverter) {
        for &cast in &self.all {
            if ir.contains(cast) && sole_input(ir, cast).is_some() {
                let output = cast.result(ir, 0);
                let origin = self.origin(ir, output, output.ty(ir));
                ir.replace_uses(output, origin.unwrap_or(output));
            }
        }
        self.erase_unused(ir);
        for &cast in &self.all {
            if ir.contains(cast) && cast.results(ir).len() == 1 {
                materialize(ir, cast, self.directions[cast], types);
            }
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

    /// The casts that are still there.
    pub fn remaining(&self, ir: &Ir) -> impl Iterator<Item = Cast> {
        self.all.iter().filter(|&&cast| ir.contains(cast)).filter_map(|cast| cast.cast(ir))
    }
}

/// The input of a cast from one value to one value.
fn sole_input(ir: &Ir, cast: Op) -> Option<Value> {
    (cast.operands(ir).len() == 1 && cast.results(ir).len() == 1).then(|| cast.operand(ir, 0))
}

fn materialize(ir: &mut Ir, cast: Op, direction: Direction, types: &TypeConverter) {
    let ways = match direction {
        Direction::Source => &types.to_source,
        Direction::Target => &types.to_target,
    };
    let (inputs, ty) = (cast.operands(ir).to_vec(), cast.result(ir, 0).ty(ir));
    let builder = &mut Builder::before(ir, cast);
    if let Some(value) = ways.iter().rev().find_map(|make| make(builder, &inputs, ty)) {
        builder.replace(cast, &[value]);
    }
}
