//! Operands and results that a generic op can do without.

use hashbrown::HashMap;
use tessir_dialect::linalg::{
    Generic, Maps, StructuredOp, is_projected_permutation, map_of, plain_loops,
};
use tessir_dialect::tensor::{Cast, Empty, sizes_of};
use tessir_engine::{Ir, Op, Rewriter, Type, TypeKind, Value, Values};

use super::SizeSources;

/// An init whose elements are all overwritten unread becomes a `tensor.empty`, so that the op no
/// longer depends on whatever made it.
pub(super) fn forget_inits(op: Generic, rw: &mut Rewriter<'_>) -> Option<()> {
    let (op, before) = (op.structured(rw), rw.change_count());
    let is_unread = |&at: &usize| {
        let init = op.operand(rw, at);
        // The op's own patterns cast an empty tensor, and would do so again.
        let uncast = init.defined_by::<Cast>(rw).map_or(init, |it| it.source(rw));
        !op.body(rw).argument(rw, at).is_used(rw)
            && uncast.defined_by::<Empty>(rw).is_none()
            && is_plain_tensor(rw, init.ty(rw))
    };
    let unread: Vec<_> = op.inits(rw).positions().filter(is_unread).collect();
    unread.first()?;
    let (maps, sizes) = (op.indexing_maps(rw), op.static_loop_sizes(rw));
    for at in unread {
        let (init, map) = (op.operand(rw, at), map_of(rw, maps[at]));
        // Another loop without iterations would leave all elements as they are.
        let runs =
            |(counter, &size): (usize, &i64)| size > 0 || plain_loops(map).any(|it| it == counter);
        if is_projected_permutation(map) && sizes.iter().enumerate().all(runs) {
            let (sizes, element) = (sizes_of(rw, init), init.ty(rw).element_or_self(rw));
            let empty = Empty::with_sizes(rw, &sizes, element).result(rw);
            rw.set_operand(*op, at, empty);
        }
    }
    (rw.change_count() != before).then_some(())
}

/// Whether `ty` is a ranked tensor without an encoding.
pub(super) fn is_plain_tensor(ir: &Ir, ty: Type) -> bool {
    matches!(ty.kind(ir), TypeKind::Tensor { encoding: None, .. })
}

/// What becomes of an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Kept,
    Unused,
    /// It is the same as the operand at this earlier position.
    Repeats(usize),
}

/// Drops the inputs that are unread or come twice, and the results that are unused or come twice.
pub(super) fn drop_unused(generic: Generic, rw: &mut Rewriter<'_>) -> Option<()> {
    let op = generic.structured(rw);
    let (maps, fates) = (op.indexing_maps(rw), fates(rw, op)?);
    let kept = |&at: &usize| fates[at] == Fate::Kept;
    let operands = (0..maps.len()).filter(kept).map(|at| (op.operand(rw, at), maps[at]));
    let (loops, (operands, maps)): (_, (Values, Maps)) = (op.iterator_types(rw), operands.unzip());
    if !Generic::admits(rw, loops.len(), operands.iter().copied().zip(maps.iter().copied())) {
        return None;
    }

    let (body, inits) = (op.body(rw), op.inits(rw).positions());
    let (exit, yielded) = (body.last_op(rw)?, op.yielded(rw).to_vec());
    let values: Values = inits.clone().filter(kept).map(|at| yielded[at - inits.start]).collect();
    rw.set_operands(exit, &values);
    for (at, &fate) in fates.iter().enumerate() {
        let argument = body.argument(rw, at);
        match fate {
            Fate::Repeats(first) => {
                let first = body.argument(rw, first);
                rw.replace_uses(argument, first);
            }
            Fate::Unused => {
                if let Some(update) = argument.single_use(rw) {
                    rw.erase(update.op);
                }
            }
            Fate::Kept => {}
        }
    }
    rw.erase_arguments(body, |at| fates[at] != Fate::Kept);

    let (ins, outs) = operands.split_at(operands.len() - values.len());
    let new = Generic::with_loops(rw, ins, outs, &maps, &loops);
    let (from, to) = (generic.body(rw), new.body(rw));
    rw.move_blocks(from, to, None);
    copy_annotations(rw, *generic, *new);
    let mut results = Values::new();
    let mut fresh = new.results(rw).to_vec().into_iter();
    for (at, old) in inits.clone().zip(op.results(rw)) {
        results.push(match fates[at] {
            Fate::Kept => fresh.next().expect("each init that is kept has a result"),
            Fate::Repeats(first) => results[first - inits.start],
            Fate::Unused => old,
        });
    }
    for (old, new) in op.results(rw).to_vec().into_iter().zip(results).filter(|it| it.0 != it.1) {
        rw.replace_uses(old, new);
    }
    rw.erase(generic);
    Some(())
}

fn copy_annotations(ir: &mut Ir, from: Op, to: Op) {
    let entries = from.discardable_attrs(ir).to_vec();
    ir.set_discardable_attrs(to, &entries);
    for name in ["doc", "library_call"] {
        ir.set_attr(to, name, from.attr(ir, name));
    }
}

/// The fate of each operand, unless all are kept.
fn fates(ir: &Ir, op: StructuredOp) -> Option<Vec<Fate>> {
    let (maps, inputs) = (op.indexing_maps(ir), op.inputs(ir).len());
    let (mut sources, mut seen) = (SizeSources::of(ir, op), HashMap::new());
    let fate = |(at, (operand, argument)): (usize, (Value, Value))| {
        let (yielded, is_unused, can_repeat) = match at.checked_sub(inputs) {
            None => (None, !argument.is_used(ir), true),
            Some(_) if !operand.ty(ir).is_tensor(ir) => return Fate::Kept,
            Some(init) => (
                op.yielded(ir).get(init),
                !op.result(ir, init).is_used(ir) && only_feeds_itself(ir, op, argument, init),
                !argument.is_used(ir),
            ),
        };
        if is_unused && sources.try_remove(ir, maps[at]) {
            return Fate::Unused;
        }
        let first =
            if can_repeat { *seen.entry((operand, maps[at], yielded)).or_insert(at) } else { at };
        if first != at && sources.try_remove(ir, maps[at]) {
            Fate::Repeats(first)
        } else {
            Fate::Kept
        }
    };
    let fates: Vec<_> =
        op.operands(ir).zip(op.body(ir).arguments(ir)).enumerate().map(fate).collect();
    fates.iter().any(|&it| it != Fate::Kept).then_some(fates)
}

/// Whether the `argument` of an init goes nowhere but into that init, through at most one op.
fn only_feeds_itself(ir: &Ir, op: StructuredOp, argument: Value, init: usize) -> bool {
    let is_yielded = |value: Value| {
        value
            .single_use(ir)
            .is_some_and(|it| Some(it.op) == op.body(ir).last_op(ir) && it.position == init)
    };
    let is_update = |update: Op| {
        update.results(ir).len() == 1 && is_yielded(update.result(ir, 0)) && update.is_removable(ir)
    };
    !argument.is_used(ir)
        || is_yielded(argument)
        || argument.single_use(ir).is_some_and(|it| is_update(it.op))
}
