//! Writing names and decorations.

use tessir_engine::{Attr, AttrKind, Enum, Flags, NamedAttr, Op, Result};

use super::encoder::{Encoder, Section, Words};
use crate::Decoration;
use crate::binary::annotations::{self, NAME, PARAMETER_DECORATION, PARAMETER_DECORATIONS};
use crate::instructions::{Slot, Slots};
use crate::opcode;

/// What a decoration is on.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub id: u32,
    pub member: Option<u32>,
}

impl From<u32> for Target {
    fn from(id: u32) -> Self {
        Self { id, member: None }
    }
}

/// Writes the name and the decorations that `op` gives to `id`, but for declared attributes.
pub(super) fn annotate<'a>(out: &mut impl Encoder<'a>, op: Op, id: u32) -> Result {
    let ir = out.ir();
    let given = op.dictionary(ir).and_then(|it| it.entry(ir, NAME));
    let symbol = || op.symbol_name(ir)?.as_bytes(ir).filter(|name| !annotations::is_made_up(name));
    out.name(id, given.map_or_else(symbol, |name| name.as_bytes(ir)).unwrap_or_default())?;
    decorate_all(out, id, op.discardable_attrs(ir), op.has(ir, Flags::FUNCTION))
}

/// Writes the name and the decorations of a function's parameter.
pub(super) fn annotate_parameter<'a>(
    out: &mut impl Encoder<'a>,
    id: u32,
    attrs: &[NamedAttr],
) -> Result {
    let ir = out.ir();
    let entry = |name: &str| {
        attrs.iter().find(|it| it.name_bytes(ir) == name.as_bytes()).map(|it| it.value)
    };
    out.name(id, entry(NAME).and_then(|name| name.as_bytes(ir)).unwrap_or_default())?;
    if let Some(decoration) =
        entry(PARAMETER_DECORATION).and_then(|it| Decoration::from_attr(ir, it))
    {
        decorate(out, id.into(), decoration, Attr::UNIT)?;
    }
    let more = entry(PARAMETER_DECORATIONS).and_then(|it| it.as_dictionary(ir));
    decorate_all(out, id, more.unwrap_or_default(), false)
}

/// Writes each of `attrs` as a decoration. A visibility and those of a dialect are skipped, and with
/// `skips_unknown` so is any other that is no decoration.
pub(super) fn decorate_all<'a>(
    out: &mut impl Encoder<'a>,
    id: u32,
    attrs: &[NamedAttr],
    skips_unknown: bool,
) -> Result {
    for attr in attrs {
        let name = attr.name_bytes(out.ir());
        match annotations::decoration_named(name) {
            Some(decoration) => decorate(out, id.into(), decoration, attr.value)?,
            None if skips_unknown || name.contains(&b'.') || name == b"sym_visibility" => {}
            None => {
                return Err(out.error(format!(
                    "non-argument attributes expected to have snake-case-ified decoration name, \
                     unhandled attribute with name : {}",
                    String::from_utf8_lossy(name)
                )));
            }
        }
    }
    Ok(())
}

/// Declares the ids that a decoration has, which must come before its target.
pub(super) fn declare_parameters<'a>(
    out: &mut impl Encoder<'a>,
    decoration: Decoration,
    value: Attr,
) -> Result {
    if matches!(Slots::of_decoration(decoration).next(), Some(Slot::Id(_))) {
        for parameter in
            annotations::uses_in(out.ir(), decoration, value).into_iter().flatten().flatten()
        {
            out.id_of_attr(parameter)?;
        }
    }
    Ok(())
}

/// Writes a decoration, once for each use that `value` holds.
pub(super) fn decorate<'a>(
    out: &mut impl Encoder<'a>,
    target: Target,
    decoration: Decoration,
    value: Attr,
) -> Result {
    let ir = out.ir();
    let slots = Slots::of_decoration(decoration);
    let first = slots.clone().next();
    let opcode = match (first, target.member) {
        (Some(Slot::Id(_)), None) => opcode::DecorateId,
        (Some(Slot::Id(_)), Some(_)) => opcode::MemberDecorateIdEXT,
        (Some(Slot::String), member)
            if decoration != Decoration::LinkageAttributes
                && out.settings().has_string_decorations =>
        {
            member.map_or(opcode::DecorateString, |_| opcode::MemberDecorateString)
        }
        (_, member) => member.map_or(opcode::Decorate, |_| opcode::MemberDecorate),
    };
    // MLIR also lets a decoration without parameters be its own value.
    let is_itself = first.is_none() && matches!(value.kind(ir), AttrKind::Enum(..));
    let value = if is_itself { Attr::UNIT } else { value };
    for arguments in
        annotations::uses_in(ir, decoration, value).map_err(|message| out.error(message))?
    {
        if let Some(expected) = annotations::misfit(ir, slots.clone(), &arguments) {
            return Err(out.error(format!("expected {expected} for {}", decoration.spelling())));
        }
        let mut words: Words =
            [target.id].into_iter().chain(target.member).chain([decoration.bits()]).collect();
        out.push_arguments(&mut words, slots.clone(), arguments, std::iter::empty())?;
        out.emit(Section::Annotations, opcode, &words)?;
    }
    Ok(())
}
