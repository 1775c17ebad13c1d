//! The types and attributes of dialects, and the values of enums.

use super::Printer;
use crate::attributes::{EnumDef, EnumStorage};
use crate::types::Type;

/// Whether `data` can follow a dot, as in `!dialect.data`, and be read back.
fn can_follow_dot(data: &[u8]) -> bool {
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_');
    let body = &data[data.iter().take_while(in_name).count()..];
    data.first().is_some_and(u8::is_ascii_alphabetic) && matches!(body, [] | [b'<', .., b'>'])
}

impl Printer<'_> {
    /// The identified types whose bodies are being written, outermost first.
    pub fn open_types(&self) -> &[Type] {
        &self.open_types
    }

    /// Runs `body` with `ty` among the [`open_types`](Self::open_types), so that the hook of a
    /// recursive type can write a reference where it meets the type again.
    pub fn inside_type(&mut self, ty: Type, body: impl FnOnce(&mut Self)) {
        self.open_types.push(ty);
        body(self);
        self.open_types.pop();
    }

    /// Writes the keyword of a case, or those of a bit set with its separator between them.
    pub fn enum_value(&mut self, def: &EnumDef, value: u32) {
        for (index, keyword) in def.keywords(value).enumerate() {
            if index > 0 {
                self.write(def.separator.unwrap_or_default());
            }
            self.keyword_or_string(keyword.as_bytes());
        }
    }

    /// Writes what follows the name of an enum's attribute: `<nsw, nuw>`, or a space and the
    /// keyword if it is [bare](EnumStorage::Bare).
    pub fn enum_body(&mut self, def: &EnumDef, value: u32) {
        let bare = matches!(def.storage, EnumStorage::Bare(_));
        self.write(if bare { " " } else { "<" });
        self.enum_value(def, value);
        self.write(if bare { "" } else { ">" });
    }

    /// Writes a type or attribute of a dialect that is not registered.
    pub(super) fn opaque(&mut self, sigil: &str, dialect: &[u8], data: &[u8]) {
        self.symbol(sigil, dialect, |printer| printer.write(data));
    }

    /// Writes the type or attribute called `full_name`, with `body` for what follows the name.
    pub(super) fn registered(
        &mut self,
        sigil: &str,
        full_name: &str,
        body: impl FnOnce(&mut Self),
    ) {
        let full_name = self.spelling(full_name);
        let (dialect, name) = full_name.split_once('.').unwrap_or((&full_name, ""));
        self.symbol(sigil, dialect.as_bytes(), |printer| {
            printer.write(name);
            body(printer);
        });
    }

    /// Writes `!dialect.data`, and turns it into `!dialect<data>` if it could not be read back.
    fn symbol(&mut self, sigil: &str, dialect: &[u8], data: impl FnOnce(&mut Self)) {
        self.write(sigil);
        self.write(dialect);
        let dot = self.out.len();
        self.write(".");
        data(self);
        if !can_follow_dot(&self.out[dot + 1..]) {
            self.out[dot] = b'<';
            self.write(">");
        }
    }
}
