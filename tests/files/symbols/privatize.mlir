// RUN: --symbol-privatize=exclude=main,api

func.func @main() {
  return
}
func.func nested @api()
func.func nested @detail()
module @inner {
  func.func @untouched() {
    return
  }
}
module {
}
