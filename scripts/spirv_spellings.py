"""Where the dialect's enums, which follow MLIR 22, differ from the Khronos grammar."""

SET_NAMES = {"gl": "GLSL.std.450", "cl": "OpenCL.std"}

# The names of enums.
NAMES = {
    "CooperativeMatrixLayout": "CooperativeMatrixLayoutKHR",
    "CooperativeMatrixOperands": "CooperativeMatrixOperandsKHR",
    "CooperativeMatrixUse": "CooperativeMatrixUseKHR",
}

# The keywords of values. Besides these, a value named ALTERA keeps its former name INTEL.
SPELLINGS = {
    "Capability": {
        "BFloat16ConversionINTEL": "Bfloat16ConversionINTEL",
        "ComputeDerivativeGroupLinearKHR": "ComputeDerivativeGroupLinearNV",
        "ComputeDerivativeGroupQuadsKHR": "ComputeDerivativeGroupQuadsNV",
        "GroupNonUniformPartitionedEXT": "GroupNonUniformPartitionedNV",
        "LongCompositesINTEL": "LongConstantCompositeINTEL",
        "OptNoneEXT": "OptNoneINTEL",
        "StorageTensorArrayDynamicIndexingARM": "StorageTensorArrayDynamicIndexingEXT",
        "StorageTensorArrayNonUniformIndexingARM": "StorageTensorArrayNonUniformIndexingEXT",
        "UniformAndStorageBuffer16BitAccess": "StorageUniform16",
    },
    "CooperativeMatrixLayout": {"RowMajorKHR": "RowMajor", "ColumnMajorKHR": "ColumnMajor"},
    "CooperativeMatrixOperands": {
        "NoneKHR": "None",
        "MatrixASignedComponentsKHR": "ASigned",
        "MatrixBSignedComponentsKHR": "BSigned",
        "MatrixCSignedComponentsKHR": "CSigned",
        "MatrixResultSignedComponentsKHR": "ResultSigned",
        "SaturatingAccumulationKHR": "AccSat",
    },
    "CooperativeMatrixReduce": {"2x2": "TwoByTwo"},
    "CooperativeMatrixUse": {
        "MatrixAKHR": "MatrixA",
        "MatrixBKHR": "MatrixB",
        "MatrixAccumulatorKHR": "MatrixAcc",
    },
    "Dim": {"1D": "Dim1D", "2D": "Dim2D", "3D": "Dim3D"},
    "ExecutionMode": {
        "DerivativeGroupLinearKHR": "DerivativeGroupLinearNV",
        "DerivativeGroupQuadsKHR": "DerivativeGroupQuadsNV",
    },
    "FPFastMathMode": {
        "AllowContract": "AllowContractFastINTEL",
        "AllowReassoc": "AllowReassocINTEL",
    },
    "FunctionControl": {"OptNoneEXT": "OptNoneINTEL"},
    "GroupOperation": {
        "PartitionedExclusiveScanEXT": "PartitionedExclusiveScanNV",
        "PartitionedInclusiveScanEXT": "PartitionedInclusiveScanNV",
        "PartitionedReduceEXT": "PartitionedReduceNV",
    },
    "LoadCacheControl": {
        "UncachedINTEL": "Uncached",
        "CachedINTEL": "Cached",
        "StreamingINTEL": "Streaming",
        "InvalidateAfterReadINTEL": "InvalidateAfterR",
        "ConstCachedINTEL": "ConstCached",
    },
    "MemorySemantics": {"Relaxed": "None"},
    "StoreCacheControl": {
        "UncachedINTEL": "Uncached",
        "WriteThroughINTEL": "WriteThrough",
        "WriteBackINTEL": "WriteBack",
        "StreamingINTEL": "Streaming",
    },
}

# Members of bit sets that are not printed in the order of their bits: (member, its predecessor).
PRINTED_AFTER = {
    "ImageOperands": [("Offsets", "SignExtend")],
    "LoopControl": [
        ("LoopCoalesceINTEL", "InitiationIntervalINTEL"),
        ("MaxInterleavingINTEL", "MaxConcurrencyINTEL"),
        ("SpeculatedIterationsINTEL", "DependencyArrayINTEL"),
    ],
}

