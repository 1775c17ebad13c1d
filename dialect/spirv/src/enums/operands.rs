//! The enums that types and instructions take.

// Written by scripts/spirv-grammar.py. Change the script, not this file.
//
// From the SPIR-V grammar, Copyright 2014-2024 The Khronos Group Inc., under the MIT licence (see
// LICENSE-KHRONOS). Modifications to this file may mean it no longer accurately reflects Khronos
// standards. The unmodified, normative versions of Khronos specifications and header information
// are located at https://www.khronos.org/registry/

use tessir_engine::{EnumStorage, define_enum};

define_enum! {
    /// The operand kind `SourceLanguage`.
    #[repr(u32)]
    pub enum SourceLanguage {
        Unknown = 0,
        ESSL = 1,
        GLSL = 2,
        OpenCL_C = 3,
        OpenCL_CPP = 4,
        HLSL = 5,
        CPP_for_OpenCL = 6,
        SYCL = 7,
        HERO_C = 8,
        NZSL = 9,
        WGSL = 10,
        Slang = 11,
        Zig = 12,
        Rust = 13,
    }
    name: "::mlir::spirv::SourceLanguage",
    summary: "valid SPIR-V SourceLanguage",
    storage: EnumStorage::Named("spirv.source_language"),
    attr_class: Some("SPIRV_SourceLanguageAttr"),
}

define_enum! {
    /// The operand kind `ExecutionModel`.
    #[repr(u32)]
    pub enum ExecutionModel {
        Vertex = 0,
        TessellationControl = 1,
        TessellationEvaluation = 2,
        Geometry = 3,
        Fragment = 4,
        GLCompute = 5,
        Kernel = 6,
        TaskNV = 5267,
        MeshNV = 5268,
        RayGenerationKHR = 5313,
        IntersectionKHR = 5314,
        AnyHitKHR = 5315,
        ClosestHitKHR = 5316,
        MissKHR = 5317,
        CallableKHR = 5318,
        TaskEXT = 5364,
        MeshEXT = 5365,
    }
    name: "::mlir::spirv::ExecutionModel",
    summary: "valid SPIR-V ExecutionModel",
    storage: EnumStorage::Named("spirv.execution_model"),
    attr_class: Some("SPIRV_ExecutionModelAttr"),
}

define_enum! {
    /// The operand kind `AddressingModel`.
    #[repr(u32)]
    pub enum AddressingModel {
        Logical = 0,
        Physical32 = 1,
        Physical64 = 2,
        PhysicalStorageBuffer64 = 5348,
    }
    name: "::mlir::spirv::AddressingModel",
    summary: "valid SPIR-V AddressingModel",
    storage: EnumStorage::Named("spirv.addressing_model"),
    attr_class: Some("SPIRV_AddressingModelAttr"),
}

define_enum! {
    /// The operand kind `MemoryModel`.
    #[repr(u32)]
    pub enum MemoryModel {
        Simple = 0,
        GLSL450 = 1,
        OpenCL = 2,
        Vulkan = 3,
    }
    name: "::mlir::spirv::MemoryModel",
    summary: "valid SPIR-V MemoryModel",
    storage: EnumStorage::Named("spirv.memory_model"),
    attr_class: Some("SPIRV_MemoryModelAttr"),
}

