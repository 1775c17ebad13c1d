// RUN: --canonicalize=test-convergence --allow-unregistered-dialect --mlir-print-local-scope

func.func @composes(%m: memref<?xf32>, %n: index) {
  %two = arith.constant 2 : index
  %whole = memref.cast %m : memref<?xf32> to memref<?xf32, strided<[?]>>
  affine.for %i = 0 to %n {
    %0 = affine.apply affine_map<(d0)[s0] -> (d0 * s0 + 6)>(%i)[%two]
    %1 = affine.apply affine_map<(d0, d1, d2) -> (d0 floordiv 2 + d1 - d2)>(%0, %n, %i)
    %2 = affine.load %whole[%1] : memref<?xf32, strided<[?]>>
    affine.store %2, %m[%0 mod 2] : memref<?xf32>
  }
  return
}

func.func @constants_and_poison(%x: index, %s: index) -> (index, index, index, index) {
  %minus_seven = arith.constant -7 : index
  %zero = arith.constant 0 : index
  %0 = affine.apply affine_map<(d0) -> (d0 floordiv 2 + (d0 mod 4) * 100 + (d0 ceildiv 2) * 10)>(%minus_seven)
  %1 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%minus_seven)[%zero]
  %2 = affine.apply affine_map<()[s0, s1] -> ((s0 * s1 + s1 * 3) floordiv s1)>()[%x, %s]
  %3 = affine.apply affine_map<()[s0, s1] -> ((s0 - s0 mod s1) mod s1)>()[%x, %s]
  return %0, %1, %2, %3 : index, index, index, index
}

func.func @divisions_that_loops_decide() {
  affine.for %tile = 0 to 64 step 16 {
    affine.for %i = 0 to 16 {
      %0 = affine.apply affine_map<(d0, d1) -> ((d0 + d1) floordiv 16)>(%tile, %i)
      %1 = affine.apply affine_map<(d0, d1) -> ((d0 + d1) mod 16)>(%tile, %i)
      %2 = affine.apply affine_map<(d0) -> (d0 mod 8)>(%tile)
      %3 = affine.apply affine_map<(d0) -> (d0 floordiv 15)>(%i)
      "user.use"(%0, %1, %2, %3) : (index, index, index, index) -> ()
    }
    affine.for %i = max affine_map<(d0) -> (d0, 0)>(%tile) to min affine_map<(d0) -> (d0 + 16, 64)>(%tile) {
      "user.use"(%i) : (index) -> ()
    }
  }
  return
}

func.func @extrema(%x: index, %y: index) -> (index, index, index) {
  %four = arith.constant 4 : index
  %0 = affine.min affine_map<(d0) -> (d0 + 1, 8, d0 + 1)>(%x)
  %1 = affine.min affine_map<(d0, d1) -> (d1, d0)>(%0, %y)
  %2 = affine.max affine_map<(d0) -> (d0 * 2)>(%x)
  %3 = affine.max affine_map<(d0) -> (d0 * 2, 7)>(%four)
  return %1, %2, %3 : index, index, index
}

func.func @loops_and_conditions(%x: index, %y: index) -> (index, index, index) {
  %one = arith.constant 1 : index
  %none = affine.for %i = 5 to 2 iter_args(%a = %x) -> index {
    %0 = "user.next"(%a) : (index) -> index
    affine.yield %0 : index
  }
  %swapped:2 = affine.for %i = 0 to %one iter_args(%a = %x, %b = %y) -> (index, index) {
    affine.yield %b, %a : index, index
  }
  affine.if affine_set<(d0) : (d0 - 1 == 0)>(%one) {
    "user.taken"() : () -> ()
  }
  affine.if affine_set<(d0) : (d0 >= 0)>(%x) {
    "user.maybe"() : () -> ()
  } else {
  }
  affine.parallel (%i) = (%one) to (%x + %one) {
    "user.use"(%i) : (index) -> ()
  }
  return %none, %swapped#0, %swapped#1 : index, index, index
}

func.func @splits_and_joins(%x: index, %y: index, %z: index) {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %minus_five = arith.constant -5 : index
  %0:2 = affine.delinearize_index %minus_five into (%four) : index, index
  %1:3 = affine.delinearize_index %x into (1, 8) : index, index, index
  %2 = affine.linearize_index disjoint [%x, %y, %z] by (3, 32) : index
  %3:3 = affine.delinearize_index %2 into (8, 4) : index, index, index
  %4:3 = affine.delinearize_index %y into (2, 3, 4) : index, index, index
  %5 = affine.linearize_index [%zero, %4#1, %4#2, %z] by (3, 4, 5) : index
  %6:2 = affine.delinearize_index %z into (8) : index, index
  %7 = affine.apply affine_map<()[s0, s1] -> (s0 * 8 + s1 + 1)>()[%6#0, %6#1]
  "user.use"(%0#0, %0#1, %1#0, %1#1, %1#2) : (index, index, index, index, index) -> ()
  "user.use"(%3#0, %3#1, %3#2, %5, %7) : (index, index, index, index, index) -> ()
  return
}
