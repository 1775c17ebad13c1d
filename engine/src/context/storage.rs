//! Where a context's types and attributes live: two uniquers, with payloads in bump arenas.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

use bumpalo_herd::{Herd, Member};
use foldhash::fast::RandomState;

use super::extent::{Extents, Kind};
use super::id::{Id, Stamp};
use super::spares::Spares;
use super::sweep::{Footprint, Survivors};
use super::uniquer::{Entry, Uniquer};
use crate::attributes::{Attr, AttrKind, Bits, Element, NamedAttr};
use crate::types::{Type, TypeKind};

/// What a type or attribute holds, at any depth, that is otherwise found only by a search; and a
/// rough weight of all that, which saturates.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Contents(u8, u8);

impl Contents {
    pub const NONE: Self = Self(0, 0);
    /// Something that prints as an alias.
    pub const ALIAS: Self = Self(1, 0);
    /// A distinct attribute. These are numbered in the order they are printed.
    pub const DISTINCT: Self = Self(2, 0);
    /// A reference to a symbol.
    pub const SYMBOL_REF: Self = Self(4, 0);
    /// A string with a dot.
    pub const DOT: Self = Self(8, 0);
    /// An entry of a dictionary whose name has a dot, so that it can belong to a dialect.
    pub const DIALECT_ENTRY: Self = Self(16, 0);
    /// Something so deep or so large that it may be past the limits of a file.
    pub const OVERSIZED: Self = Self(32, 0);
    /// A location that is too long to be spelled out wherever it is used.
    pub const LONG_LOCATION: Self = Self(64, 0);
    /// A reference to a symbol by something other than a string.
    pub const ODD_REFERENCE: Self = Self(128, 0);

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1.saturating_add(other.1))
    }

    /// These contents, with those of one more child.
    fn holding(self, child: Self) -> Self {
        self.with(child).heavier_by(1)
    }

    pub(super) fn heavier_by(self, weight: u64) -> Self {
        self.with(Self(0, weight.try_into().unwrap_or(u8::MAX)))
    }

    pub(super) fn is_heavy(self) -> bool {
        self.1 == u8::MAX
    }

    /// Whether it has at most a few dozen parts.
    pub(super) fn is_tiny(self) -> bool {
        self.1 <= 32
    }
}

struct Tables<'a> {
    types: Uniquer<'a, TypeKind<'a>>,
    attrs: Uniquer<'a, AttrKind<'a>>,
}

self_cell::self_cell! {
    struct TablesAndPayloads {
        owner: Herd,
        #[not_covariant]
        dependent: Tables,
    }
}

pub(crate) struct Storage {
    tables: TablesAndPayloads,
    hasher: RandomState,
    /// The union of the contents of everything interned, and of the types alone.
    contents: AtomicU8,
    type_contents: AtomicU8,
    pub(super) extents: Extents,
    pub(super) spares: Spares,
    has_conflicting_bodies: AtomicBool,
    stamp: Stamp,
}

impl Default for Storage {
    fn default() -> Self {
        let (stamp, hasher) = (Stamp::claim(), RandomState::default());
        let tables = TablesAndPayloads::new(Herd::new(), |herd| {
            let types = TypeKind::universal().enumerate().map(|(index, kind)| {
                (Id::universal(index), hasher.hash_one(kind), (kind, Contents::NONE))
            });
            let attrs = AttrKind::universal().enumerate().map(|(index, kind)| {
                (Id::universal(index), hash_attr(&hasher, &kind), (kind, kind.own_contents()))
            });
            Tables {
                types: Uniquer::new(herd, &stamp, Vec::new(), |_| types.collect()),
                attrs: Uniquer::new(herd, &stamp, Vec::new(), |_| attrs.collect()),
            }
        });
        let (contents, type_contents, extents, spares, has_conflicting_bodies) = Default::default();
        Self {
            tables,
            hasher,
            contents,
            type_contents,
            extents,
            spares,
            has_conflicting_bodies,
            stamp,
        }
    }
}

#[cold]
#[track_caller]
fn foreign(what: &str) -> ! {
    panic!("this {what} belongs to another context, or was swept")
}

/// For a caller that knows the variant, a number or a name takes only a few instructions.
#[inline(always)]
fn hash_attr(hasher: &RandomState, kind: &AttrKind<'_>) -> u64 {
    match *kind {
        AttrKind::Integer(ty, Bits::Word(word)) | AttrKind::Float(ty, Bits::Word(word)) => {
            hasher.hash_one((word, ty))
        }
        AttrKind::String(text, None) => hasher.hash_one(text),
        _ => hasher.hash_one(kind),
    }
}

fn add_to(union: &AtomicU8, contents: Contents) {
    if contents.0 & !union.load(Ordering::Relaxed) != 0 {
        union.fetch_or(contents.0, Ordering::Relaxed);
    }
}

