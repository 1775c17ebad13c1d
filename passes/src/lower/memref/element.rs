//! Finding an element of a memref, which may be a few bits of a word.

use smallvec::{SmallVec, smallvec};
use tessir_dialect::spirv::types::{CompositeType, PointerType, as_vector};
use tessir_dialect::spirv::{self, StorageClass};
use tessir_engine::convert::{Outcome, Reason};
use tessir_engine::{Ir, Mapping, Signedness, Type, Value, Values};

use super::storage_class;
use crate::lower::availability::check_type;
use crate::lower::integers::resize;
use crate::lower::{Emit, Emulate, Lowerer, Sign, element_pointer};

/// Where an element is.
#[derive(Clone, Copy)]
pub(super) struct Element {
    /// Points to the element. If that is packed, it is of no use before [`Packed::aim`].
    pub pointer: Value,
    /// What `pointer` points to.
    pub stored: Type,
    pub class: StorageClass,
    /// The element's scalar type, unconverted.
    pub scalar: Type,
    /// How many bits it takes, if it shares a word with others.
    packed_bits: Option<u32>,
    /// How many of `stored` make up each vector of a uniform buffer, if they are grouped. Then
    /// `pointer` is of no use but to [`Self::pointer_to_read`].
    group_size: Option<u32>,
}

impl Element {
    /// The element of the unconverted `memref` at the unconverted `indices`.
    pub fn locate(rw: &mut Lowerer<'_>, memref: Value, indices: &[Value]) -> Outcome<Self> {
        let (ty, base) = (memref.ty(rw), rw.converted(memref)?);
        let indices = rw.converted_all(indices)?;
        let pointer = element_pointer(rw, ty, base, &indices)?;
        let target = PointerType::of(rw, pointer.ty(rw)).expect("it is a pointer");
        let (mut stored, class) = (target.pointee(), target.storage_class());
        let scalar = ty.element_or_self(rw).element_or_self(rw);
        let packed_bits = packed_bits(rw, scalar, stored);
        let mut group_size = None;
        if rw.state.env.is_uniform_buffer(class)
            && let Some((count, part)) = as_vector(stored, rw)
            && (packed_bits.is_some()
                || rw.types().convert_one(rw, ty.element_or_self(rw))? == part)
        {
            (group_size, stored) = (Some(count), part);
        }
        if packed_bits.is_some() && !stored.is_integer(rw) {
            return Err(lack_of_storage(rw, scalar, class));
        }
        Ok(Self { pointer, stored, class, scalar, packed_bits, group_size })
    }

    /// Like [`locate`](Self::locate), for an element that is to be changed.
    pub fn locate_to_write(
        rw: &mut Lowerer<'_>,
        memref: Value,
        indices: &[Value],
    ) -> Outcome<Self> {
        if storage_class(rw, memref).is_some_and(|class| rw.state.env.is_uniform_buffer(class)) {
            return Err("a uniform buffer can only be read: use a storage buffer".into());
        }
        Self::locate(rw, memref, indices)
    }

    /// A pointer to the element, or to its word once that is [aimed](Packed::aim) at.
    pub fn pointer_to_read(self, rw: &mut Lowerer<'_>) -> Value {
        let Some(count) = self.group_size else { return self.pointer };
        let chain = self.pointer.defining_op(rw).expect("an op makes the pointer");
        let mut operands: Values = chain.operands(rw).collect();
        let position = operands.pop().expect("the pointer has an index");
        let count = rw.int_like(position, count.into());
        operands.push(rw.binary_folded::<spirv::UDiv>(position, count));
        operands.push(rw.binary_folded::<spirv::UMod>(position, count));
        let ty = PointerType::new(rw, self.stored, self.class).ty();
        rw.emit::<spirv::AccessChain>(ty, &operands)
    }

    /// The element as a part of a word, if it is one.
    pub fn packed(self, ir: &Ir) -> Option<Packed> {
        let bits = self.packed_bits?;
        let chain = self.pointer.defining_op(ir).expect("an op makes the pointer");
        let position = chain.operands(ir).next_back().expect("the pointer has an index");
        Some(Packed { element: self, bits, position })
    }

    /// What the converted `value` is in memory, if it is not packed.
    pub fn encode(self, rw: &mut Lowerer<'_>, value: Value) -> Value {
        if value.ty(rw) == Type::I1 { bool_to_integer(rw, value, self.stored) } else { value }
    }

