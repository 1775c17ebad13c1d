// RUN: --canonicalize --cse

// DIFFERS: MLIR has no regular form.
func.func @identities(%a: i32, %b: si32) -> (i32, i32, i32, si32, i32, si32) {
  %zero = spirv.Constant 0 : si32
  %same = spirv.OpIAdd(%a, %zero) : (i32, si32) -> i32
  %inline = spirv.OpIAdd(%a, 0 : i32) : (i32) -> i32
  %cast = spirv.OpIAdd(%zero, %b) {no_signed_wrap} : (si32, si32) -> i32
  %and = spirv.OpBitwiseAnd(%a, %a) : (i32, i32) -> si32
  %not = spirv.OpNot(%b) : (si32) -> i32
  %back = spirv.Not %not : i32
  %copy = spirv.OpCopyObject(%b) : (si32) -> si32
  return %same, %inline, %cast, %and, %back, %copy : i32, i32, i32, si32, i32, si32
}

func.func @constants(%a: i32, %v: vector<2xsi32>) -> (i32, i32, i1, vector<2xi32>, si32, i1) {
  %minus = spirv.Constant -3 : si32
  %five = spirv.Constant 5 : i32
  %zeros = spirv.Constant dense<0> : vector<2xsi32>
  %sum = spirv.OpIAdd(%minus, %five) : (si32, i32) -> i32
  %quotient = spirv.OpSDiv(%five, %minus) : (i32, si32) -> i32
  %less = spirv.OpULessThan(%minus, %five) : (si32, i32) -> i1
  %product = spirv.OpIMul(%v, %zeros) : (vector<2xsi32>, vector<2xsi32>) -> vector<2xi32>
  %xor = spirv.OpBitwiseXor(%a, %a) : (i32, i32) -> si32
  %some = spirv.Constant dense<[false, true]> : vector<2xi1>
  %any = spirv.Any %some : vector<2xi1>
  return %sum, %quotient, %less, %product, %xor, %any : i32, i32, i1, vector<2xi32>, si32, i1
}

// Both spellings are one op, and a pattern can make one that only the regular form spells.
func.func @one_op(%a: i32, %b: si32) -> (i32, i32, i1) {
  %own = spirv.IMul %a, %a : i32
  %regular = spirv.OpIMul(%a, %a) : (i32, i32) -> i32
  %equal = spirv.OpIEqual(%a, %b) : (i32, si32) -> i1
  %unequal = spirv.LogicalNot %equal : i1
  return %own, %regular, %unequal : i32, i32, i1
}

func.func @non_uniform(%a: i32, %b: si32, %p: !spirv.ptr<!spirv.array<2 x vector<2xf32>>, Private>) -> (i32, i32, i32, !spirv.ptr<f32, Private>) {
  %zero = spirv.Constant 0 : i32
  %sum = spirv.IAdd %a, %zero {non_uniform} : i32
  %again = spirv.BitwiseOr %sum, %zero {non_uniform} : i32
  %copy = spirv.OpCopyObject(%a) {non_uniform} : (i32) -> i32
  %cast = spirv.OpIAdd(%b, %zero) {non_uniform} : (si32, i32) -> i32
  %row = spirv.AccessChain %p[%a] {non_uniform} : !spirv.ptr<!spirv.array<2 x vector<2xf32>>, Private>, i32 -> !spirv.ptr<vector<2xf32>, Private>
  %element = spirv.AccessChain %row[%zero] : !spirv.ptr<vector<2xf32>, Private>, i32 -> !spirv.ptr<f32, Private>
  return %again, %copy, %cast, %element : i32, i32, i32, !spirv.ptr<f32, Private>
}

// No bitcast goes from a pointer to a float.
func.func @pointer_bits(%p: !spirv.ptr<f32, CrossWorkgroup>) -> f64 {
  %address = spirv.OpBitcast(%p) : (!spirv.ptr<f32, CrossWorkgroup>) -> i64
  %float = spirv.Bitcast %address : i64 to f64
  return %float : f64
}

func.func @effects(%x: f32, %p: !spirv.ptr<f32, Function>, %scope: i32, %n: !spirv.ptr<i32, Workgroup>) {
  %unused = spirv.OpGL.Refract(%x, %x, %x) : (f32, f32, f32) -> f32
  %slope = spirv.OpDPdx(%x) : (f32) -> f32
  %stores = spirv.OpGL.Modf(%x, %p) : (f32, !spirv.ptr<f32, Function>) -> f32
  %atomic = spirv.OpAtomicIIncrement(%n, %scope, 0 : i32) : (!spirv.ptr<i32, Workgroup>, i32) -> i32
  return
}
