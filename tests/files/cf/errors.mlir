// RUN: --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f(%a: i32) {
  // expected-error @below {{branch has 1 operands for successor #0, but target block has 0}}
  cf.br ^b(%a : i32)
^b:
  return
}

// -----

func.func @f(%c: i1, %a: i32) {
  // expected-error @below {{type mismatch for bb argument #0 of successor #1}}
  cf.cond_br %c, ^b, ^d(%a : i32)
^d(%p: f32):
  return
^b:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{expects number of branch weights to match number of successors: 3 vs 2}}
  cf.cond_br %c weights([1, 2, 3]), ^b, ^b
^b:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{branch weights cannot all be zero}}
  cf.cond_br %c weights([0, 0]), ^b, ^b
^b:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{expected 'default'}}
  cf.switch %a : i32, [1: ^b]
^b:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{expected integer value}}
  cf.switch %a : i32, [default: ^b, one: ^b]
^b:
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{invalid kind of type specified}}
  cf.switch %x : f32, [default: ^b]
^b:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'flag' type ('i32') should match case value type ('i8')}}
  "cf.switch"(%a)[^b, ^b] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^b:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{number of case values (2) should match number of case destinations (1)}}
  "cf.switch"(%a)[^b, ^b] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^b:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'case_operand_segments' attribute cannot have negative elements}}
  "cf.switch"(%a)[^b, ^b] <{case_operand_segments = array<i32: -1>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^b:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{does not match with the total size (2)}}
  "cf.switch"(%a)[^b, ^b] <{case_operand_segments = array<i32: 2>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^b:
  return
}
