//! Memory that is there for a whole launch: globals, and dynamic shared memory. Calls have been
//! inlined, so an allocation at the start of the kernel stands for each.

use hashbrown::HashMap;
use tessir_dialect::gpu;
use tessir_dialect::memref::{self, Alloca};
use tessir_dialect::spirv::StorageClass;
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Attr, Builder, InsertPoint, Ir, Op, Result, Type, Value};

use crate::lower::MemorySpaces;
use crate::lower::gpu::INITIAL_VALUE;
use crate::lower::kernels::launches::DYNAMIC_MEMORY;

/// What the globals of a GPU module were, by name.
pub struct Globals(HashMap<Attr, Global>);

struct Global {
    /// Its elements, or `unit` if it has none yet. There is neither if it is only declared.
    initial_value: Option<Attr>,
    is_constant: bool,
}

impl Globals {
    /// Takes the globals out of `module`.
    pub fn take(ir: &mut Ir, module: gpu::Module) -> Self {
        let ops: Vec<memref::Global> =
            module.body(ir).ops(ir).filter_map(|op| op.cast(ir)).collect();
        let take = |op: memref::Global| {
            let global =
                Global { initial_value: op.initial_value(ir), is_constant: op.is_constant(ir) };
            let name = op.sym_name(ir);
            ir.erase_op(op);
            (name, global)
        };
        Self(ops.into_iter().map(take).collect())
    }
}

/// The allocations that one function has been given so far.
pub(super) struct Statics<'a> {
    function: FunctionLike,
    globals: &'a Globals,
    by_name: HashMap<Attr, Value>,
    dynamic_memory: Option<Value>,
}

impl<'a> Statics<'a> {
    pub fn new(function: FunctionLike, globals: &'a Globals) -> Self {
        Self { function, globals, by_name: HashMap::new(), dynamic_memory: None }
    }

    pub fn global(&mut self, ir: &mut Ir, op: memref::GetGlobal) -> Result<Value> {
        let (name, ty) = (op.global(ir), op.result(ir).ty(ir));
        if let Some(&known) = self.by_name.get(&name) {
            return Ok(known);
        }
        let global = self
            .globals
            .0
            .get(&name)
            .ok_or_else(|| op.error(ir, "names no global of its GPU module"))?;
        let elements = global.initial_value.filter(|&it| it != Attr::UNIT);
        let problem = match MemorySpaces::Vulkan.storage_class(ir, memref::memory_space(ir, ty)) {
            Some(StorageClass::Workgroup) if elements.is_some() => {
                Some("workgroup memory has no initial value")
            }
            Some(StorageClass::Workgroup | StorageClass::Function | StorageClass::Private) => None,
            _ if global.is_constant && elements.is_some() => None,
            _ => {
                Some("only a constant can be global to all threads: pass the buffer as an argument")
            }
        };
        let has_layout = memref::MemRefType::of(ir, ty).is_some_and(|it| it.layout.is_some());
        let problem = problem
            .or((has_layout && elements.is_some())
                .then_some("it has a layout and an initial value"));
        if let Some(problem) = problem {
            return Err(
                op.error(ir, format!("names a global that a kernel cannot have: {problem}"))
            );
        }
        let buffer = self.allocate(ir, *op, ty);
        ir.set_attr(buffer, INITIAL_VALUE, elements);
        self.by_name.insert(name, buffer.memref(ir));
        Ok(buffer.memref(ir))
    }

    pub fn dynamic_memory(
        &mut self,
        b: &mut Builder<'_>,
        op: gpu::DynamicSharedMemory,
    ) -> Result<Value> {
        let ty = op.memref(b).ty(b);
        let buffer = match self.dynamic_memory {
            Some(known) => known,
            None => {
                let message = "needs each launch of its kernel to have a constant 'dynamic_shared_memory_size'";
                let bytes = self.function.attr(b, DYNAMIC_MEMORY).and_then(|it| it.as_i64(b));
                let bytes = bytes.ok_or_else(|| op.error(b, message))?;
                let sized = Type::memref(b, &[bytes], Type::I8, None, memref::memory_space(b, ty))?;
                *self.dynamic_memory.insert(self.allocate(b, *op, sized).memref(b))
            }
        };
        Ok(memref::Cast::build(b, ty, buffer).dest(b))
    }

    fn allocate(&self, ir: &mut Ir, user: Op, ty: Type) -> Alloca {
        let b = &mut Builder::before(ir, user);
        b.point = InsertPoint::Start(self.function.body(b).entry(b).expect("an op is in it"));
        Alloca::build(b, ty, &[], &[])
    }
}
