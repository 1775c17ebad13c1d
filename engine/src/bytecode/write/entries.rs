//! Encoding attributes and types.
//!
//! One description of each serves twice: a survey's [`Sink`] notes what it refers to, and then
//! another writes it.

use super::numbering::Table;
use crate::affine::AffineBuilder;
use crate::attributes::packed::{Layout, Scalar};
use crate::attributes::{Attr, AttrKind, Bits, Location, LocationKind};
use crate::bytecode::format::{AttrCode, TypeCode};
use crate::context::{Context, Id};
use crate::number::FloatKind;
use crate::types::{Signedness, Type, TypeKind};

/// Takes the parts of an encoding.
pub trait Sink: Sized {
    /// Whether anything but references matters to it.
    const WRITES: bool;

    fn index(&mut self, table: Table, id: Id) -> usize;

    fn number(&mut self, number: u64);

    fn bytes(&mut self, bytes: &[u8]);

    fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    /// Takes a number whose lowest bit is its sign.
    fn signed(&mut self, number: i64) {
        self.number((number << 1 ^ number >> 63) as u64);
    }

    fn reference(&mut self, table: Table, id: Id) {
        let index = self.index(table, id);
        self.count(index);
    }

    fn attr(&mut self, attr: Attr) {
        self.reference(Table::Attrs, attr.0);
    }

    fn ty(&mut self, ty: Type) {
        self.reference(Table::Types, ty.0);
    }

    /// Refers to the bytes of a string attribute.
    fn string(&mut self, string: Attr) {
        self.reference(Table::Strings, string.0);
    }

    fn list<T: Copy>(&mut self, items: &[T], mut item: impl FnMut(&mut Self, T)) {
        self.count(items.len());
        items.iter().for_each(|&it| item(self, it));
    }

    fn blob(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.bytes(bytes);
    }
}

/// The attribute that a location is in a file.
pub fn location_attr(cx: &Context, location: Location) -> Attr {
    Attr::new(cx, AttrKind::Location(location.kind(cx)))
}

/// Encodes `attr`, or returns `false` if it is stored as text.
pub fn attr<S: Sink>(out: &mut S, cx: &Context, attr: Attr) -> bool {
    let start = |out: &mut S, code: AttrCode| out.number(code as u64);
    let typed = |out: &mut S, code: AttrCode, ty: Type| {
        start(out, code);
        out.ty(ty);
    };
    match *attr.kind(cx) {
        AttrKind::Unit => start(out, AttrCode::Unit),
        AttrKind::Integer(ty, bits) => {
            typed(out, AttrCode::Integer, ty);
            number(out, ty.width(cx), bits);
        }
        AttrKind::Float(ty, bits) => {
            typed(out, AttrCode::Float, ty);
            number(out, ty.width(cx), bits);
        }
        AttrKind::String(_, ty) => {
            start(out, if ty.is_some() { AttrCode::TypedString } else { AttrCode::String });
            out.string(attr);
            if let Some(ty) = ty {
                out.ty(ty);
            }
        }
        AttrKind::Type(ty) => typed(out, AttrCode::Type, ty),
        AttrKind::Array(elements) => {
            start(out, AttrCode::Array);
            out.list(elements, S::attr);
        }
        AttrKind::Dictionary(entries) => {
            start(out, AttrCode::Dictionary);
            out.list(entries, |out, it| {
                [it.name, it.value].into_iter().for_each(|it| out.attr(it))
            });
        }
        AttrKind::SymbolRef { root, nested: [] } => {
            start(out, AttrCode::FlatSymbolRef);
            out.attr(root);
        }
        AttrKind::SymbolRef { root, nested } => {
            start(out, AttrCode::SymbolRef);
            out.attr(root);
            out.list(nested, |out, name| out.attr(Attr::symbol_ref(cx, name)));
        }
        AttrKind::DenseArray { element, data } => {
            typed(out, AttrCode::DenseArray, element);
            out.count(data.len() / Scalar::of(cx, element).map_or(1, Scalar::size));
            out.blob(data);
        }
        AttrKind::Dense { ty, splat, data } => {
            typed(out, AttrCode::Dense, ty);
            if S::WRITES {
                let layout =
                    Layout::of(cx, ty.element_or_self(cx)).filter(|it| it.scalar.width > 0);
                out.blob(&layout.map(|layout| layout.encode_raw(data, splat)).unwrap_or_default());
            }
        }
        AttrKind::DenseStrings { ty, strings } => {
            typed(out, AttrCode::DenseStrings, ty);
            out.number((strings.len() == 1).into());
            strings.iter().for_each(|&string| out.string(string));
        }
        AttrKind::Sparse { ty, indices, values } => {
            typed(out, AttrCode::Sparse, ty);
            out.attr(indices);
            out.attr(values);
        }
        AttrKind::DenseResource { ty, key } => {
            typed(out, AttrCode::DenseResource, ty);
            out.reference(Table::Resources, Attr::string(cx, key).0);
        }
        AttrKind::Distinct { referenced, .. } => {
            start(out, AttrCode::Distinct);
            out.attr(referenced);
        }
        AttrKind::Location(kind) => location(out, cx, kind),
        AttrKind::AffineMap(_) | AttrKind::IntegerSet(_) | AttrKind::Strided { .. } => {
            return false;
        }
        AttrKind::Opaque { .. } | AttrKind::Enum(..) | AttrKind::Dialect(..) => return false,
    }
    true
}

