//! The signatures of the core instructions, by families.

use super::extended;
use super::rule::*;
use crate::opcode::*;

/// A table from opcodes to [`Signature`]s, which are built at compile time.
macro_rules! signatures {
    ($opcode:ident, $otherwise:expr; $($pattern:pat => [$($rule:expr),* $(,)?],)*) => {
        match $opcode {
            $($pattern => const { &[$($rule),*] },)*
            _ => $otherwise,
        }
    };
}
pub(super) use signatures;

const COOP_INTS: Rule = INTS.or_cooperative();
const COOP_UINTS: Rule = UINTS.or_cooperative();
const COOP_FLOATS: Rule = FLOATS.or_cooperative();
const COOP_ANY_FLOATS: Rule = ANY_FLOATS.or_cooperative();
const COOP_NUMBERS: Rule = NUMBERS.cooperative();
const FLOAT_VECTOR: Rule = FLOATS.vector();
const MATRIX: Rule = FLOATS.matrix();
const VEC3: Rule = FLOAT32.vector_of(3);
const BALLOT: Rule = UINTS.vector_of(4).bits(32);
const STRUCT: Rule = declared(TypeStruct);
const IMAGE: Rule = declared(TypeImage);
const SAMPLED_IMAGE: Rule = declared(TypeSampledImage);
const SCENE: Rule = declared(TypeAccelerationStructureKHR);
const PIPE: Rule = declared(TypePipe);
const RESERVATION: Rule = declared(TypeReserveId);
/// What an atomic instruction works on.
const ATOMIC: Rule = NUMBERS.pointee_of(FIRST);
const ATOMIC_INT: Rule = INT.pointee_of(FIRST);

