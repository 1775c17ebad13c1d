// RUN: --spirv-simplify
// DIFFERS: MLIR does not have this pass.

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @constants_merge(%x: i32) -> i32 "None" {
    %3 = spirv.Constant 3 : i32
    %5 = spirv.Constant 5 : i32
    %a = spirv.IAdd %3, %x : i32
    %b = spirv.ISub %a, %5 : i32
    %c = spirv.IMul %b, %3 : i32
    %d = spirv.IMul %c, %5 : i32
    %e = spirv.UDiv %d, %3 : i32
    %f = spirv.UDiv %e, %5 : i32
    %g = spirv.ShiftRightLogical %f, %3 : i32, i32
    %h = spirv.ShiftRightLogical %g, %5 : i32, i32
    spirv.ReturnValue %h : i32
  }
  spirv.func @overflow_stays(%x: i32) -> i32 "None" {
    %20 = spirv.Constant 20 : i32
    %big = spirv.Constant 65536 : i32
    %a = spirv.ShiftLeftLogical %x, %20 : i32, i32
    %b = spirv.ShiftLeftLogical %a, %20 : i32, i32
    %c = spirv.UDiv %b, %big : i32
    %d = spirv.UDiv %c, %big : i32
    spirv.ReturnValue %d : i32
  }
  spirv.func @cancel(%x: i32, %y: i32) -> i32 "None" {
    %a = spirv.IAdd %x, %y : i32
    %b = spirv.ISub %a, %y : i32
    %n = spirv.SNegate %y : i32
    %c = spirv.IAdd %b, %n : i32
    spirv.ReturnValue %c : i32
  }
  spirv.func @signedness_needs_no_cast(%x: si32, %y: i32) -> si32 "None" {
    %a = spirv.Bitcast %x : si32 to i32
    %b = spirv.IMul %a, %y : i32
    %c = spirv.Bitcast %b : i32 to si32
    spirv.ReturnValue %c : si32
  }
  spirv.func @decorations_stay(%x: i32) -> i32 "None" {
    %1 = spirv.Constant 1 : i32
    %a = spirv.IAdd %x, %1 {non_uniform} : i32
    %b = spirv.IAdd %a, %1 : i32
    %c = spirv.IAdd %b, %1 {no_signed_wrap} : i32
    spirv.ReturnValue %c : i32
  }
  spirv.func @functions_of_constants() -> i32 "None" {
    %a = spirv.Constant -40 : i32
    %b = spirv.GL.SAbs %a : i32
    %c = spirv.GL.FindUMsb %b : i32
    %d = spirv.BitCount %b : i32
    %e = spirv.GL.UMax %c, %d : i32
    spirv.ReturnValue %e : i32
  }
  spirv.func @boolean_as_number(%x: i32, %y: i32) -> i1 "None" {
    %0 = spirv.Constant 0 : i32
    %1 = spirv.Constant 1 : i32
    %less = spirv.ULessThan %x, %y : i32
    %number = spirv.Select %less, %1, %0 : i1, i32
    %is_zero = spirv.IEqual %number, %0 : i32
    spirv.ReturnValue %is_zero : i1
  }
}
