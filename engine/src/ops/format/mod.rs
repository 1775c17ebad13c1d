//! Compiling an op's format string into the elements that the parser and the printer interpret.
//!
//! The language is described at [`define_ops!`](crate::define_ops).

mod compiler;
mod parts;

use std::sync::Arc;

use super::constraints::AttrSyntax;
use super::{Field, Inference};
use crate::diagnostic::Result;
use crate::ir::Op;
use crate::text::{Fields, OpParser, OpPrinter};

/// A part of an op's syntax that is written by hand, which a format calls `custom<name>(..)`.
#[derive(Clone, Copy)]
pub struct Directive {
    /// The name in the format.
    pub name: &'static str,
    /// Reads the part, and stores what it read.
    pub parse: fn(&mut OpParser<'_>, &mut Fields) -> Result,
    /// Writes the part.
    pub print: fn(Op, &mut OpPrinter<'_>),
}

pub(crate) struct Format {
    pub elements: Elements,
    /// Gives the types that the format does not spell.
    pub inference: Inference,
    /// A bit for each attribute slot that `attr-dict` leaves out.
    pub elided: u64,
    /// Whether there are several optional or variadic groups of operands, or of results.
    pub has_ambiguous_groups: bool,
    /// Whether the types of all operands are in one list.
    pub lists_operand_types: bool,
}

/// A list of elements, in the form that each direction runs fastest.
#[derive(Default)]
pub(crate) struct Elements {
    /// Without what is only printed.
    pub read: Vec<Kind>,
    /// With the literals and spaces before each element joined.
    pub written: Vec<(Padded, Kind)>,
}

/// Text that is followed by enough bytes to be copied in one move.
pub(crate) struct Padded {
    pub bytes: Box<[u8]>,
    pub len: usize,
}

impl Padded {
    pub fn new(text: &str) -> Self {
        Self { bytes: [text.as_bytes(), &[0; 32]].concat().into(), len: text.len() }
    }

    pub fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl FromIterator<Element> for Elements {
    fn from_iter<I: IntoIterator<Item = Element>>(elements: I) -> Self {
        let (mut lists, mut text) = (Self::default(), String::new());
        for Element { is_spaced, kind } in elements {
            text += if is_spaced { " " } else { "" };
            match kind {
                Kind::Byte(byte) => text.push(byte.into()),
                Kind::Punctuation(literal) | Kind::Keyword(literal) => text += literal,
                Kind::Blank | Kind::Flag(_) => {}
                _ => lists.written.push((Padded::new(&std::mem::take(&mut text)), kind.clone())),
            }
            lists.read.extend(Some(kind).filter(|it| !matches!(it, Kind::Blank | Kind::Newline)));
        }
        lists.written.extend((!text.is_empty()).then(|| (Padded::new(&text), Kind::Blank)));
        lists
    }
}

pub(crate) struct Element {
    /// Whether a space is printed first.
    pub is_spaced: bool,
    pub kind: Kind,
}

#[derive(Clone)]
pub(crate) enum Kind {
    /// Punctuation of one byte that starts no longer token.
    Byte(u8),
    Punctuation(&'static str),
    Keyword(&'static str),
    /// Printed as nothing but its space.
    Blank,
    Newline,
    /// The operand at this position, which is also that of its group.
    Operand(usize),
    Operands(usize),
    AllOperands,
    Attr(usize, AttrSyntax),
    /// A unit attribute that is set by its optional group being there.
    Flag(usize),
    Region(usize),
    Successor(usize),
    /// The type of an operand or result whose position is that of its group.
    Type(Field),
    Types(Typed),
    FunctionalType(Typed, Typed),
    AttrDict {
        has_keyword: bool,
    },
    Optional(Arc<Optional>),
    Custom(&'static Directive),
}

/// What `type(..)` applies to.
#[derive(Clone, Copy)]
pub(crate) enum Typed {
    Group(Field),
    AllOperands,
    AllResults,
}

pub(crate) struct Optional {
    pub anchor: Anchor,
    pub present: Elements,
    pub absent: Elements,
}

/// What an optional group is printed for.
#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Values(Typed),
    Attr(usize),
    Region(usize),
    Successor(usize),
}
