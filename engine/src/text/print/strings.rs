//! String literals and symbol names.

use super::Printer;
use crate::text::{hex, is_keyword};

fn is_plain(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\')
}

impl Printer<'_> {
    /// Writes `text` in quotes, with escapes for all but printable ASCII.
    pub fn string(&mut self, text: &[u8]) {
        self.write("\"");
        // Without an early exit, this check compiles to vector code.
        if text.iter().fold(true, |plain, &byte| plain & is_plain(byte)) {
            self.write(text);
        } else {
            text.iter().for_each(|&byte| self.escaped(byte));
        }
        self.write("\"");
    }

    fn escaped(&mut self, byte: u8) {
        let [high, low] = hex::digits(byte);
        match byte {
            b'\\' => self.write("\\\\"),
            _ if is_plain(byte) => self.write([byte]),
            _ => self.write([b'\\', high, low]),
        }
    }

    /// Writes `text` as a bare word if it can be one, and otherwise as a string.
    pub fn keyword_or_string(&mut self, text: &[u8]) {
        if is_keyword(text) { self.write(text) } else { self.string(text) }
    }

    /// Writes `@name`, with quotes if the name needs them.
    pub fn symbol_name(&mut self, name: &[u8]) {
        self.write("@");
        self.keyword_or_string(name);
    }

    /// Writes the bytes of all `parts` as one string of hexadecimal digits.
    pub(super) fn hex_string(&mut self, parts: &[&[u8]]) {
        self.write("\"0x");
        parts.iter().for_each(|part| hex::encode(part, &mut self.out));
        self.write("\"");
    }
}
