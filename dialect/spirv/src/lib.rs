//! The `spirv` dialect: SPIR-V's instructions, types and modules as IR.
//!
//! Ops and enums have SPIR-V's own names, and are all at this level: [`Load`], [`StorageClass`].
//! Each op has `build`, which takes all that it declares. Constructors such as
//! [`GlobalVariable::define`] and [`AccessChain::of`] work out types and names themselves.
//!
//! ```
//! use tessir_dialect_spirv::attributes::VerCapExt;
//! use tessir_dialect_spirv::{self as spirv, *};
//! use tessir_engine::{Context, InsertPoint, Module};
//!
//! let mut cx = Context::new();
//! cx.register(&spirv::DIALECT);
//! let mut module = Module::new(&cx);
//! let b = &mut module.builder();
//! let shader = spirv::Module::empty(b, AddressingModel::Logical, MemoryModel::GLSL450);
//! shader.set_vce_triple(b, Some(VerCapExt::new(Version::V1_0, &[Capability::Shader], &[])));
//! b.point = InsertPoint::End(shader.body_block(b));
//!
//! let main = Func::define(b, "main", &[], &[], |b, _| {
//!     Return::build(b);
//!     Ok(())
//! })?;
//! EntryPoint::of(b, ExecutionModel::GLCompute, main, &[]);
//! ExecutionModeOp::of(b, main, ExecutionMode::LocalSize, &[1, 1, 1]);
//! assert_eq!(binary::to_words(&module)?[0], 0x0723_0203);
//! # Ok::<(), tessir_engine::Error>(())
//! ```

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro, clippy::exit)]

pub mod attributes;
pub mod availability;
pub mod binary;
pub mod constraints;
pub mod control_flow;
pub mod debug_info;
mod debug_ops;
mod effects;
mod enums;
pub mod grammar;
pub mod inlining;
pub mod instructions;
mod keywords;
pub mod layout;
mod memory;
mod older;
pub mod opcode;
mod ops;
mod rules;
pub mod types;
mod typing;

pub use enums::*;
pub use ops::*;
use tessir_dialect_common::target::GpuTarget;
use tessir_engine::{Attachment, Dialect};

/// The `spirv` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: ops::GROUPS,
    types: types::ALL,
    attributes: attributes::ALL,
    enums: enums::ALL,
    attachments: &[Attachment::AttrInterface(attributes::TargetEnvAttr::NAME, &GpuTarget)],
    constant: |b, value, ty| {
        tessir_dialect_common::ub::materialize(b, value, ty)
            .or_else(|| Constant::try_build(b, value, ty))
    },
    branch: Some(|b, block, values| _ = Branch::build(b, values, block)),
    inlining: Some(inlining::INLINING),
    verify_op_attr: attributes::verify_op_attr,
    verify_argument_attr: attributes::verify_argument_attr,
    verify_result_attr: attributes::verify_result_attr,
    older_releases: older::RELEASES,
    dependencies: &[&tessir_dialect_common::ub::DIALECT],
    is_checked_lazily: true,
    ..Dialect::named("spirv")
};
