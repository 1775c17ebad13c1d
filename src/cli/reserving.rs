//! Writing a large file to ext4, which takes a block a third faster if its space was reserved.
//!
//! Other file systems gain nothing, and some do not compress what is written to reserved space.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::sync::Arc;

use rustix::fs::{FallocateFlags, fallocate, fstatfs};

use super::output::BLOCK_BYTES;

const EXT4_MAGIC: u64 = 0xEF53;

/// A file that reserves the space for each whole block just before it is written.
pub(super) struct Reserving(pub Arc<File>);

impl Write for Reserving {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_ext4 = || fstatfs(&self.0).is_ok_and(|it| it.f_type as u64 == EXT4_MAGIC);
        if bytes.len() == BLOCK_BYTES && is_ext4() {
            let offset = self.0.stream_position()?;
            // If there is no room, the write says so.
            _ = fallocate(&self.0, FallocateFlags::KEEP_SIZE, offset, BLOCK_BYTES as u64);
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
