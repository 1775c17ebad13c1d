//! `gpu-merge-kernels`: keeps one of the kernels that are alike. The layers of a model are many
//! launches, but few distinct kernels.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::HashMap;
use tessir_dialect::gpu;
use tessir_engine::analysis::SymbolTable;
use tessir_engine::{Attr, AttrKind, Flags, Ir, Op, PassContext, PassDef};

/// Replaces each launched `gpu.module` of one kernel with an earlier one that differs only in its
/// names, if nothing but launches names it.
pub static GPU_MERGE_KERNELS: PassDef = PassDef {
    title: "GpuMergeKernels",
    anchor: Some("builtin.module"),
    ..PassDef::new("gpu-merge-kernels", "Keep one of the kernels that are alike", |_| {
        Ok(Box::new(|root: Op, ir: &mut Ir, _: &mut PassContext<'_>| {
            merge(ir, root);
            Ok(())
        }))
    })
};

fn merge(ir: &mut Ir, root: Op) {
    let mut launches = launches_by_module(ir, root);
    let (hasher, mut kept) =
        (foldhash::fast::FixedState::default(), HashMap::<u64, Vec<(Op, Op)>>::new());
    let modules: Vec<gpu::Module> =
        root.region(ir, 0).ops(ir).filter_map(|it| it.cast(ir)).collect();
    for module in modules {
        let Some((kernel, launches)) =
            only_kernel(ir, module).zip(launches.remove(&module.sym_name(ir)).flatten())
        else {
            continue;
        };
        let mut hash = hasher.build_hasher();
        for op in kernel.region(ir, 0).walk(ir) {
            let constant = op.results(ir).next().and_then(|it| it.constant(ir));
            (std::ptr::from_ref(op.def(ir)), constant).hash(&mut hash);
            op.operands(ir).types().for_each(|ty| ty.hash(&mut hash));
        }
        let others = kept.entry(hash.finish()).or_default();
        match others.iter().find(|it| is_alike(ir, [*module, kernel], [it.0, it.1])) {
            Some(&(first, kernel)) => {
                let [root, leaf] =
                    [first, kernel].map(|it| it.symbol_name(ir).expect("it is a symbol"));
                let reference = Attr::new(ir, AttrKind::SymbolRef { root, nested: &[leaf] });
                for launch in launches {
                    launch.set_kernel(ir, reference);
                }
                ir.erase_op(module);
            }
            None => others.push((*module, kernel)),
        }
    }
}

/// The launches of each module, unless something else names it too.
fn launches_by_module(ir: &Ir, root: Op) -> HashMap<Attr, Option<Vec<gpu::LaunchFunc>>> {
    let (mut all, mut walk) = (HashMap::new(), root.region(ir, 0).walk(ir));
    while let Some(op) = walk.next() {
        if op.has(ir, Flags::SYMBOL_TABLE) {
            walk.skip_regions();
        }
        op.for_each_symbol_ref(ir, |reference| {
            if let AttrKind::SymbolRef { root, .. } = *reference.kind(ir) {
                match (all.entry(root).or_insert(Some(Vec::new())), op.cast(ir)) {
                    (Some(launches), Some(launch)) => launches.push(launch),
                    (launches, _) => *launches = None,
                }
            }
        });
    }
    all
}

fn only_kernel(ir: &Ir, module: gpu::Module) -> Option<Op> {
    let mut ops = module.body(ir).ops(ir);
    ops.next().filter(|it| it.is::<gpu::Func>(ir) && ops.next().is_none())
}

/// Compares two modules while they and their kernels have the same names.
fn is_alike(ir: &mut Ir, ours: [Op; 2], theirs: [Op; 2]) -> bool {
    let [own, other] = [ours, theirs].map(|ops| ops.map(|it| it.symbol_name(ir)));
    let rename = |ir: &mut Ir, names: [Option<Attr>; 2]| {
        for (op, name) in ours.into_iter().zip(names) {
            ir.set_attr(op, SymbolTable::NAME, name);
        }
    };
    rename(ir, other);
    let is_alike = ours[0].is_equivalent_to(ir, theirs[0]);
    rename(ir, own);
    is_alike
}
