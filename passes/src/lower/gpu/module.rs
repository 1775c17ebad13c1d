//! Turning GPU modules into SPIR-V modules.

use tessir_dialect::spirv::attributes::TargetEnvAttr;
use tessir_dialect::spirv::availability::TargetEnv;
use tessir_dialect::spirv::{self, AddressingModel, Capability, MemoryModel};
use tessir_dialect::{func, gpu};
use tessir_engine::convert::{Outcome, Reason};
use tessir_engine::{
    Attr, Block, Builder, Flags, InsertPoint, Ir, Mapping, NamedAttr, Op, OpKind, OpState, OpView,
    Result, Types,
};

use crate::lower::driver::Scratch;
use crate::lower::memory_spaces::Mapped;
use crate::lower::{Environment, Lowerer, Lowering, MemorySpaces, Options};

/// How many functions, or modules of a few, one worker copies at a time.
const BATCH: usize = 64;

/// The first `#spirv.target_env` among the module's targets, or else its own `spirv.target_env`.
fn own_target(module: gpu::Module, ir: &Ir) -> Option<Attr> {
    let mut listed = module.targets(ir).unwrap_or_default().iter().copied();
    let listed = listed.find(|&it| TargetEnvAttr::DEF.params(ir, it).is_some());
    listed.or_else(|| module.attr(ir, TargetEnvAttr::NAME))
}

/// The module's own target, or else the nearest around it.
pub fn target_of(module: gpu::Module, ir: &Ir) -> Option<TargetEnv> {
    target_attr_of(module, ir).map(|it| TargetEnv::from(&it.vce))
}

/// The attribute that [`target_of`] reads.
pub fn target_attr_of(module: gpu::Module, ir: &Ir) -> Option<TargetEnvAttr> {
    let own = own_target(module, ir).and_then(|attr| TargetEnvAttr::of(ir, attr));
    own.or_else(|| TargetEnvAttr::lookup(*module, ir))
}

/// Turns each of the `gpu.module`s into a `spirv.module`, in place and in parallel: maps its memory
/// spaces, and runs `lowering` for its [target](target_of), or else for that of `default`. Fails as
/// the first module that fails does.
pub fn lower_modules(
    ir: &mut Ir,
    modules: &[Op],
    lowering: &Lowering,
    default: Environment,
) -> Result {
    let lower = |ir: &mut Ir, (mapped, scratch): &mut (Mapped, Scratch), module| {
        let target = target_of(gpu::Module::wrap(module), ir).unwrap_or(default.target);
        MemorySpaces::of(&target)
            .unwrap_or(MemorySpaces::Vulkan)
            .map_with(ir, module, mapped, 0)?;
        lowering.lower(ir, module, &Environment { target, ..default }, scratch, 0).map(drop)
    };
    ir.change_in_parallel(modules, &mut Default::default(), lower).into_iter().collect()
}

pub(super) fn lower_module(op: gpu::Module, rw: &mut Lowerer<'_>) -> Outcome {
    let env = rw.state.env;
    let (addressing, memory) = match MemorySpaces::of(&env.target) {
        Some(MemorySpaces::OpenCl) if env.options.has_64bit_index => {
            (AddressingModel::Physical64, MemoryModel::OpenCL)
        }
        Some(MemorySpaces::OpenCl) => (AddressingModel::Physical32, MemoryModel::OpenCL),
        _ if env.target.has(Capability::PhysicalStorageBufferAddresses) => {
            (AddressingModel::PhysicalStorageBuffer64, MemoryModel::GLSL450)
        }
        Some(MemorySpaces::Vulkan) => (AddressingModel::Logical, MemoryModel::GLSL450),
        None => return Err(Reason::remark("cannot deduce memory model from 'spirv.target_env'")),
    };
    let name = [b"__spv__", op.sym_name(rw).as_bytes(rw).unwrap_or_default()].concat();
    let name = Attr::string(rw, name);
    let target = own_target(op, rw).map(|it| NamedAttr::new(rw, TargetEnvAttr::NAME, it));
    rw.set_kind(op, spirv::Module::def());
    rw.set_discardable_attrs(op, target.as_slice());
    let module = spirv::Module::wrap(*op);
    module
        .set_addressing_model(rw, addressing)
        .set_memory_model(rw, memory)
        .set_sym_name(rw, Some(name));
    Ok(())
}

