//! The list of the enums.

// Written by scripts/spirv-grammar.py. Change the script, not this file.
//
// From the SPIR-V grammar, Copyright 2014-2024 The Khronos Group Inc., under the MIT licence (see
// LICENSE-KHRONOS). Modifications to this file may mean it no longer accurately reflects Khronos
// standards. The unmodified, normative versions of Khronos specifications and header information
// are located at https://www.khronos.org/registry/

use tessir_engine::{Enum, EnumDef};

use super::*;

/// The declaration of each enum and bit set.
pub static ALL: &[&EnumDef] = &[
    AccessQualifier::DEF,
    AddressingModel::DEF,
    BuiltIn::DEF,
    Capability::DEF,
    ClientAPI::DEF,
    ComponentType::DEF,
    CooperativeMatrixLayoutKHR::DEF,
    CooperativeMatrixOperandsKHR::DEF,
    CooperativeMatrixReduce::DEF,
    CooperativeMatrixUseKHR::DEF,
    CooperativeVectorMatrixLayout::DEF,
    Decoration::DEF,
    DeviceType::DEF,
    Dim::DEF,
    ExecutionMode::DEF,
    ExecutionModel::DEF,
    Extension::DEF,
    FPDenormMode::DEF,
    FPEncoding::DEF,
    FPFastMathMode::DEF,
    FPOperationMode::DEF,
    FPRoundingMode::DEF,
    FragmentShadingRate::DEF,
    FunctionControl::DEF,
    FunctionParameterAttribute::DEF,
    GroupOperation::DEF,
    HostAccessQualifier::DEF,
    ImageArrayedInfo::DEF,
    ImageChannelDataType::DEF,
    ImageChannelOrder::DEF,
    ImageDepthInfo::DEF,
    ImageFormat::DEF,
    ImageOperands::DEF,
    ImageSamplerUseInfo::DEF,
    ImageSamplingInfo::DEF,
    InitializationModeQualifier::DEF,
    KernelEnqueueFlags::DEF,
    KernelProfilingInfo::DEF,
    LinkageType::DEF,
    LoadCacheControl::DEF,
    LoopControl::DEF,
    MatrixLayout::DEF,
    MatrixMultiplyAccumulateOperands::DEF,
    MemoryAccess::DEF,
    MemoryModel::DEF,
    MemorySemantics::DEF,
    NamedMaximumNumberOfRegisters::DEF,
    OverflowModes::DEF,
    PackedVectorFormat::DEF,
    QuantizationModes::DEF,
    RawAccessChainOperands::DEF,
    RayFlags::DEF,
    RayQueryCandidateIntersectionType::DEF,
    RayQueryCommittedIntersectionType::DEF,
    RayQueryIntersection::DEF,
    SamplerAddressingMode::DEF,
    SamplerFilterMode::DEF,
    Scope::DEF,
    SelectionControl::DEF,
    SourceLanguage::DEF,
    StorageClass::DEF,
    StoreCacheControl::DEF,
    TensorAddressingOperands::DEF,
    TensorClampMode::DEF,
    TensorOperands::DEF,
    Vendor::DEF,
    Version::DEF,
    &crate::grammar::OPCODE,
];
