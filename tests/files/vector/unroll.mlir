// RUN: --split-input-file --verify-diagnostics --unroll-vectors=lanes=2

// DIFFERS: MLIR has no such pass.
func.func @rows_in_a_loop(%m: memref<?x3xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant dense<0.0> : vector<1x3xf32>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %zero) -> vector<1x3xf32> {
    %row = vector.load %m[%i, %c0] : memref<?x3xf32>, vector<1x3xf32>
    %next = vector.fma %row, %row, %acc : vector<1x3xf32>
    scf.yield %next : vector<1x3xf32>
  }
  vector.store %sum, %m[%c0, %c0] : memref<?x3xf32>, vector<1x3xf32>
  return
}

// -----

// DIFFERS: MLIR has no such pass.
func.func @branches(%c: i1, %a: vector<4xi8>) -> vector<4xi8> {
  %poison = ub.poison : vector<4xi8>
  cf.cond_br %c, ^end(%a : vector<4xi8>), ^end(%poison : vector<4xi8>)
^end(%v: vector<4xi8>):
  return %v : vector<4xi8>
}

// -----

// DIFFERS: MLIR has no such pass.
func.func @bounds_and_masks(%m: memref<?xi32>, %i: index, %n: index, %pad: i32) {
  %v = vector.transfer_read %m[%i], %pad : memref<?xi32>, vector<2xi32>
  %k = vector.create_mask %n : vector<2xi1>
  vector.mask %k {
    vector.transfer_write %v, %m[%n] {in_bounds = [true]} : vector<2xi32>, memref<?xi32>
  } : vector<2xi1>
  return
}

// -----

// DIFFERS: MLIR has no such pass.
func.func @product(%a: memref<2x2xf16>, %c: memref<2xf32>) {
  %c0 = arith.constant 0 : index
  %x = vector.load %a[%c0, %c0] : memref<2x2xf16>, vector<2x2xf16>
  %y = vector.extract %x[1] : vector<2xf16> from vector<2x2xf16>
  %acc = vector.load %c[%c0] : memref<2xf32>, vector<2xf32>
  %r = vector.contract {
    indexing_maps = [affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } %x, %y, %acc : vector<2x2xf16>, vector<2xf16> into vector<2xf32>
  vector.store %r, %c[%c0] : memref<2xf32>, vector<2xf32>
  return
}

// -----

// DIFFERS: MLIR has no such pass.
func.func @memref_of_vectors(%m: memref<?xvector<3xi8>>, %i: index, %pad: vector<3xi8>) {
  %v = vector.transfer_read %m[%i], %pad : memref<?xvector<3xi8>>, vector<1x3xi8>
  %w = arith.addi %v, %v : vector<1x3xi8>
  vector.transfer_write %w, %m[%i] {in_bounds = [true]} : vector<1x3xi8>, memref<?xvector<3xi8>>
  return
}

// -----

// DIFFERS: MLIR has no such pass.
func.func @across_a_subgroup(%v: vector<3xf32>, %i: i32) -> (vector<3xf32>, i1) {
  %s, %valid = gpu.shuffle xor %v, %i, %i : vector<3xf32>
  %r = gpu.subgroup_reduce add %s : (vector<3xf32>) -> vector<3xf32>
  return %r, %valid : vector<3xf32>, i1
}

// -----

// DIFFERS: MLIR has no such pass.
func.func @scalable(%x: f32) -> vector<[4]xf32> {
  // expected-error @below {{failed to legalize operation 'vector.broadcast'}}
  // expected-note @below {{it is scalable}}
  %v = vector.broadcast %x : f32 to vector<[4]xf32>
  return %v : vector<[4]xf32>
}

// -----

// DIFFERS: MLIR has no such pass.
func.func @on_a_tensor(%t: tensor<4xf32>, %i: index, %x: f32) -> vector<2xf32> {
  // expected-error @below {{failed to legalize operation 'vector.transfer_read'}}
  // expected-note @below {{its base is not a memref of the vector's elements}}
  %v = vector.transfer_read %t[%i], %x : tensor<4xf32>, vector<2xf32>
  return %v : vector<2xf32>
}
