// RUN: --sroa --mem2reg --adce
// DIFFERS: MLIR does not have these instructions.

!void = !spirv.type<Void>
!cell = !spirv.ptr<f32, Function>
!pair = !spirv.ptr<!spirv.struct<(f32, f32)>, Function>

spirv.module Logical GLSL450 {
  spirv.mlir.global @info = OpExtInst("NonSemantic.Shader.DebugInfo.100", 0) : !void

  // A `DebugDeclare` (28) becomes a `DebugValue` (29) for each store and each new argument, with the
  // index of the member. The square is only described, so it goes and its value is not known.
  spirv.func @f(%c: i1, %x: f32, %y: f32) -> f32 "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %info = spirv.mlir.referenceof @info : !void
    %p = spirv.Variable : !pair
    %0 = spirv.OpExtInst("NonSemantic.Shader.DebugInfo.100", 28, %info, %p, %info) : (!void, !pair, !void) -> !void
    %first = spirv.AccessChain %p[%zero] : !pair, i32 -> !cell
    %second = spirv.AccessChain %p[%one] : !pair, i32 -> !cell
    %square = spirv.FMul %x, %x : f32
    spirv.Store "Function" %first, %square : f32
    spirv.Store "Function" %second, %x : f32
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^then, ^end
  ^then:
    spirv.Store "Function" %second, %y : f32
    spirv.Branch ^end
  ^end:
    spirv.mlir.merge_block %if
    %r = spirv.Load "Function" %second : f32
    %sum = spirv.FAdd %r, %x : f32
    spirv.ReturnValue %sum : f32
  }

  // A debug op keeps no construct, and takes its operand out of one that goes.
  spirv.func @outlives(%x: f32) "None" {
    %zero = spirv.Constant 0 : i32
    %once = spirv.mlir.selection_header <None>
    spirv.Switch %zero : i32, [default: ^body]
  ^body:
    %info = spirv.mlir.referenceof @info : !void
    %0 = spirv.OpExtInst("NonSemantic.Shader.DebugInfo.100", 23, %info) : (!void) -> !void
    spirv.Branch ^end
  ^end:
    spirv.mlir.merge_block %once
    %1 = spirv.OpExtInst("NonSemantic.Shader.DebugInfo.100", 23, %info) : (!void) -> !void
    spirv.Return
  }
}
