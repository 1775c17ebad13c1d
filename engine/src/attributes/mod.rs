//! Attributes: constant data, as 32-bit handles to values that the [`Context`] keeps one copy of.
//!
//! Equal attributes have equal handles. [`Attr::kind`] gives the structure to match on.

mod def;
mod dense;
mod dense_array;
mod enums;
mod location;
mod name;
pub(crate) mod packed;
mod resources;
mod scalar;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use bumpalo_herd::Member;
use smallvec::SmallVec;

pub use def::{AttrDef, Param};
pub use dense::Dense;
pub use dense_array::DenseArray;
pub use enums::{Enum, EnumDef, EnumStorage};
pub use location::{Location, LocationKind};
pub use name::{IntoName, IntoOptionalName};
pub use resources::{Blob, ResourceGroup, ResourceValue, Resources};

use crate::affine::{AffineMap, IntegerSet};
use crate::context::{Contents, Context, Id};
use crate::types::Type;

/// A uniqued attribute.
///
/// ```
/// use tessir_engine::{Attr, Context, Type};
///
/// let cx = Context::new();
/// let list = Attr::array(&cx, &[Attr::int(&cx, Type::I32, 7), Attr::string(&cx, "x")]);
/// assert_eq!(list, Attr::parse(&cx, r#"[7 : i32, "x"]"#)?);
/// assert_eq!(list.as_array(&cx).unwrap()[0].as_i64(&cx), Some(7));
/// # Ok::<(), tessir_engine::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attr(pub(crate) Id);

/// An entry of a dictionary.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct NamedAttr {
    /// A string attribute.
    pub name: Attr,
    /// Any attribute.
    pub value: Attr,
}

/// A list of dictionary entries, which is usually short.
pub type NamedAttrs = SmallVec<[NamedAttr; 4]>;

/// The bits of a number, with the bits above its width clear.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Bits<'a> {
    /// A number up to 64 bits wide.
    Word(u64),
    /// A wider number, least significant word first.
    Words(&'a [u64]),
}

/// Something that a type or an attribute can contain.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Element {
    /// A type.
    Type(Type),
    /// An attribute.
    Attr(Attr),
    /// A location inside another location.
    Location(Location),
}

