//! File metadata, `{-# ... #-}`, and the attribute that refers to it.

use std::borrow::Cow;
use std::sync::Arc;

use super::hints::mlir_dialects;
use super::{Parser, Position};
use crate::attributes::{Attr, AttrKind, Blob, ResourceValue, Resources};
use crate::builtin;
use crate::diagnostic::Result;
use crate::text::hex;
use crate::types::Type;

/// The dialects of MLIR's that have a section of resources.
const DIALECTS_WITH_BLOBS: [&str; 2] = ["builtin", "test"];

const NO_KEY: &str = "expected identifier key for 'resource' entry";

impl<'a> Parser<'a> {
    /// Reads `dense_resource<key> : type`.
    pub(super) fn dense_resource(&mut self, ty: Option<Type>) -> Result<Attr> {
        let start = self.position();
        self.open_attr("dense_resource")?;
        let key = self.resource_key(NO_KEY)?;
        self.expect(">")?;
        let (at, ty) = match ty {
            Some(ty) => (start, ty),
            None => (self.position(), self.colon_type()?),
        };
        if ty.as_shaped(self.cx).is_none() {
            return Err(self.error_at(at, "`dense_resource` expected a shaped type"));
        }
        Ok(Attr::new(self.cx, AttrKind::DenseResource { ty, key: &key }))
    }

    /// Reads `{-# ... #-}`, which is next, into `resources`.
    pub(crate) fn file_metadata(&mut self, resources: &mut Resources) -> Result {
        self.expect("{-#")?;
        self.list_until("#-}", |parser| {
            match parser.section_name("expected identifier key in file metadata dictionary")? {
                (_, b"dialect_resources") => {
                    parser.resource_groups(|parser, at, name| parser.blobs(at, name, resources))
                }
                (_, b"external_resources") => {
                    parser.resource_groups(|parser, _, name| parser.external(name, resources))
                }
                (at, key) => {
                    let key = String::from_utf8_lossy(key);
                    let message = format_args!("unknown key '{key}' in file metadata dictionary");
                    Err(parser.error_at(at, message))
                }
            }
        })
    }

    /// Reads `name:`.
    fn section_name(&mut self, missing: &str) -> Result<(Position, &'a [u8])> {
        let at = self.position();
        let name = self.optional_keyword().ok_or_else(|| self.error(missing))?;
        self.expect(":")?;
        Ok((at, name))
    }

    fn resource_key(&mut self, missing: &str) -> Result<Cow<'a, [u8]>> {
        self.optional_keyword_or_string()?.ok_or_else(|| self.error(missing))
    }

    /// Reads `{name: {...}, ...}`. `entries` reads from after each inner `{`.
    fn resource_groups(
        &mut self,
        mut entries: impl FnMut(&mut Self, Position, &[u8]) -> Result,
    ) -> Result {
        self.expect("{")?;
        self.list_until("}", |parser| {
            let (at, name) = parser.section_name(NO_KEY)?;
            parser.expect("{")?;
            entries(parser, at, name)
        })
    }

    fn blobs(&mut self, at: Position, dialect: &[u8], resources: &mut Resources) -> Result {
        let name = String::from_utf8_lossy(dialect);
        if self.cx.dialect(dialect).is_none() && !mlir_dialects().any(|known| known == name) {
            return Err(self.error_at(at, format_args!("dialect '{name}' is unknown")));
        }
        if !DIALECTS_WITH_BLOBS.contains(&&*name) {
            let message = format_args!("unexpected 'resource' section for dialect '{name}'");
            return Err(self.error(message));
        }
        self.list_until("}", |parser| {
            let key = parser.resource_key(NO_KEY)?;
            parser.expect(":")?;
            let blob = parser.blob(&key)?;
            // Only builtin attributes can refer to a blob, and one that none refers to is not kept.
            if name == builtin::DIALECT.name {
                resources.blobs.insert(key.to_vec(), blob);
            }
            Ok(())
        })
    }

    fn external(&mut self, group: &[u8], resources: &mut Resources) -> Result {
        let entries = &mut resources.external_group(group).entries;
        self.list_until("}", |parser| {
            let key =
                parser.resource_key("expected identifier key for 'external_resources' entry")?;
            parser.expect(":")?;
            let value = if parser.at("\"0x") {
                ResourceValue::Blob(parser.blob(&key)?)
            } else if let Some(value) = parser.optional_bool() {
                ResourceValue::Bool(value)
            } else if let Some(text) = parser.optional_string()? {
                ResourceValue::String(text.into_owned())
            } else {
                let key = String::from_utf8_lossy(&key);
                return Err(parser.error(format_args!("expected string value for key '{key}'")));
            };
            entries.push((key.into_owned(), value));
            Ok(())
        })
    }

    fn blob(&mut self, key: &[u8]) -> Result<Blob> {
        const NO_ALIGNMENT: &str = " to encode alignment in first 4 bytes";
        let (at, bytes) = (self.position(), self.optional_string()?);
        let fail = |detail: &str| {
            let key = String::from_utf8_lossy(key);
            self.error_at(at, format_args!("expected hex string blob for key '{key}'{detail}"))
        };
        let text = bytes.as_deref().ok_or_else(|| fail(""))?;
        let (head, digits) = text.split_at(text.len().min("0x00000000".len()));
        let head = hex::decode(head).ok_or_else(|| fail(""))?;
        let data: Arc<[u8]> = hex::decode_digits(digits).ok_or_else(|| fail(""))?;
        let alignment = head.try_into().map_err(|_| fail(NO_ALIGNMENT))?;
        let alignment = u32::from_le_bytes(alignment);
        if !alignment.is_power_of_two() && (alignment != 0 || !data.is_empty()) {
            return Err(fail(&format!(
                "{NO_ALIGNMENT}, but got non-power-of-2 value: {alignment}"
            )));
        }
        Ok(Blob { alignment: if data.is_empty() { 0 } else { alignment }, data })
    }
}
