//! Finding a file's sections, and indexing its tables.

use super::cursor::Cursor;
use super::resources;
use super::table::Entries;
use crate::attributes::{Attr, Resources};
use crate::bytecode::format::{MAGIC, Section, since};
use crate::bytecode::properties::{self, Field};
use crate::bytecode::{VERSION, is_bytecode};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::ops::{OpDef, OpKind, Unregistered};

/// A file's tables, which all threads share.
pub struct File<'a> {
    pub cx: &'a Context,
    pub bytes: &'a [u8],
    pub version: u32,
    pub strings: Vec<&'a [u8]>,
    pub kinds: Vec<Kind>,
    pub attrs: Entries,
    pub types: Entries,
    /// The offset of each op's properties, which start with their length.
    pub properties: Vec<usize>,
    /// The key of each resource of a dialect, if that is the builtin one.
    pub resource_keys: Vec<Option<&'a [u8]>>,
    pub ops: Cursor<'a>,
}

/// What follows from an op's name.
pub struct Kind {
    pub def: &'static OpDef,
    /// The name, if the op is not registered.
    pub name: Option<Attr>,
    /// Whether the writer knew the op. If not, its properties are one attribute.
    pub was_registered: bool,
    pub fields: Vec<Field>,
}

impl<'a> File<'a> {
    /// Reads all that is not an op, an attribute or a type.
    pub fn open(cx: &'a Context, bytes: &'a [u8]) -> Result<(Self, Resources)> {
        let mut input = Cursor::new(bytes, 0, bytes.len());
        let version = header(&mut input)?;
        let sections = sections(&mut input)?;
        let optional = |section: Section| sections[section as usize];
        let required = |section: Section| {
            let missing = || input.error(format_args!("the file has no section of {section:?}"));
            optional(section).ok_or_else(missing)
        };

        let strings = strings(required(Section::Strings)?)?;
        let mut names = required(Section::Dialects)?;
        let dialects = dialects(&mut names, &strings, version)?;
        let kinds = kinds(cx, names, &strings, &dialects, version)?;
        let [attrs, types] =
            Entries::index(required(Section::EntrySizes)?, required(Section::Entries)?, &dialects)?;
        let properties = match version >= since::PROPERTIES {
            true => property_offsets(required(Section::Properties)?)?,
            false => Vec::new(),
        };
        let (resources, resource_keys) =
            match (optional(Section::ResourceSizes), optional(Section::Resources)) {
                (None, None) => Default::default(),
                _ => {
                    let sizes = required(Section::ResourceSizes)?;
                    resources::read(sizes, required(Section::Resources)?, &strings, &dialects)?
                }
            };
        let ops = required(Section::Ops)?;
        let file = Self {
            cx,
            bytes,
            version,
            strings,
            kinds,
            attrs,
            types,
            properties,
            resource_keys,
            ops,
        };
        Ok((file, resources))
    }
}

/// Reads what comes before the sections, and returns the version.
fn header(input: &mut Cursor<'_>) -> Result<u32> {
    if !is_bytecode(input.rest()) {
        return Err(input.error("this is not MLIR bytecode"));
    }
    input.take(MAGIC.len() as u64)?;
    let (start, version) = (*input, input.narrow()?);
    let producer = String::from_utf8_lossy(input.terminated()?);
    if version > VERSION {
        return Err(start.error(format_args!(
            "bytecode version {version}, written by '{producer}', is newer than version {VERSION}"
        )));
    }
    Ok(version)
}

fn sections<'a>(input: &mut Cursor<'a>) -> Result<[Option<Cursor<'a>>; Section::ALL.len()]> {
    let mut sections = [None; Section::ALL.len()];
    while !input.is_empty() {
        let (start, (section, contents)) = (*input, input.section()?);
        if sections[section as usize].replace(contents).is_some() {
            return Err(start.error(format_args!("a second section of {section:?}")));
        }
    }
    Ok(sections)
}

/// The lengths come last to first, and each counts a final zero.
fn strings(mut input: Cursor<'_>) -> Result<Vec<&[u8]>> {
    let count = input.count()?;
    let lengths = (0..count).map(|_| input.number()).collect::<Result<Vec<_>>>()?;
    let mut strings = Vec::with_capacity(count);
    for length in lengths.into_iter().rev() {
        let string = input.take(length)?;
        strings.push(string.rest().split_last().ok_or_else(|| string.error("text has no end"))?.1);
    }
    input.finish("the strings").map(|()| strings)
}

fn dialects<'a>(
    input: &mut Cursor<'a>,
    strings: &[&'a [u8]],
    version: u32,
) -> Result<Vec<&'a [u8]>> {
    let count = input.count()?;
    let dialect = |_| {
        let (name, has_version) = match version >= since::DIALECT_VERSIONS {
            true => input.flagged()?,
            false => (input.number()?, false),
        };
        let name = strings[input.below(name, strings.len(), "string")?];
        if has_version {
            input.section_of(Section::DialectVersion)?;
        }
        Ok(name)
    };
    (0..count).map(dialect).collect()
}

/// Reads the op names, which come in groups by dialect.
fn kinds(
    cx: &Context,
    mut input: Cursor<'_>,
    strings: &[&[u8]],
    dialects: &[&[u8]],
    version: u32,
) -> Result<Vec<Kind>> {
    if version >= since::OP_NAME_COUNT {
        input.number()?;
    }
    let mut kinds = Vec::new();
    while !input.is_empty() {
        let dialect = *input.one_of(dialects, "dialect")?;
        for _ in 0..input.count()? {
            let start = input;
            let (name, was_registered) = match version >= since::PROPERTIES {
                true => input.flagged()?,
                false => (input.number()?, false),
            };
            let name = match strings[input.below(name, strings.len(), "string")?] {
                [] => dialect.to_vec(),
                name => [dialect, b".", name].concat(),
            };
            let kind = Kind::named(cx, &name, was_registered, version);
            kinds.push(kind.map_err(|message| start.error(message))?);
        }
    }
    Ok(kinds)
}

impl Kind {
    fn named(
        cx: &Context,
        name: &[u8],
        was_registered: bool,
        version: u32,
    ) -> Result<Self, String> {
        if let Some(def) = str::from_utf8(name).ok().and_then(|name| cx.op_def(name)) {
            let fields = properties::fields(cx, def, version);
            return Ok(Self { def, name: None, was_registered, fields });
        }
        if name.is_empty() || name.contains(&0) {
            return Err("an op's name is empty, or has a null character".into());
        }
        if !cx.options.allow_unregistered_dialects && cx.dialect_of(name).is_none() {
            return Err(format!(
                "op '{}' is of an unregistered dialect. If this is intended, please use \
                 -allow-unregistered-dialect with the MLIR tool used",
                String::from_utf8_lossy(name)
            ));
        }
        let name = Some(Attr::string(cx, name));
        Ok(Self { def: Unregistered::def(), name, was_registered, fields: Vec::new() })
    }
}

fn property_offsets(mut input: Cursor<'_>) -> Result<Vec<usize>> {
    let count = if input.is_empty() { 0 } else { input.count()? };
    let mut offsets = Vec::with_capacity(count);
    for _ in 0..count {
        offsets.push(input.offset());
        input.sized()?;
    }
    input.finish("the properties").map(|()| offsets)
}
