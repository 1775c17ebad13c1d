// RUN: --split-input-file --verify-diagnostics

// DIFFERS: MLIR does not have the markers.
spirv.func @header_is_last(%c: i1) "None" {
  // expected-error@below {{must be just before a branch}}
  %if = spirv.mlir.selection_header <None>
  %not = spirv.LogicalNot %c : i1
  spirv.BranchConditional %not, ^end, ^end
^end:
  spirv.Return
}

// -----

// DIFFERS: MLIR does not have the markers.
spirv.func @merge_is_first(%c: i1) "None" {
  %if = spirv.mlir.selection_header <None>
  spirv.BranchConditional %c, ^end, ^end
^end:
  %not = spirv.LogicalNot %c : i1
  // expected-error@below {{must be at the start of its block}}
  spirv.mlir.merge_block %if
  spirv.Return
}

// -----

// DIFFERS: MLIR does not have the markers.
spirv.func @one_construct_for_a_header(%c: i1) "None" {
  spirv.Branch ^header
^header:
  %loop = spirv.mlir.loop_header <None>
  // expected-error@below {{is in a block that heads another construct}}
  %if = spirv.mlir.selection_header <None>
  spirv.BranchConditional %c, ^end, ^end
^end:
  spirv.Return
}

// -----

// DIFFERS: MLIR does not have the markers.
spirv.func @one_header_for_a_merge_block(%c: i1) "None" {
  %outer = spirv.mlir.selection_header <None>
  spirv.Branch ^then
^then:
  // expected-error@below {{is not structured: a block can be the merge block of only one header}}
  %inner = spirv.mlir.selection_header <None>
  spirv.BranchConditional %c, ^end, ^end
^end:
  spirv.mlir.merge_block %inner
  spirv.mlir.merge_block %outer
  spirv.Return
}

// -----

// DIFFERS: MLIR does not have the markers.
spirv.func @no_break_from_an_outer_selection(%c: i1) "None" {
  %outer = spirv.mlir.selection_header <None>
  spirv.BranchConditional %c, ^then, ^end
^then:
  %inner = spirv.mlir.selection_header <None>
  // expected-error@below {{only by its merge block, a break or a continue}}
  spirv.BranchConditional %c, ^end, ^rest
^rest:
  spirv.mlir.merge_block %inner
  spirv.Branch ^end
^end:
  spirv.mlir.merge_block %outer
  spirv.Return
}

// -----

// DIFFERS: MLIR does not have the markers.
spirv.func @no_return_in_a_continue_construct(%c: i1) "None" {
  spirv.Branch ^header
^header:
  %loop = spirv.mlir.loop_header <None>
  spirv.BranchConditional %c, ^next, ^end
^next:
  spirv.mlir.continue_block %loop
  %if = spirv.mlir.selection_header <None>
  spirv.BranchConditional %c, ^leave, ^latch
^leave:
  // expected-error@below {{a continue construct can be left only from the block with its back edge}}
  spirv.Return
^latch:
  spirv.mlir.merge_block %if
  spirv.Branch ^header
^end:
  spirv.mlir.merge_block %loop
  spirv.Return
}

// -----

// DIFFERS: MLIR does not have the markers.
spirv.func @no_back_edge_from_the_body(%c: i1) "None" {
  spirv.Branch ^header
^header:
  %loop = spirv.mlir.loop_header <None>
  spirv.BranchConditional %c, ^body, ^end
^body:
  // expected-error@below {{a back edge must come from its loop's continue construct}}
  spirv.Branch ^header
^end:
  spirv.mlir.merge_block %loop
  spirv.Return
}
