// RUN: --buffer-results-to-out-params

func.func private @callee(%n: index) -> (memref<4xf32> {user.note}, index) {
  %0 = memref.alloc() : memref<4xf32>
  return %0, %n : memref<4xf32>, index
}

func.func @caller(%n: index) -> memref<4xf32> {
  %0:2 = call @callee(%n) : (index) -> (memref<4xf32>, index)
  return %0#0 : memref<4xf32>
}