/// The signature of the core or extended instruction with this opcode. It is empty if nothing is
/// known, or if another rule says it all. The grammar answers for scopes and memory semantics.
#[rustfmt::skip]
pub(crate) fn signature(opcode: u32) -> Signature {
    signatures! { opcode, extended::signature(opcode);
        // Memory
        Variable => [POINTER, ANY, ANY.pointee_of(RESULT)],
        UntypedVariableKHR => [declared(TypeUntypedPointerKHR)],
        Load => [ANY.pointee_of(FIRST), POINTER],
        Store => [ANY, POINTER, ANY.pointee_of(FIRST)],
        CopyMemory => [ANY, POINTER, POINTER],
        CopyMemorySized => [ANY, POINTER, POINTER, INT],
        AccessChain..=PtrAccessChain | InBoundsPtrAccessChain => [POINTER, POINTER],
        UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR | UntypedPtrAccessChainKHR
        | UntypedInBoundsPtrAccessChainKHR => [POINTER, ANY, POINTER],
        ImageTexelPointer => [POINTER, POINTER, INTS, INT],
        ArrayLength => [UINT, POINTER],
        UntypedArrayLengthKHR => [UINT, STRUCT, POINTER],
        GenericPtrMemSemantics | SizeOf => [INT32, POINTER],
        PtrEqual | PtrNotEqual => [BOOL, POINTER, POINTER],
        PtrDiff => [INT, POINTER, POINTER],
        LifetimeStart | LifetimeStop => [ANY, POINTER],

        // Composites
        VectorExtractDynamic => [ANY.component_of(FIRST), SCALARS.vector(), INT],
        VectorInsertDynamic => [SCALARS.vector(), SAME, ANY.component_of(RESULT), INT],
        CompositeInsert => [ANY, ANY, SAME],
        CopyObject | FreezeKHR | ArithmeticFenceEXT => [ANY, SAME],
        Select => [ANY, BOOLS, SAME, SAME],
        Transpose => [ANY_FLOATS.matrix(), ANY_FLOATS.matrix()],

        // Conversions
        ConvertFToU => [COOP_UINTS, COOP_ANY_FLOATS.as_many_as(RESULT)],
        ConvertFToS => [COOP_INTS, COOP_ANY_FLOATS.as_many_as(RESULT)],
        ConvertSToF | ConvertUToF => [COOP_ANY_FLOATS, COOP_INTS.as_many_as(RESULT)],
        UConvert => [COOP_UINTS, COOP_INTS.as_many_as(RESULT)],
        SConvert => [COOP_INTS, COOP_INTS.as_many_as(RESULT)],
        FConvert => [COOP_ANY_FLOATS, COOP_ANY_FLOATS.as_many_as(RESULT)],
        SatConvertSToU | SatConvertUToS | BitCount => [INTS, INTS.as_many_as(RESULT)],
        PtrCastToGeneric..=GenericCastToPtrExplicit => [POINTER, POINTER],
        ConvertPtrToU => [UINTS],
        ConvertUToPtr => [ANY, INTS],
        ConvertFToBF16INTEL => [INTS.bits(16), FLOATS.bits(32).as_many_as(RESULT)],
        ConvertBF16ToFINTEL => [FLOATS.bits(32), INTS.bits(16).as_many_as(RESULT)],
        QuantizeToF16 | RoundFToTF32INTEL | DPdx..=FwidthCoarse => [FLOATS, SAME],

        // Arithmetic
        SNegate | IAdd | ISub | IMul | SDiv => [COOP_INTS, COOP_INTS.like(RESULT), COOP_INTS.like(RESULT)],
        UDiv => [COOP_UINTS, COOP_UINTS.like(RESULT), COOP_UINTS.like(RESULT)],
        UMod => [UINTS, UINTS.like(RESULT), UINTS.like(RESULT)],
        SRem | SMod | BitwiseOr..=Not | UCountLeadingZerosINTEL..=UMul32x16INTEL
            => [INTS, INTS.like(RESULT), INTS.like(RESULT)],
        FNegate | FAdd | FSub | FMul | FDiv => [COOP_FLOATS, COOP_FLOATS.like(RESULT), COOP_FLOATS.like(RESULT)],
        FRem | FMod | FmaKHR => [FLOATS, FLOATS.like(RESULT), FLOATS.like(RESULT), FLOATS.like(RESULT)],
        IAddCarry | ISubBorrow | UMulExtended => [STRUCT, UINTS, ANY.same_as(FIRST)],
        SMulExtended => [STRUCT, INTS, ANY.same_as(FIRST)],
        VectorTimesScalar => [FLOAT_VECTOR, FLOAT_VECTOR.like(RESULT), ANY.component_of(RESULT)],
        MatrixTimesScalar => [NUMBERS.matrix().or_cooperative(), SAME, ANY.component_of(RESULT)],
        VectorTimesMatrix => [FLOAT_VECTOR, FLOAT_VECTOR, MATRIX],
        MatrixTimesVector => [FLOAT_VECTOR, MATRIX, FLOAT_VECTOR],
        MatrixTimesMatrix => [MATRIX, MATRIX, MATRIX],
        OuterProduct => [MATRIX, FLOAT_VECTOR, FLOAT_VECTOR],
        Dot => [ANY.component_of(FIRST), ANY_FLOATS.vector(), ANY_FLOATS.like(FIRST)],
        SDot | SUDot => [INT, INTS, INTS.like(FIRST)],
        UDot => [UINT, INTS, INTS.like(FIRST)],
        SDotAccSat | SUDotAccSat => [INT, INTS, INTS.like(FIRST), SAME],
        UDotAccSat => [UINT, INTS, INTS.like(FIRST), SAME],

        // Bits
        ShiftRightLogical..=ShiftLeftLogical => [INTS, INTS.like(RESULT), INTS.as_many_as(RESULT)],
        BitFieldInsert => [INTS, SAME, SAME, INT, INT],
        BitFieldSExtract | BitFieldUExtract | BitReverse => [INTS, SAME, INT, INT],
        BitwiseFunctionINTEL => [INTS, SAME, SAME, SAME, INT],

        // Comparisons and logic
        Any | All => [BOOL, BOOLS.vector()],
        IsNan..=Unordered | FOrdEqual..=FUnordGreaterThanEqual => [BOOLS, FLOATS.as_many_as(RESULT), ANY.same_as(FIRST)],
        IEqual..=SLessThanEqual => [BOOLS, INTS.as_many_as(RESULT), INTS.like(FIRST)],
        LogicalEqual..=LogicalNot => [BOOLS, SAME, SAME],
        AssumeTrueKHR => [ANY, BOOL],
        ExpectKHR => [SCALARS, SAME, SAME],

        // Images. A texel is in the result, which can also say whether it is resident.
        SampledImage => [SAMPLED_IMAGE, IMAGE, declared(TypeSampler)],
        Image => [IMAGE, SAMPLED_IMAGE],
        ImageSampleImplicitLod | ImageSampleProjImplicitLod | ImageSampleProjExplicitLod
        | ImageSparseSampleImplicitLod | ImageSparseSampleProjImplicitLod
        | ImageSparseSampleProjExplicitLod => [ANY, SAMPLED_IMAGE, FLOATS],
        ImageSampleExplicitLod | ImageSparseSampleExplicitLod => [ANY, SAMPLED_IMAGE, NUMBERS],
        ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageSampleProjDrefImplicitLod
        | ImageSampleProjDrefExplicitLod | ImageDrefGather | ImageSparseSampleDrefImplicitLod
        | ImageSparseSampleDrefExplicitLod | ImageSparseSampleProjDrefImplicitLod
        | ImageSparseSampleProjDrefExplicitLod | ImageSparseDrefGather => [ANY, SAMPLED_IMAGE, FLOATS, FLOAT32],
        ImageGather | ImageSparseGather => [ANY, SAMPLED_IMAGE, FLOATS, INT32],
        ImageFetch | ImageRead | ImageWrite | ImageSparseFetch | ImageSparseRead => [ANY, IMAGE, INTS],
        ImageQueryFormat | ImageQueryOrder | ImageQueryLevels | ImageQuerySamples => [INT, IMAGE],
        ImageQuerySizeLod | ImageQuerySize => [INTS, IMAGE, INT],
        ImageQueryLod => [FLOATS.vector_of(2), SAMPLED_IMAGE, NUMBERS],
        ImageSparseTexelsResident => [BOOL, INT],

        // Atomics and barriers
        AtomicLoad | AtomicExchange => [ATOMIC, POINTER, ANY, ANY, SAME],
        AtomicStore => [ANY, POINTER, ANY, ANY, ATOMIC],
        AtomicCompareExchange | AtomicCompareExchangeWeak => [ATOMIC_INT, POINTER, ANY, ANY, ANY, SAME, SAME],
        AtomicIIncrement..=AtomicXor => [ATOMIC_INT, POINTER, ANY, ANY, SAME],
        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => [FLOATS.pointee_of(FIRST), POINTER, ANY, ANY, SAME],
        AtomicFlagTestAndSet => [BOOL, POINTER],
        AtomicFlagClear => [ANY, POINTER],
        NamedBarrierInitialize => [declared(TypeNamedBarrier), INT32],
        MemoryNamedBarrier => [ANY, declared(TypeNamedBarrier)],

        // Groups
        GroupAsyncCopy => [declared(TypeEvent), ANY, POINTER, POINTER, INT, INT, SAME],
        GroupWaitEvents => [ANY, ANY, INT32, POINTER],
        GroupAll | GroupAny | GroupNonUniformElect..=GroupNonUniformAny => [BOOL, ANY, BOOL],
        GroupBroadcast => [SCALARS, ANY, SAME, INTS],
        GroupIAdd | GroupUMin | GroupSMin | GroupUMax | GroupSMax | GroupIMulKHR
        | GroupBitwiseAndKHR..=GroupBitwiseXorKHR | GroupIAddNonUniformAMD | GroupUMinNonUniformAMD
        | GroupSMinNonUniformAMD | GroupUMaxNonUniformAMD | GroupSMaxNonUniformAMD
        | GroupNonUniformIAdd | GroupNonUniformIMul | GroupNonUniformSMin | GroupNonUniformSMax
        | GroupNonUniformBitwiseAnd..=GroupNonUniformBitwiseXor => [INTS, ANY, ANY, SAME, INTS],
        GroupNonUniformUMin | GroupNonUniformUMax => [UINTS, ANY, ANY, SAME, INTS],
        GroupFAdd | GroupFMin | GroupFMax | GroupFMulKHR | GroupFAddNonUniformAMD | GroupFMinNonUniformAMD
        | GroupFMaxNonUniformAMD | GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin
        | GroupNonUniformFMax => [FLOATS, ANY, ANY, SAME, INTS],
        GroupLogicalAndKHR..=GroupLogicalXorKHR | GroupNonUniformLogicalAnd..=GroupNonUniformLogicalXor
            => [BOOLS, ANY, ANY, SAME, INTS],
        GroupNonUniformAllEqual => [BOOL, ANY, SCALARS],
        GroupNonUniformBroadcast | GroupNonUniformBroadcastFirst | GroupNonUniformShuffle..=GroupNonUniformShuffleDown
        | GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap | GroupNonUniformRotateKHR
            => [SCALARS, ANY, SAME, UINT, UINT],
        GroupNonUniformBallot => [BALLOT, ANY, BOOL],
        GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => [BOOL, ANY, BALLOT, UINT],
        GroupNonUniformBallotBitCount => [UINT, ANY, ANY, BALLOT],
        GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => [UINT, ANY, BALLOT],
        GroupNonUniformPartitionEXT => [BALLOT, SCALARS],
        SubgroupBallotKHR => [INTS.vector_of(4), BOOL],
        SubgroupAllKHR | SubgroupAnyKHR | GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR => [BOOL, BOOL],
        SubgroupAllEqualKHR => [BOOL, SCALARS],
        SubgroupFirstInvocationKHR | SubgroupReadInvocationKHR | SubgroupShuffleINTEL | SubgroupShuffleXorINTEL
            => [SCALARS, SAME, INT],
        SubgroupShuffleDownINTEL | SubgroupShuffleUpINTEL => [SCALARS, SAME, SAME, INT],
        SubgroupBlockReadINTEL | SubgroupBlockWriteINTEL => [ANY, POINTER],

        // Cooperative matrices
        CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV => [UINT.bits(32), COOP_NUMBERS],
        CooperativeMatrixLoadKHR => [COOP_NUMBERS, POINTER, INT32, INT],
        CooperativeMatrixStoreKHR => [ANY, POINTER, COOP_NUMBERS, INT32, INT],
        CooperativeMatrixLoadNV => [COOP_NUMBERS, POINTER, INT, BOOL],
        CooperativeMatrixStoreNV => [ANY, POINTER, COOP_NUMBERS, INT, BOOL],
        CooperativeMatrixMulAddKHR | CooperativeMatrixMulAddNV => [COOP_NUMBERS, COOP_NUMBERS, COOP_NUMBERS, COOP_NUMBERS],
        CooperativeMatrixConvertNV | CooperativeMatrixTransposeNV | CooperativeMatrixReduceNV => [COOP_NUMBERS, COOP_NUMBERS],
        CooperativeMatrixLoadTensorNV => [COOP_NUMBERS, POINTER, COOP_NUMBERS, declared(TypeTensorLayoutNV)],
        CooperativeMatrixStoreTensorNV => [ANY, POINTER, COOP_NUMBERS, declared(TypeTensorLayoutNV)],
        CreateTensorLayoutNV | TensorLayoutSetDimensionNV..=TensorLayoutSetClampValueNV
        | TensorLayoutSetBlockSizeNV => [declared(TypeTensorLayoutNV), SAME],
        CreateTensorViewNV..=TensorViewSetStrideNV | TensorViewSetClipNV => [declared(TypeTensorViewNV), SAME],

        // The stages of a pipeline
        EmitStreamVertex | EndStreamPrimitive => [ANY, INT],
        EmitMeshTasksEXT => [ANY, UINT.bits(32), UINT.bits(32), UINT.bits(32), POINTER],
        SetMeshOutputsEXT => [ANY, UINT.bits(32), UINT.bits(32)],
        IsHelperInvocationEXT => [BOOL],
        ReadClockKHR => [UINTS],

        // Rays
        TraceRayKHR => [ANY, SCENE, INT32, INT32, INT32, INT32, INT32, VEC3, FLOAT32, VEC3, FLOAT32, POINTER],
        ExecuteCallableKHR => [ANY, INT32, POINTER],
        ReportIntersectionKHR => [BOOL, FLOAT32, INT32],
        ConvertUToAccelerationStructureKHR => [SCENE, INTS],
        RayQueryInitializeKHR => [ANY, POINTER, SCENE, INT32, INT32, VEC3, FLOAT32, VEC3, FLOAT32],
        RayQueryTerminateKHR..=RayQueryConfirmIntersectionKHR => [ANY, POINTER, FLOAT32],
        RayQueryProceedKHR | RayQueryGetIntersectionFrontFaceKHR
        | RayQueryGetIntersectionCandidateAABBOpaqueKHR => [BOOL, POINTER, INT32],
        RayQueryGetRayTMinKHR | RayQueryGetIntersectionTKHR => [FLOAT32, POINTER, INT32],
        RayQueryGetIntersectionTypeKHR | RayQueryGetRayFlagsKHR
        | RayQueryGetIntersectionInstanceCustomIndexKHR..=RayQueryGetIntersectionPrimitiveIndexKHR
            => [INT32, POINTER, INT32],
        RayQueryGetIntersectionBarycentricsKHR => [FLOAT32.vector_of(2), POINTER, INT32],
        RayQueryGetIntersectionObjectRayDirectionKHR..=RayQueryGetWorldRayOriginKHR => [VEC3, POINTER, INT32],
        RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR => [MATRIX, POINTER, INT32],
        HitObjectTraceRayNV | HitObjectTraceRayMotionNV | HitObjectTraceRayEXT | HitObjectTraceRayMotionEXT
        | HitObjectTraceReorderExecuteEXT | HitObjectTraceMotionReorderExecuteEXT
            => [ANY, POINTER, SCENE, INT32, INT32, INT32, INT32, INT32, VEC3, FLOAT32, VEC3, FLOAT32],
        HitObjectRecordMissNV | HitObjectRecordMissMotionNV => [ANY, POINTER, INT32, VEC3, FLOAT32, VEC3, FLOAT32, FLOAT32],
        HitObjectRecordMissEXT | HitObjectRecordMissMotionEXT
            => [ANY, POINTER, INT32, INT32, VEC3, FLOAT32, VEC3, FLOAT32, FLOAT32],
        HitObjectGetWorldToObjectNV | HitObjectGetObjectToWorldNV | HitObjectGetObjectToWorldEXT
        | HitObjectGetWorldToObjectEXT => [MATRIX, POINTER],
        HitObjectGetObjectRayDirectionNV | HitObjectGetObjectRayOriginNV | HitObjectGetWorldRayDirectionNV
        | HitObjectGetWorldRayOriginNV | HitObjectGetObjectRayOriginEXT..=HitObjectGetWorldRayOriginEXT => [VEC3, POINTER],
        HitObjectGetCurrentTimeNV | HitObjectGetRayTMaxNV | HitObjectGetRayTMinNV | HitObjectGetCurrentTimeEXT
        | HitObjectGetRayTMaxEXT | HitObjectGetRayTMinEXT => [FLOAT32, POINTER],
        HitObjectGetShaderBindingTableRecordIndexNV | HitObjectGetHitKindNV..=HitObjectGetInstanceCustomIndexNV
        | HitObjectGetShaderBindingTableRecordIndexEXT | HitObjectGetHitKindEXT..=HitObjectGetInstanceCustomIndexEXT
        | HitObjectGetRayFlagsEXT | HitObjectGetClusterIdNV => [INT32, POINTER],
        HitObjectGetShaderRecordBufferHandleNV | HitObjectGetShaderRecordBufferHandleEXT => [INTS.vector_of(2).bits(32), POINTER],
        HitObjectIsEmptyNV..=HitObjectIsMissNV | HitObjectIsEmptyEXT..=HitObjectIsMissEXT => [BOOL, POINTER],
        ReorderThreadWithHitObjectNV | ReorderThreadWithHitObjectEXT => [ANY, POINTER, INT32, INT32],
        ReorderThreadWithHintNV | ReorderThreadWithHintEXT => [ANY, INT32, INT32],

        // Pipes
        ReadPipe | WritePipe => [INT32, PIPE, POINTER, INT32, INT32],
        ReservedReadPipe | ReservedWritePipe => [INT32, PIPE, RESERVATION, INT32, POINTER, INT32, INT32],
        ReserveReadPipePackets | ReserveWritePipePackets => [RESERVATION, PIPE, INT32, INT32, INT32],
        CommitReadPipe | CommitWritePipe => [ANY, PIPE, RESERVATION, INT32, INT32],
        GroupReserveReadPipePackets | GroupReserveWritePipePackets => [RESERVATION, ANY, PIPE, INT32, INT32, INT32],
        GroupCommitReadPipe | GroupCommitWritePipe => [ANY, ANY, PIPE, RESERVATION, INT32, INT32],
        IsValidReserveId => [BOOL, RESERVATION],
        GetNumPipePackets | GetMaxPipePackets => [INT32, PIPE, INT32, INT32],
        ConstantPipeStorage => [declared(TypePipeStorage)],
        CreatePipeFromPipeStorage => [PIPE, declared(TypePipeStorage)],
    }
}
