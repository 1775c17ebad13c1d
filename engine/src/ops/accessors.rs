//! The pieces that [`define_ops!`](crate::define_ops) makes accessors from.
//!
//! An arity reaches these as the tokens `C`, `Optional C` or `Variadic C`.

/// The contents of the first bracket.
#[doc(hidden)]
#[macro_export]
macro_rules! __first {
    ([$($first:tt)*] $($rest:tt)*) => { $($first)* };
}

/// The contents of the first, second or third bracket, by arity.
#[doc(hidden)]
#[macro_export]
macro_rules! __by_arity {
    (Optional $c:ident $one:tt [$($optional:tt)*] $variadic:tt) => { $($optional)* };
    (Variadic $c:ident $one:tt $optional:tt [$($variadic:tt)*]) => { $($variadic)* };
    ($c:ident [$($one:tt)*] $optional:tt $variadic:tt) => { $($one)* };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __arity {
    ($($arity:ident)+) => {
        $crate::__by_arity!($($arity)+ [$crate::Arity::One] [$crate::Arity::Optional] [$crate::Arity::Variadic])
    };
}

/// The type of a `build` function's parameter.
#[doc(hidden)]
#[macro_export]
macro_rules! __group {
    ($item:ty, $($arity:ident)+) => { $crate::__by_arity!($($arity)+ [$item] [Option<$item>] [&[$item]]) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __value_spec {
    ($name:ident $head:ident $($inner:ident)?) => {
        $crate::ValueSpec {
            name: stringify!($name),
            arity: $crate::__arity!($head $($inner)?),
            constraint: &$crate::__first!($([$inner])? [$head]),
        }
    };
}

/// The accessor of an operand or result group.
#[doc(hidden)]
#[macro_export]
macro_rules! __values {
    ($name:ident $($arity:ident)+, $noun:literal, [$one:ident $all:ident], $shape:expr, $at:ident) => {
        #[doc = concat!("The ", $noun, " `", stringify!($name), "`.")]
        #[inline(always)]
        #[track_caller]
        pub fn $name(self, ir: &$crate::Ir) -> $crate::__by_arity!($($arity)+
            [$crate::Value] [Option<$crate::Value>] [$crate::ValueRange<'_>]
        ) {
            $crate::__by_arity!($($arity)+
                [self.0.$one(ir, $shape, $at::$name as usize)]
                [self.0.$all(ir, $shape, $at::$name as usize).get(0)]
                [self.0.$all(ir, $shape, $at::$name as usize)]
            )
        }
    };
}

/// The accessor of a region or successor.
#[doc(hidden)]
#[macro_export]
macro_rules! __nested {
    ($name:ident $($arity:ident)+, $item:ident, $one:ident, $all:ident, $at:ident) => {
        #[doc = concat!("The ", stringify!($one), " `", stringify!($name), "`.")]
        #[inline]
        #[track_caller]
        pub fn $name(self, ir: &$crate::Ir) -> $crate::__by_arity!($($arity)+
            [$crate::$item] [] [impl ExactSizeIterator<Item = $crate::$item> + DoubleEndedIterator + Clone]
        ) {
            let position = $at::$name as usize;
            $crate::__by_arity!($($arity)+ [self.0.$one(ir, position)] [] [self.0.$all(ir).skip(position)])
        }
    };
}

/// The accessor and the setter of an attribute, or with `parameter` the type that `build` takes.
///
/// Rustdoc shows an associated type unresolved, so the values of the engine's constraints are spelled
/// out here. A wrong one does not compile.
#[doc(hidden)]
#[macro_export]
macro_rules! __attr {
    ([UnitAttr] $($use:tt)*) => { $crate::__typed_attr! { [UnitAttr] [bool] $($use)* } };
    ([UnitProp] $($use:tt)*) => { $crate::__typed_attr! { [UnitProp] [bool] $($use)* } };
    ([BoolAttr] $($use:tt)*) => { $crate::__typed_attr! { [BoolAttr] [bool] $($use)* } };
    ([I32Attr] $($use:tt)*) => { $crate::__typed_attr! { [I32Attr] [i32] $($use)* } };
    ([I64Attr] $($use:tt)*) => { $crate::__typed_attr! { [I64Attr] [i64] $($use)* } };
    ([IndexAttr] $($use:tt)*) => { $crate::__typed_attr! { [IndexAttr] [i64] $($use)* } };
    ([StringAttr] $($use:tt)*) => { $crate::__typed_attr! { [StringAttr] [&[u8]] $($use)* } };
    ([TypeAttr] $($use:tt)*) => { $crate::__typed_attr! { [TypeAttr] [$crate::Type] $($use)* } };
    ([FunctionTypeAttr] $($use:tt)*) => { $crate::__typed_attr! { [FunctionTypeAttr] [$crate::Type] $($use)* } };
    ([ArrayAttr] $($use:tt)*) => { $crate::__typed_attr! { [ArrayAttr] [&[$crate::Attr]] $($use)* } };
    ([DictionaryArrayAttr] $($use:tt)*) => { $crate::__typed_attr! { [DictionaryArrayAttr] [&[$crate::Attr]] $($use)* } };
    ([AnyAttr] $($use:tt)*) => { $crate::__typed_attr! { [AnyAttr] [$crate::Attr] $($use)* } };
    ([TypedAttr] $($use:tt)*) => { $crate::__typed_attr! { [TypedAttr] [$crate::Attr] $($use)* } };
    ([AffineMapAttr] $($use:tt)*) => { $crate::__typed_attr! { [AffineMapAttr] [$crate::Attr] $($use)* } };
    ([IntegerSetAttr] $($use:tt)*) => { $crate::__typed_attr! { [IntegerSetAttr] [$crate::Attr] $($use)* } };
    ([DictionaryAttr] $($use:tt)*) => { $crate::__typed_attr! { [DictionaryAttr] [$crate::Attr] $($use)* } };
    ([DenseI32ArrayAttr] $($use:tt)*) => { $crate::__typed_attr! { [DenseI32ArrayAttr] [$crate::Attr] $($use)* } };
    ([DenseI64ArrayAttr] $($use:tt)*) => { $crate::__typed_attr! { [DenseI64ArrayAttr] [$crate::Attr] $($use)* } };
    ([SymbolNameAttr] $($use:tt)*) => { $crate::__name_attr! { [SymbolNameAttr] $($use)* } };
    ([FlatSymbolRefAttr] $($use:tt)*) => { $crate::__name_attr! { [FlatSymbolRefAttr] $($use)* } };
    ([SymbolRefAttr] $($use:tt)*) => { $crate::__name_attr! { [SymbolRefAttr] $($use)* } };
    ([EnumAttr<$ty:ty>] $($use:tt)*) => { $crate::__typed_attr! { [$ty] [$ty] $($use)* } };
    ([$($path:ident)::+ $(<$($of:tt),+>)? -> $value:ty] $($use:tt)*) => {
        $crate::__typed_attr! { [$($path)::+ $(<$($of),+>)?] [$value] $($use)* }
    };
    ([$ty:ty] $($use:tt)*) => {
        $crate::__typed_attr! { [$ty] [<$ty as $crate::constraints::AttrConstraint>::Value<'_>] $($use)* }
    };
}

/// The same, given the type of the attribute's value.
#[doc(hidden)]
#[macro_export]
macro_rules! __typed_attr {
    ($ty:tt [$value:ty] parameter) => { $value };
    ($ty:tt [$value:ty] required $name:ident) => {
        $crate::__attr_methods! { $name: $ty -> $value { .expect("the op has its required attributes") }, |value: $value, ir| Some(value) }
    };
    ($ty:tt [$value:ty] option $name:ident $default:expr) => {
        $crate::__attr_methods! { $name: $ty -> $value { .unwrap_or($default) }, |value: $value, ir| Some(value) }
    };
    ($ty:tt [$value:ty] option $name:ident) => {
        $crate::__attr_methods! { $name: $ty -> Option<$value> {}, |value: Option<$value>, ir| value }
    };
}

/// The same for a symbol's name or a reference to one, which can be given as text.
#[doc(hidden)]
#[macro_export]
macro_rules! __name_attr {
    ($ty:tt parameter) => { impl $crate::IntoName };
    ($ty:tt required $name:ident) => {
        $crate::__attr_methods! {
            $name: $ty -> $crate::Attr { .expect("the op has its required attributes") },
            |name: impl $crate::IntoName, ir| Some($crate::IntoName::into_name(name, ir))
        }
    };
    ($ty:tt option $name:ident) => {
        $crate::__attr_methods! {
            $name: $ty -> Option<$crate::Attr> {},
            |name: impl $crate::IntoOptionalName, ir| $crate::IntoOptionalName::into_optional_name(name, ir)
        }
    };
    ($ty:tt $($other:tt)*) => { $crate::__typed_attr! { $ty [$crate::Attr] $($other)* } };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __attr_methods {
    ($name:ident: [$ty:ty] -> $shown:ty { $($unwrap:tt)* }, |$value:ident: $taken:ty, $ir:ident| $store:expr) => {
        #[doc = concat!("The attribute `", stringify!($name), "`.")]
        #[inline]
        #[track_caller]
        pub fn $name(self, ir: &$crate::Ir) -> $shown {
            let read = |attr| <$ty as $crate::constraints::AttrConstraint>::read(ir, attr);
            self.0.stored_attr(ir, AttrAt::$name as usize).and_then(read) $($unwrap)*
        }

        $crate::__paste! {
            #[doc = concat!("Sets the attribute `", stringify!($name), "`, and returns the op.")]
            #[inline]
            #[track_caller]
            pub fn [<set_ $name>](self, $ir: &mut $crate::Ir, $value: $taken) -> Self {
                let attr = $store.and_then(|value| <$ty as $crate::constraints::AttrConstraint>::make($ir, value));
                $ir.set_declared_attr(self.0, AttrAt::$name as usize, attr);
                self
            }
        }
    };
}

/// The value of the attribute for an argument of `build`.
#[doc(hidden)]
#[macro_export]
macro_rules! __attr_value {
    ([SymbolNameAttr] $name:ident, $cx:ident) => {
        $crate::IntoName::into_name($name, $cx)
    };
    ([FlatSymbolRefAttr] $name:ident, $cx:ident) => {
        $crate::IntoName::into_name($name, $cx)
    };
    ([SymbolRefAttr] $name:ident, $cx:ident) => {
        $crate::IntoName::into_name($name, $cx)
    };
    ($ty:tt $value:ident, $cx:ident) => {
        $value
    };
}