define_enum! {
    /// The operand kind `StorageClass`.
    #[repr(u32)]
    pub enum StorageClass {
        UniformConstant = 0,
        Input = 1,
        Uniform = 2,
        Output = 3,
        Workgroup = 4,
        CrossWorkgroup = 5,
        Private = 6,
        Function = 7,
        Generic = 8,
        PushConstant = 9,
        AtomicCounter = 10,
        Image = 11,
        StorageBuffer = 12,
        TileImageEXT = 4172,
        TileAttachmentQCOM = 4491,
        NodePayloadAMDX = 5068,
        CallableDataKHR = 5328,
        IncomingCallableDataKHR = 5329,
        RayPayloadKHR = 5338,
        HitAttributeKHR = 5339,
        IncomingRayPayloadKHR = 5342,
        ShaderRecordBufferKHR = 5343,
        PhysicalStorageBuffer = 5349,
        HitObjectAttributeNV = 5385,
        TaskPayloadWorkgroupEXT = 5402,
        HitObjectAttributeEXT = 5411,
        CodeSectionINTEL = 5605,
        DeviceOnlyINTEL = 5936,
        HostOnlyINTEL = 5937,
    }
    name: "::mlir::spirv::StorageClass",
    summary: "valid SPIR-V StorageClass",
    storage: EnumStorage::Named("spirv.storage_class"),
    attr_class: Some("SPIRV_StorageClassAttr"),
}

define_enum! {
    /// The operand kind `Dim`.
    #[repr(u32)]
    pub enum Dim {
        Dim1D = 0,
        Dim2D = 1,
        Dim3D = 2,
        Cube = 3,
        Rect = 4,
        Buffer = 5,
        SubpassData = 6,
        TileImageDataEXT = 4173,
    }
    name: "::mlir::spirv::Dim",
    summary: "valid SPIR-V Dim",
    storage: EnumStorage::Named("spirv.dim"),
    attr_class: Some("SPIRV_DimAttr"),
}

define_enum! {
    /// The operand kind `SamplerAddressingMode`.
    #[repr(u32)]
    pub enum SamplerAddressingMode {
        None = 0,
        ClampToEdge = 1,
        Clamp = 2,
        Repeat = 3,
        RepeatMirrored = 4,
    }
    name: "::mlir::spirv::SamplerAddressingMode",
    summary: "valid SPIR-V SamplerAddressingMode",
    storage: EnumStorage::Named("spirv.sampler_addressing_mode"),
    attr_class: Some("SPIRV_SamplerAddressingModeAttr"),
}

define_enum! {
    /// The operand kind `SamplerFilterMode`.
    #[repr(u32)]
    pub enum SamplerFilterMode {
        Nearest = 0,
        Linear = 1,
    }
    name: "::mlir::spirv::SamplerFilterMode",
    summary: "valid SPIR-V SamplerFilterMode",
    storage: EnumStorage::Named("spirv.sampler_filter_mode"),
    attr_class: Some("SPIRV_SamplerFilterModeAttr"),
}

define_enum! {
    /// The operand kind `ImageFormat`.
    #[repr(u32)]
    pub enum ImageFormat {
        Unknown = 0,
        Rgba32f = 1,
        Rgba16f = 2,
        R32f = 3,
        Rgba8 = 4,
        Rgba8Snorm = 5,
        Rg32f = 6,
        Rg16f = 7,
        R11fG11fB10f = 8,
        R16f = 9,
        Rgba16 = 10,
        Rgb10A2 = 11,
        Rg16 = 12,
        Rg8 = 13,
        R16 = 14,
        R8 = 15,
        Rgba16Snorm = 16,
        Rg16Snorm = 17,
        Rg8Snorm = 18,
        R16Snorm = 19,
        R8Snorm = 20,
        Rgba32i = 21,
        Rgba16i = 22,
        Rgba8i = 23,
        R32i = 24,
        Rg32i = 25,
        Rg16i = 26,
        Rg8i = 27,
        R16i = 28,
        R8i = 29,
        Rgba32ui = 30,
        Rgba16ui = 31,
        Rgba8ui = 32,
        R32ui = 33,
        Rgb10a2ui = 34,
        Rg32ui = 35,
        Rg16ui = 36,
        Rg8ui = 37,
        R16ui = 38,
        R8ui = 39,
        R64ui = 40,
        R64i = 41,
    }
    name: "::mlir::spirv::ImageFormat",
    summary: "valid SPIR-V ImageFormat",
    storage: EnumStorage::Named("spirv.image_format"),
    attr_class: Some("SPIRV_ImageFormatAttr"),
}

