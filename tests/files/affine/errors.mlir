// RUN: --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f(%i: index) {
  // expected-error@+1 {{dimension or symbol index mismatch}}
  %0 = affine.apply affine_map<(d0) -> (d0)>()[%i]
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{mapping must produce one value}}
  %0 = "affine.apply"(%i) <{map = affine_map<(d0) -> (d0, d0)>}> : (index) -> index
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{invalid kind of attribute specified}}
  %0 = affine.apply 3 (%i)
  return
}

// -----

func.func @f() {
  affine.for %j = 0 to 4 {
    // expected-error@+1 {{dimensional operand cannot be used as a symbol}}
    %0 = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%j]
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{operand count and affine map dimension and symbol count must match}}
  %0 = affine.min affine_map<(d0) -> (d0, 1)>()
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{affine map expect at least one result}}
  %0 = affine.max affine_map<(d0) -> ()>(%i)
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %i: index) {
  // expected-error@+1 {{affine map num results must equal memref rank}}
  %0 = affine.load %m[%i] : memref<4x8xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %i: index) {
  // expected-error@+1 {{non-affine expression}}
  %0 = affine.load %m[%i * %i, 0] : memref<4x8xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{expects as many subscripts as affine map inputs}}
  %0 = "affine.load"(%m) <{map = affine_map<(d0) -> (d0, 0)>}> : (memref<4x8xf32>) -> f32
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{result type must match element type of memref}}
  %0 = "affine.load"(%m) <{map = affine_map<() -> (0, 0)>}> : (memref<4x8xf32>) -> i32
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %k: i32) {
  // expected-error@+1 {{value to store must have the same type as memref element type}}
  "affine.store"(%k, %m) <{map = affine_map<() -> (0, 0)>}> : (i32, memref<4x8xf32>) -> ()
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{requires memref and vector types of the same elemental type}}
  %0 = affine.vector_load %m[0, 0] : memref<4x8xf32>, vector<2xi8>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %x: f32) {
  affine.for %j = 0 to 4 {
    %0 = arith.muli %j, %j : index
    // expected-error@+1 {{operand cannot be used as a dimension id}}
    affine.store %x, %m[0, %0] : memref<4x8xf32>
  }
  return
}

// -----

func.func @f() {
  affine.for %j = 0 to 4 {
    %0 = memref.alloc(%j) : memref<?xf32>
    %c0 = arith.constant 0 : index
    %1 = memref.dim %0, %c0 : memref<?xf32>
    // expected-error@+1 {{operand cannot be used as a symbol}}
    affine.for %l = 0 to %1 {
    }
  }
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{map num results must equal memref rank}}
  affine.prefetch %m[0], read, locality<1>, data : memref<4x8xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %i: index) {
  affine.for %j = 0 to 4 {
    %0 = arith.muli %j, %j : index
    // expected-error@+1 {{dst index must be a valid dimension or symbol identifier}}
    affine.dma_start %m[0, 0], %m[%0, 0], %m[0, 0], %i : memref<4x8xf32>, memref<4x8xf32>, memref<4x8xf32>
  }
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %i: index) {
  // expected-error@+1 {{expected three types}}
  affine.dma_start %m[0, 0], %m[0, 0], %m[0, 0], %i : memref<4x8xf32>
  return
}

// -----

// DIFFERS: MLIR accepts this, or crashes.
func.func @f(%m: memref<4x8xf32>, %i: index) {
  // expected-error@+1 {{requires an affine map 'tag_map'}}
  "affine.dma_wait"(%m, %i) : (memref<4x8xf32>, index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{expected 'to' between bounds}}
  affine.for %j = 0 until 4 {
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{upper loop bound affine map with multiple results requires 'min' prefix}}
  affine.for %j = 0 to affine_map<() -> (1, 2)>() {
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{dim operand count and affine map dim count must match}}
  affine.for %j = affine_map<(d0) -> (d0)>() to 4 {
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{expected only one loop bound operand}}
  affine.for %j = %i, %i to 4 {
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{expected valid affine map representation for loop bounds}}
  affine.for %j = "a" to 4 {
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{expected lower bound map to have at least one result}}
  affine.for %j = max affine_map<() -> ()>() to 4 {
  }
  return
}

// -----

// DIFFERS: MLIR accepts this, or crashes.
func.func @f() {
  // expected-error@+1 {{expected step to be representable as a positive signed integer}}
  affine.for %j = 0 to 4 step 0 {
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{mismatch between the number of loop-carried values and results}}
  %0:2 = affine.for %j = 0 to 4 iter_args(%a = %x) -> (f32, f32) {
  }
  return
}

// -----

func.func @f(%x: f32, %k: i32) {
  %0 = affine.for %j = 0 to 4 iter_args(%a = %x) -> f32 {
    // expected-error@+1 {{types mismatch between yield op and its parent}}
    affine.yield %k : i32
  }
  return
}

// -----

func.func @f(%x: f32) {
  affine.for %j = 0 to 4 {
    // expected-error@+1 {{parent of yield must have same number of results}}
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f() {
  "user.region"() ({
    // expected-error@+1 {{only terminates affine.if/for/parallel regions}}
    affine.yield
  }) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{symbol operand count and integer set symbol count must match}}
  affine.if affine_set<()[s0] : (s0 >= 0)>() {
  }
  return
}

// -----

// DIFFERS: MLIR accepts this, or crashes.
func.func @f(%i: index, %x: f32) {
  // expected-error@+1 {{must have an else block if defining values}}
  %0 = affine.if affine_set<(d0) : (d0 >= 0)>(%i) -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{the number of region arguments (1) and the number of map groups for lower (1) and upper bound (2)}}
  affine.parallel (%j) = (0) to (4, 4) {
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{steps must be constant integers}}
  affine.parallel (%j) = (0) to (4) step (%i) {
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{invalid reduction value: "mean"}}
  %0 = affine.parallel (%j) = (0) to (4) reduce ("mean") -> f32 {
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{a reduction must be specified for each output}}
  %0 = affine.parallel (%j) = (0) to (4) -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{result type cannot match reduction attribute}}
  %0 = affine.parallel (%j) = (0) to (4) reduce ("addi") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{should return an index for each basis element}}
  %0 = affine.delinearize_index %i into (2, 3) : index
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{no basis element may be statically non-positive}}
  %0:2 = affine.delinearize_index %i into (0) : index, index
  return
}

// -----

func.func @f(%i: index) {
  // expected-error@+1 {{should be passed a basis element for each index}}
  %0 = affine.linearize_index [%i, %i, %i] by (2) : index
  return
}
