//! What all structured ops have: inputs, inits, loops, a map for each operand, and a body.

use std::ops::Deref;

use smallvec::SmallVec;
use tessir_engine::interfaces::Speculation;
use tessir_engine::{
    Block, Context, DYNAMIC, Effect, EffectList, Interface, Ir, MemoryEffects, Op, Outline, Result,
    Shape, Trait, Type, TypeKind, ValueRange,
};

use super::maps::map_of;
use super::{IteratorType, Maps};
use crate::Destinations;

/// The type of each loop, outermost first.
pub type IteratorTypes = SmallVec<[IteratorType; 16]>;

/// The interface behind [`StructuredOp`]. An op that has it declares two operand groups, its inputs
/// and its inits, and one region.
///
/// The verifier calls these functions once the op fits its declaration, so they must allow for any
/// number of operands and any shapes.
pub struct Structured {
    /// The map of each operand.
    pub indexing_maps: fn(Outline<'_>) -> Maps,
    /// The type of each loop.
    pub iterator_types: fn(Outline<'_>) -> IteratorTypes,
}

impl Interface for Structured {
    fn verify_outline(&self, op: Outline<'_>) -> Result {
        super::verify::shapes(op, &(self.indexing_maps)(op), (self.iterator_types)(op).len())
    }

    fn verify_regions(&self, op: Op, ir: &Ir) -> Result {
        super::verify::body(op, ir)
    }
}

pub(super) const YIELDS: Trait = Trait::ImplicitTerminator("linalg.yield");
pub(super) const INITS: Destinations = Destinations { group: 1 };
pub(super) const EFFECTS: MemoryEffects = MemoryEffects { list: access_buffers };
pub(super) const SPECULATION: Speculation = Speculation { is_safe: |op, ir| !has_buffers(op, ir) };

/// A perfect nest of loops. In each iteration, the body gets the element of each operand that its
/// map selects, and yields the new element of each init. The shapes decide the bounds of the loops.
///
/// ```
/// use tessir_dialect_tensor::linalg::{self, IteratorType, StructuredOp};
/// use tessir_engine::{Context, Module};
///
/// let mut cx = Context::new();
/// cx.options.allow_unregistered_dialects = true;
/// cx.register(&tessir_dialect_core::arith::DIALECT);
/// cx.register(&linalg::DIALECT);
/// let text = br#"
///   %a, %x, %y = "some.op"() : () -> (memref<2x3xf32>, memref<3xf32>, memref<2xf32>)
///   linalg.matvec ins(%a, %x : memref<2x3xf32>, memref<3xf32>) outs(%y : memref<2xf32>)"#;
/// let module = Module::parse(&cx, text, &Default::default())?;
/// let op = StructuredOp::of(*module.all::<linalg::Matvec>()[0], &module).unwrap();
/// assert_eq!(op.iterator_types(&module)[..], [IteratorType::Parallel, IteratorType::Reduction]);
/// assert_eq!(op.static_loop_sizes(&module)[..], [2, 3]);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct StructuredOp {
    op: Op,
    interface: &'static Structured,
}

impl StructuredOp {
    /// The view of `op`, if it is structured.
    pub fn of(op: Op, ir: &Ir) -> Option<Self> {
        Some(Self { op, interface: op.interface(ir)? })
    }

    /// The operands that are only read. A scalar or a vector is the same in each iteration.
    pub fn inputs(self, ir: &Ir) -> ValueRange<'_> {
        self.operand_group(ir, 0)
    }

    /// The operands that are written, which come after the inputs. See [`Destinations`].
    pub fn inits(self, ir: &Ir) -> ValueRange<'_> {
        self.operand_group(ir, 1)
    }

    /// For each operand, the map from the loops' counters to its indices.
    pub fn indexing_maps(self, ir: &Ir) -> Maps {
        (self.interface.indexing_maps)(self.outline(ir))
    }

    /// The type of each loop.
    pub fn iterator_types(self, ir: &Ir) -> IteratorTypes {
        (self.interface.iterator_types)(self.outline(ir))
    }

    /// The block that has an argument for each operand.
    pub fn body(self, ir: &Ir) -> Block {
        self.region(ir, 0).entry(ir).expect("a structured op has a body")
    }

    /// What the body yields for each init.
    pub fn yielded(self, ir: &Ir) -> ValueRange<'_> {
        self.body(ir).last_op(ir).expect("the body has a terminator").operands(ir)
    }

    /// Whether it works on buffers, and not on tensors.
    pub fn has_buffers(self, ir: &Ir) -> bool {
        has_buffers(self.op, ir)
    }

    /// For each loop, the first operand and dimension of it whose size is the loop's.
    pub fn loop_sources(self, ir: &Ir) -> SmallVec<[(usize, usize); 8]> {
        let mut sources = SmallVec::from_elem((0, 0), self.iterator_types(ir).len());
        for (operand, map) in self.indexing_maps(ir).into_iter().enumerate().rev() {
            let results: SmallVec<[_; 8]> = map_of(ir, map).results().collect();
            for (dim, result) in results.into_iter().enumerate().rev() {
                if let Some(counter) = result.as_dim() {
                    sources[counter as usize] = (operand, dim);
                }
            }
        }
        sources
    }

    /// The number of iterations of each loop, which is [`DYNAMIC`] unless some operand's type has it.
    pub fn static_loop_sizes(self, ir: &Ir) -> Shape {
        let mut sizes = Shape::from_elem(DYNAMIC, self.iterator_types(ir).len());
        for (map, ty) in self.indexing_maps(ir).into_iter().zip(self.operands(ir).types()) {
            for (result, &size) in map_of(ir, map).results().zip(loop_shape(ir, ty)) {
                if let Some(counter) = result.as_dim().filter(|&it| sizes[it as usize] == DYNAMIC) {
                    sizes[counter as usize] = size;
                }
            }
        }
        sizes
    }
}

impl Deref for StructuredOp {
    type Target = Op;

    fn deref(&self) -> &Op {
        &self.op
    }
}

/// The shape that the loops go over in an operand of type `ty`, and what the body gets from it.
pub(super) fn shape_and_element(cx: &Context, ty: Type) -> (&[i64], Type) {
    match *ty.kind(cx) {
        TypeKind::Tensor { shape, element, .. } | TypeKind::MemRef { shape, element, .. } => {
            (shape, element)
        }
        _ => (&[], ty),
    }
}

pub(super) fn loop_shape(cx: &Context, ty: Type) -> &[i64] {
    shape_and_element(cx, ty).0
}

/// The rank of the first init.
pub(super) fn init_rank(op: Outline<'_>) -> usize {
    let first = op.operand_group(1).next().and_then(|at| op.operand_types().nth(at));
    first.map_or(0, |ty| loop_shape(&op, ty).len())
}

/// A parallel loop for each dimension of the first init.
pub(super) fn parallel_loops(op: Outline<'_>) -> IteratorTypes {
    IteratorTypes::from_elem(IteratorType::Parallel, init_rank(op))
}

fn has_buffers(op: Op, ir: &Ir) -> bool {
    op.operands(ir).types().any(|ty| ty.is_memref(ir))
}

/// Each buffer is read, and each in the second operand group is also written.
fn access_buffers(op: Op, ir: &Ir) -> EffectList {
    let (mut effects, inits) = (EffectList::new(), op.operand_group(ir, 1).positions());
    for (at, buffer) in op.operands(ir).enumerate().filter(|it| it.1.ty(ir).is_memref(ir)) {
        effects.push(Effect::Read(Some(buffer)));
        if inits.contains(&at) {
            effects.push(Effect::Write(Some(buffer)));
        }
    }
    effects
}