define_enum! {
    /// The operand kind `ImageChannelOrder`.
    #[repr(u32)]
    pub enum ImageChannelOrder {
        R = 0,
        A = 1,
        RG = 2,
        RA = 3,
        RGB = 4,
        RGBA = 5,
        BGRA = 6,
        ARGB = 7,
        Intensity = 8,
        Luminance = 9,
        Rx = 10,
        RGx = 11,
        RGBx = 12,
        Depth = 13,
        DepthStencil = 14,
        sRGB = 15,
        sRGBx = 16,
        sRGBA = 17,
        sBGRA = 18,
        ABGR = 19,
    }
    name: "::mlir::spirv::ImageChannelOrder",
    summary: "valid SPIR-V ImageChannelOrder",
    storage: EnumStorage::Named("spirv.image_channel_order"),
    attr_class: Some("SPIRV_ImageChannelOrderAttr"),
}

define_enum! {
    /// The operand kind `ImageChannelDataType`.
    #[repr(u32)]
    pub enum ImageChannelDataType {
        SnormInt8 = 0,
        SnormInt16 = 1,
        UnormInt8 = 2,
        UnormInt16 = 3,
        UnormShort565 = 4,
        UnormShort555 = 5,
        UnormInt101010 = 6,
        SignedInt8 = 7,
        SignedInt16 = 8,
        SignedInt32 = 9,
        UnsignedInt8 = 10,
        UnsignedInt16 = 11,
        UnsignedInt32 = 12,
        HalfFloat = 13,
        Float = 14,
        UnormInt24 = 15,
        UnormInt101010_2 = 16,
        UnormInt10X6EXT = 17,
        UnsignedIntRaw10EXT = 19,
        UnsignedIntRaw12EXT = 20,
        UnormInt2_101010EXT = 21,
        UnsignedInt10X6EXT = 22,
        UnsignedInt12X4EXT = 23,
        UnsignedInt14X2EXT = 24,
        UnormInt12X4EXT = 25,
        UnormInt14X2EXT = 26,
    }
    name: "::mlir::spirv::ImageChannelDataType",
    summary: "valid SPIR-V ImageChannelDataType",
    storage: EnumStorage::Named("spirv.image_channel_data_type"),
    attr_class: Some("SPIRV_ImageChannelDataTypeAttr"),
}

define_enum! {
    /// The operand kind `FPRoundingMode`.
    #[repr(u32)]
    pub enum FPRoundingMode {
        RTE = 0,
        RTZ = 1,
        RTP = 2,
        RTN = 3,
    }
    name: "::mlir::spirv::FPRoundingMode",
    summary: "valid SPIR-V FPRoundingMode",
    storage: EnumStorage::Named("spirv.fp_rounding_mode"),
    attr_class: Some("SPIRV_FPRoundingModeAttr"),
}

define_enum! {
    /// The operand kind `FPDenormMode`.
    #[repr(u32)]
    pub enum FPDenormMode {
        Preserve = 0,
        FlushToZero = 1,
    }
    name: "::mlir::spirv::FPDenormMode",
    summary: "valid SPIR-V FPDenormMode",
    storage: EnumStorage::Named("spirv.fp_denorm_mode"),
    attr_class: Some("SPIRV_FPDenormModeAttr"),
}

define_enum! {
    /// The operand kind `QuantizationModes`.
    #[repr(u32)]
    pub enum QuantizationModes {
        TRN = 0,
        TRN_ZERO = 1,
        RND = 2,
        RND_ZERO = 3,
        RND_INF = 4,
        RND_MIN_INF = 5,
        RND_CONV = 6,
        RND_CONV_ODD = 7,
    }
    name: "::mlir::spirv::QuantizationModes",
    summary: "valid SPIR-V QuantizationModes",
    storage: EnumStorage::Named("spirv.quantization_modes"),
    attr_class: Some("SPIRV_QuantizationModesAttr"),
}

