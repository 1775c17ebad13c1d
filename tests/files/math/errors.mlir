// RUN: --split-input-file --verify-diagnostics

func.func @f(%i: i32) {
  // expected-error @below {{'math.sin' op operand #0 must be floating-point-like, but got 'i32'}}
  %0 = math.sin %i : i32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'math.ctpop' op operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = math.ctpop %f : f32
  return
}

// -----

func.func @f(%f: f32, %v: vector<2xi32>) {
  // expected-error @below {{'math.fpowi' op requires the same shape for all operands and results}}
  %0 = math.fpowi %f, %v : f32, vector<2xi32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'math.isnan' op failed to verify that result type has i1 element type and same shape as operands}}
  %0 = "math.isnan"(%f) : (f32) -> vector<2xi1>
  return
}
