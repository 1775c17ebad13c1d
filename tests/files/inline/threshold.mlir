// RUN: --inline='default-pipeline= inlining-threshold=70'

func.func private @small() {
  vector.print str "small"
  return
}
func.func private @large() {
  vector.print str "1"
  vector.print str "2"
  vector.print str "3"
  return
}
func.func @caller() {
  call @large() : () -> ()
  call @small() : () -> ()
  return
}
