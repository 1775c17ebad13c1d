//! `gpu-fuse-tensors`: fuses the ops on tensors where that pays on a GPU, and puts those that can
//! share a kernel next to each other.
//!
//! What follows a contraction or a reduction cannot be in its `linalg.generic`. `gpu-tile-linalg` joins
//! such neighbours once they have buffers.

use tessir_dialect::linalg::{self, Generic, IteratorType, StructuredOp, map_of, plain_loops};
use tessir_dialect::{arith, scf, tensor};
use tessir_engine::{
    Attr, Builder, Effects, Flags, InsertPoint, Ir, Mapping, Op, PassContext, PassDef, Type, Value,
};

use super::MAX_BUFFERS;
use super::units::{drop_units, is_unit_reshape, reshape_empty};
use crate::linalg::{Candidate, Fusion, generalize};

/// Generalizes the structured ops on tensors, fuses them and reorders them.
pub static GPU_FUSE_TENSORS: PassDef = PassDef {
    title: "GpuFuseTensors",
    is_divisible: true,
    ..PassDef::new("gpu-fuse-tensors", "Fuse ops on tensors where that pays on a GPU", |_| {
        let mut fusion = Fusion::new(pays);
        fusion.driver.patterns.add_general(reshape_empty);
        Ok(Box::new(move |root: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
            for op in on_tensors(ir, cx) {
                if !op.is::<Generic>(ir) && !op.is::<linalg::Fill>(ir) {
                    generalize(&mut Builder::before(ir, *op), op);
                }
            }
            for op in on_tensors(ir, cx) {
                if let Some(op) = op.cast::<Generic>(ir) {
                    drop_units(&mut Builder::before(ir, *op), op);
                }
            }
            fusion.driver.config.skip_isolated = cx.skips_isolated();
            if let Some(warning) = fusion.run(ir, root)? {
                cx.report(warning);
            }
            for op in on_tensors(ir, cx).into_iter().rev() {
                sink_to_epilogue(ir, op);
            }
            for op in on_tensors(ir, cx) {
                if ir.contains(*op) {
                    fetch_inits(ir, op);
                }
            }
            Ok(())
        }))
    })
};

/// The most ops of a body that is computed again instead of being stored.
const MAX_RECOMPUTED_OPS: usize = 24;

fn on_tensors(ir: &Ir, cx: &PassContext<'_>) -> Vec<StructuredOp> {
    cx.walk(ir).filter_map(|op| StructuredOp::of(op, ir)).filter(|it| !it.has_buffers(ir)).collect()
}

fn pays(ir: &Ir, candidate: &Candidate) -> bool {
    let (Some(map), Some(producer), Some(consumer)) = (
        candidate.map,
        StructuredOp::of(candidate.producer, ir),
        StructuredOp::of(candidate.consumer, ir),
    ) else {
        return candidate.is_only_use
            && !candidate.producer.has(ir, Flags::CONSTANT)
            && !is_unit_reshape(candidate.producer, ir)
            && !is_unit_reshape(candidate.consumer, ir);
    };
    if candidate.operands > MAX_BUFFERS - 2 {
        return false;
    }
    let size = producer.body(ir).walk(ir).take(MAX_RECOMPUTED_OPS + 1).count();
    let is_once = is_full(ir, consumer, map);
    if size == 1 || candidate.is_only_use && is_once {
        return true;
    }
    // A sweep copies no more than one op into each use, so a long chain is not copied again and again.
    let is_direct = consumer.inputs(ir).any(|it| it.defining_op(ir) == Some(*producer));
    size <= MAX_RECOMPUTED_OPS
        && (candidate.is_only_use || is_direct)
        && (only_moves(ir, producer) || is_once && saves_memory(ir, producer))
}

/// Whether each iteration of `op` gets another element through `map`.
fn is_full(ir: &Ir, op: StructuredOp, map: Attr) -> bool {
    let mut sizes = op.static_loop_sizes(ir);
    for counter in plain_loops(map_of(ir, map)) {
        sizes[counter] = 1;
    }
    sizes.iter().all(|&it| it == 1)
}

