// RUN: --pass-pipeline='builtin.module(func.func(symbol-dce))' --verify-diagnostics

// expected-error@+1 {{but does not define a symbol table}}
func.func @f() {
  return
}
