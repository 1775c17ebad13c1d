//! Describing types, and the layouts of structs.

use hashbrown::HashMap;
use tessir_dialect_spirv::binary::Fault;
use tessir_dialect_spirv::binary::words::Instruction;
use tessir_dialect_spirv::{Decoration, Dim, ImageFormat, opcode as op};
use tessir_engine::Enum;

use super::constants::Constants;
use super::index::Index;
use super::{Array, Count, Element, Image, Member, Scalar, Struct, Type};
use crate::operands::{Encoding, NumberType, Operands};

/// The most arrays around one element. An invalid array can hold itself.
const MAX_DIMENSIONS: usize = 255;
/// The size of a pointer in a buffer.
const POINTER_BYTES: u64 = 8;

/// Describes types, and gathers the structs that they lead to.
pub struct Types<'a> {
    index: &'a Index<'a>,
    constants: &'a Constants<'a>,
    /// The structs that have been met, and the position of each among them.
    structs: Vec<Instruction<'a>>,
    positions: HashMap<u32, usize>,
}

impl<'a> Types<'a> {
    pub fn new(index: &'a Index<'a>, constants: &'a Constants<'a>) -> Self {
        Self { index, constants, structs: Vec::new(), positions: HashMap::new() }
    }

    /// The type `id`, which `user` needs.
    pub fn describe(&mut self, id: u32, user: Instruction<'_>) -> Result<Type, Fault> {
        let (mut ty, mut arrays) = (self.index.definition(id, user)?, Vec::new());
        loop {
            let length = match ty.code() {
                op::TypeArray => self.constants.count(self.index.definition(ty.word(2), ty)?),
                op::TypeRuntimeArray => Count::Runtime,
                _ => return Ok(Type { element: self.element(ty)?, arrays }),
            };
            if arrays.len() == MAX_DIMENSIONS {
                return Err(
                    ty.fault(format_args!("arrays nest deeper than {MAX_DIMENSIONS} levels"))
                );
            }
            let stride = self.index.notes(ty.word(0)).get(Decoration::ArrayStride);
            arrays.push(Array { length, stride });
            ty = self.index.definition(ty.word(1), ty)?;
        }
    }

