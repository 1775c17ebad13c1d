// RUN: --buffer-results-to-out-params="add-result-attr hoist-static-allocs hoist-dynamic-allocs modify-public-functions"
// DIFFERS: MLIR copies a result that a call has just written

func.func private @callee(%n: index) -> (memref<4xf32> {user.note}, index) {
  %0 = memref.alloc() : memref<4xf32>
  return %0, %n : memref<4xf32>, index
}

func.func @caller(%n: index) -> memref<4xf32> {
  %0:2 = call @callee(%n) : (index) -> (memref<4xf32>, index)
  return %0#0 : memref<4xf32>
}

func.func private @sized(%n: index) -> memref<?xf32> {
  %0 = memref.alloc(%n) : memref<?xf32>
  return %0 : memref<?xf32>
}

func.func @gives_the_size(%n: index) {
  %0 = call @sized(%n) : (index) -> memref<?xf32>
  return
}
