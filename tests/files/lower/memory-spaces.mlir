// RUN: --split-input-file --map-memref-spirv-storage-class --verify-diagnostics

func.func private @vulkan(
  memref<f32>, memref<f32, 1>, memref<f32, 3>, memref<f32, 4>, memref<f32, 5>, memref<f32, 6>,
  memref<f32, 7>, memref<f32, 8>, memref<f32, 9>, memref<f32, 10>, memref<f32, 11>, memref<*xf32, 12>)

func.func @everywhere(%m: memref<2xmemref<i8, 3>>) -> tuple<memref<i8>> attributes {user.types = [{a = memref<i8, 5>}]} {
  %0 = memref.alloca() : memref<4xi8, 6>
  cf.br ^next(%0 : memref<4xi8, 6>)
^next(%1: memref<4xi8, 6>):
  %2 = ub.poison : tuple<memref<i8>>
  return %2 : tuple<memref<i8>>
}

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, #spirv.resource_limits<>>} {
  func.func private @opencl(memref<f32>, memref<f32, 1>, memref<f32, 3>, memref<f32, 4>, memref<f32, 7>)
}

// -----

// expected-error@+1 {{failed to legalize memory space}}
func.func private @unknown(memref<f32, 2>)