    /// The declaration of the struct that `ty` is, or is an array of.
    pub fn declaration(&self, ty: &Type) -> Option<Instruction<'a>> {
        if let Element::Struct(position) = ty.element { Some(self.structs[position]) } else { None }
    }

    fn element(&mut self, ty: Instruction<'a>) -> Result<Element, Fault> {
        let index = self.index;
        let inner = |of: Instruction<'_>| index.definition(of.word(1), of);
        let component = |of: Instruction<'_>| {
            let fault = || of.fault(format_args!("{} is not made of scalars", of.name()));
            scalar(inner(of)?).ok_or_else(fault)
        };
        Ok(match ty.code() {
            _ if let Some(scalar) = scalar(ty) => Element::Scalar(scalar),
            op::TypeVector => Element::Vector(component(ty)?, ty.word(2)),
            op::TypeMatrix => {
                let column = inner(ty)?;
                Element::Matrix {
                    scalar: component(column)?,
                    columns: ty.word(2),
                    rows: column.word(2),
                }
            }
            op::TypeStruct => Element::Struct(self.position(ty)),
            op::TypePointer => {
                let pointee = index.definition(ty.word(2), ty)?;
                Element::Pointer((pointee.code() == op::TypeStruct).then(|| self.position(pointee)))
            }
            op::TypeUntypedPointerKHR => Element::Pointer(None),
            op::TypeImage => Element::Image(self.image(ty)?),
            op::TypeSampledImage => Element::SampledImage(self.image(inner(ty)?)?),
            _ => match ty.name().strip_prefix("OpType") {
                Some(name) => Element::Opaque(name),
                None => return Err(ty.fault(format_args!("{} is used as a type", ty.name()))),
            },
        })
    }

    fn image(&self, ty: Instruction<'_>) -> Result<Image, Fault> {
        let (op::TypeImage, Some(dim), Some(format)) =
            (ty.code(), Dim::from_bits(ty.word(2)), ImageFormat::from_bits(ty.word(7)))
        else {
            return Err(ty.fault(format_args!("{} is not a known type of image", ty.name())));
        };
        Ok(Image {
            scalar: scalar(self.index.definition(ty.word(1), ty)?),
            dim,
            is_depth: ty.word(3) == 1,
            is_arrayed: ty.word(4) == 1,
            is_multisampled: ty.word(5) == 1,
            is_storage: ty.word(6) == 2,
            format,
        })
    }

    fn position(&mut self, ty: Instruction<'a>) -> usize {
        *self.positions.entry(ty.word(0)).or_insert_with(|| {
            self.structs.push(ty);
            self.structs.len() - 1
        })
    }

    /// The structs that have been met, and those that they lead to.
    pub fn into_structs(mut self) -> Result<Vec<Struct>, Fault> {
        let mut structs = Vec::new();
        while let Some(&ty) = self.structs.get(structs.len()) {
            let members = (0..ty.words_from(1).len()).map(|position| self.member(ty, position));
            let members = members.collect::<Result<_, _>>()?;
            structs.push(Struct { name: self.index.notes(ty.word(0)).name(), size: None, members });
        }

        // A struct is declared after those that it holds.
        let mut order: Vec<usize> = (0..structs.len()).collect();
        order.sort_by_key(|&position| self.structs[position].offset);
        for position in order {
            let (mut members, mut size) = (std::mem::take(&mut structs[position].members), Some(0));
            for member in &mut members {
                member.size = member.offset.and_then(|_| size_of_member(member, &structs));
                let end = || member.size?.checked_add(member.offset?.into());
                size = size.zip(end()).map(|(size, end)| end.max(size));
            }
            (structs[position].members, structs[position].size) = (members, size);
        }
        Ok(structs)
    }

    fn member(&mut self, ty: Instruction<'a>, position: usize) -> Result<Member, Fault> {
        let notes = self.index.member_notes(ty.word(0), position);
        Ok(Member {
            name: notes.name(),
            ty: self.describe(ty.word(1 + position), ty)?,
            offset: notes.get(Decoration::Offset),
            size: None,
            matrix_stride: notes.get(Decoration::MatrixStride),
            is_row_major: notes.has(Decoration::RowMajor),
            slot: notes.slot(),
        })
    }
}

/// The scalar that `ty` declares, if it does.
pub fn scalar(ty: Instruction<'_>) -> Option<Scalar> {
    if ty.code() == op::TypeBool {
        return Some(Scalar::Bool);
    }
    let NumberType { width, encoding } = NumberType::declared_by(ty)?;
    Some(match encoding {
        Encoding::Unsigned => Scalar::Unsigned(width),
        Encoding::Signed => Scalar::Signed(width),
        Encoding::Ieee => Scalar::Float(width),
        Encoding::BFloat16 => Scalar::BFloat16,
        Encoding::E4M3 => Scalar::E4M3,
        Encoding::E5M2 => Scalar::E5M2,
    })
}

fn size_of_member(member: &Member, structs: &[Struct]) -> Option<u64> {
    match (member.ty.arrays.first(), member.ty.element) {
        (Some(Array { length: Count::Runtime, .. }), _) => Some(0),
        (Some(array), _) => array.length.value()?.checked_mul(array.stride?.into()),
        (None, Element::Scalar(scalar)) => scalar.bytes(),
        (None, Element::Vector(scalar, length)) => Some(scalar.bytes()? * u64::from(length)),
        (None, Element::Matrix { columns, rows, .. }) => {
            let vectors = if member.is_row_major { rows } else { columns };
            Some(u64::from(member.matrix_stride?) * u64::from(vectors))
        }
        (None, Element::Struct(position)) => structs[position].size,
        (None, Element::Pointer(_)) => Some(POINTER_BYTES),
        (None, _) => None,
    }
}
