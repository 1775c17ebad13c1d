//! The table of attributes or of types: where each entry is, and what it has been decoded to.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use super::cursor::Cursor;
use crate::builtin;
use crate::context::Id;
use crate::diagnostic::Result;

/// The entries in a block.
const BLOCK: usize = 1024;

const HEIGHT_BITS: u32 = 14;
/// The largest extent that a [`Decoded`] can hold. It also stands for any larger one.
const LONG: usize = (1 << (32 - HEIGHT_BITS)) - 1;

/// The attributes of a file, or its types.
pub struct Entries {
    /// The offset at which each entry ends, above a bit that is set unless it is text. The first
    /// is where they start.
    ends: Vec<u64>,
    /// The bits of each [`Decoded`], or 0. Most blocks of positions in a file are never made.
    blocks: Vec<OnceLock<Box<[AtomicU64]>>>,
    /// The extents that are [`LONG`]. Zeroed memory costs nothing while it stays untouched.
    long_extents: Vec<AtomicUsize>,
}

/// How large an entry is with all that it refers to.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// How deeply it nests.
    pub height: u32,
    /// Its bytes when all is spelled out. They can double with each entry, and printing the last
    /// would never end.
    pub extent: usize,
}

/// An entry's extent, height and id, from the highest bits to the lowest.
#[derive(Clone, Copy)]
pub struct Decoded(u64);

impl Decoded {
    pub fn id(self) -> Id {
        Id::from_bits(self.0 as u32).expect("a decoded entry has an id")
    }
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
            let long_extents = vec![0; count].into_iter().map(AtomicUsize::new).collect();
            Ok(Self { ends, blocks, long_extents })
        };
        let tables = [table(attrs)?, table(types)?];
        sizes.finish("the sizes of the entries").map(|()| tables)
    }

    pub fn len(&self) -> usize {
        self.long_extents.len()
    }

    /// An entry's bytes, and whether they are an encoding and not text.
    pub fn bytes<'a>(&self, file: &'a [u8], index: usize) -> (Cursor<'a>, bool) {
        let (start, end) = (self.ends[index], self.ends[index + 1]);
        (Cursor::new(file, (start >> 1) as usize, (end >> 1) as usize), end & 1 != 0)
    }

    pub fn decoded(&self, index: usize) -> Option<Decoded> {
        let bits = self.blocks[index / BLOCK].get()?[index % BLOCK].load(Ordering::Acquire);
        (bits != 0).then_some(Decoded(bits))
    }

    /// The size of the entry at `index`, which is `decoded`.
    pub fn size(&self, index: usize, decoded: Decoded) -> Size {
        let extent = match (decoded.0 >> (32 + HEIGHT_BITS)) as usize {
            LONG => self.long_extents[index].load(Ordering::Relaxed),
            extent => extent,
        };
        Size { height: (decoded.0 >> 32) as u32 % (1 << HEIGHT_BITS), extent }
    }

    /// Notes what an entry is. Threads may decode one at the same time, and all
    /// get the first result.
    pub fn set(&self, index: usize, id: Id, Size { height, extent }: Size) -> Decoded {
        const { assert!(super::entries::MAX_DEPTH < 1 << HEIGHT_BITS) };
        if extent >= LONG {
            self.long_extents[index].store(extent, Ordering::Relaxed);
        }
        let size = (extent.min(LONG) as u64) << HEIGHT_BITS | u64::from(height);
        let bits = size << 32 | u64::from(id.bits());
        let block = || (0..BLOCK.min(self.len())).map(|_| AtomicU64::new(0)).collect();
        let slot = &self.blocks[index / BLOCK].get_or_init(block)[index % BLOCK];
        let first = slot.compare_exchange(0, bits, Ordering::AcqRel, Ordering::Acquire);
        Decoded(first.err().unwrap_or(bits))
    }
}
