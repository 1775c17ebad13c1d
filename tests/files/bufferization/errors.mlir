// RUN: --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error@+1 {{incorrect number of dynamic sizes}}
  bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @f(%i: index, %u: tensor<?xf32>) {
  // expected-error@+1 {{dynamic sizes not needed when copying}}
  bufferization.alloc_tensor(%i) copy(%u) : tensor<?xf32>
  return
}

// -----

func.func @f(%c: i1, %m: memref<4xf32>) {
  // expected-error@+1 {{same number of conditions as memrefs}}
  bufferization.dealloc (%m : memref<4xf32>) if (%c, %c)
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error@+1 {{memref 'dest' implies zero results}}
  bufferization.materialize_in_destination %v in writable %m : (tensor<4xf32>, memref<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error@+1 {{'writable' must be specified if and only if}}
  bufferization.materialize_in_destination %v in %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{'restrict' is valid only for memref destinations}}
  bufferization.materialize_in_destination %v in restrict %v : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %v2: tensor<2xf32>) {
  // expected-error@+1 {{shapes are incompatible}}
  bufferization.materialize_in_destination %v in %v2 : (tensor<4xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+2 {{specified tensor and buffer types match}}
  // expected-error@+1 {{shapes do not match}}
  bufferization.to_tensor %m : memref<4xf32> to tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{can be used only on ops that have an allocation}}
  tensor.empty() {bufferization.manual_deallocation} : tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{not supported as an op attribute}}
  tensor.empty() {bufferization.other} : tensor<4xf32>
  return
}
