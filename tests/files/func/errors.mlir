// RUN: --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-error @below {{symbol declaration cannot have public visibility}}
func.func @f()

// -----

// expected-error @below {{expected non-empty function body}}
func.func private @f() {}

// -----

// expected-error @below {{expected SSA identifier}}
func.func private @f(%a: i32, i32)

// -----

// expected-error @below {{expected type instead of SSA identifier}}
func.func private @f(i32, %a: i32)

// -----

// expected-error @below {{expected valid '@'-identifier for symbol name}}
func.func private f()

// -----

// expected-error @below {{'sym_name' is an inferred attribute}}
func.func private @f() attributes {sym_name = "g"}

// -----

// expected-error @below {{arguments may only have dialect attributes}}
func.func private @f(i32 {plain})

// -----

// expected-error @below {{results may only have dialect attributes}}
func.func private @f() -> (i32 {plain})

// -----

// expected-error @below {{function arguments, got 2, but expected 1}}
func.func private @f(i32) attributes {arg_attrs = [{}, {}]}

// -----

// expected-error @below {{function results, got 1, but expected 0}}
func.func private @f() attributes {res_attrs = [{}]}

// -----

// expected-error @below {{entry block must have 1 arguments to match function signature}}
func.func @f(i32) {
  return
}

// -----

// expected-error @below {{type of entry block argument #0('f32') must match}}
func.func @f(i32) {
^entry(%a: f32):
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{has 1 operands, but enclosing function (@f) returns 0}}
  return %a : i32
}

// -----

func.func @f(%a: i32) -> i8 {
  // expected-error @below {{type of return operand 0 ('i32') doesn't match function result type ('i8')}}
  return %a : i32
}

// -----

// expected-error @below {{expects parent op 'func.func'}}
func.return

// -----

// expected-error @below {{'nowhere' does not reference a valid function}}
func.call @nowhere() : () -> ()

// -----

// expected-error @below {{invalid kind of attribute specified}}
func.call @a::@b() : () -> ()

// -----

func.func private @g(i32)
// expected-error @below {{incorrect number of operands for callee}}
func.call @g() : () -> ()

// -----

func.func @g(%a: i32, %b: i8) {
  // expected-error @below {{expected operand type 'i8', but provided 'i32' for operand number 1}}
  call @g(%a, %a) : (i32, i32) -> ()
  return
}

// -----

func.func private @g() -> i8
// expected-error @below {{incorrect number of results for callee}}
func.call @g() : () -> ()

// -----

func.func private @g() -> i8
// expected-error @below {{result type mismatch at index 0}}
// expected-note @below {{op result types: 'i1'}}
// expected-note @below {{function result types: 'i8'}}
%r = func.call @g() : () -> i1

// -----

// expected-error @below {{reference to undefined function 'nowhere'}}
%f = func.constant @nowhere : () -> ()

// -----

func.func private @g()
// expected-error @below {{reference to function with mismatched type}}
%f = func.constant @g : () -> i1

// -----

func.func @f(%g: (i1) -> ()) {
  // expected-error @below {{callee input types match argument types}}
  "func.call_indirect"(%g) : ((i1) -> ()) -> ()
  return
}

// -----

func.func @f(%g: () -> i1) {
  // expected-error @below {{callee result types match result types}}
  "func.call_indirect"(%g) : (() -> i1) -> ()
  return
}

// -----

func.func @f(%g: i1) {
  // expected-error @below {{invalid kind of}}
  call_indirect %g() : i1
  return
}
