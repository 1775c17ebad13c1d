// RUN: --split-input-file --verify-diagnostics

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.BranchConditional' op branch weights cannot both be zero}}
  spirv.BranchConditional %c [0, 0], ^next, ^next
^next:
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.BranchConditional' op must have exactly two branch weights}}
  "spirv.BranchConditional"(%c)[^next, ^next] {branch_weights = [1 : i32], operandSegmentSizes = array<i32: 1, 0, 0>} : (i1) -> ()
^next:
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{branch has 1 operands for successor #0, but target block has 0}}
  spirv.Branch ^next(%c : i1)
^next:
  spirv.Return
}

// -----

spirv.func @f(%x: f32) "None" {
  // expected-error@below {{custom op 'spirv.Switch' invalid kind of type specified: expected builtin.integer, but found 'f32'}}
  spirv.Switch %x : f32, [default: ^next]
^next:
  spirv.Return
}

// -----

spirv.func @f(%x: i32) "None" {
  // expected-error@below {{'spirv.Switch' op 'selector' type ('i32') should match literals type ('i64')}}
  "spirv.Switch"(%x)[^next, ^next] {case_operand_segments = array<i32: 0>, literals = dense<1> : vector<1xi64>, operandSegmentSizes = array<i32: 1, 0, 0>} : (i32) -> ()
^next:
  spirv.Return
}

// -----

spirv.func @f(%x: i32) "None" {
  // expected-error@below {{'spirv.Switch' op number of literals (2) should match number of targets (1)}}
  "spirv.Switch"(%x)[^next, ^next] {case_operand_segments = array<i32: 0>, literals = dense<1> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 0>} : (i32) -> ()
^next:
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{'spirv.mlir.merge' op expects parent op to be one of 'spirv.mlir.selection, spirv.mlir.loop'}}
  spirv.mlir.merge
}

// -----

spirv.func @f() "None" {
  // expected-error@below {{custom op 'spirv.mlir.loop' invalid loop_control attribute specification: Fast}}
  spirv.mlir.loop control(Fast) {
  }
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.mlir.selection' op last block must be the merge block with only one 'spirv.mlir.merge' op}}
  spirv.mlir.selection {
    spirv.Return
  }
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.mlir.selection' op must have a selection header block}}
  spirv.mlir.selection {
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.mlir.selection' op should not have 'spirv.mlir.merge' op outside the merge block}}
  spirv.mlir.selection {
    spirv.mlir.merge
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.mlir.loop' op must have an entry block branching to the loop header block}}
  spirv.mlir.loop {
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.mlir.loop' op must have a loop header block branched from the entry block}}
  spirv.mlir.loop {
    spirv.Branch ^merge
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.mlir.loop' op entry block must only have one 'spirv.Branch' op to the second block}}
  spirv.mlir.loop {
    spirv.Branch ^merge
^header:
    spirv.Branch ^merge
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.mlir.loop' op requires a loop continue block branching to the loop header block}}
  spirv.mlir.loop {
    spirv.Branch ^header
^header:
    spirv.Branch ^merge
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.mlir.loop' op second to last block must be the loop continue block that branches to the loop header block}}
  spirv.mlir.loop {
    spirv.Branch ^header
^header:
    spirv.Branch ^continue
^continue:
    spirv.Branch ^merge
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f(%c: i1) "None" {
  // expected-error@below {{'spirv.mlir.loop' op can only have the entry and loop continue block branching to the loop header block}}
  spirv.mlir.loop {
    spirv.Branch ^header
^header:
    spirv.Branch ^body
^body:
    spirv.BranchConditional %c, ^header, ^continue
^continue:
    spirv.Branch ^header
^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