impl Storage {
    /// A storage with copies of the survivors under the ids that they have here, and nothing else.
    pub(super) fn keeping(&self, survivors: &Survivors) -> Self {
        let stamp = self.stamp.claim_next();
        let (old_types, old_attrs) =
            self.tables.with_dependent(|_, old| (old.types.old_ids(), old.attrs.old_ids()));
        let tables = TablesAndPayloads::new(Herd::new(), |herd| Tables {
            types: Uniquer::new(herd, &stamp, old_types, |bump| {
                let copy = |&ty: &Type| {
                    let Entry { kind, contents, .. } = *self.type_entry(ty);
                    (ty.0, self.hasher.hash_one(kind), (kind.copy_into(bump), contents))
                };
                survivors.types.keys().map(copy).collect()
            }),
            attrs: Uniquer::new(herd, &stamp, old_attrs, |bump| {
                let copy = |&attr: &Attr| {
                    let Entry { kind, contents, .. } = *self.attr_entry(attr);
                    (attr.0, hash_attr(&self.hasher, &kind), (kind.copy_into(bump), contents))
                };
                survivors.attrs.iter().map(copy).collect()
            }),
        });
        let [contents, type_contents] =
            [self.contents(), self.type_contents()].map(|it| it.0.into());
        let extents = self.extents.keeping(|element| survivors.contains(element));
        let hasher = self.hasher.clone();
        let kept = Self {
            tables,
            hasher,
            contents,
            type_contents,
            extents,
            spares: Spares::default(),
            has_conflicting_bodies: false.into(),
            stamp,
        };
        for (&ty, body) in &survivors.types {
            body.map(|body| kept.set_type_body(ty, body));
        }
        for &attr in &survivors.attrs {
            if let AttrKind::SymbolRef { root, nested: [] } = kept.attr_kind(attr) {
                kept.attr_entry(*root).partner.get_or_set(attr.0);
            }
        }
        kept
    }

    pub(super) fn footprint(&self) -> Footprint {
        self.tables.with_dependent(|_, Tables { types, attrs }| Footprint {
            types: types.len(),
            attrs: attrs.len(),
            bytes: types.bytes() + attrs.bytes(),
        })
    }