# Enums that the grammar does not have: the file, the doc comment and the keywords.
ENUMS = {
    "Version": ("target", "A version of SPIR-V.", [f"v1.{minor}" for minor in range(7)]),
    "Vendor": (
        "target",
        "Who makes a device.",
        "AMD Apple ARM Broadcom Imagination Intel NVIDIA Qualcomm SwiftShader Unknown".split(),
    ),
    "DeviceType": (
        "target",
        "A kind of device.",
        "CPU DiscreteGPU IntegratedGPU Other Unknown".split(),
    ),
    "ClientAPI": (
        "target",
        "The API that runs a module.",
        "Metal OpenCL Vulkan WebGPU Unknown".split(),
    ),
    "ImageDepthInfo": (
        "operands",
        "Whether an image holds depths.",
        ["NoDepth", "IsDepth", "DepthUnknown"],
    ),
    "ImageArrayedInfo": ("operands", "Whether an image has layers.", ["NonArrayed", "Arrayed"]),
    "ImageSamplingInfo": (
        "operands",
        "How many samples a texel has.",
        ["SingleSampled", "MultiSampled"],
    ),
    "ImageSamplerUseInfo": (
        "operands",
        "Whether an image is read through a sampler.",
        ["SamplerUnknown", "NeedSampler", "NoSampler"],
    ),
    "MatrixLayout": (
        "operands",
        "How a matrix is stored.",
        ["ColumnMajor", "RowMajor", "PackedA", "PackedB"],
    ),
}

# The attribute's name and summary, where they are not `enum_name` and "valid SPIR-V EnumName".
ATTRIBUTES = {
    "ClientAPI": (None, "recognized SPIR-V client APIs"),
    "CooperativeMatrixLayoutKHR": (
        "coop_matrix_layout_khr",
        "valid SPIR-V Cooperative Matrix Layout (KHR)",
    ),
    "CooperativeMatrixOperandsKHR": (None, "valid SPIR-V Cooperative Matrix Operands (KHR)"),
    "CooperativeMatrixUseKHR": ("coop_matrix_use_khr", "valid SPIR-V Cooperative Matrix Use (KHR)"),
    "DeviceType": (None, "valid SPIR-V device types"),
    "Extension": ("ext", "supported SPIR-V extensions"),
    "FPEncoding": ("f_p_encoding", None),
    "FPFastMathMode": ("fastmath_mode", "Indicates a floating-point fast math flag"),
    "ImageArrayedInfo": (None, "valid SPIR-V Image Arrayed specification"),
    "ImageDepthInfo": (None, "valid SPIR-V Image Depth specification"),
    "ImageSamplerUseInfo": (None, "valid SPIR-V Sampler Use specification"),
    "ImageSamplingInfo": (None, "valid SPIR-V Image Sampling specification"),
    "MatrixLayout": ("matrixLayout", None),
    "Vendor": (None, "recognized SPIR-V vendor strings"),
    "Version": (None, "valid SPIR-V version"),
}

# What "failed to parse" calls the attribute, where that is not the enum's name.
CLASSES = {
    "CooperativeMatrixLayoutKHR": "KHR_CooperativeMatrixLayout",
    "CooperativeMatrixOperandsKHR": "KHR_CooperativeMatrixOperands",
    "CooperativeMatrixUseKHR": "KHR_CooperativeMatrixUse",
    "ImageArrayedInfo": "Arrayed",
    "ImageDepthInfo": "Depth",
    "ImageSamplerUseInfo": "SamplerUse",
    "ImageSamplingInfo": "Sampling",
    "LoadCacheControl": "INTEL_LoadCacheControl",
    "StoreCacheControl": "INTEL_StoreCacheControl",
}

# Extensions that no instruction or value of the core grammar names.
OTHER_EXTENSIONS = [
    "SPV_AMD_gcn_shader",
    "SPV_AMD_gpu_shader_half_float",
    "SPV_AMD_gpu_shader_int16",
    "SPV_AMD_shader_trinary_minmax",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_INTEL_long_constant_composite",
    "SPV_KHR_non_semantic_info",
    "SPV_VALIDATOR_ignore_type_decl_unique",
]
