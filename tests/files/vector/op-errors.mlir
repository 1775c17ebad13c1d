// RUN: --split-input-file --verify-diagnostics

func.func @f(%v: i8) {
  // expected-error @below {{failed to verify that source operand and result have same element type}}
  %0 = vector.broadcast %v : i8 to vector<2xi16>
  return
}

// -----

func.func @f(%v: tensor<2xi8>) {
  // expected-error @below {{source type is not a vector}}
  %0 = vector.broadcast %v : tensor<2xi8> to vector<2xi8>
  return
}

// -----

func.func @f(%v: vector<1x2xi8>) {
  // expected-error @below {{source rank higher than destination rank}}
  %0 = vector.broadcast %v : vector<1x2xi8> to vector<2xi8>
  return
}

// -----

func.func @f(%v: vector<[2]xi8>) {
  // expected-error @below {{dimension mismatch ([2] vs. 2)}}
  %0 = vector.broadcast %v : vector<[2]xi8> to vector<3x2xi8>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{number of operands and types do not match: got 1 operands and 3 types}}
  %0 = vector.from_elements %x : vector<3xi8>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{'dest' must be fixed-length vector of any type values, but got 'vector<[1]xi8>'}}
  %0 = vector.from_elements %x : vector<[1]xi8>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{invalid kind of type specified: expected builtin.vector, but found 'i8'}}
  %0 = vector.from_elements %x : i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{failed to verify that shaped type 'dest' matches 'elements' element count and types}}
  %0 = "vector.from_elements"(%x) : (i8) -> vector<1xi16>
  return
}

// -----

func.func @f(%w: vector<3xi8>) {
  // expected-error @below {{failed to verify that shaped type 'source' matches 'elements' element count and types}}
  %0 = "vector.to_elements"(%w) : (vector<3xi8>) -> i8
  return
}

// -----

func.func @f() {
  // expected-error @below {{result #0 must be vector of index values of ranks 1, but got 'vector<2xi32>'}}
  %0 = vector.step : vector<2xi32>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{expected a scalar instead of a 0-d vector as the result type}}
  %0 = vector.extract %v[0, 0] : vector<i8> from vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{expected position attribute of rank no greater than vector rank}}
  %0 = vector.extract %v[0, 0, 0] : i8 from vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{expected position attribute #2 to be a non-negative integer smaller than the corresponding vector dimension or poison (-1)}}
  %0 = vector.extract %v[0, 3] : i8 from vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{inferred type(s) 'vector<3xi8>' are incompatible with return type(s) of operation 'i8'}}
  // expected-error @below {{failed to infer returned types}}
  %0 = vector.extract %v[0] : i8 from vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{expected integer value}}
  // expected-error @below {{expected SSA value or integer}}
  %0 = vector.extract %v[x] : i8 from vector<2x3xi8>
  return
}

// -----

func.func @f(%w: vector<3xi8>) {
  // expected-error @below {{mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic position) -- this can only happen due to an incorrect fold/rewrite}}
  %0 = "vector.extract"(%w) <{static_position = array<i64: -9223372036854775808>}> : (vector<3xi8>) -> i8
  return
}

// -----

func.func @f(%u: vector<i8>, %w: vector<3xi8>) {
  // expected-error @below {{expected a scalar instead of a 0-d vector as the source operand}}
  %0 = vector.insert %u, %w [0] : vector<i8> into vector<3xi8>
  return
}

// -----

func.func @f(%x: i8, %w: vector<3xi8>) {
  // expected-error @below {{expected position attribute of rank no greater than dest vector rank}}
  %0 = vector.insert %x, %w [0, 0] : i8 into vector<3xi8>
  return
}

// -----

func.func @f(%x: i8, %w: vector<3xi8>) {
  // expected-error @below {{expected position attribute rank to match the dest vector rank}}
  %0 = vector.insert %x, %w [] : i8 into vector<3xi8>
  return
}

// -----

func.func @f(%x: i8, %w: vector<3xi8>) {
  // expected-error @below {{expected position attribute #1 to be a non-negative integer smaller than the corresponding dest vector dimension}}
  %0 = vector.insert %x, %w [-2] : i8 into vector<3xi8>
  return
}

// -----

func.func @f(%w: vector<3xi8>, %v: vector<2x3xi8>) {
  // expected-error @below {{expected position attribute rank + source rank to match dest vector rank}}
  %0 = vector.insert %w, %v [] : vector<3xi8> into vector<2x3xi8>
  return
}

// -----

func.func @f(%a: vector<2xi8>, %b: vector<2x1xi8>) {
  // expected-error @below {{rank mismatch}}
  %0 = vector.shuffle %a, %b [0] : vector<2xi8>, vector<2x1xi8>
  return
}

// -----

func.func @f(%a: vector<2x2xi8>, %b: vector<2x1xi8>) {
  // expected-error @below {{dimension mismatch}}
  %0 = vector.shuffle %a, %b [0] : vector<2x2xi8>, vector<2x1xi8>
  return
}

