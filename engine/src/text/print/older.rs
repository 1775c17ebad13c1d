//! Writing names and attributes as an older [`Release`](crate::text::Release) spelled them.

use std::borrow::Cow;

use super::Printer;
use crate::attributes::{Attr, AttrDef};

impl Printer<'_> {
    /// How to spell the name of an op, a type or an attribute.
    pub(super) fn spelling<'n>(&self, name: &'n str) -> Cow<'n, str> {
        self.release.and_then(|release| release.name_then(name)).map_or(name.into(), Cow::Owned)
    }

    /// Writes a dictionary's entry: `name = value`, or just the name if the value is `unit`.
    pub(super) fn entry(&mut self, name: &[u8], mut value: Attr) {
        if self.release.is_some()
            && let Ok(name) = str::from_utf8(name)
        {
            value = self.value_then(name, value);
            self.keyword_or_string(self.spelling(name).as_bytes());
        } else if self.survey.is_none() {
            self.keyword_or_string(name);
        }
        if value != Attr::UNIT {
            self.write(" = ");
            self.attr(value);
        }
    }

    /// Writes what [`Parser::attr_expecting`](crate::text::Parser::attr_expecting) reads.
    pub fn attr_expected(&mut self, def: &AttrDef, attr: Attr) {
        self.attr(self.value_then(def.name, attr));
    }

    fn value_then(&self, kind: &str, attr: Attr) -> Attr {
        let mut dictionaries = self.release.into_iter().flat_map(|release| release.dictionaries);
        let older = dictionaries.find(|older| older.def.name == kind);
        older.and_then(|older| (older.write)(self.cx, attr)).unwrap_or(attr)
    }
}
