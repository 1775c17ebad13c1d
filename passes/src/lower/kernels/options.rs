//! The options of `lower-to-spirv`.

use tessir_dialect::gpu;
use tessir_dialect::spirv::availability::TargetEnv;
use tessir_dialect::spirv::{Capability, Version};
use tessir_engine::{Ir, PassOption, PassOptions, Result};

use super::Limits;
use super::targets::parse_target;
use crate::lower::Options;
use crate::lower::gpu::target_attr_of;

/// How to [lower kernels](super::lower_to_spirv).
#[derive(Clone, Copy, Debug)]
pub struct KernelOptions {
    /// The target of the modules that name none. By default, what every Vulkan 1.1 device has.
    pub target: TargetEnv,
    /// The limits of that target, if they are known. A kernel that passes one is an error.
    pub limits: Option<Limits>,
    /// Whether that is also the target of the modules that name their own.
    pub overrides_targets: bool,
    /// Whether `index` is `i64` instead of `i32`.
    pub has_64bit_index: bool,
    /// Whether the binary says which line of the source each instruction is from.
    pub has_source_lines: bool,
    /// Whether atomics order no other access, even in a kernel that uses their results.
    ///
    /// Set it for lavapipe. It orders all atomics anyway, and version 22.3 takes an ordered one for
    /// a barrier.
    pub has_relaxed_atomics: bool,
    /// Whether the [shader optimizer](crate::spirv::optimizer) runs on the result, with exact floats.
    pub is_optimized: bool,
    /// Whether the functions then stay in the [flat form](tessir_dialect::spirv::control_flow), which gives
    /// the smaller binary. They always do where the result is a binary.
    pub is_flat: bool,
}

impl Default for KernelOptions {
    fn default() -> Self {
        let capabilities = [Capability::Shader, Capability::GroupNonUniform];
        Self {
            target: TargetEnv::new(Version::V1_3, &capabilities, &[]),
            limits: None,
            overrides_targets: false,
            has_64bit_index: false,
            has_source_lines: false,
            has_relaxed_atomics: false,
            is_optimized: true,
            is_flat: false,
        }
    }
}

const TARGET: PassOption = PassOption {
    name: "target",
    default: "",
    summary: "The target of all kernels, such as vulkan1.2+Float16 or a #spirv.target_env",
};

const SOURCE_LINES: PassOption = PassOption {
    name: "source-lines",
    default: "false",
    summary: "Say in the binary which line each instruction is from",
};

const RELAXED_ATOMICS: PassOption = PassOption {
    name: "relaxed-atomics",
    default: "false",
    summary: "Let no atomic order other accesses",
};

const OPTIMIZE: PassOption =
    PassOption { name: "optimize", default: "true", summary: "End with the shader optimizer" };

const FLAT: PassOption =
    PassOption { name: "flat", default: "false", summary: "Form no regions after the optimizer" };

pub(super) const MANIFEST: PassOption = PassOption {
    name: "manifest",
    default: "false",
    summary: "Keep the manifest in an attribute of the result",
};

pub(super) const ALL: &[PassOption] =
    &[FLAT, MANIFEST, OPTIMIZE, RELAXED_ATOMICS, SOURCE_LINES, TARGET, Options::WIDE_INDEX];

impl KernelOptions {
    /// The options for a target that holds for all kernels. It is `vulkan1.0` to `vulkan1.4` or
    /// `opencl1.2` to `opencl3.0`, with a `+` before each further capability or extension, or else
    /// the text of a `#spirv.target_env`.
    ///
    /// ```
    /// use tessir_dialect::spirv::Capability;
    /// use tessir_passes::lower::KernelOptions;
    ///
    /// assert!(KernelOptions::for_target("vulkan1.2+Float16")?.target.has(Capability::Float16));
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    pub fn for_target(name: &str) -> Result<Self> {
        let (target, limits) = parse_target(name)?;
        Ok(Self { target, limits, overrides_targets: true, ..Self::default() })
    }

    pub(super) fn of(given: &PassOptions) -> Result<Self> {
        let target = match given.text(TARGET.name) {
            "" => Self::default(),
            name => Self::for_target(name)?,
        };
        Ok(Self {
            has_64bit_index: given.flag(Options::WIDE_INDEX.name)?,
            has_source_lines: given.flag(SOURCE_LINES.name)?,
            has_relaxed_atomics: given.flag(RELAXED_ATOMICS.name)?,
            is_optimized: given.flag(OPTIMIZE.name)?,
            is_flat: given.flag(FLAT.name)?,
            ..target
        })
    }

    /// The limits that kernels keep to if they are made in `root`.
    #[cfg(feature = "tensor-dialects")]
    pub(super) fn limits_for_new_kernels(&self, root: tessir_engine::Op, ir: &Ir) -> Limits {
        match tessir_dialect::spirv::attributes::TargetEnvAttr::lookup(root, ir) {
            Some(own) if !self.overrides_targets => Limits::of(ir, &own.limits),
            _ => self.limits.unwrap_or(Limits::LEAST),
        }
    }

    /// The target that `module` is lowered for, and its limits.
    pub(super) fn target_of(&self, module: gpu::Module, ir: &Ir) -> (TargetEnv, Option<Limits>) {
        match target_attr_of(module, ir) {
            Some(own) if !self.overrides_targets => {
                (TargetEnv::from(&own.vce), Some(Limits::of(ir, &own.limits)))
            }
            _ => (self.target, self.limits),
        }
    }
}
