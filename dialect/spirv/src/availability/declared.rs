//! Whether what a module declares is enough, and what it must add if not.

use tessir_engine::Enum;

use super::{Requirement, TargetEnv, adjustments, of_needs};
use crate::grammar::{Enumerant, Instruction, Kind, Needs};
use crate::typing::Check;
use crate::{Capability, Extension, Version};

/// The version, capabilities and extensions that a module declares.
///
/// A [`TargetEnv`] is what a module *may* declare, and so has more: the extensions of its version,
/// and the capabilities that MLIR takes others to imply.
pub(crate) struct Declared(TargetEnv);

impl Declared {
    pub fn new(version: Version) -> Self {
        Self(TargetEnv::bare(version))
    }

    pub fn add_capability(&mut self, capability: Capability) {
        self.0.add_implying(capability, adjustments::implied_in_module);
    }

    pub fn add_extension(&mut self, extension: Extension) {
        self.0.add_extension(extension);
    }

    pub fn version(&self) -> Version {
        self.0.version()
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.0.has(capability)
    }

    pub fn has_extension(&self, extension: Extension) -> bool {
        self.0.extensions().contains(extension)
    }

    /// Whether it has one of `capabilities`.
    pub fn has_any(&self, capabilities: &[Capability]) -> bool {
        self.0.capabilities().first_of(capabilities).is_some()
    }

    /// Whether it has one of `extensions`.
    pub fn has_any_extension(&self, extensions: &[Extension]) -> bool {
        self.0.extensions().first_of(extensions).is_some()
    }

    /// Requires one of `capabilities`, if there are any.
    pub fn need(&self, capabilities: &[Capability]) -> Check {
        if capabilities.is_empty() || self.has_any(capabilities) {
            return Ok(());
        }
        Err(format!("needs capability {}", one_of(capabilities)))
    }

    /// Like [`need`](Self::need), with a phrase that says what for.
    pub fn need_for(&self, what: &str, capabilities: &[Capability]) -> Check {
        self.need(capabilities).map_err(|cure| format!("{what} {cure}"))
    }

    pub fn require(&self, requirement: Requirement) -> Check {
        match requirement {
            _ if self.0.meets(requirement) => Ok(()),
            Requirement::Capability(any) => self.need(any),
            Requirement::Since(first) => Err(format!("needs version {}", first.spelling())),
            Requirement::Until(last) => {
                Err(format!("needs version {} or earlier", last.spelling()))
            }
            Requirement::Extension(any) => Err(format!("needs extension {}", one_of(any))),
        }
    }

    /// Requires a version from `first` on, or else one of `extensions`.
    pub fn need_version_or(&self, first: Version, extensions: &'static [Extension]) -> Check {
        self.check(Needs { since: Some(first), extensions, ..Needs::NOTHING })
    }

    pub fn has_instruction(&self, entry: &Instruction) -> bool {
        self.first_unmet(adjustments::instruction_in_module(entry, self)).is_none()
    }

    #[cold]
    pub fn check_instruction(&self, entry: &Instruction) -> Check {
        self.check(adjustments::instruction_in_module(entry, self))
    }

    pub fn check_enumerant(&self, kind: Kind, enumerant: &Enumerant) -> Check {
        self.check(adjustments::enumerant_in_module(kind, enumerant, self)).map_err(|cure| {
            let keyword = kind.info().def.and_then(|def| def.keyword_of(enumerant.value));
            format!("with {} {} {cure}", kind.info().name, keyword.unwrap_or(enumerant.name))
        })
    }

    fn check(&self, needs: Needs) -> Check {
        match (self.first_unmet(needs), needs.since, needs.extensions) {
            (None, ..) => Ok(()),
            (
                Some(Requirement::Since(_) | Requirement::Extension(_)),
                Some(first),
                any @ [_, ..],
            ) => Err(format!("needs version {}, or extension {}", first.spelling(), one_of(any))),
            (Some(requirement), ..) => self.require(requirement),
        }
    }

    /// A missing capability comes first, since declaring it then asks for the rest.
    fn first_unmet(&self, mut needs: Needs) -> Option<Requirement> {
        // Either of the two provides it, whether or not the version has adopted the extension.
        if needs.since.is_some_and(|first| self.version() >= first)
            || self.has_any_extension(needs.extensions)
        {
            needs.since = Needs::NOTHING.since;
        }
        let mut unmet = None;
        of_needs(needs, &mut |requirement| {
            if !self.0.meets(requirement) {
                unmet = Some(requirement);
            }
        });
        unmet
    }
}

/// "A", "A or B", "A, B or C".
pub(crate) fn one_of<T: std::fmt::Debug>(choices: &[T]) -> String {
    let names: Vec<_> = choices.iter().map(|choice| format!("{choice:?}")).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
