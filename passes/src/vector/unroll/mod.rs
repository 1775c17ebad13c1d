//! `unroll-vectors`: leaves only scalars and short vectors of one dimension.
//!
//! Each innermost row of a vector is cut into *pieces*, and a piece of one lane is a scalar. An op
//! becomes one op for each piece of its result. Ops that only move lanes choose among the pieces,
//! and make nothing where a piece stays whole.

mod access;
mod bitcast;
mod elementwise;
mod memory;
mod moves;
mod pieces;
mod reductions;

use std::num::NonZero;

use hashbrown::HashMap;
use tessir_dialect::vector::*;
use tessir_dialect::{arith, gpu, ub};
use tessir_engine::convert::{Conversion, Converter, Legality, Outcome, TypeConverter, retype};
use tessir_engine::interfaces::{Branch, RegionBranch};
use tessir_engine::rewrite::{Greedy, GreedyConfig, RegionSimplification, materialize};
use tessir_engine::{
    Flags, Folded, Folder, Ir, Op, OpDef, OpKind, Pass, PassContext, PassDef, PassOption, Result,
    Rewriter, Value, Values,
};

use pieces::Lane;

/// Runs a [`VectorUnroller`].
pub static UNROLL_VECTORS: PassDef = PassDef {
    title: "UnrollVectors",
    options: &[PassOption {
        name: "lanes",
        default: "4",
        summary: "The most lanes in a vector. With 1, only scalars are left.",
    }],
    is_divisible: true,
    ..PassDef::new("unroll-vectors", "Reduce vectors to scalars and short rows", |options| {
        Ok(Box::new(VectorUnroller::new(options.get("lanes")?)))
    })
};

/// Rewrites vector code of any rank and length to scalars and short rows. Keep one for many
/// functions: it reuses its memory.
///
/// What is left of the `vector` dialect is `load`, `store`, `fma`, `reduction`, `step`, `bitcast`,
/// `print`, and the ops that build rows and take them apart. Lanes that a mask or a bound can turn
/// off are read and written by `memref.load` and `memref.store` in an `scf.if`.
///
/// Loops, conditionals and branches pass pieces. Signatures, calls and unknown ops keep their
/// types, and meet the pieces through `vector.from_elements` and `vector.to_elements`.
///
/// ```
/// use std::num::NonZero;
/// use tessir_engine::{Context, Module};
/// use tessir_passes::vector::VectorUnroller;
///
/// let text = b"func.func @square(%m: memref<2x4xf32>, %i: index) {
///   %v = vector.load %m[%i, %i] : memref<2x4xf32>, vector<2x4xf32>
///   %w = arith.mulf %v, %v : vector<2x4xf32>
///   vector.store %w, %m[%i, %i] : memref<2x4xf32>, vector<2x4xf32>
///   return
/// }";
/// let mut cx = Context::new();
/// tessir_dialect::register_all(&mut cx);
/// let mut module = Module::parse(&cx, text, &Default::default())?;
/// let root = module.root();
/// VectorUnroller::new(NonZero::new(4).unwrap()).unroll(&mut module, root)?;
/// assert_eq!(module.to_string().matches("arith.mulf").count(), 2);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub struct VectorUnroller {
    conversion: Conversion<State>,
    /// Folds, and erases the pieces that nothing uses.
    cleaner: Greedy,
}

struct State {
    /// The most lanes in a piece.
    width: i64,
    /// The lanes that the current pattern has taken out of pieces.
    scalars: HashMap<Lane, Value>,
}

type Unroller<'a> = Converter<'a, State>;

impl VectorUnroller {
    /// One that leaves vectors of at most `lanes` lanes.
    pub fn new(lanes: NonZero<u32>) -> Self {
        let width = i64::from(lanes.get());
        let mut conversion = Conversion::with_state(State { width, scalars: HashMap::new() });
        pieces::add_rules(&mut conversion.types, width);
        conversion.target.others(Legality::when(can_stay));
        conversion.patterns.add_general(unroll);
        let (declared_patterns, regions) = (false, RegionSimplification::Disabled);
        let config = GreedyConfig { declared_patterns, regions, ..Default::default() };
        Self { conversion, cleaner: Greedy::new(config) }
    }

    /// One that folds only the ops of `vector`. The others compute with an `index` of 64 bits, which
    /// a device may not have.
    pub fn for_device(lanes: std::num::NonZero<u32>) -> Self {
        let mut unroller = Self::new(lanes);
        unroller.cleaner.config.fold = false;
        unroller.cleaner.patterns.add_general(fold_vector_op);
        unroller
    }

