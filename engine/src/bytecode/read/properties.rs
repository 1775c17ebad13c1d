//! Giving an op its attributes: those in its properties, and those in its dictionary.

use smallvec::{SmallVec, smallvec};

use super::cursor::Cursor;
use super::entries::Decoder;
use super::file::Kind;
use crate::attributes::{Attr, NamedAttr};
use crate::bytecode::properties::Form;
use crate::diagnostic::Result;
use crate::ir::OpState;
use crate::ops::{Flags, Unregistered};

/// The most bits that a sparse list of sizes can spend on a position.
const MAX_POSITION_BITS: u32 = 8;

impl Decoder<'_> {
    /// Sets the attributes in the dictionary at `index`. Before version 5, it has the declared ones.
    pub fn set_dictionary(&mut self, index: usize, state: &mut OpState) -> Result {
        let (cx, dictionary) = (self.file.cx, self.attr_at(index)?);
        let entries = self.expect(dictionary.as_dictionary(cx), "a dictionary")?;
        let is_declared = |entry: &NamedAttr| state.def.attr_slot(entry.name_bytes(cx)).is_some();
        match !state.def.has(Flags::UNREGISTERED) && entries.iter().any(is_declared) {
            true => state.add_attrs(cx, entries),
            false => state.dictionary = Some(dictionary).filter(|_| !entries.is_empty()),
        }
        Ok(())
    }

    /// Sets the properties that start at `offset`.
    pub fn set_properties(&mut self, offset: usize, kind: &Kind, state: &mut OpState) -> Result {
        let properties = Cursor::new(self.file.bytes, offset, self.file.bytes.len()).sized()?;
        let outer = std::mem::replace(&mut self.input, properties);
        if kind.was_registered && kind.name.is_none() {
            for field in &kind.fields {
                let value = self.property(field.form)?;
                state.store(field.slot, value.filter(|_| value != field.default));
            }
        } else {
            self.set_foreign_properties(kind, state)?;
        }
        std::mem::replace(&mut self.input, outer).finish("an op's properties")
    }

    fn property(&mut self, form: Form) -> Result<Option<Attr>> {
        match form {
            Form::Required => self.attr().map(Some),
            Form::Flag => Ok((self.input.byte()? != 0).then_some(Attr::UNIT)),
            Form::Sizes(groups) => self.sizes(groups).map(Some),
            Form::Optional => match self.input.flagged()? {
                (_, false) => Ok(None),
                (index, true) => {
                    let index = self.input.below(index, self.file.attrs.len(), "attribute")?;
                    self.attr_at(index).map(Some)
                }
            },
        }
    }

    /// Reads the size of each group, or else the position and size of each that is not empty.
    fn sizes(&mut self, groups: usize) -> Result<Attr> {
        let mut sizes: SmallVec<[i32; 8]> = smallvec![0; groups];
        let (count, is_sparse) = self.input.flagged()?;
        let bits = if is_sparse && count > 0 { self.input.narrow()? } else { 0 };
        self.expect((bits <= MAX_POSITION_BITS).then_some(()), "fewer bits for a position")?;
        for next in 0..count {
            let number = self.input.number()?;
            let group = if is_sparse { number % (1 << bits) } else { next };
            sizes[self.input.below(group, groups, "group")?] =
                self.expect(i32::try_from(number >> bits).ok(), "a smaller size")?;
        }
        Ok(Attr::i32_array(self.file.cx, &sizes))
    }

    /// Reads the properties of an op that the writer did not know, or that is not known here.
    fn set_foreign_properties(&mut self, kind: &Kind, state: &mut OpState) -> Result {
        let cx = self.file.cx;
        if let Some(name) = kind.name.filter(|_| kind.was_registered) {
            return Err(self.input.error(format_args!(
                "op {} is not registered, so its properties cannot be decoded",
                name.display(cx)
            )));
        }
        let properties = self.attr()?;
        if kind.name.is_some() {
            state.store(Unregistered::PROPERTIES, Some(properties));
            return Ok(());
        }
        for entry in self.expect(properties.as_dictionary(cx), "a dictionary")? {
            if let Some(slot) = kind.def.attr_slot(entry.name_bytes(cx)) {
                state.set_declared_attr(cx, slot, Some(entry.value));
            }
        }
        Ok(())
    }
}
