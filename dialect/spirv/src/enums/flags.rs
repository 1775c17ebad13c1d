//! The bit sets that instructions take.

// Written by scripts/spirv-grammar.py. Change the script, not this file.
//
// From the SPIR-V grammar, Copyright 2014-2024 The Khronos Group Inc., under the MIT licence (see
// LICENSE-KHRONOS). Modifications to this file may mean it no longer accurately reflects Khronos
// standards. The unmodified, normative versions of Khronos specifications and header information
// are located at https://www.khronos.org/registry/

use tessir_engine::{EnumStorage, define_flags};

define_flags! {
    /// The operand kind `ImageOperands`.
    pub struct ImageOperands {
        NONE = 0x0 as "None",
        BIAS = 0x1 as "Bias",
        LOD = 0x2 as "Lod",
        GRAD = 0x4 as "Grad",
        CONST_OFFSET = 0x8 as "ConstOffset",
        OFFSET = 0x10 as "Offset",
        CONST_OFFSETS = 0x20 as "ConstOffsets",
        SAMPLE = 0x40 as "Sample",
        MIN_LOD = 0x80 as "MinLod",
        MAKE_TEXEL_AVAILABLE = 0x100 as "MakeTexelAvailable",
        MAKE_TEXEL_VISIBLE = 0x200 as "MakeTexelVisible",
        NON_PRIVATE_TEXEL = 0x400 as "NonPrivateTexel",
        VOLATILE_TEXEL = 0x800 as "VolatileTexel",
        SIGN_EXTEND = 0x1000 as "SignExtend",
        OFFSETS = 0x10000 as "Offsets",
        ZERO_EXTEND = 0x2000 as "ZeroExtend",
        NONTEMPORAL = 0x4000 as "Nontemporal",
    }
    separator: "|",
    name: "::mlir::spirv::ImageOperands",
    summary: "valid SPIR-V ImageOperands",
    storage: EnumStorage::Named("spirv.image_operands"),
    attr_class: Some("SPIRV_ImageOperandsAttr"),
}

define_flags! {
    /// The operand kind `FPFastMathMode`.
    pub struct FPFastMathMode {
        NONE = 0x0 as "None",
        NOT_NA_N = 0x1 as "NotNaN",
        NOT_INF = 0x2 as "NotInf",
        NSZ = 0x4 as "NSZ",
        ALLOW_RECIP = 0x8 as "AllowRecip",
        FAST = 0x10 as "Fast",
        ALLOW_CONTRACT_FAST_INTEL = 0x10000 as "AllowContractFastINTEL",
        ALLOW_REASSOC_INTEL = 0x20000 as "AllowReassocINTEL",
        ALLOW_TRANSFORM = 0x40000 as "AllowTransform",
    }
    separator: "|",
    name: "::mlir::spirv::FPFastMathMode",
    summary: "Indicates a floating-point fast math flag",
    storage: EnumStorage::Named("spirv.fastmath_mode"),
    attr_class: Some("SPIRV_FPFastMathModeAttr"),
}

define_flags! {
    /// The operand kind `SelectionControl`.
    pub struct SelectionControl {
        NONE = 0x0 as "None",
        FLATTEN = 0x1 as "Flatten",
        DONT_FLATTEN = 0x2 as "DontFlatten",
    }
    separator: "|",
    name: "::mlir::spirv::SelectionControl",
    summary: "valid SPIR-V SelectionControl",
    storage: EnumStorage::Named("spirv.selection_control"),
    attr_class: Some("SPIRV_SelectionControlAttr"),
}

