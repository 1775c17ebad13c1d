//! Reading resources: the groups of other tools, and then those of dialects.

use super::cursor::Cursor;
use crate::attributes::{Blob, ResourceGroup, ResourceValue, Resources};
use crate::builtin;
use crate::bytecode::format::ResourceCode;
use crate::diagnostic::Result;

/// The resources, and the key of each that a dialect has if attributes can refer to it.
pub fn read<'a>(
    mut sizes: Cursor<'a>,
    mut data: Cursor<'a>,
    strings: &[&'a [u8]],
    dialects: &[&[u8]],
) -> Result<(Resources, Vec<Option<&'a [u8]>>)> {
    let (mut resources, mut keys) = (Resources::default(), Vec::new());
    let mut entry = |sizes: &mut Cursor<'a>| {
        let (key, contents) = (*sizes.one_of(strings, "string")?, data.take(sizes.number()?)?);
        let (start, code) = (*sizes, ResourceCode::of(sizes.byte()?.into()));
        code.map(|code| (key, code, contents))
            .ok_or_else(|| start.error("unknown kind of resource"))
    };
    for _ in 0..sizes.count()? {
        let (name, mut entries) = (sizes.one_of(strings, "string")?.to_vec(), Vec::new());
        for _ in 0..sizes.count()? {
            let (key, code, contents) = entry(&mut sizes)?;
            entries.push((key.to_vec(), value(code, contents, strings)?));
        }
        resources.external.push(ResourceGroup { name, entries });
    }
    while !sizes.is_empty() {
        let is_builtin = *sizes.one_of(dialects, "dialect")? == builtin::DIALECT.name.as_bytes();
        for _ in 0..sizes.count()? {
            let (key, code, contents) = entry(&mut sizes)?;
            keys.push(is_builtin.then_some(key));
            // A key can be declared without data.
            if is_builtin && !contents.is_empty() {
                let ResourceValue::Blob(blob) = value(code, contents, strings)? else {
                    return Err(contents.error("expected a blob"));
                };
                resources.blobs.insert(key.to_vec(), blob);
            }
        }
    }
    Ok((resources, keys))
}

fn value(code: ResourceCode, mut input: Cursor<'_>, strings: &[&[u8]]) -> Result<ResourceValue> {
    let value = match code {
        ResourceCode::Bool => ResourceValue::Bool(input.byte()? != 0),
        ResourceCode::String => ResourceValue::String(input.one_of(strings, "string")?.to_vec()),
        ResourceCode::Blob => {
            let (alignment, length) = (input.narrow()?, input.number()?);
            input.align(if length == 0 { alignment.max(1) } else { alignment })?;
            let alignment = if length == 0 { 0 } else { alignment };
            ResourceValue::Blob(Blob { alignment, data: input.take(length)?.rest().into() })
        }
    };
    input.finish("a resource").map(|()| value)
}
