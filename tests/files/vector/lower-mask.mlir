// RUN: --split-input-file --lower-vector-mask

func.func @transfers(%m: memref<?xi8>, %i: index, %p: i8, %k: vector<3xi1>) {
  %0 = vector.mask %k { vector.transfer_read %m[%i], %p : memref<?xi8>, vector<3xi8> } : vector<3xi1> -> vector<3xi8>
  %1 = vector.mask %k, %0 { vector.transfer_read %m[%i], %p : memref<?xi8>, vector<3xi8> } : vector<3xi1> -> vector<3xi8>
  vector.mask %k { vector.transfer_write %1, %m[%i] : vector<3xi8>, memref<?xi8> } : vector<3xi1>
  return
}

// -----

// DIFFERS: MLIR drops the op's own mask, and what it passes through.
func.func @two_masks(%m: memref<?xi8>, %i: index, %o: vector<3xi32>, %v: vector<3xi8>, %k: vector<3xi1>, %own: vector<3xi1>) -> vector<3xi8> {
  %0 = vector.mask %k { vector.gather %m[%i] [%o], %own, %v : memref<?xi8>, vector<3xi32>, vector<3xi1>, vector<3xi8> into vector<3xi8> } : vector<3xi1> -> vector<3xi8>
  return %0 : vector<3xi8>
}
