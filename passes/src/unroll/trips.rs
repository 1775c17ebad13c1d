//! Counting the trips of a loop by running the ops that its test depends on.
//!
//! That needs no pattern for a counter, so it finds loops that double, count down or count in floats.

use hashbrown::HashMap;
use tessir_engine::interfaces::Branch;
use tessir_engine::{Attr, Block, Folded, Folder, Ir, Op, Value, Values};

use super::size::{Carried, Constants};
use crate::sccp::Fold;

/// The most values that a test can depend on.
const MOST_VALUES: usize = 64;

/// How often the branch `test` is passed before it goes to `exit`, if that is at most `limit`. It must
/// run once in each trip.
pub fn count(
    ir: &Ir,
    (test, exit): (Op, Block),
    carried: &[Carried],
    constants: &Constants,
    fold: Fold<'_>,
    limit: u64,
) -> Option<u64> {
    let branch = test.interface::<Branch>(ir)?;
    let passed: Vec<_> = branch.edges(test, ir).map(|(_, passed)| passed.positions()).collect();
    let own = test
        .operands(ir)
        .enumerate()
        .filter(|it| !passed.iter().any(|range| range.contains(&it.0)));
    let slice = Slice::of(ir, own.map(|it| it.1).collect(), carried, constants)?;

    let mut known: HashMap<Value, Attr> = HashMap::new();
    let mut next: Vec<Option<Attr>> =
        slice.carried.iter().map(|it| it.first.constant(ir)).collect();
    for trip in 0..=limit {
        known.clear();
        known.extend(
            slice.carried.iter().zip(&next).filter_map(|(it, &value)| Some((it.argument, value?))),
        );
        let get =
            |known: &HashMap<Value, Attr>, it: Value| it.constant(ir).or(known.get(&it).copied());
        for &op in &slice.ops {
            let folded = fold(op, &Folder::assuming(ir, &|it| get(&known, it)));
            for (result, folded) in op.results(ir).zip(folded.iter().flat_map(Folded::each)) {
                let value = match *folded {
                    Folded::Constant(value) => Some(value),
                    Folded::Value(value) => get(&known, value),
                    Folded::Each(_) => None,
                };
                known.extend(value.map(|value| (result, value)));
            }
        }
        if (branch.taken)(test, &Folder::assuming(ir, &|it| get(&known, it)))? == exit {
            return Some(trip);
        }
        next = slice.carried.iter().map(|it| get(&known, it.next)).collect();
    }
    None
}

/// What some values of a loop depend on, in any trip.
#[derive(Default)]
struct Slice {
    /// Each comes after its operands.
    ops: Vec<Op>,
    carried: Vec<Carried>,
}

impl Slice {
    fn of(ir: &Ir, mut roots: Values, carried: &[Carried], constants: &Constants) -> Option<Self> {
        let (mut slice, mut seen) = (Self::default(), Values::new());
        // The next value of an argument waits until the ops that are under way are listed.
        while let Some(root) = roots.pop() {
            let mut pending = vec![(root, false)];
            while let Some((value, has_operands)) = pending.pop() {
                if has_operands {
                    slice.ops.extend(value.defining_op(ir));
                    continue;
                }
                if value.constant(ir).is_some() || seen.contains(&value) {
                    continue;
                }
                if !constants.has(ir, value) || seen.len() == MOST_VALUES {
                    return None;
                }
                seen.push(value);
                if let Some(op) = value.defining_op(ir) {
                    pending.push((value, true));
                    pending.extend(op.operands(ir).map(|operand| (operand, false)));
                } else {
                    let it = *carried.iter().find(|it| it.argument == value)?;
                    slice.carried.push(it);
                    roots.push(it.next);
                }
            }
        }
        Some(slice)
    }
}
