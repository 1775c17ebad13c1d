//! What a target allows.

use tessir_engine::{Context, Enum, Ir, Op, Type};

use super::{
    FeatureSet, Requirement, extensions_in, implied_by, of_enum, of_instruction, of_op, of_type,
    types_in,
};
use crate::attributes::{ResourceLimits, TargetEnvAttr, VerCapExt};
use crate::{Capability, Extension, StorageClass, Version};

/// A version, with capabilities and extensions and all that these imply.
///
/// The default is what MLIR assumes where no target is given: version 1.0 with `Shader`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TargetEnv {
    version: Version,
    capabilities: FeatureSet<Capability>,
    extensions: FeatureSet<Extension>,
}

impl TargetEnv {
    /// The target that has these.
    pub fn new(version: Version, capabilities: &[Capability], extensions: &[Extension]) -> Self {
        let extensions = extensions.iter().copied().chain(extensions_in(version)).collect();
        let mut target = Self { extensions, ..Self::bare(version) };
        capabilities.iter().for_each(|&capability| target.add_implying(capability, implied_by));
        target
    }

    /// The target that has nothing but a version, and not even its extensions.
    pub(super) fn bare(version: Version) -> Self {
        Self { version, capabilities: FeatureSet::default(), extensions: FeatureSet::default() }
    }

    /// The target of the nearest `spirv.target_env` on `op` or around it.
    pub fn lookup(op: Op, ir: &Ir) -> Option<Self> {
        TargetEnvAttr::lookup(op, ir).map(|attr| Self::from(&attr.vce))
    }

    /// Adds `capability`, and all that `implied` leads to from it.
    pub(super) fn add_implying(
        &mut self,
        capability: Capability,
        implied: fn(Capability) -> &'static [Capability],
    ) {
        if self.capabilities.insert(capability) {
            implied(capability).iter().for_each(|&next| self.add_implying(next, implied));
        }
    }

    pub(super) fn add_extension(&mut self, extension: Extension) {
        self.extensions.insert(extension);
    }

    /// The highest version.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The capabilities, with those that are implied.
    pub fn capabilities(&self) -> &FeatureSet<Capability> {
        &self.capabilities
    }

    /// The extensions, with those that the version includes.
    pub fn extensions(&self) -> &FeatureSet<Extension> {
        &self.extensions
    }

    /// Whether the target has `capability`.
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(capability)
    }

    /// Whether the target meets `requirement`.
    pub fn meets(&self, requirement: Requirement) -> bool {
        match requirement {
            Requirement::Since(first) => self.version >= first,
            Requirement::Until(last) => self.version <= last,
            Requirement::Extension(any) => self.extensions.first_of(any).is_some(),
            Requirement::Capability(any) => self.capabilities.first_of(any).is_some(),
        }
    }

    /// Whether the target has the instruction with this [opcode](crate::opcode).
    pub fn allows_instruction(&self, opcode: u32) -> bool {
        let mut allows = true;
        of_instruction(opcode, &mut |requirement| allows &= self.meets(requirement));
        allows
    }

    /// Whether the target has this value of an enum or a bit set.
    pub fn allows_enum<E: Enum>(&self, value: E) -> bool {
        let mut allows = true;
        of_enum(value, &mut |requirement| allows &= self.meets(requirement));
        allows
    }

    /// Whether the target has `ty` as the type of a value, or of memory in `storage`.
    pub fn allows_type(&self, cx: &Context, ty: Type, storage: Option<StorageClass>) -> bool {
        let mut allows = true;
        if ty != Type::I32 && ty != Type::F32 {
            of_type(cx, ty, storage, &mut |requirement| allows &= self.meets(requirement));
        }
        allows
    }

    /// Whether the target meets what [`of_op`] gives for `op`, and has the types in it.
    pub fn allows_op(&self, op: Op, ir: &Ir) -> bool {
        let mut allows = true;
        of_op(op, ir, &mut |requirement| allows &= self.meets(requirement));
        allows && types_in(op, ir).all(|ty| self.allows_type(ir, ty, None))
    }
}

impl Default for TargetEnv {
    fn default() -> Self {
        Self::new(Version::V1_0, &[Capability::Shader], &[])
    }
}

impl From<&VerCapExt> for TargetEnv {
    fn from(vce: &VerCapExt) -> Self {
        Self::new(vce.version, &vce.capabilities, &vce.extensions)
    }
}

impl TargetEnvAttr {
    /// The nearest `spirv.target_env` on `op` or around it.
    pub fn lookup(op: Op, ir: &Ir) -> Option<Self> {
        let mut ops = std::iter::successors(Some(op), |op| op.parent(ir));
        ops.find_map(|op| Self::of(ir, op.attr(ir, Self::NAME)?))
    }

    /// Like [`lookup`](Self::lookup), or else the default [`TargetEnv`] with the least limits.
    pub fn lookup_or_default(op: Op, ir: &Ir) -> Self {
        Self::lookup(op, ir).unwrap_or_else(|| {
            let capabilities = vec![Capability::Shader];
            let vce = VerCapExt { version: Version::V1_0, capabilities, extensions: Vec::new() };
            Self::new(vce, ResourceLimits::minimal(ir))
        })
    }
}
