//! Writing text.

mod display;
mod options;

use crate::context::Context;

pub use options::PrintOptions;

/// Writes types, attributes and the tokens they are made of.
pub struct Printer<'a> {
    cx: &'a Context,
    options: &'a PrintOptions,
    out: Vec<u8>,
}

impl<'a> Printer<'a> {
    /// The context that types and attributes are read from.
    #[inline]
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// Writes `text` as it is.
    #[inline]
    pub fn write(&mut self, text: impl AsRef<[u8]>) {
        self.out.extend_from_slice(text.as_ref());
    }

    /// Writes a number in decimal.
    #[inline]
    pub fn number(&mut self, value: impl itoa::Integer) {
        self.write(itoa::Buffer::new().format(value));
    }

    /// Writes each of `items` with `print`, and `, ` between them.
    #[inline]
    pub fn comma_separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.write(", ");
            }
            print(self, item);
        }
    }
}
