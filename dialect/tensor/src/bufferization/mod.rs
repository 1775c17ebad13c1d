//! The `bufferization` dialect: where tensors meet the buffers that hold them.

mod boundary;
mod ownership;
mod rules;

use tessir_engine::interfaces::{FunctionLike, Inlining};
use tessir_engine::{AttrKind, Dialect, Effects, Ir, NamedAttr, Op, Result};

pub use boundary::{MaterializeInDestination, ToBuffer, ToTensor};
pub use ownership::{AllocTensor, CloneOp, Dealloc, DeallocTensor};

/// The `bufferization` dialect.
pub static DIALECT: Dialect = Dialect {
    ops: &[boundary::OPS, ownership::OPS],
    attachments: rules::ATTACHMENTS,
    constant: tessir_dialect_core::arith::materialize,
    inlining: Some(Inlining::ALWAYS),
    dependencies: &[&crate::tensor::DIALECT, &tessir_dialect_kernel::memref::DIALECT],
    is_checked_lazily: true,
    verify_op_attr,
    verify_argument_attr,
    ..Dialect::named("bufferization")
};

/// On a tensor argument of a function: whether its buffer may be written.
pub const WRITABLE: &str = "bufferization.writable";
/// On such an argument: whether the function reads it, writes it, or both.
pub const ACCESS: &str = "bufferization.access";
/// On such an argument: the layout of its buffer.
pub const BUFFER_LAYOUT: &str = "bufferization.buffer_layout";
/// On an op that allocates or frees: no pass is to take over freeing its buffer.
pub const MANUAL_DEALLOCATION: &str = "bufferization.manual_deallocation";

fn unsupported(op: Op, ir: &Ir, name: &str, place: &str) -> Result {
    Err(op.bare_error(
        ir,
        format_args!(
            "attribute '\"{name}\"' not supported as {place} attribute by the bufferization dialect"
        ),
    ))
}

fn verify_op_attr(op: Op, ir: &Ir, attr: NamedAttr) -> Result {
    let name = String::from_utf8_lossy(attr.name_bytes(ir));
    if name != MANUAL_DEALLOCATION {
        return unsupported(op, ir, &name, "an op");
    }
    let effects = op.effects(ir);
    op.require(
        ir,
        effects != Effects::ALL && (effects.allocates || effects.frees),
        format_args!(
            "attribute '{name}' can be used only on ops that have an allocation and/or free side \
             effect"
        ),
    )
}

fn verify_argument_attr(op: Op, ir: &Ir, _position: usize, attr: NamedAttr) -> Result {
    let (name, value) = (String::from_utf8_lossy(attr.name_bytes(ir)), attr.value);
    let is_declaration = op.cast::<FunctionLike>(ir).is_some_and(|it| it.is_declaration(ir));
    let is_layout = matches!(
        value.kind(ir),
        AttrKind::AffineMap(_) | AttrKind::Strided { .. } | AttrKind::Opaque { .. }
    );
    let fault = match &*name {
        WRITABLE if value.as_bool().is_none() => "is expected to be a boolean attribute",
        WRITABLE if is_declaration => "is invalid on external functions",
        BUFFER_LAYOUT if !is_layout => "is expected to be a memref layout attribute",
        WRITABLE | BUFFER_LAYOUT => return Ok(()),
        ACCESS => match value.as_bytes(ir) {
            None => "is expected to be a string attribute",
            Some(b"none" | b"read" | b"write" | b"read-write") => return Ok(()),
            Some(_) => return Err(op.bare_error(ir, format_args!("invalid value for '{name}'"))),
        },
        _ => return unsupported(op, ir, &name, "a region arg"),
    };
    Err(op.bare_error(ir, format_args!("'{name}' {fault}")))
}
