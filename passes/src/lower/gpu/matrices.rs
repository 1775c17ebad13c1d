//! The matrices of a subgroup, which become cooperative matrices.

use tessir_dialect::gpu::{self, MmaElementwiseKind as Kind, MmaMatrixType};
use tessir_dialect::spirv::attributes::{CooperativeMatrixPropertiesKHR, TargetEnvAttr};
use tessir_dialect::spirv::types::PointerType;
use tessir_dialect::spirv::{
    self, CooperativeMatrixLayoutKHR, CooperativeMatrixOperandsKHR, Scope, StorageClass,
};
use tessir_dialect::{Mixed, arith, scf};
use tessir_engine::convert::Outcome;
use tessir_engine::{Builder, InsertPoint, Ir, Op, Signedness, Type, Value};

use crate::lower::memref::whole_element_pointer;
use crate::lower::{Emit, Lowerer, Patterns};

pub(super) fn populate(patterns: &mut Patterns) {
    patterns
        .add(lower_load)
        .add(lower_store)
        .add(lower_compute)
        .add(lower_constant)
        .add(lower_extract)
        .add(lower_insert)
        .add(lower_elementwise);
}

fn layout(
    rw: &mut Lowerer<'_>,
    lead_dimension: i64,
    is_transposed: bool,
) -> Outcome<(Value, CooperativeMatrixLayoutKHR)> {
    use CooperativeMatrixLayoutKHR::{ColumnMajor, RowMajor};
    u32::try_from(lead_dimension).or(Err("its lead dimension does not fit 32 bits"))?;
    Ok((rw.int(Type::I32, lead_dimension), if is_transposed { ColumnMajor } else { RowMajor }))
}

/// The pointer to the first element of a matrix.
fn first_element(rw: &mut Lowerer<'_>, memref: Value, indices: &[Value]) -> Outcome<Value> {
    let pointer = whole_element_pointer(rw, memref, indices)?;
    match spirv::pointer_type(pointer, rw).storage_class() {
        StorageClass::Function
        | StorageClass::Private
        | StorageClass::Uniform
        | StorageClass::PushConstant => {
            Err("a matrix must be in a storage buffer or in workgroup memory".into())
        }
        _ => Ok(pointer),
    }
}

fn lower_load(op: gpu::MmaLoad, rw: &mut Lowerer<'_>) -> Outcome {
    let (ty, memref, indices) =
        (rw.converted_type(op.result(rw))?, op.memref(rw), op.indices(rw).to_vec());
    let pointer = first_element(rw, memref, &indices)?;
    let (stride, layout) = layout(rw, op.lead_dimension(rw), op.is_transposed(rw))?;
    let load = spirv::CooperativeMatrixLoadKHR::build(rw, ty, pointer, stride, layout);
    rw.replace_with(op, load);
    Ok(())
}

fn lower_store(op: gpu::MmaStore, rw: &mut Lowerer<'_>) -> Outcome {
    let (value, memref, indices) = (op.value(rw), op.memref(rw), op.indices(rw).to_vec());
    let (value, pointer) = (rw.converted(value)?, first_element(rw, memref, &indices)?);
    let (stride, layout) = layout(rw, op.lead_dimension(rw), op.is_transposed(rw))?;
    spirv::CooperativeMatrixStoreKHR::build(rw, pointer, value, stride, layout);
    rw.erase(op);
    Ok(())
}

/// The signs of the types mean nothing to SPIR-V, so the product says them.
fn lower_compute(op: gpu::MmaCompute, rw: &mut Lowerer<'_>) -> Outcome {
    use CooperativeMatrixOperandsKHR as Signs;
    let types = [op.a(rw), op.b(rw), op.c(rw)].map(|it| matrix_type(it, rw));
    let operands = rw.converted_operands(op)?;
    if rw.state.env.options.is_exact {
        check_shape(*op, rw, types)?;
    }
    let product =
        spirv::CooperativeMatrixMulAddKHR::build(rw, operands[0], operands[1], operands[2]);
    let is_signed =
        |it: MmaMatrixType| matches!(it.element.as_integer(rw), Some((_, Signedness::Signed)));
    let sign = |matrix, flag| {
        if is_signed(matrix) { flag | Signs::C_SIGNED | Signs::RESULT_SIGNED } else { Signs::NONE }
    };
    let signs = sign(types[0], Signs::A_SIGNED) | sign(types[1], Signs::B_SIGNED);
    if signs != Signs::NONE {
        product.set_matrix_operands(rw, Some(signs));
    }
    rw.replace_with(op, product);
    Ok(())
}

