// RUN: --split-input-file --verify-diagnostics

// DIFFERS: MLIR accepts this.
func.func @f(%p: vector<2xi8>, %v: vector<2x3xi8>) {
  // expected-error @below {{expected a value of type 'vector<3xi8>'}}
  %0 = vector.insert %p, %v [0] : vector<2xi8> into vector<2x3xi8>
  return
}

// -----

func.func @f(%w: vector<3xi8>) {
  // expected-error @below {{unsupported reduction type}}
  %0 = vector.reduction <add>, %w : vector<3xi8> into vector<2xi8>
  return
}

// -----

// DIFFERS: MLIR accepts this.
func.func @f(%v: vector<4096x4096xi8>) {
  // expected-error @below {{cannot take apart a vector of over 1048576 elements}}
  vector.to_elements %v : vector<4096x4096xi8>
  return
}

// -----

// DIFFERS: MLIR accepts this.
func.func @f(%v: vector<4xf32>, %w: vector<i32>) {
  // expected-error @below {{incompatible input/initial element types}}
  vector.scan <add>, %v, %w {inclusive = true, reduction_dim = 0} : vector<4xf32>, vector<i32>
  return
}

// -----

// DIFFERS: MLIR accepts this.
func.func @f(%k: vector<4xi1>, %x: f32) {
  // expected-error @below {{expects result types to match mask region yielded values}}
  vector.mask %k { vector.yield %x : f32 } : vector<4xi1> -> i32
  return
}

// -----

// DIFFERS: MLIR accepts this.
func.func @f(%l: memref<?xf32>, %i: index, %o: vector<4xi32>, %k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{expected result of same type as base}}
  vector.scatter %l[%i] [%o], %k, %v : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?xf32>
  return
}
