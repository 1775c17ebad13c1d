// RUN: --test-spirv-roundtrip --no-implicit-module --split-input-file

// DIFFERS: MLIR has none of the forms that are made from the grammar.
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
spirv.module Logical Vulkan requires #spirv.vce<v1.6, [Shader, Linkage, VulkanMemoryModel, ShaderNonUniform, GroupNonUniformClustered], []> {
  spirv.func @lacking(%image: !image, %sampler: !spirv.type<Sampler>, %at: vector<2xf32>, %x: f32) -> f32 "None" {
    %both = spirv.OpSampledImage(%image, %sampler) {non_uniform} : (!image, !spirv.type<Sampler>) -> !spirv.sampled_image<!image>
    %offset = spirv.Constant dense<1> : vector<2xsi32>
    %depth = spirv.OpImageSampleDrefExplicitLod(%both, %at, %x, Lod|ConstOffset, %x, %offset) : (!spirv.sampled_image<!image>, vector<2xf32>, f32, f32, vector<2xsi32>) -> f32
    %slope = spirv.OpDPdx(%depth) : (f32) -> f32
    %step = spirv.OpGL.Step(%slope, %x) : (f32, f32) -> f32
    spirv.ReturnValue %step : f32
  }

  // Only what MLIR's own op refuses stays in the regular form.
  spirv.func @stricter(%a: i32, %b: si32, %scope: i32, %p: !spirv.ptr<i32, Workgroup>) "None" {
    %same = spirv.OpBitcast(%a) : (i32) -> i32
    %mixed = spirv.OpIAdd(%a, %b) : (i32, si32) -> i32
    %plain = spirv.OpIAdd(%a, %a) : (i32, i32) -> i32
    %workgroup = spirv.Constant 2 : i32
    %visible = spirv.OpLoad(%p, MakePointerVisible|NonPrivatePointer, %workgroup) : (!spirv.ptr<i32, Workgroup>, i32) -> i32
    spirv.OpTerminateInvocation()
  }

  // These of MLIR's rules depend on more than types.
  spirv.SpecConstant @cluster spec_id(0) = 4 : i32
  spirv.func @in_context(%a: i32) "None" {
    %cluster = spirv.mlir.referenceof @cluster : i32
    %four = spirv.Constant 4 : i32
    %special = spirv.OpGroupNonUniformIAdd(3 : i32, ClusteredReduce, %a, %cluster) : (i32, i32) -> i32
    %plain = spirv.OpGroupNonUniformIAdd(3 : i32, ClusteredReduce, %a, %four) : (i32, i32) -> i32
    spirv.OpUnreachable()
  }
}

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
// Extended sets that the grammar does not have.
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, Linkage], []> {
  spirv.mlir.global @source = OpExtInst("OpenCL.DebugInfo.100", 35, "a.hlsl") : !spirv.type<Void>
  spirv.mlir.global @unit = OpExtInst("OpenCL.DebugInfo.100", 1, 1, 4, @source, 5) : !spirv.type<Void>
  spirv.func @prints(%x: f32) "None" {
    %printed = spirv.OpExtInst("NonSemantic.DebugPrintf", 1, "x = %f", %x) : (f32) -> !spirv.type<Void>
    %noted = spirv.OpExtInst("NonSemantic.Notes", 9, %printed, f32, @prints) : (!spirv.type<Void>) -> !spirv.type<Void>
    spirv.Return
  }
}
