//! Remembering the text of compound types, which a module repeats many times.

use super::Printer;
use crate::types::Type;

const SLOTS: usize = 1024;
/// The cache starts again once it holds this much text, so it stays in the processor's.
const MAX_TEXT: usize = 128 << 10;
const LONGEST: usize = 4 << 10;
/// How many compound types are written before the table is worth making.
const WARM_UP: u32 = 8;

#[derive(Clone, Copy, Default)]
struct Slot {
    ty: Option<Type>,
    start: u32,
    end: u32,
}

/// A direct-mapped cache, so that a module whose types never repeat pays little for it.
#[derive(Default)]
pub(super) struct Spellings {
    slots: Vec<Slot>,
    text: Vec<u8>,
    requests: u32,
}

impl Spellings {
    fn get(&self, ty: Type) -> Option<&[u8]> {
        let slot = self.slots.get(ty.0.index() % SLOTS).filter(|slot| slot.ty == Some(ty))?;
        Some(&self.text[slot.start as usize..slot.end as usize])
    }

    fn insert(&mut self, ty: Type, spelling: &[u8]) {
        self.requests = self.requests.saturating_add(1);
        if self.requests <= WARM_UP || spelling.len() > LONGEST {
            return;
        }
        if self.slots.is_empty() || self.text.len() > MAX_TEXT {
            self.text.clear();
            self.slots.clear();
            self.slots.resize(SLOTS, Slot::default());
        }
        let start = self.text.len() as u32;
        self.text.extend_from_slice(spelling);
        self.slots[ty.0.index() % SLOTS] =
            Slot { ty: Some(ty), start, end: self.text.len() as u32 };
    }
}

impl Printer<'_> {
    /// Writes `ty`, calling `spell` unless it was written lately.
    pub(super) fn remembering(&mut self, ty: Type, spell: impl FnOnce(&mut Self)) {
        // Inside an identified type, references to it are written differently.
        if !self.open_types.is_empty() {
            return spell(self);
        }
        if let Some(spelling) = self.spellings.get(ty) {
            return self.out.extend_from_slice(spelling);
        }
        let start = self.out.len();
        spell(self);
        self.spellings.insert(ty, &self.out[start..]);
    }
}
