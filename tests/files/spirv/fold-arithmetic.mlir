// RUN: --canonicalize

func.func @identities(%x: i8, %v: vector<2xi8>) -> (i8, vector<2xi8>, i8, vector<2xi8>, i8, vector<2xi8>, i8, vector<2xi8>, i8, i8) {
  %c1 = spirv.Constant 0 : i8
  %0 = spirv.IAdd %c1, %x : i8
  %c2 = spirv.Constant dense<1> : vector<2xi8>
  %1 = spirv.IMul %v, %c2 : vector<2xi8>
  %c3 = spirv.Constant 0 : i8
  %2 = spirv.IMul %x, %c3 : i8
  %3 = spirv.ISub %v, %v : vector<2xi8>
  %c4 = spirv.Constant 1 : i8
  %4 = spirv.SDiv %x, %c4 : i8
  %c5 = spirv.Constant dense<1> : vector<2xi8>
  %5 = spirv.UDiv %v, %c5 : vector<2xi8>
  %c6 = spirv.Constant 1 : i8
  %6 = spirv.SMod %x, %c6 : i8
  %c7 = spirv.Constant dense<1> : vector<2xi8>
  %7 = spirv.SRem %v, %c7 : vector<2xi8>
  %c8 = spirv.Constant 1 : i8
  %8 = spirv.UMod %x, %c8 : i8
  %negated = spirv.SNegate %x : i8
  %9 = spirv.SNegate %negated : i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : i8, vector<2xi8>, i8, vector<2xi8>, i8, vector<2xi8>, i8, vector<2xi8>, i8, i8
}

func.func @wrapping() -> (i8, i8, vector<2xi8>, i8, ui8, si8) {
  %c1 = spirv.Constant 127 : i8
  %c2 = spirv.Constant 2 : i8
  %0 = spirv.IAdd %c1, %c2 : i8
  %c3 = spirv.Constant -128 : i8
  %c4 = spirv.Constant 1 : i8
  %1 = spirv.ISub %c3, %c4 : i8
  %c5 = spirv.Constant dense<[16, -3]> : vector<2xi8>
  %c6 = spirv.Constant dense<17> : vector<2xi8>
  %2 = spirv.IMul %c5, %c6 : vector<2xi8>
  %c7 = spirv.Constant -128 : i8
  %3 = spirv.SNegate %c7 : i8
  %c8 = spirv.Constant 250 : ui8
  %c9 = spirv.Constant 10 : ui8
  %4 = spirv.IAdd %c8, %c9 : ui8
  %c10 = spirv.Constant 5 : si8
  %5 = spirv.SNegate %c10 : si8
  return %0, %1, %2, %3, %4, %5 : i8, i8, vector<2xi8>, i8, ui8, si8
}

func.func @rounding() -> (i8, i8, vector<2xi8>, vector<2xi8>, i8) {
  %c1 = spirv.Constant -7 : i8
  %c2 = spirv.Constant 2 : i8
  %0 = spirv.SDiv %c1, %c2 : i8
  %c3 = spirv.Constant -7 : i8
  %c4 = spirv.Constant 2 : i8
  %1 = spirv.UDiv %c3, %c4 : i8
  %c5 = spirv.Constant dense<[-7, 7]> : vector<2xi8>
  %c6 = spirv.Constant dense<[3, -3]> : vector<2xi8>
  %2 = spirv.SMod %c5, %c6 : vector<2xi8>
  %c7 = spirv.Constant dense<[-7, 7]> : vector<2xi8>
  %c8 = spirv.Constant dense<[3, -3]> : vector<2xi8>
  %3 = spirv.SRem %c7, %c8 : vector<2xi8>
  %c9 = spirv.Constant -7 : i8
  %c10 = spirv.Constant 10 : i8
  %4 = spirv.UMod %c9, %c10 : i8
  return %0, %1, %2, %3, %4 : i8, i8, vector<2xi8>, vector<2xi8>, i8
}

func.func @undefined_stays() -> (i8, vector<2xi8>, i8, i8, i8) {
  %c1 = spirv.Constant -128 : i8
  %c2 = spirv.Constant -1 : i8
  %0 = spirv.SDiv %c1, %c2 : i8
  %c3 = spirv.Constant dense<[4, 4]> : vector<2xi8>
  %c4 = spirv.Constant dense<[2, 0]> : vector<2xi8>
  %1 = spirv.UDiv %c3, %c4 : vector<2xi8>
  %c5 = spirv.Constant -128 : i8
  %c6 = spirv.Constant -1 : i8
  %2 = spirv.SMod %c5, %c6 : i8
  %c7 = spirv.Constant -128 : i8
  %c8 = spirv.Constant -1 : i8
  %3 = spirv.SRem %c7, %c8 : i8
  %c9 = spirv.Constant 3 : i8
  %c10 = spirv.Constant 0 : i8
  %4 = spirv.UMod %c9, %c10 : i8
  return %0, %1, %2, %3, %4 : i8, vector<2xi8>, i8, i8, i8
}

