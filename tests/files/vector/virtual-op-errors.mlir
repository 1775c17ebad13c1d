// RUN: --split-input-file --verify-diagnostics

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{expected an indexing map for each vector operand}}
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{expected indexing map 0 to have no symbols}}
  vector.contract {indexing_maps = [affine_map<(i)[n] -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{expected indexing map 0 to have 2 number of inputs}}
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction", "reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{expected indexing map 2 to have 0 number of outputs}}
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{expected indexing map 1 to be a projected permutation}}
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (0)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{expected at least one contracting dimension pair}}
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["parallel"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{unexpected iterator_type (window)}}
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["window"]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %r: vector<2xf32>, %x: f32) {
  // expected-error @below {{invalid contracting dimension map}}
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %r, %x : vector<4xf32>, vector<2xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{invalid accumulator/result vector shape}}
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["reduction"]} %v, %v, %v : vector<4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<2x3xf32>, %r: vector<2xf32>, %v: vector<4xf32>) {
  // expected-error @below {{expected: 'vector<3xf32>'}}
  vector.contract {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>], iterator_types = ["reduction", "parallel"]} %a, %r, %v : vector<2x3xf32>, vector<2xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{unsupported contraction type}}
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<xor>} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%n: vector<4xsi8>, %x: f32) {
  // expected-error @below {{only supports signless integer types}}
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %n, %n, %x : vector<4xsi8>, vector<4xsi8> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{expected at least 2 operands}}
  vector.outerproduct %v : vector<4xf32>, f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %a: vector<2x3xf32>) {
  // expected-error @below {{expected 1-d vector for operand #2}}
  vector.outerproduct %v, %a : vector<4xf32>, vector<2x3xf32>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>, %v: vector<4xf32>) {
  // expected-error @below {{expected either both or only #2 operand dim to be scalable}}
  vector.outerproduct %s, %v : vector<[4]xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %x: f32) {
  // expected-error @below {{unsupported outerproduct type}}
  vector.outerproduct %v, %x, %v {kind = #vector.kind<and>} : vector<4xf32>, f32
  return
}

// -----

func.func @f(%a: vector<2x3xf32>, %r: vector<2xf32>) {
  // expected-error @below {{is incompatible with source type}}
  vector.multi_reduction <add>, %a, %r [0] : vector<2x3xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%a: vector<2x3xf32>, %r: vector<2xf32>) {
  // expected-error @below {{reduction dimension 2 has to be less than 2}}
  vector.scan <add>, %a, %r {inclusive = true, reduction_dim = 2} : vector<2x3xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%a: vector<2x3xf32>, %z: vector<f32>) {
  // expected-error @below {{initial value rank 0 has to be equal to 1}}
  vector.scan <add>, %a, %z {inclusive = true, reduction_dim = 0} : vector<2x3xf32>, vector<f32>
  return
}

// -----

func.func @f(%a: vector<2x3xf32>, %r: vector<2xf32>) {
  // expected-error @below {{incompatible input/initial value shapes}}
  vector.scan <add>, %a, %r {inclusive = true, reduction_dim = 0} : vector<2x3xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %z: vector<f32>) {
  // expected-error @below {{unsupported reduction type 'f32' for kind 'or'}}
  vector.scan <or>, %v, %z {inclusive = true, reduction_dim = 0} : vector<4xf32>, vector<f32>
  return
}

// -----

func.func @f(%a: vector<2x3xf32>) {
  // expected-error @below {{transposition length mismatch: 1}}
  vector.transpose %a, [1] : vector<2x3xf32> to vector<3x2xf32>
  return
}

// -----

func.func @f(%a: vector<2x3xf32>) {
  // expected-error @below {{transposition index out of range: -1}}
  vector.transpose %a, [-1, 0] : vector<2x3xf32> to vector<3x2xf32>
  return
}

// -----

func.func @f(%a: vector<2x3xf32>) {
  // expected-error @below {{duplicate position index: 1}}
  vector.transpose %a, [1, 1] : vector<2x3xf32> to vector<3x3xf32>
  return
}

// -----

func.func @f(%a: vector<2x3xf32>) {
  // expected-error @below {{dimension size mismatch at: 1}}
  vector.transpose %a, [1, 0] : vector<2x3xf32> to vector<2x3xf32>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %x: f32) {
  // expected-error @below {{requires two types}}
  vector.transfer_read %l[%i], %x : memref<?xf32>
  return
}

// -----

func.func @f(%u: tensor<*xf32>, %i: index, %x: f32) {
  // expected-error @below {{requires memref or ranked tensor type}}
  vector.transfer_read %u[%i], %x : tensor<*xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%x: f32, %l: memref<?xf32>, %i: index) {
  // expected-error @below {{requires vector type}}
  vector.transfer_write %x, %l[%i] : f32, memref<?xf32>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %x: f32) {
  // expected-error @below {{expected a custom permutation_map}}
  vector.transfer_read %l[%i], %x : memref<?xf32>, vector<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<?x?xf32>, %i: index, %x: f32) {
  // expected-error @below {{requires 2 indices}}
  vector.transfer_read %m[%i], %x : memref<?x?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%rows: memref<?xvector<2xf32>>, %i: index, %r: vector<2xf32>, %k: vector<4xi1>) {
  // expected-error @below {{does not support masks with vector element type}}
  vector.transfer_read %rows[%i], %r, %k : memref<?xvector<2xf32>>, vector<4x2xf32>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %x: f32) {
  // expected-error @below {{multiple of the bitwidth of the source element type}}
  vector.transfer_read %l[%i], %x : memref<?xf32>, vector<3xi8>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %x: f32) {
  // expected-error @below {{requires permutation_map without symbols}}
  vector.transfer_read %l[%i], %x {permutation_map = affine_map<(i)[n] -> (i)>} : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %x: f32) {
  // expected-error @below {{requires a projected permutation_map}}
  vector.transfer_read %l[%i], %x {permutation_map = affine_map<(i) -> (i * 2)>} : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %x: f32) {
  // expected-error @below {{found one dim used more than once}}
  vector.transfer_read %l[%i], %x {permutation_map = affine_map<(i) -> (i, i)>} : memref<?xf32>, vector<2x2xf32>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %x: f32) {
  // expected-error @below {{vs inBounds of size: 2}}
  vector.transfer_read %l[%i], %x {in_bounds = [true, true]} : memref<?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %l: memref<?xf32>, %i: index) {
  // expected-error @below {{should not have broadcast dimensions}}
  vector.transfer_write %v, %l[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<?xf32>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %k2: vector<2xi1>, %v: vector<4xf32>) {
  // expected-error @below {{expected result shape to match mask shape}}
  vector.maskedload %l[%i], %k2, %v : memref<?xf32>, vector<2xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %k: vector<4xi1>, %r: vector<2xf32>) {
  // expected-error @below {{expected pass_thru of same type as result type}}
  vector.expandload %l[%i], %k, %r : memref<?xf32>, vector<4xi1>, vector<2xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %k: vector<4xi1>, %o: vector<4xi32>) {
  // expected-error @below {{base and valueToStore element type should match}}
  vector.compressstore %l[%i], %k, %o : memref<?xf32>, vector<4xi1>, vector<4xi32>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{attribute 'alignment' failed to satisfy constraint}}
  vector.maskedstore %l[%i], %k, %v {alignment = 6} : memref<?xf32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%u: tensor<*xf32>, %i: index, %o: vector<4xi32>, %k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{requires base to be a memref or ranked tensor type}}
  vector.gather %u[%i] [%o], %k, %v : tensor<*xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%l: memref<?xf32>, %i: index, %o: vector<4xi32>, %k2: vector<2xi1>, %r: vector<2xf32>) {
  // expected-error @below {{expected valueToStore dim to match indices dim}}
  vector.scatter %l[%i] [%o], %k2, %r : memref<?xf32>, vector<4xi32>, vector<2xi1>, vector<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{mask dim size must be either 0 or 1}}
  vector.constant_mask [3] : vector<i1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{out of bounds of vector result dimension size}}
  vector.constant_mask [-1] : vector<4xi1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{only supports 'none set' or 'all set' scalable}}
  vector.constant_mask [1] : vector<[4]xi1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected all mask dim sizes to be zeros}}
  vector.constant_mask [1, 0] : vector<2x2xi1>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{must specify an operand for each result vector dimension}}
  vector.create_mask %i : vector<2x2xi1>
  return
}

