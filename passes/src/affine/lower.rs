//! `lower-affine`: turns affine ops into those of `scf`, `memref`, `vector` and `arith`.
//!
//! Later ops come first, so that each is folded while the ops that make its operands are still affine.

use std::ops::Range;

use smallvec::SmallVec;
use tessir_dialect::affine::{self, Element, expand};
use tessir_dialect::arith::{AndI, CmpI, Constant, IntPredicate};
use tessir_dialect::memref::{self, AtomicKind};
use tessir_dialect::scf::{self, terminator_of};
use tessir_dialect::{Mixed, vector};
use tessir_engine::affine::{AffineExpr, AffineMap, AffineNode, AffineOp, IntegerSet};
use tessir_engine::rewrite::materialize;
use tessir_engine::{
    Attr, Builder, Context, Enum, Folded, Folder, InsertPoint, Ir, Op, PassContext, PassDef,
    Region, Result, Type, Types, Value, Values,
};

/// Lowers every op of the `affine` dialect.
pub static LOWER_AFFINE: PassDef = PassDef {
    title: "LowerAffinePass",
    is_divisible: true,
    ..PassDef::new("lower-affine", "Turn affine ops into loops, accesses and arithmetic", |_| {
        Ok(Box::new(run))
    })
};

fn is_affine(op: Op, ir: &Ir) -> bool {
    op.def(ir).name.starts_with("affine.") && !op.is::<affine::Yield>(ir)
}

fn run(_: Op, ir: &mut Ir, cx: &mut PassContext<'_>) -> Result {
    let ops: Vec<Op> = cx.walk(ir).filter(|&op| is_affine(op, ir)).collect();
    ops.into_iter().rev().try_for_each(|op| lower_op(ir, op))
}

/// Replaces `op` if it is affine, but not the ops in its regions. A terminator goes with its parent.
///
/// An affine op in a loop that has been lowered may be invalid, so lower inner ops first.
pub fn lower_op(ir: &mut Ir, op: Op) -> Result {
    if !is_affine(op, ir) {
        return Ok(());
    }
    let b = &mut Builder::before(ir, op);
    affine::fold_in_place(op, b);
    let results = match fold(b, op) {
        Some(results) => results,
        None => {
            check_divisors(op, b)?;
            lower(b, op)?
        }
    };
    b.replace(op, &results);
    Ok(())
}

fn fold(b: &mut Builder<'_>, op: Op) -> Option<Values> {
    let (folded, def) = (Folder::new(b).fold(op)?, op.def(b));
    let value = |folded: &Folded| match *folded {
        Folded::Value(value) => Some(value).filter(|it| it.defining_op(b) != Some(op)),
        Folded::Constant(value) => materialize(b, def, value, Type::INDEX),
        Folded::Each(_) => None,
    };
    folded.each().iter().map(value).collect()
}

fn check_divisors(op: Op, ir: &Ir) -> Result {
    let declared = (0..op.def(ir).attributes.len()).filter_map(|slot| op.stored_attr(ir, slot));
    // Only the ops that copy have their maps among the undeclared attributes.
    let others = if op.def(ir).attributes.is_empty() { op.discardable_attrs(ir) } else { &[] };
    for attr in declared.chain(others.iter().map(|it| it.value)) {
        let map = attr.as_affine_map(ir).map(|it| it.nodes);
        let nodes = map.or(attr.as_integer_set(ir).map(|it| it.nodes)).unwrap_or_default();
        for &node in nodes {
            if let AffineNode::Binary(kind, _, divisor) = node
                && let AffineOp::Mod | AffineOp::FloorDiv | AffineOp::CeilDiv = kind
                && let AffineNode::Constant(..=0) = nodes[divisor as usize]
            {
                let name = if kind == AffineOp::Mod { "modulo" } else { "division" };
                return Err(
                    op.bare_error(ir, format!("{name} by non-positive value is not supported"))
                );
            }
        }
    }
    Ok(())
}

