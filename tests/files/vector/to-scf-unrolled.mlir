// RUN: --split-input-file --convert-vector-to-scf="full-unroll lower-tensors lower-scalable"

func.func @rows(%m: memref<?x?xi8>, %i: index, %p: i8, %k: vector<2x3xi1>) -> vector<2x3xi8> {
  %0 = vector.transfer_read %m[%i, %i], %p, %k : memref<?x?xi8>, vector<2x3xi8>
  return %0 : vector<2x3xi8>
}

// -----

func.func @transposed(%t: tensor<?x?xi8>, %i: index, %v: vector<3x2xi8>) -> tensor<?x?xi8> {
  %0 = vector.transfer_write %v, %t[%i, %i] {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : vector<3x2xi8>, tensor<?x?xi8>
  return %0 : tensor<?x?xi8>
}

// -----

func.func @scalable_columns(%m: memref<?x?xi8>, %i: index, %v: vector<2x[8]xi8>) {
  %t = vector.transpose %v, [1, 0] : vector<2x[8]xi8> to vector<[8]x2xi8>
  vector.transfer_write %t, %m[%i, %i] {in_bounds = [true, false]} : vector<[8]x2xi8>, memref<?x?xi8>
  return
}
