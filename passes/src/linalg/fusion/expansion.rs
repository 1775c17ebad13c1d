//! Moving a reshape past a structured op, by splitting the op's loops.
//!
//! An `expand_shape` moves towards the producers, and a `collapse_shape` towards the consumers. So
//! the two meet and cancel, or leave the ops that were on either side of one next to each other.

use tessir_dialect::Mixed;
use tessir_dialect::affine::ValueMap;
use tessir_dialect::linalg::{
    CopyOp, Fill, Generic, Index, IteratorTypes, Maps, StructuredOp, Transpose,
    is_projected_permutation, map_of, plain_loops, projection,
};
use tessir_dialect::tensor::{CollapseShape, ExpandShape, size_of, sizes_of};
use tessir_dialect::views::{MixedList, Reassociation};
use tessir_engine::{
    Builder, DYNAMIC, Effects, InsertPoint, Ir, Op, Rewriter, Shape, Type, Types, Value, Values,
};

use super::operands::is_plain_tensor;
use super::{Candidate, Control};

/// `expand(f(x)) = f(expand(x))`
pub(super) fn expand_producer(op: Op, rw: &mut Rewriter<'_>, control: &Control) -> Option<()> {
    let reshape = op.cast::<ExpandShape>(rw)?;
    let (source, expanded) = (reshape.source(rw), reshape.result(rw).ty(rw));
    let candidate = Candidate::of(rw, source, op)?;
    let producer = StructuredOp::of(candidate.producer, rw)?;
    let result = producer.results(rw).position(|it| it == source)?;
    let position = producer.inputs(rw).len() + result;
    let expansion = Expansion::of(rw, producer, position, &reshape.groups(rw), expanded)?;
    // Dynamic sizes may be computed only after the producer, which then has to wait for them.
    let sizes = reshape.mixed_sizes(rw);
    let is_static = sizes.iter().all(|it| it.constant(rw).is_some());
    let can_wait = || {
        candidate.is_only_use
            && producer.block(rw) == op.block(rw)
            && producer.effects(rw) == Effects::NONE
    };
    if !(is_static || can_wait()) || !control(rw, &candidate) {
        return None;
    }
    let mut b = Builder::before(rw, *producer);
    if !is_static {
        b.point = InsertPoint::Before(op);
    }
    let sizes: MixedList =
        sizes.iter().map(|it| it.constant(&b).map_or(*it, Mixed::Static)).collect();
    let new = expansion.apply(&mut b, &sizes, None).result(&b, result);
    rw.replace(op, &[new]);
    Some(())
}

/// `f(collapse(x)) = collapse(f(x))`
pub(super) fn expand_consumer(op: Op, rw: &mut Rewriter<'_>, control: &Control) -> Option<()> {
    let consumer = StructuredOp::of(op, rw)?;
    let (expansion, source) = consumer.inputs(rw).enumerate().find_map(|(position, input)| {
        let reshape = input.defined_by::<CollapseShape>(rw)?;
        let source = reshape.source(rw);
        if !control(rw, &Candidate::of(rw, input, op)?) {
            return None;
        }
        Some((Expansion::of(rw, consumer, position, &reshape.groups(rw), source.ty(rw))?, source))
    })?;
    let sizes = sizes_of(rw, source);
    expansion.apply(rw, &sizes, Some(source));
    Some(())
}

/// How the loops of an op split, so that one of its operands gets a given type.
struct Expansion {
    op: StructuredOp,
    maps: Maps,
    /// The position of that operand.
    position: usize,
    /// The new loops of each old one.
    loops: Reassociation,
    /// The new type of each operand.
    types: Types,
}

impl Expansion {
    /// The operand at `position` is to have the type `ty`, which `groups` collapse to its own.
    fn of(
        ir: &Ir,
        op: StructuredOp,
        position: usize,
        groups: &Reassociation,
        ty: Type,
    ) -> Option<Self> {
        let (maps, shape) = (op.indexing_maps(ir), ty.shape(ir)?);
        let is_fit = |ty: Type| is_plain_tensor(ir, ty) || !(ty.is_tensor(ir) || ty.is_memref(ir));
        if groups.groups().len() == 0
            || !op.operands(ir).types().chain([ty]).all(is_fit)
            || !maps.iter().all(|&map| is_projected_permutation(map_of(ir, map)))
        {
            return None;
        }
        let mut split: Vec<&[i64]> = vec![&[DYNAMIC]; op.iterator_types(ir).len()];
        for (counter, group) in plain_loops(map_of(ir, maps[position])).zip(groups.groups()) {
            split[counter] = &shape[group];
        }
        let loops = Reassociation::from_sizes(split.iter().map(|it| it.len()));
        let mut this = Self { op, maps, position, loops, types: Types::new() };
        for (at, old) in op.operands(ir).types().enumerate() {
            let Some(own) = old.shape(ir).filter(|_| old.is_tensor(ir)) else {
                this.types.push(old);
                continue;
            };
            let mut shape = Shape::new();
            for (counter, size) in this.loops_of(ir, at).zip(own) {
                let is_split = split[counter].len() > 1;
                shape.extend_from_slice(if is_split {
                    split[counter]
                } else {
                    std::slice::from_ref(size)
                });
            }
            if this.groups_of(ir, at).collapse(&shape)[..] != *own {
                return None;
            }
            this.types.push(Type::tensor(ir, &shape, old.element_or_self(ir)).ok()?);
        }
        Some(this)
    }

