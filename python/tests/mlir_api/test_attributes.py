from typing import Any

import numpy as np
import pytest
from mlir import ir
from mlir.extras import types as T


@pytest.mark.parametrize(
    ("text", "cls"),
    [
        ("unit", "UnitAttr"),
        ("true", "BoolAttr"),
        ("4 : index", "IntegerAttr"),
        ("1.500000e+00 : f16", "FloatAttr"),
        ('"text"', "StringAttr"),
        ("i32", "TypeAttr"),
        ("[1, 2]", "ArrayAttr"),
        ("{a, b = 1 : i8}", "DictAttr"),
        ("@f", "FlatSymbolRefAttr"),
        ("@m::@f", "SymbolRefAttr"),
        ("array<i16: 1>", "DenseI16ArrayAttr"),
        ("dense<1> : vector<2xi8>", "DenseIntElementsAttr"),
        ("dense<1.000000e+00> : tensor<f32>", "DenseFPElementsAttr"),
        ("affine_map<(d0) -> (d0)>", "AffineMapAttr"),
        ("affine_set<(d0) : (d0 >= 0)>", "IntegerSetAttr"),
        ("strided<[1]>", "StridedLayoutAttr"),
        ("#mine.thing", "OpaqueAttr"),
    ],
)
def test_parsing_finds_the_class(text: str, cls: str) -> None:
    attr = ir.Attribute.parse(text)
    assert (str(attr), type(attr).__name__) == (text, cls)
    assert len({attr, ir.Attribute.parse(text)}) == 1


def test_scalars() -> None:
    number = ir.IntegerAttr.get(T.i8(), -3)
    assert (number.value, int(number), number.type, str(number)) == (-3, -3, T.i8(), "-3 : i8")
    assert ir.Attribute.parse("255 : ui8").value == 255
    assert float(ir.FloatAttr.get_f32(0.1)) == float(np.float32(0.1))
    assert ir.FloatAttr.get(T.f64(), 0.1) == ir.FloatAttr.get_f64(0.1)
    assert ir.BoolAttr.get(True).value and not ir.BoolAttr.get(False)
    text = ir.StringAttr.get("é\n")
    assert (str(text), text.value, text.value_bytes) == (r'"\C3\A9\0A"', "é\n", b"\xc3\xa9\n")
    assert str(ir.StringAttr.get_typed(T.bool(), "x")) == '"x" : i1'
    assert ir.TypeAttr.get(T.f32()).value == T.f32()
    assert ir.SymbolRefAttr.get(["m", "f"]).value == ["m", "f"]
    assert ir.FlatSymbolRefAttr.get("f").value == "f"
    with pytest.raises(ValueError, match="Cannot cast attribute to FloatAttr"):
        ir.FloatAttr(number)


def test_arrays() -> None:
    one, two = ir.Attribute.parse("1"), ir.Attribute.parse("2")
    array = ir.ArrayAttr.get([one]) + [two]
    assert (list(array), len(array), array[1]) == ([one, two], 2, two)
    with pytest.raises(IndexError):
        array[2]


def test_dictionaries() -> None:
    unit = ir.UnitAttr.get()
    entries = ir.DictAttr.get({"b": unit, "a": ir.BoolAttr.get(True)})
    assert (str(entries), len(entries), entries["b"]) == ("{a = true, b}", 2, unit)
    assert (entries[1].name, entries[1].attr) == ("b", unit)
    assert "a" in entries and "c" not in entries
    with pytest.raises(KeyError):
        entries["c"]


@pytest.mark.parametrize(
    ("element", "values", "text"),
    [
        ("Bool", [True, False], "array<i1: true, false>"),
        ("I8", [-1, 2], "array<i8: -1, 2>"),
        ("I32", [], "array<i32>"),
        ("I64", [1 << 40], "array<i64: 1099511627776>"),
        ("F32", [0.5], "array<f32: 5.000000e-01>"),
        ("F64", [-2.0], "array<f64: -2.000000e+00>"),
    ],
)
def test_dense_arrays(element: str, values: list[Any], text: str) -> None:
    array = getattr(ir, f"Dense{element}ArrayAttr").get(values)
    assert (str(array), list(array), list(array + values)) == (text, values, values * 2)


@pytest.mark.parametrize(
    ("dtype", "element"),
    [("f2", "f16"), ("f4", "f32"), ("f8", "f64"), ("i1", "i8"), ("i4", "i32"), ("i8", "i64")],
)
def test_numpy_goes_both_ways(dtype: str, element: str) -> None:
    array = np.arange(-2, 4).astype(dtype).reshape(2, 3)
    dense = ir.DenseElementsAttr.get(array)
    assert (str(dense.type), len(dense), dense.is_splat) == (f"tensor<2x3x{element}>", 6, False)
    back = np.array(dense)
    assert back.dtype == array.dtype and (back == array).all()


def test_dense_elements_of_other_types() -> None:
    words = np.array([1, 2], np.uint16)
    assert str(ir.DenseElementsAttr.get(words, signless=False).type) == "tensor<2xui16>"
    as_vector = ir.DenseElementsAttr.get(words, type=T.vector(2, T.i16()))
    assert str(as_vector) == "dense<[1, 2]> : vector<2xi16>"
    bits = ir.DenseElementsAttr.get(np.array([0x3F80, 0x4000], np.uint16), type=T.bf16())
    assert str(bits) == "dense<[1.000000e+00, 2.000000e+00]> : tensor<2xbf16>"
    listed = ir.DenseElementsAttr.get([ir.BoolAttr.get(it) for it in (True, False)])
    assert ir.DenseIntElementsAttr(as_vector)[1] == 2
    assert str(listed) == "dense<[true, false]> : tensor<2xi1>"
    with pytest.raises(ValueError):
        ir.DenseElementsAttr.get(words, type=T.tensor(5, T.i16()))


def test_splats() -> None:
    two = ir.FloatAttr.get_f32(2)
    splat = ir.DenseElementsAttr.get_splat(T.tensor(2, 2, T.f32()), two)
    assert splat.is_splat and splat.get_splat_value() == two
    assert np.array(splat).tolist() == [[2, 2], [2, 2]]
    assert ir.DenseElementsAttr.get(np.full((2, 2), 2, np.float32)) == splat


def test_a_resource_is_printed_with_its_module() -> None:
    data, module = np.array([1, 2], np.int32), ir.Module.create()
    blob = ir.DenseResourceElementsAttr.get_from_buffer(data, "weights", T.tensor(2, T.i32()))
    module.operation.attributes["mine.weights"] = blob
    assert str(blob) == "dense_resource<weights> : tensor<2xi32>"
    assert 'weights: "0x040000000100000002000000"' in str(module)
