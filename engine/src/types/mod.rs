//! Types: 32-bit handles to values that the [`Context`] keeps one copy of.
//!
//! Equal types have equal handles. [`Type::kind`] gives the structure to match on, and the
//! common scalars are constants, such as [`Type::I32`], that are valid in every context.

mod build;
mod def;
mod query;

use std::fmt;

use bumpalo_herd::Member;
use smallvec::SmallVec;

pub(crate) use build::list_of;
pub use def::TypeDef;
pub(crate) use query::element_count;

use crate::attributes::{Attr, Element, Param};
use crate::context::{Contents, Context, Id};
use crate::number::FloatKind;

/// The size of a dimension, stride or offset that is known only at run time: `?` in text.
pub const DYNAMIC: i64 = i64::MIN;

/// A uniqued type.
///
/// ```
/// use tessir_engine::{Context, Type, TypeKind};
///
/// let cx = Context::new();
/// let ty = Type::vector(&cx, &[4], Type::F32)?;
/// assert_eq!(ty.display(&cx).to_string(), "vector<4xf32>");
/// assert!(matches!(ty.kind(&cx), TypeKind::Vector { shape: [4], element: Type::F32, .. }));
/// # Ok::<(), tessir_engine::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(pub(crate) Id);

/// A list of types, which is usually short.
pub type Types = SmallVec<[Type; 4]>;

/// The sizes of a type's dimensions.
pub type Shape = SmallVec<[i64; 6]>;

/// How an integer type's top bit is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`
    Signed,
    /// `ui32`
    Unsigned,
}

