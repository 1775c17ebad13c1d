//! The rules for attributes whose names start with `spirv.`, on any op, argument or result.

use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Enum, Ir, NamedAttr, Op, OpView, Result, Type};

use super::{EntryPointAbi, InterfaceVarAbi, TargetEnvAttr};
use crate::{Decoration, Graph};

/// The name under which a function's argument has a [`Decoration`].
pub const DECORATION: &str = "spirv.decoration";

pub fn verify_op_attr(op: Op, ir: &Ir, entry: NamedAttr) -> Result {
    let name = entry.name.as_text(ir).unwrap_or_default();
    let (def, problem) = match &*name {
        EntryPointAbi::NAME => {
            (EntryPointAbi::DEF, "attribute must be an entry point ABI attribute")
        }
        TargetEnvAttr::NAME => (TargetEnvAttr::DEF, "must be a spirv::TargetEnvAttr"),
        _ => {
            let message = format!("found unsupported '{name}' attribute on operation");
            return Err(op.bare_error(ir, message));
        }
    };
    match def.params(ir, entry.value) {
        Some(_) => Ok(()),
        None => Err(op.bare_error(ir, format!("'{name}' {problem}"))),
    }
}

pub fn verify_argument_attr(op: Op, ir: &Ir, position: usize, entry: NamedAttr) -> Result {
    verify_value_attr(op, ir, FunctionLike::wrap(op).argument_types(ir)[position], entry)
}

pub fn verify_result_attr(op: Op, ir: &Ir, position: usize, entry: NamedAttr) -> Result {
    if !op.is::<Graph>(ir) {
        let message = "cannot attach SPIR-V attributes to region result which is not part of a \
                       spirv::GraphARMOp type";
        return Err(op.bare_error(ir, message));
    }
    verify_value_attr(op, ir, FunctionLike::wrap(op).result_types(ir)[position], entry)
}

fn verify_value_attr(op: Op, ir: &Ir, ty: Type, entry: NamedAttr) -> Result {
    let name = entry.name.as_text(ir).unwrap_or_default();
    let problem = match &*name {
        InterfaceVarAbi::NAME => match InterfaceVarAbi::of(ir, entry.value) {
            None => "must be a spirv::InterfaceVarABIAttr",
            Some(abi) if abi.storage_class.is_some() && ty.width(ir).is_none() => {
                "attribute cannot specify storage class when attaching to a non-scalar value"
            }
            Some(_) => return Ok(()),
        },
        DECORATION if Decoration::from_attr(ir, entry.value).is_some() => return Ok(()),
        DECORATION => "must be a spirv::DecorationAttr",
        _ => {
            let message = format!("found unsupported '{name}' attribute on region argument");
            return Err(op.bare_error(ir, message));
        }
    };
    Err(op.bare_error(ir, format!("'{name}' {problem}")))
}
