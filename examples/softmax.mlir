// The softmax of each row of a matrix. A workgroup takes a row, and its threads share the inner loops.
//
//   tessir-run examples/softmax.mlir --input scores.npy --output weights.npy
func.func @main(%scores: memref<?x?xf32>) -> memref<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %least = arith.constant 0xFF800000 : f32
  %rows = memref.dim %scores, %c0 : memref<?x?xf32>
  %columns = memref.dim %scores, %c1 : memref<?x?xf32>
  %weights = memref.alloc(%rows, %columns) : memref<?x?xf32>

  scf.forall (%i) in (%rows) {
    %max = scf.parallel (%j) = (%c0) to (%columns) step (%c1) init (%least) -> f32 {
      %score = memref.load %scores[%i, %j] : memref<?x?xf32>
      scf.reduce(%score : f32) {
      ^bb0(%a: f32, %b: f32):
        %greater = arith.maxnumf %a, %b : f32
        scf.reduce.return %greater : f32
      }
    }
    %sum = scf.parallel (%j) = (%c0) to (%columns) step (%c1) init (%zero) -> f32 {
      %score = memref.load %scores[%i, %j] : memref<?x?xf32>
      %shifted = arith.subf %score, %max : f32
      %power = math.exp %shifted : f32
      memref.store %power, %weights[%i, %j] : memref<?x?xf32>
      scf.reduce(%power : f32) {
      ^bb0(%a: f32, %b: f32):
        %both = arith.addf %a, %b : f32
        scf.reduce.return %both : f32
      }
    }
    scf.forall (%j) in (%columns) {
      %power = memref.load %weights[%i, %j] : memref<?x?xf32>
      %weight = arith.divf %power, %sum : f32
      memref.store %weight, %weights[%i, %j] : memref<?x?xf32>
    }
  }
  return %weights : memref<?x?xf32>
}
