// ROUNDTRIP
// DIFFERS: MLIR rejects these, or prints what it cannot read.

func.func private @types(!spirv.ptr<vector<8xf32>, CrossWorkgroup>, !spirv.struct<(), Block>, !spirv.struct<"a name", (f32)>)
spirv.GlobalVariable @both bind(0, 1) built_in("Position") : !spirv.ptr<f32, Input>
spirv.SpecConstant @one = 1 : i32
spirv.EXT.SpecConstantCompositeReplicate @ones (@one) : vector<2xi32>
spirv.SpecConstantComposite @nested (@ones, @one) : !spirv.struct<(vector<2xi32>, i32)>
spirv.func @values() "None" {
  %cst = spirv.Constant [1.000000e+00 : f32, dense<2.000000e+00> : vector<2xf32>] : !spirv.struct<(f32, vector<2xf32>)>
  %cst_0 = spirv.Constant [dense<1.000000e+00> : vector<2xf32>, dense<2.000000e+00> : vector<2xf32>] : !spirv.matrix<2 x vector<2xf32>>
  %0 = spirv.mlir.referenceof @ones : vector<2xi32>
  spirv.mlir.loop control(Unroll|DependencyInfinite) {
  }
  spirv.Return
}

spirv.func @generic_where_custom_loses_something(%arg0: !spirv.ptr<f32, Function>, %arg1: vector<2xf32>) "None" {
  %0 = "spirv.CompositeExtract"(%arg1) <{indices = [0 : i32]}> {relaxed_precision} : (vector<2xf32>) -> f32
  "spirv.Store"(%arg0, %0) {user.note} : (!spirv.ptr<f32, Function>, f32) -> ()
  %1 = "spirv.AccessChain"(%arg0) : (!spirv.ptr<f32, Function>) -> !spirv.ptr<f32, Function>
  spirv.Return
}
