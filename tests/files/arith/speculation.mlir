// RUN: --loop-invariant-code-motion
// DIFFERS: MLIR 22 hoists remainders that can trap, and no division of the index dialect.

// The ops marked `safe` leave the loop, and the others stay.
func.func @divisions(%x: i32, %v: vector<2xi32>, %n: index) {
  %zero = arith.constant 0 : i32
  %minus_one = arith.constant -1 : i32
  %nonzero = arith.constant dense<[2, 3]> : vector<2xi32>
  %partly_zero = arith.constant dense<[2, 0]> : vector<2xi32>
  %two = index.constant 2
  %zero_if_narrow = index.constant 4294967296
  scf.for %i = %two to %n step %two {
    %0 = arith.divui %x, %minus_one {safe} : i32
    %1 = arith.divsi %x, %minus_one : i32
    %2 = arith.remui %x, %zero : i32
    %3 = arith.floordivsi %x, %x : i32
    %4 = arith.remsi %v, %nonzero {safe} : vector<2xi32>
    %5 = arith.ceildivui %v, %partly_zero : vector<2xi32>
    %6 = index.divs %n, %two {safe}
    %7 = index.remu %n, %zero_if_narrow
  }
  return
}
