//! `convert-parallel-loops-to-gpu`: a nest of mapped `scf.parallel` loops becomes a `gpu.launch`.
//!
//! The body is copied into the launch, where each mapped variable follows from an id. If part of the
//! nest turns out not to fit, the copy is erased.

use tessir_dialect::Mixed::{Dynamic, Static};
use tessir_dialect::gpu::{self, Launch, LaunchArgument, LoopMapping, Processor};
use tessir_dialect::scf::{self, Parallel, Reduce, terminator_of};
use tessir_dialect::{affine, arith};
use tessir_engine::affine::{AffineBuilder, AffineId};
use tessir_engine::{
    Attr, Builder, Effect, Effects, Enum, Flags, Folded, Folder, InsertPoint, Ir, Mapping,
    NamedAttrs, Op, PassContext, PassDef, Type, Value, recurse,
};

use super::sink::captures;
use crate::scf::nests::if_then;
use crate::scf::outermost;

/// Replaces each outermost `scf.parallel` that has a mapping to processors with a `gpu.launch`, if
/// the sizes of the grid are known before the loop.
pub static CONVERT_PARALLEL_LOOPS_TO_GPU: PassDef = PassDef {
    title: "ConvertParallelLoopToGpuPass",
    is_divisible: true,
    ..PassDef::new(
        "convert-parallel-loops-to-gpu",
        "Turn mapped parallel loops into launches",
        |_| {
            Ok(Box::new(|root: Op, ir: &mut Ir, _: &mut PassContext<'_>| {
                for op in outermost(root, ir) {
                    convert(ir, op);
                }
                Ok(())
            }))
        },
    )
};

/// A bound that is computed by more ops than this is not looked into.
const MAX_BOUND_DEPTH: usize = 8;

fn convert(ir: &mut Ir, op: Parallel) {
    if op.attr(ir, LoopMapping::ATTRIBUTE).is_none() || !op.inits(ir).is_empty() {
        return;
    }
    let (before, mut b) = (op.previous(ir), Builder::before(ir, *op));
    let one = Static(1).to_value(&mut b);
    let launch = Launch::with_sizes(&mut b, [one; 3], [one; 3]);
    b.point = InsertPoint::Before(terminator_of(launch.body(&b), &b));
    let mut nest = Nest {
        b,
        launch,
        outermost: op,
        mapping: Mapping::default(),
        sizes: [None; 6],
        reducers: Vec::new(),
        touched: Vec::new(),
        has_left_scope: false,
    };
    if nest.copy_loop(op, 0).and_then(|()| nest.set_sizes()).is_some() {
        return ir.erase_op(op);
    }
    while let Some(made) = op.previous(ir).filter(|&it| Some(it) != before) {
        ir.erase_op(made);
    }
}

struct Nest<'a> {
    b: Builder<'a>,
    launch: Launch,
    outermost: Parallel,
    mapping: Mapping,
    /// How many there are of each [`Processor`] that a loop is mapped to.
    sizes: [Option<Value>; 6],
    /// For each reduction, the number of thread axes that its loop is mapped to.
    reducers: Vec<usize>,
    /// The writes since the last scope ended.
    touched: Vec<Option<Value>>,
    /// Whether a guard or a sequential loop has ended. No thread waits for the others there.
    has_left_scope: bool,
}

