//! Cutting the input at markers, for `--split-input-file`.

use std::ops::Range;

use memchr::{memchr_iter, memmem, memrchr};

/// What separates pieces, in the input and in the output, unless a flag says otherwise.
pub(super) const DEFAULT_MARKER: &str = "// -----";

/// Text that differs from a marker only in this many final bytes is probably a typing error.
const NEAR_MISS_LEN: usize = 2;

/// A place in the input. Both numbers count from 1.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Position {
    pub line: u32,
    pub column: u32,
}

/// The pieces of a text.
#[derive(Default)]
pub(super) struct Split {
    /// The bytes of each piece and where it starts, which is right after a marker.
    pub pieces: Vec<(Range<usize>, Position)>,
    /// Where something that began like a marker went wrong.
    pub near_misses: Vec<Position>,
}

impl Split {
    /// Cuts `text` wherever `marker` is, even in the middle of a line. Empty pieces are left out.
    pub fn new(text: &[u8], marker: &str) -> Self {
        let marker = marker.as_bytes();
        let stem_len = marker.len().checked_sub(NEAR_MISS_LEN).filter(|&len| len > 0);
        let (stem, tail) = marker.split_at(stem_len.unwrap_or(marker.len()));

        let mut split = Self::default();
        let (mut start, mut start_position) = (0, Position::START);
        let (mut seen, mut position) = (0, Position::START);
        for found in memmem::find_iter(text, stem) {
            if found < start {
                continue;
            }
            let stem_end = found + stem.len();
            position = position.after(&text[seen..stem_end]);
            seen = stem_end;
            match text[stem_end..].strip_prefix(tail) {
                // MLIR takes neither the end of the file nor a `0` after a marker.
                Some([next, ..]) if *next != b'0' => {
                    split.pieces.push((start..found, start_position));
                    (start, start_position) = (stem_end + tail.len(), position.after(tail));
                }
                _ => split.near_misses.push(position),
            }
        }
        split.pieces.push((start..text.len(), start_position));
        split.pieces.retain(|(bytes, _)| !bytes.is_empty());
        split
    }
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where `text` ends if it starts here.
    fn after(self, text: &[u8]) -> Self {
        let line = self.line + memchr_iter(b'\n', text).count() as u32;
        let column = match memrchr(b'\n', text) {
            Some(newline) => (text.len() - newline) as u32,
            None => self.column + text.len() as u32,
        };
        Self { line, column }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces<'a>(text: &'a str, marker: &str) -> Vec<(&'a str, u32, u32)> {
        let pieces = Split::new(text.as_bytes(), marker).pieces.into_iter();
        pieces.map(|(bytes, start)| (&text[bytes], start.line, start.column)).collect()
    }

    #[test]
    fn a_piece_starts_right_after_its_marker() {
        assert_eq!(
            pieces("a\n// -----\nb\n  // ----- c", DEFAULT_MARKER),
            [("a\n", 1, 1), ("\nb\n  ", 2, 9), (" c", 4, 11)]
        );
    }

    #[test]
    fn empty_pieces_are_left_out() {
        assert_eq!(pieces("", DEFAULT_MARKER), []);
        assert_eq!(pieces("// -----\na", DEFAULT_MARKER), [("\na", 1, 9)]);
    }

    #[test]
    fn markers_may_be_short_or_repeat_themselves() {
        assert_eq!(pieces("a;b", ";"), [("a", 1, 1), ("b", 1, 3)]);
        assert_eq!(pieces("a===b", "==="), [("a", 1, 1), ("b", 1, 5)]);
    }

    #[test]
    fn near_misses_do_not_split() {
        let split = Split::new(b"a\n// ----\n// -----0\n// -----", DEFAULT_MARKER);
        assert_eq!(split.pieces.len(), 1);
        assert_eq!(split.near_misses, [2, 3, 4].map(|line| Position { line, column: 7 }));
    }
}
