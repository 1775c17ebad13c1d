//! `if c { *p = a } else { *p = b }` is `*p = select(c, a, b)`, in both forms of control flow.

use tessir_engine::{Block, InsertPoint, Ir, Op, OpState, Rewriter, Type, Value};

use crate::constraints::SCALAR_OR_VECTOR;
use crate::instructions::{MergeBlock, SelectionHeader};
use crate::types::as_vector;
use crate::{
    Branch, BranchConditional, CompositeConstruct, Module, Select, Selection, Store, Version,
};

pub fn store_selected_in_region(op: Selection, r: &mut Rewriter<'_>) -> Option<()> {
    let body = op.body(r);
    let (fork, merge) = (body.entry(r)?.first_op(r)?.cast(r)?, body.last_block(r)?);
    if body.blocks(r).nth(3) != Some(merge) || !op.results(r).is_empty() {
        return None;
    }
    let stores = stores_of(r, fork, merge)?;
    store_selected(r, fork, stores);
    r.erase(op);
    Some(())
}

pub fn store_selected_in_blocks(op: SelectionHeader, r: &mut Rewriter<'_>) -> Option<()> {
    let (fork, marker) = (op.next(r)?.cast(r)?, op.construct(r).single_use(r)?.op);
    let merge = marker.cast::<MergeBlock>(r)?.block(r)?;
    let stores = stores_of(r, fork, merge)?;
    store_selected(r, fork, stores);
    let arms = [fork.true_target(r), fork.false_target(r)];
    Branch::build(&mut r.at(InsertPoint::Before(*fork)), &[], merge);
    r.erase_ops(&[*fork, marker, *op]);
    r.erase_blocks(&arms);
    Some(())
}

/// The two stores to one place that are all that is between `fork` and `merge`.
fn stores_of(ir: &Ir, fork: BranchConditional, merge: Block) -> Option<[Store; 2]> {
    let only_store = |block: Block| {
        let store = block.first_op(ir)?.cast::<Store>(ir)?;
        let end = store.next(ir)?.cast::<Branch>(ir)?;
        let is_arm = block.arguments(ir).is_empty() && block.single_predecessor(ir).is_some();
        (is_arm && end.target(ir) == merge).then_some(store)
    };
    let (first, second) = (only_store(fork.true_target(ir))?, only_store(fork.false_target(ir))?);
    let is_one_store = merge.arguments(ir).is_empty()
        && first.ptr(ir) == second.ptr(ir)
        && first.has_same_kind_and_attrs(ir, *second)
        && SCALAR_OR_VECTOR.contains(ir, first.value(ir).ty(ir));
    is_one_store.then_some([first, second])
}

fn store_selected(r: &mut Rewriter<'_>, fork: BranchConditional, [first, second]: [Store; 2]) {
    let (yes, no) = (first.value(r), second.value(r));
    let condition = condition_for(r, *fork, fork.condition(r), yes.ty(r));
    let selected = Select::build(r, condition, yes, no).result(r);
    let mut store = OpState::of(r, *first);
    (store.operands[1], store.location) = (selected, r.location);
    r.create(&store);
}

/// `condition`, to choose a `ty` by in the module of `op`. Before SPIR-V 1.4, each component of a
/// vector needs its own.
fn condition_for(r: &mut Rewriter<'_>, op: Op, condition: Value, ty: Type) -> Value {
    let version = || Some(op.enclosing::<Module>(r)?.vce_triple(r)?.version);
    let Some((count, _)) =
        as_vector(ty, r).filter(|_| version().is_some_and(|it| it < Version::V1_4))
    else {
        return condition;
    };
    let ty = Type::vector(r, &[count as i64], Type::I1).expect("booleans make a vector");
    CompositeConstruct::build(r, ty, &vec![condition; count as usize]).result(r, 0)
}
