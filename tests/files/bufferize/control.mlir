// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map allow-return-allocs-from-loops"
// DIFFERS: MLIR overwrites tensors that are still read, and copies what scf.condition passes

func.func @other_branch_reads(%c: i1, %t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %0 = scf.if %c -> tensor<4xf32> {
    %1 = tensor.insert %x into %t[%i] : tensor<4xf32>
    scf.yield %1 : tensor<4xf32>
  } else {
    scf.yield %t : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}

func.func @result_keeps_the_old_value(%k: index, %t: tensor<4xf32>, %x: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = scf.index_switch %k -> tensor<4xf32>
  case 1 { scf.yield %t : tensor<4xf32> }
  default { scf.yield %t : tensor<4xf32> }
  %1 = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}

func.func @carried_in_place(%t: tensor<?xf32>, %x: f32, %a: index, %b: index) -> tensor<?xf32> {
  %0 = scf.for %i = %a to %b step %a iter_args(%u = %t) -> tensor<?xf32> {
    %1 = tensor.insert %x into %u[%i] : tensor<?xf32>
    scf.yield %1 : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}

func.func @each_trip_starts_afresh(%t: tensor<4xf32>, %x: f32, %j: index) -> f32 {
  %0 = affine.for %i = 0 to 4 iter_args(%y = %x) -> f32 {
    %1 = tensor.insert %y into %t[%i] : tensor<4xf32>
    %2 = tensor.extract %1[%j] : tensor<4xf32>
    affine.yield %2 : f32
  }
  return %0 : f32
}

func.func @swapped(%s: tensor<4xf32>, %t: tensor<4xf32>, %c: i1) -> tensor<4xf32> {
  %0:2 = scf.while (%a = %s, %b = %t) : (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
    scf.condition(%c) %a, %b : tensor<4xf32>, tensor<4xf32>
  } do {
  ^bb0(%a: tensor<4xf32>, %b: tensor<4xf32>):
    %1 = linalg.exp ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %1, %a : tensor<4xf32>, tensor<4xf32>
  }
  return %0#0 : tensor<4xf32>
}

func.func @threads(%t: tensor<4x8xf32>, %x: f32) -> tensor<4x8xf32> {
  %0 = scf.forall (%i) in (4) shared_outs(%s = %t) -> tensor<4x8xf32> {
    %1 = tensor.extract_slice %s[%i, 0] [1, 8] [1, 1] : tensor<4x8xf32> to tensor<8xf32>
    %2 = linalg.fill ins(%x : f32) outs(%1 : tensor<8xf32>) -> tensor<8xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %2 into %s[%i, 0] [1, 8] [1, 1] : tensor<8xf32> into tensor<4x8xf32>
    }
  }
  return %0 : tensor<4x8xf32>
}

func.func @threads_read_what_others_write(%t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = scf.forall (%i) in (4) shared_outs(%s = %t) -> tensor<4xf32> {
    %j = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %1 = tensor.extract_slice %s[%j] [1] [1] : tensor<4xf32> to tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %1 into %s[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %0 : tensor<4xf32>
}

func.func @blocks(%t: tensor<4xf32>, %x: f32, %i: index, %c: i1) -> (tensor<4xf32>, tensor<4xf32>) {
  cf.br ^loop(%t : tensor<4xf32>)
^loop(%u: tensor<4xf32>):
  %0 = tensor.insert %x into %u[%i] : tensor<4xf32>
  cf.cond_br %c, ^loop(%0 : tensor<4xf32>), ^end
^end:
  return %0, %t : tensor<4xf32>, tensor<4xf32>
}