fn matrix_type(matrix: Value, ir: &Ir) -> MmaMatrixType {
    MmaMatrixType::of(ir, matrix.ty(ir)).expect("the value is a matrix")
}

/// Fails if the target lists its products, and this one is not among them.
fn check_shape(op: Op, ir: &Ir, [a, b, c]: [MmaMatrixType; 3]) -> Outcome {
    let listed =
        TargetEnvAttr::lookup(op, ir).and_then(|it| it.limits.cooperative_matrix_properties_khr);
    let Some(listed) = listed.and_then(|it| it.as_array(ir)) else { return Ok(()) };
    let is_like = |first: Type, second: Type| {
        first == second
            || first.is_integer(ir) && second.is_integer(ir) && first.width(ir) == second.width(ir)
    };
    let fits = |it: CooperativeMatrixPropertiesKHR| {
        let types = [(it.a_type, a), (it.b_type, b), (it.c_type, c), (it.result_type, c)];
        [it.m_size, it.n_size, it.k_size].map(i64::from) == [a.rows, b.columns, a.columns]
            && it.scope == Scope::Subgroup
            && types.into_iter().all(|(ty, matrix)| is_like(ty, matrix.element))
    };
    match listed.iter().filter_map(|&it| CooperativeMatrixPropertiesKHR::of(ir, it)).any(fits) {
        true => Ok(()),
        false => Err("the target's 'cooperative_matrix_properties_khr' has no such product".into()),
    }
}

fn lower_constant(op: gpu::MmaConstant, rw: &mut Lowerer<'_>) -> Outcome {
    let (ty, operands) = (rw.converted_type(op.result(rw))?, rw.converted_operands(op)?);
    let matrix = rw.emit::<spirv::CompositeConstruct>(ty, &operands);
    rw.replace(op, &[matrix]);
    Ok(())
}

/// A variable that holds the converted `matrix`, and a pointer to its element at `index`.
fn spill(b: &mut Builder<'_>, matrix: Value, index: Value, element: Type) -> [Value; 2] {
    let [whole, part] =
        [matrix.ty(b), element].map(|it| PointerType::new(b, it, StorageClass::Function).ty());
    let variable = spirv::Variable::build(b, whole, None, StorageClass::Function).pointer(b);
    spirv::Store::build(b, variable, matrix);
    [variable, b.emit::<spirv::AccessChain>(part, &[variable, index])]
}

fn constant_position(index: Value, ir: &Ir) -> Option<i32> {
    index.constant(ir)?.as_i64(ir)?.try_into().ok()
}

const ONE_INDEX: &str = "a thread's elements have one index";

fn lower_extract(op: gpu::MmaExtract, rw: &mut Lowerer<'_>) -> Outcome {
    let [matrix, index] = rw.converted_operands(op)?[..] else { return Err(ONE_INDEX.into()) };
    let ty = rw.converted_type(op.result(rw))?;
    let element = match constant_position(index, rw) {
        Some(at) => spirv::CompositeExtract::try_build(rw, matrix, &[at])
            .ok_or("its index is negative")?
            .component(rw),
        None => {
            let [_, pointer] = spill(rw, matrix, index, ty);
            spirv::Load::through(rw, pointer).value(rw)
        }
    };
    rw.replace(op, &[element]);
    Ok(())
}

fn lower_insert(op: gpu::MmaInsert, rw: &mut Lowerer<'_>) -> Outcome {
    let [value, matrix, index] = rw.converted_operands(op)?[..] else {
        return Err(ONE_INDEX.into());
    };
    let (ty, element) = (matrix.ty(rw), value.ty(rw));
    let updated = match constant_position(index, rw) {
        Some(at) => {
            let indices = spirv::i32_list(rw, [at]);
            spirv::CompositeInsert::build(rw, ty, value, matrix, indices).updated(rw)
        }
        None => {
            let [variable, pointer] = spill(rw, matrix, index, element);
            spirv::Store::build(rw, pointer, value);
            spirv::Load::through(rw, variable).value(rw)
        }
    };
    rw.replace(op, &[updated]);
    Ok(())
}

