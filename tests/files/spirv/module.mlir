// ROUNDTRIP

spirv.module Physical32 OpenCL {
}

spirv.module @shader Logical GLSL450 requires #spirv.vce<v1.5, [Shader, Int8], [SPV_KHR_8bit_storage]> attributes {user.note} {
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.GlobalVariable @color {location = 1 : i32} : !spirv.ptr<f32, Output>
  spirv.func @imported(f32) -> f32 "Const" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "sin", linkage_type = <Import>>}
  spirv.func @twice(%arg0: f32) -> f32 "Inline|Pure" {
    %0 = spirv.FunctionCall @imported(%arg0) : (f32) -> f32
    spirv.ReturnValue %0 : f32
  }
  spirv.func @physical(%arg0: !spirv.ptr<f32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>}) "None" {
    spirv.Kill
  }
  spirv.func @main() "None" {
    spirv.FunctionCall @main() : () -> ()
    spirv.Return
  ^bb1:  // no predecessors
    spirv.Unreachable
  }
  spirv.EntryPoint "GLCompute" @main, @id, @color
  spirv.EntryPoint "Fragment" @main
  spirv.ExecutionMode @main "LocalSize", 4, 2, 1
  spirv.ExecutionMode @main "OriginUpperLeft"
}
