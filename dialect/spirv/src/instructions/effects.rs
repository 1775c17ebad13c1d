//! The effects of the ops that are made from the grammar, by families.

// Opcodes keep the grammar's names.
#![allow(non_upper_case_globals)]

use tessir_engine::Trait;

use super::is_terminator;
use crate::grammar::{Class, Instruction};
use crate::opcode::*;

/// Whether an image instruction finds its level of detail from the neighbouring invocations.
const fn takes_derivatives(opcode: u32) -> bool {
    matches!(
        opcode,
        ImageSampleImplicitLod
            | ImageSampleDrefImplicitLod
            | ImageSampleProjImplicitLod
            | ImageSampleProjDrefImplicitLod
            | ImageSparseSampleImplicitLod
            | ImageSparseSampleDrefImplicitLod
            | ImageSparseSampleProjImplicitLod
            | ImageSparseSampleProjDrefImplicitLod
            | ImageQueryLod
            | ImageSampleFootprintNV
    )
}

/// Whether the invocations of a group run the instruction together.
const fn is_collective(instruction: &Instruction) -> bool {
    match instruction.opcode {
        MemoryBarrier => false,
        GroupReserveReadPipePackets..=GroupCommitWritePipe
        | CooperativeMatrixLoadKHR..=CooperativeMatrixMulAddKHR
        | CompositeConstructCoopMatQCOM..=CompositeExtractCoopMatQCOM
        | CooperativeMatrixConvertNV
        | SetMeshOutputsEXT
        | CooperativeMatrixLoadNV..=CooperativeMatrixMulAddNV
        | BeginInvocationInterlockEXT..=CooperativeMatrixPerElementOpNV
        | CooperativeMatrixTransposeNV => true,
        _ => matches!(instruction.class, Class::Barrier | Class::Group | Class::NonUniform),
    }
}

/// An instruction has unknown effects unless its chapter of the specification rules them out.
pub(super) const fn traits(instruction: &Instruction) -> &'static [Trait] {
    const UNKNOWN: &[Trait] = &[];
    const PURE: &[Trait] = &[Trait::Pure];
    /// It may have undefined behaviour, or need a descriptor that is not bound.
    const NONE: &[Trait] = &[Trait::NoEffects];
    const READS: &[Trait] = &[Trait::Reads("")];
    const WRITES: &[Trait] = &[Trait::Writes("")];
    const EXCHANGES: &[Trait] = &[Trait::Convergent, Trait::NoEffects];
    match (instruction.opcode, instruction.class) {
        (EmitMeshTasksEXT, _) => &[Trait::Convergent, Trait::Terminator],
        (opcode, _) if is_terminator(opcode) => &[Trait::Terminator],

        // Among invocations. A demotion changes who takes part, and has unknown effects.
        (_, Class::Derivative) => EXCHANGES,
        (opcode, _) if takes_derivatives(opcode) => &[Trait::Convergent, Trait::Reads("")],
        (GroupNonUniformInverseBallot..=GroupNonUniformBallotFindMSB, _) => EXCHANGES,
        (_, Class::NonUniform)
        | (GroupAll..=GroupSMax | GroupIMulKHR..=GroupLogicalXorKHR, _)
        | (SubgroupBallotKHR | SubgroupFirstInvocationKHR, _)
        | (SubgroupAllKHR..=SubgroupReadInvocationKHR, _)
        | (GroupIAddNonUniformAMD..=GroupSMaxNonUniformAMD, _)
        | (SubgroupShuffleINTEL..=SubgroupShuffleXorINTEL, _) => {
            &[Trait::Convergent, Trait::Reads("")]
        }
        (
            CooperativeMatrixMulAddNV | CooperativeMatrixConvertNV | CooperativeMatrixTransposeNV,
            _,
        ) => EXCHANGES,
        _ if is_collective(instruction) => &[Trait::Convergent],

        // Pointers
        (ImageTexelPointer | AccessChain..=InBoundsPtrAccessChain | PtrEqual..=PtrDiff, _) => NONE,
        (UntypedAccessChainKHR..=UntypedArrayLengthKHR | RawAccessChainNV | SizeOf, _) => NONE,
        (gl::Modf | gl::Frexp | cl::vstoren | cl::vstore_half..=cl::vstore_halfn_r, _) => WRITES,
        (cl::vstorea_halfn | cl::vstorea_halfn_r | cl::fract | cl::frexp | cl::lgamma_r, _) => {
            WRITES
        }
        (cl::modf | cl::remquo | cl::sincos, _) => WRITES,
        (
            cl::vloadn..=cl::vloada_halfn | gl::InterpolateAtCentroid..=gl::InterpolateAtOffset,
            _,
        ) => READS,
        (cl::printf | cl::prefetch, _) => UNKNOWN,

        // Images. A texel of a storage image can change between two reads.
        (ImageWrite | ImageRead | ImageSparseRead, _) => UNKNOWN,
        (SampledImage | Image..=ImageQuerySamples | ImageSparseTexelsResident, _) => NONE,
        (
            ..=ImageSparseRead | ImageSampleWeightedQCOM..=ImageBlockMatchGatherSADQCOM,
            Class::Image,
        ) => READS,

        // Rays, and the state of an invocation
        (RayQueryGetIntersectionTypeKHR | RayQueryGetIntersectionTriangleVertexPositionsKHR, _)
        | (RayQueryGetRayTMinKHR..=RayQueryGetIntersectionWorldToObjectKHR, _)
        | (IsHelperInvocationEXT, _) => READS,

        // Computing
        (UDiv | SDiv | UMod..=SMod | ConvertUToAccelerationStructureKHR, _) => NONE,
        (CreateTensorLayoutNV..=TensorViewSetStrideNV | TensorViewSetClipNV, _) => NONE,
        (TensorLayoutSetBlockSizeNV | CooperativeMatrixLengthNV, _) => NONE,
        (FmaKHR | CompositeConstructReplicateEXT | BitwiseFunctionINTEL, _) => PURE,
        (UCountLeadingZerosINTEL..=UMul32x16INTEL, _) | (_, Class::Extended) => PURE,
        (
            ..=PtrDiff,
            Class::Arithmetic
            | Class::Bit
            | Class::Composite
            | Class::Conversion
            | Class::RelationalAndLogical,
        ) => PURE,
        _ => UNKNOWN,
    }
}
