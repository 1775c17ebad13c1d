//! The opcodes of the extended set `GLSL.std.450`.

// Written by scripts/spirv-grammar.py. Change the script, not this file.
//
// From the SPIR-V grammar, Copyright 2014-2024 The Khronos Group Inc., under the MIT licence (see
// LICENSE-KHRONOS). Modifications to this file may mean it no longer accurately reflects Khronos
// standards. The unmodified, normative versions of Khronos specifications and header information
// are located at https://www.khronos.org/registry/

use crate::opcode::GL;

#[doc = "`Round`"] pub const Round: u32 = GL + 1;
#[doc = "`RoundEven`"] pub const RoundEven: u32 = GL + 2;
#[doc = "`Trunc`"] pub const Trunc: u32 = GL + 3;
#[doc = "`FAbs`"] pub const FAbs: u32 = GL + 4;
#[doc = "`SAbs`"] pub const SAbs: u32 = GL + 5;
#[doc = "`FSign`"] pub const FSign: u32 = GL + 6;
#[doc = "`SSign`"] pub const SSign: u32 = GL + 7;
#[doc = "`Floor`"] pub const Floor: u32 = GL + 8;
#[doc = "`Ceil`"] pub const Ceil: u32 = GL + 9;
#[doc = "`Fract`"] pub const Fract: u32 = GL + 10;
#[doc = "`Radians`"] pub const Radians: u32 = GL + 11;
#[doc = "`Degrees`"] pub const Degrees: u32 = GL + 12;
#[doc = "`Sin`"] pub const Sin: u32 = GL + 13;
#[doc = "`Cos`"] pub const Cos: u32 = GL + 14;
#[doc = "`Tan`"] pub const Tan: u32 = GL + 15;
#[doc = "`Asin`"] pub const Asin: u32 = GL + 16;
#[doc = "`Acos`"] pub const Acos: u32 = GL + 17;
#[doc = "`Atan`"] pub const Atan: u32 = GL + 18;
#[doc = "`Sinh`"] pub const Sinh: u32 = GL + 19;
#[doc = "`Cosh`"] pub const Cosh: u32 = GL + 20;
#[doc = "`Tanh`"] pub const Tanh: u32 = GL + 21;
#[doc = "`Asinh`"] pub const Asinh: u32 = GL + 22;
#[doc = "`Acosh`"] pub const Acosh: u32 = GL + 23;
#[doc = "`Atanh`"] pub const Atanh: u32 = GL + 24;
#[doc = "`Atan2`"] pub const Atan2: u32 = GL + 25;
#[doc = "`Pow`"] pub const Pow: u32 = GL + 26;
#[doc = "`Exp`"] pub const Exp: u32 = GL + 27;
#[doc = "`Log`"] pub const Log: u32 = GL + 28;
#[doc = "`Exp2`"] pub const Exp2: u32 = GL + 29;
#[doc = "`Log2`"] pub const Log2: u32 = GL + 30;
#[doc = "`Sqrt`"] pub const Sqrt: u32 = GL + 31;
#[doc = "`InverseSqrt`"] pub const InverseSqrt: u32 = GL + 32;
#[doc = "`Determinant`"] pub const Determinant: u32 = GL + 33;
#[doc = "`MatrixInverse`"] pub const MatrixInverse: u32 = GL + 34;
#[doc = "`Modf`"] pub const Modf: u32 = GL + 35;
#[doc = "`ModfStruct`"] pub const ModfStruct: u32 = GL + 36;
#[doc = "`FMin`"] pub const FMin: u32 = GL + 37;
#[doc = "`UMin`"] pub const UMin: u32 = GL + 38;
#[doc = "`SMin`"] pub const SMin: u32 = GL + 39;
#[doc = "`FMax`"] pub const FMax: u32 = GL + 40;
#[doc = "`UMax`"] pub const UMax: u32 = GL + 41;
#[doc = "`SMax`"] pub const SMax: u32 = GL + 42;
#[doc = "`FClamp`"] pub const FClamp: u32 = GL + 43;
#[doc = "`UClamp`"] pub const UClamp: u32 = GL + 44;
#[doc = "`SClamp`"] pub const SClamp: u32 = GL + 45;
#[doc = "`FMix`"] pub const FMix: u32 = GL + 46;
#[doc = "`IMix`"] pub const IMix: u32 = GL + 47;
#[doc = "`Step`"] pub const Step: u32 = GL + 48;
#[doc = "`SmoothStep`"] pub const SmoothStep: u32 = GL + 49;
#[doc = "`Fma`"] pub const Fma: u32 = GL + 50;
#[doc = "`Frexp`"] pub const Frexp: u32 = GL + 51;
#[doc = "`FrexpStruct`"] pub const FrexpStruct: u32 = GL + 52;
#[doc = "`Ldexp`"] pub const Ldexp: u32 = GL + 53;
#[doc = "`PackSnorm4x8`"] pub const PackSnorm4x8: u32 = GL + 54;
#[doc = "`PackUnorm4x8`"] pub const PackUnorm4x8: u32 = GL + 55;
#[doc = "`PackSnorm2x16`"] pub const PackSnorm2x16: u32 = GL + 56;
#[doc = "`PackUnorm2x16`"] pub const PackUnorm2x16: u32 = GL + 57;
#[doc = "`PackHalf2x16`"] pub const PackHalf2x16: u32 = GL + 58;
#[doc = "`PackDouble2x32`"] pub const PackDouble2x32: u32 = GL + 59;
#[doc = "`UnpackSnorm2x16`"] pub const UnpackSnorm2x16: u32 = GL + 60;
#[doc = "`UnpackUnorm2x16`"] pub const UnpackUnorm2x16: u32 = GL + 61;
#[doc = "`UnpackHalf2x16`"] pub const UnpackHalf2x16: u32 = GL + 62;
#[doc = "`UnpackSnorm4x8`"] pub const UnpackSnorm4x8: u32 = GL + 63;
#[doc = "`UnpackUnorm4x8`"] pub const UnpackUnorm4x8: u32 = GL + 64;
#[doc = "`UnpackDouble2x32`"] pub const UnpackDouble2x32: u32 = GL + 65;
#[doc = "`Length`"] pub const Length: u32 = GL + 66;
#[doc = "`Distance`"] pub const Distance: u32 = GL + 67;
#[doc = "`Cross`"] pub const Cross: u32 = GL + 68;
#[doc = "`Normalize`"] pub const Normalize: u32 = GL + 69;
#[doc = "`FaceForward`"] pub const FaceForward: u32 = GL + 70;
#[doc = "`Reflect`"] pub const Reflect: u32 = GL + 71;
#[doc = "`Refract`"] pub const Refract: u32 = GL + 72;
#[doc = "`FindILsb`"] pub const FindILsb: u32 = GL + 73;
#[doc = "`FindSMsb`"] pub const FindSMsb: u32 = GL + 74;
#[doc = "`FindUMsb`"] pub const FindUMsb: u32 = GL + 75;
#[doc = "`InterpolateAtCentroid`"] pub const InterpolateAtCentroid: u32 = GL + 76;
#[doc = "`InterpolateAtSample`"] pub const InterpolateAtSample: u32 = GL + 77;
#[doc = "`InterpolateAtOffset`"] pub const InterpolateAtOffset: u32 = GL + 78;
#[doc = "`NMin`"] pub const NMin: u32 = GL + 79;
#[doc = "`NMax`"] pub const NMax: u32 = GL + 80;
#[doc = "`NClamp`"] pub const NClamp: u32 = GL + 81;