fn number(out: &mut impl Sink, width: Option<u32>, bits: Bits<'_>) {
    let words = bits.words();
    let low = words.first().copied().unwrap_or(0);
    match width.expect("a number's type has a width") {
        ..=8 => out.bytes(&[low as u8]),
        9..=64 => out.signed(low.cast_signed()),
        _ => {
            let last = words.iter().rposition(|&word| word != 0).unwrap_or(0);
            out.list(&words[..=last], |out, word| out.signed(word.cast_signed()));
        }
    }
}

/// Encodes a position in a file.
pub fn position(out: &mut impl Sink, file: Attr, line: u32, column: u32) {
    out.number(AttrCode::Position as u64);
    out.attr(file);
    out.number(line.into());
    out.number(column.into());
}

fn location<S: Sink>(out: &mut S, cx: &Context, kind: LocationKind<'_>) {
    let start = |out: &mut S, code: AttrCode| out.number(code as u64);
    let child = |out: &mut S, child| out.attr(location_attr(cx, child));
    match kind {
        LocationKind::Unknown => start(out, AttrCode::UnknownLocation),
        LocationKind::File { file, line, column } => position(out, file, line, column),
        LocationKind::Range { file, line, column, end_line, end_column } => {
            start(out, AttrCode::Range);
            out.attr(file);
            out.list(&[line, column, end_line, end_column], |out, it| out.number(it.into()));
        }
        LocationKind::Name { name, child: inner } => {
            start(out, AttrCode::Name);
            out.attr(name);
            child(out, inner);
        }
        LocationKind::CallSite { callee, caller } => {
            start(out, AttrCode::CallSite);
            child(out, callee);
            child(out, caller);
        }
        LocationKind::Fused { parts, metadata } => {
            start(out, metadata.map_or(AttrCode::Fused, |_| AttrCode::FusedWithMetadata));
            out.list(parts, child);
            if let Some(metadata) = metadata {
                out.attr(metadata);
            }
        }
    }
}

/// Encodes `ty`, or returns `false` if it is stored as text.
pub fn ty<S: Sink>(out: &mut S, cx: &Context, ty: Type) -> bool {
    let start = |out: &mut S, code: TypeCode| out.number(code as u64);
    let start_with = |out: &mut S, attr: Option<Attr>, [without, with]: [TypeCode; 2]| {
        start(out, if attr.is_some() { with } else { without });
        if let Some(attr) = attr {
            out.attr(attr);
        }
    };
    let shaped = |out: &mut S, shape: &[i64], element| {
        out.list(shape, S::signed);
        out.ty(element);
    };
    match *ty.kind(cx) {
        TypeKind::Integer { width, signedness } => {
            start(out, TypeCode::Integer);
            let sign = match signedness {
                Signedness::Signless => 0,
                Signedness::Signed => 1,
                Signedness::Unsigned => 2,
            };
            out.number(u64::from(width) << 2 | sign);
        }
        TypeKind::Index => start(out, TypeCode::Index),
        TypeKind::None => start(out, TypeCode::None),
        TypeKind::Float(FloatKind::BF16) => start(out, TypeCode::BF16),
        TypeKind::Float(FloatKind::F16) => start(out, TypeCode::F16),
        TypeKind::Float(FloatKind::F32) => start(out, TypeCode::F32),
        TypeKind::Float(FloatKind::F64) => start(out, TypeCode::F64),
        TypeKind::Float(FloatKind::F80) => start(out, TypeCode::F80),
        TypeKind::Float(FloatKind::F128) => start(out, TypeCode::F128),
        TypeKind::Complex(element) => {
            start(out, TypeCode::Complex);
            out.ty(element);
        }
        TypeKind::Tuple(types) => {
            start(out, TypeCode::Tuple);
            out.list(types, S::ty);
        }
        TypeKind::Function { inputs, results } => {
            start(out, TypeCode::Function);
            out.list(inputs, S::ty);
            out.list(results, S::ty);
        }
        TypeKind::Vector { shape, scalable: [], element } => {
            start(out, TypeCode::Vector);
            shaped(out, shape, element);
        }
        TypeKind::Vector { shape, scalable, element } => {
            start(out, TypeCode::ScalableVector);
            out.list(scalable, |out, flag| out.bytes(&[flag.into()]));
            shaped(out, shape, element);
        }
        TypeKind::Tensor { shape, element, encoding } => {
            start_with(out, encoding, [TypeCode::Tensor, TypeCode::EncodedTensor]);
            shaped(out, shape, element);
        }
        TypeKind::UnrankedTensor { element } => {
            start(out, TypeCode::UnrankedTensor);
            out.ty(element);
        }
        TypeKind::MemRef { shape, element, layout, memory_space } => {
            start_with(out, memory_space, [TypeCode::MemRef, TypeCode::MemRefInSpace]);
            shaped(out, shape, element);
            out.attr(layout.unwrap_or_else(|| identity_layout(cx, shape.len())));
        }
        TypeKind::UnrankedMemRef { element, memory_space } => {
            let codes = [TypeCode::UnrankedMemRef, TypeCode::UnrankedMemRefInSpace];
            start_with(out, memory_space, codes);
            out.ty(element);
        }
        TypeKind::Float(_) | TypeKind::Opaque { .. } | TypeKind::Dialect(..) => return false,
    }
    true
}

fn identity_layout(cx: &Context, rank: usize) -> Attr {
    Attr::new(cx, AttrKind::AffineMap(AffineBuilder::new().identity_map(rank as u32)))
}