    /// Rewrites the ops in `root`. It fails on a scalable vector, on one of over 65,536 lanes, and
    /// on a transfer whose base is not a memref of its own scalars or inner vectors.
    pub fn unroll(&mut self, ir: &mut Ir, root: Op) -> Result {
        let before = ir.change_count();
        self.conversion.partial(ir, root)?;
        if ir.change_count() != before {
            self.cleaner.try_run(ir, root)?;
        }
        Ok(())
    }
}

impl Pass for VectorUnroller {
    fn run(&mut self, root: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
        self.conversion.skip_isolated = cx.skips_isolated();
        self.cleaner.config.skip_isolated = cx.skips_isolated();
        self.unroll(ir, root)
    }
}

fn fold_vector_op(op: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let def = Some(op.def(rw)).filter(|it| it.name.starts_with("vector."))?;
    let folded = Folder::new(rw).fold(op)?;
    let is_new =
        |it: &Folded| !matches!(it, Folded::Value(value) if value.defining_op(rw) == Some(op));
    if folded.each().len() != op.results(rw).len() || !folded.each().iter().all(is_new) {
        return None;
    }
    let value = |(position, folded): (usize, &Folded)| match *folded {
        Folded::Value(value) => Some(value),
        Folded::Constant(value) => {
            let ty = op.result(rw, position).ty(rw);
            materialize(rw, def, value, ty)
        }
        Folded::Each(_) => None,
    };
    let values: Values = folded.each().iter().enumerate().map(value).collect::<Option<_>>()?;
    rw.replace(op, &values);
    Some(())
}

fn can_stay(op: Op, ir: &Ir, types: &TypeConverter) -> bool {
    let def = op.def(ir);
    if !def.name.starts_with("vector.") {
        return types.has_legal_types(ir, op) || !is_generic(op, ir) && !passes_values(op, ir);
    }
    if [Print::def(), TypeCast::def(), VScale::def(), Yield::def()].contains(&def) {
        return true;
    }
    if [Load::def(), Store::def()].contains(&def) && memory::moves_whole_element(op, ir) {
        return true;
    }
    PLAIN_OPS.iter().any(|it| it() == def) && types.has_legal_types(ir, op)
}

/// The ops that stay if each of their vectors is one piece.
const PLAIN_OPS: &[fn() -> &'static OpDef] = &[
    BitCast::def,
    Broadcast::def,
    Deinterleave::def,
    Extract::def,
    ExtractStridedSlice::def,
    Fma::def,
    FromElements::def,
    Insert::def,
    InsertStridedSlice::def,
    Interleave::def,
    Load::def,
    Reduction::def,
    ShapeCast::def,
    Shuffle::def,
    Step::def,
    Store::def,
    ToElements::def,
];

/// Whether `op` does to each piece of a vector what it does to the whole.
fn is_generic(op: Op, ir: &Ir) -> bool {
    op.has(ir, Flags::ELEMENTWISE)
        || op.is::<ub::Poison>(ir)
        || op.is::<gpu::Shuffle>(ir)
        || op.is::<gpu::Rotate>(ir)
        || op.is::<gpu::SubgroupReduce>(ir)
        || op.cast::<arith::Constant>(ir).is_some_and(|it| it.value(ir).as_dense(ir).is_some())
}

/// Whether `op` is control flow, which hands its operands on as they are.
fn passes_values(op: Op, ir: &Ir) -> bool {
    let has_passing_edge = |op: Op| {
        let mut passes = false;
        if let Some(branch) = op.interface::<RegionBranch>(ir) {
            branch.for_each_edge(op, ir, |_, edge| passes |= !edge.inputs.is_empty());
        }
        passes
    };
    op.interface::<Branch>(ir).is_some()
        || has_passing_edge(op)
        || op.has(ir, Flags::TERMINATOR) && op.parent(ir).is_some_and(has_passing_edge)
}

fn unroll(op: Op, rw: &mut Unroller<'_>) -> Outcome {
    rw.state.scalars.clear();
    if passes_values(op, rw) {
        let successors: Vec<_> = op.successors(rw).collect();
        rw.convert_blocks(&successors)?;
        return retype(op, rw);
    }
    let mask = op.cast::<Mask>(rw);
    let Some(inner) = mask.map_or(Some(op), |it| it.masked(rw)) else {
        let yielded = mask.expect("only a mask can be empty").terminator(rw).values(rw).to_vec();
        rw.replace(op, &yielded);
        return Ok(());
    };
    let values = inner.operands(rw).chain(inner.results(rw));
    rw.types().convert_all(rw, values.map(|it| it.ty(rw)))?;

    let rewrites = [elementwise::unroll, moves::unroll, reductions::unroll, memory::unroll];
    let Some(results) = rewrites.into_iter().find_map(|it| it(inner, mask, rw)) else {
        return Err("it cannot be cut into pieces".into());
    };
    rw.replace_with_parts(op, &results?);
    Ok(())
}

/// The pieces of each result of an op.
type Results = Vec<Values>;
