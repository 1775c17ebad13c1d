//! Data that a file carries after its ops, between `{-#` and `#-}`.

use std::collections::BTreeMap;
use std::sync::Arc;

/// The data that a module carries outside its ops.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Resources {
    /// The data of `dense_resource` attributes, by key. Only those in use are printed.
    pub blobs: BTreeMap<Vec<u8>, Blob>,
    /// Entries that belong to no dialect, such as a reproducer's pipeline, in source order.
    pub external: Vec<ResourceGroup>,
}

/// Binary data. A clone shares it.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Blob {
    /// The alignment in bytes that the data asks for: a power of two, or 0 if there is no data.
    pub alignment: u32,
    /// The bytes.
    pub data: Arc<[u8]>,
}

/// The external resources of one tool.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct ResourceGroup {
    /// The group's name, such as `mlir_reproducer`.
    pub name: Vec<u8>,
    /// Each key and its value, in source order.
    pub entries: Vec<(Vec<u8>, ResourceValue)>,
}

/// The value of an external resource.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum ResourceValue {
    /// `true`
    Bool(bool),
    /// `"text"`
    String(Vec<u8>),
    /// `"0x0400000001020304"`: the alignment in four bytes, then the data.
    Blob(Blob),
}

impl Resources {
    /// The external resource `key` of the group `group`.
    pub fn external(
        &self,
        group: impl AsRef<[u8]>,
        key: impl AsRef<[u8]>,
    ) -> Option<&ResourceValue> {
        let group = self.external.iter().find(|known| known.name == group.as_ref())?;
        group.entries.iter().rfind(|entry| entry.0 == key.as_ref()).map(|entry| &entry.1)
    }

    /// The group of external resources with this name, which is added if it is new.
    pub fn external_group(&mut self, name: impl AsRef<[u8]>) -> &mut ResourceGroup {
        let name = name.as_ref();
        let at = self.external.iter().position(|known| known.name == name).unwrap_or_else(|| {
            self.external.push(ResourceGroup { name: name.to_vec(), entries: Vec::new() });
            self.external.len() - 1
        });
        &mut self.external[at]
    }
}
