// RUN: --test-spirv-roundtrip --no-implicit-module --split-input-file

// DIFFERS: MLIR has none of the forms that are made from the grammar.
// Constants that MLIR cannot hold are symbols.
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.SpecConstant @count spec_id(3) = 4 : i32
  spirv.mlir.global @twice = OpSpecConstantOp(OpIMul, @count, 2 : i32) : i32
  spirv.mlir.global @size = OpSpecConstantComposite(@count, 1 : i32, 1 : i32) {built_in = "WorkgroupSize"} : vector<3xi32>
  spirv.mlir.global @origin = OpConstantNull() : !spirv.struct<(f32, i32)>
  spirv.mlir.global @half = OpConstant(1056964608) : f32
  spirv.GlobalVariable @scale initializer(@half) : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @tile : !spirv.ptr<!spirv.type<Array(f32, @twice)>, Workgroup>
  spirv.func @main() "None" {
    %tile = spirv.mlir.addressof @tile : !spirv.ptr<!spirv.type<Array(f32, @twice)>, Workgroup>
    %origin = spirv.mlir.referenceof @origin : !spirv.struct<(f32, i32)>
    %value = spirv.CompositeExtract %origin[0 : i32] : !spirv.struct<(f32, i32)>
    %twice = spirv.mlir.referenceof @twice : i32
    %last = spirv.OpAccessChain(%tile, %twice) : (!spirv.ptr<!spirv.type<Array(f32, @twice)>, Workgroup>, i32) -> !spirv.ptr<f32, Workgroup>
    spirv.Store "Workgroup" %last, %value : f32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.OpExecutionModeId(@main, LocalSizeId, @count, 1 : i32, 1 : i32)
}

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
// Names that a symbol or a struct cannot have, and two entry points for one function.
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader], [SPV_GOOGLE_hlsl_functionality1]> attributes {
  tessir.struct_names = {
    pair = {name = "Pair<f32>", members = ["first", "", "third"]},
    other = {name = "Pair<f32>"}
  }
} {
  spirv.GlobalVariable @a {tessir.name = "@same"} : !spirv.ptr<!spirv.struct<pair, (f32, f32, f32)>, Private>
  spirv.GlobalVariable @b {tessir.name = "@same"} : !spirv.ptr<!spirv.struct<other, (f32, f32, f32)>, Private>
  spirv.GlobalVariable @spirv_var_9 {location = 0 : i32, user_semantic = "TEXCOORD"} : !spirv.ptr<f32, Input>
  spirv.func @helper(%x: f32 {tessir.name = "x", spirv.decoration = #spirv.decoration<RelaxedPrecision>}) "None" {
    %local = spirv.Variable {tessir.name = "größe"} : !spirv.ptr<f32, Function>
    %a = spirv.mlir.addressof @a : !spirv.ptr<!spirv.struct<pair, (f32, f32, f32)>, Private>
    %whole = spirv.Load "Private" %a : !spirv.struct<pair, (f32, f32, f32)>
    %part = "spirv.CompositeExtract"(%whole) <{indices = [0 : i32]}> {relaxed_precision} : (!spirv.struct<pair, (f32, f32, f32)>) -> f32
    spirv.Return
  }
  spirv.func @main() "None" attributes {tessir.name = "src.main"} {
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @main, @spirv_var_9
  spirv.OpEntryPoint(Vertex, @main, "again")
}

// -----

// DIFFERS: MLIR has none of the forms that are made from the grammar.
// A struct that points to itself through a pointer with a stride. The buffer gets its `Block`.
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [Shader, Linkage, PhysicalStorageBufferAddresses], []> {
  spirv.GlobalVariable @list bind(0, 0) : !spirv.ptr<!spirv.struct<node, (!spirv.type<Pointer(PhysicalStorageBuffer, !spirv.struct<node>) {array_stride = 16 : i32}> [0], i32 [8])>, StorageBuffer>
}

// -----

// DIFFERS: MLIR declares the type twice, and makes every struct in a buffer a `Block`.
// `i16` and `ui16` are one type, and so is all that is made of them.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage, Int16], []> attributes {tessir.explicit_blocks} {
  spirv.GlobalVariable @a : !spirv.ptr<!spirv.struct<(vector<2xi16>)>, Private>
  spirv.GlobalVariable @b : !spirv.ptr<!spirv.struct<(vector<2xui16>)>, Private>
  spirv.GlobalVariable @plain : !spirv.ptr<!spirv.struct<(f32 [0])>, Uniform>
}
