// RUN: --inline=default-pipeline=
// DIFFERS: MLIR works from the leaves, so another call stays.

// The upper links wait for their callers. One of them turns out not to fit where it lands.
func.func private @link0(%c: i1) {
  vector.print str "0"
  call @link1(%c) : (i1) -> ()
  return
}
func.func private @link1(%c: i1) {
  vector.print str "1"
  call @link2(%c) : (i1) -> ()
  return
}
func.func private @link2(%c: i1) {
  vector.print str "2"
  cf.br ^next
^next:
  call @link3(%c) : (i1) -> ()
  return
}
func.func private @link3(%c: i1) {
  vector.print str "3"
  call @link4(%c) : (i1) -> ()
  return
}
func.func private @link4(%c: i1) {
  vector.print str "4"
  call @link5(%c) : (i1) -> ()
  return
}
func.func private @link5(%c: i1) {
  vector.print str "5"
  call @link6(%c) : (i1) -> ()
  return
}
func.func private @link6(%c: i1) {
  vector.print str "6"
  call @link7(%c) : (i1) -> ()
  return
}
func.func private @link7(%c: i1) {
  vector.print str "7"
  call @link8(%c) : (i1) -> ()
  return
}
func.func private @link8(%c: i1) {
  vector.print str "8"
  return
}
func.func @main(%c: i1) {
  scf.if %c {
    func.call @link0(%c) : (i1) -> ()
  }
  return
}
