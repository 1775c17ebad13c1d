//! Whether two ops compute the same thing from the same values.

use std::hash::{Hash, Hasher};

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::ir::{Block, Entity, Ir, Op, Value};
use crate::ops::Flags;

/// How many nested ops count towards a hash.
const HASHED_OPS: usize = 16;

impl Op {
    /// Whether both ops have the same kind, attributes, result types, successors and operands, in
    /// any order if they are commutative, and regions that are alike in the same way.
    #[inline]
    pub fn is_equivalent_to(self, ir: &Ir, other: Op) -> bool {
        is_alike(ir, self, other, |value| value)
            && self.successors(ir).eq(other.successors(ir))
            && (self.region_count(ir) == 0 || have_equivalent_regions(ir, self, other))
    }

    /// Feeds `hasher` with something that is equal for [equivalent](Self::is_equivalent_to) ops.
    #[inline]
    pub fn hash_structure(self, ir: &Ir, hasher: &mut impl Hasher) {
        hash_op(ir, self, hasher, |_| true);
        if self.region_count(ir) > 0 {
            hash_regions(ir, self, hasher);
        }
    }
}

#[inline]
fn hash_op(ir: &Ir, op: Op, hasher: &mut impl Hasher, counts: impl Fn(&Value) -> bool) {
    let def = op.def(ir);
    (def, op.stored_attr(ir, 0), op.dictionary(ir), op.results(ir).types().next()).hash(hasher);
    (1..def.slot_count()).for_each(|slot| op.stored_attr(ir, slot).hash(hasher));
    let indices = op.operands(ir).filter(counts).map(|operand| u64::from(operand.handle().index()));
    if def.has(Flags::COMMUTATIVE) {
        // The sum and the sum of squares ignore order, and tell any two pairs apart.
        let add = |(sum, squares): (u64, u64), it| (sum + it, squares.wrapping_add(it * it));
        indices.fold((0, 0), add).hash(hasher);
    } else {
        indices.for_each(|index| index.hash(hasher));
    }
}

fn hash_regions(ir: &Ir, op: Op, hasher: &mut impl Hasher) {
    let mut inner = SmallVec::<[Value; 2 * HASHED_OPS]>::new();
    let mut parent = op;
    for nested in op.walk(ir).take(HASHED_OPS) {
        inner.extend(parent.regions(ir).flat_map(|region| region.arguments(ir)));
        hash_op(ir, nested, hasher, |operand| !inner.contains(operand));
        inner.extend(nested.results(ir));
        parent = nested;
    }
}

/// Compares all but successors and regions. `image` gives what stands for an operand of `a` in `b`.
#[inline]
fn is_alike(ir: &Ir, a: Op, b: Op, image: impl Fn(Value) -> Value) -> bool {
    let (ours, theirs) = (a.operands(ir).map(image), b.operands(ir));
    let sorted = |values: &mut dyn Iterator<Item = Value>| {
        let mut indices: SmallVec<[u32; 4]> = values.map(|value| value.handle().index()).collect();
        indices.sort_unstable();
        indices
    };
    let ours: SmallVec<[Value; 4]> = ours.collect();
    a.has_same_kind_and_attrs(ir, b)
        && a.results(ir).types().eq(b.results(ir).types())
        && a.region_count(ir) == b.region_count(ir)
        && (theirs.clone().eq(ours.iter().copied())
            || a.has(ir, Flags::COMMUTATIVE)
                && sorted(&mut ours.into_iter()) == sorted(&mut { theirs }))
}

fn have_equivalent_regions(ir: &Ir, a: Op, b: Op) -> bool {
    let (mut values, mut blocks) = (HashMap::<Value, Value>::new(), HashMap::<Block, Block>::new());
    let mut pairs = vec![(a, b)];
    // First pair everything up, since a use can come before its definition.
    let mut paired = 0;
    while let Some(&(a, b)) = pairs.get(paired) {
        paired += 1;
        values.extend(a.results(ir).zip(b.results(ir)));
        for (ours, theirs) in a.regions(ir).zip(b.regions(ir)) {
            if ours.blocks(ir).count() != theirs.blocks(ir).count() {
                return false;
            }
            for (ours, theirs) in ours.blocks(ir).zip(theirs.blocks(ir)) {
                let have_same_kinds =
                    ours.ops(ir).map(|op| op.def(ir)).eq(theirs.ops(ir).map(|op| op.def(ir)));
                if !have_same_kinds || !ours.arguments(ir).types().eq(theirs.arguments(ir).types())
                {
                    return false;
                }
                blocks.insert(ours, theirs);
                values.extend(ours.arguments(ir).zip(theirs.arguments(ir)));
                pairs.extend(ours.ops(ir).zip(theirs.ops(ir)));
            }
        }
    }
    pairs[1..].iter().all(|&(a, b)| {
        is_alike(ir, a, b, |value| values.get(&value).copied().unwrap_or(value))
            && a.successors(ir)
                .map(|block| blocks.get(&block).copied())
                .eq(b.successors(ir).map(Some))
    })
}