define_flags! {
    /// The operand kind `LoopControl`.
    pub struct LoopControl {
        NONE = 0x0 as "None",
        UNROLL = 0x1 as "Unroll",
        DONT_UNROLL = 0x2 as "DontUnroll",
        DEPENDENCY_INFINITE = 0x4 as "DependencyInfinite",
        DEPENDENCY_LENGTH = 0x8 as "DependencyLength",
        MIN_ITERATIONS = 0x10 as "MinIterations",
        MAX_ITERATIONS = 0x20 as "MaxIterations",
        ITERATION_MULTIPLE = 0x40 as "IterationMultiple",
        PEEL_COUNT = 0x80 as "PeelCount",
        PARTIAL_COUNT = 0x100 as "PartialCount",
        INITIATION_INTERVAL_INTEL = 0x10000 as "InitiationIntervalINTEL",
        LOOP_COALESCE_INTEL = 0x100000 as "LoopCoalesceINTEL",
        MAX_CONCURRENCY_INTEL = 0x20000 as "MaxConcurrencyINTEL",
        MAX_INTERLEAVING_INTEL = 0x200000 as "MaxInterleavingINTEL",
        DEPENDENCY_ARRAY_INTEL = 0x40000 as "DependencyArrayINTEL",
        SPECULATED_ITERATIONS_INTEL = 0x400000 as "SpeculatedIterationsINTEL",
        PIPELINE_ENABLE_INTEL = 0x80000 as "PipelineEnableINTEL",
        NO_FUSION_INTEL = 0x800000 as "NoFusionINTEL",
        LOOP_COUNT_INTEL = 0x1000000 as "LoopCountINTEL",
        MAX_REINVOCATION_DELAY_INTEL = 0x2000000 as "MaxReinvocationDelayINTEL",
    }
    separator: "|",
    name: "::mlir::spirv::LoopControl",
    summary: "valid SPIR-V LoopControl",
    storage: EnumStorage::Named("spirv.loop_control"),
    attr_class: Some("SPIRV_LoopControlAttr"),
}

define_flags! {
    /// The operand kind `FunctionControl`.
    pub struct FunctionControl {
        NONE = 0x0 as "None",
        INLINE = 0x1 as "Inline",
        DONT_INLINE = 0x2 as "DontInline",
        PURE = 0x4 as "Pure",
        CONST = 0x8 as "Const",
        OPT_NONE_INTEL = 0x10000 as "OptNoneINTEL",
    }
    separator: "|",
    name: "::mlir::spirv::FunctionControl",
    summary: "valid SPIR-V FunctionControl",
    storage: EnumStorage::Named("spirv.function_control"),
    attr_class: Some("SPIRV_FunctionControlAttr"),
}

define_flags! {
    /// The operand kind `MemorySemantics`.
    pub struct MemorySemantics {
        NONE = 0x0 as "None",
        ACQUIRE = 0x2 as "Acquire",
        RELEASE = 0x4 as "Release",
        ACQUIRE_RELEASE = 0x8 as "AcquireRelease",
        SEQUENTIALLY_CONSISTENT = 0x10 as "SequentiallyConsistent",
        UNIFORM_MEMORY = 0x40 as "UniformMemory",
        SUBGROUP_MEMORY = 0x80 as "SubgroupMemory",
        WORKGROUP_MEMORY = 0x100 as "WorkgroupMemory",
        CROSS_WORKGROUP_MEMORY = 0x200 as "CrossWorkgroupMemory",
        ATOMIC_COUNTER_MEMORY = 0x400 as "AtomicCounterMemory",
        IMAGE_MEMORY = 0x800 as "ImageMemory",
        OUTPUT_MEMORY = 0x1000 as "OutputMemory",
        MAKE_AVAILABLE = 0x2000 as "MakeAvailable",
        MAKE_VISIBLE = 0x4000 as "MakeVisible",
        VOLATILE = 0x8000 as "Volatile",
    }
    separator: "|",
    name: "::mlir::spirv::MemorySemantics",
    summary: "valid SPIR-V MemorySemantics",
    storage: EnumStorage::Named("spirv.memory_semantics"),
    attr_class: Some("SPIRV_MemorySemanticsAttr"),
}

define_flags! {
    /// The operand kind `MemoryAccess`.
    pub struct MemoryAccess {
        NONE = 0x0 as "None",
        VOLATILE = 0x1 as "Volatile",
        ALIGNED = 0x2 as "Aligned",
        NONTEMPORAL = 0x4 as "Nontemporal",
        MAKE_POINTER_AVAILABLE = 0x8 as "MakePointerAvailable",
        MAKE_POINTER_VISIBLE = 0x10 as "MakePointerVisible",
        NON_PRIVATE_POINTER = 0x20 as "NonPrivatePointer",
        ALIAS_SCOPE_INTEL_MASK = 0x10000 as "AliasScopeINTELMask",
        NO_ALIAS_INTEL_MASK = 0x20000 as "NoAliasINTELMask",
    }
    separator: "|",
    name: "::mlir::spirv::MemoryAccess",
    summary: "valid SPIR-V MemoryAccess",
    storage: EnumStorage::Named("spirv.memory_access"),
    attr_class: Some("SPIRV_MemoryAccessAttr"),
}

