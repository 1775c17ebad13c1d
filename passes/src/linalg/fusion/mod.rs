//! `linalg-fuse-elementwise-ops`: computes the elements of a tensor in the op that reads them.
//!
//! Patterns do what is local: they move [reshapes] out of the way, and take [constants] and unused
//! [operands] from each op. Fusing is no pattern, since a chain that grew by one op at a time would
//! be copied once for each. Instead, a sweep from the last op to the first finds the whole [group]
//! of producers that each op absorbs, and [merges](merge) it once. The two take turns.

mod constants;
mod expansion;
mod group;
mod merge;
mod operands;
mod reshapes;

use std::sync::Arc;

use tessir_dialect::linalg::{Generic, StructuredOp, map_of, plain_loops};
use tessir_dialect::{affine, tensor};
use tessir_engine::rewrite::Greedy;
use tessir_engine::{
    Attr, Builder, Components, Diagnostic, Flags, Ir, Op, PassContext, PassDef, Result, Shape,
    Value,
};

use group::Group;

/// Fuses each producer that has only one use.
pub static LINALG_FUSE_ELEMENTWISE_OPS: PassDef = PassDef {
    title: "LinalgElementwiseOpFusionPass",
    is_divisible: true,
    ..PassDef::new("linalg-fuse-elementwise-ops", "Fuse elementwise ops on tensors", |_| {
        let mut fusion = Fusion::new(|_, candidate| candidate.is_only_use);
        fusion.driver.config.declared_patterns = false;
        fusion.driver.patterns.add_general(|op: Op, rw| {
            if is_canonicalized(op, rw) { op.def(rw).apply_patterns(op, rw) } else { None }
        });
        Ok(Box::new(move |op, ir: &mut Ir, cx: &mut PassContext<'_>| {
            fusion.driver.config.skip_isolated = cx.skips_isolated();
            if let Some(warning) = fusion.run(ir, op)? {
                cx.report(warning);
            }
            Ok(())
        }))
    })
};

/// Whether the pass applies the patterns that `op` declares.
fn is_canonicalized(op: Op, ir: &Ir) -> bool {
    op.is::<Generic>(ir)
        || op.is::<affine::Apply>(ir)
        || op.is::<tensor::ExpandShape>(ir)
        || op.is::<tensor::CollapseShape>(ir)
}

/// A sweep fuses all that it can, so a further one finds only what the patterns have uncovered.
const MAX_SWEEPS: usize = 10;

/// A producer and a consumer that could be fused without changing any result.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// A `linalg.generic` with parallel loops. Or, if there is no [`map`](Self::map), a reshape or
    /// the op before one, or a constant that would be transposed.
    pub producer: Op,
    /// The op that would absorb it, as it was before this sweep. It may read the producer by way of
    /// other producers that it has absorbed since.
    pub consumer: Op,
    /// The map from the loops of the consumer to the element that it reads. A loop that this lacks
    /// would compute the same element again.
    pub map: Option<Attr>,
    /// Whether the producer would go. Otherwise it stays, and its elements are computed twice.
    pub is_only_use: bool,
    /// How many distinct operands the consumer would have at most.
    pub operands: usize,
}

impl Candidate {
    /// The operand of `consumer` that is `value`, as it stands.
    fn of(ir: &Ir, value: Value, consumer: Op) -> Option<Self> {
        let producer = value.defining_op(ir).filter(|&it| it != consumer)?;
        let is_only_use = producer.results(ir).flat_map(|it| it.uses(ir)).nth(1).is_none();
        Some(Self {
            producer,
            consumer,
            map: None,
            is_only_use,
            operands: consumer.operands(ir).len(),
        })
    }
}

type Control = dyn Fn(&Ir, &Candidate) -> bool + Send + Sync;

