//! Reading the ops of older [`Release`]s.

use super::{Fields, OpParser, Position, TOP_LEVEL_DIALECT};
use crate::diagnostic::{Error, Result};
use crate::ops::OpDef;
use crate::text::Release;

impl OpParser<'_> {
    /// The op that a bare name stood for.
    #[cold]
    pub(super) fn older_def(&mut self, name: &[u8]) -> Option<&'static OpDef> {
        let (cx, prefix) = (self.cx, [TOP_LEVEL_DIALECT, "."].concat());
        let prefix = if name.contains(&b'.') { b"" } else { prefix.as_bytes() };
        self.by_older_name(&[prefix, name].concat(), |now| cx.op_def(now))
    }

    /// Reads an op again from `start`, in each of its older syntaxes, after its format has failed
    /// with `error`. If all fail, the error is that of the one that got furthest.
    #[cold]
    pub(super) fn older_syntax(
        &mut self,
        fields: &mut Fields,
        start: Position,
        error: Error,
    ) -> Result {
        let (def, location) = (fields.state.def, fields.state.location);
        let mut furthest = (self.position(), error, None);
        for release in Release::all(self.cx) {
            for format in release.ops.iter().filter_map(|syntax| syntax.format(def)) {
                self.seek(start);
                fields.state.reset(def, location);
                match self.formatted(&format, fields) {
                    Ok(()) => {
                        self.note_release(release);
                        return Ok(());
                    }
                    Err(error) if self.position() > furthest.0 => {
                        furthest = (self.position(), error, Some(release))
                    }
                    Err(_) => {}
                }
            }
        }
        if let Some(release) = furthest.2 {
            self.note_release(release);
        }
        Err(furthest.1)
    }
}
