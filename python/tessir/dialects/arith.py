"""Arithmetic on integers and floats."""

from __future__ import annotations

from typing import Any

from .. import ir
from ._declared import arith as _declared
from ._declared.arith import *

_constant = _declared.constant


def _attribute(type: ir.Type | None, value: Any) -> ir.Attribute:
    if isinstance(value, ir.Attribute):
        return value
    if type is None:
        raise TypeError("a constant needs a type, unless its value is an attribute")
    if isinstance(type, ir.FloatType):
        return ir.FloatAttr.get(type, value)
    if not ir.ShapedType.isinstance(type):
        is_float = isinstance(value, float)
        return ir.FloatAttr.get(type, value) if is_float else ir.IntegerAttr.get(type, value)
    if isinstance(value, int | float):
        element = _attribute(ir.ShapedType(type).element_type, value)
        return ir.DenseElementsAttr.get_splat(type, element)
    return ir.DenseElementsAttr.get(value, type=type)


@ir.register_operation(_declared._Dialect, replace=True)
class ConstantOp(_declared.ConstantOp):
    """A number of a type, a buffer of a shaped type, or an attribute."""

    def __init__(
        self,
        result: ir.Type | None,
        value: Any,
        *,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        super().__init__(_attribute(result, value), loc=loc, ip=ip)

    @classmethod
    def create_index(
        cls, value: int, *, loc: ir.Location | None = None, ip: ir.InsertionPoint | None = None
    ) -> ConstantOp:
        return cls(ir.IndexType.get(loc.context if loc else None), value, loc=loc, ip=ip)

    @property
    def type(self) -> ir.Type:
        return self.result.type

    @property
    def literal_value(self) -> int | float:
        value = self.value
        if not isinstance(value, ir.IntegerAttr | ir.BoolAttr | ir.FloatAttr):
            raise ValueError("only integer and float constants have literal values")
        return value.value


def constant(
    result: ir.Type | None,
    value: Any,
    *,
    loc: ir.Location | None = None,
    ip: ir.InsertionPoint | None = None,
) -> ir.Value:
    """The result of a `ConstantOp`."""
    return _constant(_attribute(result, value), loc=loc, ip=ip)
