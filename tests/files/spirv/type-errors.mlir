// RUN: --split-input-file --verify-diagnostics

// expected-error@below {{expected single integer for array element count}}
func.func private @f(!spirv.array<f32>)

// -----

// expected-error@below {{expected array length greater than 0}}
func.func private @f(!spirv.array<0 x f32>)

// -----

// expected-error@below {{expected single integer for array element count}}
func.func private @f(!spirv.array<2x2xf32>)

// -----

// expected-error@below {{only 1/8/16/32/64-bit integer type allowed but found 'i7'}}
func.func private @f(!spirv.array<2 x i7>)

// -----

// expected-error@below {{cannot use 'index' to compose SPIR-V types}}
func.func private @f(!spirv.array<2 x index>)

// -----

// expected-error@below {{vector length has to be less than or equal to 4 but found 5}}
func.func private @f(!spirv.array<2 x vector<5xf32>>)

// -----

// expected-error@below {{only 1-D vector allowed but found 'vector<2x2xf32>'}}
func.func private @f(!spirv.array<2 x vector<2x2xf32>>)

// -----

// expected-error@below {{ArrayStride must be greater than zero}}
func.func private @f(!spirv.array<2 x f32, stride=0>)

// -----

// expected-error@below {{expected 'stride'}}
func.func private @f(!spirv.rtarray<f32, step=4>)

// -----

// expected-error@below {{unknown storage class: Heap}}
func.func private @f(!spirv.ptr<f32, Heap>)

// -----

// expected-error@below {{expected ','}}
func.func private @f(!spirv.ptr<f32>)

// -----

// expected-error@below {{unknown attribute: 'Dim4D'}}
func.func private @f(!spirv.image<f32, Dim4D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>)

// -----

// expected-error@below {{sampled image must be composed using image type, got 'i32'}}
func.func private @f(!spirv.sampled_image<i32>)

// -----

// expected-error@below {{sampled image Dim must not be SubpassData or Buffer, got Buffer}}
func.func private @f(!spirv.sampled_image<!spirv.image<f32, Buffer, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>)

// -----

// expected-error@below {{sampled image Dim must not be SubpassData or Buffer, got SubpassData}}
func.func private @f(!spirv.sampled_image<!spirv.image<f32, SubpassData, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>)

// -----

// expected-error@below {{expected single unsigned integer for number of columns}}
func.func private @f(!spirv.matrix<vector<2xf32>>)

// -----

// expected-error@below {{matrix is expected to have 2, 3, or 4 columns}}
func.func private @f(!spirv.matrix<7 x vector<2xf32>>)

// -----

// expected-error@below {{matrix must be composed using vector type, got 'f32'}}
func.func private @f(!spirv.matrix<2 x f32>)

// -----

// expected-error@below {{matrix columns size has to be less than or equal to 4 and greater than or equal 2, but found 8}}
func.func private @f(!spirv.matrix<2 x vector<8xf32>>)

// -----

// expected-error@below {{only 1-D vector allowed but found 'vector<2x2xf32>'}}
func.func private @f(!spirv.matrix<2 x vector<2x2xf32>>)

// -----

// expected-error@below {{matrix columns' elements must be of Float type, got 'i8'}}
func.func private @f(!spirv.matrix<2 x vector<2xi8>>)

// -----

// expected-error@below {{expected row and column count}}
func.func private @f(!spirv.coopmatrix<4xf32, Subgroup, MatrixA>)

// -----

// expected-error@below {{invalid scope <id> attribute specification: World}}
func.func private @f(!spirv.coopmatrix<4x4xf32, World, MatrixA>)

// -----

// expected-error@below {{invalid use <id> attribute specification: MatrixC}}
func.func private @f(!spirv.coopmatrix<4x4xf32, Subgroup, MatrixC>)

// -----

// expected-error@below {{arm.tensors do not support rank zero}}
func.func private @f(!spirv.arm.tensor<f32>)

// -----

// expected-error@below {{arm.tensors do not support zero dimensions}}
func.func private @f(!spirv.arm.tensor<2x0xf32>)

// -----

// expected-error@below {{arm.tensor shape dimensions must be either fully dynamic or completed shaped}}
func.func private @f(!spirv.arm.tensor<?x2xf32>)

// -----

// expected-error@below {{offset specification must be given for all members}}
func.func private @f(!spirv.struct<(f32 [0], f32)>)

// -----

// expected-error@below {{offset specification must be given for all members}}
func.func private @f(!spirv.struct<(f32, f32 [4])>)

// -----

// expected-error@below {{unknown attribute: 'Shiny'}}
func.func private @f(!spirv.struct<(f32 [Shiny])>)

// -----

// expected-error@below {{recursive struct reference not nested in struct definition}}
func.func private @f(!spirv.struct<node>)

// -----

// expected-error@below {{identifier already used for an enclosing struct}}
func.func private @f(!spirv.struct<node, (!spirv.struct<node, ()>)>)
