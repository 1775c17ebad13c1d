// RUN: --pass-pipeline='builtin.module(builtin.module(symbol-dce))'

module @open {
  func.func nested @may_be_named_outside()
  func.func private @unused()
}
module @closed attributes {sym_visibility = "private"} {
  func.func nested @unused()
}
