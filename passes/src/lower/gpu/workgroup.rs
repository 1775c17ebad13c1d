//! What the threads of a workgroup do together, through its memory.

use tessir_dialect::arith::{self, IntPredicate};
use tessir_dialect::gpu::{self, Dimension, ReductionKind};
use tessir_dialect::spirv::{self, Capability, MemorySemantics, Scope, StorageClass};
use tessir_dialect::{Mixed, memref, scf};
use tessir_engine::convert::Outcome;
use tessir_engine::{Builder, Enum, Flags, InsertPoint, Ir, Mapping, Op, Type, Value};

use super::function::workgroup_size;
use crate::lower::{Emit, Lowerer};
use crate::scf::nests::if_then;

pub(super) fn lower_barrier(op: gpu::Barrier, rw: &mut Lowerer<'_>) -> Outcome {
    // What a thread wrote to a buffer must be visible too, which MLIR leaves out.
    let env = rw.state.env;
    barrier(rw, if env.options.is_exact { env.ordering() } else { MemorySemantics::NONE });
    rw.erase(op);
    Ok(())
}

/// Waits for the workgroup, and orders its memory and `also`.
fn barrier(b: &mut Builder<'_>, also: MemorySemantics) {
    let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY | also;
    spirv::ControlBarrier::build(b, Scope::Workgroup, Scope::Workgroup, semantics);
}

/// Whether each thread that enters the function comes to `op`.
pub(super) fn is_unconditional(op: Op, ir: &Ir) -> bool {
    let is_first_block = op.block(ir).is_some_and(|block| block.is_entry(ir));
    is_first_block && op.parent(ir).is_some_and(|it| it.has(ir, Flags::FUNCTION))
}

/// In each round, a thread combines its value with that of the thread half as far ahead as in the
/// last. The first thread then has the result.
pub(super) fn reduce_in_memory(op: gpu::AllReduce, rw: &mut Lowerer<'_>) -> Outcome {
    if !op.uniform(rw) && !is_unconditional(*op, rw) {
        return Err("every thread of the workgroup must get here: mark it 'uniform' if so".into());
    }
    if op.kind(rw).is_none() && op.body(rw).single_block(rw).is_none() {
        return Err("its body has several blocks".into());
    }
    let sizes = workgroup_size(*op, rw).ok_or("its function has no workgroup size")?;
    let count =
        sizes.iter().try_fold(1_u32, |count, &size| count.checked_mul(size.try_into().ok()?));
    let count = i64::from(count.filter(|&it| it > 0).ok_or("its workgroup size is out of range")?);
    let (mut value, space) = (op.value(rw), StorageClass::Workgroup.to_attr(rw));
    let slots = Type::memref(rw, &[count], value.ty(rw), None, Some(space))?;
    rw.types().convert_one(rw, slots)?;

    // Lavapipe makes subgroups only along x.
    let has_subgroups =
        rw.state.env.target.has(Capability::GroupNonUniformArithmetic) && count == sizes[0];
    if let Some(kind) =
        op.kind(rw).filter(|_| has_subgroups && matches!(value.ty(rw), Type::I32 | Type::F32))
    {
        let result = reduce_by_subgroups(rw, kind, value, slots);
        rw.replace(op, &[result]);
        return Ok(());
    }

    let b: &mut Builder<'_> = rw;
    let (slots, own) =
        (memref::Alloca::build(b, slots, &[], &[]).memref(b), thread_number(b, sizes));
    let exchange = |b: &mut Builder<'_>, value: Value, with: Value| {
        memref::Store::build(b, value, slots, &[own]);
        barrier(b, MemorySemantics::NONE);
        let other = memref::Load::build(b, slots, &[with]).result(b);
        barrier(b, MemorySemantics::NONE);
        other
    };
    let end = index(b, count);
    for round in (0..(count as u64).next_power_of_two().ilog2()).rev() {
        let distance = index(b, 1 << round);
        let ahead = b.binary::<arith::AddI>(own, distance);
        let exists = arith::CmpI::build(b, ahead, end, IntPredicate::Ult).result(b);
        let partner = arith::Select::build(b, exists, ahead, own).result(b);
        let other = exchange(b, value, partner);
        let combined = match op.kind(b) {
            Some(kind) => combine(b, kind, value, other),
            None => copy_body(b, op, [value, other]),
        };
        value = arith::Select::build(b, exists, combined, value).result(b);
    }
    let first = index(b, 0);
    let result = exchange(b, value, first);
    rw.replace(op, &[result]);
    Ok(())
}

