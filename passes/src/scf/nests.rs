//! Turning one kind of loop nest into another.

use tessir_dialect::scf::*;
use tessir_engine::{
    Attr, Builder, InsertPoint, Ir, Op, PassContext, PassDef, Result, Type, Types, Value, Values,
};

use super::inner_first;

/// Replaces each `scf.forall` with a nest of `scf.for`.
pub static SCF_FORALL_TO_FOR: PassDef = PassDef {
    title: "SCFForallToForLoop",
    is_divisible: true,
    ..PassDef::new("scf-forall-to-for", "Turn scf.forall into nests of scf.for", |_| {
        Ok(Box::new(|root: Op, ir: &mut Ir, _: &mut PassContext<'_>| {
            inner_first::<Forall>(root, ir).into_iter().try_for_each(|op| {
                check_bufferized(op, ir)?;
                forall_to_for(&mut Builder::before(ir, *op), op);
                Ok(())
            })
        }))
    })
};

/// Replaces each `scf.forall` with an `scf.parallel` that has its mapping.
pub static SCF_FORALL_TO_PARALLEL: PassDef = PassDef {
    title: "SCFForallToParallelLoop",
    is_divisible: true,
    ..PassDef::new("scf-forall-to-parallel", "Turn scf.forall into scf.parallel", |_| {
        Ok(Box::new(|root: Op, ir: &mut Ir, _: &mut PassContext<'_>| {
            inner_first::<Forall>(root, ir).into_iter().try_for_each(|op| {
                check_bufferized(op, ir)?;
                forall_to_parallel(&mut Builder::before(ir, *op), op);
                Ok(())
            })
        }))
    })
};

/// Whether the loop has no shared tensors, which no other kind of loop could write.
pub fn is_bufferized(op: Forall, ir: &Ir) -> bool {
    op.shared(ir).is_empty() && op.combines_nothing(ir)
}

fn check_bufferized(op: Forall, ir: &Ir) -> Result {
    op.require(ir, is_bufferized(op, ir), "has shared tensors, so it must be bufferized first")
}

/// The loops of `op`. The constants come in the order of the text: lower bounds, upper bounds, steps.
fn bounds_as_values(b: &mut Builder<'_>, op: Forall) -> Vec<[Value; 3]> {
    let mut loops: Vec<Dimension> = op.dimensions(b).collect();
    for list in 0..3 {
        for bounds in &mut loops {
            bounds[list] = Bound::Dynamic(bounds[list].to_value(b));
        }
    }
    loops.iter().map(|it| it.map(|bound| bound.to_value(b))).collect()
}

/// Makes an `scf.parallel` without reductions, whose region has no block yet.
pub fn parallel_over(b: &mut Builder<'_>, loops: &[[Value; 3]]) -> Parallel {
    Parallel::with_loops(b, loops, &[])
}

/// Makes an `scf.if` without results or an `else`, and returns where its ops go.
#[cfg(feature = "kernel-dialects")]
pub fn if_then(b: &mut Builder<'_>, condition: Value) -> InsertPoint {
    InsertPoint::Before(terminator_of(If::when(b, condition, |_| {}).then_region(b), b))
}

/// Replaces a [bufferized](is_bufferized) loop. An `scf.parallel` has at least one dimension, so an
/// `scf.forall` without any becomes its body.
pub fn forall_to_parallel(b: &mut Builder<'_>, op: Forall) -> Option<Parallel> {
    if op.rank(b) == 0 {
        forall_to_for(b, op);
        return None;
    }
    let (loops, body) = (bounds_as_values(b, op), op.body(b));
    let new = parallel_over(b, &loops);
    let (exit, new_body) = (terminator_of::<Op>(body, b), new.body(b));
    b.move_blocks(body, new_body, None);
    Reduce::build(&mut Builder::before(b, exit), &[]);
    b.erase(exit);
    let mapping = op.mapping(b).map(|it| Attr::array(b, it));
    b.set_attr(new, "mapping", mapping);
    b.erase(op);
    Some(new)
}

/// Replaces a [bufferized](is_bufferized) loop with a nest of `scf.for`, outermost first.
pub fn forall_to_for(b: &mut Builder<'_>, op: Forall) -> Vec<For> {
    let loops = bounds_as_values(b, op);
    replace_with_nest(b, *op, &loops, &[])
}

/// Replaces a loop with a nest of `scf.for`, outermost first, which carry its reductions.
pub fn parallel_to_for(b: &mut Builder<'_>, op: Parallel) -> Vec<For> {
    let (loops, inits) = (op.dimensions(b).collect::<Vec<_>>(), op.inits(b).to_vec());
    replace_with_nest(b, *op, &loops, &inits)
}

fn replace_with_nest(
    b: &mut Builder<'_>,
    op: Op,
    loops: &[[Value; 3]],
    inits: &[Value],
) -> Vec<For> {
    let types: Types = op.results(b).types().collect();
    let arguments: Types = [Type::INDEX].iter().chain(&types).copied().collect();
    let (mut nest, mut carried) = (Vec::<For>::new(), Values::from_slice(inits));
    for &[lower, upper, step] in loops {
        let inner = For::build(b, &types, lower, upper, step, &carried);
        let (results, body) = (inner.outputs(b).to_vec(), inner.body(b));
        if !nest.is_empty() {
            Yield::build(b, &results);
        }
        b.point = InsertPoint::End(b.append_block_with(body, &arguments));
        carried = inner.carried(b).to_vec();
        nest.push(inner);
    }

    let variables: Values = nest.iter().map(|it| it.variable(b)).collect();
    let (body, point) = (op.region(b, 0), b.point);
    let (block, exit) = (block_of(body, b), terminator_of::<Op>(body, b));
    b.inline_block(block, point, &variables);
    match exit.cast::<Reduce>(b) {
        Some(reduce) => carried = reduce.inline(b, &carried),
        None => b.erase(exit),
    }
    match nest.first() {
        Some(&outermost) => {
            Yield::build(b, &carried);
            b.replace_with(op, outermost);
        }
        None => b.erase(op),
    }
    nest
}
