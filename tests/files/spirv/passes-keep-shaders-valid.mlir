// RUN: --pass-pipeline='builtin.module(spirv.module(symbol-privatize{exclude=f},cse,sccp,canonicalize{region-simplify=aggressive},symbol-dce))' --split-input-file

// Before SPIR-V 1.4, each component of a vector is chosen by a condition of its own.
// DIFFERS: MLIR does not have the markers.
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%c: i1, %p: !spirv.ptr<vector<2xf32>, Function>, %a: vector<2xf32>, %b: vector<2xf32>) "None" {
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.Store "Function" %p, %a : vector<2xf32>
    spirv.Branch ^end
  ^else:
    spirv.Store "Function" %p, %b : vector<2xf32>
    spirv.Branch ^end
  ^end:
    spirv.mlir.merge_block %if
    spirv.Return
  }
}

// -----

// Blocks that look alike are not merged, and a merge block stays although nothing leads there.
// DIFFERS: MLIR does not have the markers.
spirv.module Logical GLSL450 {
  spirv.func @f(%c: i1, %p: !spirv.ptr<i1, Function>, %q: !spirv.ptr<i1, Function>) "None" {
    %if = spirv.mlir.selection_header <None>
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.Store "Function" %p, %c : i1
    spirv.Return
  ^else:
    spirv.Store "Function" %q, %c : i1
    spirv.Return
  ^dead:
    spirv.Branch ^end
  ^end:
    spirv.mlir.merge_block %if
    spirv.Unreachable
  }
}

// -----

// What a specialization constant wraps is not replaced by an equal op or by a constant.
// DIFFERS: MLIR makes invalid IR.
spirv.module Logical GLSL450 {
  spirv.SpecConstant @size = 4 : i32
  spirv.func @f() -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %two = spirv.SpecConstantOperation wraps "spirv.IAdd"(%one, %one) : (i32, i32) -> i32
    %size = spirv.mlir.referenceof @size : i32
    %late = spirv.IMul %size, %size : i32
    %early = spirv.SpecConstantOperation wraps "spirv.IMul"(%size, %size) : (i32, i32) -> i32
    %sum = spirv.IAdd %late, %early : i32
    %all = spirv.IAdd %sum, %two : i32
    spirv.ReturnValue %all : i32
  }
}

// -----

// What the driver or another module uses does not become private.
// DIFFERS: MLIR erases all of these.
spirv.module Logical GLSL450 {
  spirv.mlir.global @size = OpConstantComposite(1 : i32, 1 : i32, 1 : i32) {built_in = "WorkgroupSize"} : vector<3xi32>
  spirv.GlobalVariable @unused : !spirv.ptr<f32, Private>
  spirv.func @exported() "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "g", linkage_type = <Export>>} {
    spirv.Return
  }
}

// -----

// A shader's specialization constant cannot be the bitcast that this sum otherwise becomes.
// DIFFERS: MLIR has no sum of these types.
spirv.module Logical GLSL450 {
  spirv.SpecConstant @size = 4 : si32
  spirv.func @f() -> i32 "None" {
    %size = spirv.mlir.referenceof @size : si32
    %zero = spirv.Constant 0 : i32
    %0 = spirv.SpecConstantOperation wraps "spirv.OpIAdd"(%size, %zero) : (si32, i32) -> i32
    spirv.ReturnValue %0 : i32
  }
}
