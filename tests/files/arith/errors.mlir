// RUN: --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{'arith.constant' op integer return type must be signless}}
  %0 = arith.constant 1 : ui8
  return
}

// -----

func.func @f() {
  // expected-error @below {{'arith.constant' op value must be an integer, float, or elements attribute}}
  %0 = arith.constant "text" : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{'arith.constant' op intializing scalable vectors with elements attribute is not supported unless it's a vector splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'arith.constant' op attribute 'value' failed to satisfy constraint: TypedAttr instance}}
  %0 = "arith.constant"() {value = unit} : () -> i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{'arith.constant' op failed to verify that all of {value, result} have same type}}
  %0 = "arith.constant"() {value = 1 : i8} : () -> i32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'arith.addi' op operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = arith.addi %f, %f : f32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.addf' op operand #0 must be floating-point-like, but got 'i32'}}
  %0 = arith.addf %i, %i : i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{expected ::mlir::arith::IntegerOverflowFlags to be one of: none, nsw, nuw}}
  // expected-error @below {{failed to parse Arith_IntegerOverflowAttr parameter 'value' which is to be a `::mlir::arith::IntegerOverflowFlags`}}
  %0 = arith.addi %i, %i overflow<wrap> : i32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{expected ::mlir::arith::FastMathFlags to be one of: none, reassoc, nnan, ninf, nsz, arcp, contract, afn, fast}}
  // expected-error @below {{failed to parse Arith_FastMathAttr parameter 'value' which is to be a `::mlir::arith::FastMathFlags`}}
  %0 = arith.addf %f, %f fastmath<quick> : f32
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{'arith.andi' op requires the same type for all operands and results}}
  %0 = "arith.andi"(%i, %n) : (i32, index) -> i32
  return
}

// -----

func.func @f(%v: vector<2xi32>) {
  // expected-error @below {{'arith.addui_extended' op if an operand is non-scalar, then all results must be non-scalar}}
  %0:2 = arith.addui_extended %v, %v : vector<2xi32>, i1
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.mulsi_extended' op failed to verify that all of {lhs, rhs, low, high} have same type}}
  %0:2 = "arith.mulsi_extended"(%i, %i) : (i32, i32) -> (i32, i8)
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{expected string or keyword containing one of the following enum values for attribute 'predicate' [eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge]}}
  %0 = arith.cmpi olt, %i, %i : i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.cmpi' op attribute 'predicate' failed to satisfy constraint: allowed 64-bit signless integer cases: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}
  %0 = "arith.cmpi"(%i, %i) {predicate = 10} : (i32, i32) -> i1
  return
}

// -----

func.func @f(%v: vector<2xi32>) {
  // expected-error @below {{'arith.cmpi' op failed to verify that result type has i1 element type and same shape as operands}}
  %0 = "arith.cmpi"(%v, %v) {predicate = 0} : (vector<2xi32>, vector<2xi32>) -> i1
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'arith.cmpf' op requires attribute 'predicate'}}
  %0 = "arith.cmpf"(%f, %f) : (f32, f32) -> i1
  return
}

// -----

func.func @f(%i: i32, %b: i1) {
  // expected-error @below {{expected 3 operands}}
  %0 = arith.select %b, %i : i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.select' op operand #0 must be bool-like, but got 'i32'}}
  %0 = arith.select %i, %i, %i : i32, i32
  return
}

// -----

func.func @f(%v: vector<2xi32>, %m: vector<3xi1>) {
  // expected-error @below {{'arith.select' op failed to verify that condition is signless i1 or has matching shape}}
  %0 = arith.select %m, %v, %v : vector<3xi1>, vector<2xi32>
  return
}

// -----

func.func @f(%t: tensor<2xi32>, %tb: tensor<2xi1, "a">) {
  // expected-error @below {{'arith.select' op expected condition type to have the same shape as the result type, expected 'tensor<2xi1>', but got 'tensor<2xi1, "a">'}}
  %0 = arith.select %tb, %t, %t : tensor<2xi1, "a">, tensor<2xi32>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.extsi' op operand type 'i32' and result type 'i32' are cast incompatible}}
  %0 = arith.extsi %i : i32 to i32
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{'arith.extui' op operand #0 must be signless-fixed-width-integer-like, but got 'index'}}
  %0 = arith.extui %n : index to i128
  return
}

// -----

func.func @f(%v: vector<2xi32>) {
  // expected-error @below {{'arith.extui' op requires the same shape for all operands and results}}
  %0 = arith.extui %v : vector<2xi32> to vector<3xi64>
  return
}

// -----

func.func @f(%t: tensor<2xi32>) {
  // expected-error @below {{'arith.extui' op failed to verify that input and output have the same tensor dimensions}}
  %0 = arith.extui %t : tensor<2xi32> to tensor<?xi64>
  return
}

// -----

func.func @f(%e: tensor<2xi32, "a">) {
  // expected-error @below {{'arith.sitofp' op operand type 'tensor<2xi32, "a">' and result type 'tensor<2xf32>' are cast incompatible}}
  %0 = arith.sitofp %e : tensor<2xi32, "a"> to tensor<2xf32>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.trunci' op operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = arith.trunci %i : i32 to i64
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'arith.extf' op operand type 'f32' and result type 'f16' are cast incompatible}}
  %0 = arith.extf %f : f32 to f16
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'arith.truncf' op operand type 'f32' and result type 'f64' are cast incompatible}}
  %0 = arith.truncf %f : f32 to f64
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'arith.truncf' op attribute 'roundingmode' failed to satisfy constraint: Floating point rounding mode}}
  %0 = "arith.truncf"(%f) {roundingmode = 9 : i32} : (f32) -> f16
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'arith.scaling_extf' op operand types 'f32', 'f32' and result type 'f16' are cast incompatible}}
  %0 = arith.scaling_extf %f, %f : f32, f32 to f16
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'arith.scaling_truncf' op operand types 'f32', 'f32' and result type 'f32' are cast incompatible}}
  %0 = arith.scaling_truncf %f, %f : f32, f32 to f32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.index_cast' op operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = arith.index_cast %i : i32 to i64
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'arith.index_cast' op operand #0 must be signless-integer-like or memref of signless-integer, but got 'f32'}}
  %0 = arith.index_cast %f : f32 to index
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{'arith.bitcast' op operand type 'i32' and result type 'f64' are cast incompatible}}
  %0 = arith.bitcast %i : i32 to f64
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{'arith.bitcast' op operand #0 must be signless-integer-or-float-like or memref of signless-integer or float, but got 'index'}}
  %0 = arith.bitcast %n : index to i64
  return
}
