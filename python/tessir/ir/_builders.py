"""Making attributes from Python's own values."""

from __future__ import annotations

import enum
import numbers
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from .._native import Attribute, Declaration, Type
from ._affine import AffineMap, IntegerSet
from ._attributes import (
    AffineMapAttr,
    ArrayAttr,
    BoolAttr,
    DictAttr,
    FlatSymbolRefAttr,
    FloatAttr,
    IntegerAttr,
    IntegerSetAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    UnitAttr,
)
from ._context import Context
from ._dense import (
    DenseBoolArrayAttr,
    DenseElementsAttr,
    DenseF32ArrayAttr,
    DenseF64ArrayAttr,
    DenseI8ArrayAttr,
    DenseI16ArrayAttr,
    DenseI32ArrayAttr,
    DenseI64ArrayAttr,
)
from ._registry import AttrBuilder
from ._types import IndexType, IntegerType

Builder = Callable[..., Any]


def _integer(width: int, get: Callable[..., Type]) -> Builder:
    return lambda x, context: IntegerAttr.get(get(width, context), x)


def _array(kind: str) -> Builder:
    def build(x: Iterable[Any], context: Context | None) -> Attribute:
        each = AttrBuilder.get(kind)
        return ArrayAttr.get(
            [v if isinstance(v, Attribute) else each(v, context) for v in x], context
        )

    return build


def _elements(format: str, element: str) -> Builder:
    def build(x: Iterable[Any], context: Context | None) -> Attribute:
        values = list(x)
        data = struct.pack(f"<{len(values)}{format}", *values)
        type = Type.parse(element, context)
        return DenseElementsAttr.get(data, type=type, shape=[len(values)], context=context)

    return build


def _symbol(x: str | list[str], context: Context | None) -> Attribute:
    return SymbolRefAttr.get([x] if isinstance(x, str) else x, context)


def _plain(get: Builder) -> Builder:
    return lambda x, context: get(x, context)


_SIGNS = {
    "I": IntegerType.get_signless,
    "SI": IntegerType.get_signed,
    "UI": IntegerType.get_unsigned,
}

AttrBuilder._ALL |= {
    f"{sign}{width}Attr": _integer(width, get)
    for sign, get in _SIGNS.items()
    for width in (1, 8, 16, 32, 64)
}
AttrBuilder._ALL |= {
    "AffineMapAttr": lambda x, context: AffineMapAttr.get(x),
    "ArrayAttr": _plain(ArrayAttr.get),
    "BoolAttr": _plain(BoolAttr.get),
    "DenseBoolArrayAttr": _plain(DenseBoolArrayAttr.get),
    "DenseF32ArrayAttr": _plain(DenseF32ArrayAttr.get),
    "DenseF64ArrayAttr": _plain(DenseF64ArrayAttr.get),
    "DenseI8ArrayAttr": _plain(DenseI8ArrayAttr.get),
    "DenseI16ArrayAttr": _plain(DenseI16ArrayAttr.get),
    "DenseI32ArrayAttr": _plain(DenseI32ArrayAttr.get),
    "DenseI64ArrayAttr": _plain(DenseI64ArrayAttr.get),
    "DictionaryAttr": _plain(DictAttr.get),
    "F32Attr": _plain(FloatAttr.get_f32),
    "F64Attr": _plain(FloatAttr.get_f64),
    "FlatSymbolRefAttr": _plain(FlatSymbolRefAttr.get),
    "IndexAttr": lambda x, context: IntegerAttr.get(IndexType.get(context), x),
    "IntegerSetAttr": lambda x, context: IntegerSetAttr.get(x),
    "MemRefTypeAttr": _plain(TypeAttr.get),
    "StrAttr": _plain(StringAttr.get),
    "SymbolNameAttr": _plain(StringAttr.get),
    "SymbolRefAttr": _symbol,
    "TypeAttr": _plain(TypeAttr.get),
    "UnitAttr": lambda x, context: UnitAttr.get(context) if x else None,
    "AffineMapArrayAttr": _array("AffineMapAttr"),
    "BoolArrayAttr": _array("BoolAttr"),
    "DictArrayAttr": _array("DictionaryAttr"),
    "F32ArrayAttr": _array("F32Attr"),
    "F64ArrayAttr": _array("F64Attr"),
    "FlatSymbolRefArrayAttr": _array("FlatSymbolRefAttr"),
    "I32ArrayAttr": _array("I32Attr"),
    "I64ArrayAttr": _array("I64Attr"),
    "I64SmallVectorArrayAttr": _array("I64Attr"),
    "IndexListArrayAttr": _array("I64ArrayAttr"),
    "StrArrayAttr": _array("StrAttr"),
    "SymbolRefArrayAttr": _array("SymbolRefAttr"),
    "TypeArrayAttr": _array("TypeAttr"),
    "F64ElementsAttr": _elements("d", "f64"),
    "I32ElementsAttr": _elements("i", "i32"),
    "I64ElementsAttr": _elements("q", "i64"),
    "IndexElementsAttr": _elements("q", "index"),
}

# For each class of values: the kinds of attribute that one can stand for, and a list of them.
_KINDS: list[tuple[Any, str, str]] = [
    (bool, "Bool I64 I32", "DenseBoolArray BoolArray"),
    (
        numbers.Integral,
        "I64 I32 Index I16 I8 UI32 SI32 UI64 SI64 Bool F64 F32",
        (
            "DenseI64Array DenseI32Array I64Array I32Array I64Elements I32Elements IndexElements "
            "DenseBoolArray BoolArray"
        ),
    ),
    (numbers.Real, "F64 F32", "DenseF64Array DenseF32Array F64Array F32Array F64Elements"),
    (str, "Str FlatSymbolRef", "StrArray SymbolRef FlatSymbolRefArray"),
    (bytes, "Str", "StrArray"),
    (Type, "Type", "TypeArray"),
    (AffineMap, "AffineMap", "AffineMapArray"),
    (IntegerSet, "IntegerSet", ""),
    (Mapping, "Dictionary", "DictArray"),
    (list | tuple, "", "IndexListArray"),
]


def _candidates(value: Any, context: Context) -> Iterator[Attribute]:
    """The attributes that a value can stand for, the likeliest first."""
    if isinstance(value, enum.Enum) and hasattr(value, "attribute"):
        yield value.attribute(context)
    kinds = next((one for cls, one, _ in _KINDS if isinstance(value, cls)), "")
    if not kinds and isinstance(value, Iterable):
        value = list(value)
        if all(isinstance(it, Attribute | enum.Enum) for it in value) and value:
            each = (it if isinstance(it, Attribute) else it.attribute(context) for it in value)
            yield ArrayAttr.get(each, context)
        plain = [it for it in value if not isinstance(it, Attribute)]
        fitting = (many for cls, _, many in _KINDS if all(isinstance(it, cls) for it in plain))
        # An empty list is most often one of integers.
        kinds = " ".join(fitting) if plain else "" if value else _KINDS[1][2]
    for kind in kinds.split():
        try:
            yield AttrBuilder.get(f"{kind}Attr")(value, context=context)
        except (TypeError, struct.error):
            continue


def build_attribute(declaration: Declaration, slot: int, value: Any, context: Context) -> Attribute:
    """The first attribute that `value` can stand for, and that an op's declaration admits."""
    for attr in _candidates(value, context):
        if declaration.admits(slot, attr):
            return attr
    wanted = declaration.summary(slot)
    raise TypeError(
        f"'{declaration.name}' cannot make an attribute of {value!r}: expected {wanted}"
    )
