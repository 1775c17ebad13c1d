//! The `spirv` dialect: SPIR-V's instructions, types and modules as IR.
//!
//! Ops and enums have SPIR-V's own names, and are all at this level: [`Load`], [`StorageClass`].

pub mod attributes;
pub mod availability;
pub mod binary;
pub mod constraints;
pub mod enums;
pub mod grammar;
mod inlining;
pub mod instructions;
mod keywords;
pub mod layout;
mod older;
pub mod opcode;
mod ops;
mod rules;
pub mod types;

pub use enums::*;
pub use ops::*;
use tessir_engine::Dialect;

/// The `spirv` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: ops::GROUPS,
    types: types::ALL,
    attributes: attributes::ALL,
    enums: enums::ALL,
    constant: |b, value, ty| {
        crate::ub::materialize(b, value, ty).or_else(|| Constant::try_build(b, value, ty))
    },
    inlining: Some(inlining::INLINING),
    verify_op_attr: attributes::verify_op_attr,
    verify_argument_attr: attributes::verify_argument_attr,
    verify_result_attr: attributes::verify_result_attr,
    older_releases: older::RELEASES,
    ..Dialect::named("spirv")
};
