// Capabilities, extensions and versions.
// Int8, =>: OpTypeInt of 8 bits needs capability Int8
// Int16, =>: OpTypeInt of 16 bits needs capability Int16
// Int64, =>: OpTypeInt of 64 bits needs capability Int64
// Float16, =>: OpTypeFloat of 16 bits needs capability Float16
// Float64, =>: OpTypeFloat of 64 bits needs capability Float64
// Vector16, =>: OpTypeVector of 8 or 16 components needs capability Vector16
// BFloat16TypeKHR, =>: needs capability BFloat16TypeKHR
// SPV_KHR_bfloat16 =>: needs extension SPV_KHR_bfloat16
// , Linkage =>: without an entry point needs capability Linkage
// Shader, =>: MemoryModel GLSL450 needs capability Shader
// Shader, => Shader, VulkanMemoryModel,: VulkanMemoryModel needs version v1.5, or extension
spirv.module Logical GLSL450 requires #spirv.vce<v1.0,
    [Int8, Int16, Int64, Float16, Float64, Vector16, BFloat16TypeKHR, Shader, Linkage], [SPV_KHR_bfloat16]> {
  spirv.func @f(%a: i8, %b: i16, %c: i64, %d: f16, %e: f64, %v: vector<8xf32>, %h: bf16) "None" {
    spirv.Return
  }
}

// -----

// v1.3 => v1.2: GroupNonUniformArithmetic needs version v1.3
// GroupNonUniformArithmetic, => GroupNonUniformBallot,: OpGroupNonUniformIAdd needs capability
// [] => [SPV_EXT_mesh_shader]: SPV_EXT_mesh_shader needs version v1.4
// SubgroupSize => ViewIndex: BuiltIn ViewIndex needs capability MultiView
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [GroupNonUniformArithmetic, Shader, Linkage], []> {
  spirv.GlobalVariable @size built_in("SubgroupSize") : !spirv.ptr<i32, Input>
  spirv.func @f(%x: i32) "None" {
    %0 = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %x : i32 -> i32
    spirv.Return
  }
}

// -----

// v1.3 => v1.2: StorageClass StorageBuffer needs version v1.3, or extension
// StorageBuffer> => Uniform>: needs capability Int16 or StorageUniform16
// StorageBuffer> => Private>: needs capability Int16
// spirv.SConvert %1 : i16 to i32 => spirv.IAdd %1, %1 : i16: OpIAdd of 8- or 16-bit numbers needs capability Int16
// spirv.SConvert %1 : i16 to i32 => spirv.Constant 1 : i16: OpConstant of 8- or 16-bit numbers needs capability Int16
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, StorageBuffer16BitAccess, Linkage], [SPV_KHR_16bit_storage]> {
  spirv.GlobalVariable @half : !spirv.ptr<i16, StorageBuffer>
  spirv.func @f() "None" {
    %0 = spirv.mlir.addressof @half : !spirv.ptr<i16, StorageBuffer>
    %1 = "spirv.Load"(%0) : (!spirv.ptr<i16, StorageBuffer>) -> i16
    %2 = spirv.SConvert %1 : i16 to i32
    spirv.Return
  }
}

// -----

// v1.4 => v1.3: OpSelect of composites by a scalar condition needs version v1.4
// ui32 => si32: integers without a sign as its result
// DotProductInput4x8BitPacked, =>: OpSDot of packed bytes needs capability DotProductInput4x8BitPacked
spirv.module Logical GLSL450 requires #spirv.vce<v1.4,
    [Shader, DotProduct, DotProductInput4x8BitPacked, Linkage], [SPV_KHR_integer_dot_product]> {
  spirv.func @f(%c: i1, %v: vector<2xf32>, %u: ui32, %i: i32) "None" {
    %0 = spirv.Select %c, %v, %v : i1, vector<2xf32>
    %1 = spirv.UDiv %u, %u : ui32
    %3 = spirv.SDot %i, %i, <PackedVectorFormat4x8Bit> : i32 -> i32
    spirv.Return
  }
}

// -----

// The types of ops that are made from the grammar.
// si32 => f32: of integers as operand #1
// si32 => si16: operand #1 to have components as many and as wide
// si32 => vector<2xsi32>: operand #1 to have components as many and as wide
// -> i32 => -> i1: of integers as its result
// OpGL.Step => OpGL.SMax: of integers as its result
// -> vector<2xi16> => -> vector<3xi16>: cannot cast 32 bits to 48
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Int16, Linkage], []> {
  spirv.func @f(%i: i32, %s: si32, %x: f32) "None" {
    %0 = spirv.OpIAdd(%i, %s) : (i32, si32) -> i32
    %1 = spirv.OpGL.Step(%x, %x) : (f32, f32) -> f32
    %2 = spirv.OpBitcast(%x) : (f32) -> vector<2xi16>
    spirv.Return
  }
}
