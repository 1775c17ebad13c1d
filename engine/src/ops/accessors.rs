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

/// The Rust value of an attribute constraint.
#[doc(hidden)]
#[macro_export]
macro_rules! __value_of {
    ($ty:ty) => { <$ty as $crate::constraints::AttrConstraint>::Value<'_> };
}

/// The accessor and the setter of an attribute.
#[doc(hidden)]
#[macro_export]
macro_rules! __attr {
    (required $name:ident: $ty:ty, $at:ident) => {
        $crate::__attr!($name: $ty, $at, $crate::__value_of!($ty),
            |stored| stored.expect("the op has its required attributes"), |value| Some(value));
    };
    (option $name:ident: $ty:ty, $at:ident, $default:expr) => {
        $crate::__attr!($name: $ty, $at, $crate::__value_of!($ty),
            |stored| stored.unwrap_or($default), |value| Some(value));
    };
    (option $name:ident: $ty:ty, $at:ident) => {
        $crate::__attr!($name: $ty, $at, Option<$crate::__value_of!($ty)>, |stored| stored, |value| value);
    };
    ($name:ident: $ty:ty, $at:ident, $shown:ty, |$stored:ident| $show:expr, |$value:ident| $store:expr) => {
        #[doc = concat!("The attribute `", stringify!($name), "`.")]
        #[inline]
        #[track_caller]
        pub fn $name(self, ir: &$crate::Ir) -> $shown {
            let read = |attr| <$ty as $crate::constraints::AttrConstraint>::read(ir, attr);
            let $stored = self.0.stored_attr(ir, $at::$name as usize).and_then(read);
            $show
        }

        $crate::__paste! {
            #[doc = concat!("Sets the attribute `", stringify!($name), "`, and returns the op.")]
            #[inline]
            #[track_caller]
            pub fn [<set_ $name>](self, ir: &mut $crate::Ir, $value: $shown) -> Self {
                let attr = $store.and_then(|value| <$ty as $crate::constraints::AttrConstraint>::make(ir, value));
                ir.set_declared_attr(self.0, $at::$name as usize, attr);
                self
            }
        }
    };
}