    /// The old loop of each dimension of the operand at `at`.
    fn loops_of<'a>(&self, ir: &'a Ir, at: usize) -> impl Iterator<Item = usize> + use<'a> {
        plain_loops(map_of(ir, self.maps[at]))
    }

    /// The new loop of each dimension that the operand at `at` gets.
    fn new_loops_of(&self, ir: &Ir, at: usize) -> Vec<usize> {
        self.loops_of(ir, at).flat_map(|counter| self.loops.group(counter)).collect()
    }

    /// The groups that collapse the operand at `at` to what it was.
    fn groups_of(&self, ir: &Ir, at: usize) -> Reassociation {
        Reassociation::from_sizes(self.loops_of(ir, at).map(|it| self.loops.group(it).len()))
    }

    /// Replaces the op with the one that this gives, whose results are collapsed again. `sizes`
    /// are the new ones of the chosen operand, and `expanded` is that operand if it exists.
    fn apply(&self, b: &mut Builder<'_>, sizes: &[Mixed], expanded: Option<Value>) -> Op {
        let (op, count) = (self.op, self.loops.groups().last().map_or(0, |it| it.end));
        let mut loop_sizes = vec![None; count];
        for (counter, &size) in self.new_loops_of(b, self.position).into_iter().zip(sizes) {
            loop_sizes[counter] = Some(size);
        }
        let mut operands = op.operands(b).to_vec();
        for (at, &ty) in self.types.iter().enumerate() {
            if let Some(expanded) = expanded.filter(|_| at == self.position) {
                operands[at] = expanded;
            } else if ty != operands[at].ty(b) {
                let sizes = self.sizes_for(b, at, &mut loop_sizes);
                let groups = self.groups_of(b, at);
                operands[at] =
                    ExpandShape::with_sizes(b, ty, operands[at], &groups, &sizes).result(b);
            }
        }
        let new = self.build(b, &operands, count);
        self.join_counters(b, new, &loop_sizes);

        let (inits, old): (_, Types) = (op.inits(b).positions(), op.results(b).types().collect());
        let expanded = new.results(b).to_vec().into_iter().zip(old);
        let collapse = |(at, (result, ty)): (usize, (Value, Type))| {
            if result.ty(b) == ty {
                return result;
            }
            let groups = self.groups_of(b, at).to_attr(b);
            CollapseShape::build(b, ty, result, groups).result(b)
        };
        let results: Values = inits.zip(expanded).map(collapse).collect();
        b.replace(*op, &results);
        new
    }

    /// The sizes that the operand at `at` gets. A loop that is not split is measured when one needs it.
    fn sizes_for(
        &self,
        b: &mut Builder<'_>,
        at: usize,
        loop_sizes: &mut [Option<Mixed>],
    ) -> MixedList {
        let shape = Shape::from(self.types[at].shape(b).unwrap_or_default());
        let old: Vec<_> = self.loops_of(b, at).collect();
        let loops =
            old.into_iter().flat_map(|old| self.loops.group(old).map(move |new| (old, new)));
        let size = |((old, new), size): ((usize, usize), i64)| {
            if size != DYNAMIC {
                return Mixed::Static(size);
            }
            let known = *loop_sizes[new].get_or_insert_with(|| {
                let (operand, dim) = self.op.loop_sources(b)[old];
                let operand = self.op.operand(b, operand);
                size_of(b, operand, dim)
            });
            Mixed::Dynamic(known.to_value(b))
        };
        loops.zip(shape).map(size).collect()
    }

    /// Makes the op on `count` loops, of the same kind if that can have them.
    fn build(&self, b: &mut Builder<'_>, operands: &[Value], count: usize) -> Op {
        let (op, inputs) = (self.op, self.op.inputs(b).len());
        if op.is::<Fill>(b) || op.is::<CopyOp>(b) {
            let new = b.rebuild(*op, &self.types[inputs..]);
            b.set_operands(new, operands);
            return new;
        }
        if op.is::<Transpose>(b) {
            let mut permutation = Shape::from_elem(0, count);
            for (dim, counter) in (0..).zip(self.new_loops_of(b, 0)) {
                permutation[counter] = dim;
            }
            return *Transpose::with_body(b, operands[0], operands[1], &permutation);
        }
        let maps: Maps =
            (0..operands.len()).map(|at| projection(b, count, self.new_loops_of(b, at))).collect();
        let types = op.iterator_types(b).into_iter().zip(self.loops.groups());
        let types: IteratorTypes = types.flat_map(|(ty, group)| group.map(move |_| ty)).collect();
        let new = Generic::with_loops(b, &operands[..inputs], &operands[inputs..], &maps, &types);
        let (from, to) = (op.region(b, 0), new.body(b));
        b.move_blocks(from, to, None);
        *new
    }

    /// Computes each old counter that the body of `new` asks for from those of its new loops.
    fn join_counters(&self, b: &mut Builder<'_>, new: Op, sizes: &[Option<Mixed>]) {
        let indices: Vec<Index> = new.region(b, 0).ops(b).filter_map(|it| it.cast(b)).collect();
        for index in indices {
            let (group, mut b) =
                (self.loops.group(index.dim(b) as usize), Builder::before(b, *index));
            let mut count = |dim: usize| Index::build(&mut b, dim as i64).result(&b);
            let inner: Vec<_> = group.clone().skip(1).map(|dim| (dim, count(dim))).collect();
            let mut joined = count(group.start);
            for (counter, value) in inner {
                let mut map = ValueMap::new();
                let [inner, outer] = [value, joined].map(|it| map.dim(Mixed::Dynamic(it)));
                let size = map.symbol(sizes[counter].expect("the reshape sizes each split loop"));
                let scaled = map.exprs.mul(outer, size);
                let sum = map.exprs.add(inner, scaled);
                joined = map.apply(&mut b, sum).to_value(&mut b);
            }
            b.replace(index, &[joined]);
        }
    }
}
