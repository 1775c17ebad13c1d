//! Numbers, dense and sparse elements, and dense arrays.

use smallvec::{SmallVec, smallvec};

use super::Printer;
use crate::attributes::packed::{Scalar, unpack_float, unpack_word};
use crate::attributes::{Attr, AttrKind, Dense};
use crate::number::{Float, FloatKind, Int, write_f32_list};
use crate::types::{Signedness, Type};

const ELIDED: &[u8] = b"__elided__";

impl<'a> Printer<'a> {
    /// Writes a float so that it is read back exactly.
    pub fn float(&mut self, value: Float) {
        value.write(&mut self.out);
    }

    pub(super) fn narrow_integer(&mut self, scalar: Scalar, word: u64) {
        match scalar.signedness {
            Signedness::Unsigned => self.number(word),
            _ => self.number(scalar.extend(word)),
        }
    }

    pub(super) fn wide_integer(&mut self, scalar: Scalar, value: &Int) {
        value.write_decimal(scalar.signedness != Signedness::Unsigned, &mut self.out);
    }

    fn packed_number(&mut self, scalar: Scalar, bytes: &[u8]) {
        match scalar.float {
            Some(kind) => self.float(unpack_float(kind, bytes)),
            None if scalar.is_bool() => self.bool(bytes != [0]),
            None if scalar.width <= u64::BITS => self.narrow_integer(scalar, unpack_word(bytes)),
            None => self.wide_integer(scalar, &scalar.unpack_int(bytes)),
        }
    }

    /// Writes a dense array in the short form that ops use: `[1, 2]`.
    pub fn dense_array_body(&mut self, attr: Attr) {
        self.write("[");
        self.array_elements(attr);
        self.write("]");
    }

    pub(super) fn dense_array(&mut self, attr: Attr) {
        let Some(array) = attr.as_dense_array(self.cx) else { return };
        self.write("array<");
        self.ty(array.element());
        self.write(if array.is_empty() { "" } else { ": " });
        self.array_elements(attr);
        self.write(">");
    }

    fn array_elements(&mut self, attr: Attr) {
        let Some(array) = attr.as_dense_array(self.cx).filter(|_| self.survey.is_none()) else {
            return;
        };
        let numbers = array.data.chunks_exact(array.scalar.size());
        self.comma_separated(numbers, |printer, bytes| printer.packed_number(array.scalar, bytes));
    }

    pub(super) fn dense_resource(&mut self, key: &[u8]) {
        self.write("dense_resource<");
        self.keyword_or_string(key);
        self.write(">");
    }

    pub(super) fn dense_elements(&mut self, attr: Attr) {
        if self.exceeds(attr, self.options.elide_elements_above) {
            return self.dense_resource(ELIDED);
        }
        self.write("dense<");
        self.elements(attr, true);
        self.write(">");
    }

    pub(super) fn sparse_elements(&mut self, indices: Attr, values: Attr) {
        let limit = self.options.elide_elements_above;
        if self.exceeds(indices, limit) || self.exceeds(values, limit) {
            return self.dense_resource(ELIDED);
        }
        self.write("sparse<");
        if indices.as_dense(self.cx).is_some_and(|indices| !indices.is_empty()) {
            self.elements(indices, false);
            self.write(", ");
            self.elements(values, true);
        }
        self.write(">");
    }

    /// Whether a dense attribute has more than `limit` elements, and is not a splat.
    fn exceeds(&self, attr: Attr, limit: Option<u64>) -> bool {
        limit.is_some_and(|limit| match *attr.kind(self.cx) {
            AttrKind::Dense { ty, splat: false, .. }
            | AttrKind::DenseStrings { ty, strings: [_, _, ..] } => {
                ty.element_count(self.cx).is_some_and(|count| count > limit)
            }
            _ => false,
        })
    }

    /// Writes what is between the brackets of `dense<...>`.
    fn elements(&mut self, attr: Attr, allow_hex: bool) {
        match attr.as_dense(self.cx) {
            Some(dense) if allow_hex && self.exceeds(attr, self.options.hex_elements_above) => {
                self.hex_string(&[&dense.raw()])
            }
            Some(dense) => self.number_elements(dense),
            None => {
                let AttrKind::DenseStrings { ty, strings } = *attr.kind(self.cx) else { return };
                self.shaped_list(
                    self.shape_of_list(ty, strings.len()),
                    strings.iter(),
                    |printer, &string| printer.string(printer.bytes_of(string)),
                );
            }
        }
    }

    fn number_elements(&mut self, dense: Dense<'_>) {
        let (scalar, elements) =
            (dense.layout.scalar, dense.data.chunks_exact(dense.layout.size()));
        let shape = self.shape_of_list(dense.ty(), elements.len());
        if let (Some(FloatKind::F32), false, [outer @ .., row]) =
            (scalar.float, dense.layout.complex, shape)
        {
            let rows = dense.data.as_chunks().0.chunks(*row as usize);
            return self.shaped_list(outer, rows, |printer, row| {
                printer.write("[");
                write_f32_list(row, &mut printer.out);
                printer.out.truncate(printer.out.len() - ", ".len());
                printer.write("]");
            });
        }
        self.shaped_list(shape, elements, |printer, bytes| {
            if !dense.layout.complex {
                return printer.packed_number(scalar, bytes);
            }
            for (before, part) in ["(", ","].into_iter().zip(bytes.chunks_exact(scalar.size())) {
                printer.write(before);
                printer.packed_number(scalar, part);
            }
            printer.write(")");
        });
    }

    /// The shape in which this many elements of `ty` are written. A splat has none.
    fn shape_of_list(&self, ty: Type, elements: usize) -> &'a [i64] {
        ty.shape(self.cx).filter(|_| elements > 1).unwrap_or_default()
    }

    /// Writes `elements` in the brackets that `shape` asks for.
    fn shaped_list<T>(
        &mut self,
        shape: &[i64],
        elements: impl Iterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        let mut index: SmallVec<[i64; 6]> = smallvec![0; shape.len()];
        let mut closed = shape.len();
        self.comma_separated(elements, |printer, element| {
            (0..closed).for_each(|_| printer.out.push(b'['));
            print(printer, element);
            closed = 0;
            for (at, &size) in index.iter_mut().zip(shape).rev() {
                *at += 1;
                if *at < size {
                    break;
                }
                (*at, closed) = (0, closed + 1);
                printer.out.push(b']');
            }
        });
    }
}
