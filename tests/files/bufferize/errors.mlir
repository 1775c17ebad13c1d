// RUN: --one-shot-bufferize=bufferize-function-boundaries --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @f(%t: tensor<4xf32>) {
  // expected-error@+1 {{op was not bufferized}}
  "user.take"(%t) : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @f(%m: memref<4xf32>) -> tensor<4xf32> {
  // expected-error@+1 {{to_tensor ops without `restrict` are not supported}}
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @f(%s: tensor<4xf32>, %t: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %0 = scf.for %i = %n to %n step %n iter_args(%u = %t) -> tensor<4xf32> {
    // expected-error@+1 {{Yield operand #0 is not equivalent to the corresponding iter bbArg}}
    scf.yield %s : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}

// -----

func.func @f(%s: tensor<4xf32>, %t: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  // expected-error@+1 {{cannot avoid RaW conflict}}
  %0 = bufferization.materialize_in_destination %s in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0, %t : tensor<4xf32>, tensor<4xf32>
}

// -----

func.func @f(%s: tensor<4xf32>, %t: tensor<4xf32> {bufferization.writable = false}) -> tensor<4xf32> {
  // expected-error@+1 {{would write to read-only buffer}}
  %0 = bufferization.materialize_in_destination %s in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// DIFFERS: MLIR reports a conflict
func.func private @may_write(tensor<*xf32>)

func.func @f(%t: tensor<*xf32>) -> tensor<*xf32> {
  // expected-error@+1 {{copying of unranked tensors is not implemented}}
  call @may_write(%t) : (tensor<*xf32>) -> ()
  return %t : tensor<*xf32>
}

// -----

// DIFFERS: MLIR adds a second error
func.func @f(%c: tensor<4xi1>, %t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error@+1 {{only i1 condition values are supported}}
  %0 = arith.select %c, %t, %t : tensor<4xi1>, tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// DIFFERS: MLIR adds a second error
func.func @f(%c: i1, %t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32>
  // expected-error@+1 {{inconsistent memory space on true/false operands}}
  %1 = arith.select %c, %0, %t : tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

// DIFFERS: MLIR has other words, and a second error
func.func @f(%c: i1, %t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32>
  // expected-error@+1 {{inconsistent memory space on the branches}}
  %1 = scf.if %c -> tensor<4xf32> {
    scf.yield %0 : tensor<4xf32>
  } else {
    scf.yield %t : tensor<4xf32>
  }
  return %1 : tensor<4xf32>
}

// -----

// DIFFERS: MLIR makes an invalid op
func.func @f(%m: memref<4xf32, affine_map<(i) -> (i floordiv 2)>>) -> tensor<2xf32> {
  %0 = bufferization.to_tensor %m restrict : memref<4xf32, affine_map<(i) -> (i floordiv 2)>> to tensor<4xf32>
  // expected-error@+1 {{cannot take a slice of a buffer whose layout is not strided}}
  %1 = tensor.extract_slice %0[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %1 : tensor<2xf32>
}

// -----

// DIFFERS: MLIR makes an invalid op
func.func @f(%t: tensor<4xf32>) -> memref<4xf32, strided<[2], offset: ?>> {
  // expected-error@+1 {{cannot allocate a buffer of type}}
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32, strided<[2], offset: ?>>
  return %0 : memref<4xf32, strided<[2], offset: ?>>
}

// -----

// DIFFERS: MLIR takes a use before its definition in a graph region
// expected-error@+1 {{cannot be bufferized: it comes before the definition of a tensor that it uses}}
%rank = tensor.rank %later : tensor<4xf32>
%later = tensor.empty() : tensor<4xf32>
