// A choice stays within one buffer, wherever its pointers have been.
// %c, %a0, %a1 => %c, %a0, %b0: OpSelect of pointers into different buffers needs capability VariablePointers
// ^join(%a1 => ^join(%b0: OpPhi of pointers into different buffers
// @either(%c, %a1 => @either(%c, %b0: OpSelect of pointers into different buffers
// %c, %returned, %a0 => %c, %returned, %b0: OpSelect of pointers into different buffers
// %slot, %a1 => %slot, %b0: OpSelect of pointers into different buffers
// OpCopyObject(%a1) => OpCopyObject(%b0): OpSelect of pointers into different buffers
!data = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0])>, StorageBuffer>
!item = !spirv.ptr<f32, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, VariablePointersStorageBuffer, Linkage], []> {
  spirv.GlobalVariable @a bind(0, 0) : !data
  spirv.GlobalVariable @b bind(0, 1) : !data
  spirv.mlir.global @null = OpConstantNull() : !item
  spirv.func @either(%flag: i1, %p: !item, %q: !item) -> !item "None" {
    %0 = spirv.Select %flag, %p, %q : i1, !item
    spirv.ReturnValue %0 : !item
  }
  spirv.func @f(%c: i1) "None" {
    %slots = spirv.Variable : !spirv.ptr<!spirv.array<2 x !item>, Function>
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %a = spirv.mlir.addressof @a : !data
    %b = spirv.mlir.addressof @b : !data
    %a0 = spirv.AccessChain %a[%zero, %zero] : !data, i32, i32 -> !item
    %a1 = spirv.AccessChain %a[%zero, %one] : !data, i32, i32 -> !item
    %b0 = spirv.AccessChain %b[%zero, %zero] : !data, i32, i32 -> !item
    %0 = spirv.Select %c, %a0, %a1 : i1, !item
    %null = spirv.mlir.referenceof @null : !item
    %1 = spirv.Select %c, %b0, %null : i1, !item
    %returned = spirv.FunctionCall @either(%c, %a1, %a0) : (i1, !item, !item) -> !item
    %2 = spirv.Select %c, %returned, %a0 : i1, !item
    %slot = spirv.AccessChain %slots[%one] : !spirv.ptr<!spirv.array<2 x !item>, Function>, i32 -> !spirv.ptr<!item, Function>
    spirv.Store "Function" %slot, %a1 : !item
    %loaded = spirv.Load "Function" %slot : !item
    %3 = spirv.Select %c, %loaded, %a0 : i1, !item
    %copy = spirv.OpCopyObject(%a1) : (!item) -> !item
    %4 = spirv.Select %c, %copy, %a0 : i1, !item
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^else
    ^then:
      spirv.Branch ^join(%a0 : !item)
    ^else:
      spirv.Branch ^join(%a1 : !item)
    ^join(%chosen: !item):
      spirv.mlir.merge
    }
    spirv.Return
  }
}

// -----

// What a variable pointer can point to. With this capability, that is any buffer.
// VariablePointers, => VariablePointersStorageBuffer,: OpSelect of pointers into different buffers
// %a, %a : i1, !plain => %all, %all : i1, !blocks: cannot point to an array of blocks
// %a, %a : i1, !plain => %m, %m : i1, !mixed: cannot point to a matrix or to what holds one
// %c, %first, %beside => %c, %first, %within: cannot point into a matrix
// %slot, %beside => %slot, %within: OpLoad gives a pointer that is chosen at run time, which cannot point into a matrix
// @length(%a) => @length(%chosen): OpArrayLength cannot take a pointer that is chosen at run time
!block = !spirv.struct<(!spirv.rtarray<f32, stride=4> [0]), Block>
!plain = !spirv.ptr<!block, StorageBuffer>
!blocks = !spirv.ptr<!spirv.array<2 x !block>, StorageBuffer>
!mixed = !spirv.ptr<!spirv.struct<(f32 [0], !spirv.matrix<2 x vector<2xf32>> [16, ColMajor, MatrixStride = 16 : i32])>, StorageBuffer>
!item = !spirv.ptr<f32, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, VariablePointers, Linkage], []> {
  spirv.GlobalVariable @a bind(0, 0) : !plain
  spirv.GlobalVariable @m bind(0, 1) : !mixed
  spirv.GlobalVariable @all bind(0, 2) : !blocks
  spirv.func @length(%buffer: !plain) "None" {
    %0 = spirv.OpArrayLength(%buffer, 0) : (!plain) -> i32
    spirv.Return
  }
  spirv.func @f(%c: i1) "None" {
    %slot = spirv.Variable : !spirv.ptr<!item, Function>
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %a = spirv.mlir.addressof @a : !plain
    %m = spirv.mlir.addressof @m : !mixed
    %all = spirv.mlir.addressof @all : !blocks
    %chosen = spirv.Select %c, %a, %a : i1, !plain
    spirv.FunctionCall @length(%a) : (!plain) -> ()
    %first = spirv.AccessChain %a[%zero, %zero] : !plain, i32, i32 -> !item
    %beside = spirv.AccessChain %m[%zero] : !mixed, i32 -> !item
    %within = spirv.AccessChain %m[%one, %one, %zero] : !mixed, i32, i32, i32 -> !item
    %0 = spirv.Select %c, %first, %beside : i1, !item
    spirv.Store "Function" %slot, %beside : !item
    %1 = spirv.Load "Function" %slot : !item
    spirv.Return
  }
}

// -----

// "Private" %given : => "Private" %undefined :: OpLoad through an undefined pointer
// "Private" %given, => "Private" %undefined,: OpStore through an undefined pointer
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @f(%given: !spirv.ptr<f32, Private>) "None" {
    %undefined = spirv.Undef : !spirv.ptr<f32, Private>
    %0 = spirv.Load "Private" %given : f32
    spirv.Store "Private" %given, %0 : f32
    spirv.Return
  }
}

// -----

// (%p, %p) : (!item, !item) -> i1 => (%p, %whole) : (!item, !data) -> i1: OpPtrEqual needs two pointers of one type
// -> i1 => -> i32: needs a scalar of booleans as its result
// -> i32 => -> f32: needs a scalar of integers as its result
// f32, StorageBuffer => f32, PhysicalStorageBuffer: cannot take PhysicalStorageBuffer pointers
// {array_stride = 16 : i32} =>: OpPtrAccessChain needs a base whose pointer type has an ArrayStride
!item = !spirv.ptr<f32, StorageBuffer>
!data = !spirv.type<Pointer(StorageBuffer, !spirv.struct<(f32 [0]), Block>) {array_stride = 16 : i32}>
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [Shader, VariablePointers, PhysicalStorageBufferAddresses, Linkage], []> {
  spirv.func @f(%whole: !data) "None" {
    %zero = spirv.Constant 0 : i32
    %p = spirv.Undef : !item
    %0 = spirv.OpPtrEqual(%p, %p) : (!item, !item) -> i1
    %1 = spirv.OpPtrDiff(%p, %p) : (!item, !item) -> i32
    %2 = spirv.OpPtrAccessChain(%whole, %zero) : (!data, i32) -> !data
    spirv.Return
  }
}
