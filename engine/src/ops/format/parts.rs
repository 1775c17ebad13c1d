//! The rules by which a format reads back all of the op that it wrote.

use super::compiler::Result;
use super::{Anchor, Element, Kind, Typed};
use crate::ops::{Arity, Field, Flags, Inference, OpDef, varying_groups};

/// Something in an op that text must give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Operand(usize),
    TypeOf(Field),
    Attr(usize),
    Region(usize),
    Successor(usize),
    AttrDict,
}

impl Part {
    pub fn describe(self, def: &OpDef) -> String {
        let (noun, name) = match self {
            Self::Operand(at) => ("operand", def.operands[at].name),
            Self::TypeOf(field) => ("type of", field.spec(def).map_or("", |spec| spec.name)),
            Self::Attr(slot) => ("attribute", def.slot_name(slot)),
            Self::Region(at) => ("region", def.regions[at].name),
            Self::Successor(at) => ("successor", def.successors[at].name),
            Self::AttrDict => return "`attr-dict`".into(),
        };
        format!("the {noun} `{name}`")
    }

    /// Whether an op that lacks `anchor` lacks this too.
    fn goes_with(self, anchor: Anchor) -> bool {
        let field = match (self, anchor) {
            (Self::Attr(a), Anchor::Attr(b))
            | (Self::Region(a), Anchor::Region(b))
            | (Self::Successor(a), Anchor::Successor(b)) => return a == b,
            (Self::Operand(group), _) => Field::Operand(group),
            (Self::TypeOf(field), _) => field,
            _ => return false,
        };
        match anchor {
            Anchor::Values(Typed::Group(own)) => own == field,
            Anchor::Values(Typed::AllOperands) => matches!(field, Field::Operand(_)),
            Anchor::Values(Typed::AllResults) => matches!(field, Field::Result(_)),
            _ => false,
        }
    }
}

/// Each part must be `spelled`, or be a type that is inferred, or an attribute in `attr-dict`.
pub(super) fn check_complete(def: &OpDef, spelled: &[Part], inference: &Inference) -> Result {
    let regions = (0..def.regions.len()).map(Part::Region);
    let successors = (0..def.successors.len()).map(Part::Successor);
    // What `infer` gives is compared with the result types only if they are declared as inferred.
    let infers_results = def.infer.is_some() && def.infers_results;
    let is_given = |part: &Part| match *part {
        _ if spelled.contains(part) => true,
        Part::TypeOf(Field::Result(_)) if infers_results => true,
        Part::TypeOf(field) => inference.steps.iter().any(|step| step.0 == field),
        _ => false,
    };
    let mut needed = ((0..def.operands.len()).map(Part::Operand))
        .chain(Field::operands(def).chain(Field::results(def)).map(Part::TypeOf))
        .chain(regions.clone().chain(successors.clone()).chain([Part::AttrDict]));
    if let Some(part) = needed.find(|part| !is_given(part)) {
        return Err(format!("omits {}", part.describe(def)));
    }
    check_order(def, spelled, regions)?;
    check_order(def, spelled, successors)
}

/// Regions and successors are numbered as they are read.
fn check_order(def: &OpDef, spelled: &[Part], declared: impl Iterator<Item = Part>) -> Result {
    let mut rest = spelled.iter();
    for part in declared {
        if !rest.any(|&it| it == part) {
            return Err(format!(
                "spells {} before one that is declared earlier",
                part.describe(def)
            ));
        }
    }
    Ok(())
}

/// A part that only one side of an optional group spells is lost when the other is written, unless
/// the op has `fits_syntax` to rule that out.
pub(super) fn check_alternatives(
    def: &OpDef,
    anchor: Anchor,
    present: &[Part],
    absent: &[Part],
) -> Result {
    let only_present = present.iter().filter(|it| !it.goes_with(anchor) && !absent.contains(it));
    let mut lost = only_present.chain(absent.iter().filter(|it| !present.contains(it)));
    match lost.find(|&&part| part == Part::AttrDict || def.fits_syntax.is_none()) {
        None => Ok(()),
        Some(part) => Err(format!(
            "spells {} only in an optional group whose anchor is something else",
            part.describe(def)
        )),
    }
}

/// An attribute that can be absent is written as nothing, which cannot be read.
pub(super) fn check_presence(def: &OpDef, elements: &[Element], anchor: Option<Anchor>) -> Result {
    for element in elements {
        let Kind::Attr(slot, _) = element.kind else { continue };
        let (spec, part) = (&def.attributes[slot], Part::Attr(slot));
        let is_there = !spec.is_flag() && (spec.is_required || spec.default.is_some())
            || anchor.is_some_and(|anchor| part.goes_with(anchor));
        if !is_there && def.fits_syntax.is_none() {
            let part = part.describe(def);
            return Err(format!("spells {part}, which can be absent, but not as an anchor `^`"));
        }
    }
    Ok(())
}

/// One list does not tell groups of any size apart.
pub(super) fn check_all_operands(def: &OpDef) -> Result {
    if def.has(Flags::SIZED_OPERAND_GROUPS) && varying_groups(def.operands) > 1 {
        return Err("loses the sizes of the groups in `operands`".into());
    }
    Ok(())
}

/// No element may read the text of the next.
pub(super) fn check_neighbours(def: &OpDef, elements: &[Element]) -> Result {
    let read =
        elements.iter().map(|it| &it.kind).filter(|it| !matches!(it, Kind::Blank | Kind::Newline));
    for (at, kind) in read.clone().enumerate() {
        let mut later = read.clone().skip(at + 1);
        match *kind {
            Kind::AttrDict { has_keyword: false } => {
                if let Some(&Kind::Region(region)) = later.next() {
                    let region = Part::Region(region).describe(def);
                    return Err(format!("would read {region} as the `attr-dict` before it"));
                }
            }
            Kind::Operands(group) if def.operands[group].arity != Arity::One => {
                let is_list = def.operands[group].arity == Arity::Variadic;
                let is_taken = match later.find(|it| !matches!(it, Kind::AttrDict { .. })) {
                    Some(Kind::Byte(b',')) => is_list,
                    Some(Kind::Optional(next)) => next.present.read.first().is_some_and(is_operand),
                    next => next.is_some_and(is_operand),
                };
                if is_taken {
                    let operand = Part::Operand(group).describe(def);
                    return Err(format!("does not show where {operand} ends"));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_operand(kind: &Kind) -> bool {
    matches!(kind, Kind::Operand(_) | Kind::Operands(_))
}
