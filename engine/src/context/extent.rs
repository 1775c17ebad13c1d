//! How deep and how large a type, an attribute or a location is when it is spelled out.
//!
//! Each is stored once, however often others hold it, so a few can stand for a value that doubles
//! with each level. Readers refuse what is past the limits, and so do writers, by this one measure.
//!
//! Nearly everything is small. So an entry's [`Contents`] keep only a rough weight, and it is measured
//! as it is interned only if that saturates.

use std::sync::Mutex;

use hashbrown::{HashMap, HashSet};

use super::{Contents, Context, Storage};
use crate::affine::{AffineNode, AffineOp};
use crate::attributes::packed::Layout;
use crate::attributes::{AttrKind, Bits, Element, LocationKind};
use crate::depth::{MAX_GROWTH, MAX_NESTING, MAX_WIDE_BYTES};
use crate::types::TypeKind;

/// What each part counts as, besides its data.
const PART_BYTES: u64 = 4;
/// A byte of packed numbers counts as this fraction of one, since a file may hold it in a bit.
const PACKING: usize = 8;
/// How much data weighs as much as a part.
const BYTES_PER_WEIGHT: u64 = 4096;
/// A location of more parts is [`Contents::LONG_LOCATION`].
const LONG_LOCATION_PARTS: u64 = 1024;
/// What has not been measured yet is light, and so less deep than this, but for the bodies of
/// identified types.
const MAX_LEVELS: u32 = 1 + u8::MAX as u32;

/// The measure of something with all that it holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    /// How deeply its text nests.
    depth: u32,
    /// How many types, attributes and locations it is.
    parts: u64,
    /// The strings, numbers and shapes in those, at no more bytes than they take in any file.
    data: u64,
}

/// The extents of what heavy entries hold.
#[derive(Default)]
pub(super) struct Extents(Mutex<HashMap<Element, Extent>>);

/// The structure of a type or of an attribute.
#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Type(&'a TypeKind<'a>),
    Attr(&'a AttrKind<'a>),
}

impl Kind<'_> {
    fn is_location(self) -> bool {
        matches!(self, Self::Attr(AttrKind::Location(_)))
    }

    fn for_each_child(self, visit: impl FnMut(Element)) {
        match self {
            Self::Type(kind) => kind.for_each_child(visit),
            Self::Attr(kind) => kind.for_each_child(visit),
        }
    }

    /// What it adds to the extents of its children.
    #[inline(always)]
    fn own_extent(self, storage: &Storage) -> Extent {
        let (depth, data) = match self {
            Self::Type(kind) => match *kind {
                TypeKind::Vector { shape, .. }
                | TypeKind::Tensor { shape, .. }
                | TypeKind::MemRef { shape, .. } => (1, shape.len()),
                TypeKind::Opaque { dialect, data } => (1, dialect.len() + data.len()),
                TypeKind::Dialect(_, params) => (1, params.len()),
                _ => (1, 0),
            },
            Self::Attr(kind) => match *kind {
                AttrKind::Integer(_, Bits::Words(words)) => (0, words.len()),
                AttrKind::Integer(..) | AttrKind::Float(..) | AttrKind::Type(_) => (0, 0),
                // Readers take call sites in a loop.
                AttrKind::Location(LocationKind::CallSite { .. }) => (0, 0),
                AttrKind::String(text, _) | AttrKind::DenseResource { key: text, .. } => {
                    (1, text.len())
                }
                AttrKind::DenseArray { data, .. } | AttrKind::Dense { data, splat: true, .. } => {
                    (1, data.len() / PACKING)
                }
                AttrKind::Dense { ty, data, .. } => {
                    (rank(storage.type_kind(ty)), data.len() / PACKING)
                }
                AttrKind::DenseStrings { ty, strings: [_, _, ..] } => {
                    (rank(storage.type_kind(ty)), 0)
                }
                AttrKind::AffineMap(map) => return affine_extent(map.nodes),
                AttrKind::IntegerSet(set) => return affine_extent(set.nodes),
                AttrKind::Strided { strides, .. } => (1, strides.len()),
                AttrKind::Opaque { dialect, data, .. } => (1, dialect.len() + data.len()),
                AttrKind::Dialect(_, params) => (1, params.len()),
                _ => (1, 0),
            },
        };
        Extent { depth, parts: 1, data: data as u64 }
    }
}

/// How deeply the list of elements of this type nests.
fn rank(ty: &TypeKind<'_>) -> u32 {
    match *ty {
        TypeKind::Vector { shape, .. }
        | TypeKind::Tensor { shape, .. }
        | TypeKind::MemRef { shape, .. } => shape.len() as u32,
        _ => 0,
    }
}

