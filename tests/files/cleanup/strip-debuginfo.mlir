// RUN: --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope

func.func @f(%c: i1 loc("argument")) {
  scf.if %c {
    vector.print str "x" loc(callsite("inner" at "outer"))
  }
  cf.br ^next(%c : i1)
^next(%d: i1):
  return
}
