// RUN: --canonicalize="enable-patterns=scf disable-patterns=scf.execute_region"
// DIFFERS: MLIR chooses patterns by the names of its classes

func.func @only_the_if_changes(%c: i1, %a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  cf.assert %true, "stays"
  %r = scf.execute_region -> i32 {
    %s = scf.if %c -> i32 {
      scf.yield %a : i32
    } else {
      scf.yield %b : i32
    }
    scf.yield %s : i32
  }
  return %r : i32
}
