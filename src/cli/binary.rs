//! SPIR-V input, which is a binary or its assembly, and errors that point into either.

use std::borrow::Cow;

use super::format::Format;
use crate::dialect::spirv::Version;
use crate::dialect::spirv::binary::{DeserializeOptions, Fault, deserialize_words, words_of};
use crate::spirv_tools::{AssembleOptions, SourceMap, assemble};
use crate::text::ParseOptions;
use crate::{Context, Diagnostic, Error, Module, Place, Result, Severity};

/// The words of an input.
pub(super) struct Binary<'a> {
    pub words: Cow<'a, [u32]>,
    /// The text that they were assembled from, if they were.
    assembly: Option<&'a [u8]>,
    options: AssembleOptions,
}

impl<'a> Binary<'a> {
    /// Takes the words of a binary, or assembles text.
    pub fn read(bytes: &'a [u8], options: &ParseOptions) -> Result<Self> {
        Self::read_for(bytes, options, None)
    }

    /// The same, where text that states no version has `version`.
    pub fn read_for(
        bytes: &'a [u8],
        options: &ParseOptions,
        version: Option<Version>,
    ) -> Result<Self> {
        let mut options = AssembleOptions {
            name: options.name.clone(),
            first_line: options.first_line,
            ..AssembleOptions::default()
        };
        options.default_version = version.unwrap_or(options.default_version);
        if Format::of_file(bytes, &options.name) == Format::Assembly {
            let words = assemble(bytes, &options)?.into();
            return Ok(Self { words, assembly: Some(bytes), options });
        }
        let words = words_of(bytes).map_err(|fault| at_word(&options.name, &fault))?;
        Ok(Self { words, assembly: None, options })
    }

    /// The verified module, with regions if it is to `structurize` it.
    pub fn load(&self, cx: &Context, structurize: bool) -> Result<Module> {
        let options = DeserializeOptions { name: self.options.name.clone(), structurize };
        deserialize_words(cx, &self.words, &options).map_err(|fault| self.error(&fault))
    }

    /// Whether a diagnostic about the words quotes a line of text.
    pub fn has_text(&self) -> bool {
        self.assembly.is_some()
    }

    /// What locations call the input.
    pub fn name(&self) -> &str {
        &self.options.name
    }

    /// The error for one fault.
    pub fn error(&self, fault: &Fault) -> Error {
        self.locator()(fault).into()
    }

    /// What makes a diagnostic of each fault.
    pub fn locator(&self) -> impl Fn(&Fault) -> Diagnostic {
        let map = self.assembly.and_then(|text| SourceMap::new(text, &self.options).ok());
        move |fault| match &map {
            // The reader words its messages as MLIR does.
            Some(map) => {
                map.locate(&Fault::new(fault.word_offset, fault.message.replace("<id> ", "%")))
            }
            None => at_word(&self.options.name, fault),
        }
    }
}

/// Where a message about the binary `name` points. It has no lines.
pub(super) fn whole_file(name: &str) -> Place {
    Place::File { file: name.into(), line: 0, column: 0 }
}

fn at_word(name: &str, fault: &Fault) -> Diagnostic {
    Diagnostic::at(Severity::Error, whole_file(name), fault.to_string())
}
