"spirv.module"() <{addressing_model = #spirv.addressing_model<Logical>, memory_model = #spirv.memory_model<Vulkan>, vce_triple = #spirv.vce<v1.6, [Shader, Linkage, VulkanMemoryModel], []>}> ({
  "spirv.SpecConstant"() <{default_value = 4 : si32, sym_name = "count"}> {spec_id = 0 : i64} : () -> ()
  "spirv.mlir.global"() <{arguments = [132 : i32, @count, 2 : i32], instruction = #spirv.opcode<OpSpecConstantOp>, sym_name = "twice", type = i32}> : () -> ()
  "spirv.GlobalVariable"() <{sym_name = "row", type = !spirv.ptr<!spirv.type<Array(f32, @count)>, Workgroup>}> : () -> ()
  "spirv.func"() <{function_control = #spirv.function_control<None>, function_type = (i32, si32, !spirv.ptr<si32, Workgroup>) -> i32, sym_name = "mixed"}> ({
  ^bb0(%arg6: i32, %arg7: si32, %arg8: !spirv.ptr<si32, Workgroup>):
    %4 = "spirv.OpIAdd"(%arg6, %arg7) {no_signed_wrap} : (i32, si32) -> i32
    %5 = "spirv.OpSLessThan"(%4, %arg7) : (i32, si32) -> i1
    %6 = "spirv.Constant"() <{value = 2 : i32}> : () -> i32
    %7 = "spirv.OpLoad"(%arg8, %6) <{arguments = [unit, 50 : i32, 4 : i32, unit]}> : (!spirv.ptr<si32, Workgroup>, i32) -> si32
    %8 = "spirv.Constant"() <{value = 2 : i32}> : () -> i32
    %9 = "spirv.Constant"() <{value = 0 : i32}> : () -> i32
    "spirv.OpAtomicStore"(%arg8, %8, %9, %7) : (!spirv.ptr<si32, Workgroup>, i32, i32, si32) -> ()
    %10 = "spirv.mlir.addressof"() <{variable = @row}> : () -> !spirv.ptr<!spirv.type<Array(f32, @count)>, Workgroup>
    %11 = "spirv.mlir.referenceof"() <{spec_const = @twice}> : () -> i32
    %12 = "spirv.OpAccessChain"(%10, %11) : (!spirv.ptr<!spirv.type<Array(f32, @count)>, Workgroup>, i32) -> !spirv.ptr<f32, Workgroup>
    "spirv.ReturnValue"(%4) : (i32) -> ()
  }) : () -> ()
  "spirv.func"() <{function_control = #spirv.function_control<None>, function_type = (!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, !spirv.type<Sampler>, vector<2xf32>, f32, !spirv.struct<(f32, f32)>, i1) -> f32, sym_name = "lacking"}> ({
  ^bb0(%arg0: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %arg1: !spirv.type<Sampler>, %arg2: vector<2xf32>, %arg3: f32, %arg4: !spirv.struct<(f32, f32)>, %arg5: i1):
    %0 = "spirv.OpSampledImage"(%arg0, %arg1) : (!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, !spirv.type<Sampler>) -> !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
    %1 = "spirv.OpImageSampleDrefExplicitLod"(%0, %arg2, %arg3, %arg3) <{arguments = [unit, unit, unit, 2 : i32, unit]}> : (!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32, f32) -> f32
    %2 = "spirv.OpGL.Step"(%1, %arg3) {relaxed_precision} : (f32, f32) -> f32
    %3 = "spirv.OpSelect"(%arg5, %arg4, %arg4) : (i1, !spirv.struct<(f32, f32)>, !spirv.struct<(f32, f32)>) -> !spirv.struct<(f32, f32)>
    "spirv.ReturnValue"(%2) : (f32) -> ()
  }) : () -> ()
  "spirv.func"() <{function_control = #spirv.function_control<None>, function_type = () -> (), sym_name = "main"}> ({
    "spirv.Return"() : () -> ()
  }) : () -> ()
  "spirv.EntryPoint"() <{execution_model = #spirv.execution_model<GLCompute>, fn = @main, interface = [@row]}> : () -> ()
  "spirv.OpExecutionModeId"() <{arguments = [@main, 38 : i32, @count, 1 : i32, 1 : i32]}> : () -> ()
}) : () -> ()

