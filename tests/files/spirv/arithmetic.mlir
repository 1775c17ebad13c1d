// ROUNDTRIP

func.func @integers(%arg0: i32, %arg1: i32, %arg2: vector<2xsi8>, %arg3: vector<2xsi8>) {
  %0 = spirv.IAdd %arg0, %arg1 : i32
  %1 = spirv.ISub %arg2, %arg3 : vector<2xsi8>
  %2 = spirv.IMul %arg0, %arg1 : i32
  %3 = spirv.SDiv %arg2, %arg3 : vector<2xsi8>
  %4 = spirv.UDiv %arg0, %arg1 : i32
  %5 = spirv.SMod %arg2, %arg3 : vector<2xsi8>
  %6 = spirv.SRem %arg0, %arg1 : i32
  %7 = spirv.UMod %arg2, %arg3 : vector<2xsi8>
  %8 = spirv.SNegate %arg0 : i32
  return
}

func.func @floats(%arg0: f32, %arg1: f32, %arg2: vector<3xf16>, %arg3: vector<3xf16>) {
  %0 = spirv.FAdd %arg0, %arg1 : f32
  %1 = spirv.FSub %arg2, %arg3 : vector<3xf16>
  %2 = spirv.FMul %arg0, %arg1 : f32
  %3 = spirv.FDiv %arg2, %arg3 : vector<3xf16>
  %4 = spirv.FMod %arg0, %arg1 : f32
  %5 = spirv.FRem %arg2, %arg3 : vector<3xf16>
  %6 = spirv.FNegate %arg0 : f32
  %7 = spirv.FAdd %arg0, %arg0 {tag = 1 : i32} : f32
  return
}

func.func @cooperative(%arg0: !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>, %arg1: !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>, %arg2: !spirv.coopmatrix<4x4xi8, Subgroup, MatrixA>, %arg3: !spirv.coopmatrix<4x4xi8, Subgroup, MatrixA>) {
  %0 = spirv.FAdd %arg0, %arg1 : !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>
  %1 = spirv.FDiv %arg0, %arg1 : !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>
  %2 = spirv.IMul %arg2, %arg3 : !spirv.coopmatrix<4x4xi8, Subgroup, MatrixA>
  %3 = spirv.FNegate %arg0 : !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>
  return
}

func.func @extended(%arg0: i32, %arg1: i32, %arg2: vector<2xsi8>, %arg3: vector<2xsi8>) {
  %0 = spirv.IAddCarry %arg0, %arg1 : !spirv.struct<(i32, i32)>
  %1 = spirv.ISubBorrow %arg2, %arg3 : !spirv.struct<(vector<2xsi8>, vector<2xsi8>)>
  %2 = spirv.SMulExtended %arg0, %arg1 : !spirv.struct<(i32, i32)>
  %3 = spirv.UMulExtended %arg2, %arg3 : !spirv.struct<(vector<2xsi8>, vector<2xsi8>)>
  return
}

func.func @vectors(%arg0: vector<4xbf16>, %arg1: vector<2xf64>, %arg2: f64) {
  %0 = spirv.Dot %arg0, %arg0 : vector<4xbf16> -> bf16
  %1 = spirv.VectorTimesScalar %arg1, %arg2 : (vector<2xf64>, f64) -> vector<2xf64>
  return
}

func.func @integer_dots(%arg0: vector<4xi8>, %arg1: vector<4xi8>, %arg2: i32, %arg3: i64) {
  %0 = spirv.SDot %arg0, %arg1 : vector<4xi8> -> i32
  %1 = spirv.UDot %arg0, %arg1 : vector<4xi8> -> i32
  %2 = spirv.SUDot %arg0, %arg1 : vector<4xi8> -> i32
  %3 = spirv.SDotAccSat %arg2, %arg2, %arg3, <PackedVectorFormat4x8Bit> : i32 -> i64
  %4 = spirv.UDotAccSat %arg2, %arg2, %arg3, <PackedVectorFormat4x8Bit> : i32 -> i64
  %5 = spirv.SUDotAccSat %arg2, %arg2, %arg3, <PackedVectorFormat4x8Bit> : i32 -> i64
  return
}

func.func @matrices(%arg0: !spirv.matrix<2 x vector<3xf32>>, %arg1: f32, %arg2: !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>, %arg3: f16, %arg4: vector<2xf32>, %arg5: vector<3xf32>, %arg6: !spirv.matrix<4 x vector<2xf32>>) {
  %0 = spirv.Transpose %arg0 : !spirv.matrix<2 x vector<3xf32>> -> !spirv.matrix<3 x vector<2xf32>>
  %1 = spirv.MatrixTimesScalar %arg0, %arg1 : !spirv.matrix<2 x vector<3xf32>>, f32
  %2 = spirv.MatrixTimesScalar %arg2, %arg3 : !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>, f16
  %3 = spirv.MatrixTimesVector %arg0, %arg4 : !spirv.matrix<2 x vector<3xf32>>, vector<2xf32> -> vector<3xf32>
  %4 = spirv.VectorTimesMatrix %arg5, %arg0 : vector<3xf32>, !spirv.matrix<2 x vector<3xf32>> -> vector<2xf32>
  %5 = spirv.MatrixTimesMatrix %arg0, %arg6 : !spirv.matrix<2 x vector<3xf32>>, !spirv.matrix<4 x vector<2xf32>> -> !spirv.matrix<4 x vector<3xf32>>
  return
}
