//! Writing resources: the groups of other tools, and then the blobs that attributes refer to.

use super::buffer::Buffer;
use super::numbering::Table;
use super::sections::{BUILTIN, Tables};
use crate::attributes::{Attr, Blob, ResourceValue, Resources};
use crate::bytecode::format::{ResourceCode, Section};

/// The strings that the external resources need.
pub fn external_strings(resources: &Resources) -> impl Iterator<Item = &[u8]> {
    resources.external.iter().flat_map(|group| {
        let strings = group.entries.iter().flat_map(|(key, value)| match value {
            ResourceValue::String(text) => [Some(key), Some(text)],
            _ => [Some(key), None],
        });
        [&group.name].into_iter().chain(strings.flatten()).map(Vec::as_slice)
    })
}

/// The two sections of resources.
#[derive(Default)]
struct Sections<'a> {
    sizes: Buffer<'a>,
    data: Buffer<'a>,
    /// The largest alignment of a blob.
    alignment: u32,
}

impl<'a> Sections<'a> {
    /// Adds the resource whose key is the string at `key`, and whose data `write` adds.
    fn add(&mut self, key: usize, code: ResourceCode, write: impl FnOnce(&mut Self)) {
        let start = self.data.len();
        write(self);
        self.sizes.count(key);
        self.sizes.count(self.data.len() - start);
        self.sizes.byte(code as u8);
    }

    /// Adds a blob, or only its key.
    fn blob(&mut self, key: usize, blob: Option<&'a Blob>) {
        self.add(key, ResourceCode::Blob, |this| {
            let Some(blob) = blob else { return };
            let alignment = blob.alignment.max(1);
            this.alignment = this.alignment.max(alignment);
            this.data.number(alignment.into());
            this.data.count(blob.data.len());
            this.data.align(alignment);
            this.data.part(blob.data[..].into());
        });
    }
}

impl Tables<'_> {
    /// Adds the sections of resources to `file`.
    pub fn resources<'a>(&self, file: &mut Buffer<'a>, resources: &'a Resources) {
        let string = |text| self.numbering.index(Table::Strings, Attr::string(self.cx, text).0);
        let mut out = Sections::default();
        out.sizes.count(resources.external.len());
        for group in &resources.external {
            out.sizes.count(string(&group.name));
            out.sizes.count(group.entries.len());
            for (key, value) in &group.entries {
                match value {
                    ResourceValue::Blob(blob) => out.blob(string(key), Some(blob)),
                    ResourceValue::Bool(value) => {
                        out.add(string(key), ResourceCode::Bool, |it| it.data.byte((*value).into()))
                    }
                    ResourceValue::String(text) => {
                        out.add(string(key), ResourceCode::String, |it| it.data.count(string(text)))
                    }
                }
            }
        }
        if let keys @ [_, ..] = self.numbering.list(Table::Resources) {
            out.sizes.count(BUILTIN);
            out.sizes.count(keys.len());
            for &key in keys {
                let blob = resources.blobs.get(self.bytes(key));
                out.blob(self.numbering.index(Table::Strings, key), blob);
            }
        }
        file.section(Section::ResourceSizes, out.sizes);
        file.aligned_section(Section::Resources, out.alignment, out.data);
    }
}
