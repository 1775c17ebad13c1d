// Signatures, modes and interfaces.
// @main() => @main(%x: i32): of model Fragment needs a function without arguments
// "OriginUpperLeft" => "DepthReplacing": needs execution mode OriginUpperLeft or OriginLowerLeft
// "DepthLess" => "OriginLowerLeft": can have only one of the execution modes
// "DepthLess" => "OriginUpperLeft": OriginUpperLeft is given twice
// "DepthLess" => "LocalSize", 1, 1, 1: LocalSize needs execution model GLCompute
// @main "DepthLess" => @shade "DepthLess": needs a function that is an entry point
// @main, @color => @main: needs @color in its interface
// @main, @color => @main, @color, @state: needs version v1.4 to list @state
// v1.3 => v1.4: needs @state in its interface
// spirv.Kill => spirv.FunctionCall @main() : () -> () spirv.Return: needs a function that is never called
// spirv.Kill => spirv.EmitVertex spirv.Return: OpEmitVertex needs model Geometry, but the Fragment entry point 'main' reaches it
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Geometry], []> {
  spirv.GlobalVariable @color {location = 0 : i32} : !spirv.ptr<f32, Output>
  spirv.GlobalVariable @state : !spirv.ptr<f32, Private>
  spirv.func @shade() "None" {
    %color = spirv.mlir.addressof @color : !spirv.ptr<f32, Output>
    %state = spirv.mlir.addressof @state : !spirv.ptr<f32, Private>
    %0 = spirv.Load "Private" %state : f32
    spirv.Store "Output" %color, %0 : f32
    spirv.Kill
  }
  spirv.func @main() "None" {
    spirv.FunctionCall @shade() : () -> ()
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main, @color
  spirv.ExecutionMode @main "OriginUpperLeft"
  spirv.ExecutionMode @main "DepthLess"
}

// -----

// 8, 1, 1 => 8, 0, 1: LocalSize cannot be zero
// "GLCompute" => "Vertex": LocalSize needs execution model GLCompute
// spirv.Return => spirv.Kill: OpKill needs model Fragment
// [Shader] => [Shader, GraphARM]: SPV_ARM_graph
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 8, 1, 1
}
