//! Doing something once for all ops that have the same [outline](crate::Outline).
//!
//! A large module has few outlines, so the verifier and the printer remember what they have worked
//! out for each.

use super::pool::Span;
use super::{Arena, Node, OpData};
use crate::admission::AdmissionFilter;
use crate::attributes::Attr;
use crate::ops::OpDef;

/// The outline of a small op, as the bits of its attributes and types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct OutlineKey {
    def: &'static OpDef,
    /// The first attribute, and the type of the result.
    first: u64,
    /// Up to three more attributes, counting the dictionary; which ones they are; and the counts of
    /// successors and regions.
    extras: [u64; 2],
    operand_types: [u64; 2],
}

#[inline(always)]
fn bits(attr: Option<Attr>) -> u64 {
    attr.map_or(0, |attr| attr.0.bits().into())
}

#[inline(always)]
fn type_bits(node: &Node) -> u64 {
    node.ty.map_or(0, |ty| ty.0.bits().into())
}

impl OutlineKey {
    /// The outline of an op, unless it has more parts than fit in one.
    #[inline(always)]
    pub fn of(OpData { arena, node, .. }: OpData<'_>) -> Option<Self> {
        let Span { start, len: count @ ..=4 } = node.operands else { return None };
        // Slot 0 refers to no value, which spares a branch on the number of operands.
        let ty = |at| {
            let edge = &arena.operands[if at < count { start + at } else { 0 }];
            type_bits(&arena.nodes[edge.target])
        };
        Some(Self {
            def: node.def,
            first: bits(node.attr) << 32 | type_bits(node),
            extras: if node.has_extras() { Self::extras(arena, node.extras)? } else { [0; 2] },
            operand_types: [ty(0) << 32 | ty(1), if count > 2 { ty(2) << 32 | ty(3) } else { 0 }],
        })
    }

    fn extras(arena: &Arena, extras: u32) -> Option<[u64; 2]> {
        let extras = &arena.extras[extras];
        let attrs = &arena.attrs[extras.attrs];
        let [successors, regions] = [extras.successors, extras.regions].map(|it| it.len);
        if extras.results.len > 0 || successors.max(regions) > 15 || attrs.len() > 23 {
            return None;
        }
        let (mut present, mut count, mut slots) = ([0; 3], 0, 0);
        for &attr in std::iter::once(&extras.dictionary).chain(attrs) {
            slots = slots << 1 | u32::from(attr.is_some());
            if attr.is_some() {
                *present.get_mut(count)? = bits(attr);
                count += 1;
            }
        }
        let counts = (slots << (23 - attrs.len())) << 8 | successors << 4 | regions;
        Some([present[0] << 32 | present[1], present[2] << 32 | u64::from(counts)])
    }

    /// The outline that ops share whose first attributes, which are set, may differ.
    pub fn nameless(self) -> Self {
        Self { first: self.first | u64::MAX << 32, ..self }
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        let kind = std::ptr::from_ref(self.def).addr() as u64;
        let word = self.first
            ^ (self.extras[0] ^ self.extras[1]).rotate_left(23)
            ^ (self.operand_types[0] ^ self.operand_types[1]).rotate_left(13)
            ^ kind << 7;
        (word ^ word >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
}

/// An outline has two slots to choose from, so that two common ones do not drive each other out.
const PAIRS: usize = 512;
/// How many outlines are missed before a cache's tables are worth making.
const WARM_UP: u32 = 24;

/// Remembers a `T` for each of the outlines that have come more than once lately.
pub(crate) struct OutlineCache<T> {
    entries: Vec<(OutlineKey, T)>,
    /// Places in the entries, which may be past their end. A new outline takes the second.
    pairs: Vec<[u16; 2]>,
    missed: Option<Box<AdmissionFilter<PAIRS>>>,
    misses: u32,
    inserted: usize,
}

impl<T> Default for OutlineCache<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), pairs: Vec::new(), missed: None, misses: 0, inserted: 0 }
    }
}

#[inline(always)]
fn pair(outline: &OutlineKey) -> usize {
    (outline.hash() >> (64 - PAIRS.ilog2())) as usize
}

impl<T> OutlineCache<T> {
    #[inline(always)]
    pub fn get(&self, outline: &OutlineKey) -> Option<&T> {
        let [first, second] = *self.pairs.get(pair(outline))?;
        let at = |place: u16| self.entries.get(usize::from(place)).filter(|it| it.0 == *outline);
        at(first).or_else(|| at(second)).map(|entry| &entry.1)
    }

    /// Notes a miss, and says whether it repeats one. Most outlines that come once, as those
    /// of symbols do, never come again, and must not take the place of one that does.
    pub fn is_repeated(&mut self, outline: &OutlineKey) -> bool {
        if self.misses < WARM_UP {
            self.misses += 1;
            return false;
        }
        self.pairs.resize(PAIRS, [u16::MAX; 2]);
        self.missed.get_or_insert_default().is_repeated(outline.hash())
    }

    /// Whether the cache is past its warm-up, and so empty that a new outline would hardly take
    /// another's place.
    pub fn has_room(&self) -> bool {
        !self.pairs.is_empty() && self.inserted < PAIRS / 2
    }

    /// Adds an outline that [is repeated](Self::is_repeated), or that it [has room](Self::has_room) for.
    pub fn insert(&mut self, outline: OutlineKey, value: T) {
        self.inserted += 1;
        let places = &mut self.pairs[pair(&outline)];
        match self.entries.get_mut(usize::from(places[1])) {
            Some(second) => *second = (outline, value),
            None => {
                places[1] = self.entries.len() as u16;
                self.entries.push((outline, value));
            }
        }
        // What came first is mostly what comes most, so it gives up its place only now and then.
        if places[0] == u16::MAX || self.inserted.is_multiple_of(8) {
            places.reverse();
        }
    }
}
