//! File metadata: `{-# ... #-}`.

use std::io;
use std::sync::Arc;

use hashbrown::HashSet;

use super::Printer;
use crate::attributes::{Attr, AttrKind, Blob, ResourceValue, Resources};
use crate::builtin;
use crate::text::hex;

/// A name, and the entries under it.
type Group<'r> = (&'r [u8], Vec<(&'r [u8], ResourceValue)>);

/// Blobs whose digits are yet to be written, each with the place for them in the text.
type Pending = Vec<(usize, Arc<[u8]>)>;

/// How much of a blob is spelled out at a time.
const PIECE_BYTES: usize = 32 << 10;

impl Printer<'_> {
    /// The `dense_resource` attributes written since the last call, in order.
    pub(crate) fn take_used_resources(&mut self) -> Vec<Attr> {
        std::mem::take(&mut self.used_resources)
    }

    /// Sends `out` the text so far, and then an empty line and the file's metadata, if there is any:
    /// the blobs that the `used` attributes refer to, and all external resources.
    pub(crate) fn finish_file(
        &mut self,
        out: &mut dyn io::Write,
        resources: &Resources,
        used: &[Attr],
    ) -> io::Result<()> {
        let (mut pending, mut digits, mut written) = (Pending::new(), Vec::new(), 0);
        self.file_metadata(resources, used, &mut pending);
        for (place, data) in pending {
            out.write_all(&self.out[written..place])?;
            for piece in data.chunks(PIECE_BYTES) {
                digits.clear();
                hex::encode(piece, &mut digits);
                out.write_all(&digits)?;
            }
            written = place;
        }
        out.write_all(&self.out[written..])
    }

    fn file_metadata(&mut self, resources: &Resources, used: &[Attr], pending: &mut Pending) {
        let (cx, mut seen) = (self.cx, HashSet::new());
        let blobs = used.iter().filter_map(|attr| match *attr.kind(cx) {
            AttrKind::DenseResource { key, .. } if seen.insert(key) => {
                Some((key, ResourceValue::Blob(resources.blobs.get(key)?.clone())))
            }
            _ => None,
        });
        let dialects = vec![(builtin::DIALECT.name.as_bytes(), blobs.collect())];
        let external = resources.external.iter().map(|group| {
            let entries = group.entries.iter().map(|(key, value)| (&key[..], value.clone()));
            (&group.name[..], entries.collect())
        });
        let sections: [(_, Vec<Group<'_>>); 2] =
            [("dialect_resources", dialects), ("external_resources", external.collect())];
        self.block(&[b"\n{-#"], "\n#-}\n", sections, |printer, (section, groups)| {
            let opening: [&[u8]; 3] = [b"  ", section.as_bytes(), b": {"];
            printer.block(&opening, "\n  }", groups, |printer, (group, entries)| {
                printer.block(&[b"    ", group, b": {"], "\n    }", entries, |p, entry| {
                    p.resource(entry, pending)
                })
            })
        });
    }

    /// Writes a line for each of `items` that `print` keeps. If it keeps none, this writes nothing
    /// at all, and returns `false`.
    fn block<T>(
        &mut self,
        opening: &[&[u8]],
        closing: &str,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> bool,
    ) -> bool {
        let (start, mut any) = (self.out.len(), false);
        self.write(opening.concat());
        for item in items {
            let before = self.out.len();
            self.write(if any { ",\n" } else { "\n" });
            if print(self, item) { any = true } else { self.out.truncate(before) }
        }
        if any {
            self.write(closing)
        } else {
            self.out.truncate(start)
        }
        any
    }

    /// Writes an entry, and says whether it is short enough to keep.
    fn resource(&mut self, (key, value): (&[u8], ResourceValue), pending: &mut Pending) -> bool {
        self.write("      ");
        self.keyword_or_string(key);
        self.write(": ");
        let (start, limit) = (self.out.len(), self.options.elide_resources_above);
        let fits = |length: usize| limit.is_none_or(|limit| length as u64 <= limit);
        match value {
            ResourceValue::Bool(value) => self.bool(value),
            ResourceValue::String(text) => self.string(&text),
            ResourceValue::Blob(Blob { alignment, data }) => {
                self.hex_string(&[&alignment.to_le_bytes()]);
                let is_kept = fits(self.out.len() - start + 2 * data.len());
                if is_kept {
                    pending.push((self.out.len() - 1, data));
                }
                return is_kept;
            }
        }
        fits(self.out.len() - start)
    }
}
