//! Turning a piece of the input into a module.

use std::path::Path;

use super::format::Format;
use super::input::Contents;
use super::job::cannot;
use crate::text::ParseOptions;
use crate::{Context, Error, Module, Result};

/// The allocator keeps less than this for the next phase. More it gives back to the system, which
/// takes long enough to be left to another thread.
const SLOW_TO_FREE_BYTES: usize = 32 << 20;

/// A part of the input that stands alone. Without `--split-input-file`, it is all of it.
pub(super) struct Piece {
    pub cx: Context,
    pub contents: Contents,
    pub options: ParseOptions,
}

impl Piece {
    /// What locations call the input.
    pub fn name(&self) -> &str {
        &self.options.name
    }

    /// Gives the piece's context, bytes and options to `reader`.
    pub fn read<R>(
        &mut self,
        reader: impl FnOnce(&Context, &[u8], &ParseOptions) -> R,
    ) -> Result<R> {
        let Self { cx, contents, options } = self;
        let failed =
            |why| Error::unlocated(cannot("read input file", Path::new(&options.name), why));
        Ok(reader(cx, contents.bytes(cx).map_err(failed)?, options))
    }

    /// The format that the piece has.
    pub fn format(&mut self) -> Result<Format> {
        self.read(|_, bytes, options| Format::of_file(bytes, &options.name))
    }

    /// Reads and verifies the piece in whichever format it has, and lets go of its bytes.
    pub fn load(mut self) -> Result<Module> {
        let module = self.read(|cx, bytes, options| {
            Format::of_file(bytes, &options.name).read(cx, bytes, options)
        });
        if self.cx.is_parallel() && self.contents.size() > SLOW_TO_FREE_BYTES {
            rayon_core::spawn(|| drop(self.contents));
        }
        module?
    }
}
