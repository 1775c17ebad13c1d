//! `reconcile-unrealized-casts`: removes chains of casts that end at the types they started from.
//!
//! A cast whose inputs are exactly the outputs of another is that cast's child. One walk down each
//! tree knows the first cast on the path that takes each list of types, so no chain is searched.

use hashbrown::HashMap;
use tessir_engine::builtin::UnrealizedConversionCast as Cast;
use tessir_engine::{Components, Ir, Op, PassContext, PassDef, Result, Types};

/// Replaces casts that undo earlier ones, and erases the casts that are then unused.
pub static RECONCILE_UNREALIZED_CASTS: PassDef = PassDef {
    title: "ReconcileUnrealizedCastsPass",
    is_divisible: true,
    ..PassDef::new("reconcile-unrealized-casts", "Remove conversion casts that cancel out", |_| {
        Ok(Box::new(run))
    })
};

fn run(_: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
    let casts: Vec<Cast> = cx.walk(ir).filter_map(|op| op.cast(ir)).collect();
    for (cast, origin) in round_trips(ir, &casts) {
        for (output, input) in cast.outputs(ir).to_vec().into_iter().zip(origin.inputs(ir).to_vec())
        {
            ir.replace_uses(output, input);
        }
    }
    erase_unused(ir, &casts);
    Ok(())
}

fn parent(ir: &Ir, cast: Cast) -> Option<Cast> {
    let earlier = cast.inputs(ir).next()?.defined_by::<Cast>(ir)?;
    earlier.outputs(ir).eq(cast.inputs(ir)).then_some(earlier)
}

enum Step {
    Enter(Cast),
    /// Leave the first cast on the path that takes these types.
    Leave(Types),
}

/// Each cast that gives the types that it or an ancestor takes, with the first such ancestor.
fn round_trips(ir: &Ir, casts: &[Cast]) -> Vec<(Cast, Cast)> {
    let roots = casts.iter().copied().filter(|&cast| parent(ir, cast).is_none());
    let mut steps: Vec<Step> = roots.map(Step::Enter).collect();
    let (mut origins, mut trips) = (HashMap::<Types, Cast>::new(), Vec::new());
    while let Some(step) = steps.pop() {
        let cast = match step {
            Step::Enter(cast) => cast,
            Step::Leave(types) => {
                origins.remove(&types);
                continue;
            }
        };
        let taken: Types = cast.inputs(ir).types().collect();
        if origins.try_insert(taken.clone(), cast).is_ok() {
            steps.push(Step::Leave(taken));
        }
        let given: Types = cast.outputs(ir).types().collect();
        trips.extend(origins.get(&given).map(|&origin| (cast, origin)));
        let uses = cast.outputs(ir).take(1).flat_map(|first| first.uses(ir));
        let users = uses.filter(|it| it.position == 0).filter_map(|it| it.op.cast::<Cast>(ir));
        steps.extend(users.filter(|&user| parent(ir, user).is_some()).map(Step::Enter));
    }
    trips
}

/// Erases the casts that nothing but other such casts uses.
fn erase_unused(ir: &mut Ir, casts: &[Cast]) {
    let has_real_user = |cast: &Cast| {
        cast.outputs(ir).flat_map(|output| output.users(ir)).any(|user| !user.is::<Cast>(ir))
    };
    let mut pending: Vec<Cast> = casts.iter().copied().filter(has_real_user).collect();
    let mut needed = Components::<Op, ()>::new();
    while let Some(cast) = pending.pop() {
        if needed.insert(*cast, ()).is_none() {
            pending.extend(cast.inputs(ir).filter_map(|input| input.defined_by::<Cast>(ir)));
        }
    }
    let unused: Vec<Op> =
        casts.iter().map(|&cast| *cast).filter(|&op| !needed.contains(op)).collect();
    ir.erase_ops(&unused);
}
