// RUN: --split-input-file --convert-vector-to-scf=lower-tensors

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

func.func @column(%m: memref<?x?xi8>, %i: index, %p: i8) -> vector<3xi8> {
  %0 = vector.transfer_read %m[%i, %i], %p {permutation_map = affine_map<(i, j) -> (i)>} : memref<?x?xi8>, vector<3xi8>
  return %0 : vector<3xi8>
}

// -----

// DIFFERS: MLIR tests only for the end of the buffer.
func.func @halo(%m: memref<?x?xi8>, %i: index, %v: vector<3x4xi8>) {
  %one = arith.constant 1 : index
  %above = arith.subi %i, %one : index
  vector.transfer_write %v, %m[%above, %i] : vector<3x4xi8>, memref<?x?xi8>
  return
}

// -----

func.func @print(%v: vector<2x3xi1>) {
  vector.print %v : vector<2x3xi1> punctuation <comma>
  return
}
