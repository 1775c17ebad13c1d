// RUN: --test-spirv-roundtrip --no-implicit-module --split-input-file

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage, Int8, Float64, GroupNonUniformArithmetic], []> {
  spirv.SpecConstant @flag spec_id(1) = true
  spirv.SpecConstant @small = -2 : si8
  spirv.SpecConstantComposite @both (@small, @small) : vector<2xsi8>
  spirv.GlobalVariable @id built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  spirv.GlobalVariable @data bind(1, 2) {restrict} : !spirv.ptr<!spirv.struct<data, (!spirv.rtarray<i32, stride=4> [0, NonReadable]), Block>, StorageBuffer>
  spirv.func @sum(%count: i32, %wanted: i1) -> i32 "Inline" {
    %zero = spirv.Constant 0 : i32
    %total = spirv.mlir.loop control(DontUnroll) -> i32 {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %more = spirv.ULessThan %i, %count : i32
      spirv.BranchConditional %more [9, 1], ^body, ^merge
    ^body:
      %step = spirv.mlir.selection -> i32 {
        spirv.BranchConditional %wanted, ^then, ^end(%count : i32)
      ^then:
        %all = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %i : i32 -> i32
        spirv.Branch ^end(%all : i32)
      ^end(%chosen: i32):
        spirv.mlir.merge %chosen : i32
      }
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %i, %step : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge %i : i32
    }
    spirv.ReturnValue %total : i32
  }
  spirv.func @main() "None" {
    %id = spirv.mlir.addressof @id : !spirv.ptr<i32, Input>
    %index = spirv.Load "Input" %id ["Volatile|Aligned", 4] : i32
    %flag = spirv.mlir.referenceof @flag : i1
    %negated = spirv.SpecConstantOperation wraps "spirv.LogicalNot"(%flag) : (i1) -> i1
    %sum = spirv.FunctionCall @sum(%index, %negated) : (i32, i1) -> i32
    %table = spirv.Constant dense<[[1.0, 2.0], [3.0, -0.0]]> : tensor<2x2xf64> : !spirv.array<2 x !spirv.array<2 x f64>>
    %cell = spirv.CompositeExtract %table[1 : i32, 0 : i32] : !spirv.array<2 x !spirv.array<2 x f64>>
    %root = spirv.GL.Sqrt %cell : f64 {no_contraction}
    %zero = spirv.Constant 0 : i32
    %data = spirv.mlir.addressof @data : !spirv.ptr<!spirv.struct<data, (!spirv.rtarray<i32, stride=4> [0, NonReadable]), Block>, StorageBuffer>
    %slot = spirv.AccessChain %data[%zero, %index] : !spirv.ptr<!spirv.struct<data, (!spirv.rtarray<i32, stride=4> [0, NonReadable]), Block>, StorageBuffer>, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %old = spirv.AtomicIAdd <Device> <None> %slot, %sum : !spirv.ptr<i32, StorageBuffer>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @id
  spirv.ExecutionMode @main "LocalSize", 8, 1, 1
}

// -----

spirv.module Logical Vulkan requires #spirv.vce<v1.3, [VulkanMemoryModel, Shader, Int8, TensorsARM, GraphARM], [SPV_ARM_tensors, SPV_ARM_graph, SPV_KHR_vulkan_memory_model]> {
  spirv.GlobalVariable @input bind(0, 0) : !spirv.ptr<!spirv.arm.tensor<2x2xi8>, UniformConstant>
  spirv.GlobalVariable @output bind(0, 1) : !spirv.ptr<!spirv.arm.tensor<2x2xi8>, UniformConstant>
  spirv.ARM.GraphEntryPoint @weights, @input, @output
  spirv.ARM.Graph @weights(%x: !spirv.arm.tensor<2x2xi8>) -> !spirv.arm.tensor<2x2xi8> attributes {entry_point = true} {
    %w = spirv.ARM.GraphConstant {graph_constant_id = 7 : i32} : !spirv.arm.tensor<2x2xi8>
    spirv.ARM.GraphOutputs %w : !spirv.arm.tensor<2x2xi8>
  }
}
