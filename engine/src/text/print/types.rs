//! Types, and lists of them.

use super::Printer;
use super::attributes::TypeSuffix;
use crate::attributes::Attr;
use crate::types::{DYNAMIC, Signedness, Type, TypeKind};

impl Printer<'_> {
    /// Writes a type.
    pub fn ty(&mut self, ty: Type) {
        match ty {
            Type::I32 => self.write("i32"),
            Type::F32 => self.write("f32"),
            Type::I64 => self.write("i64"),
            Type::I1 => self.write("i1"),
            Type::INDEX => self.write("index"),
            _ => self.other_type(ty),
        }
    }

    /// Writes types with commas between them.
    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.comma_separated(types, Self::ty);
    }

    /// Writes what follows the `->` of a function type.
    pub fn function_results(&mut self, results: &[Type]) {
        match *results {
            [only] if only.as_function(self.cx).is_none() => self.ty(only),
            _ => self.parenthesized_types(results),
        }
    }

    /// Writes `(inputs) -> results`.
    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) {
        self.parenthesized_types(inputs);
        self.write(" -> ");
        self.function_results(results);
    }

    /// Writes types in parentheses.
    pub fn parenthesized_types(&mut self, types: &[Type]) {
        self.write("(");
        self.types(types.iter().copied());
        self.write(")");
    }

    /// Writes each dimension followed by an `x`: the `2x?x` of `2x?xf32`.
    pub fn dimensions(&mut self, shape: &[i64]) {
        for &size in shape {
            self.size(size);
            self.write("x");
        }
    }

    /// Writes a size, stride or offset, which is `?` if it is dynamic.
    pub fn size(&mut self, size: i64) {
        if size == DYNAMIC { self.write("?") } else { self.number(size) }
    }

    fn other_type(&mut self, ty: Type) {
        if !self.surveyed(ty.into(), false) {
            self.remembering(ty, |printer| {
                if !printer.alias(ty.into()) {
                    printer.nested(|printer| printer.type_in_full(ty));
                }
            });
        }
    }

    /// Writes `ty` itself even if it has an alias.
    pub(super) fn type_in_full(&mut self, ty: Type) {
        match *ty.kind(self.cx) {
            TypeKind::Integer { width, signedness } => {
                self.write(match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                });
                self.number(width);
            }
            TypeKind::Index => self.write("index"),
            TypeKind::Float(kind) => self.write(kind.name()),
            TypeKind::None => self.write("none"),
            TypeKind::Function { inputs, results } => self.function_type(inputs, results),
            TypeKind::Complex(element) => self.container("complex<", &[], element, [None; 2]),
            TypeKind::Tuple(types) => {
                self.write("tuple<");
                self.types(types.iter().copied());
                self.write(">");
            }
            TypeKind::Vector { shape, scalable, element } => self.vector(shape, scalable, element),
            TypeKind::Tensor { shape, element, encoding } => {
                self.write("tensor<");
                self.dimensions(shape);
                self.ty(element);
                if let Some(encoding) = encoding {
                    self.write(", ");
                    self.attr(encoding);
                }
                self.write(">");
            }
            TypeKind::UnrankedTensor { element } => {
                self.container("tensor<*x", &[], element, [None; 2])
            }
            TypeKind::MemRef { shape, element, layout, memory_space } => {
                self.container("memref<", shape, element, [layout, memory_space])
            }
            TypeKind::UnrankedMemRef { element, memory_space } => {
                self.container("memref<*x", &[], element, [None, memory_space])
            }
            TypeKind::Opaque { dialect, data } => self.opaque("!", dialect, data),
            TypeKind::Dialect(def, _) => {
                self.registered("!", def.name, |printer| (def.print)(ty, printer))
            }
        }
    }

    fn container(&mut self, opening: &str, shape: &[i64], element: Type, attrs: [Option<Attr>; 2]) {
        self.write(opening);
        self.dimensions(shape);
        self.ty(element);
        for attr in attrs.into_iter().flatten() {
            self.write(", ");
            self.attr_with(attr, TypeSuffix::UnlessDefault);
        }
        self.write(">");
    }

    fn vector(&mut self, shape: &[i64], scalable: &[bool], element: Type) {
        self.write("vector<");
        for (index, &size) in shape.iter().enumerate() {
            let (open, close) =
                if scalable.get(index) == Some(&true) { ("[", "]x") } else { ("", "x") };
            self.write(open);
            self.number(size);
            self.write(close);
        }
        self.ty(element);
        self.write(">");
    }
}
