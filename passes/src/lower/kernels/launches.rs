//! What the host's launches say about kernels.

use hashbrown::HashMap;
use tessir_dialect::gpu;
use tessir_dialect::spirv::attributes::EntryPointAbi;
use tessir_engine::analysis::SymbolTable;
use tessir_engine::{
    Attr, AttrKind, Diagnostic, InsertPoint, Ir, Mapping, Op, PassContext, Result, Severity, Value,
};

/// What a launch decides that a binary must state.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Launch {
    /// The threads of a workgroup along each axis.
    pub workgroup_size: [u32; 3],
    /// The bytes of `gpu.dynamic_shared_memory`.
    pub dynamic_memory: u32,
}

/// The attribute of a copy of a kernel that has the name of the original.
pub(super) const ORIGINAL: &str = "tessir.kernel";

/// The attribute of a kernel that has the bytes of its dynamic shared memory.
pub(super) const DYNAMIC_MEMORY: &str = "tessir.dynamic_memory";

/// The launches of each kernel, by the op around its module, that module's name and its own.
#[derive(Default)]
pub(super) struct Launches(HashMap<(Op, Attr, Attr), Vec<gpu::LaunchFunc>>);

impl Launches {
    pub fn of(root: Op, ir: &Ir) -> Self {
        let (mut launches, mut walk) = (Self::default(), root.walk(ir));
        while let Some(op) = walk.next() {
            if op.is::<gpu::Module>(ir) {
                walk.skip_regions();
            } else if let Some(launch) = op.cast::<gpu::LaunchFunc>(ir)
                && let AttrKind::SymbolRef { root, nested: &[leaf] } = *launch.kernel(ir).kind(ir)
                && let Some(table) = op.enclosing_symbol_table(ir)
            {
                let leaf = leaf.as_flat_symbol_ref(ir).unwrap_or(leaf);
                launches.0.entry((table, root, leaf)).or_default().push(launch);
            }
        }
        launches
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives each kernel of `module` the size of its launches. If those differ, it copies the kernel.
    pub fn apply(&self, ir: &mut Ir, module: gpu::Module, cx: &mut PassContext<'_>) -> Result {
        let (parent, name) = (module.parent(ir).expect("it is in the root"), module.sym_name(ir));
        let mut symbols = SymbolTable::new(ir, *module);
        let kernels: Vec<gpu::Func> =
            module.body(ir).ops(ir).filter_map(|op| op.cast(ir)).collect();
        for kernel in kernels {
            let own = kernel.symbol_name(ir).expect("a function has a name");
            let Some(launches) = self.0.get(&(parent, name, own)) else { continue };
            let memory = launches
                .iter()
                .map(|it| it.shared_memory_size(ir).map_or(Some(0), |it| number(ir, it)));
            let memory = memory.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().max());
            set_dynamic_memory(ir, kernel, memory);

            let sizes = distinct_sizes(ir, kernel, launches, cx);
            for &size in sizes.iter().skip(1).rev() {
                let copy =
                    ir.clone_op(kernel, InsertPoint::After(*kernel), &mut Mapping::default());
                symbols.insert(ir, copy);
                ir.set_attr(copy, ORIGINAL, own);
                set_size(ir, copy, size);
            }
            if let Some(&size) = sizes.first() {
                set_size(ir, *kernel, size);
            }
        }
        Ok(())
    }
}

/// The sizes that `kernel` is to be compiled for: none if it states one, or if one is not constant.
fn distinct_sizes(
    ir: &Ir,
    kernel: gpu::Func,
    launches: &[gpu::LaunchFunc],
    cx: &mut PassContext<'_>,
) -> Vec<[u32; 3]> {
    let (stated, mut sizes) = (stated_size(ir, *kernel), Vec::new());
    for launch in launches {
        match (stated, launch.block_size(ir).map(|it| number(ir, it))) {
            (Some(own), [Some(x), Some(y), Some(z)]) if own != [x, y, z] => {
                let message = format!(
                    "the kernel states a workgroup size of {own:?}, and runs with that instead of {:?}",
                    [x, y, z]
                );
                cx.report(Diagnostic::new(ir, Severity::Warning, launch.location(ir), message));
            }
            (Some(_), _) => {}
            (None, [Some(x), Some(y), Some(z)]) if sizes.contains(&[x, y, z]) => {}
            (None, [Some(x), Some(y), Some(z)]) => sizes.push([x, y, z]),
            (None, _) => return Vec::new(),
        }
    }
    sizes
}

/// Makes `kernel` one for `launch`.
pub(super) fn specialize(ir: &mut Ir, kernel: gpu::Func, launch: Launch) {
    if stated_size(ir, *kernel).is_none() {
        set_size(ir, *kernel, launch.workgroup_size);
    }
    set_dynamic_memory(ir, kernel, Some(launch.dynamic_memory));
}

/// The workgroup size in the kernel's `spirv.entry_point_abi`, or else its known block size.
pub(super) fn stated_size(ir: &Ir, kernel: Op) -> Option<[u32; 3]> {
    let abi = kernel.attr(ir, EntryPointAbi::NAME).and_then(|it| EntryPointAbi::of(ir, it));
    let known = || kernel.attr(ir, "known_block_size").or(kernel.attr(ir, "gpu.known_block_size"));
    let sizes = abi.and_then(|it| it.workgroup_size).or_else(known)?.as_dense_array(ir)?;
    let size = |axis| if axis < sizes.len() { sizes.get(axis).try_into().unwrap_or(0) } else { 1 };
    Some([0, 1, 2].map(size))
}

fn set_size(ir: &mut Ir, kernel: Op, size: [u32; 3]) {
    let size = Attr::i32_array(ir, &size.map(|it| i32::try_from(it).unwrap_or(i32::MAX)));
    ir.set_attr(kernel, "known_block_size", size);
}

fn set_dynamic_memory(ir: &mut Ir, kernel: gpu::Func, bytes: Option<u32>) {
    let bytes = bytes.map(|it| Attr::int(ir, tessir_engine::Type::I64, it.into()));
    ir.set_attr(kernel, DYNAMIC_MEMORY, bytes);
}

fn number(ir: &Ir, value: Value) -> Option<u32> {
    value.constant(ir)?.as_i64(ir)?.try_into().ok()
}