fn lower_elementwise(op: gpu::MmaElementwise, rw: &mut Lowerer<'_>) -> Outcome {
    let (kind, ty, operands) =
        (op.kind(rw), rw.converted_type(op.result(rw))?, rw.converted_operands(op)?);
    let count = if matches!(kind, Kind::NegateF | Kind::NegateS | Kind::ExtF) { 1 } else { 2 };
    let is_on_integers = matches!(
        kind,
        Kind::AddI | Kind::SubI | Kind::MulI | Kind::DivS | Kind::DivU | Kind::NegateS
    );
    if operands.len() != count
        || is_on_integers != matrix_type(op.result(rw), rw).element.is_integer(rw)
        || kind != Kind::ExtF && operands.iter().any(|it| it.ty(rw) != ty)
    {
        return Err("its operands do not suit its kind and its result".into());
    }
    let result = match kind {
        Kind::AddF => rw.emit::<spirv::FAdd>(ty, &operands),
        Kind::SubF => rw.emit::<spirv::FSub>(ty, &operands),
        Kind::DivF => rw.emit::<spirv::FDiv>(ty, &operands),
        Kind::AddI => rw.emit::<spirv::IAdd>(ty, &operands),
        Kind::SubI => rw.emit::<spirv::ISub>(ty, &operands),
        Kind::MulI => rw.emit::<spirv::IMul>(ty, &operands),
        Kind::DivS => rw.emit::<spirv::SDiv>(ty, &operands),
        Kind::DivU => rw.emit::<spirv::UDiv>(ty, &operands),
        Kind::NegateF => rw.emit::<spirv::FNegate>(ty, &operands),
        Kind::NegateS => rw.emit::<spirv::SNegate>(ty, &operands),
        Kind::ExtF => rw.emit::<spirv::FConvert>(ty, &operands),
        Kind::MulF => multiply(rw, operands[0], operands[1]),
        Kind::MaxF => each_element(rw, op, ty, Builder::binary::<arith::MaximumF>),
        Kind::MinF => each_element(rw, op, ty, Builder::binary::<arith::MinimumF>),
    };
    rw.replace(op, &[result]);
    Ok(())
}

fn multiply(b: &mut Builder<'_>, lhs: Value, rhs: Value) -> Value {
    let scalar =
        |matrix: Value| matrix.defined_by::<spirv::CompositeConstruct>(b)?.operands(b).next();
    match (scalar(lhs), scalar(rhs)) {
        (Some(scalar), _) => b.binary::<spirv::MatrixTimesScalar>(rhs, scalar),
        (_, Some(scalar)) => b.binary::<spirv::MatrixTimesScalar>(lhs, scalar),
        _ => b.binary::<spirv::FMul>(lhs, rhs),
    }
}

/// A loop that combines each pair of the thread's elements. The matrices become `converted`.
fn each_element<'a>(
    b: &mut Builder<'a>,
    op: gpu::MmaElementwise,
    converted: Type,
    combine: fn(&mut Builder<'a>, Value, Value) -> Value,
) -> Value {
    let (inputs, ty, outside) = (op.inputs(b).to_vec(), op.result(b).ty(b), b.point);
    let length = spirv::CooperativeMatrixLengthKHR::build(b, converted).result(b);
    let length = b.emit::<arith::IndexCast>(Type::INDEX, &[length]);
    let [zero, one] = [0, 1].map(|it| Mixed::Static(it).to_value(b));
    let repeat = scf::For::build(b, &[ty], zero, length, one, &inputs[..1]);
    let body = repeat.body(b);
    let body = b.append_block_with(body, &[Type::INDEX, ty]);

    b.point = InsertPoint::End(body);
    let (at, so_far, element) =
        (body.argument(b, 0), body.argument(b, 1), matrix_type(inputs[0], b).element);
    let [lhs, rhs] = [inputs[0], inputs[1]].map(|it| b.emit::<gpu::MmaExtract>(element, &[it, at]));
    let combined = combine(b, lhs, rhs);
    let next = b.emit::<gpu::MmaInsert>(ty, &[combined, so_far, at]);
    scf::Yield::build(b, &[next]);
    b.point = outside;
    repeat.result(b, 0)
}