define_enum! {
    /// The operand kind `FPOperationMode`.
    #[repr(u32)]
    pub enum FPOperationMode {
        IEEE = 0,
        ALT = 1,
    }
    name: "::mlir::spirv::FPOperationMode",
    summary: "valid SPIR-V FPOperationMode",
    storage: EnumStorage::Named("spirv.fp_operation_mode"),
    attr_class: Some("SPIRV_FPOperationModeAttr"),
}

define_enum! {
    /// The operand kind `OverflowModes`.
    #[repr(u32)]
    pub enum OverflowModes {
        WRAP = 0,
        SAT = 1,
        SAT_ZERO = 2,
        SAT_SYM = 3,
    }
    name: "::mlir::spirv::OverflowModes",
    summary: "valid SPIR-V OverflowModes",
    storage: EnumStorage::Named("spirv.overflow_modes"),
    attr_class: Some("SPIRV_OverflowModesAttr"),
}

define_enum! {
    /// The operand kind `LinkageType`.
    #[repr(u32)]
    pub enum LinkageType {
        Export = 0,
        Import = 1,
        LinkOnceODR = 2,
    }
    name: "::mlir::spirv::LinkageType",
    summary: "valid SPIR-V LinkageType",
    storage: EnumStorage::Named("spirv.linkage_type"),
    attr_class: Some("SPIRV_LinkageTypeAttr"),
}

define_enum! {
    /// The operand kind `AccessQualifier`.
    #[repr(u32)]
    pub enum AccessQualifier {
        ReadOnly = 0,
        WriteOnly = 1,
        ReadWrite = 2,
    }
    name: "::mlir::spirv::AccessQualifier",
    summary: "valid SPIR-V AccessQualifier",
    storage: EnumStorage::Named("spirv.access_qualifier"),
    attr_class: Some("SPIRV_AccessQualifierAttr"),
}

define_enum! {
    /// The operand kind `HostAccessQualifier`.
    #[repr(u32)]
    pub enum HostAccessQualifier {
        NoneINTEL = 0,
        ReadINTEL = 1,
        WriteINTEL = 2,
        ReadWriteINTEL = 3,
    }
    name: "::mlir::spirv::HostAccessQualifier",
    summary: "valid SPIR-V HostAccessQualifier",
    storage: EnumStorage::Named("spirv.host_access_qualifier"),
    attr_class: Some("SPIRV_HostAccessQualifierAttr"),
}

define_enum! {
    /// The operand kind `FunctionParameterAttribute`.
    #[repr(u32)]
    pub enum FunctionParameterAttribute {
        Zext = 0,
        Sext = 1,
        ByVal = 2,
        Sret = 3,
        NoAlias = 4,
        NoCapture = 5,
        NoWrite = 6,
        NoReadWrite = 7,
        RuntimeAlignedINTEL = 5940,
    }
    name: "::mlir::spirv::FunctionParameterAttribute",
    summary: "valid SPIR-V FunctionParameterAttribute",
    storage: EnumStorage::Named("spirv.function_parameter_attribute"),
    attr_class: Some("SPIRV_FunctionParameterAttributeAttr"),
}

define_enum! {
    /// The operand kind `Scope`.
    #[repr(u32)]
    pub enum Scope {
        CrossDevice = 0,
        Device = 1,
        Workgroup = 2,
        Subgroup = 3,
        Invocation = 4,
        QueueFamily = 5,
        ShaderCallKHR = 6,
    }
    name: "::mlir::spirv::Scope",
    summary: "valid SPIR-V Scope",
    storage: EnumStorage::Named("spirv.scope"),
    attr_class: Some("SPIRV_ScopeAttr"),
}

