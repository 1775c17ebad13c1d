// RUN: '--arith-expand=include-bf16 include-f8e8m0' --split-input-file --verify-diagnostics

func.func @integers(%a: vector<2xi8>, %b: vector<2xi8>) -> vector<2xi8> {
  %0 = arith.ceildivsi %a, %b : vector<2xi8>
  %1 = arith.ceildivui %0, %b : vector<2xi8>
  %2 = arith.floordivsi %1, %b : vector<2xi8>
  %3 = arith.maxsi %2, %a : vector<2xi8>
  %4 = arith.minui %3, %b : vector<2xi8>
  return %4 : vector<2xi8>
}

func.func @floats(%a: f32, %b: f32, %scale: f16) -> f32 {
  %0 = arith.maxnumf %a, %b : f32
  %1 = arith.minimumf %0, %b fastmath<nsz> : f32
  %2 = arith.truncf %1 : f32 to bf16
  %3 = arith.scaling_extf %2, %scale : bf16, f16 to f32
  return %3 : f32
}

// -----

// DIFFERS: MLIR can give -0 as the maximum of -0 and +0.
func.func @zeros(%a: f32, %b: f32) -> f32 {
  %0 = arith.maximumf %a, %b : f32
  return %0 : f32
}

// -----

func.func @rounding(%a: f32) -> bf16 {
  // expected-error@+1 {{failed to legalize operation 'arith.truncf' that was explicitly marked illegal}}
  %0 = arith.truncf %a upward : f32 to bf16
  return %0 : bf16
}