    /// The converted value that `stored` stands for, if it is not packed.
    pub fn decode(self, rw: &mut Lowerer<'_>, stored: Value) -> Value {
        if self.scalar == Type::I1 { is_nonzero(rw, stored) } else { stored }
    }
}

/// The pointer to an element of the unconverted `memref`, which must not share a word with others.
pub fn whole_element_pointer(
    rw: &mut Lowerer<'_>,
    memref: Value,
    indices: &[Value],
) -> Outcome<Value> {
    let element = Element::locate(rw, memref, indices)?;
    match element.packed_bits {
        Some(_) => Err(lack_of_storage(rw, element.scalar, element.class)),
        None => Ok(element.pointer),
    }
}

/// How many bits a `scalar` takes, unless that is the width of what the array of `stored` holds.
fn packed_bits(rw: &Lowerer<'_>, scalar: Type, stored: Type) -> Option<u32> {
    let bits = match scalar {
        Type::INDEX => None,
        Type::I1 => Some(rw.state.env.options.bool_bits),
        _ => scalar.width(rw),
    };
    bits.filter(|&bits| stored.element_or_self(rw).width(rw) != Some(bits))
}

/// How many bits an element of a shader's `memref` takes, if its scalars are packed into words.
pub(super) fn packed_element_bits(rw: &Lowerer<'_>, memref: Value) -> Outcome<Option<i64>> {
    let pointer =
        PointerType::of(rw, rw.converted_type(memref)?).expect("a memref becomes a pointer");
    let first = |ty| CompositeType::of(rw, ty)?.element(0);
    let stored = first(pointer.pointee()).and_then(first).ok_or("the memref is not an array")?;
    let element = memref.ty(rw).element_or_self(rw);
    let room = element.element_count(rw).unwrap_or(1).next_power_of_two() as i64;
    Ok(packed_bits(rw, element.element_or_self(rw), stored).map(|bits| i64::from(bits) * room))
}

/// Only whole floats and vectors can be stored, so wider ones would be at the wrong addresses.
#[cold]
fn lack_of_storage(rw: &Lowerer<'_>, scalar: Type, class: StorageClass) -> Reason {
    let lack = check_type(&rw.state.env.target, rw, scalar, Some(class)).err();
    let lack = lack.map_or("SPIR-V has no such type".into(), |it| it.message(rw));
    format!("memory cannot hold type '{}': {lack}", scalar.display(rw)).into()
}

fn bool_to_integer(rw: &mut Lowerer<'_>, value: Value, ty: Type) -> Value {
    let (zero, one) = (rw.int(ty, 0), rw.int(ty, 1));
    rw.folded::<spirv::Select>(ty, &[value, one, zero])
}

fn is_nonzero(rw: &mut Lowerer<'_>, value: Value) -> Value {
    let zero = rw.int_like(value, 0);
    rw.compare::<spirv::INotEqual>(value, zero)
}

/// An element that shares a word with others. The first of them is in the word's low bits.
#[derive(Clone, Copy)]
pub(super) struct Packed {
    pub element: Element,
    pub bits: u32,
    /// How many elements of the memref come before it, or for a lane how many lanes.
    position: Value,
}

impl Packed {
    fn per_word(self, rw: &mut Lowerer<'_>) -> Value {
        let word_bits = self.element.stored.width(rw).expect("a word is an integer");
        rw.int_like(self.position, (word_bits / self.bits).into())
    }

    /// Each lane of the element, which has `count` of them, with a pointer of its own.
    pub fn lanes(self, rw: &mut Lowerer<'_>, count: i64) -> SmallVec<[Self; 4]> {
        if count == 1 {
            return smallvec![self];
        }
        let chain = self.element.pointer.defining_op(rw).expect("an op makes the pointer");
        let room = rw.int_like(self.position, (count as u64).next_power_of_two() as i64);
        let first = rw.binary_folded::<spirv::IMul>(self.position, room);
        let lane = |at| {
            let (at, point) = (rw.int_like(first, at), rw.point);
            let pointer = rw.clone_op(chain, point, &mut Mapping::default()).result(rw, 0);
            let position = rw.binary_folded::<spirv::IAdd>(first, at);
            Self { element: Element { pointer, ..self.element }, position, ..self }
        };
        (0..count).map(lane).collect()
    }