define_enum! {
    /// The operand kind `GroupOperation`.
    #[repr(u32)]
    pub enum GroupOperation {
        Reduce = 0,
        InclusiveScan = 1,
        ExclusiveScan = 2,
        ClusteredReduce = 3,
        PartitionedReduceNV = 6,
        PartitionedInclusiveScanNV = 7,
        PartitionedExclusiveScanNV = 8,
    }
    name: "::mlir::spirv::GroupOperation",
    summary: "valid SPIR-V GroupOperation",
    storage: EnumStorage::Named("spirv.group_operation"),
    attr_class: Some("SPIRV_GroupOperationAttr"),
}

define_enum! {
    /// The operand kind `KernelEnqueueFlags`.
    #[repr(u32)]
    pub enum KernelEnqueueFlags {
        NoWait = 0,
        WaitKernel = 1,
        WaitWorkGroup = 2,
    }
    name: "::mlir::spirv::KernelEnqueueFlags",
    summary: "valid SPIR-V KernelEnqueueFlags",
    storage: EnumStorage::Named("spirv.kernel_enqueue_flags"),
    attr_class: Some("SPIRV_KernelEnqueueFlagsAttr"),
}

define_enum! {
    /// The operand kind `RayQueryIntersection`.
    #[repr(u32)]
    pub enum RayQueryIntersection {
        RayQueryCandidateIntersectionKHR = 0,
        RayQueryCommittedIntersectionKHR = 1,
    }
    name: "::mlir::spirv::RayQueryIntersection",
    summary: "valid SPIR-V RayQueryIntersection",
    storage: EnumStorage::Named("spirv.ray_query_intersection"),
    attr_class: Some("SPIRV_RayQueryIntersectionAttr"),
}

define_enum! {
    /// The operand kind `RayQueryCommittedIntersectionType`.
    #[repr(u32)]
    pub enum RayQueryCommittedIntersectionType {
        RayQueryCommittedIntersectionNoneKHR = 0,
        RayQueryCommittedIntersectionTriangleKHR = 1,
        RayQueryCommittedIntersectionGeneratedKHR = 2,
    }
    name: "::mlir::spirv::RayQueryCommittedIntersectionType",
    summary: "valid SPIR-V RayQueryCommittedIntersectionType",
    storage: EnumStorage::Named("spirv.ray_query_committed_intersection_type"),
    attr_class: Some("SPIRV_RayQueryCommittedIntersectionTypeAttr"),
}

define_enum! {
    /// The operand kind `RayQueryCandidateIntersectionType`.
    #[repr(u32)]
    pub enum RayQueryCandidateIntersectionType {
        RayQueryCandidateIntersectionTriangleKHR = 0,
        RayQueryCandidateIntersectionAABBKHR = 1,
    }
    name: "::mlir::spirv::RayQueryCandidateIntersectionType",
    summary: "valid SPIR-V RayQueryCandidateIntersectionType",
    storage: EnumStorage::Named("spirv.ray_query_candidate_intersection_type"),
    attr_class: Some("SPIRV_RayQueryCandidateIntersectionTypeAttr"),
}

define_enum! {
    /// The operand kind `PackedVectorFormat`.
    #[repr(u32)]
    pub enum PackedVectorFormat {
        PackedVectorFormat4x8Bit = 0,
    }
    name: "::mlir::spirv::PackedVectorFormat",
    summary: "valid SPIR-V PackedVectorFormat",
    storage: EnumStorage::Named("spirv.packed_vector_format"),
    attr_class: Some("SPIRV_PackedVectorFormatAttr"),
}

define_enum! {
    /// The operand kind `CooperativeMatrixLayout`.
    #[repr(u32)]
    pub enum CooperativeMatrixLayoutKHR {
        RowMajor = 0,
        ColumnMajor = 1,
        RowBlockedInterleavedARM = 4202,
        ColumnBlockedInterleavedARM = 4203,
    }
    name: "::mlir::spirv::CooperativeMatrixLayoutKHR",
    summary: "valid SPIR-V Cooperative Matrix Layout (KHR)",
    storage: EnumStorage::Named("spirv.coop_matrix_layout_khr"),
    attr_class: Some("SPIRV_KHR_CooperativeMatrixLayoutAttr"),
}

