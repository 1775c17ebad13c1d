//! Where an op's declared attributes are among its properties.
//!
//! A file names none of them, so their order and whether each is optional must be what MLIR derives
//! from its own declaration: the attributes by name, native flags, and then the sizes of the groups.

use super::format::since;
use crate::attributes::Attr;
use crate::context::Context;
use crate::ops::OpDef;
use crate::ops::constraints::{AttrConstraint, UnitProp};

const RESULT_SEGMENT_SIZES: &str = "resultSegmentSizes";

/// One of the properties of a kind of op.
#[derive(Clone, Copy)]
pub struct Field {
    pub slot: usize,
    pub form: Form,
    pub default: Option<Attr>,
}

/// How a property is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// An attribute's index.
    Required,
    /// An attribute's index, flagged with whether there is one.
    Optional,
    /// A byte that says whether a [`UnitProp`] is set.
    Flag,
    /// The sizes of this many groups of operands or results.
    Sizes(usize),
}

/// The properties of a registered op, in the order of a file of this version.
pub fn fields(cx: &Context, def: &OpDef, version: u32) -> Vec<Field> {
    let is_native = version >= since::NATIVE_SIZES;
    let field = |slot| {
        // Where sizes are attributes, they are sorted by the names that they had then.
        let (name, groups) = match def.slot_name(slot) {
            OpDef::OPERAND_SEGMENT_SIZES => ("operand_segment_sizes", Some(def.operands.len())),
            RESULT_SEGMENT_SIZES => ("result_segment_sizes", Some(def.results.len())),
            name => (name, None),
        };
        let spec = def.attributes.get(slot);
        let form = match groups {
            Some(groups) if is_native => Form::Sizes(groups),
            None if spec.is_some_and(|spec| spec.summary == UnitProp::SUMMARY) => Form::Flag,
            None if spec.is_some_and(|spec| !spec.is_required) => Form::Optional,
            _ => Form::Required,
        };
        let default = spec.and_then(|spec| spec.default?(cx));
        ((is_native && groups.is_some(), form == Form::Flag, name), Field { slot, form, default })
    };
    let mut fields: Vec<_> = (0..def.slot_count()).map(field).collect();
    fields.sort_by_key(|(place, _)| *place);
    fields.into_iter().map(|(_, field)| field).collect()
}
