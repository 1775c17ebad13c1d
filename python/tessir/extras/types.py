"""Short names for types in the current context: `T.i32()`, `T.tensor(2, 3, T.f32())`."""

from __future__ import annotations

import builtins
from collections.abc import Sequence
from functools import partial
from typing import Any

from .. import ir

index = ir.IndexType.get
none = ir.NoneType.get
opaque = ir.OpaqueType.get
complex = ir.ComplexType.get

i = ir.IntegerType.get_signless
si = ir.IntegerType.get_signed
ui = ir.IntegerType.get_unsigned
bool = partial(i, 1)
i8, i16, i32, i64 = (partial(i, width) for width in (8, 16, 32, 64))
si8, si16, si32, si64 = (partial(si, width) for width in (8, 16, 32, 64))
ui8, ui16, ui32, ui64 = (partial(ui, width) for width in (8, 16, 32, 64))

bf16 = ir.BF16Type.get
f16 = ir.F16Type.get
tf32 = ir.FloatTF32Type.get
f32 = ir.F32Type.get
f64 = ir.F64Type.get
f4E2M1FN = ir.Float4E2M1FNType.get
f6E2M3FN = ir.Float6E2M3FNType.get
f6E3M2FN = ir.Float6E3M2FNType.get
f8E3M4 = ir.Float8E3M4Type.get
f8E4M3 = ir.Float8E4M3Type.get
f8E4M3B11FNUZ = ir.Float8E4M3B11FNUZType.get
f8E4M3FN = ir.Float8E4M3FNType.get
f8E5M2 = ir.Float8E5M2Type.get
f8E8M0FNU = ir.Float8E8M0FNUType.get


def _split(
    shape: Sequence[Any], element_type: ir.Type | None
) -> builtins.tuple[list[int], ir.Type]:
    """The sizes and the element type, which is the last of `shape` or else given."""
    sizes = list(shape)
    if (element_type is None) != (len(sizes) > 0 and isinstance(sizes[-1], ir.Type)):
        raise ValueError("give the element type once: last, or as element_type")
    return sizes, element_type or sizes.pop()


def vector(
    *shape: int | ir.Type,
    element_type: ir.Type | None = None,
    scalable: Sequence[builtins.bool] | None = None,
    scalable_dims: Sequence[int] | None = None,
) -> ir.VectorType:
    sizes, element = _split(shape, element_type)
    return ir.VectorType.get(sizes, element, scalable=scalable, scalable_dims=scalable_dims)


def tensor(
    *shape: int | ir.Type, element_type: ir.Type | None = None, encoding: str | None = None
) -> ir.ShapedType:
    """With no sizes, it is unranked."""
    sizes, element = _split(shape, element_type)
    if sizes:
        named = None if encoding is None else ir.StringAttr.get(encoding)
        return ir.RankedTensorType.get(sizes, element, named)
    if encoding is not None:
        raise ValueError("an unranked tensor has no encoding")
    return ir.UnrankedTensorType.get(element)


def memref(
    *shape: int | ir.Type,
    element_type: ir.Type | None = None,
    memory_space: int | ir.Attribute | None = None,
    layout: ir.Attribute | None = None,
) -> ir.ShapedType:
    """With no sizes, it is unranked."""
    sizes, element = _split(shape, element_type)
    if isinstance(memory_space, int):
        memory_space = ir.IntegerAttr.get(i64(), memory_space)
    if sizes:
        return ir.MemRefType.get(sizes, element, layout, memory_space)
    return ir.UnrankedMemRefType.get(element, memory_space)


def tuple(*elements: ir.Type) -> ir.TupleType:
    return ir.TupleType.get_tuple(elements)


def function(*, inputs: Sequence[ir.Type], results: Sequence[ir.Type]) -> ir.FunctionType:
    return ir.FunctionType.get(inputs, results)
