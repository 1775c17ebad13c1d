// RUN: --canonicalize

spirv.func @chain_of_chains(%p: !spirv.ptr<!spirv.array<2 x vector<2xf32>>, Function>, %i: i32, %j: i64) -> f32 "None" {
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.array<2 x vector<2xf32>>, Function>, i32 -> !spirv.ptr<vector<2xf32>, Function>
  %1 = spirv.AccessChain %0[%j] : !spirv.ptr<vector<2xf32>, Function>, i64 -> !spirv.ptr<f32, Function>
  %2 = spirv.Load "Function" %1 : f32
  spirv.ReturnValue %2 : f32
}

spirv.func @extract_of_insert(%v: vector<2xf32>, %a: f32, %b: f32) -> f32 "None" {
  %0 = spirv.CompositeInsert %a, %v[0 : i32] : f32 into vector<2xf32>
  %1 = spirv.CompositeInsert %b, %0[1 : i32] : f32 into vector<2xf32>
  %2 = spirv.CompositeExtract %1[0 : i32] : vector<2xf32>
  spirv.ReturnValue %2 : f32
}

spirv.func @extract_of_construct(%a: f32, %b: f32) -> f32 "None" {
  %0 = spirv.CompositeConstruct %a, %b : (f32, f32) -> vector<2xf32>
  %1 = spirv.CompositeExtract %0[1 : i32] : vector<2xf32>
  spirv.ReturnValue %1 : f32
}

spirv.func @extract_of_concatenation(%v: vector<2xf32>, %b: f32) -> f32 "None" {
  %0 = spirv.CompositeConstruct %v, %b : (vector<2xf32>, f32) -> vector<3xf32>
  %1 = spirv.CompositeExtract %0[1 : i32] : vector<3xf32>
  spirv.ReturnValue %1 : f32
}

spirv.func @extract_of_constant() -> f32 "None" {
  %0 = spirv.Constant [dense<[1.0, 2.0]> : vector<2xf32>, dense<[3.0, 4.0]> : vector<2xf32>] : !spirv.array<2 x vector<2xf32>>
  %1 = spirv.CompositeExtract %0[1 : i32, 0 : i32] : !spirv.array<2 x vector<2xf32>>
  spirv.ReturnValue %1 : f32
}

spirv.func @one_store(%c: i1, %p: !spirv.ptr<f32, Function>, %q: !spirv.ptr<f32, Function>, %a: f32, %b: f32) "None" {
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.Store "Function" %p, %a ["Volatile"] : f32
    spirv.Branch ^merge
  ^else:
    spirv.Store "Function" %p, %b ["Volatile"] : f32
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

spirv.func @other_pointer(%c: i1, %p: !spirv.ptr<f32, Function>, %q: !spirv.ptr<f32, Function>, %a: f32, %b: f32) "None" {
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.Store "Function" %p, %a ["Volatile"] : f32
    spirv.Branch ^merge
  ^else:
    spirv.Store "Function" %q, %b ["Volatile"] : f32
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

spirv.func @other_access(%c: i1, %p: !spirv.ptr<f32, Function>, %q: !spirv.ptr<f32, Function>, %a: f32, %b: f32) "None" {
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^then, ^else
  ^then:
    spirv.Store "Function" %p, %a ["Volatile"] : f32
    spirv.Branch ^merge
  ^else:
    spirv.Store "Function" %p, %b : f32
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
