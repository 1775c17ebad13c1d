// RUN: --decorate-spirv-composite-type-layout

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @vectors : !spirv.ptr<!spirv.struct<(i8, vector<2xf16>, vector<3xf32>, f32 [NonWritable])>, Uniform>
  spirv.GlobalVariable @open_ended : !spirv.ptr<!spirv.struct<(i32, !spirv.rtarray<vector<2xf32>>)>, StorageBuffer>
  spirv.GlobalVariable @placed : !spirv.ptr<!spirv.struct<(i32 [64])>, PushConstant>
  spirv.GlobalVariable @private : !spirv.ptr<!spirv.struct<(i32)>, Private>
  spirv.GlobalVariable @nested : !spirv.ptr<!spirv.struct<(i8, !spirv.array<2 x !spirv.struct<(f64, i16)>>)>, StorageBuffer>
  spirv.func @read() -> i8 "None" {
    %0 = spirv.mlir.addressof @nested : !spirv.ptr<!spirv.struct<(i8, !spirv.array<2 x !spirv.struct<(f64, i16)>>)>, StorageBuffer>
    %1 = spirv.Constant 0 : i32
    %2 = spirv.AccessChain %0[%1] : !spirv.ptr<!spirv.struct<(i8, !spirv.array<2 x !spirv.struct<(f64, i16)>>)>, StorageBuffer>, i32 -> !spirv.ptr<i8, StorageBuffer>
    %3 = spirv.Load "StorageBuffer" %2 : i8
    spirv.ReturnValue %3 : i8
  }
}
