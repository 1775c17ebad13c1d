// ROUNDTRIP
// DIFFERS: MLIR refuses these, though they are valid.

func.func @image_operands(%arg0: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %arg1: vector<2xi32>, %arg2: i32, %arg3: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, MultiSampled, NeedSampler, Unknown>, %arg4: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %arg5: vector<2xf32>, %arg6: f32) {
  %0 = spirv.ImageFetch %arg0, %arg1 ["Lod"], %arg2 : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, vector<2xi32>, i32 -> vector<4xf32>
  %1 = spirv.ImageFetch %arg3, %arg1 ["Sample"], %arg2 : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, MultiSampled, NeedSampler, Unknown>, vector<2xi32>, i32 -> vector<4xf32>
  %2 = spirv.ImageSampleImplicitLod %arg4, %arg5 ["Bias|Offset|MinLod"], %arg6, %arg1, %arg6 : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32, vector<2xi32>, f32 -> vector<4xf32>
  return
}

func.func @block_write(%arg0: !spirv.ptr<i32, Workgroup>, %arg1: vector<2xi32>) {
  spirv.INTEL.SubgroupBlockWrite %arg0, %arg1 {tag} : vector<2xi32>
  return
}
