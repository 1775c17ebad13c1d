//! The Khronos grammar of SPIR-V, `GLSL.std.450` and `OpenCL.std`, as static tables.
//!
//! ```
//! use tessir_dialect_spirv::{Capability, grammar, opcode};
//!
//! let transpose = grammar::instruction(opcode::Transpose).unwrap();
//! assert_eq!(transpose.name, "OpTranspose");
//! assert_eq!(transpose.needs.capabilities, [Capability::Matrix]);
//! ```

mod lookup;
pub(super) mod tables;

pub use lookup::{COMMON_OPCODES, ExtendedSet, IdCounts, instruction, instructions};
pub(super) use lookup::{OPCODE, capability_position};
pub use tables::kinds::{Class, Kind};
use tessir_engine::EnumDef;

use super::{Capability, Extension, Version};

/// What the grammar says of an instruction.
#[derive(Debug)]
pub struct Instruction {
    /// One of the constants in [`opcode`](super::opcode).
    pub opcode: u32,
    /// Its name: `OpIAdd`, or in an extended set `FMax`.
    pub name: &'static str,
    /// The chapter that specifies it.
    pub class: Class,
    /// Its operands. Those of a core instruction start with its result's type and id, if it has
    /// them. Those of an extended instruction are what follows its number in `OpExtInst`.
    pub operands: &'static [Operand],
    /// Whether the first operand is the result's type.
    pub has_type: bool,
    /// Whether one of the first two operands is the result's id.
    pub has_result: bool,
    /// What a module must declare to use it.
    pub needs: Needs,
    /// Its other names.
    pub aliases: &'static [&'static str],
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Operand {
    /// What it is.
    pub kind: Kind,
    /// How often it occurs.
    pub quantifier: Quantifier,
}

/// How often an operand occurs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Quantifier {
    /// Once.
    One,
    /// Once, unless the instruction has ended.
    Optional,
    /// Until the instruction ends.
    Many,
}

/// What the grammar says of a value of an enum, or of a member of a bit set.
#[derive(Debug)]
pub struct Enumerant {
    /// Its encoding.
    pub value: u32,
    /// Its name in the grammar. The keyword in text, which [`KindInfo::def`] has, can differ.
    pub name: &'static str,
    /// The operands that follow it.
    pub parameters: &'static [Operand],
    /// What a module must declare to use it. For a capability, the capabilities listed here are
    /// instead those that it implies.
    pub needs: Needs,
    /// Its other names.
    pub aliases: &'static [&'static str],
}

/// What a module must declare to use an instruction or an enumerant.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Needs {
    /// The first version that has it without an extension, if one does.
    pub since: Option<Version>,
    /// The last version that has it, if a later one removes it.
    pub until: Option<Version>,
    /// It needs one of these, unless there are none.
    pub capabilities: &'static [Capability],
    /// Each of these provides it in versions that lack it.
    pub extensions: &'static [Extension],
}

impl Needs {
    /// What every module has.
    pub const NOTHING: Self =
        Self { since: Some(Version::V1_0), until: None, capabilities: &[], extensions: &[] };
}

/// How the operands of a [`Kind`] are encoded.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Category {
    /// An id.
    Id,
    /// A number or a string.
    Literal,
    /// One enumerant, and then its parameters.
    ValueEnum,
    /// A set of enumerants, and then the parameters of each from the lowest bit up.
    BitEnum,
    /// A pair of other kinds.
    Composite,
}

/// What the grammar says of a [`Kind`].
pub struct KindInfo {
    /// Which kind this is.
    pub kind: Kind,
    /// Its name in the grammar.
    pub name: &'static str,
    /// How it is encoded.
    pub category: Category,
    /// The values of an enum or the members of a bit set, in rising order.
    pub enumerants: &'static [Enumerant],
    /// The attribute that holds a value of an enum or a bit set.
    pub def: Option<&'static EnumDef>,
    /// The parts of a pair.
    pub bases: &'static [Kind],
}
