//! Decoding the bulk of a large file's tables before any op needs it.
//!
//! Interning one new attribute after another misses the cache several times for each. So the
//! *leaves*, which are the strings and the lists of numbers, are all stored first and then added to
//! the context's index a shard at a time. A fault is left for whoever needs that entry to find.

use std::borrow::Cow;
use std::ops::Range;

use super::cursor::Cursor;
use super::entries::{Decoder, Table};
use super::file::File;
use super::table::AHEAD;
use crate::attributes::AttrKind;
use crate::bytecode::format::AttrCode;
use crate::context::Staged;
use crate::diagnostic::Result;

/// With fewer attributes than this, all of them fit the cache.
const MANY_ATTRS: usize = 1 << 14;

impl File<'_> {
    /// Decodes the types and the leaves, if there are many attributes.
    pub fn decode_bulk(&mut self) {
        // Types come first. They can hold leaves, whose handles must not be used while staged.
        if self.attrs.len() < MANY_ATTRS || self.decode_types().is_err() {
            return;
        }
        let staged = self.cx.par_map(self.attrs.blocks(), |block| self.stage_leaves(block));
        let staged: Vec<_> = staged.into_iter().flatten().collect();
        let repeats = self.cx.storage.publish(self.cx, &staged);
        if !repeats.is_empty() {
            self.attrs.replace(&repeats);
        }
    }

    /// On one thread, since several would mostly wait for each other's memory.
    fn decode_types(&self) -> Result {
        let mut decoder = Decoder::new(self, Cursor::default());
        (0..self.types.len() as u64).try_for_each(|index| decoder.type_at(index).map(drop))
    }

    fn stage_leaves(&self, block: Range<usize>) -> Option<Staged> {
        let (mut kinds, mut places) = (Vec::new(), Vec::new());
        let decoder = Decoder::new(self, Cursor::default());
        for index in block {
            self.attrs.prefetch_bytes(self.bytes, index + AHEAD);
            let (mut input, is_encoded) = self.attrs.bytes(self.bytes, index);
            if is_encoded
                && let Some(code @ (AttrCode::String | AttrCode::DenseArray | AttrCode::Dense)) =
                    AttrCode::of(input.number().ok()?)
                && self.attrs.decoded(index).is_none()
            {
                let leaf = decoder.within(Table::Attrs, index, |inner, _| {
                    inner.input = input;
                    inner.leaf(code, &mut kinds)
                });
                let (is_added, size) = leaf.ok()?;
                places.extend(is_added.then_some((index, size)));
            }
        }
        let (ids, staged) = (!kinds.is_empty()).then(|| self.cx.storage.stage(&kinds))?;
        for (id, (index, size)) in ids.into_iter().zip(places) {
            self.attrs.set(index, id, size);
        }
        Some(staged)
    }
}

impl<'a> Decoder<'a> {
    /// Reads a leaf. If the file has its data as the context does, adds it to `kinds` and says so.
    #[inline(always)]
    fn leaf(&mut self, code: AttrCode, kinds: &mut Vec<AttrKind<'a>>) -> Result<bool> {
        match code {
            AttrCode::String => kinds.push(AttrKind::String(self.string()?, None)),
            AttrCode::DenseArray => kinds.push(self.dense_array()?),
            _ => match self.dense()? {
                (ty, layout, Cow::Borrowed(data)) => kinds.push(layout.dense(ty, data)),
                _ => return Ok(false),
            },
        }
        Ok(true)
    }
}
