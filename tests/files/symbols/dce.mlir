// RUN: --symbol-dce --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func private @unused()
func.func nested @unused_nested()
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}
func.func private @leaf()
func.func private @called() {
  call @leaf() : () -> ()
  return
}
func.func private @in_attribute()
func.func @main() attributes {user.table = [{entry = @in_attribute}, @missing]} {
  call @called() : () -> ()
  return
}

// -----

module @library attributes {sym_visibility = "private"} {
  func.func nested @named_from_outside()
  func.func nested @unused()
  func.func private @same_name()
}
module @unused attributes {sym_visibility = "private"} {
  func.func @public() {
    return
  }
}
func.func private @same_name()
"user.refer"() {to = [@library::@named_from_outside, @same_name]} : () -> ()

// -----

// expected-error@+1 {{contains potentially unknown symbol table}}
func.func @f() {
  "user.scope"() ({}) : () -> ()
  return
}
