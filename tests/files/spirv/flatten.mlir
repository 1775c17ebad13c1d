// RUN: --spirv-flatten
// DIFFERS: MLIR does not have this pass.

spirv.func @nested(%c: i1, %x: i32) -> i32 "None" {
  %last = spirv.mlir.loop control(Unroll) -> i32 {
    spirv.Branch ^header(%x : i32)
  ^header(%i: i32):
    %j = spirv.mlir.selection control(Flatten) -> i32 {
      spirv.BranchConditional %c, ^then, ^end(%i : i32)
    ^then:
      spirv.Branch ^end(%x : i32)
    ^end(%chosen: i32):
      spirv.mlir.merge %chosen : i32
    }
    spirv.BranchConditional %c, ^latch, ^merge
  ^latch:
    spirv.Branch ^header(%j : i32)
  ^merge:
    spirv.mlir.merge %j : i32
  }
  spirv.ReturnValue %last : i32
}

spirv.func @no_choice() "None" {
  spirv.mlir.selection {
  }
  spirv.mlir.selection {
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
