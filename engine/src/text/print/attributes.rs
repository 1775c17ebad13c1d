//! Attributes, other than those with a file of their own.

use super::Printer;
use crate::attributes::packed::Scalar;
use crate::attributes::{Attr, AttrKind, Bits, Element, Location, NamedAttr};
use crate::context::Contents;
use crate::number::{FloatStyle, Int};
use crate::types::{Signedness, Type};

/// When to write `: type` after an attribute that has a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TypeSuffix {
    Always,
    /// Not for `i64` and `f64`, which a number without a type is read as.
    UnlessDefault,
    Never,
}

impl<'a> Printer<'a> {
    /// Writes an attribute.
    pub fn attr(&mut self, attr: Attr) {
        self.attr_with(attr, TypeSuffix::Always);
    }

    /// Writes an attribute without its `: type`, for syntax that implies the type.
    pub fn attr_without_type(&mut self, attr: Attr) {
        // An attribute with a type holds no aliases but in that type, which is not used here.
        if self.survey.is_none() || attr.ty(self.cx).is_none() {
            self.attr_with(attr, TypeSuffix::Never);
        }
    }

    /// Writes `name = value`, or just the name if the value is `unit`.
    pub fn named_attr(&mut self, entry: NamedAttr) {
        self.entry(entry.name_bytes(self.cx), entry.value);
    }

    /// Writes `true` or `false`.
    pub fn bool(&mut self, value: bool) {
        if value { self.write("true") } else { self.write("false") }
    }

    /// The bytes of an attribute that is known to be a string.
    pub(super) fn bytes_of(&self, string: Attr) -> &'a [u8] {
        string.as_bytes(self.cx).expect("a name is a string attribute")
    }

    /// Only the API can make a name that is no string, which the verifier's message then shows.
    fn referenced_name(&mut self, name: Attr) {
        match name.as_bytes(self.cx) {
            Some(bytes) => self.symbol_name(bytes),
            None => {
                self.write("@");
                self.attr(name)
            }
        }
    }

    pub(super) fn attr_with(&mut self, attr: Attr, suffix: TypeSuffix) {
        if self.surveyed(attr.into(), false) {
            return;
        }
        let cx = self.cx;
        let ty = match *attr.kind(cx) {
            AttrKind::Integer(Type::I1, bits) => return self.bool(bits != Bits::Word(0)),
            AttrKind::Integer(ty, bits) => {
                self.integer(ty, bits);
                Some(ty).filter(|&ty| ty != Type::I64 || suffix == TypeSuffix::Always)
            }
            AttrKind::Float(ty, _) => {
                let style = attr.as_float(cx).map(|value| value.write(&mut self.out));
                let decimal = matches!(style, Some(FloatStyle::Decimal));
                Some(ty).filter(|&ty| ty != Type::F64 || suffix == TypeSuffix::Always || !decimal)
            }
            AttrKind::String(text, ty) => {
                self.string(text);
                ty
            }
            _ => {
                let may_have_alias = self.aliases.is_some()
                    && cx.storage.contents_of(attr.into()).has(Contents::ALIAS);
                if may_have_alias && self.alias(Element::of_attr(cx, attr)) {
                    return;
                }
                self.nested(|printer| printer.compound_attr(attr));
                attr.ty(cx)
            }
        };
        if let Some(ty) = ty.filter(|&ty| ty != Type::NONE && suffix != TypeSuffix::Never) {
            self.write(" : ");
            self.ty(ty);
        }
    }

    fn integer(&mut self, ty: Type, bits: Bits<'_>) {
        let scalar = Scalar::of(self.cx, ty).expect("an integer attribute has an integer type");
        match bits {
            // Outside lists, one signed bit is a number like any other.
            Bits::Word(1) if scalar.is_bool() && scalar.signedness == Signedness::Signed => {
                self.write("-1")
            }
            Bits::Word(word) => self.narrow_integer(scalar, word),
            Bits::Words(words) => self.wide_integer(scalar, &Int::from_words(scalar.width, words)),
        }
    }

    /// Writes an attribute that is not a number or a string, without an alias or a type.
    pub(super) fn compound_attr(&mut self, attr: Attr) {
        match *attr.kind(self.cx) {
            AttrKind::Integer(..) | AttrKind::Float(..) | AttrKind::String(..) => {
                self.attr_without_type(attr)
            }
            AttrKind::Unit => self.write("unit"),
            AttrKind::Type(ty) => self.ty(ty),
            AttrKind::Array(elements) => {
                self.write("[");
                self.comma_separated(elements, |printer, &element| {
                    printer.attr_with(element, TypeSuffix::UnlessDefault)
                });
                self.write("]");
            }
            AttrKind::Dictionary(entries) => {
                self.write("{");
                self.comma_separated(entries.iter().copied(), Self::named_attr);
                self.write("}");
            }
            AttrKind::SymbolRef { root, nested } => {
                self.referenced_name(root);
                for &name in nested {
                    self.write("::");
                    self.referenced_name(name);
                }
            }
            AttrKind::DenseArray { .. } => self.dense_array(attr),
            AttrKind::Dense { .. } | AttrKind::DenseStrings { .. } => self.dense_elements(attr),
            AttrKind::Sparse { indices, values, .. } => self.sparse_elements(indices, values),
            AttrKind::DenseResource { key, .. } => {
                self.used_resources.push(attr);
                self.dense_resource(key);
            }
            AttrKind::AffineMap(map) => {
                self.write("affine_map<");
                map.write(&mut self.out);
                self.write(">");
            }
            AttrKind::IntegerSet(set) => {
                self.write("affine_set<");
                set.write(&mut self.out);
                self.write(">");
            }
            AttrKind::Strided { offset, strides } => self.strided_layout(offset, strides),
            AttrKind::Distinct { referenced, .. } => self.distinct(attr, referenced),
            AttrKind::Location(kind) => self.location(Location::new(self.cx, kind), false),
            AttrKind::Opaque { dialect, data, .. } => self.opaque("#", dialect, data),
            AttrKind::Enum(def, value) => {
                let name = def.attr_name().unwrap_or(def.name);
                self.registered("#", name, |printer| printer.enum_body(def, value));
            }
            AttrKind::Dialect(def, _) => {
                self.registered("#", def.name, |printer| (def.print)(attr, printer))
            }
        }
    }

    fn strided_layout(&mut self, offset: i64, strides: &[i64]) {
        self.write("strided<[");
        self.comma_separated(strides.iter().copied(), Self::size);
        self.write("]");
        if offset != 0 {
            self.write(", offset: ");
            self.size(offset);
        }
        self.write(">");
    }

    fn distinct(&mut self, attr: Attr, referenced: Attr) {
        let next = self.distinct_ids.len();
        let id = *self.distinct_ids.entry(attr).or_insert(next);
        self.write("distinct[");
        self.number(id);
        self.write("]<");
        if referenced != Attr::UNIT {
            self.attr(referenced);
        }
        self.write(">");
    }
}
