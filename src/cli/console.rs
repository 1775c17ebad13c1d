//! A tool's standard streams: those of the process, or buffers for a run inside a test.

use std::fmt;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What a tool did when it ran inside the caller's process.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Captured {
    /// Whether it would have exited with status 0 rather than 1.
    pub success: bool,
    /// What it wrote to standard output.
    pub stdout: Vec<u8>,
    /// What it wrote to standard error.
    pub stderr: Vec<u8>,
}

/// The three standard streams.
pub(super) struct Console<'a> {
    /// What stands in for standard input, if the streams are not those of the process.
    stdin: Option<&'a [u8]>,
    pub stdout: Stream,
    pub stderr: Stream,
}

/// An output stream. Clones write to the same place.
#[derive(Clone)]
pub(super) enum Stream {
    Stdout,
    Stderr,
    Buffer(Buffer),
}

/// Bytes that several threads append to.
#[derive(Clone, Default)]
pub(super) struct Buffer(Arc<Mutex<Vec<u8>>>);

impl Console<'_> {
    /// The streams of the process.
    pub const PROCESS: Self = Self { stdin: None, stdout: Stream::Stdout, stderr: Stream::Stderr };

    /// Runs `tool` on a console of buffers.
    pub fn capture(stdin: &[u8], tool: impl FnOnce(&Console) -> bool) -> Captured {
        let (stdout, stderr) = (Buffer::default(), Buffer::default());
        let success = tool(&Console {
            stdin: Some(stdin),
            stdout: Stream::Buffer(stdout.clone()),
            stderr: Stream::Buffer(stderr.clone()),
        });
        Captured { success, stdout: stdout.take(), stderr: stderr.take() }
    }

    /// Whether the process ends when the tool does.
    pub fn is_process(&self) -> bool {
        self.stdin.is_none()
    }

    /// Standard input.
    pub fn stdin(&self) -> Box<dyn Read + '_> {
        match self.stdin {
            Some(given) => Box::new(given),
            None => Box::new(io::stdin()),
        }
    }
}

impl Stream {
    /// Whether a person is likely to be watching.
    pub fn is_terminal(&self) -> bool {
        match self {
            Self::Stdout => io::stdout().is_terminal(),
            Self::Stderr => io::stderr().is_terminal(),
            Self::Buffer(_) => false,
        }
    }

    /// Writes a message for people. If that fails, there is nowhere left to say so.
    pub fn say(&self, message: impl AsRef<[u8]>) {
        _ = self.clone().write_all(message.as_ref());
    }

    /// Says `message` on a line of its own.
    pub fn say_line(&self, message: impl fmt::Display) {
        self.say(format!("{message}\n"));
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::Stderr => io::stderr().write(bytes),
            Self::Buffer(buffer) => buffer.lock().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().flush(),
            Self::Stderr | Self::Buffer(_) => Ok(()),
        }
    }
}

impl Buffer {
    /// What has been written, which leaves the buffer empty.
    pub fn take(&self) -> Vec<u8> {
        std::mem::take(&mut *self.lock())
    }

    fn lock(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
