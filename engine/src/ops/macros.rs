//! The macro that declares ops.

/// Declares ops. For each it writes an [`OpDef`](crate::OpDef), a typed view with an accessor for
/// everything declared, and a `build` function. It also lists them for a
/// [`Dialect`](crate::Dialect).
///
/// ```
/// use tessir_engine::constraints::*;
/// use tessir_engine::{Folded, Folder, Ir, Result, define_ops};
///
/// define_ops! {
///     pub const OPS;
///
///     /// Rotates the bits of `input` to the left.
///     pub struct Rotate = "toy.rotate" {
///         operands: { input: INTEGER },
///         inferred_results: { result: INTEGER },
///         attributes: { amount: I32Attr },
///         format: "$input `by` $amount attr-dict `:` type($result)",
///         traits: [Pure, SameOperandsAndResultType],
///         verify: verify_rotate,
///         fold: fold_rotate,
///     }
///
///     /// Arithmetic on two integers.
///     pub struct Binary {
///         operands: { lhs: INTEGER, rhs: INTEGER },
///         inferred_results: { result: INTEGER },
///         format: "$lhs `,` $rhs attr-dict `:` type($result)",
///         traits: [Pure, SameOperandsAndResultType],
///     } for {
///         /// Addition.
///         Add = "toy.add" { traits: [Commutative] },
///         /// Subtraction.
///         Sub = "toy.sub",
///     }
/// }
///
/// fn verify_rotate(op: Rotate, ir: &Ir) -> Result {
///     if op.amount(ir) < 0 { Err(op.error(ir, "cannot rotate by a negative amount")) } else { Ok(()) }
/// }
///
/// fn fold_rotate(op: Rotate, ir: &Folder) -> Option<Folded> {
///     (op.amount(ir) == 0).then(|| op.input(ir).into())
/// }
/// ```
///
/// The second form is a *family*. Its members are views of one generic type: `Add` is a
/// `Binary<..>`, and plain `Binary` is the view of any member.
///
/// # Keys
///
/// Keys come in any order, and none is required.
///
/// | Key | Entries |
/// |---|---|
/// | `operands` | `name: C`, `name: Optional<C>` or `name: Variadic<C>`, where `C` names a [`TypeConstraint`](crate::constraints::TypeConstraint) |
/// | `results` | Likewise. `build` takes their types. |
/// | `inferred_results` | Instead of `results`, if traits, constraints or `infer` give the types |
/// | `attributes` | `name: C` or `name as "spelling": C`, where `C` is an [`AttrConstraint`](crate::constraints::AttrConstraint) |
/// | `options` | Attributes that can be absent, or that have a default: `name: C = value`.  |
/// | `regions` | `name: C` or `name: Variadic<C>`, where `C` names a [`RegionConstraint`](crate::RegionConstraint). A name can have a spelling, for formats and messages. |
/// | `successors` | `name: Block` or `name: Variadic<Block>` |
/// | `format` | The syntax, described below |
/// | `traits` | [`Trait`](crate::Trait)s |
///
/// `build` takes a [`Builder`](crate::Builder), and then the `results`, `operands`, `attributes`
/// and `successors`. Each attribute and option also has a `set_name` method, which returns the op.
/// The name of a symbol is passed as [any name](crate::IntoName), such as a `&str`.
///
/// Rustdoc shows the Rust type of an attribute whose constraint is one of the engine's, or an enum
/// that is declared as [`EnumAttr<E>`](crate::constraints::EnumAttr). For any other, the declaration
/// can state it: `alignment: Alignment -> u64`.
///
/// The other keys are `interfaces: [..]` and the other fields of [`OpDef`](crate::OpDef). A hook can
/// take any view that the op has, or takes its [`Outline`](crate::Outline). A family's member can
/// have these too, and also `format` and more `traits`.
///
/// # Formats
///
/// The language is MLIR's. Attributes and regions go by their spelling.
///
/// | Element | Stands for |
/// |---|---|
/// | `` `word` ``, `` `,` `` | Itself. ``` `` ``` removes the space that would be printed, `` ` ` `` adds one, and `` `\n` `` starts a line. |
/// | `$name` | An operand group, attribute, region or successor |
/// | `qualified($name)` | An attribute in full, without leaving out what its constraint implies |
/// | `operands`, `results` | All operands, or in `type` all results |
/// | `type(x)` | The types of an operand or result group |
/// | `functional-type(x, y)` | `(types of x) -> types of y` |
/// | `attr-dict`, `attr-dict-with-keyword` | The attributes that no other element stands for |
/// | `(a b^)?`, `(a b^):(c)?` | `a b` if what is marked `^` is present, or else nothing or `c`. `a` decides when parsing. |
/// | `custom<Name>(x, y)` | The [`Directive`](crate::Directive) of that name, which reads and writes `x` and `y`. One can be `attr-dict`. |
///
/// A format spells `attr-dict` and each operand group, region and successor once. Registering the
/// dialect refuses one that could lose part of an op; see [`OpDef::check`](crate::OpDef::check).
#[macro_export]
macro_rules! define_ops {
    (
        $vis:vis const $list:ident;
        $(
            $(#[$meta:meta])*
            pub struct $view:ident $(= $name:literal)? { $($body:tt)* }
            $(for { $($(#[$member_meta:meta])* $member:ident = $member_name:literal $({ $($own:tt)* })?),* $(,)? })?
        )*
    ) => {
        $($crate::__sort_keys! {
            [[[$(#[$meta])*] $view $($name)?] $($([$(#[$member_meta])*] $member $member_name { $($($own)*)? })*)?]
            [] [] $($body)*
        })*

        /// The declarations of this module's ops.
        $vis const $list: &[&$crate::OpDef] = $crate::__paste! {
            &[$($($crate::__first!([&[<$view:snake:upper _DEF>]] $name),)? $($(&[<$member:snake:upper _DEF>],)*)?)*]
        };
    };
}

/// Puts the keys of a declaration in the order that the other macros expect. It takes what is around
/// the keys, the parts of the op and the settings that it has passed, and the keys that are left.
#[doc(hidden)]
#[macro_export]
macro_rules! __sort_keys {
    // Most declarations start in order, and this takes all of that in one step.
    ($around:tt [] []
        $(operands: $operands:tt,)? $(results: $results:tt,)? $(inferred_results: $inferred:tt,)?
        $(attributes: $attributes:tt,)? $(options: $options:tt,)? $(regions: $regions:tt,)?
        $(successors: $successors:tt,)? $(format: $format:expr,)? traits: $traits:tt $(, $($rest:tt)*)?
    ) => {
        $crate::__sort_keys! { $around [
            $(operands $operands)? $(results $results)? $(inferred_results $inferred)?
            $(attributes $attributes)? $(options $options)? $(regions $regions)?
            $(successors $successors)? $(format $format)? traits $traits;
        ] [] $($($rest)*)? }
    };
    ([[$($head:tt)*] $($members:tt)*] [$(
        $(operands $operands:tt)? $(results $results:tt)? $(inferred_results $inferred:tt)?
        $(attributes $attributes:tt)? $(options $options:tt)? $(regions $regions:tt)?
        $(successors $successors:tt)? $(format $format:tt)? $(traits [$($traits:tt)*])?;
    )*] [$($settings:tt)*]) => {
        $crate::__op! { $($head)* {
            $($(operands: $operands,)?)* $($(results: $results,)?)* $($(inferred_results: $inferred,)?)*
            $($(attributes: $attributes,)?)* $($(options: $options,)?)* $($(regions: $regions,)?)*
            $($(successors: $successors,)?)* $($(format: $format,)?)* traits: [$($($($traits)*)?)*],
            $($settings)*
        } $($members)* }
    };
    ($around:tt [$($parts:tt)*] $settings:tt format: $format:expr $(, $($rest:tt)*)?) => {
        $crate::__sort_keys! { $around [$($parts)* format $format;] $settings $($($rest)*)? }
    };
    ($around:tt [$($parts:tt)*] $settings:tt traits: $traits:tt $(, $($rest:tt)*)?) => {
        $crate::__sort_keys! { $around [$($parts)* traits $traits;] $settings $($($rest)*)? }
    };
    ($around:tt [$($parts:tt)*] $settings:tt $key:ident: { $($entries:tt)* } $(, $($rest:tt)*)?) => {
        $crate::__sort_keys! { $around [$($parts)* $key { $($entries)* };] $settings $($($rest)*)? }
    };
    ($around:tt $parts:tt [$($settings:tt)*] $key:ident: [$($items:tt)*] $(, $($rest:tt)*)?) => {
        $crate::__sort_keys! { $around $parts [$($settings)* $key: [$($items)*],] $($($rest)*)? }
    };
    ($around:tt $parts:tt [$($settings:tt)*] $key:ident: $value:expr $(, $($rest:tt)*)?) => {
        $crate::__sort_keys! { $around $parts [$($settings)* $key: $value,] $($($rest)*)? }
    };
}

/// One op, or one family.
#[doc(hidden)]
#[macro_export]
macro_rules! __op {
    ([$($meta:tt)*] $view:ident $name:literal $body:tt) => { $crate::__paste! {
        $($meta)*
        #[doc = $crate::__signature!($name $body)]
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub struct $view($crate::Op);

        static [<$view:snake:upper _DEF>]: $crate::OpDef = $view::declare($name).titled(stringify!($view));

        impl $crate::OpKind for $view {
            #[inline(always)]
            fn def() -> &'static $crate::OpDef {
                &[<$view:snake:upper _DEF>]
            }
        }

        $crate::__view!([] $view, |def| def == &[<$view:snake:upper _DEF>], |op| Self(op));
        $crate::__shape!($view [] $view [] $view $body);
    }};

    ([$($meta:tt)*] $view:ident $body:tt $([$($member_meta:tt)*] $member:ident $name:literal { $($own:tt)* })*) => { $crate::__paste! {
        $($meta)*
        #[doc = $crate::__signature!("*" $body)]
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub struct $view<Member = $crate::AnyMember>($crate::Op, ::std::marker::PhantomData<Member>);

        impl<Member: $crate::OpKind> $crate::OpKind for $view<Member> {
            #[inline(always)]
            fn def() -> &'static $crate::OpDef {
                Member::def()
            }
        }

        impl<Member> $view<Member> {
            /// The op as any member of its family.
            #[inline(always)]
            #[allow(dead_code)]
            pub fn family(self) -> $view {
                $view(self.0, ::std::marker::PhantomData)
            }
        }

        $crate::__view!([Member: $crate::Member] $view<Member>,
            |def| Member::is(def, ::std::any::TypeId::of::<$view>()),
            |op| Self(op, ::std::marker::PhantomData));
        $crate::__shape!($view [Member: $crate::Member] $view<Member> [Member: $crate::OpKind + Copy] $view<Member> $body);

        $(
            $($member_meta)*
            #[doc = $crate::__signature!($name $body)]
            pub type $member = $view<$crate::Only<[<$member Kind>]>>;

            #[doc(hidden)]
            pub enum [<$member Kind>] {}

            static [<$member:snake:upper _DEF>]: $crate::OpDef = {
                let mut def = $view::declare($name).titled(stringify!($member));
                def.family = Some(::std::any::TypeId::of::<$view>());
                $crate::__settings!(def $($own)*);
                def
            };

            impl $crate::OpKind for [<$member Kind>] {
                #[inline(always)]
                fn def() -> &'static $crate::OpDef {
                    &[<$member:snake:upper _DEF>]
                }
            }
        )*
    }};
}

/// The declaration, accessors and `build` function of an op or a family.
#[doc(hidden)]
#[macro_export]
macro_rules! __shape {
    ($plain:ident [$($any:tt)*] $any_view:ty [$($one:tt)*] $one_view:ty {
        $(operands: { $($operand:ident: $o:ident $(<$oc:ident>)?),* $(,)? },)?
        $(results: { $($result:ident: $r:ident $(<$rc:ident>)?),* $(,)? },)?
        $(inferred_results: { $($inferred:ident: $i:ident $(<$ic:ident>)?),* $(,)? },)?
        $(attributes: { $($attr:ident $(as $attr_name:literal)?: $($attr_ty:ident)::+ $(<$($attr_of:tt),+>)? $(-> $attr_value:ty)?),* $(,)? },)?
        $(options: { $($option:ident $(as $option_name:literal)?: $($option_ty:ident)::+ $(<$($option_of:tt),+>)? $(-> $option_value:ty)? $(= $default:expr)?),* $(,)? },)?
        $(regions: { $($region:ident $(as $region_name:literal)?: $g:ident $(<$gc:ident>)?),* $(,)? },)?
        $(successors: { $($successor:ident: $s:ident $(<$sc:ident>)?),* $(,)? },)?
        $(format: $format:expr,)?
        traits: $($settings:tt)*
    }) => {
        #[allow(non_camel_case_types, dead_code, unused_mut, clippy::too_many_arguments, clippy::wrong_self_convention)]
        const _: () = {
            // Each name's position in its list.
            $(enum OperandAt { $($operand),* })?
            $(enum ResultAt { $($result),* })?
            $(enum ResultAt { $($inferred),* })?
            enum AttrAt { $($($attr,)*)? $($($option,)*)? }
            $(enum RegionAt { $($region),* })?
            $(enum SuccessorAt { $($successor),* })?

            const OPERANDS: &[$crate::ValueSpec] = &[$($($crate::__value_spec!($operand $o $($oc)?)),*)?];
            const RESULTS: &[$crate::ValueSpec] = &[
                $($($crate::__value_spec!($result $r $($rc)?)),*)?
                $($($crate::__value_spec!($inferred $i $($ic)?)),*)?
            ];
            const SHAPES: [$crate::GroupShape; 2] = [$crate::GroupShape::of(OPERANDS), $crate::GroupShape::of(RESULTS)];

            impl $plain {
                const fn declare(name: &'static str) -> $crate::OpDef {
                    let mut def = $crate::OpDef::new(name);
                    (def.operands, def.results) = (OPERANDS, RESULTS);
                    $(def.infers_results = $crate::__first!([true] $($inferred)*);)?
                    def.attributes = const { &[
                        $($($crate::AttrSpec::new::<$($attr_ty)::+ $(<$($attr_of),*>)?>($crate::__spelling!($attr $($attr_name)?), true),)*)?
                        $($({
                            type OptionConstraint = $($option_ty)::+ $(<$($option_of),*>)?;
                            let mut spec = $crate::AttrSpec::new::<OptionConstraint>($crate::__spelling!($option $($option_name)?), false);
                            $(spec.default = Some(|cx| <OptionConstraint as $crate::constraints::AttrConstraint>::make(cx, $default));)?
                            spec
                        },)*)?
                    ] };
                    $(def.regions = const { &[$($crate::RegionSpec {
                        name: $crate::__spelling!($region $($region_name)?),
                        arity: $crate::__arity!($g $($gc)?),
                        constraint: $crate::__first!($([$gc])? [$g]),
                    }),*] };)?
                    $(def.successors = const { &[$($crate::SuccessorSpec {
                        name: stringify!($successor),
                        arity: $crate::__arity!($s $($sc)?),
                    }),*] };)?
                    $crate::__settings!(def $(format: $format,)? traits: $($settings)*);
                    def
                }
            }

            impl<$($any)*> $any_view {
                $($($crate::__values!($operand $o $($oc)?, "operand", [operand_in operands_in], SHAPES[0], OperandAt);)*)?
                $($($crate::__values!($result $r $($rc)?, "result", [result_in results_in], SHAPES[1], ResultAt);)*)?
                $($($crate::__values!($inferred $i $($ic)?, "result", [result_in results_in], SHAPES[1], ResultAt);)*)?
                $($($crate::__attr!([$($attr_ty)::+ $(<$($attr_of),*>)? $(-> $attr_value)?] required $attr);)*)?
                $($($crate::__attr!([$($option_ty)::+ $(<$($option_of),*>)? $(-> $option_value)?] option $option $($default)?);)*)?
                $($($crate::__nested!($region $g $($gc)?, Region, region, regions, RegionAt);)*)?
                $($($crate::__nested!($successor $s $($sc)?, Block, successor, successors, SuccessorAt);)*)?
            }

            impl<$($one)*> $one_view {
                /// Makes the op at the builder's insertion point.
                #[inline]
                #[track_caller]
                pub fn build(
                    builder: &mut $crate::Builder<'_>,
                    $($($result: $crate::__group!($crate::Type, $r $($rc)?),)*)?
                    $($($operand: $crate::__group!($crate::Value, $o $($oc)?),)*)?
                    $($($attr: $crate::__attr!([$($attr_ty)::+ $(<$($attr_of),*>)? $(-> $attr_value)?] parameter),)*)?
                    $($($successor: $crate::__group!($crate::Block, $s $($sc)?),)*)?
                ) -> Self {
                    let attrs = [$($({
                        let value = $crate::__attr_value!([$($attr_ty)::+ $(<$($attr_of),*>)?] $attr, builder);
                        <$($attr_ty)::+ $(<$($attr_of),*>)? as $crate::constraints::AttrConstraint>::make(builder, value)
                    }),*)?];
                    $crate::OpView::wrap(builder.create_from_groups(
                        <Self as $crate::OpKind>::def(),
                        &[$($($crate::Group::items(&$result)),*)?],
                        &[$($($crate::Group::items(&$operand)),*)?],
                        &attrs,
                        &[$($($crate::Group::items(&$successor)),*)?],
                    ))
                }
            }
        };
    };
}

/// Stores each `key: value` in an `OpDef`. Hooks are wrapped to take an untyped op.
#[doc(hidden)]
#[macro_export]
macro_rules! __settings {
    ($def:ident) => {};
    ($def:ident traits: [$($item:expr),* $(,)?] $(, $($rest:tt)*)?) => {
        $def.add_traits(const {
            #[allow(unused_imports)]
            use $crate::Trait::*;
            &[$($item),*]
        });
        $crate::__settings!($def $($($rest)*)?);
    };
    ($def:ident interfaces: [$($item:expr),* $(,)?] $(, $($rest:tt)*)?) => {
        $def.add_interfaces(const { &[$(&$item as &dyn $crate::Interface),*] });
        $crate::__settings!($def $($($rest)*)?);
    };
    ($def:ident patterns: [$($item:expr),* $(,)?] $(, $($rest:tt)*)?) => {
        $def.patterns = const { &[$((|op, rewriter| $item($crate::OpView::wrap(op), rewriter)) as $crate::Pattern),*] };
        $crate::__settings!($def $($($rest)*)?);
    };
    ($def:ident directives: [$($item:expr),* $(,)?] $(, $($rest:tt)*)?) => {
        $def.directives = const { &[$($item),*] };
        $crate::__settings!($def $($($rest)*)?);
    };
    ($def:ident $key:ident: $value:expr $(, $($rest:tt)*)?) => {
        $def.$key = $crate::__setting!($key $value);
        $crate::__settings!($def $($($rest)*)?);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __setting {
    (default_dialect $value:expr) => { $value };
    (format $value:expr) => { Some($value) };
    (opcode $value:expr) => { Some($value) };
    (parse $hook:expr) => { Some($hook) };
    (infer $hook:expr) => { Some($hook) };
    (verify_outline $hook:expr) => { Some($hook) };
    (print_outline $hook:expr) => { Some($hook) };
    (fits_syntax $hook:expr) => { Some($hook) };
    (argument_names $hook:expr) => { $crate::__setting!(verify_symbol_uses $hook) };
    (verify_symbol_uses $hook:expr) => { Some(|op, ir, with| $hook($crate::OpView::wrap(op), ir, with)) };
    ($key:ident $hook:expr) => { Some(|op, with| $hook($crate::OpView::wrap(op), with)) };
}

/// The part of an op's documentation that shows its declaration.
#[doc(hidden)]
#[macro_export]
macro_rules! __signature {
    ($name:literal {
        $(operands: { $($operand:ident: $o:ty),* $(,)? },)?
        $(results: { $($result:ident: $r:ty),* $(,)? },)?
        $(inferred_results: { $($inferred:ident: $i:ty),* $(,)? },)?
        $(attributes: { $($attr:ident $(as $attr_name:literal)?: $($attr_ty:ident)::+ $(<$($attr_of:tt),+>)? $(-> $attr_value:ty)?),* $(,)? },)?
        $(options: { $($option:ident $(as $option_name:literal)?: $($option_ty:ident)::+ $(<$($option_of:tt),+>)? $(-> $option_value:ty)? $(= $default:expr)?),* $(,)? },)?
        $(regions: { $($region:ident $(as $region_name:literal)?: $g:ty),* $(,)? },)?
        $(successors: { $($successor:ident: $s:ty),* $(,)? },)?
        $(format: $format:expr,)?
        traits: $($settings:tt)*
    }) => {
        concat!(
            "\n\n```text\n", $name, $(" ", $format,)? "\n\n",
            $($("operand    ", stringify!($operand: $o), "\n",)*)?
            $($("result     ", stringify!($result: $r), "\n",)*)?
            $($("result     ", stringify!($inferred: $i), "\n",)*)?
            $($("attribute  ", stringify!($attr: $($attr_ty)::+ $(<$($attr_of),*>)?), "\n",)*)?
            $($("option     ", stringify!($option: $($option_ty)::+ $(<$($option_of),*>)? $(= $default)?), "\n",)*)?
            $($("region     ", stringify!($region: $g), "\n",)*)?
            $($("successor  ", stringify!($successor: $s), "\n",)*)?
            "```"
        )
    };
}
