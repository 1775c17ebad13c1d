//! The ops on memrefs that are neither views nor accesses to one element.

use tessir_dialect::memref::{self, MemRefType};
use tessir_dialect::spirv::attributes::InterfaceVarAbi;
use tessir_dialect::views::Slice;
use tessir_dialect::{Mixed, arith, gpu, scf};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{
    Builder, DYNAMIC, Enum, InsertPoint, Ir, Op, OpKind, Result, Type, Types, Values,
};

use super::statics::Statics;
use crate::lower::Emit;

pub(super) fn expand(b: &mut Builder<'_>, op: Op, statics: &mut Statics<'_>) -> Result {
    if op.is::<memref::Dealloc>(b) || op.is::<memref::Prefetch>(b) {
        b.erase(op);
    } else if op.is::<memref::Alloc>(b) {
        // Memory that is not a workgroup's belongs to the thread that allocates it.
        let sizes = op.attr(b, "operandSegmentSizes");
        b.set_kind(op, memref::Alloca::def());
        b.set_attr(op, "operandSegmentSizes", sizes);
    } else if op.is::<memref::DistinctObjects>(b) {
        let operands = op.operands(b).to_vec();
        b.replace(op, &operands);
    } else if let Some(op) = op.cast(b) {
        inline_scope(b, op);
    } else if let Some(op) = op.cast(b) {
        copy(b, op)?;
    } else if let Some(op) = op.cast(b) {
        reshape(b, op)?;
    } else if let Some(op) = op.cast::<memref::GetGlobal>(b) {
        let memref = statics.global(b, op)?;
        b.replace(op, &[memref]);
    } else if let Some(op) = op.cast::<gpu::DynamicSharedMemory>(b) {
        let memref = statics.dynamic_memory(b, op)?;
        b.replace(op, &[memref]);
    }
    Ok(())
}

/// Each allocation is a variable of its own, so nothing is freed.
fn inline_scope(b: &mut Builder<'_>, op: memref::AllocaScope) {
    let block = op.body(b).entry(b).expect("a scope has a block");
    let end = block.terminator(b).expect("a block has a terminator");
    let results = end.operands(b).to_vec();
    b.erase_op(end);
    b.inline_block(block, InsertPoint::Before(*op), &[]);
    b.replace(op, &results);
}

/// The thread copies each element.
fn copy(b: &mut Builder<'_>, op: memref::CopyOp) -> Result {
    let (source, target) = (op.source(b), op.target(b));
    let ranks = [source, target].map(|it| it.ty(b).shape(b).map(<[i64]>::len));
    let [Some(rank), Some(_)] = ranks else {
        return Err(op.error(b, "needs ranked memrefs in a kernel"));
    };
    let ([zero, one], mut indices) =
        ([0, 1].map(|it| Mixed::Static(it).to_value(b)), Values::new());
    for dim in 0..rank {
        let dim = Mixed::Static(dim as i64).to_value(b);
        let size = memref::Dim::build(b, source, dim).result(b);
        let body = scf::For::build(b, &[], zero, size, one, &[]).body(b);
        let body = b.append_block_with(body, &[Type::INDEX]);
        b.point = InsertPoint::Before(*scf::Yield::build(&mut b.at(InsertPoint::End(body)), &[]));
        indices.push(body.argument(b, 0));
    }
    let element = memref::Load::build(b, source, &indices).result(b);
    memref::Store::build(b, element, target, &indices);
    b.erase(op);
    Ok(())
}

fn reshape(b: &mut Builder<'_>, op: memref::Reshape) -> Result {
    let (ty, shape) = (op.result(b).ty(b), op.shape(b));
    let memref =
        MemRefType::of(b, ty).ok_or_else(|| op.error(b, "needs a ranked result in a kernel"))?;
    let (sizes, strides) =
        (memref.shape.to_vec(), memref.strides(b).expect("it is packed").strides);
    let (mut layout, mut product) = (Slice::default(), Mixed::Static(1).to_value(b));
    layout.offsets.push(Mixed::Static(0));
    for (dim, (size, stride)) in sizes.into_iter().zip(strides).enumerate().rev() {
        let dim = Mixed::Static(dim as i64).to_value(b);
        let mut loaded = memref::Load::build(b, shape, &[dim]).result(b);
        if loaded.ty(b) != Type::INDEX {
            loaded = b.emit::<arith::IndexCast>(Type::INDEX, &[loaded]);
        }
        let known = |number, value| {
            if number == DYNAMIC { Mixed::Dynamic(value) } else { Mixed::Static(number) }
        };
        layout.sizes.insert(0, known(size, loaded));
        layout.strides.insert(0, known(stride, product));
        product = b.binary::<arith::MulI>(product, loaded);
    }
    let source = op.source(b);
    let view = memref::ReinterpretCast::with_layout(b, ty, source, &layout);
    b.replace_with(op, view);
    Ok(())
}

/// Makes a memref of each argument of a shader that is a vector which SPIR-V lacks.
pub fn read_long_vectors_from_memory(ir: &mut Ir, kernel: FunctionLike) {
    let Some(first) = kernel.body(ir).ops(ir).next() else { return };
    let mut types = Types::from_slice(kernel.argument_types(ir));
    for (position, ty) in types.iter_mut().enumerate() {
        if !ty.is_vector(ir) || matches!(ty.shape(ir), Some([] | [..=4])) {
            continue;
        }
        let abi = kernel.argument_attr(ir, position, InterfaceVarAbi::NAME);
        let mut abi = abi.and_then(|it| InterfaceVarAbi::of(ir, it));
        let space = abi.as_mut().and_then(|it| it.storage_class.take()).map(|it| it.to_attr(ir));
        let abi = abi.map(|it| it.to_attr(ir));
        kernel.set_argument_attr(ir, position, InterfaceVarAbi::NAME, abi);

        *ty = Type::memref(ir, &[], *ty, None, space).expect("a memref can hold a vector");
        let argument = kernel.body(ir).arguments(ir).get(position).expect("it is an argument");
        ir.set_type(argument, *ty);
        let load = memref::Load::build(&mut Builder::before(ir, first), argument, &[]);
        let value = load.result(ir);
        ir.replace_uses(argument, value);
        ir.set_operand(load, 0, argument);
    }
    if types[..] != *kernel.argument_types(ir) {
        kernel.set_signature(ir, &types, &[]);
    }
}