    #[inline(always)]
    #[track_caller]
    fn type_entry(&self, ty: Type) -> &Entry<TypeKind<'_>> {
        let entry = self.tables.with_dependent(|_, tables| tables.types.get(ty.0).map(|e| e as _));
        let Some(entry) = entry else { foreign("type") };
        entry
    }

    #[inline(always)]
    #[track_caller]
    fn attr_entry(&self, attr: Attr) -> &Entry<AttrKind<'_>> {
        let entry =
            self.tables.with_dependent(|_, tables| tables.attrs.get(attr.0).map(|e| e as _));
        let Some(entry) = entry else { foreign("attribute") };
        entry
    }

    #[track_caller]
    pub fn type_kind(&self, ty: Type) -> &TypeKind<'_> {
        &self.type_entry(ty).kind
    }

    #[track_caller]
    pub fn attr_kind(&self, attr: Attr) -> &AttrKind<'_> {
        &self.attr_entry(attr).kind
    }

    pub fn intern_type(&self, kind: TypeKind<'_>) -> Type {
        let (hash, is_it) = (self.hasher.hash_one(kind), |known: &TypeKind<'_>| *known == kind);
        Type(self.tables.with_dependent(|_, Tables { types, .. }| {
            types.recent_or(hash, is_it, || types.intern(hash, is_it, |it| self.new_type(kind, it)))
        }))
    }

    fn new_type<'b>(&self, kind: TypeKind<'_>, bump: &Member<'b>) -> (TypeKind<'b>, Contents) {
        let mut contents = kind.own_contents();
        kind.for_each_child(|child| contents = contents.holding(self.contents_with_body(child)));
        let contents = self.measured(Kind::Type(&kind), contents);
        self.record(contents);
        add_to(&self.type_contents, contents);
        (kind.copy_into(bump), contents)
    }

    #[inline(always)]
    pub fn intern_attr(&self, kind: AttrKind<'_>) -> Attr {
        match kind {
            AttrKind::Integer(ty, Bits::Word(word)) => self.integer(ty, word),
            AttrKind::Float(ty, Bits::Word(word)) => self.float(ty, word),
            AttrKind::String(text, None) => self.string(text),
            AttrKind::SymbolRef { root, nested: [] } => self.flat_reference(root),
            _ => self.any_attr(&kind),
        }
    }

    fn integer(&self, ty: Type, word: u64) -> Attr {
        self.look_up(
            &AttrKind::Integer(ty, Bits::Word(word)),
            |known| matches!(*known, AttrKind::Integer(a, Bits::Word(b)) if (a, b) == (ty, word)),
        )
    }

    fn float(&self, ty: Type, word: u64) -> Attr {
        self.look_up(
            &AttrKind::Float(ty, Bits::Word(word)),
            |known| matches!(*known, AttrKind::Float(a, Bits::Word(b)) if (a, b) == (ty, word)),
        )
    }

    fn string(&self, text: &[u8]) -> Attr {
        let is_it =
            |known: &AttrKind<'_>| matches!(*known, AttrKind::String(it, None) if it == text);
        self.look_up(&AttrKind::String(text, None), is_it)
    }

    /// Only one attribute can be a name's partner, so there is nothing to hash or compare.
    fn flat_reference(&self, root: Attr) -> Attr {
        let (link, kind) =
            (&self.attr_entry(root).partner, AttrKind::SymbolRef { root, nested: &[] });
        // If another thread is quicker, nothing will ever refer to the new entry.
        Attr(link.get().unwrap_or_else(|| link.get_or_set(self.store(&kind))))
    }

    fn any_attr(&self, kind: &AttrKind<'_>) -> Attr {
        self.look_up(kind, |known| known == kind)
    }

    #[inline(always)]
    fn look_up(&self, kind: &AttrKind<'_>, is_it: impl Fn(&AttrKind<'_>) -> bool) -> Attr {
        let hash = hash_attr(&self.hasher, kind);
        Attr(self.tables.with_dependent(|_, Tables { attrs, .. }| {
            attrs.recent_or(hash, |known| is_it(known), || self.find_or_add(hash, kind).0)
        }))
    }

    #[inline(never)]
    fn find_or_add(&self, hash: u64, kind: &AttrKind<'_>) -> Attr {
        Attr(self.tables.with_dependent(|_, Tables { attrs, .. }| {
            attrs.intern(hash, |known| known == kind, |bump| self.new_attr(kind, bump))
        }))
    }

    #[inline(never)]
    fn store(&self, kind: &AttrKind<'_>) -> Id {
        self.tables.with_dependent(|_, it| it.attrs.store(|bump| self.new_attr(kind, bump)))
    }

    fn new_attr<'b>(&self, kind: &AttrKind<'_>, bump: &Member<'b>) -> (AttrKind<'b>, Contents) {
        let mut contents = kind.own_contents();
        if let AttrKind::Dictionary(entries) = *kind {
            for &NamedAttr { name, value } in entries {
                let (name, value) =
                    (self.attr_entry(name).contents, self.attr_entry(value).contents);
                let own =
                    if name.has(Contents::DOT) { Contents::DIALECT_ENTRY } else { Contents::NONE };
                contents = contents.with(own).holding(name).holding(value);
            }
        } else {
            kind.for_each_child(|child| {
                contents = contents.holding(self.contents_with_body(child))
            });
        }
        if let AttrKind::SymbolRef { root, .. } = *kind
            && !matches!(self.attr_kind(root), AttrKind::String(..))
        {
            contents = contents.with(Contents::ODD_REFERENCE);
        }
        let contents = self.measured(Kind::Attr(kind), contents);
        // Most locations belong to ops, and matter only if those are printed with them.
        if !matches!(kind, AttrKind::Location(_)) {
            self.record(contents);
        }
        (kind.copy_into(bump), contents)
    }

    pub fn type_body(&self, ty: Type) -> Option<Type> {
        self.type_entry(ty).partner.get().map(Type)
    }

    /// Sets the body unless the type has one, and says whether it is now `body`.
    pub fn set_type_body(&self, ty: Type, body: Type) -> bool {
        self.type_entry(body);
        let is_set = self.type_entry(ty).partner.get_or_set(body.0) == body.0;
        if !is_set {
            self.has_conflicting_bodies.store(true, Ordering::Relaxed);
        }
        is_set
    }

    /// Whether any type was ever offered a second body.
    pub fn has_conflicting_bodies(&self) -> bool {
        self.has_conflicting_bodies.load(Ordering::Relaxed)
    }

    /// The contents of one element. Also checks that it belongs to this context.
    #[inline(always)]
    pub fn contents_of(&self, element: Element) -> Contents {
        match element {
            Element::Type(ty) => self.type_entry(ty).contents,
            Element::Attr(attr) => self.attr_entry(attr).contents,
            Element::Location(location) => {
                self.attr_entry(location.anchor()).contents.with(Contents::ALIAS)
            }
        }
    }

    /// The same, with the weight and the size of an identified type's body, if that is set.
    #[inline(always)]
    pub(super) fn contents_with_body(&self, element: Element) -> Contents {
        let Element::Type(ty) = element else { return self.contents_of(element) };
        let Entry { contents, partner, .. } = self.type_entry(ty);
        let Some(body) = partner.get() else { return *contents };
        let Contents(flags, weight) = self.type_entry(Type(body)).contents;
        contents.with(Contents(flags & Contents::OVERSIZED.0, weight))
    }

    /// The contents of everything interned so far, apart from locations that are not attributes.
    pub fn contents(&self) -> Contents {
        Contents(self.contents.load(Ordering::Relaxed), 0)
    }

    /// The contents of all types interned so far.
    pub fn type_contents(&self) -> Contents {
        Contents(self.type_contents.load(Ordering::Relaxed), 0)
    }

    pub fn record(&self, contents: Contents) {
        add_to(&self.contents, contents);
    }
}

#[test]
fn an_entry_fits_a_cache_line() {
    use super::pages::Pages;
    assert_eq!(Pages::<Entry<TypeKind<'_>>>::SLOT_BYTES, 64);
    assert_eq!(Pages::<Entry<AttrKind<'_>>>::SLOT_BYTES, 64);
}
