//! The linker.
//!
//! The inputs are `merged` under ids that differ. Then `sharing` and `symbols` say which ids give way
//! to others, and the `output` has all that is left.

mod entry_points;
mod merged;
mod output;
mod sharing;
mod symbols;

use tessir_dialect_spirv::binary::words::Header;
use tessir_dialect_spirv::binary::{Environment, Fault, ValidateOptions, validate_words};
use tessir_dialect_spirv::grammar::Kind;
use tessir_dialect_spirv::{AddressingModel, Version};
use tessir_engine::{Context, Diagnostic, Error, Place, Result, Severity};

use crate::operands::Operands;
use merged::{Item, Merged, Section};
use output::Plan;
use sharing::share;

/// A module to link.
#[derive(Clone, Copy, Debug)]
pub struct LinkInput<'a> {
    /// What errors call it.
    pub name: &'a str,
    /// Its binary.
    pub words: &'a [u32],
}

/// How to link. Each switch is the flag of `spirv-link` that has its name, and is off by default.
#[derive(Clone, Copy, Debug)]
pub struct LinkOptions {
    /// Whether the result keeps the exports, and so needs no entry point.
    pub create_library: bool,
    /// Whether an import that no input exports stays an import.
    pub allow_partial_linkage: bool,
    /// Whether the inputs can have different versions. The result has the highest.
    pub use_highest_version: bool,
    /// The rules that the result must pass. By default, those of SPIR-V itself. Vulkan's are left
    /// out for a library or a partial link, since Vulkan has no linkage.
    pub validate: Option<ValidateOptions>,
}

impl Default for LinkOptions {
    fn default() -> Self {
        Self {
            create_library: false,
            allow_partial_linkage: false,
            use_highest_version: false,
            validate: Some(ValidateOptions::default()),
        }
    }
}

/// One module with the entry points, functions and variables of all the `inputs`, in which each
/// import is replaced with the export of its name. An error names all that is missing or clashes.
///
/// ```
/// use tessir_spirv_tools::{LinkInput, assemble, link};
///
/// let text = br#"
///     OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
///     OpDecorate %noise LinkageAttributes "noise" Import
///     %f32 = OpTypeFloat 32  %type = OpTypeFunction %f32
///     %noise = OpFunction %f32 None %type  OpFunctionEnd"#;
/// let words = &assemble(text, &Default::default())?;
/// let error = link(&[LinkInput { name: "sky.spv", words }], &Default::default()).unwrap_err();
/// assert!(error.to_string().ends_with("'noise' is imported, but no input exports it"));
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub fn link(inputs: &[LinkInput<'_>], options: &LinkOptions) -> Result<Vec<u32>> {
    link_with(inputs, options, &|input, fault| {
        let place = Place::File { file: inputs[input].name.into(), line: 0, column: 0 };
        Diagnostic::at(Severity::Error, place, fault.to_string())
    })
}

/// Like [`link()`], where `locate` makes the diagnostic for a fault in the input at some position.
pub fn link_with(
    inputs: &[LinkInput<'_>],
    options: &LinkOptions,
    locate: &dyn Fn(usize, &Fault) -> Diagnostic,
) -> Result<Vec<u32>> {
    let mut linker = Linker { inputs, options, locate, merged: Merged::default() };
    let version = linker.version()?;
    for (position, input) in inputs.iter().enumerate() {
        linker.merged.add(position, input.words).map_err(|fault| locate(position, &fault))?;
    }
    let binary = entry_points::complete_interfaces(&linker.plan(version)?.write())?;
    if let Some(rules) = options.validate {
        linker.validate(&binary, rules)?;
    }
    Ok(binary)
}

struct Linker<'a> {
    inputs: &'a [LinkInput<'a>],
    options: &'a LinkOptions,
    locate: &'a dyn Fn(usize, &Fault) -> Diagnostic,
    merged: Merged,
}