/// The structure of a type. Slices borrow from the context.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs, reason = "each variant's example shows its fields")]
pub enum TypeKind<'a> {
    /// `i32`, `si8`, `ui64`
    Integer { width: u32, signedness: Signedness },
    /// `index`
    Index,
    /// `f32`, `bf16`, `f8E5M2`
    Float(FloatKind),
    /// `none`
    None,
    /// `complex<f32>`
    Complex(Type),
    /// `tuple<i32, f32>`
    Tuple(&'a [Type]),
    /// `(i32, i32) -> i1`
    Function { inputs: &'a [Type], results: &'a [Type] },
    /// `vector<2x[4]xf32>`. `scalable` is empty if no dimension is, and else as long as `shape`.
    Vector { shape: &'a [i64], scalable: &'a [bool], element: Type },
    /// `tensor<2x?xf32, #encoding>`
    Tensor { shape: &'a [i64], element: Type, encoding: Option<Attr> },
    /// `tensor<*xf32>`
    UnrankedTensor { element: Type },
    /// `memref<2x?xf32, #layout, #space>`. The identity layout and the default space are `None`.
    MemRef { shape: &'a [i64], element: Type, layout: Option<Attr>, memory_space: Option<Attr> },
    /// `memref<*xf32, #space>`
    UnrankedMemRef { element: Type, memory_space: Option<Attr> },
    /// `!dialect.data`, of a dialect that is not registered.
    Opaque { dialect: &'a [u8], data: &'a [u8] },
    /// A type that a registered dialect declares.
    Dialect(&'static TypeDef, &'a [Param]),
}

const UNIVERSAL_WIDTHS: [u32; 5] = [1, 8, 16, 32, 64];
const FIRST_FLOAT: usize = UNIVERSAL_WIDTHS.len() + 2;

impl Type {
    /// `i1`
    pub const I1: Type = Type(Id::universal(0));
    /// `i8`
    pub const I8: Type = Type(Id::universal(1));
    /// `i16`
    pub const I16: Type = Type(Id::universal(2));
    /// `i32`
    pub const I32: Type = Type(Id::universal(3));
    /// `i64`
    pub const I64: Type = Type(Id::universal(4));
    /// `index`
    pub const INDEX: Type = Type(Id::universal(5));
    /// `none`
    pub const NONE: Type = Type(Id::universal(6));
    /// `bf16`
    pub const BF16: Type = Type::float(FloatKind::BF16);
    /// `f16`
    pub const F16: Type = Type::float(FloatKind::F16);
    /// `f32`
    pub const F32: Type = Type::float(FloatKind::F32);
    /// `f64`
    pub const F64: Type = Type::float(FloatKind::F64);

    /// The float type of this format.
    pub const fn float(kind: FloatKind) -> Type {
        Type(Id::universal(FIRST_FLOAT + kind as usize))
    }

    /// The type with this structure, which is taken as given: the named constructors, such as
    /// [`Type::vector`], also check it and put it in its canonical form.
    pub fn new(cx: &Context, kind: TypeKind<'_>) -> Type {
        cx.storage.intern_type(kind)
    }

    /// The type's structure.
    ///
    /// # Panics
    ///
    /// If the type belongs to another context, or was [swept](Context::sweep).
    #[track_caller]
    pub fn kind(self, cx: &Context) -> &TypeKind<'_> {
        cx.storage.type_kind(self)
    }

    /// The body of a type that is identified by name, once it is set.
    pub fn body(self, cx: &Context) -> Option<Type> {
        cx.storage.type_body(self)
    }

    /// Gives a type that is identified by name its body, which may refer to the type itself.
    /// Returns `false`, and changes nothing, if it already has a different one.
    #[must_use]
    pub fn set_body(self, cx: &Context, body: Type) -> bool {
        cx.storage.set_type_body(self, body)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Type({})", self.0.index())
    }
}

impl TypeKind<'_> {
    /// The types that every context starts with, in the order of their ids.
    pub(crate) fn universal() -> impl Iterator<Item = TypeKind<'static>> {
        let signless = |width| TypeKind::Integer { width, signedness: Signedness::Signless };
        let integers = UNIVERSAL_WIDTHS.into_iter().map(signless);
        integers.chain([TypeKind::Index, TypeKind::None]).chain(FloatKind::ALL.map(TypeKind::Float))
    }

    /// Visits the types and attributes directly inside this type, in the order they are printed.
    pub fn for_each_child(&self, mut visit: impl FnMut(Element)) {
        let mut shaped = |element: Type, attrs: [Option<Attr>; 2]| {
            visit(element.into());
            attrs.into_iter().flatten().for_each(|attr| visit(attr.into()));
        };
        match *self {
            Self::Integer { .. } | Self::Index | Self::Float(_) | Self::None => {}
            Self::Opaque { .. } => {}
            Self::Complex(element)
            | Self::Vector { element, .. }
            | Self::UnrankedTensor { element } => shaped(element, [None, None]),
            Self::Tensor { element, encoding, .. } => shaped(element, [encoding, None]),
            Self::MemRef { element, layout, memory_space, .. } => {
                shaped(element, [layout, memory_space])
            }
            Self::UnrankedMemRef { element, memory_space } => shaped(element, [memory_space, None]),
            Self::Tuple(types) => types.iter().for_each(|&ty| visit(ty.into())),
            Self::Function { inputs, results } => {
                inputs.iter().chain(results).for_each(|&ty| visit(ty.into()))
            }
            Self::Dialect(_, params) => params.iter().filter_map(Param::element).for_each(visit),
        }
    }

    pub(crate) fn own_contents(&self) -> Contents {
        match self {
            Self::Tuple(types) if types.len() > 16 => Contents::ALIAS,
            _ => Contents::NONE,
        }
    }

    pub(crate) fn copy_into<'b>(self, bump: &Member<'b>) -> TypeKind<'b> {
        use TypeKind::*;
        match self {
            Integer { width, signedness } => Integer { width, signedness },
            Index => Index,
            Float(kind) => Float(kind),
            None => None,
            Complex(element) => Complex(element),
            Tuple(types) => Tuple(bump.alloc_slice_copy(types)),
            Function { inputs, results } => Function {
                inputs: bump.alloc_slice_copy(inputs),
                results: bump.alloc_slice_copy(results),
            },
            Vector { shape, scalable, element } => Vector {
                shape: bump.alloc_slice_copy(shape),
                scalable: bump.alloc_slice_copy(scalable),
                element,
            },
            Tensor { shape, element, encoding } => {
                Tensor { shape: bump.alloc_slice_copy(shape), element, encoding }
            }
            UnrankedTensor { element } => UnrankedTensor { element },
            MemRef { shape, element, layout, memory_space } => {
                MemRef { shape: bump.alloc_slice_copy(shape), element, layout, memory_space }
            }
            UnrankedMemRef { element, memory_space } => UnrankedMemRef { element, memory_space },
            Opaque { dialect, data } => Opaque {
                dialect: bump.alloc_slice_copy(dialect),
                data: bump.alloc_slice_copy(data),
            },
            Dialect(def, params) => Dialect(def, bump.alloc_slice_copy(params)),
        }
    }
}
