//! NumPy's `.npy` files.

use std::io::{self, ErrorKind, Read, Write};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use super::array::byte_count;
use super::view::Positions;
use super::{Array, ElementType};

fn invalid(message: impl ToString) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, message.to_string())
}

impl Array {
    /// Reads a file of booleans, integers or floats, in either order of bytes and of dimensions.
    pub fn read_npy(mut reader: impl Read) -> io::Result<Self> {
        let header = NpyHeader::from_reader(&mut reader).map_err(|error| match error.kind() {
            ErrorKind::InvalidData | ErrorKind::UnexpectedEof => {
                invalid(format_args!("it is not a .npy file: {error}"))
            }
            _ => error,
        })?;
        let unsupported = || {
            invalid(format_args!(
                "its elements are {}, and not booleans, integers or floats",
                header.dtype().descr()
            ))
        };
        let DType::Plain(ty) = header.dtype() else { return Err(unsupported()) };
        let element = match (ty.type_char(), u8::try_from(ty.size_field())) {
            (TypeChar::Bool, _) => ElementType::Bool,
            (TypeChar::Int, Ok(size)) => ElementType::Int(size),
            (TypeChar::Uint, Ok(size)) => ElementType::Unsigned(size),
            (TypeChar::Float, Ok(size)) => ElementType::Float(size),
            _ => return Err(unsupported()),
        };
        let shape: Vec<usize> =
            header.shape().iter().map(|&it| it.try_into().unwrap_or(usize::MAX)).collect();
        let expected =
            byte_count(element, &shape).ok_or_else(|| invalid("its shape is too large"))?;

        let mut bytes = Vec::new();
        let found = reader.take(expected as u64).read_to_end(&mut bytes)?;
        if found < expected {
            return Err(invalid(format_args!(
                "it ends after {found} of its {expected} bytes of data"
            )));
        }
        if ty.endianness() == Endianness::Big {
            bytes.chunks_exact_mut(element.size()).for_each(<[u8]>::reverse);
        }
        if header.order() == Order::Fortran {
            let sizes: Vec<i64> = shape.iter().map(|&it| it as i64).collect();
            let strides: Vec<i64> = header.strides().iter().map(|&it| it as i64).collect();
            let element = |at: i64| &bytes[at as usize * element.size()..][..element.size()];
            bytes = Positions::new(0, &sizes, &strides).flat_map(element).copied().collect();
        }
        Self::new(element, &shape, bytes).map_err(|_| unsupported())
    }

    /// Writes a file that `numpy.load` reads.
    pub fn write_npy(&self, writer: impl Write) -> io::Result<()> {
        let (element, size) = (self.element_type(), self.element_type().size());
        let kind = match element {
            ElementType::Bool => 'b',
            ElementType::Int(_) => 'i',
            ElementType::Unsigned(_) => 'u',
            ElementType::Float(_) => 'f',
        };
        let order = if size == 1 { '|' } else { '<' };
        let ty = DType::Plain(format!("{order}{kind}{size}").parse().map_err(invalid)?);
        let shape: Vec<u64> = self.shape().iter().map(|&it| it as u64).collect();
        let options = WriteOptions::new_header_only().dtype(ty).shape(&shape).writer(writer);
        options.write_header_only()?.write_all(self.bytes())
    }
}
