// ROUNDTRIP

func.func @ops() {
  %0 = ub.poison : i32
  %1 = ub.poison {tag} : vector<2xf32>
  return
}
func.func @never() {
  ub.unreachable
}