impl Nest<'_> {
    fn copy_loop(&mut self, op: Parallel, depth: u32) -> Option<()> {
        let b = &self.b;
        let entries = op.attr(b, LoopMapping::ATTRIBUTE)?.as_array(b)?;
        let mappings: Vec<LoopMapping> =
            entries.iter().map(|&it| LoopMapping::of(b, it)).collect::<Option<_>>()?;
        let loops: Vec<_> = op.body(b).arguments(b).zip(op.dimensions(b)).collect();
        if mappings.len() != loops.len() || !self.is_apart_from_writes(*op) {
            return None;
        }
        let outside = self.b.point;
        for (&mapping, (variable, bounds)) in mappings.iter().zip(loops) {
            let value = match mapping.processor {
                Processor::Sequential => self.enter_loop(bounds),
                _ => self.distribute(mapping, bounds)?,
            };
            self.mapping.map_value(variable, value);
        }
        self.pass_on_attrs(op);

        let exit = terminator_of::<Reduce>(op.body(&self.b), &self.b);
        for inner in op.body(&self.b).ops(&self.b).filter(|&it| it != *exit).collect::<Vec<_>>() {
            match inner.cast(&self.b) {
                Some(inner) => recurse(depth, || self.copy_loop(inner, depth + 1))?,
                None => self.copy_op(inner)?,
            }
        }
        let is_nested = self.b.point != outside;
        if !op.inits(&self.b).is_empty() {
            let is_thread = |it: &LoopMapping| (3..6).contains(&it.processor.bits());
            if is_nested || !mappings.iter().all(is_thread) {
                return None;
            }
            self.reducers.push(mappings.len());
            self.reduce(op, exit)?;
        }
        if is_nested {
            (self.b.point, self.has_left_scope) = (outside, true);
            self.touched.clear();
        }
        Some(())
    }

    fn copy_op(&mut self, op: Op) -> Option<()> {
        if self.has_left_scope && op.effects(&self.b) != Effects::NONE {
            return None;
        }
        let writes =
            op.effect_list(&self.b).into_iter().filter(|it| matches!(it, Effect::Write(_)));
        self.touched.extend(writes.map(Effect::value));
        let point = self.b.point;
        self.b.clone_op(op, point, &mut self.mapping);
        Some(())
    }

    /// Whether the loop touches no buffer that its threads have just written.
    fn is_apart_from_writes(&self, op: Op) -> bool {
        let ir: &Ir = &self.b;
        let is_new = |it: Value| {
            it.defining_op(ir)
                .is_some_and(|op| op.effect_list(ir).contains(&Effect::Allocate(Some(it))))
        };
        let are_apart = |a: Option<Value>, b: Option<Value>| {
            let is_whole = |it: Value| is_new(it) || it.defining_op(ir).is_none();
            a.zip(b).is_some_and(|(a, b)| {
                a != b && is_whole(a) && is_whole(b) && (is_new(a) || is_new(b))
            })
        };
        self.touched.is_empty()
            || op
                .effect_list(ir)
                .iter()
                .all(|it| self.touched.iter().all(|&own| are_apart(own, it.value())))
    }

    fn enter_loop(&mut self, bounds: [Value; 3]) -> Value {
        let (b, [lower, upper, step]) = (&mut self.b, bounds.map(|it| self.mapping.value(it)));
        let body = scf::For::build(b, &[], lower, upper, step, &[]).body(b);
        let block = b.append_block_with(body, &[Type::INDEX]);
        b.point = InsertPoint::Before(*scf::Yield::build(&mut b.at(InsertPoint::End(block)), &[]));
        block.argument(b, 0)
    }

    /// The variable of a loop whose iterations go to processors.
    fn distribute(
        &mut self,
        mapping: LoopMapping,
        [lower, upper, step]: [Value; 3],
    ) -> Option<Value> {
        let (position, inside) = (mapping.processor.bits() as usize, self.b.point);
        let kind = [LaunchArgument::BlockId, LaunchArgument::ThreadId][position / 3];
        let id = self.launch.arguments(&self.b, kind)[position % 3];
        let inputs = [id, self.invariant(step)?, self.invariant(lower)?];
        let variable = self.apply(mapping.map, inputs, |builder, [id, step, lower]| {
            let distance = builder.mul(id, step);
            builder.add(distance, lower)
        })?;

        self.b.point = InsertPoint::Before(*self.launch);
        let exact = self.invariant(upper);
        let most = exact.or_else(|| self.greatest(upper, 0))?;
        let inputs = [most, self.invariant(lower)?, self.invariant(step)?];
        let size = self.apply(mapping.bound, inputs, |builder, [upper, lower, step]| {
            let distance = builder.sub(upper, lower);
            builder.ceil_div(distance, step)
        })?;
        if self.sizes[position].replace(size).is_some() {
            return None;
        }
        self.b.point = inside;
        if exact.is_none() {
            let (b, upper) = (&mut self.b, self.mapping.value(upper));
            let is_inside =
                arith::CmpI::build(b, variable, upper, arith::IntPredicate::Slt).result(b);
            b.point = if_then(b, is_inside);
        }
        Some(variable)
    }

    /// `outer(inner(inputs))`, where the first input is a dimension and the others are symbols.
    fn apply(
        &mut self,
        outer: Attr,
        inputs: [Value; 3],
        inner: fn(&mut AffineBuilder, [AffineId; 3]) -> AffineId,
    ) -> Option<Value> {
        let (b, mut builder) = (&mut self.b, AffineBuilder::new());
        let outer = outer.as_affine_map(b)?;
        if (outer.dims, outer.symbols, outer.results().len()) != (1, 0, 1) {
            return None;
        }
        let leaves = [builder.dim(0), builder.symbol(0), builder.symbol(1)];
        let (inner, mut results) = (inner(&mut builder, leaves), builder.import(outer.nodes));
        builder.substitute(&mut results, &[inner], &[]);
        let map = Attr::affine_map(b, builder.map(1, 2, &results));
        Some(affine::Apply::build(b, &inputs, map).result(b))
    }

    /// `value`, or a copy at the builder's point, if it is the same throughout the nest.
    fn invariant(&mut self, value: Value) -> Option<Value> {
        let b = &mut self.b;
        if !self.outermost.body(b).contains(b, value.region(b)?) {
            return Some(value);
        }
        Dynamic(value).constant(b).map(|it| Static(it).to_value(b))
    }

    /// A constant that a size does not exceed.
    fn greatest(&mut self, size: Value, depth: usize) -> Option<Value> {
        if Dynamic(size).constant(&self.b).is_some() {
            return self.invariant(size);
        }
        let op = size.defining_op(&self.b).filter(|_| depth < MAX_BOUND_DEPTH)?;
        if let Some(min) = op.cast::<affine::Min>(&self.b) {
            let map = min.map(&self.b).as_affine_map(&self.b)?;
            let most = map.results().find_map(|it| it.as_constant())?;
            return Some(Static(most).to_value(&mut self.b));
        }
        let mut operands = op.operands(&self.b).to_vec().into_iter();
        if op.is::<arith::MinSI>(&self.b) {
            return operands.find_map(|it| self.greatest(it, depth + 1));
        }
        op.cast::<arith::MulI>(&self.b)?;
        let product = operands.try_fold(1_i64, |product, factor| {
            let most = Dynamic(self.greatest(factor, depth + 1)?).constant(&self.b)?;
            product.checked_mul(most).filter(|_| most >= 0)
        })?;
        Some(Static(product).to_value(&mut self.b))
    }

    /// Reduces over all threads of the block.
    fn reduce(&mut self, op: Parallel, exit: Reduce) -> Option<()> {
        let b = &mut self.b;
        let [init] = op.inits(b).to_vec()[..] else { return None };
        let (ty, region) = (init.ty(b), exit.region(b, 0));
        if !(ty.is_signless_integer(b) || ty.is_float(b)) || !captures(*exit, b).is_empty() {
            return None;
        }
        let value = self.mapping.value(exit.operand(b, 0));
        let all = gpu::AllReduce::build(b, value);
        let (body, mut result) = (all.body(b), all.result(b));
        b.clone_blocks(region, body, None, &mut Mapping::default());
        let last: Op = terminator_of(body, b);
        let combined = last.operand(b, 0);
        gpu::Yield::build(&mut Builder::before(b, last), &[combined]);
        b.erase(last);
        if !is_neutral(b, exit, init) {
            let init = self.mapping.value(init);
            result = super::offload::combine(b, op, &[init], &[result])[0];
        }
        self.mapping.map_value(op.result(b, 0), result);
        Some(())
    }

    fn pass_on_attrs(&mut self, op: Parallel) {
        let b = &mut self.b;
        for entry in NamedAttrs::from_slice(op.discardable_attrs(b)) {
            let name = String::from_utf8_lossy(entry.name_bytes(b)).into_owned();
            if name != LoopMapping::ATTRIBUTE && name != gpu::Func::WORKGROUP_COUNT {
                b.set_attr(self.launch, &name, entry.value);
            }
        }
    }

    /// Gives the launch its sizes, unless threads that a reduction is not over would take part in it.
    fn set_sizes(&mut self) -> Option<()> {
        let thread_axes = self.sizes[3..].iter().flatten().count();
        if self.reducers.iter().any(|&axes| axes != thread_axes) {
            return None;
        }
        for (position, size) in self.sizes.into_iter().enumerate() {
            if let Some(size) = size {
                self.b.set_operand(self.launch, position, size);
            }
        }
        Some(())
    }
}

/// Whether combining with `init` changes nothing, but for the sign of a sum of zeros.
fn is_neutral(ir: &Ir, reduce: Reduce, init: Value) -> bool {
    let region = reduce.region(ir, 0);
    let result = terminator_of::<Op>(region, ir).operand(ir, 0);
    let (Some(op), Some(init)) = (result.defining_op(ir), init.constant(ir)) else { return false };
    if !op.has(ir, Flags::COMMUTATIVE)
        || !region.arguments(ir).all(|it| op.operands(ir).any(|own| own == it))
    {
        return false;
    }
    let constants = |value| (value == op.operand(ir, 1)).then_some(init);
    op.is::<arith::AddF>(ir) && init.as_float(ir).is_some_and(|it| it.is_zero())
        || Folder::assuming(ir, &constants).fold(op) == Some(Folded::Value(op.operand(ir, 0)))
}
