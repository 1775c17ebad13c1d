//! Whether two ops compute the same thing from the same values.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::context::Id;
use crate::ir::{Block, Ir, Op, Value, ValueData};
use crate::ops::Flags;

/// How many nested ops count towards a hash.
const HASHED_OPS: usize = 16;

impl Op {
    /// Whether both ops have the same kind, attributes, result types, successors and operands, in
    /// any order if they are commutative, and regions that are alike in the same way.
    pub fn is_equivalent_to(self, ir: &Ir, other: Op) -> bool {
        is_alike(ir, self, other, |value| value)
            && self.successors(ir).eq(other.successors(ir))
            && (self.region_count(ir) == 0 || have_equivalent_regions(ir, self, other))
    }

    /// A hash that is equal for [equivalent](Self::is_equivalent_to) ops of one function, until an op
    /// comes from another.
    pub fn structural_hash(self, ir: &Ir) -> u32 {
        let own = hash_op(ir, self, |_| true);
        let hash = if self.region_count(ir) > 0 { hash_regions(ir, self, own) } else { own };
        (hash >> 32) as u32
    }
}

#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(26) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Hashes all but successors, regions and the operands that do not count.
#[inline(always)]
fn hash_op(ir: &Ir, op: Op, counts: impl Fn(ValueData<'_>) -> bool) -> u64 {
    let op = op.data(ir);
    let bits = |id: Option<Id>| id.map_or(0, |id| u64::from(id.bits()));
    let first = bits(op.attr(0).map(|attr| attr.0)) << 32 | bits(op.result_type().map(|ty| ty.0));
    let mut hash = mix(std::ptr::from_ref(op.def()).addr() as u64, first);
    if !op.is_plain() {
        let attrs = op.later_attrs().iter().copied().chain([op.dictionary()]).flatten();
        hash = attrs.fold(hash, |hash, attr| mix(hash, attr.0.bits().into()));
    }
    let operands = op.operands().filter(|&operand| counts(operand)).map(|it| u64::from(it.slot()));
    if op.def().has_in(ir, Flags::COMMUTATIVE) {
        // The sum and the sum of squares ignore order, and tell any two pairs apart.
        let add = |(sum, squares): (u64, u64), it| (sum + it, squares.wrapping_add(it * it));
        let (sum, squares) = operands.fold((0, 0), add);
        mix(mix(hash, sum), squares)
    } else {
        operands.fold(hash, mix)
    }
}

#[inline(never)]
fn hash_regions(ir: &Ir, op: Op, mut hash: u64) -> u64 {
    let mut inner = SmallVec::<[Value; 2 * HASHED_OPS]>::new();
    let mut parent = op;
    for nested in op.walk(ir).take(HASHED_OPS) {
        parent.regions(ir).for_each(|region| inner.extend(region.arguments(ir)));
        hash = mix(hash, hash_op(ir, nested, |operand| !inner.contains(&operand.value())));
        nested.results(ir).for_each(|result| inner.push(result));
        parent = nested;
    }
    hash
}

/// Compares all but successors and regions. `image` gives what stands for an operand of `a` in `b`.
fn is_alike(ir: &Ir, a: Op, b: Op, image: impl Fn(Value) -> Value) -> bool {
    let (ours, theirs) = (a.operands(ir).map(image), b.operands(ir));
    let sorted = |values: &mut dyn Iterator<Item = Value>| {
        let mut values: SmallVec<[Value; 4]> = values.collect();
        values.sort_unstable();
        values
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