define_flags! {
    /// The operand kind `KernelProfilingInfo`.
    pub struct KernelProfilingInfo {
        NONE = 0x0 as "None",
        CMD_EXEC_TIME = 0x1 as "CmdExecTime",
    }
    separator: "|",
    name: "::mlir::spirv::KernelProfilingInfo",
    summary: "valid SPIR-V KernelProfilingInfo",
    storage: EnumStorage::Named("spirv.kernel_profiling_info"),
    attr_class: Some("SPIRV_KernelProfilingInfoAttr"),
}

define_flags! {
    /// The operand kind `RayFlags`.
    pub struct RayFlags {
        NONE_KHR = 0x0 as "NoneKHR",
        OPAQUE_KHR = 0x1 as "OpaqueKHR",
        NO_OPAQUE_KHR = 0x2 as "NoOpaqueKHR",
        TERMINATE_ON_FIRST_HIT_KHR = 0x4 as "TerminateOnFirstHitKHR",
        SKIP_CLOSEST_HIT_SHADER_KHR = 0x8 as "SkipClosestHitShaderKHR",
        CULL_BACK_FACING_TRIANGLES_KHR = 0x10 as "CullBackFacingTrianglesKHR",
        CULL_FRONT_FACING_TRIANGLES_KHR = 0x20 as "CullFrontFacingTrianglesKHR",
        CULL_OPAQUE_KHR = 0x40 as "CullOpaqueKHR",
        CULL_NO_OPAQUE_KHR = 0x80 as "CullNoOpaqueKHR",
        SKIP_TRIANGLES_KHR = 0x100 as "SkipTrianglesKHR",
        SKIP_AAB_BS_KHR = 0x200 as "SkipAABBsKHR",
        FORCE_OPACITY_MICROMAP2_STATE_EXT = 0x400 as "ForceOpacityMicromap2StateEXT",
    }
    separator: "|",
    name: "::mlir::spirv::RayFlags",
    summary: "valid SPIR-V RayFlags",
    storage: EnumStorage::Named("spirv.ray_flags"),
    attr_class: Some("SPIRV_RayFlagsAttr"),
}

define_flags! {
    /// The operand kind `FragmentShadingRate`.
    pub struct FragmentShadingRate {
        VERTICAL2_PIXELS = 0x1 as "Vertical2Pixels",
        VERTICAL4_PIXELS = 0x2 as "Vertical4Pixels",
        HORIZONTAL2_PIXELS = 0x4 as "Horizontal2Pixels",
        HORIZONTAL4_PIXELS = 0x8 as "Horizontal4Pixels",
    }
    separator: "|",
    name: "::mlir::spirv::FragmentShadingRate",
    summary: "valid SPIR-V FragmentShadingRate",
    storage: EnumStorage::Named("spirv.fragment_shading_rate"),
    attr_class: Some("SPIRV_FragmentShadingRateAttr"),
}

define_flags! {
    /// The operand kind `RawAccessChainOperands`.
    pub struct RawAccessChainOperands {
        NONE = 0x0 as "None",
        ROBUSTNESS_PER_COMPONENT_NV = 0x1 as "RobustnessPerComponentNV",
        ROBUSTNESS_PER_ELEMENT_NV = 0x2 as "RobustnessPerElementNV",
    }
    separator: "|",
    name: "::mlir::spirv::RawAccessChainOperands",
    summary: "valid SPIR-V RawAccessChainOperands",
    storage: EnumStorage::Named("spirv.raw_access_chain_operands"),
    attr_class: Some("SPIRV_RawAccessChainOperandsAttr"),
}

define_flags! {
    /// The operand kind `CooperativeMatrixOperands`.
    pub struct CooperativeMatrixOperandsKHR {
        NONE = 0x0 as "None",
        A_SIGNED = 0x1 as "ASigned",
        B_SIGNED = 0x2 as "BSigned",
        C_SIGNED = 0x4 as "CSigned",
        RESULT_SIGNED = 0x8 as "ResultSigned",
        ACC_SAT = 0x10 as "AccSat",
    }
    separator: "|",
    name: "::mlir::spirv::CooperativeMatrixOperandsKHR",
    summary: "valid SPIR-V Cooperative Matrix Operands (KHR)",
    storage: EnumStorage::Named("spirv.cooperative_matrix_operands_khr"),
    attr_class: Some("SPIRV_KHR_CooperativeMatrixOperandsAttr"),
}

