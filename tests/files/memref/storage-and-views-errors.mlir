// RUN: --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{expected 2 offset values, got 1}}
  %0 = memref.subview %m[0] [1] [1] : memref<4x8xf32> to memref<1xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{expected sizes to be non-negative, but got -2}}
  %0 = memref.subview %v[0] [-2] [1] : memref<8xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{different memory spaces specified for base memref type}}
  %0 = memref.subview %v[0] [2] [1] : memref<8xf32> to memref<2xf32, 1>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{expected result rank to be smaller or equal to the source rank}}
  %0 = memref.subview %v[0] [2] [1] : memref<8xf32> to memref<1x2xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{(mismatch of result sizes)}}
  %0 = memref.subview %m[0, 0] [2, 8] [1, 1] : memref<4x8xf32> to memref<8xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{expected result element type to be 'f32'}}
  %0 = memref.subview %v[0] [2] [1] : memref<8xf32> to memref<2xi32>
  return
}

// -----

func.func @f(%v: memref<8xf32>, %i: index) {
  // expected-error@+1 {{'memref<2xf32, strided<[3], offset: ?>>' or a rank-reduced version. (mismatch of result layout)}}
  %0 = memref.subview %v[%i] [2] [3] : memref<8xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{offset 0 is out-of-bounds: 8 >= 8}}
  %0 = memref.subview %v[8] [1] [1] : memref<8xf32> to memref<1xf32, strided<[1], offset: 8>>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{slice along dimension 0 runs out-of-bounds: 9 >= 8}}
  %0 = memref.subview %v[0] [4] [3] : memref<8xf32> to memref<4xf32, strided<[3]>>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{This is not an expansion (2 > 1)}}
  %0 = memref.expand_shape %m [[0], [1]] output_shape [32] : memref<4x8xf32> into memref<32xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{collapsed dim size (8) must equal reassociation group size (6)}}
  %0 = memref.expand_shape %v [[0, 1]] output_shape [2, 3] : memref<8xf32> into memref<2x3xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>, %i: index) {
  // expected-error@+1 {{must be dynamic if and only if reassociation group is dynamic}}
  %0 = memref.expand_shape %v [[0, 1]] output_shape [%i, 2] : memref<8xf32> into memref<?x2xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{invalid output shape provided at pos 0}}
  %0 = memref.expand_shape %v [[0, 1]] output_shape [2, 2] : memref<8xf32> into memref<4x2xf32>
  return
}

// -----

func.func @f(%s: memref<4x4xf32, strided<[8, 1]>>) {
  // expected-error@+1 {{expected expanded type to be 'memref<4x2x2xf32, strided<[8, 2, 1]>>'}}
  %0 = memref.expand_shape %s [[0], [1, 2]] output_shape [4, 2, 2] : memref<4x4xf32, strided<[8, 1]>> into memref<4x2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{reassociation indices must be contiguous}}
  %0 = memref.collapse_shape %m [[1, 0]] : memref<4x8xf32> into memref<32xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{invalid number of reassociation groups: found 2, expected 1}}
  %0 = memref.collapse_shape %m [[0], [1]] : memref<4x8xf32> into memref<32xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{expanded rank (2) inconsistent with number of reassociation indices (1)}}
  %0 = memref.collapse_shape %m [[0]] : memref<4x8xf32> into memref<4xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{rank 0 memrefs can only be extended/collapsed with/from ones}}
  %0 = memref.collapse_shape %v [] : memref<8xf32> into memref<f32>
  return
}

// -----

func.func @f(%s: memref<4x4xf32, strided<[8, 1]>>) {
  // expected-error@+1 {{collapsing non-contiguous dims}}
  %0 = memref.collapse_shape %s [[0, 1]] : memref<4x4xf32, strided<[8, 1]>> into memref<16xf32>
  return
}

// -----

