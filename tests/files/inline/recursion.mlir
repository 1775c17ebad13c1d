// RUN: --inline='default-pipeline= max-iterations=1' --split-input-file

func.func @itself() {
  call @itself() : () -> ()
  return
}
func.func @caller() {
  call @itself() : () -> ()
  return
}

// -----

func.func @even() {
  vector.print str "even"
  call @odd() : () -> ()
  return
}
func.func @odd() {
  vector.print str "odd"
  call @even() : () -> ()
  return
}
func.func @unrolls_the_cycle_once() {
  call @even() : () -> ()
  return
}