// -----

func.func @f(%a: vector<2xi8>, %b: vector<2xi8>) {
  // expected-error @below {{invalid mask length}}
  %0 = vector.shuffle %a, %b [] : vector<2xi8>, vector<2xi8>
  return
}

// -----

func.func @f(%a: vector<2xi8>, %b: vector<1xi8>) {
  // expected-error @below {{mask index #2 out of range}}
  %0 = vector.shuffle %a, %b [2, 3] : vector<2xi8>, vector<1xi8>
  return
}

// -----

func.func @f(%a: vector<[2]xi8>, %b: vector<2xi8>) {
  // expected-error @below {{operand #0 must be fixed-length vector of any type values, but got 'vector<[2]xi8>'}}
  %0 = vector.shuffle %a, %b [0] : vector<[2]xi8>, vector<2xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{mask length mismatch}}
  %0 = "vector.shuffle"(%v, %v) <{mask = array<i64: 0>}> : (vector<2x3xi8>, vector<2x3xi8>) -> vector<2x3xi8>
  return
}

// -----

func.func @f(%w: vector<3xi8>) {
  // expected-error @below {{failed to verify that type of 'result' is double the width of the inputs}}
  %0 = vector.interleave %w, %w : vector<3xi8> -> vector<5xi8>
  return
}

// -----

func.func @f(%w: vector<3xi8>) {
  // expected-error @below {{failed to verify that the trailing dimension of the source vector has an even number of elements}}
  %0:2 = vector.deinterleave %w : vector<3xi8> -> vector<1xi8>
  return
}

// -----

func.func @f(%u: vector<i8>) {
  // expected-error @below {{operand #0 must be vector of any type values, but got 'vector<i8>'}}
  %0:2 = vector.deinterleave %u : vector<i8> -> vector<i8>
  return
}

// -----

func.func @f(%v: vector<2xi8>) {
  // expected-error @below {{has different source and result element types}}
  %0 = vector.shape_cast %v : vector<2xi8> to vector<2xi16>
  return
}

// -----

func.func @f(%v: vector<2xi8>) {
  // expected-error @below {{has different number of elements at source (2) and result (3)}}
  %0 = vector.shape_cast %v : vector<2xi8> to vector<3xi8>
  return
}

// -----

func.func @f(%v: vector<2xi8>) {
  // expected-error @below {{has different number of scalable dims at source (0) and result (1)}}
  %0 = vector.shape_cast %v : vector<2xi8> to vector<[2]xi8>
  return
}

// -----

func.func @f(%v: vector<2xi8>) {
  // expected-error @below {{failed to verify that all of {source, result} have same rank}}
  %0 = vector.bitcast %v : vector<2xi8> to vector<i16>
  return
}

// -----

func.func @f(%v: vector<2x2xi8>) {
  // expected-error @below {{dimension size mismatch at: 0}}
  %0 = vector.bitcast %v : vector<2x2xi8> to vector<1x2xi16>
  return
}

// -----

func.func @f(%v: vector<i8>) {
  // expected-error @below {{source/result bitwidth of the 0-D vector element types must be equal}}
  %0 = vector.bitcast %v : vector<i8> to vector<i16>
  return
}

// -----

func.func @f(%v: vector<3xi8>) {
  // expected-error @below {{source/result bitwidth of the minor 1-D vectors must be equal}}
  %0 = vector.bitcast %v : vector<3xi8> to vector<1xi16>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{expected offsets, sizes and strides attributes of same size}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [1, 1], strides = [1]} : vector<2x3xi8> to vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{expected offsets attribute of rank no greater than vector rank}}
  %0 = vector.extract_strided_slice %v {offsets = [0, 0, 0], sizes = [1, 1, 1], strides = [1, 1, 1]} : vector<2x3xi8> to vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{expected offsets dimension 0 to be confined to [0, 2)}}
  %0 = vector.extract_strided_slice %v {offsets = [2], sizes = [1], strides = [1]} : vector<2x3xi8> to vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{expected sizes dimension 0 to be confined to [1, 3)}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [0], strides = [1]} : vector<2x3xi8> to vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{expected strides to be confined to [1, 2)}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [1], strides = [2]} : vector<2x3xi8> to vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{expected sum(offsets, sizes) dimension 0 to be confined to [1, 3)}}
  %0 = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<2x3xi8> to vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{expected result type to be 'vector<1x3xi8>'}}
  %0 = vector.extract_strided_slice %v {offsets = [1], sizes = [1], strides = [1]} : vector<2x3xi8> to vector<2x3xi8>
  return
}

// -----

func.func @f(%v: vector<[2]xi8>) {
  // expected-error @below {{expected size at idx=0 to match the corresponding base size from the input vector (1 vs 2)}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [1], strides = [1]} : vector<[2]xi8> to vector<[1]xi8>
  return
}

// -----

