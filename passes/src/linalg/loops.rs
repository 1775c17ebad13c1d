//! Turning the structured ops that work on buffers into loops, loads and stores.

use tessir_dialect::affine::{self, ValueMap};
use tessir_dialect::linalg::{Index, IteratorType, StructuredOp, identity};
use tessir_dialect::tensor::size_of;
use tessir_dialect::{Mixed, memref, scf};
use tessir_engine::rewrite::Patterns;
use tessir_engine::{Attr, Builder, InsertPoint, Op, Pass, PassDef, Type, Types, Value, Values};

use crate::greedy::GreedyPass;
use crate::scf::nests::parallel_over;

/// Which ops the loops are.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Loops {
    /// An `scf.for` for each.
    Sequential,
    /// An `scf.parallel` for each run of parallel loops, and an `scf.for` for each reduction.
    Parallel,
    /// An `affine.for` for each, around affine loads and stores.
    Affine,
}

/// Makes [sequential](Loops::Sequential) loops.
pub static CONVERT_LINALG_TO_LOOPS: PassDef = PassDef {
    title: "ConvertLinalgToLoopsPass",
    is_divisible: true,
    ..PassDef::new("convert-linalg-to-loops", "Lower linalg ops on buffers to scf.for", |_| {
        Ok(pass(Loops::Sequential))
    })
};

/// Makes [parallel](Loops::Parallel) loops.
pub static CONVERT_LINALG_TO_PARALLEL_LOOPS: PassDef = PassDef {
    title: "ConvertLinalgToParallelLoopsPass",
    is_divisible: true,
    ..PassDef::new(
        "convert-linalg-to-parallel-loops",
        "Lower linalg ops on buffers to scf.parallel",
        |_| Ok(pass(Loops::Parallel)),
    )
};

/// Makes [affine](Loops::Affine) loops.
pub static CONVERT_LINALG_TO_AFFINE_LOOPS: PassDef = PassDef {
    title: "ConvertLinalgToAffineLoopsPass",
    is_divisible: true,
    ..PassDef::new(
        "convert-linalg-to-affine-loops",
        "Lower linalg ops on buffers to affine.for",
        |_| Ok(pass(Loops::Affine)),
    )
};

fn pass(loops: Loops) -> Box<dyn Pass> {
    let mut patterns = Patterns::default();
    patterns.add_general(move |op: Op, rw| {
        let Some(structured) = StructuredOp::of(op, rw).filter(|it| it.has_buffers(rw)) else {
            return memref::fold_in_place(op, rw).or_else(|| affine::fold_in_place(op, rw));
        };
        lower_to_loops(rw, structured, loops);
        Some(())
    });
    GreedyPass::boxed(patterns)
}

/// Replaces `op`, which [has buffers](StructuredOp::has_buffers), with loops at the builder's
/// insertion point.
pub fn lower_to_loops(b: &mut Builder<'_>, op: StructuredOp, loops: Loops) {
    let (operands, maps, inits) =
        (op.operands(b).to_vec(), op.indexing_maps(b), op.inits(b).positions());
    let mut sources: Vec<_> = op.loop_sources(b).into_iter().zip(0..).collect();
    let mut sizes = vec![Mixed::Static(0); sources.len()];
    // The sizes are asked for in the order of the operands, as in MLIR.
    sources.sort_unstable();
    for ((operand, dim), counter) in sources {
        sizes[counter] = size_of(b, operands[operand], dim);
    }
    let (types, point) = (op.iterator_types(b), b.point);
    let mut inner = b.at(point);
    let counters = open_loops(&mut inner, &sizes, &types, loops);

    let mut elements = Values::new();
    for (&operand, &map) in operands.iter().zip(&maps) {
        let is_buffer = operand.ty(&inner).is_memref(&inner);
        elements.push(if is_buffer {
            load(&mut inner, operand, map, &counters, loops)
        } else {
            operand
        });
    }
    let (body, point) = (op.body(&inner), inner.point);
    let exit = body.last_op(&inner).expect("the body has a terminator");
    for index in body.ops(&inner).filter_map(|it| it.cast::<Index>(&inner)).collect::<Vec<_>>() {
        let counter = counters[index.dim(&inner) as usize];
        inner.replace(index, &[counter]);
    }
    inner.inline_block(body, point, &elements);
    for (position, value) in inits.zip(exit.operands(&inner).to_vec()) {
        store(&mut inner, value, operands[position], maps[position], &counters, loops);
    }
    inner.erase(exit);
    b.erase(*op);
}

