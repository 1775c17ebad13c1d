// RUN: --split-input-file --verify-diagnostics

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{are cast incompatible}}
  tensor.cast %v : tensor<4xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{are cast incompatible}}
  tensor.bitcast %v : tensor<4xf32> to tensor<4xi8>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{requires at least one input}}
  tensor.concat dim(0) : () -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %a: tensor<4x4xf32>) {
  // expected-error@+1 {{rank of concatenated inputs must match}}
  tensor.concat dim(0) %v, %a : (tensor<4xf32>, tensor<4x4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%vi: tensor<4xi32>) {
  // expected-error@+1 {{inputs and result element type must match}}
  tensor.concat dim(0) %vi : (tensor<4xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{concatenation dim must be less than}}
  tensor.concat dim(1) %v : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>, %r: tensor<4x8xf32>) {
  // expected-error@+1 {{size mismatch along non-concatenated dimension 1}}
  tensor.concat dim(0) %a, %r : (tensor<4x4xf32>, tensor<4x8xf32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{does not match inferred shape 'tensor<8xf32>'}}
  tensor.concat dim(0) %v, %v : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{incorrect number of dynamic sizes, has 0, expected 1}}
  tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  // expected-error@+1 {{incorrect number of dynamic sizes, has 1, expected 0}}
  tensor.splat %x[%i] : tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{got 1 operands and 4 types}}
  tensor.from_elements %x : tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{all body arguments must be index}}
  tensor.generate {
  ^bb0(%e: i32):
  tensor.yield %x : f32
  } : tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{must have one body argument per input dimension}}
  tensor.generate {
  tensor.yield %x : f32
  } : tensor<4xf32>
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error@+1 {{body must be terminated with a `yield` operation}}
  tensor.generate {
  tensor.yield %n : i32
  } : tensor<f32>
  return
}

// -----

func.func @f(%i: index, %a: tensor<4x4xf32>) {
  // expected-error@+1 {{incorrect number of indices}}
  tensor.extract %a[%i] : tensor<4x4xf32>
  return
}

// -----

func.func @f(%x: f32, %v: tensor<4xf32>) {
  // expected-error@+1 {{incorrect number of indices}}
  tensor.insert %x into %v[] : tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{expected type to be 'tensor<2xf32>' or a rank-reduced version}}
  tensor.extract_slice %v[0] [2] [1] : tensor<4xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{expected rank to be smaller or equal}}
  tensor.extract_slice %v[0] [4] [1] : tensor<4xf32> to tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{expected element type to be 'f32'}}
  tensor.extract_slice %v[0] [4] [1] : tensor<4xf32> to tensor<4xi32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %v2: tensor<2xf32>) {
  // expected-error@+1 {{runs out-of-bounds: 4 >= 4}}
  tensor.insert_slice %v2 into %v[3] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{expected InParallelOpInterface parent}}
  tensor.parallel_insert_slice %v into %v[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  scf.forall (%e) in (1) shared_outs(%o = %v) -> (tensor<4xf32>) {
  scf.forall.in_parallel {
  // expected-error@+1 {{may only insert into an output block argument}}
  tensor.parallel_insert_slice %v into %v[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  }
  }
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>, %ix: tensor<3x1xindex>) {
  // expected-error@+1 {{gather_dims must be non-empty}}
  tensor.gather %a[%ix] gather_dims([]) : (tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>, %ix: tensor<3x1xindex>) {
  // expected-error@+1 {{gather_dims length must match}}
  tensor.gather %a[%ix] gather_dims([0, 1]) : (tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>, %ix: tensor<3x1xindex>) {
  // expected-error@+1 {{gather_dims value must be smaller than source rank}}
  tensor.gather %a[%ix] gather_dims([2]) : (tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>, %ix: tensor<3x1xindex>) {
  // expected-error@+1 {{result type mismatch}}
  tensor.gather %a[%ix] gather_dims([0]) : (tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>, %ix: tensor<3x1xindex>, %g: tensor<3x4xf32>) {
  // expected-error@+1 {{requires 'unique' attribute to be set}}
  tensor.scatter %g into %a[%ix] scatter_dims([0]) : (tensor<3x4xf32>, tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>) {
  // expected-error@+1 {{to be static value of 16}}
  tensor.collapse_shape %a [[0, 1]] : tensor<4x4xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%uu: tensor<?x?xf32>) {
  // expected-error@+1 {{to be dynamic since}}
  tensor.collapse_shape %uu [[0, 1]] : tensor<?x?xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>) {
  // expected-error@+1 {{to be valid and contiguous}}
  tensor.collapse_shape %a [[1], [0]] : tensor<4x4xf32> into tensor<4x4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x4xf32>) {
  // expected-error@+1 {{to equal the number of reassociation maps}}
  tensor.collapse_shape %a [[0], [1]] : tensor<4x4xf32> into tensor<?xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error@+1 {{to have a higher (or same) rank}}
  tensor.collapse_shape %v [[0], [1]] : tensor<4xf32> into tensor<4x4xf32>
  return
}

// -----

func.func @f(%i: index, %u: tensor<?xf32>) {
  // expected-error@+1 {{to be equal to the output rank (2)}}
  tensor.expand_shape %u [[0, 1]] output_shape [%i] : tensor<?xf32> into tensor<?x?xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %sh: tensor<2xindex>) {
  // expected-error@+1 {{should have the same number of elements}}
  tensor.reshape %v(%sh) : (tensor<4xf32>, tensor<2xindex>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %sh: tensor<2xindex>) {
  // expected-error@+1 {{length of shape operand differs}}
  tensor.reshape %v(%sh) : (tensor<4xf32>, tensor<2xindex>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32, %v: tensor<4xf32>) {
  // expected-error@+1 {{does not match the inferred type 'tensor<6xf32>'}}
  tensor.pad %v low[1] high[1] {
  ^bb0(%e: index):
  tensor.yield %x : f32
  } : tensor<4xf32> to tensor<8xf32>
  return
}

// -----

func.func @f(%x: f32, %v: tensor<4xf32>) {
  // expected-error@+1 {{expected the block to have 1 arguments}}
  tensor.pad %v low[2] high[2] {
  tensor.yield %x : f32
  } : tensor<4xf32> to tensor<8xf32>
  return
}

// -----

func.func @f(%n: i32, %v: tensor<4xf32>) {
  // expected-error@+1 {{expected yield type to match shape element type}}
  tensor.pad %v low[2] high[2] {
  ^bb0(%e: index):
  tensor.yield %n : i32
  } : tensor<4xf32> to tensor<8xf32>
  return
}
