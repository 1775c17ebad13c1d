// RUN: --convert-func-to-spirv="emulate-lt-32-bit-scalar-types=false emulate-unsupported-float-types=false"

func.func private @narrow(i16)
func.func private @small_float(f8E5M2)
func.func private @word(index)