/// Lowers a copy of each `gpu.module` in `root`, so that the host can still name its kernels.
///
/// A shader's module goes before the original. An OpenCL module goes into it, and the kernels there
/// become stubs.
pub(super) fn lower_copies(ir: &mut Ir, root: Op, lowering: &Lowering, options: Options) -> Result {
    let originals = modules_in(root, ir);
    let copies = copies_of(ir, root, &originals);
    lower_modules(ir, &copies, lowering, Environment { target: TargetEnv::default(), options })?;
    for (&copy, &original) in copies.iter().zip(&originals) {
        if spirv::Module::wrap(copy).memory_model(ir) == MemoryModel::OpenCL {
            let body = body_of(original, ir);
            let functions: Vec<_> = body.ops(ir).filter_map(|op| op.cast(ir)).collect();
            functions.into_iter().for_each(|function| replace_with_stub(ir, function));
            ir.move_op(copy, InsertPoint::Start(body));
        }
    }
    Ok(())
}

/// Puts a copy before each of the `originals`, which are in `root`.
pub fn copies_of(ir: &mut Ir, root: Op, originals: &[Op]) -> Vec<Op> {
    let copies = copy_modules(ir, originals, body_of(root, ir));
    for (&copy, &original) in copies.iter().zip(originals) {
        ir.move_op(copy, InsertPoint::Before(original));
    }
    copies
}

fn body_of(module: Op, ir: &Ir) -> Block {
    module.region(ir, 0).entry(ir).expect("a module has a block")
}

/// The `gpu.module`s in `root` and in the modules nested in it.
pub fn modules_in(root: Op, ir: &Ir) -> Vec<Op> {
    let (mut modules, mut walk) = (Vec::new(), root.walk(ir));
    while let Some(op) = walk.next() {
        let is_wanted = op.is::<gpu::Module>(ir);
        modules.extend(is_wanted.then_some(op));
        if is_wanted || !op.has(ir, Flags::SYMBOL_TABLE) {
            walk.skip_regions();
        }
    }
    modules
}

/// Copies `modules` to the end of `block`: a large one by its functions, and the others whole.
fn copy_modules(ir: &mut Ir, modules: &[Op], block: Block) -> Vec<Op> {
    let is_large = |&module: &Op| {
        let mut ops = body_of(module, ir).ops(ir);
        ops.clone().nth(BATCH).is_some() && ops.all(|op| op.has(ir, Flags::FUNCTION))
    };
    let sized: Vec<_> = modules.iter().map(|module| (*module, is_large(module))).collect();
    let small: Vec<_> = sized.iter().filter(|it| !it.1).map(|it| it.0).collect();
    let mut small = copy_in_parallel(ir, &small, block).into_iter();
    let copy = |(module, is_large): (Op, bool)| {
        if !is_large {
            return small.next().expect("each small module has been copied");
        }
        let copy = ir.create_op(&OpState::of(ir, module), InsertPoint::End(block));
        let (functions, body): (Vec<_>, _) =
            (body_of(module, ir).ops(ir).collect(), ir.append_block(copy.region(ir, 0)));
        copy_in_parallel(ir, &functions, body);
        copy
    };
    sized.into_iter().map(copy).collect()
}

/// Appends copies of the self-contained `ops` to `block`, and returns them.
fn copy_in_parallel(ir: &mut Ir, ops: &[Op], block: Block) -> Vec<Op> {
    let last = block.last_op(ir);
    let jobs = ops.chunks(BATCH).map(|batch| (batch, 0)).collect();
    let Ok(()) = ir.append_in_parallel(block, jobs, |b, batch| {
        let point = b.point;
        batch.iter().for_each(|&op| _ = b.clone_op(op, point, &mut Mapping::default()));
        Ok::<_, std::convert::Infallible>(())
    });
    let first = last.map_or(block.first_op(ir), |last| last.next(ir));
    first.into_iter().flat_map(|first| first.onwards(ir)).collect()
}

/// Leaves only the name and the arguments of a kernel. No one can call any other function.
fn replace_with_stub(ir: &mut Ir, function: gpu::Func) {
    if function.is_kernel(ir) {
        let (name, ty) = (function.symbol_name(ir), function.function_type(ir));
        let arguments = Types::from_slice(function.function().argument_types(ir));
        let b = &mut Builder::before(ir, *function);
        let stub = func::Func::build(b, name.expect("a function has a name"), ty);
        b.set_attr(stub, gpu::Func::KERNEL, Attr::UNIT);
        let body = stub.body(b);
        let entry = b.append_block_with(body, &arguments);
        func::Return::build(&mut b.at(InsertPoint::End(entry)), &[]);
    }
    ir.erase_op(function);
}
