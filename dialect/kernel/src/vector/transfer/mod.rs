//! Moving a box of elements between a vector and a memref or tensor, along any of its dimensions.

mod syntax;
mod verify;

use smallvec::SmallVec;
use tessir_engine::affine::AffineMap;
use tessir_engine::constraints::*;
use tessir_engine::interfaces::Speculation;
use tessir_engine::{
    Attr, Builder, Context, Effect, EffectList, Ir, MemoryEffects, Op, Type, Value, Values,
    attr_constraints, define_ops,
};

use super::maps::{is_minor_identity, projecting, projection};
use super::rules::forwarding;
use super::rules::memory::bypass_cast;
use super::rules::transfers::{drop_full_mask, mask_negative_start, prove_bounds};
use super::types::{MASK, RANKED_TENSOR, VECTOR};
use super::{Extent, Extents, Maskable, Projection, VectorType, minor_identity, vector_of};

const SHAPED: TypeConstraint =
    TypeConstraint::new("shaped of any type values", |ty, cx| ty.as_shaped(cx).is_some());

/// For each dimension of a transfer, whether all of its lanes are promised to be in bounds.
pub type InBounds = SmallVec<[bool; 4]>;

attr_constraints! {
    /// An array of `true` and `false`.
    pub struct BoolArray(InBounds) {
        summary: "1-bit boolean array attribute",
        read: |cx, attr| attr.as_array(cx)?.iter().map(|it| it.as_bool()).collect(),
        make: |cx, flags| {
            let flags: SmallVec<[_; 4]> = flags.into_iter().map(Attr::bool).collect();
            Attr::array(cx, &flags)
        },
    }
}

define_ops! {
    pub(super) const OPS;

    /// Reads a [`Transfer`]. A lane that is masked off or out of bounds is `padding`.
    pub struct TransferRead = "vector.transfer_read" {
        operands: { base: SHAPED, indices: Variadic<INDEX>, padding: ANY, mask: Optional<MASK> },
        results: { vector: VECTOR },
        attributes: { permutation_map: AffineMapAttr, in_bounds: BoolArray -> InBounds },
        traits: [SizedOperandGroups],
        interfaces: [
            MemoryEffects { list: effects },
            Speculation { is_safe: is_on_tensor },
            Maskable { mask_type, takes_passthru: true },
        ],
        parse: syntax::parse_read,
        print: syntax::print,
        verify: verify::verify_read,
        fold: forwarding::fold_read,
        patterns: [prove_bounds, drop_full_mask, bypass_cast, forwarding::read_as_broadcast, mask_negative_start],
    }

    /// Writes a [`Transfer`], but for the lanes that are masked off or out of bounds. A tensor
    /// gives a new one.
    pub struct TransferWrite = "vector.transfer_write" {
        operands: { value: VECTOR, base: SHAPED, indices: Variadic<INDEX>, mask: Optional<MASK> },
        results: { result: Optional<RANKED_TENSOR> },
        attributes: { permutation_map: AffineMapAttr, in_bounds: BoolArray -> InBounds },
        traits: [SizedOperandGroups],
        interfaces: [
            MemoryEffects { list: effects },
            Speculation { is_safe: is_on_tensor },
            Maskable { mask_type, takes_passthru: false },
        ],
        parse: syntax::parse_write,
        print: syntax::print,
        verify: verify::verify_write,
        fold: forwarding::fold_write,
        patterns: [prove_bounds, drop_full_mask, bypass_cast, forwarding::skip_overwritten, mask_negative_start],
    }
}

/// Where a [`TransferRead`] or a [`TransferWrite`] has the lanes of its vector.
///
/// To rewrite one, take its transfer, change that, and [`read`](Self::read) or
/// [`write`](Self::write) it.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Transfer {
    /// A memref or a ranked tensor.
    pub base: Value,
    /// Where the first lane is. They are signed, and so can be out of bounds at either end.
    pub indices: Values,
    /// The type of the vector.
    pub ty: Type,
    /// The dimension of the base that each of the vector's goes along, or `None` for a broadcast.
    /// If the base holds vectors, their dimensions are the vector's last ones, and are not listed.
    pub dims: Projection,
    /// One for each of `dims`. The indices into the base's other dimensions must be in bounds.
    pub in_bounds: InBounds,
    /// Its dimensions are [those that are not broadcast](Self::mask_dims), in the base's order.
    pub mask: Option<Value>,
}

