// RUN: --split-input-file --verify-diagnostics

// DIFFERS: MLIR has none of the forms that are made from the grammar.
func.func @extra(%x: f32) {
  // expected-error@below {{too many operands for OpDPdx}}
  %0 = spirv.OpDPdx(%x, %x) : (f32, f32) -> f32
}

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
func.func @parameter_is_missing(%p: !spirv.ptr<f32, Function>) {
  // expected-error@below {{has too few operands for OpLoad}}
  %0 = spirv.OpLoad(%p, Aligned) : (!spirv.ptr<f32, Function>) -> f32
  return
}

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
func.func @scope_is_a_float(%x: f32) {
  // expected-error@below {{expects a 32-bit integer value as operand #0 of OpMemoryBarrier}}
  spirv.OpMemoryBarrier(%x, %x) : (f32, f32) -> ()
  return
}

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
func.func @literal_is_a_value(%p: !spirv.ptr<f32, Function>, %n: i32) {
  // expected-error@below {{expects a 32-bit literal as operand #1 of OpArrayLength}}
  %0 = "spirv.OpArrayLength"(%p, %n) : (!spirv.ptr<f32, Function>, i32) -> i32
  return
}

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
func.func @operand_is_left_out(%x: f32) {
  // expected-error@below {{has an operand that its arguments leave out}}
  %0 = "spirv.OpDPdx"(%x) <{arguments = [1.0 : f32]}> : (f32) -> f32
  return
}

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
// expected-error@below {{refers to unknown symbol @missing}}
spirv.mlir.global @pair = OpSpecConstantComposite(@missing, 1 : i32) : vector<2xi32>

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
// expected-error@below {{opcode of an instruction that defines a value}}
spirv.mlir.global @nothing = OpNop() : i32

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
// expected-error@below {{SPIR-V has no OpTypeTexture}}
func.func private @unknown(!spirv.type<Texture>)

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
// expected-error@below {{type has too few operands for OpTypeArray}}
func.func private @unsized(!spirv.type<Array(f32)>)

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
func.func @selections_do_not_continue() {
  %selection = spirv.mlir.selection_header <None>
  spirv.Branch ^next
^next:
  // expected-error@below {{must refer to the header of a loop}}
  spirv.mlir.continue_block %selection
  return
}

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
func.func @two_merge_blocks() {
  %loop = spirv.mlir.loop_header <None>
  spirv.Branch ^end
^end:
  // expected-error@below {{must be the only one for its header}}
  spirv.mlir.merge_block %loop
  spirv.mlir.merge_block %loop
  return
}
