//! An op's *header*: its name, properties and dictionary. The ops of a unit have few different
//! ones, and each of those is worked out once.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashTable};

use super::entries::Sink;
use super::numbering::Table;
use crate::attributes::{Attr, NamedAttr, NamedAttrs};
use crate::bytecode::format::since;
use crate::bytecode::properties::{self, Field, Form};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::ir::{Ir, Op, OpData};
use crate::ops::{OpDef, Unregistered};

const RECENT_HEADERS: usize = 256;

/// A header as the file has it.
pub struct Header {
    pub table: Table,
    pub name: Attr,
    pub dictionary: Option<Attr>,
    /// Its part of [`Headers::properties`].
    pub properties: Range<usize>,
}

/// The different headers of a unit.
#[derive(Default)]
pub struct Headers {
    pub list: Vec<Header>,
    pub properties: Vec<(Form, Option<Attr>)>,
}

/// Finds the headers of one unit after another.
pub struct HeaderFinder<'a> {
    ir: &'a Ir,
    version: u32,
    /// The name and the properties of each kind of op that has been met.
    kinds: HashMap<&'static OpDef, (Attr, Vec<Field>)>,
    /// The headers found lately on ops that have at most one attribute.
    recent: [Option<(&'static OpDef, Option<Attr>, u32)>; RECENT_HEADERS],
    hasher: RandomState,
    known: HashTable<Known>,
    /// The stored attributes of the op that each header was found on.
    stored: Vec<Option<Attr>>,
    headers: Headers,
}

struct Known {
    hash: u64,
    def: &'static OpDef,
    /// Where its part of [`HeaderFinder::stored`] starts.
    stored: u32,
    index: u32,
}

impl<'a> HeaderFinder<'a> {
    pub fn new(ir: &'a Ir, version: u32) -> Self {
        let (kinds, hasher, known, stored, headers) = Default::default();
        Self { ir, version, kinds, recent: [None; _], hasher, known, stored, headers }
    }

    /// The headers found since the last call.
    pub fn take(&mut self) -> Headers {
        self.recent.fill(None);
        self.known.clear();
        self.stored.clear();
        std::mem::take(&mut self.headers)
    }

    /// The index of the header of `op`.
    pub fn index(&mut self, op: OpData<'_>) -> Result<u32> {
        if !op.is_plain() {
            return self.find(op.op());
        }
        let (def, attr) = (op.def(), op.attr(0));
        let slot = self.hasher.hash_one((def, attr)) as usize % RECENT_HEADERS;
        match self.recent[slot] {
            Some((known, first, index)) if (known, first) == (def, attr) => Ok(index),
            _ => self.find(op.op()).inspect(|&it| self.recent[slot] = Some((def, attr, it))),
        }
    }

    #[inline(never)]
    fn find(&mut self, op: Op) -> Result<u32> {
        let (ir, start, mut hasher) = (self.ir, self.stored.len(), self.hasher.build_hasher());
        let def = op.def(ir);
        def.hash(&mut hasher);
        let mut store = |attr: Option<Attr>| {
            hasher.write_u32(attr.map_or(0, |attr| attr.0.bits()));
            self.stored.push(attr);
        };
        store(op.dictionary(ir));
        (0..def.slot_count()).for_each(|slot| store(op.stored_attr(ir, slot)));

        let (hash, own) = (hasher.finish(), &self.stored[start..]);
        let is_same =
            |it: &Known| it.def == def && self.stored[it.stored as usize..].starts_with(own);
        if let Some(known) = self.known.find(hash, is_same) {
            self.stored.truncate(start);
            return Ok(known.index);
        }
        let (stored, index) = (start as u32, self.headers.list.len() as u32);
        self.known.insert_unique(hash, Known { hash, def, stored, index }, |known| known.hash);
        let header = match op.cast(ir) {
            Some(op) => self.unregistered(op)?,
            None => self.registered(op)?,
        };
        self.headers.list.push(header);
        Ok(index)
    }

    #[inline(never)]
    fn registered(&mut self, op: Op) -> Result<Header> {
        let (ir, def, all) = (self.ir, op.def(self.ir), &mut self.headers.properties);
        let kind = || (Attr::string(ir, def.name), properties::fields(ir, def, self.version));
        let (name, fields) = self.kinds.entry(def).or_insert_with(kind);
        // An op that has no operands need not store the sizes of its groups.
        let no_sizes = |slot| {
            let is_implied = def.segments_slot() == Some(slot) && op.operands(ir).is_empty();
            is_implied.then(|| Attr::i32_array(ir, &vec![0; def.operands.len()]))
        };
        let value =
            |it: &Field| op.stored_attr(ir, it.slot).or(it.default).or_else(|| no_sizes(it.slot));
        let (start, mut dictionary) = (all.len(), op.dictionary(ir));
        if self.version >= since::PROPERTIES {
            for field in fields.iter() {
                if !can_hold(ir, field.form, value(field)) {
                    let name = def.slot_name(field.slot);
                    return Err(op.error(ir, format_args!("requires a valid attribute '{name}'")));
                }
                all.push((field.form, value(field)));
            }
        } else {
            let named = |it: &Field| Some(NamedAttr::new(ir, def.slot_name(it.slot), value(it)?));
            let mut entries: NamedAttrs = fields.iter().filter_map(named).collect();
            entries.extend_from_slice(op.discardable_attrs(ir));
            dictionary = (!entries.is_empty()).then(|| Attr::dictionary(ir, &entries));
        }
        Ok(Header {
            table: Table::RegisteredOps,
            name: *name,
            dictionary,
            properties: start..all.len(),
        })
    }

    #[inline(never)]
    fn unregistered(&mut self, op: Unregistered) -> Result<Header> {
        let (ir, all) = (self.ir, &mut self.headers.properties);
        let start = all.len();
        if let Some(properties) = op.properties(ir) {
            let message = "has properties, which bytecode before version 5 cannot hold";
            op.require(ir, self.version >= since::PROPERTIES, message)?;
            all.push((Form::Required, Some(properties)));
        }
        let name = op.stored_attr(ir, Unregistered::NAME).expect("an unregistered op has a name");
        let (table, dictionary) = (Table::UnregisteredOps, op.dictionary(ir));
        Ok(Header { table, name, dictionary, properties: start..all.len() })
    }
}

fn can_hold(cx: &Context, form: Form, value: Option<Attr>) -> bool {
    match form {
        Form::Optional | Form::Flag => true,
        Form::Required => value.is_some(),
        Form::Sizes(groups) => value
            .and_then(|sizes| sizes.as_dense_array(cx))
            .is_some_and(|sizes| sizes.len() == groups && sizes.iter().all(|size| size >= 0)),
    }
}

/// Encodes properties that have been found.
pub fn encode_properties(out: &mut impl Sink, cx: &Context, properties: &[(Form, Option<Attr>)]) {
    for &(form, value) in properties {
        match (form, value) {
            (Form::Flag, _) => out.bytes(&[value.is_some_and(|it| it != Attr::FALSE).into()]),
            (_, None) => out.count(0),
            (Form::Required, Some(attr)) => out.attr(attr),
            (Form::Optional, Some(attr)) => {
                let index = out.index(Table::Attrs, attr.0);
                out.count(index << 1 | 1);
            }
            // The flag of a sparse list stays clear: it would save only a byte or two.
            (Form::Sizes(groups), Some(sizes)) => {
                out.count(groups << 1);
                let sizes = sizes.as_dense_array(cx).expect("the sizes have been checked");
                sizes.iter().for_each(|size| out.number(size as u64));
            }
        }
    }
}