define_flags! {
    /// The operand kind `CooperativeMatrixReduce`.
    pub struct CooperativeMatrixReduce {
        ROW = 0x1 as "Row",
        COLUMN = 0x2 as "Column",
        TWO_BY_TWO = 0x4 as "TwoByTwo",
    }
    separator: "|",
    name: "::mlir::spirv::CooperativeMatrixReduce",
    summary: "valid SPIR-V CooperativeMatrixReduce",
    storage: EnumStorage::Named("spirv.cooperative_matrix_reduce"),
    attr_class: Some("SPIRV_CooperativeMatrixReduceAttr"),
}

define_flags! {
    /// The operand kind `TensorAddressingOperands`.
    pub struct TensorAddressingOperands {
        NONE = 0x0 as "None",
        TENSOR_VIEW = 0x1 as "TensorView",
        DECODE_FUNC = 0x2 as "DecodeFunc",
    }
    separator: "|",
    name: "::mlir::spirv::TensorAddressingOperands",
    summary: "valid SPIR-V TensorAddressingOperands",
    storage: EnumStorage::Named("spirv.tensor_addressing_operands"),
    attr_class: Some("SPIRV_TensorAddressingOperandsAttr"),
}

define_flags! {
    /// The operand kind `MatrixMultiplyAccumulateOperands`.
    pub struct MatrixMultiplyAccumulateOperands {
        NONE = 0x0 as "None",
        MATRIX_A_SIGNED_COMPONENTS_INTEL = 0x1 as "MatrixASignedComponentsINTEL",
        MATRIX_B_SIGNED_COMPONENTS_INTEL = 0x2 as "MatrixBSignedComponentsINTEL",
        MATRIX_CB_FLOAT16_INTEL = 0x4 as "MatrixCBFloat16INTEL",
        MATRIX_RESULT_B_FLOAT16_INTEL = 0x8 as "MatrixResultBFloat16INTEL",
        MATRIX_A_PACKED_INT8_INTEL = 0x10 as "MatrixAPackedInt8INTEL",
        MATRIX_B_PACKED_INT8_INTEL = 0x20 as "MatrixBPackedInt8INTEL",
        MATRIX_A_PACKED_INT4_INTEL = 0x40 as "MatrixAPackedInt4INTEL",
        MATRIX_B_PACKED_INT4_INTEL = 0x80 as "MatrixBPackedInt4INTEL",
        MATRIX_ATF32_INTEL = 0x100 as "MatrixATF32INTEL",
        MATRIX_BTF32_INTEL = 0x200 as "MatrixBTF32INTEL",
        MATRIX_A_PACKED_FLOAT16_INTEL = 0x400 as "MatrixAPackedFloat16INTEL",
        MATRIX_B_PACKED_FLOAT16_INTEL = 0x800 as "MatrixBPackedFloat16INTEL",
        MATRIX_A_PACKED_B_FLOAT16_INTEL = 0x1000 as "MatrixAPackedBFloat16INTEL",
        MATRIX_B_PACKED_B_FLOAT16_INTEL = 0x2000 as "MatrixBPackedBFloat16INTEL",
    }
    separator: "|",
    name: "::mlir::spirv::MatrixMultiplyAccumulateOperands",
    summary: "valid SPIR-V MatrixMultiplyAccumulateOperands",
    storage: EnumStorage::Named("spirv.matrix_multiply_accumulate_operands"),
    attr_class: Some("SPIRV_MatrixMultiplyAccumulateOperandsAttr"),
}

define_flags! {
    /// The operand kind `TensorOperands`.
    pub struct TensorOperands {
        NONE_ARM = 0x0 as "NoneARM",
        NONTEMPORAL_ARM = 0x1 as "NontemporalARM",
        OUT_OF_BOUNDS_VALUE_ARM = 0x2 as "OutOfBoundsValueARM",
        MAKE_ELEMENT_AVAILABLE_ARM = 0x4 as "MakeElementAvailableARM",
        MAKE_ELEMENT_VISIBLE_ARM = 0x8 as "MakeElementVisibleARM",
        NON_PRIVATE_ELEMENT_ARM = 0x10 as "NonPrivateElementARM",
    }
    separator: "|",
    name: "::mlir::spirv::TensorOperands",
    summary: "valid SPIR-V TensorOperands",
    storage: EnumStorage::Named("spirv.tensor_operands"),
    attr_class: Some("SPIRV_TensorOperandsAttr"),
}
