// RUN: --split-input-file --canonicalize

func.func @constant_sizes() -> (vector<3x5xi1>, vector<3x5xi1>, vector<3x[2]xi1>, vector<[2]xi1>, vector<i1>) {
  %minus = arith.constant -3 : index
  %two = arith.constant 2 : index
  %nine = arith.constant 9 : index
  %scale = vector.vscale
  %all = arith.muli %two, %scale : index
  %0 = vector.create_mask %two, %nine : vector<3x5xi1>
  %1 = vector.create_mask %nine, %minus : vector<3x5xi1>
  %2 = vector.create_mask %two, %all : vector<3x[2]xi1>
  %3 = vector.create_mask %nine : vector<[2]xi1>
  %4 = vector.create_mask %nine : vector<i1>
  return %0, %1, %2, %3, %4 : vector<3x5xi1>, vector<3x5xi1>, vector<3x[2]xi1>, vector<[2]xi1>, vector<i1>
}

// -----

func.func @boxes(%n: index, %i: index) -> (vector<5x3xi1>, vector<5xi1>, vector<5xi1>, vector<5xi1>, vector<2x2xi1>, vector<2x2xi1>, vector<3xi1>) {
  %two = arith.constant 2 : index
  %box = vector.create_mask %two, %n : vector<3x5xi1>
  %0 = vector.transpose %box, [1, 0] : vector<3x5xi1> to vector<5x3xi1>
  %1 = vector.extract %box[1] : vector<5xi1> from vector<3x5xi1>
  %2 = vector.extract %box[2] : vector<5xi1> from vector<3x5xi1>
  %3 = vector.extract %box[%i] : vector<5xi1> from vector<3x5xi1>
  %4 = vector.extract_strided_slice %box {offsets = [1, 3], sizes = [2, 2], strides = [1, 1]} : vector<3x5xi1> to vector<2x2xi1>
  %fixed = vector.constant_mask [2, 4] : vector<3x5xi1>
  %5 = vector.extract_strided_slice %fixed {offsets = [1, 3], sizes = [2, 2], strides = [1, 1]} : vector<3x5xi1> to vector<2x2xi1>
  %column = vector.constant_mask [2, 1] : vector<3x1xi1>
  %6 = vector.shape_cast %column : vector<3x1xi1> to vector<3xi1>
  return %0, %1, %2, %3, %4, %5, %6 : vector<5x3xi1>, vector<5xi1>, vector<5xi1>, vector<5xi1>, vector<2x2xi1>, vector<2x2xi1>, vector<3xi1>
}

// -----

func.func @idle_masks(%k: vector<3xi1>, %v: vector<3xi8>, %w: vector<3xi8>) -> (i8, vector<3xi8>, vector<3xi8>) {
  %all = arith.constant dense<true> : vector<3xi1>
  %0 = vector.mask %all { vector.reduction <xor>, %v : vector<3xi8> into i8 } : vector<3xi1> -> i8
  %1 = vector.mask %k { vector.yield %v : vector<3xi8> } : vector<3xi1> -> vector<3xi8>
  %2 = vector.mask %k, %w { vector.yield %v : vector<3xi8> } : vector<3xi1> -> vector<3xi8>
  return %0, %1, %2 : i8, vector<3xi8>, vector<3xi8>
}

// -----

func.func @uniform_masks(%m: memref<8xi8>, %i: index, %v: vector<3xi8>, %o: vector<3xi32>) -> (vector<3xi8>, vector<3xi8>, vector<3xi8>) {
  %all = vector.constant_mask [3] : vector<3xi1>
  %none = vector.constant_mask [0] : vector<3xi1>
  %0 = vector.maskedload %m[%i], %all, %v : memref<8xi8>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  %1 = vector.expandload %m[%i], %all, %v : memref<8xi8>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  %2 = vector.gather %m[%i] [%o], %none, %v : memref<8xi8>, vector<3xi32>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  vector.maskedstore %m[%i], %none, %v : memref<8xi8>, vector<3xi1>, vector<3xi8>
  vector.compressstore %m[%i], %all, %v : memref<8xi8>, vector<3xi1>, vector<3xi8>
  %step = vector.step : vector<3xindex>
  vector.scatter %m[%i] [%step], %all, %v : memref<8xi8>, vector<3xindex>, vector<3xi1>, vector<3xi8>
  return %0, %1, %2 : vector<3xi8>, vector<3xi8>, vector<3xi8>
}

// -----

// DIFFERS: MLIR makes a load that needs a unit stride.
func.func @strided(%m: memref<8xi8, strided<[2]>>, %i: index, %v: vector<3xi8>) -> vector<3xi8> {
  %all = vector.constant_mask [3] : vector<3xi1>
  %0 = vector.maskedload %m[%i], %all, %v : memref<8xi8, strided<[2]>>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  return %0 : vector<3xi8>
}

// -----

// DIFFERS: MLIR gives the element that is masked off.
func.func @one_lane_off(%k: vector<1xi1>, %v: vector<1xi8>, %q: vector<2x1xi1>, %w: vector<2x1xi8>, %acc: vector<2xi8>) -> (i8, vector<2xi8>) {
  %0 = vector.mask %k { vector.reduction <minsi>, %v : vector<1xi8> into i8 } : vector<1xi1> -> i8
  %1 = vector.mask %q { vector.multi_reduction <add>, %w, %acc [1] : vector<2x1xi8> to vector<2xi8> } : vector<2x1xi1> -> vector<2xi8>
  return %0, %1 : i8, vector<2xi8>
}

// -----

// DIFFERS: MLIR drops the accumulator.
func.func @no_dimension(%v: vector<2xi8>, %acc: vector<2xi8>) -> vector<2xi8> {
  %0 = vector.multi_reduction <add>, %v, %acc [] : vector<2xi8> to vector<2xi8>
  return %0 : vector<2xi8>
}

// -----

func.func @past_every_step() -> (vector<4xi1>, vector<4xi1>, vector<4xi1>) {
  %step = vector.step : vector<4xindex>
  %three = arith.constant dense<3> : vector<4xindex>
  %four = arith.constant dense<4> : vector<4xindex>
  %0 = arith.cmpi ule, %step, %three : vector<4xindex>
  %1 = arith.cmpi ult, %step, %three : vector<4xindex>
  %2 = arith.cmpi eq, %four, %step : vector<4xindex>
  return %0, %1, %2 : vector<4xi1>, vector<4xi1>, vector<4xi1>
}