impl Linker<'_> {
    fn plan(&self, version: u32) -> Result<Plan<'_>> {
        let memory_model = self.memory_model()?;
        let symbols = self.symbols()?;
        let matches = match (self.resolve(&symbols), self.check_entry_points()) {
            (Err(first), Err(second)) => return Err(first.and(second)),
            (matches, distinct) => distinct.and(matches)?,
        };
        // The names of blocks count unless they keep an import from its export.
        let mut same = share(&self.merged, true);
        if self.check_types(&matches, &same).is_err() {
            same = share(&self.merged, false);
            self.check_types(&matches, &same)?;
        }
        same.extend(&matches.iter().map(|(old, new)| (old.id, new.id)).collect::<Vec<_>>());

        let keeps_exports = self.options.create_library;
        let is_program = !keeps_exports && !self.options.allow_partial_linkage;
        if is_program && self.merged.section(Section::EntryPoints).next().is_none() {
            return Err(Error::unlocated(
                "no input has an entry point; a library needs --create-library",
            ));
        }
        let demoted = self.demoted_sizes(&same)?;
        Ok(Plan { merged: &self.merged, same, version, memory_model, demoted, keeps_exports })
    }

    /// The word for the result's version.
    fn version(&self) -> Result<u32> {
        let Some(first) = self.inputs.first() else {
            return Err(Error::unlocated("nothing to link"));
        };
        let version = |position: usize| match Header::read(self.inputs[position].words) {
            Ok(header) => Ok(header.version),
            Err(fault) => Err(self.fault(position, fault)),
        };
        let (major, minor) = version(0)?;
        let mut highest = 0;
        for (position, input) in self.inputs.iter().enumerate() {
            let own = version(position)?;
            if own != (major, minor) && !self.options.use_highest_version {
                let message = format!(
                    "this is SPIR-V {}.{}, but '{}' is {major}.{minor}; --use-highest-version allows that",
                    own.0, own.1, first.name
                );
                return Err(self.fault(position, Fault::new(1, message)));
            }
            highest = input.words[1].max(highest);
        }
        Ok(highest)
    }

    /// The addressing model and the memory model of the result.
    fn memory_model(&self) -> Result<[u32; 2]> {
        const LOGICAL: u32 = AddressingModel::Logical as u32;
        const BUFFER_POINTERS: u32 = AddressingModel::PhysicalStorageBuffer64 as u32;

        let mut models = self.merged.section(Section::MemoryModel);
        let Some((mut chosen, inst)) = models.next() else {
            return Err(self.fault(0, Fault::new(0, "the module has no OpMemoryModel")));
        };
        let mut model = [inst.word(0), inst.word(1)];
        for (item, inst) in models {
            let own = [inst.word(0), inst.word(1)];
            match (model[0], own[0], own[1] == model[1]) {
                (LOGICAL, BUFFER_POINTERS, true) => (chosen, model) = (item, own),
                (BUFFER_POINTERS, LOGICAL, true) => {}
                _ if own == model => {}
                _ => {
                    let (here, there) = (model_name(own), model_name(model));
                    let message =
                        format!("the memory models differ: {here} here, and {there} there");
                    return Err(self.clash(item, chosen, message));
                }
            }
        }
        Ok(model)
    }

    /// Checks the result. If it fails, an input that is not valid takes the blame.
    fn validate(&self, binary: &[u32], rules: ValidateOptions) -> Result {
        let cx = Context::new();
        let core =
            |version| ValidateOptions { environment: Environment::Universal(version), ..rules };
        let has_linkage = self.options.create_library || self.options.allow_partial_linkage;
        let rules = if has_linkage { core(rules.environment.version()) } else { rules };
        let Err(violations) = validate_words(&cx, binary, &rules) else { return Ok(()) };
        for (position, input) in self.inputs.iter().enumerate() {
            if let Err(own) = validate_words(&cx, input.words, &core(Version::V1_6)) {
                return Err(self.fault(position, Fault::new(own[0].word_offset, &own[0].message)));
            }
        }
        Err(Error::unlocated(format!("the result would not be valid: {}", violations[0].message)))
    }

    fn fault(&self, input: usize, fault: Fault) -> Error {
        (self.locate)(input, &fault).into()
    }

    fn error(&self, item: &Item, message: String) -> Error {
        self.fault(item.input, Fault::new(item.word_offset, message))
    }

    /// An error at `item`, with a note at the `other` that it clashes with.
    fn clash(&self, item: &Item, other: &Item, message: String) -> Error {
        let at = |item: &Item, severity, message: &str| Diagnostic {
            severity,
            ..(self.locate)(item.input, &Fault::new(item.word_offset, message))
        };
        let notes = vec![at(other, Severity::Note, "the other is here")];
        Diagnostic { notes, ..at(item, Severity::Error, &message) }.into()
    }
}

fn model_name([addressing, memory]: [u32; 2]) -> String {
    let name = |kind: Kind, value| kind.enumerant(value).map_or("?", |entry| entry.name);
    format!("{} {}", name(Kind::AddressingModel, addressing), name(Kind::MemoryModel, memory))
}