define_enum! {
    /// The operand kind `CooperativeMatrixUse`.
    #[repr(u32)]
    pub enum CooperativeMatrixUseKHR {
        MatrixA = 0,
        MatrixB = 1,
        MatrixAcc = 2,
    }
    name: "::mlir::spirv::CooperativeMatrixUseKHR",
    summary: "valid SPIR-V Cooperative Matrix Use (KHR)",
    storage: EnumStorage::Named("spirv.coop_matrix_use_khr"),
    attr_class: Some("SPIRV_KHR_CooperativeMatrixUseAttr"),
}

define_enum! {
    /// The operand kind `TensorClampMode`.
    #[repr(u32)]
    pub enum TensorClampMode {
        Undefined = 0,
        Constant = 1,
        ClampToEdge = 2,
        Repeat = 3,
        RepeatMirrored = 4,
    }
    name: "::mlir::spirv::TensorClampMode",
    summary: "valid SPIR-V TensorClampMode",
    storage: EnumStorage::Named("spirv.tensor_clamp_mode"),
    attr_class: Some("SPIRV_TensorClampModeAttr"),
}

define_enum! {
    /// The operand kind `InitializationModeQualifier`.
    #[repr(u32)]
    pub enum InitializationModeQualifier {
        InitOnDeviceReprogramINTEL = 0,
        InitOnDeviceResetINTEL = 1,
    }
    name: "::mlir::spirv::InitializationModeQualifier",
    summary: "valid SPIR-V InitializationModeQualifier",
    storage: EnumStorage::Named("spirv.initialization_mode_qualifier"),
    attr_class: Some("SPIRV_InitializationModeQualifierAttr"),
}

define_enum! {
    /// The operand kind `LoadCacheControl`.
    #[repr(u32)]
    pub enum LoadCacheControl {
        Uncached = 0,
        Cached = 1,
        Streaming = 2,
        InvalidateAfterR = 3,
        ConstCached = 4,
    }
    name: "::mlir::spirv::LoadCacheControl",
    summary: "valid SPIR-V LoadCacheControl",
    storage: EnumStorage::Named("spirv.load_cache_control"),
    attr_class: Some("SPIRV_INTEL_LoadCacheControlAttr"),
}

define_enum! {
    /// The operand kind `StoreCacheControl`.
    #[repr(u32)]
    pub enum StoreCacheControl {
        Uncached = 0,
        WriteThrough = 1,
        WriteBack = 2,
        Streaming = 3,
    }
    name: "::mlir::spirv::StoreCacheControl",
    summary: "valid SPIR-V StoreCacheControl",
    storage: EnumStorage::Named("spirv.store_cache_control"),
    attr_class: Some("SPIRV_INTEL_StoreCacheControlAttr"),
}

define_enum! {
    /// The operand kind `NamedMaximumNumberOfRegisters`.
    #[repr(u32)]
    pub enum NamedMaximumNumberOfRegisters {
        AutoINTEL = 0,
    }
    name: "::mlir::spirv::NamedMaximumNumberOfRegisters",
    summary: "valid SPIR-V NamedMaximumNumberOfRegisters",
    storage: EnumStorage::Named("spirv.named_maximum_number_of_registers"),
    attr_class: Some("SPIRV_NamedMaximumNumberOfRegistersAttr"),
}

define_enum! {
    /// The operand kind `FPEncoding`.
    #[repr(u32)]
    pub enum FPEncoding {
        BFloat16KHR = 0,
        Float8E4M3EXT = 4214,
        Float8E5M2EXT = 4215,
    }
    name: "::mlir::spirv::FPEncoding",
    summary: "valid SPIR-V FPEncoding",
    storage: EnumStorage::Named("spirv.f_p_encoding"),
    attr_class: Some("SPIRV_FPEncodingAttr"),
}

