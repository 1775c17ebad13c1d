//! Modules made of one repeated piece, for the passes that plain arithmetic gives nothing to do.
//! In a piece, `{n}` stands for its number.

/// Private functions, some called with constants and some never, behind casts that cancel.
pub fn calls(count: usize) -> String {
    let piece = "
        func.func private @unused{n}(%a: i32) -> i32 { return %a : i32 }
        func.func private @scale{n}(%a: i32, %by: i32) -> i32 {
          %0 = arith.muli %by, %by : i32
          %1 = arith.muli %a, %0 : i32
          return %1 : i32
        }
        func.func @entry{n}(%a: i32) -> i32 {
          %by = arith.constant {n} : i32
          %0 = call @scale{n}(%a, %by) : (i32, i32) -> i32
          %1 = builtin.unrealized_conversion_cast %0 : i32 to index
          %2 = builtin.unrealized_conversion_cast %1 : index to i32
          %3 = call @scale{n}(%2, %by) : (i32, i32) -> i32
          return %3 : i32
        }";
    repeat(piece, count)
}

/// Kernels as a lowering leaves them, with something for each SPIR-V pass.
pub fn kernels(count: usize) -> String {
    let piece = r#"
        spirv.GlobalVariable @words{n} bind(1, {n}) {aliased} : !words
        spirv.GlobalVariable @floats{n} bind(1, {n}) {aliased} : !floats
        spirv.GlobalVariable @plain{n} bind(2, {n}) : !spirv.ptr<!spirv.struct<(i32, f32)>, Uniform>
        spirv.func @kernel{n}(%x: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>}) "None"
            attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} {
          %zero = spirv.Constant 0 : i32
          %words = spirv.mlir.addressof @words{n} : !words
          %word = spirv.AccessChain %words[%zero, %zero] : !words, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
          %i = spirv.Load "StorageBuffer" %word : i32
          %product = spirv.UMulExtended %i, %i : !spirv.struct<(i32, i32)>
          %low = spirv.Constant 0.0 : f32
          %high = spirv.Constant 1.0 : f32
          %above = spirv.FOrdLessThan %low, %x : f32
          %floored = spirv.Select %above, %x, %low : i1, f32
          %below = spirv.FOrdLessThan %floored, %high : f32
          %clamped = spirv.Select %below, %floored, %high : i1, f32
          %ones = spirv.Constant dense<1.0> : vector<2xf32>
          %half = spirv.CompositeInsert %clamped, %ones[0 : i32] : f32 into vector<2xf32>
          %whole = spirv.CompositeInsert %x, %half[1 : i32] : f32 into vector<2xf32>
          %floats = spirv.mlir.addressof @floats{n} : !floats
          %float = spirv.AccessChain %floats[%zero, %i] : !floats, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
          spirv.Store "StorageBuffer" %float, %clamped : f32
          spirv.Return
        }"#;
    let vce = "#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>";
    let target = format!("spirv.target_env = #spirv.target_env<{vce}, #spirv.resource_limits<>>");
    format!(
        "{BUFFERS} spirv.module Logical GLSL450 attributes {{{target}}} {{{}\n}}",
        repeat(piece, count)
    )
}

/// A library of functions that is a valid binary.
pub fn library(count: usize) -> String {
    let step = r#"
          %p{n} = spirv.AccessChain %data[%zero, %i] : !floats, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
          %l{n} = spirv.Load "StorageBuffer" %p{n} : f32
          %s{n} = spirv.FMul %l{n}, %x : f32
          %r{n} = spirv.GL.Sqrt %s{n} : f32
          %c{n} = spirv.FOrdLessThan %r{n}, %x : f32
          spirv.mlir.selection {
            spirv.BranchConditional %c{n}, ^then, ^merge
          ^then:
            spirv.Store "StorageBuffer" %p{n}, %r{n} : f32
            spirv.Branch ^merge
          ^merge:
            spirv.mlir.merge
          }"#;
    let steps = repeat(step, 20);
    let piece = format!(
        r#"
        spirv.func @f{{n}}(%i: i32, %x: f32) "None" {{
          %zero = spirv.Constant 0 : i32
          %data = spirv.mlir.addressof @data : !floats {steps}
          spirv.Return
        }}"#
    );
    let header = "spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []>";
    format!(
        "{BUFFERS} {header} {{ spirv.GlobalVariable @data bind(0, 0) : !floats {}\n}}",
        repeat(&piece, count)
    )
}

const BUFFERS: &str = "
    !words = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
    !floats = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0]), Block>, StorageBuffer>";

fn repeat(piece: &str, count: usize) -> String {
    (0..count).map(|number| piece.replace("{n}", &number.to_string())).collect()
}