    /// Makes the element's pointer point to its word.
    pub fn aim(self, rw: &mut Lowerer<'_>) {
        let (per_word, point) = (self.per_word(rw), rw.point);
        let word = rw.binary_folded::<spirv::SDiv>(self.position, per_word);
        let chain = self.element.pointer.defining_op(rw).expect("an op makes the pointer");
        let last = chain.operands(rw).len() - 1;
        rw.set_operand(chain, last, word);
        rw.move_op(chain, point);
    }

    /// How many bits of the word are below the element.
    pub fn shift(self, rw: &mut Lowerer<'_>) -> Value {
        let per_word = self.per_word(rw);
        let bits = rw.int_like(self.position, self.bits.into());
        let place = rw.binary_folded::<spirv::UMod>(self.position, per_word);
        rw.binary_folded::<spirv::IMul>(place, bits)
    }

    /// A word in which as many low bits are set as the element has.
    pub fn low_mask(self, rw: &mut Lowerer<'_>) -> Value {
        rw.int(self.element.stored, (1 << self.bits) - 1)
    }

    /// A word that has the converted `value` in the element's place, and is otherwise zero.
    pub fn encode(
        self,
        rw: &mut Lowerer<'_>,
        value: Value,
        low_mask: Value,
        shift: Value,
    ) -> Value {
        let Element { stored, scalar, .. } = self.element;
        let bits = match value.ty(rw) {
            Type::I1 => bool_to_integer(rw, value, stored),
            Type::F32 => rw.narrow_float_to_bits(value, scalar),
            ty if ty.is_float(rw) => {
                let (zero, pair) = (rw.float(ty, 0.0), pair_of(rw, ty));
                let pair = rw.emit::<spirv::CompositeConstruct>(pair, &[value, zero]);
                rw.emit::<spirv::Bitcast>(stored, &[pair])
            }
            _ => {
                let wide = resize_low_bits(rw, value, stored);
                rw.binary_folded::<spirv::BitwiseAnd>(wide, low_mask)
            }
        };
        rw.binary_folded::<spirv::ShiftLeftLogical>(bits, shift)
    }

    /// The converted value of the element in `word`.
    pub fn decode(self, rw: &mut Lowerer<'_>, word: Value, shift: Value) -> Outcome<Value> {
        let scalar = self.element.scalar;
        let ty = rw.types().convert_one(rw, scalar)?;
        let mut bits = rw.binary_folded::<spirv::ShiftRightArithmetic>(word, shift);
        // MLIR's other patterns count on the upper bits. Tessir's do not.
        let is_exact = rw.state.env.options.is_exact;
        if !is_exact || ty == Type::I1 {
            let mask = self.low_mask(rw);
            bits = rw.binary::<spirv::BitwiseAnd>(bits, mask);
        }
        if !is_exact {
            bits = rw.extend_from(bits, self.bits, Sign::Signed);
        }
        Ok(match ty {
            Type::I1 if is_exact => is_nonzero(rw, bits),
            Type::I1 => {
                let one = rw.int_like(bits, 1);
                rw.compare::<spirv::IEqual>(bits, one)
            }
            Type::F32 => rw.narrow_float_from_bits(bits, scalar),
            _ if ty.is_float(rw) => {
                let pair = pair_of(rw, ty);
                let pair = rw.emit::<spirv::Bitcast>(pair, &[bits]);
                let low = spirv::CompositeExtract::try_build(rw, pair, &[0]);
                low.expect("a pair has a first element").component(rw)
            }
            _ => resize_low_bits(rw, bits, ty),
        })
    }
}

fn pair_of(ir: &Ir, ty: Type) -> Type {
    Type::vector(ir, &[2], ty).expect("it is a valid vector")
}

/// Converts an integer whose upper bits do not matter. `spirv.UConvert` cannot give a signed type.
pub(super) fn resize_low_bits(rw: &mut Lowerer<'_>, value: Value, ty: Type) -> Value {
    let is_signed = matches!(ty.as_integer(rw), Some((_, Signedness::Signed)));
    resize(rw, value, ty, if is_signed { Sign::Signed } else { Sign::Unsigned })
}
