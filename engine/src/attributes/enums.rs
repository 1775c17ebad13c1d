//! Enums and bit sets as attributes.

use crate::attributes::{Attr, AttrKind};
use crate::context::Context;
use crate::types::Type;

/// The declaration of an enum or a bit set, kept in a `static`.
/// [`define_enum!`](crate::define_enum) and [`define_flags!`](crate::define_flags) write one.
pub struct EnumDef {
    /// What diagnostics call the enum's type, such as `::mlir::arith::FastMathFlags`.
    pub name: &'static str,
    /// What an attribute of this enum is, for "failed to satisfy constraint".
    pub summary: &'static str,
    /// Each keyword and its value. In a bit set, a value can be zero or have several bits.
    pub cases: &'static [(&'static str, u32)],
    /// For a bit set, what is printed between its members, such as `", "` or `"|"`.
    pub separator: Option<&'static str>,
    /// The attribute that holds a value.
    pub storage: EnumStorage,
    /// What "failed to parse" calls the attribute, such as `Arith_FastMathAttr`. If this is left
    /// out, it is called by its full name.
    pub attr_class: Option<&'static str>,
}

/// The attribute that holds a value of an enum.
#[derive(Clone, Copy)]
pub enum EnumStorage {
    /// An attribute of its own with this full name: `#arith.overflow<nsw>`.
    Named(&'static str),
    /// Likewise, but written without brackets: `#gpu<dim x>`.
    Bare(&'static str),
    /// A plain integer of this type: `2 : i64`.
    Integer(Type),
}

crate::compare_by_address!(EnumDef);

impl EnumDef {
    /// An enum with no cases, to fill in with `..EnumDef::EMPTY`.
    pub const EMPTY: Self = Self {
        name: "",
        summary: "",
        cases: &[],
        separator: None,
        storage: EnumStorage::Integer(Type::I32),
        attr_class: None,
    };

    /// The full name of the enum's attribute, unless that is a plain integer.
    pub fn attr_name(&self) -> Option<&'static str> {
        match self.storage {
            EnumStorage::Named(name) | EnumStorage::Bare(name) => Some(name),
            EnumStorage::Integer(_) => None,
        }
    }

    /// The value of the case with this keyword.
    pub fn value_of(&self, keyword: &[u8]) -> Option<u32> {
        self.cases.iter().find(|case| case.0.as_bytes() == keyword).map(|case| case.1)
    }

    /// The keyword of the first case with this value.
    pub fn keyword_of(&self, value: u32) -> Option<&'static str> {
        self.cases.iter().find(|case| case.1 == value).map(|case| case.0)
    }

    /// Whether `value` is a case, or in a bit set a union of cases.
    pub fn admits(&self, value: u32) -> bool {
        match self.separator {
            Some(_) => self.cases.iter().fold(value, |rest, case| rest & !case.1) == 0,
            None => self.keyword_of(value).is_some(),
        }
    }

    /// The keywords that spell `value`. In a bit set, cases of several bits come first.
    pub fn keywords(&self, value: u32) -> impl Iterator<Item = &'static str> {
        let whole = self.keyword_of(value);
        let mut rest = if whole.is_some() { 0 } else { value };
        let groups = self.cases.iter().filter(|case| case.1.count_ones() > 1);
        let singles = self.cases.iter().filter(|case| case.1.count_ones() == 1);
        let members = groups.chain(singles).filter_map(move |&(keyword, bits)| {
            rest = (rest & bits == bits).then_some(rest & !bits)?;
            Some(keyword)
        });
        whole.into_iter().chain(members.take(if whole.is_some() { 0 } else { usize::MAX }))
    }

    /// The attribute for `value`.
    pub fn attr(&'static self, cx: &Context, value: u32) -> Attr {
        match self.storage {
            EnumStorage::Named(_) | EnumStorage::Bare(_) => {
                Attr::new(cx, AttrKind::Enum(self, value))
            }
            EnumStorage::Integer(ty) => Attr::int(cx, ty, value.into()),
        }
    }

    /// The value in `attr`, if it is an attribute of this enum.
    #[inline]
    pub fn value(&self, cx: &Context, attr: Attr) -> Option<u32> {
        match (*attr.kind(cx), self.storage) {
            (AttrKind::Enum(def, value), _) if def == self => Some(value),
            (AttrKind::Integer(ty, bits), EnumStorage::Integer(own)) if ty == own => {
                u32::try_from(bits.words()[0]).ok().filter(|&value| self.admits(value))
            }
            _ => None,
        }
    }
}