/// Affine expressions share their operands too. Parentheses and negations nest, and sums do not.
#[inline(never)]
fn affine_extent(nodes: &[AffineNode]) -> Extent {
    let mut extents = smallvec::SmallVec::<[Extent; 16]>::new();
    let mut whole = Extent { depth: 1, parts: 1, data: 0 };
    for &node in nodes {
        let mut extent = Extent { depth: 1, parts: 0, data: 1 };
        match node {
            AffineNode::Binary(op, lhs, rhs) => {
                let is_negation = nodes[rhs as usize] == AffineNode::Constant(-1);
                extent = extent.beside(extents[lhs as usize]).beside(extents[rhs as usize]);
                extent.depth += if op == AffineOp::Add { 0 } else { 1 + u32::from(is_negation) };
            }
            AffineNode::Result(root) | AffineNode::Constraint(root, _) => {
                whole = whole.beside(extents[root as usize]);
            }
            AffineNode::Dim(_) | AffineNode::Symbol(_) | AffineNode::Constant(_) => {}
        }
        extents.push(extent);
    }
    whole
}

impl Extent {
    fn beside(self, other: Self) -> Self {
        Self {
            depth: self.depth.max(other.depth),
            parts: self.parts.saturating_add(other.parts),
            data: self.data.saturating_add(other.data),
        }
    }

    /// The size that the limit on growth applies to. A call stack repeats the names in its frames
    /// any number of times, but is never written spelled out, so only its parts count.
    fn bytes(self, kind: Kind<'_>) -> u64 {
        let data = if kind.is_location() { 0 } else { self.data };
        self.parts.saturating_mul(PART_BYTES).saturating_add(data)
    }

    fn is_too_deep(self, kind: Kind<'_>) -> bool {
        self.depth > MAX_NESTING && !kind.is_location()
    }
}

impl Extents {
    /// A copy with only the elements that are `kept`.
    pub fn keeping(&self, kept: impl Fn(Element) -> bool) -> Self {
        let mut known = self.lock().clone();
        known.retain(|&element, _| kept(element));
        Self(Mutex::new(known))
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, HashMap<Element, Extent>> {
        self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

impl Storage {
    /// Completes the `contents` of a new entry, which have those of its children.
    #[inline(always)]
    pub(super) fn measured(&self, kind: Kind<'_>, contents: Contents) -> Contents {
        let own = kind.own_extent(self);
        let contents = contents.heavier_by(u64::from(own.depth) + own.data / BYTES_PER_WEIGHT);
        if contents.is_heavy() { contents.with(self.classify(kind)) } else { contents }
    }

    #[inline(never)]
    fn classify(&self, kind: Kind<'_>) -> Contents {
        let (extent, mut class) = (self.extent(kind), Contents::NONE);
        let large = MAX_GROWTH.min(MAX_WIDE_BYTES / PACKING) as u64;
        if extent.is_too_deep(kind) || extent.bytes(kind) > large {
            class = class.with(Contents::OVERSIZED);
        }
        if kind.is_location() && extent.parts > LONG_LOCATION_PARTS {
            class = class.with(Contents::LONG_LOCATION);
        }
        self.record(class);
        class
    }

    fn extent(&self, kind: Kind<'_>) -> Extent {
        self.extent_at(0, kind, &mut self.extents.lock())
    }

    fn extent_at(
        &self,
        level: u32,
        kind: Kind<'_>,
        known: &mut HashMap<Element, Extent>,
    ) -> Extent {
        let (own, mut inner) = (kind.own_extent(self), Extent::default());
        kind.for_each_child(|child| {
            let child = self.spelled_as(child);
            let extent = match known.get(&child) {
                Some(&extent) => extent,
                None if level == MAX_LEVELS => Extent::default(),
                None if self.is_quick_to_measure(child) => {
                    self.extent_at(level + 1, self.kind_of(child), known)
                }
                None => {
                    // An identified type that holds itself finds this.
                    known.insert(child, Extent::default());
                    let extent = self.extent_at(level + 1, self.kind_of(child), known);
                    known.insert(child, extent);
                    extent
                }
            };
            inner = inner.beside(extent);
        });
        Extent { depth: inner.depth.saturating_add(own.depth), ..inner.beside(own) }
    }

    /// Whether measuring `element` again is quicker than remembering it, as for most of a long list.
    fn is_quick_to_measure(&self, element: Element) -> bool {
        use AttrKind::{AffineMap, Dialect, IntegerSet};
        // These can be light and yet take long.
        let may_be_long = |kind| matches!(kind, &(AffineMap(_) | IntegerSet(_) | Dialect(..)));
        matches!(element, Element::Attr(attr) if !may_be_long(self.attr_kind(attr)))
            && self.contents_of(element).is_tiny()
    }

    /// The type or attribute that makes up the text of `element`.
    fn spelled_as(&self, element: Element) -> Element {
        match element {
            Element::Type(ty) => self.type_body(ty).unwrap_or(ty).into(),
            Element::Attr(_) => element,
            Element::Location(location) => location.anchor().into(),
        }
    }

    fn kind_of(&self, element: Element) -> Kind<'_> {
        match element {
            Element::Type(ty) => Kind::Type(self.type_kind(ty)),
            Element::Attr(attr) => Kind::Attr(self.attr_kind(attr)),
            Element::Location(location) => Kind::Attr(self.attr_kind(location.anchor())),
        }
    }

    /// The data in `root`, counting each part once.
    fn stored_data(&self, root: Element) -> u64 {
        let (mut pending, mut seen, mut data) = (vec![root], HashSet::new(), 0);
        while let Some(element) = pending.pop().map(|it| self.spelled_as(it)) {
            if seen.insert(element) {
                let kind = self.kind_of(element);
                data += match kind {
                    Kind::Attr(AttrKind::AffineMap(_) | AttrKind::IntegerSet(_)) => 0,
                    _ => kind.own_extent(self).data,
                };
                kind.for_each_child(|child| pending.push(child));
            }
        }
        data
    }
}

/// The limit that a type, an attribute or a location is past. It displays as a predicate.
#[derive(Clone, Copy)]
pub(crate) enum Excess {
    Depth,
    Growth,
    WideNumbers,
}

impl std::fmt::Display for Excess {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Depth => write!(f, "is nested deeper than {MAX_NESTING} levels"),
            Self::Growth => {
                write!(f, "expands to over {} MiB more than the file", MAX_GROWTH >> 20)
            }
            Self::WideNumbers => {
                write!(f, "has over {} MiB of numbers wider than 128 bits", MAX_WIDE_BYTES >> 20)
            }
        }
    }
}

