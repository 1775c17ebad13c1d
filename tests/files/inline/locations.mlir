// RUN: --inline=default-pipeline= --mlir-print-debuginfo --mlir-print-local-scope

func.func private @inner(%c: i1) {
  cf.br ^next(%c : i1) loc("branch")
^next(%d: i1 loc("argument")):
  return loc("return")
}
func.func private @middle(%c: i1) {
  call @inner(%c) : (i1) -> () loc("in middle")
  return loc("end")
}
func.func @outer(%c: i1 loc("c")) {
  call @middle(%c) : (i1) -> () loc("in outer")
  call @inner(%c) : (i1) -> () loc(unknown)
  return loc("end")
} loc("outer")