/// Makes the ops that take the place of `op`, and gives the values that take that of its results.
fn lower(b: &mut Builder<'_>, op: Op) -> Result<Values> {
    let new: Op = if let Some(op) = op.cast::<affine::Read>(b) {
        let (memref, ty) = (op.memref(b), op.result(b).ty(b));
        let indices = Map::of(b, op.map(b), op.indices(b)).expand(b);
        match op.is::<affine::Load>(b) {
            true => *memref::Load::build(b, memref, &indices),
            false => *vector::Load::build(b, ty, memref, &indices),
        }
    } else if let Some(op) = op.cast::<affine::Write>(b) {
        let (value, memref) = (op.value(b), op.memref(b));
        let indices = Map::of(b, op.map(b), op.indices(b)).expand(b);
        match op.is::<affine::Store>(b) {
            true => *memref::Store::build(b, value, memref, &indices),
            false => *vector::Store::build(b, value, memref, &indices),
        }
    } else if let Some(op) = op.cast::<affine::Apply>(b) {
        return Ok(Map::of(b, op.map(b), op.inputs(b)).expand(b));
    } else if let Some(op) = op.cast::<affine::Extremum>(b) {
        let kind = if op.is::<affine::Max>(b) { AtomicKind::MaxS } else { AtomicKind::MinS };
        return Ok(Values::from_elem(Map::of(b, op.map(b), op.inputs(b)).reduce(b, kind, ALL), 1));
    } else if let Some(op) = op.cast::<affine::DelinearizeIndex>(b) {
        return Ok(op.expand(b));
    } else if let Some(op) = op.cast::<affine::LinearizeIndex>(b) {
        return Ok(Values::from_elem(op.expand(b), 1));
    } else if let Some(op) = op.cast(b) {
        *lower_for(b, op)
    } else if let Some(op) = op.cast(b) {
        *lower_if(b, op)
    } else if let Some(op) = op.cast(b) {
        return lower_parallel(b, op);
    } else {
        lower_transfer(b, op)
    };
    Ok(new.results(b).to_vec())
}

const ALL: Range<usize> = 0..usize::MAX;

/// A copy of a map and of its operands, which can be read while the IR changes.
struct Map {
    nodes: SmallVec<[AffineNode; 8]>,
    dims: u32,
    operands: Values,
}

impl Map {
    fn of(cx: &Context, map: Attr, operands: impl Iterator<Item = Value>) -> Self {
        let map = map.as_affine_map(cx).expect("the attribute is a map");
        Self { nodes: map.nodes.into(), dims: map.dims, operands: operands.collect() }
    }

    fn expand_some(&self, b: &mut Builder<'_>, results: Range<usize>) -> Values {
        let symbols = self.operands.len() as u32 - self.dims;
        let map = AffineMap { dims: self.dims, symbols, nodes: &self.nodes };
        let (dims, symbols) = self.operands.split_at(map.dims as usize);
        let chosen = map.results().skip(results.start).take(results.len());
        chosen.map(|expr| expand(b, expr, dims, symbols)).collect()
    }

    fn expand(&self, b: &mut Builder<'_>) -> Values {
        self.expand_some(b, ALL)
    }

    fn reduce(&self, b: &mut Builder<'_>, kind: AtomicKind, results: Range<usize>) -> Value {
        let values = self.expand_some(b, results).into_iter();
        values.reduce(|all, it| kind.combine(b, all, it)).expect("a bound has a result")
    }
}

/// Moves the block of `from`, if it has one, to `to`, where it ends with `scf.yield`.
fn move_body(ir: &mut Ir, from: Region, to: Region) {
    if !from.is_empty(ir) {
        let exit: Op = terminator_of(from, ir);
        let values = exit.operands(ir).to_vec();
        scf::Yield::build(&mut Builder::before(ir, exit), &values);
        ir.erase_op(exit);
        ir.move_blocks(from, to, None);
    }
}

fn lower_for(b: &mut Builder<'_>, op: affine::For) -> scf::For {
    let lower = Map::of(b, op.lower_map(b), op.lower_operands(b)).reduce(b, AtomicKind::MaxS, ALL);
    let upper = Map::of(b, op.upper_map(b), op.upper_operands(b)).reduce(b, AtomicKind::MinS, ALL);
    let step = Mixed::Static(op.step(b)).to_value(b);
    let (inits, types) = (op.inits(b).to_vec(), op.outputs(b).types().collect::<Types>());
    let new = scf::For::build(b, &types, lower, upper, step, &inits);
    let (from, to) = (op.body(b), new.body(b));
    move_body(b, from, to);
    new
}