impl Context {
    /// Whether `element` or something in it may be past a limit.
    #[inline(always)]
    fn is_oversized(&self, element: Element) -> bool {
        self.storage.contents_with_body(element).has(Contents::OVERSIZED)
    }

    /// Checks `element` itself, which has been read from a file of `file_bytes`.
    #[inline]
    pub(crate) fn check_read(&self, element: Element, file_bytes: usize) -> Result<(), Excess> {
        if !self.is_oversized(element) {
            return Ok(());
        }
        self.check_extent(element, &|| file_bytes as u64)
    }

    #[cold]
    fn check_extent(&self, element: Element, file_bytes: &dyn Fn() -> u64) -> Result<(), Excess> {
        let kind = self.storage.kind_of(self.storage.spelled_as(element));
        let extent = self.storage.extent(kind);
        if extent.is_too_deep(kind) {
            return Err(Excess::Depth);
        }
        match extent.bytes(kind).checked_sub(MAX_GROWTH as u64) {
            Some(rest) if rest > file_bytes() => Err(Excess::Growth),
            _ => Ok(()),
        }
    }

    /// Fails if a type, an attribute or a location is too deep or too large for any reader. The
    /// message goes on from its subject: "is nested deeper than ...".
    pub fn check_element_limits(&self, element: impl Into<Element>) -> Result<(), String> {
        self.check_readable(element.into(), &mut HashSet::new()).map_err(|it| it.to_string())
    }

    /// Checks that `root` and all in it would be read from any file that has them, but for what has
    /// been `checked` before.
    pub(crate) fn check_readable(
        &self,
        root: Element,
        checked: &mut HashSet<Element>,
    ) -> Result<(), Excess> {
        let mut pending = smallvec::SmallVec::<[_; 8]>::from_slice(&[root]);
        while let Some(element) = pending.pop() {
            if !self.is_oversized(element) || !checked.insert(element) {
                continue;
            }
            self.check_extent(element, &|| self.storage.stored_data(element))?;
            let kind = self.storage.kind_of(self.storage.spelled_as(element));
            if let Kind::Attr(
                &(AttrKind::Dense { ty, data, .. } | AttrKind::DenseArray { element: ty, data }),
            ) = kind
                && data.len() > MAX_WIDE_BYTES
                && Layout::of(self, ty.element_or_self(self)).is_some_and(|it| it.scalar.is_wide())
            {
                return Err(Excess::WideNumbers);
            }
            kind.for_each_child(|child| pending.push(child));
        }
        Ok(())
    }
}