/// Fuses the ops that a control function chooses, and canonicalizes all ops meanwhile. Only a
/// `linalg.generic` absorbs or is absorbed, so [generalize](super::generalize) other ops first.
///
/// ```
/// use tessir_dialect::{arith, func, linalg, tensor};
/// use tessir_engine::{Context, Module};
/// use tessir_passes::linalg::Fusion;
///
/// let mut cx = Context::new();
/// for dialect in [&arith::DIALECT, &func::DIALECT, &linalg::DIALECT, &tensor::DIALECT] {
///     cx.register(dialect);
/// }
/// let text = b"func.func @f(%x: tensor<8xf32>) -> tensor<8xf32> {
///   %0 = arith.addf %x, %x : tensor<8xf32>
///   %1 = arith.mulf %0, %x : tensor<8xf32>
///   return %1 : tensor<8xf32>
/// }";
/// let mut module = Module::parse(&cx, text, &Default::default())?;
/// tessir_passes::run(&mut module, "convert-elementwise-to-linalg")?;
/// let root = module.root();
/// Fusion::new(|_, it| it.is_only_use && it.operands <= 8).run(&mut module, root)?;
/// assert_eq!(module.all::<linalg::Generic>().len(), 1);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub struct Fusion {
    /// Applies the patterns between sweeps. It can be given more.
    pub driver: Greedy,
    control: Arc<Control>,
}

impl Fusion {
    /// `control` says whether to fuse a candidate. Constants and fills are folded in without asking.
    pub fn new(control: impl Fn(&Ir, &Candidate) -> bool + Send + Sync + 'static) -> Self {
        let (mut driver, control): (_, Arc<Control>) = (Greedy::default(), Arc::new(control));
        let patterns = &mut driver.patterns;
        patterns.add(constants::inline_uniform_inputs);
        patterns.add(operands::forget_inits).add(operands::drop_unused);
        for pattern in [
            expansion::expand_producer,
            expansion::expand_consumer,
            reshapes::pad_before_collapse,
            reshapes::expand_before_pad,
            constants::transpose_constant,
        ] {
            let control = control.clone();
            patterns.add_general(move |op: Op, rw| pattern(op, rw, &*control));
        }
        patterns.add(reshapes::expand_before_collapse);
        Self { driver, control }
    }

    /// Fuses the ops nested in `root`. Gives what the driver's [`try_run`](Greedy::try_run) does.
    pub fn run(&mut self, ir: &mut Ir, root: Op) -> Result<Option<Diagnostic>> {
        let mut warning = self.driver.try_run(ir, root)?;
        for _ in 0..MAX_SWEEPS {
            if !self.sweep(ir, root) {
                break;
            }
            warning = self.driver.try_run(ir, root)?;
        }
        Ok(warning)
    }

    /// The generic ops to fuse, in the order of the text.
    fn generic_ops(&self, ir: &Ir, root: Op) -> Vec<Generic> {
        let (mut ops, mut walk) = (Vec::new(), root.walk(ir));
        while let Some(op) = walk.next() {
            ops.extend(op.cast::<Generic>(ir));
            if self.driver.config.skip_isolated
                && op.has(ir, Flags::ISOLATED)
                && op.parent(ir) == Some(root)
            {
                walk.skip_regions();
            }
        }
        ops
    }

    /// Says whether it has fused anything.
    fn sweep(&self, ir: &mut Ir, root: Op) -> bool {
        let (ops, mut order) = (self.generic_ops(ir, root), Components::default());
        for (position, &op) in ops.iter().enumerate() {
            order.insert(*op, position);
        }
        let before = ir.change_count();
        for &consumer in ops.iter().rev() {
            if ir.contains(*consumer)
                && let Some(group) = Group::find(ir, consumer, &order, &*self.control)
            {
                merge::merge(&mut Builder::before(ir, *consumer), &group);
            }
        }
        ir.change_count() != before
    }
}

/// For each loop, how many dimensions of operands give its size. No loop may lose the last.
#[derive(Clone)]
struct SizeSources(Shape);

impl SizeSources {
    fn of(ir: &Ir, op: StructuredOp) -> Self {
        let mut sources = Self(Shape::from_elem(0, op.iterator_types(ir).len()));
        for map in op.indexing_maps(ir) {
            sources.add(ir, map);
        }
        sources
    }

    /// Counts an operand that has this map.
    fn add(&mut self, ir: &Ir, map: Attr) {
        for counter in plain_loops(map_of(ir, map)) {
            self.0[counter] += 1;
        }
    }

    /// Forgets an operand that has this map, if the others give every size. Says whether they do.
    fn try_remove(&mut self, ir: &Ir, map: Attr) -> bool {
        for counter in plain_loops(map_of(ir, map)) {
            self.0[counter] -= 1;
        }
        let is_spare = !self.0.contains(&0);
        if !is_spare {
            self.add(ir, map);
        }
        is_spare
    }
}
