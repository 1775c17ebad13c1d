//! Reductions that SPIR-V has ops for.

use tessir_dialect::arith;
use tessir_dialect::gpu::{self, ReductionKind};
use tessir_dialect::spirv::{self, GroupOperation, Scope};
use tessir_engine::convert::Outcome;
use tessir_engine::{Attr, Builder, Enum, Ir, Op, OpDef, OpKind, Type, Value};

use super::workgroup::{combine, is_unconditional, reduce_in_memory};
use crate::lower::one_to_one::check_computable;
use crate::lower::{Emit, Emulate, Lowerer, Sign};

pub(super) fn lower_subgroup_reduce(op: gpu::SubgroupReduce, rw: &mut Lowerer<'_>) -> Outcome {
    if op.cluster_stride(rw) != 1 && rw.state.env.options.is_exact {
        return reduce_by_shuffles(op, rw);
    }
    if op.cluster_stride(rw) != 1 {
        return Err("the lanes of a cluster must be adjacent".into());
    }
    let (is_uniform, cluster_size) = (op.uniform(rw), op.cluster_size(rw));
    Group { scope: Scope::Subgroup, is_uniform, cluster_size }.replace(rw, *op, op.kind(rw))
}

/// In each round, a lane combines its value with that of the lane whose number differs in one bit.
fn reduce_by_shuffles(op: gpu::SubgroupReduce, rw: &mut Lowerer<'_>) -> Outcome {
    let (mut value, stride) = (op.value(rw), i64::from(op.cluster_stride(rw)));
    let size = i64::from(op.cluster_size(rw).ok_or("it has a stride but no size")?);
    let number = |b: &mut Builder<'_>, number: i64| {
        let number = Attr::int(b, Type::I32, number);
        arith::Constant::build(b, number).result(b)
    };
    let (kind, width) = (op.kind(rw), number(rw, size * stride));
    for bit in 0..size.max(1).ilog2() {
        let mask = number(rw, stride << bit);
        let shuffle = gpu::Shuffle::build(rw, value, mask, width, gpu::ShuffleMode::Xor);
        let other = Op::result(*shuffle, rw, 0);
        value = combine(rw, kind, value, other);
    }
    rw.replace(op, &[value]);
    Ok(())
}

pub(super) fn lower_all_reduce(op: gpu::AllReduce, rw: &mut Lowerer<'_>) -> Outcome {
    let is_exact = rw.state.env.options.is_exact;
    let is_uniform = op.uniform(rw) || is_exact && is_unconditional(*op, rw);
    let group = Group { scope: Scope::Workgroup, is_uniform, cluster_size: None };
    // The instructions for any group reach no further than a subgroup, in Vulkan and in OpenCL.
    let ty = rw.converted_type(op.value(rw))?;
    let is_possible = |&kind: &ReductionKind| {
        let needs_vote = matches!(kind, ReductionKind::MinimumF | ReductionKind::MaximumF);
        !is_exact
            || !needs_vote
                && ty.width(rw) >= Some(32)
                && group.uniform_instruction(rw, kind, ty).is_some()
    };
    match op.kind(rw).filter(is_possible) {
        Some(kind) => group.replace(rw, *op, kind),
        None => reduce_in_memory(op, rw),
    }
}

/// The threads whose values are combined.
#[derive(Clone, Copy)]
struct Group {
    scope: Scope,
    is_uniform: bool,
    cluster_size: Option<i32>,
}

impl Group {
    fn replace(self, rw: &mut Lowerer<'_>, op: Op, kind: ReductionKind) -> Outcome {
        use ReductionKind::*;
        let (value, ty) = (op.operand(rw, 0), op.result(rw, 0).ty(rw));
        let value = match kind {
            MinSI | MaxSI => rw.extended(value, Sign::Signed)?,
            MinUI | MaxUI => rw.extended(value, Sign::Unsigned)?,
            _ => rw.converted(value)?,
        };
        let converted = value.ty(rw);
        if !rw.state.env.options.is_exact && (converted == Type::I1 || converted.is_vector(rw)) {
            return Err("only a scalar that is not a boolean can be reduced".into());
        }
        check_computable(rw, op.result(rw, 0))?;
        let mut result = self.reduce(rw, kind, value);
        if matches!(kind, MinimumF | MaximumF) {
            // SPIR-V's minimum and maximum pass over a NaN.
            let is_nan = rw.test::<spirv::IsNan>(value);
            let (has_nan, nan) = (self.reduce(rw, Or, is_nan), rw.float(converted, f64::NAN));
            result = rw.select(has_nan, nan, result);
        }
        let result = rw.rounded(result, ty);
        rw.replace(op, &[result]);
        Ok(())
    }

