// RUN: --split-input-file --verify-diagnostics

func.func @f(%m: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{number of subscripts to be equal to memref rank}}
  memref.atomic_rmw addf %x, %m[] : (f32, memref<?xf32>) -> f32
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{with kind 'xori' expects an integer type}}
  memref.atomic_rmw xori %x, %m[%i] : (f32, memref<?xf32>) -> f32
  return
}

// -----

func.func @f(%m: memref<i8>, %x: i8) {
  // expected-error@+1 {{with kind 'mulf' expects a floating-point type}}
  memref.atomic_rmw mulf %x, %m[] : (i8, memref<i8>) -> i8
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{are cast incompatible}}
  memref.memory_space_cast %m : memref<?xf32> to memref<4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<i8>, %i: index) {
  // expected-error@+1 {{non-0-ranked.memref}}
  memref.dim %m, %i : memref<i8>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{different element types}}
  memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32> to memref<4xi32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{different memory spaces}}
  memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{expected 2 size values, got 1}}
  memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32> to memref<4x1xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{mixed sizes rank (0 vs 1)}}
  memref.reinterpret_cast %m to offset: [], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{mixed strides rank (1 vs 0)}}
  memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [] : memref<?xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{expected sizes to be non-negative, but got -4}}
  memref.reinterpret_cast %m to offset: [0], sizes: [-4], strides: [1] : memref<?xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{size = dynamic instead of 4 in dim = 0}}
  memref.reinterpret_cast %m to offset: [0], sizes: [%i], strides: [1] : memref<?xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{offset = 0 instead of 3}}
  memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: 3>>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{stride = 1 instead of 2 in dim = 0}}
  memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{must be strided memref}}
  memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32, affine_map<(d0) -> (d0 mod 2)>>
  return
}

// -----

func.func @f(%m: memref<?xf32>, %i: index) {
  // expected-error@+1 {{dynamic entries in 'static_sizes' (1 vs 0)}}
  "memref.reinterpret_cast"(%m, %i) <{operandSegmentSizes = array<i32: 1, 0, 1, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 4>, static_strides = array<i64: 1>}> : (memref<?xf32>, index) -> memref<4xf32>
  return
}