/// Whether the body does nothing but find elements and convert them, as that of a pad does.
fn only_moves(ir: &Ir, op: StructuredOp) -> bool {
    op.body(ir).walk(ir).all(|it| {
        it.results(ir).types().all(|ty| ty == Type::INDEX || ty == Type::I1)
            || it.has(ir, Flags::CONSTANT)
            || it.is::<tensor::Extract>(ir)
            || it.is::<scf::If>(ir)
            || it.is::<arith::IndexCast>(ir)
            || it.is::<arith::ExtF>(ir)
            || it.is::<arith::ExtSI>(ir)
            || it.is::<arith::ExtUI>(ir)
    })
}

/// Whether computing `op` in each of its users reads no more than loading its result would. It is
/// better left where it can join the op before it.
fn saves_memory(ir: &Ir, op: StructuredOp) -> bool {
    let inputs = op.inputs(ir).zip(op.indexing_maps(ir));
    let mut full = inputs.filter(|&(_, map)| is_full(ir, op, map)).map(|it| it.0);
    let can_join =
        |input: Value| input.defined_by::<Generic>(ir).is_some() && input.single_use(ir).is_some();
    !full.next().is_some_and(can_join) && full.next().is_none()
}

fn reduces(ir: &Ir, op: StructuredOp) -> bool {
    op.iterator_types(ir).contains(&IteratorType::Reduction)
}

/// Moves a reduction to the elementwise op that is its only user.
fn sink_to_epilogue(ir: &mut Ir, op: StructuredOp) -> Option<()> {
    let mut users = op.results(ir).flat_map(|it| it.users(ir));
    let user = users.next().filter(|&first| users.all(|it| it == first))?;
    drop(users);
    let is_epilogue = user.block(ir) == op.block(ir) && !reduces(ir, StructuredOp::of(user, ir)?);
    (is_epilogue && reduces(ir, op) && op.effects(ir) == Effects::NONE)
        .then(|| ir.move_op(*op, InsertPoint::Before(user)))
}

/// Gives `op` inits of its own, right before it, where they cost nothing to make again.
fn fetch_inits(ir: &mut Ir, op: StructuredOp) {
    for position in op.inits(ir).positions() {
        let Some(maker) = op.operand(ir, position).defining_op(ir) else { continue };
        let is_spread = |it: StructuredOp| {
            let is_broadcast = |(_, map)| !is_full(ir, it, map);
            it.body(ir).walk(ir).nth(1).is_none()
                && !it.body(ir).arguments(ir).next_back().is_some_and(|it| it.is_used(ir))
                && it.inputs(ir).zip(it.indexing_maps(ir)).all(is_broadcast)
        };
        let is_cheap = maker.is::<tensor::Empty>(ir)
            || maker.is::<linalg::Fill>(ir)
            || maker.results(ir).len() == 1 && StructuredOp::of(maker, ir).is_some_and(is_spread);
        if !is_cheap {
            continue;
        }
        let copy = ir.clone_op(maker, InsertPoint::Before(*op), &mut Mapping::default());
        let result = copy.result(ir, 0);
        ir.set_operand(*op, position, result);
        if let Some(copy) = StructuredOp::of(copy, ir) {
            let init = copy.operands(ir).len() - 1;
            fetch_empty(ir, *copy, init);
        }
        erase_if_dead(ir, maker);
    }
}

fn fetch_empty(ir: &mut Ir, op: Op, position: usize) {
    if let Some(empty) = op.operand(ir, position).defined_by::<tensor::Empty>(ir) {
        let copy =
            ir.clone_op(empty, InsertPoint::Before(op), &mut Mapping::default()).result(ir, 0);
        ir.set_operand(op, position, copy);
    }
}

/// Erases a maker of inits that nothing uses, with the empty tensor that it fills.
fn erase_if_dead(ir: &mut Ir, maker: Op) {
    if !maker.is_used(ir) {
        let empty =
            maker.operands(ir).next_back().and_then(|it| it.defined_by::<tensor::Empty>(ir));
        ir.erase_op(maker);
        if let Some(empty) = empty.filter(|it| !it.is_used(ir)) {
            ir.erase_op(empty);
        }
    }
}