/// The structure of an attribute. Slices borrow from the context.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs, reason = "each variant's example shows its fields")]
pub enum AttrKind<'a> {
    /// `unit`
    Unit,
    /// `42 : i32`, `true`
    Integer(Type, Bits<'a>),
    /// `1.5 : f32`
    Float(Type, Bits<'a>),
    /// `"text"`, or `"text" : type`. The bytes need not be UTF-8.
    String(&'a [u8], Option<Type>),
    /// `i32`
    Type(Type),
    /// `[1, "two"]`
    Array(&'a [Attr]),
    /// `{a = 1, b}`, sorted by name.
    Dictionary(&'a [NamedAttr]),
    /// `@root::@nested`. Each name is a string attribute.
    SymbolRef { root: Attr, nested: &'a [Attr] },
    /// `array<i32: 1, 2>`. Each element is little-endian and takes whole bytes.
    DenseArray { element: Type, data: &'a [u8] },
    /// `dense<[1, 2]> : tensor<2xi32>`. Each element is little-endian and takes whole bytes.
    /// If all are equal, `splat` is set and `data` holds one.
    Dense { ty: Type, splat: bool, data: &'a [u8] },
    /// `dense<["a", "b"]> : tensor<2x!x.string>`. If all are equal, `strings` holds one.
    DenseStrings { ty: Type, strings: &'a [Attr] },
    /// `sparse<[[0, 1]], [5]> : tensor<2x2xi32>`. `indices` and `values` are dense.
    Sparse { ty: Type, indices: Attr, values: Attr },
    /// `dense_resource<key> : tensor<2xi32>`. The module holds the data under `key`.
    DenseResource { ty: Type, key: &'a [u8] },
    /// `affine_map<(d0) -> (d0 + 1)>`
    AffineMap(AffineMap<'a>),
    /// `affine_set<(d0) : (d0 >= 0)>`
    IntegerSet(IntegerSet<'a>),
    /// `strided<[4, 1], offset: ?>`
    Strided { offset: i64, strides: &'a [i64] },
    /// `distinct[0]<42>`: equal to no other attribute, because no other has its `serial`.
    Distinct { serial: u64, referenced: Attr },
    /// `loc("file":1:2)`
    Location(LocationKind<'a>),
    /// `#dialect.data : type`, of a dialect that is not registered.
    Opaque { dialect: &'a [u8], data: &'a [u8], ty: Option<Type> },
    /// `#arith.overflow<nsw>`: a value of an enum that a registered dialect declares.
    Enum(&'static EnumDef, u32),
    /// Any other attribute that a registered dialect declares.
    Dialect(&'static AttrDef, &'a [Param]),
}

impl Attr {
    /// `unit`
    pub const UNIT: Attr = Attr(Id::universal(0));
    /// `false`
    pub const FALSE: Attr = Attr(Id::universal(1));
    /// `true`
    pub const TRUE: Attr = Attr(Id::universal(2));
    /// `{}`
    pub const EMPTY_DICTIONARY: Attr = Attr(Id::universal(3));
    const UNKNOWN_LOCATION: Attr = Attr(Id::universal(4));

    /// The attribute with this structure, which is taken as given: the named constructors, such
    /// as [`Attr::dictionary`], also put it in its canonical form.
    #[inline(always)]
    pub fn new(cx: &Context, kind: AttrKind<'_>) -> Attr {
        cx.storage.intern_attr(kind)
    }

    /// An attribute that refers to `referenced`, and is equal to no other.
    pub fn distinct(cx: &Context, referenced: Attr) -> Attr {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        Attr::new(cx, AttrKind::Distinct { serial, referenced })
    }

    /// The attribute's structure.
    ///
    /// # Panics
    ///
    /// If the attribute belongs to another context, or was [swept](Context::sweep).
    #[track_caller]
    pub fn kind(self, cx: &Context) -> &AttrKind<'_> {
        cx.storage.attr_kind(self)
    }

    /// The type of an attribute that stands for a value: a number, a string or elements.
    pub fn ty(self, cx: &Context) -> Option<Type> {
        match *self.kind(cx) {
            AttrKind::Integer(ty, _)
            | AttrKind::Float(ty, _)
            | AttrKind::Dense { ty, .. }
            | AttrKind::DenseStrings { ty, .. }
            | AttrKind::Sparse { ty, .. }
            | AttrKind::DenseResource { ty, .. } => Some(ty),
            AttrKind::String(_, ty) | AttrKind::Opaque { ty, .. } => Some(ty.unwrap_or(Type::NONE)),
            _ => None,
        }
    }
}

impl fmt::Debug for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Attr({})", self.0.index())
    }
}

impl From<Type> for Element {
    fn from(ty: Type) -> Self {
        Self::Type(ty)
    }
}

impl From<Attr> for Element {
    fn from(attr: Attr) -> Self {
        Self::Attr(attr)
    }
}

impl From<Location> for Element {
    fn from(location: Location) -> Self {
        Self::Location(location)
    }
}

impl Element {
    /// The one form of `attr` as an element: a location attribute is its location.
    pub(crate) fn of_attr(cx: &Context, attr: Attr) -> Self {
        Location::from_attr(cx, attr).map_or(Self::Attr(attr), Self::Location)
    }
}

impl Bits<'_> {
    /// The words, least significant first.
    pub fn words(&self) -> &[u64] {
        match self {
            Bits::Word(word) => std::slice::from_ref(word),
            Bits::Words(words) => words,
        }
    }

    fn copy_into<'b>(self, bump: &Member<'b>) -> Bits<'b> {
        match self {
            Bits::Word(word) => Bits::Word(word),
            Bits::Words(words) => Bits::Words(bump.alloc_slice_copy(words)),
        }
    }
}

impl AttrKind<'_> {
    /// The attributes that every context starts with, in the order of their ids.
    pub(crate) fn universal() -> impl Iterator<Item = AttrKind<'static>> {
        [
            AttrKind::Unit,
            AttrKind::Integer(Type::I1, Bits::Word(0)),
            AttrKind::Integer(Type::I1, Bits::Word(1)),
            AttrKind::Dictionary(&[]),
            AttrKind::Location(LocationKind::Unknown),
        ]
        .into_iter()
    }

    /// Visits the types, attributes and locations directly inside this attribute.
    pub fn for_each_child(&self, mut visit: impl FnMut(Element)) {
        let mut attrs = |attrs: &[Attr]| attrs.iter().for_each(|&attr| visit(attr.into()));
        let ty = match *self {
            Self::Unit | Self::AffineMap(_) | Self::IntegerSet(_) => None,
            Self::Strided { .. } | Self::Enum(..) => None,
            Self::Integer(ty, _) | Self::Float(ty, _) | Self::Type(ty) => Some(ty),
            Self::DenseArray { element: ty, .. } => Some(ty),
            Self::Dense { ty, .. } | Self::DenseResource { ty, .. } => Some(ty),
            Self::String(_, ty) | Self::Opaque { ty, .. } => ty,
            Self::Array(elements) => return attrs(elements),
            Self::Dictionary(entries) => {
                return entries.iter().for_each(|entry| attrs(&[entry.name, entry.value]));
            }
            Self::SymbolRef { root, nested } => {
                return [&[root], nested].into_iter().for_each(attrs);
            }
            Self::DenseStrings { ty, strings } => {
                attrs(strings);
                Some(ty)
            }
            Self::Sparse { ty, indices, values } => {
                attrs(&[indices, values]);
                Some(ty)
            }
            Self::Distinct { referenced, .. } => return attrs(&[referenced]),
            Self::Location(location) => return location.for_each_child(visit),
            Self::Dialect(_, params) => {
                return params.iter().filter_map(Param::element).for_each(visit);
            }
        };
        if let Some(ty) = ty {
            visit(ty.into());
        }
    }

    pub(crate) fn own_contents(&self) -> Contents {
        match self {
            Self::AffineMap(_) | Self::IntegerSet(_) | Self::Location(_) => Contents::ALIAS,
            Self::Distinct { .. } => Contents::ALIAS.with(Contents::DISTINCT),
            Self::SymbolRef { .. } => Contents::SYMBOL_REF,
            Self::String(text, _) if text.contains(&b'.') => Contents::DOT,
            _ => Contents::NONE,
        }
    }

    pub(crate) fn copy_into<'b>(self, bump: &Member<'b>) -> AttrKind<'b> {
        use AttrKind::*;
        let bytes = |bytes: &[u8]| &*bump.alloc_slice_copy(bytes);
        match self {
            Unit => Unit,
            Integer(ty, bits) => Integer(ty, bits.copy_into(bump)),
            Float(ty, bits) => Float(ty, bits.copy_into(bump)),
            String(text, ty) => String(bytes(text), ty),
            Type(ty) => Type(ty),
            Array(elements) => Array(bump.alloc_slice_copy(elements)),
            Dictionary(entries) => Dictionary(bump.alloc_slice_copy(entries)),
            SymbolRef { root, nested } => SymbolRef { root, nested: bump.alloc_slice_copy(nested) },
            DenseArray { element, data } => DenseArray { element, data: bytes(data) },
            Dense { ty, splat, data } => Dense { ty, splat, data: bytes(data) },
            DenseStrings { ty, strings } => {
                DenseStrings { ty, strings: bump.alloc_slice_copy(strings) }
            }
            Sparse { ty, indices, values } => Sparse { ty, indices, values },
            DenseResource { ty, key } => DenseResource { ty, key: bytes(key) },
            AffineMap(crate::affine::AffineMap { dims, symbols, nodes }) => {
                let nodes = bump.alloc_slice_copy(nodes);
                AffineMap(crate::affine::AffineMap { dims, symbols, nodes })
            }
            IntegerSet(crate::affine::IntegerSet { dims, symbols, nodes }) => {
                let nodes = bump.alloc_slice_copy(nodes);
                IntegerSet(crate::affine::IntegerSet { dims, symbols, nodes })
            }
            Strided { offset, strides } => {
                Strided { offset, strides: bump.alloc_slice_copy(strides) }
            }
            Distinct { serial, referenced } => Distinct { serial, referenced },
            Location(location) => Location(location.copy_into(bump)),
            Opaque { dialect, data, ty } => {
                Opaque { dialect: bytes(dialect), data: bytes(data), ty }
            }
            Enum(def, value) => Enum(def, value),
            Dialect(def, params) => Dialect(def, bump.alloc_slice_copy(params)),
        }
    }
}
