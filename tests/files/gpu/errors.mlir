// RUN: --split-input-file --verify-diagnostics

func.func @f(%s: index) {
  // expected-error@+1 {{to have the 'gpu.container_module' attribute}}
  gpu.launch_func @m::@k blocks in (%s, %s, %s) threads in (%s, %s, %s)
  return
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: index) kernel { gpu.return } }
  func.func @f(%s: index, %i: i32) {
    // expected-error@+1 {{kernel container 'n' is undefined}}
    gpu.launch_func @n::@k blocks in (%s, %s, %s) threads in (%s, %s, %s)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  module @m {}
  func.func @f(%s: index, %i: i32) {
    // expected-error@+1 {{kernel module 'm' is undefined}}
    gpu.launch_func @m::@k blocks in (%s, %s, %s) threads in (%s, %s, %s)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: index) kernel { gpu.return } }
  func.func @f(%s: index, %i: i32) {
    // expected-error@+1 {{kernel function '@m::@j' is undefined}}
    gpu.launch_func @m::@j blocks in (%s, %s, %s) threads in (%s, %s, %s)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  // expected-note@+1 {{see the kernel definition here}}
  gpu.module @m { gpu.func @k(%x: index) kernel { gpu.return } }
  func.func @f(%s: index, %i: i32) {
    // expected-error@+1 {{referenced kernel '@m' is not a function}}
    gpu.launch_func @m blocks in (%s, %s, %s) threads in (%s, %s, %s)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: index) { gpu.return } }
  func.func @f(%s: index, %i: i32) {
    // expected-error@+1 {{missing the 'gpu.kernel' attribute}}
    gpu.launch_func @m::@k blocks in (%s, %s, %s) threads in (%s, %s, %s)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: index) kernel { gpu.return } }
  func.func @f(%s: index, %i: i32) {
    // expected-error@+1 {{got 0 kernel operands but expected 1}}
    gpu.launch_func @m::@k blocks in (%s, %s, %s) threads in (%s, %s, %s)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: index) kernel { gpu.return } }
  func.func @f(%s: index, %i: i32) {
    // expected-error@+1 {{type of function argument 0 does not match}}
    gpu.launch_func @m::@k blocks in (%s, %s, %s) threads in (%s, %s, %s) args(%i : i32)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: index) kernel { gpu.return } }
  func.func @f(%s: index, %i: i32) {
    // expected-error@+1 {{invalid kind of attribute specified}}
    gpu.launch_func "k" blocks in (%s, %s, %s) threads in (%s, %s, %s)
    return
  }
}

// -----

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: index) kernel { gpu.return } }
  func.func @f(%s: index, %i: i32) {
    // expected-error@+1 {{types of the cluster dimensions must be the same}}
    "gpu.launch_func"(%s, %s, %s, %s, %s, %s, %s, %s, %i, %s) <{kernel = @m::@k, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 0>}> : (index, index, index, index, index, index, index, index, i32, index) -> ()
    return
  }
}

// -----

// expected-error@+1 {{attached to 'builtin.module'}}
func.func private @f() attributes {gpu.container_module}

// -----

// expected-error@+1 {{gpu.known_grid_size must be a dense i32 array}}
func.func private @f() attributes {gpu.known_grid_size = 1}

// -----

// expected-error@+1 {{must contain exactly 3 elements}}
func.func private @f() attributes {gpu.known_block_size = array<i32: 1>}

// -----

// expected-error@+1 {{array of GPU target attributes with at least 1 elements}}
gpu.module @m ["spirv"] {}

// -----

// expected-error@+1 {{OffloadingTranslationAttrTrait}}
gpu.module @m <1> {}

// -----

// expected-error@+1 {{the object index must be positive}}
gpu.module @m <#gpu.select_object<-1>> {}

// -----

// expected-error@+1 {{must be a GPU Target attribute}}
gpu.module @m <#gpu.select_object<"a">> {}

// -----

gpu.module @m {
  // expected-error@+1 {{requires named arguments}}
  gpu.func @k(i32) { gpu.return }
}

// -----

gpu.module @m {
  // expected-error@+1 {{expected void return type for kernel function}}
  gpu.func @k() -> i32 kernel { gpu.return }
}

// -----

gpu.module @m {
  // expected-error@+1 {{expected body with at least one block}}
  gpu.func @k() {}
}

// -----

gpu.module @m {
  // expected-error@+1 {{requires string attribute 'sym_name'}}
  "gpu.func"() <{function_type = () -> ()}> ({ gpu.return }) : () -> ()
}

// -----

gpu.module @m {
  // expected-error@+1 {{expected at least 1 arguments to body region}}
  "gpu.func"() <{function_type = () -> ()}> ({ gpu.return }) {sym_name = "k", workgroup_attributions = 1} : () -> ()
}

// -----

gpu.module @m {
  // expected-error@+1 {{argument #0 to be of type 'f32', got 'i32'}}
  "gpu.func"() <{function_type = (f32) -> ()}> ({ ^bb0(%a: i32): gpu.return }) {sym_name = "k"} : () -> ()
}

// -----

gpu.module @m {
  // expected-error@+1 {{expected memref type in attribution}}
  gpu.func @k() private(%a: memref<*xf32>) { gpu.return }
}

// -----

gpu.module @m {
  // expected-error@+1 {{expected memory space workgroup in attribution}}
  gpu.func @k() workgroup(%a: memref<f32, #gpu.address_space<global>>) { gpu.return }
}

// -----

gpu.module @m {
  // expected-error@+1 {{unexpected type `'i8'' for operand #0}}
  gpu.func @k(%a: i8) -> i32 { gpu.return %a : i8 }
}

// -----

gpu.module @m {
  // expected-error@+1 {{expected 1 result operands}}
  gpu.func @k() -> i32 { gpu.return } // expected-note {{return type declared here}}
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{invalid op kind}}
  gpu.all_reduce mean %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{`or` reduction operation is not compatible with type 'f32'}}
  gpu.all_reduce or %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{either an op attribute or a non-empty body}}
  gpu.all_reduce %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{expected two region arguments}}
  gpu.all_reduce %x { gpu.yield } : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{incorrect region argument type}}
  gpu.all_reduce %x { ^bb0(%a: f32, %b: f64): gpu.yield } : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{expected one gpu.yield operand}}
  gpu.all_reduce %x { ^bb0(%a: f32, %b: f32): gpu.yield } : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{incorrect gpu.yield type}}
  gpu.all_reduce %x {
  ^bb0(%a: f32, %b: f32):
    %c = arith.constant true
    gpu.yield %c : i1
  } : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{expected gpu.yield op in region}}
  gpu.all_reduce %x { ^bb0(%a: f32, %b: f32): ub.unreachable } : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{cluster size 6 is not a power of two}}
  gpu.subgroup_reduce add %x cluster(size = 6) : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{cluster stride 3 is not a power of two}}
  gpu.subgroup_reduce add %x cluster(size = 2, stride = 3) : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{only be specified if cluster size is specified}}
  gpu.subgroup_reduce add %x {cluster_stride = 4 : i32} : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{offset must be in the range [0, 4)}}
  gpu.rotate %x, 5, 4 : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error@+1 {{whose value is a power of two > 0}}
  gpu.rotate %x, 1, 3 : f32
  return
}

// -----

func.func @f(%x: f32, %i: i32) {
  // expected-error@+1 {{all of {value, shuffleResult} have same type}}
  "gpu.shuffle"(%x, %i, %i) <{mode = #gpu<shuffle_mode idx>}> : (f32, i32, i32) -> (i32, i1)
  return
}
