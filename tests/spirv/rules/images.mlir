// NeedSampler => NoSampler: OpTypeSampledImage cannot hold a NoSampler image
// Dim2D => Dim1D: Dim Dim1D needs capability Sampled1D
// Unknown => Rg32f: ImageFormat Rg32f needs capability StorageImageExtendedFormats
// vector<2xf32> => f32: needs a coordinate of 2 components
// vector<2xf32> => vector<2xf16>: needs a coordinate of 32-bit numbers
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Float16, Linkage], []> {
  spirv.func @f(%image: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>,
                %at: vector<2xf32>) "None" {
    %0 = spirv.ImageSampleImplicitLod %image, %at
      : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32> -> vector<4xf32>
    spirv.Return
  }
}

// -----

// ImageBuffer, => SampledBuffer,: OpImageWrite of a Buffer image needs capability ImageBuffer
// SingleSampled => MultiSampled: StorageImageMultisample
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, ImageBuffer, Linkage], []> {
  spirv.func @f(%image: !spirv.image<f32, Buffer, NoDepth, NonArrayed, SingleSampled, NoSampler, R32f>, %at: i32, %x: f32) "None" {
    spirv.ImageWrite %image, %at, %x : !spirv.image<f32, Buffer, NoDepth, NonArrayed, SingleSampled, NoSampler, R32f>, i32, f32
    spirv.Return
  }
}
