//! Trying a job as a [`Stream`] before doing it the usual way.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::format::{Writer, write_words};
use crate::Stream;
use crate::dialect::spirv::binary::serialize_stream;

/// How a job's output lets it be streamed.
#[derive(Clone, Copy)]
pub(super) struct Streaming<'a> {
    /// The file behind the output, if what is written can be taken back.
    pub draft: Option<&'a File>,
    /// Whether the process exits after the job, so that freeing memory would waste time.
    pub ends_process: bool,
}

impl Streaming<'_> {
    /// Whether `writer` can take a stream. Text is written before it is known to be right.
    pub fn suits(self, writer: &Writer) -> bool {
        match writer {
            Writer::Text(options) => self.draft.is_some() && Stream::can_write(options),
            Writer::Spirv(_) => true,
            _ => false,
        }
    }

    /// Writes `stream` to the empty `out`, or gives up.
    pub fn write(
        self,
        stream: Stream<'_>,
        writer: &Writer,
        out: &mut (dyn Write + Send),
    ) -> Option<io::Result<()>> {
        let written = match (writer, self.draft) {
            (Writer::Spirv(options), _) => write_words(out, &serialize_stream(&stream, options)?),
            (Writer::Text(options), Some(_)) => stream.write(out, options)?,
            _ => return None,
        };
        if self.ends_process {
            std::mem::forget(stream);
        }
        Some(written)
    }

    /// Empties the output again, after a stream has given up.
    pub fn take_back(self, out: &mut (dyn Write + Send)) -> io::Result<()> {
        out.flush()?;
        match self.draft {
            // Some file systems write a file that was ever truncated to disk when it is closed.
            Some(mut file) if file.metadata()?.len() > 0 => file.set_len(0).and(file.rewind()),
            _ => Ok(()),
        }
    }
}
