//! The values of enums and bit sets.

use super::Parser;
use crate::attributes::{Attr, EnumDef, EnumStorage};
use crate::diagnostic::Result;

/// The value of one case, or of the members of a bit set that share one string: `"read|write"`.
fn value_of(def: &EnumDef, word: &[u8]) -> Option<u32> {
    def.value_of(word).or_else(|| {
        let separator = *def.separator?.trim().as_bytes().first()?;
        let mut members = word.split(|&byte| byte == separator);
        members.try_fold(0, |value, member| Some(value | def.value_of(member.trim_ascii())?))
    })
}

impl Parser<'_> {
    /// Reads the keyword of a case, or the keywords of a bit set with its separator between them.
    pub fn enum_value(&mut self, def: &'static EnumDef) -> Result<u32> {
        let (start, mut value) = (self.position(), 0);
        loop {
            value |= value_of(def, &self.keyword_or_string()?).ok_or_else(|| {
                let keywords: Vec<_> = def.cases.iter().map(|case| case.0).collect();
                let (name, keywords) = (def.name, keywords.join(", "));
                self.error_at(start, format_args!("expected {name} to be one of: {keywords}"))
            })?;
            if !def.separator.is_some_and(|separator| self.eat(separator.trim_ascii())) {
                return Ok(value);
            }
        }
    }

    /// Reads what follows the name of an enum's attribute: `<nsw, nuw>`, or just the keyword if it
    /// is [bare](EnumStorage::Bare).
    pub fn enum_body(&mut self, def: &'static EnumDef) -> Result<Attr> {
        let bracketed = !matches!(def.storage, EnumStorage::Bare(_));
        if bracketed {
            self.expect("<")?;
        }
        let value = self.enum_value(def).map_err(|error| {
            let (class, name) = (def.attr_class.or(def.attr_name()).unwrap_or(def.name), def.name);
            let message =
                format_args!("failed to parse {class} parameter 'value' which is to be a `{name}`");
            error.and(self.error_at(self.position(), message))
        })?;
        if bracketed {
            self.expect(">")?;
        }
        Ok(def.attr(self.cx, value))
    }
}