func.func @poison(%x: i8) -> (i8, i8) {
  %c1 = ub.poison : i8
  %0 = spirv.ISub %x, %c1 : i8
  %c2 = ub.poison : i8
  %1 = spirv.SNegate %c2 : i8
  return %0, %1 : i8, i8
}

func.func @nested_remainders(%x: i8, %v: vector<2xi8>) -> (i8, i8, i8, vector<2xi8>) {
  %c1 = spirv.Constant 12 : i8
  %by_12 = spirv.UMod %x, %c1 : i8
  %c2 = spirv.Constant 4 : i8
  %0 = spirv.UMod %by_12, %c2 : i8
  %c3 = spirv.Constant 5 : i8
  %1 = spirv.UMod %by_12, %c3 : i8
  %c4 = spirv.Constant 24 : i8
  %2 = spirv.UMod %by_12, %c4 : i8
  %c5 = spirv.Constant dense<6> : vector<2xi8>
  %by_6 = spirv.UMod %v, %c5 : vector<2xi8>
  %c6 = spirv.Constant dense<3> : vector<2xi8>
  %3 = spirv.UMod %by_6, %c6 : vector<2xi8>
  return %0, %1, %2, %3 : i8, i8, i8, vector<2xi8>
}

func.func @extended_identities(%x: i8, %v: vector<2xi8>) -> (!spirv.struct<(i8, i8)>, !spirv.struct<(vector<2xi8>, vector<2xi8>)>) {
  %c1 = spirv.Constant 0 : i8
  %0 = spirv.SMulExtended %x, %c1 : !spirv.struct<(i8, i8)>
  %c2 = spirv.Constant dense<0> : vector<2xi8>
  %1 = spirv.UMulExtended %v, %c2 : !spirv.struct<(vector<2xi8>, vector<2xi8>)>
  return %0, %1 : !spirv.struct<(i8, i8)>, !spirv.struct<(vector<2xi8>, vector<2xi8>)>
}

func.func @multiplied_by_one(%x: i8) -> (!spirv.struct<(i8, i8)>, !spirv.struct<(i8, i8)>) {
  %c1 = spirv.Constant 1 : i8
  %0 = spirv.UMulExtended %x, %c1 : !spirv.struct<(i8, i8)>
  %c2 = spirv.Constant 1 : i8
  %1 = spirv.SMulExtended %x, %c2 : !spirv.struct<(i8, i8)>
  return %0, %1 : !spirv.struct<(i8, i8)>, !spirv.struct<(i8, i8)>
}

func.func @extended_constants() -> (!spirv.struct<(vector<2xi8>, vector<2xi8>)>, !spirv.struct<(i8, i8)>, !spirv.struct<(i8, i8)>) {
  %c1 = spirv.Constant dense<[-1, 1]> : vector<2xi8>
  %c2 = spirv.Constant dense<2> : vector<2xi8>
  %0 = spirv.IAddCarry %c1, %c2 : !spirv.struct<(vector<2xi8>, vector<2xi8>)>
  %c3 = spirv.Constant -100 : i8
  %c4 = spirv.Constant 3 : i8
  %1 = spirv.SMulExtended %c3, %c4 : !spirv.struct<(i8, i8)>
  %c5 = spirv.Constant -100 : i8
  %c6 = spirv.Constant 3 : i8
  %2 = spirv.UMulExtended %c5, %c6 : !spirv.struct<(i8, i8)>
  return %0, %1, %2 : !spirv.struct<(vector<2xi8>, vector<2xi8>)>, !spirv.struct<(i8, i8)>, !spirv.struct<(i8, i8)>
}

func.func @bitcasts(%x: i16) -> (i16, vector<2xi8>) {
  %float = spirv.Bitcast %x : i16 to f16
  %0 = spirv.Bitcast %float : f16 to i16
  %1 = spirv.Bitcast %float : f16 to vector<2xi8>
  return %0, %1 : i16, vector<2xi8>
}
