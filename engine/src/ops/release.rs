//! The spellings of older MLIR releases, which a [`Dialect`](crate::Dialect) lists as tables.
//!
//! The parser turns to them only for text that is not valid today. They become the same IR as
//! today's spelling, and the [`Module`](crate::Module) notes the oldest release that was met. Its
//! custom form and its diagnostics are then spelled as in that release.

use crate::attributes::{Attr, AttrDef};
use crate::context::Context;
use crate::diagnostic::{Diagnostic, Error};
use crate::ops::format::{Element, Format, Kind};
use crate::ops::{Directive, OpDef};

/// How an older release spelled what it spelled differently.
pub struct Release {
    /// The release's major version.
    pub number: u32,
    /// Names of ops, types, attributes and dictionary keys, as `(then, now)`. A pair whose names
    /// end in a dot is of prefixes. The first pair that matches is used.
    pub names: &'static [(&'static str, &'static str)],
    /// Parts of messages, as `(then, now)`.
    pub phrases: &'static [(&'static str, &'static str)],
    /// Syntaxes of ops. Each that covers an op is read, and the first that fits it is written.
    pub ops: &'static [OlderSyntax],
    /// Attributes that were dictionaries.
    pub dictionaries: &'static [OlderDictionary],
}

/// A change to the format of ops that have no regions, and whose formats start with attributes.
pub struct OlderSyntax {
    /// Whether ops of this kind had the syntax.
    pub covers: fn(&OpDef) -> bool,
    /// Whether the syntax can express this op.
    pub fits: fn(crate::Op, &crate::Ir) -> bool,
    /// What stands for the attributes at the start.
    pub attributes: Directive,
    /// What stands for the rest, if that differs too. It gives the types that the format does.
    pub rest: Option<Directive>,
}

/// An attribute that was a dictionary. It is looked for in a dictionary's entry of the same name,
/// and by [`Parser::attr_expecting`](crate::text::Parser::attr_expecting).
pub struct OlderDictionary {
    /// What it is today.
    pub def: &'static AttrDef,
    /// The attribute that a dictionary stands for, if it is well formed.
    pub read: fn(&Context, Attr) -> Option<Attr>,
    /// The dictionary for the attribute, if there is one that says all that it does.
    pub write: fn(&Context, Attr) -> Option<Attr>,
    /// The parser's error for a dictionary that is not well formed. Without one, the dictionary
    /// is left for the verifier.
    pub malformed: Option<&'static str>,
}

impl Release {
    /// The releases of all the dialects in `cx`.
    pub(crate) fn all(cx: &Context) -> impl Iterator<Item = &'static Release> {
        cx.dialects().iter().flat_map(|dialect| dialect.older_releases)
    }

    /// Today's name for one that this release had.
    pub(crate) fn name_now(&self, name: &str) -> Option<String> {
        self.names.iter().find_map(|&(then, now)| renamed(name, then, now))
    }

    /// This release's name for one of today's, if it differs.
    pub(crate) fn name_then(&self, name: &str) -> Option<String> {
        self.names.iter().find_map(|&(then, now)| renamed(name, now, then))
    }

    /// Rewords `diagnostic` and its notes as this release would have.
    pub fn respell(&self, diagnostic: &mut Diagnostic) {
        for (then, now) in self.phrases.iter().chain(self.names) {
            diagnostic.message = diagnostic.message.replace(now, then);
        }
        diagnostic.notes.iter_mut().for_each(|note| self.respell(note));
    }
}

impl Error {
    /// The error in the words of an older release, if one is given.
    #[cold]
    #[doc(hidden)]
    pub fn respelled(self, release: Option<&Release>) -> Self {
        let Some(release) = release else { return self };
        self.edited(|diagnostic| release.respell(diagnostic))
    }
}

fn renamed(name: &str, from: &str, to: &str) -> Option<String> {
    let rest = name.strip_prefix(from).filter(|rest| rest.is_empty() || from.ends_with('.'))?;
    Some([to, rest].concat())
}

impl OlderSyntax {
    /// The format of `def` with this change, if it is covered.
    pub(crate) fn format(&'static self, def: &OpDef) -> Option<Format> {
        let source = def.format.filter(|_| (self.covers)(def))?;
        let edited = Format::edited(def, source, |elements| {
            let leading = elements.iter().take_while(|it| matches!(it.kind, Kind::Attr(..)));
            let end = if self.rest.is_some() { elements.len() } else { leading.count() };
            let directives = std::iter::once(&self.attributes).chain(&self.rest);
            elements.splice(
                ..end,
                directives.map(|it| Element { is_spaced: true, kind: Kind::Custom(it) }),
            );
        });
        edited.ok()
    }
}
