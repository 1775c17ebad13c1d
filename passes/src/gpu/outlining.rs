//! `gpu-kernel-outlining`: the body of each `gpu.launch` becomes a kernel in a `gpu.module`.

use hashbrown::HashMap;
use tessir_dialect::Mixed;
use tessir_dialect::gpu::{self, Dimension, Launch, LaunchArgument, SizesAttr};
use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::AttrConstraint;
use tessir_engine::{
    Attr, AttrKind, Builder, InsertPoint, Ir, Mapping, Op, Pass, PassContext, PassDef, PassOption,
    Result, Type, Types, Value, Values,
};

use super::sink::captures;
use crate::scf::inner_first;

/// Replaces each `gpu.launch` with a `gpu.launch_func` of a new kernel. The values that the body
/// takes from outside become its arguments, and the symbols that it uses are copied to its module.
pub static GPU_KERNEL_OUTLINING: PassDef = PassDef {
    title: "GpuKernelOutliningPass",
    anchor: Some("builtin.module"),
    options: &[PassOption {
        name: "data-layout-str",
        default: "",
        summary: "An attribute that each new module gets as its dlti.dl_spec",
    }],
    ..PassDef::new("gpu-kernel-outlining", "Make a kernel of the body of each launch", |options| {
        Ok(Box::new(Outlining { data_layout: options.text("data-layout-str").into() }))
    })
};

struct Outlining {
    data_layout: String,
}

impl Pass for Outlining {
    fn run(&mut self, root: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
        let layout = Some(&self.data_layout).filter(|it| !it.is_empty());
        let layout =
            layout.map(|text| Attr::parse(ir, &with_short_entries(ir, text))).transpose()?;
        let mut outliner = Outliner::new(ir, root);
        for function in root.region(ir, 0).ops(ir).collect::<Vec<_>>() {
            for kernel in outliner.outline_all_in(ir, function) {
                if let Some((module, layout)) = kernel.parent(ir).zip(layout) {
                    ir.set_attr(module, "dlti.dl_spec", layout);
                }
            }
        }
        Ok(())
    }
}

/// The `dlti` dialect is not registered, so its attributes keep their text. This writes each
/// `#dlti.dl_entry<key, value>` of builtin parts as that dialect prints it: `key = value`.
fn with_short_entries(ir: &Ir, text: &str) -> String {
    let shorten = |entry: &str| {
        let (key, value) =
            entry.trim_end().trim_end_matches(',').strip_suffix('>')?.split_once(',')?;
        Some(format!("{} = {}", key.trim(), Attr::parse(ir, value).ok()?.display(ir)))
    };
    let entries =
        text.strip_prefix("#dlti.dl_spec<#dlti.dl_entry<").and_then(|it| it.strip_suffix('>'));
    let entries: Option<Vec<String>> =
        entries.and_then(|it| it.split("#dlti.dl_entry<").map(shorten).collect());
    entries.map_or(text.into(), |it| format!("#dlti.dl_spec<{}>", it.join(", ")))
}

/// Outlines the launches in the functions of one `builtin.module`.
pub(super) struct Outliner {
    root: Op,
    pub symbols: SymbolTable,
    kernel_symbols: HashMap<gpu::Module, SymbolTable>,
}

impl Outliner {
    pub fn new(ir: &Ir, root: Op) -> Self {
        Self { root, symbols: SymbolTable::new(ir, root), kernel_symbols: HashMap::new() }
    }

    /// Returns the new kernels. A new module comes after `function`.
    pub fn outline_all_in(&mut self, ir: &mut Ir, function: Op) -> Vec<gpu::Func> {
        let Some(name) = function.symbol_name(ir) else { return Vec::new() };
        let name = [name.as_bytes(ir).unwrap_or_default(), b"_kernel"].concat();
        let (name, mut last, mut kernels) = (Attr::string(ir, name), function, Vec::new());
        for launch in inner_first::<Launch>(function, ir) {
            let name = launch.function(ir).unwrap_or(name);
            let wanted = launch.module(ir);
            let module =
                wanted.and_then(|it| self.symbols.get(it)?.cast(ir)).unwrap_or_else(|| {
                    let module = self.add_module(ir, launch, wanted.unwrap_or(name), last);
                    last = *module;
                    module
                });
            kernels.push(self.outline(ir, launch, module, name));
        }
        if !kernels.is_empty() {
            ir.set_attr(self.root, gpu::CONTAINER_MODULE, Attr::UNIT);
        }
        kernels
    }

    fn add_module(&mut self, ir: &mut Ir, launch: Launch, name: Attr, after: Op) -> gpu::Module {
        let mut b = Builder::before(ir, *launch);
        let module = gpu::Module::build(&mut b.at(InsertPoint::After(after)), name);
        ir.append_block(module.body(ir));
        self.symbols.insert(ir, *module);
        module
    }

    fn outline(
        &mut self,
        ir: &mut Ir,
        launch: Launch,
        module: gpu::Module,
        name: Attr,
    ) -> gpu::Func {
        let arguments = captures(*launch, ir);
        let end = InsertPoint::End(module.body(ir).entry(ir).expect("a module has a block"));
        let table =
            self.kernel_symbols.entry(module).or_insert_with(|| SymbolTable::new(ir, *module));
        let b = &mut Builder::before(ir, *launch);
        let kernel = make_kernel(&mut b.at(end), launch, &arguments, name);

        let name = table.insert(b, *kernel);
        copy_used_symbols(b, *kernel, &self.symbols, table, end);

        let reference = AttrKind::SymbolRef { root: module.sym_name(b), nested: &[name] };
        let reference = Attr::new(b, reference);
        let new = launch_func(b, launch, reference, &arguments);
        b.replace_with(launch, new);
        kernel
    }
}