/// Each subgroup leaves its result in a buffer of the type `slots`, and each thread combines those.
fn reduce_by_subgroups(
    b: &mut Builder<'_>,
    kind: ReductionKind,
    value: Value,
    slots: Type,
) -> Value {
    let slots = memref::Alloca::build(b, slots, &[], &[]).memref(b);
    let part = gpu::SubgroupReduce::build(b, value, kind).result(b);
    let own = gpu::SubgroupId::build(b).result(b);
    let is_elected = spirv::GroupNonUniformElect::build(b, Scope::Subgroup).result(b);
    let inside = if_then(b, is_elected);
    memref::Store::build(&mut b.at(inside), part, slots, &[own]);
    barrier(b, MemorySemantics::NONE);

    let ([zero, one], count) =
        ([0, 1].map(|it| index(b, it)), gpu::NumSubgroups::build(b).result(b));
    let (ty, first) = (value.ty(b), memref::Load::build(b, slots, &[zero]).result(b));
    let others = scf::For::build(b, &[ty], one, count, one, &[first]);
    let body = others.body(b);
    let body = b.append_block_with(body, &[Type::INDEX, ty]);
    let (at, so_far, inner) =
        (body.argument(b, 0), body.argument(b, 1), &mut b.at(InsertPoint::End(body)));
    let other = memref::Load::build(inner, slots, &[at]).result(inner);
    let next = combine(inner, kind, so_far, other);
    scf::Yield::build(inner, &[next]);
    barrier(b, MemorySemantics::NONE);
    others.result(b, 0)
}

fn index(b: &mut Builder<'_>, number: i64) -> Value {
    Mixed::Static(number).to_value(b)
}

/// The position of this thread among all of a workgroup with these sizes.
fn thread_number(b: &mut Builder<'_>, sizes: [i64; 3]) -> Value {
    let mut number = gpu::ThreadId::build(b, Dimension::X).result(b);
    for (axis, stride) in [(Dimension::Y, sizes[0]), (Dimension::Z, sizes[0] * sizes[1])] {
        if sizes[axis as usize] > 1 {
            let (id, stride) = (gpu::ThreadId::build(b, axis).result(b), index(b, stride));
            let term = b.binary::<arith::MulI>(id, stride);
            number = b.binary::<arith::AddI>(number, term);
        }
    }
    number
}

pub(super) fn combine(b: &mut Builder<'_>, kind: ReductionKind, lhs: Value, rhs: Value) -> Value {
    use ReductionKind::*;
    let is_float = lhs.ty(b).is_float(b);
    match kind {
        Add if is_float => b.binary::<arith::AddF>(lhs, rhs),
        Mul if is_float => b.binary::<arith::MulF>(lhs, rhs),
        Add => b.binary::<arith::AddI>(lhs, rhs),
        Mul => b.binary::<arith::MulI>(lhs, rhs),
        MinUI => b.binary::<arith::MinUI>(lhs, rhs),
        MinSI => b.binary::<arith::MinSI>(lhs, rhs),
        MaxUI => b.binary::<arith::MaxUI>(lhs, rhs),
        MaxSI => b.binary::<arith::MaxSI>(lhs, rhs),
        MinNumF => b.binary::<arith::MinNumF>(lhs, rhs),
        MaxNumF => b.binary::<arith::MaxNumF>(lhs, rhs),
        MinimumF => b.binary::<arith::MinimumF>(lhs, rhs),
        MaximumF => b.binary::<arith::MaximumF>(lhs, rhs),
        And => b.binary::<arith::AndI>(lhs, rhs),
        Or => b.binary::<arith::OrI>(lhs, rhs),
        Xor => b.binary::<arith::XOrI>(lhs, rhs),
    }
}

/// What the one block of the op's body yields for these arguments.
fn copy_body(b: &mut Builder<'_>, op: gpu::AllReduce, arguments: [Value; 2]) -> Value {
    let (body, point, mut mapping) = (op.body(b), b.point, Mapping::default());
    body.arguments(b).zip(arguments).for_each(|(old, new)| mapping.map_value(old, new));
    let ops: Vec<Op> = body.ops(b).collect();
    let (last, others) = ops.split_last().expect("the body yields");
    others.iter().for_each(|&it| _ = b.clone_op(it, point, &mut mapping));
    mapping.value(last.operand(b, 0))
}
