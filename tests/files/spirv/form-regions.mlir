// RUN: --spirv-form-regions
// DIFFERS: MLIR does not have this pass.

// A value is yielded, and a constant is made again.
spirv.func @used_after(%c: i1, %p: !spirv.ptr<!spirv.struct<(i1)>, Function>) "None" {
  spirv.Branch ^header
^header:
  %loop = spirv.mlir.loop_header <None>
  spirv.mlir.continue_block %loop
  %zero = spirv.Constant 0 : i32
  %not = spirv.LogicalNot %c : i1
  spirv.BranchConditional %not, ^header, ^end
^end:
  spirv.mlir.merge_block %loop
  %member = spirv.AccessChain %p[%zero] : !spirv.ptr<!spirv.struct<(i1)>, Function>, i32 -> !spirv.ptr<i1, Function>
  spirv.Store "Function" %member, %not : i1
  spirv.Return
}

// A region would lead on to ^never, and %not would no longer dominate its use.
spirv.func @stays_flat(%c: i1) -> i1 "None" {
  %outer = spirv.mlir.selection_header <None>
  spirv.BranchConditional %c, ^then, ^else
^then:
  %inner = spirv.mlir.selection_header <None>
  spirv.BranchConditional %c, ^leave, ^leave
^leave:
  spirv.ReturnValue %c : i1
^never:
  spirv.mlir.merge_block %inner
  spirv.Branch ^end
^else:
  %not = spirv.LogicalNot %c : i1
  spirv.Branch ^end
^end:
  spirv.mlir.merge_block %outer
  spirv.ReturnValue %not : i1
}
