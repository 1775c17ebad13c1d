//! The table of attributes or of types: where each entry is, and what it has been decoded to.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use super::cursor::Cursor;
use crate::builtin;
use crate::context::Id;
use crate::diagnostic::Result;

/// The entries in a block.
const BLOCK: usize = 1024;

/// The attributes of a file, or its types.
pub struct Entries {
    /// The offset at which each entry ends, above a bit that is set unless it is text. The first
    /// is where they start.
    ends: Vec<u64>,
    /// The bits of each decoded entry's id, or 0. Most blocks of positions in a file are never made.
    blocks: Vec<OnceLock<Box<[AtomicU32]>>>,
}

impl Entries {
    /// Finds the attributes and the types in `data`. Their `sizes` come in groups by dialect.
    pub fn index(
        mut sizes: Cursor<'_>,
        mut data: Cursor<'_>,
        dialects: &[&[u8]],
    ) -> Result<[Self; 2]> {
        let (attrs, types) = (sizes.count()?, sizes.count()?);
        let mut table = |count: usize| {
            let mut ends = Vec::with_capacity(count + 1);
            ends.push((data.offset() as u64) << 1);
            while ends.len() <= count {
                let (dialect, group) = (*sizes.one_of(dialects, "dialect")?, sizes.count()?);
                if ends.len() + group > count + 1 {
                    return Err(sizes.error("there are more entries than were announced"));
                }
                let is_builtin = dialect == builtin::DIALECT.name.as_bytes();
                for _ in 0..group {
                    let (size, is_encoded) = sizes.flagged()?;
                    if is_encoded && !is_builtin {
                        let dialect = String::from_utf8_lossy(dialect);
                        return Err(data.error(format_args!(
                            "dialect '{dialect}' has an encoding of its own, which is not supported"
                        )));
                    }
                    data.take(size)?;
                    ends.push((data.offset() as u64) << 1 | u64::from(is_encoded));
                }
            }
            let blocks = (0..count.div_ceil(BLOCK)).map(|_| OnceLock::new()).collect();
            Ok(Self { ends, blocks })
        };
        let tables = [table(attrs)?, table(types)?];
        sizes.finish("the sizes of the entries").map(|()| tables)
    }

    pub fn len(&self) -> usize {
        self.ends.len() - 1
    }

    /// An entry's bytes, and whether they are an encoding and not text.
    pub fn bytes<'a>(&self, file: &'a [u8], index: usize) -> (Cursor<'a>, bool) {
        let (start, end) = (self.ends[index], self.ends[index + 1]);
        (Cursor::new(file, (start >> 1) as usize, (end >> 1) as usize), end & 1 != 0)
    }

    #[inline(always)]
    pub fn decoded(&self, index: usize) -> Option<Id> {
        Id::from_bits(self.blocks[index / BLOCK].get()?[index % BLOCK].load(Ordering::Acquire))
    }

    /// Notes what an entry is. Threads may decode one at the same time, and all get the first result.
    pub fn set(&self, index: usize, id: Id) -> Id {
        let block = || (0..BLOCK.min(self.len())).map(|_| AtomicU32::new(0)).collect();
        let slot = &self.blocks[index / BLOCK].get_or_init(block)[index % BLOCK];
        let first = slot.compare_exchange(0, id.bits(), Ordering::AcqRel, Ordering::Acquire);
        first.err().and_then(Id::from_bits).unwrap_or(id)
    }
}
