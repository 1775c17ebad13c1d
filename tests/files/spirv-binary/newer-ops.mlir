// RUN: --test-spirv-roundtrip --no-implicit-module --split-input-file

// DIFFERS: MLIR 22 has none of these ops.
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage, GroupNonUniformBallot, ExpectAssumeKHR], [SPV_KHR_expect_assume]> {
  spirv.SpecConstant @size spec_id(0) = 8 : i32
  spirv.func @graphics(%x: f32, %v: vector<2xf32>, %w: vector<3xf32>, %mask: vector<4xi1>, %n: i32, %shared: !spirv.ptr<i32, Workgroup>, %image: !image, %sampler: !spirv.sampler) "None" {
    %local = spirv.Variable : !spirv.ptr<vector<2xf32>, Function>
    %0 = spirv.All %mask : vector<4xi1>
    %1 = spirv.Any %mask : vector<4xi1>
    %2 = spirv.AtomicLoad <Workgroup> <None> %shared : !spirv.ptr<i32, Workgroup>
    spirv.AtomicStore <Workgroup> <None> %shared, %n : !spirv.ptr<i32, Workgroup>
    %3 = spirv.GL.Atan2 %x, %x : f32
    %4 = spirv.GL.Degrees %x : f32
    %5 = spirv.GL.Radians %v : vector<2xf32>
    %6 = spirv.GL.NClamp %x, %3, %4 : f32
    %7 = spirv.GL.NMax %x, %3 : f32
    %8 = spirv.GL.NMin %x, %3 : f32
    %9 = spirv.GL.SmoothStep %x, %3, %4 : f32
    %10 = spirv.GL.Step %x, %3 : f32
    %11 = spirv.GL.Trunc %x : f32
    %12 = spirv.GroupNonUniformBroadcastFirst <Subgroup> %v : vector<2xf32>
    %13 = spirv.InBoundsAccessChain %local[%n] : !spirv.ptr<vector<2xf32>, Function>, i32 -> !spirv.ptr<f32, Function>
    %14 = spirv.KHR.Expect %n, %2 : i32
    %15 = spirv.OuterProduct %v, %w : vector<2xf32>, vector<3xf32> -> !spirv.matrix<3 x vector<2xf32>>
    %16 = spirv.SampledImage %image, %sampler : !image, !spirv.sampler -> !spirv.sampled_image<!image>
    spirv.Return
  }
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionModeId @main "LocalSizeId" @size, @size, @size
}

// -----

// DIFFERS: MLIR 22 has none of these ops.
spirv.module Physical64 OpenCL requires #spirv.vce<v1.1, [Kernel, Addresses, Linkage, Int16, NamedBarrier], []> {
  spirv.func @kernel(%x: f32, %n: i32) "None" {
    %local = spirv.Variable : !spirv.ptr<f32, Function>
    spirv.LifetimeStart %local, 0 : !spirv.ptr<f32, Function>
    %0 = spirv.CL.cbrt %x : f32
    %1 = spirv.CL.erfc %x : f32
    %2 = spirv.CL.exp10 %x : f32
    %3 = spirv.CL.exp2 %x : f32
    %4 = spirv.CL.expm1 %x : f32
    %5 = spirv.CL.log10 %x : f32
    %6 = spirv.CL.log1p %x : f32
    %7 = spirv.CL.log2 %x : f32
    %8 = spirv.CL.trunc %x : f32
    %9 = spirv.CL.clz %n : i32
    %10 = spirv.CL.ctz %n : i32
    %11 = spirv.CL.copysign %x, %0 : f32
    %12 = spirv.CL.fdim %x, %0 : f32
    %13 = spirv.CL.fmod %x, %0 : f32
    %14 = spirv.CL.hypot %x, %0 : f32
    %15 = spirv.CL.fclamp %x, %0, %1 : f32
    %16 = spirv.CL.s_clamp %n, %9, %10 : i32
    %17 = spirv.CL.u_clamp %n, %9, %10 : i32
    %18 = spirv.CL.ldexp %x, %n : f32, i32 -> f32
    %19 = spirv.CL.pown %x, %n : f32, i32 -> f32
    %20 = spirv.CL.rootn %x, %n : f32, i32 -> f32
    %21 = spirv.CL.ilogb %x : f32 -> i32
    %22 = spirv.CL.sincos %x, %local : f32, !spirv.ptr<f32, Function> -> f32
    %23 = spirv.IsNormal %x : f32
    %24 = spirv.SatConvertSToU %n : i32 to i16
    %25 = spirv.SatConvertUToS %n : i32 to i16
    %barrier = spirv.NamedBarrierInitialize %n : i32 -> !spirv.named_barrier
    spirv.MemoryNamedBarrier %barrier, <Workgroup>, <AcquireRelease|WorkgroupMemory> : !spirv.named_barrier
    spirv.LifetimeStop %local, 0 : !spirv.ptr<f32, Function>
    spirv.Return
  }
}

// -----

// DIFFERS: MLIR 22 has none of these ops.
!pointers = vector<4x!spirv.ptr<f32, CrossWorkgroup>>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.1, [Kernel, Addresses, Linkage, MaskedGatherScatterINTEL], [SPV_INTEL_masked_gather_scatter]> {
  spirv.func @vendors(%pointers: !pointers, %mask: vector<4xi1>, %fill: vector<4xf32>) "None" {
    %four = spirv.Constant 4 : i32
    %0 = spirv.INTEL.MaskedGather %pointers, %four, %mask, %fill : !pointers, i32, vector<4xi1>, vector<4xf32> -> vector<4xf32>
    %1 = spirv.ExperimentalML.Call opcode = 7, %0, %fill : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %eight = spirv.Constant 8 : i32
    spirv.INTEL.MaskedScatter %pointers, %eight, %mask, %1 : !pointers, i32, vector<4xi1>, vector<4xf32>
    spirv.Return
  }
}
