//! Where a context's types and attributes live: two uniquers, with payloads in bump arenas.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering};

use bumpalo_herd::Herd;
use foldhash::fast::RandomState;

use super::sweep::{Footprint, Survivors};
use super::uniquer::{Id, Stamp, Uniquer};
use crate::attributes::{Attr, AttrKind, Element};
use crate::types::{Type, TypeKind};

/// What a type or attribute holds, at any depth, that is otherwise found only by a search.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Contents(u8);

impl Contents {
    pub const NONE: Self = Self(0);
    /// Something that prints as an alias.
    pub const ALIAS: Self = Self(1);
    /// A distinct attribute. These are numbered in the order they are printed.
    pub const DISTINCT: Self = Self(2);
    /// A reference to a symbol.
    pub const SYMBOL_REF: Self = Self(4);

    #[inline]
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

struct TypeEntry<'a> {
    kind: TypeKind<'a>,
    contents: Contents,
    /// The bits of the type's body, or 0. See [`Type::set_body`].
    body: AtomicU32,
}

struct AttrEntry<'a> {
    kind: AttrKind<'a>,
    contents: Contents,
    /// The bits of the flat reference to the symbol with this name, or 0. That needs no lookup.
    reference: AtomicU32,
}

impl<'a> AttrEntry<'a> {
    fn new(kind: AttrKind<'a>, contents: Contents) -> Self {
        Self { kind, contents, reference: AtomicU32::new(0) }
    }
}

struct Tables<'a> {
    types: Uniquer<'a, TypeEntry<'a>>,
    attrs: Uniquer<'a, AttrEntry<'a>>,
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
    /// The union of the contents of everything interned.
    contents: AtomicU8,
    stamp: Stamp,
}

impl Default for Storage {
    fn default() -> Self {
        let (stamp, hasher) = (Stamp::claim(), RandomState::default());
        let tables = TablesAndPayloads::new(Herd::new(), |herd| {
            let types = TypeKind::universal().enumerate().map(|(index, kind)| {
                let entry = TypeEntry { kind, contents: Contents::NONE, body: AtomicU32::new(0) };
                (Id::universal(index), hasher.hash_one(kind), entry)
            });
            let attrs = AttrKind::universal().enumerate().map(|(index, kind)| {
                let entry = AttrEntry::new(kind, kind.own_contents());
                (Id::universal(index), hasher.hash_one(kind), entry)
            });
            Tables {
                types: Uniquer::new(herd, &stamp, Vec::new(), |_| types.collect()),
                attrs: Uniquer::new(herd, &stamp, Vec::new(), |_| attrs.collect()),
            }
        });
        Self { tables, hasher, contents: AtomicU8::new(0), stamp }
    }
}

#[cold]
#[track_caller]
fn foreign(what: &str) -> ! {
    panic!("this {what} belongs to another context, or was swept")
}

impl Storage {
    /// A storage with copies of the survivors under the ids that they have here, and nothing else.
    pub(super) fn keeping(&self, survivors: &Survivors) -> Self {
        let stamp = self.stamp.claim_next();
        let (old_types, old_attrs) =
            self.tables.with_dependent(|_, old| (old.types.old_ids(), old.attrs.old_ids()));
        let tables = TablesAndPayloads::new(Herd::new(), |herd| Tables {
            types: Uniquer::new(herd, &stamp, old_types, |bump| {
                let copy = |(&ty, body): (&Type, &Option<Type>)| {
                    let TypeEntry { kind, contents, .. } = *self.type_entry(ty);
                    let body = AtomicU32::new(body.map_or(0, |body| body.0.bits()));
                    (
                        ty.0,
                        self.hash(&kind),
                        TypeEntry { kind: kind.copy_into(bump), contents, body },
                    )
                };
                survivors.types.iter().map(copy).collect()
            }),
            attrs: Uniquer::new(herd, &stamp, old_attrs, |bump| {
                let copy = |&attr: &Attr| {
                    let AttrEntry { kind, contents, .. } = *self.attr_entry(attr);
                    (attr.0, self.hash(&kind), AttrEntry::new(kind.copy_into(bump), contents))
                };
                survivors.attrs.iter().map(copy).collect()
            }),
        });
        let contents = AtomicU8::new(self.contents().0);
        let kept = Self { tables, hasher: self.hasher.clone(), contents, stamp };
        for &attr in &survivors.attrs {
            if let AttrKind::SymbolRef { root, nested: [] } = *kept.attr_kind(attr) {
                kept.attr_entry(root).reference.store(attr.0.bits(), Ordering::Release);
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

    #[inline]
    fn type_entry(&self, ty: Type) -> &TypeEntry<'_> {
        let entry = self.tables.with_dependent(|_, tables| tables.types.get(ty.0).map(|e| e as _));
        entry.unwrap_or_else(|| foreign("type"))
    }

    #[inline]
    fn attr_entry(&self, attr: Attr) -> &AttrEntry<'_> {
        let entry =
            self.tables.with_dependent(|_, tables| tables.attrs.get(attr.0).map(|e| e as _));
        entry.unwrap_or_else(|| foreign("attribute"))
    }

    #[inline]
    pub fn type_kind(&self, ty: Type) -> &TypeKind<'_> {
        &self.type_entry(ty).kind
    }

