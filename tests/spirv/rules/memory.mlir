// Pointers without addresses.
// VariablePointersStorageBuffer, =>: OpSelect with a pointer needs capability VariablePointersStorageBuffer
// StorageBuffer> => Workgroup>: OpSelect with a pointer needs capability VariablePointers
// StorageBuffer> => Private>: with a Private pointer needs a physical addressing model
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, VariablePointersStorageBuffer, Linkage], []> {
  spirv.func @f(%c: i1, %a: !spirv.ptr<f32, StorageBuffer>) "None" {
    %0 = spirv.Select %c, %a, %a : i1, !spirv.ptr<f32, StorageBuffer>
    spirv.Return
  }
}

// -----

// VariablePointers, =>: OpVariable that holds a pointer needs capability VariablePointers
// Private => Output: must be in storage class Function or Private
// Workgroup => Uniform: can hold only StorageBuffer and Workgroup pointers
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, VariablePointers, Linkage], []> {
  spirv.GlobalVariable @p : !spirv.ptr<!spirv.struct<(!spirv.ptr<f32, Workgroup>)>, Private>
}

// -----

// @take(%whole) => @take(%part): can pass a pointer to a whole variable, but not to a part of one
// Private => Output: with a Output pointer needs a physical addressing model
// 1 : si32 => -1 : si32: cannot have a negative index
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @take(%p: !spirv.ptr<f32, Private>) "None" {
    spirv.Return
  }
  spirv.func @f(%whole: !spirv.ptr<f32, Private>, %pair: !spirv.ptr<!spirv.array<2 x f32>, Private>) "None" {
    %at = spirv.Constant 1 : si32
    %part = spirv.AccessChain %pair[%at] : !spirv.ptr<!spirv.array<2 x f32>, Private>, si32 -> !spirv.ptr<f32, Private>
    spirv.FunctionCall @take(%whole) : (!spirv.ptr<f32, Private>) -> ()
    spirv.Return
  }
}

// -----

// Output => Input: OpStore cannot write to storage class Input
// ["Aligned", 4] : f32 => : f32: of PhysicalStorageBuffer needs Aligned
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [PhysicalStorageBufferAddresses, Linkage], []> {
  spirv.func @f(%from: !spirv.ptr<f32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>},
                %to: !spirv.ptr<f32, Output>) "None" {
    %0 = spirv.Load "PhysicalStorageBuffer" %from ["Aligned", 4] : f32
    spirv.Store "Output" %to, %0 : f32
    spirv.Return
  }
}

// -----

// , stride=4 =>: needs a stride on each array
// MatrixStride=16, =>: needs MatrixStride
// i32 [0] => i1 [0]: in storage class Uniform cannot hold a boolean
// Block> => Block, BufferBlock>: cannot be together with
// ColMajor] => ColMajor, RowMajor]: cannot be together with
// {restrict} => {spec_id = 1 : i32}: SpecId can only be on a scalar specialization constant
// {restrict} => {component = 1 : i32}: Component can only be on an input or an output
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.GlobalVariable @block bind(0, 0) {restrict} : !spirv.ptr<!spirv.struct<(
    i32 [0], !spirv.matrix<2 x vector<4xf32>> [16, MatrixStride=16, ColMajor], !spirv.array<2 x f32, stride=4> [48]), Block>, Uniform>
}
