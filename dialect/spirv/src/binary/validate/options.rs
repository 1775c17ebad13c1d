//! What a binary is checked for: its environment, and the rules that are relaxed.

use std::fmt;
use std::str::FromStr;

use crate::Version;

/// What consumes a binary. It limits the version, and can add rules to those of SPIR-V itself.
///
/// It is written and parsed as `spirv-val`'s `--target-env`:
///
/// ```
/// use tessir_dialect_spirv::Version;
/// use tessir_dialect_spirv::binary::Environment;
///
/// let environment: Environment = "vulkan1.2".parse()?;
/// assert_eq!(environment.version(), Version::V1_5);
/// assert_eq!(Environment::Universal(Version::V1_3).to_string(), "spv1.3");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[non_exhaustive]
pub enum Environment {
    /// Anything that takes SPIR-V up to this version.
    Universal(Version),
    /// Vulkan 1.0, with SPIR-V 1.0.
    Vulkan1_0,
    /// Vulkan 1.1, with SPIR-V up to 1.3.
    Vulkan1_1,
    /// Vulkan 1.1 with the extension for SPIR-V 1.4.
    Vulkan1_1Spirv1_4,
    /// Vulkan 1.2, with SPIR-V up to 1.5.
    Vulkan1_2,
    /// Vulkan 1.3, with SPIR-V up to 1.6.
    Vulkan1_3,
    /// Vulkan 1.4, with SPIR-V up to 1.6.
    Vulkan1_4,
}

/// Each environment, its name and its highest version. Vulkan's are in order of release.
const ENVIRONMENTS: [(Environment, &str, Version); 13] = [
    (Environment::Universal(Version::V1_0), "spv1.0", Version::V1_0),
    (Environment::Universal(Version::V1_1), "spv1.1", Version::V1_1),
    (Environment::Universal(Version::V1_2), "spv1.2", Version::V1_2),
    (Environment::Universal(Version::V1_3), "spv1.3", Version::V1_3),
    (Environment::Universal(Version::V1_4), "spv1.4", Version::V1_4),
    (Environment::Universal(Version::V1_5), "spv1.5", Version::V1_5),
    (Environment::Universal(Version::V1_6), "spv1.6", Version::V1_6),
    (Environment::Vulkan1_0, "vulkan1.0", Version::V1_0),
    (Environment::Vulkan1_1, "vulkan1.1", Version::V1_3),
    (Environment::Vulkan1_1Spirv1_4, "vulkan1.1spv1.4", Version::V1_4),
    (Environment::Vulkan1_2, "vulkan1.2", Version::V1_5),
    (Environment::Vulkan1_3, "vulkan1.3", Version::V1_6),
    (Environment::Vulkan1_4, "vulkan1.4", Version::V1_6),
];

impl Environment {
    /// Every environment.
    pub fn all() -> impl Iterator<Item = Self> {
        ENVIRONMENTS.iter().map(|row| row.0)
    }

    /// The first Vulkan that takes binaries of `version`.
    pub fn earliest_vulkan(version: Version) -> Self {
        let found = Self::all().find(|it| it.is_vulkan() && it.version() >= version);
        found.expect("the last Vulkan takes every version")
    }

    /// Its name, such as `vulkan1.3`.
    pub fn name(self) -> &'static str {
        self.row().1
    }

    /// The highest version of SPIR-V that it takes.
    pub fn version(self) -> Version {
        self.row().2
    }

    /// Whether Vulkan's rules apply.
    pub fn is_vulkan(self) -> bool {
        !matches!(self, Self::Universal(_))
    }

    fn row(self) -> &'static (Self, &'static str, Version) {
        ENVIRONMENTS.iter().find(|row| row.0 == self).expect("each environment has a row")
    }
}

/// Anything that takes the latest version.
impl Default for Environment {
    fn default() -> Self {
        Self::Universal(Version::V1_6)
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Environment {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::all().find(|it| it.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            format!("unknown environment '{name}': expected one of {}", names.join(", "))
        })
    }
}

/// How to check a binary. Each field is the flag of `spirv-val` that has its name.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct ValidateOptions {
    /// What consumes the binary: `--target-env`.
    pub environment: Environment,
    /// Vectors in blocks are aligned as their components are, as they are from Vulkan 1.1 on.
    pub relax_block_layout: bool,
    /// Uniform buffers can have the layout of storage buffers.
    pub uniform_buffer_standard_layout: bool,
    /// All that is in a buffer or in push constants is aligned as its scalars are.
    pub scalar_block_layout: bool,
    /// The same for blocks in workgroup memory.
    pub workgroup_scalar_block_layout: bool,
    /// Offsets and strides can be anything.
    pub skip_block_layout: bool,
    /// A struct can be stored as another that has the same members and layout.
    pub relax_struct_store: bool,
    /// Variables can hold logical pointers, and functions can take and return any.
    pub relax_logical_pointer: bool,
    /// `LocalSizeId` is allowed before Vulkan 1.3.
    pub allow_localsizeid: bool,
    /// Vulkan allows the image operand `Offset` outside gathers.
    pub allow_offset_texture_operand: bool,
    /// Vulkan allows bit fields and bit counts of any width.
    pub allow_vulkan_32_bit_bitwise: bool,
    /// What a compiler of HLSL writes before it legalizes is allowed. This relaxes logical pointers too.
    pub before_hlsl_legalization: bool,
}

impl From<Environment> for ValidateOptions {
    fn from(environment: Environment) -> Self {
        Self { environment, ..Self::default() }
    }
}