fn lower_if(b: &mut Builder<'_>, op: affine::If) -> scf::If {
    let (nodes, inputs) = (op.set(b).nodes.to_vec(), op.inputs(b).to_vec());
    let set = IntegerSet { dims: op.set(b).dims, symbols: op.set(b).symbols, nodes: &nodes };
    let ((dims, symbols), zero) =
        (inputs.split_at(set.dims as usize), Mixed::Static(0).to_value(b));
    let test = |all: Option<Value>, (expr, is_equality): (AffineExpr<'_>, bool)| {
        let value = expand(b, expr, dims, symbols);
        let relation = if is_equality { IntPredicate::Eq } else { IntPredicate::Sge };
        let holds = CmpI::build(b, value, zero, relation).result(b);
        Some(all.map_or(holds, |all| AndI::build(b, all, holds).result(b)))
    };
    let condition = set.constraints().fold(None, test).expect("a set has a constraint");
    let types: Types = op.outputs(b).types().collect();
    let new = scf::If::build(b, &types, condition);
    for position in 0..2 {
        let (from, to) = (op.region(b, position), new.region(b, position));
        move_body(b, from, to);
    }
    new
}

fn lower_parallel(b: &mut Builder<'_>, op: affine::Parallel) -> Result<Values> {
    let (body, kinds) = (op.body(b), op.reductions(b));
    let (exit, types) = (terminator_of::<Op>(body, b), op.outputs(b).types().collect::<Types>());
    let values = exit.operands(b).to_vec();
    if op.variables(b).is_empty() {
        let block = scf::block_of(body, b);
        b.erase(exit);
        b.inline_block(block, InsertPoint::Before(*op), &[]);
        return Ok(values);
    }
    let identity = |(kind, &ty): (&AtomicKind, &Type)| {
        let identity = kind.identity(b, ty).filter(|_| ty.is_float(b) || ty.is_signless_integer(b));
        identity.ok_or_else(|| {
            let (kind, ty) = (kind.spelling(), ty.display(b));
            op.error(b, format!("cannot be lowered with a reduction '{kind}' of '{ty}'"))
        })
    };
    let identities: Vec<Attr> = kinds.iter().zip(&types).map(identity).collect::<Result<_>>()?;

    let lower = Map::of(b, op.lower_map(b), op.lower_operands(b));
    let upper = Map::of(b, op.upper_map(b), op.upper_operands(b));
    let (mut lowers, mut uppers) = (Values::new(), Values::new());
    for [starts, ends] in op.bound_results(b) {
        lowers.push(lower.reduce(b, AtomicKind::MaxS, starts));
        uppers.push(upper.reduce(b, AtomicKind::MinS, ends));
    }
    let steps: Values = op.steps(b).into_iter().map(|it| Mixed::Static(it).to_value(b)).collect();
    let inits: Values = identities.into_iter().map(|it| Constant::build(b, it).result(b)).collect();
    let new = scf::Parallel::build(b, &types, &lowers, &uppers, &steps, &inits);

    let reduce = scf::Reduce::build(&mut Builder::before(b, exit), &values);
    for (kind, ty) in kinds.into_iter().zip(types) {
        let region = b.append_region(reduce);
        b.fill(region, &[ty, ty], |b, pair| {
            let combined = kind.combine(b, pair[0], pair[1]);
            scf::ReduceReturn::build(b, combined);
        });
    }
    b.erase(exit);
    let target = new.body(b);
    b.move_blocks(body, target, None);
    Ok(new.outputs(b).to_vec())
}

/// Lowers a prefetch, or the start or the end of a copy.
fn lower_transfer(b: &mut Builder<'_>, op: Op) -> Op {
    let map_of = |cx: &Context, it: Element<'_>| (it.memref, Map::of(cx, it.map, it.indices));
    if let Some(op) = op.cast::<affine::DmaStart>(b) {
        let (elements, counts) = (op.elements(b).map(|it| map_of(b, it)), op.counts(b).to_vec());
        let mut operands = Values::new();
        for (at, (memref, map)) in elements.into_iter().enumerate() {
            // Here the count comes before the tag.
            if at == 2 {
                operands.push(counts[0]);
            }
            operands.push(memref);
            operands.extend(map.expand(b));
        }
        operands.extend_from_slice(&counts[1..]);
        *memref::DmaStart::build(b, &operands)
    } else if let Some(op) = op.cast::<affine::DmaWait>(b) {
        let ((tag, map), count) = (map_of(b, op.tag(b)), op.count(b));
        let indices = map.expand(b);
        *memref::DmaWait::build(b, tag, &indices, count)
    } else {
        let op = op.cast::<affine::Prefetch>(b).expect("each affine op has a lowering");
        let (memref, indices) = (op.memref(b), Map::of(b, op.map(b), op.indices(b)).expand(b));
        let (is_write, locality, is_data) = (op.is_write(b), op.locality(b), op.is_data(b));
        *memref::Prefetch::build(b, memref, &indices, is_write, locality, is_data)
    }
}
