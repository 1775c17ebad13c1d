// RUN: --split-input-file --canonicalize

func.func @bounds(%m: memref<5x6xi8>, %p: i8) -> vector<3x3xi8> {
  %two = arith.constant 2 : index
  %four = arith.constant 4 : index
  %all = vector.constant_mask [3, 3] : vector<3x3xi1>
  %any = memref.cast %m : memref<5x6xi8> to memref<?x?xi8>
  %0 = vector.transfer_read %any[%two, %four], %p, %all : memref<?x?xi8>, vector<3x3xi8>
  return %0 : vector<3x3xi8>
}

// -----

// DIFFERS: MLIR takes these to be in bounds.
func.func @not_in_bounds(%m: memref<6xi8>, %p: i8) -> (vector<3xi8>, vector<[4]xi8>) {
  %before = arith.constant -2 : index
  %zero = arith.constant 0 : index
  %0 = vector.transfer_read %m[%before], %p : memref<6xi8>, vector<3xi8>
  %1 = vector.transfer_read %m[%zero], %p : memref<6xi8>, vector<[4]xi8>
  return %0, %1 : vector<3xi8>, vector<[4]xi8>
}

// -----

func.func @through_a_tensor(%t: tensor<9xi8>, %v: vector<3xi8>, %w: vector<3xi8>, %p: i8) -> (vector<3xi8>, vector<3xi8>, vector<3x2xi8>) {
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %four = arith.constant 4 : index
  %first = vector.transfer_write %v, %t[%one] : vector<3xi8>, tensor<9xi8>
  %second = vector.transfer_write %w, %first[%four] : vector<3xi8>, tensor<9xi8>
  %0 = vector.transfer_read %second[%one], %p : tensor<9xi8>, vector<3xi8>
  %1 = vector.transfer_read %second[%three], %p : tensor<9xi8>, vector<3xi8>
  %2 = vector.transfer_read %second[%four], %p {permutation_map = affine_map<(i) -> (i, 0)>} : tensor<9xi8>, vector<3x2xi8>
  return %0, %1, %2 : vector<3xi8>, vector<3xi8>, vector<3x2xi8>
}

// -----

func.func @needless_writes(%t: tensor<3xi8>, %u: tensor<3xi8>, %v: vector<3xi8>, %w: vector<3xi8>, %i: index, %p: i8) -> (tensor<3xi8>, tensor<3xi8>, tensor<3xi8>) {
  %zero = arith.constant 0 : index
  %all = vector.transfer_read %t[%zero], %p : tensor<3xi8>, vector<3xi8>
  %0 = vector.transfer_write %all, %t[%zero] : vector<3xi8>, tensor<3xi8>
  %1 = vector.transfer_write %all, %u[%zero] : vector<3xi8>, tensor<3xi8>
  %lost = vector.transfer_write %v, %u[%i] : vector<3xi8>, tensor<3xi8>
  %2 = vector.transfer_write %w, %lost[%i] : vector<3xi8>, tensor<3xi8>
  return %0, %1, %2 : tensor<3xi8>, tensor<3xi8>, tensor<3xi8>
}

// -----

// DIFFERS: MLIR takes the two columns to be rows, which would not overlap.
func.func @overlapping_columns(%t: tensor<4x4xi8>, %v: vector<3xi8>, %w: vector<3xi8>, %p: i8) -> vector<3xi8> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %first = vector.transfer_write %v, %t[%zero, %zero] {permutation_map = affine_map<(i, j) -> (i)>} : vector<3xi8>, tensor<4x4xi8>
  %second = vector.transfer_write %w, %first[%one, %zero] {permutation_map = affine_map<(i, j) -> (i)>} : vector<3xi8>, tensor<4x4xi8>
  %0 = vector.transfer_read %second[%zero, %zero], %p {permutation_map = affine_map<(i, j) -> (i)>} : tensor<4x4xi8>, vector<3xi8>
  return %0 : vector<3xi8>
}
