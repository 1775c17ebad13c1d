import pytest
from mlir import ir
from mlir.extras import types as T

FLOATS = {
    "F16Type": ("f16", 16),
    "BF16Type": ("bf16", 16),
    "F32Type": ("f32", 32),
    "F64Type": ("f64", 64),
    "FloatTF32Type": ("tf32", 19),
    "Float4E2M1FNType": ("f4E2M1FN", 4),
    "Float6E2M3FNType": ("f6E2M3FN", 6),
    "Float6E3M2FNType": ("f6E3M2FN", 6),
    "Float8E3M4Type": ("f8E3M4", 8),
    "Float8E4M3Type": ("f8E4M3", 8),
    "Float8E4M3FNType": ("f8E4M3FN", 8),
    "Float8E4M3FNUZType": ("f8E4M3FNUZ", 8),
    "Float8E4M3B11FNUZType": ("f8E4M3B11FNUZ", 8),
    "Float8E5M2Type": ("f8E5M2", 8),
    "Float8E5M2FNUZType": ("f8E5M2FNUZ", 8),
    "Float8E8M0FNUType": ("f8E8M0FNU", 8),
}


@pytest.mark.parametrize("name", FLOATS)
def test_floats(name: str) -> None:
    cls = getattr(ir, name)
    assert (str(cls.get()), cls.get().width) == FLOATS[name]
    assert type(ir.Type.parse(FLOATS[name][0])) is cls
    assert isinstance(cls.get(), ir.FloatType)


def test_integers() -> None:
    makers = ir.IntegerType.get_signless, ir.IntegerType.get_signed, ir.IntegerType.get_unsigned
    types = [make(7) for make in makers]
    assert [str(it) for it in types] == ["i7", "si7", "ui7"]
    assert [(it.is_signless, it.is_signed, it.is_unsigned) for it in types] == [
        (True, False, False),
        (False, True, False),
        (False, False, True),
    ]
    assert (types[0].width, repr(types[0])) == (7, "IntegerType(i7)")


def test_equality_and_casts() -> None:
    parsed = ir.Type.parse("i32")
    assert parsed == T.i32() != T.i64()
    assert len({parsed, T.i32(), T.index()}) == 2
    assert parsed != "i32"
    assert parsed.typeid == T.i8().typeid == ir.IntegerType.static_typeid != T.f32().typeid
    assert type(ir.Type(parsed)) is ir.Type
    assert type(ir.Type(parsed).maybe_downcast()) is ir.IntegerType
    with pytest.raises(ValueError, match="Cannot cast type to F32Type"):
        ir.F32Type(parsed)


def test_a_parse_error_has_diagnostics() -> None:
    with pytest.raises(ir.MLIRError, match="Unable to parse type") as caught:
        ir.Type.parse("tensor<4x>")
    assert [it.message for it in caught.value.error_diagnostics] == ["expected non-function type"]


def test_tensors() -> None:
    dynamic = ir.ShapedType.get_dynamic_size()
    tensor = ir.RankedTensorType.get([2, dynamic], T.f32(), ir.StringAttr.get("x"))
    assert str(tensor) == 'tensor<2x?xf32, "x">'
    assert (tensor.rank, tensor.shape, tensor.element_type) == (2, [2, dynamic], T.f32())
    assert tensor.has_rank and not tensor.has_static_shape
    assert [tensor.is_dynamic_dim(0), tensor.is_dynamic_dim(1)] == [False, True]
    assert (tensor.get_dim_size(0), tensor.encoding.value) == (2, "x")
    assert T.tensor(3, T.bool()).encoding is None

    unranked = ir.UnrankedTensorType.get(T.f16())
    assert (str(unranked), unranked.has_rank) == ("tensor<*xf16>", False)
    with pytest.raises(ValueError):
        _ = unranked.rank
    with pytest.raises(ir.MLIRError, match="invalid tensor element type"):
        ir.RankedTensorType.get([2], ir.NoneType.get())


def test_vectors() -> None:
    vector = ir.VectorType.get([2, 4], T.f32(), scalable=[False, True])
    assert (str(vector), vector.scalable) == ("vector<2x[4]xf32>", True)
    assert vector.scalable_dims == [False, True]
    assert ir.VectorType.get([2, 4], T.f32(), scalable_dims=[1]) == vector
    with pytest.raises(ir.MLIRError):
        ir.VectorType.get([0], T.f32())


def test_memrefs() -> None:
    layout, space = ir.StridedLayoutAttr.get(5, [8, 1]), ir.Attribute.parse("3")
    memref = ir.MemRefType.get([2, 4], T.f32(), layout, space)
    assert str(memref) == "memref<2x4xf32, strided<[8, 1], offset: 5>, 3>"
    assert (memref.layout, memref.memory_space) == (layout, space)
    assert memref.get_strides_and_offset() == ([8, 1], 5)
    plain = T.memref(2, 4, T.f32())
    assert (plain.affine_map, plain.memory_space) == (ir.AffineMap.get_identity(2), None)
    assert str(ir.UnrankedMemRefType.get(T.i8(), space)) == "memref<*xi8, 3>"


def test_aggregates() -> None:
    pair = ir.TupleType.get_tuple([T.bool(), ir.ComplexType.get(T.f64())])
    assert (str(pair), pair.num_types) == ("tuple<i1, complex<f64>>", 2)
    assert pair.get_type(1).element_type == T.f64()
    function = ir.FunctionType.get([T.index(), pair], [ir.NoneType.get()])
    assert str(function) == "(index, tuple<i1, complex<f64>>) -> none"
    assert (function.inputs, function.results) == ([T.index(), pair], [ir.NoneType.get()])
    opaque = ir.OpaqueType.get("mine", "thing")
    assert (str(opaque), opaque.dialect_namespace, opaque.data) == ("!mine.thing", "mine", "thing")
