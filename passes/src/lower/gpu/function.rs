//! Kernels, and where their arguments are bound.

use smallvec::SmallVec;
use tessir_dialect::memref::MemRefType;
use tessir_dialect::spirv::StorageClass;
use tessir_dialect::spirv::attributes::{EntryPointAbi, InterfaceVarAbi};
use tessir_dialect::{Mixed, arith, gpu, memref, vector};
use tessir_engine::analysis::SymbolTable;
use tessir_engine::convert::{Outcome, Reason};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Attr, DYNAMIC, Enum, InsertPoint, Ir, Op, Type, Types, Values};

use super::memory::allocate_attributions;
use crate::lower::Lowerer;
use crate::lower::func::{become_function, check_result_count};

type Bindings = SmallVec<[InterfaceVarAbi; 8]>;

pub(super) fn lower_function(op: gpu::Func, rw: &mut Lowerer<'_>) -> Outcome {
    let (function, is_kernel) = (op.function(), op.is_kernel(rw));
    let (arguments, results) = function.signature(rw);
    check_result_count(results.len())?;
    rw.types().convert_all(rw, arguments.iter().chain(results).copied())?;
    let is_bound = is_kernel && !rw.state.env.is_opencl();
    let mut bindings = if is_bound { bindings(function, rw)? } else { Bindings::new() };
    if rw.state.env.is_exact_shader() {
        check_push_constants(function, rw, &bindings)?;
    }
    let abi = is_kernel.then(|| entry_point_abi(op, rw)).transpose()?.map(|abi| abi.to_attr(rw));

    allocate_attributions(op, rw);
    if is_bound && rw.state.env.options.is_exact {
        read_narrow_arguments_from_memory(function, rw, &mut bindings);
    }
    if is_kernel && rw.state.env.options.is_exact && rw.state.env.is_opencl() {
        take_booleans_as_bytes(function, rw);
    }
    for (position, binding) in bindings.into_iter().enumerate() {
        let binding = binding.to_attr(rw);
        function.set_argument_attr(rw, position, InterfaceVarAbi::NAME, Some(binding));
    }
    rw.convert_entry_signature(function)?;

    let name = op.symbol_name(rw);
    let count = (!rw.state.env.options.is_exact).then(|| Attr::int(rw, Type::I64, 0));
    op.set_workgroup_attrib_attrs(rw, None).set_private_attrib_attrs(rw, None);
    rw.set_attr(op, gpu::Func::WORKGROUP_COUNT, count);
    rw.set_attr(op, gpu::Func::KERNEL, None);
    rw.set_attr(op, EntryPointAbi::NAME, abi);
    // The name is one of `spirv.func`'s declared attributes, and not of `gpu.func`'s.
    rw.set_attr(op, SymbolTable::NAME, None);
    become_function(*op, rw);
    rw.set_attr(op, SymbolTable::NAME, name);
    Ok(())
}

/// The kernel's own ABI, with its known block size if that has no workgroup size.
fn entry_point_abi(op: gpu::Func, rw: &Lowerer<'_>) -> Outcome<EntryPointAbi> {
    let own = op.attr(rw, EntryPointAbi::NAME).and_then(|it| EntryPointAbi::of(rw, it));
    let known = op.attr(rw, "known_block_size").or_else(|| op.attr(rw, "gpu.known_block_size"));
    let mut abi = own.unwrap_or_default();
    abi.workgroup_size = abi.workgroup_size.or(known);
    let env = &rw.state.env;
    match (abi.workgroup_size, env.options.is_exact) {
        (None, true) if !env.is_opencl() => Err("the kernel has no workgroup size: give it \
             'spirv.entry_point_abi' with a 'workgroup_size', or 'known_block_size'"
            .into()),
        (None, false) if own.is_none() => Err(Reason::remark(
            "match failure: missing 'spirv.entry_point_abi' attribute, which gives the workgroup size",
        )),
        _ => Ok(abi),
    }
}

/// The size along each axis of the workgroups that run `op`, if its function says.
pub(super) fn workgroup_size(op: Op, ir: &Ir) -> Option<[i64; 3]> {
    let sizes = enclosing_abi(op, ir)?.workgroup_size?.as_dense_array(ir)?;
    Some([0, 1, 2].map(|axis| if axis < sizes.len() { sizes.get(axis) } else { 1 }))
}

/// The ABI of the function that `op` is in, if that is a kernel.
pub(super) fn enclosing_abi(op: Op, ir: &Ir) -> Option<EntryPointAbi> {
    EntryPointAbi::of(ir, op.enclosing::<FunctionLike>(ir)?.attr(ir, EntryPointAbi::NAME)?)
}

