// RUN: --test-spirv-roundtrip --no-implicit-module --split-input-file

// DIFFERS: MLIR has no merge information outside regions.
// A construct becomes a region where one can hold it, and yields what is used after it.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @used_after_the_loop(%limit: i32) -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    spirv.Branch ^header(%zero : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <Unroll>
    %square = spirv.IMul %i, %i : i32
    %more = spirv.SLessThan %square, %limit : i32
    spirv.BranchConditional %more, ^next, ^done
  ^next:
    spirv.mlir.continue_block %loop
    %j = spirv.IAdd %i, %limit : i32
    spirv.Branch ^header(%j : i32)
  ^done:
    spirv.mlir.merge_block %loop
    spirv.ReturnValue %square : i32
  }

  spirv.func @one_block_loop(%again: i1) "None" {
    spirv.Branch ^header
  ^header:
    %loop = spirv.mlir.loop_header <None>
    spirv.mlir.continue_block %loop
    spirv.BranchConditional %again, ^header, ^done
  ^done:
    spirv.mlir.merge_block %loop
    spirv.Return
  }

  spirv.func @merge_block_heads_a_loop(%c: i1, %a: f32, %b: f32) -> f32 "None" {
    %selection = spirv.mlir.selection_header <Flatten>
    spirv.BranchConditional %c, ^then, ^header(%a : f32)
  ^then:
    spirv.Branch ^header(%b : f32)
  ^header(%x: f32):
    spirv.mlir.merge_block %selection
    %loop = spirv.mlir.loop_header <None>
    spirv.BranchConditional %c, ^next, ^done
  ^next:
    spirv.mlir.continue_block %loop
    %y = spirv.FAdd %x, %x : f32
    spirv.Branch ^header(%y : f32)
  ^done:
    spirv.mlir.merge_block %loop
    spirv.ReturnValue %x : f32
  }
}

// -----

// DIFFERS: MLIR has no merge information outside regions.
// A selection that breaks or continues keeps its merge information, inside its loop's region.
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, Linkage], []> {
  spirv.func @breaks(%stop: i1, %skip: i1) "None" {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.Branch ^body
    ^body:
      %first = spirv.mlir.selection_header <None>
      spirv.BranchConditional %stop, ^break, ^middle
    ^break:
      spirv.Branch ^merge
    ^middle:
      spirv.mlir.merge_block %first
      %second = spirv.mlir.selection_header <None>
      spirv.BranchConditional %skip, ^continue, ^rest
    ^rest:
      spirv.mlir.merge_block %second
      spirv.Branch ^continue
    ^continue:
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }

  // The blocks that nothing reaches are written anew. A control with parameters has no region.
  spirv.func @unreachable_merge_and_continue(%x: i32) "None" {
    spirv.Branch ^header(%x : i32)
  ^header(%i: i32):
    %loop = spirv.mlir.loop_header <MinIterations> [1]
    spirv.Branch ^body
  ^body:
    spirv.Return
  }
}

// -----

// DIFFERS: MLIR writes an invalid phi, and initializes the variable once.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage, Int64], []> {
  spirv.func @falls_through(%selector: si64, %a: i32, %b: i32) -> i32 "None" {
    %result = spirv.mlir.selection -> i32 {
      spirv.Switch %selector : si64, [
        default: ^merge(%a : i32),
        -5000000000: ^first,
        7: ^second(%a : i32)
      ]
    ^first:
      spirv.Branch ^second(%b : i32)
    ^second(%x: i32):
      spirv.Branch ^merge(%x : i32)
    ^merge(%y: i32):
      spirv.mlir.merge %y : i32
    }
    spirv.ReturnValue %result : i32
  }

  // A phi has one value for each predecessor, so the second edge gets a block.
  spirv.func @two_edges(%c: i1, %a: i32, %b: i32) -> i32 "None" {
    %result = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^merge(%a : i32), ^merge(%b : i32)
    ^merge(%x: i32):
      spirv.mlir.merge %x : i32
    }
    spirv.ReturnValue %result : i32
  }

  // A variable moves to the entry block, and its initialization stays.
  spirv.func @late_variable() "None" {
    spirv.Branch ^next
  ^next:
    %one = spirv.Constant 1 : i32
    %variable = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
    spirv.Return
  }
}
