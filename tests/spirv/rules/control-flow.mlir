// A kernel's control flow can be any graph, and a shader's cannot.
// [Kernel, => [Kernel, Shader,: a choice in a shader needs a merge block
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Kernel, Addresses, Linkage], []> {
  spirv.func @f(%c: i1) "None" {
    spirv.BranchConditional %c, ^a, ^b
  ^a:
    spirv.Return
  ^b:
    spirv.Return
  }
}

// -----

// [Kernel, => [Kernel, Shader,: a cycle in a shader needs a loop
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Kernel, Addresses, Linkage], []> {
  spirv.func @f() "None" {
    spirv.Branch ^again
  ^again:
    spirv.Branch ^again
  }
}

// -----

// (Unroll) => (Unroll|DontUnroll): with DontUnroll cannot ask for unrolling
// ^then, ^end => ^then, ^then: with one block as both targets needs version v1.5 or earlier
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, Linkage], []> {
  spirv.func @f(%c: i1) "None" {
    spirv.mlir.loop control(Unroll) {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %c, ^body, ^merge
    ^body:
      spirv.mlir.selection control(Flatten) {
        spirv.BranchConditional %c, ^then, ^end
      ^then:
        spirv.Branch ^end
      ^end:
        spirv.mlir.merge
      }
      spirv.Branch ^continue
    ^continue:
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