    /// The op for a group that all gets there, if that is so and the target has it. Vulkan has none.
    fn uniform_instruction(
        self,
        rw: &Lowerer<'_>,
        kind: ReductionKind,
        ty: Type,
    ) -> Option<&'static OpDef> {
        let env = &rw.state.env;
        let fits = self.is_uniform && self.cluster_size.is_none() && !env.is_exact_shader();
        let def = instructions(rw, kind, ty).0?;
        Some(def).filter(|it| fits && it.opcode.is_some_and(|it| env.target.allows_instruction(it)))
    }

    fn reduce(self, rw: &mut Lowerer<'_>, kind: ReductionKind, value: Value) -> Value {
        let ty = value.ty(rw);
        let def = self.uniform_instruction(rw, kind, ty).unwrap_or(instructions(rw, kind, ty).1);
        let mut state = rw.state(def);
        let cluster_size = self.cluster_size.map(|size| rw.int(Type::I32, size.into()));
        let operation =
            cluster_size.map_or(GroupOperation::Reduce, |_| GroupOperation::ClusteredReduce);
        state.operands.extend([value].into_iter().chain(cluster_size));
        state.result_types.push(ty);
        state.set_attr(rw, "execution_scope", self.scope.to_attr(rw));
        state.set_attr(rw, "group_operation", operation.to_attr(rw));
        rw.create(&state).result(rw, 0)
    }
}

/// The op for a group that all gets there, if there is one, and the op for any group.
type Instructions = (Option<&'static OpDef>, &'static OpDef);

fn instructions(ir: &Ir, kind: ReductionKind, ty: Type) -> Instructions {
    match ty.element_or_self(ir) {
        Type::I1 => (None, on_booleans(kind)),
        scalar if scalar.is_float(ir) => on_floats(kind),
        _ => on_integers(kind),
    }
}

fn both<Uniform: OpKind, General: OpKind>() -> Instructions {
    (Some(Uniform::def()), General::def())
}

fn on_floats(kind: ReductionKind) -> Instructions {
    use ReductionKind::*;
    match kind {
        Add => both::<spirv::GroupFAdd, spirv::GroupNonUniformFAdd>(),
        Mul => both::<spirv::GroupFMulKHR, spirv::GroupNonUniformFMul>(),
        MinNumF | MinimumF => both::<spirv::GroupFMin, spirv::GroupNonUniformFMin>(),
        MaxNumF | MaximumF => both::<spirv::GroupFMax, spirv::GroupNonUniformFMax>(),
        _ => unreachable!("a reduction suits its type"),
    }
}

fn on_integers(kind: ReductionKind) -> Instructions {
    use ReductionKind::*;
    match kind {
        Add => both::<spirv::GroupIAdd, spirv::GroupNonUniformIAdd>(),
        Mul => both::<spirv::GroupIMulKHR, spirv::GroupNonUniformIMul>(),
        MinSI => both::<spirv::GroupSMin, spirv::GroupNonUniformSMin>(),
        MinUI => both::<spirv::GroupUMin, spirv::GroupNonUniformUMin>(),
        MaxSI => both::<spirv::GroupSMax, spirv::GroupNonUniformSMax>(),
        MaxUI => both::<spirv::GroupUMax, spirv::GroupNonUniformUMax>(),
        And => (None, spirv::GroupNonUniformBitwiseAnd::def()),
        Or => (None, spirv::GroupNonUniformBitwiseOr::def()),
        Xor => (None, spirv::GroupNonUniformBitwiseXor::def()),
        _ => unreachable!("a reduction suits its type"),
    }
}

/// As a signed number, `true` is -1.
fn on_booleans(kind: ReductionKind) -> &'static OpDef {
    use ReductionKind::*;
    match kind {
        Add | Xor => spirv::GroupNonUniformLogicalXor::def(),
        Mul | And | MinUI | MaxSI => spirv::GroupNonUniformLogicalAnd::def(),
        Or | MaxUI | MinSI => spirv::GroupNonUniformLogicalOr::def(),
        _ => unreachable!("a reduction suits its type"),
    }
}