func.func @f(%s: memref<4x4xf32, strided<[8, 1]>>, %n: memref<2xi32>) {
  // expected-error@+1 {{source memref type should have identity affine map}}
  %0 = memref.reshape %s(%n) : (memref<4x4xf32, strided<[8, 1]>>, memref<2xi32>) -> memref<?x?xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>, %n: memref<2xi32>) {
  // expected-error@+1 {{length of shape operand differs from the result's memref rank}}
  %0 = memref.reshape %v(%n) : (memref<8xf32>, memref<2xi32>) -> memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{expected a permutation map of same rank as the input}}
  %0 = memref.transpose %m (i) -> (i) : memref<4x8xf32> to memref<4x8xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error@+1 {{is not equivalent to the canonical transposed input type}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<4x8xf32> to memref<8x4xf32>
  return
}

// -----

func.func @f(%b: memref<64xi8>, %i: index) {
  // expected-error@+1 {{unsupported map for result memref type}}
  %0 = memref.view %b[%i][] : memref<64xi8> to memref<4x4xf32, strided<[8, 1]>>
  return
}

// -----

func.func @f(%b: memref<64xi8>, %i: index) {
  // expected-error@+1 {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = memref.view %b[%i][] : memref<64xi8> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %s: memref<4x4xf32, strided<[8, 1]>>) {
  // expected-error@+1 {{requires the same shape for all operands}}
  memref.copy %m, %s : memref<4x8xf32> to memref<4x4xf32, strided<[8, 1]>>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{missing dimension operand for result type}}
  %0 = memref.realloc %v : memref<8xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{different element types specified for source memref type}}
  %0 = memref.realloc %v : memref<8xf32> to memref<4xi8>
  return
}

// -----

func.func @f(%v: memref<8xf32>) {
  // expected-error@+1 {{alignment must be power of 2}}
  %0 = memref.assume_alignment %v, 24 : memref<8xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{expected at least one operand}}
  "memref.distinct_objects"() : () -> ()
  return
}

// -----

func.func @f(%v: memref<8xf32>, %i: index) {
  // expected-error@+1 {{rw specifier has to be 'read' or 'write'}}
  memref.prefetch %v[%i], both, locality<1>, data : memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %i: index) {
  // expected-error@+1 {{too few indices}}
  memref.prefetch %m[%i], read, locality<1>, data : memref<4x8xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>, %i: index) {
  // expected-error@+1 {{expected two stride related operands}}
  memref.dma_start %v[%i], %v[%i], %i, %v[%i], %i : memref<8xf32>, memref<8xf32>, memref<8xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>, %i: index, %x: f32) {
  // expected-error@+1 {{expected destination to be of memref type}}
  memref.dma_start %v[%i], %x[%i], %i, %v[%i] : memref<8xf32>, f32, memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %i: index) {
  // expected-error@+1 {{expected 2, but got 1}}
  memref.dma_wait %m[%i], %i : memref<4x8xf32>
  return
}

// -----

func.func @f(%v: memref<8xf32>, %i: index) {
  %0 = memref.generic_atomic_rmw %v[%i] : memref<8xf32> {
  ^bb0(%old: f32):
    // expected-error@+1 {{should contain only operations with no side effects}}
    memref.store %old, %v[%i] : memref<8xf32>
    memref.atomic_yield %old : f32
  }
  return
}

// -----

func.func @f(%v: memref<8xf32>, %i: index) {
  %0 = memref.generic_atomic_rmw %v[%i] : memref<8xf32> {
  ^bb0(%old: f32):
    // expected-error@+1 {{types mismatch between yield op: 'index' and its parent: 'f32'}}
    memref.atomic_yield %i : index
  }
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{'f' does not reference a valid global memref}}
  %0 = memref.get_global @f : memref<8xf32>
  return
}

// -----

// expected-error@+1 {{type should be static shaped memref}}
memref.global @g : memref<?xf32>

// -----

// expected-error@+1 {{initial value should be a unit or elements attribute}}
memref.global @g : memref<2xf32> = [1.0, 2.0]

// -----

// expected-error@+1 {{initial value shape expected to be 2 but was 3}}
"memref.global"() <{initial_value = dense<0> : tensor<3xi8>, sym_name = "g", type = memref<2xi8>}> : () -> ()

// -----

memref.global @g : memref<2xi8>
func.func @f() {
  // expected-error@+1 {{does not match type 'memref<2xi8>' of the global memref @g}}
  %0 = memref.get_global @g : memref<3xi8>
  return
}
