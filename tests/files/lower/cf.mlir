// RUN: --convert-cf-to-spirv
// DIFFERS: MLIR leaves `cf.switch`.

func.func @branches(%i: index, %c: i1, %byte: i8) {
  cf.cond_br %c, ^count(%i : index), ^choose
^count(%n: index):
  cf.br ^choose
^choose:
  cf.switch %byte : i8, [default: ^end, -1: ^count(%i : index)]
^end:
  return
}
