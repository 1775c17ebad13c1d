// ROUNDTRIP

spirv.GlobalVariable @input bind(0, 0) : !spirv.ptr<!spirv.arm.tensor<2x2xi8>, UniformConstant>
spirv.ARM.GraphEntryPoint @graph, @input
spirv.ARM.Graph @graph(%arg0: !spirv.arm.tensor<2x2xi8>) -> (!spirv.arm.tensor<2x2xi8>, !spirv.arm.tensor<2x2xi8> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) attributes {entry_point = true} {
  %0 = spirv.ARM.GraphConstant {graph_constant_id = 5 : i32} : !spirv.arm.tensor<2x2xi8>
  spirv.ARM.GraphOutputs %arg0, %0 : !spirv.arm.tensor<2x2xi8>, !spirv.arm.tensor<2x2xi8>
}
