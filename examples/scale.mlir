// Sums `x * 8 + i` over a range, the long way round.
func.func @scale(%x: i32, %n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %four = arith.addi %two, %two : i32
  %eight = arith.muli %four, %two : i32
  %sum = scf.for %i = %zero to %n step %one iter_args(%acc = %zero) -> (i32) : i32 {
    %a = arith.muli %x, %eight : i32
    %b = arith.muli %eight, %x : i32
    %unused = arith.subi %a, %i : i32
    %larger = arith.maxsi %a, %b : i32
    %term = arith.addi %larger, %i : i32
    %same = arith.addi %term, %zero : i32
    %next = arith.addi %acc, %same : i32
    scf.yield %next : i32
  }
  return %sum : i32
}
