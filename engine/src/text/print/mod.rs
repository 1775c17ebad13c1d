//! Writing text.

mod aliases;
mod attributes;
mod dialect;
mod display;
mod elements;
mod locations;
mod older;
mod ops;
mod options;
mod resources;
mod spellings;
mod strings;
#[cfg(test)]
mod tests;
mod types;

use hashbrown::HashMap;

use crate::attributes::Attr;
use crate::context::Context;
use crate::depth::recurse;
use crate::number::digits::{append_decimal, decimal_word};
use crate::text::Release;
use crate::types::Types;
use spellings::Spellings;

pub(crate) use aliases::{Aliases, Survey};
pub use ops::{Namer, OpPrinter, RegionStyle};
pub use options::PrintOptions;

/// Writes types, attributes and the tokens they are made of.
pub struct Printer<'a> {
    cx: &'a Context,
    options: &'a PrintOptions,
    aliases: Option<&'a Aliases>,
    out: Vec<u8>,
    /// If this is set, types, attributes and locations are recorded in it and not written.
    survey: Option<Survey>,
    /// Whether this is for a message, which cuts an enormous location short.
    is_message: bool,
    depth: u32,
    spellings: Spellings,
    /// The identified types whose bodies are being written, outermost first.
    open_types: Types,
    /// The number of each distinct attribute written so far.
    distinct_ids: HashMap<Attr, usize>,
    used_resources: Vec<Attr>,
    /// The older release whose spellings are written.
    release: Option<&'static Release>,
}

impl<'a> Printer<'a> {
    /// A printer that writes the names in `aliases` for what they stand for.
    pub(crate) fn new(cx: &'a Context, options: &'a PrintOptions, aliases: &'a Aliases) -> Self {
        let aliases = Some(aliases).filter(|aliases| !aliases.is_empty());
        Self { aliases, ..Self::without_aliases(cx, options) }
    }

    /// A printer that finds out what needs an alias. Its output means nothing.
    pub(crate) fn surveying(cx: &'a Context, options: &'a PrintOptions) -> Self {
        Self { survey: Some(Survey::default()), ..Self::without_aliases(cx, options) }
    }

    pub(crate) fn without_aliases(cx: &'a Context, options: &'a PrintOptions) -> Self {
        Self {
            cx,
            options,
            aliases: None,
            out: Vec::new(),
            survey: None,
            is_message: false,
            depth: 0,
            spellings: Spellings::default(),
            open_types: Types::new(),
            distinct_ids: HashMap::new(),
            used_resources: Vec::new(),
            release: None,
        }
    }

    /// What `print` writes, in place of all that has been written.
    pub(crate) fn text_of(&mut self, print: impl FnOnce(&mut Self)) -> &[u8] {
        self.out.clear();
        print(self);
        &self.out
    }

    /// Runs `body` one level of recursion deeper.
    fn nested(&mut self, body: impl FnOnce(&mut Self) + Send) {
        self.depth += 1;
        recurse(self.depth, || body(self));
        self.depth -= 1;
    }

    /// The context that types and attributes are read from.
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// Writes `text` as it is.
    #[cfg_attr(feature = "inline-more", inline(always))]
    pub fn write(&mut self, text: impl AsRef<[u8]>) {
        self.out.extend_from_slice(text.as_ref());
    }

    /// Writes the first `length` bytes of `chunk`. A copy of fixed size is much cheaper than one of
    /// any size, so this copies all and takes the rest back.
    #[inline(always)]
    fn write_part<const N: usize>(&mut self, chunk: &[u8; N], length: usize) {
        let end = self.out.len() + length;
        self.out.extend_from_slice(chunk);
        self.out.truncate(end);
    }

    /// Writes the first `length` bytes of `text`, which is best followed by some more.
    #[inline(always)]
    fn write_prefix(&mut self, text: &[u8], length: usize) {
        match text.first_chunk::<32>() {
            Some(chunk) if length <= chunk.len() => self.write_part(chunk, length),
            _ => self.write_long(&text[..length]),
        }
    }

    #[inline(never)]
    fn write_long(&mut self, text: &[u8]) {
        self.write(text);
    }

    /// Writes a number in decimal.
    pub fn number(&mut self, value: impl itoa::Integer) {
        self.write(itoa::Buffer::new().format(value));
    }

    /// Writes each of `items` with `print`, and `, ` between them.
    pub fn comma_separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        print: impl FnMut(&mut Self, T),
    ) {
        separated(self, items, |p| p.write(", "), print);
    }
}

#[inline(always)]
fn separated<P, T>(
    printer: &mut P,
    items: impl IntoIterator<Item = T>,
    separator: fn(&mut P),
    mut print: impl FnMut(&mut P, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            separator(printer);
        }
        print(printer, item);
    }
}
