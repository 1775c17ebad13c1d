// RUN: --no-implicit-module --canonicalize

// Passes that are flags run on whichever op is the root.
spirv.module Logical GLSL450 {
  spirv.func @same(%x: i32) -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    %sum = spirv.IAdd %x, %zero : i32
    spirv.ReturnValue %sum : i32
  }
}
