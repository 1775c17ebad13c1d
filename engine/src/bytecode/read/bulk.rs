//! Decoding the bulk of a large file's tables before any op needs it.
//!
//! Interning one new attribute after another misses the cache several times for each. So the
//! *leaves*, which are the strings and the lists of numbers, are all stored first and then added to
//! the context's index a shard at a time. A fault is left for whoever needs that entry to find.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::cursor::Cursor;
use super::entries::{Decoder, Table};
use super::file::File;
use super::table::AHEAD;
use crate::attributes::AttrKind;
use crate::bytecode::format::{AttrCode, TypeCode};
use crate::context::Staged;
use crate::diagnostic::Result;

/// With fewer attributes than this, all of them fit the cache.
const MANY_ATTRS: usize = 1 << 14;

impl File<'_> {
    /// Decodes the types and the leaves, if there are many attributes.
    pub fn decode_bulk(&mut self) {
        // The handles of leaves must not be used while they are staged.
        if self.attrs.len() < MANY_ATTRS || self.decode_types(holds_attrs).is_err() {
            return;
        }
        // Threads that shared the types would mostly wait for each other's memory.
        let jobs = std::iter::once(None).chain(self.attrs.blocks().into_iter().map(Some));
        // Each block could go through the same large, faulty type again.
        let has_fault = AtomicBool::new(false);
        let staged = self.cx.par_map(jobs.collect(), |job| {
            let staged = match job {
                _ if has_fault.load(Ordering::Relaxed) => return None,
                None => self.decode_types(|_| true).map(|()| None),
                Some(block) => self.stage_leaves(block),
            };
            staged.inspect_err(|_| has_fault.store(true, Ordering::Relaxed)).ok()?
        });
        let staged: Vec<_> = staged.into_iter().flatten().collect();
        let repeats = self.cx.storage.publish(self.cx, &staged);
        if !repeats.is_empty() {
            self.attrs.replace(&repeats);
        }
    }

    /// Decodes the builtin types of the `chosen` kinds.
    fn decode_types(&self, chosen: impl Fn(TypeCode) -> bool) -> Result {
        let mut decoder = Decoder::new(self, Cursor::default());
        for index in 0..self.types.len() {
            let (mut input, is_encoded) = self.types.bytes(self.bytes, index);
            if is_encoded && TypeCode::of(input.number()?).is_some_and(&chosen) {
                decoder.type_at(index as u64)?;
            }
        }
        Ok(())
    }

    /// Stages the leaves in a block, if it has any.
    fn stage_leaves(&self, block: Range<usize>) -> Result<Option<Staged>> {
        let (mut kinds, mut places) = (Vec::new(), Vec::new());
        let decoder = Decoder::new(self, Cursor::default());
        for index in block {
            self.attrs.prefetch_bytes(self.bytes, index + AHEAD);
            let (mut input, is_encoded) = self.attrs.bytes(self.bytes, index);
            if is_encoded
                && let Some(code @ (AttrCode::String | AttrCode::DenseArray | AttrCode::Dense)) =
                    AttrCode::of(input.number()?)
                && self.attrs.decoded(index).is_none()
            {
                let leaf = decoder.within(Table::Attrs, index, |inner, _| {
                    inner.input = input;
                    inner.leaf(code, &mut kinds)
                });
                let (is_added, size) = leaf?;
                places.extend(is_added.then_some((index, size)));
            }
        }
        if kinds.is_empty() {
            return Ok(None);
        }
        let (ids, staged) = self.cx.storage.stage(&kinds);
        for (id, (index, size)) in ids.into_iter().zip(places) {
            self.attrs.set(index, id, size);
        }
        Ok(Some(staged))
    }
}

/// Whether a type of this kind refers to the table of attributes, other than through another type.
fn holds_attrs(code: TypeCode) -> bool {
    use TypeCode::*;
    matches!(code, EncodedTensor | MemRef | MemRefInSpace | UnrankedMemRefInSpace)
}

impl<'a> Decoder<'a> {
    /// Reads a leaf. If the file has its data as the context does, adds it to `kinds` and says so.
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
