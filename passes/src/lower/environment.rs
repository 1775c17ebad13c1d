//! What leads a lowering: the target, and the options.

use tessir_dialect::spirv::availability::TargetEnv;
use tessir_dialect::spirv::{Capability, MemorySemantics, StorageClass};
use tessir_engine::{Ir, Op, PassOption, PassOptions, Result, Type};

/// The choices that a lowering leaves to its user. The defaults are MLIR's.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Options {
    /// How many bits an `i1` takes in memory. Only 8 can be lowered.
    pub bool_bits: u32,
    /// Whether 32-bit types stand in for the narrower ones that the target lacks.
    pub emulates_narrow_types: bool,
    /// Whether `i8` stands in for the 8-bit floats.
    pub emulates_8bit_floats: bool,
    /// Whether `index` is `i64` instead of `i32`.
    pub has_64bit_index: bool,
    /// Whether emulation goes beyond MLIR's, to give the very bits that the narrow type would:
    /// floats are rounded after each op, and are packed into `i32` words in memory. Barriers,
    /// atomics and reductions then take the forms that Vulkan requires.
    pub is_exact: bool,
    /// Whether the results of branches and loops pass through variables.
    pub has_result_variables: bool,
    /// Whether an exact lowering's atomics acquire and release.
    pub orders_atomics: bool,
    /// Whether narrow elements are packed into words even if the target can store them, since only
    /// words have atomics.
    pub packs_narrow_memory: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            bool_bits: 8,
            emulates_narrow_types: true,
            emulates_8bit_floats: true,
            has_64bit_index: false,
            is_exact: false,
            has_result_variables: true,
            orders_atomics: false,
            packs_narrow_memory: false,
        }
    }
}

impl Options {
    /// The pass option for [`bool_bits`](Self::bool_bits).
    pub const BOOL_BITS: PassOption = PassOption {
        name: "bool-num-bits",
        default: "8",
        summary: "How many bits a boolean takes in memory",
    };

    /// The pass option for [`emulates_narrow_types`](Self::emulates_narrow_types).
    pub const NARROW_TYPES: PassOption = PassOption {
        name: "emulate-lt-32-bit-scalar-types",
        default: "true",
        summary: "Use 32-bit types for the narrower ones that the target lacks",
    };

    /// The pass option for [`emulates_8bit_floats`](Self::emulates_8bit_floats).
    pub const SMALL_FLOATS: PassOption = PassOption {
        name: "emulate-unsupported-float-types",
        default: "true",
        summary: "Use integers for the floats that SPIR-V lacks",
    };

    /// The pass option for [`has_64bit_index`](Self::has_64bit_index).
    pub const WIDE_INDEX: PassOption =
        PassOption { name: "use-64bit-index", default: "false", summary: "Lower index to i64" };

    /// The options of `lower-to-spirv`.
    pub(super) fn exact(has_64bit_index: bool) -> Self {
        Self { has_64bit_index, is_exact: true, has_result_variables: false, ..Self::default() }
    }

    /// Reads those of the options above that a pass declares.
    pub fn of(given: &PassOptions) -> Result<Self> {
        let mut options = Self::default();
        let flags = [
            (Self::NARROW_TYPES.name, &mut options.emulates_narrow_types),
            (Self::SMALL_FLOATS.name, &mut options.emulates_8bit_floats),
            (Self::WIDE_INDEX.name, &mut options.has_64bit_index),
        ];
        for (name, flag) in flags.into_iter().filter(|(name, _)| given.has(name)) {
            *flag = given.flag(name)?;
        }
        if given.has(Self::BOOL_BITS.name) {
            options.bool_bits = given.get(Self::BOOL_BITS.name)?;
        }
        Ok(options)
    }
}

/// A target and the options for lowering to it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Environment {
    /// What the result may use.
    pub target: TargetEnv,
    /// The user's choices.
    pub options: Options,
}

impl Environment {
    /// The nearest `spirv.target_env` on `op` or around it, or else the default target.
    pub fn around(op: Op, ir: &Ir, options: Options) -> Self {
        Self { target: TargetEnv::lookup(op, ir).unwrap_or_default(), options }
    }

    /// Whether the target takes OpenCL kernels, and not only shaders.
    pub fn is_opencl(&self) -> bool {
        self.target.has(Capability::Kernel)
    }

    /// Whether the result is to run on Vulkan as it is, and so is fitted to Vulkan's rules and
    /// drivers where MLIR's result is not.
    pub fn is_exact_shader(&self) -> bool {
        self.options.is_exact && !self.is_opencl()
    }

    /// Whether memory of `class` keeps to Vulkan's rules for a uniform buffer: it is only read, and
    /// is an array of a fixed length whose stride is a multiple of 16 bytes.
    pub(super) fn is_uniform_buffer(&self, class: StorageClass) -> bool {
        class == StorageClass::Uniform && self.is_exact_shader()
    }

    /// The semantics that acquire and release both workgroup memory and buffers.
    pub(super) fn ordering(&self) -> MemorySemantics {
        let buffers = match self.is_opencl() {
            true => MemorySemantics::CROSS_WORKGROUP_MEMORY,
            false => MemorySemantics::UNIFORM_MEMORY,
        };
        MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY | buffers
    }

    /// What `index` becomes.
    pub fn index_type(&self) -> Type {
        if self.options.has_64bit_index { Type::I64 } else { Type::I32 }
    }
}