impl Transfer {
    /// The transfer of `op`, if it is a read or a write.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        match op.cast::<TransferRead>(ir) {
            Some(read) => Some(read.transfer(ir)),
            None => Some(op.cast::<TransferWrite>(ir)?.transfer(ir)),
        }
    }

    /// The transfer along the last dimensions of `base`, which has enough of them and holds
    /// scalars. It has no mask, and promises no bounds.
    pub fn minor(ir: &Ir, base: Value, indices: &[Value], ty: Type) -> Self {
        let rank = ty.shape(ir).map_or(0, <[i64]>::len);
        let (dims, in_bounds) =
            (minor_identity(indices.len(), rank), InBounds::from_elem(false, rank));
        Self { base, indices: indices.into(), ty, dims, in_bounds, mask: None }
    }

    /// Makes the op that reads it.
    pub fn read(&self, b: &mut Builder<'_>, padding: Value) -> TransferRead {
        let Self { base, ref indices, ty, mask, .. } = *self;
        let map = projecting(b, indices.len(), &self.dims);
        TransferRead::build(b, ty, base, indices, padding, mask, map, self.in_bounds.clone())
    }

    /// Makes the op that writes `value` to it.
    pub fn write(&self, b: &mut Builder<'_>, value: Value) -> TransferWrite {
        let Self { base, ref indices, mask, .. } = *self;
        let map = projecting(b, indices.len(), &self.dims);
        let result = Some(base.ty(b)).filter(|it| it.is_tensor(b));
        TransferWrite::build(b, result, value, base, indices, mask, map, self.in_bounds.clone())
    }

    /// The parts of the vector's type.
    pub fn vector<'c>(&self, cx: &'c Context) -> VectorType<'c> {
        VectorType::of(cx, self.ty).expect("a transfer moves a vector")
    }

    /// The sizes of the base.
    pub fn base_shape<'c>(&self, ir: &'c Ir) -> &'c [i64] {
        self.base.ty(ir).shape(ir).expect("the base is ranked")
    }

    /// Whether the base holds the vector's own elements, and not vectors or other bits.
    pub fn keeps_element(&self, ir: &Ir) -> bool {
        self.base.ty(ir).element_or_self(ir) == self.vector(ir).element
    }

    /// Whether it goes along the last dimensions of the base, in order.
    pub fn is_minor_identity(&self) -> bool {
        is_minor_identity(&self.dims, self.indices.len())
    }

    /// Whether no lane is masked or may be out of bounds.
    pub fn is_whole(&self) -> bool {
        self.mask.is_none() && !self.in_bounds.contains(&false)
    }

    /// The dimension of the vector that each of the mask's stands for.
    pub fn mask_dims(&self) -> SmallVec<[usize; 4]> {
        mask_dims(&self.dims)
    }
}

impl TransferRead {
    /// Where it reads.
    pub fn transfer(self, ir: &Ir) -> Transfer {
        Transfer {
            base: self.base(ir),
            indices: self.indices(ir).to_vec(),
            ty: self.vector(ir).ty(ir),
            dims: projection(map_of(*self, ir)),
            in_bounds: self.in_bounds(ir),
            mask: self.mask(ir),
        }
    }
}

impl TransferWrite {
    /// Where it writes.
    pub fn transfer(self, ir: &Ir) -> Transfer {
        Transfer {
            base: self.base(ir),
            indices: self.indices(ir).to_vec(),
            ty: self.value(ir).ty(ir),
            dims: projection(map_of(*self, ir)),
            in_bounds: self.in_bounds(ir),
            mask: self.mask(ir),
        }
    }
}

fn map_of(op: Op, ir: &Ir) -> AffineMap<'_> {
    op.stored_attr(ir, 0).and_then(|it| it.as_affine_map(ir)).expect("a transfer has a map")
}

fn mask_dims(dims: &[Option<usize>]) -> SmallVec<[usize; 4]> {
    let mut order: SmallVec<[_; 4]> = (0..dims.len()).filter(|&at| dims[at].is_some()).collect();
    order.sort_by_key(|&at| dims[at]);
    order
}

/// The type of the mask of a transfer of `vector`, which has at least as many dimensions as `dims`.
fn mask_of(cx: &Context, vector: VectorType<'_>, dims: &[Option<usize>]) -> Type {
    let extents: Extents = mask_dims(dims).into_iter().map(|at| vector.extent(at)).collect();
    vector_of(cx, if extents.is_empty() { &[Extent::UNIT] } else { &extents }, Type::I1)
}

fn mask_type(op: Op, ir: &Ir) -> Type {
    let transfer = Transfer::of(ir, op).expect("the op is a transfer");
    mask_of(ir, transfer.vector(ir), &transfer.dims)
}

fn base(op: Op, ir: &Ir) -> Value {
    op.operand(ir, usize::from(op.is::<TransferWrite>(ir)))
}

fn is_on_tensor(op: Op, ir: &Ir) -> bool {
    base(op, ir).ty(ir).is_tensor(ir)
}

fn effects(op: Op, ir: &Ir) -> EffectList {
    let mut effects = EffectList::new();
    if !is_on_tensor(op, ir) {
        let effect = if op.is::<TransferWrite>(ir) { Effect::Write } else { Effect::Read };
        effects.push(effect(Some(base(op, ir))));
    }
    effects
}
