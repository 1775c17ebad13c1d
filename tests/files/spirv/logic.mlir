// ROUNDTRIP

func.func @bits(%arg0: i32, %arg1: i32, %arg2: vector<2xsi8>, %arg3: vector<2xsi8>, %arg4: ui8) {
  %0 = spirv.BitwiseAnd %arg0, %arg1 : i32
  %1 = spirv.BitwiseOr %arg2, %arg3 : vector<2xsi8>
  %2 = spirv.BitwiseXor %arg0, %arg1 : i32
  %3 = spirv.Not %arg0 : i32
  %4 = spirv.BitCount %arg2 : vector<2xsi8>
  %5 = spirv.BitReverse %arg0 : i32
  %6 = spirv.ShiftLeftLogical %arg0, %arg0 : i32, i32
  %7 = spirv.ShiftRightLogical %arg0, %arg4 : i32, ui8
  %8 = spirv.ShiftRightArithmetic %arg0, %arg0 : i32, i32
  %9 = spirv.BitFieldInsert %arg0, %arg1, %arg4, %arg0 : i32, ui8, i32
  %10 = spirv.BitFieldSExtract %arg0, %arg4, %arg0 : i32, ui8, i32
  %11 = spirv.BitFieldUExtract %arg2, %arg4, %arg0 : vector<2xsi8>, ui8, i32
  return
}

func.func @integers(%arg0: i32, %arg1: i32, %arg2: vector<2xsi8>, %arg3: vector<2xsi8>) {
  %0 = spirv.IEqual %arg0, %arg1 : i32
  %1 = spirv.INotEqual %arg2, %arg3 : vector<2xsi8>
  %2 = spirv.SLessThan %arg0, %arg1 : i32
  %3 = spirv.SLessThanEqual %arg2, %arg3 : vector<2xsi8>
  %4 = spirv.SGreaterThan %arg0, %arg1 : i32
  %5 = spirv.SGreaterThanEqual %arg2, %arg3 : vector<2xsi8>
  %6 = spirv.ULessThan %arg0, %arg1 : i32
  %7 = spirv.ULessThanEqual %arg2, %arg3 : vector<2xsi8>
  %8 = spirv.UGreaterThan %arg0, %arg1 : i32
  %9 = spirv.UGreaterThanEqual %arg2, %arg3 : vector<2xsi8>
  return
}

func.func @floats(%arg0: f32, %arg1: f32, %arg2: vector<3xf16>, %arg3: vector<3xf16>) {
  %0 = spirv.FOrdEqual %arg0, %arg1 : f32
  %1 = spirv.FOrdNotEqual %arg2, %arg3 : vector<3xf16>
  %2 = spirv.FOrdLessThan %arg0, %arg1 : f32
  %3 = spirv.FOrdLessThanEqual %arg2, %arg3 : vector<3xf16>
  %4 = spirv.FOrdGreaterThan %arg0, %arg1 : f32
  %5 = spirv.FOrdGreaterThanEqual %arg2, %arg3 : vector<3xf16>
  %6 = spirv.FUnordEqual %arg0, %arg1 : f32
  %7 = spirv.FUnordNotEqual %arg2, %arg3 : vector<3xf16>
  %8 = spirv.FUnordLessThan %arg0, %arg1 : f32
  %9 = spirv.FUnordLessThanEqual %arg2, %arg3 : vector<3xf16>
  %10 = spirv.FUnordGreaterThan %arg0, %arg1 : f32
  %11 = spirv.FUnordGreaterThanEqual %arg2, %arg3 : vector<3xf16>
  %12 = spirv.Ordered %arg0, %arg1 : f32
  %13 = spirv.Unordered %arg2, %arg3 : vector<3xf16>
  %14 = spirv.IsFinite %arg0 : f32
  %15 = spirv.IsInf %arg2 : vector<3xf16>
  %16 = spirv.IsNan %arg0 : f32
  return
}

func.func @booleans(%arg0: i1, %arg1: i1, %arg2: vector<2xi1>, %arg3: vector<2xi1>, %arg4: vector<2xf32>, %arg5: !spirv.ptr<i8, Workgroup>) {
  %0 = spirv.LogicalAnd %arg0, %arg1 : i1
  %1 = spirv.LogicalOr %arg2, %arg3 : vector<2xi1>
  %2 = spirv.LogicalEqual %arg0, %arg1 : i1
  %3 = spirv.LogicalNotEqual %arg2, %arg3 : vector<2xi1>
  %4 = spirv.LogicalNot %arg0 : i1
  %5 = spirv.Select %arg0, %arg4, %arg4 : i1, vector<2xf32>
  %6 = spirv.Select %arg2, %arg4, %arg4 : vector<2xi1>, vector<2xf32>
  %7 = spirv.Select %arg0, %arg5, %arg5 : i1, !spirv.ptr<i8, Workgroup>
  return
}