define_enum! {
    /// The operand kind `CooperativeVectorMatrixLayout`.
    #[repr(u32)]
    pub enum CooperativeVectorMatrixLayout {
        RowMajorNV = 0,
        ColumnMajorNV = 1,
        InferencingOptimalNV = 2,
        TrainingOptimalNV = 3,
    }
    name: "::mlir::spirv::CooperativeVectorMatrixLayout",
    summary: "valid SPIR-V CooperativeVectorMatrixLayout",
    storage: EnumStorage::Named("spirv.cooperative_vector_matrix_layout"),
    attr_class: Some("SPIRV_CooperativeVectorMatrixLayoutAttr"),
}

define_enum! {
    /// The operand kind `ComponentType`.
    #[repr(u32)]
    pub enum ComponentType {
        Float16NV = 0,
        Float32NV = 1,
        Float64NV = 2,
        SignedInt8NV = 3,
        SignedInt16NV = 4,
        SignedInt32NV = 5,
        SignedInt64NV = 6,
        UnsignedInt8NV = 7,
        UnsignedInt16NV = 8,
        UnsignedInt32NV = 9,
        UnsignedInt64NV = 10,
        SignedInt8PackedNV = 1000491000,
        UnsignedInt8PackedNV = 1000491001,
        FloatE4M3NV = 1000491002,
        FloatE5M2NV = 1000491003,
    }
    name: "::mlir::spirv::ComponentType",
    summary: "valid SPIR-V ComponentType",
    storage: EnumStorage::Named("spirv.component_type"),
    attr_class: Some("SPIRV_ComponentTypeAttr"),
}

define_enum! {
    /// Whether an image holds depths.
    #[repr(u32)]
    pub enum ImageDepthInfo {
        NoDepth = 0,
        IsDepth = 1,
        DepthUnknown = 2,
    }
    name: "::mlir::spirv::ImageDepthInfo",
    summary: "valid SPIR-V Image Depth specification",
    storage: EnumStorage::Named("spirv.image_depth_info"),
    attr_class: Some("SPIRV_DepthAttr"),
}

define_enum! {
    /// Whether an image has layers.
    #[repr(u32)]
    pub enum ImageArrayedInfo {
        NonArrayed = 0,
        Arrayed = 1,
    }
    name: "::mlir::spirv::ImageArrayedInfo",
    summary: "valid SPIR-V Image Arrayed specification",
    storage: EnumStorage::Named("spirv.image_arrayed_info"),
    attr_class: Some("SPIRV_ArrayedAttr"),
}

define_enum! {
    /// How many samples a texel has.
    #[repr(u32)]
    pub enum ImageSamplingInfo {
        SingleSampled = 0,
        MultiSampled = 1,
    }
    name: "::mlir::spirv::ImageSamplingInfo",
    summary: "valid SPIR-V Image Sampling specification",
    storage: EnumStorage::Named("spirv.image_sampling_info"),
    attr_class: Some("SPIRV_SamplingAttr"),
}

define_enum! {
    /// Whether an image is read through a sampler.
    #[repr(u32)]
    pub enum ImageSamplerUseInfo {
        SamplerUnknown = 0,
        NeedSampler = 1,
        NoSampler = 2,
    }
    name: "::mlir::spirv::ImageSamplerUseInfo",
    summary: "valid SPIR-V Sampler Use specification",
    storage: EnumStorage::Named("spirv.image_sampler_use_info"),
    attr_class: Some("SPIRV_SamplerUseAttr"),
}

define_enum! {
    /// How a matrix is stored.
    #[repr(u32)]
    pub enum MatrixLayout {
        ColumnMajor = 0,
        RowMajor = 1,
        PackedA = 2,
        PackedB = 3,
    }
    name: "::mlir::spirv::MatrixLayout",
    summary: "valid SPIR-V MatrixLayout",
    storage: EnumStorage::Named("spirv.matrixLayout"),
    attr_class: Some("SPIRV_MatrixLayoutAttr"),
}
