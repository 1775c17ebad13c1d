// ROUNDTRIP

func.func @numbers(%arg0: vector<2xf32>, %arg1: bf16, %arg2: vector<2xi32>, %arg3: i64, %arg4: !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>, %arg5: i16) {
  %0 = spirv.Bitcast %arg0 : vector<2xf32> to i64
  %1 = spirv.ConvertFToS %arg1 : bf16 to i8
  %2 = spirv.ConvertFToU %arg0 : vector<2xf32> to vector<2xi32>
  %3 = spirv.ConvertSToF %arg2 : vector<2xi32> to vector<2xf32>
  %4 = spirv.ConvertUToF %arg3 : i64 to f16
  %5 = spirv.SConvert %arg3 : i64 to i8
  %6 = spirv.UConvert %arg2 : vector<2xi32> to vector<2xi64>
  %7 = spirv.FConvert %arg4 : !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA> to !spirv.coopmatrix<4x4xf32, Subgroup, MatrixA>
  %8 = spirv.INTEL.ConvertFToBF16 %arg0 : vector<2xf32> to vector<2xi16>
  %9 = spirv.INTEL.ConvertBF16ToF %arg5 : i16 to f32
  %10 = spirv.INTEL.RoundFToTF32 %arg0 : vector<2xf32> to vector<2xf32>
  return
}

func.func @pointers(%arg0: !spirv.ptr<i8, Generic>, %arg1: i64, %arg2: !spirv.ptr<i8, Workgroup>) {
  %0 = spirv.Bitcast %arg0 : !spirv.ptr<i8, Generic> to !spirv.ptr<f32, Generic>
  %1 = spirv.ConvertPtrToU %arg0 : !spirv.ptr<i8, Generic> to i64
  %2 = spirv.ConvertUToPtr %arg1 : i64 to !spirv.ptr<i8, Generic>
  %3 = spirv.PtrCastToGeneric %arg2 : !spirv.ptr<i8, Workgroup> to !spirv.ptr<i8, Generic>
  %4 = spirv.GenericCastToPtr %arg0 : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, Function>
  %5 = spirv.GenericCastToPtrExplicit %arg0 : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, CrossWorkgroup>
  return
}
