//! `gpu-map-parallel-loops`: says which of a GPU's processors run each parallel loop.

use tessir_dialect::gpu::{LoopMapping, Processor};
use tessir_dialect::scf::Parallel;
use tessir_engine::{Attr, Ir, Op, Pass, PassContext, PassDef, PassOption, Result};

use crate::scf::outermost;

/// Maps an outermost `scf.parallel` to blocks, those directly in it to threads, and all further loops
/// and dimensions to sequential loops. A loop that has a mapping keeps it.
pub static GPU_MAP_PARALLEL_LOOPS: PassDef = PassDef {
    title: "GpuMapParallelLoopsPass",
    options: &[PassOption {
        name: "mapping-policy",
        default: "outermost-first",
        summary: "Which dimension gets the axis x: outermost-first or innermost-first",
    }],
    is_divisible: true,
    ..PassDef::new(
        "gpu-map-parallel-loops",
        "Map parallel loops to blocks and threads",
        |options| {
            let policies = [("outermost-first", false), ("innermost-first", true)];
            Ok(Box::new(MapLoops {
                is_innermost_first: options.choice("mapping-policy", &policies)?,
            }))
        },
    )
};

const LEVELS: [[Processor; 3]; 2] = [
    [Processor::BlockX, Processor::BlockY, Processor::BlockZ],
    [Processor::ThreadX, Processor::ThreadY, Processor::ThreadZ],
];

struct MapLoops {
    is_innermost_first: bool,
}

impl Pass for MapLoops {
    fn run(&mut self, root: Op, ir: &mut Ir, _: &mut PassContext<'_>) -> Result {
        let mut pending: Vec<(Parallel, usize)> =
            outermost(root, ir).into_iter().map(|op| (op, 0)).collect();
        while let Some((op, level)) = pending.pop() {
            if op.attr(ir, LoopMapping::ATTRIBUTE).is_some() {
                continue;
            }
            let mapping = self.mapping(ir, op.steps(ir).len(), level);
            ir.set_attr(op, LoopMapping::ATTRIBUTE, mapping);
            pending.extend(op.body(ir).ops(ir).filter_map(|it| Some((it.cast(ir)?, level + 1))));
        }
        Ok(())
    }
}

impl MapLoops {
    fn mapping(&self, ir: &Ir, rank: usize, level: usize) -> Attr {
        let entry = |dimension: usize| {
            let axis = if self.is_innermost_first { rank - 1 - dimension } else { dimension };
            let processor = LEVELS.get(level).and_then(|axes| axes.get(axis));
            LoopMapping::one_to_one(ir, processor.copied().unwrap_or(Processor::Sequential))
        };
        Attr::array(ir, &(0..rank).map(entry).collect::<Vec<_>>())
    }
}
