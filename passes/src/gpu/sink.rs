//! `gpu-launch-sink-index-computations`: a kernel computes cheap values itself, and so needs fewer
//! arguments.

use hashbrown::{HashMap, HashSet};
use tessir_dialect::{arith, gpu, memref};
use tessir_engine::{Flags, InsertPoint, Ir, Mapping, Op, PassContext, PassDef, Value};

use crate::scf::inner_first;

/// Copies constants, `memref.dim`, `arith.cmpi` and `arith.select` into each `gpu.launch` that uses
/// them, if it then needs no further value from outside.
pub static GPU_LAUNCH_SINK_INDEX_COMPUTATIONS: PassDef = PassDef {
    title: "GpuLaunchSinkIndexComputationsPass",
    is_divisible: true,
    ..PassDef::new(
        "gpu-launch-sink-index-computations",
        "Copy constants and sizes into the launches that use them",
        |_| {
            Ok(Box::new(|root: Op, ir: &mut Ir, _: &mut PassContext<'_>| {
                for launch in inner_first(root, ir) {
                    sink_into(ir, launch);
                }
                Ok(())
            }))
        },
    )
};

/// A longer chain of ops is not cheap.
const MAX_DEPTH: usize = 64;

/// The values from outside that the regions of `op` use, in the order of their first uses. An op's
/// operands count after those of the ops in it.
pub(super) fn captures(op: Op, ir: &Ir) -> Vec<Value> {
    let inner = op.post_order(ir);
    let mut seen = HashSet::new();
    for &op in inner.iter().chain([&op]) {
        seen.extend(op.results(ir));
        seen.extend(op.regions(ir).flat_map(|it| it.blocks(ir)).flat_map(|it| it.arguments(ir)));
    }
    inner.iter().flat_map(|op| op.operands(ir)).filter(|&value| seen.insert(value)).collect()
}

pub(super) fn sink_into(ir: &mut Ir, launch: gpu::Launch) {
    let captured = captures(*launch, ir);
    let mut search = Search { captured: captured.iter().copied().collect(), ..Search::default() };
    for &value in &captured {
        search.can_compute(ir, value, 0);
    }
    let (mut point, mut mapping) = (InsertPoint::Start(launch.entry(ir)), Mapping::default());
    for op in search.sunk {
        point = InsertPoint::After(ir.clone_op(op, point, &mut mapping));
    }
    for op in launch.body(ir).walk(ir).collect::<Vec<_>>() {
        for position in 0..op.operands(ir).len() {
            let operand = op.operand(ir, position);
            if mapping.value(operand) != operand {
                ir.set_operand(op, position, mapping.value(operand));
            }
        }
    }
}

#[derive(Default)]
struct Search {
    captured: HashSet<Value>,
    answers: HashMap<Op, bool>,
    /// Each comes after those that it uses.
    sunk: Vec<Op>,
}

impl Search {
    fn can_compute(&mut self, ir: &Ir, value: Value, depth: usize) -> bool {
        let is_cheap = |op: &Op| {
            op.has(ir, Flags::CONSTANT)
                || op.is::<memref::Dim>(ir)
                || op.is::<arith::Select>(ir)
                || op.is::<arith::CmpI>(ir)
        };
        let Some(op) = value.defining_op(ir).filter(is_cheap) else { return false };
        if let Some(&answer) = self.answers.get(&op) {
            return answer;
        }
        let answer = depth < MAX_DEPTH
            && op
                .operands(ir)
                .all(|it| self.can_compute(ir, it, depth + 1) || self.captured.contains(&it));
        if self.answers.insert(op, answer).is_none() && answer {
            self.sunk.push(op);
        }
        answer
    }
}