// -----

func.func @f(%k2: vector<2xi1>, %l: memref<?xf32>, %i: index, %x: f32) {
  // expected-error @below {{expects a 'vector<4xi1>' mask}}
  vector.mask %k2 { vector.transfer_read %l[%i], %x : memref<?xf32>, vector<4xf32> } : vector<2xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{expects only one operation to mask}}
  vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{expects a MaskableOpInterface}}
  vector.mask %k { arith.negf %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{expects number of results to match mask region yielded values}}
  vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1>
  return
}

// -----

func.func @f(%k: vector<4xi1>, %x: f32, %v: vector<4xf32>) {
  // expected-error @below {{doesn't expect a passthru argument}}
  vector.mask %k, %x { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%k: vector<4xi1>, %v: vector<4xf32>) {
  // expected-error @below {{expects a result if passthru operand is provided}}
  vector.mask %k, %v { } : vector<4xi1>
  return
}

// -----

func.func @f(%s: vector<[4]xf32>) {
  // expected-error @below {{position is a multiple of the result length}}
  vector.scalable.extract %s[1] : vector<2xf32> from vector<[4]xf32>
  return
}

// -----

func.func @f(%r: vector<2xf32>, %s: vector<[4]xf32>) {
  // expected-error @below {{position is a multiple of the source length}}
  vector.scalable.insert %r, %s[3] : vector<2xf32> into vector<[4]xf32>
  return
}

// -----

func.func @f(%sv: memref<2xf32, strided<[2]>>) {
  // expected-error @below {{expects operand to be a memref with identity layout}}
  vector.type_cast %sv : memref<2xf32, strided<[2]>> to memref<vector<2xf32>>
  return
}

// -----

func.func @f(%st: memref<2x3xf32>) {
  // expected-error @below {{same underlying scalar type}}
  vector.type_cast %st : memref<2x3xf32> to memref<vector<2x3xi32>>
  return
}

// -----

func.func @f(%st: memref<2x3xf32>) {
  // expected-error @below {{concatenated result and operand shapes}}
  vector.type_cast %st : memref<2x3xf32> to memref<vector<6xf32>>
  return
}

// -----

func.func @f(%v: vector<f32>, %b: memref<f32>) {
  // expected-error @below {{expected the number of tensor results (1) to be equal to the number of output tensors (0)}}
  %0 = "vector.transfer_write"(%v, %b) <{in_bounds = [], operandSegmentSizes = array<i32: 1, 1, 0, 0>, permutation_map = affine_map<() -> ()>}> : (vector<f32>, memref<f32>) -> tensor<i32>
  return
}

// -----

func.func @f(%v: vector<f32>, %b: tensor<f32>) {
  // expected-error @below {{expected type of operand #1 ('tensor<f32>') to match type of corresponding result}}
  %0 = "vector.transfer_write"(%v, %b) <{in_bounds = [], operandSegmentSizes = array<i32: 1, 1, 0, 0>, permutation_map = affine_map<() -> ()>}> : (vector<f32>, tensor<f32>) -> tensor<i32>
  return
}