func.func @f(%p: vector<3xi8>, %v: vector<2x3xi8>) {
  // expected-error @below {{expected offsets of same size as destination vector rank}}
  %0 = vector.insert_strided_slice %p, %v {offsets = [0], strides = [1]} : vector<3xi8> into vector<2x3xi8>
  return
}

// -----

func.func @f(%p: vector<3xi8>, %v: vector<2x3xi8>) {
  // expected-error @below {{expected strides of same size as source vector rank}}
  %0 = vector.insert_strided_slice %p, %v {offsets = [0, 0], strides = []} : vector<3xi8> into vector<2x3xi8>
  return
}

// -----

func.func @f(%p: vector<2x3xi8>, %v: vector<3xi8>) {
  // expected-error @below {{expected source rank to be no greater than destination rank}}
  %0 = vector.insert_strided_slice %p, %v {offsets = [0], strides = [1, 1]} : vector<2x3xi8> into vector<3xi8>
  return
}

// -----

func.func @f(%p: vector<3xi8>, %v: vector<2x3xi8>) {
  // expected-error @below {{expected offsets dimension 1 to be confined to [0, 3)}}
  %0 = vector.insert_strided_slice %p, %v {offsets = [0, 3], strides = [1]} : vector<3xi8> into vector<2x3xi8>
  return
}

// -----

func.func @f(%p: vector<3xi8>, %v: vector<2x3xi8>) {
  // expected-error @below {{expected strides to be confined to [1, 2)}}
  %0 = vector.insert_strided_slice %p, %v {offsets = [0, 0], strides = [0]} : vector<3xi8> into vector<2x3xi8>
  return
}

// -----

func.func @f(%p: vector<3xi8>, %v: vector<2x3xi8>) {
  // expected-error @below {{expected sum(offsets, source vector shape) dimension 1 to be confined to [1, 4)}}
  %0 = vector.insert_strided_slice %p, %v {offsets = [0, 1], strides = [1]} : vector<3xi8> into vector<2x3xi8>
  return
}

// -----

func.func @f(%p: vector<[3]xi8>, %v: vector<3xi8>) {
  // expected-error @below {{mismatching scalable flags (at source vector idx=0)}}
  %0 = vector.insert_strided_slice %p, %v {offsets = [0], strides = [1]} : vector<[3]xi8> into vector<3xi8>
  return
}

// -----

func.func @f(%p: vector<[2]xi8>, %v: vector<[3]xi8>) {
  // expected-error @below {{expected size at idx=0 to match the corresponding base size from the input vector (2 vs 3)}}
  %0 = vector.insert_strided_slice %p, %v {offsets = [0], strides = [1]} : vector<[2]xi8> into vector<[3]xi8>
  return
}

// -----

func.func @f(%w: vector<3xi8>) {
  // expected-error @below {{operand #0 must be vector of floating-point values, but got 'vector<3xi8>'}}
  %0 = vector.fma %w, %w, %w : vector<3xi8>
  return
}

// -----

func.func @f(%v: vector<2x3xi8>) {
  // expected-error @below {{unsupported reduction rank: 2}}
  %0 = vector.reduction <add>, %v : vector<2x3xi8> into i8
  return
}

// -----

func.func @f(%w: vector<3xi8>) {
  // expected-error @below {{unsupported reduction type ''i8'' for kind 'maxnumf'}}
  %0 = vector.reduction <maxnumf>, %w : vector<3xi8> into i8
  return
}

// -----

func.func @f(%m: memref<4xi8, strided<[2]>>, %i: index) {
  // expected-error @below {{most minor memref dim must have unit stride}}
  %0 = vector.load %m[%i] : memref<4xi8, strided<[2]>>, vector<2xi8>
  return
}

// -----

func.func @f(%m: memref<4xi8>, %i: index) {
  // expected-error @below {{destination memref has lower rank than the result vector}}
  %0 = vector.load %m[%i] : memref<4xi8>, vector<2x2xi8>
  return
}

// -----

func.func @f(%m: memref<4xvector<2xi8>>, %i: index) {
  // expected-error @below {{base memref and result vector types should match}}
  %0 = vector.load %m[%i] : memref<4xvector<2xi8>>, vector<3xi8>
  return
}

// -----

func.func @f(%m: memref<4xi8>, %i: index) {
  // expected-error @below {{base and result element types should match}}
  %0 = vector.load %m[%i] : memref<4xi8>, vector<2xi16>
  return
}

// -----

func.func @f(%m: memref<4xi8>, %i: index) {
  // expected-error @below {{requires 1 indices}}
  %0 = vector.load %m[] : memref<4xi8>, vector<2xi8>
  return
}

// -----

func.func @f(%m: memref<4xi16>, %i: index, %w: vector<3xi8>) {
  // expected-error @below {{base and valueToStore element type should match}}
  vector.store %w, %m[%i] : memref<4xi16>, vector<3xi8>
  return
}
