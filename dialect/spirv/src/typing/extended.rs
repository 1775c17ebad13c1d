//! The signatures of the instructions of `GLSL.std.450` and `OpenCL.std`.

use super::rule::*;
use super::signatures::signatures;
use crate::opcode::TypeStruct;
use crate::opcode::{cl::*, gl::*};

const LIKE_FLOATS: Rule = FLOATS.like(RESULT);
const LIKE_INTS: Rule = INTS.like(RESULT);
const INTS32: Rule = INTS.bits(32);
const FLOATS32: Rule = FLOATS.bits(32);

#[rustfmt::skip]
pub(super) fn signature(opcode: u32) -> Signature {
    signatures! { opcode, &[];
        // GLSL.std.450
        Round..=FAbs | FSign | Floor..=InverseSqrt | FMin | FMax | FClamp | FMix | Step..=Fma
        | Normalize..=Reflect | NMin..=NClamp => [FLOATS, LIKE_FLOATS, LIKE_FLOATS, LIKE_FLOATS],
        SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb => [INTS, LIKE_INTS, LIKE_INTS, LIKE_INTS],
        FindSMsb | FindUMsb => [INTS32, LIKE_INTS],
        Determinant => [ANY.component_of(FIRST), FLOATS.matrix()],
        MatrixInverse => [FLOATS.matrix(), SAME],
        Modf => [FLOATS, SAME, POINTER.pointing_to(RESULT)],
        Frexp => [FLOATS, SAME, POINTER],
        ModfStruct | FrexpStruct => [declared(TypeStruct), FLOATS],
        Ldexp => [FLOATS, SAME, INTS.as_many_as(RESULT)],
        PackSnorm4x8 | PackUnorm4x8 => [INT32, FLOATS32.vector_of(4)],
        PackSnorm2x16..=PackHalf2x16 => [INT32, FLOATS32.vector_of(2)],
        PackDouble2x32 => [FLOAT.bits(64), INTS32.vector_of(2)],
        UnpackSnorm2x16..=UnpackHalf2x16 => [FLOATS32.vector_of(2), INT32],
        UnpackSnorm4x8 | UnpackUnorm4x8 => [FLOATS32.vector_of(4), INT32],
        UnpackDouble2x32 => [INTS32.vector_of(2), FLOAT.bits(64)],
        Length | Distance | distance | length | fast_distance | fast_length
            => [ANY.component_of(FIRST), FLOATS, FLOATS.like(FIRST)],
        Cross => [FLOATS.vector_of(3), SAME, SAME],
        Refract => [FLOATS, SAME, SAME, FLOAT],
        // Before it is legalized, HLSL interpolates a value and not a pointer.
        InterpolateAtCentroid => [FLOATS],
        InterpolateAtSample => [FLOATS, ANY, INT],
        InterpolateAtOffset => [FLOATS, ANY, FLOATS.vector_of(2)],

        // OpenCL.std
        acos..=fmod | hypot | lgamma | log..=minmag | nextafter | pow | powr | remainder | rint
        | round..=sin | sinh..=sign | normalize | fast_normalize => [FLOATS, SAME, SAME, SAME],
        cross => [FLOATS.vector(), SAME, SAME],
        fract | modf | sincos => [FLOATS, SAME, POINTER.pointing_to(RESULT)],
        frexp | lgamma_r => [FLOATS, SAME, POINTER],
        remquo => [FLOATS, SAME, SAME, POINTER],
        ilogb => [INTS32, FLOATS.as_many_as(RESULT)],
        ldexp | pown | rootn => [FLOATS, SAME, INTS32.as_many_as(RESULT)],
        nan => [FLOATS, LIKE_INTS],
        s_abs..=u_sub_sat | popcount | u_abs..=u_mad_hi => [INTS, SAME, SAME, SAME],
        s_mad24..=u_mul24 => [INTS32, SAME, SAME, SAME],
        u_upsample | s_upsample => [INTS, INTS.as_many_as(RESULT), ANY.same_as(FIRST)],
        vloadn => [NUMBERS.vector(), INT, POINTER],
        vload_half | vload_halfn | vloada_halfn => [FLOATS, INT, POINTER],
        vstoren => [ANY, NUMBERS.vector(), INT, POINTER],
        vstore_half..=vstore_halfn_r | vstorea_halfn | vstorea_halfn_r => [ANY, FLOATS, INT, POINTER],
        shuffle => [NUMBERS.vector(), NUMBERS.vector(), LIKE_INTS],
        shuffle2 => [NUMBERS.vector(), NUMBERS.vector(), ANY.same_as(FIRST), LIKE_INTS],
        bitselect => [NUMBERS, SAME, SAME, SAME],
        select => [NUMBERS, SAME, SAME, LIKE_INTS],
        printf => [INT32, POINTER],
        prefetch => [ANY, POINTER, INT],
    }
}
