// RUN: --allow-unregistered-dialect --split-input-file
// Each encoding of an attribute, a type, a location and a resource.

"x.numbers"() {a = 0 : i0, b = true, c = -3 : si8, d = 200 : ui8, e = -1 : i9, f = -9223372036854775808 : i64, g = 5 : index, h = -1 : i65, i = 0 : i200, j = 18446744073709551616 : i200, k = 1.5 : bf16, l = -2.0 : f16, m = 0x7FC00001 : f32, n = -0.0 : f64, o = 1.0 : f80, p = -1.0 : f128, q = 1.0 : tf32, r = 0.5 : f8E4M3FN, s = 1.0 : f4E2M1FN, t = 72057594037927936 : i64, u = 36028797018963967 : i64} : () -> ()
"x.strings"() {a = "", b = "\00\FF", c = "typed" : i32, d = @a, e = @a::@b::@"c d", f, g = [], h = [1, [unit], {}], i = f32} : () -> ()
"x.elements"() {a = array<i1: true, false>, b = array<i16>, c = array<f64: 1.0, 2.0>, d = dense<true> : tensor<9xi1>, e = dense<[true, false, true]> : vector<3xi1>, f = dense<[1, -2]> : tensor<2xi3>, g = dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>, h = dense<> : tensor<0xf32>, i = dense<7> : tensor<1000000x1000000xindex>, j = dense<["a", "b"]> : tensor<2x!x.s>, k = dense<"a"> : tensor<3x!x.s>, l = sparse<[[0, 1]], [5]> : tensor<2x2xi32>, m = sparse<> : tensor<4xf32>, n = dense<[1.0, 2.0]> : tensor<2xtf32>} : () -> ()
"x.as_text"() {a = affine_map<(d0)[s0] -> (d0 + s0)>, b = affine_set<(d0) : (d0 >= 0)>, c = strided<[?, 1], offset: 2>, d = #x.opaque<"a"> : i8, e = #arith.overflow<nsw>, f = !spirv.struct<node, (!spirv.ptr<!spirv.struct<node>, StorageBuffer>)>} : () -> ()
"x.distinct"() {a = distinct[0]<1>, b = [distinct[0]<1>, distinct[1]<1>]} : () -> ()
%0:7 = "x.types"() : () -> (none, tuple<>, tuple<i1, complex<f16>>, (i8, si7) -> (() -> ()), vector<f32>, vector<2x[4]xui16>, !x.t<[1]>)
%1:3 = "x.tensors"() : () -> (tensor<?x0xf32>, tensor<2xi1, "encoding">, tensor<*xindex>)
%2:6 = "x.memrefs"() : () -> (memref<f32>, memref<2x?xf32, 3>, memref<4xi8, strided<[2]>, "space">, memref<4xi8, affine_map<(d0) -> (d0 * 2)>>, memref<*xf32>, memref<*xf32, 1>)
"no_dialect"() : () -> ()
"x.locations"() ({
^bb0(%a: i32 loc(unknown), %b: i32 loc("a":1:2)):
  "x.a"() : () -> () loc("b":0:0)
  "x.a"() : () -> () loc("b":20000000:300)
  "x.a"() : () -> () loc("b":1:2 to :9)
  "x.a"() : () -> () loc("b":1:2 to 3:4)
  "x.a"() : () -> () loc("b":7)
  "x.a"() : () -> () loc("name")
  "x.a"() : () -> () loc(callsite("name"("a":1:2) at fused["a":1:2, "c":3:4]))
  "x.a"() {at = loc("a":5:6)} : () -> () loc(fused<"why">["a":1:2])
}) : () -> () loc(unknown)

// -----

"x.resources"() {a = dense_resource<blob> : tensor<2xi8>, b = dense_resource<missing> : tensor<2xi8>, c = dense_resource<blob> : tensor<1xi16>} : () -> ()
{-# dialect_resources: {builtin: {blob: "0x100000000102"}}, external_resources: {tool: {flag: true, text: "words", data: "0x0800000001"}} #-}
