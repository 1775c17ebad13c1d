spirv.module Logical Vulkan requires #spirv.vce<v1.6, [Shader, Linkage, VulkanMemoryModel], []> {
  spirv.SpecConstant @count spec_id(0) = 4 : si32
  spirv.mlir.global @twice = OpSpecConstantOp(OpIMul, @count, 2 : i32) : i32
  spirv.GlobalVariable @row : !spirv.ptr<!spirv.type<Array(f32, @count)>, Workgroup>
  spirv.func @mixed(%arg0: i32, %arg1: si32, %arg2: !spirv.ptr<si32, Workgroup>) -> i32 "None" {
    %0 = spirv.OpIAdd(%arg0, %arg1) {no_signed_wrap} : (i32, si32) -> i32
    %1 = spirv.OpSLessThan(%0, %arg1) : (i32, si32) -> i1
    %cst2_i32 = spirv.Constant 2 : i32
    %2 = spirv.OpLoad(%arg2, Aligned|MakePointerVisible|NonPrivatePointer, 4, %cst2_i32) : (!spirv.ptr<si32, Workgroup>, i32) -> si32
    %cst2_i32_0 = spirv.Constant 2 : i32
    %cst0_i32 = spirv.Constant 0 : i32
    spirv.OpAtomicStore(%arg2, %cst2_i32_0, %cst0_i32, %2) : (!spirv.ptr<si32, Workgroup>, i32, i32, si32) -> ()
    %row_addr = spirv.mlir.addressof @row : !spirv.ptr<!spirv.type<Array(f32, @count)>, Workgroup>
    %3 = spirv.mlir.referenceof @twice : i32
    %4 = spirv.OpAccessChain(%row_addr, %3) : (!spirv.ptr<!spirv.type<Array(f32, @count)>, Workgroup>, i32) -> !spirv.ptr<f32, Workgroup>
    spirv.ReturnValue %0 : i32
  }
  spirv.func @lacking(%arg0: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %arg1: !spirv.type<Sampler>, %arg2: vector<2xf32>, %arg3: f32, %arg4: !spirv.struct<(f32, f32)>, %arg5: i1) -> f32 "None" {
    %0 = spirv.OpSampledImage(%arg0, %arg1) : (!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, !spirv.type<Sampler>) -> !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
    %1 = spirv.OpImageSampleDrefExplicitLod(%0, %arg2, %arg3, Lod, %arg3) : (!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32, f32) -> f32
    %2 = spirv.OpGL.Step(%1, %arg3) {relaxed_precision} : (f32, f32) -> f32
    %3 = spirv.OpSelect(%arg5, %arg4, %arg4) : (i1, !spirv.struct<(f32, f32)>, !spirv.struct<(f32, f32)>) -> !spirv.struct<(f32, f32)>
    spirv.ReturnValue %2 : f32
  }
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @row
  spirv.OpExecutionModeId(@main, LocalSizeId, @count, 1 : i32, 1 : i32)
}