/// A Rust type whose values are those of an [`EnumDef`].
pub trait Enum: Copy + 'static {
    /// The declaration.
    const DEF: &'static EnumDef;

    /// The value as a number.
    fn bits(self) -> u32;

    /// The value with this number, if there is one.
    fn from_bits(bits: u32) -> Option<Self>;

    /// The value as an attribute.
    fn to_attr(self, cx: &Context) -> Attr {
        Self::DEF.attr(cx, self.bits())
    }

    /// The value in `attr`, if it is an attribute of this enum.
    #[inline]
    fn from_attr(cx: &Context, attr: Attr) -> Option<Self> {
        Self::DEF.value(cx, attr).and_then(Self::from_bits)
    }

    /// The value as it is spelled in text.
    fn spelling(self) -> String {
        let keywords: Vec<_> = Self::DEF.keywords(self.bits()).collect();
        keywords.join(Self::DEF.separator.unwrap_or_default())
    }
}

/// Declares a Rust enum that ops can have as an attribute.
///
/// ```
/// use tessir_engine::{Enum, EnumStorage, define_enum};
///
/// define_enum! {
///     /// Which way to round.
///     pub enum Rounding {
///         Up = 0 as "up",
///         Down = 1 as "down",
///     }
///     name: "Rounding",
///     summary: "a rounding direction",
///     storage: EnumStorage::Named("toy.rounding"),
/// }
/// assert_eq!(Rounding::Down.spelling(), "down");
/// ```
///
/// Without `as`, the keyword is the variant's name. The first case is the default.
#[macro_export]
macro_rules! define_enum {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident { $($case:ident = $value:literal $(as $keyword:literal)?),+ $(,)? }
        $($field:ident: $content:expr),+ $(,)?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        $vis enum $name {
            $(#[doc = concat!("`", $crate::__spelling!($case $($keyword)?), "`")] $case = $value),+
        }

        impl Default for $name {
            fn default() -> Self {
                [$(Self::$case),+][0]
            }
        }

        impl $crate::Enum for $name {
            const DEF: &'static $crate::EnumDef = {
                #[allow(clippy::needless_update)]
                static DEF: $crate::EnumDef = $crate::EnumDef {
                    cases: &[$(($crate::__spelling!($case $($keyword)?), $value)),+],
                    separator: None,
                    $($field: $content,)+
                    ..$crate::EnumDef::EMPTY
                };
                &DEF
            };

            #[inline]
            fn bits(self) -> u32 {
                self as u32
            }

            #[inline]
            fn from_bits(bits: u32) -> Option<Self> {
                match bits {
                    $($value => Some(Self::$case),)+
                    _ => None,
                }
            }
        }
    };
}

/// Declares a bit set that ops can have as an attribute.
///
/// ```
/// use tessir_engine::{Enum, EnumStorage, define_flags};
///
/// define_flags! {
///     /// What a buffer is used for.
///     pub struct Access {
///         NONE = 0 as "none",
///         READ = 1 as "read",
///         WRITE = 2 as "write",
///     }
///     separator: "|",
///     name: "Access",
///     summary: "access flags",
///     storage: EnumStorage::Named("toy.access"),
/// }
/// assert_eq!((Access::READ | Access::WRITE).spelling(), "read|write");
/// ```
///
/// The empty set is the default.
#[macro_export]
macro_rules! define_flags {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident { $($case:ident = $value:literal as $keyword:literal),+ $(,)? }
        separator: $separator:literal,
        $($field:ident: $content:expr),+ $(,)?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
        $vis struct $name(u32);

        #[allow(dead_code)]
        impl $name {
            $(#[doc = concat!("`", $keyword, "`")] pub const $case: Self = Self($value);)+

            /// Whether every member of `other` is in this set.
            pub fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }

        impl ::std::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl ::std::ops::BitAnd for $name {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl $crate::Enum for $name {
            const DEF: &'static $crate::EnumDef = {
                #[allow(clippy::needless_update)]
                static DEF: $crate::EnumDef = $crate::EnumDef {
                    cases: &[$(($keyword, $value)),+],
                    separator: Some($separator),
                    $($field: $content,)+
                    ..$crate::EnumDef::EMPTY
                };
                &DEF
            };

            #[inline]
            fn bits(self) -> u32 {
                self.0
            }

            #[inline]
            fn from_bits(bits: u32) -> Option<Self> {
                const ALL: u32 = 0 $(| $value)+;
                (bits & !ALL == 0).then_some(Self(bits))
            }
        }
    };
}

/// The given spelling of a name, or else the name itself.
#[doc(hidden)]
#[macro_export]
macro_rules! __spelling {
    ($name:ident) => {
        stringify!($name)
    };
    ($name:ident $spelling:literal) => {
        $spelling
    };
}