/// Makes the loops, and leaves the builder in the innermost. Gives their counters.
fn open_loops(
    b: &mut Builder<'_>,
    sizes: &[Mixed],
    types: &[IteratorType],
    loops: Loops,
) -> Values {
    let bounds = |&size| [Mixed::Static(0), size, Mixed::Static(1)].map(|it| it.to_value(b));
    let bounds: Vec<_> = sizes.iter().map(bounds).collect();
    let is_parallel = |ty: &IteratorType| loops == Loops::Parallel && *ty == IteratorType::Parallel;
    let mut counters = Values::new();
    for run in types.chunk_by(|a, b| is_parallel(a) && is_parallel(b)) {
        let own = &bounds[counters.len()..][..run.len()];
        let [lower, upper, step] = own[0];
        let (op, exit): (Op, fn(&mut Builder<'_>) -> Op) = if is_parallel(&run[0]) {
            (*parallel_over(b, own), |b| *scf::Reduce::build(b, &[]))
        } else if loops == Loops::Affine {
            (affine_loop(b, sizes[counters.len()]), |b| *affine::Yield::build(b, &[]))
        } else {
            (*scf::For::build(b, &[], lower, upper, step, &[]), |b| *scf::Yield::build(b, &[]))
        };
        let body = op.region(b, 0);
        let block = b.append_block_with(body, &Types::from_elem(Type::INDEX, run.len()));
        counters.extend(block.arguments(b));
        b.point = InsertPoint::Before(exit(&mut b.at(InsertPoint::End(block))));
    }
    counters
}

fn affine_loop(b: &mut Builder<'_>, size: Mixed) -> Op {
    let [(lower, _), (upper, operands)] = [Mixed::Static(0), size].map(|bound| {
        let mut map = ValueMap::new();
        let expr = map.symbol(bound);
        map.results.push(expr);
        (map.to_map(b), map.operands())
    });
    *affine::For::build(b, &[], &[], &operands, &[], lower, upper, 1)
}

/// The results of `map` for the counters of an op's loops.
pub(crate) fn indices(b: &mut Builder<'_>, map: Attr, counters: &[Value]) -> Values {
    let count = map.as_affine_map(b).map_or(0, |it| it.results().len());
    let index = |at: usize| {
        let map = ValueMap::of(b, map, counters.iter().copied());
        let expr = map.results[at];
        map.apply(b, expr).to_value(b)
    };
    (0..count).map(index).collect()
}

fn load(b: &mut Builder<'_>, buffer: Value, map: Attr, counters: &[Value], loops: Loops) -> Value {
    let indices = indices(b, map, counters);
    if loops != Loops::Affine {
        return memref::Load::build(b, buffer, &indices).result(b);
    }
    let (element, map) = (buffer.ty(b).element_or_self(b), identity(b, indices.len()));
    affine::Load::build(b, element, buffer, &indices, map).result(b)
}

fn store(
    b: &mut Builder<'_>,
    value: Value,
    buffer: Value,
    map: Attr,
    counters: &[Value],
    loops: Loops,
) {
    let indices = indices(b, map, counters);
    if loops == Loops::Affine {
        let map = identity(b, indices.len());
        affine::Store::build(b, value, buffer, &indices, map);
    } else {
        memref::Store::build(b, value, buffer, &indices);
    }
}
