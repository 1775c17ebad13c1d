//! The regular form, and the ops and types that are made from the grammar.
//!
//! Each instruction has one op. It is declared, as [`IAdd`](crate::IAdd) is, if MLIR has it, and is
//! otherwise a [`GrammarOp`]. Either can be written in the *regular form*: the instruction's name,
//! and then its operands in SPIR-V's order.
//!
//! ```text
//! %texel = spirv.OpImageFetch(%image, %at, Lod, %level) : (!image, vector<2xi32>, i32) -> vector<4xf32>
//! spirv.mlir.global @twice = OpSpecConstantOp(OpIMul, @count, 2 : i32) : i32
//! !spirv.type<Array(f32, @twice) {array_stride = 4 : i32}>
//! ```
//!
//! Each operand is an *argument*, kept as an attribute:
//!
//! | Operand | Argument |
//! |---|---|
//! | A number or an enumerant | An integer for each word |
//! | A string, or the id of an `OpString` or of an extended set | A string |
//! | The id of a value | `unit`, which stands for the op's next SSA operand |
//! | The id of a type, of a symbol or of a constant | The type, a reference, or the typed value |

mod arguments;
mod effects;
mod encoding;
mod global;
mod markers;
mod ops;
mod regular_form;
mod slots;
mod ty;

pub(crate) use arguments::unknown_symbol;
pub(crate) use encoding::{Input, Regular, Source};
pub use global::Global;
pub use markers::{ContinueBlock, LoopHeader, Marker, MergeBlock, SelectionHeader};
pub use ops::{GrammarOp, is_terminator};
pub(crate) use regular_form::{INSTRUCTION, instance};
pub use regular_form::{build, op_def};
pub(super) use slots::is_extended;
pub use slots::{Slot, Slots};
pub use ty::GrammarType;
pub(super) use {
    global::OPS as GLOBAL_OPS,
    markers::OPS as MARKER_OPS,
    ops::OPS,
    ty::{GRAMMAR_TYPE, NAMED_BARRIER, SAMPLER},
};