/// Where the arguments say that they are bound. If none says, they are in set 0, in order.
fn bindings(function: FunctionLike, rw: &Lowerer<'_>) -> Outcome<Bindings> {
    let types = function.argument_types(rw);
    let given =
        |at| InterfaceVarAbi::of(rw, function.argument_attr(rw, at, InterfaceVarAbi::NAME)?);
    if (0..types.len()).any(|at| given(at).is_some()) {
        let missing = |at| {
            let name = InterfaceVarAbi::NAME;
            Reason::remark(format!("match failure: missing '{name}' attribute at argument {at}"))
        };
        return (0..types.len()).map(|at| given(at).ok_or_else(|| missing(at))).collect();
    }
    let default = |(binding, &ty): (u32, &Type)| {
        let is_scalar = ty == Type::INDEX || ty.is_integer(rw) || ty.is_float(rw);
        let is_value = is_scalar || ty.is_vector(rw) && rw.state.env.options.is_exact;
        let storage_class = is_value.then_some(StorageClass::StorageBuffer);
        InterfaceVarAbi { descriptor_set: 0, binding, storage_class }
    };
    Ok((0..).zip(types).map(default).collect())
}

/// Vulkan gives a kernel one block of push constants, of a fixed size.
fn check_push_constants(function: FunctionLike, ir: &Ir, bindings: &Bindings) -> Outcome {
    let is_pushed = |&(&ty, binding): &(&Type, &InterfaceVarAbi)| {
        let space = MemRefType::of(ir, ty).and_then(|memref| memref.memory_space);
        let class = space.and_then(|space| StorageClass::from_attr(ir, space));
        class.or(binding.storage_class) == Some(StorageClass::PushConstant)
    };
    let mut pushed = function.argument_types(ir).iter().zip(bindings).filter(is_pushed);
    let shape = pushed.next().and_then(|(ty, _)| ty.shape(ir)).unwrap_or_default();
    if shape.contains(&DYNAMIC) || pushed.next().is_some() {
        return Err("only one argument, of a static shape, can be in 'PushConstant': \
             use storage buffers for the others"
            .into());
    }
    Ok(())
}

/// A scalar of under 32 bits, or a vector of them, is in its buffer as it would be in a memref,
/// whatever type stands for it in the kernel.
fn read_narrow_arguments_from_memory(
    function: FunctionLike,
    rw: &mut Lowerer<'_>,
    bindings: &mut Bindings,
) {
    let entry = function.body(rw).entry(rw).expect("a kernel has a body");
    let mut types = Types::from_slice(function.argument_types(rw));
    for (position, (ty, binding)) in types.iter_mut().zip(bindings).enumerate() {
        let (own, scalar) = (*ty, ty.element_or_self(rw));
        let is_narrow = scalar != Type::INDEX
            && scalar.width(rw).is_some_and(|width| width < 32)
            && (own == scalar || own.is_vector(rw));
        let Some(class) = binding.storage_class.take_if(|_| is_narrow) else { continue };
        let (shape, space) = (own.shape(rw).unwrap_or_default(), Some(class.to_attr(rw)));
        *ty = Type::memref(rw, shape, scalar, None, space).expect("it is of scalars");
        let argument = entry.argument(rw, position);
        rw.set_type(argument, *ty);
        let first = entry.first_op(rw).expect("a block has a terminator");
        let b = &mut rw.at(InsertPoint::Before(first));
        let load = if own == scalar {
            *memref::Load::build(b, argument, &[])
        } else {
            let rank = own.shape(b).unwrap_or_default().len();
            let origin: Values = (0..rank).map(|_| Mixed::Static(0).to_value(b)).collect();
            *vector::Load::build(b, own, argument, &origin)
        };
        let value = load.result(b, 0);
        b.replace_uses(argument, value);
        b.set_operand(load, 0, argument);
    }
    function.set_signature(rw, &types, &[]);
}

/// No parameter of an OpenCL kernel can be a boolean.
fn take_booleans_as_bytes(function: FunctionLike, rw: &mut Lowerer<'_>) {
    let entry = function.body(rw).entry(rw).expect("a kernel has a body");
    let mut types = Types::from_slice(function.argument_types(rw));
    for (position, ty) in types.iter_mut().enumerate() {
        if ty.element_or_self(rw) != Type::I1 || ty.is_memref(rw) {
            continue;
        }
        let (argument, booleans) = (entry.argument(rw, position), *ty);
        *ty = ty.with_element(rw, Type::I8);
        rw.set_type(argument, *ty);
        let first = entry.first_op(rw).expect("a block has a terminator");
        let cast = arith::TruncI::build(&mut rw.at(InsertPoint::Before(first)), booleans, argument);
        let value = Op::result(*cast, rw, 0);
        rw.replace_uses(argument, value);
        rw.set_operand(cast, 0, argument);
    }
    function.set_signature(rw, &types, &[]);
}
