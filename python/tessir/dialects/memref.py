"""Buffers, and views of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import ir
from ..ir._attributes import DYNAMIC
from ._declared import memref as _declared
from ._declared.memref import *
from ._ods_common import (
    Mixed,
    Operand,
    Operands,
    get_op_result_or_value,
    get_op_results_or_values,
    results_of,
    split_mixed,
)


@ir.register_operation(_declared._Dialect, replace=True)
class DistinctObjectsOp(_declared.DistinctObjectsOp):
    def __init__(
        self, operands_: Operands, *, results: Sequence[ir.Type] | None = None, **keywords: Any
    ) -> None:
        values = get_op_results_or_values(operands_)
        super().__init__(results or [it.type for it in values], values, **keywords)


distinct_objects = results_of(DistinctObjectsOp)


def _fold(number: Mixed) -> Mixed:
    """The integer that a value is, if it is a constant."""
    if isinstance(number, Operand):
        owner = get_op_result_or_value(number).owner
        if isinstance(owner, ir.OpView) and owner.operation.name == "arith.constant":
            return int(owner.attributes["value"])
    return number


def _product(a: int, b: int) -> int:
    return 0 if 0 in (a, b) else DYNAMIC if DYNAMIC in (a, b) else a * b


def _view_type(
    source: ir.MemRefType, offsets: list[int], sizes: list[int], steps: list[int]
) -> ir.MemRefType:
    outer, start = source.get_strides_and_offset()
    terms = [start, *(_product(*pair) for pair in zip(offsets, outer, strict=True))]
    offset = DYNAMIC if DYNAMIC in terms else sum(terms)
    strides = [_product(*pair) for pair in zip(steps, outer, strict=True)]
    plain = ir.MemRefType.get(sizes, source.element_type, None, source.memory_space)
    if DYNAMIC not in strides and plain.get_strides_and_offset() == (strides, offset):
        return plain
    layout = ir.StridedLayoutAttr.get(offset, strides, source.context)
    return ir.MemRefType.get(sizes, source.element_type, layout, source.memory_space)


def subview(
    source: Operand,
    offsets: Sequence[Mixed] | None,
    sizes: Sequence[Mixed] | None,
    strides: Sequence[Mixed] | None,
    *,
    result_type: ir.Type | None = None,
    loc: ir.Location | None = None,
    ip: ir.InsertionPoint | None = None,
) -> ir.Value:
    """A view at these integers or values. Without a `result_type`, it has the source's rank."""
    lists = [numbers or () for numbers in (offsets, sizes, strides)]
    if result_type is None:
        lists = [[_fold(number) for number in numbers] for numbers in lists]
    dynamic, static = zip(*map(split_mixed, lists), strict=True)
    if result_type is None:
        result_type = _view_type(ir.MemRefType(get_op_result_or_value(source).type), *static)
    return _declared.subview(result_type, source, *dynamic, *static, loc=loc, ip=ip)