    #[inline]
    pub fn attr_kind(&self, attr: Attr) -> &AttrKind<'_> {
        &self.attr_entry(attr).kind
    }

    pub fn intern_type(&self, kind: TypeKind<'_>) -> Type {
        Type(self.tables.with_dependent(|_, tables| {
            tables.types.intern(
                self.hash(&kind),
                |entry| entry.kind == kind,
                |bump| {
                    let mut contents = kind.own_contents();
                    kind.for_each_child(|child| contents = contents.with(self.contents_of(child)));
                    let contents = self.record(contents);
                    TypeEntry { kind: kind.copy_into(bump), contents, body: AtomicU32::new(0) }
                },
            )
        }))
    }

    #[inline]
    pub fn intern_attr(&self, kind: AttrKind<'_>) -> Attr {
        match kind {
            AttrKind::SymbolRef { root, nested: [] } => self.flat_reference(root),
            _ => self.look_up_attr(kind),
        }
    }

    /// Whether there are too many attributes for the cache.
    pub fn is_large(&self) -> bool {
        self.tables.with_dependent(|_, tables| tables.attrs.is_large())
    }

    /// Brings the string attributes that are about to be interned into the cache, if they exist.
    pub fn prefetch_strings<'t>(&self, strings: impl Iterator<Item = &'t [u8]>) {
        let hashes = strings.map(|text| self.hash(&AttrKind::String(text, None))).collect();
        let ids = self.tables.with_dependent(|_, tables| tables.attrs.prefetch(hashes));
        self.prefetch_attrs(ids.into_iter().map(Attr).collect());
    }

    /// Brings attributes into the cache, with the text of those that are names or references. In
    /// loops as short as these the processor waits for many of them at once.
    pub fn prefetch_attrs(&self, mut attrs: Vec<Attr>) {
        for attr in &mut attrs {
            if let AttrKind::SymbolRef { root, .. } = *self.attr_kind(*attr) {
                *attr = root;
            }
        }
        for attr in attrs {
            if let AttrKind::String(text, _) = *self.attr_kind(attr) {
                prefetch_index::prefetch_index(text, 0);
            }
        }
    }

    fn flat_reference(&self, root: Attr) -> Attr {
        let AttrEntry { reference, contents, .. } = self.attr_entry(root);
        Attr(Id::from_bits(reference.load(Ordering::Acquire)).unwrap_or_else(|| {
            let kind = || AttrKind::SymbolRef { root, nested: &[] };
            let contents = self.record(kind().own_contents().with(*contents));
            let new = self
                .tables
                .with_dependent(|_, it| it.attrs.store(AttrEntry::new(kind(), contents)));
            // If another thread was quicker, nothing will ever refer to the new entry.
            let earlier =
                reference.compare_exchange(0, new.bits(), Ordering::AcqRel, Ordering::Acquire);
            earlier.err().and_then(Id::from_bits).unwrap_or(new)
        }))
    }

    fn look_up_attr(&self, kind: AttrKind<'_>) -> Attr {
        Attr(self.tables.with_dependent(|_, tables| {
            tables.attrs.intern(
                self.hash(&kind),
                |entry| entry.kind == kind,
                |bump| {
                    let mut contents = kind.own_contents();
                    kind.for_each_child(|child| contents = contents.with(self.contents_of(child)));
                    // Most locations belong to ops, and matter only if those are printed with them.
                    if !matches!(kind, AttrKind::Location(_)) {
                        self.record(contents);
                    }
                    AttrEntry::new(kind.copy_into(bump), contents)
                },
            )
        }))
    }

    pub fn type_body(&self, ty: Type) -> Option<Type> {
        Id::from_bits(self.type_entry(ty).body.load(Ordering::Acquire)).map(Type)
    }

    /// Sets the body unless the type has one, and says whether it is now `body`.
    pub fn set_type_body(&self, ty: Type, body: Type) -> bool {
        self.type_entry(body);
        let (slot, bits) = (&self.type_entry(ty).body, body.0.bits());
        let exchanged = slot.compare_exchange(0, bits, Ordering::AcqRel, Ordering::Acquire);
        exchanged.is_ok() || exchanged == Err(bits)
    }

    /// The contents of one element. Also checks that it belongs to this context.
    #[inline]
    pub fn contents_of(&self, element: Element) -> Contents {
        match element {
            Element::Type(ty) => self.type_entry(ty).contents,
            Element::Attr(attr) => self.attr_entry(attr).contents,
            Element::Location(location) => {
                self.attr_entry(location.anchor()).contents.with(Contents::ALIAS)
            }
        }
    }

    /// The contents of everything interned so far, apart from locations that are not attributes.
    pub fn contents(&self) -> Contents {
        Contents(self.contents.load(Ordering::Relaxed))
    }

    pub fn record(&self, contents: Contents) -> Contents {
        if self.contents().with(contents) != self.contents() {
            self.contents.fetch_or(contents.0, Ordering::Relaxed);
        }
        contents
    }

    #[inline]
    fn hash(&self, kind: &impl Hash) -> u64 {
        self.hasher.hash_one(kind)
    }
}
