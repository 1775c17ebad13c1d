func.func @brighten(%x: !calc.num, %n: !calc.num) -> !calc.num {
  %byte = calc.clamp %x to <0, 255> : !calc.num
  %twice = calc.add %byte, %byte : !calc.num
  %safe = calc.clamp %twice to <0, 1000> : !calc.num
  %power = calc.pow %safe, %n : !calc.num
  return %power : !calc.num
}
