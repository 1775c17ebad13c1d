//! The formats that a module is read from and written in.

use std::io::{self, Write};
use std::path::Path;

use super::binary::Binary;
use super::job::Failure;
use crate::bytecode::{WriteOptions, is_bytecode};
use crate::dialect::spirv::binary::words::MAGIC;
use crate::dialect::spirv::binary::{SerializeOptions, serialize};
use crate::passes::lower::Manifest;
use crate::spirv_tools::is_assembly;
use crate::text::{Capped, ParseOptions, PrintOptions};
use crate::{Context, Error, Module, Result};

/// A way to store a module in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    Bytecode,
    Spirv,
    /// Khronos's text for SPIR-V.
    Assembly,
}

/// What a job writes.
#[derive(Clone, Copy)]
pub(super) struct FileType {
    pub extension: &'static str,
    /// Whether a terminal can show it.
    pub is_text: bool,
}

/// An output format, with its options.
pub(super) enum Writer {
    /// Stands for text that no one would read.
    Nothing,
    Text(PrintOptions),
    Bytecode(WriteOptions),
    Spirv(SerializeOptions),
    /// The JSON that `lower-to-spirv` has left in the module.
    Manifest,
}

impl Format {
    const ALL: &[Self] = &[Self::Text, Self::Bytecode, Self::Spirv, Self::Assembly];

    /// The format of a file that has these bytes, whatever its name.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes.first_chunk() {
            Some(magic) if [MAGIC.to_le_bytes(), MAGIC.to_be_bytes()].contains(magic) => {
                Self::Spirv
            }
            _ if is_bytecode(bytes) => Self::Bytecode,
            _ if is_assembly(bytes) => Self::Assembly,
            _ => Self::Text,
        }
    }

    /// The same, but the name decides between the kinds of text if the start does not.
    pub fn of_file(bytes: &[u8], name: &str) -> Self {
        match (Self::of(bytes), Self::named(Path::new(name))) {
            (Self::Text, Some(Self::Assembly)) => Self::Assembly,
            (format, _) => format,
        }
    }

    /// Whether this is a SPIR-V binary, or its assembly.
    pub fn is_spirv(self) -> bool {
        matches!(self, Self::Spirv | Self::Assembly)
    }

    /// The format that a file's name suggests.
    pub fn named(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.iter().copied().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// How the names of such files end.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "mlir",
            Self::Bytecode => "mlirbc",
            Self::Spirv => "spv",
            Self::Assembly => "spvasm",
        }
    }

    /// Reads and verifies a module. Those of `options` that are not about text hold for any format.
    pub fn read(self, cx: &Context, bytes: &[u8], options: &ParseOptions) -> Result<Module> {
        match self {
            Self::Text => Module::parse(cx, bytes, options),
            Self::Bytecode => Module::from_bytecode(cx, bytes, options),
            Self::Spirv | Self::Assembly => read_spirv(cx, bytes, options, true),
        }
    }
}

impl From<Format> for FileType {
    fn from(format: Format) -> Self {
        let is_text = matches!(format, Format::Text | Format::Assembly);
        Self { extension: format.extension(), is_text }
    }
}

impl Writer {
    /// The format that is written.
    pub fn format(&self) -> Format {
        match self {
            Self::Nothing | Self::Text(_) | Self::Manifest => Format::Text,
            Self::Bytecode(_) => Format::Bytecode,
            Self::Spirv(_) => Format::Spirv,
        }
    }

    /// The kind of file that is written.
    pub fn file_type(&self) -> FileType {
        match self {
            Self::Manifest => FileType { extension: "json", is_text: true },
            _ => self.format().into(),
        }
    }

    /// Writes `module`, which must be valid unless it is written as text.
    pub fn write(&self, module: &Module, out: &mut (dyn Write + Send)) -> Result<(), Failure> {
        let failure =
            |error: io::Error| error.downcast().map_or_else(Failure::Output, Failure::Input);
        match self {
            Self::Nothing => {}
            Self::Text(options) => module.write(out, options).map_err(failure)?,
            // The library reads bytecode of any size, but the tools do not.
            Self::Bytecode(options) => {
                module.write_bytecode(&mut Capped::new(out), options).map_err(failure)?
            }
            Self::Spirv(options) => write_words(out, &spirv_words(module, options)?)?,
            Self::Manifest => {
                out.write_all(Manifest::json_in(module, module.root())?.trim_ascii_end())?
            }
        }
        Ok(())
    }
}

/// Reads a binary or its assembly, with regions if it is to `structurize` it.
pub(super) fn read_spirv(
    cx: &Context,
    bytes: &[u8],
    options: &ParseOptions,
    structurize: bool,
) -> Result<Module> {
    let name = &options.name;
    if cx.dialect("spirv").is_none() {
        return Err(Error::unlocated(format!("'{name}' is SPIR-V, whose dialect this tool lacks")));
    }
    let mut module = Binary::read(bytes, options)?.load(cx, structurize)?;
    if options.implicit_module {
        module.wrap();
    }
    Ok(module)
}

/// The binary of the one `spirv.module` in `module`.
pub(super) fn spirv_words(module: &Module, options: &SerializeOptions) -> Result<Vec<u32>> {
    serialize(module, module.root(), options).map_err(|error| error.respelled(module.release))
}

/// Writes a SPIR-V binary, with the low byte of each word first.
pub(super) fn write_words(out: &mut dyn Write, words: &[u32]) -> io::Result<()> {
    if cfg!(target_endian = "little") {
        return out.write_all(bytemuck::cast_slice(words));
    }
    words.iter().try_for_each(|word| out.write_all(&word.to_le_bytes()))
}