/// Makes a kernel that takes `arguments`, with a copy of the body of `launch`.
fn make_kernel(b: &mut Builder<'_>, launch: Launch, arguments: &[Value], name: Attr) -> gpu::Func {
    let types: Types = arguments.iter().map(|it| it.ty(b)).collect();
    let signature = Type::function(b, &types, &[]);
    let kernel = gpu::Func::build(b, signature);
    let shared = Attr::int(b, Type::I64, launch.workgroup_attributions(b).len() as i64);
    b.set_attr(kernel, SymbolTable::NAME, name);
    b.set_attr(kernel, gpu::Func::KERNEL, Attr::UNIT);
    b.set_attr(kernel, gpu::Func::WORKGROUP_COUNT, shared);
    for (name, sizes) in
        [("known_block_size", launch.block_size(b)), ("known_grid_size", launch.grid(b))]
    {
        let sizes = known_sizes(b, sizes);
        b.set_attr(kernel, name, sizes);
    }

    let attributions = launch.workgroup_attributions(b).chain(launch.private_attributions(b));
    let types: Types = types.into_iter().chain(attributions.map(|it| it.ty(b))).collect();
    let (body, mut mapping) = (kernel.body(b), Mapping::default());
    let entry = b.append_block_with(body, &types);
    for (&old, new) in arguments.iter().zip(entry.arguments(b)) {
        mapping.map_value(old, new);
    }
    let mut queries = Values::new();
    for &kind in launch.argument_kinds(b) {
        for axis in [Dimension::X, Dimension::Y, Dimension::Z] {
            queries.push(query(&mut b.at(InsertPoint::End(entry)), kind, axis));
        }
    }
    queries.extend(entry.arguments(b).skip(arguments.len()));

    let old_body = launch.body(b);
    b.clone_blocks(old_body, body, None, &mut mapping);
    let first = entry.next(b).expect("the body has been copied");
    b.inline_block(first, InsertPoint::End(entry), &queries);
    for exit in body.blocks(b).filter_map(|it| it.last_op(b)).collect::<Vec<_>>() {
        if exit.is::<gpu::Terminator>(b) {
            gpu::Return::build(&mut Builder::before(b, exit), &[]);
            b.erase(exit);
        }
    }
    kernel
}

fn known_sizes(ir: &Ir, sizes: [Value; 3]) -> Option<Attr> {
    let [x, y, z] = sizes.map(|it| i32::try_from(Mixed::Dynamic(it).constant(ir)?).ok());
    SizesAttr::make(ir, [x?, y?, z?])
}

/// The op by which a kernel gets what a launch has as an argument.
fn query(b: &mut Builder<'_>, kind: LaunchArgument, axis: Dimension) -> Value {
    let op = match kind {
        LaunchArgument::BlockId => *gpu::BlockId::build(b, axis),
        LaunchArgument::ThreadId => *gpu::ThreadId::build(b, axis),
        LaunchArgument::GridSize => *gpu::GridDim::build(b, axis),
        LaunchArgument::BlockSize => *gpu::BlockDim::build(b, axis),
        LaunchArgument::ClusterId => *gpu::ClusterId::build(b, axis),
        LaunchArgument::ClusterSize => *gpu::ClusterDim::build(b, axis),
    };
    op.result(b, 0)
}

/// Copies the symbols of `outer` that `kernel` uses and `inner` lacks, and those that they use.
fn copy_used_symbols(
    ir: &mut Ir,
    kernel: Op,
    outer: &SymbolTable,
    inner: &mut SymbolTable,
    end: InsertPoint,
) {
    let mut users = vec![kernel];
    while let Some(user) = users.pop() {
        let mut names = Vec::new();
        for op in user.walk(ir) {
            op.for_each_symbol_ref(ir, |it| names.extend(it.as_flat_symbol_ref(ir)));
        }
        for name in names {
            if inner.get(name).is_none()
                && let Some(symbol) = outer.get(name).filter(|it| !it.is::<gpu::Module>(ir))
            {
                let copy = ir.clone_op(symbol, end, &mut Mapping::default());
                inner.insert(ir, copy);
                users.push(copy);
            }
        }
    }
}

fn launch_func(
    b: &mut Builder<'_>,
    op: Launch,
    kernel: Attr,
    arguments: &[Value],
) -> gpu::LaunchFunc {
    let ([gx, gy, gz], [bx, by, bz]) = (op.grid(b), op.block_size(b));
    let (cx, cy, cz) = (op.cluster_x(b), op.cluster_y(b), op.cluster_z(b));
    let (token, waits) = (op.token(b).map(|it| it.ty(b)), op.dependencies(b).to_vec());
    let memory = op.shared_memory_size(b);
    gpu::LaunchFunc::build(
        b, token, &waits, gx, gy, gz, bx, by, bz, cx, cy, cz, memory, arguments, None, kernel,
    )
}
