// ROUNDTRIP

func.func @construct(%arg0: f32, %arg1: f32, %arg2: vector<1x3xf32>) {
  %0 = vector.broadcast %arg0 : f32 to vector<f32>
  %1 = vector.broadcast %arg2 {note} : vector<1x3xf32> to vector<2x[4]x3xf32>
  %2 = vector.from_elements %arg0, %arg1 {note} : vector<2x1xf32>
  %3:3 = vector.to_elements %arg2 : vector<1x3xf32>
  %4 = vector.step : vector<[3]xindex>
  return
}

func.func @positions(%arg0: vector<2x3xi8>, %arg1: vector<i8>, %arg2: index) {
  %0 = vector.extract %arg0[1] : vector<3xi8> from vector<2x3xi8>
  %1 = vector.extract %arg0[%arg2, -1] {note} : i8 from vector<2x3xi8>
  %2 = vector.extract %arg0[0, %arg2] : vector<1xi8> from vector<2x3xi8>
  %3 = vector.extract %arg1[] : i8 from vector<i8>
  %4 = vector.insert %0, %arg0 [%arg2] : vector<3xi8> into vector<2x3xi8>
  %5 = vector.insert %1, %arg0 [1, 2] : i8 into vector<2x3xi8>
  %6 = vector.insert %1, %arg1 [] : i8 into vector<i8>
  return
}

func.func @orders(%arg0: vector<2xi16>, %arg1: vector<3xi16>, %arg2: vector<i16>, %arg3: vector<3x[2]xi16>) {
  %0 = vector.shuffle %arg0, %arg1 [4, -1, 0] : vector<2xi16>, vector<3xi16>
  %1 = vector.shuffle %arg2, %arg2 [1, 1] : vector<i16>, vector<i16>
  %2 = vector.interleave %arg2, %arg2 : vector<i16> -> vector<2xi16>
  %3 = vector.interleave %arg3, %arg3 : vector<3x[2]xi16> -> vector<3x[4]xi16>
  %res1, %res2 = vector.deinterleave %arg3 : vector<3x[2]xi16> -> vector<3x[1]xi16>
  return
}

func.func @casts_and_slices(%arg0: vector<4x6xf16>, %arg1: vector<2xf16>) {
  %0 = vector.shape_cast %arg0 : vector<4x6xf16> to vector<3x8xf16>
  %1 = vector.bitcast %arg0 : vector<4x6xf16> to vector<4x3xi32>
  %2 = vector.extract_strided_slice %arg0 {offsets = [1], sizes = [3], strides = [1]} : vector<4x6xf16> to vector<3x6xf16>
  %3 = vector.insert_strided_slice %arg1, %arg0 {offsets = [3, 4], strides = [1]} : vector<2xf16> into vector<4x6xf16>
  return
}

func.func @arithmetic(%arg0: vector<3xf64>, %arg1: f64, %arg2: vector<2xindex>) {
  %0 = vector.fma %arg0, %arg0, %arg0 : vector<3xf64>
  %1 = vector.reduction <minnumf>, %arg0, %arg1 fastmath<nnan> : vector<3xf64> into f64
  %2 = vector.reduction <xor>, %arg2 : vector<2xindex> into index
  return
}

func.func @memory(%arg0: memref<8x?xf32>, %arg1: memref<8xvector<4xf32>>, %arg2: index) {
  %0 = vector.load %arg0[%arg2, %arg2] {alignment = 16 : i64, nontemporal = true} : memref<8x?xf32>, vector<4xf32>
  vector.store %0, %arg1[%arg2] : memref<8xvector<4xf32>>, vector<4xf32>
  return
}
