//! SPIR-V's own rules for the types in an instruction.
//!
//! A rule sees an instruction as an [`Instance`], so the verifier applies it to ops and the validator
//! to words. Most instructions need only a [signature](signatures). A rule asks for no more than
//! `spirv-val` does, or than the specification where `spirv-val` has no rule.

// Opcodes keep the grammar's names, and rules match on them.
#![allow(non_upper_case_globals)]

/// Ends a check with this message unless the condition holds.
macro_rules! require {
    ($holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}

mod composites;
mod extended;
mod images;
mod matrices;
mod memory;
mod numbers;
mod of_op;
mod rule;
mod shape;
mod signatures;

pub(crate) use composites::MOST_INDICES;
pub(crate) use images::Access;
pub(crate) use of_op::OpInstance;
pub(crate) use require;
pub(crate) use rule::Signature;
pub(crate) use shape::{Image, Shape};
pub(crate) use signatures::signature;

use crate::opcode::*;

/// The outcome of a rule. The caller knows which instruction the message is about.
pub(crate) type Check<T = ()> = Result<T, String>;

/// The types of a module.
pub(crate) trait Types {
    /// What tells one type from another.
    type Id: Copy + Eq;

    /// What `ty` is made of.
    fn shape(&self, ty: Self::Id) -> Shape<Self::Id>;

    /// How many members a struct has, or elements an array, if that is known before specialization.
    fn length(&self, ty: Self::Id) -> Option<u32>;

    /// The type of a struct's member.
    fn member(&self, ty: Self::Id, index: u32) -> Option<Self::Id>;

    /// The image that `ty` is, or that it samples.
    fn image(&self, ty: Self::Id) -> Option<Image<Self::Id>>;

    /// The rows and the columns of a cooperative matrix, as far as they are known.
    fn extent(&self, ty: Self::Id) -> [Option<u32>; 2];
}

/// One use of an instruction. Its *inputs* are its operands after its result, and for an extended
/// instruction after its number.
pub(crate) trait Instance {
    /// The types of its module.
    type Types: Types;

    /// Whether [`constant`](Self::constant) knows each constant. An outline does not show what
    /// defines an operand.
    const SEES_CONSTANTS: bool;

    fn types(&self) -> &Self::Types;

    /// One of the constants in [`opcode`](crate::opcode).
    fn opcode(&self) -> u32;

    /// The type of the result.
    fn result(&self) -> Shape<Id<Self>>;

    /// How many inputs there are.
    fn len(&self) -> usize;

    /// The type of an input that is a value, or the input itself if it is a type.
    fn input(&self, position: usize) -> Shape<Id<Self>>;

    /// An input that is a literal, or zero if the instruction has ended.
    fn literal(&self, position: usize) -> u32;

    /// An input that is known to be a constant integer.
    fn constant(&self, position: usize) -> Option<u32>;
}

/// What tells the types of an [`Instance`] apart.
pub(crate) type Id<I> = <<I as Instance>::Types as Types>::Id;

/// Applies the rules to `it`, whose instruction has `signature`.
#[inline(always)]
pub(crate) fn check(it: &impl Instance, signature: Signature) -> Check {
    rule::check_signature(it, signature)?;
    match it.opcode() {
        AccessChain | InBoundsAccessChain => memory::check_chain(it, 1),
        PtrAccessChain | InBoundsPtrAccessChain => memory::check_chain(it, 2),
        Variable => memory::check_variable(it),
        CopyMemory => memory::check_copy(it),
        ArrayLength => memory::check_array_length(it),
        PtrCastToGeneric..=GenericCastToPtrExplicit => memory::check_storage_cast(it),
        CooperativeMatrixLoadKHR | CooperativeMatrixStoreKHR => memory::check_matrix_access(it),
        VectorShuffle => composites::check_shuffle(it),
        CompositeConstruct => composites::check_construct(it),
        CompositeExtract => composites::check_part(it, 0, it.result()),
        CompositeInsert => composites::check_part(it, 1, it.input(0)),
        CopyLogical => composites::check_logical_copy(it),
        Select => composites::check_select(it),
        IAddCarry..=SMulExtended | gl::ModfStruct | gl::FrexpStruct => composites::check_pair(it),
        UConvert | SConvert | FConvert => numbers::check_resize(it),
        ConvertPtrToU => numbers::check_address(it, it.input(0)),
        ConvertUToPtr => numbers::check_address(it, it.result()),
        Bitcast => numbers::check_bitcast(it),
        SDot..=SUDotAccSat => numbers::check_integer_dot(it),
        Transpose | VectorTimesMatrix..=OuterProduct => matrices::check_product(it),
        gl::Determinant | gl::MatrixInverse => matrices::check_square(it),
        CooperativeMatrixMulAddKHR => matrices::check_cooperative_product(it),
        SampledImage | Image => images::check_sampled_image(it),
        ImageQueryFormat..=ImageQuerySamples => images::check_query(it),
        opcode @ (ImageSampleImplicitLod..=ImageWrite
        | ImageSparseSampleImplicitLod..=ImageSparseDrefGather
        | ImageSparseRead) => images::check_access(it, Access::of(opcode)),
        _ => Ok(()),
    }
}
