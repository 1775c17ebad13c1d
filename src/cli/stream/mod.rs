//! Taking a large text through a job a few functions at a time.
//!
//! Filling fresh memory with a whole module is a third of the time of a simple job. So the text is
//! [cut](cut) into a [frame](frame), in which each function has a placeholder for its body, and
//! [shards](shard) of functions. Each is read, verified, optimized and printed as a small module of
//! its own, and the printed bodies take the place of the placeholders.
//!
//! The engine knows nothing of this. It gives the same bytes as the usual path because divisible
//! passes treat each function alone, and because no op of Tessir's own dialects looks into the body
//! of a function that it is not in. A tool with other dialects therefore never streams.
//!
//! A stream reports nothing. If the input is invalid, a pass has something to say, or the output
//! needs the whole module, it *gives up*, and the job starts again the usual way.

mod cut;
mod frame;
mod shard;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Seek, Write};

use super::piece::Piece;
use crate::text::{Capped, ParseOptions, PrintOptions};
use crate::{Module, PassManager, Pipeline, PipelineStep};
use cut::Cut;
use frame::Frame;

/// Enough text to outweigh what each module costs, and little enough to stay in the cache.
pub(super) const SHARD_BYTES: usize = 256 << 10;

/// What is done to the frame and to each shard.
#[derive(Clone, Copy)]
pub(super) struct Stream<'a> {
    pub passes: &'a PassManager,
    pub options: &'a PrintOptions,
    /// About how much text a shard has.
    pub shard_bytes: usize,
}

/// Why a stream has stopped.
enum Stop {
    GivenUp,
    Output(io::Error),
}

impl Stream<'_> {
    /// Does the job on `piece`, and says whether it did. `out` writes to `draft`, which is empty
    /// again if the stream has given up.
    pub fn run(
        self,
        piece: &Piece,
        out: &mut (dyn Write + Send),
        mut draft: &File,
    ) -> io::Result<bool> {
        match self.try_run(piece, &mut Capped::new(&mut *out)) {
            Ok(()) => Ok(true),
            Err(Stop::Output(error)) => Err(error),
            Err(Stop::GivenUp) => {
                out.flush()?;
                // Some file systems write a file that was ever truncated to disk when it is closed.
                if draft.metadata()?.len() > 0 {
                    draft.set_len(0)?;
                    draft.rewind()?;
                }
                Ok(false)
            }
        }
    }

    fn try_run(self, piece: &Piece, out: &mut (dyn Write + Send)) -> Result<(), Stop> {
        if !self.treats_functions_alone() {
            return Err(Stop::GivenUp);
        }
        // What a failed attempt leaves in its context, such as a struct's body, must not be seen.
        let cx = piece.cx.fresh();
        let cut = Cut::of(&cx, &piece.contents, self.shard_bytes).ok_or(Stop::GivenUp)?;
        let frame = Frame::new(self, &cx, &cut, &piece.options).ok_or(Stop::GivenUp)?;

        let mut one_thread = cx.clone();
        one_thread.options.threading = false;
        let mut write = |text: &[u8]| out.write_all(text).map_err(Stop::Output);
        write(frame.before_bodies())?;
        cx.par_map_in_order(
            cut.shards(),
            || cut::buffer(self.shard_bytes),
            |buffer, shard| {
                let text = shard.read(&piece.contents, buffer);
                let printed =
                    text.and_then(|text| shard::print(self, &one_thread, &frame, &shard, text));
                printed.ok_or(Stop::GivenUp)
            },
            |printed| {
                printed.bodies().try_for_each(|(function, body)| {
                    write(body)?;
                    write(frame.after_body(function))
                })
            },
        )
    }

    fn treats_functions_alone(self) -> bool {
        fn is_divisible(pipeline: &Pipeline) -> bool {
            pipeline.steps().all(|step| match step {
                PipelineStep::Pass(pass, _) => pass.is_divisible && !pass.reads_siblings,
                PipelineStep::Nested(nested) => is_divisible(nested),
            })
        }
        let PrintOptions {
            generic,
            debug_info,
            skip_regions,
            unique_ssa_ids,
            value_users,
            name_locations_as_prefixes,
            local_scope,
            ..
        } = *self.options;
        let spans_functions =
            generic || unique_ssa_ids || value_users || skip_regions || local_scope;
        is_divisible(self.passes) && !(spans_functions || debug_info || name_locations_as_prefixes)
    }

    /// Runs the passes on a valid module, unless they fail or have something to say.
    fn transform(self, module: &mut Module) -> Option<()> {
        self.passes.run(module).ok()?.is_empty().then_some(())
    }

    fn print(self, module: &Module, capacity: usize) -> Option<Vec<u8>> {
        let mut text = Vec::with_capacity(capacity);
        module.write(&mut text, self.options).ok().map(|()| text)
    }
}

/// The module in `text`, unless it is invalid or has the spellings of an older release.
fn parse(cx: &crate::Context, text: &[u8], options: &ParseOptions) -> Option<Module> {
    Module::parse(cx, text, options).ok().filter(|module| module.release.is_none())
}
