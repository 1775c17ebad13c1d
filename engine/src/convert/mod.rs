//! Dialect conversion: rewriting ops, and the types of their values, until a target accepts them.
//!
//! A [`Conversion`] has a [`Target`] that says which ops may remain, a [`TypeConverter`], and
//! [`ConversionPatterns`]. A pattern is a function of a typed op and a [`Converter`], and gives a
//! [`Reason`] if it does not apply.
//!
//! New ops are taken back if their pattern gives up, or if the target refuses one that no pattern
//! converts. Nothing else is undone, so **a pattern only adds ops until it is sure**.
//!
//! Where a converted value meets an op that is not converted, or the reverse, a
//! `builtin.unrealized_conversion_cast` keeps the types right. Those that cancel go at the end,
//! and the type converter's *materializations* replace the others.
//!
//! # One type to several
//!
//! A type can become [none](Converted::Nothing), [one](Converted::To) or
//! [several](Converted::Several). The values that stand for an old value are its *parts*.
//!
//! | To | One value | Any number |
//! |---|---|---|
//! | Get what stands for an operand | [`Converter::converted`] | [`Converter::converted_parts`] |
//! | Replace each result | [`Converter::replace`] | [`Converter::replace_with_parts`] |
//! | Make new values from an old one | [`TypeConverter::add_target_materialization`] | [`TypeConverter::add_parts_materialization`] |
//!
//! [`TypeConverter::add_source_materialization`] goes back from any number of parts. [`retype`]
//! converts functions, calls, returns, branches and structured control flow.
//!
//! This conversion flattens tuples:
//!
//! ```
//! use tessir_engine::constraints::*;
//! use tessir_engine::convert::{Conversion, Converted, Converter, Legality, Outcome, retype};
//! use tessir_engine::*;
//!
//! static DIALECT: Dialect = Dialect { ops: &[OPS], ..Dialect::named("pair") };
//!
//! define_ops! {
//!     const OPS;
//!
//!     /// Makes a tuple of two values.
//!     pub struct Make = "pair.make" {
//!         operands: { first: ANY, second: ANY },
//!         results: { pair: ANY },
//!         format: "operands attr-dict `:` functional-type(operands, results)",
//!         traits: [Pure],
//!     }
//!
//!     /// Takes one apart.
//!     pub struct Split = "pair.split" {
//!         operands: { pair: ANY },
//!         results: { first: ANY, second: ANY },
//!         format: "operands attr-dict `:` functional-type(operands, results)",
//!         traits: [Pure],
//!     }
//! }
//!
//! /// The parts of a pair are those of its elements, which may be pairs too.
//! fn lower_make(op: Make, rw: &mut Converter) -> Outcome {
//!     let parts = rw.converted_operands(op)?;
//!     rw.replace_with_parts(op, &[parts]);
//!     Ok(())
//! }
//!
//! fn lower_split(op: Split, rw: &mut Converter) -> Outcome {
//!     let parts = rw.converted_parts(op.pair(rw))?;
//!     let (first, second) = parts.split_at(rw.types().part_count(rw, op.first(rw).ty(rw)));
//!     rw.replace_with_parts(op, &[first, second]);
//!     Ok(())
//! }
//!
//! # fn main() -> Result {
//! let mut flatten = Conversion::default();
//! flatten.types.add(|ty, cx, _| match *ty.kind(cx) {
//!     TypeKind::Tuple(elements) => Some(Converted::Several(elements.into())),
//!     _ => None,
//! });
//! flatten.target.dialect(&DIALECT, Legality::Illegal).others(Legality::IfTypesAreLegal);
//! flatten.patterns.add(lower_make).add(lower_split).add_general::<Op>(retype);
//!
//! let mut cx = Context::new();
//! cx.register(&DIALECT);
//! cx.options.allow_unregistered_dialects = true;
//! let text = br#"
//!     %in = "io.read"() : () -> tuple<i1, tuple<i32, f32>>
//!     %a, %b = pair.split %in : (tuple<i1, tuple<i32, f32>>) -> (i1, tuple<i32, f32>)
//!     %out = pair.make %b, %a : (tuple<i32, f32>, i1) -> tuple<tuple<i32, f32>, i1>
//!     "io.write"(%out) : (tuple<tuple<i32, f32>, i1>) -> ()"#;
//! let mut module = Module::parse(&cx, text, &Default::default())?;
//! let root = module.root();
//! flatten.full(&mut module, root)?;
//! assert_eq!(module.to_string().trim(), r#"module {
//!   %0:3 = "io.read"() : () -> (i1, i32, f32)
//!   "io.write"(%0#1, %0#2, %0#0) : (i32, f32, i1) -> ()
//! }"#);
//! # Ok(())
//! # }
//! ```

mod agenda;
mod casts;
mod converter;
mod driver;
mod folds;
mod patterns;
mod reason;
mod retype;
mod signatures;
mod target;
mod types;

pub use converter::Converter;
pub use driver::Conversion;
pub use patterns::ConversionPatterns;
pub use reason::{Outcome, Reason};
pub use retype::retype;
pub use target::{Legality, Target};
pub use types::{Converted, TypeConverter};
