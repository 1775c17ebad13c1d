//! Quoting a line of source under a diagnostic, as LLVM does.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::iter;

use memchr::{memchr_iter, memchr2};

use super::input::{self, Input, Text};

const TAB_STOP: usize = 8;

/// The files that diagnostics point into, each read when it is first needed.
pub(super) struct Sources(HashMap<String, Option<Source>>);

/// One file.
pub(super) struct Source {
    text: Text,
    line_starts: OnceCell<Vec<usize>>,
}

impl Sources {
    /// Holds on to the text of `input` only if there is no other way to get it.
    pub fn new(input: &Input) -> Self {
        let kept = input.text().filter(|_| !input.can_be_read_again).cloned().map(Source::new);
        Self(kept.into_iter().map(|source| (input.name.clone(), Some(source))).collect())
    }

    /// The file with this name, if it can be read.
    pub fn get(&mut self, name: &str) -> Option<&Source> {
        let read = || input::read_again(name).map(Source::new);
        self.0.entry(name.to_owned()).or_insert_with(read).as_ref()
    }
}

impl Source {
    fn new(text: Text) -> Self {
        Self { text, line_starts: OnceCell::new() }
    }

    /// The whole file.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The line with a mark `width` bytes wide under the column, if there is such a place.
    pub fn quote(&self, line: u32, column: u32, width: usize) -> Option<Vec<u8>> {
        let line = self.line(line)?;
        let indent = (column as usize).checked_sub(1).filter(|&indent| indent <= line.len())?;
        let mut quote = Vec::new();
        let is_tab = |index| line.get(index) == Some(&b'\t');
        let unexpanded = line.iter().map(|&byte| if byte == b'\t' { b' ' } else { byte });
        push_line(&mut quote, unexpanded, is_tab);
        // Bytes say little about the width of other characters, and no mark beats a misplaced one.
        if line.is_ascii() {
            let mark = iter::once(b'^').chain(iter::repeat(b'~')).take(width.max(1));
            push_line(&mut quote, iter::repeat_n(b' ', indent).chain(mark), is_tab);
        }
        Some(quote)
    }

    /// The line with this number, without its ending.
    fn line(&self, number: u32) -> Option<&[u8]> {
        let starts = self.line_starts.get_or_init(|| {
            iter::once(0).chain(memchr_iter(b'\n', &self.text).map(|end| end + 1)).collect()
        });
        let rest = &self.text[*starts.get((number as usize).checked_sub(1)?)?..];
        Some(&rest[..memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())])
    }
}

/// Appends a line, repeating each byte that stands for a tab up to the next tab stop.
fn push_line(out: &mut Vec<u8>, bytes: impl Iterator<Item = u8>, is_tab: impl Fn(usize) -> bool) {
    let start = out.len();
    for (index, byte) in bytes.enumerate() {
        let width = if is_tab(index) { TAB_STOP - (out.len() - start) % TAB_STOP } else { 1 };
        out.extend(iter::repeat_n(byte, width));
    }
    out.push(b'\n');
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quote(text: &str, line: u32, column: u32, width: usize) -> Option<String> {
        let quote = Source::new(Text::new(text.into())).quote(line, column, width)?;
        String::from_utf8(quote).ok()
    }

    #[test]
    fn the_mark_is_under_the_column() {
        assert_eq!(quote("a\r\nbcde\r\n", 2, 2, 3).unwrap(), "bcde\n ^~~\n");
        assert_eq!(quote("ab", 1, 3, 1).unwrap(), "ab\n  ^\n");
    }

    #[test]
    fn tabs_widen_the_line_and_the_mark_alike() {
        assert_eq!(quote("ab\tc", 1, 4, 1).unwrap(), "ab      c\n        ^\n");
        assert_eq!(quote("ab\tc", 1, 3, 1).unwrap(), "ab      c\n  ^^^^^^\n");
    }

    #[test]
    fn a_line_that_is_not_ascii_gets_no_mark() {
        assert_eq!(quote("aé", 1, 1, 1).unwrap(), "aé\n");
    }

    #[test]
    fn places_outside_the_file_are_not_quoted() {
        for (line, column) in [(0, 1), (1, 0), (1, 4), (2, 1)] {
            assert_eq!(quote("ab", line, column, 1), None);
        }
    }
}
