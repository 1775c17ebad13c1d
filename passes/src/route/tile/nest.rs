//! A structured op on buffers, as a function from the counters of its loops to its values.

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;
use tessir_dialect::Mixed::Static;
use tessir_dialect::linalg::{self, IteratorType, Maps, StructuredOp, map_of};
use tessir_dialect::memref;
use tessir_dialect::tensor::size_of;
use tessir_engine::affine::AffineExpr;
use tessir_engine::{Builder, Effects, Ir, Mapping, Op, Shape, Value, Values};

use super::combiner::Combiner;
use crate::linalg::indices;
use crate::route::code::Extents;
use crate::route::dependence::{Dependence, Dependences};
use crate::route::with_nested;

/// The positions of some loops.
pub type Loops = SmallVec<[usize; 4]>;

/// An op whose body only reads, and each of whose parallel iterations has one element of each init
/// to itself. Its loops of one iteration are in neither list.
pub struct Nest {
    pub op: StructuredOp,
    pub maps: Maps,
    /// The static size of each loop.
    pub shape: Shape,
    /// In the order of the dimensions of the first init.
    pub parallel: Loops,
    pub reduced: Loops,
    /// One for each init, if the iterations of the reduction can be regrouped.
    pub combiners: Option<Vec<Combiner>>,
    dependences: Dependences,
}

impl Nest {
    pub fn of(op: StructuredOp, ir: &Ir) -> Option<Self> {
        let only_reads = |it: Op| Effects { reads: false, ..it.effects(ir) } == Effects::NONE;
        let (maps, shape, types) =
            (op.indexing_maps(ir), op.static_loop_sizes(ir), op.iterator_types(ir));
        if shape.contains(&0) || !op.body(ir).ops(ir).all(only_reads) {
            return None;
        }
        let of_type =
            |ty| (0..shape.len()).filter(|&at| types[at] == ty && shape[at] != 1).collect();
        let (all, reduced): (Loops, Loops) =
            (of_type(IteratorType::Parallel), of_type(IteratorType::Reduction));
        let mut parallel = None;
        for position in op.inits(ir).positions() {
            let (mut own, sizes) = (Loops::new(), op.operand(ir, position).ty(ir).shape(ir)?);
            for (result, &size) in map_of(ir, maps[position]).results().zip(sizes) {
                match result.as_dim() {
                    Some(at) if shape[at as usize] != 1 => own.push(at as usize),
                    None if size != 1 && result.as_constant().is_none() => return None,
                    _ => {}
                }
            }
            if own.len() != all.len() || !all.iter().all(|it| own.contains(it)) {
                return None;
            }
            parallel.get_or_insert(own);
        }
        let dependences = Dependences::of(op, ir)?;
        let combiners = Combiner::all_of(op, ir, &dependences);
        Some(Self { op, maps, shape, parallel: parallel?, reduced, combiners, dependences })
    }

    pub fn dependence(&self, value: Value) -> Dependence {
        self.dependences.get(value)
    }

    /// The size of each of `loops`.
    pub fn sizes(&self, b: &mut Builder<'_>, loops: &[usize]) -> Extents {
        let sources = self.op.loop_sources(b);
        let size = |&at: &usize| match self.shape[at] {
            size @ 0.. => Static(size),
            _ => size_of(b, self.op.operand(b, sources[at].0), sources[at].1),
        };
        loops.iter().map(size).collect()
    }

    /// For each dimension of an operand that can have several elements, its index.
    pub fn subscripts<'i>(
        &self,
        ir: &'i Ir,
        position: usize,
    ) -> impl Iterator<Item = AffineExpr<'i>> + use<'i> {
        let shape = self.op.operand(ir, position).ty(ir).shape(ir).unwrap_or_default();
        let results = map_of(ir, self.maps[position]).results();
        results.zip(shape).filter(|it| *it.1 != 1).map(|it| it.0)
    }

    /// Computes the values `wanted` of the body in one iteration, and nothing else. The element of
    /// an operand is loaded, unless `known` has it for its position.
    pub fn evaluate(
        &self,
        b: &mut Builder<'_>,
        counters: &[Value],
        known: &HashMap<usize, Value>,
        wanted: &[Value],
    ) -> Values {
        let (body, mut needed) = (self.op.body(b), wanted.iter().copied().collect::<HashSet<_>>());
        let mut ops: Vec<Op> = body.ops(b).collect();
        ops.reverse();
        ops.retain(|op| {
            let is_needed = op.results(b).any(|it| needed.contains(&it));
            if is_needed {
                needed.extend(with_nested(*op, b).flat_map(|it| it.operands(b)));
            }
            is_needed
        });

        let mut mapping = Mapping::default();
        for (position, argument) in body.arguments(b).to_vec().into_iter().enumerate() {
            if needed.contains(&argument) {
                let element = known.get(&position).copied();
                let element = element.unwrap_or_else(|| self.load(b, position, counters));
                mapping.map_value(argument, element);
            }
        }
        for op in ops.into_iter().rev() {
            if let Some(index) = op.cast::<linalg::Index>(b) {
                mapping.map_value(index.result(b), counters[index.dim(b) as usize]);
            } else {
                let point = b.point;
                b.clone_op(op, point, &mut mapping);
            }
        }
        wanted.iter().map(|&it| mapping.value(it)).collect()
    }

    fn load(&self, b: &mut Builder<'_>, position: usize, counters: &[Value]) -> Value {
        let operand = self.op.operand(b, position);
        if !operand.ty(b).is_memref(b) {
            return operand;
        }
        let indices = indices(b, self.maps[position], counters);
        memref::Load::build(b, operand, &indices).result(b)
    }

    pub fn store(&self, b: &mut Builder<'_>, value: Value, position: usize, counters: &[Value]) {
        let (buffer, indices) =
            (self.op.operand(b, position), indices(b, self.maps[position], counters));
        memref::Store::build(b, value, buffer, &indices);
    }
}
