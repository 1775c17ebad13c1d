//! Decoding locations that nest to any depth, as the call sites of inlined ops do.

use hashbrown::HashSet;

use super::entries::{CIRCULAR, Decoder, Table};
use crate::bytecode::format::AttrCode;
use crate::context::Id;
use crate::diagnostic::Result;

/// One step of a depth-first walk over the table of attributes.
enum Step {
    Enter(usize),
    Leave(usize),
}

impl Decoder<'_> {
    /// Decodes the attribute at `root`. If it is a location, those in it come first, innermost
    /// first, so that each finds its parts decoded.
    #[cold]
    pub fn decode_inside_out(&self, root: usize) -> Result<Id> {
        let (mut steps, mut entered) = (Vec::new(), HashSet::new());
        self.list_parts(root, &mut steps)?;
        while let Some(step) = steps.pop() {
            match step {
                Step::Enter(index) if self.file.attrs.decoded(index).is_some() => {}
                Step::Enter(index) if !entered.insert(index) => {
                    return Err(self.file.attrs.bytes(self.file.bytes, index).0.error(CIRCULAR));
                }
                Step::Enter(index) => {
                    steps.push(Step::Leave(index));
                    self.list_parts(index, &mut steps)?;
                }
                Step::Leave(index) => _ = self.decode(Table::Attrs, index)?,
            }
        }
        self.decode(Table::Attrs, root)
    }

    /// If the entry at `index` is a location, adds a step into each attribute that it holds.
    fn list_parts(&self, index: usize, steps: &mut Vec<Step>) -> Result {
        let (mut input, is_encoded) = self.file.attrs.bytes(self.file.bytes, index);
        let code = if is_encoded { AttrCode::of(input.number()?) } else { None };
        let count = match code {
            Some(AttrCode::Name | AttrCode::CallSite) => 2,
            Some(AttrCode::Fused) => input.count()?,
            Some(AttrCode::FusedWithMetadata) => input.count()? + 1,
            _ => 0,
        };
        for _ in 0..count {
            steps.push(Step::Enter(input.index(self.file.attrs.len(), "attribute")?));
        }
        Ok(())
    }
}
