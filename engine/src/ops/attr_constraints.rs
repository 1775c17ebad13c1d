//! What a declared attribute can be, and the Rust value that it is read as.

use crate::attributes::{Attr, AttrDef, AttrKind, Enum, EnumDef};
use crate::context::{Contents, Context};
use crate::types::Type;

/// How a format spells an attribute, leaving out what its constraint implies.
#[derive(Clone, Copy)]
pub enum AttrSyntax {
    /// As anywhere else.
    Any,
    /// Without this type: `4`, not `4 : i32`.
    OfType(Type),
    /// A string as a symbol: `@name`.
    SymbolName,
    /// `@name`, and no other kind of attribute.
    FlatSymbolRef,
    /// A dense array of this element type as a list: `[1, 2]`.
    DenseArray(Type),
    /// `<keyword>` for an enum with an attribute of its own, and otherwise `keyword`.
    Enum(&'static EnumDef),
    /// Without the `#dialect.name`.
    Dialect(&'static AttrDef),
}

/// A set of attributes, each of which is read as a Rust value. Every [`Enum`] is one.
pub trait AttrConstraint: 'static {
    /// What accessors return and builders take.
    type Value<'c>;
    /// What follows "failed to satisfy constraint:".
    const SUMMARY: &'static str;
    /// How a format spells it.
    const SYNTAX: AttrSyntax = AttrSyntax::Any;

    /// The value in `attr`, or `None` if the attribute is not in the set.
    fn read(cx: &Context, attr: Attr) -> Option<Self::Value<'_>>;

    /// The attribute for `value`, or `None` if its absence stands for that value.
    fn make(cx: &Context, value: Self::Value<'_>) -> Option<Attr>;
}

impl<E: Enum> AttrConstraint for E {
    type Value<'c> = E;
    const SUMMARY: &'static str = E::DEF.summary;
    const SYNTAX: AttrSyntax = AttrSyntax::Enum(E::DEF);

    fn read(cx: &Context, attr: Attr) -> Option<E> {
        E::from_attr(cx, attr)
    }

    fn make(cx: &Context, value: E) -> Option<Attr> {
        Some(value.to_attr(cx))
    }
}

/// An [`Enum`] in a declaration. `E` alone means the same, but rustdoc then does not show the type of
/// its accessors as `E`.
pub type EnumAttr<E> = E;

/// Declares [`AttrConstraint`]s. The value's type can borrow from the context as `'c`.
///
/// ```
/// use tessir_engine::constraints::AttrSyntax;
/// use tessir_engine::{Attr, Type, attr_constraints};
///
/// attr_constraints! {
///     /// A power of two.
///     pub struct Alignment(u64) {
///         summary: "power of two",
///         syntax: AttrSyntax::OfType(Type::I64),
///         read: |cx, attr| attr.as_integer(cx)?.to_u64().filter(|n| n.is_power_of_two()),
///         make: |cx, value| Attr::int(cx, Type::I64, value as i64),
///     }
/// }
/// ```
///
/// Without `make`, the value is the attribute itself.
#[macro_export]
macro_rules! attr_constraints {
    ($(
        $(#[$meta:meta])*
        $vis:vis struct $name:ident($value:ty) {
            summary: $summary:expr,
            $(syntax: $syntax:expr,)?
            read: $read:expr,
            $(make: $make:expr,)?
        }
    )*) => {$(
        $(#[$meta])*
        #[doc = concat!("\n\nAccessors give it as `", stringify!($value), "`.")]
        $vis struct $name;

        impl $crate::constraints::AttrConstraint for $name {
            type Value<'c> = $value;
            const SUMMARY: &'static str = $summary;
            $(const SYNTAX: $crate::constraints::AttrSyntax = $syntax;)?

            fn read<'c>(cx: &'c $crate::Context, attr: $crate::Attr) -> Option<$value> {
                let read: fn(&'c $crate::Context, $crate::Attr) -> Option<$value> = $read;
                read(cx, attr)
            }

            fn make(_cx: &$crate::Context, value: Self::Value<'_>) -> Option<$crate::Attr> {
                $(
                    let make: fn(&$crate::Context, Self::Value<'_>) -> _ = $make;
                    let value = make(_cx, value);
                )?
                value.into()
            }
        }
    )*};
}

/// The value of an integer attribute of type `ty`.
pub fn integer_of_type(cx: &Context, attr: Attr, ty: Type) -> Option<i64> {
    attr.as_i64(cx).filter(|_| attr.ty(cx) == Some(ty))
}

/// The elements of an array attribute, if each satisfies `C`.
pub fn array_of<C: AttrConstraint>(cx: &Context, attr: Attr) -> Option<&[Attr]> {
    attr.as_array(cx).filter(|elements| elements.iter().all(|&it| C::read(cx, it).is_some()))
}

fn dense_array_of(cx: &Context, attr: Attr, element: Type) -> Option<Attr> {
    attr.as_dense_array(cx).filter(|array| array.element() == element).map(|_| attr)
}

attr_constraints! {
    /// Any attribute.
    pub struct AnyAttr(Attr) {
        summary: "any attribute",
        read: |_, attr| Some(attr),
    }

    /// An attribute that has a type.
    pub struct TypedAttr(Attr) {
        summary: "TypedAttr instance",
        read: |cx, attr| attr.ty(cx).map(|_| attr),
    }

    /// A flag that is set by being there. Declare it with the default `false`.
    pub struct UnitAttr(bool) {
        summary: "unit attribute",
        read: |_, attr| (attr == Attr::UNIT).then_some(true),
        make: |_, is_set| is_set.then_some(Attr::UNIT),
    }

    /// A flag that MLIR keeps as a native property: it is `false` in the generic form unless it is
    /// set, and a byte in bytecode. Declare it with the default `false`.
    pub struct UnitProp(bool) {
        summary: "unit property",
        read: |_, attr| if attr == Attr::UNIT { Some(true) } else { attr.as_bool() },
        make: |_, is_set| if is_set { Attr::UNIT } else { Attr::FALSE },
    }

    /// `true` or `false`.
    pub struct BoolAttr(bool) {
        summary: "bool attribute",
        syntax: AttrSyntax::OfType(Type::I1),
        read: |_, attr| attr.as_bool(),
        make: |_, value| Attr::bool(value),
    }

    /// An `i32`.
    pub struct I32Attr(i32) {
        summary: "32-bit signless integer attribute",
        syntax: AttrSyntax::OfType(Type::I32),
        read: |cx, attr| integer_of_type(cx, attr, Type::I32).map(|value| value as i32),
        make: |cx, value| Attr::int(cx, Type::I32, value.into()),
    }

    /// An `i64`.
    pub struct I64Attr(i64) {
        summary: "64-bit signless integer attribute",
        syntax: AttrSyntax::OfType(Type::I64),
        read: |cx, attr| integer_of_type(cx, attr, Type::I64),
        make: |cx, value| Attr::int(cx, Type::I64, value),
    }

    /// An `index`.
    pub struct IndexAttr(i64) {
        summary: "index attribute",
        syntax: AttrSyntax::OfType(Type::INDEX),
        read: |cx, attr| integer_of_type(cx, attr, Type::INDEX),
        make: |cx, value| Attr::int(cx, Type::INDEX, value),
    }

    /// A string.
    pub struct StringAttr(&'c [u8]) {
        summary: "string attribute",
        syntax: AttrSyntax::OfType(Type::NONE),
        read: |cx, attr| attr.as_bytes(cx),
        make: |cx, text| Attr::string(cx, text),
    }

    /// The name that a symbol defines, as a string attribute.
    pub struct SymbolNameAttr(Attr) {
        summary: "string attribute",
        syntax: AttrSyntax::SymbolName,
        read: |cx, attr| attr.as_bytes(cx).map(|_| attr),
    }

    /// `@name`, read as the string attribute `name`.
    pub struct FlatSymbolRefAttr(Attr) {
        summary: "flat symbol reference attribute",
        syntax: AttrSyntax::FlatSymbolRef,
        read: |cx, attr| {
            // In a large module, a look at the name would miss the cache.
            let is_odd = cx.storage.contents_of(attr.into()).has(Contents::ODD_REFERENCE);
            attr.as_flat_symbol_ref(cx).filter(|_| !is_odd)
        },
        make: Attr::symbol_ref,
    }

    /// `@name` or `@outer::@inner`. A builder also takes the name alone.
    pub struct SymbolRefAttr(Attr) {
        summary: "symbol reference attribute",
        syntax: AttrSyntax::OfType(Type::NONE),
        read: |cx, attr| {
            let AttrKind::SymbolRef { root, nested } = attr.kind(cx) else { return None };
            nested.iter().chain([root]).all(|name| name.as_bytes(cx).is_some()).then_some(attr)
        },
        make: |cx, it| if it.as_bytes(cx).is_some() { Attr::symbol_ref(cx, it) } else { it },
    }

    /// A type.
    pub struct TypeAttr(Type) {
        summary: "any type attribute",
        read: |cx, attr| attr.as_type(cx),
        make: Attr::from_type,
    }

    /// A function type.
    pub struct FunctionTypeAttr(Type) {
        summary: "type attribute of function type",
        read: |cx, attr| attr.as_type(cx).filter(|ty| ty.as_function(cx).is_some()),
        make: Attr::from_type,
    }

    /// An affine map.
    pub struct AffineMapAttr(Attr) {
        summary: "AffineMap attribute",
        read: |cx, attr| attr.as_affine_map(cx).map(|_| attr),
    }

    /// An integer set.
    pub struct IntegerSetAttr(Attr) {
        summary: "IntegerSet attribute",
        read: |cx, attr| attr.as_integer_set(cx).map(|_| attr),
    }

    /// An array of anything.
    pub struct ArrayAttr(&'c [Attr]) {
        summary: "array attribute",
        read: |cx, attr| attr.as_array(cx),
        make: Attr::array,
    }

    /// A dictionary.
    pub struct DictionaryAttr(Attr) {
        summary: "dictionary of named attribute values",
        read: |cx, attr| attr.as_dictionary(cx).map(|_| attr),
    }

    /// An array of dictionaries.
    pub struct DictionaryArrayAttr(&'c [Attr]) {
        summary: "Array of dictionary attributes",
        read: array_of::<DictionaryAttr>,
        make: Attr::array,
    }

    /// `array<i32: ...>`
    pub struct DenseI32ArrayAttr(Attr) {
        summary: "i32 dense array attribute",
        syntax: AttrSyntax::DenseArray(Type::I32),
        read: |cx, attr| dense_array_of(cx, attr, Type::I32),
    }

    /// `array<i64: ...>`
    pub struct DenseI64ArrayAttr(Attr) {
        summary: "i64 dense array attribute",
        syntax: AttrSyntax::DenseArray(Type::I64),
        read: |cx, attr| dense_array_of(cx, attr, Type::I64),
    }
}
