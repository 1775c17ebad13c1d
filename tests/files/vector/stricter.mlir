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
